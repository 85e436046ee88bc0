"""Users' own GLSL: exact pixels for each dialect, and the errors."""

import re
from typing import Any

import numpy as np
import pytest
from support.exr import read_exr
from support.program import ROOT, Tintype
from support.scenes import assert_levels, flat_points, flat_view, quad, random_image, to_srgb, unlit

VERTEX = """#version 330
in vec3 a_position;
uniform mat4 u_model_view_projection;
void main() { gl_Position = u_model_view_projection * vec4(a_position, 1); }
"""
STAGES = {
    "vertex": "vert",
    "tess_control": "tesc",
    "tess_evaluation": "tese",
    "geometry": "geom",
    "fragment": "frag",
}


def program(tintype: Tintype, **keys: Any) -> dict[str, Any]:
    """A material. Stages are given as text."""
    files = {key: tintype.write(f"a.{STAGES[key]}", text).name for key, text in keys.items() if key in STAGES}
    return {"type": "glsl"} | keys | files


def shade(tintype: Tintype, fragment: str, *arguments: Any, **keys: Any) -> np.ndarray:
    return tintype.render(flat_view([quad(program(tintype, fragment=fragment, **keys))]), *arguments)


@pytest.mark.parametrize(
    "fragment",
    [
        "void main() { gl_FragColor = vec4(0.2); }",
        "#version 110\nvoid main() { gl_FragData[0] = vec4(0.2); }",
        "#version 100\nprecision mediump float;\nvoid main() { gl_FragColor = vec4(0.2); }",
        "#version 150\nout vec4 c;\nvoid main() { c = vec4(0.2); }",
        "#version 300 es\nprecision highp float;\nout vec4 c;\nvoid main() { c = vec4(0.2); }",
        "#version 450 core\nlayout(location = 0) out vec3 c;\nvoid main() { c = vec3(0.2); }",
        "\ufeff// é\r\n#version 330\r\nout vec4 c;\r\nvoid main() { c = vec4(0.2); } // end",
    ],
)
def test_what_a_shader_writes_is_what_the_file_holds(tintype: Tintype, fragment: str) -> None:
    assert_levels(shade(tintype, fragment), [51, 51, 51, 255], 0)
    assert_levels(tintype.render("a.frag", "--size", "8x8"), [51, 51, 51, 255], 0)


@pytest.mark.parametrize(
    ("declaration", "uniforms", "value"),
    [
        ("uniform bool b; uniform int i; uniform uint u;", {"b": True, "i": -1, "u": 3}, "b ? (i + int(u)) * .1 : 0"),
        ("uniform mat2 m;", {"m": [0, 0.2, 0.9, 0]}, "m[0][1]"),
        ("uniform float a[3];", {"a": [0, 0.5, 0.2]}, "a[2]"),
        ("struct L { vec3 p; }; uniform L l[2];", {"l[1].p": [0, 0.2, 0]}, "l[1].p.y"),
        ("uniform B { vec3 x; float y; } b;", {"B.x": [0, 0, 0.1], "B.y": 0.1}, "b.x.z + b.y"),
        ("uniform vec3 tint;", {"tint": "#333333"}, "tint.r"),
        ("uniform float given = 0.2;", {}, "given"),
        ("uniform vec2 size;", {"size": "@resolution"}, "size.x / 80"),
        (
            "subroutine float F(); subroutine(F) float a() { return 1.; } subroutine(F) float b() { return .2; }"
            "subroutine uniform F f;",
            {"f": "b"},
            "f()",
        ),
    ],
)
def test_every_kind_of_uniform_arrives(tintype: Tintype, declaration: str, uniforms: Any, value: str) -> None:
    fragment = f"#version 410\n{declaration}\nout vec4 c;\nvoid main() {{ c = vec4({value}); }}"
    assert_levels(shade(tintype, fragment, uniforms=uniforms), 51, 0)


def test_attributes_and_textures_go_by_the_authors_names(tintype: Tintype) -> None:
    pixels = random_image(16, 16)
    tintype.write("wood.png", pixels)
    image = shade(
        tintype,
        "#version 330\nin vec2 t; uniform sampler2D wood; out vec4 c; void main() { c = texture(wood, t); }",
        vertex="#version 330\nin vec4 p; in vec2 q; out vec2 t; uniform mat4 M;"
        "void main() { t = q; gl_Position = M * p; }",
        attributes={"p": "position", "q": "uv"},
        uniforms={"M": "@model_view_projection"},
        textures={"wood": "wood.png"},
    )
    assert_levels(image, pixels, 0)


@pytest.mark.parametrize(
    ("sampler", "texture", "place"),
    [
        ("sampler1D", "4.png", "0.5"),
        ("samplerCube", {"type": "cube", "faces": [f"{i}.png" for i in range(6)]}, "vec3(0, 0, 1)"),
        ("sampler3D", {"type": "volume", "slices": ["1.png", "4.png"]}, "vec3(0.75)"),
    ],
)
def test_other_samplers(tintype: Tintype, sampler: str, texture: Any, place: str) -> None:
    for i in range(6):
        tintype.write(f"{i}.png", np.full((1, 1, 3), i * 40))
    fragment = f"#version 330\nuniform {sampler} s; out vec4 c; void main() {{ c = texture(s, {place}); }}"
    assert_levels(shade(tintype, fragment, textures={"s": texture}), 160, 0)


def test_all_five_stages_run(tintype: Tintype) -> None:
    image = shade(
        tintype,
        "#version 400\nin float g; out vec4 c; void main() { c = vec4(g); }",
        vertex=VERTEX,
        tess_control="#version 400\nlayout(vertices = 3) out;\nvoid main() {"
        "gl_out[gl_InvocationID].gl_Position = gl_in[gl_InvocationID].gl_Position; gl_TessLevelInner[0] = 2;"
        "gl_TessLevelOuter[0] = gl_TessLevelOuter[1] = gl_TessLevelOuter[2] = 2; }",
        tess_evaluation="#version 400\nlayout(triangles) in;\nvoid main() { gl_Position = vec4(0);"
        "for (int i = 0; i < 3; ++i) gl_Position += gl_TessCoord[i] * gl_in[i].gl_Position; gl_Position.x *= .5; }",
        geometry="#version 400\nlayout(triangles) in; layout(triangle_strip, max_vertices = 3) out; out float g;"
        "void main() { for (int i = 0; i < 3; ++i) { gl_Position = gl_in[i].gl_Position; g = .2; EmitVertex(); } }",
    )
    assert_levels(image, (np.abs(flat_points(16)[..., :1]) < 0.25) * 51, 0)


def test_discard_and_blend(tintype: Tintype) -> None:
    fragment = "void main() { if (gl_FragCoord.x < 8.0) discard; gl_FragColor = vec4(1, 1, 1, 0.2); }"
    assert_levels(shade(tintype, fragment, blend="alpha"), (flat_points(16)[..., :1] > 0) * 51)
    over_grey = shade(tintype, fragment.replace("1, 1, 1", "1, 0, 0"), "--background", "#646464", blend="alpha")
    assert_levels(over_grey[0, [0, 15]], [[100, 100, 100], [131, 80, 80]])


def test_includes_and_defines(tintype: Tintype) -> None:
    tintype.write("lib/half.glsl", "float halved(float x) { return x / 2.0; }")
    fragment = '#include "half.glsl"\nvoid main() { gl_FragColor = vec4(halved(LEVEL)); }'
    assert_levels(shade(tintype, fragment, include_paths=["lib"], defines={"LEVEL": 0.4}), 51, 0)


def test_a_classic_program_equals_its_modern_twin_and_the_built_in_material(tintype: Tintype) -> None:
    def ball(material: Any) -> np.ndarray:
        lights = [{"type": "ambient", "color": 0.2}, {"type": "directional", "direction": [-1, -2, -2]}]
        scene = flat_view([{"mesh": "sphere", "material": material}], 32, lights=lights)
        return tintype.render(scene, "--set", "/image/encoding=none")

    classic = ball(
        program(
            tintype,
            color=[0.8, 0.4, 0.2],
            vertex="varying vec3 n; void main() { n = gl_NormalMatrix * gl_Normal; gl_Position = ftransform(); }",
            fragment="varying vec3 n; void main() { gl_FragColor = gl_FrontMaterial.diffuse * (gl_LightSource[0]"
            ".ambient + max(dot(normalize(n), normalize(gl_LightSource[0].position.xyz)), 0.0)); }",
        )
    )
    modern = program(
        tintype,
        vertex=VERTEX.replace("void main() {", "in vec3 a_normal; out vec3 n; void main() { n = a_normal;"),
        fragment="#version 330\nin vec3 n; out vec3 c;"
        "void main() { c = vec3(.8, .4, .2) * (.2 + max(dot(normalize(n), vec3(1, 2, 2) / 3), 0)); }",
    )
    assert_levels(classic, ball(modern))
    assert_levels(classic, ball({"type": "phong", "color": [0.8, 0.4, 0.2]}))


def test_a_program_casts_shadows_and_appears_in_data_images(tintype: Tintype) -> None:
    def over_a_wall(material: Any) -> np.ndarray:
        light = {"type": "directional", "direction": [1, 0, -1], "shadow": True}
        objects = [quad({"type": "phong"}), quad(material, position=[-0.25, 0, 0.5], scale=0.25)]
        return tintype.render(flat_view(objects, 32, lights=[light]), "--aov", "depth,id")

    built_in = over_a_wall(unlit(1))
    assert built_in[16, 24, 0] == 0
    assert_levels(over_a_wall(program(tintype, fragment="void main() { gl_FragColor = vec4(1); }")), built_in)
    assert read_exr(tintype.folder / "rendered.id.exr")[16, 8] == 2
    assert read_exr(tintype.folder / "rendered.depth.exr")[16, 8] == pytest.approx(4.5)


@pytest.mark.parametrize("lighting", ["forward", "deferred"])
def test_hooks_get_the_built_in_lighting(tintype: Tintype, lighting: str) -> None:
    tintype.write("v.glsl", "void vertex(inout Vertex v) { v.position.x *= 0.5; }")
    tintype.write("s.glsl", "uniform float grey;\nvoid surface(inout Surface s) { s.color = vec3(grey); }")
    hooks = {"vertex": "v.glsl", "surface": "s.glsl", "uniforms": {"grey": 0.5}}
    lights = [{"type": "directional", "direction": [0, -3, -4]}]
    image = tintype.render(flat_view([quad({"type": "phong", "hooks": hooks})], lights=lights, lighting=lighting))
    assert_levels(image, to_srgb((np.abs(flat_points(16)[..., :1]) < 0.25) * 0.4))


def test_effects_read_the_image_depth_and_earlier_passes(tintype: Tintype) -> None:
    head = "#version 330\nin vec2 p; out vec4 c; uniform sampler2D "
    tintype.write("invert.frag", head + "x; void main() { c = vec4(1 - texture(x, p).rgb, 1); }")
    tintype.write("mix.frag", head + "a, d; void main() { c = vec4(texture(a, p).r, texture(d, p).r / 25, 0, 1); }")
    effects = [
        {"type": "glsl", "fragment": "invert.frag", "name": "first"},
        {"type": "glsl", "fragment": "invert.frag"},
        {"type": "glsl", "fragment": "mix.frag", "textures": {"a": "@pass:first", "d": "@depth"}},
    ]
    assert_levels(tintype.render(flat_view([quad(unlit("#333333"))], effects=effects)), [204, 51, 0], 0)


def test_a_compute_shader_is_stepped_from_time_zero(tintype: Tintype) -> None:
    tintype.write(
        "count.comp",
        "#version 430\nlayout(local_size_x = 1) in; layout(rgba32f) uniform image2D i;"
        "void main() { imageStore(i, ivec2(0), imageLoad(i, ivec2(0)) + 1 / 255.); }",
    )
    fragment = "uniform sampler2D t; void main() { gl_FragColor = texture2D(t, vec2(0.5)); }"
    material = program(tintype, fragment=fragment, textures={"t": "@compute:count"})
    scene = flat_view([quad(material)], time=0.5, compute={"count": {"shader": "count.comp", "size": [1, 1]}})
    assert_levels(tintype.render(scene), 31, 0)


def test_a_shadertoy_file_runs_with_its_variables_at_zero(tintype: Tintype) -> None:
    tintype.write(
        "x.frag", "void mainImage(out vec4 c, vec2 p) { float a; c.rgb += vec3(p / iResolution.xy, a + iTime); }"
    )
    expected = (flat_points(16) + [0.5, 0.5, 0.2]) * 255
    image = tintype.render("x.frag", "--size", "16x16", "--time", 0.2)
    assert_levels(image, expected, 0.51)
    assert image[..., 3].min() == 255


COUNTER = "void mainImage(out vec4 c, vec2 p) { c = texelFetch(iChannel0, ivec2(p), 0) + STEP; }"
SHOW = "void mainImage(out vec4 c, vec2 p) { c = texelFetch(iChannel0, ivec2(p), 0) / 2550.; }"


@pytest.mark.parametrize(("arguments", "frames"), [((), 61), (("--fps", 10), 11)])
def test_shadertoy_buffers_feed_back_once_a_frame(tintype: Tintype, arguments: Any, frames: int) -> None:
    tintype.write("common.glsl", "#define STEP 10.")
    effect = {
        "type": "shadertoy",
        "common": "common.glsl",
        "buffers": {"a": {"code": COUNTER, "channels": ["@a"]}},
        "image": {"code": SHOW, "channels": ["@a"]},
    }
    assert_levels(tintype.render(flat_view([], time=1, effects=[effect]), *arguments), frames, 0)


def test_an_exported_shadertoy_is_an_input(tintype: Tintype) -> None:
    reads_a = [{"id": 257, "channel": 0, "ctype": "buffer", "src": "/media/previz/buffer00.png", "sampler": {}}]
    passes = [
        {"type": "image", "code": SHOW, "inputs": reads_a, "outputs": [{"id": 37}]},
        {"type": "common", "code": "#define STEP 10.", "inputs": [], "outputs": []},
        {"type": "buffer", "name": "Buffer A", "code": COUNTER, "inputs": reads_a, "outputs": [{"id": 257}]},
    ]
    export = {"Shader": {"ver": "0.1", "info": {"name": "count"}, "renderpass": passes}}
    assert_levels(tintype.render(export, "--size", "8x8", "--time", 0.5), 31, 0)


@pytest.mark.parametrize("command", ["render", "check"])
def test_an_error_shows_the_users_file_and_line(tintype: Tintype, command: str) -> None:
    tintype.write("lib.glsl", "// A helper.\n\nfloat f() { return nothing; }\n")
    tintype.write("x.frag", '#include "lib.glsl"\nvoid mainImage(out vec4 c, vec2 p) { c = vec4(f()); }')
    message = tintype.error("x.frag", command=command)
    assert "lib.glsl:3:" in message
    assert "return nothing;" in message


@pytest.mark.parametrize(("uniforms", "named"), [({}, "tint"), ({"tint": 1, "tnit": 1}, "tnit")])
def test_unfed_inputs_and_unknown_keys_are_named(tintype: Tintype, uniforms: Any, named: str) -> None:
    fragment = "uniform float tint; void main() { gl_FragColor = vec4(tint); }"
    message = tintype.error(flat_view([quad(program(tintype, fragment=fragment, uniforms=uniforms))]))
    assert named in message
    assert "uniforms" in message


@pytest.mark.parametrize("version", ["100", "110", "120", "300 es", "330", "450"])
def test_a_long_loop_is_right_or_fails(tintype: Tintype, version: str) -> None:
    output = "#define highp\n#define OUT gl_FragColor" if version < "130" else "out highp vec4 OUT;"
    tintype.write(
        "x.frag",
        f"""#version {version}\n{output}\n#define REPEAT for\nuniform highp float u_time;
        void main() {{
            highp float n = 0.; REPEAT (int i = 0; i < 100000 + int(u_time); ++i) n += mod(float(i), 2.);
            OUT = vec4(n / 250000.);
        }}""",
    )
    result = tintype.run("render", "x.frag", "--size", "4x4", status=None)
    if result.status == 0:
        assert_levels(tintype.image("x.png"), 51, 0)
    else:
        assert "loop" in result.err
        assert not (tintype.folder / "x.png").exists()


def test_an_endless_loop_ends(tintype: Tintype) -> None:
    tintype.write("x.frag", "void mainImage(out vec4 c, vec2 p) { while (iTime < 1.) c += sin(c + p.x); }")
    tintype.run("render", "x.frag", "--timeout", 2, status=3)


def test_an_edited_include_is_drawn_again_on_resume(tintype: Tintype) -> None:
    tintype.write("x.frag", '#include "level.glsl"\nvoid main() { gl_FragColor = vec4(LEVEL); }')
    for level in (0.2, 0.4):
        tintype.write("level.glsl", f"#define LEVEL {level}")
        assert_levels(tintype.render("x.frag", "--size", "4x4", "--resume"), level * 255, 0)


def test_points_are_drawn_from_a_compute_buffer(tintype: Tintype) -> None:
    tintype.write(
        "p.comp",
        "#version 430\nlayout(local_size_x = 16) in; layout(std430) buffer P { vec4 p[]; };"
        "void main() { uint i = gl_GlobalInvocationID.x; p[i] = vec4(vec2(1, -1) * ((i + .5) / 8 - 1), 0, 1); }",
    )
    material = program(
        tintype,
        vertex="#version 330\nin vec4 q; void main() { gl_Position = q; gl_PointSize = 1; }",
        fragment="void main() { gl_FragColor = vec4(1); }",
        attributes={"q": "@compute:p"},
        primitive="points",
        vertex_count=16,
    )
    scene = flat_view([quad(material)], compute={"p": {"shader": "p.comp", "count": 16}})
    assert_levels(tintype.render(scene), np.eye(16)[..., None] * 255, 0)


def test_a_shadow_sampler_reads_the_lights_map(tintype: Tintype) -> None:
    wall = program(
        tintype,
        vertex=VERTEX.replace(
            "void main() {",
            "uniform mat4 u_model_shadow_matrix; out vec4 s;"
            "void main() { s = u_model_shadow_matrix * vec4(a_position, 1);",
        ),
        fragment="#version 330\nuniform sampler2DShadow map; in vec4 s; out vec4 c;"
        "void main() { c = vec4(textureProj(map, s - vec4(0, 0, 0.02, 0))); }",
        textures={"map": "@shadow_map"},
    )
    objects = [quad(wall), quad(unlit(1), position=[-0.25, 0, 0.5], scale=0.25)]
    image = tintype.render(flat_view(objects, 32, lights=[{"type": "directional", "direction": [1, 0, -1]}]))
    assert image[16, [16, 24], 0].tolist() == [255, 0]


def test_a_macro_of_two_point_zero_stays_a_float(tintype: Tintype) -> None:
    tintype.write("half.frag", "#version 330\nout vec4 c; void main() { c = vec4(1 / N); }")
    arguments = ("--size", "2x2", "--resume", "--set")
    assert_levels(tintype.render("half.frag", *arguments, "/effects/0/defines/N=2.0"), 128)
    assert_levels(tintype.render("half.frag", *arguments, "/effects/0/defines/N=2"), 0)


def test_a_hex_colour_stays_undecoded_between_its_keys(tintype: Tintype) -> None:
    tintype.write("tint.frag", "#version 330\nuniform vec4 tint; out vec4 c; void main() { c = tint * tint.a; }")
    effect = {"type": "glsl", "fragment": "tint.frag", "uniforms": {"tint": "#000000"}}
    track = {"target": "/effects/0/uniforms/tint", "keys": [[0, "#80808080"], [1, "#80808080"]]}
    assert_levels(tintype.render(flat_view([], effects=[effect], animation=[track], time=0.5)), 64)


def test_a_glsl_material_elsewhere_leaves_crossing_panes_in_order(tintype: Tintype) -> None:
    tintype.write("white.frag", "#version 330\nout vec4 c; void main() { c = vec4(1); }")
    panes = [
        quad(unlit(color, opacity=0.5), rotation=[0, turn, 0]) for color, turn in (([1, 0, 0], 30), ([0, 1, 0], -30))
    ]
    other = quad({"type": "glsl", "fragment": "white.frag"}, position=[5, 0, 0])
    assert_levels(tintype.render(flat_view([*panes, other])), tintype.render(flat_view(panes)))


def test_glass_that_a_hook_roughens_blurs_what_is_behind(tintype: Tintype) -> None:
    tintype.write("rough.glsl", "void surface(inout Surface s) { s.roughness = 0.6; }")
    wall = quad(unlit(texture="checker"), position=[0, 0, -1])
    hooked, rough = (
        tintype.render(flat_view([wall, quad({"type": "glass"} | glass)], 64))
        for glass in ({"hooks": {"surface": "rough.glsl"}}, {"roughness": 0.6})
    )
    assert_levels(hooked, rough)


def test_macros_declare_inputs_and_stay_out_of_our_own_text(tintype: Tintype) -> None:
    vertex = "#define IN attribute vec4\nIN Corner;\nvoid main() { gl_Position = 2.0 * Corner - vec4(0, 0, 0, 1); }"
    fragment = "#define r 0.8\n#define clamp !\nvoid main() { gl_FragColor = vec4(r, 0, 0, 1); }"
    assert_levels(shade(tintype, fragment, vertex=vertex, attributes={"Corner": "position"}), [204, 0, 0], 0)


def test_arrays_and_structs_start_at_zero(tintype: Tintype) -> None:
    text = """struct S { float a[2]; vec2 b; }; S global[3];
        void unset(out S s) {}
        void mainImage(out vec4 c, vec2 p) {
            float local[40]; S s = S(float[](1., 1.), vec2(1)); int i = int(p.x);
            unset(s);
            c = vec4(0.2 + local[i] + global[i % 3].a[i % 2] + s.b.y);
        }"""
    assert_levels(tintype.render(tintype.write("a.frag", text), "--size", "40x4"), 51, 0)


def test_effects_pass_on_alpha_and_negative_light(tintype: Tintype) -> None:
    def effect(value: str) -> dict[str, Any]:
        text = f"varying vec2 uv; uniform sampler2D t; void main() {{ gl_FragColor = {value}; }}"
        return {"type": "glsl", "fragment": {"code": text}, "color_space": "linear"}

    scene = flat_view([], background="transparent", effects=[effect("vec4(-0.2, -0.2, -0.2, 0.6)")])
    scene["effects"].append(effect("abs(texture2D(t, uv))"))
    assert_levels(tintype.render(scene), [*to_srgb([0.2] * 3), 153])


def test_a_dropped_output_points_to_passes(tintype: Tintype) -> None:
    material = program(tintype, fragment="void main() { gl_FragData[0] = gl_FragData[1] = vec4(1); }")
    assert '"passes"' in tintype.run("render", tintype.write("s.json", flat_view([quad(material)]))).err


def test_the_manual_lists_every_built_in_value(tintype: Tintype) -> None:
    fragment = "uniform float k; void main() { gl_FragColor = vec4(k); }"
    hint = tintype.error(flat_view([quad(program(tintype, fragment=fragment, uniforms={"k": "@qqqqqqqq"}))]))
    names = set(re.findall(r"@[\w.]*\w", hint.split("hint:")[1]))
    assert len(names) > 40
    assert names <= set(re.findall(r"@[\w.]*\w", (ROOT / "docs/shaders.md").read_text()))
