"""Which files a model may read. The model is uploads/chair/a.*, and all files are the test's own."""

from typing import Any

import pytest
from support import models
from support.gltf import Gltf, unlit_material
from support.models import HALVES, SQUARE, SWATCHES
from support.program import Result, Tintype

OUTSIDE = "outside the folders that this model may read"


def with_image(tintype: Tintype, kind: str, name: Any, *arguments: Any) -> Result:
    gltf = Gltf()
    gltf.add("textures", {"source": gltf.add("images", {"uri": str(name)})})
    gltf.node(gltf.quad(unlit_material(baseColorTexture={"index": 0})))
    tintype.write("uploads/chair/a.mtl", f"newmtl paint\nmap_Kd {name}\n")
    shading = '<lambert><diffuse><texture texture="sampler" texcoord="uv"/></diffuse></lambert>'
    content = {
        "gltf": gltf.embedded(),
        "obj": models.textured_obj(),
        "dae": models.collada(SQUARE, HALVES, shading, image=f"<init_from>{name}</init_from>"),
    }
    return tintype.run("check", tintype.write(f"uploads/chair/a.{kind}", content[kind]), *arguments, status=None)


def with_buffer(tintype: Tintype, kind: str, stored: str, name: str, *arguments: Any) -> Result:
    gltf = Gltf()
    gltf.node(gltf.quad())
    tintype.write(stored, gltf.data if kind == "gltf" else "newmtl paint\n")
    document = gltf.json | {"buffers": [{"uri": name, "byteLength": len(gltf.data)}]}
    model = tintype.write(f"uploads/chair/a.{kind}", document if kind == "gltf" else models.textured_obj(name))
    return tintype.run("check", model, *arguments, status=None)


def assert_refused(result: Result, cause: str = OUTSIDE) -> None:
    assert result.status == 2
    assert cause in result.err


@pytest.mark.parametrize("kind", ["gltf", "obj", "dae"])
def test_images(tintype: Tintype, kind: str) -> None:
    private = tintype.write("private/t.png", SWATCHES)
    tintype.write("uploads/loose.png", SWATCHES)
    tintype.write("uploads/textures/shared.png", SWATCHES)
    assert with_image(tintype, kind, "../textures/shared.png").status == 0

    (tintype.folder / "uploads/chair/link.png").symlink_to(private)
    (tintype.folder / "uploads/chair/door").symlink_to(private.parent)
    names = ["../../private/t.png", "%2e%2e/..%2Fprivate/t.png", private, f"file://{private}", "link.png", "door/t.png"]
    for name in [*names, "../loose.png"]:
        assert_refused(with_image(tintype, kind, name))
    for name in names:
        assert with_image(tintype, kind, name, "--asset-root", "private").status == 0


@pytest.mark.parametrize("kind", ["gltf", "obj"])
def test_buffers_and_material_libraries(tintype: Tintype, kind: str) -> None:
    assert with_buffer(tintype, kind, "uploads/chair/data/b", "data/b").status == 0
    assert_refused(with_buffer(tintype, kind, "uploads/table/b", "../table/b"))
    assert_refused(with_buffer(tintype, kind, "private/b", str(tintype.folder / "private/b")))
    assert with_buffer(tintype, kind, "uploads/table/b", "../table/b", "--asset-root", "uploads").status == 0


@pytest.mark.parametrize("kind", ["gltf", "obj", "dae"])
def test_a_neighbour_s_folder_is_closed(tintype: Tintype, kind: str) -> None:
    tintype.write("uploads/table/secret.png", SWATCHES)
    tintype.write("uploads/table/textures/secret.png", SWATCHES)
    for name in ["../table/secret.png", "../table/textures/secret.png", "../textures/../table/secret.png"]:
        result = with_image(tintype, kind, name)
        assert_refused(result)
        assert "--asset-root" in result.err
    (tintype.folder / "uploads/textures").symlink_to("table")
    assert_refused(with_image(tintype, kind, "../textures/secret.png"))


@pytest.mark.parametrize("name", ["../textures/scan.png", "scan.png"])
def test_a_run_over_a_folder_reads_nothing_outside_it(tintype: Tintype, name: str) -> None:
    tintype.write("textures/scan.png", SWATCHES)
    tintype.write("uploads/a.mtl", f"newmtl paint\nmap_Kd {name}\n")
    tintype.write("uploads/top.obj", models.textured_obj())
    tintype.run("check", "uploads/top.obj")
    tintype.run("check", "uploads", "--match", "*.obj", status=2)
    tintype.run("check", "uploads", "--match", "*.obj", "--asset-root", "textures")


def test_a_scene_may_name_a_model_outside_its_folder(tintype: Tintype) -> None:
    tintype.write("models/t.png", SWATCHES)
    tintype.write("models/a.mtl", "newmtl paint\nmap_Kd t.png\n")
    tintype.write("models/a.obj", models.textured_obj())
    tintype.write("scenes/s.json", {"objects": [{"model": "../models/a.obj"}]})
    assert tintype.run("check", "scenes").err == ""


def test_a_refusal_does_not_tell_whether_the_file_exists(tintype: Tintype) -> None:
    absent = with_image(tintype, "obj", "../../private/t.png").err
    tintype.write("private/t.png", SWATCHES)
    assert with_image(tintype, "obj", "../../private/t.png").err == absent


@pytest.mark.parametrize("kind", ["gltf", "obj", "dae"])
def test_urls(tintype: Tintype, kind: str) -> None:
    tintype.write("uploads/chair/t.png", SWATCHES)
    assert_refused(with_image(tintype, kind, "https://textures.invalid/t.png"), "is a URL")


def test_an_output_never_replaces_a_texture(tintype: Tintype) -> None:
    before = tintype.write("chair.png", SWATCHES).read_bytes()
    tintype.write("a.mtl", "newmtl paint\nmap_Kd chair.png\n")
    assert "chair.png" in tintype.error(tintype.write("chair.obj", models.textured_obj()))
    assert (tintype.folder / "chair.png").read_bytes() == before


@pytest.mark.parametrize(
    ("model", "name", "other"),
    [
        ("top.obj", "b/secret.png", "b/other.obj"),
        ("top.obj", "B/Secret.tga", "b/other.obj"),
        ("top.obj", "b/secret.png", "b/deep/other.obj"),
        ("top.obj", "b/maps/secret.png", "b/other.obj"),
        ("top.obj", "textures/secret.png", "textures/other.obj"),
        ("a/top.obj", "../textures/secret.png", "textures/other.obj"),
    ],
)
def test_the_folder_of_another_model_of_the_run_is_closed(tintype: Tintype, model: str, name: str, other: str) -> None:
    top = tintype.write(f"uploads/{model}", models.textured_obj())
    tintype.write(top.parent / "a.mtl", f"newmtl paint\nmap_Kd {name}\n")
    tintype.write((top.parent / name.lower()).with_suffix(".png").resolve(), SWATCHES)
    batch = ["check", "uploads", "--match", "*.obj"]
    tintype.run(*batch)

    other_model = tintype.write(f"uploads/{other}", models.obj(SQUARE, HALVES))
    for arguments in [batch, [*batch, "--only", "*top"], ["check", top, other_model], ["info", "uploads"]]:
        assert "secret" in tintype.run(*arguments, status=2).err.lower()
    tintype.run(*batch, "--asset-root", "uploads")


@pytest.mark.parametrize(
    ("name", "stored"),
    [("m.tga", "m.jpg"), ("m.png", "m.jpg"), ("m.png", "textures/m.png"), ("C:/art/M.PNG", "textures/m.png")],
)
def test_a_model_s_own_picture_never_stands_in_for_its_texture(tintype: Tintype, name: str, stored: str) -> None:
    tintype.write("m.obj", models.textured_obj())
    tintype.write("a.mtl", f"newmtl paint\nmap_Kd {name}\n")
    tintype.write(stored, SWATCHES)
    pictures = []
    for _ in range(2):
        assert stored in tintype.run("render", "m.obj", "--size", "16x16").err
        pictures.append((tintype.folder / "m.png").read_bytes())
    assert pictures[0] == pictures[1]


def test_a_picture_that_tintype_drew_is_a_texture_only_by_its_exact_name(tintype: Tintype) -> None:
    tintype.run("render", tintype.write("m.json", {}), "--size", "4x4")
    model = tintype.write("m.obj", models.textured_obj())
    tintype.write("a.mtl", "newmtl paint\nmap_Kd m.png\n")
    assert tintype.run("check", model).err == ""
    tintype.write("a.mtl", "newmtl paint\nmap_Kd m.tga\n")
    assert "cannot find" in tintype.error(model, command="check")
