"""`tintype compare` as a command. tests/compare covers the rule itself."""

import struct
import zlib

import numpy as np
import pytest
from PIL import Image
from support.batches import files_in
from support.program import Tintype


@pytest.fixture
def pair(tintype: Tintype) -> Tintype:
    pixels = np.full((48, 64, 3), 100)
    tintype.write("a.png", pixels)
    pixels[10:14, 20:24] = 200
    tintype.write("b.png", pixels)
    return tintype


def test_a_difference_is_measured_located_and_drawn(pair: Tintype) -> None:
    (record,) = pair.run("compare", "a.png", "b.png", "--json", "--diff", "new/d.png", status=1).lines()
    assert (record["same"], record["differing_pixels"], record["max_error"]) == (False, 16, 100)
    assert record["rules"]
    assert 0 < record["ssim"] < 1
    assert 25 < record["psnr"] < 35
    (region,) = record["regions"]
    assert region["x"] <= 20 < 24 <= region["x"] + region["width"] < 32
    assert region["y"] <= 10 < 14 <= region["y"] + region["height"] < 22
    difference = pair.image("new/d.png")
    assert (difference[12, 22] != difference[40, 50]).any()


def test_tolerance_and_ignored_regions(pair: Tintype) -> None:
    pair.run("compare", "a.png", "b.png", "--ignore", "20,10,4,4")
    pair.run("compare", "a.png", "b.png", "--ignore", "0,0,4,4", status=1)
    pair.run("compare", "a.png", "b.png", "--ignore", "1,1,2147483647,2147483647")
    nearly = np.full((48, 64, 3), 100)
    nearly[5, 5] = 101
    pair.write("c.png", nearly)
    pair.run("compare", "a.png", "c.png")
    pair.run("compare", "a.png", "c.png", "--tolerance", 0, status=1)


def test_the_kind_of_file_does_not_count(pair: Tintype) -> None:
    image = Image.open(pair.folder / "a.png")
    image.convert("L").save(pair.folder / "grey.png")
    image.quantize().save(pair.folder / "palette.png")
    image.save(pair.folder / "photo.jpg", quality=100)
    Image.fromarray(np.full((48, 64), 100 * 257, np.uint16)).save(pair.folder / "deep.png")
    for name in ["grey.png", "palette.png", "photo.jpg", "deep.png"]:
        assert pair.run("compare", "a.png", name).err == ""


@pytest.mark.parametrize("channels", [3, 4])
def test_each_png_filter_is_undone(tintype: Tintype, channels: int) -> None:
    """The pixels are noise and flat runs, and each filter follows each other."""
    random = np.random.default_rng(channels)
    pixels = random.integers(1, 256, (50, 45, channels))
    for y in range(1, 50):
        start, end = sorted(random.integers(0, 46, 2))
        pixels[y, start:end] = pixels[y - 1, start:end]
    left, above, corner = (
        np.pad(pixels, (*pad, (0, 0)))[:50, :45] for pad in [((0, 0), (1, 0)), ((1, 0), (0, 0)), ((1, 0), (1, 0))]
    )
    near = np.array([left, above, corner])
    paeth = np.take_along_axis(near, np.abs(left + above - corner - near).argmin(0)[None], 0)[0]
    predictions = [0 * left, left, above, (left + above) // 2, paeth]
    filters = [kind for first in range(5) for second in range(5) for kind in (first, second)]
    rows = b"".join(
        bytes([kind]) + (pixels - predictions[kind])[y].astype(np.uint8).tobytes() for y, kind in enumerate(filters)
    )
    header = struct.pack(">IIBBBBB", 45, 50, 8, 2 if channels == 3 else 6, 0, 0, 0)
    chunks = [b"IHDR" + header, b"IDAT" + zlib.compress(rows), b"IEND"]
    framed = (struct.pack(">I", len(chunk) - 4) + chunk + struct.pack(">I", zlib.crc32(chunk)) for chunk in chunks)
    tintype.write("filtered.png", b"\x89PNG\r\n\x1a\n" + b"".join(framed))
    tintype.run("compare", "filtered.png", tintype.write("plain.tiff", pixels), "--tolerance", 0)


def test_a_torn_jpeg_that_starts_with_fill_bytes_does_not_hang(pair: Tintype) -> None:
    Image.open(pair.folder / "a.png").save(pair.folder / "a.jpg")
    padded = b"\xff" * 7 + (pair.folder / "a.jpg").read_bytes()
    pair.run("compare", "a.jpg", pair.write("whole.jpg", padded))
    assert "damaged" in pair.run("compare", "a.jpg", pair.write("torn.jpg", padded[:-10]), status=2, timeout=60).err


def test_another_size_is_a_difference(pair: Tintype) -> None:
    pair.write("small.png", np.full((8, 8, 3), 100))
    assert "64x48" in pair.run("compare", "a.png", "small.png", "--diff", "d.png", status=1).out


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("a.png torn.png", "torn.png: error"),
        ("gone.png a.png", "gone.png: error"),
        (". gone", "gone: error: there is no folder"),
        ("a.png b.png --diff ./a.png", "nothing was overwritten"),
        ("a.png b.png --ignore 1,2,3", "X,Y,WIDTH,HEIGHT"),
        ("a.png b.png --ignore 0,0,64,48", "cover the whole 64x48 image"),
        ("a.png a.png --ignore 0,0,30,99 --ignore 30,0,99,99", "cover the whole 64x48 image"),
        ("a.png b.png --tolerance -1", "--tolerance"),
    ],
)
def test_bad_input_is_not_a_difference(pair: Tintype, arguments: str, message: str) -> None:
    pair.write("torn.png", (pair.folder / "a.png").read_bytes()[:-20])
    assert message in pair.run("compare", *arguments.split(), status=2).err


def test_folders_are_paired_by_name(pair: Tintype) -> None:
    a, b = ((pair.folder / name).read_bytes() for name in ["a.png", "b.png"])
    for name in ["old/same.png", "new/same.png", "old/sub/changed.png", "old/lost.png", "new/added.png"]:
        pair.write(name, a)
    pair.write("new/sub/changed.png", b)
    out = pair.run("compare", "old", "new", "--diff", "diffs", status=1).out
    for line in [
        "added.png: missing from old",
        "lost.png: missing from new",
        "FAILED sub/changed",
        "2 failed, 1 missing, 1 passed",
    ]:
        assert line in out
    assert files_in(pair.folder / "diffs") == ["sub/changed.png"]
    pair.write("new/added.png", b"")
    pair.write("old/added.png", a)
    records = pair.run("compare", "old", "new", "--json", status=2).lines()
    assert [record["same"] for record in records] == [False, False, True, False]
    pair.run("compare", "old", "old")
