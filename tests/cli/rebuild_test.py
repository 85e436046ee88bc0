"""--resume, --depfile and --watch: drawing again just what has changed."""

import os
import signal
import subprocess
import time
from typing import Any

import numpy as np
import pytest
from support.batches import busy_workers, card, running, slow, statuses, textured, wait_until
from support.program import PROGRAM, Tintype

TEXTURE = "in/a wood #1 $x.png"


def paint(tintype: Tintype, level: int) -> None:
    tintype.write(TEXTURE, np.full((2, 2, 3), level))


@pytest.fixture
def project(tintype: Tintype) -> Tintype:
    paint(tintype, 50)
    tintype.write("in/_base.json", textured(TEXTURE.removeprefix("in/")))
    tintype.write("in/a.json", {"extends": "_base.json"})
    tintype.write("in/b.json", card())
    return tintype


def test_resume_draws_only_what_has_changed_or_is_not_whole(project: Tintype) -> None:
    def drawn(*more: Any) -> list[str]:
        verdicts = statuses(project, "render", "in", "-o", "out/", "--resume", *more)
        assert set(verdicts.values()) <= {"rendered", "skipped"}
        return sorted(name for name, verdict in verdicts.items() if verdict == "rendered")

    assert drawn() == ["a", "b"]
    project.write("in/a.json", '{"extends": "_base.json"} // Means the same.')
    assert drawn() == []
    times = (project.folder / TEXTURE).stat()
    paint(project, 60)
    os.utime(project.folder / TEXTURE, ns=(times.st_atime_ns, times.st_mtime_ns))
    assert drawn() == ["a"]
    project.write("out/b.png", (project.folder / "out/b.png").read_bytes()[:-5])
    assert drawn() == ["b"]
    project.write("in/_base.json", card("#00ff00"))
    assert drawn() == ["a"]
    assert drawn("--samples", 2) == ["a", "b"]


@pytest.mark.parametrize(
    ("ending", "cut"), [("png", "s.png"), ("jpg", "s.jpg"), ("exr", "s.exr"), ("png", "s.depth.exr")]
)
def test_resume_redoes_a_cut_output_even_of_a_changed_scene(tintype: Tintype, ending: str, cut: str) -> None:
    arguments = ["render", tintype.write("s.json", card()), "-o", "{name}." + ending, "--aov", "depth", "--resume"]
    tintype.run(*arguments)
    for more in [[], ["--samples", 2]]:
        tintype.write(cut, (tintype.folder / cut).read_bytes()[:-30])
        assert statuses(tintype, *arguments, *more) == {"s": "rendered"}
        assert statuses(tintype, *arguments, *more) == {"s": "skipped"}


@pytest.mark.parametrize("tool", ["make", "ninja"])
def test_a_depfile_serves_build_tools(project: Tintype, tool: str) -> None:
    command = f"'{PROGRAM}' render in/a.json -o a.png --depfile a.d"
    project.write("Makefile", f"a.png: in/a.json\n\t{command}\n-include a.d\n")
    project.write("build.ninja", f"rule draw\n command = {command}\n depfile = a.d\nbuild a.png: draw in/a.json\n")

    def draws() -> bool:
        done = subprocess.run([tool], cwd=project.folder, capture_output=True, text=True, timeout=120)
        assert done.returncode == 0, done.stdout + done.stderr
        return "rendered" in done.stdout

    assert draws()
    assert not draws()
    paint(project, 200)
    assert draws()
    assert project.image("a.png")[8, 8, 0] == 200
    project.write("in/_base.json", card())
    (project.folder / TEXTURE).unlink()
    assert draws()
    assert not draws()


@pytest.mark.parametrize("tool", ["make", "ninja"])
@pytest.mark.parametrize("name", ["a=b", "a;b", "a|b", "a\tb", "a%b", "a[1]*", "a:b", "a b=c", "plain"])
@pytest.mark.parametrize("is_told", [False, True])
def test_a_depfile_holds_any_name_with_data_images_and_variants(
    tintype: Tintype, tool: str, name: str, is_told: bool
) -> None:
    option = f"--depfile-for {tool}" if is_told else ""
    tintype.write(f"{name}.png", np.full((2, 2, 3), 50))
    tintype.write(f"{name}.json", textured(f"{name}.png") | {"variants": {"v": {"/seed": 1}}})
    tintype.write("draw", f"'{PROGRAM}' render '{name}.json' -o out.png --aov depth --depfile out.d {option}")
    tintype.write("Makefile", "out.png:\n\tsh draw\n-include out.d\n")
    tintype.write("build.ninja", "rule draw\n command = sh draw\n depfile = out.d\nbuild out.png: draw\n")

    def draws() -> bool:
        done = subprocess.run([tool], cwd=tintype.folder, capture_output=True, text=True, timeout=120)
        assert done.returncode == 0, done.stdout + done.stderr
        return "rendered" in done.stdout

    assert draws()
    # Ninja cannot spell these names, or not as Make does, so it draws every time.
    assert draws() == (tool == "ninja" and any(letter in name for letter in ";|\t*" + ("" if is_told else "=%[")))
    tintype.write(f"{name}.png", np.full((2, 2, 3), 200))
    assert draws()
    assert tintype.image("out.png")[8, 8, 0] == 200
    tintype.write(f"{name}.json", card())
    (tintype.folder / f"{name}.png").unlink()
    assert draws()


@pytest.mark.parametrize(
    ("output", "goal", "option"),
    [("a.png", "a.depth.exr", "--depfile-for make"), ("a%20b.png", "a%20b.png", ""), ("a=b.png", "a=b.png", "")],
)
def test_make_follows_any_output(project: Tintype, output: str, goal: str, option: str) -> None:
    project.write("draw", f"'{PROGRAM}' render in/a.json -o {output} --aov depth --depfile a.d {option}")
    target = goal.replace("%", "\\%").replace("=", "$(if ,,=)")
    project.write("Makefile", f".DEFAULT_GOAL := {goal}\n{target}:\n\tsh draw\n-include a.d\n")

    def draws() -> bool:
        return "rendered" in subprocess.check_output(["make"], cwd=project.folder, text=True, timeout=120)

    assert [draws(), draws()] == [True, False]
    paint(project, 200)
    assert draws()


@pytest.mark.parametrize("output", ["a%20b.png", "a=b.png"])
@pytest.mark.parametrize("option", ["", "--depfile-for ninja"])
def test_ninja_is_never_stale_with_any_output(project: Tintype, output: str, option: str) -> None:
    command = f"'{PROGRAM}' render $in -o $out --depfile a.d {option}"
    project.write("build.ninja", f"rule draw\n command = {command}\n depfile = a.d\nbuild {output}: draw in/a.json\n")

    def draws() -> bool:
        return "rendered" in subprocess.check_output(["ninja"], cwd=project.folder, text=True, timeout=120)

    assert [draws(), draws()] == [True, option == ""]
    paint(project, 200)
    assert draws()


def test_a_depfile_never_replaces_an_input(project: Tintype) -> None:
    before = (project.folder / "in/_base.json").read_text()
    assert "nothing was overwritten" in project.error("in/a.json", "--depfile", "in/_base.json")
    assert (project.folder / "in/_base.json").read_text() == before


def await_round(process: subprocess.Popen[str]) -> str:
    text = ""
    while "watching" not in (line := process.stdout.readline()):
        assert line, process.stderr.read()
        text += line
    return text


def test_watch_follows_edits_mistakes_and_new_files(project: Tintype) -> None:
    with running(project, "render", "in", "-o", "out/", "--watch") as process:
        assert "2 rendered" in await_round(process)
        paint(project, 200)
        assert "1 rendered, 1 skipped" in await_round(process)
        assert project.image("out/a.png")[8, 8, 0] == 200
        project.write("in/b.json", textured("later.png"))
        assert "ERROR b" in await_round(process)
        project.write("in/later.png", np.full((2, 2, 3), 90))
        assert "rendered b" in await_round(process)
        project.write("in/c.json", card())
        assert "rendered c" in await_round(process)
        process.send_signal(signal.SIGINT)
        assert process.wait(30) == -signal.SIGINT


def test_watch_follows_a_scene_whose_job_crashed(tintype: Tintype) -> None:
    tintype.write("base.json", slow())
    tintype.write("s.json", {"extends": "base.json"})
    with running(tintype, "render", "s.json", "--watch") as process:
        os.kill(busy_workers(process)[0], signal.SIGKILL)
        await_round(process)
        tintype.write("base.json", card())
        wait_until((tintype.folder / "s.png").exists)


def test_make_draws_again_when_a_file_of_a_variant_changes(tintype: Tintype) -> None:
    tintype.write("t.png", np.full((2, 2, 3), 50))
    tintype.write(
        "s.json", card() | {"variants": {"v": {"/objects/0/material": {"type": "unlit", "texture": "t.png"}}}}
    )
    tintype.write("Makefile", f"%.png: %.json\n\t{PROGRAM} render $< -o $@ --depfile $*.d\n-include $(wildcard *.d)\n")
    subprocess.run(["make", "s.png"], cwd=tintype.folder, env=tintype.env, check=True)
    later = time.time() + 5
    os.utime(tintype.write("t.png", np.full((2, 2, 3), 200)), (later, later))
    subprocess.run(["make", "s.png"], cwd=tintype.folder, env=tintype.env, check=True)
    assert tintype.image("s@v.png")[..., 0].max() == 200


def test_resume_tells_files_of_one_name_apart(tintype: Tintype) -> None:
    tintype.write(
        "a.frag", 'void main() { float v = 1.0;\n#include "x/v.glsl"\n#include "y/v.glsl"\ngl_FragColor = vec4(v); }'
    )
    for folders in ("xy", "yx"):
        tintype.write(f"{folders[0]}/v.glsl", "v = 0.5;")
        tintype.write(f"{folders[1]}/v.glsl", "v *= 0.5;")
        assert statuses(tintype, "render", "a.frag", "--size", "4x4", "-o", "a.png", "--resume") == {"a": "rendered"}
