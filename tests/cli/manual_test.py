"""Runs the manual's examples, and follows its links."""

import os
import re
import subprocess
import sys
from pathlib import Path

import pytest
from support.furniture import chair
from support.program import PROGRAM, ROOT, Tintype

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
BLOCK = re.compile(r"(?:Save this as `(.+?)`:\n\n)?```(\w*)\n(.*?)```", re.DOTALL)


@pytest.mark.parametrize(
    ("page", "made"),
    [
        ("tutorial", "golden/stage@dusk.png"),
        ("own-renderer", "golden/@laptop/shots/total.png"),
        ("shaders", "golden/stripes.png"),
        ("passes", "golden/lit.png"),
        ("debugging", "facing.png"),
        ("cameras", "spin.mp4"),
        ("parts", "green.png"),
        ("catalogue", "chair.webp"),
        ("model-review", "sheet.png"),
    ],
)
def test_examples_run(tintype: Tintype, page: str, made: str) -> None:
    env = tintype.env | {"PATH": f"{PROGRAM.parent}:{Path(sys.executable).parent}:{os.environ['PATH']}"}
    if page in ("parts", "catalogue", "model-review"):
        tintype.write("products/chair.glb", chair().glb())
        tintype.write("old/chair.glb", chair(seat_height=0.43).glb())
    for name, language, text in BLOCK.findall((ROOT / f"docs/{page}.md").read_text()):
        if name:
            tintype.write(name, text)
        elif language == "sh":
            subprocess.run(["bash", "-eo", "pipefail", "-c", text], cwd=tintype.folder, env=env, check=True)
    assert (tintype.folder / made).stat().st_size > 1000


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page: Path) -> None:
    targets = re.findall(r"(?:\]\(|src=\")([^)\"#:]+)[)\"#]", page.read_text())
    assert [target for target in targets if not (page.parent / target).exists()] == []


def test_the_gallery_shows_every_golden() -> None:
    gallery = (ROOT / "docs/gallery.md").read_text()
    assert [golden.name for golden in (ROOT / "golden").glob("*.png") if f"/{golden.name}" not in gallery] == []
