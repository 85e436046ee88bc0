"""`test --against` and `debug --against`, in real git repositories."""

import re
import shlex
import shutil
import subprocess
from pathlib import Path
from typing import Any

import numpy as np
import pytest
from support.batches import card, statuses, textured
from support.furniture import chair
from support.program import Tintype
from support.shots import PNGS, record_of, results_of, shot, with_speck

HEAD = ("test", "--against", "HEAD")


class Repository(Tintype):
    def __init__(self, folder: Path) -> None:
        super().__init__(folder)
        folder.mkdir(exist_ok=True)
        self.env = {name: value for name, value in self.env.items() if not name.startswith("GIT_")}
        self.env |= {"GIT_CONFIG_GLOBAL": "/dev/null", "GIT_CEILING_DIRECTORIES": str(folder.parent)}

    def git(self, *arguments: Any) -> str:
        settings = ["user.name=test", "user.email=test@example.com", "protocol.file.allow=always"]
        command = ["git", *(word for setting in settings for word in ("-c", setting)), *map(str, arguments)]
        return subprocess.run(command, cwd=self.folder, env=self.env, check=True, capture_output=True, text=True).stdout

    def commit(self) -> None:
        if not (self.folder / ".git").exists():
            self.git("init", "--initial-branch=main")
        self.git("add", "--all")
        self.git("commit", "--message=change")

    def follow_hint(self, message: str) -> None:
        (command,) = re.findall(r"`git (.*)`", message)
        self.git(*shlex.split(command))


@pytest.fixture
def repo(tmp_path: Path) -> Repository:
    repository = Repository(tmp_path / "repo")
    repository.write(".gitignore", "test-results/\nbuilt/\n")
    return repository


def shader(expression: str = "0.5") -> str:
    return f"float level() {{\n    float value = {expression};\n    return value;\n}}\n"


MAIN = '#include "lib.glsl"\nvoid main() {\n    gl_FragColor = vec4(level(), gl_FragCoord.xy / 16., 1);\n}\n'
SHADED = {"image": {"width": 16, "height": 16}, "effects": [{"type": "glsl", "fragment": "../shaders/main.frag"}]}


def test_a_change_shows_in_whatever_reads_it_and_the_repository_is_left_alone(repo: Repository) -> None:
    for name in ["same", "edited", "comment", "gone"]:
        repo.write(f"sub/scenes/{name}.json", card(test={"tolerance": 50}))
    repo.write("sub/scenes/textured.json", textured("../../wood.png"))
    repo.write("sub/scenes/shaded.json", SHADED)
    repo.write("sub/scenes/mended.json", "{")
    repo.write("sub/shaders/main.frag", MAIN)
    repo.write("sub/shaders/lib.glsl", shader())
    repo.write("wood.png", shot(0))
    repo.commit()
    repo.write("wood.png", 255 - shot(0))
    repo.commit()
    repo.write("sub/shaders/lib.glsl", shader("0.6"))
    repo.git("add", "--all")
    repo.write("sub/scenes/edited.json", card("#fc0000", test={"tolerance": 50}))
    repo.write("sub/scenes/comment.json", "// Note.\n" + (repo.folder / "sub/scenes/comment.json").read_text())
    repo.write("sub/scenes/mended.json", card())
    (repo.folder / "sub/scenes/gone.json").rename(repo.folder / "sub/scenes/added.json")

    def state() -> dict[Path, bytes]:
        files = (path for path in repo.folder.rglob("*") if path.is_file() and "test-results" not in path.parts)
        return {path: path.read_bytes() for path in files}

    before = state()
    verdicts = dict.fromkeys(["edited", "textured", "shaded", "mended"], "failed")
    verdicts |= {"same": "unchanged", "comment": "unchanged", "added": "new"}
    inside = {"cwd": repo.folder / "sub"}
    assert (
        statuses(repo, "test", "--against", "HEAD~1", "--markdown", "test-results/pr.md", status=1, **inside)
        == verdicts
    )
    assert state() == before
    assert results_of(repo, "sub/test-results")["gone"] == ["gone"]
    assert "**gone** gone" in (repo.folder / "sub/test-results/pr.md").read_text()
    assert record_of(repo, "edited", "sub/test-results")["images"][0]["comparison"]["rules"][0] == "strict"
    notes = record_of(repo, "shaded", "sub/test-results")["notes"]
    assert "inputs changed: ../shaders/lib.glsl" in notes
    hint = shlex.split(notes[-1].partition(": tintype ")[2])
    assert "lib.glsl:2" in repo.run(*hint, status=1, **inside).out
    repo.run("accept", "--all", status=2, **inside)
    assert not (repo.folder / "sub/golden").exists()


def test_images_are_read_and_models_are_reviewed(repo: Repository) -> None:
    for name in ["same", "speck", "resaved", "gone"]:
        repo.write(f"f/{name}.png", shot())
    for name in ["chair", "still"]:
        repo.write(f"f/{name}.glb", chair().glb())
    repo.commit()
    repo.write("f/speck.png", with_speck(shot()))
    repo.write("f/resaved.png", np.dstack([shot(), np.full((48, 64), 255)]))
    (repo.folder / "f/gone.png").unlink()
    repo.write("f/chair.glb", chair(seat_height=0.47).glb())
    verdicts = {"same": "unchanged", "speck": "failed", "resaved": "passed", "chair": "failed", "still": "unchanged"}
    assert statuses(repo, *HEAD, "f", "--root", "f", *PNGS, "--match", "*.glb", status=1) == verdicts
    review = record_of(repo, "chair")
    assert "part seat" in review["notes"][0]
    assert (repo.folder / "test-results" / review["images"][0]["difference_view"]).exists()


def test_a_models_own_files_are_read_at_the_revision(repo: Repository) -> None:
    repo.write(
        "m/card.obj", "mtllib card.mtl\nusemtl a\nv 0 0 0\nv 1 0 0\nv 0 1 0\nvt 0 0\nvt 1 0\nvt 0 1\nf 1/1 2/2 3/3\n"
    )
    repo.write("m/card.mtl", "newmtl a\nmap_Kd Wood.PNG\n")
    repo.write("m/wood.png", shot(0))
    repo.commit()
    (repo.folder / "m/wood.png").rename(repo.folder / "m/oak.png")
    repo.write("m/card.mtl", "newmtl a\nmap_Kd oak.png\n")
    assert statuses(repo, *HEAD, "m/card.obj") == {"m/card": "passed"}
    repo.write("m/oak.png", shot(0)[::2, ::2])
    assert "is smaller" in repo.run(*HEAD, "m/card.obj", status=1).out


def test_a_new_expectation_is_checked_although_the_picture_is_the_same(repo: Repository) -> None:
    repo.write("scenes/own.json", card())
    repo.write("scenes/old.json", card(test={"expect": [{"pixel": [8, 8], "color": "#ff0000"}]}))
    repo.write("scenes/image.png", shot())
    repo.write("scenes/mended.png", b"junk")
    repo.commit()
    green = {"expect": [{"pixel": [8, 8], "color": "#00ff00"}]}
    repo.write("scenes/own.json", card(test=green))
    repo.write("scenes/mended.png", shot())
    repo.write("tintype.json", {"tests": {"image": green}})
    verdicts = {"own": "failed", "old": "unchanged", "image": "failed", "mended": "failed"}
    assert statuses(repo, *HEAD, "--match", "*.*", status=1) == verdicts


def test_files_that_git_does_not_keep_get_a_warning(repo: Repository) -> None:
    repo.write("scenes/a.json", textured("../built/wood.png"))
    repo.write("built/wood.png", shot())
    repo.commit()
    assert "built/wood.png: warning: git does not keep" in repo.run(*HEAD, "--quiet").err
    result = repo.run(*HEAD, "built", *PNGS, "--quiet", "--json")
    assert [line["status"] for line in result.lines()] == ["new"]
    assert "git ignores this file" in result.err


def test_links_deleted_folders_and_files_that_git_is_told_not_to_look_at(repo: Repository) -> None:
    for name, pixels in {"old/wood.png": shot(), "new/wood.png": 255 - shot(), "assumed.png": shot()}.items():
        repo.write(name, pixels)
    (repo.folder / "current").symlink_to("old")
    repo.write("scenes/linked.json", textured("../current/wood.png"))
    repo.write("scenes/assumed.json", textured("../assumed.png"))
    repo.commit()
    (repo.folder / "current").unlink()
    (repo.folder / "current").symlink_to("new")
    shutil.rmtree(repo.folder / "old")
    repo.git("update-index", "--assume-unchanged", "assumed.png")
    repo.write("assumed.png", 255 - shot())
    assert statuses(repo, *HEAD, status=1) == {"linked": "failed", "assumed": "failed"}
    assert all(record_of(repo, name)["images"][0]["comparison"] for name in ["linked", "assumed"])


def test_a_submodule_is_read_at_its_old_commit(repo: Repository, tmp_path: Path) -> None:
    library = Repository(tmp_path / "library")
    library.write("a.png", shot(0))
    library.commit()
    repo.commit()
    repo.git("submodule", "add", library.folder.as_uri(), "shots/lib")
    repo.write("shots/b.png", shot(0))
    repo.commit()
    run = ("test", "shots", *PNGS, "--against")
    library.write("a.png", shot(1))
    library.commit()
    repo.git("submodule", "update", "--remote")
    assert statuses(repo, *run, "HEAD", status=1) == {"shots/lib/a": "failed", "shots/b": "unchanged"}
    repo.commit()
    assert statuses(repo, *run, "HEAD")["shots/lib/a"] == "unchanged"
    assert statuses(repo, *run, "HEAD~2") == {"shots/lib/a": "new", "shots/b": "new"}

    clone = Repository(tmp_path / "clone")
    clone.git("clone", repo.folder.as_uri(), ".")
    assert "git submodule update --init shots/lib" in clone.run(*run, "HEAD~1", status=2).err
    clone.git("submodule", "update", "--init", "--depth=1")
    clone.follow_hint(clone.run(*run, "HEAD~1", status=2).err)
    assert statuses(clone, *run, "HEAD~1", status=1)["shots/lib/a"] == "failed"
    clone.git("submodule", "deinit", "shots/lib")
    assert statuses(clone, *run, "HEAD") == {"shots/b": "unchanged"}

    repo.git("rm", "shots/lib")
    repo.write("shots/lib/a.png", shot(1))
    repo.write("shots/lib/c.png", shot(1))
    assert statuses(repo, *run, "HEAD") == {"shots/lib/a": "unchanged", "shots/lib/c": "new", "shots/b": "unchanged"}
    assert statuses(repo, *run, "HEAD~1", status=1)["shots/lib/a"] == "failed"


def test_git_lfs_gives_the_old_file(repo: Repository, tmp_path: Path) -> None:
    repo.commit()
    repo.git("lfs", "install", "--local")
    repo.git("lfs", "track", "*.png")
    repo.write("scenes/a.json", textured("wood.png"))
    repo.write("scenes/wood.png", shot())
    repo.commit()
    assert repo.git("show", "HEAD:scenes/wood.png").startswith("version https://git-lfs")
    assert statuses(repo, *HEAD) == {"a": "unchanged"}
    repo.write("scenes/wood.png", 255 - shot())
    repo.commit()
    clone = Repository(tmp_path / "clone")
    clone.git("clone", repo.folder.as_uri(), ".")
    clone.git("lfs", "install", "--local")
    clone.git("lfs", "pull")
    run = ("test", "--against", "HEAD~1")
    assert "git lfs fetch origin" in clone.run(*run, status=2, env=clone.env | {"GIT_LFS_SKIP_SMUDGE": "1"}).err
    for each in (repo, clone):
        each.run(*run, status=1)
        assert record_of(each, "a")["images"][0]["comparison"]["failing_pixels"] == 64


def test_a_shallow_clone_is_told_what_to_fetch(repo: Repository, tmp_path: Path) -> None:
    for seed, branch in enumerate(["main", "topic"]):
        repo.write("a.png", shot(seed))
        if seed > 0:
            repo.git("switch", "--create", branch)
        repo.commit()
    for i, revision in enumerate(["origin/main", "main", "HEAD~1", repo.git("rev-parse", "main").strip()]):
        clone = Repository(tmp_path / f"clone{i}")
        clone.git("clone", "--depth=1", repo.folder.as_uri(), ".")
        err = clone.run("test", "a.png", "--against", revision, status=2).err
        assert "shallow" in err
        assert not (clone.folder / "test-results").exists()
        clone.follow_hint(err)
        clone.run("test", "a.png", "--against", revision, status=1)

    repo.git("switch", "main")
    repo.write("a.png", shot(1))
    repo.write("b.txt", "later")
    repo.commit()
    repo.run("test", "a.png", "--against", "topic")
    repo.run("test", "a.png", "--against", "topic...", status=1)


@pytest.mark.bad_input
def test_bad_revisions_and_options_write_nothing(repo: Repository) -> None:
    repo.write("a.png", shot())
    assert "not a git repository" in repo.run(*HEAD, "a.png", status=2).err
    repo.commit()
    for revision in ["nope", "--output=x", "$(touch x)", "HEAD:a.png", "^HEAD", ""]:
        assert "--against: error" in repo.run("test", "a.png", "--against", revision, status=2).err
    assert "needs the program git" in repo.run(*HEAD, "a.png", status=2, env=repo.env | {"PATH": "/none"}).err
    repo.run(*HEAD, "a.png", "-u", status=2)
    assert sorted(path.name for path in repo.folder.iterdir()) == [".git", ".gitignore", "a.png"]


BEFORE = """void main() {
    float a = 0.25;
    float b = a * 2.0;
    b += 0.125;
    if (b > 0.5) a = 1.0;
    gl_FragColor = vec4(a, b, 0, 1);
}
"""


@pytest.mark.parametrize(
    ("old", "new", "line", "now", "before"),
    [
        ("void", "// Lines move.\n\nvoid", None, None, None),
        ("float b = a * 2.0;", "float two = 2.0;\n    float b = a * two;", None, None, None),
        ("a * 2.0;", "a * 3.0;", 3, 0.75, 0.5),
        ("b += 0.125;", "b *= 4.0;\n    b += 0.125;", 4, 2, 0.5),
        ("    b += 0.125;\n", "", 3, 0.5, 0.625),
        ("b > 0.5", "b > 0.7", 5, False, True),
        ("0, 1);\n", "0, 1);\n    gl_FragColor.gr *= 0.5;\n", 7, [0.3125, 0.5], [1, 0.625, 0, 1]),
        ("    float b = a", "    float unused = 3.0;\n    float b = a", None, None, None),
    ],
)
def test_debug_finds_the_first_value_that_differs(
    repo: Repository, old: str, new: str, line: int | None, now: Any, before: Any
) -> None:
    repo.write("a.frag", BEFORE)
    repo.commit()
    repo.write("a.frag", BEFORE.replace(old, new))
    run = ("debug", "a.frag", "--size", "8x8", "--pixel", "2,3", "--against", "HEAD")
    found = repo.run(*run, "--json", status=0 if line is None else 1).lines()
    differences = [(each["file"], each["line"], each["value"], each["before"]["value"]) for each in found]
    assert differences == ([] if line is None else [("a.frag", line, now, before)])
