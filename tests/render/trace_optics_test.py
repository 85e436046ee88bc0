"""Traced mirrors, glass and translucency, against the laws of optics."""

from typing import Any

import numpy as np
import pytest
from support.program import Tintype
from support.scenes import unlit
from support.traced import assert_close, floor_points, floor_under, linear, matte, traced

BALL = {"type": "sphere", "segments": 256}
FRONT = {"type": "orthographic", "height": 0.2, "position": [0, 0, 5], "target": [0, 0, 0]}
SUN = {"type": "directional", "direction": [0, -1, 0]}


def focal_length(ior: float, radius: float = 0.5) -> float:
    """From the centre of a ball."""
    return ior * radius / (2 * (ior - 1))


@pytest.mark.parametrize("ior", [1.3, 1.5, 1.8])
def test_parallel_rays_through_a_ball_meet_at_its_focus(tintype: Tintype, ior: float) -> None:
    def share_that_sees_a_dot(distance: float) -> float:
        dot = {"mesh": "quad", "scale": 0.006, "position": [0, 0, -distance], "material": unlit()}
        ball = {"mesh": BALL, "material": {"type": "glass", "ior": ior}}
        return (linear(tintype, traced([ball, dot], FRONT, 24), warns=True)[..., 0] > 0.5).mean()

    assert share_that_sees_a_dot(focal_length(ior) * 0.995) > 0.95
    assert share_that_sees_a_dot(focal_length(ior) * 0.92) < 0.3
    assert share_that_sees_a_dot(focal_length(ior) * 1.08) < 0.3


def test_a_ball_gathers_sunlight_at_its_focus(tintype: Tintype) -> None:
    def floor_below(height: float) -> np.ndarray:
        ball = {"mesh": BALL, "position": [0, height, 0], "material": "glass"}
        scene = floor_under([ball], lights=[SUN], trace={"bounces": 1})
        scene["objects"][0]["material"]["color"] = 0.01
        return (
            linear(tintype, scene, "--set", "/camera/height=0.04", "--set", "/camera/position=[0,0.001,0]")[..., 0]
            * 100
        )

    peaks = [floor_below(focal_length(1.5) * factor)[22:26, 22:26].mean() for factor in (0.75, 0.98, 1.25)]
    assert peaks[1] > 200
    assert peaks[1] > 8 * max(peaks[0], peaks[2])
    # Away from the focus, the beam has widened by its distance from there, and has crossed two surfaces.
    assert peaks[2] == pytest.approx(0.96**2 / 0.25**2, rel=0.15)


def test_a_mirror_throws_sunlight_on_the_floor(tintype: Tintype) -> None:
    mirror = {"mesh": "quad", "position": [0, 1, -1], "material": {"type": "mirror", "color": 0.5}}
    scene = floor_under([mirror], lights=[SUN | {"direction": [0, -1, -1]}])
    scene["objects"][0]["material"]["color"] = 0.1
    light = linear(tintype, scene)[..., 0] / (0.1 * np.sqrt(0.5))
    within = np.abs(floor_points()).max(-1)
    assert light[within < 0.4].mean() == pytest.approx(1.5, rel=0.03)
    assert light[(within > 0.65) & (floor_points()[..., 2] > -0.9)].mean() == pytest.approx(1, rel=0.03)


@pytest.mark.parametrize("angle", [0, 50])
def test_glass_absorbs_along_the_refracted_path(tintype: Tintype, angle: float) -> None:
    def through(**more: Any) -> np.ndarray:
        material = {"transmission": 1, "thickness": 7, "roughness": 0} | more
        slab = {"mesh": "box", "scale": [5, 5, 0.4], "rotation": [0, angle, 0], "material": material}
        wall = {"mesh": "quad", "scale": 9, "position": [0, 0, -3], "material": unlit()}
        return linear(tintype, traced([slab, wall], FRONT, 16))[..., :3].mean((0, 1))

    color = np.array([0.9, 0.5, 0.2])
    length = 0.4 / np.cos(np.arcsin(np.sin(np.radians(angle)) / 1.5))
    ratio = through(attenuation_color=color, attenuation_distance=0.5) / through()
    assert ratio == pytest.approx(color ** (length / 0.5), rel=0.03)


def test_a_slab_shifts_what_lies_behind_it(tintype: Tintype) -> None:
    slab = {"mesh": "box", "scale": [2, 2, 0.2], "rotation": [0, 45, 0], "material": "glass"}
    stripe = {"mesh": "quad", "scale": [0.01, 1, 1], "position": [0, 0, -2], "material": unlit()}
    row = linear(tintype, traced([slab, stripe], FRONT, 64))[..., 0].mean(0)
    inner = np.arcsin(np.sin(np.pi / 4) / 1.5)
    found = np.average((np.arange(64) + 0.5) / 64 - 0.5, weights=row * (row > 0.1)) * 0.2
    assert abs(found) == pytest.approx(0.2 * np.sin(np.pi / 4 - inner) / np.cos(inner), abs=0.002)


@pytest.mark.parametrize("size", [0, 20])
@pytest.mark.parametrize(
    ("pane", "passing"),
    [
        (
            {"mesh": {"type": "box", "size": [9, 0.01, 9]}, "material": {"type": "glass", "color": [1, 0.5, 0]}},
            [0.92, 0.46, 0],
        ),
        ({"mesh": {"type": "plane", "size": 9}, "material": {"type": "glass", "roughness": 0.5}}, [0.96] * 3),
        ({"mesh": {"type": "plane", "size": 9}, "material": {"color": 0, "opacity": 0.3}}, [0.7] * 3),
    ],
    ids=["window", "frosted sheet", "translucent"],
)
def test_sunlight_passes_a_pane_once(tintype: Tintype, pane: Any, passing: Any, size: float) -> None:
    scene = floor_under([pane | {"position": [0, 1, 0]}], lights=[SUN | {"size": size}], size=16)
    scene["objects"][0]["material"]["color"] = 0.1
    assert linear(tintype, scene)[..., :3].mean((0, 1)) * 10 == pytest.approx(passing, abs=0.015)


def test_a_cut_out_casts_its_shape(tintype: Tintype) -> None:
    alpha = np.kron([[255, 0], [0, 255]], np.ones((32, 32)))
    tintype.write("holes.png", np.dstack([alpha * 0] * 3 + [alpha]))
    material = {"texture": "holes.png", "alpha_mode": "mask", "specular": 0}
    image = linear(
        tintype,
        floor_under(
            [{"mesh": {"type": "plane", "size": 4}, "position": [0, 1, 0], "material": material}], lights=[SUN]
        ),
    )
    assert image[[12, 12, 36, 36], [12, 36, 12, 36], 0] == pytest.approx([0, 1, 1, 0], abs=0.001)


def test_every_translucent_layer_has_its_own_shadow(tintype: Tintype) -> None:
    layers = [
        {
            "mesh": {"type": "plane", "size": 9},
            "position": [0, 0.01 * (i + 1), 0],
            "material": {"color": 0.1, "specular": 0, "opacity": 0.2},
        }
        for i in range(12)
    ]
    scene = floor_under(layers, lights=[SUN], size=8, trace={"bounces": 0})
    image = linear(tintype, scene, "--set", "/camera/position=[0,1,0]")
    assert image[..., 0].mean() == pytest.approx(sum(0.1 * 0.2 * 0.8 ** (2 * i) for i in range(12)) + 0.8**24, rel=0.05)


@pytest.mark.parametrize(
    "fog", [None, {"density": 0.2, "color": [0.2, 0.3, 0.4], "distance": "radial"}], ids=["clear", "fog"]
)
def test_a_polished_metal_agrees_with_a_mirror(tintype: Tintype, fog: Any) -> None:
    def picture(material: Any, trace: bool) -> np.ndarray:
        objects = [
            {"mesh": "quad", "scale": 9, "position": [0, 0, -1], "material": material},
            {
                "mesh": "box",
                "position": [0.8, 0, 0.5],
                "rotation": [20, 30, 0],
                "material": unlit(texture={"type": "checker", "squares": 2}),
            },
            {"mesh": "torus", "position": [-0.8, 0, 0], "material": unlit([1, 0.3, 0])},
        ]
        scene = traced(objects, {"position": [0.5, 2, 3]}, 64, environment={"color": 0.3}, trace=trace)
        return linear(tintype, scene | ({"fog": fog} if fog else {}), "--samples", 16)

    drawn = picture("mirror", False)
    assert np.abs(picture("mirror", True) - drawn).mean() < 0.003
    if not fog:  # A metal is fogged itself, even where it shows the sky.
        assert np.abs(picture({"metallic": 1, "roughness": 0}, True) - drawn).mean() < 0.003


def test_a_shadow_catcher_holds_the_contact_shadow(tintype: Tintype) -> None:
    scene = floor_under([matte(0.8, mesh=BALL, position=[0, 0.6, 0])], environment={"color": 1})
    scene["objects"][0]["material"] = "shadow_catcher"
    image = linear(tintype, scene)
    assert image[..., :3].max() == 0
    distance = np.linalg.norm(floor_points() - [0, 0.6, 0], axis=-1)
    assert_close(image[..., 3], 0.5**2 * 0.6 / distance**3, 0.015, 0.12)


def test_a_shadow_catcher_darkens_the_sky_behind_it(tintype: Tintype) -> None:
    scene = floor_under(
        [matte(0, mesh="plane", position=[0, 1, 0])], environment={"color": 0.5}, lights=[SUN | {"intensity": 50}]
    )
    scene["objects"][0]["material"] = "shadow_catcher"
    image = linear(tintype, scene | {"background": "environment"})
    assert image[24, 24] == pytest.approx([0, 0, 0, 1], abs=0.01)
    assert image[2, 2] == pytest.approx([0.5, 0.5, 0.5, 1], abs=0.01)


@pytest.mark.parametrize("mesh", ["quad", "sphere"])
def test_a_background_colour_shows_through_glass(tintype: Tintype, mesh: str) -> None:
    image = linear(tintype, traced([{"mesh": mesh, "material": "glass"}], FRONT, 8, background=[0, 0.5, 1]), warns=True)
    assert image[4, 4, :3] == pytest.approx([0, 0.47, 0.94], abs=0.04)
