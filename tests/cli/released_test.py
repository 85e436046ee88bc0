"""The goldens and results that versions 0.2.0 and 0.3.0 wrote. Their bakes are in render/bake_test.py."""

import json
import shutil
import zlib
from pathlib import Path

import numpy as np
import pytest
from PIL import Image, PngImagePlugin
from support.batches import files_in, statuses
from support.program import Tintype


def copy_project(tintype: Tintype, version: str) -> Tintype:
    shutil.copytree(Path(__file__).parent / f"fixtures/tested-by-{version}", tintype.folder, dirs_exist_ok=True)
    return tintype


@pytest.fixture(params=["0.2.0", "0.3.0"])
def stored(tintype: Tintype, request: pytest.FixtureRequest) -> Tintype:
    return copy_project(tintype, request.param)


@pytest.fixture
def latest(tintype: Tintype) -> Tintype:
    """It was tested with --aov depth. The golden same.png is of 0.2.0, and the scene gone.json has been deleted."""
    return copy_project(tintype, "0.3.0")


def test_goldens_are_compared_and_their_provenance_is_read(stored: Tintype) -> None:
    assert statuses(stored, "test", status=1) == {"same": "passed", "changed": "failed", "new": "missing"}
    assert "inputs changed: the scene (changed.json)" in stored.run("test", status=1).out
    assert statuses(stored, "test", "-u") == {"same": "passed", "changed": "updated", "new": "updated"}


def test_results_are_reported_whole_and_can_be_accepted(stored: Tintype) -> None:
    stored.run("report", "results", "-o", "merged", status=1)
    old, new = (json.loads((stored.folder / name / "results.json").read_text()) for name in ("results", "merged"))
    assert new["tests"] == old["tests"]
    stored.run("accept", "--all", "--from", "results")
    stored.run("test")


@pytest.mark.parametrize("is_downloaded", [False, True])
def test_a_results_folder_is_used_again(latest: Tintype, is_downloaded: bool) -> None:
    if is_downloaded:
        (latest.folder / "results/.tintype-written").unlink()
    latest.write("results/images/mine.png", b"mine")
    latest.run("test", "--out", "results", "--aov", "depth", "--only", "same")
    kept = [".tintype-written", "images/mine.png", "junit.xml", "report.html", "results.json", "thumbnails/same.jpg"]
    assert files_in(latest.folder / "results") == kept


def test_orphans_are_pruned_unless_they_were_edited(latest: Tintype) -> None:
    golden = latest.folder / "golden"
    image, notes = Image.open(golden / "gone.png"), PngImagePlugin.PngInfo()
    notes.add_itxt("tintype", image.text["tintype"])
    image.rotate(45).save(golden / "painted.png", pnginfo=notes)
    data = (golden / "gone.depth.exr").read_bytes()
    latest.write("golden/painted.depth.exr", data[:8] + b"owner\0string\0\2\0\0\0me" + data[8:])
    before = set(files_in(golden))
    latest.run("test", "--prune", status=1)
    assert before - set(files_in(golden)) == {"gone.png", "gone.depth.exr"}


def set_platform(golden: Path, platform: dict[str, str]) -> None:
    """As if that platform had made the golden. All else stays as it was."""
    content = golden.read_bytes()
    end = 45 + int.from_bytes(content[33:37], "big")
    chunk = content[37:53] + json.dumps(json.loads(content[53 : end - 4]) | platform).encode()
    length, crc = (number.to_bytes(4, "big") for number in (len(chunk) - 4, zlib.crc32(chunk)))
    golden.write_bytes(content[:33] + length + chunk + crc + content[end:])


def test_a_golden_gets_the_strict_rule_on_its_platform_and_is_refreshed_on_another(latest: Tintype) -> None:
    latest.run("test", "--only", "new", "-u")
    note = json.loads(Image.open(latest.folder / "golden/new.png").text["tintype"])
    golden = latest.folder / "golden/changed.png"
    set_platform(golden, {key: note[key] for key in ["version", "driver", "cpu"]})
    assert "the rule was strict" in latest.run("test", "--only", "changed", status=1).out

    pixels = latest.image(golden)
    set_platform(golden, {"driver": "another"})
    shutil.copy(latest.folder / "scenes/same.json", latest.folder / "scenes/changed.json")
    assert statuses(latest, "test", "--only", "changed", "--refresh") == {"changed": "updated"}
    assert np.array_equal(latest.image(golden), pixels)


def test_a_png_is_replaced_without_asking(latest: Tintype) -> None:
    shutil.copy(latest.folder / "golden/gone.png", latest.folder / "same.png")
    assert statuses(latest, "render", "scenes/same.json", "--resume") == {"same": "rendered"}
