"""What `tintype debug` looks at, and what it says where it cannot look."""

import subprocess
from typing import Any

import numpy as np
import pytest
from support.exr import read_exr
from support.passes import code, pipeline, screen
from support.program import Scene, Tintype

PARTS = """#version 450
uniform int face, layer, level; out vec4 o;
void main() {
    o = vec4(face, layer, level, 1);
}"""


def parts_scene(tintype: Tintype, **keys: Any) -> str:
    uniforms = {name: "@" + name for name in ("face", "layer", "level")}
    fill = {"name": "fill", "fragment": tintype.write("f.frag", PARTS).name, "outputs": ["t"], "uniforms": uniforms}
    target = {"type": "cube_array", "layers": 2, "size": [8, 8], "mips": 3}
    return tintype.write("s.json", pipeline(fill | {"level": "all"} | keys, size=32, targets={"t": target})).name


@pytest.mark.parametrize(
    ("choice", "keys", "part", "words"),
    [
        ([], {}, [0, 0, 0], "face 0 (+x), layer 0, level 0"),
        (["--face=3", "--layer=1", "--level=2"], {}, [3, 1, 2], "face 3 (-y), layer 1, level 2"),
        ([], {"level": 1, "face": 4}, [4, 0, 1], "face 4 (+z), layer 0, level 1"),
    ],
)
def test_one_part_of_a_target_is_chosen_and_named(
    tintype: Tintype, choice: list[str], keys: Any, part: list[int], words: str
) -> None:
    scene = parts_scene(tintype, **keys)
    assert words in tintype.run("debug", scene, "--show", "f.frag:4:o", "-o", "o.exr", *choice).out
    shown = read_exr(tintype.folder / "o.exr")
    assert shown.shape[0] == 8 >> part[2]
    assert (shown == [*part, 1]).all()
    (line,) = tintype.run("debug", scene, "--pixel", "1,1", "--json", *choice).lines()
    assert line["value"][:3] == [line["face"], line["layer"], line["level"]] == part


def test_a_layer_that_a_shader_chooses(tintype: Tintype) -> None:
    geometry = "layout(triangles, invocations = 3) in; layout(triangle_strip, max_vertices = 3) out; out float n;"
    geometry += "void main() { for (int i = 0; i < 3; ++i) { gl_Position = gl_in[i].gl_Position;"
    geometry += "n = gl_Layer = gl_InvocationID; EmitVertex(); } }"
    vertex = "void main() { gl_Position = vec4(gl_VertexID == 1 ? 3 : -1, gl_VertexID == 2 ? 3 : -1, 0, 1); }"
    tintype.write("f.frag", "#version 330\nin float n; out vec4 o;\nvoid main() { o = vec4(n); }")
    fill = {"vertex": code(vertex), "geometry": code(geometry), "fragment": "f.frag", "draw": {"vertices": 3}}
    tintype.write("s.json", pipeline(fill | {"outputs": ["t"]}, targets={"t": {"type": "array", "layers": 3}}))
    assert "layer 1" in tintype.run("debug", "s.json", "--show", "f.frag:3:n", "-o", "o.exr", "--layer", 1).out
    assert np.allclose(read_exr(tintype.folder / "o.exr")[..., 0], 1)
    assert [line["layer"] for line in tintype.run("debug", "s.json", "--pixel", "1,1", "--json").lines()] == [0]


def test_a_layer_of_a_dispatch(tintype: Tintype) -> None:
    text = "#version 450\nlayout(local_size_x = 2) in; layout(r32f) uniform image3D v;\n"
    tintype.write("a.comp", text + "void main() { ivec3 p = ivec3(gl_GlobalInvocationID); imageStore(v, p, vec4(1)); }")
    target = {"type": "volume", "size": [2, 2], "layers": 4, "format": "r32f"}
    tintype.write("s.json", pipeline({"compute": "a.comp", "images": {"v": "t"}}, targets={"t": target}))
    assert "range 3 to 3" in tintype.run("debug", "s.json", "--show", "a.comp:3:p.z", "-o", "o.exr", "--layer", 3).out
    assert "outside the 2x2x4 invocations" in tintype.error("s.json", "--invocation", "0,2", command="debug")
    assert "runs no fragment shader" in tintype.error("s.json", "--pixel", "0,0", command="debug")


@pytest.mark.parametrize("more", [[], ["--nan"]])
@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["--pass", "fill", "--pixel", "20,20"], "(20, 20) is outside the 8x8 target"),
        (["--level", 2, "--pixel", "3,0"], "(3, 0) is outside the 2x2 target"),
        (["--level", 3, "--pixel", "0,0"], "no target has more than 3 levels"),
        (["--pass", "fill", "--layer", 2, "--pixel", "0,0"], "its target has 2 layers"),
        (["--vertex", 0], "runs no vertex shader of yours"),
        (["--invocation", 0], "runs no compute"),
    ],
)
def test_a_place_where_nothing_can_run_is_an_error(tintype: Tintype, arguments: Any, words: str, more: Any) -> None:
    assert words in tintype.error(parts_scene(tintype), *arguments, *more, command="debug")


def test_a_pass_that_the_pixel_misses_is_named(tintype: Tintype) -> None:
    passes = screen("vec4(1)", name="small", outputs=["t"]), screen("vec4(uv, 0, 1)")
    tintype.write("s.json", pipeline(*passes, targets={"t": {"size": [2, 2]}}))
    assert 'outside the 2x2 target of pass "small"' in tintype.run("debug", "s.json", "--pixel", "3,3").out
    assert "outside the 4x4 image" in tintype.error("s.json", "--pass=1", "--pixel=4,0", "--nan", command="debug")


@pytest.fixture
def spirv(tintype: Tintype) -> str:
    text = "#version 450\nlayout(location = 0) out vec4 o;\nvoid main() { o = vec4(sqrt(gl_FragCoord.x - 2.0)); }"
    source = tintype.write("a.frag", text)
    subprocess.run(["glslangValidator", "-V", source, "-o", f"{source}.spv"], check=True, capture_output=True)
    return "a.frag.spv"


def test_spirv_is_never_called_clean(tintype: Tintype, spirv: str) -> None:
    for arguments in [["--pixel", "3,3"], ["--nan"], ["--show", "a.frag:3:o", "-o", "o.png"]]:
        assert "SPIR-V cannot be" in tintype.error(spirv, "--size", "4x4", *arguments, command="debug")
    tintype.write("s.json", pipeline({"fragment": spirv, "outputs": ["t"]}, screen("vec4(1)"), targets={"t": {}}))
    assert "SPIR-V cannot be examined" in tintype.error("s.json", "--nan", command="debug")
    assert "SPIR-V cannot be traced" in tintype.run("debug", "s.json", "--pixel", "0,0").err
    assert tintype.run("debug", "s.json", "--nan", "--pass", 1).out.startswith("no statement")


def fates(tintype: Tintype, source: str | Scene, size: str = "8x8") -> dict[str, str]:
    path = tintype.write("s.json", source).name if isinstance(source, dict) else source
    result = tintype.run("debug", path, "--nan", "--json", "--size", size, status=1)
    assert result.err == ""
    assert all(line["inputs"] for line in result.lines())
    return {
        line["expression"]: "reaches" if line["reaches_image"] else "affects" if line["affects_image"] else "harmless"
        for line in result.lines()
    }


NANS = """
uniform float u_time;
float root(float v) { return sqrt(v); }
void main() {
    float x = gl_FragCoord.x;
    float unused = u_time / u_time;
    float a = u_time == 0.0 ? 0.5 : unused * 2.0 + x;
    float hidden = max(sqrt(x - 4.0), 0.0);
    float late = log(x - 6.0);
    vec2 both = vec2(pow(x - 4.0, 0.3), x);
    both /= vec2(1, x - 0.5);
    OUT = vec4(a + hidden, x > 3.0 ? late : 0.0, 2.0 * root(x - 2.0) + root(x - 2.0), both.y);
}"""


@pytest.mark.parametrize("way", ["110", "300 es", "pass"])
def test_nan_lists_every_maker_and_marks_its_fate(tintype: Tintype, way: str) -> None:
    start = "#version 110\n#define OUT gl_FragColor" if way == "110" else "#version 300 es\nout highp vec4 OUT;"
    source: Any = tintype.write("a.frag", start + NANS.replace("pow(x - 4.0, 0.3)", "inversesqrt(3.0 - x)")).name
    if way == "pass":
        read = screen("texture(t, uv) * 0.5", "uniform sampler2D t;", textures={"t": "@t"})
        source = pipeline({"fragment": source, "outputs": ["t"]}, read, targets={"t": {"filter": "nearest"}})
    assert fates(tintype, source) == {
        "u_time / u_time": "harmless",
        "sqrt(x - 4.0)": "affects",
        "log(x - 6.0)": "reaches",
        "sqrt(v)": "reaches",
        "inversesqrt(3.0 - x)": "harmless",
        "both /= vec2(1, x - 0.5)": "reaches",
    }


def test_a_nan_that_reaches_one_pixel_of_a_large_image(tintype: Tintype) -> None:
    text = "uniform float u_time; void main() { ivec2 at = ivec2(gl_FragCoord); float z = u_time;"
    text += "float rare = z / z, low = log(z - 1.0), unused = 1.0 / z;"
    text += "gl_FragColor = vec4(sqrt(float(at.x - 1)), at == ivec2(5, 21) ? rare : 0.0,"
    text += "at.y < 99 ? max(low, 0.0) : 0.0, 1); }"
    assert fates(tintype, tintype.write("a.frag", text).name, size="8x256") == {
        "z / z": "reaches",
        "log(z - 1.0)": "affects",
        "1.0 / z": "harmless",
        "sqrt(float(at.x - 1))": "reaches",
    }
    tintype.write("a.frag", text.replace("? rare", "? 1.0"))
    assert fates(tintype, "a.frag", size="8x256")["log(z - 1.0)"] == "affects"


@pytest.mark.parametrize(
    ("target", "lookup", "fate"),
    [({}, "uv", "reaches"), ({}, "vec2(1)", "harmless"), ({"format": "rgba8"}, "uv", "affects")],
)
def test_nans_are_followed_through_targets(tintype: Tintype, target: Any, lookup: str, fate: str) -> None:
    make = screen("vec4(sqrt(uv.x - 0.5) * 0.5 + sqrt(uv.x - 0.49) * 0.25)", outputs=["t"])
    read = screen(f"texture(t, {lookup})", "uniform sampler2D t;", textures={"t": "@t"})
    found = fates(tintype, pipeline(make, read, targets={"t": target}))
    assert found == {"sqrt(uv.x - 0.5)": fate, "sqrt(uv.x - 0.49)": fate}


def test_nan_looks_at_every_part_and_into_compute_shaders(tintype: Tintype) -> None:
    text = "layout(local_size_x = 1) in; buffer B { float v[2]; };"
    text += "void main() { v[0] = log(v[0] - 1); v[1] = sqrt(v[1] - 1); }"
    buffers = {"buffers": {"B": "@b"}}
    passes = [
        {"compute": code(text), "dispatch": [1]} | buffers,
        screen("vec4(1.0 / (face - 5))", "uniform int face;", outputs=["t"], uniforms={"face": "@face"}),
        screen("vec4(v[1])", "buffer B { float v[2]; };", **buffers),
    ]
    scene = pipeline(*passes, targets={"t": {"type": "cube", "size": [2, 2]}}, buffers={"b": {"bytes": 8}})
    assert fates(tintype, scene) == {
        "log(v[0] - 1)": "harmless",
        "sqrt(v[1] - 1)": "reaches",
        "1.0 / (face - 5)": "harmless",
    }


def test_nan_follows_globals(tintype: Tintype) -> None:
    text = "uniform float u_time; float a = 1.0 / u_time, b = a * 2.0, c = log(u_time);"
    tintype.write("a.frag", text + "void main() { gl_FragColor = vec4(b, u_time > 1.0 ? c : 0.0, 0, 1); }")
    assert fates(tintype, "a.frag") == {"1.0 / u_time": "reaches", "log(u_time)": "harmless"}


def test_a_nan_that_no_statement_makes_is_not_called_clean(tintype: Tintype) -> None:
    read = screen("vec4(v)", "buffer B { float v; };", buffers={"B": "@b"})
    tintype.write("s.json", pipeline(read, buffers={"b": {"uints": [0x7FC00000]}}))
    result = tintype.run("debug", "s.json", "--nan", status=1)
    assert result.out == ""
    assert "NaN or infinity in 16 samples" in result.err


@pytest.mark.parametrize(
    "text",
    [
        "uniform float unfed; float twice(float x) { return unfed * dFdx(x); }",
        "#version 300 es\nin vec3 odd; out ivec4 o; void f() { o = ivec4(odd, 1); }",
        "#version 330\nvoid place() { gl_Position = vec4(gl_VertexID); }",
        "#version 430\nshared float sum; buffer B { float v[]; }; void add() { barrier(); v[gl_WorkGroupID.x] = sum; }",
        "void surface(inout Surface s) { s.color = vec3(1); }",
    ],
)
def test_check_compiles_a_library(tintype: Tintype, text: str) -> None:
    result = tintype.run("check", tintype.write("lib.glsl", text).name)
    assert "compiled as a library" in result.out
    assert result.err == ""
    tintype.write("lib.glsl", text + "\nfloat wrong() { return missing; }")
    error = tintype.error("lib.glsl", command="check")
    assert error.startswith(f"lib.glsl:{len(text.splitlines()) + 1}:")
    assert "missing" in error


def test_a_library_cannot_be_drawn(tintype: Tintype) -> None:
    error = tintype.error(tintype.write("lib.glsl", "float twice(float x) { return 2.0 * x; }").name)
    assert error.startswith("lib.glsl: error: the shader has no main()")
    assert "has no main()" in tintype.error(tintype.write("a.frag", "void mian() {}").name, command="check")
