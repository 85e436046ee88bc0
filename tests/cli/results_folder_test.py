"""The results folder under runs that overlap, are killed, are huge, or meet a full disk."""

import json
import resource
import signal
import subprocess
from pathlib import Path

import pytest
from support.batches import busy_workers, card, files_in, limited, running, slow, statuses
from support.program import Tintype


@pytest.fixture
def green(tintype: Tintype) -> Tintype:
    tintype.write("scenes/a.json", card())
    tintype.write("slow.json", slow())
    tintype.run("test", "-u")
    tintype.run("test", "--markdown", "summary.md")
    return tintype


@pytest.mark.parametrize(
    ("command", "status"), [(["test"], 0), (["report", "shard", "-o", "test-results"], 0), (["accept", "--all"], 2)]
)
def test_a_second_command_waits_for_the_run(green: Tintype, command: list[str], status: int) -> None:
    green.run("test", "--out", "shard")
    with running(green, "test", "slow.json") as first:
        busy_workers(first)
        with running(green, *command) as second:
            assert "waiting for another run" in second.stderr.readline()
            assert second.poll() is None
            first.kill()
            assert second.wait(120) == status
    green.run("test")


def test_runs_that_start_together_all_pass(green: Tintype) -> None:
    arguments = ["test", "--frames", "0:9", "--out", "new"]
    green.run("test", "--frames", "0:9", "-u")
    with running(green, *arguments) as first, running(green, *arguments) as second:
        assert [first.wait(120), second.wait(120)] == [0, 0]
    green.run(*arguments)


def test_a_killed_run_leaves_nothing_green(green: Tintype) -> None:
    with running(green, "test", "slow.json", "--markdown", "summary.md") as process:
        busy_workers(process)
    assert "has not finished" in (green.folder / "summary.md").read_text()
    assert "passed" not in (green.folder / "summary.md").read_text()
    assert files_in(green.folder / "test-results") == [".tintype-written"]


def test_a_downloaded_folder_survives_a_run_that_cannot_start(green: Tintype) -> None:
    (green.folder / "test-results/.tintype-written").unlink()
    green.run("test", "--size", "big", status=2)
    green.run("test")


def test_saved_files_have_names_that_artifacts_take(tintype: Tintype) -> None:
    names = ["16:9", "16%3A9", 'a"<>|*?b']
    for color, status in [("#ff0000", 1), ("#0000ff", 1), ("#0000ff", 0)]:
        tintype.write("scenes/x:y/a.json", card(color, variants={name: {} for name in names}))
        tintype.run("test", "--aov", "depth", status=status)
        saved = files_in(tintype.folder / "test-results")
        assert not set('":<>|*?') & set("".join(saved))
        assert sum(name.endswith((".jpg", "actual.png")) and "depth" not in name for name in saved) == 4
        tintype.run("accept", "--all")
    assert (tintype.folder / "golden/x:y/a@16:9.png").exists()


def test_results_may_hold_more_values_than_a_scene(tintype: Tintype) -> None:
    tintype.write("scenes/a.json", card())
    tintype.run("test", status=1)
    results = json.loads((tintype.folder / "test-results/results.json").read_text())
    filler = {"status": "passed", "exit_status": 0, "filler": [0] * 1000}
    results["tests"] += [filler | {"name": str(number)} for number in range(4001)]
    tintype.write("test-results/results.json", json.dumps(results))
    assert "4002 tests" in tintype.run("report", "test-results", "-o", "merged", status=1).out
    tintype.run("accept", "--all", "--from", "merged")
    assert statuses(tintype, "test", "--out", "next") == {"a": "passed"}


def test_a_golden_that_the_disk_refused_is_not_called_written(tintype: Tintype) -> None:
    def fill_disk() -> None:
        signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
        limited(resource.RLIMIT_FSIZE, 200)()

    tintype.write("scenes/a.json", card())
    tintype.write("scenes/b.json", card())
    env = tintype.env | {"MESA_SHADER_CACHE_DISABLE": "true"}
    result = tintype.run("test", "-u", status=3, preexec_fn=fill_disk, env=env)
    assert "cannot write" in result.err
    assert "wrote" not in result.out
    assert "wrote golden/a.png" in tintype.run("test", "-u").out


def test_the_parent_of_a_million_jobs_stays_small(tintype: Tintype) -> None:
    tintype.write("slow.json", slow())
    with running(tintype, "check", "slow.json", "--frames", "0:999999", "-j", 1, stderr=subprocess.DEVNULL) as process:
        process.stdout.readline()
        status = Path(f"/proc/{process.pid}/status").read_text()
    assert int(status.partition("VmHWM:")[2].split()[0]) < 100 << 10
