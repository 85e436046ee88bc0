"""What `tintype test` says about users' shaders: numbers, the first pass that changed, and NaNs."""

import shlex
from typing import Any

import pytest
from support.passes import code, pipeline, screen
from support.program import Tintype
from support.scenes import flat_view, quad

FILL = code("""layout(local_size_x = 1) in; buffer B { float f[2]; int i; uint u; };
            void main() { f[0] = 0.1; f[1] = 123456.7; i = -3; u = 4294967295u; }""")


def numbers_scene(*expect: Any) -> dict[str, Any]:
    return pipeline(
        screen("vec4(uv, -1, 7)", outputs=["t"]),
        {"compute": FILL, "dispatch": [1], "buffers": {"B": "@b"}},
        targets={"t": {"size": [2, 4]}},
        buffers={"b": {"bytes": 16}},
        test={"expect": list(expect)},
    )


def test_numbers_need_no_golden(tintype: Tintype) -> None:
    texel = {"target": "t", "pixel": [1, 0], "value": [0.75, 0.875, -1]}
    buffer = [{"floats": [0.1, 123456.7]}, {"offset": 8, "ints": [-3]}, {"offset": 12, "uints": [4294967295]}]
    tintype.write("scenes/s.json", numbers_scene(texel, *({"buffer": "b"} | entry for entry in buffer)))
    assert "passed" in tintype.run("test", "-u").out
    assert not (tintype.folder / "golden").exists()

    wrong = [texel | {"value": 0.76, "within": 0.005}, {"buffer": "b", "offset": 12, "uints": [4294967294]}]
    tintype.write("scenes/s.json", numbers_scene(*wrong, texel | {"value": 0.76, "within": 0.02}))
    out = tintype.run("test", "-u", status=1).out
    assert out.count("the scene expects") == 2
    assert 'texel (1, 0) of the target "t" is 0.75' in out
    assert 'the buffer "b" has 4294967295 at byte 12' in out


@pytest.mark.parametrize(
    ("entry", "message"),
    [
        ({"target": "u", "pixel": [0, 0], "value": [0]}, 'there is no target "u"'),
        ({"target": "t", "pixel": [2, 0], "value": [0]}, "outside the 2x4 target"),
        ({"buffer": "b", "offset": 12, "ints": [0, 0]}, "past the end"),
        ({"buffer": "b", "value": [0]}, "expected"),
    ],
)
def test_a_wrong_expectation(tintype: Tintype, entry: Any, message: str) -> None:
    error = tintype.error(numbers_scene(entry), command="test")
    assert "/test/expect/0" in error
    assert message in error


def three_passes(tintype: Tintype, **values: str) -> None:
    read = "uniform sampler2D t;"
    defaults = {
        "noise": "vec4(sin(uv * 40), 0, 1)",
        "blur": "(texture(t, uv) + texture(t, uv + 0.02)) / 2",
        "show": "texture(t, uv)",
    }
    passes = [
        screen(value, read, name=name, textures={"t": "@t"}, outputs=["t"])
        for name, value in (defaults | values).items()
    ]
    del passes[2]["outputs"]
    tintype.write("scenes/s.json", pipeline(*passes, size=64, targets={"t": {}}, variants={"a [b]": {"/seed": 1}}))


@pytest.mark.parametrize("is_same_platform", [True, False])
@pytest.mark.parametrize(
    "change",
    [
        {"noise": "vec4(sin(uv * 41), 0, 1)"},
        {"blur": "(texture(t, uv) + texture(t, uv + 0.03)) / 2"},
        {"show": "texture(t, uv).grba"},
    ],
)
def test_a_failure_names_the_first_pass_that_changed(
    tintype: Tintype, change: dict[str, str], is_same_platform: bool
) -> None:
    three_passes(tintype)
    tintype.run("test", "-u")
    three_passes(tintype, **change)
    if not is_same_platform:
        tintype.env |= {"GALLIUM_OVERRIDE_CPU_CAPS": "sse4.1"}
    out = tintype.run("test", "--set", "/time=0", status=1).out
    assert out.count(f"first differs at pass `{next(iter(change))}`") == 2
    assert "first differs at pass" in (tintype.folder / "test-results/report.html").read_text()
    commands = [shlex.split(line.split("tintype ")[1]) for line in out.splitlines() if "tintype debug" in line]
    assert len(commands) == 2
    for command in commands:
        assert {line["pass"] for line in tintype.run(*command, "--json").lines()} == set(change)


def test_a_simulation_is_blamed_on_the_pass_that_changed_not_on_its_readers(tintype: Tintype) -> None:
    def write(step: float) -> None:
        read = {"textures": {"t": "@t"}}
        passes = [
            screen("texture(t, uv) * 0.9", "uniform sampler2D t;", name="fade", outputs=["t"], **read),
            screen(f"texture(t, uv) + uv.x * {step}", "uniform sampler2D t;", name="add", outputs=["t"], **read),
            screen("vec4(texture(t, uv).rgb, 1)", "uniform sampler2D t;", **read),
        ]
        tintype.write("scenes/s.json", pipeline(*passes, targets={"t": {}}, time=0.2))

    write(0.1)
    tintype.run("test", "-u")
    write(0.05)
    assert "first differs at pass `add`" in tintype.run("test", status=1).out


def test_a_nan_in_the_image_gets_its_line(tintype: Tintype) -> None:
    text = "uniform float u_time;\nvoid main() {\n float far = 1.0 / floor(gl_FragCoord.x);\n"
    text += " float v = log(gl_FragCoord.x - 2.0 * floor(gl_FragCoord.x / 3.0) * 2.0);\n"
    tintype.write("a.frag", text + " gl_FragColor = vec4(v + min(far, 0.0)); }")
    out = tintype.run("test", "a.frag", "--size", "8x8", "-u", status=1).out
    assert "a.frag:4: log(" in out
    assert "a.frag:3" not in out


@pytest.mark.parametrize("as_hook", [False, True])
def test_a_nan_position_fails_and_gets_its_line(tintype: Tintype, as_hook: bool) -> None:
    hook = "void vertex(inout Vertex v) {\n v.position += 0.01 * normalize(v.position);\n}"
    own = "attribute vec3 a_position; void main() {\n"
    own += " gl_Position = vec4(a_position + 0.01 * normalize(a_position), 1);\n}"
    tintype.write("scenes/a.glsl", hook if as_hook else own)
    white = {"code": "void main() { gl_FragColor = vec4(1); }"}
    material = {"hooks": {"vertex": "a.glsl"}} if as_hook else {"type": "glsl", "vertex": "a.glsl", "fragment": white}
    scene = flat_view([quad(material, mesh={"type": "quad", "segments": 4})], 32)
    tintype.write("scenes/s.json", scene)
    out = tintype.run("test", "-u", status=1).out
    assert "scenes/a.glsl:2: normalize(" in out
    assert "vertex 12" in out
    assert not (tintype.folder / "golden").exists()
    tintype.run("test", "-u", "--set", "/test/allow_nan_positions=true")
