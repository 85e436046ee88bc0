"""Effects against their formulas."""

from typing import Any

import numpy as np
import pytest
from support.exr import read_exr
from support.program import Scene, Tintype
from support.rays import away_from_edges, face_labels, see
from support.scenes import assert_levels, flat_points, flat_view, quad, to_linear, unlit


def linear_image(tintype: Tintype, scene: Scene) -> np.ndarray:
    tintype.run("render", tintype.write("a.json", scene), "-o", "a.exr")
    return read_exr(tintype.folder / "a.exr")


def corner(effect: Any) -> Scene:
    material = unlit(0.5)
    return {
        "image": {"width": 160, "height": 120, "samples": 1},
        "background": "#808080",
        "camera": {"position": [2, 3, 4], "target": [0, 0, 0]},
        "objects": [
            {"mesh": {"type": "plane", "size": 5}, "material": material},
            {"mesh": "box", "position": [0, 0.5, 0], "material": material},
        ],
        "effects": [effect] if effect else [],
    }


@pytest.mark.parametrize(
    ("effect", "levels"),
    [
        ("sepia", np.array([[0.393, 0.769, 0.189], [0.349, 0.686, 0.168], [0.272, 0.534, 0.131]]) @ [128, 64, 32]),
        ({"type": "color_shift", "shift": [0.2, 0, -0.2]}, [179, 64, 0]),
        ({"type": "lut", "file": "swap.cube"}, [32, 64, 128]),
    ],
)
def test_effects_on_display_values(tintype: Tintype, effect: Any, levels: Any) -> None:
    tintype.write("swap.cube", "LUT_3D_SIZE 2\r\n" + "".join(f"{b} {g} {r}\r\n" for b, g, r in np.ndindex(2, 2, 2)))
    assert_levels(tintype.render(flat_view([quad(unlit("#804020"))], effects=[effect])), levels)


@pytest.mark.parametrize("size", [64, 256])
def test_blur_is_a_gaussian_that_scales_with_the_image(tintype: Tintype, size: int) -> None:
    scene = flat_view([quad(unlit(), scale=[1 / 32, 2, 1])], size, effects=[{"type": "blur", "radius": 0.05}])
    row, x = linear_image(tintype, scene)[size // 2, :, 0], flat_points(size)[0, :, 0]
    assert row.mean() == pytest.approx(1 / 32, rel=0.01)
    assert np.sqrt(np.average(x**2, weights=row)) == pytest.approx(0.05, rel=0.05)


def test_blur_leaves_no_dark_rim_on_a_transparent_background(tintype: Tintype) -> None:
    image = tintype.render(
        flat_view([quad(unlit([1, 0, 0]), scale=0.5)], 64, background="transparent", effects=["blur"])
    )
    assert np.any((image[..., 3] > 0) & (image[..., 3] < 255))
    assert_levels(image[image[..., 3] > 0], [255, 0, 0])


@pytest.mark.parametrize("level", [0.4, 9])
def test_bloom_spreads_the_light_above_its_threshold(tintype: Tintype, level: float) -> None:
    effect = {"type": "bloom", "threshold": 1, "intensity": 0.5, "radius": 0.02}
    image = linear_image(tintype, flat_view([quad(unlit(level), scale=1 / 16)], 128, effects=[effect]))[..., 0]
    assert image.mean() * 256 == pytest.approx(level + 0.5 * max(level - 1, 0), rel=0.05)
    assert (image[64, 72] > 0) == (level > 1)


def test_a_vignette_falls_with_the_radius(tintype: Tintype) -> None:
    image = to_linear(tintype.render(flat_view([quad(unlit())], 65, effects=[{"type": "vignette", "strength": 0.5}])))
    diagonal = image[..., 0].diagonal()[:33]
    assert np.all(np.diff(diagonal) >= 0)
    assert diagonal[[0, -1]] == pytest.approx([0.5, 1], abs=0.02)


def test_fxaa_comes_closer_to_many_samples(tintype: Tintype) -> None:
    scene = flat_view([quad(unlit(), scale=0.7, rotation=[0, 0, 8])], 64)
    truth = tintype.render(scene, "--samples", 64)
    errors = [np.mean((tintype.render(scene | {"effects": effects}) - truth) ** 2) for effects in ([], ["fxaa"])]
    assert errors[1] < 0.7 * errors[0]


def test_outlines_lie_on_edges_and_nowhere_else(tintype: Tintype) -> None:
    scene = corner({"type": "outline", "width": 0.017})
    labels, changed = face_labels(see(scene)), tintype.render(scene)[..., 0] < 120
    assert not changed[away_from_edges(labels, 2)].any()
    assert (changed[:, 1:] | changed[:, :-1])[labels[:, 1:] != labels[:, :-1]].mean() > 0.95


def test_ambient_occlusion_darkens_creases_and_spares_open_ground(tintype: Tintype) -> None:
    scene = corner({"type": "ambient_occlusion", "radius": 0.4})
    hits = see(scene)
    share = to_linear(tintype.render(scene)[..., 0]) / 0.5
    gap = np.where(hits.number == 1, np.abs(hits.position[..., [0, 2]]).max(-1) - 0.5, np.nan)
    assert share[(gap < 0.05) & (hits.position[..., 2] > 0.5)].mean() < 0.85
    assert share[(gap > 0.6) & away_from_edges(hits.number)].min() > 0.97


def test_heat_moves_pixels_no_farther_than_its_strength(tintype: Tintype) -> None:
    scene = flat_view(
        [quad(unlit(), position=[0.5, 0, 0])], 100, effects=[{"type": "heat_distortion", "strength": 0.03}]
    )
    edges = [100 - to_linear(tintype.render(scene, "--time", time)[5:-5, :, 0]).sum(1) for time in (0, 1)]
    assert 0.5 < np.abs(edges[0] - 50).max() <= 3.1
    assert np.abs(edges[0] - edges[1]).max() > 0.5


def test_caustics_light_only_what_lies_below_the_level(tintype: Tintype) -> None:
    scene = corner({"type": "caustics", "level": 0.5})
    hits = see(scene)
    change = tintype.render(scene)[..., 0] - tintype.render(corner(None))[..., 0]
    assert not change[away_from_edges(face_labels(hits)) & ((hits.position[..., 1] > 0.6) | (hits.number == 0))].any()
    assert change[hits.number == 1].std() > 5


@pytest.mark.parametrize("curve", ["neutral", "aces", "agx", "reinhard"])
def test_the_faintest_glow_leaves_the_background_as_it_is(tintype: Tintype, curve: str) -> None:
    effects = [{"type": "bloom", "intensity": 1e-36}, {"type": "tonemap", "curve": curve}]
    image = tintype.render(flat_view([quad(unlit([2, 0, 0]), scale=0.1)], 64, background="#808080", effects=effects))
    assert_levels(image[:28], 128)


def test_a_shadow_catcher_gets_no_outline(tintype: Tintype) -> None:
    lights = [{"type": "directional", "direction": [0, 0, -1], "shadow": True}]
    ball = {"mesh": "sphere", "scale": 0.3, "position": [0, 0, 1]}
    alone, caught = (
        tintype.render(flat_view(objects, 64, lights=lights, background=1, effects=["outline"]))
        for objects in ([ball], [ball, quad("shadow_catcher", scale=0.8)])
    )
    assert_levels(caught[:16], alone[:16])
