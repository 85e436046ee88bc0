"""`tintype debug`: printed values against NumPy, in every way that users' GLSL runs."""

from typing import Any

import numpy as np
import pytest
from support.exr import read_exr
from support.passes import code, pipeline, screen
from support.program import ROOT, Tintype
from support.scenes import flat_points, flat_view, quad, unit, unlit

LIGHT = """\
vec3 halfway(vec3 l) {
    vec3 H = normalize(l + vec3(0, 0, 1));
    return H;
}
"""
BODY = """\
#include "light.glsl"
#define GAIN 2.0
struct Sum { float total; int count; };
vec4 shade(vec2 p) {
    Sum sum = Sum(0.0, 0);
    for (int i = 0; i < 3; i++) {
        sum.total += GAIN * halfway(vec3(p, float(i))).x;
        sum.count++;
    }
    if (sum.total > 100.0) return vec4(0);
    float v = sum.total < 0.0 ? 0.0 : sum.total / 10.0;
    return vec4(v, v, v, 1);
}
"""
MAIN = "void main() { OUT = shade(gl_FragCoord.xy); }\n"


def halfways(x: float, y: float) -> np.ndarray:
    return unit([[x, y, i + 1] for i in range(3)])


@pytest.fixture(autouse=True)
def library(tintype: Tintype) -> None:
    tintype.write("light.glsl", LIGHT)
    tintype.write("body.glsl", BODY)


def debug(tintype: Tintype, source: Any, *arguments: Any) -> list[Any]:
    source = tintype.write("s.json", source).name if isinstance(source, dict) else source
    result = tintype.run("debug", source, "--json", *arguments)
    assert result.err == ""
    return result.lines()


def printed(tintype: Tintype, source: Any, *arguments: Any) -> list[Any]:
    return [line["value"] for line in debug(tintype, source, *arguments)]


def fragment(tintype: Tintype, version: str = "330", more: str = "") -> str:
    output = "#define OUT gl_FragColor" if version < "130" else "out highp vec4 OUT;"
    precision = "precision mediump float;" if version in ("100", "300 es") else ""
    return tintype.write(
        "a.frag", f'#version {version}\n{precision}\n{output}\n{more}\n#include "body.glsl"\n{MAIN}'
    ).name


@pytest.mark.parametrize("version", ["100", "110", "120", "150", "300 es", "330", "450"])
def test_every_version_prints_what_numpy_computes(tintype: Tintype, version: str) -> None:
    lines = debug(tintype, fragment(tintype, version), "--size", "8x6", "--pixel", "2,1", "--print", "light.glsl:2:H")
    assert [(line["file"], line["line"], line["expression"]) for line in lines] == [("light.glsl", 2, "H")] * 3
    assert np.allclose([line["value"] for line in lines], halfways(2.5, 4.5), atol=1e-6)


def way_of_running(tintype: Tintype, way: str) -> Any:
    include = '#include "body.glsl"\n'
    if way == "hook":
        hook = tintype.write(
            "h.glsl", include + "void surface(inout Surface s) { s.color = shade(gl_FragCoord.xy).rgb; }"
        )
        return flat_view([quad({"hooks": {"surface": hook.name}})], 6)
    if way == "shadertoy":
        return tintype.write("t.frag", include + "void mainImage(out vec4 c, vec2 p) { c = shade(p); }").name
    if way == "isf":
        return tintype.write("i.fs", "/*{}*/\n#define OUT gl_FragColor\n" + include + MAIN).name
    if way == "transition":
        return tintype.write("t.glsl", include + "vec4 transition(vec2 uv) { return shade(uv * 6.0); }").name
    if way == "libretro":
        vertex = (
            "attribute vec4 VertexCoord; uniform mat4 MVPMatrix; void main() { gl_Position = MVPMatrix * VertexCoord; }"
        )
        text = (
            f"#if defined(VERTEX)\n{vertex}\n#elif defined(FRAGMENT)\n#define OUT gl_FragColor\n{include}{MAIN}#endif"
        )
        return tintype.write("l.glsl", text).name
    shader = {"fragment": fragment(tintype)}
    if way == "material":
        return flat_view([quad({"type": "glsl"} | shader)], 6, samples=4)
    if way == "effect":
        return flat_view([], 6, effects=[{"type": "glsl"} | shader, "vignette"])
    read = screen("texture(t, uv)", "uniform sampler2D t;", textures={"t": "@t"})
    return pipeline(shader | {"outputs": ["t"]}, read, size=6, targets={"t": {}})


@pytest.mark.parametrize("way", ["material", "hook", "effect", "pass", "shadertoy", "isf", "transition", "libretro"])
def test_every_way_of_running_glsl(tintype: Tintype, way: str) -> None:
    source = way_of_running(tintype, way)
    total = printed(tintype, source, "--size", "6x6", "--pixel", "2,1", "--print", "body.glsl:10:sum.total / GAIN")
    assert total == pytest.approx([halfways(2.5, 4.5)[:, 0].sum()])
    path = "s.json" if isinstance(source, dict) else source
    tintype.run("debug", path, "--size", "6x6", "--show", "body.glsl:5:p", "-o", "p.exr")
    x, y = np.meshgrid(np.arange(6) + 0.5, 5.5 - np.arange(6))
    assert np.allclose(read_exr(tintype.folder / "p.exr")[..., :2], np.dstack([x, y]))


@pytest.mark.parametrize("as_material", [False, True])
def test_vulkan_counts_its_rows_from_the_top(tintype: Tintype, as_material: bool) -> None:
    text = "#version 450\nlayout(location = 0) out vec4 OUT; "
    text += 'layout(push_constant) uniform P { float k; } push;\n#include "body.glsl"\n'
    shader = {"fragment": tintype.write("v.frag", text + MAIN).name, "uniforms": {"push.k": 7}}
    scene = flat_view([quad(shader | {"type": "glsl"})], 6) if as_material else pipeline(shader, size=6)
    values = printed(tintype, scene, "--pixel", "2,1", "--print", "light.glsl:3:H", "--print", "v.frag:4:push.k")
    assert np.allclose(values[:3], halfways(2.5, 1.5), atol=1e-6)
    assert values[3:] == [7]


def test_a_trace_has_every_assignment_and_branch_in_order(tintype: Tintype) -> None:
    lines = debug(tintype, fragment(tintype), "--size", "8x6", "--pixel", "2,1")
    own = [(line["line"], line["expression"], line["value"]) for line in lines if line["file"] == "body.glsl"]
    totals = 2 * halfways(2.5, 4.5)[:, 0].cumsum()
    expected: list[Any] = [(4, "p", [2.5, 4.5]), (5, "sum.total", 0), (5, "sum.count", 0), (6, "i", 0)]
    for i in range(3):
        expected += [
            (6, "i < 3", True),
            (7, "sum.total", pytest.approx(totals[i])),
            (8, "sum.count", i + 1),
            (6, "i", i + 1),
        ]
    expected += [(6, "i < 3", False), (10, "sum.total > 100.0", False), (11, "sum.total < 0.0", False)]
    assert own[:-2] == expected
    assert own[-2] == (11, "v", pytest.approx(totals[2] / 10))
    text = tintype.run("debug", "a.frag", "--size", "8x6", "--pixel", "2,1").out
    assert any(
        "body.glsl:8" in line and "sum.count++;" in line and "sum.count = 3" in line for line in text.splitlines()
    )


def test_a_uniform_or_attribute_that_the_compiler_drops_can_be_printed(tintype: Tintype) -> None:
    tintype.write(
        "a.vert",
        "attribute vec4 a_position, a_normal; varying vec4 n;\n"
        "void main() {\n n = a_normal; gl_Position = a_position; }",
    )
    tintype.write("b.frag", "varying vec4 n; uniform float k, unfed;\nvoid main() {\n gl_FragColor = vec4(1); }")
    scene = flat_view([quad({"type": "glsl", "vertex": "a.vert", "fragment": "b.frag", "uniforms": {"k": 5}})])
    assert printed(tintype, scene, "--pixel", "8,8", "--print", "b.frag:3:vec3(n.z, k, unfed)") == [[1, 5, 0]]


def test_vertices_and_the_other_stages(tintype: Tintype) -> None:
    stages = {
        "vertex": "in float x; out float v;\nvoid main() { v = x * 2; }",
        "tess_control": "layout(vertices = 2) out; in float v[]; out float c[];\n"
        "void main() { c[gl_InvocationID] = v[gl_InvocationID] + 1; barrier(); "
        "gl_TessLevelOuter[0] = gl_TessLevelOuter[1] = 1; }",
        "tess_evaluation": "layout(isolines) in; in float c[]; out float e;\n"
        "void main() { e = mix(c[0], c[1], gl_TessCoord.x); }",
        "geometry": "layout(lines) in; layout(points, max_vertices = 1) out; in float e[];\n"
        "void main() { float g = e[0] + e[1]; gl_Position = vec4(g); EmitVertex(); }",
    }
    own = {stage: tintype.write(f"{stage}.glsl", "#version 450\n" + text).name for stage, text in stages.items()}
    own |= {"draw": {"vertices": 4}, "patch_vertices": 2, "attributes": {"x": "@x"}}
    scene = pipeline(own, buffers={"x": {"floats": [1, 2, 3, 4]}})
    assert printed(tintype, scene, "--vertex", 2) == [6]
    assert printed(tintype, scene, "--invocation", "1,1", "--print", "tess_control.glsl:3:c[gl_InvocationID]") == [9]
    assert sorted(printed(tintype, scene, "--invocation", 1, "--print", "tess_evaluation.glsl:3:e")) == [7, 9]
    assert printed(tintype, scene, "--invocation", 0, "--print", "geometry.glsl:3:g")[0] == 8
    assert "--vertex" in tintype.error("s.json", "--pixel", "0,0", "--print", "vertex.glsl:3:v", command="debug")


def test_a_compute_invocation_in_the_last_frame(tintype: Tintype) -> None:
    text = "#version 430\nlayout(local_size_x = 2, local_size_y = 2) in; buffer B { uint n[]; };\nvoid main() {\n"
    tintype.write("a.comp", text + "uint i = gl_GlobalInvocationID.x + 4 * gl_GlobalInvocationID.y;\nn[i] += i;\n}")
    step = {"compute": "a.comp", "dispatch": [2, 2], "buffers": {"B": "@b"}}
    scene = pipeline(step, buffers={"b": {"bytes": 256}}, time=2, fps=1)
    assert printed(tintype, scene, "--invocation", "3,1,0") == [7, 21]


def test_fragments_that_cover_one_pixel_are_told_apart(tintype: Tintype) -> None:
    tintype.write(
        "a.frag", "uniform float k;\nvoid main() {\n float v = k;\n if (k > 2.5) discard;\n gl_FragColor = vec4(v); }"
    )
    material = {"type": "glsl", "fragment": "a.frag"}
    layers = enumerate([("near", 1), ("far", 0), ("hole", 2)], 1)
    scene = flat_view([quad(material, name=name, position=[0, 0, z], uniforms={"k": k}) for k, (name, z) in layers])
    lines = debug(tintype, scene, "--pixel", "3,3", "--print", "a.frag:3:v")
    assert {(line["object"], line["value"], line["visible"]) for line in lines} == {
        ("near", 1, True),
        ("far", 2, False),
        ("hole", 3, False),
    }
    text = tintype.run("debug", "s.json", "--pixel", "3,3").out
    assert all(word in text for word in ["fragment 3 of 3", "visible", "hidden", "discarded"])
    tintype.run("debug", "s.json", "--show", "a.frag:3:v", "-o", "v.exr")
    assert (read_exr(tintype.folder / "v.exr")[..., 0] == 1).all()

    scene["objects"].append(quad(unlit(), position=[0, 0, 3]))
    assert not any(line["visible"] for line in debug(tintype, scene, "--pixel", "3,3"))


def test_a_vertex_hook(tintype: Tintype) -> None:
    tintype.write("h.glsl", "void vertex(inout Vertex v) {\n v.position.z = v.position.x + 2.0;\n}")
    scene = flat_view([quad({"hooks": {"vertex": "h.glsl"}})])
    assert {printed(tintype, scene, "--vertex", i)[0] for i in range(4)} == {1.5, 2.5}


def test_show_scales_a_png_and_prints_its_range(tintype: Tintype) -> None:
    tintype.write("a.frag", "varying vec3 position;\nvoid main() {\n gl_FragColor = vec4(1); }")
    tintype.write("s.json", flat_view([quad({"type": "glsl", "fragment": "a.frag"})], 4))
    out = tintype.run("debug", "s.json", "--show", "a.frag:3:position.y * 8.0", "-o", "y.png").out
    assert "range -3 to 3" in out
    assert np.abs(tintype.image("y.png")[..., 0] - (flat_points(4)[..., 1] * 8 + 3) / 6 * 255).max() <= 0.5


def test_a_long_loop_is_capped(tintype: Tintype) -> None:
    tintype.write(
        "a.frag",
        "void main() {\n float s = 0.0;\n for (int i = 0; i < 5000; ++i) s += 1.0;\n gl_FragColor = vec4(s); }",
    )
    result = tintype.run("debug", "a.frag", "--size", "2x2", "--pixel", "0,0", "--json", "--print", "a.frag:3:s")
    assert [line["value"] for line in result.lines()] == list(range(1, 1001))
    assert "4000 more values are left out" in result.err
    lines = tintype.run("debug", "a.frag", "--size", "2x2", "--pixel", "0,0", "--json").lines()
    assert len(lines) < 400
    assert lines[-1]["value"] == [5000] * 4


@pytest.mark.parametrize(
    ("watch", "words"),
    [
        ("light.glsl:2:G", ['light.glsl:2: error: cannot show "G"', "in scope: H, l"]),
        ("body.glsl:5:v", ['"v" is not in scope', "in scope: sum, p"]),
        ("light.glsl:2:H.w", ["light.glsl:2", 'cannot show "H.w"', "in scope: H, l"]),
        ("light.glsl:2:H = vec3(0)", ["may change a variable"]),
        ("light.glsl:2:H); discard; (H", ["unexpected"]),
        ("light.glsl:40:H", ["no statement runs at this line", "nearest is at line 3", "in scope: H, l"]),
        ("body.glsl:2:p", ["no statement runs at this line", "in scope"]),
        ("lihgt.glsl:2:H", ["its files are", "light.glsl"]),
        ("light.glsl", ["FILE:LINE:EXPRESSION"]),
    ],
)
def test_a_wrong_line_or_expression(tintype: Tintype, watch: str, words: list[str]) -> None:
    error = tintype.error(fragment(tintype), "--pixel", "0,0", "--print", watch, command="debug")
    assert [word for word in words if word not in error] == []


def test_nan_names_the_operation_even_if_max_swallows_it(tintype: Tintype) -> None:
    text = "uniform float k;\nvoid main() {\n float d = 0.0;\n for (int i = 0; i < 9; ++i)\n"
    tintype.write("a.frag", text + "  d += max(sqrt(k - gl_FragCoord.x - float(i)), 0.0);\n gl_FragColor = vec4(d);\n}")
    options = ["debug", "a.frag", "--size", "4x4", "--nan"]
    assert tintype.run(*options, "--uniform", "k=99").out.startswith("no statement")
    out = tintype.run(*options, "--uniform", "k=10", status=1).out
    assert out.startswith("a.frag:5: sqrt(k - gl_FragCoord.x - float(i)) gives nan, at pixel (2, 0)")
    (found,) = tintype.run(*options, "--uniform", "k=10", "--json", status=1).lines()
    assert found["inputs"] == {"k": 10, "gl_FragCoord.x": 2.5, "i": 8, "k - gl_FragCoord.x - float(i)": -0.5}


def test_nan_is_found_where_it_is_made_not_where_it_is_read(tintype: Tintype) -> None:
    tintype.write(
        "a.frag",
        "uniform sampler2D t; uniform int u_frame;\nvoid main() {\n vec4 old = texture2D(t, vec2(0));\n"
        " gl_FragColor = old + 1.0 / float(u_frame - 3); }",
    )
    scene = pipeline(
        {"name": "sum", "fragment": "a.frag", "textures": {"t": "@t"}, "outputs": ["t"]}, targets={"t": {}}, time=1
    )
    out = tintype.run("debug", tintype.write("s.json", scene).name, "--nan", status=1).out
    assert out.startswith('a.frag:4: 1.0 / float(u_frame - 3) gives inf, at pixel (0, 0), pass "sum", frame 3')


SHADER_SCENES = ["classic-glsl", "cloth", "compute", "deferred", "effects@glsl", "hooks", "shadertoy"]


@pytest.mark.parametrize("name", SHADER_SCENES)
@pytest.mark.parametrize("mode", [["--pixel", "200,150"], ["--vertex", "0"], ["--invocation", "0"], ["--nan"]])
def test_probes_leave_the_picture_alone(tintype: Tintype, name: str, mode: list[str]) -> None:
    scene = [
        ROOT / f"scenes/{name.split('@')[0]}.json",
        "--only",
        name,
        "--set",
        "/image/samples=1",
        "--set",
        "/time=0.2",
    ]
    tintype.run("render", *scene, "-o", "plain/")
    assert tintype.run("debug", *scene, *mode, "-o", "probed.png", status=None).status <= 1
    assert np.abs(tintype.image("probed.png") - tintype.image(f"plain/{name}.png")).max() <= 1


def test_dump_writes_every_target_and_buffer_as_stored(tintype: Tintype) -> None:
    count = {
        "name": "count",
        "compute": code("layout(local_size_x = 1) in; buffer B { int n; }; void main() { n -= 7; }"),
    }
    bits = {"name": "a/b", "fragment": code("out uint n; void main() { n = 4294967291u; }"), "outputs": ["bits"]}
    scene = pipeline(
        screen("vec4(-uv, 1e9, 0)", name="first", outputs=["t"]),
        count | {"dispatch": [1], "buffers": {"B": "@b"}},
        screen("vec4(5)", outputs=["t"]),
        bits,
        size=2,
        targets={"t": {}, "bits": {"format": "r32ui"}},
        buffers={"b": {"ints": [1]}},
    )
    for _ in range(2):
        tintype.run("render", tintype.write("s.json", scene), "--dump", "d")
    folder = tintype.folder / "d"
    assert read_exr(folder / "first.t.exr")[0, 0].tolist() == [-0.25, -0.75, 1e9, 0]
    assert (read_exr(folder / "2.t.exr") == 5).all()
    assert [np.fromfile(folder / f"{name}.b.bin", "<i4")[0] for name in ("first", "count")] == [1, -6]
    assert (folder / "a-b.bits.exr").exists()
    tintype.write("d/count.b.bin", "mine")
    assert "did not write" in tintype.error("s.json", "--dump", "d")
