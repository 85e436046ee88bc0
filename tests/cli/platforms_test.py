"""Goldens for each platform, and several right answers."""

import numpy as np
import pytest
from support.batches import card, files_in, statuses
from support.program import Tintype
from support.shots import image_project, results_of, shot, with_speck

SHARED = ["shots/a.png", "shots/ui/b.png"]


@pytest.fixture
def project(tintype: Tintype) -> Tintype:
    return image_project(tintype)


def test_a_platform_writes_only_its_own_goldens_and_is_held_to_them_strictly(project: Tintype) -> None:
    project.write("shots/a.png", shot(2))
    project.write("shots/ui/b.png", with_speck(shot(1)))
    assert statuses(project, "test", "--platform", "gpu", "-u") == {"shots/a": "updated", "shots/ui/b": "passed"}
    assert files_in(project.folder / "golden") == ["@gpu/shots/a.png", *SHARED]
    project.run("test", status=1)

    project.env["TINTYPE_PLATFORM"] = "gpu"
    project.run("test")
    project.write("shots/a.png", with_speck(shot(2)))
    assert "the rule was strict" in project.run("test", status=1).out
    project.write("shots/a.png", shot(0))
    project.run("test", status=1)
    project.run("test", "--platform", "cpu")
    assert "no name of a platform" in project.run("test", "--platform", "../x", status=2).err


@pytest.mark.parametrize("is_told", ["test", "accept"])
def test_accept_writes_only_the_platforms_golden(project: Tintype, is_told: str) -> None:
    project.write("shots/a.png", shot(2))
    project.run("test", *["--platform=gpu"] * (is_told == "test"), status=1)
    project.run("accept", "--all", *["--platform=gpu"] * (is_told == "accept"))
    assert files_in(project.folder / "golden") == ["@gpu/shots/a.png", *SHARED]
    assert np.array_equal(project.image("golden/shots/a.png")[..., :3], shot(0))


def test_any_alternative_passes_and_a_failure_shows_the_closest(project: Tintype) -> None:
    for seed in (2, 3):
        project.write("shots/a.png", shot(seed))
        project.run("test", status=1)
        for _ in range(2):
            assert f"golden/shots/a~{seed}.png" in project.run("accept", "shots/a", "--alternative").out
    (project.folder / "golden/shots/a~2.png").unlink()
    for seed, status in {0: 0, 2: 1, 3: 0}.items():
        project.write("shots/a.png", with_speck(shot(seed)))
        project.run("test", "--prune", status=status)
    project.write("shots/a.png", shot(3) - 20 * np.pad(np.ones((4, 4, 3), int), ((30, 14), (30, 30), (0, 0))))
    assert "the closest of 2 goldens is golden/shots/a~3.png" in project.run("test", status=1).out
    assert np.array_equal(project.image("test-results/images/shots/a.expected.png")[..., :3], shot(3))


def test_a_platforms_first_alternative_adds_to_the_shared_golden(project: Tintype) -> None:
    project.write("shots/a.png", shot(2))
    project.run("test", "--platform", "gpu", status=1)
    assert "golden/@gpu/shots/a~2.png" in project.run("accept", "--all", "--alternative").out
    for seed in (2, 0):
        project.write("shots/a.png", shot(seed))
        project.run("test", "--platform", "gpu")


def test_an_input_named_like_an_alternative_is_none(project: Tintype) -> None:
    project.write("shots/a~2.png", shot(2))
    project.run("test", "-u")
    project.write("shots/a.png", shot(2))
    assert statuses(project, "test", "shots/a.png", status=1) == {"shots/a": "failed"}
    project.run("accept", "--all", "--alternative")
    assert np.array_equal(project.image("golden/shots/a~3.png")[..., :3], shot(2))


def test_scenes_have_platforms_and_alternatives_and_prune_knows_them(tintype: Tintype) -> None:
    for name in ["kept", "gone"]:
        tintype.write(f"scenes/{name}.json", card())
    tintype.run("test", "-u")
    blue, green = (("--set", f"/objects/card/material/color={color}") for color in ["#0000ff", "#00ff00"])
    for platform in ["a", "b"]:
        tintype.run("test", "-u", "--platform", platform, *blue)
    tintype.run("test", *green, status=1)
    tintype.run("accept", "--all", "--alternative")
    tintype.run("test", *green)
    tintype.run("test", "--platform", "a", *green, status=1)

    (tintype.folder / "scenes/gone.json").unlink()
    everything = set(files_in(tintype.folder / "golden"))
    tintype.run("test", "--platform", "a", "--prune", *blue)
    assert everything - set(files_in(tintype.folder / "golden")) == {"@a/gone.png"}
    tintype.run("test", "--prune", "--overwrite")
    assert files_in(tintype.folder / "golden") == [
        "@a/kept.png",
        "@b/gone.png",
        "@b/kept.png",
        "kept.png",
        "kept~2.png",
    ]


def test_a_shared_golden_still_fails_after_the_platforms_own_is_pruned(project: Tintype) -> None:
    project.run("test", "--platform", "gpu", "--refresh")
    (project.folder / "shots/a.png").unlink()
    project.run("test", "--platform", "gpu", "--prune", status=1)
    assert files_in(project.folder / "golden") == ["@gpu/shots/ui/b.png", *SHARED]


def test_the_runs_of_several_platforms_merge_into_one_report(project: Tintype) -> None:
    project.write("shots/a.png", shot(2))
    project.run("test", "--platform", "arm", "--out", "arm", status=1)
    project.write("shots/a.png", shot(3))
    for shard in (1, 2):
        project.run("test", "--platform", "gpu", "--shard", f"{shard}/2", "--out", f"gpu{shard}", status=None)
    assert "missing shard 2/2 of the platform gpu" in project.run("report", "arm", "gpu1", "-o", "all", status=2).err
    out = project.run("report", "arm", "gpu1", "gpu2", "-o", "all", status=1).out
    assert "FAILED @arm/shots/a\nFAILED @gpu/shots/a\n4 tests" in out
    assert [test["platform"] for test in results_of(project, "all")["tests"]] == ["arm", "gpu", "arm", "gpu"]
    assert 'name="@gpu/shots/a"' in (project.folder / "all/junit.xml").read_text()
    project.run("report", "-o", "arm", "gpu1", "gpu2", status=2)
    project.run("report", "all", "-o", "again", status=1)

    assert project.run("accept", "@gpu/shots/a", "--from", "again").out.count("accepted") == 1
    assert project.run("accept", "--all", "--from", "again", "--platform", "arm").out.count("accepted") == 1
    project.run("accept", "--all", "--from", "again", "--platform", "other", status=2)
    for platform, seed in {"arm": 2, "gpu": 3}.items():
        assert np.array_equal(project.image(f"golden/@{platform}/shots/a.png")[..., :3], shot(seed))
