"""Runs the built program in a folder of its own."""

import json
import os
import subprocess
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from PIL import Image

ROOT = Path(__file__).resolve().parents[2]
PROGRAM = Path(os.environ.get("TINTYPE", ROOT / "build" / "tintype")).resolve()

Scene = dict[str, Any]


@dataclass
class Result:
    status: int
    raw: bytes
    err: str

    @property
    def out(self) -> str:
        return self.raw.decode(errors="replace")

    def lines(self) -> list[Any]:
        """The output of --json."""
        return [json.loads(line) for line in self.out.splitlines()]


class Tintype:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.env = os.environ | {"TINTYPE_GL_DEBUG": "1", "TINTYPE_PLATFORM": ""}

    def write(self, name: str, content: Any) -> Path:
        """Writes bytes, text, an array as an image, or anything else as JSON."""
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        if isinstance(content, np.ndarray):
            Image.fromarray(content.astype(np.uint8)).save(path)
        elif isinstance(content, bytes):
            path.write_bytes(content)
        else:
            path.write_text(
                content
                if isinstance(content, str)
                else json.dumps(content, indent=1, default=lambda value: value.tolist())
            )
        return path

    def image(self, name: str | Path) -> np.ndarray:
        """Rows of RGBA levels, as signed numbers."""
        return np.asarray(Image.open(self.folder / name).convert("RGBA")).astype(int)

    def run(self, *arguments: Any, status: int | None = 0, stdin: bytes = b"", **options: Any) -> Result:
        """Asserts the exit status, unless that is None."""
        options = {"cwd": self.folder, "env": self.env, "timeout": 600} | options
        done = subprocess.run([PROGRAM, *map(str, arguments)], input=stdin, capture_output=True, **options)
        result = Result(done.returncode, done.stdout, done.stderr.decode(errors="replace"))
        assert status is None or result.status == status, result.err + result.out[:2000]
        return result

    def render(self, scene: Scene | str | Path, *arguments: Any, warns: bool = False) -> np.ndarray:
        """Draws a scene or a file, and asserts that there is nothing to report."""
        source = self.write("scene.json", scene) if isinstance(scene, dict) else scene
        result = self.run("render", source, "-o", "rendered.png", *arguments)
        assert warns or result.err == ""
        return self.image("rendered.png")

    def error(self, scene: Scene | str | Path, *arguments: Any, command: str = "render") -> str:
        """The message for bad input."""
        source = self.write("scene.json", scene) if isinstance(scene, dict) else scene
        return self.run(command, source, *arguments, status=2).err
