from typing import Any

import numpy as np
import pytest
from support.program import Tintype
from support.rays import away_from_edges, face_labels, rotation, see
from support.scenes import assert_levels, flat_points, flat_view, quad, to_srgb, unit, unlit

HEAD_ON = [{"type": "directional", "direction": [0, 0, -1]}]


def boxes(scale: float = 1, origin: Any = (0, 0, 0), **camera: Any) -> dict[str, Any]:
    def place(*point: float) -> list[float]:
        return list(np.array(point) * scale + origin)

    return {
        "image": {"width": 96, "height": 72, "samples": 1},
        "background": 0,
        "camera": {"position": place(3, 2, 4), "target": place(0, 0.3, 0)} | camera,
        "lights": [{"type": "directional", "direction": [-1, -3, -2]}],
        "objects": [
            {
                "mesh": {"type": "plane", "size": [40, 6]},
                "position": place(0, 0, 0),
                "scale": scale,
                "material": "phong",
            },
            {
                "mesh": "box",
                "position": place(0.5, 0.4, 0),
                "rotation": [20, 40, 60],
                "scale": [scale, 2 * scale, 0.5 * scale],
                "material": "phong",
            },
        ],
    }


@pytest.mark.parametrize(
    "scene",
    [
        boxes(),
        boxes(type="orthographic", height=4),
        boxes(1e-6),
        boxes(1e6),
        boxes(0.01, (500000, 4000000, 0)),
        boxes(fov=120),
    ],
)
def test_cameras_and_transforms_match_a_ray_cast_at_any_scale(tintype: Tintype, scene: Any) -> None:
    hits = see(scene)
    sure = away_from_edges(face_labels(hits), 1)
    assert_levels(tintype.render(scene)[sure], to_srgb(hits.normal @ unit([1, 3, 2]))[sure, None])


def test_a_millimetre_and_ten_kilometres_are_both_in_view(tintype: Tintype) -> None:
    objects = [
        quad(unlit([0, 0, 1]), position=[0, 0, -10000.5], scale=1e5),
        quad(unlit([0, 1, 0]), position=[0, 0, -10000], scale=5000),
        quad(unlit([1, 0, 0]), position=[0, 0, -0.001], scale=0.0002),
    ]
    image = tintype.render(flat_view(objects[::-1], 32, camera={"position": [0, 0, 0], "target": [0, 0, -1]}))
    assert_levels(image[16, [16, 9, 1]], [[255, 0, 0], [0, 255, 0], [0, 0, 255]], 0)


def test_children_move_with_their_parents(tintype: Tintype) -> None:
    child = {"mesh": "box", "position": [0.3, 0, 0.1], "scale": 0.4}
    parent = {
        "position": [0.1, -0.1, 0],
        "rotation": [10, 20, 70],
        "scale": 0.8,
        "material": "phong",
        "children": [child],
    }
    position = np.array(parent["position"]) + 0.8 * rotation(parent["rotation"]) @ child["position"]
    alone = {
        "mesh": "box",
        "position": list(position),
        "rotation": parent["rotation"],
        "scale": 0.32,
        "material": "phong",
    }
    assert_levels(
        tintype.render(flat_view([parent], 64, lights=HEAD_ON)), tintype.render(flat_view([alone], 64, lights=HEAD_ON))
    )


@pytest.mark.parametrize(
    ("mesh", "turn", "area"),
    [
        ("sphere", 0, np.pi / 4),
        ({"type": "cylinder", "radius": 0.3, "height": 0.8}, 0, 0.48),
        ({"type": "cylinder", "radius": 0.3}, -90, np.pi * 0.09),
        ("cone", 0, 0.5),
        ("cone", -90, np.pi / 4),
        ("torus", 90, np.pi * (0.5**2 - 0.2**2)),
        ({"type": "box", "size": [0.5, 0.7, 3]}, 0, 0.35),
        ({"type": "plane", "size": [0.5, 0.25]}, 90, 0.125),
        ({"type": "terrain", "size": 0.5}, 90, 0.25),
    ],
)
def test_shapes_cover_their_area_with_front_faces(tintype: Tintype, mesh: Any, turn: float, area: float) -> None:
    objects = [{"mesh": mesh, "rotation": [turn, 0, 0], "material": unlit(double_sided=False)}]
    image = tintype.render(flat_view(objects, 64, 16, background="transparent"))
    assert image[..., 3].mean() / 255 == pytest.approx(area, rel=0.01)


@pytest.mark.parametrize(
    "mesh", ["sphere", "cylinder", "cone", "torus", {"type": "terrain", "size": 1, "height": 0.2, "octaves": 2}]
)
def test_normals_agree_with_the_faces(tintype: Tintype, mesh: Any) -> None:
    def lit(shading: str) -> np.ndarray:
        objects = [{"mesh": mesh, "rotation": [50, 0, 20], "material": {"type": "phong", "shading": shading}}]
        return tintype.render(flat_view(objects, 64, lights=HEAD_ON))

    assert np.abs(lit("pixel") - lit("flat")).mean() < 2.5


def test_terrain_takes_its_heights_from_an_image(tintype: Tintype) -> None:
    tintype.write("ramp.png", np.tile(np.arange(256)[None, :, None], (2, 1, 3)))
    terrain = {
        "mesh": {"type": "terrain", "file": "ramp.png", "size": 1, "height": 0.5},
        "rotation": [90, 0, 0],
        "material": "phong",
    }
    image = tintype.render(flat_view([terrain], lights=[{"type": "directional", "direction": [1, 0, 0]}]))
    assert_levels(image[:, 1:-1], to_srgb(unit([0.5, 0, 1])[0]), 1.5)


def test_vertex_colours_are_interpolated_in_linear_light(tintype: Tintype) -> None:
    corners = [[-0.5, -0.5, 0], [0.5, -0.5, 0], [0.5, 0.5, 0], [-0.5, 0.5, 0]]
    mesh = {
        "type": "triangles",
        "positions": corners,
        "colors": (np.array(corners) + 0.5).tolist(),
        "indices": [0, 1, 2, 0, 2, 3],
    }
    assert_levels(tintype.render(flat_view([{"mesh": mesh, "material": "unlit"}])), to_srgb(flat_points(16) + 0.5))


def test_lines_and_points_have_their_size_in_pixels(tintype: Tintype) -> None:
    line = {"mesh": {"type": "lines", "positions": [[-1, 0.25, 0], [1, 0.25, 0]], "width": 4}}
    point = {"mesh": {"type": "points", "positions": [[0, -0.25, 0]], "size": 6}}
    white = tintype.render(flat_view([line, point], 32))[..., 0] == 255
    assert (white[:16].sum(), white[16:].sum()) == (4 * 32, 36)


@pytest.mark.parametrize("camera", ["perspective", "orthographic", {"azimuth": 200, "elevation": -90, "fov": 100}])
@pytest.mark.parametrize("size", ["120x40", "40x120"])
@pytest.mark.parametrize("scale", [1e-6, 1e5])
def test_framing_fills_the_image_and_cuts_nothing(tintype: Tintype, camera: Any, size: str, scale: float) -> None:
    objects = [{"mesh": "cone", "position": [9 * scale, 0, 0], "rotation": [0, 0, 30], "scale": scale}]
    covered = (
        tintype.render({"background": "transparent", "camera": camera, "objects": objects}, "--size", size)[..., 3] > 0
    )
    assert not (covered[[0, -1]].any() or covered[:, [0, -1]].any())
    assert max(covered.any(0).mean(), covered.any(1).mean()) > 0.85


def test_samples_average_coverage(tintype: Tintype) -> None:
    for samples in [4, 8, 100]:
        image = tintype.render(flat_view([quad("unlit", position=[0.25 / 16, 0, 0])], 16, samples))
        assert_levels(image[:, 0], to_srgb(0.75))


@pytest.mark.parametrize(
    "camera",
    [
        {},
        {"type": "orthographic"},
        {"position": [0.3, 0.1, 0.2], "target": [0, 0, -1], "fov": 100},
        {"fov": 0.5, "near": 100, "far": 900},
    ],
)
def test_culling_small_triangles_changes_no_pixel(tintype: Tintype, camera: Any) -> None:
    random = np.random.default_rng(1)
    corners = random.uniform(-1, 1, (60000, 1, 3)) + random.normal(size=(60000, 3, 3)) * random.choice(
        [0.003, 0.03], (60000, 1, 1)
    )
    facets = np.zeros(60000, [("normal", "<f4", 3), ("corners", "<f4", (3, 3)), ("spare", "<u2")])
    facets["corners"] = corners

    def model(name: str, part: np.ndarray) -> dict[str, Any]:
        return {"model": str(tintype.write(name, bytes(80) + np.uint32(len(part)).tobytes() + part.tobytes()))}

    view = {
        "image": {"width": 128, "height": 96},
        "camera": camera | ({} if "position" in camera else {"target": [0, 0, 0]}),
    }
    # Each half has too few triangles to be culled.
    halves = [model("a.stl", facets[:30000]), model("b.stl", facets[30000:])]
    assert_levels(
        tintype.render(view | {"objects": [model("all.stl", facets)]}), tintype.render(view | {"objects": halves}), 0
    )


def test_an_unseen_dense_mesh_changes_no_pixel(tintype: Tintype) -> None:
    """How uniforms reach the fragment shader depends on the number of vertices."""
    ball = {"mesh": "sphere", "scale": 0.8, "material": {"texture": {"type": "checker", "rotation": 20}}}
    lamp = {"type": "point", "position": [1, 1, 2], "intensity": 4}
    scene = flat_view([ball], 400, 4, lights=[lamp, {"type": "ambient", "color": 0.1}], environment={"rotation": 30})
    scene["camera"] |= {"near": 1, "far": 10}
    alone = tintype.render(scene)
    scene["objects"] += [{"mesh": "sphere", "scale": 0.1, "instances": [[0, 0, 0]] * 100}]
    assert np.array_equal(alone, tintype.render(scene))
