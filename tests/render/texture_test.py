from typing import Any

import numpy as np
import pytest
from PIL import Image
from support.program import Tintype
from support.rays import away_from_edges, see
from support.scenes import assert_levels, flat_points, flat_view, quad, random_image, to_linear, to_srgb, unit, unlit


def textured(texture: Any, size: int = 16, samples: int = 1, **more: Any) -> dict[str, Any]:
    return flat_view([quad(unlit(texture=texture))], size, samples, **more)


@pytest.mark.parametrize("samples", [1, 4, 16])
@pytest.mark.parametrize("filtering", ["nearest", "linear", "trilinear", "anisotropic"])
def test_a_texture_shown_one_to_one_is_unchanged(tintype: Tintype, filtering: str, samples: int) -> None:
    pixels = random_image(37, 37)
    tintype.write("noise.png", pixels)
    assert_levels(tintype.render(textured({"file": "noise.png", "filter": filtering}, 37, samples)), pixels, 0)


@pytest.mark.parametrize("name", ["a.bmp", "a.tga", "a.JPG", "a.webp"])
def test_other_image_formats(tintype: Tintype, name: str) -> None:
    pixels = np.dstack([*np.meshgrid(np.arange(16) * 8, np.arange(16) * 8), np.full((16, 16), 90)])
    tintype.write(name, pixels)
    assert_levels(tintype.render(textured(name)), tintype.image(name), 3 if name == "a.JPG" else 0)


def test_sixteen_bit_and_palette_images(tintype: Tintype) -> None:
    levels = np.arange(256).reshape(16, 16)
    Image.fromarray((levels * 257).astype(np.uint16)).save(tintype.folder / "deep.png")
    Image.fromarray(levels.astype(np.uint8)).convert("P").save(tintype.folder / "palette.png")
    for name in ["deep.png", "palette.png"]:
        assert_levels(tintype.render(textured(name)), levels[..., None], 0)


def test_alpha_comes_back_unchanged_and_straight(tintype: Tintype) -> None:
    pixels = random_image(16, 16, 4)
    pixels[..., 3] = np.maximum(pixels[..., 3], 1)
    tintype.write("veil.png", pixels)
    assert_levels(tintype.render(textured("veil.png", background="transparent")), pixels, 0)


@pytest.mark.parametrize("size", [7, 50, 200])
def test_a_white_cut_out_has_no_dark_rim(tintype: Tintype, size: int) -> None:
    inside = np.linalg.norm(flat_points(64), axis=-1, keepdims=True) < 0.4
    tintype.write("disc.png", np.where(inside, [255] * 4, [0] * 4))
    image = tintype.render(textured("disc.png", size, 4, background="transparent"))
    assert np.any((image[..., 3] > 0) & (image[..., 3] < 255))
    assert_levels(image[image[..., 3] > 0], 255, 0)


@pytest.mark.parametrize("side", [256, 255, 100])
def test_mip_levels_average_light_not_levels(tintype: Tintype, side: int) -> None:
    board = np.indices((side, side)).sum(0) % 2 * 255
    tintype.write("fine.png", np.dstack([board] * 3))
    assert_levels(tintype.render(textured("fine.png", 8)), to_srgb(0.5), 1.5)


def test_the_last_mip_level_of_an_odd_size_is_the_mean(tintype: Tintype) -> None:
    pixels = np.zeros((255, 255, 3))
    pixels[:128, :128] = 255
    tintype.write("corner.png", pixels)
    assert_levels(tintype.render(textured({"file": "corner.png", "scale": 64})), to_srgb((128 / 255) ** 2), 1.5)


WRAPS = {
    "repeat": lambda i: i % 4,
    "clamp": lambda i: np.clip(i, 0, 3),
    "mirror": lambda i: np.where(i % 8 < 4, i % 8, 7 - i % 8),
    "border": lambda i: np.where((i >= 0) & (i < 4), i, 4),
}


@pytest.mark.parametrize("wrap", WRAPS)
def test_wrap_modes(tintype: Tintype, wrap: str) -> None:
    pixels = random_image(4, 4)
    tintype.write("tile.png", pixels)
    index = WRAPS[wrap](np.arange(-4, 8))
    expected = np.pad(pixels, ((0, 1), (0, 1), (0, 0)))[np.ix_(index, index)]
    texture = {"file": "tile.png", "wrap": wrap, "filter": "nearest", "scale": 3, "offset": -1}
    assert_levels(tintype.render(textured(texture, 12)), expected, 0)


def test_bilinear_filtering_is_in_linear_light(tintype: Tintype) -> None:
    tintype.write("two.png", np.array([[[0] * 3, [255] * 3]]))
    share = np.clip((flat_points(16)[..., :1] + 0.25) * 2, 0, 1)
    assert_levels(tintype.render(textured({"file": "two.png", "wrap": "clamp"})), to_srgb(share))


def test_anisotropic_filtering_keeps_stripes_that_trilinear_loses(tintype: Tintype) -> None:
    tintype.write("stripes.png", np.tile(np.repeat([[0] * 3, [255] * 3], 2, 0), (128, 4, 1)))
    assert np.ptp(tintype.render(textured("stripes.png"))[..., 0]) < 3
    assert np.ptp(tintype.render(textured({"file": "stripes.png", "filter": "anisotropic"}))[..., 0]) == 255


def test_checker_follows_its_formula_and_multiplies_the_colour(tintype: Tintype) -> None:
    uv = flat_points(64)[..., :2] + 0.5
    odd = np.floor((uv * [1, 0.5] - 0.25) * 8).sum(-1, keepdims=True) % 2
    checker = {"type": "checker", "squares": 8, "colors": [0.2, [1, 0, 1]], "scale": [1, 0.5], "offset": -0.25}
    image = tintype.render(flat_view([quad(unlit(0.5, texture=checker))], 64))
    assert_levels(image, to_srgb(0.5 * np.where(odd, [1, 0, 1], 0.2)))


@pytest.mark.parametrize("interpolation", ["smooth", "noperspective"])
def test_the_affine_checkerboard_kinks_along_the_diagonal(tintype: Tintype, interpolation: str) -> None:
    material = unlit(texture={"type": "checker", "squares": 4}, interpolation=interpolation)
    scene = {
        "image": {"width": 200, "height": 200, "samples": 1},
        "camera": {"position": [0, -1, 0.7], "fov": 60},
        "objects": [quad(material)],
    }
    hits = see(scene)
    uv = hits.position[..., :2] + 0.5
    if interpolation == "noperspective":
        # Weights on the screen are those on the surface, each times its corner's distance.
        u, v = uv[..., 0], uv[..., 1]
        weights = np.dstack([1 - np.maximum(u, v), np.maximum(u - v, 0), np.minimum(u, v), np.maximum(v - u, 0)])
        corners = np.array([[0, 0], [1, 0], [1, 1], [0, 1]])
        weights = weights * ((np.c_[corners - 0.5, np.zeros(4)] - [0, -1, 0.7]) @ unit([0, 1, -0.7]))
        uv = weights @ corners / weights.sum(-1, keepdims=True)
    odd = np.floor(uv * 4).sum(-1) % 2
    sure = (hits.number > 0) & away_from_edges(odd + 2 * hits.number, 1)
    assert_levels(tintype.render(scene)[sure], 255 * odd[sure, None], 0)


@pytest.mark.parametrize("mirrored", [False, True])
def test_a_normal_map_is_data_with_green_along_v(tintype: Tintype, mirrored: bool) -> None:
    tintype.write("tilt.png", np.full((2, 2, 3), [170, 200, 220]))
    normal = unit(np.array([170, 200, 220]) / 127.5 - 1) * [-1 if mirrored else 1, 1, 1]
    mesh = {
        "type": "triangles",
        "positions": [[-2, -1, 0], [2, -1, 0], [0, 2, 0]],
        "uvs": [[1, 0], [0, 0], [0.5, 1]] if mirrored else [[0, 0], [1, 0], [0.5, 1]],
    }
    objects = [{"mesh": mesh, "material": {"type": "phong", "normal_map": "tilt.png"}}]
    image = tintype.render(flat_view(objects, lights=[{"type": "directional", "direction": [-1, -2, -2]}]))
    assert_levels(image, to_srgb(normal @ unit([1, 2, 2])))


def test_without_encoding_nothing_is_converted(tintype: Tintype) -> None:
    tintype.write("grey.png", np.full((2, 2, 3), 100))
    scene = flat_view([quad(unlit("#808080", texture="grey.png"))])
    assert_levels(tintype.render(scene, "--set", "/image/encoding=none"), 128 * 100 / 255)
    assert_levels(tintype.render(scene), to_srgb(to_linear(128) * to_linear(100)))


@pytest.mark.parametrize("name", ["cut.png", "cut.jpg", "cut.bmp", "cut.tga", "cut.webp"])
def test_a_truncated_image_is_bad_input(tintype: Tintype, name: str) -> None:
    whole = tintype.write(name, random_image(64, 64)).read_bytes()
    tintype.write(name, whole[: len(whole) * 3 // 4])
    for command in ["render", "check"]:
        assert f"/objects/0/material/texture: {tintype.folder / name}: the image is damaged" in tintype.error(
            textured(name), command=command
        )
