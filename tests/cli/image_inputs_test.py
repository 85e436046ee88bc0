"""Image files as the inputs of `test`, and `compare` as the same run."""

import re
import shutil
from xml.etree import ElementTree

import numpy as np
import pytest
from PIL import Image
from support.batches import card, files_in, statuses
from support.program import Tintype
from support.shots import PNGS, image_project, record_of, results_of, shot, with_speck


@pytest.fixture
def project(tintype: Tintype) -> Tintype:
    return image_project(tintype)


def test_a_round_in_each_format_keeps_the_files_own_bytes(tintype: Tintype) -> None:
    names = [f"shots/a.{extension}" for extension in ["png", "jpg", "webp", "gif", "bmp", "tga", "tiff", "dds"]]
    tintype.write("card.json", card())

    def draw(seed: int) -> None:
        tintype.write("shots/a.png", shot(seed))
        for name in names[1:]:
            Image.open(tintype.folder / names[0]).save(tintype.folder / name)
        tintype.run("render", "card.json", "--set", f"/objects/card/scale={0.5 + seed / 4}", "-o", "shots/a.exr")

    def has_own_bytes() -> bool:
        files = [*names, "shots/a.exr"]
        return all((tintype.folder / "golden" / n).read_bytes() == (tintype.folder / n).read_bytes() for n in files)

    run = ("test", "shots", "--match", "a.*")
    tests = ["shots/a", "shots/a.exr", *names[1:]]
    draw(0)
    assert statuses(tintype, *run, status=1) == dict.fromkeys(tests, "missing")
    assert statuses(tintype, *run, "-u") == dict.fromkeys(tests, "updated")
    assert has_own_bytes()
    draw(1)
    assert statuses(tintype, *run, status=1) == dict.fromkeys(tests, "failed")
    for name in tests:
        (image,) = record_of(tintype, name)["images"]
        for view in ["expected_view", "actual_view", "difference_view"]:
            assert Image.open(tintype.folder / "test-results" / image[view]).format == "PNG"
    tintype.run("report", "test-results", "-o", "merged", status=1)
    tintype.run("accept", "--all", "--from", "merged")
    assert has_own_bytes()
    assert statuses(tintype, *run) == dict.fromkeys(tests, "passed")


def test_no_driver_is_loaded(project: Tintype) -> None:
    project.write("shots/a.png", shot(2))
    log = project.run("test", status=1, env=project.env | {"LD_DEBUG": "libs"}).err
    assert "libdeflate" in log
    assert not re.search(r"libEGL|libGL|_dri\.so|LLVM", log)


def test_a_late_frame_counts_and_is_shown(tintype: Tintype) -> None:
    def animate(last: int) -> None:
        first, *rest = (Image.fromarray(shot(seed).astype(np.uint8)) for seed in (0, 1, last))
        first.save(tintype.folder / "a.png", save_all=True, append_images=rest, duration=100)

    animate(2)
    tintype.run("test", "a.png", "-u")
    animate(3)
    assert "frame 2" in tintype.run("test", "a.png", status=1).out
    (image,) = record_of(tintype, "a")["images"]
    assert np.array_equal(tintype.image("test-results/" + image["actual_view"])[..., :3], shot(3))
    assert (tintype.folder / "test-results" / image["actual"]).read_bytes() == (tintype.folder / "a.png").read_bytes()


@pytest.mark.parametrize("options", [(), ("-u",), ("--changed",), ("--platform", "arm"), ("shots", *PNGS)])
def test_an_image_that_was_not_written_fails(project: Tintype, options: tuple[str, ...]) -> None:
    shutil.rmtree(project.folder / "shots/ui")
    assert statuses(project, "test", *options, status=1)["shots/ui/b"] == "failed"
    assert "shots/ui/b.png has not been written" in (project.folder / "test-results/junit.xml").read_text()
    project.run("accept", "--all", status=2)
    shutil.rmtree(project.folder / "shots")
    assert statuses(project, "test", *options, status=1) == {"shots/a": "failed", "shots/ui/b": "failed"}


def test_prune_deletes_an_absent_images_goldens_unless_no_image_was_written(project: Tintype) -> None:
    for name in ["golden/shots/a~2.png", "golden/@arm/shots/a.png", "golden/shots/notes.jpg"]:
        project.write(name, shot(3))
    before = files_in(project.folder / "golden")
    (project.folder / "shots").rename(project.folder / "kept")
    (project.folder / "shots").mkdir()
    project.run("test", "--prune", status=1)
    assert files_in(project.folder / "golden") == before
    (project.folder / "kept/ui").rename(project.folder / "shots/ui")
    assert statuses(project, "test", "--prune") == {"shots/ui/b": "passed"}
    assert files_in(project.folder / "golden") == ["@arm/shots/a.png", "shots/notes.jpg", "shots/ui/b.png"]


def test_a_run_of_scenes_leaves_the_goldens_of_images_alone(project: Tintype) -> None:
    project.write("scenes/card.json", card())
    shutil.rmtree(project.folder / "shots")
    assert "orphan" not in project.run("test", "scenes", "-u", "--prune", "--overwrite").out
    assert files_in(project.folder / "golden") == ["card.png", "shots/a.png", "shots/ui/b.png"]


def test_shards_share_out_present_and_absent_images(project: Tintype) -> None:
    for i in range(8):
        project.write(f"shots/{i}.png", shot(i % 4))
    project.run("test", "-u")
    (project.folder / "shots/5.png").unlink()
    for shard in (1, 2, 3):
        project.run("test", "--shard", f"{shard}/3", "--out", f"r{shard}", status=None)
    assert "10 tests: 1 failed, 9 passed" in project.run("report", "r1", "r2", "r3", "-o", "all", status=1).out


def test_changed_notices_the_image_the_golden_and_the_mask(project: Tintype) -> None:
    project.write("shots/a.png", with_speck(shot(0)))
    project.write("mask.png", np.zeros((48, 64)))
    run = ("test", "--changed", "--set", "/test/mask=mask.png")
    assert statuses(project, *run) == {"shots/a": "passed", "shots/ui/b": "unchanged"}
    assert statuses(project, *run)["shots/a"] == "unchanged"
    project.write("mask.png", np.eye(48, 64) * 255)
    assert statuses(project, *run)["shots/a"] == "passed"
    project.write("golden/shots/a.png", shot(2))
    assert statuses(project, *run, status=1)["shots/a"] == "failed"


@pytest.mark.bad_input
@pytest.mark.parametrize("damage", ["torn", "empty", "pointer", "blank"])
def test_a_bad_image_never_becomes_a_golden(project: Tintype, damage: str) -> None:
    whole = (project.folder / "shots/a.png").read_bytes()
    content = {"torn": whole[:-30], "empty": b"", "pointer": b"version https://git-lfs.github.com/spec/v1\n"}
    for name in ["shots/a.png", "shots/new.png"]:
        project.write(name, content.get(damage, np.full((48, 64, 3), 255)))
    project.run("test", "-u", status=1 if damage == "blank" else 2)
    project.run("accept", "--all", status=2)
    assert files_in(project.folder / "golden") == ["shots/a.png", "shots/ui/b.png"]
    assert (project.folder / "golden/shots/a.png").read_bytes() == whole
    if damage != "blank":
        project.write("golden/shots/a.png", content[damage])
        assert statuses(project, "test", status=2)["shots/a"] == "error"


def test_an_image_is_never_its_own_golden(project: Tintype) -> None:
    assert "its own golden" in project.run("test", "--golden", "shots", "--root", "shots", status=2).err


def test_accept_takes_the_runs_golden_folder_only_beneath_the_working_folder(tintype: Tintype) -> None:
    tintype.write("work/a.png", shot())
    inside = {"cwd": tintype.folder / "work"}
    tintype.run("test", "a.png", "--golden", "../refs", status=1, **inside)
    assert "--golden ../refs" in tintype.run("accept", "--all", status=2, **inside).err
    tintype.run("test", "a.png", "--golden", tintype.folder / "work/refs", status=1, **inside)
    assert "-> refs/a.png" in tintype.run("accept", "--all", **inside).out


def test_options_that_draw_are_refused_for_images(project: Tintype) -> None:
    for option in ["--size=8x8", "--aov=depth", "--trace"]:
        assert option.split("=")[0] in project.run("test", option, status=2).err


def test_a_downloaded_results_folder_can_be_used_again(project: Tintype) -> None:
    project.write("shots/a.png", shot(2))
    project.run("test", status=1)
    (project.folder / "test-results/.tintype-written").unlink()
    project.write("shots/a.png", shot(3))
    assert statuses(project, "test", status=1)["shots/a"] == "failed"


@pytest.mark.parametrize("change", ["patch", "shade", "speck"])
def test_a_failure_gives_the_smallest_tolerance_that_passes(project: Tintype, change: str) -> None:
    project.run("test", "--platform", "here", "--refresh")
    project.write("shots/a.png", {"patch": shot(2), "shade": shot(0) + 5, "speck": with_speck(shot(0))}[change])
    run = ("test", "--platform", "here")
    out = project.run(*run, status=1).out
    tolerance = record_of(project, "shots/a")["images"][0]["passing_tolerance"]
    assert f"the smallest tolerance that would pass it is {tolerance}\n" in out
    project.run(*run, "--tolerance", tolerance)
    project.run(*run, "--tolerance", tolerance * 0.9 if tolerance > 0.01 else 0, status=1)


def test_images_of_two_sizes_are_compared_where_they_overlap(project: Tintype) -> None:
    project.write("shots/a.png", shot(0, (70, 40)))
    assert "got 70x40; where they overlap, identical" in project.run("test", status=1).out
    taller = shot(0, (64, 60))
    taller[20:26, 30:36] = 0
    project.write("shots/a.png", taller)
    project.run("test", status=1)
    (image,) = record_of(project, "shots/a")["images"]
    assert image["comparison"]["rules"][0] == "size"
    assert image["comparison"]["differing_pixels"] == 36
    difference = project.image("test-results/" + image["difference_view"])
    assert difference.shape[:2] == (60, 64)
    assert list(difference[22, 32]) == [200, 0, 0, 255]


def test_the_summary_has_pictures_and_stays_within_a_comments_limit(project: Tintype) -> None:
    project.write("shots/a.png", shot(2))
    project.write("shots/[x] (y)|z.png", shot(2))
    project.run("test", "--markdown", "pr.md", "--link", "https://ci.example/a (1)?key=a&b", status=1)
    text = (project.folder / "pr.md").read_text()
    assert "![difference](https://ci.example/a%20%281%29/images/shots/a.diff.png?key=a&b)" in text
    assert "/images/shots/%5Bx%5D%20%28y%29%257Cz.actual.png?" in text
    assert (project.folder / "test-results/images/shots/[x] (y)%7Cz.actual.png").exists()
    for i in range(25):
        project.write(f"golden/shots/{'é' * 110}{i}.png", shot(0))
        project.write(f"shots/{'é' * 110}{i}.png", shot(1))
    project.run("test", "--markdown", "pr.md", "--link", "https://ci.example/" + "x" * 1900, status=1)
    text = (project.folder / "pr.md").read_text()
    assert 40_000 < len(text.encode()) < 65_536
    assert f"- and {27 - text.count('- **')} more" in text
    project.run("test", "--markdown", "pr.md", "--link", "javascript:alert(1)", status=2)


def test_compare_writes_the_results_of_a_test_run_and_they_can_be_accepted(tintype: Tintype) -> None:
    for name, seed in {"old/same": 0, "new/same": 0, "old/d/changed": 0, "new/d/changed": 1}.items():
        tintype.write(f"{name}.png", shot(seed))
    tintype.write("old/lost.png", shot(2))
    tintype.write("new/added.png", shot(3))
    tintype.run("compare", "old", "new", status=1)
    assert sorted(path.name for path in tintype.folder.iterdir()) == ["new", "old"]
    lines = tintype.run("compare", "old", "new", "--out", "results", "--json", status=1).lines()
    assert [line.get("missing") for line in lines] == ["expected", None, "actual", None]
    verdicts = {test["name"]: test["status"] for test in results_of(tintype, "results")["tests"]}
    assert verdicts == {"same": "passed", "d/changed": "failed", "lost": "failed", "added": "missing"}
    assert ElementTree.parse(tintype.folder / "results/junit.xml").getroot().get("failures") == "3"
    tintype.run("accept", "--all", "--from", "results", "--alternative", status=2)
    tintype.run("accept", "added", "d/*", "--from", "results", env=tintype.env | {"TINTYPE_PLATFORM": "gpu"})
    (tintype.folder / "old/lost.png").unlink()
    tintype.run("compare", "old", "new", "--tolerance", 0)
    assert "among the inputs" in tintype.run("compare", "old", "new", "--out", "new/results", status=2).err
