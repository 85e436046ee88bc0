"""Relief, geometry shaders and special materials, against real geometry and formulas."""

from typing import Any

import numpy as np
import pytest
from support.exr import read_exr
from support.program import Scene, Tintype
from support.rays import away_from_edges, see
from support.scenes import assert_levels, flat_points, flat_view, quad, to_linear, to_srgb, unit, unlit

SUN = [{"type": "directional", "direction": [0.6, 0, -0.8]}]
RAMP = {"type": "image", "file": "ramp.png", "wrap": "clamp"}


def data(tintype: Tintype, scene: Scene, kind: str) -> np.ndarray:
    tintype.render(scene, "--aov", kind)
    return read_exr(tintype.folder / f"rendered.{kind}.exr")


def from_above(objects: Any, **more: Any) -> Scene:
    camera = {"position": [0.5, 2, 2], "target": [0, 0, 0]}
    return flat_view(objects, 96, camera=camera, **more)


@pytest.mark.parametrize(
    "relief",
    [
        {"normal_map": "tilt.png"},
        {"bump_map": RAMP, "bump_height": 0.5},
        {"displacement": {"height": RAMP, "scale": 0.5}},
        {"displacement": {"height": RAMP, "scale": 0.5, "tessellation": False}},
    ],
)
def test_a_ramp_is_lit_as_a_tilted_plane(tintype: Tintype, relief: Any) -> None:
    normal = unit([-0.5, 0, 1])
    tintype.write("ramp.png", np.arange(256)[None].repeat(4, 0))
    tintype.write("tilt.png", np.round((normal * 0.5 + 0.5) * 255)[None, None])
    sheet = {"mesh": {"type": "quad", "segments": 16}, "material": {"type": "phong", "color": 0.5} | relief}
    image = tintype.render(flat_view([sheet], 32, lights=SUN))
    assert_levels(image[4:-4, 4:-4], to_srgb(0.5 * normal @ [-0.6, 0, 0.8]), 2)


def test_black_parallax_equals_the_plane_really_sunk(tintype: Tintype) -> None:
    tintype.write("black.png", np.zeros((4, 4)))
    material = {"type": "phong", "texture": {"type": "checker", "squares": 4}}
    plane, lights = {"mesh": {"type": "plane", "size": 2}}, [{"type": "ambient"}]
    deep = from_above(
        [plane | {"material": material | {"parallax": {"height": "black.png", "depth": 0.2}}}], lights=lights
    )
    sunk = from_above([plane | {"material": material, "position": [0, -0.2, 0]}], lights=lights)
    both = (see(deep).number > 0) & (see(sunk).number > 0)
    assert np.mean(np.abs(tintype.render(deep) - tintype.render(sunk))[both].max(-1) > 40) < 0.01


def test_two_triangles_become_a_hill_with_no_cracks(tintype: Tintype) -> None:
    x, y, _ = np.moveaxis(flat_points(64), -1, 0)
    height = (np.cos(np.pi * x) * np.cos(np.pi * y)) ** 2
    tintype.write("hill.png", np.round(height * 255))
    scene = flat_view([quad({"displacement": {"height": "hill.png", "scale": 0.3}})], 64)
    assert np.abs(5 - data(tintype, scene, "depth") - 0.3 * height).max() < 0.01


def test_smoothing_brings_a_coarse_ball_closer_to_a_sphere(tintype: Tintype) -> None:
    def missing_area(smoothing: float) -> float:
        ball = {"mesh": {"type": "sphere", "segments": 8}, "material": {"smoothing": smoothing}}
        return abs(np.pi / 4 - data(tintype, flat_view([ball], 128), "id").mean())

    assert missing_area(0.75) < missing_area(0) / 2


def test_explode_moves_triangles_along_their_normals(tintype: Tintype) -> None:
    scene = flat_view([quad(unlit(), geometry=[{"type": "explode", "distance": 0.25}])])
    assert np.allclose(data(tintype, scene, "depth"), 4.75)


def test_a_full_morph_is_the_sphere(tintype: Tintype) -> None:
    box = {"mesh": {"type": "box", "segments": 24}, "geometry": [{"type": "morph", "amount": 1, "radius": 0.4}]}
    hits = see(flat_view([{"mesh": {"type": "sphere", "radius": 0.4}}], 64))
    inside = away_from_edges(hits.number) & (hits.number > 0)
    assert np.allclose(data(tintype, flat_view([box], 64), "depth")[inside], hits.distance[inside], atol=0.005)


def test_cull_discards_by_a_plane(tintype: Tintype) -> None:
    sheet = {"mesh": {"type": "quad", "segments": 4}, "geometry": [{"type": "cull", "normal": [1, 0, 0]}]}
    assert np.array_equal(data(tintype, flat_view([sheet]), "id"), flat_points(16)[..., 0] < 0)


@pytest.mark.parametrize(
    "effect",
    [
        {"type": "normals", "length": 0.4},
        {"type": "grass", "length": 0.4, "droop": 0, "wind": 0},
        {"type": "fur", "length": 0.4, "droop": 0},
    ],
)
def test_lines_and_strands_reach_their_length(tintype: Tintype, effect: Any) -> None:
    plane = {"mesh": {"type": "plane", "size": 0.5}, "material": unlit(), "geometry": [effect]}
    rows = np.flatnonzero(tintype.render(flat_view([plane], 100))[..., :3].max((1, 2)))
    assert rows[0] == pytest.approx(10, abs=3)
    assert rows[-1] == pytest.approx(49, abs=1)


def test_particles_rise_as_high_as_their_speed_allows(tintype: Tintype) -> None:
    sparks = {"type": "particles", "velocity": [0, 1, 0], "gravity": [0, -2, 0], "spread": 0, "size": 0.02}
    scene = flat_view([quad(unlit(), scale=0.001, geometry=[sparks])], 100, time=1)
    image = tintype.render(scene)
    assert np.flatnonzero(image[..., 0].max(1))[0] == pytest.approx(50 - 25 - 1, abs=1.5)
    assert np.array_equal(tintype.render(scene), image)


@pytest.mark.parametrize("tilt", [0, 80])
@pytest.mark.parametrize("width", [1, 6])
def test_a_wireframe_is_unbroken_at_any_slope_and_width(tintype: Tintype, tilt: float, width: float) -> None:
    sheet = quad(unlit([0, 0, 1]), scale=[0.75, 9, 1], rotation=[tilt, 0, 0], wireframe={"color": 1, "width": width})
    red = to_linear(tintype.render(flat_view([sheet], 64, 16))[..., 0])
    assert red[:48, :16].sum(1) == pytest.approx(np.full(48, width), abs=0.3)


def test_toon_light_has_as_many_levels_as_bands(tintype: Tintype) -> None:
    material = {"type": "toon", "bands": 3, "specular": 0, "rim": 0, "outline_width": 0}
    lights = [{"type": "directional", "direction": [0, 0, -1]}]
    image = tintype.render(flat_view([{"mesh": "sphere", "material": material}], 256, lights=lights))[..., 0]
    assert np.sum(np.bincount(image[image > 0]) > 500) == 3


def test_a_mirror_shows_the_scene_reflected(tintype: Tintype) -> None:
    box = {"mesh": "box", "scale": 0.4, "position": [0, 0.4, 0], "material": unlit([1, 0.2, 0])}
    mirror = {"mesh": {"type": "plane", "size": 20}, "material": "mirror"}
    twin = from_above([box, box | {"position": [0, -0.4, 0]}])
    inside = away_from_edges(see(twin).number, 1)
    assert_levels(tintype.render(from_above([box, mirror]))[inside], tintype.render(twin)[inside])


def test_glass_passes_what_fresnel_leaves_with_its_tint(tintype: Tintype) -> None:
    objects = [quad(unlit(), position=[0, 0, -1]), quad({"type": "glass", "color": [1, 0.5, 0.25]})]
    image = tintype.render(flat_view(objects, environment={"color": 0}))
    assert_levels(image[8, 8], to_srgb(0.96 * np.array([1, 0.5, 0.25])), 2)


def test_a_tilted_slab_bends_rays_by_snells_law(tintype: Tintype) -> None:
    wall = quad(unlit(), position=[1, 0, -1], scale=2)
    slab = quad({"type": "glass", "ior": 1.5, "thickness": 0.5}, rotation=[0, 45, 0])
    row = tintype.render(flat_view([wall, slab], 100, environment={"color": 0}))[50, :, 0]
    shift = 0.5 * np.sin(np.pi / 4 - np.arcsin(np.sin(np.pi / 4) / 1.5))
    assert np.flatnonzero(row > 128)[0] == pytest.approx(50 + 100 * shift, abs=1.5)


def test_waves_move_with_time_within_their_height(tintype: Tintype) -> None:
    sea = {"mesh": {"type": "plane", "size": 8}, "material": {"type": "water", "wave_height": 0.2}}
    camera = {"type": "orthographic", "height": 6, "position": [0, 5, 0], "target": [0, 0, 0], "up": [0, 0, -1]}
    heights = [5 - data(tintype, flat_view([sea], 128, camera=camera, time=time), "depth") for time in (0, 0.5)]
    assert 0.05 < np.abs(heights[0]).max() <= 0.2
    assert np.abs(heights[0] - heights[1]).mean() > 0.01


def test_phong_reflects_the_environment(tintype: Tintype) -> None:
    material = {"type": "phong", "color": 0, "reflectivity": 0.5}
    assert_levels(tintype.render(flat_view([quad(material)], environment={"color": 0.8})), to_srgb(0.4))


def test_mortar_covers_its_share_near_and_far(tintype: Tintype) -> None:
    for scale in (1, 300):
        bricks = {"type": "brick", "size": [0.25, 0.125], "mortar": 0.025, "colors": [1, 0], "scale": scale}
        image = to_linear(tintype.render(flat_view([quad(unlit(texture=bricks))], 160))[..., 0])
        assert min(image.mean(), 1 - image.mean()) == pytest.approx(1 - 0.9 * 0.8, abs=0.03)
    assert image.std() < 0.02


def test_the_mandelbrot_set_is_where_orbits_stay(tintype: Tintype) -> None:
    points = flat_points(64) * 3
    start, z = points[..., 0] - 0.7 + 1j * points[..., 1], np.zeros((64, 64), complex)
    for _ in range(64):
        z = np.where(np.abs(z) < 4, z * z + start, z)
    image = tintype.render(flat_view([quad(unlit(texture="mandelbrot"))], 64))
    stays = np.abs(z) < 2
    is_inner_colour = np.all(image == image[32, 40], -1)
    assert np.mean((is_inner_colour == stays)[away_from_edges(stays, 1)]) > 0.99


def test_instances_equal_separate_objects(tintype: Tintype) -> None:
    places = [{"position": [i * 0.5 - 0.5, 0, 0], "rotation": [0, 20 * i, 10], "scale": 0.3} for i in range(3)]
    separate = tintype.render(from_above([{"mesh": "box"} | place for place in places]))
    assert_levels(tintype.render(from_above([{"mesh": "box", "instances": places}])), separate)
