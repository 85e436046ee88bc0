"""A bad model is bad input: the message names the file and the cause, and nothing is drawn."""

from collections.abc import Callable
from typing import Any

import pytest
from support import models
from support.gltf import Gltf, unlit_material
from support.models import SQUARE, SWATCHES, WEDGE, WEDGE_FACES, WRITERS, refusal
from support.program import Tintype


def textured_gltf() -> Gltf:
    gltf = Gltf()
    gltf.node(gltf.quad(unlit_material(baseColorTexture=gltf.texture(SWATCHES))))
    return gltf


def assert_all_refused(tintype: Tintype, files: dict[str, bytes]) -> None:
    for name, content in files.items():
        tintype.write(name, content)
    err = tintype.run("render", *files, "-o", "out/", "--size", "8x8", status=2).err
    assert not list(tintype.folder.glob("out/*"))
    for name in files:
        assert any(line.startswith(name) and "error" in line for line in err.splitlines()), name


# OBJ has neither counts nor an end mark, so only some cuts show.
@pytest.mark.parametrize("name", [*list(WRITERS)[1:], "a.glb"])
def test_a_file_that_is_cut_anywhere(tintype: Tintype, name: str) -> None:
    content = textured_gltf().glb() if name == "a.glb" else WRITERS[name](WEDGE, WEDGE_FACES)
    data = content.encode() if isinstance(content, str) else content
    end = data.rindex(b"endsolid") + 7 if name == "ascii.stl" else len(data.rstrip()) - 1
    assert_all_refused(tintype, {f"{size}-{name}": data[:size] for size in {end * i // 24 for i in range(25)}})


@pytest.mark.parametrize("end", ["v 0.5 0.", "vt 1 1\n", "usem", "f 1/1/1 2/2/1", "3/3/1 4", "4/4/"])
def test_an_obj_file_that_is_cut(tintype: Tintype, end: str) -> None:
    tintype.write("a.mtl", "newmtl paint\n")
    text = models.textured_obj()
    assert "cut short" in refusal(tintype, "a.obj", text[: text.index(end) + len(end)])


def test_an_obj_file_that_is_cut_in_its_second_object(tintype: Tintype) -> None:
    text = models.obj(WEDGE, WEDGE_FACES) + "o second\nv 1 2 3\nv 1 2 3."
    assert "cut short" in refusal(tintype, "a.obj", text)
    assert "warning" in tintype.run("render", tintype.write("a.obj", text + "5\n"), "--size", "8x8").err


@pytest.mark.parametrize("name", ["a.obj", "ascii.ply", "little.ply", "a.3mf", "a.off", "a.dae", "a.fbx"])
def test_an_index_out_of_range(tintype: Tintype, name: str) -> None:
    message = refusal(tintype, name, WRITERS[name](WEDGE, [[0, 1, 2], [0, 1, 77]]))
    assert "out of range" in message or "Invalid data index" in message


@pytest.mark.parametrize("name", list(WRITERS)[:-2])
def test_a_position_that_is_no_number(tintype: Tintype, name: str) -> None:
    message = refusal(tintype, name, WRITERS[name](WEDGE * [1, float("nan"), 1], WEDGE_FACES))
    assert "nan" in message.lower()


def test_messages_give_the_line(tintype: Tintype) -> None:
    assert 'a.obj:2: error: expected a number, not "1,5,0"' in refusal(tintype, "a.obj", "v 0 0 0\nv 1,5,0\n")
    tintype.write("a.obj", models.textured_obj())
    assert 'a.obj:1: error: cannot find "a.mtl"' in tintype.error("a.obj", command="check")
    tintype.write("a.mtl", "newmtl paint\nmap_Kd wood.png\n")
    assert 'a.mtl:2: error: cannot find "wood.png"' in tintype.error("a.obj")


def test_a_missing_collada_texture(tintype: Tintype) -> None:
    shading = '<lambert><diffuse><texture texture="sampler" texcoord="uv"/></diffuse></lambert>'
    assert 'cannot find "unused.png"' in refusal(tintype, "a.dae", models.collada(SQUARE, [[0, 1, 2]], shading))


def test_a_collada_file_that_has_lost_one_of_its_meshes(tintype: Tintype) -> None:
    nodes = f'<node id="a">{models.COLLADA_INSTANCE}<instance_geometry url="#lid"/></node>'
    assert '"lid"' in refusal(tintype, "a.dae", models.collada(WEDGE, WEDGE_FACES, nodes=nodes))


def test_cycles(tintype: Tintype) -> None:
    part = models.part_3mf('<object id="1"><components><component objectid="1"/></components></object>')
    assert "cycle" in refusal(tintype, "a.3mf", models.package_3mf(part))
    nodes = f'<node id="a">{models.COLLADA_INSTANCE}<instance_node url="#a"/></node>'
    assert "cycle" in refusal(tintype, "a.dae", models.collada(WEDGE, WEDGE_FACES, nodes=nodes))


def test_huge_counts_are_refused_before_anything_is_allocated(tintype: Tintype) -> None:
    stl = models.binary_stl(WEDGE, WEDGE_FACES)
    assert "4 of its 4294967295 triangles" in refusal(tintype, "a.stl", stl[:80] + b"\xff" * 4 + stl[84:])
    for element in [b"vertex", b"face"]:
        content = models.ply(WEDGE, WEDGE_FACES).replace(element + b" 4", element + b" 40000000000")
        assert "no room for its 40000000000 rows" in refusal(tintype, "a.ply", content)


def test_a_ply_header_that_declares_too_little(tintype: Tintype) -> None:
    content = models.ply(WEDGE, WEDGE_FACES).replace(b"face 4", b"face 2")
    assert "more numbers than its header declares" in refusal(tintype, "a.ply", content)
    content = models.ply(WEDGE, WEDGE_FACES, "binary_little_endian")
    assert "13 bytes more than its header" in refusal(tintype, "a.ply", content.replace(b"face 4", b"face 3"))
    tintype.render(tintype.write("b.ply", content + b"\r\n"), "--size", "8x8")


@pytest.mark.parametrize("content", [b"", b"<html><body>404 Not Found</body></html>\n", bytes(range(256)) * 3])
def test_files_that_are_no_models(tintype: Tintype, content: bytes) -> None:
    kinds = ["glb", "gltf", "obj", "stl", "ply", "3mf", "dae", "fbx", "off", "3ds", "zip"]
    assert_all_refused(tintype, {f"{kind}.{kind}": content for kind in kinds})


def setting(*path: Any, value: Any) -> Callable[[Any], None]:
    def change(document: Any) -> None:
        for step in path[:-1]:
            document = document[step]
        document[path[-1]] = value

    return change


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        (setting("accessors", 0, "count", value=3), "index 3 is out of range"),
        (setting("accessors", 0, "count", value=400), "the buffer view has 48"),
        (setting("accessors", 1, "count", value=2), "too few"),
        (setting("accessors", 3, "count", value=4_000_000_000), "limit"),
        (setting("accessors", 3, "componentType", value=5126), "/accessors/3"),
        (setting("accessors", 0, "type", value="VEC2"), "/accessors/0/type"),
        (setting("bufferViews", 1, "byteOffset", value=10**6), "past the end of the buffer"),
        (setting("bufferViews", 1, "byteStride", value=4), "stride"),
        (setting("buffers", 0, "uri", value="gone.bin"), 'cannot find "gone.bin"'),
        (setting("buffers", 0, "byteLength", value=10**6), "cut short"),
        (setting("images", 0, value={"uri": "gone.png"}), 'cannot find "gone.png"'),
        (setting("images", 0, "bufferView", value=1), "not an image"),
        (setting("meshes", 0, "primitives", 0, "material", value=5), "/material"),
        (setting("meshes", 0, "primitives", 0, "mode", value=9), "unknown mode"),
        (setting("nodes", 0, "mesh", value=-1), "/nodes/0/mesh"),
        (setting("nodes", 0, "children", value=[0]), "cycle"),
        (setting("nodes", value=[{"children": [1]}, {"children": [2]}, {"children": [1], "mesh": 0}]), "cycle"),
        (setting("asset", "minVersion", value="2.1"), 'needs glTF version "2.1"'),
        (setting("extensionsRequired", value=["A_one", "KHR_xmp", "B_two"]), "extensions A_one, B_two, which"),
        (setting("asset", "version", value="1.0"), "not supported"),
    ],
)
def test_bad_gltf(tintype: Tintype, change: Callable[[Any], None], cause: str) -> None:
    document = textured_gltf().embedded()
    change(document)
    assert cause in refusal(tintype, "a.gltf", document)


def test_an_obj_file_that_is_cut_between_faces_or_within_its_last_index(tintype: Tintype) -> None:
    points = [[i // 2, i % 2, 0] for i in range(30)]
    text = models.obj(points, [[i, i + 1, i + 2] for i in range(28)])

    def message(content: str) -> str:
        return tintype.run("render", tintype.write("a.obj", content), "--size", "8x8").err

    assert message(text.rstrip()) == ""
    assert "may be cut short" in message(text[:-2])
    assert "use only 6 of its 30 vertices" in message(text[: text.index("f 5 6 7")])
    assert message(text + "f 30 2 1") == ""


@pytest.mark.parametrize(
    ("name", "cause"), [(b"h\xf6lz.png", "whose name is not UTF-8"), (b"skin.<UDIM>.png", "a set of UDIM tiles")]
)
def test_a_texture_name_that_cannot_be_found_gives_its_cause(tintype: Tintype, name: bytes, cause: str) -> None:
    tintype.write("a.mtl", b"newmtl paint\nmap_Kd " + name + b"\n")
    assert cause in tintype.error(tintype.write("a.obj", models.textured_obj()))
