"""Vulkan GLSL and SPIR-V, against the same shaders for OpenGL."""

import subprocess
from typing import Any

import numpy as np
import pytest
from support.passes import code, pipeline, screen, show, values
from support.program import Tintype
from support.scenes import assert_levels, random_image

VERTEX = """#version 450
layout(location = 0) in vec3 position; layout(location = 1) in vec2 coords; layout(location = 0) out vec2 uv;
layout(set = 0, binding = 0) uniform Camera { mat4 mvp; } camera;
void main() { uv = coords; gl_Position = camera.mvp * vec4(position, 1); }
"""
FRAGMENT = """#version 450
layout(location = 0) in vec2 uv; layout(location = 0) out vec4 color;
layout(set = 1, binding = 0) uniform texture2D picture; layout(set = 1, binding = 1) uniform sampler nearest;
layout(push_constant) uniform Push { vec3 tint; } push;
layout(constant_id = 3) const bool INVERT = false;
void main() {
    vec3 c = texture(sampler2D(picture, nearest), uv).rgb;
    color = vec4((INVERT ? 1 - c : c) * push.tint, 1);
}
"""
PICTURE = random_image(4, 4)


def boxes(material: Any) -> dict[str, Any]:
    return {
        "image": {"width": 64, "height": 64, "samples": 1},
        "camera": {"position": [1.1, 1.3, 2.2], "target": [0, 0.2, 0]},
        "objects": [
            {"mesh": "box", "material": material},
            {"mesh": "box", "position": [0.4, 0.6, -1.5], "material": material},
        ],
    }


@pytest.mark.parametrize("form", ["", ".spv"])
@pytest.mark.parametrize("as_pass", [False, True])
def test_a_vulkan_program_draws_what_an_unlit_material_does(tintype: Tintype, form: str, as_pass: bool) -> None:
    tintype.write("t.png", PICTURE)
    tintype.write("expected.png", (255 - PICTURE) * [1, 0, 1])
    for name, text in [("a.vert", VERTEX), ("a.frag", FRAGMENT)]:
        source = tintype.write(name, text)
        subprocess.run(["glslangValidator", "-V", "--quiet", source, "-o", f"{source}.spv"], check=True)
    keys = {
        "vertex": "a.vert" + form,
        "fragment": "a.frag" + form,
        "attributes": {"position": "position", "coords": "uv"},
        "uniforms": {"camera.mvp": "@model_view_projection", "push.tint": [1, 0, 1]},
        "textures": {"picture": "t.png"},
        "samplers": {"nearest": {"filter": "nearest"}},
        "constants": {"3": True},
    }
    scene = boxes({}) | {"passes": [keys | {"draw": "objects", "state": {"cull": "back"}}]}
    image = tintype.render(scene if as_pass else boxes(keys | {"type": "glsl"}))
    expected = tintype.render(boxes({"type": "unlit", "texture": {"file": "expected.png", "filter": "nearest"}}))
    assert (np.abs(image - expected).max(-1) > 1).mean() < 0.003


def vulkan_screen(value: str, **keys: Any) -> dict[str, Any]:
    text = f"layout(location = 0) in vec2 uv; layout(location = 0) out vec4 c; void main() {{ c = {value}; }}"
    return {"fragment": code(text), "api": "vulkan"} | keys


def test_y_runs_down_also_for_a_reader_in_opengl(tintype: Tintype) -> None:
    coordinates = "vec4(gl_FragCoord.y, uv.y, dFdy(uv.y), 1)"
    assert values(tintype, pipeline(vulkan_screen(coordinates)))[0, 0].tolist() == [0.5, 0.125, 0.25, 1]
    mixed = pipeline(vulkan_screen(coordinates, outputs=["t"]), show("t") | {"api": "opengl"}, targets={"t": {}})
    assert values(tintype, mixed)[0, 0].tolist() == [0.5, 0.125, 0.25, 1]


def test_depth_runs_from_0_to_1(tintype: Tintype) -> None:
    vertex = code("void main() { gl_Position = vec4(gl_VertexIndex % 2 * 4 - 1, gl_VertexIndex / 2 * 4 - 1, 0.2, 1); }")
    fragment = code("layout(location = 0) out vec4 c; void main() { c = vec4(gl_FragCoord.zzz, 1); }")
    assert_levels(tintype.render(pipeline({"vertex": vertex, "fragment": fragment})), 51, 0)


def test_errors_name_the_users_file_and_line(tintype: Tintype) -> None:
    tintype.write("lib.glsl", "\n\nfloat f() { return missing; }")
    tintype.write("a.frag", '#version 450\nlayout(push_constant) uniform P { float k; };\n#include "lib.glsl"\n')
    assert "lib.glsl:3" in tintype.error("a.frag")
    tintype.write("a.frag", "#version 460\n#extension GL_EXT_ray_query : enable\nvoid main() {}")
    assert "a.frag:2: error: the shader uses ray queries" in tintype.error("a.frag")
    tintype.write("a.frag.spv", b"\x03\x02\x23\x07" + bytes(40))
    assert "not valid SPIR-V" in tintype.error("a.frag.spv")
    assert 'no specialisation constant "7"' in tintype.error(pipeline(screen("vec4(1)", constants={"7": 1})))
