"""`tintype compare` on animations, pages and surfaces, and on what files say about their orientation and colours."""

import io
import struct
import zlib
from typing import Any

import numpy as np
import pytest
from PIL import GifImagePlugin, Image, ImageOps
from support.models import encoded
from support.program import Tintype
from support.scenes import random_image

ANIMATED = ["GIF", "PNG", "WEBP"]
COLORS = np.array([[0, 0, 0, 0], [255, 0, 0, 255], [0, 255, 0, 255], [0, 0, 255, 255]])


def bar(place: int) -> np.ndarray:
    pixels = np.full((24, 48, 3), 40)
    pixels[4:20, 5 * place : 5 * place + 4] = [250, 200, 0]
    return pixels


def movie(kind: str, frames: list[Any], duration: Any = 100, loop: int = 0) -> bytes:
    """A frame is its pixels, or the place of a bar."""
    first, *rest = (Image.fromarray(np.uint8(bar(f) if isinstance(f, int) else f)) for f in frames)
    file = io.BytesIO()
    first.save(file, kind, save_all=True, append_images=rest, duration=duration, loop=loop, lossless=True)
    return file.getvalue()


def verdict(tintype: Tintype, expected: Any, actual: Any, status: int, *options: Any) -> str:
    """The status must not depend on the order of the files."""
    tintype.write("a.png", expected)
    tintype.write("b.png", actual)
    tintype.run("compare", "b.png", "a.png", *options, status=status)
    result = tintype.run("compare", "a.png", "b.png", *options, status=status)
    return (result.out + result.err).strip()


def chunk(kind: bytes, data: bytes) -> bytes:
    return struct.pack(">I", len(data)) + kind + data + struct.pack(">I", zlib.crc32(kind + data))


def png_rows(pixels: Any, depth: int) -> bytes:
    return zlib.compress(b"".join(b"\0" + row.astype(f">u{depth // 8}").tobytes() for row in pixels))


def png(size: tuple[int, int], depth: int, chunks: bytes) -> bytes:
    header = chunk(b"IHDR", struct.pack(">IIBBxxx", size[1], size[0], depth, 6))
    return b"\x89PNG\r\n\x1a\n" + header + chunks + chunk(b"IEND", b"")


def apng(parts: list[tuple[Any, int, int, int, int]], depth: int = 8, delay: int = 10) -> bytes:
    """Each part is pixels, x, y, disposal and blending. The 16x16 default image is white, and is no frame."""
    chunks = chunk(b"acTL", struct.pack(">II", len(parts), 0))
    chunks += chunk(b"IDAT", png_rows(np.full((16, 16, 4), 255), depth))
    for i, (pixels, x, y, disposal, blending) in enumerate(parts):
        chunks += chunk(
            b"fcTL", struct.pack(">5IHHBB", 2 * i, *pixels.shape[1::-1], x, y, delay, 0, disposal, blending)
        )
        chunks += chunk(b"fdAT", struct.pack(">I", 2 * i + 1) + png_rows(pixels * (257 if depth == 16 else 1), depth))
    return png((16, 16), depth, chunks)


@pytest.mark.parametrize("kind", [*ANIMATED, "TIFF"])
def test_the_first_frame_that_differs_is_named(tintype: Tintype, kind: str) -> None:
    expected = movie(kind, [0, 1, 2, 3, 4])
    assert verdict(tintype, expected, movie("PNG", [0, 1, 2, 3, 4]), 0) == "identical in all 5 frames"
    name = "frame 2 (page 3)" if kind == "TIFF" else "frame 2"
    assert verdict(tintype, expected, movie(kind, [0, 1, 7, 3, 8]), 1).startswith(f"{name}: patch")
    (record,) = tintype.run("compare", "a.png", "b.png", "--json", "--diff", "d.png", status=1).lines()
    assert (record["frame"], sorted(region["x"] for region in record["regions"])) == (2, [10, 35])
    assert tintype.image("d.png")[10, 36, 1] < 100 < tintype.image("d.png")[10, 22, 1]
    assert verdict(tintype, expected, movie(kind, [0, 1, 2, 3, 8]), 1).startswith("frame 4")
    assert "missing from the actual" in verdict(tintype, expected, movie(kind, [0, 1, 2]), 1)
    assert verdict(tintype, expected, bar(0), 1).startswith("frame 1")
    assert "damaged" in verdict(tintype, expected, expected[: len(expected) * 9 // 10 - 20], 2)


@pytest.mark.parametrize("kind", ANIMATED)
def test_timing_counts(tintype: Tintype, kind: str) -> None:
    expected = movie(kind, [0, 1, 2])
    late = verdict(tintype, expected, movie(kind, [0, 1, 2], [100, 110, 90]), 1)
    assert late == "frame 2: timing: it starts at 0.21 s, and was expected to at 0.2 s"
    assert "ends at 0.5 s" in verdict(tintype, expected, movie(kind, [0, 1, 2], [100, 100, 300]), 1)
    assert "timing" in verdict(tintype, expected, movie(kind, [0, 1, 2], 0), 1)
    assert "to play for ever" in verdict(tintype, expected, movie(kind, [0, 1, 2], loop=2), 1)
    assert verdict(tintype, expected, movie(kind, [0, 0, 2]), 1).startswith("frame 1: patch")


def test_what_an_encoder_may_do_is_no_change(tintype: Tintype) -> None:
    """It may merge equal frames, even into a still, and must round durations to its format's unit."""

    def unmerged(levels: list[int], delay: int = 10) -> bytes:
        return apng([(np.full((16, 16, 4), [v, v, v, 255]), 0, 0, 0, 0) for v in levels], delay=delay)

    dark, light = np.full((16, 16, 3), 50), np.full((16, 16, 3), 200)
    for kind in ANIMATED:
        verdict(tintype, unmerged([50, 50, 50, 200, 200]), movie(kind, [dark, light], [300, 200]), 0, "--tolerance", 0)
    verdict(tintype, unmerged([50, 51, 50, 200, 201]), movie("GIF", [dark, light], [300, 200]), 0)
    verdict(tintype, unmerged([50, 50, 200], 0), unmerged([50, 200], 0), 0)
    verdict(tintype, unmerged([50, 50]), dark, 0)
    verdict(tintype, movie("WEBP", [*range(8)], 33), movie("GIF", [*range(8)], [30, 40, 30, 30, 40, 30, 30, 40]), 0)


def walk(kind: str, duration: Any, count: int = 36) -> bytes:
    return movie(kind, [i % 9 for i in range(count)], duration)


@pytest.mark.parametrize(
    ("first", "second", "status"),
    [
        (("WEBP", 33), ("GIF", 40), 1),
        (("PNG", 33), ("GIF", 30), 1),
        (("PNG", 11), ("GIF", 20), 1),
        (("PNG", 17), ("WEBP", 20), 1),
        (("PNG", 33), ("WEBP", 34), 1),
        (("PNG", 41), ("GIF", 40), 1),
        (("PNG", 40), ("GIF", [40] * 34 + [50, 30]), 1),
        (("PNG", 33), ("GIF", [30] * 18 + [40] * 12 + [30] * 6), 1),
        (("PNG", 33), ("GIF", [30, 30, 40] * 12), 0),
        (("PNG", 33), ("WEBP", [33, 34, 33] * 12), 0),
        (("PNG", 17), ("WEBP", [17, 16, 17] * 12), 0),
    ],
)
def test_small_differences_in_timing_add_up(tintype: Tintype, first: Any, second: Any, status: int) -> None:
    assert ("timing" in verdict(tintype, walk(*first), walk(*second), status)) == bool(status)


@pytest.mark.parametrize("fps", [24, 24.9, 30, 60])
def test_our_gif_and_webp_of_one_sequence_match(tintype: Tintype, fps: float) -> None:
    """Every third frame repeats the one before."""
    body = "c = vec4(u_frame % 3 == 0, u_frame / 3 % 2, 0, 1);"
    tintype.write("s.frag", f"#version 330\nuniform int u_frame; out vec4 c; void main() {{ {body} }}")
    for name in ("s.gif", "s.webp"):
        tintype.run("render", "s.frag", "--size", "8x8", "--frames", "0:59", "--fps", fps, "-o", name)
    assert "identical in all 60 frames" in tintype.run("compare", "s.gif", "s.webp").out
    tintype.run("compare", "s.webp", "s.gif")


def gif(parts: list[tuple[Any, int, int, int]]) -> bytes:
    """Each part is indices into COLORS, x, y and disposal."""
    data = b"GIF89a" + struct.pack("<HHBBB", 16, 16, 0x81, 3, 0) + bytes(COLORS[:, :3].ravel().tolist())
    data += b"!\xff\x0bNETSCAPE2.0\3\1\0\0\0"
    for indices, x, y, disposal in parts:
        image = Image.fromarray(indices.astype(np.uint8), "P")
        data += b"".join(GifImagePlugin.getdata(image, (x, y), duration=100, transparency=0, disposal=disposal + 1))
    return data + b";"


def test_frames_are_composited(tintype: Tintype) -> None:
    holed = np.full((4, 4), 3)
    holed[1:3, 1:3] = 0
    parts = [(np.full((8, 16), 1), 0, 0, 0), (np.full((4, 4), 2), 2, 6, 2), (holed, 8, 2, 1), (holed, 12, 12, 0)]
    shown = np.zeros((4, 16, 16), int)
    shown[:, :8] = 1
    shown[1, 6:10, 2:6] = 2
    shown[2, 2:6, 8:12] = np.where(holed, holed, 1)
    shown[3, 2:6, 8:12] = 0
    shown[3, 12:, 12:] = holed
    expected = apng([(frame, 0, 0, 0, 0) for frame in COLORS[shown]])
    colored = [(COLORS[indices], x, y, disposal, 1) for indices, x, y, disposal in parts]
    for actual in [gif(parts), apng(colored), apng(colored, 16), movie("WEBP", list(COLORS[shown]))]:
        assert verdict(tintype, expected, actual, 0, "--tolerance", 0) == "identical in all 4 frames"

    assert "does not fit" in verdict(tintype, expected, gif([(holed, 13, 0, 0)]), 2)
    assert "does not fit" in verdict(tintype, expected, apng([(COLORS[holed], 0, 13, 0, 0)]), 2)


def test_a_translucent_frame_blends(tintype: Tintype) -> None:
    red, blue, both = (np.full((16, 16, 4), c) for c in [[255, 0, 0, 102], [0, 0, 255, 153], [54, 0, 201, 194]])
    blended = apng([(red, 0, 0, 0, 0), (blue, 0, 0, 0, 1)])
    verdict(tintype, blended, apng([(red, 0, 0, 0, 0), (both, 0, 0, 0, 0)]), 0, "--tolerance", 0)


def test_an_interlaced_gif(tintype: Tintype) -> None:
    rows = np.arange(21)[:, None].repeat(20, 1) * 12
    verdict(tintype, encoded(rows, "GIF", interlace=True), rows, 0, "--tolerance", 0)


def test_its_own_animations(tintype: Tintype) -> None:
    tintype.write("a.frag", "void mainImage(out vec4 c, vec2 p) { c = vec4(vec3(p.x < 60.0 * iTime), 1); }")
    for name in ["a.gif", "a.webp"]:
        tintype.run("render", "a.frag", "--size", "16x16", "--frames", "0:5", "--fps", 30, "-o", name)
    assert tintype.run("compare", "a.gif", "a.webp").out == "identical in all 6 frames\n"


def dds(surfaces: list[tuple[int, int]], levels: int, depth: int = 1, layers: int = 1, cube: bool = False) -> bytes:
    """Each surface is its side and its grey."""
    header = struct.pack("<7I44x2I4s20x5I", 124, 0x21007, 8, 8, 0, depth, levels, 32, 4, b"DX10", 0, 0, 0, 0, 0)
    header += struct.pack("<5I", 28, 4 if depth > 1 else 3, 4 * cube, layers, 0)
    return b"DDS " + header + b"".join(bytes([grey, grey, grey, 255]) * side**2 for side, grey in surfaces)


@pytest.mark.parametrize(
    ("sides", "layout", "changed", "name"),
    [
        ([8, 4] * 12, {"layers": 2, "cube": True}, 18, "frame 9 (layer 1, face -Y)"),
        ([8, 4] * 3, {"layers": 3}, 5, "frame 2 (layer 2, level 1)"),
        ([8] * 4 + [4] * 2, {"depth": 4}, 3, "frame 3 (slice 3)"),
        ([8] * 4 + [4] * 2, {"depth": 4}, 5, "frame 1 (slice 1, level 1)"),
        ([8, 4], {}, 1, "frame 0 (level 1)"),
    ],
)
def test_every_surface_of_a_dds(tintype: Tintype, sides: list[int], layout: Any, changed: int, name: str) -> None:
    surfaces = [(side, 8 * i) for i, side in enumerate(sides)]
    expected = dds(surfaces, 2, **layout)
    verdict(tintype, expected, dds([surface for surface in surfaces if surface[0] == 8], 1, **layout), 0)
    surfaces[changed] = (sides[changed], 255)
    assert verdict(tintype, expected, dds(surfaces, 2, **layout), 1).startswith(name + ":")
    assert "cut short" in verdict(tintype, expected, expected[:-1], 2)


def test_folders_pass_over_no_picture(tintype: Tintype) -> None:
    names = ["a.apng", "a.dds", "a.gif", "a.jfif", "a.TIF"]
    for folder, place in [("old", 0), ("new", 5)]:
        for name, kind in zip(names, ["PNG", "DDS", "GIF", "JPEG", "TIFF"], strict=True):
            tintype.write(f"{folder}/{name}", encoded(bar(place), kind))
        tintype.write(f"{folder}/notes.txt", folder)
    assert ": 5 failed" in tintype.run("compare", "old", "new", status=1).out
    unread = {"b.avif": b"\0\0\0\x1cftypavif", "b.jxl": b"\xff\x0a", "b.dng": encoded(bar(0), "TIFF")}
    unread["b.mpo"] = encoded(bar(0), "JPEG")
    for name, content in unread.items():
        tintype.write(f"old/{name}", content)
        tintype.write(f"new/{name}", content)
    errors = tintype.run("compare", "old", "new", status=2).err
    assert all(f"{name}: error: {name[1:]} images are not supported" in errors for name in unread)


@pytest.mark.parametrize("kind", ["JPEG", "PNG", "WEBP", "TIFF"])
def test_exif_orientation(tintype: Tintype, kind: str) -> None:
    stored = Image.fromarray(np.uint8(random_image(2, 3)[..., 0].repeat(8, 0).repeat(8, 1)))
    for orientation in range(1, 9):
        stored.getexif()[0x0112] = orientation
        turned = encoded(
            stored, kind, exif=stored.getexif(), lossless=True, **({"quality": 100} if kind == "JPEG" else {})
        )
        verdict(tintype, np.asarray(ImageOps.exif_transpose(stored)), turned, 0)


def to_signal(light: Any) -> Any:
    return np.where(light <= 0.0031308, 12.92 * light, 1.055 * light ** (1 / 2.4) - 0.055)


def pq(light: Any) -> Any:
    power = (light * 203 / 10000) ** 0.1593017578125
    return ((0.8359375 + 18.8515625 * power) / (1 + 18.6875 * power)) ** 78.84375


def hlg(light: Any) -> Any:
    shown = light * 0.203
    scene = shown * (shown @ [0.2627, 0.678, 0.0593])[..., None] ** (1 / 1.2 - 1)
    return np.where(scene <= 1 / 12, np.sqrt(3 * scene), 0.17883277 * np.log(abs(12 * scene - 0.28466892)) + 0.55991073)


TO_P3 = [[0.8225, 0.1775, 0], [0.0332, 0.9668, 0], [0.0171, 0.0724, 0.9105]]
TO_BT2020 = [[0.6274, 0.3293, 0.0433], [0.0691, 0.9195, 0.0114], [0.0164, 0.088, 0.8956]]


def tagged(signal: Any, codes: list[int], others: bytes = b"") -> bytes:
    pixels = np.dstack([signal, np.ones(signal.shape[:2])]) * 65535 + 0.5
    return png(signal.shape[:2], 16, others + chunk(b"cICP", bytes(codes)) + chunk(b"IDAT", png_rows(pixels, 16)))


@pytest.mark.parametrize(
    ("codes", "matrix", "curve"),
    [
        ([12, 13, 0, 1], TO_P3, to_signal),
        ([1, 8, 0, 1], np.eye(3), lambda light: light),
        ([9, 1, 0, 1], TO_BT2020, lambda light: 1.099 * light**0.45 - 0.099),
        ([1, 13, 0, 0], np.eye(3), lambda light: (16 + 219 * to_signal(light)) / 256),
        ([9, 16, 0, 1], TO_BT2020, pq),
        ([9, 18, 0, 1], TO_BT2020, hlg),
    ],
)
def test_cicp(tintype: Tintype, codes: list[int], matrix: Any, curve: Any) -> None:
    light = 0.03 + random_image(4, 4) / 270
    signal = curve(light @ np.transpose(matrix))
    overridden = chunk(b"gAMA", struct.pack(">I", 30_000))
    verdict(tintype, np.round(255 * to_signal(light)), tagged(signal, codes, overridden), 0, "--tolerance", 0.5)
    verdict(tintype, np.round(255 * signal), tagged(signal, codes), 1)


def test_cicp_keeps_highlights_and_ignores_unknown_codes(tintype: Tintype) -> None:
    white = np.ones((4, 4, 3))
    verdict(tintype, 255 * white, tagged(pq(2 * white), [9, 16, 0, 1]), 1)
    verdict(tintype, 102 * white, tagged(0.4 * white, [2, 8, 0, 1]), 0)
