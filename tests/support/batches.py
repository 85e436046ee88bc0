"""Scenes and running processes for the tests of the command line."""

import contextlib
import os
import resource
import signal
import subprocess
import time
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

from support.program import PROGRAM, Scene, Tintype
from support.scenes import flat_view, quad, unlit


def card(color: Any = "#ff0000", **more: Any) -> Scene:
    """A square named card in the middle of a black 16x16 image."""
    return flat_view([quad(unlit(color), name="card", scale=0.5)]) | more


def textured(path: str) -> Scene:
    return flat_view([quad(unlit(texture=path), name="card", scale=0.5)])


def slow() -> Scene:
    """It makes steady progress, and would take many minutes."""
    return {"image": {"width": 2000, "height": 2000, "samples": 4096}, "objects": [{"mesh": "sphere"}]}


def files_in(folder: Path) -> list[str]:
    return sorted(str(path.relative_to(folder)) for path in folder.rglob("*") if path.is_file())


def statuses(tintype: Tintype, *arguments: Any, status: int = 0, **options: Any) -> dict[str, str]:
    """Each job's verdict by its name."""
    lines = tintype.run(*arguments, "--json", status=status, **options).lines()
    return {line["name"]: line["status"] for line in lines}


def limited(kind: int, amount: int) -> Callable[[], None]:
    """For preexec_fn."""
    return lambda: resource.setrlimit(kind, (amount, amount))


def wait_until(holds: Callable[[], Any]) -> Any:
    deadline = time.monotonic() + 120
    while not (value := holds()):
        assert time.monotonic() < deadline, "waited in vain"
        time.sleep(0.02)
    return value


@contextlib.contextmanager
def running(tintype: Tintype, *arguments: Any, **options: Any) -> Iterator[subprocess.Popen[str]]:
    """The program in a process group of its own, which is gone afterwards."""
    options = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE} | options
    command = [PROGRAM, *map(str, arguments)]
    with subprocess.Popen(
        command, cwd=tintype.folder, env=tintype.env, text=True, start_new_session=True, **options
    ) as process:
        try:
            yield process
        finally:
            with contextlib.suppress(ProcessLookupError):
                os.killpg(process.pid, signal.SIGKILL)


def live_processes() -> dict[int, int]:
    """The parent of each process that has not ended."""
    parents = {}
    for path in Path("/proc").glob("[0-9]*/stat"):
        with contextlib.suppress(OSError):
            state, parent = path.read_text().rpartition(")")[2].split()[:2]
            if state != "Z":
                parents[int(path.parent.name)] = int(parent)
    return parents


def has_loaded_egl(pid: int) -> bool:
    return "libEGL" in Path(f"/proc/{pid}/maps").read_text()


def busy_workers(process: subprocess.Popen[str], count: int = 1) -> list[int]:
    """Waits until that many workers have started to draw."""

    def find() -> list[int]:
        found = [pid for pid, parent in live_processes().items() if parent == process.pid and has_loaded_egl(pid)]
        return found if len(found) == count else []

    return wait_until(find)
