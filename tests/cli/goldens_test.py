"""`tintype test`: verdicts, -u, orphans, and how a failure explains itself."""

import json
import os
import shutil
from typing import Any

import numpy as np
import pytest
from PIL import Image, PngImagePlugin
from support import models
from support.batches import card, files_in, statuses, textured
from support.program import Tintype
from support.scenes import flat_view, quad, unlit


@pytest.fixture
def suite(tintype: Tintype) -> Tintype:
    """Two tests that pass."""
    tintype.write("scenes/a.json", card())
    tintype.write("scenes/sub/b.json", card("#00ff00"))
    assert statuses(tintype, "test", "-u") == {"a": "updated", "sub/b": "updated"}
    return tintype


def failure(tintype: Tintype, *arguments: Any) -> str:
    return tintype.run("test", *arguments, status=1).out


def test_a_missing_golden_fails_and_nothing_is_written_for_it(tintype: Tintype) -> None:
    tintype.write("scenes/a.json", card())
    assert "there is no golden at golden/a.png" in failure(tintype)
    assert not (tintype.folder / "golden").exists()


def test_no_tests_is_an_error(tintype: Tintype) -> None:
    assert "no tests" in tintype.run("test", status=2).err
    tintype.write("scenes/_base.json", card())
    assert "no jobs" in tintype.run("test", status=2).err


def test_a_scene_has_one_name_however_it_is_asked_for(suite: Tintype) -> None:
    for way in ["scenes/sub", "./scenes/sub/b.json", suite.folder / "scenes/sub/b.json", "--only=sub/*"]:
        assert statuses(suite, "test", way) == {"sub/b": "passed"}
    assert json.loads(suite.run("test", "--only", "sub/b", "--print-scene").out) == card("#00ff00")
    suite.write("more/c.json", card())
    assert statuses(suite, "test", "more", status=1) == {"more/c": "missing"}


def test_update_writes_only_what_fails_or_is_missing(suite: Tintype) -> None:
    before = (suite.folder / "golden/a.png").stat().st_ino
    suite.write("scenes/a.json", card(seed=1))
    suite.write("scenes/sub/b.json", card("#0000ff"))
    suite.write("scenes/c.json", card())
    assert statuses(suite, "test", "-u") == {"a": "passed", "sub/b": "updated", "c": "updated"}
    assert (suite.folder / "golden/a.png").stat().st_ino == before
    assert suite.run("test").err == ""


def test_a_damaged_golden_is_bad_input_that_update_mends(suite: Tintype) -> None:
    suite.write("golden/a.png", "version https://git-lfs.github.com/spec/v1")
    assert "golden/a.png: error" in suite.run("test", status=2).err
    assert statuses(suite, "test", "-u")["a"] == "updated"


def test_orphans_are_listed_and_only_a_complete_run_prunes_them(suite: Tintype) -> None:
    suite.run("render", "scenes/a.json", "-o", "golden/old.png")
    suite.write("golden/README.md", "kept")
    assert "orphan: golden/old.png" in suite.run("test", "-u").out
    assert "orphan" not in suite.run("test", "scenes/sub", "--prune").out
    for part in ["--only=a", "--shard=1/2", "scenes/a.json"]:
        assert "needs a complete run" in suite.run("test", "--prune", part, status=2).err
    suite.write("scenes/broken.json", "{")
    assert "nothing was pruned" in suite.run("test", "--prune", status=2).out
    (suite.folder / "scenes/broken.json").unlink()
    assert "pruned golden/old.png" in suite.run("test", "--prune", "--match", "a.json").out
    assert files_in(suite.folder / "golden") == ["README.md", "a.png", "sub/b.png"]


@pytest.mark.parametrize("ending", ["", ".glsl"])
def test_prune_keeps_what_other_runs_make_of_bare_inputs(suite: Tintype, ending: str) -> None:
    stages = [f"shaders/q.vert{ending}", f"shaders/q.frag{ending}"]
    suite.write(stages[0], "void main() { gl_Position = ftransform(); }")
    suite.write(stages[1], "void main() { gl_FragColor = vec4(1.0, 0.0, 0.0, 1.0); }")
    shapes = [suite.write(f"shapes/{name}.obj", models.obj(models.SQUARE, models.HALVES)) for name in "ab"]
    suite.write("_template.json", {"variants": {"v": {"/seed": 1}}})
    for arguments in [stages, [*stages, *shapes], [shapes[0], "--scene", "_template.json"]]:
        suite.run("test", "-u", "--size", "16x16", *arguments)
    made = files_in(suite.folder / "golden")
    assert {"shaders/q.png", "shaders/q.a.png", "shapes/a@v.png"} < set(made)
    suite.run("test", "--prune")
    suite.run("test", "shapes", "--match", "a.obj", "--size", "16x16", "--prune")
    assert files_in(suite.folder / "golden") == made

    shutil.rmtree(suite.folder / "shaders")
    assert suite.run("test", "--prune").out.count("pruned golden/shaders/") == 3


def test_prune_refuses_a_golden_folder_that_holds_the_scenes(suite: Tintype) -> None:
    logo = suite.write("scenes/logo.png", b"")
    assert "folder of their own" in suite.run("test", "--prune", "--golden", "scenes", status=2).err
    assert logo.exists()


@pytest.mark.parametrize("objects", [[], [quad(unlit(), position=[9, 0, 0])]])
def test_a_blank_image_becomes_a_golden_only_if_the_scene_allows(tintype: Tintype, objects: list[Any]) -> None:
    tintype.write("scenes/a.json", flat_view(objects))
    assert "allow_blank" in failure(tintype, "-u")
    assert "blank" in tintype.run("accept", "a", status=2).err
    assert not (tintype.folder / "golden").exists()
    tintype.write("scenes/a.json", flat_view(objects, test={"allow_blank": True}))
    assert statuses(tintype, "test", "-u") == {"a": "updated"}


def test_the_scenes_test_block(suite: Tintype) -> None:
    def expecting(pixel: list[int], color: str) -> dict[str, Any]:
        return card(test={"expect": [{"pixel": pixel, "color": color}]})

    scenes = {
        "ignored": card("#0000ff", test={"ignore": [[4, 4, 8, 8]]}),
        "near": card("#fd0000", test={"tolerance": 10}),
        "exact": card("#fe0000", test={"tolerance": 0}),
        "right": expecting([8, 8], "#ff0000"),
        "wrong": expecting([8, 8], "#00ff00"),
        "outside": expecting([16, 0], "#000000"),
    }
    for name, scene in scenes.items():
        suite.write(f"scenes/{name}.json", scene)
        suite.write(f"golden/{name}.png", (suite.folder / "golden/a.png").read_bytes())
    verdicts = statuses(suite, "test", status=2)
    assert [verdicts[name] for name in scenes] == ["passed", "passed", "failed", "passed", "failed", "error"]
    assert statuses(suite, "test", "--only", "near", "--tolerance", 0, status=1) == {"near": "failed"}
    assert "pixel (8, 8) is #ff0000, and the scene expects #00ff00" in failure(suite, "--only", "wrong", "-u")


def test_an_infinity_fails_with_its_place_and_is_no_golden(tintype: Tintype) -> None:
    glare = {"type": "phong", "color": 1e15}
    lights = [{"type": "ambient", "color": 1e15, "intensity": 1e15}]
    tintype.write("scenes/a.json", flat_view([quad(glare, scale=0.5)], lights=lights))
    assert "NaN or infinity in 64 samples, first at pixel (4, 4)" in failure(tintype, "-u")
    assert not (tintype.folder / "golden").exists()


def test_a_failure_names_the_objects_under_the_change(tintype: Tintype) -> None:
    def scene(color: str) -> dict[str, Any]:
        crate = quad(unlit(color), name="crate", scale=[0.75, 0.25, 1], position=[0, 0.25, 0])
        cup = quad(unlit(color), name="cup", scale=0.25, position=[0, -0.25, 0])
        return flat_view([quad(unlit(0.2), name="wall", position=[0, 0, -1]), crate, cup], size=64)

    tintype.write("scenes/a.json", scene("#ff0000"))
    tintype.run("test", "-u")
    tintype.write("scenes/a.json", scene("#0000ff"))
    assert "crate: 75% of the change; cup: 25%\n" in failure(tintype)


def test_a_failure_names_the_inputs_that_changed(tintype: Tintype) -> None:
    tintype.write("textures/wood.png", np.full((2, 2, 3), 200))
    tintype.write("scenes/a.json", textured(str(tintype.folder / "textures/wood.png")))
    tintype.run("test", "-u")
    note = Image.open(tintype.folder / "golden/a.png").text["tintype"]
    assert set(json.loads(note)) == {
        "format",
        "version",
        "driver",
        "cpu",
        "scene",
        "documents",
        "assets",
        "key",
        "without_comments",
        "checksum",
    }
    assert tintype.folder.name not in note

    assert "inputs changed: the scene (by the command line)\n" in failure(tintype, "--background", 1)
    tintype.write("textures/wood.png", np.full((2, 2, 3), 100))
    assert "inputs changed: ../textures/wood.png\n" in failure(tintype)
    tintype.write("scenes/a.json", card())
    assert "the scene (a.json), ../textures/wood.png (no longer used)" in failure(tintype)


def test_a_failure_tells_another_driver_and_copes_without_provenance(suite: Tintype) -> None:
    golden = Image.open(suite.folder / "golden/a.png")
    chunks = PngImagePlugin.PngInfo()
    chunks.add_itxt("tintype", json.dumps(json.loads(golden.text["tintype"]) | {"driver": "Older 1.0"}))
    golden.save(suite.folder / "golden/a.png")
    suite.run("test")
    other = Image.open(suite.folder / "golden/sub/b.png")
    other.save(suite.folder / "golden/a.png")
    assert "does not say what it was made from" in failure(suite)
    other.save(suite.folder / "golden/a.png", pnginfo=chunks)
    assert "same inputs, another driver: was Older 1.0, now " in failure(suite)


def test_only_its_own_files_are_deleted_from_the_results_folder(suite: Tintype) -> None:
    failure(suite, "--background", 1)
    assert "images/sub/b.diff.png" in files_in(suite.folder / "test-results")
    suite.write("test-results/images/mine.png", b"mine")
    suite.write("test-results/images/a.diff.png", b"annotated")
    suite.run("test")
    assert files_in(suite.folder / "test-results/images") == ["a.diff.png", "mine.png"]


def test_a_name_that_results_cannot_hold_is_refused(tintype: Tintype) -> None:
    tintype.write(os.fsdecode(b"scenes/caf\xe9.json"), card())
    assert "must be valid UTF-8" in tintype.run("test", status=2).err
    assert json.loads((tintype.folder / "test-results/results.json").read_text())["summary"]["error"] == 1
