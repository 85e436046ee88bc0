"""Culling, grass, water and relief shadows, against ray casts, formulas and wider views."""

from typing import Any

import numpy as np
import pytest
from support.exr import read_exr
from support.program import Scene, Tintype
from support.rays import away_from_edges, camera_rays, see
from support.scenes import assert_levels, flat_points, flat_view, quad, to_linear, to_srgb, unit, unlit

MATTE = {"type": "phong", "color": 0.8}
REACHING = ["displaced", "exploded", "fur", "grass", "particles"]


@pytest.mark.parametrize(
    "limits", [{"min_distance": 2.2}, {"max_distance": 2.2}, {"min_distance": 2.1, "max_distance": 2.4}]
)
def test_cull_keeps_the_triangles_whose_middles_are_in_range(tintype: Tintype, limits: Any) -> None:
    corners = np.array([[0, 0, 0], [0.2, 0, 0], [0, 0.2, 0]])
    triangles = np.array([corners + [x, y, 0] for x in np.arange(-1, 1, 0.25) for y in np.arange(-1, 1, 0.25)])
    place, eye = np.array([10, 0.1, -3]), np.array([10.3, 0.3, -1])
    distances = np.linalg.norm(triangles.mean(1) * 1.2 + place - eye, axis=-1)
    kept = (distances >= limits.get("min_distance", 0)) & (distances < limits.get("max_distance", np.inf))
    assert 8 < kept.sum() < len(kept) - 8

    def draw(chosen: np.ndarray, *effects: Any) -> np.ndarray:
        mesh = {"type": "triangles", "positions": chosen.reshape(-1, 3)}
        item = {"mesh": mesh, "material": unlit(), "position": place, "scale": 1.2, "geometry": effects}
        return tintype.render(flat_view([item], 64, camera={"position": eye, "target": place, "fov": 75}))

    assert np.array_equal(draw(triangles, {"type": "cull"} | limits), draw(triangles[kept]))


@pytest.mark.parametrize(("limit", "has_shadow"), [({"max_distance": 6}, True), ({"min_distance": 6}, False)])
def test_culled_shadows_go_by_the_cameras_distance_and_not_the_lights(
    tintype: Tintype, limit: Any, has_shadow: bool
) -> None:
    lights = [{"type": "spot", "position": [10, 0, 10], "direction": [-1, 0, -1], "intensity": 200, "shadow": True}]
    caster = quad(MATTE, position=[1, 0, 1], scale=0.4, geometry=[{"type": "cull"} | limit])
    image = tintype.render(flat_view([quad(MATTE), caster], 32, lights=lights))
    assert_levels(image[16, 16], 0 if has_shadow else to_srgb(0.8 * np.sqrt(0.5)), 2)


def reaching_left(kind: str, material: Any, tip: Any) -> dict[str, Any]:
    """A square that faces -X, and draws something about as far as `tip`, 1 m away. Its scale must not count."""
    effects = {
        "exploded": {"type": "explode", "distance": 1},
        "fur": {"type": "fur", "count": 1500, "length": 1, "width": 0.03, "droop": 0},
        "grass": {"type": "grass", "count": 300, "length": 1.3, "width": 0.1, "droop": 0, "wind": -4},
        "particles": {"type": "particles", "velocity": [-1, 0, 0], "gravity": [0, 0, 0], "spread": 0, "lifetime": 1},
    }
    item = {"mesh": {"type": "quad", "size": 4}, "scale": 0.1, "rotation": [0, -80, 0], "material": material}
    item["position"] = np.add(tip, [1, 0, 0])
    if kind == "displaced":
        return item | {"material": material | {"displacement": {"height": "white.png", "scale": 1}}}
    return item | {"geometry": [effects[kind]]}


def framed_and_cropped(tintype: Tintype, scene: Scene) -> tuple[np.ndarray, np.ndarray]:
    """A flat_view() of 32 pixels, and the same pixels of a view that is wide enough to cull nothing."""
    tintype.write("white.png", np.full((4, 4), 255))
    wide = scene | {"image": scene["image"] | {"width": 9 * 32}}
    return tintype.render(scene)[..., 0], tintype.render(wide)[:, 4 * 32 : 5 * 32, 0]


@pytest.mark.parametrize("kind", REACHING)
def test_what_reaches_into_the_frame_is_drawn(tintype: Tintype, kind: str) -> None:
    item = reaching_left(kind, MATTE, [0.1, -0.2, 0])
    framed, cropped = framed_and_cropped(tintype, flat_view([item], 32, lights=["ambient"], time=3))
    assert np.sum(cropped > 50) > 20
    assert np.sum(np.abs(framed - cropped) > 2) < 0.05 * np.sum(cropped > 50)


@pytest.mark.parametrize("kind", REACHING)
def test_a_shadow_that_reaches_into_the_frame_is_drawn(tintype: Tintype, kind: str) -> None:
    lights = [{"type": "directional", "direction": [-1, 0, -1], "shadow": True, "shadow_resolution": 1024}]
    objects = [quad(MATTE, scale=9), reaching_left(kind, MATTE, [2, -0.2, 2])]
    framed, cropped = framed_and_cropped(tintype, flat_view(objects, 32, lights=lights, time=3))
    assert np.sum(cropped < 50) > 50
    assert np.sum(np.abs(framed - cropped) > 100) < 0.05 * np.sum(cropped < 50)


def blade(tintype: Tintype, wind: float, time: float) -> np.ndarray:
    """The points that one blade covers, from its root at (0, -0.4) upward."""
    grass = {"type": "grass", "count": 1, "length": 0.7, "width": 0.06, "droop": 0, "wind": wind}
    patch = {"mesh": "plane", "scale": 0.001, "position": [0, -0.4, 0], "material": unlit(), "geometry": [grass]}
    return flat_points(128)[tintype.render(flat_view([patch], 128, 4, time=time))[..., 0] > 0][::-1, :2]


def test_wind_moves_the_tips_of_grass_downwind_and_leaves_the_roots(tintype: Tintype) -> None:
    still = blade(tintype, 0, 0)
    assert np.array_equal(blade(tintype, 0, 0.7), still)
    for wind in (0.4, -0.4):
        blades = [blade(tintype, wind, time) for time in (0, 0.4)]
        for points in blades:
            assert points[points[:, 1] < -0.39].mean(0) == pytest.approx([0, -0.4], abs=0.01)
        tips = np.array([points[np.linalg.norm(points - [0, -0.4], axis=-1).argmax(), 0] for points in blades])
        assert np.all((tips - still[-1, 0]) * np.sign(wind) > 0.02)
        assert np.ptp(tips) > 0.03


@pytest.mark.parametrize("clarity", [0.7, 3])
def test_water_fades_from_its_bed_to_its_deep_colour(tintype: Tintype, clarity: float) -> None:
    deep, bed = np.array([0.05, 0.1, 0.3]), 0.9
    water = {"type": "water", "wave_height": 0, "clarity": clarity, "deep_color": deep}
    slope = {"mesh": {"type": "plane", "size": 9}, "position": [0, -1.1, 0], "rotation": [0, 0, 45]}
    camera = {"type": "orthographic", "height": 2, "position": [0, 5, 0], "target": [0, 0, 0], "up": [0, 0, -1]}
    scene = flat_view([slope | {"material": unlit(bed)}], 32, camera=camera, lights=["ambient"])
    depth = -see(scene).position[..., 1]
    scene["objects"].append({"mesh": {"type": "plane", "size": 3}, "material": water})
    tintype.run("render", tintype.write("sea.json", scene), "-o", "sea.exr")
    entering = 1 - ((1.333 - 1) / (1.333 + 1)) ** 2
    showing = (read_exr(tintype.folder / "sea.exr")[..., :3] / entering - deep) / (bed - deep)
    np.testing.assert_allclose(showing[..., 1], np.exp(-depth / clarity), atol=0.002)
    assert np.all(showing[..., 0] < showing[..., 1] - 0.02)
    for channel in (0, 2):
        rate = np.log(showing[16, -4, channel]) / depth[16, -4]
        np.testing.assert_allclose(showing[..., channel], np.exp(rate * depth), atol=0.005)


def plateau(points: np.ndarray) -> np.ndarray:
    """Heights from 0 to 1: an oblong with steep sides, off the middle of the unit square."""
    outside = np.maximum(np.abs(points[..., 0] - 0.05) - 0.08, np.abs(points[..., 1] + 0.03) - 0.15)
    return np.clip(1 - outside / 0.04, 0, 1)


def march(origins: np.ndarray, directions: np.ndarray, depth: float) -> tuple[np.ndarray, np.ndarray]:
    """Whether each ray meets the plateau's relief, which is sunk beneath z = 0, and where."""
    steps = np.linspace(0.005, 1.01, 202)[:, None, None, None] * depth
    points = origins + directions / np.abs(directions[..., 2:]) * steps
    beneath = points[..., 2] < (plateau(points) - 1) * depth
    return beneath.any(0), np.take_along_axis(points, beneath.argmax(0)[None, ..., None], 0)[0]


@pytest.mark.parametrize(("to_light", "eye"), [([1, 0.3, 0.6], [0, 0, 5]), ([-0.6, -0.8, 0.6], [2, 1, 5])])
def test_parallax_shadows_match_a_ray_march(tintype: Tintype, to_light: Any, eye: Any) -> None:
    tintype.write("plateau.png", np.round(plateau(flat_points(256)) * 255))
    material = MATTE | {"parallax": {"height": "plateau.png", "depth": 0.15}}
    scene = flat_view([quad(material)], 64, lights=[{"type": "directional", "direction": -unit(to_light)}])
    scene["camera"] |= {"position": eye, "height": 0.75}
    seen = march(see(scene).position, camera_rays(scene)[1], 0.15)[1]
    is_shadowed = march(seen + [0, 0, 0.002], np.array(to_light), 0.15)[0]
    # A shadow's edge is soft: a ray that would pass if it were raised by a tenth of the relief may give some light.
    is_soft = is_shadowed & ~march(seen + [0, 0, 0.015], np.array(to_light), 0.15)[0]
    level = np.select([plateau(seen) == 0, plateau(seen) == 1], [1, 2], 0)
    is_clear = (level > 0) & ~is_soft & away_from_edges(4 * level + 2 * is_soft + is_shadowed)
    assert np.sum(is_clear & is_shadowed) > 100
    lit = 0.8 * unit(to_light)[2]
    assert_levels(tintype.render(scene)[is_clear], to_srgb(lit * ~is_shadowed)[is_clear][:, None], 2)
    material["parallax"]["self_shadows"] = False
    assert to_linear(tintype.render(scene)[is_clear][:, 0]) == pytest.approx(lit, abs=0.01)


def test_particles_with_drag_are_drawn_where_they_fall(tintype: Tintype) -> None:
    """Along X, they end 5.8 m from their source, and without drag they would stay within 5 m."""
    sparks = {"type": "particles", "velocity": [10, 0, 0], "gravity": [-10, 0, 0], "drag": 1, "lifetime": 2.4}
    source = quad(unlit(), scale=0.01, position=[5.6, 0, 0], geometry=[sparks | {"spread": 0}])
    scene = flat_view([source], 32, time=3)
    framed, wide = tintype.render(scene)[..., 0], tintype.render(scene, "--size", f"{15 * 32}x32")[..., 0]
    assert np.sum(framed > 50) == np.sum(wide[:, 7 * 32 : 8 * 32] > 50) > 0


@pytest.mark.parametrize("growth", ["grass", "fur", {"type": "particles", "velocity": [0, 0, 0], "spread": 0}], ids=str)
def test_cull_also_takes_what_grows_from_the_mesh(tintype: Tintype, growth: Any) -> None:
    lawn = quad(unlit(), geometry=[growth, {"type": "cull", "normal": [1, 0, 0]}])
    image = tintype.render(flat_view([lawn], 32, time=1))[..., :3]
    assert image[:, :16].any()
    assert not image[16:, 22:].any()  # Above lies the kept triangle of the ground.


def test_each_instance_morphs_about_its_own_middle(tintype: Tintype) -> None:
    places = [[-0.25, 0, 0], [0.25, 0, 0]]
    box = {"mesh": {"type": "box", "size": 0.3}, "material": unlit(), "geometry": [{"type": "morph", "radius": 0.2}]}
    apart = tintype.render(flat_view([box | {"position": place} for place in places], 32))
    assert apart[..., :3].any()
    assert np.array_equal(tintype.render(flat_view([box | {"instances": places}], 32)), apart)
