"""Traced light against closed forms, ray casts and the rasteriser."""

from typing import Any

import numpy as np
import pytest
from support.environments import radiance_file, sunny_sky
from support.program import Tintype
from support.rays import cast
from support.scenes import unit
from support.traced import assert_close, floor_points, floor_under, linear, matte, polygon_light, traced

FRONT = {"type": "orthographic", "height": 1.1, "position": [0, 0, 5], "target": [0, 0, 0]}
BALL = {"type": "sphere", "segments": 96}
FINE = 200  # Pixels on a side. The denoiser needs features that span several pixels, as they do in ordinary pictures.
WHITE = {
    "dielectric": {},
    "metal": {"metallic": 1},
    "half metal": {"metallic": 0.5},
    "dense": {"ior": 2.4},
    "coated": {"clearcoat": 1, "clearcoat_roughness": 0.2},
    "sheen": {"sheen_color": 1, "sheen_roughness": 0.5},
    "brushed": {"metallic": 1, "anisotropy": 0.7},
    "glass": {"type": "glass"},
    "sheet": {"transmission": 1},
    "veil": {"opacity": 0.5},
}


@pytest.mark.parametrize("name", WHITE)
def test_a_white_furnace_returns_all_light(tintype: Tintype, name: str) -> None:
    roughnesses = [0, 0.1, 0.3, 0.6, 1]
    balls = [
        {"mesh": "sphere", "position": [1.02 * (i - 2), 0, 0], "material": WHITE[name] | {"roughness": roughness}}
        for i, roughness in enumerate(roughnesses)
    ]
    scene = traced(balls, FRONT | {"height": 1.02}, environment={"color": 1}, background="environment")
    image = linear(tintype, scene, "--size", "160x32")[..., :3]
    assert image.reshape(32, 5, 32, 3).mean((0, 2, 3)) == pytest.approx(np.ones(5), abs=0.01)
    assert np.abs(image - 1).mean() < 0.015


@pytest.mark.parametrize("material", [{"type": "phong"}, {"normal_map": "noise"}, {"bump_map": "brick"}], ids=str)
def test_a_white_furnace_loses_nothing_in_corners(tintype: Tintype, material: Any) -> None:
    ring = {"mesh": "torus", "rotation": [60, 0, 0], "material": material}
    box = {"mesh": "box", "position": [0.5, 0, -0.5], "rotation": [0, 30, 0], "material": material}
    image = linear(tintype, traced([ring, box], FRONT, environment={"color": 1}, background="environment"))
    assert image[..., :3].mean() == pytest.approx(1, abs=0.01)


@pytest.mark.parametrize("how", [{}, {"trace": False}], ids=["trace", "shadows"])
@pytest.mark.parametrize(
    "ground", [{"type": "plane", "size": 500}, {"type": "terrain", "size": 200, "height": 0}], ids=str
)
def test_a_sealed_room_is_exactly_black(tintype: Tintype, ground: Any, how: Any) -> None:
    tintype.write("sky.hdr", radiance_file(sunny_sky(64, unit([1, 1, 0.3]))))
    objects = [
        matte(0.9, mesh=ground),
        matte(0.9, mesh="box", scale=4, position=[0, 1, 0], rotation=[0, 20, 0]),  # The ground is its floor.
        {"mesh": {"type": "sphere", "segments": 8}, "position": [0.5, 0.5, -1.5], "material": {"metallic": 1}},
        {"mesh": "sphere", "position": [3, 0.5, -1.2], "material": {"metallic": 1, "roughness": 0}},
        {"mesh": "sphere", "position": [3.2, 0.5, 0], "material": "glass"},
        {"mesh": "box", "position": [0, 0.5, -3.6], "material": {"emissive": 1, "emissive_strength": 100}},
    ]
    lamp = {"type": "point", "position": [-3, 1, 0], "size": 0.3, "intensity": 100}
    camera = {"position": [-1, 1.5, 1], "target": [1, 0.5, -2], "fov": 100}
    scene = traced(objects, camera, 48, environment={"file": "sky.hdr", "shadows": True}, lights=[] if how else [lamp])
    image = linear(tintype, scene | how, warns=True)
    assert image[..., 3].min() == 1
    assert image[..., :3].max() == 0


@pytest.mark.parametrize("trace", [True, False])
@pytest.mark.parametrize("height", [0.3, 1.5])
def test_an_area_light_matches_lamberts_formula(tintype: Tintype, trace: bool, height: float) -> None:
    light = {"type": "area", "position": [0.3, height, 0], "up": [0, 0, 1], "size": [2, 0.5], "intensity": 3}
    corners = [[0.3 + x, height, z] for x, z in [(-1, -0.25), (1, -0.25), (1, 0.25), (-1, 0.25)]]
    image = linear(tintype, floor_under([], lights=[light], trace=trace, size=FINE))
    assert_close(image[..., 0], np.pi * 3 / (2 * 0.5) * polygon_light(floor_points(FINE), corners), 0.005, 0.06)


@pytest.mark.parametrize("trace", [True, False])
def test_an_area_light_is_a_point_light_from_afar_and_has_one_side(tintype: Tintype, trace: bool) -> None:
    light = {"type": "area", "position": [0, 50, 0], "size": [0.02, 0.01], "intensity": 2500}
    assert linear(tintype, floor_under([], lights=[light], trace=trace))[24, 24, 0] == pytest.approx(1, abs=0.002)
    away = floor_under([], lights=[light | {"direction": [0, 1, 0]}], trace=trace)
    assert linear(tintype, away, warns=True)[..., :3].max() == 0


def test_an_area_lights_shadow_agrees_with_and_without_rays(tintype: Tintype) -> None:
    light = {"type": "area", "position": [0, 3, 0], "up": [0, 0, 1], "size": [1.5, 0.3], "intensity": 9, "shadow": True}
    scene = floor_under([matte(0, mesh="plane", position=[0, 1, 0])], lights=[light], size=FINE)
    rays, maps = linear(tintype, scene), linear(tintype, scene | {"trace": False}, "--samples", 64)
    assert rays[FINE // 2, FINE // 2, 0] < 0.01
    assert_close(maps[..., 0], rays[..., 0], 0.01, 0.15)


def test_the_camera_does_not_see_an_area_light_but_a_mirror_does(tintype: Tintype) -> None:
    light = {"type": "area", "position": [0, 0, 1], "direction": [0, 0, -1], "size": 0.5, "intensity": 0.05}
    image = linear(tintype, traced([{"mesh": "quad", "material": "mirror"}], FRONT, lights=[light]))
    assert image[24, 24, 0] == pytest.approx(np.pi * 0.05 / 0.25, rel=0.01)
    assert image[24, 8, 0] == 0


@pytest.mark.parametrize("kind", ["emission", "light"])
def test_a_glowing_sphere_matches_its_closed_form(tintype: Tintype, kind: str) -> None:
    centre, radius, radiance = np.array([0.2, 0.8, 0]), 0.5, 2
    ball = {"mesh": BALL, "position": centre, "material": {"color": 0, "specular": 0, "emissive": radiance}}
    light = {"type": "point", "position": centre, "size": 2 * radius, "intensity": radiance * radius**2}
    scene = floor_under([ball], size=FINE) if kind == "emission" else floor_under([], lights=[light], size=FINE)
    image = linear(tintype, scene)
    distance = np.linalg.norm(floor_points(FINE) - centre, axis=-1)
    assert_close(image[..., 0], radiance * radius**2 * centre[1] / distance**3, 0.005, 0.06)


def test_a_map_of_emission_lights_from_where_it_is_bright(tintype: Tintype) -> None:
    tintype.write("half.png", np.repeat([[[255] * 3, [0] * 3]], 32, axis=1).repeat(4, axis=0))
    glow = {"color": 0, "specular": 0, "emissive": 1, "emissive_map": {"file": "half.png", "wrap": "clamp"}}
    lamp = {"mesh": {"type": "plane", "size": 2}, "position": [0, 0.6, 0], "material": glow}
    image = linear(tintype, floor_under([lamp], size=FINE))
    corners = [[x, 0.6, z] for x, z in [(-1, -1), (0, -1), (0, 1), (-1, 1)]]
    assert_close(image[..., 0], polygon_light(floor_points(FINE), corners), 0.01, 0.08)


@pytest.mark.parametrize("thickness", [1e-3, 1e-4])
def test_a_thin_glowing_box_lights_from_one_face(tintype: Tintype, thickness: float) -> None:
    glow = {"color": 0, "specular": 0, "emissive": 1}
    panel = {
        "mesh": {"type": "box", "size": [1, thickness, 1]},
        "position": [0, 3 + thickness / 2, 0],
        "material": glow,
    }
    corners = [[x / 2, 3, z / 2] for x, z in [(-1, -1), (1, -1), (1, 1), (-1, 1)]]
    assert_close(linear(tintype, floor_under([panel]))[..., 0], polygon_light(floor_points(), corners), 0.01, 0.06)


def test_a_few_bright_texels_light_as_a_small_panel_does(tintype: Tintype) -> None:
    texels = np.zeros((256, 256, 3))
    texels[126:130, 62:66] = 255
    tintype.write("dot.png", texels)
    glow = {"color": 0, "specular": 0, "emissive": 1, "emissive_map": "dot.png"}
    lamp = {"mesh": {"type": "plane", "size": 4}, "position": [0, 1, 0], "material": glow | {"emissive_strength": 1000}}
    corners = [[-1 + x / 32, 1, z / 32] for x, z in [(-1, -1), (1, -1), (1, 1), (-1, 1)]]
    image = linear(tintype, floor_under([lamp], size=96))
    assert_close(image[..., 0], 1000 * polygon_light(floor_points(96), corners), 0.005, 0.06)


@pytest.mark.parametrize("bounces", [0, 1, 2, 32])
def test_light_in_a_hollow_sphere_is_a_geometric_series(tintype: Tintype, bounces: int) -> None:
    scene = traced([matte(0.6, mesh=BALL, scale=2)], {"position": [0, 0, 0.5]}, 24, lights=[{"type": "point"}])
    image = linear(tintype, scene | {"trace": {"bounces": bounces}})
    assert image[..., 0].mean() == pytest.approx(sum(0.6**k for k in range(1, bounces + 2)), rel=0.01)


@pytest.mark.parametrize("size", [0, 10])
def test_a_suns_shadow_matches_a_ray_cast(tintype: Tintype, size: float) -> None:
    board = matte(0, mesh="box", position=[0.5, 2, 0], scale=[1.5, 0.02, 1.5], rotation=[0, 25, 0])
    sun = {"type": "directional", "direction": [0, -1, 0], "size": size}
    image = linear(tintype, floor_under([board], lights=[sun]), "--samples", 16)
    count = 256
    turns, radii = np.arange(count) * 2.399963, np.sqrt((np.arange(count) + 0.5) / count) * np.sin(np.radians(size / 2))
    rays = np.stack([radii * np.cos(turns), np.sqrt(1 - radii**2), radii * np.sin(turns)], -1)
    jitter = (np.random.default_rng(1).random((count, 3)) - 0.5) * [4 / 48, 0, 4 / 48]
    expected = (cast([board], floor_points()[..., None, :] + jitter, rays).number == 0).mean(-1)
    assert_close(image[..., 0], expected, 0.01, 0.25)


@pytest.mark.parametrize(
    ("light", "item", "floor"),
    [({"shadow": False}, {}, {}), ({}, {"cast_shadows": False}, {}), ({}, {}, {"receive_shadows": False})],
    ids=["light", "caster", "receiver"],
)
@pytest.mark.parametrize(
    "kind", [{"type": "directional"}, {"type": "directional", "size": 5}, {"type": "ambient"}], ids=str
)
def test_shadows_can_be_turned_off(tintype: Tintype, kind: Any, light: Any, item: Any, floor: Any) -> None:
    roof = matte(0, mesh={"type": "plane", "size": 20}, position=[0, 0.5, 0])
    assert linear(tintype, floor_under([roof], lights=[kind], size=8), warns=True)[..., 0].max() < 0.02
    scene = floor_under([roof | item], lights=[kind | light], size=8)
    scene["objects"][0] |= floor
    assert linear(tintype, scene)[..., 0].mean() == pytest.approx(1, abs=0.01)


@pytest.mark.parametrize("kind", ["point", "spot", "area"])
def test_a_thousand_lights_sum_as_they_do_without_rays(tintype: Tintype, kind: str) -> None:
    random = np.random.default_rng(2)
    lights = [
        {"type": kind, "position": random.uniform([-3, 0.5, -3], [3, 1, 3]), "intensity": random.uniform(0, 0.01)}
        | ({"size": 0.2} if kind == "area" else {"range": 3})
        for _ in range(1000)
    ]
    scene = floor_under([], lights=lights, size=FINE)
    rays, drawn = linear(tintype, scene)[..., 0], linear(tintype, scene | {"trace": False})[..., 0]
    assert rays.mean() == pytest.approx(drawn.mean(), rel=0.01)
    assert_close(rays, drawn, 0.03, 0.2)


MATERIALS = [
    {"color": [0.8, 0.3, 0.1], "roughness": 0.4, "texture": "checker"},
    {"color": [0.9, 0.6, 0.2], "metallic": 1, "roughness": 0.7},
    {"color": 0.3, "ior": 2, "specular_color": [1, 0.5, 0.5], "clearcoat": 1, "clearcoat_roughness": 0.3},
    {"color": 0.1, "sheen_color": [0.9, 0.2, 0.6], "sheen_roughness": 0.4},
    {"metallic": 1, "anisotropy": 0.8, "anisotropy_rotation": 30},
    {"metallic": 1, "color": 0.5, "iridescence": 1},
    {"type": "phong", "color": [0.2, 0.4, 0.8], "ambient": 0.7, "specular": 0.5, "shininess": 12},
    {"type": "toon", "color": [0.8, 0.4, 0.1], "outline_width": 0},
    {"color": 0.6, "opacity": 0.5, "double_sided": False},
]


@pytest.mark.parametrize("material", MATERIALS, ids=range(len(MATERIALS)))
def test_without_occluders_traced_equals_rasterised(tintype: Tintype, material: Any) -> None:
    lights = [
        {"type": "directional", "direction": [-1, -1, -1], "intensity": 0.6, "shadow": False},
        {
            "type": "spot",
            "position": [-1, 0.3, 2],
            "direction": [1, 0, -2],
            "outer_angle": 20,
            "range": 4,
            "shadow": False,
        },
        {"type": "ambient", "intensity": 0.1, "shadow": "opacity" not in material},
    ]
    scene = traced([{"mesh": BALL, "material": material}], FRONT, lights=lights, trace={"bounces": 0})
    drawn = linear(tintype, scene | {"trace": False}, "--samples", 4, "--set", "/lights/2/shadow=false")
    error = np.abs(linear(tintype, scene, "--samples", 4) - drawn)
    assert error.mean() < 0.0005
    assert np.percentile(error, 99) < 0.005


def ball_with(tintype: Tintype, material: Any, in_mirror: bool) -> np.ndarray:
    """The ball is seen directly, or else in a mirror, where the CPU evaluates its maps and layers."""
    lights = [{"type": "directional", "direction": [-1, -1, -1], "intensity": 0.6}]
    ball = {"mesh": BALL, "material": material}
    if not in_mirror:
        return linear(tintype, traced([ball], FRONT, FINE, lights=lights, trace=False), "--samples", 16)[..., :3]
    mirror = {"mesh": "quad", "material": "mirror", "position": [0, 0, 3], "scale": 2, "cast_shadows": False}
    camera = FRONT | {"position": [0, 0, 2], "target": [0, 0, 3]}
    return linear(tintype, traced([ball, mirror], camera, FINE, lights=lights), "--samples", 16)[:, ::-1, :3]


@pytest.mark.parametrize("material", MATERIALS[:7], ids=range(7))
def test_a_ray_finds_the_material_that_opengl_draws(tintype: Tintype, material: Any) -> None:
    drawn = ball_with(tintype, material, in_mirror=False)
    assert np.abs(ball_with(tintype, material, in_mirror=True) - drawn).mean() < 0.04 * drawn.mean()


COAT = {"color": 0.02, "specular": 0, "clearcoat": 1, "clearcoat_roughness": 0.6}
SHEEN = {"color": 0.02, "specular": 0, "sheen_color": 1, "sheen_roughness": 0.9}
THIN_FILM = {"metallic": 1, "color": 0.5, "iridescence": 1}
LAYER_MAPS = {
    "clearcoat_map": COAT,
    "clearcoat_roughness_map": COAT,
    "clearcoat_normal_map": COAT,
    "sheen_color_map": SHEEN,
    "sheen_roughness_map": SHEEN,
    "iridescence_map": THIN_FILM,
    "iridescence_thickness_map": THIN_FILM,
    "anisotropy_map": {"metallic": 1, "anisotropy": 0.8, "anisotropy_rotation": 30},
    "specular_map": {"color": 0.02},
    "specular_color_map": {"color": 0.02},
}


@pytest.mark.parametrize("key", LAYER_MAPS)
def test_a_ray_reads_the_map_of_a_layer(tintype: Tintype, key: str) -> None:
    tintype.write("map.png", np.full((2, 2, 4), [70, 150, 230, 110]))
    mapped = LAYER_MAPS[key] | {key: "map.png"}
    drawn = ball_with(tintype, mapped, in_mirror=False)
    effect = np.abs(ball_with(tintype, LAYER_MAPS[key], in_mirror=False) - drawn).mean()
    assert np.abs(ball_with(tintype, mapped, in_mirror=True) - drawn).mean() < effect / 3


@pytest.mark.parametrize("roughness", [0, 0.3, 1])
def test_an_environment_lights_a_ball_as_it_does_without_rays(tintype: Tintype, roughness: float) -> None:
    tintype.write(
        "sky.hdr", radiance_file(sunny_sky(64, unit([1, 1, 0.3]), 64) * np.linspace(2, 0.2, 64)[:, None, None])
    )
    ball = {"mesh": BALL, "material": {"color": 0.5, "roughness": roughness}}
    scene = traced([ball], FRONT, environment={"file": "sky.hdr", "rotation": 40})
    rays, drawn = (np.minimum(linear(tintype, scene | {"trace": on}, "--samples", 8), 1) for on in (True, False))
    assert np.abs(rays - drawn)[..., :3].mean() < 0.03 * drawn[..., :3].mean()
