"""Shadows and bounced light from the environment, against form factors and ray casts."""

from typing import Any

import numpy as np
import pytest
from support.environments import directions, radiance_file, solid_angles
from support.program import Scene, Tintype
from support.rays import away_from_edges, cast, see
from support.scenes import to_linear, unit


def matte(color: Any, **item: Any) -> dict[str, Any]:
    return {"material": {"type": "phong", "color": color}} | item


FLOOR = matte(0.8, mesh={"type": "plane", "size": 12})
BLACK_BALL = matte(0, mesh="sphere", position=[0, 0.7, 0])


def under_sky(objects: list[Any], samples: int = 128, **environment: Any) -> Scene:
    return {
        "image": {"width": 96, "height": 72, "samples": samples},
        "background": 0,
        "camera": {"position": [2, 4, 6], "target": [0, 0.4, 0], "fov": 30},
        "environment": {"shadows": True} | (environment or {"color": 1}),
        "objects": objects,
    }


def light_on(tintype: Tintype, scene: Scene, number: int = 1) -> tuple[np.ndarray, np.ndarray]:
    """The linear colours and the positions of the pixels that show one object."""
    hits = see(scene)
    inside = (hits.number == number) & away_from_edges(hits.number, 1)
    return to_linear(tintype.render(scene)[..., :3])[inside], hits.position[inside]


@pytest.mark.parametrize("samples", [4, 50, 288])
def test_an_even_sky_is_hidden_by_a_spheres_solid_angle_without_bands(tintype: Tintype, samples: int) -> None:
    light, points = light_on(tintype, under_sky([FLOOR, BLACK_BALL], samples))
    distance = np.linalg.norm(points - BLACK_BALL["position"], axis=-1)
    error = np.abs(light[:, 0] - 0.8 * (1 - 0.5**2 * 0.7 / distance**3))
    assert error[distance < 1.5].mean() < 0.01
    assert np.percentile(error[distance > 1.5], 99) < 0.02


@pytest.mark.parametrize("degrees", [1.2, 4])
def test_a_sun_casts_a_penumbra_as_wide_as_it_is(tintype: Tintype, degrees: float) -> None:
    in_sun = directions(256) @ unit([-0.6, 1, -0.3]) > np.cos(np.radians(degrees) / 2)
    rays, sizes = directions(256)[in_sun], solid_angles(256)[in_sun]
    radiance = 2.0 ** np.floor(np.log2(np.pi / sizes.sum()))
    tintype.write("sun.hdr", radiance_file(np.dstack([in_sun * radiance] * 3)))
    board = matte(0, mesh="box", position=[-2.4, 4, -1.2], scale=[1.5, 0.02, 1.5])
    light, points = light_on(tintype, under_sky([FLOOR, board], file="sun.hdr"))
    expected = sum(
        0.8 * radiance * size / np.pi * ray[1] * (cast([board], points, np.broadcast_to(ray, points.shape)).number == 0)
        for ray, size in zip(rays, sizes, strict=True)
    )
    error = np.abs(light[:, 0] - expected) / expected.max()
    assert error.mean() < 0.02
    assert np.percentile(error, 99) < 0.2


def test_a_floor_lends_its_colour_to_what_stands_above(tintype: Tintype) -> None:
    floor = matte([0.8, 0.4, 0], mesh={"type": "plane", "size": 400})
    card = matte(0.5, mesh="box", position=[0, 2, 0], scale=[0.5, 0.5, 0.01])
    scene = under_sky([floor, card]) | {"camera": {"position": [0, 2, 2], "target": [0, 2, 0], "fov": 30}}
    light, _ = light_on(tintype, scene, 2)
    assert light.mean(0) == pytest.approx(0.5 * (0.5 + 0.5 * np.array([0.8, 0.4, 0])), abs=0.025)


def test_only_the_environments_light_is_traced(tintype: Tintype) -> None:
    glow = {"mesh": "sphere", "position": [0, 0.7, 0], "material": {"emissive": 5}}
    lamp = {"type": "point", "position": [0, 3, 0], "intensity": 5}
    scene = under_sky([FLOOR, glow], 4, color=0) | {"lights": [lamp]}
    assert np.abs(tintype.render(scene) - tintype.render(scene, "--set", "/environment/shadows=false")).max() <= 1


def test_a_mirror_shows_the_lamps_light_and_the_skys_shadows(tintype: Tintype) -> None:
    mirror = {"mesh": "quad", "position": [0, 0, -1.5], "scale": 30, "material": "mirror", "cast_shadows": False}
    scene = under_sky([FLOOR, BLACK_BALL, mirror], 16, color=0.5) | {
        "lights": [{"type": "directional", "intensity": 0.3}]
    }
    reflected = tintype.render(scene | {"camera": {"position": [0, 4, 1], "target": [0, 0, -3], "fov": 20}})
    scene["objects"].pop()
    direct = tintype.render(scene | {"camera": {"position": [0, 4, -4], "target": [0, 0, 0], "fov": 20}})
    assert np.abs(reflected[:, ::-1] - direct).mean() < 1.5


def test_a_hidden_floor_lends_no_colour(tintype: Tintype) -> None:
    hidden = matte([0.8, 0, 0], mesh={"type": "plane", "size": 12.1}, position=[0, -0.01, 0])
    ball = matte(0.8, mesh="sphere", position=[0, 0.7, 0])
    scene = under_sky([ball, FLOOR, hidden]) | {"camera": {"position": [0, 0.3, 3], "target": [0, 0.7, 0], "fov": 30}}
    light, _ = light_on(tintype, scene)
    assert light[:, 0].mean() == pytest.approx(light[:, 1].mean(), abs=0.02)


def test_a_ball_on_wide_terrain_keeps_its_shadow(tintype: Tintype) -> None:
    terrain = matte(0.8, mesh={"type": "terrain", "size": 200, "height": 0})
    on_terrain, on_floor = (tintype.render(under_sky([ground, BLACK_BALL])) for ground in (terrain, FLOOR))
    assert np.abs(on_terrain - on_floor)[24:, :, 0].mean() < 2


@pytest.mark.parametrize("opacity", [0.1, 0.35])
def test_a_translucent_roof_hides_its_share_of_the_sky(tintype: Tintype, opacity: float) -> None:
    roof = {"mesh": {"type": "plane", "size": 8}, "position": [0, 0.3, 0], "material": {"color": 0, "opacity": opacity}}
    camera = {"position": [0, 0.25, 0], "target": [0, 0, 0], "up": [0, 0, 1]}
    image = tintype.render(under_sky([FLOOR, roof]) | {"camera": camera})
    assert to_linear(image[..., 0]).mean() == pytest.approx(0.8 * (1 - opacity), abs=0.03)


def test_a_close_view_of_a_large_scene_keeps_its_contact_shadows(tintype: Tintype) -> None:
    far_away = [matte(0, mesh="sphere", position=[x, 0.5, 300]) for x in (-300, 300)]
    alone, _ = light_on(tintype, under_sky([FLOOR, BLACK_BALL]))
    among_others, _ = light_on(tintype, under_sky([FLOOR, BLACK_BALL, *far_away]))
    assert np.abs(alone - among_others).mean() < 0.015


@pytest.mark.parametrize("change", [{"lighting": "deferred"}, {"camera": {"aperture": 1e-6}}], ids=str)
def test_every_way_to_draw_the_samples_gives_one_picture(tintype: Tintype, change: Scene) -> None:
    ring = {"mesh": "torus", "position": [0, 0.4, 0], "scale": 2, "material": {"texture": "checker", "roughness": 0.3}}
    scene = under_sky([FLOOR, ring], 16, intensity=1)
    other = scene | change | {"camera": scene["camera"] | change.get("camera", {})}
    difference = tintype.render(scene) - tintype.render(other)
    assert np.abs(difference).mean() < 1
    assert np.abs(difference.reshape(18, 4, 24, 4, 4).mean((1, 3))).max() <= 6  # Blocks, in which noise cancels.


def test_a_large_mesh_with_a_hierarchy_of_its_own_gives_the_same_picture(tintype: Tintype) -> None:
    dense = matte(0.5, mesh={"type": "sphere", "segments": 400}, position=[0, 0.7, 0])
    images = [tintype.render(under_sky([FLOOR, ball])) for ball in (dense, dense | {"mesh": "sphere"})]
    assert np.abs(images[0] - images[1]).mean() < 1
