"""A changed digit in small text, which is not much more than noise."""

import itertools
from typing import Any

import numpy as np
import pytest
from PIL import Image, ImageDraw, ImageFont
from support.program import Tintype

STYLES = [
    ("DejaVuSans.ttf", 11, "#1e1e1e", "white"),
    ("DejaVuSerif.ttf", 12, "#888888", "white"),
    ("DejaVuSansMono.ttf", 13, "#3fb950", "#161b22"),
    ("DejaVuSans-Bold.ttf", 14, "white", "#1a73e8"),
]


def page(style: Any, digit: int, place: int, shift: float = 0, smooth: bool = True) -> np.ndarray:
    """Text above discs without anti-aliasing. A shift blends the text, and flips pixels of the discs."""
    font, size, ink, paper = style
    mask = Image.new("L", (160, 96))
    draw = ImageDraw.Draw(mask)
    draw.fontmode = "L" if smooth else "1"
    draw.text((4 + place % 8, 2 + place // 8), f"Total 1,2{digit}0.50\nOn Monday", 255, ImageFont.truetype(font, size))
    image = Image.new("RGB", mask.size, paper)
    image.paste(ink, mask=mask.transform(mask.size, Image.AFFINE, (1, 0, shift, 0, 1, 0), Image.BILINEAR))
    pixels = np.array(image)
    y, x = np.mgrid[:96, :160]
    pixels[np.hypot((x + shift) % 51.3 - 25, y + shift - 68.2) < 23.4] = [220, 60, 50]
    return pixels


def records(tintype: Tintype, pairs: list[tuple[np.ndarray, np.ndarray]], *options: Any) -> list[Any]:
    for number, pair in enumerate(pairs):
        for folder, pixels in zip("ab", pair, strict=True):
            tintype.write(f"{folder}/{number:02}.png", pixels)
    found = tintype.run("compare", "a", "b", "--json", *options, status=None).lines()
    assert len(found) == len(pairs)
    return found


@pytest.mark.parametrize("shift", [0, 1 / 16])
@pytest.mark.parametrize("style", STYLES)
def test_every_changed_digit_fails(tintype: Tintype, style: Any, shift: float) -> None:
    digits = list(itertools.combinations(range(10), 2))
    found = records(tintype, [(page(style, a, i), page(style, b, i, shift)) for i, (a, b) in enumerate(digits)])
    assert [pair for pair, record in zip(digits, found, strict=True) if record["same"]] == []
    assert all(region["y"] < 32 for record in found for region in record["regions"])


def amounts(style: Any, sign: str, rows: int) -> np.ndarray:
    font, size, ink, paper = style
    image = Image.new("RGB", (160, 96), paper)
    draw, face = ImageDraw.Draw(image), ImageFont.truetype(font, size)
    for row in range(4):
        for x, text in [(4, "Total 12"), (73 + row, sign if row < rows else ","), (86, "80")]:
            draw.text((x, 4 + 20 * row), text, ink, face)
    return np.array(image)


@pytest.mark.parametrize("rows", [1, 4])
def test_changed_signs_and_separators_fail(tintype: Tintype, rows: int) -> None:
    signs = ["- ", ",.", ". ", ":."]
    pairs = [(amounts(style, a, rows), amounts(style, b, rows)) for style in STYLES for a, b in signs]
    assert [i for i, record in enumerate(records(tintype, pairs)) if record["same"]] == []


def test_specks_all_over_the_image_are_noise(tintype: Tintype) -> None:
    """Each point of a cloud moves by less than a pixel, in its own direction."""
    before, after = np.zeros((2, 128, 128, 3))
    for i, (y, x) in enumerate(itertools.product(range(4, 128, 16), repeat=2)):
        before[y, x : x + 2] = [[200], [60]]
        after[y, x : x + 2][:: 1 if i % 2 else -1] = [[20], [130]] if i % 2 else [[200], [0]]
        after[y + 1, x] = 90
    assert records(tintype, [(before, after)])[0]["same"]
    assert records(tintype, [(before[:16, :32], after[:16, :32])])[0]["rules"] == ["spot"]


def test_what_one_sample_does_passes_among_unchanged_text(tintype: Tintype) -> None:
    """A pixel of an edge flips, a point moves, and a needle is missed."""
    pairs = []
    for before, after in [([1, 1], [1, 0]), ([1, 0], [0, 1]), ([1, 1], [0, 0])]:
        pair = page(STYLES[0], 8, 0), page(STYLES[0], 8, 0)
        for pixels, values in zip(pair, (before, after), strict=True):
            pixels[20, 100:102] = 255 - 255 * np.array(values)[:, None]
        pairs.append(pair)
    assert all(record["same"] and record["max_error"] == 255 for record in records(tintype, pairs))


def test_the_noise_alone_passes(tintype: Tintype) -> None:
    found = records(tintype, [(page(style, 8, i), page(style, 8, i, 1 / 16)) for style in STYLES for i in [0, 11, 29]])
    assert all(record["same"] and record["max_error"] > 100 for record in found)


def test_a_straight_line_may_lose_a_sample_along_its_length(tintype: Tintype) -> None:
    pixels = np.zeros((64, 64, 3))
    pixels[16:32, 20] = 200
    fainter = pixels * 0.75
    fainter[16:32, 21] = 50
    needle = np.zeros((64, 64, 3))
    needle[16:22, 20] = 200
    assert all(record["same"] for record in records(tintype, [(pixels, fainter), (needle, 0 * needle)]))


@pytest.mark.parametrize("smooth", [True, False])
def test_the_digit_is_located_and_can_be_ignored_or_tolerated(tintype: Tintype, smooth: bool) -> None:
    pair = [page(STYLES[0], digit, 0, smooth=smooth) for digit in (8, 3 if smooth else 2)]
    (record,) = records(tintype, [(pair[0], pair[1])])
    rows, columns = np.nonzero((pair[0] != pair[1]).any(axis=2))
    (region,) = record["regions"]
    assert record["rules"] == ["spot"]
    assert columns.min() <= region["x"] < region["x"] + region["width"] <= columns.max() + 1
    tintype.run("compare", "a", "b", "--ignore", f"{columns.min()},{rows.min()},8,10")
    tintype.run("compare", "a", "b", "--tolerance", 10)
