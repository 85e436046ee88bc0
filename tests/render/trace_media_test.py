"""Traced glass that holds, overlaps or touches other things."""

from typing import Any

import numpy as np
import pytest
from support.program import Scene, Tintype
from support.scenes import unlit
from support.traced import floor_under, linear, matte, traced

FRONT = {"type": "orthographic", "height": 0.2, "position": [0, 0, 5], "target": [0, 0, 0]}
SUN = {"type": "directional", "direction": [0, -1, 0]}


def glass(ior: float = 1.5, **more: Any) -> dict[str, Any]:
    return {"transmission": 1, "thickness": 1, "roughness": 0, "ior": ior} | more


def reflectance(cosine: Any, eta: float) -> Any:
    far = np.sqrt(np.maximum(1 - (1 - cosine**2) / eta**2, 0))
    return (((cosine - eta * far) / (cosine + eta * far)) ** 2 + ((eta * cosine - far) / (eta * cosine + far)) ** 2) / 2


@pytest.mark.parametrize(
    "light", [SUN, SUN | {"size": 10}, {"type": "point", "position": [0, 20, 0], "intensity": 400}], ids=str
)
def test_a_card_inside_glass_follows_saundersons_formula(tintype: Tintype, light: Any) -> None:
    albedo, ior = 0.2, 1.5
    objects = [
        matte(albedo, mesh={"type": "plane", "size": 3.9}),
        {"mesh": {"type": "box", "size": [4, 0.1, 4]}, "material": glass(ior)},
    ]
    camera = {"position": [0, 1.5, 0.4], "target": [0, 0, 0], "fov": 30}
    cosines = (np.arange(1000) + 0.5) / 1000
    returned = np.mean(2 * cosines * reflectance(cosines, 1 / ior))
    expected = 0.96**2 * albedo / ior**2 / (1 - albedo * returned)
    image = linear(
        tintype, traced(objects, camera, lights=[light | {"direction": [0.02, -1, 0]} if "size" in light else light])
    )
    assert np.median(image[..., 0]) == pytest.approx(expected, rel=0.05)


def before_a_board(objects: list[Any]) -> Scene:
    board = unlit(texture={"type": "checker", "squares": 12, "colors": [0.1, 0.9]})
    camera = {"position": [1, 0.7, 3], "target": [0, 0, 0], "fov": 25}
    wall = {"mesh": "quad", "scale": 6, "position": [0, 0, -1.5], "material": board}
    return traced([wall, *objects], camera, 64, environment={"color": 0.5})


def slab(start: float, end: float, material: Any, side: float = 1) -> dict[str, Any]:
    size = [side, side, end - start]
    return {"mesh": {"type": "box", "size": size}, "position": [0, 0, (start + end) / 2], "material": material}


@pytest.mark.parametrize(
    "parts",
    [
        [slab(-0.4, 0.4, glass()), {"mesh": "sphere", "scale": 0.6, "material": glass()}],
        [slab(-0.4, 0.1, glass()), slab(-0.1, 0.4, glass(), 0.999)],
        [slab(-0.4, 0, glass()), slab(0, 0.4, glass())],
    ],
    ids=["nested", "overlapping", "touching"],
)
def test_faces_between_equal_glass_do_not_show(tintype: Tintype, parts: Any) -> None:
    whole = linear(tintype, before_a_board([slab(-0.4, 0.4, glass())]))
    assert np.abs(linear(tintype, before_a_board(parts)) - whole).mean() < 0.005
    apart = before_a_board([slab(-0.4, -0.01, glass()), slab(0.01, 0.4, glass())])
    assert np.abs(linear(tintype, apart) - whole).mean() > 0.012


@pytest.mark.parametrize("overlap", [0, 0.001])
def test_a_drink_between_walls_of_glass_passes_what_fresnel_and_beer_say(tintype: Tintype, overlap: float) -> None:
    color = np.array([0.9, 0.5, 0.2])
    drink = glass(1.33, attenuation_color=color, attenuation_distance=0.5)
    objects = [
        slab(-0.35, -0.25, glass(2)),
        slab(-0.25 - overlap, 0.25 + overlap, drink, 0.9),
        slab(0.25, 0.35, glass(2)),
        {"mesh": "quad", "position": [0, 0, -3], "material": unlit()},
    ]
    # The adding method for a pile of plates, from the back to the front.
    passed, returned = np.ones(3), np.zeros(3)
    for eta, absorbed in [(2, 1), (1.33 / 2, color), (2 / 1.33, 1), (1 / 2, 1)]:
        mirror = reflectance(1, eta)
        gain = (1 - mirror) / (1 - mirror * returned)
        passed, returned = passed * gain * absorbed, (mirror + (1 - mirror) * returned * gain) * absorbed**2
    image = linear(tintype, traced(objects, FRONT, 16))
    assert image[..., :3].mean((0, 1)) == pytest.approx(passed, rel=0.02)


@pytest.mark.parametrize("gap", [0, 2e-6, 2e-5, 1e-3])
def test_a_ball_just_beneath_glass_returns_all_light(tintype: Tintype, gap: float) -> None:
    ball = {"type": "sphere", "segments": 64}
    objects = [matte(1, mesh=ball), {"mesh": ball | {"radius": 0.5 + gap}, "material": "glass"}]
    image = linear(tintype, traced(objects, FRONT | {"height": 0.6}, 24, environment={"color": 1}))
    assert image[..., 0].mean() == pytest.approx(1, abs=0.03)


def test_no_light_slips_through_a_floor_that_glass_stands_on(tintype: Tintype) -> None:
    objects = [
        matte(0.5, mesh={"type": "plane", "size": 50}),
        {"mesh": "box", "position": [0, 0.5, 0], "material": "glass"},
        {"mesh": "plane", "position": [1.2, 0, 0], "material": {"transmission": 1}},
        {"mesh": {"type": "plane", "size": 9}, "position": [0, -1, 0], "material": {"emissive": 1}},
    ]
    assert linear(tintype, traced(objects, {"position": [1, 3, 2]}), warns=True)[..., :3].max() == 0


def test_a_lamp_in_a_bulb_lights_the_floor(tintype: Tintype) -> None:
    lamp = {"type": "point", "position": [0, 1, 0]}
    bulb = {"mesh": {"type": "sphere", "segments": 128}, "scale": 0.2, "position": [0, 1, 0], "material": "glass"}
    bare = linear(tintype, floor_under([], lights=[lamp]))[..., 0]
    assert linear(tintype, floor_under([bulb], lights=[lamp]))[..., 0].mean() == pytest.approx(bare.mean(), rel=0.05)


@pytest.mark.parametrize("trace", [True, False])
def test_a_volume_absorbs_diffusely_transmitted_light(tintype: Tintype, trace: bool) -> None:
    color = np.array([0.9, 0.5, 0.2])
    volume = {"thickness": 0.2, "attenuation_color": color, "attenuation_distance": 0.1}
    leaf = {"mesh": "quad", "material": {"specular": 0, "diffuse_transmission": 1} | volume}
    scene = traced([leaf], FRONT, 8, lights=[SUN | {"direction": [0, 0, 1]}], trace=trace)
    assert linear(tintype, scene)[4, 4, :3] == pytest.approx(color**2, rel=0.01)
