"""Where cascades, lightmap charts and triangles meet."""

from typing import Any

import numpy as np
import pytest
from support.exr import read_exr
from support.program import Scene, Tintype
from support.rays import away_from_edges, see
from support.scenes import assert_levels, flat_view, to_linear, to_srgb, unit

MATTE = {"type": "phong", "color": 0.8}
TO_SUN = unit([1, 1, 0.3])


def road_under_a_roof() -> Scene:
    """The roof is out of sight. It shades x > 0 from beneath the camera to 110 m away, through several cascades."""
    road = {"mesh": {"type": "plane", "size": [60, 120]}, "position": [0, 0, -50], "material": MATTE}
    roof = {"mesh": {"type": "plane", "size": [40, 140]}, "position": [50, 30, -41], "material": MATTE}
    return {
        "image": {"width": 160, "height": 120, "samples": 1},
        "background": 0,
        "camera": {"position": [0.5, 2, 0], "target": [-0.3, 0, -5]},
        "lights": [{"type": "directional", "direction": -TO_SUN, "shadow": "cascaded"}],
        "objects": [road, roof],
    }


def test_a_shadow_runs_through_all_cascades_without_a_gap_or_a_step(tintype: Tintype) -> None:
    scene = road_under_a_roof()
    hits, image = see(scene), tintype.render(scene)[..., 0]
    on_road, is_lit, full = hits.number == 1, hits.position[..., 0] < 0, 0.8 * TO_SUN[1]
    is_clear = on_road & away_from_edges(on_road, 1) & away_from_edges(is_lit)
    assert_levels(image[is_clear][:, None], to_srgb(full * is_lit)[is_clear][:, None])

    # The light in a row adds up to the edge's place, in pixels.
    rows = on_road.all(1)
    x = hits.position[rows, :, 0]
    assert np.ptp(hits.position[rows, :, 2]) > 30
    error = to_linear(image[rows]).sum(1) / full - (0.5 - x[:, 0] / (x[:, 1] - x[:, 0]))
    assert np.abs(error).max() < 0.75
    assert np.abs(np.diff(error)).max() < 0.75


@pytest.mark.parametrize("way", ["on the spot", "bake"])
def test_lightmap_charts_meet_without_a_seam(tintype: Tintype, way: str) -> None:
    """Charts end where a surface turns from facing one axis to another. The view and the light face three."""
    eye = np.array([3, 4, 3])
    light = {"type": "directional", "direction": -eye}
    scene = flat_view([{"mesh": "sphere", "material": MATTE}], 128, lights=[light])
    scene["camera"]["position"] = eye
    direct = tintype.render(scene, "--aov", "normal")[..., 0]
    facing = read_exr(tintype.folder / "rendered.normal.exr") @ unit(eye)
    if way == "bake":
        tintype.run("bake", "scene.json", "-o", "out", "--samples", 1)
        baked = tintype.render("out/scene.json")
    else:
        baked = tintype.render(scene | {"lights": [light | {"shadow": "baked"}]})
    inside = (facing > 0.5) & away_from_edges(facing > 0.5)
    assert inside.sum() > 2000
    assert_levels(baked[inside], direct[inside][:, None])


VERTEX = """#version 330
in vec3 a_position;
void main() { gl_Position = vec4(a_position, 1); }
"""
# Each triangle paints a row of six pixels with the positions that it gets.
GEOMETRY = """#version 330
layout(triangles_adjacency) in;
layout(triangle_strip, max_vertices = 24) out;
uniform vec2 u_resolution;
flat out vec3 position;
void main() {
    for (int i = 0; i < 6; ++i) {
        for (int corner = 0; corner < 4; ++corner) {
            position = gl_in[i].gl_Position.xyz;
            gl_Position = vec4(vec2(i + corner % 2, gl_PrimitiveIDIn + corner / 2) / u_resolution * 2 - 1, 0, 1);
            EmitVertex();
        }
        EndPrimitive();
    }
}
"""
FRAGMENT = """#version 330
flat in vec3 position;
out vec4 color;
void main() { color = vec4(position, 1); }
"""
OCTAHEDRON = [[0, 2, 4], [2, 1, 4], [1, 3, 4], [3, 0, 4], [2, 0, 5], [1, 2, 5], [3, 1, 5], [0, 3, 5]]


@pytest.mark.parametrize("faces", [OCTAHEDRON, OCTAHEDRON[:5]], ids=["closed", "open"])
@pytest.mark.parametrize("is_indexed", [True, False])
def test_a_geometry_shader_gets_each_triangles_neighbours(tintype: Tintype, faces: Any, is_indexed: bool) -> None:
    levels = 128 + 100 * np.array([[1, 0, 0], [-1, 0, 0], [0, 1, 0], [0, -1, 0], [0, 0, 1], [0, 0, -1]])
    indices = np.ravel(faces)
    mesh = {"positions": levels / 255, "indices": indices} if is_indexed else {"positions": levels[indices] / 255}
    material = {"type": "glsl"}
    for stage, text in {"vertex": VERTEX, "geometry": GEOMETRY, "fragment": FRAGMENT}.items():
        material[stage] = tintype.write(f"{stage}.glsl", text).name
    scene = flat_view([{"mesh": {"type": "triangles"} | mesh, "material": material}])
    image = tintype.render(scene, "--size", f"6x{len(faces)}")

    def beyond(start: int, end: int, own: int) -> int:
        """An open edge gets the triangle's own third corner."""
        others = {corner for face in faces if start in face and end in face for corner in face} - {start, end, own}
        return others.pop() if others else own

    expected = [[a, beyond(a, b, c), b, beyond(b, c, a), c, beyond(c, a, b)] for a, b, c in faces]
    assert_levels(image[::-1], levels[expected])
