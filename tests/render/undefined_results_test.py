"""What GLSL leaves undefined has one result here, so no pixel comes from stale memory."""

from typing import Any

import numpy as np
import pytest
from support.program import Scene, Tintype
from support.scenes import assert_levels, flat_points, flat_view, quad, to_srgb

X = flat_points(16)[..., 0] + 0.5
TRIANGLE = "gl_Position = vec4(vec2(gl_VertexID & 1, gl_VertexID >> 1) * 4.0 - 1.0, 0, 1);"

# Each has declarations, statements that set `r` from `x` and `zero`, and the right value of `r`.
CASES = {
    "equal edges": ("", "r = smoothstep(0.3 - zero, 0.3 + zero, x);", X > 0.3),
    "equal edges of a vector": ("", "r = smoothstep(vec2(0.3, 0), vec2(0.3, 1), vec2(x)).x;", X > 0.3),
    "other edges": ("", "r = smoothstep(0.0, 1.0, vec3(x)).z;", 3 * X**2 - 2 * X**3),
    "a literal zero": ("", "r = (x - 0.5) / 0.0;", X > 0.5),
    "a negative zero": ("", "r = (x - 0.5) / -zero;", X < 0.5),
    "a zero in a vector": ("", "vec2 v = vec2(x - 0.5); v /= vec2(2, zero); r = v.y;", X > 0.5),
    "a zero under a matrix": ("", "r = (mat2(x - 0.5) / zero)[1][1];", X > 0.5),
    "a loop's counter": ("", "for (int i = 0; i < 3; ++i) r += (x - 0.5) / float(i);", X > 0.5),
    "a quotient of zero": ("", "r = (x - 0.5) / (zero / x);", X > 0.5),
    "whole numbers": ("", "int two = 2; r = float(int(x * 16.0) / two) / 8.0;", np.floor(X * 8) / 8),
    "no return": ("float f(float a, bool b) { if (b) return a; }", "r = 0.2 + x * f(x, false);", 0.2),
    "an index below 0": (
        "",
        "float a[2]; a[0] = 0.1 * x; a[1] = 0.3; for (int i = 0; i < 3; ++i) r += a[i - 1];",
        0.2 * X + 0.3,
    ),
    "a column past the last": ("", "mat2 m = mat2(0, 0, x, 0); int i = 5; r = m[i].x;", X),
}


def statements(case: str) -> str:
    return f"float x = gl_FragCoord.x / 16.0, zero = 0.0, r = 0.0; {CASES[case][1]} r = clamp(r, 0.0, 1.0);"


def whole_shader(case: str, version: str) -> str:
    is_old = version in ("", "#version 100")
    declared, output = ("", "gl_FragColor") if is_old else ("layout(location = 0) out vec4 c;", "c")
    return f"{version}\n{declared}{CASES[case][0]} void main() {{ {statements(case)} {output} = vec4(r, r, r, 1); }}"


def effect(text: str, **more: Any) -> Scene:
    return flat_view([], effects=[{"type": "glsl", "fragment": {"code": text}} | more])


def drawn_pass(version: str = "450", **stages: str) -> Scene:
    codes = {stage: {"code": f"#version {version}\n{text}"} for stage, text in stages.items()}
    return flat_view([], passes=[{"draw": {"vertices": 3}} | codes])


def render_together(tintype: Tintype, scenes: dict[str, Scene]) -> dict[str, np.ndarray]:
    """In one worker, so that each job finds what the one before left behind."""
    files = [tintype.write(f"{name}.json", scene) for name, scene in scenes.items()]
    assert tintype.run("render", *files, "-j", 1, "-o", "out/{name}.png").err == ""
    return {name: tintype.image(f"out/{name}.png") for name in scenes}


def assert_grey(image: np.ndarray, levels: Any, name: str) -> None:
    assert np.abs(image[..., :3] - (levels + np.zeros((16, 16)))[..., None]).max() <= 1, name


@pytest.mark.parametrize("version", ["", "#version 100", "#version 300 es"])
def test_each_has_its_value_in_any_version(tintype: Tintype, version: str) -> None:
    for name, image in render_together(tintype, {case: effect(whole_shader(case, version)) for case in CASES}).items():
        assert_grey(image, 255 * np.asarray(CASES[name][2], float), name)


@pytest.mark.parametrize("case", ["equal edges", "a loop's counter"])
def test_in_materials_hooks_and_vulkan(tintype: Tintype, case: str) -> None:
    hook = f"void surface(inout Surface s) {{ {statements(case)} s.emissive = vec3(r); }}"
    scenes = {
        "material": flat_view([quad({"type": "glsl", "fragment": {"code": whole_shader(case, "#version 330")}})]),
        "hook": flat_view([quad({"color": 0, "hooks": {"surface": {"code": hook}}})], lights=[]),
        "vulkan": effect(whole_shader(case, "#version 450"), api="vulkan"),
    }
    for name, image in render_together(tintype, scenes).items():
        assert_grey(image, to_srgb(CASES[case][2]), name)


def test_constant_expressions_and_other_types_stay_as_they_are(tintype: Tintype) -> None:
    text = """#version 450
        const int N = 8, HALF = N / (N - 6); out vec4 c;
        float smoothstep(int a) { return 0.1; }
        void main() {
            float list[N / HALF]; uvec2 at = uvec2(gl_FragCoord.xy); uint big = 32u; double zero = 0.0;
            list[at.x / big] = smoothstep(1);
            c = vec4(list[0] + float(at / big) + min(float(double(at.x + 1u) / zero), 0.1));
        }"""
    assert_levels(tintype.render(effect(text)), 51)


def test_outputs_that_are_not_written_are_zero(tintype: Tintype) -> None:
    scenes = {
        "none": effect("void main() {}"),
        "unused": effect("#version 300 es\nout vec4 c; void main() {}"),
        "never": effect("void main() { bool b = false; if (b) gl_FragColor = vec4(1); }"),
        "both kinds": effect(
            "#version 130\nout vec4 c; void f(out vec4 c) {} void main() { vec4 v; f(v); gl_FragColor = v; }"
        ),
        "added to": effect("void main() { gl_FragData[0].a += 1.0; }"),
        "varying": drawn_pass(
            vertex=f"out vec4 v; void main() {{ {TRIANGLE} }}",
            fragment="in vec4 v; out vec4 c; void main() { c = abs(v); }",
        ),
        "fixed function": drawn_pass(
            "150 compatibility",
            vertex=f"void main() {{ gl_TexCoord[1] = vec4(1); {TRIANGLE} }}",
            fragment="void main() { gl_FragColor = abs(gl_TexCoord[0] + gl_Color + gl_FogFragCoord);"
            "gl_FragColor += 1.0 - gl_TexCoord[1]; }",
        ),
        "block": drawn_pass(
            vertex=f"out B {{ vec4 v[2]; }} b; void main() {{ b.v[0].a = gl_VertexID; {TRIANGLE} }}",
            fragment="in B { vec4 v[2]; } b; out vec4 c; void main() { c = abs(b.v[0]) + abs(b.v[1]); }",
        ),
    }
    for name, image in render_together(tintype, scenes).items():
        assert_grey(image, 0, name)


def test_shared_memory_starts_at_zero_in_each_work_group(tintype: Tintype) -> None:
    text = """#version 450
        layout(local_size_x = 4, local_size_y = 4) in; layout(rgba32f) uniform image2D image;
        struct Pair { float a[2]; }; shared Pair pairs[40]; shared float one;
        void main() {
            uint i = gl_LocalInvocationIndex + 24u;
            imageStore(image, ivec2(gl_GlobalInvocationID), vec4(0.2 + one + pairs[i].a[1]));
            barrier();
            one = pairs[i].a[1] = 0.3;
        }"""
    show = "uniform sampler2D t; varying vec2 uv; void main() { gl_FragColor = texture2D(t, uv); }"
    compute = {"c": {"shader": {"code": text}, "size": [16, 16]}}
    assert_levels(tintype.render(effect(show, textures={"t": "@compute:c"}) | {"compute": compute}), 51)
