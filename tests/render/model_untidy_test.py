"""A file as people really save it gives the picture of a clean one."""

from collections.abc import Callable
from typing import Any

import numpy as np
import pytest
from support import models
from support.gltf import Gltf, unlit_material
from support.models import HALVES, SQUARE, SWATCHES, WEDGE, WEDGE_FACES, WRITERS, covered, look, thumbnail
from support.program import Tintype
from support.scenes import assert_levels, flat_view, unlit

CHANGES: dict[str, Callable[[str], str]] = {
    "crlf": lambda text: text.replace("\n", "\r\n"),
    "cr": lambda text: text.replace("\n", "\r"),
    "no last newline": str.rstrip,
    "byte order mark": lambda text: "\ufeff" + text,
    "tabs and blank lines": lambda text: text.replace(" ", " \t").replace("\n", " \n\n"),
}


def as_bytes(content: str | bytes) -> bytes:
    return content.encode() if isinstance(content, str) else content


def assert_all_alike(tintype: Tintype, names: list[str]) -> None:
    tintype.run("render", *names, "-o", "out/", "--size", "32x32", "--samples", 1)
    first, *others = (tintype.image(path) for path in sorted((tintype.folder / "out").rglob("*.png")))
    assert len(others) == len(names) - 1
    assert len(np.unique(first[..., 0])) > 2
    for image in others:
        assert (image == first).all()


@pytest.mark.parametrize("name", ["a.obj", "ascii.stl", "ascii.ply", "a.dae", "a.fbx"])
def test_line_ends_spacing_and_names(tintype: Tintype, name: str) -> None:
    text = as_bytes(WRITERS[name](WEDGE, WEDGE_FACES)).decode()
    files = {name: text, "Größe 椅子 " + name.upper(): text}
    files |= {f"{label} {name}": change(text) for label, change in CHANGES.items()}
    for file, content in files.items():
        tintype.write(file, content.encode())
    assert_all_alike(tintype, list(files))


def test_untidy_material_libraries(tintype: Tintype) -> None:
    clean = "newmtl paint\nKd 1 0.5 1\nmap_Kd t.png\n"
    libraries = [clean, *(change(clean) for change in CHANGES.values())]
    libraries += [
        clean + extra
        for extra in [
            "d 1\nTr 1\n",
            "Tr 1\nd 1\n",
            "Tr 1\n",
            "d 0\n",
            "map_Ks .\n",
            "map_Ks gone.png\n",
            "# note\nillum 2\n",
        ]
    ]
    libraries += [
        clean.replace("0.5", "0,5"),
        clean.replace("Kd", "KD"),
        clean.replace("t.png", '"t.png"'),
        clean.replace("paint", "Paint"),
    ]
    tintype.write("t.png", SWATCHES)
    for i, text in enumerate(libraries):
        tintype.write(f"my library {i}.mtl", text.encode())
        tintype.write(f"{i}.obj", models.textured_obj(f".\\My Library {i}.MTL"))
    assert_all_alike(tintype, [f"{i}.obj" for i in range(len(libraries))])


@pytest.mark.parametrize(
    ("written", "stored"),
    [
        ("maps\\wood.png", "maps/wood.png"),
        ("old oak 2.png", "old oak 2.png"),
        ("old%20oak.png", "old oak.png"),
        ("a+b.png", "a+b.png"),
        ("Maps/Wood.PNG", "maps/wood.png"),
        ("C:\\Users\\me\\chair\\wood.png", "wood.png"),
        ("/home/me/chair/maps/wood.png", "maps/wood.png"),
        ("D:/art/wood.png", "Textures/wood.png"),
        ("..\\textures\\wood.png", "../textures/wood.png"),
        ("дуб-é.png", "дуб-é.png"),
    ],
)
def test_texture_names(tintype: Tintype, written: str, stored: str) -> None:
    (tintype.folder / "chair").mkdir()
    tintype.write(f"chair/{stored}", np.full((1, 1, 3), [200, 100, 50]))
    tintype.write("chair/a.mtl", f"newmtl paint\nKd 0 0 0\nmap_Ke {written}\n")
    tintype.write("chair/a.obj", models.textured_obj())
    gltf = Gltf()
    gltf.add("textures", {"source": gltf.add("images", {"uri": written})})
    gltf.node(gltf.quad(unlit_material(baseColorTexture={"index": 0})))
    tintype.write("chair/a.gltf", gltf.embedded())
    halves = [{"model": "chair/a.obj", "position": [-0.5, 0, 0]}, {"model": "chair/a.gltf", "position": [0.5, 0, 0]}]
    is_elsewhere = written.startswith("/") or written[1] == ":"
    assert_levels(tintype.render(flat_view(halves, lights=[]), warns=is_elsewhere), [200, 100, 50])
    assert tintype.run("check", "scene.json").err.count(f"warning: took chair/{stored} in place of") == 2 * is_elsewhere


def test_a_library_in_a_subfolder_has_its_textures_beside_it(tintype: Tintype) -> None:
    tintype.write("materials/t.png", np.full((1, 1, 3), [0, 255, 0]))
    tintype.write("materials/a.mtl", "newmtl paint\nmap_Kd t.png\n")
    assert look(tintype, "a.obj", models.textured_obj("materials\\a.mtl"))[8, 8, :3].argmax() == 1


def test_untidy_stl(tintype: Tintype) -> None:
    clean, text = models.binary_stl(WEDGE, WEDGE_FACES), models.ascii_stl(WEDGE, WEDGE_FACES)
    files = [
        clean,
        models.binary_stl(WEDGE, WEDGE_FACES, b"solid part\nfacet normal"),
        clean + b"\r\n",
        clean[:80] + bytes(4) + clean[84:],
        text.upper(),
        text.replace(".", ","),
        models.binary_stl(WEDGE, WEDGE_FACES, spare=[0xCCCC] * 4),
        text.replace("\n", " "),
        text.replace("normal 0 0 0", "normal -1.#IND nan 0").replace("part", "vertex colours"),
        "solid empty\nendsolid\n" + models.ascii_stl(WEDGE, WEDGE_FACES[:2]) + models.ascii_stl(WEDGE, WEDGE_FACES[2:]),
    ]
    assert_all_alike(tintype, [tintype.write(f"{i}.stl", content).name for i, content in enumerate(files)])


def test_untidy_obj(tintype: Tintype) -> None:
    clean = models.obj(WEDGE, WEDGE_FACES)
    vertices = models.obj(WEDGE, [])
    faces = clean.removeprefix(vertices)
    files = [
        clean,
        faces + vertices,
        clean.replace(".", ","),
        vertices + "".join("f {0}/{0} {1}/{1} {2}/{2}\n".format(*np.add(face, 1)) for face in WEDGE_FACES),
        clean.replace("\n", " # note\n"),
        clean.replace("f 1 ", "f 1 \\\n"),
        vertices.replace("\n", " 1.0\n") + "usemtl (null)\ns off\n" + faces,
        vertices + "v 900 900 900\n" + faces,
        vertices + "vn 0 0 0\n" + "".join("f {}//1 {}//1 {}//1\n".format(*np.add(face, 1)) for face in WEDGE_FACES),
    ]
    assert_all_alike(tintype, [tintype.write(f"{i}.obj", content).name for i, content in enumerate(files)])


def test_binary_ply_whose_data_starts_with_a_line_feed(tintype: Tintype) -> None:
    points = SQUARE.astype("<f4")
    points.view("<u4")[0, 0] += 10
    assert covered(tintype, "a.ply", models.ply(points, HALVES, "binary_little_endian")).all()


@pytest.mark.parametrize("name", WRITERS)
def test_a_micrometre_and_a_thousand_kilometres(tintype: Tintype, name: str) -> None:
    expected = thumbnail(tintype, name, WRITERS[name](WEDGE, WEDGE_FACES))
    for size in [1e-6, 1e6]:
        assert_levels(thumbnail(tintype, name, WRITERS[name](WEDGE * size, WEDGE_FACES)), expected, 2)


@pytest.mark.parametrize("name", ["a.obj", "ascii.stl", "ascii.ply", "big.ply", "a.3mf"])
def test_survey_coordinates_keep_their_centimetres_and_their_place(tintype: Tintype, name: str) -> None:
    site: Any = np.array([500_000, 4_000_000, 0])
    expected = thumbnail(tintype, name, WRITERS[name](WEDGE * 0.04, WEDGE_FACES))
    assert_levels(thumbnail(tintype, name, WRITERS[name](WEDGE * 0.04 + site, WEDGE_FACES)), expected, 2)

    content = WRITERS[name](SQUARE / 8 + site + [0.0625, 0, 0], HALVES)
    shown = covered(tintype, name, content, position=-site, material=unlit())
    assert (shown == models.rectangle(0, -0.0625, 0.125, 0.0625)).all()


def test_comments_after_names_and_at_the_very_end(tintype: Tintype) -> None:
    tintype.write("a.mtl", "newmtl paint #1 # the red one\nKd 1 0 0\n")
    text = models.obj([*SQUARE, *[[0, 0, 0]] * 7], HALVES, "mtllib a.mtl # colours\nusemtl paint #1\n") + "# End"
    image = look(tintype, "a.obj", text)
    assert image[8, 8, 0] > 2 * image[8, 8, 1]


def test_a_binary_stl_whose_count_is_too_low(tintype: Tintype) -> None:
    whole = models.binary_stl(SQUARE, HALVES)
    assert covered(tintype, "a.stl", whole[:80] + (1).to_bytes(4, "little") + whole[84:]).all()


@pytest.mark.parametrize("stored", ["old_oak.tga", "textures/Old Oak.png", "textures/old_oak.tga.png"])
def test_a_texture_that_a_site_has_renamed(tintype: Tintype, stored: str) -> None:
    tintype.write(stored, np.full((1, 1, 3), [200, 100, 50]))
    tintype.write("old oak.txt", "Not an image.")
    tintype.write("a.mtl", "newmtl paint\nKd 0 0 0\nmap_Ke old oak.tga\n")
    tintype.write("a.obj", models.textured_obj())
    assert_levels(tintype.render(flat_view([{"model": "a.obj"}], lights=[]), warns=True), [200, 100, 50])
    assert f'took {stored} in place of "old oak.tga"' in tintype.run("check", "a.obj").err


def test_a_missing_library_is_drawn_around_but_fails_a_test(tintype: Tintype) -> None:
    tintype.write("a.obj", models.textured_obj("gone.mtl"))
    grey = look(tintype, "b.obj", models.obj(SQUARE, HALVES))
    assert (tintype.render(models.model_view("a.obj"), warns=True) == grey).all()
    assert "default material" in tintype.run("render", "a.obj", "--size", "8x8", "--quiet").err
    tintype.write("a.mtl", "newmtl paint\nKd 1 0 0\n")
    assert tintype.render(models.model_view("a.obj"), warns=True)[8, 8, 1] < 100
    for command in [["check"], ["test", "-u"]]:
        assert 'cannot find "gone.mtl"' in tintype.run(*command, "a.obj", status=2).err


def test_only_one_material_of_several_is_clear(tintype: Tintype) -> None:
    tintype.write("a.mtl", "newmtl paint\nd 0\nnewmtl other\nd 1\n")
    tintype.write("a.obj", models.textured_obj())
    assert_levels(tintype.render(models.model_view("a.obj"), warns=True), 0)
