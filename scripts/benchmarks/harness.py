"""Runs and times tintype and its peers."""

import json
import os
import re
import shutil
import statistics
import subprocess
import time
from collections.abc import Sequence
from contextlib import ExitStack
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parents[2]
ODIFF = "odiff-bin@4.5.0"

Argument = str | Path


class BenchError(Exception):
    """A section cannot be measured."""


@dataclass(frozen=True)
class Command:
    arguments: Sequence[Argument]
    status: int = 0
    output: str | None = None  # What it must write: a run that fails early would look fast.
    env: dict[str, str] = field(default_factory=dict)


@dataclass(frozen=True)
class Cost:
    seconds: float
    megabytes: float

    @property
    def time(self) -> str:
        return f"{self.seconds:.{3 if self.seconds < 1 else 2}f} s"

    @property
    def memory(self) -> str:
        return f"{self.megabytes:.0f} MB"

    def over(self, other: "Cost") -> str:
        ratio = self.seconds / other.seconds
        return f"{ratio:.{3 if ratio < 0.1 else 2}f}"


def setup(*packages: str) -> None:
    subprocess.run([ROOT / "scripts/setup", *packages], check=True)


def table(title: str, method: str, header: Sequence[str], rows: Sequence[Sequence[str]]) -> str:
    lines = [f"| {' | '.join(row)} |" for row in [header, *rows]]
    return "\n".join([f"## {title}", "", method, "", lines[0], "|---" * len(header) + "|", *lines[1:]])


@dataclass
class Bench:
    binary: Path
    assets: Path
    runs: int
    folder: Path  # Commands run here.
    cleanup: ExitStack
    beside: Path | None = None  # Another build of tintype.

    def conditions(self) -> str:
        info = json.loads(subprocess.check_output([self.binary, "info", "--device", "cpu", "--json"]))
        processor = re.search(r"model name\s*: (.*)", Path("/proc/cpuinfo").read_text())
        f3d = subprocess.check_output(["f3d", "--version"], text=True).split()[1]
        driver = info["selected"]
        return (
            f"tintype {info['version']}, F3D {f3d} and {ODIFF.replace('-bin@', ' ')}, on {info['cores']} cores of "
            f"{processor[1] if processor else os.uname().machine}.\n"
            f"The driver is {driver['renderer']}, OpenGL {driver['version']}.\n"
            f"Times are of whole processes, and unless a table says otherwise the median of {self.runs}. "
            "Memory is the largest process's peak.\nF3D's X server is running already, and is not counted."
        )

    def asset(self, name: str) -> Path:
        if not (path := self.assets / name).exists():
            raise BenchError(f"{path} is missing; see --assets")
        return path

    def scene(self, name: str, content: dict[str, Any]) -> Path:
        path = self.folder / f"{name}.json"
        path.parent.mkdir(exist_ok=True)
        path.write_text(json.dumps(content))
        return path

    def render(self, *arguments: Argument, output: str = "tintype.png") -> Command:
        return Command([self.binary, "render", *arguments, "--device", "cpu", "-o", output], output=output)

    def f3d(self, model: Path, size: str, *options: str) -> Command:
        # --dry-run leaves the user's configuration out.
        arguments = ["--dry-run", f"--resolution={size.replace('x', ',')}", "--output=f3d.png", *options]
        return Command(["f3d", model, *arguments], output="f3d.png", env={"DISPLAY": self.display})

    @cached_property
    def display(self) -> str:
        # Without -noreset the server restarts after each client, and the next one would wait for that.
        command = ["Xvfb", "-displayfd", "1", "-screen", "0", "1920x1200x24", "-nolisten", "tcp", "-noreset"]
        server = subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True)
        self.cleanup.enter_context(server)
        self.cleanup.callback(server.terminate)
        if server.stdout is None or not (number := server.stdout.readline().strip()):
            raise BenchError("Xvfb did not start")
        return f":{number}"

    @cached_property
    def odiff(self) -> Path:
        """The native binary: the package's own command starts Node.js first."""
        prefix = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "tintype/npm" / ODIFF
        pattern = "node_modules/@odiff/linux-*/odiff"
        if not any(prefix.glob(pattern)):
            if shutil.which("npm") is None:
                setup("npm")
            subprocess.run(
                ["npm", "install", "--loglevel=error", "--ignore-scripts", "--prefix", prefix, ODIFF], stdout=2
            )
        if (binary := next(prefix.glob(pattern), None)) is None:
            raise BenchError(f"npm did not install {ODIFF}")
        return binary

    def run(self, command: Command, warm: bool = False) -> Cost:
        if command.output is not None:
            shutil.rmtree(self.folder / command.output, ignore_errors=True)
            (self.folder / command.output).unlink(missing_ok=True)
        cache = {"MESA_SHADER_CACHE_DISABLE": str(not warm).lower(), "MESA_SHADER_CACHE_DIR": str(self.folder)}
        # GNU time, because a child of this script would count the script's memory as its own.
        peak = self.folder / "peak"
        start = time.perf_counter()
        done = subprocess.run(
            ["/usr/bin/time", "--quiet", "--format=%M", f"--output={peak}", *command.arguments],
            cwd=self.folder,
            env=os.environ | cache | command.env,
            stdin=subprocess.DEVNULL,
            capture_output=True,
        )
        seconds = time.perf_counter() - start
        words = " ".join(map(str, command.arguments))
        if done.returncode != command.status:
            raise BenchError(f"status {done.returncode} from {words}\n{done.stderr.decode(errors='replace')}")
        if command.output is not None and not (self.folder / command.output).exists():
            raise BenchError(f"no image from {words}")
        return Cost(seconds, int(peak.read_text()) * 1024 / 1e6)

    def measure(self, *commands: Command, warm: bool = False, runs: int | None = None) -> list[Cost]:
        """Each command's median time and highest peak. They take turns, so that other load falls on all alike."""
        if warm:
            for command in commands:
                self.run(command, warm)
        rounds = [[self.run(command, warm) for command in commands] for _ in range(runs or self.runs)]
        return [
            Cost(statistics.median(cost.seconds for cost in costs), max(cost.megabytes for cost in costs))
            for costs in zip(*rounds, strict=True)
        ]
