"""Shaders of other hosts, run with no scene."""

import json

import numpy as np
import pytest
from support.program import Tintype
from support.scenes import assert_levels, random_image

PICTURE = random_image(6, 10)
LIBRETRO = """{parameters}
#if defined(VERTEX)
attribute vec4 VertexCoord, TexCoord; uniform mat4 MVPMatrix; varying vec2 uv;
void main() {{ gl_Position = MVPMatrix * VertexCoord; uv = TexCoord.xy; }}
#elif defined(FRAGMENT)
varying vec2 uv; uniform sampler2D Texture; {declarations}
void main() {{ gl_FragColor = {value}; }}
#endif
"""


@pytest.fixture(autouse=True)
def picture(tintype: Tintype) -> None:
    tintype.write("in.png", PICTURE)
    tintype.write("other.png", 255 - PICTURE)


def libretro(value: str = "texture2D(Texture, uv)", declarations: str = "", parameters: str = "") -> str:
    return LIBRETRO.format(value=value, declarations=declarations, parameters=parameters)


def test_a_libretro_shader_is_upright_and_its_texture_is_padded(tintype: Tintype) -> None:
    image = tintype.render(tintype.write("a.glsl", libretro()), "--input", "in.png", "--size", "20x12")
    assert_levels(image, PICTURE.repeat(2, 0).repeat(2, 1), 0)
    sizes = "uniform vec2 InputSize, TextureSize, OutputSize;"
    tintype.write("a.glsl", libretro("vec4(InputSize.x, TextureSize.x / 2.0, OutputSize.x, 0) / 255.0", sizes))
    assert_levels(tintype.render("a.glsl", "--input", "in.png", "--size", "20x12"), [10, 128, 20, 255], 0)


@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
def test_a_preset_with_passes_a_parameter_and_a_lookup_texture(tintype: Tintype, line_end: str) -> None:
    gain = '#pragma parameter GAIN "Gain" 1.0 0.0 9.0 0.1'
    tintype.write("s/a.glsl", libretro("-GAIN * texture2D(Texture, uv)", "uniform float GAIN;", gain))
    total = "texture2D(Texture, uv) / 4.0 + texture2D(OrigTexture, uv) + texture2D(Table, vec2(0.5))"
    tintype.write("s/b.glsl", libretro(total, "uniform sampler2D OrigTexture, Table;"))
    tintype.write("table.png", np.full((2, 2, 3), 20))
    lines = ["\ufeffshaders = 2", 'shader0 = "s\\a.glsl"', "scale_type0 = source", "float_framebuffer0 = true"]
    lines += ["shader1 = s/b.glsl # last", "textures = Table", "Table = table.png", 'GAIN = "2.0"']
    tintype.write("base.glslp", line_end.join(lines))
    tintype.write("p.glslp", '#reference "base.glslp"')
    assert_levels(tintype.render("p.glslp", "--input", "in.png", "--size", "10x6"), PICTURE / 2 + 20)
    assert_levels(tintype.render("p.glslp", "--input", "in.png", "--size", "10x6", "--uniform", "GAIN=4"), 20)


def test_a_folder_of_presets_is_tested_with_no_set_up(tintype: Tintype) -> None:
    tintype.write("shaders/a.glsl", libretro())
    tintype.write("shaders/a.glslp", "shaders = 1\nshader0 = a.glsl")
    tintype.run("test", "shaders", "--match", "*.glslp", "-u")
    tintype.run("test", "shaders", "--match", "*.glslp")
    tintype.write("shaders/a.glsl", libretro("texture2D(Texture, uv).bgra"))
    assert "inputs changed: a.glsl" in tintype.run("test", "shaders", "--match", "*.glslp", status=1).out


def test_a_presets_mistake_has_its_line(tintype: Tintype) -> None:
    assert "p.glslp:2: error: shader0: cannot find" in tintype.error(tintype.write("p.glslp", "shaders=1\nshader0=x"))


def isf(header: object, body: str) -> str:
    return f"/*{json.dumps(header)}*/\nvoid main() {{ {body} }}"


def test_isf_inputs_have_their_defaults(tintype: Tintype) -> None:
    inputs = [
        {"NAME": "tint", "TYPE": "color", "DEFAULT": [1, 0.5, 0, 1]},
        {"NAME": "inputImage", "TYPE": "image"},
        {"NAME": "on", "TYPE": "bool", "DEFAULT": True},
    ]
    tintype.write("a.fs", isf({"INPUTS": inputs}, "gl_FragColor = IMG_THIS_PIXEL(inputImage) * (on ? tint : vec4(1));"))
    assert_levels(tintype.render("a.fs", "--input", "in.png"), PICTURE * [1, 0.5, 0])
    assert_levels(tintype.render("a.fs", "--input", "in.png", "--uniform", "on=false"), PICTURE, 0)


def test_isf_with_a_persistent_buffer_and_a_vertex_shader(tintype: Tintype) -> None:
    passes = [{"TARGET": "sum", "PERSISTENT": True, "FLOAT": True, "WIDTH": "floor($WIDTH / 3.0)"}, {}]
    body = """vec4 so_far = IMG_THIS_NORM_PIXEL(sum);
        gl_FragColor = PASSINDEX == 0 ? so_far + 1.0 : vec4(vec3(so_far.r, IMG_SIZE(sum).x, k) / 255.0, 1);"""
    tintype.write("a.fs", isf({"PASSES": passes}, body).replace("void main", "varying float k; void main"))
    tintype.write("a.vs", "varying float k; void main() { isf_vertShaderInit(); k = 7.0; }")
    assert_levels(tintype.render("a.fs", "--size", "10x6", "--time", 1), [61, 3, 7], 0)


@pytest.mark.parametrize(("arguments", "share"), [([], 0.5), (["progress=0"], 0), (["progress=1", "power=2"], 1)])
def test_a_transition(tintype: Tintype, arguments: list[str], share: float) -> None:
    text = """uniform float power; // = 1.0
        vec4 transition(vec2 uv) { return mix(getFromColor(uv), getToColor(uv), pow(progress, power)); }"""
    options = [f"--uniform={argument}" for argument in arguments]
    image = tintype.render(tintype.write("t.glsl", text), "--input", "in.png", "--input", "other.png", *options)
    assert_levels(image, PICTURE + share * (255 - 2 * PICTURE))


@pytest.mark.parametrize(
    ("text", "levels"),
    [
        ("uniform float time; uniform vec2 resolution; void main() { put(vec3(time, resolution.x, 0)); }", [2, 10, 0]),
        ("uniform sampler2D backbuffer; void main() { put(texture2D(backbuffer, vec2(0)).rgb * 255. + 1.); }", [121]),
        (
            "uniform sampler2D u_tex0; uniform vec2 u_tex0Resolution; void main() { put(u_tex0Resolution.xyx); }",
            [10, 6],
        ),
        (
            """uniform sampler2D u_doubleBuffer0;
            void main() {
            #ifdef DOUBLE_BUFFER_0
                gl_FragColor = texture2D(u_doubleBuffer0, vec2(0)) + 2.0;
            #else
                put(texture2D(u_doubleBuffer0, vec2(0)).rgb);
            #endif
            }""",
            [242],
        ),
    ],
)
def test_glslviewer_and_sandbox(tintype: Tintype, text: str, levels: list[int]) -> None:
    tintype.write("a.frag", "void put(vec3 levels) { gl_FragColor = vec4(levels / 255.0, 1); }\n" + text)
    image = tintype.render("a.frag", "--time", 2, *(["--input", "in.png"] if "u_tex0" in text else ["--size", "10x6"]))
    assert_levels(image, levels, 0)


def test_a_bare_shaders_sampler_gets_a_test_card_or_the_input(tintype: Tintype) -> None:
    tintype.write("a.frag", "varying vec2 uv; uniform sampler2D t; void main() { gl_FragColor = texture2D(t, uv); }")
    assert len(np.unique(tintype.render("a.frag", "--size", "64x48").reshape(-1, 4), axis=0)) > 100
    assert_levels(tintype.render("a.frag", "--input", "in.png"), PICTURE, 0)


def test_a_pair_is_one_program_and_prints_as_a_scene(tintype: Tintype) -> None:
    vertex = """#version 330
        in vec3 aPos, aNormal; uniform mat4 MVP; uniform mat3 NormalMatrix; out vec3 n;
        void main() { n = NormalMatrix * aNormal; gl_Position = MVP * vec4(aPos, 1); }"""
    tintype.write("a.vert", vertex)
    tintype.write("a.frag", "#version 330\nin vec3 n; out vec4 c; void main() { c = vec4(normalize(n), 1); }")
    sphere = tintype.render("a.vert", "a.frag", "--size", "65x65")
    assert_levels(sphere[32, 32], [0, 0, 255], 4)
    tintype.write("s.json", tintype.run("render", "a.vert", "--size", "65x65", "--print-scene").out)
    assert np.array_equal(tintype.render("s.json"), sphere)

    tintype.write("m.obj", "v 0 0 0\nv 1 0 0\nv 1 1 0\nv 0 1 0\nf 1 2 3 4\n")
    flat = tintype.render("a.vert", "a.frag", "m.obj", "--size", "65x65", "--samples", 1)
    assert len(np.unique(flat.reshape(-1, 4), axis=0)) == 2


def test_a_shadertoy_cubemap_pass(tintype: Tintype) -> None:
    cube = "void mainCubemap(out vec4 c, in vec2 p, in vec3 o, in vec3 d) { c = vec4(d, 1); }"
    look = "void mainImage(out vec4 c, in vec2 p) { c = abs(texture(iChannel0, vec3(-0.6, 0.48, 0.64))); }"
    effect = {"type": "shadertoy", "cubemap": {"code": cube}, "image": {"code": look, "channels": ["@cube"]}}
    assert_levels(tintype.render({"effects": [effect]}, "--size", "4x4"), [153, 122.4, 163.2])
