"""`compare` holds two models' surfaces, attributes, maps and clips against each other."""

import io
import re
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
import pytest
from PIL import Image
from support.banner import SIDE, Banner, label
from support.gltf import QUAD, Gltf
from support.models import binary_stl, encoded, obj, ply, words, z_up
from support.program import Tintype

# Banner().glb() after `gltfpack -cc`, and after `gltf-transform draco`.
COMPRESSED = [Path(__file__).parent / "fixtures" / f"banner_{kind}.glb" for kind in ("meshopt", "draco")]
MIDDLE = SIDE * SIDE // 2

Edit = Callable[[Banner], Any]


def edited(*edits: Edit) -> bytes:
    banner = Banner()
    for edit in edits:
        edit(banner)
    return banner.glb()


def assign(**values: Any) -> Edit:
    return lambda banner: vars(banner).update(values)


def add(name: str, where: Any, amount: Any) -> Edit:
    return lambda banner: np.add.at(getattr(banner, name), where, amount)


def with_map(name: str, change: Callable[[np.ndarray], Any]) -> Edit:
    return lambda banner: banner.maps.update({name: change(banner.maps[name])})


def codec(kind: str, **options: Any) -> Edit:
    return assign(encode=lambda pixels: encoded(pixels, kind, **options))


def pack_occlusion(banner: Banner) -> None:
    packed = np.dstack([banner.maps["occlusion"][..., 0], banner.maps["roughness"][..., 1:]])
    banner.maps.update(occlusion=packed, roughness=packed)


def bake(banner: Banner) -> None:
    frames = np.arange(25) / 24
    banner.times, banner.angles = frames, np.interp(frames, banner.times, banner.angles)


def compare(tintype: Tintype, old: Any, new: Any, *arguments: Any, status: int, kinds: str = "glb glb") -> str:
    names = [f"{name}.{kind}" for name, kind in zip(("old", "new"), kinds.split(), strict=True)]
    text = tintype.run("compare", *map(tintype.write, names, (old, new)), *arguments, status=status).out
    assert status == 1 or not re.search("lost|smaller", text)
    return text


@pytest.mark.parametrize(
    "edits",
    [
        [Banner.reorder, assign(pieces=3, material={"name": "renamed"})],
        [codec("WEBP", quality=75)],
        [codec("JPEG", quality=80)],
        [codec("WEBP", lossless=True)],
        [pack_occlusion],
        [pack_occlusion, codec("WEBP", quality=90)],
        [bake],
        [with_map("occlusion", lambda pixels: pixels.repeat(2, 0).repeat(2, 1)), codec("WEBP", quality=90)],
    ],
)
def test_another_way_to_store_it_passes(tintype: Tintype, edits: list[Edit]) -> None:
    compare(tintype, edited(), edited(*edits), status=0)


@pytest.mark.parametrize(
    ("edit", "message"),
    [
        (add("positions", (MIDDLE, 2), 0.0005), "part banner: 6 triangles moved by up to 0.000"),
        (add("normals", (MIDDLE, 1), 0.01), "part banner: normals differ by up to 0.57"),
        (add("uvs", (MIDDLE, 0), 0.0002), "texture coordinates differ by up to 0.0002, on 6 triangles"),
        (add("colors", (MIDDLE, 1), 0.002), "vertex colours differ by up to 0.002"),
        (add("joints", (SIDE - 1, 1), -1), "joints or weights differ by up to 1"),
        (add("bulge", (MIDDLE, 2), 0.001), "morph targets differ by up to 0.001 m"),
        (lambda banner: assign(faces=banner.faces[1:])(banner), "part banner: 1 triangle lost"),
        (lambda banner: assign(faces=banner.faces[:, ::-1])(banner), "front and back are swapped"),
        (with_map("color", lambda _: label("||.|.|| |.|||.|")), "material cloth: texture differs in about"),
        (with_map("color", lambda pixels: pixels - 8), "material cloth: texture differs"),
        (with_map("normal", lambda pixels: pixels * 0 + [128, 128, 255]), "normal_map differs"),
        (with_map("normal", lambda pixels: pixels[::2, ::2]), "normal_map is smaller: size 16x16, was 32x32"),
        (lambda banner: banner.maps.pop("normal"), "normal_map is lost"),
        (assign(material={"name": "cloth", "doubleSided": True}), "double_sided true, was false"),
        (assign(angles=np.zeros(3)), "clip wave: at 0.4 s, part banner is off by 0.5"),
        (assign(interpolation="STEP"), "clip wave: at"),
        (assign(times=np.array([0, 0.4, 1.5])), "clip wave: length 1.5 s, was 1 s"),
        (assign(has_camera=False), "camera eye is lost"),
    ],
)
def test_an_edit_fails_amid_harmless_changes(tintype: Tintype, edit: Edit, message: str) -> None:
    new = edited(edit, Banner.reorder, codec("WEBP", quality=80))
    assert message in compare(tintype, edited(), new, status=1)


def test_triangles_that_draw_nothing_may_be_dropped(tintype: Tintype) -> None:
    faces = Banner().faces
    assert (
        compare(tintype, edited(assign(faces=np.vstack([faces, [0, 0, 1], faces[5]]))), edited(), status=0) == "same\n"
    )


def test_a_lossless_map_is_allowed_no_error(tintype: Tintype) -> None:
    pixels = Banner().maps["color"].copy()
    pixels[5, 9, 1] += 1
    new = edited(with_map("color", lambda _: pixels))
    assert "differs in 1 texel, by up to 1 of 255 levels at (9, 5)" in compare(tintype, edited(), new, status=1)
    compare(tintype, edited(), new, "--tolerance", 2, status=0)


def test_a_faint_mark_fails_in_a_jpeg(tintype: Tintype) -> None:
    pixels = Banner().maps["color"].copy()
    pixels[43:45, 10:14] -= 25
    compare(tintype, edited(), edited(with_map("color", lambda _: pixels), codec("JPEG", quality=75)), status=1)


def test_a_mark_fails_in_a_jpeg_whose_colours_clip(tintype: Tintype) -> None:
    plain = np.full((64, 64, 3), [255, 0, 0], np.uint8)
    plain[::4] = [0, 0, 255]
    marked = plain.copy()
    marked[41:44, 10:14, 1] = 40
    old, jpeg = edited(with_map("color", lambda _: plain)), codec("JPEG", quality=75)
    compare(tintype, old, edited(with_map("color", lambda _: plain), jpeg), status=0)
    compare(tintype, old, edited(with_map("color", lambda _: marked), jpeg), status=1)


def test_a_jpeg_may_be_unpacked_by_another_decoder(tintype: Tintype) -> None:
    unpacked = assign(encode=lambda pixels: encoded(np.asarray(Image.open(io.BytesIO(encoded(pixels, "JPEG"))))))
    compare(tintype, edited(codec("JPEG")), edited(unpacked), status=0)


@pytest.mark.parametrize("path", COMPRESSED)
def test_compression_is_allowed_its_own_steps_and_no_more(tintype: Tintype, path: Path) -> None:
    compare(tintype, edited(), path.read_bytes(), status=0)
    compare(tintype, path.read_bytes(), edited(), status=0)
    # Both have 14 bits for a position, which is 0.00006 m.
    old = edited(add("positions", (MIDDLE, 2), 0.0003), add("uvs", (0, 0), 0.002), add("angles", 1, 1))
    text = compare(tintype, old, path.read_bytes(), status=1)
    assert "6 triangles" in text
    assert "texture coordinates differ" in text
    assert "clip wave" in text


def test_tolerance_scales_what_is_allowed(tintype: Tintype) -> None:
    dented = edited(add("positions", (MIDDLE, 2), 0.0025))
    compare(tintype, edited(), dented, "--tolerance", 3, status=1)
    compare(tintype, edited(), dented, "--tolerance", 4, status=0)
    compare(tintype, edited(), edited(codec("WEBP", quality=99)), "--tolerance", 0, status=1)


def test_text_is_allowed_its_last_digit(tintype: Tintype) -> None:
    points, faces = Banner().positions, Banner().faces
    stl = binary_stl(z_up(points), faces)
    compare(tintype, stl, obj(points.round(4), faces), status=0, kinds="stl obj")
    points[MIDDLE, 2] += 0.0003
    assert "6 triangles moved" in compare(tintype, stl, obj(points.round(4), faces), status=1, kinds="stl obj")


def test_round_numbers_are_not_taken_for_rounding(tintype: Tintype) -> None:
    y, x = np.indices((SIDE, SIDE)).reshape(2, -1) * 0.125
    points = np.stack([x, y, 0 * x], axis=1)
    old = obj(points, Banner().faces)
    points[MIDDLE, 2] = 0.0002
    assert "moved by up to 0.0002 m" in compare(tintype, old, obj(points, Banner().faces), status=1, kinds="obj obj")


def test_other_triangles_may_make_the_same_surface(tintype: Tintype) -> None:
    old = obj(QUAD, [[0, 1, 2], [0, 2, 3]])
    fan = obj([*QUAD, [0.1, 0.2, 0]], [[k, (k + 1) % 4, 4] for k in range(4)])
    compare(tintype, old, obj(QUAD, [[0, 1, 3], [1, 2, 3]]), status=0, kinds="obj obj")
    compare(tintype, old, fan, status=0, kinds="obj obj")
    assert "triangles lost: 2" in compare(tintype, fan, old, status=1, kinds="obj obj")
    hole = np.multiply(QUAD, 0.01) + [0.3, -0.1, 0]
    ring = [face for k in range(4) for face in ([k, (k + 1) % 4, 4 + k], [(k + 1) % 4, 4 + (k + 1) % 4, 4 + k])]
    text = compare(tintype, old, obj([*QUAD, *hole], ring), status=1, kinds="obj obj")
    assert "its area has changed by -0.0001 m²" in text


def test_points_and_lines_are_compared_too(tintype: Tintype) -> None:
    points = Banner().positions
    compare(tintype, ply(points, []), ply(points[::-1], [], "binary_little_endian"), status=0, kinds="ply ply")
    assert "1 point lost" in compare(tintype, ply(points, []), ply(points[1:], []), status=1, kinds="ply ply")
    old, new = (obj(points, []) + f"l {words(order)}\n" for order in ([1, 2, 3, 4], [4, 3, 2, 1]))
    compare(tintype, old, new, status=0, kinds="obj obj")


def cards(colors: list[Any], is_instanced: bool = False, moves: int | None = None) -> bytes:
    """Squares of these colours: 2 m apart, or else in one place, from which one of them moves."""
    model = Gltf()
    places = [[2.0 * k * (moves is None), 0, 0] for k in range(len(colors))]
    for color, place in list(zip(colors, places, strict=True))[: 1 if is_instanced else None]:
        copies = {"EXT_mesh_gpu_instancing": {"attributes": {"TRANSLATION": model.accessor(places)}}}
        primitive = model.quad({"pbrMetallicRoughness": {"baseColorFactor": color}, "alphaMode": "BLEND"})
        model.node(primitive, translation=place, extensions=copies if is_instanced else {})
    if moves is not None:
        sampler = {"input": model.accessor([0, 1]), "output": model.accessor([[0, 0, 0], [0, 1, 0]])}
        channel = {"sampler": 0, "target": {"node": moves, "path": "translation"}}
        model.add("animations", {"samplers": [sampler], "channels": [channel]})
    return model.glb()


RED, BLUE = [1, 0, 0, 0.5], [0, 0, 1, 0.5]


def test_copies_may_become_instances(tintype: Tintype) -> None:
    assert "renamed or merged" in compare(tintype, cards([RED] * 3), cards([RED] * 3, True), status=0)


def test_parts_in_one_place_may_swap_their_numbers(tintype: Tintype) -> None:
    compare(tintype, cards([RED, RED], moves=0), cards([RED, RED], moves=1), status=0)


def test_pictures_catch_what_the_content_does_not_show(tintype: Tintype) -> None:
    text = compare(tintype, cards([RED, BLUE], moves=0), cards([BLUE, RED], moves=1), status=1)
    assert text.splitlines()[1].startswith("  it looks different from: front")


def boards(thickness: float) -> str:
    """The sides of eight boards in a shelf that is 1801 units high."""
    heights = [0, 217, 455, 698, 1003, 1291, 1544, 1783]
    quads = [np.multiply(np.add(QUAD, 0.5), [803, thickness, 0]) + [0, height, 0] for height in heights]
    return obj(np.vstack(quads), np.add.outer(4 * np.arange(len(quads)), [0, 1, 2, 0, 2, 3]).reshape(-1, 3))


@pytest.mark.parametrize("thickness", [19, 18.5, 18.1])
def test_a_design_s_dimensions_are_not_taken_for_rounding(tintype: Tintype, thickness: float) -> None:
    for old, new in [(18, thickness), (thickness, 18)]:
        assert "moved" in compare(tintype, boards(old), boards(new), status=1, kinds="obj obj")


def tile(position_steps: int = 0, tangent: Any = None, copies: int = 1, quality: int = 90) -> bytes:
    """A bumpy sheet with a normal map. With `position_steps`, its positions are integers."""
    model, banner = Gltf(), Banner()
    image = model.add("images", {"bufferView": model.view(encoded(banner.maps["color"], "JPEG", quality=quality))})
    color = {"baseColorTexture": {"index": model.add("textures", {"source": image})}, "metallicFactor": 0}
    material = model.add(
        "materials", {"pbrMetallicRoughness": color, "normalTexture": model.texture(banner.maps["normal"])}
    )
    scale = position_steps or 1
    points = banner.positions * scale
    attributes = {
        "POSITION": model.accessor(points.round(), "int16") if position_steps else model.accessor(points),
        "NORMAL": model.accessor(banner.normals),
        "TEXCOORD_0": model.accessor(banner.uvs * [1, -1]),
    }
    if tangent is not None:
        attributes["TANGENT"] = model.accessor([tangent] * len(points))
    primitive = {"attributes": attributes, "indices": model.accessor(banner.faces.ravel(), "uint16")}
    model.node(*[primitive | {"material": material}] * copies, scale=[1 / scale] * 3)
    return model.glb()


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ({}, {"position_steps": 15}, "it looks different"),
        ({}, {"position_steps": 4095, "quality": 2}, "it looks different"),
        ({}, {"position_steps": 4095, "copies": 2}, "triangles repeated in one place: 288"),
        ({"tangent": [-1, 0, 0, 1]}, {"position_steps": 4095}, "it looks different"),
    ],
    ids=["coarse steps", "coarse codec", "a second copy", "lost tangents"],
)
def test_rounding_is_no_excuse_for_damage(tintype: Tintype, old: Any, new: Any, message: str) -> None:
    compare(tintype, tile(tangent=[1, 0, 0, 1]), tile(position_steps=4095, quality=75), status=0)
    assert message in compare(tintype, tile(**old), tile(**new), status=1)
