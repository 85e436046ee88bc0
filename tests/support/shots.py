"""Images such as another program would draw."""

import json
from typing import Any

import numpy as np

from support.program import Tintype

PNGS = ("--match", "*.png")


def shot(seed: int = 0, size: tuple[int, int] = (64, 48)) -> np.ndarray:
    """A gradient with a square, whose place depends on the seed."""
    y, x = np.mgrid[: size[1], : size[0]]
    pixels = np.dstack([60 + x, 80 + y, 0 * x + 120])
    pixels[8:16, 4 + 10 * seed : 12 + 10 * seed] = 250
    return pixels


def with_speck(pixels: np.ndarray) -> np.ndarray:
    """A change that passes the tolerant rule, and fails the strict one."""
    changed = pixels.copy()
    changed[30, 30] += 9
    return changed


def results_of(tintype: Tintype, folder: str = "test-results") -> Any:
    return json.loads((tintype.folder / folder / "results.json").read_text())


def record_of(tintype: Tintype, name: str, folder: str = "test-results") -> Any:
    (record,) = (test for test in results_of(tintype, folder)["tests"] if test["name"] == name)
    return record


def image_project(tintype: Tintype) -> Tintype:
    """The images shots/a.png and shots/ui/b.png, with their goldens."""
    tintype.write("shots/a.png", shot(0))
    tintype.write("shots/ui/b.png", shot(1))
    set_tests(tintype, {})
    tintype.run("test", "-u")
    return tintype


def set_tests(tintype: Tintype, tests: Any) -> None:
    tintype.write("tintype.json", {"inputs": [{"folder": "shots", "match": ["*.png"]}], "tests": tests})
