"""An option that names an output replaces no other file, also when the shell puts a glob's first file after it."""

from typing import Any

import numpy as np
import pytest
from support.batches import card, files_in, textured
from support.program import Tintype

SCENES = ["scenes/a.json", "scenes/b.json"]
MERGE = ["report", "shard", "-o", "merged"]
OPTIONS = [
    (["test", *SCENES], "--coverage", "x.info"),
    (["test", *SCENES], "--markdown", "x.md"),
    (["render", *SCENES], "--depfile", "x.d"),
    (["render", *SCENES], "--sheet", "x.png"),
    (MERGE, "--coverage", "x.info"),
    (MERGE, "--markdown", "x.md"),
    (["compare", "golden/a.png", "golden/b.png"], "--markdown", "x.md"),
    (["compare", "golden/a.png", "golden/b.png"], "--diff", "x.png"),
]


@pytest.fixture
def project(tintype: Tintype) -> Tintype:
    for name in [*SCENES, "other/c.json"]:
        tintype.write(name, card())
    tintype.run("test", "-u", "--out", "shard", "--coverage", "shard.info")
    return tintype


def assert_changes_nothing(tintype: Tintype, *arguments: Any) -> str:
    def contents() -> dict[str, bytes]:
        names = [name for name in files_in(tintype.folder) if not name.endswith(".tintype-written")]
        return {name: (tintype.folder / name).read_bytes() for name in names}

    before = contents()
    message = tintype.run(*arguments, status=2).err
    assert contents() == before
    return message


@pytest.mark.parametrize(("command", "option", "usual"), OPTIONS, ids=str)
def test_only_an_output_is_replaced(project: Tintype, command: list[str], option: str, usual: str) -> None:
    project.write("notes.txt", "Ideas:\n")
    for victim in ["other/c.json", "scenes/a.json", "notes.txt", "other", "shard/junit.xml"]:
        assert option in assert_changes_nothing(project, *command, option, victim, "--overwrite")
    named = project.write(usual, "old")
    project.run(*command, option, usual)
    assert named.read_bytes() != b"old"
    if not usual.endswith(".png"):
        for _ in range(2):
            project.run(*command, option, "any-name")
        project.write("any-name", (project.folder / "any-name").read_text() + "mine\n")
        assert "holds something else" in project.run(*command, option, "any-name", status=2).err
        assert (project.folder / "any-name").read_text().endswith("mine\n")


@pytest.mark.parametrize(
    "arguments",
    [
        ["test", "--coverage", "x", "--markdown", "x"],
        ["test", "--markdown", "test-results/junit.xml"],
        ["test", "other", "-u", "--coverage", "golden/other/c.png"],
        ["render", *SCENES, "--depfile", "b.png"],
        ["render", *SCENES, "--sheet", "b.png"],
        [*MERGE, "--coverage", "merged/results.json"],
    ],
    ids=str,
)
def test_two_outputs_of_one_name_are_refused_before_drawing(project: Tintype, arguments: list[str]) -> None:
    assert "also an input or an output" in assert_changes_nothing(project, *arguments)


@pytest.mark.parametrize("option", ["--markdown", "--coverage"])
@pytest.mark.parametrize("name", ["golden/other/c.png", "shard/images/other/c.actual.png"])
def test_a_clash_with_a_job_s_output_leaves_the_old_images(project: Tintype, option: str, name: str) -> None:
    before = files_in(project.folder / "shard")
    assert "images/a.actual.png" in before
    err = project.run("test", "other", "-u", "--out", "shard", option, name, status=2).err
    assert "also an input or an output" in err
    assert files_in(project.folder / "shard") == before


def test_an_input_with_an_output_s_extension_is_kept(tintype: Tintype) -> None:
    tintype.write("wood.png", np.full((2, 2, 3), 9))
    tintype.write("scenes/a.json", card())
    tintype.write("scenes/b.json", textured("../wood.png"))
    assert "also an input" in assert_changes_nothing(tintype, "render", "scenes", "--only", "a", "--sheet", "wood.png")

    included = tintype.write("tint.d", "#define TINT 0.5")
    tintype.write("s.frag", '#include "tint.d"\nvoid main() { gl_FragColor = vec4(TINT); }')
    assert "also an input" in tintype.error("s.frag", "--size", "4x4", "--depfile", "tint.d")
    assert included.read_text() == "#define TINT 0.5"


def test_a_merge_does_not_replace_a_shard_that_it_lacks(project: Tintype) -> None:
    for index in [1, 2]:
        project.run("test", "--shard", f"{index}/2", "--out", f"results/{index}")
    assert "results/1" in assert_changes_nothing(project, "report", "-o", "results/1", "results/2")
    project.run("test", "--shard", "1/2")
    project.run("report", "results/1", "results/2", "-o", "test-results")
