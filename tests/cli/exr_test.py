"""OpenEXR files with layers, parts and windows: in `tintype compare`, and as images in a scene."""

import struct
from typing import Any

import numpy as np
import pytest
from support.exr import Part, write_deep_exr, write_exr
from support.program import Tintype

RED, GREEN, BLUE = (1, 0, 0), (0, 1, 0), (0, 0, 1)


def rgb(color: Any, layer: str = "") -> dict[str, Any]:
    return {f"{layer}.{letter}".lstrip("."): value for letter, value in zip("RGBA", color, strict=False)}


def with_block(ground: Any, value: Any, dtype: Any = np.float32) -> np.ndarray:
    values = np.full((32, 32), ground, dtype)
    values[8:12, 20:24] = value
    return values


def compare(tintype: Tintype, expected: list[Part], actual: list[Part], *options: Any, status: int = 1) -> Any:
    write_exr(tintype.folder / "a.exr", *expected)
    write_exr(tintype.folder / "b.exr", *actual)
    return tintype.run("compare", "a.exr", "b.exr", "--json", *options, status=status).lines()[0]


def place(record: Any) -> list[int]:
    return [record["regions"][0][key] for key in ["x", "y", "width", "height"]]


@pytest.mark.parametrize("tile", [0, 16])
@pytest.mark.parametrize(
    ("channel", "layer", "before", "after"),
    [
        ("View.Combined.G", "View.Combined", 0.5, 0.6),
        ("View.Combined.A", "View.Combined", 1, 0.9),
        ("View.AO.B", "View.AO", 0.5, 0.6),
        ("View.Normal.Z", "View.Normal.XYZ", 1, 0.97),
        ("Z", "Z", 0.001, 0.00103),
        ("id", "id", 5000, 5001),
        ("motion.u", "motion.u", 0, -1),
        ("CryptoObject00.R", "CryptoObject00.R", 1e-30, 2e-30),
    ],
)
def test_a_change_in_any_channel_is_found_named_and_drawn(
    tintype: Tintype, tile: int, channel: str, layer: str, before: float, after: float
) -> None:
    names = [*rgb("RGB", "View.AO"), *rgb("RGBA", "View.Combined"), *rgb("RGBA", "CryptoObject00"), "Z", "id"]
    channels = dict.fromkeys([*names, "View.Normal.X", "View.Normal.Y", "View.Normal.Z", "motion.u"], 0.5)
    expected = Part(channels | {channel: before}, tile=tile)
    record = compare(tintype, [expected], [Part(channels | {channel: with_block(before, after)})], "--diff", "d.png")
    assert (record["layer"], place(record)) == (layer, [20, 8, 4, 4])
    assert [entry["name"] for entry in record["layers"] if not entry["same"]] == [layer]
    assert tintype.run("compare", "a.exr", "b.exr", status=1).out.startswith(f'layer "{layer}": ')
    red, green = tintype.image("d.png")[9, 21, :2]
    assert red > green + 100
    assert tintype.run("compare", "a.exr", "a.exr").out.startswith("identical in all ")


@pytest.mark.parametrize(("before", "after"), [(7, 8), (2**31, 2**31 + 1), (5, 5 + 2**24), (2**32 - 1, 2**32 - 2)])
def test_integer_channels_keep_all_32_bits(tintype: Tintype, before: int, after: int) -> None:
    expected, actual = (Part({"object": with_block(before, value, np.uint32)}) for value in [before, after])
    assert place(compare(tintype, [expected], [actual])) == [20, 8, 4, 4]


def test_parts_are_paired_by_name(tintype: Tintype) -> None:
    first, second = Part(rgb(BLUE), "diffuse"), Part(rgb(RED), "specular")
    assert compare(tintype, [first, second], [first, Part(rgb(GREEN), "specular")])["layer"] == "specular"
    assert compare(tintype, [first, second], [second, first], status=0)["differing_pixels"] == 0
    together = Part(rgb(RED, "a") | rgb(BLUE, "b"))
    assert compare(tintype, [together], [Part(rgb(RED, "a"), "one"), Part(rgb(BLUE, "b"), "two")], status=0)["same"]
    left = Part(rgb(RED, "a"), "left")
    record = compare(tintype, [left, Part(rgb(RED, "a"), "right")], [left, Part(rgb(BLUE, "a"), "right")])
    assert record["layer"] == "right.a"


def test_a_layer_in_one_file_only_is_a_difference(tintype: Tintype) -> None:
    record = compare(tintype, [Part(rgb(RED) | {"Z": 0})], [Part(rgb(RED))], "--diff", "d.png")
    assert (record["layer"], record["rules"]) == ("Z", ["layer"])
    assert tintype.image("d.png").shape == (32, 32, 4)
    assert tintype.run("compare", "a.exr", "b.exr", status=1).out == 'layer "Z": missing from the actual image\n'
    assert "missing from the expected image" in tintype.run("compare", "b.exr", "a.exr", status=1).out
    assert compare(tintype, [Part(rgb((*RED, 1)))], [Part(rgb(RED))], status=0)["same"]


def test_every_failing_layer_is_named(tintype: Tintype) -> None:
    compare(tintype, [Part(rgb(RED) | rgb(RED, "a") | {"Z": 1})], [Part(rgb(BLUE) | rgb(RED, "a") | {"Z": 2})])
    out = tintype.run("compare", "a.exr", "b.exr", status=1).out
    assert out.startswith('layer "RGB": patch')
    assert out.splitlines()[0].endswith('; also different: "Z"')


def test_data_is_placed_in_the_display_window(tintype: Tintype) -> None:
    corner = Part(rgb(RED), data_window=(20, 8, 4, 4))
    assert not compare(tintype, [corner], [Part(rgb(RED), data_window=(0, 0, 4, 4))])["same"]
    assert compare(tintype, [corner], [Part(rgb((with_block(0, 1), 0, 0)))], "--tolerance", 0, status=0)["same"]
    record = compare(tintype, [corner], [Part(rgb(RED), data_window=(20, 8, 4, 4), display_window=(0, 0, 40, 32))])
    assert (record["rules"], record["actual_size"]) == (["size"], [40, 32])


def test_data_outside_the_display_window_counts(tintype: Tintype) -> None:
    windows = {"data_window": (-4, -4, 32, 32), "display_window": (0, 0, 8, 8)}
    pair = [Part({"Y": 0.2}, **windows)], [Part({"Y": with_block(0.2, 1)}, **windows)]
    record = compare(tintype, *pair)
    assert (place(record), record["expected_size"]) == ([16, 4, 4, 4], [8, 8])
    assert compare(tintype, *pair, "--ignore", "16,4,4,4", status=0)["same"]
    assert "whole 8x8" in tintype.run("compare", "a.exr", "b.exr", "--ignore", "0,0,8,8", status=2).err


@pytest.mark.parametrize("alpha", [0, 0.001, 0.5])
def test_emission_counts_under_any_alpha(tintype: Tintype, alpha: float) -> None:
    assert not compare(tintype, [Part(rgb((0.6, 0, 0, alpha)))], [Part(rgb((0.7, 0, 0, alpha)))])["same"]


def test_against_a_png_the_beauty_layer_is_compared(tintype: Tintype) -> None:
    write_exr(tintype.folder / "a.exr", Part(rgb(BLUE, "AO") | rgb((0.2, 0, 0, 0.2), "beauty")))
    tintype.write("a.png", np.full((32, 32, 4), (255, 0, 0, 51)))
    (record,) = tintype.run("compare", "a.exr", "a.png", "--json").lines()
    assert record["layer"] == "beauty"
    assert record["max_error"] < 0.01
    write_exr(tintype.folder / "glow.exr", Part(rgb((0.5, 0, 0, 0))))
    tintype.write("clear.png", np.full((32, 32, 4), (188, 0, 0, 0)))
    tintype.run("compare", "clear.png", "glow.exr", status=1)


def test_deep_data_is_refused(tintype: Tintype) -> None:
    write_deep_exr(tintype.folder / "deep.exr")
    assert "holds deep data" in tintype.run("compare", "deep.exr", "deep.exr", status=2).err


@pytest.mark.parametrize("window", [b"dataWindow", b"displayWindow"])
def test_a_huge_window_in_any_part_is_refused_unread(tintype: Tintype, window: bytes) -> None:
    write_exr(tintype.folder / "a.exr", Part(rgb(RED), "one"), Part(rgb(RED), "two"))
    data = (tintype.folder / "a.exr").read_bytes()
    key = window + b"\0box2i\0"
    start = (data.rindex(key) if window == b"dataWindow" else data.index(key)) + len(key) + 4
    tintype.write("huge.exr", data[:start] + struct.pack("<4i", 0, 0, 99999, 99999) + data[start + 16 :])
    assert "100000x100000, past the limit" in tintype.run("compare", "a.exr", "huge.exr", status=2).err


def test_windows_that_lie_far_apart_are_refused(tintype: Tintype) -> None:
    write_exr(tintype.folder / "far.exr", Part(rgb(RED), data_window=(900000, 900000, 4, 4)))
    assert "past the limit" in tintype.run("compare", "far.exr", "far.exr", status=2).err


def as_background(tintype: Tintype, *parts: Part) -> np.ndarray:
    write_exr(tintype.folder / "picture.exr", *parts)
    scene = {"image": {"width": 32, "height": 32}, "background": {"type": "image", "file": "picture.exr"}}
    return tintype.render(scene, warns=True)[..., :3]


@pytest.mark.parametrize(
    "parts",
    [
        [Part(rgb(BLUE, "View.AO") | rgb(RED, "View.Combined"))],
        [Part(rgb(BLUE, "Beauty") | rgb(RED))],
        [Part(rgb(BLUE), "albedo"), Part(rgb(RED), "rgba")],
        [Part({"Z": 3}, "depth"), Part(rgb(BLUE, "albedo") | rgb(RED, "beauty"), "passes")],
    ],
)
def test_a_scene_takes_the_beauty_layer(tintype: Tintype, parts: list[Part]) -> None:
    assert (as_background(tintype, *parts) == (255, 0, 0)).all()


def test_a_scene_takes_the_display_window(tintype: Tintype) -> None:
    image = as_background(tintype, Part(rgb(RED), data_window=(120, 90, 40, 22), display_window=(100, 100, 32, 32)))
    expected = np.zeros((32, 32, 3))
    expected[:12, 20:, 0] = 255
    assert (image == expected).all()


@pytest.mark.parametrize("alpha", [0, 0.25])
def test_alpha_does_not_change_the_light_of_an_environment(tintype: Tintype, alpha: float) -> None:
    def lit(alpha: float) -> np.ndarray:
        write_exr(tintype.folder / "sky.exr", Part(rgb((0.2, 0.2, 0.2, alpha))))
        scene = {"environment": {"file": "sky.exr"}, "background": "environment", "objects": [{"mesh": "sphere"}]}
        return tintype.render(scene, "--size", "32x32")

    assert (lit(alpha) == lit(1)).all()
