"""The goldens and results that version 0.2.0 wrote. Its bakes are in render/bake_test.py."""

import json
import shutil
from pathlib import Path

import pytest
from support.batches import statuses
from support.program import Tintype


@pytest.fixture
def stored(tintype: Tintype) -> Tintype:
    shutil.copytree(Path(__file__).parent / "fixtures/tested-by-0.2.0", tintype.folder, dirs_exist_ok=True)
    return tintype


def test_goldens_are_compared_and_their_provenance_is_read(stored: Tintype) -> None:
    assert statuses(stored, "test", status=1) == {"same": "passed", "changed": "failed", "new": "missing"}
    assert "inputs changed: the scene (changed.json)" in stored.run("test", status=1).out


def test_results_are_reported_whole_and_can_be_accepted(stored: Tintype) -> None:
    stored.run("report", "results", "-o", "merged", status=1)
    old, new = (json.loads((stored.folder / name / "results.json").read_text()) for name in ("results", "merged"))
    assert new["tests"] == old["tests"]
    stored.run("accept", "--all", "--from", "results")
    stored.run("test")
