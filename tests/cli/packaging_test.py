"""What comes with the program: bash completion, the man page and `tintype init`."""

import json
import re
import subprocess

import jsonschema
import pytest
from support.program import PROGRAM, ROOT, Tintype


def completions(*words: str) -> list[str]:
    """What Tab offers for the last word."""
    script = """source "$0"; COMP_WORDS=("$@"); COMP_CWORD=$(($# - 1))
        _tintype "$1" "${COMP_WORDS[-1]}" "${COMP_WORDS[-2]}"; echo "${COMPREPLY[@]}"
    """
    done = subprocess.run(
        ["bash", "-c", script, ROOT / "scripts/tintype.bash", PROGRAM, *words], capture_output=True, text=True
    )
    assert (done.returncode, done.stderr) == (0, "")
    return done.stdout.split()


def commands(tintype: Tintype) -> list[str]:
    names = re.findall(r"^  (\w+)  ", tintype.run("--help").out.split("Subcommands:")[1], re.MULTILINE)
    assert {"render", "test", "bake", "init", "schema"} <= set(names)
    return names


def long_options(tintype: Tintype, *command: str) -> set[str]:
    return set(re.findall(r"^  (?:-\w,)?(--[\w-]+)", tintype.run(*command, "--help").out, re.MULTILINE))


def test_completion_offers_every_command_and_its_options(tintype: Tintype) -> None:
    assert completions("") == commands(tintype)
    for command in commands(tintype):
        assert set(completions(command, "--")) == long_options(tintype, command) >= {"--help"}


@pytest.mark.parametrize(
    ("words", "offered"),
    [
        (["re"], ["render", "report"]),
        (["--v"], ["--version"]),
        (["render", "a.json", "--sa"], ["--samples"]),
        (["test", "-u"], ["-u"]),
        (["compare", "--sa"], []),
        (["render", "--device", "c"], ["cpu"]),
        (["render", "re"], []),  # Bash then offers files.
    ],
)
def test_completion_follows_what_is_typed(words: list[str], offered: list[str]) -> None:
    assert completions(*words) == offered


def test_the_man_page_has_every_command_and_only_real_options(tintype: Tintype) -> None:
    page = (ROOT / "docs/tintype.1").read_text().replace("\\-", "-")
    section = page.split(".SH COMMANDS")[1].split(".SH")[0]
    assert re.findall(r"^\.TP\n\.B[IR]? (\w+)", section, re.MULTILINE) == commands(tintype)
    real = long_options(tintype).union(*(long_options(tintype, command) for command in commands(tintype)))
    assert {"--size"} <= set(re.findall(r"--[\w-]+", page)) <= real


def test_the_command_reference_has_every_command_and_option(tintype: Tintype) -> None:
    page = (ROOT / "docs/commands.md").read_text()
    for command in commands(tintype):
        assert f"`tintype {command}" in page
        assert long_options(tintype, command) <= set(re.findall(r"--[\w-]+", page))


def test_init_starts_a_folder_whose_test_runs(tintype: Tintype) -> None:
    assert tintype.run("init", "my images").err == ""
    folder = tintype.folder / "my images"
    scene = json.loads((folder / "scenes/first.json").read_text())
    schema = json.loads((folder / "scenes" / scene["$schema"]).read_text())
    assert schema == json.loads(tintype.run("schema").out)
    jsonschema.validate(scene, schema)
    assert "bin/tintype test" in (folder / ".github/workflows/images.yml").read_text()

    tintype.run("test", cwd=folder, status=1)
    tintype.run("test", "-u", cwd=folder)
    assert tintype.run("test", cwd=folder).err == ""
    tintype.run("test", "--set", "/objects/ball/scale=0.5", cwd=folder, status=1)


@pytest.mark.parametrize("name", ["scenes/first.json", "scene.schema.json", ".github/workflows/images.yml"])
def test_init_overwrites_nothing(tintype: Tintype, name: str) -> None:
    mine = tintype.write(name, "mine")
    assert name in tintype.run("init", status=2).err
    assert [path for path in tintype.folder.rglob("*") if path.is_file()] == [mine]
    assert mine.read_text() == "mine"
