"""3MF's materials extension, against its equations, and what slicers add to the format."""

import io
import json
import zipfile
from typing import Any

import numpy as np
import pytest
from support import models
from support.models import HALVES, SQUARE, SQUARE_UVS, mesh_3mf, package_3mf, part_3mf, rectangle, z_up
from support.program import Tintype
from support.scenes import assert_levels, flat_points, flat_view, random_image, to_linear, to_srgb

CORNERS = ['pid="9" p1="0" p2="1" p3="2"', 'pid="9" p1="0" p2="2" p3="3"']
BLUE = '<basematerials id="2"><base displaycolor="#0000FF"/><base displaycolor="#FF0000"/></basematerials>'
FILAMENTS = {"Metadata/project_settings.config": json.dumps({"filament_colour": ["#FF0000", "#00FF00", "#0000FF"]})}


def colors(tintype: Tintype, content: bytes, warns: bool = False) -> np.ndarray:
    """An ambient light of 1 shows the surface's own colour."""
    tintype.write("a.3mf", content)
    return tintype.render(models.model_view("a.3mf"), warns=warns)[..., :3]


def square(resources: str, **images: Any) -> bytes:
    """Its corners take the first four entries of group 9."""
    body = f'{resources}<object id="1">{mesh_3mf(z_up(SQUARE), HALVES, CORNERS)}</object>'
    return package_3mf(part_3mf(body), {f"{name}.png": models.encoded(image) for name, image in images.items()})


def texture(number: int, name: str, uvs: Any = SQUARE_UVS, style: str = "wrap") -> str:
    entries = "".join(f'<m:tex2coord u="{u}" v="{v}"/>' for u, v in uvs)
    return f"""<m:texture2d id="{number}0" path="/{name}.png" filter="nearest" tilestyleu="{style}"/>
        <m:texture2dgroup id="{number}" texid="{number}0">{entries}</m:texture2dgroup>"""


def layers(ids: str, indices: str, methods: str = "") -> str:
    entries = "".join(f'<m:multi pindices="{indices.replace("i", str(i))}"/>' for i in range(4))
    return f'<m:multiproperties id="9" pids="{ids}" blendmethods="{methods}">{entries}</m:multiproperties>'


def enlarged(image: np.ndarray) -> np.ndarray:
    return image.repeat(16 // image.shape[0], 0).repeat(16 // image.shape[1], 1)


def over(image: np.ndarray, below: Any) -> np.ndarray:
    alpha = enlarged(image)[..., 3:] / 255
    return to_linear(enlarged(image)[..., :3]) * alpha + below * (1 - alpha)


def test_a_gradient_is_even_in_srgb_and_opaque(tintype: Tintype) -> None:
    entries = "".join(f'<m:color color="#{level * 3}20"/>' for level in ["00", "FF", "FF", "00"])
    image = colors(tintype, square(f'<m:colorgroup id="9">{entries}</m:colorgroup>'))
    assert_levels(image, (flat_points(16)[..., :1] + 0.5) * 255)


def test_a_texture_alone_is_opaque(tintype: Tintype) -> None:
    image = random_image(4, 4, 4)
    assert_levels(colors(tintype, square(texture(9, "t"), t=image)), enlarged(image)[..., :3])


def test_a_composite_mixes_its_materials(tintype: Tintype) -> None:
    mix = '<m:compositematerials id="9" matid="2" matindices="0 1">' + '<m:composite values="3 1"/>' * 4
    assert_levels(colors(tintype, square(BLUE + mix + "</m:compositematerials>")), [64, 0, 191])


def test_a_decal_lies_over_its_base_and_ends_at_its_edge(tintype: Tintype) -> None:
    decal = random_image(4, 4, 4)
    image = colors(tintype, square(BLUE + texture(3, "t", SQUARE_UVS * [2, 1], "none") + layers("2 3", "0 i"), t=decal))
    assert_levels(image[:, :8], to_srgb(over(decal, np.array([0, 0, 1])))[:, ::2])
    assert_levels(image[:, 8:], [0, 0, 255])


@pytest.mark.parametrize("method", ["mix", "multiply"])
def test_two_textures_with_coordinates_of_their_own(tintype: Tintype, method: str) -> None:
    first, second = random_image(2, 2), random_image(4, 4, 4)
    resources = texture(3, "a") + texture(4, "b", 1 - SQUARE_UVS) + layers("3 4", "i i", method)
    base, top = to_linear(enlarged(first)), second[::-1, ::-1]
    expected = over(top, base) if method == "mix" else base * to_linear(enlarged(top)[..., :3])
    assert_levels(colors(tintype, square(resources, a=first, b=second)), to_srgb(expected))


def test_zip64_fields_in_a_small_file(tintype: Tintype, monkeypatch: pytest.MonkeyPatch) -> None:
    plain = models.three_mf(SQUARE, HALVES)
    monkeypatch.setattr(zipfile, "ZIP64_LIMIT", 0)
    wide = models.three_mf(SQUARE, HALVES)
    assert zipfile.ZipFile(io.BytesIO(wide)).infolist()[0].extra
    assert (colors(tintype, wide) == colors(tintype, plain)).all()


def strip(index: int) -> np.ndarray:
    """One of four upright strips of the view."""
    return z_up(SQUARE * [0.25, 1, 1] + [index / 4 - 0.375, 0, 0])


def test_bambu_parts_have_their_filaments_and_helpers_are_left_out(tintype: Tintype) -> None:
    objects = "".join(f'<object id="{i + 2}">{mesh_3mf(strip(i), HALVES)}</object>' for i in range(4))
    components = "".join(f'<component objectid="{i + 2}"/>' for i in range(4))
    config = """<config><object id="1"><metadata key="extruder" value="2"/><part id="2" subtype="normal_part"/>
        <part id="3" subtype="normal_part"><metadata key="extruder" value="3"/></part>
        <part id="4" subtype="modifier_part"/><part id="5" subtype="negative_part"/></object></config>"""
    part = part_3mf(f'{objects}<object id="1"><components>{components}</components></object>')
    image = colors(tintype, package_3mf(part, FILAMENTS | {"Metadata/model_settings.config": config}), warns=True)
    assert_levels(image[8, 2::4], [[0, 255, 0], [0, 0, 255], [0, 0, 0], [0, 0, 0]])
    assert "negative volumes are left out" in tintype.run("check", "a.3mf").err


def test_a_prusa_support_blocker_is_left_out(tintype: Tintype) -> None:
    mesh = mesh_3mf(np.vstack([strip(0), strip(1)]), [*HALVES, *np.add(HALVES, 4)])
    volumes = "".join(
        f'<volume firstid="{first}" lastid="{first + 1}"><metadata key="volume_type" value="{kind}"/></volume>'
        for first, kind in [(0, "SupportBlocker"), (2, "ModelPart")]
    )
    config = {"Metadata/Slic3r_PE_model.config": f'<config><object id="1">{volumes}</object></config>'}
    content = package_3mf(part_3mf(f'<object id="1">{mesh}</object>'), config)
    assert (models.covered(tintype, "a.3mf", content) == rectangle(-0.25, -1, 0, 1)).all()


def test_painting_splits_a_triangle(tintype: Tintype) -> None:
    """The first is cut into four, of which the middle one has filament 3 and that at its first corner filament 2."""
    mesh = mesh_3mf(z_up(SQUARE), HALVES, ['paint_color="8000C3"', 'paint_color="8"'])
    tintype.write("a.3mf", package_3mf(part_3mf(f'<object id="1">{mesh}</object>'), FILAMENTS))
    image = tintype.render(flat_view([{"model": "a.3mf"}], lights=[{"type": "ambient"}]))
    assert image[[2, 10, 14, 14, 6], [2, 10, 5, 14, 14], :3].argmax(-1).tolist() == [1, 2, 1, 0, 0]
