from typing import Any

import numpy as np
import pytest
from support.program import Tintype
from support.scenes import assert_levels, flat_view, quad, random_image, to_linear, to_srgb, unlit


def neutral(color: np.ndarray) -> np.ndarray:
    low = color.min()
    color = color - (low - 6.25 * low * low if low < 0.08 else 0.04)
    peak = color.max()
    if peak < 0.76:
        return color
    new_peak = 1 - 0.24**2 / (peak + 0.24 - 0.76)
    share = 1 - 1 / (0.15 * (peak - new_peak) + 1)
    return color * new_peak / peak * (1 - share) + new_peak * share


def mapped(tintype: Tintype, color: Any, *effects: Any) -> np.ndarray:
    return tintype.render(flat_view([quad(unlit(color))], 4, effects=list(effects)))[0, 0]


@pytest.mark.parametrize("color", [[0.02, 0.03, 0.2], [0.3, 0.5, 0.1], [4, 1, 0.2]])
def test_tone_curves_follow_their_formulas(tintype: Tintype, color: Any) -> None:
    light = np.array(color)
    assert_levels(mapped(tintype, color, "tonemap"), to_srgb(neutral(light)))
    assert_levels(
        mapped(tintype, color, {"type": "tonemap", "curve": "reinhard", "exposure": 1}),
        to_srgb(2 * light / (1 + 2 * light)),
    )


@pytest.mark.parametrize("grey", [0.02, 0.18, 1, 8])
def test_filmic_curves_on_greys(tintype: Tintype, grey: float) -> None:
    v = grey / 0.6
    aces = (v * (v + 0.0245786) - 0.000090537) / (v * (0.983729 * v + 0.432951) + 0.238081)
    agx = np.polyval([15.5, -40.14, 31.96, -6.868, 0.4298, 0.1191, -0.00232], (np.log2(grey / 0.18) + 10) / 16.5) ** 2.2
    assert_levels(mapped(tintype, grey, {"type": "tonemap", "curve": "aces"}), to_srgb(aces))
    assert_levels(mapped(tintype, grey, {"type": "tonemap", "curve": "agx"}), to_srgb(agx))


def test_grayscale_works_on_display_values(tintype: Tintype) -> None:
    assert_levels(mapped(tintype, "#c86432", "grayscale"), 0.299 * 200 + 0.587 * 100 + 0.114 * 50)


@pytest.mark.parametrize("samples", [1, 7])
def test_the_background_is_exact_under_fog_and_tone_mapping(tintype: Tintype, samples: int) -> None:
    scene = flat_view([quad("pbr", scale=0.5)], 8, samples, background="#fe0180", fog={"color": 1}, effects=["tonemap"])
    assert_levels(tintype.render(scene)[0], [254, 1, 128, 255], 0)


def test_effects_after_the_background_change_it(tintype: Tintype) -> None:
    for effects in [["grayscale"], ["tonemap", "grayscale"]]:
        assert_levels(tintype.render(flat_view([], background="#ff0000", effects=effects)), 0.299 * 255)
    assert_levels(tintype.render(flat_view([], background="#ff0000", effects=["grayscale", "tonemap"])), [255, 0, 0], 0)


def test_a_background_image_is_exact_and_cropped_to_cover(tintype: Tintype) -> None:
    pixels = random_image(16, 24)
    tintype.write("photo.png", pixels)
    scene = flat_view([], background={"type": "image", "file": "photo.png"}, effects=["tonemap"])
    assert_levels(tintype.render(scene), pixels[:, 4:20], 0)
    halved = to_linear(pixels).reshape(16, 12, 2, 3).mean(2)
    assert_levels(tintype.render(scene, "--size", "12x16", "--set", "/background/fit=stretch"), to_srgb(halved))


def test_edges_on_a_transparent_background_keep_their_colour(tintype: Tintype) -> None:
    scene = flat_view([{"mesh": "sphere", "material": unlit("#ff8020")}], 32, 16, background="transparent")
    image = tintype.render(scene)
    assert len(np.unique(image[..., 3])) > 8
    assert_levels(image[image[..., 3] > 0], [255, 128, 32], 0)


def test_dither_keeps_the_mean_and_exact_levels(tintype: Tintype) -> None:
    between = tintype.render(flat_view([], 64, background=float(to_linear(100.3))), "--set", "/image/dither=true")
    assert set(np.unique(between[..., 0])) == {100, 101}
    assert between[..., 0].mean() == pytest.approx(100.3, abs=0.02)
    assert_levels(tintype.render(flat_view([], 64, background="#646464"), "--set", "/image/dither=true"), 100, 0)
