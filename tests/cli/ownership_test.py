"""A file whose name tintype chose is replaced or deleted only if tintype wrote it, and no input ever is."""

import shutil
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
import pytest
from PIL import Image, PngImagePlugin
from support import models
from support.batches import card, files_in, statuses, textured
from support.program import Tintype

PAINTING = np.full((4, 4, 3), 99)
ROOM = {
    "image": {"width": 16, "height": 16},
    "lights": [{"type": "point", "position": [0, 2, 0]}],
    "objects": [{"mesh": "plane"}],
}
BAKE = ["bake", "a.json", "--resolution", 16, "--light-samples", 1]


def assert_kept(tintype: Tintype, file: Path, *arguments: Any, cause: str = "--overwrite") -> None:
    before = file.read_bytes()
    result = tintype.run(*arguments, status=2)
    assert file.name in result.err
    assert cause in result.err
    assert file.read_bytes() == before


@pytest.mark.parametrize(
    ("name", "arguments"),
    [
        ("a.png", ["render", "a.json"]),
        ("out/a@v.png", ["render", "a.json", "-o", "out/", "--only", "a@v"]),
        ("x@v.png", ["render", "a.json", "-o", "x.png"]),
        ("a.jpg", ["render", "a.json", "-o", "{name}.jpg"]),
        ("a.exr", ["render", "a.json", "-o", "{name}.exr"]),
        ("f0001.png", ["render", "a.json", "--frames", "0:1", "-o", "f{frame}.png"]),
        ("x.camera.json", ["render", "a.json", "-o", "x.png", "--aov", "id"]),
        ("x.depth.exr", ["render", "a.json", "-o", "x.png", "--aov", "depth"]),
        ("baked/a.json", BAKE),
        ("baked/a/lightmap-1.exr", BAKE),
        ("test-results/junit.xml", ["test", "a.json", "-u"]),
        ("test-results/report.html", ["test", "a.json", "-u"]),
        ("test-results/results.json", ["test", "a.json", "-u"]),
        ("test-results/images/a.actual.png", ["test", "a.json", "-u"]),
        ("merged/junit.xml", ["report", "shard", "-o", "merged"]),
    ],
)
def test_a_foreign_file_is_replaced_only_on_request(tintype: Tintype, name: str, arguments: list[Any]) -> None:
    tintype.write("a.json", ROOM | {"variants": {"v": {"/seed": 1}}})
    if arguments[0] == "report":
        tintype.run("test", "a.json", "-u", "--out", "shard")
    theirs = tintype.write(name, PAINTING if name.endswith(("png", "jpg")) else "{}")
    before = theirs.read_bytes()
    assert_kept(tintype, theirs, *arguments)
    tintype.run(*arguments, "--overwrite")
    assert theirs.read_bytes() != before
    tintype.run(*arguments, *(["--set", "/lights/0/intensity=2"] if arguments[0] != "report" else []))


def test_a_file_named_in_full_and_a_golden_are_the_user_s_choice(tintype: Tintype) -> None:
    tintype.write("scenes/a.json", card())
    for name in ["a.png", "golden/a.png"]:
        tintype.write(name, PAINTING)
    tintype.run("render", "scenes/a.json", "-o", "a.png")
    tintype.run("test", "-u")
    assert tintype.image("a.png").shape == tintype.image("golden/a.png").shape == (16, 16, 4)


def retouch_png(file: Path) -> None:
    image, notes = Image.open(file), PngImagePlugin.PngInfo()
    notes.add_itxt("tintype", image.text["tintype"])
    notes.add_text("Software", "an editor")
    image.rotate(45).save(file, pnginfo=notes)


def retouch_jpeg(file: Path) -> None:
    image = Image.open(file)
    image.rotate(45).save(file, comment=image.info["comment"])


def shrink_png(file: Path) -> None:
    """It leaves a smaller file with the very chunks that tintype writes."""
    image, notes = Image.open(file), PngImagePlugin.PngInfo()
    notes.add_itxt("tintype", image.text["tintype"])
    size = file.stat().st_size
    Image.new("RGBA", image.size).save(file, pnginfo=notes, compress_level=1)
    assert file.stat().st_size < size


def change_a_byte(file: Path) -> None:
    content = bytearray(file.read_bytes())
    content[-20] ^= 1
    file.write_bytes(content)


@pytest.mark.parametrize(
    ("ending", "change"),
    [
        ("png", retouch_png),
        ("png", shrink_png),
        ("jpg", retouch_jpeg),
        ("jpg", change_a_byte),
        ("exr", change_a_byte),
        ("png", lambda file: file.chmod(0o444)),
    ],
    ids=["png", "smaller png", "jpeg", "byte of jpeg", "byte of exr", "read-only"],
)
def test_an_output_that_the_user_has_taken_over_is_kept(
    tintype: Tintype, ending: str, change: Callable[[Path], None]
) -> None:
    arguments = ["render", tintype.write("a.json", card()), "-o", "{name}." + ending]
    tintype.run(*arguments)
    change(tintype.folder / f"a.{ending}")
    assert_kept(tintype, tintype.folder / f"a.{ending}", *arguments)


def test_an_edited_baked_scene_is_kept(tintype: Tintype) -> None:
    tintype.write("a.json", ROOM)
    tintype.run(*BAKE)
    baked = tintype.folder / "baked/a.json"
    baked.write_text(baked.read_text().replace("16", "32"))
    assert_kept(tintype, baked, *BAKE)


def test_a_baked_scene_in_a_results_folder_is_no_result(tintype: Tintype) -> None:
    tintype.write("a.json", ROOM)
    tintype.run(*BAKE)
    tintype.run("test", "a.json", "-u", "--out", "baked")
    assert (tintype.folder / "baked/a.json").exists()


def test_the_texture_of_another_model_is_kept(tintype: Tintype) -> None:
    texture = tintype.write("chair.png", PAINTING)
    tintype.write("chair.stl", models.ascii_stl(models.SQUARE, models.HALVES))
    assert_kept(tintype, texture, "render", "chair.stl")


@pytest.mark.parametrize("through_model", [False, True])
def test_no_option_replaces_an_input_of_another_variant(tintype: Tintype, through_model: bool) -> None:
    tintype.run("render", tintype.write("first.json", card("#00ff00")), "-o", "a.png")
    tintype.write("a.mtl", "newmtl paint\nmap_Kd a.png\n")
    tintype.write("m.obj", models.textured_obj())
    change = {"/objects/-": {"model": "m.obj"}} if through_model else {"/objects/0/material/texture": "a.png"}
    tintype.write("a.json", card() | {"variants": {"v": change}})
    for arguments in [["render"], ["render", "-o", "a.png"], ["test", "-u", "--golden", ".", "--out", "../results"]]:
        arguments += ["a.json", "--only", "a", "--overwrite"]
        assert_kept(tintype, tintype.folder / "a.png", *arguments, cause="also an input of the variant v")


@pytest.mark.parametrize("options", [[], ["--only", "a"]])
def test_accept_replaces_no_input(tintype: Tintype, options: list[str]) -> None:
    golden = tintype.write("golden/a.png", PAINTING)
    tintype.write("scenes/a.json", card() | {"variants": {"v": {"/objects/0/material/texture": "../golden/a.png"}}})
    tintype.run("test", *options, status=1)
    before = golden.read_bytes()
    assert "input" in tintype.run("accept", "a", status=2).err
    assert golden.read_bytes() == before


def test_accept_replaces_no_input_that_an_option_named(tintype: Tintype) -> None:
    golden = tintype.write("golden/a.png", PAINTING)
    tintype.write("scenes/a.json", card())
    tintype.run("test", "--set", "/objects/0/material/texture=golden/a.png", status=1)
    assert "input" in tintype.run("accept", "a", status=2).err
    assert tintype.image(golden).shape == (4, 4, 4)


def test_a_saved_result_that_a_scene_reads_is_not_deleted(tintype: Tintype) -> None:
    tintype.write("scenes/a.json", card())
    tintype.run("test", "-u")
    tintype.write("scenes/b.json", textured("../test-results/images/a.actual.png"))
    assert statuses(tintype, "test", "-u") == {"a": "passed", "b": "updated"}


def test_prune_deletes_only_what_tintype_wrote(tintype: Tintype) -> None:
    for name in ["a", "old"]:
        tintype.write(f"scenes/{name}.json", card())
    tintype.run("test", "-u")
    (tintype.folder / "scenes/old.json").unlink()
    tintype.write("golden/logo.png", PAINTING)
    shutil.copy(tintype.folder / "golden/old.png", tintype.folder / "golden/locked.png")
    (tintype.folder / "golden/locked.png").chmod(0o444)
    assert "tintype did not write it" in tintype.run("test", "--prune").out
    assert files_in(tintype.folder / "golden") == ["a.png", "locked.png", "logo.png"]
    tintype.run("test", "--prune", "--overwrite")
    assert files_in(tintype.folder / "golden") == ["a.png"]


def test_results_that_lost_their_hidden_list_are_still_known(tintype: Tintype) -> None:
    for name in "ab":
        tintype.write(f"scenes/{name}.json", card())
    tintype.run("test", "-u")
    tintype.write("scenes/a.json", card("#0000ff"))
    tintype.run("test", status=1)
    before = files_in(tintype.folder / "test-results")
    (tintype.folder / "test-results/.tintype-written").unlink()
    tintype.run("test", status=1)
    assert files_in(tintype.folder / "test-results") == before


@pytest.mark.parametrize("name", ["junit.xml", "report.html", "results.json", "images/a.diff.png"])
def test_an_edited_result_is_kept_even_without_the_list(tintype: Tintype, name: str) -> None:
    tintype.write("scenes/a.json", card())
    tintype.run("test", "-u")
    tintype.write("scenes/a.json", card("#0000ff"))
    tintype.run("test", status=1)
    (tintype.folder / "test-results/.tintype-written").unlink()
    file = tintype.folder / "test-results" / name
    tintype.write(f"test-results/{name}", PAINTING if name.endswith("png") else file.read_text() + "\n")
    assert_kept(tintype, file, "test")


def test_a_copy_of_a_result_is_not_deleted(tintype: Tintype) -> None:
    tintype.write("scenes/a.json", card())
    tintype.run("test", "-u")
    images = tintype.folder / "test-results/images"
    shutil.copy(images / "a.actual.png", images / "before.actual.png")
    tintype.run("test")
    assert files_in(images) == ["before.actual.png"]


def test_a_folder_of_differences_keeps_foreign_files(tintype: Tintype) -> None:
    tintype.write("old/a.png", PAINTING)
    tintype.write("new/a.png", PAINTING + 50)
    arguments = ["compare", "old", "new", "--diff", "art"]
    assert_kept(tintype, tintype.write("art/a.png", PAINTING), *arguments)
    tintype.run(*arguments, "--overwrite", status=1)
    tintype.run(*arguments, status=1)


def test_a_folder_of_differences_above_the_inputs_does_not_replace_them(tintype: Tintype) -> None:
    for folder, color in [("old", PAINTING), ("new", PAINTING + 50)]:
        tintype.write(f"{folder}/old/a.png", color)
        tintype.write(f"{folder}/a.png", PAINTING)
    arguments = ["compare", "old", "new", "--diff", ".", "--overwrite"]
    assert_kept(tintype, tintype.folder / "old/a.png", *arguments, cause="inputs")


def test_an_edited_camera_file_is_kept(tintype: Tintype) -> None:
    arguments = ["render", tintype.write("a.json", card()), "--aov", "depth"]
    tintype.run(*arguments)
    tintype.run(*arguments)
    camera = tintype.folder / "a.camera.json"
    camera.write_text(camera.read_text().replace('"width"', '"note": "mine", "width"'))
    assert_kept(tintype, camera, *arguments)


def test_a_test_run_keeps_the_list_of_other_outputs_in_its_folder(tintype: Tintype) -> None:
    tintype.write("a.json", ROOM)
    render = ["render", "a.json", "-o", "out/a.png", "--depfile", "out/a.txt"]
    tintype.run(*render)
    tintype.run("test", "a.json", "--out", "out", "-u")
    tintype.run(*render)
    assert "a.json" in (tintype.folder / "out/a.txt").read_text()
