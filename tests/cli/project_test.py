"""tintype.json: its inputs, its settings by name, and goldens that stay where they are."""

import json
import shutil
from typing import Any
from xml.etree import ElementTree

import jsonschema
import numpy as np
import pytest
from support.batches import card, files_in, statuses
from support.furniture import chair
from support.program import ROOT, Tintype
from support.shots import image_project, record_of, set_tests, shot


@pytest.fixture
def project(tintype: Tintype) -> Tintype:
    return image_project(tintype)


def square_mask(size: tuple[int, int] = (64, 48)) -> np.ndarray:
    """It covers the square of any shot."""
    mask = np.full(size[::-1], 100)
    mask[8:16] = 200
    return mask


def test_inputs_have_their_options_however_they_are_named(tintype: Tintype) -> None:
    tintype.write("p/scenes/card.json", card())
    tintype.write("p/models/a/chair.glb", chair().glb())
    tintype.write("p/template.json", {"background": "#00ff00"})
    tintype.write("p/shots/a.png", shot())
    options = ["--size", "24x20", "--samples=1", "--views", "top", "--scene", "template.json", "--aov", "depth"]
    inputs = ["scenes", {"folder": "models", "match": "*.glb", "options": options}, "shots/a.png"]
    tintype.write("p/tintype.json", "\ufeff// A comment.\r\n" + json.dumps({"inputs": inputs}))
    tests = ["card", "models/a/chair@top", "shots/a"]
    assert statuses(tintype, "test", "-u", "--config", "p/tintype.json") == dict.fromkeys(tests, "updated")
    golden = tintype.image("p/golden/models/a/chair@top.png")
    assert golden.shape == (20, 24, 4)
    assert golden[0, 0, 1] > 200 > golden[0, 0, 0]
    assert (tintype.folder / "p/golden/models/a/chair@top.depth.exr").exists()

    inside = {"cwd": tintype.folder / "p"}
    for named in ["models/a", "models/a/chair.glb"]:
        assert statuses(tintype, "test", named, **inside) == {tests[1]: "passed"}
    assert "got 16x16" in tintype.run("test", "models", "--size", "16x16", status=1, **inside).out


def test_later_entries_win_then_the_scene_and_then_the_command_line(project: Tintype) -> None:
    for name, seed in {"a": 0, "ui/b": 1}.items():
        project.write(f"shots/{name}.png", shot(seed) + 3)
    set_tests(project, {"shots/ui/b": {"tolerance": 1}, "shots/*": {"tolerance": 3}, "shots/a": {"tolerance": 1}})
    assert statuses(project, "test", status=1) == {"shots/a": "failed", "shots/ui/b": "passed"}
    project.run("test", "--tolerance", 3)

    project.write("scenes/card.json", card())
    project.run("test", "scenes", "-u")
    set_tests(project, {"card": {"ignore": [[2, 2, 12, 12]], "tolerance": 0}})
    project.write("scenes/card.json", card("#0000ff"))
    project.run("test", "scenes")
    project.write("scenes/card.json", card("#0000ff", test={"ignore": []}))
    assert "exact" in project.run("test", "scenes", status=1).out


def test_a_mask_leaves_out_its_bright_pixels(project: Tintype) -> None:
    project.write("masks/square.png", square_mask())
    set_tests(project, {"shots/*": {"mask": "masks/square.png"}})
    changed = shot(3)
    project.write("shots/a.png", changed)
    project.run("test")
    assert record_of(project, "shots/a")["images"][0]["comparison"]["differing_pixels"] == 0
    changed[16:20, 30:34] = 0
    project.write("shots/a.png", changed)
    project.run("test", status=1)
    assert record_of(project, "shots/a")["images"][0]["comparison"]["differing_pixels"] == 16
    red, green, blue, _ = project.image("test-results/images/shots/a.diff.png")[10, 60]
    assert green > max(red, blue)
    project.write("shots/a.png", shot(0, (70, 48)))
    assert statuses(project, "test", status=1)["shots/a"] == "failed"


def test_a_scenes_mask_also_holds_for_its_data_images(tintype: Tintype) -> None:
    tintype.write("scenes/mask.png", np.pad(np.full((12, 12), 255), 2))
    tintype.write("scenes/card.json", card(test={"mask": "mask.png"}))
    tintype.run("test", "-u", "--aov", "id")
    tintype.run("test", "--aov", "id", "--set", "/objects/card/scale=0.3")
    assert "card.json:" in tintype.run("test", "--size", "20x20", "-u", status=2).err


def test_a_known_failure_is_shown_and_skipped_and_keeps_its_golden(project: Tintype) -> None:
    set_tests(project, {"shots/*": {"known_failure": "Flickers <here>"}})
    project.write("shots/a.png", shot(2))
    for options in [(), ("-u",), ("--changed",)]:
        assert statuses(project, "test", *options)["shots/a"] == "known_failure"
    assert "matches, although it is listed as a known failure" in project.run("test").out
    project.run("accept", "--all")
    assert np.array_equal(project.image("golden/shots/a.png")[..., :3], shot(0))
    (skipped,) = ElementTree.parse(project.folder / "test-results/junit.xml").iter("skipped")
    assert "Flickers <here>" in skipped.attrib["message"]
    assert "a.diff.png" in (project.folder / "test-results/report.html").read_text()
    (project.folder / "shots/a.png").unlink()
    project.write("shots/new.png", shot(2))
    verdicts = {"shots/a": "failed", "shots/new": "missing", "shots/ui/b": "passed"}
    assert statuses(project, "test", status=1) == verdicts


def test_expected_pixels_hold_for_an_image(project: Tintype) -> None:
    set_tests(project, {"shots/*": {"expect": [{"pixel": [6, 10], "color": "#fafafa"}]}})
    assert statuses(project, "test", "--changed", status=1) == {"shots/a": "passed", "shots/ui/b": "failed"}


def test_a_pattern_that_matches_no_test_is_a_warning(project: Tintype) -> None:
    set_tests(project, {"shots/ui/bb": {"tolerance": 2}, "shots/a": {}})
    err = project.run("test").err
    assert err.startswith("tintype.json:") and err.count("warning") == 1
    assert 'did you mean "shots/ui/b"' in err
    assert project.run("test", "shots/a.png").err == ""


SHOTS = {"folder": "shots", "match": "*.png"}


@pytest.mark.bad_input
@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"input": []}, 'did you mean "inputs"'),
        ({"tests": {"*": {"tolerance": -1}}}, "/tolerance"),
        ({"tests": {"*": {"golden": "{nmae}.png"}}}, "placeholder"),
        ({"tests": {"*": {"golden": "refs"}}}, "must name image files"),
        ({"tests": {"shots/a": {"golden": "shots/ui/*.png"}}}, "also an input"),
        ({"tests": {"*": {"mask": "gone.png"}}}, "cannot read"),
        ({"tests": {"shots/ui/b": {"mask": "small.png"}}}, "is 8x8, and the image of shots/ui/b is 64x48"),
        ({"inputs": [SHOTS, "shot"]}, 'did you mean "shots"'),
        ({"inputs": ["shots"]}, "holds no scene"),
        ({"inputs": ["shots/*.png"]}, "no glob"),
        ({"tests": {"*": {"golden": "one.png"}}}, "/tests/*/golden: shots/a and shots/ui/b would both write"),
        ({"inputs": [SHOTS | {"options": ["--sise", "8x8"]}]}, 'did you mean "--size"'),
        ({"inputs": [SHOTS | {"options": ["--size", "big"]}]}, "WIDTHxHEIGHT"),
        ({"inputs": [SHOTS | {"options": ["--size", "8x8"]}]}, "are images"),
        ({"inputs": [SHOTS, {"folder": "card.json", "options": ["--samples", "0"]}]}, "/image/samples"),
        ({"inputs": [SHOTS | {"options": ["--scene", "gone.json"]}]}, "gone.json: cannot read"),
        ('{"inputs": ["shots",]}', "trailing comma"),
        ('{"tests": {}, "tests": {}}', "tests"),
    ],
)
def test_bad_settings_are_located_and_nothing_is_written(tintype: Tintype, settings: Any, message: str) -> None:
    tintype.write("shots/a.png", shot(0))
    tintype.write("shots/ui/b.png", shot(1))
    tintype.write("small.png", np.eye(8) * 255)
    tintype.write("card.json", card())
    tintype.write("tintype.json", settings if isinstance(settings, str) else {"inputs": [SHOTS]} | settings)
    before = files_in(tintype.folder)
    err = tintype.run("test", "-u", status=2).err
    assert err.startswith("tintype.json:") and err.split(":")[1].isdigit()
    assert message in err
    assert files_in(tintype.folder) == before


def layout(tintype: Tintype, inputs: Any, tests: Any, files: dict[str, int]) -> None:
    tintype.write("tintype.json", {"inputs": [inputs], "tests": tests})
    for name, seed in files.items():
        tintype.write(name, shot(seed))


def test_maplibres_layout(tintype: Tintype) -> None:
    files = {"cases/a/expected.png": 0, "cases/a/expected-macos.png": 1, "cases/a/actual.png": 1}
    files |= {"cases/g/[b]/expected.png": 2, "cases/g/[b]/actual.png": 3, "cases/g/[b]/diff.png": 3}
    files |= {"cases/new/actual.png": 0}
    inputs = {"folder": "cases", "match": ["actual.png"]}
    layout(tintype, inputs, {"cases/*/actual": {"golden": "{folder}/expected*.png"}}, files)
    verdicts = {"cases/a/actual": "passed", "cases/g/[b]/actual": "failed", "cases/new/actual": "missing"}
    assert statuses(tintype, "test", status=1) == verdicts
    tintype.run("accept", "--all", "--alternative")
    tintype.run("test")
    new = {"cases/g/[b]/expected~2.png", "cases/new/expected.png"}
    assert {"cases/" + name for name in files_in(tintype.folder / "cases")} == {*files, *new}
    tintype.write("cases/a/actual.png", shot(4))
    tintype.run("test", "-u")
    assert np.array_equal(tintype.image("cases/a/expected.png")[..., :3], shot(4))
    assert not (tintype.folder / "golden").exists()

    (tintype.folder / "cases/g/[b]/actual.png").unlink()
    assert statuses(tintype, "test", "--prune", status=1)["cases/g/[b]/actual"] == "failed"
    tintype.run("test", "cases/a")


def test_vtks_layout(tintype: Tintype) -> None:
    files = {"Baseline/Cone.png": 0, "Baseline/Cone_1.png": 1, "Baseline/ConeCap.png": 2}
    files |= {"out/Cone.png": 2, "out/ConeCap.png": 2}
    golden = ["Baseline/{name}.png", "Baseline/{name}_[0-9].png"]
    layout(tintype, {"folder": "out", "match": "*.png"}, {"*": {"golden": golden}}, files)
    assert statuses(tintype, "test", status=1) == {"out/Cone": "failed", "out/ConeCap": "passed"}
    assert "Baseline/Cone_2.png" in tintype.run("accept", "out/Cone", "--alternative").out
    tintype.run("test")
    (tintype.folder / "out/Cone.png").unlink()
    assert statuses(tintype, "test", status=1) == {"out/Cone": "failed", "out/ConeCap": "passed"}


def test_blenders_layout(tintype: Tintype) -> None:
    files = {"refs/bsdf/renders/glass.png": 0, "refs/light/renders/glass.png": 1, "over/hip/bsdf/glass.png": 2}
    files |= {"out/bsdf/glass.png": 0, "out/light/glass.png": 1}
    golden = ["over/{platform}/{subfolder}/{name}.png", "refs/{subfolder}/renders/{name}.png"]
    layout(tintype, {"folder": "out", "match": "*.png"}, {"out/*": {"golden": golden}}, files)
    tintype.run("test")
    verdicts = {"out/bsdf/glass": "failed", "out/light/glass": "passed"}
    assert statuses(tintype, "test", "--platform", "hip", status=1) == verdicts
    tintype.write("out/light/glass.png", shot(3))
    tintype.run("test", "out/light", "--platform", "metal", "-u")
    assert files_in(tintype.folder / "over") == ["hip/bsdf/glass.png", "metal/light/glass.png"]
    shutil.rmtree(tintype.folder / "out/light")
    assert statuses(tintype, "test", status=1) == {"out/bsdf/glass": "passed", "out/light/glass": "failed"}


def test_other_platforms_files_in_a_pattern_are_neither_shared_nor_absent(tintype: Tintype) -> None:
    files = {"out/a-actual.png": 0, "snaps/a.png": 0, "snaps/a-mac.png": 1, "snaps/a-win.png": 2}
    golden = ["snaps/{name%-actual}-{platform}.png", "snaps/{name%-actual}*.png"]
    layout(tintype, {"folder": "out", "match": "*.png"}, {"*": {"golden": golden}}, files)
    assert statuses(tintype, "test", "--prune", "--overwrite") == {"out/a-actual": "passed"}
    tintype.write("out/a-actual.png", shot(1))
    tintype.run("test", status=1)
    tintype.run("test", "--platform", "win", status=1)
    tintype.run("test", "--platform", "mac", "--prune", "--overwrite")
    tintype.write("snaps/b.png", shot(3))
    assert statuses(tintype, "test", "--platform", "mac", status=1)["out/b-actual"] == "failed"
    assert files_in(tintype.folder / "snaps") == ["a-mac.png", "a-win.png", "a.png", "b.png"]


def test_a_part_of_a_project_gets_the_verdicts_of_the_whole(tintype: Tintype) -> None:
    files = {"one/step.png": 1, "one/step_1.png": 1, "two/b.png": 2, "B/step.png": 0, "B/step_1.png": 1, "B/b.png": 2}
    for name, seed in files.items():
        tintype.write(name, shot(seed))
    inputs = [{"folder": folder, "match": "*.png"} for folder in ["one", "two"]]
    tintype.write("tintype.json", {"inputs": inputs, "tests": {"*": {"golden": ["B/{name}.png", "B/{name}_?.png"]}}})
    assert statuses(tintype, "test", "one/step.png", status=1) == {"one/step": "failed"}
    assert statuses(tintype, "test", "two", "--prune", "--overwrite") == {"two/b": "passed"}
    assert len(files_in(tintype.folder / "B")) == 3


@pytest.mark.parametrize("name", ["{name}", "{name%-actual}"])
def test_prune_keeps_a_patterns_goldens_for_inputs_that_are_left_out(tintype: Tintype, name: str) -> None:
    tintype.write("scenes/card.json", card())
    tintype.write("out/a-actual.png", shot())
    inputs = ["scenes", {"folder": "out", "match": "*.png"}]
    tests = {"out/*": {"golden": f"golden/snaps/{{subfolder}}/{name}.png"}}
    tintype.write("tintype.json", {"inputs": inputs, "tests": tests})
    tintype.run("test", "-u")
    goldens = files_in(tintype.folder / "golden")
    assert len(goldens) == 2
    tintype.run("test", "scenes", "--prune", "--overwrite")
    assert files_in(tintype.folder / "golden") == goldens


def test_an_input_may_lie_outside_the_project(tintype: Tintype) -> None:
    tintype.write("build/shots/__snapshots__/_a.png", shot())
    tintype.write("source/tintype.json", {"inputs": [{"folder": "../build/shots", "match": "*.png"}]})
    inside = {"cwd": tintype.folder / "source"}
    assert statuses(tintype, "test", "-u", **inside) == {"shots/__snapshots__/_a": "updated"}
    shutil.rmtree(tintype.folder / "build")
    assert statuses(tintype, "test", status=1, **inside) == {"shots/__snapshots__/_a": "failed"}


def test_an_absent_folder_beside_its_goldens_fails(tintype: Tintype) -> None:
    files = {"t/a/out/x.png": 0, "t/a/want/x.png": 0, "t/b/want/y.png": 1}
    inputs = {"folder": "t", "match": "*/out/*.png"}
    layout(tintype, inputs, {"t/*/out/*": {"golden": "{folder}/../want/{name}.png"}}, files)
    assert statuses(tintype, "test", status=1) == {"t/a/out/x": "passed", "t/b/out/y": "failed"}


def test_a_scene_may_name_its_goldens(tintype: Tintype) -> None:
    tintype.write("scenes/card.json", card(test={"golden": "{name}.want.png"}, variants={"b": {"/background": 1}}))
    tintype.run("test", "--aov", "id", status=1)
    tintype.run("accept", "--all")
    tintype.run("test", "--aov", "id")
    goldens = [f"card{variant}.want{ending}" for variant in ("", "@b") for ending in (".id.exr", ".png")]
    assert files_in(tintype.folder / "scenes") == ["card.json", *goldens]


def test_init_sets_up_a_project_of_images(tintype: Tintype) -> None:
    tintype.write('my "shots"/a.webp', shot())
    tintype.run("init", "--images", 'my "shots"')
    assert not (tintype.folder / "scenes").exists()
    assert statuses(tintype, "test", "-u") == {'my "shots"/a': "updated"}
    schema = json.loads((tintype.folder / "tintype.schema.json").read_text())
    jsonschema.validate({"inputs": ["a", SHOTS], "tests": {"*": {"golden": ["a.png"], "known_failure": "x"}}}, schema)
    with pytest.raises(jsonschema.ValidationError):
        jsonschema.validate({"tests": {"*": {"tolerence": 1}}}, schema)


def test_the_reference_is_current(tintype: Tintype) -> None:
    page = (ROOT / "docs/project-reference.md").read_text()
    hint = "run: tintype schema --project --markdown > docs/project-reference.md"
    assert page == tintype.run("schema", "--project", "--markdown").out, hint
