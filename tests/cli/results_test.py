"""What a test run leaves behind: its reports, accepting its images, and merging shards."""

import html
import json
import re
import shutil
import subprocess
from typing import Any
from urllib.parse import unquote
from xml.etree import ElementTree

import pytest
from PIL import Image
from support.batches import card, files_in, statuses
from support.program import PROGRAM, Tintype


@pytest.fixture
def run(tintype: Tintype) -> Tintype:
    """A finished run with one test of each verdict."""
    for name in ["a-passed", "failed"]:
        tintype.write(f"scenes/{name}.json", card())
    tintype.run("test", "-u")
    tintype.write("scenes/failed.json", card("#0000ff"))
    tintype.write("scenes/missing.json", card())
    tintype.write("scenes/error.json", "{")
    tintype.run("test", status=2)
    return tintype


def results(tintype: Tintype, folder: str = "test-results") -> dict[str, Any]:
    return json.loads((tintype.folder / folder / "results.json").read_text())


def test_json_and_junit_agree_and_list_failures_first(run: Tintype) -> None:
    record = results(run)
    assert record["summary"] == {"total": 4, "passed": 1, "failed": 1, "missing": 1, "updated": 0, "error": 1}
    assert [test["name"] for test in record["tests"]] == ["error", "failed", "missing", "a-passed"]
    assert record["tests"][1]["objects"] == [{"name": "card", "share": 1}]
    suite = ElementTree.parse(run.folder / "test-results/junit.xml").find("testsuite")
    assert [suite.get(key) for key in ["tests", "failures", "errors"]] == ["4", "2", "1"]
    assert [[child.tag for child in case] for case in suite] == [["error"], ["failure"], ["failure"], []]


def test_accept_promotes_saved_images_from_anywhere_without_drawing(run: Tintype) -> None:
    shutil.move(run.folder / "test-results", run.folder / "download")
    no_driver = run.env | {"__EGL_VENDOR_LIBRARY_FILENAMES": "none.json"}
    run.run("accept", "failed", "--from", "download", env=no_driver)
    assert files_in(run.folder / "golden") == ["a-passed.png", "failed.png"]
    assert "cannot accept error" in run.run("accept", "--all", "--from", "download", status=2).err
    assert list(statuses(run, "test", status=2).values()).count("passed") == 3


def test_accept_refuses_what_has_changed_since_the_run(run: Tintype) -> None:
    newer = run.write("golden/failed.png", b"newer")
    assert "has changed since the run" in run.run("accept", "failed", status=2).err
    assert newer.read_bytes() == b"newer"
    run.write("test-results/images/missing.actual.png", b"torn")
    assert "not the image that the run saved" in run.run("accept", "missing", status=2).err
    assert 'did you mean "failed"?' in run.run("accept", "faild", status=2).err
    assert "--all" in run.run("accept", status=2).err


@pytest.mark.parametrize("key", ["golden", "actual"])
def test_downloaded_results_cannot_reach_outside_their_folders(run: Tintype, key: str) -> None:
    record = results(run)
    record["tests"][2]["images"][0][key] = "../elsewhere.png"
    run.write("test-results/results.json", record)
    assert "leads out of its folder" in run.run("accept", "missing", status=2).err
    assert not (run.folder / "elsewhere.png").exists()


@pytest.mark.parametrize("name", ['<i>a</i> & "b"', "-x 'y' #1 100% $(true) ]]> {name} é"])
def test_a_hostile_name_stays_text_in_every_report(tintype: Tintype, name: str) -> None:
    tintype.write(f"scenes/{name}.json", card())
    tintype.run("test", "-u")
    scene = card("#0000ff")
    scene["objects"][0]["name"] = "<script>\x01</script>"
    tintype.write(f"scenes/{name}.json", scene)
    assert "\x01" not in tintype.run("test", status=1).out

    folder = tintype.folder / "test-results"
    assert results(tintype)["tests"][0]["name"] == name
    assert ElementTree.parse(folder / "junit.xml").find(".//testcase").get("name") == name
    page = (folder / "report.html").read_text()
    assert name not in page
    assert name in html.unescape(page)
    assert page.count("<script>") == 1
    sources = re.findall(r'<img [^>]*src="([^"#]*)"', page)
    assert [(folder / unquote(source)).is_file() for source in sources] == [True] * 3

    command = html.unescape(re.search("<code>tintype (.*?)</code>", page)[1])
    subprocess.run(f"'{PROGRAM}' {command}", shell=True, check=True, cwd=tintype.folder)
    tintype.run("test")


def test_shards_share_all_jobs_and_a_new_scene_moves_none(tintype: Tintype) -> None:
    def shares() -> list[set[str]]:
        return [set(statuses(tintype, "check", "in", "--shard", f"{index}/3")) for index in [1, 2, 3]]

    for number in range(30):
        tintype.write(f"in/{number}.json", {})
    before = shares()
    assert sorted(int(name) for share in before for name in share) == list(range(30))
    assert min(map(len, before)) >= 5
    tintype.write("in/00.json", {})
    assert [share - {"00"} for share in shares()] == before


def test_merged_shards_equal_one_run_and_a_lost_shard_is_noticed(run: Tintype) -> None:
    shards = [f"shards/{index}" for index in range(1, 6)]  # More than there are tests, so one is empty.
    assert max(run.run("test", "--shard", f"{s[-1]}/5", "--out", s, status=None).status for s in shards) == 2
    run.run("report", *shards, "-o", "merged", status=2)
    assert results(run, "merged")["summary"] == results(run)["summary"]
    assert files_in(run.folder / "merged") == files_in(run.folder / "test-results")
    run.run("accept", "failed", "missing", "--from", "merged")

    (run.folder / "scenes/error.json").unlink()
    run.run("test", "--shard", "1/5", "--out", shards[0])
    assert "of another run" in run.run("report", *shards, "-o", "merged", status=2).err
    for index, shard in enumerate(shards, 1):
        run.run("test", "--shard", f"{index}/5", "--out", shard)
    run.run("report", *shards, "-o", "merged")
    assert "given twice" in run.run("report", *shards, shards[0], "-o", "merged", status=2).err
    assert "missing shard 1/5" in run.run("report", *shards[1:], "-o", "merged", status=2).err
    for report in ["junit.xml", "report.html", "results.json"]:
        assert "missing shard 1/5" in (run.folder / "merged" / report).read_text()
    assert "also an input" in run.run("report", *shards, "-o", shards[0], status=2).err


def test_report_exits_as_test_does(tintype: Tintype) -> None:
    tintype.write("scenes/a.json", card())
    tintype.run("test", status=1)
    assert "MISSING a" in tintype.run("report", "test-results", "-o", "merged", status=1).out


def test_a_green_run_saves_only_small_thumbnails(tintype: Tintype) -> None:
    tintype.write("scenes/sub/a.json", card(image={"width": 1000, "height": 500, "samples": 1}))
    tintype.run("test", "-u")
    tintype.run("test")
    folder = tintype.folder / "test-results"
    assert [name for name in files_in(folder) if "/" in name] == ["thumbnails/sub/a.jpg"]
    thumbnail = folder / results(tintype)["tests"][0]["images"][0]["thumbnail"]
    assert thumbnail.stat().st_size < 4000
    assert Image.open(thumbnail).size == (128, 64)
    assert Image.open(thumbnail).getpixel((64, 32)) == pytest.approx((255, 0, 0), abs=4)
    assert str(tintype.folder) not in (folder / "report.html").read_text()

    thumbnail.unlink()
    tintype.run("report", "test-results", "-o", "merged")


def test_an_update_saves_the_old_and_the_new_golden_but_offers_nothing(run: Tintype) -> None:
    old = run.image("golden/failed.png")
    run.run("test", "-u", status=2)
    saved = ["failed.actual.png", "failed.diff.png", "failed.expected.png", "missing.actual.png"]
    assert files_in(run.folder / "test-results/images") == saved
    assert (run.image("test-results/images/failed.expected.png") == old).all()
    assert (run.image("test-results/images/failed.actual.png") == run.image("golden/failed.png")).all()
    assert "nothing to accept" in run.run("accept", "failed").out


def test_results_record_missed_pixels(tintype: Tintype) -> None:
    tintype.write("scenes/a.json", card(test={"expect": [{"pixel": [8, 7], "color": "#00ff00"}]}))
    tintype.run("test", status=1)
    unmet = results(tintype)["tests"][0]["images"][0]["unmet_pixels"]
    assert unmet == [{"x": 8, "y": 7, "expected": "#00ff00", "actual": "#ff0000"}]


def test_a_merge_makes_scripts_anew_and_copies_only_images(run: Tintype) -> None:
    scripts = {
        name: (run.folder / "test-results/pixels" / name).read_text()
        for name in files_in(run.folder / "test-results/pixels")
    }
    for name in [*scripts, "other.js"]:
        run.write(f"test-results/pixels/{name}", "alert(1)")
    record = results(run)
    record["tests"][1]["images"][0]["difference_view"] = "pixels/other.js"
    run.write("test-results/results.json", record)
    assert "this is not the name of an image" in run.run("report", "test-results", "-o", "merged", status=2).err
    assert {path.name: path.read_text() for path in (run.folder / "merged/pixels").iterdir()} == scripts != {}


def test_a_merge_names_a_lost_image_and_keeps_the_rest(run: Tintype) -> None:
    (run.folder / "test-results/images/failed.actual.png").unlink()
    assert "failed.actual.png" in run.run("report", "test-results", "-o", "merged", status=2).err
    assert files_in(run.folder / "merged/images") == files_in(run.folder / "test-results/images")


def test_a_merge_keeps_every_member_of_a_test(run: Tintype) -> None:
    run.write("scenes/dot.json", card(test={"expect": [{"pixel": [8, 7], "color": "#00ff00"}]}))
    lines = run.run("test", "--json", "--profile", status=2).lines()
    tests = results(run)["tests"]
    assert {line["name"]: line for line in lines} == {test["name"]: test for test in tests}
    assert all("profile" in test for test in tests)
    run.run("report", "test-results", "-o", "merged", status=2)
    assert results(run, "merged")["tests"] == tests


def test_a_verdict_of_a_later_version_is_refused(run: Tintype) -> None:
    record = results(run)
    record["tests"][3]["status"] = "flaky"
    run.write("test-results/results.json", record)
    assert "no such verdict" in run.run("accept", "--all", status=2).err


def test_results_without_the_optional_keys_are_read(run: Tintype) -> None:
    record = results(run)
    del record["tests"][3]["images"][0]["thumbnail"]
    run.write("test-results/results.json", record)
    for folder in ["thumbnails", "pixels"]:
        shutil.rmtree(run.folder / "test-results" / folder)
    assert run.run("report", "test-results", "-o", "merged", status=2).err == ""
    assert "accepted failed" in run.run("accept", "failed", "--from", "merged").out
