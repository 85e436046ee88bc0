"""Image formats against Pillow and OpenImageIO, and what files say about their colours against the formulas."""

import io
import struct
import zlib
from typing import Any

import numpy as np
import OpenImageIO
import pytest
from PIL import Image, ImageCms
from support import models
from support.exr import read_exr
from support.gltf import Gltf, unlit_material
from support.models import encoded
from support.program import Tintype
from support.scenes import assert_levels, flat_view, quad, random_image, to_srgb, unlit

GREY = np.full((16, 16, 3), 128)


def shown(tintype: Tintype, name: str, content: Any = None, size: int = 16) -> np.ndarray:
    if content is not None:
        tintype.write(name, content)
    material = unlit(texture={"file": name, "filter": "nearest"})
    return tintype.render(flat_view([quad(material)], size, background="transparent"))


def assert_same_texels(image: np.ndarray, expected: Any, within: int = 1) -> None:
    """Where alpha is low, little of the colour is kept."""
    assert np.abs(image[..., 3] - expected[..., 3]).max() <= 1
    assert_levels(image[expected[..., 3] > 30], expected[expected[..., 3] > 30], within)


def write_with_oiio(tintype: Tintype, name: str, pixels: Any, kind: str, tile: int = 0, **attributes: Any) -> None:
    spec = OpenImageIO.ImageSpec(*pixels.shape[1::-1], pixels.shape[2], kind)
    spec.tile_width = spec.tile_height = tile
    for key, value in attributes.items():
        spec.attribute(key.replace("_", ":"), *value if isinstance(value, tuple) else [value])
    output = OpenImageIO.ImageOutput.create(name)
    assert output.open(str(tintype.folder / name), spec)
    assert output.write_image(np.ascontiguousarray(pixels, np.float32))
    output.close()


@pytest.mark.parametrize(
    ("kind", "mode", "options"),
    [
        ("TIFF", "RGBA", {"compression": "tiff_lzw"}),
        ("TIFF", "L", {}),
        ("TIFF", "P", {}),
        ("TIFF", "CMYK", {}),
        ("TIFF", "1", {}),
        ("GIF", "P", {}),
        ("DDS", "RGBA", {}),
        ("DDS", "RGB", {}),
    ],
)
def test_what_pillow_writes(tintype: Tintype, kind: str, mode: str, options: Any) -> None:
    picture = Image.fromarray(random_image(16, 16, 4 if mode == "RGBA" else 3).astype(np.uint8)).convert(mode)
    file = io.BytesIO()
    picture.save(file, kind, **options)
    assert_same_texels(shown(tintype, "a.img", file.getvalue()), np.asarray(picture.convert("RGBA"), int))
    assert "a.img" in tintype.error(flat_view([quad(unlit(texture=tintype.write("a.img", file.getvalue()[:90]).name))]))


@pytest.mark.parametrize(
    ("kind", "options"),
    [("uint16", {"tile": 16}), ("uint8", {"planarconfig": "separate"}), ("float", {}), ("uint16", {"Orientation": 3})],
)
def test_the_layouts_of_tiff(tintype: Tintype, kind: str, options: Any) -> None:
    pixels = random_image(24, 24)
    write_with_oiio(tintype, "a.tif", pixels / 255, kind, **options)
    expected = to_srgb(pixels / 255) if kind == "float" else pixels[::-1, ::-1] if "Orientation" in options else pixels
    assert_levels(shown(tintype, "a.tif", size=24), expected)


def dds(side: int, dxgi_format: int, data: bytes) -> bytes:
    header = struct.pack("<7I44x2I4s40x", 124, 0x1007, side, side, 0, 0, 0, 32, 4, b"DX10")
    return b"DDS " + header + struct.pack("<5I", dxgi_format, 3, 0, 1, 0) + data


@pytest.mark.parametrize(
    ("code", "dxgi_format"), [(b"DXT1", 71), (b"DXT3", 74), (b"DXT5", 77), (b"ATI1", 80), (b"ATI2", 83), (b"DX10", 98)]
)
def test_random_blocks_of_dds(tintype: Tintype, code: bytes, dxgi_format: int) -> None:
    blocks = random_image(4096, 16, 1)[..., 0]
    if code == b"DX10":
        blocks[:, 0] = (blocks[:, 0] | 1) << np.arange(4096) % 8 & 255  # As many of each of BC7's modes.
    modern = dds(256, dxgi_format, blocks.astype(np.uint8).tobytes())
    classic = modern if code == b"DX10" else modern[:84] + code + modern[88:128] + modern[148:]
    expected = np.asarray(Image.open(io.BytesIO(classic)).convert("RGBA"), int)
    for content in {modern, classic}:
        image = shown(tintype, "a.dds", content, 256)
        if code == b"ATI2":
            across = expected[..., :2] / 127.5 - 1
            expected[..., 2] = 127.5 + 127.5 * np.sqrt(np.maximum(1 - (across**2).sum(-1), 0))
        assert_same_texels(image, expected, 2)


def test_a_dds_format_that_is_not_read_is_named(tintype: Tintype) -> None:
    tintype.write("a.dds", dds(4, 95, bytes(16)))
    assert "BC6H are not supported" in tintype.error(flat_view([quad(unlit(texture="a.dds"))]))


def test_a_tga_whose_alpha_is_all_zero_is_opaque(tintype: Tintype) -> None:
    assert_levels(shown(tintype, "a.tga", np.full((16, 16, 4), [200, 100, 50, 0])), [200, 100, 50, 255])


def png_with(pixels: Any, **chunks: bytes) -> bytes:
    data = encoded(pixels)
    for name, body in chunks.items():
        named = name.encode() + body
        data = data[:33] + struct.pack(">I", len(body)) + named + struct.pack(">I", zlib.crc32(named)) + data[33:]
    return data


LINEAR_PNG = png_with(GREY, gAMA=struct.pack(">I", 100_000))


def test_a_gamma_counts_for_colours_outside_gltf(tintype: Tintype) -> None:
    assert_levels(shown(tintype, "a.png", LINEAR_PNG), 188)
    assert_levels(tintype.render(flat_view([], background={"type": "image", "file": "a.png"})), 188)
    assert_levels(tintype.render(flat_view([], background="environment", environment={"file": "a.png"})), 188)
    tintype.write("a.mtl", "newmtl paint\nmap_Kd a.png\nmap_d white.png\n")
    tintype.write("white.png", np.full((1, 1, 3), 255))
    assert_levels(models.look(tintype, "a.obj", models.textured_obj()), 188)

    gltf = Gltf()
    gltf.node(
        gltf.quad(
            unlit_material(
                baseColorTexture={"index": gltf.add("textures", {"source": gltf.add("images", {"uri": "a.png"})})}
            )
        )
    )
    assert_levels(models.look(tintype, "a.gltf", gltf.embedded()), 128)
    tintype.write("a.frag", "void mainImage(out vec4 c, vec2 p) { c = texture(iChannel0, vec2(0.5)); }")
    assert_levels(tintype.render("a.frag", "--input", "a.png", "--size", "4x4"), 128)
    assert_levels(tintype.render(flat_view([quad(unlit(texture={"file": "a.png", "srgb": True}))])), 128)


def test_the_usual_ways_to_say_srgb_change_nothing(tintype: Tintype) -> None:
    pixels = random_image(16, 16)
    profile = ImageCms.ImageCmsProfile(ImageCms.createProfile("sRGB")).tobytes()
    for content in [
        png_with(
            pixels,
            gAMA=struct.pack(">I", 45455),
            cHRM=struct.pack(">8I", 31270, 32900, 64000, 33000, 30000, 60000, 15000, 6000),
        ),
        png_with(pixels, gAMA=struct.pack(">I", 100_000), sRGB=b"\0"),
        encoded(pixels, icc_profile=profile),
        encoded(pixels, icc_profile=profile[:200]),
    ]:
        assert_levels(shown(tintype, "a.png", content), pixels, 0)


@pytest.mark.parametrize("kind", ["PNG", "JPEG", "WEBP", "TIFF"])
def test_an_icc_profile(tintype: Tintype, kind: str) -> None:
    """It is that of sRGB with red and blue changed over."""
    profile = ImageCms.ImageCmsProfile(ImageCms.createProfile("sRGB")).tobytes()
    swapped = profile.replace(b"rXYZ", b"????").replace(b"bXYZ", b"rXYZ").replace(b"????", b"bXYZ")
    content = encoded(np.full((16, 16, 3), [200, 100, 50]), kind, icc_profile=swapped, lossless=True)
    assert_levels(shown(tintype, "a.img", content), [50, 100, 200], 2)


def test_compare_tells_equal_values_in_two_colour_spaces_apart(tintype: Tintype) -> None:
    tintype.run("compare", tintype.write("a.png", LINEAR_PNG), tintype.write("b.png", GREY), status=1)
    tintype.run("compare", "a.png", tintype.write("b.png", GREY + 60))


def test_an_exr_in_aces(tintype: Tintype) -> None:
    """The first column of the published matrix from sRGB to AP0."""
    primaries = (0.7347, 0.2653, 0.0, 1.0, 0.0001, -0.077, 0.32168, 0.33767)
    write_with_oiio(
        tintype,
        "a.exr",
        np.full((4, 4, 3), [0.43963, 0.08978, 0.01754]) / 2,
        "float",
        chromaticities=("float[8]", primaries),
    )
    assert_levels(shown(tintype, "a.exr"), [188, 0, 0])


def test_an_environment_is_not_divided_by_its_alpha(tintype: Tintype) -> None:
    write_with_oiio(tintype, "a.exr", np.full((4, 8, 4), [0.25, 0.25, 0.25, 0.5]), "float")
    scene = flat_view([quad({"specular": 0}, scale=0.5)], background="environment", environment={"file": "a.exr"})
    tintype.run("render", tintype.write("a.json", scene), "-o", "out.exr")
    assert read_exr(tintype.folder / "out.exr")[..., :3] == pytest.approx(0.25, abs=0.005)


@pytest.mark.parametrize(
    ("header", "order", "gain"),
    [
        ("", "-Y+X", 1),
        ("EXPOSURE=2\nEXPOSURE= 2e0\n", "+Y+X", 0.25),
        ("EXPOSURE=0\nPRIMARIES=0 0 0 0 0 0 0 0\n", "-Y-X", 1),
        ("FORMAT=32-bit_rle_xyze\r\n", "+X+Y", 1),
        ("", "-X-Y", 1),
    ],
)
def test_radiance_exposure_and_orientation(tintype: Tintype, header: str, order: str, gain: float) -> None:
    upright = np.array([[32, 64], [128, 192]])
    stored = upright[:: -1 if "+Y" in order else 1, :: -1 if "-X" in order else 1]
    stored = stored.T if order[1] == "X" else stored
    data = b"".join(bytes([value] * 3 + [128]) for value in stored.ravel())
    image = shown(tintype, "a.hdr", f"#?RADIANCE\n{header}\n{order[:2]} 2 {order[2:]} 2\n".encode() + data)
    assert_levels(image[4::8, 4::8, :3], to_srgb(upright / 256 * gain)[..., None].repeat(3, -1))


def test_the_range_between_a_shaper_and_its_cube(tintype: Tintype) -> None:
    corners = "".join(f"{i & 1} {i >> 1 & 1} {i >> 2}\n" for i in range(8))
    tintype.write(
        "a.cube",
        "LUT_1D_SIZE 2\nLUT_1D_INPUT_RANGE 0 1\nLUT_3D_SIZE 2\nLUT_3D_INPUT_RANGE 0 2\n0 0 0\n2 2 2\n" + corners,
    )
    assert_levels(
        tintype.render(flat_view([], background="#336699", effects=[{"type": "lut", "file": "a.cube"}])), [51, 102, 153]
    )
