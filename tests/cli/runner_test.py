"""Workers that die or hang, signals, and what the console shows."""

import contextlib
import json
import os
import pty
import re
import signal
import subprocess
import time

import pytest
from support.batches import (
    busy_workers,
    card,
    files_in,
    has_loaded_egl,
    live_processes,
    running,
    slow,
    statuses,
    wait_until,
)
from support.program import PROGRAM, Tintype


@pytest.fixture
def batch(tintype: Tintype) -> Tintype:
    """A job that does not end, then one that is quick."""
    tintype.write("in/a-slow.json", slow())
    tintype.write("in/b.json", card())
    return tintype


@pytest.mark.parametrize("cause", [signal.SIGKILL, signal.SIGABRT])
def test_a_worker_that_dies_costs_one_job(batch: Tintype, cause: int) -> None:
    with running(batch, "render", "in", "-j", 1, "-o", "out/") as process:
        worker = busy_workers(process)[0]
        assert not has_loaded_egl(process.pid)
        os.kill(worker, cause)
        out, err = process.communicate(timeout=120)
    assert process.returncode == 3
    assert f"the job a-slow crashed (signal {cause:d}" in err
    assert "went wrong: a-slow" in out
    assert files_in(batch.folder / "out") == ["b.png"]


def test_a_job_past_its_time_is_ended_and_the_batch_goes_on(batch: Tintype) -> None:
    slow_job, quick_job = batch.run("render", "in", "-j", 1, "--timeout", 4, "--json", status=3).lines()
    assert "the job a-slow timed out after 4 s" in slow_job["messages"][0]
    assert (slow_job["exit_status"], quick_job["status"]) == (3, "rendered")


def test_time_spent_suspended_does_not_count(batch: Tintype) -> None:
    with running(batch, "render", "in/a-slow.json", "--timeout", 3) as process:
        busy_workers(process)
        os.killpg(process.pid, signal.SIGSTOP)
        time.sleep(3)
        os.killpg(process.pid, signal.SIGCONT)
        resumed = time.monotonic()
        assert process.wait(120) == 3
        assert time.monotonic() - resumed > 0.2


@pytest.mark.parametrize("cause", [signal.SIGINT, signal.SIGTERM, signal.SIGKILL])
def test_no_worker_outlives_the_parent(tintype: Tintype, cause: int) -> None:
    tintype.write("s.json", slow() | {"variants": {"v": {}}})
    with running(tintype, "render", "s.json", "-j", 2) as process:
        workers = busy_workers(process, 2)
        process.send_signal(cause)
        assert process.wait(30) == -cause
        wait_until(lambda: not live_processes().keys() & workers)
    assert files_in(tintype.folder) == ["s.json"]


def test_a_terminal_gets_a_bar_with_an_estimate_for_one_long_image(batch: Tintype) -> None:
    ours, theirs = pty.openpty()
    os.set_blocking(ours, False)
    shown = bytearray()

    def shows(pattern: bytes) -> bool:
        with contextlib.suppress(BlockingIOError):
            shown.extend(os.read(ours, 4096))
        return re.search(pattern, shown) is not None

    with running(batch, "render", "in/a-slow.json", "--size", "200x200", stderr=theirs) as process:
        wait_until(lambda: shows(rb"\r\[[#-]+\] +\d+%, about \d.* left"))
        process.send_signal(signal.SIGINT)
        wait_until(lambda: shows(rb"\r\x1b\[K$"))
    os.close(ours)
    os.close(theirs)


def test_elsewhere_there_are_plain_lines_and_a_summary(tintype: Tintype) -> None:
    tintype.write("in/a.json", "{")
    tintype.write("in/b.json", card())
    lines = tintype.run("render", "in", "-j", 1, status=2).out.splitlines()
    assert lines[:2] == ["[1/2] ERROR a", "[2/2] rendered b -> b.png"]
    assert re.fullmatch(r"2 jobs in .* s: 1 error, 1 rendered", lines[2])
    assert "b.png" not in tintype.run("render", "in", "-q", status=2).out
    assert tintype.run("render", "in/b.json", "-q").out == ""
    assert "in/b.json" in tintype.run("render", "in/b.json", "-v").out
    record = json.loads(tintype.run("render", "in/b.json", "--json").out)
    assert {"name": "b", "input": "in/b.json", "exit_status": 0, "outputs": ["b.png"]}.items() <= record.items()


@pytest.mark.parametrize("command", [["render", "s.json"], ["test", "s.json", "-u"], ["info"]])
def test_no_driver_names_the_package(tintype: Tintype, command: list[str]) -> None:
    tintype.write("s.json", card())
    tintype.env["__EGL_VENDOR_LIBRARY_FILENAMES"] = str(tintype.folder / "none.json")
    message = tintype.run(*command, status=3).err
    assert "tried" in message
    assert "libegl-mesa0" in message
    assert not list(tintype.folder.rglob("*.png"))


def test_no_egl_names_the_package_and_stops_only_what_draws(tintype: Tintype) -> None:
    tintype.write("s.json", card())
    tintype.run("render", "s.json", "-o", "before.png")
    for name in ["libEGL.so.1", "libEGL.so"]:
        tintype.write(f"broken/{name}", b"not a library" * 100)
    tintype.env["LD_LIBRARY_PATH"] = str(tintype.folder / "broken")
    message = tintype.run("render", "s.json", status=3).err
    assert "libEGL.so.1" in message
    assert "apt-get install libegl1" in message
    tintype.run("compare", "before.png", "before.png")


def test_a_device_that_is_asked_for_is_never_replaced_by_another(tintype: Tintype) -> None:
    tintype.write("s.json", card())
    devices = tintype.run("info", "--json").lines()[0]["devices"]
    absent = ["99", "no such make"] + ([] if any(device.get("kind") == "gpu" for device in devices) else ["gpu"])
    for choice in absent:
        assert (
            f'no OpenGL 4.5 device fits "{choice}"; tried'
            in tintype.run("render", "s.json", "--device", choice, status=3).err
        )
    tintype.env["TINTYPE_DEVICE"] = "99"
    assert statuses(tintype, "render", "s.json", status=3) == {"s": "error"}
    assert files_in(tintype.folder) == ["s.json"]
    assert statuses(tintype, "render", "s.json", "--device", "cpu") == {"s": "rendered"}


@pytest.mark.parametrize("device", ["cpu", "auto"])
@pytest.mark.parametrize(
    "setting",
    [
        {"GALLIUM_DRIVER": "softpipe"},
        {"GALLIUM_DRIVER": "d3d12"},
        {"MESA_GL_VERSION_OVERRIDE": "3.3", "MESA_GLSL_VERSION_OVERRIDE": "330"},
        {"MESA_LOADER_DRIVER_OVERRIDE": "zink"},
    ],
    ids=str,
)
def test_mesa_s_variables_do_not_take_llvmpipe_away(tintype: Tintype, device: str, setting: dict[str, str]) -> None:
    arguments = ["render", "-", "--size", "8x8", "--device", device, "-o", "-"]
    plain = tintype.run(*arguments, stdin=b"{}").raw
    assert tintype.run(*arguments, stdin=b"{}", env=tintype.env | setting).raw == plain


@pytest.mark.skipif(os.geteuid() != 0, reason="it needs a user that runs nothing else")
@pytest.mark.parametrize("limit", [1, 2, 4, 12, 40])
def test_a_limit_on_threads_gives_a_picture_or_is_named(limit: int) -> None:
    user = 54000 + limit
    # By its descriptor, since that user may not enter the program's folder.
    with PROGRAM.open("rb") as program:
        done = subprocess.run(
            ["prlimit", f"--nproc={limit}", f"/proc/self/fd/{program.fileno()}", "render", "-", "-o", "-"],
            input=b'{"image": {"width": 64, "height": 64}, "objects": [{"mesh": "box"}]}',
            env={"LP_NUM_THREADS": "16", "PATH": os.defpath},
            cwd="/",
            user=user,
            pass_fds=[program.fileno()],
            capture_output=True,
            timeout=60,
        )
    if limit >= 4 or done.returncode == 0:
        assert done.stdout.startswith(b"\x89PNG"), done.stderr
    else:
        assert (done.returncode, b"ulimit -u" in done.stderr) == (3, True)
