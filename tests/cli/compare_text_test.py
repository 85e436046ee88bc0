"""A changed digit in small text, which is not much more than noise."""

import functools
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


def page(style: Any, digit: int, place: int, shift: float = 0, smooth: bool = True, height: int = 96) -> np.ndarray:
    """Text above discs without anti-aliasing. A shift blends smooth text, and flips pixels of the discs."""
    font, size, ink, paper = style
    mask = Image.new("L", (160, height))
    draw = ImageDraw.Draw(mask)
    draw.fontmode = "L" if smooth else "1"
    draw.text((4 + place % 8, 2 + place // 8), f"Total 1,2{digit}0.50\nOn Monday", 255, ImageFont.truetype(font, size))
    image = Image.new("RGB", mask.size, paper)
    sampling = Image.BILINEAR if smooth else Image.NEAREST
    image.paste(ink, mask=mask.transform(mask.size, Image.AFFINE, (1, 0, shift, 0, 1, 0), sampling))
    pixels = np.array(image)
    y, x = np.mgrid[96 - height : 96, :160]
    pixels[np.hypot((x + shift) % 51.3 - 25, y + shift - 68.2) < 23.4] = [220, 60, 50]
    return pixels


def records(tintype: Tintype, pairs: list[tuple[np.ndarray, np.ndarray]], *options: Any) -> list[Any]:
    for number, pair in enumerate(pairs):
        for folder, pixels in zip("ab", pair, strict=True):
            tintype.write(f"{folder}/{number:02}.png", pixels)
    found = tintype.run("compare", "a", "b", "--json", *options, status=None).lines()
    assert len(found) == len(pairs)
    return found


@pytest.mark.parametrize(("smooth", "height"), [(True, 96), (False, 128)])
@pytest.mark.parametrize("shift", [0, 1 / 16])
@pytest.mark.parametrize("style", STYLES)
def test_every_changed_digit_fails(tintype: Tintype, style: Any, shift: float, smooth: bool, height: int) -> None:
    """Without anti-aliasing, that holds only if the noise is further away. Close to it, a few digits pass."""
    digits = list(itertools.combinations(range(10), 2))
    draw = functools.partial(page, style, smooth=smooth, height=height)
    found = records(tintype, [(draw(a, i), draw(b, i, shift)) for i, (a, b) in enumerate(digits)])
    assert [pair for pair, record in zip(digits, found, strict=True) if record["same"]] == []
    assert all(region["y"] < 32 for record in found for region in record["regions"])


def strokes(*rows: str) -> np.ndarray:
    pixels = np.full((48, 48, 3), 255)
    pixels[20 : 20 + len(rows), 20 : 20 + len(rows[0])][np.array([list(row) for row in rows]) == "#"] = 0
    return pixels


def test_two_flips_fail_only_if_they_open_or_divide_a_counter(tintype: Tintype) -> None:
    zero = strokes(".##.", "#..#", "#..#", "#..#", ".##.")
    eight = strokes(".##.", "#..#", "####", "#..#", ".##.")
    opened = strokes(".##.", "#...", "#...", "#..#", ".##.")
    bolder = strokes("###.", "#..#", "#..#", "#..#", ".###")
    found = records(tintype, [(zero, eight), (eight, zero), (zero, opened), (zero, bolder)])
    assert [record["differing_pixels"] for record in found] == [2, 2, 2, 2]
    assert [record["rules"] for record in found] == [["spot"], ["spot"], ["spot"], []]


def test_a_digit_fails_if_it_moves_the_rest_of_its_line(tintype: Tintype) -> None:
    """A shift would explain each block of pixels."""
    rest = [".##...##...##.", "#..#.#..#.#..#", "#......#..####", "#..#..#...#...", ".##..####..##."]
    narrow = strokes(*(f"#.{row}." for row in rest))
    wide = strokes(*(f"{one}.{row}" for one, row in zip([".#", "##", ".#", ".#", ".#"], rest, strict=True)))
    for pixels, column in [(narrow, 0), (wide, 1)]:
        pixels[22, column] = 0  # The digit is not the only change.
    assert records(tintype, [(narrow, wide)])[0]["rules"] == ["spot"]


def test_a_changed_counter_fails_close_to_noise(tintype: Tintype) -> None:
    """A shift would explain nearly all of the pixels in which these digits differ."""
    pairs = [(page(style, 8, 44, 0, False), page(style, 9, 44, 1 / 16, False)) for style in STYLES]
    assert [record["rules"] for record in records(tintype, pairs)] == [["spot"]] * len(STYLES)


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


def test_a_point_or_a_diagonal_edge_may_move_amid_distant_noise(tintype: Tintype) -> None:
    pairs = []
    for offset in range(8):
        before, after = np.zeros((2, 2, 128, 128, 3))
        y, x = np.mgrid[:128, :128]
        before[0, 16 + offset : 18 + offset, 20:22] = after[0, 17 + offset : 19 + offset, 20:22] = 255
        before[1, y > x] = after[1, (y > x) | ((y == x) & (abs(y - 20 - offset) < 8))] = 255
        before[:, 100, 120] = after[:, 100, 121] = 255
        pairs += zip(before, after, strict=True)
    assert [i for i, record in enumerate(records(tintype, pairs)) if not record["same"]] == []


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
