"""What particular programs and sites put into OBJ, STL, PLY, Collada, OFF, 3DS and ZIP files."""

import struct
from typing import Any

import numpy as np
import pytest
from support import models
from support.models import (
    HALVES,
    SQUARE,
    SWATCHES,
    WEDGE,
    WEDGE_FACES,
    covered,
    look,
    rectangle,
    refusal,
    thumbnail,
    zipped,
)
from support.program import Tintype
from support.scenes import assert_levels, flat_view, random_image

TWO_COLORS = "newmtl front\nKd 0 0 0\nKe 1 0 0\nnewmtl back\nKd 0 0 0\nKe 0 1 0\n"
HEXAGON = [[np.cos(i * np.pi / 3), np.sin(i * np.pi / 3), 0] for i in range(6)]


def two_sided_obj() -> str:
    """Its sides start at different corners, and so are split into different triangles."""
    return models.obj(HEXAGON, [], "mtllib a.mtl\n") + "usemtl front\nf 1 2 3 4 5 6\nusemtl back\nf 5 4 3 2 1 6\n"


def two_sided_collada() -> str:
    shading = "<constant><emission><color>1 0 0 1</color></emission></constant>"
    text = models.collada(SQUARE * 2, [[0, 1, 2, 3]], shading)

    def with_back(text: str, start: str, end: str) -> str:
        front = text[text.index(start) : text.index(end) + len(end)]
        back = front.replace("1 0 0 1", "0 1 0 1").replace("0 1 2 3<", "3 2 1 0<").replace('paint"', 'back"')
        return text.replace(front, front + back.replace('effect"', 'other"'))

    for tag in ["effect", "material", "polylist"]:
        text = with_back(text, f"<{tag} ", f"</{tag}>")
    return with_back(text, "<instance_material", 'target="#paint"/>')


@pytest.mark.parametrize(
    ("name", "content"), [("a.obj", two_sided_obj()), ("a.dae", two_sided_collada())], ids=["obj", "dae"]
)
def test_of_two_faces_back_to_back_the_one_that_faces_the_eye_wins(tintype: Tintype, name: str, content: str) -> None:
    tintype.write("a.mtl", TWO_COLORS)
    tintype.write(name, content)
    for angle, color in [(10, [255, 0, 0]), (190, [0, 255, 0])]:
        assert_levels(tintype.render(flat_view([{"model": name, "rotation": [0, angle, 0]}], lights=[])), color)
        behind = {"model": name, "position": [0, 0, 6], "rotation": [0, angle + 180, 0]}
        mirrored = flat_view([behind, {"mesh": "quad", "material": "mirror"}], lights=[], trace=True)
        assert_levels(tintype.render(mirrored), color, 2)


def test_neighbours_that_are_wound_either_way_stay_double_sided(tintype: Tintype) -> None:
    tintype.write("a.mtl", TWO_COLORS)
    faces = "".join(
        f"usemtl {['front', 'back'][i % 2]}\nf 7 {[i + 1, (i + 1) % 6 + 1][i % 2]} {[(i + 1) % 6 + 1, i + 1][i % 2]}\n"
        for i in range(6)
    )
    assert covered(tintype, "a.obj", models.obj([*HEXAGON, [0, 0, 0]], [], "mtllib a.mtl\n") + faces).all()


def test_a_collada_polygon_with_holes(tintype: Tintype) -> None:
    centres = [(x, y) for x in [-0.25, 0, 0.25] for y in [-0.25, 0, 0.25]]
    points = np.vstack([SQUARE, *(SQUARE / 8 + [x, y, 0] for x, y in centres)])
    holes = "".join(f"<h>{models.words(np.arange(4)[:: (-1) ** i] + 4 * i + 4)}</h>" for i in range(9))
    text = models.collada(points, [[0, 1, 2, 3]])
    polygons = '<polygons count="1"><input semantic="VERTEX" source="#vertices" offset="0"/>'
    polygons += f"<ph><p>0 1 2 3</p>{holes}</ph></polygons>"
    text = text[: text.index("<polylist")] + polygons + text[text.index("</mesh>") :]
    expected = np.any([rectangle(x - 1 / 16, y - 1 / 16, x + 1 / 16, y + 1 / 16) for x, y in centres], axis=0)
    assert (covered(tintype, "a.dae", text) == ~expected).all()


def test_zbrush_colours_and_colours_that_are_no_numbers(tintype: Tintype) -> None:
    assert_levels(
        look(tintype, "a.obj", models.obj(SQUARE, HALVES) + "#MRGB ffc86432ffc86432\n#MRGB 00c8643200c86432\n"),
        [200, 100, 50],
    )
    assert_levels(
        look(tintype, "a.obj", models.obj([[*point, np.nan, 0, 1] for point in SQUARE], HALVES)), [255, 0, 255]
    )


@pytest.mark.parametrize(("channel", "index"), [("r", 0), ("b", 2), ("m", 3)])
def test_a_map_reads_the_channel_that_it_names(tintype: Tintype, channel: str, index: int) -> None:
    texel = random_image(1, 1, 4)
    tintype.write("t.png", texel)
    tintype.write("a.mtl", f"newmtl paint\nmap_d -imfchan {channel} t.png\n")
    image = look(tintype, "a.obj", models.textured_obj(), "--background", "transparent")
    assert np.abs(image[..., 3] - texel[0, 0, index]).max() <= 1


def test_viscam_colours(tintype: Tintype) -> None:
    image = look(tintype, "a.stl", models.binary_stl(SQUARE, HALVES, spare=[0x8000 | 31 << 10, 0x8000 | 31]))
    assert_levels(image[[14, 1], [14, 1]], [[255, 0, 0], [0, 0, 255]])


def test_gaussian_splats_are_coloured_points(tintype: Tintype) -> None:
    names = "".join(f"property float {name}\n" for name in ["x", "y", "z", "f_dc_0", "f_dc_1", "f_dc_2", "opacity"])
    header = f"ply\nformat binary_little_endian 1.0\nelement vertex 1\n{names}end_header\n".encode()
    harmonics = (np.array([200, 100, 50]) / 255 - 0.5) * 2 * np.sqrt(np.pi)
    tintype.write("a.ply", header + struct.pack("<7f", 0, 0, 0, *harmonics, 3))
    assert_levels(tintype.render(models.model_view("a.ply"), warns=True)[8, 8], [200, 100, 50])
    assert "splats are not drawn" in tintype.run("check", "a.ply").err


def test_a_bare_stl_stands_on_z(tintype: Tintype) -> None:
    expected = thumbnail(tintype, "a.obj", models.obj(WEDGE, WEDGE_FACES))
    upright = models.binary_stl(models.z_up(WEDGE), WEDGE_FACES)
    assert_levels(thumbnail(tintype, "a.stl", upright), expected)
    assert_levels(thumbnail(tintype, "a.zip", zipped({"part.STL": upright})), expected)
    tintype.write("a.stl", models.binary_stl(WEDGE, WEDGE_FACES))
    assert_levels(tintype.render("a.stl", "--size", "48x48", "--samples", 1, "--up", "y"), expected)


def test_off_with_a_joined_header_comments_and_colours(tintype: Tintype) -> None:
    text = models.off(SQUARE, [[0, 1, 2, 3]]).replace("OFF\n", "# A square.\nOFF").rstrip()
    assert_levels(look(tintype, "a.off", text + " 200 100 50\n"), [200, 100, 50])
    colored = "C" + models.off([[*point, 1, 0, 0, 1] for point in SQUARE], HALVES)
    assert_levels(look(tintype, "a.off", colored), [255, 0, 0])


def test_3ds(tintype: Tintype) -> None:
    content = models.three_ds(SQUARE * [0.5, 1, 1] + [0.25, 0.25, 0], HALVES)
    assert (covered(tintype, "a.3ds", content) == rectangle(0, -0.25, 1, 1)).all()
    assert "cut short" in refusal(tintype, "a.3ds", content[:-3])


CHAIR = {"chair/a.obj": models.textured_obj(), "chair/a.mtl": "newmtl paint\nmap_Kd C:\\art\\old oak.tga\n"}
OAK = {"Textures/old_oak.png": models.encoded(SWATCHES)}


@pytest.mark.parametrize(
    "files",
    [
        CHAIR | OAK | {"__MACOSX/chair/._a.obj": "", "a.stl": "", "readme.txt": ""},
        {"source/chair.zip": zipped(CHAIR)} | OAK,
    ],
    ids=["flat", "nested"],
)
def test_an_archive_from_a_model_site(tintype: Tintype, files: Any) -> None:
    tintype.write("t.png", SWATCHES)
    tintype.write("a.mtl", "newmtl paint\nmap_Kd t.png\n")
    expected = look(tintype, "a.obj", models.textured_obj())
    tintype.write("a.zip", zipped(files))
    assert (tintype.render(models.model_view("a.zip"), warns=True) == expected).all()


@pytest.mark.parametrize("name", ["t.png", "../t.png", "../../t.png", "{}/t.png"])
def test_an_archive_reads_nothing_outside_itself(tintype: Tintype, name: str) -> None:
    tintype.write("t.png", SWATCHES)
    library = {"chair/a.mtl": f"newmtl paint\nmap_Kd {name.format(tintype.folder)}\n"}
    assert "in the archive" in refusal(tintype, "a.zip", zipped(CHAIR | library), "--asset-root", ".")


def test_archives_that_are_refused(tintype: Tintype) -> None:
    wedge = models.obj(WEDGE, WEDGE_FACES)
    assert '2 models: "a.obj", "b.obj"' in refusal(tintype, "a.zip", zipped({"a.obj": wedge, "b.obj": wedge}))
    assert "holds no model" in refusal(tintype, "a.zip", zipped({"a.blend": ""}))
    assert "nested" in refusal(tintype, "a.zip", zipped({"b.zip": zipped({"c.zip": zipped({"a.obj": wedge})})}))
    data = zipped({"a.obj": wedge})
    assert "damaged" in refusal(tintype, "a.zip", data[:40] + bytes([data[40] ^ 1]) + data[41:])
    size = data.rindex(b"PK\1\2") + 24
    assert "limit of 2 GiB" in refusal(tintype, "a.zip", data[:size] + b"\0\0\0\xf0" + data[size + 4 :])
