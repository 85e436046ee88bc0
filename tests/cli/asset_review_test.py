"""Comparing two models, testing a bare model, and the Markdown summary."""

from typing import Any

import numpy as np
import pytest
from support.batches import card
from support.furniture import BOX_FACES, CORNERS, chair, with_clip, with_variant
from support.gltf import Gltf
from support.models import obj, ply
from support.program import Tintype


def review(tintype: Tintype, old: Gltf, new: Gltf, *arguments: Any, status: int = 1) -> str:
    tintype.write("old.glb", old.glb())
    tintype.write("new.glb", new.glb())
    return tintype.run("compare", "old.glb", "new.glb", *arguments, status=status).out


def test_only_what_moved_is_marked(tintype: Tintype) -> None:
    text = review(tintype, chair(), chair(seat_height=0.47), "--diff", "sheet.png", "--markdown", "pr.md")
    assert "front, back, left, right" in text
    assert "part seat, material fabric_grey" in (tintype.folder / "pr.md").read_text()
    (record,) = tintype.run("compare", "old.glb", "new.glb", "--json", status=1).lines()
    # The chair's 1.25 m fill rows 31 to 481, so the seat, from 0.4 to 0.52 m, lies near rows 294 to 337.
    regions = record["views"][0]["regions"]
    assert regions
    assert all(280 < region["y"] < region["y"] + region["height"] < 350 for region in regions)
    height, width, _ = tintype.image("sheet.png").shape
    assert (width // 512, height // 540) == (3, sum(not view["same"] for view in record["views"]))


@pytest.mark.parametrize(
    ("old", "new", "status", "message"),
    [
        (chair(), chair(scale=100), 1, "100 times larger"),
        (chair(), chair(shift=(3, 0, 0)), 1, "moved 3 m"),
        (with_clip(chair(), "wave"), chair(), 1, "clips lost: wave"),
        (chair(), with_clip(chair(), "wave"), 0, "clips added: wave"),
        (with_variant(chair(), "red", [1, 0, 0]), chair(), 1, "variants lost: red"),
        (with_variant(chair(), "red", [1, 0, 0]), with_variant(chair(), "red", [0.5, 0, 0]), 1, "variant red looks"),
        (chair(weave=np.full((8, 8, 3), 200)), chair(weave=np.full((2, 2, 3), 200)), 1, "size 2x2, was 8x8"),
    ],
)
def test_facts_decide_too(tintype: Tintype, old: Gltf, new: Gltf, status: int, message: str) -> None:
    assert message in review(tintype, old, new, status=status)


def test_folders_pair_models_across_formats(tintype: Tintype) -> None:
    tintype.write("old/box.obj", obj(CORNERS, BOX_FACES))
    tintype.write("new/box.ply", ply(CORNERS, BOX_FACES))
    assert ": 1 passed" in tintype.run("compare", "old", "new").out
    tintype.write("old/chair.glb", chair().glb())
    tintype.write("old/photo.png", np.zeros((8, 8, 3)))
    tintype.write("new/photo.png", np.full((8, 8, 3), 255))
    text = tintype.run("compare", "old", "new", status=1).out
    assert "chair.glb: missing from new" in text
    assert ": 2 failed, 1 passed" in text


@pytest.mark.parametrize(
    ("new", "message"),
    [
        (chair(scale=100), "the model is 100 times larger"),
        (chair(shift=(0, 0, 3)), "the model has moved 3 m"),
        (chair(weave=np.zeros((2, 2, 3))), "model, part back, material fabric_grey"),
    ],
)
def test_a_bare_model_fails_for_what_framing_hides(tintype: Tintype, new: Gltf, message: str) -> None:
    run = ("test", "chair.glb", "--size", "96x96")
    tintype.write("chair.glb", chair().glb())
    tintype.run(*run, "-u")
    tintype.write("chair.glb", new.glb())
    assert message in tintype.run(*run, status=1).out
    tintype.run("accept", "--all")
    tintype.run(*run)


def test_goldens_of_views_are_not_orphans(tintype: Tintype) -> None:
    tintype.write("scenes/chair.glb", chair().glb())
    run = ("test", "--match", "*.glb", "--size", "48x48", "--views", "front,top", "--prune")
    tintype.run(*run, "-u")
    assert "2 passed" in tintype.run(*run).out


def test_the_summary_is_short_current_and_holds_names_as_text(tintype: Tintype) -> None:
    tintype.write("scenes/<img src=x> [a](b) *c* @team `d`.json", card())
    for number in range(30):
        tintype.write(f"scenes/s{number}.json", card())
    tintype.run("test", "--markdown", "pr.md", status=1)
    summary = tintype.folder / "pr.md"
    text = summary.read_text()
    assert r"- **missing** &lt;img src=x&gt; \[a\](b) \*c\* @<!---->team \`d\`" in text
    assert text.rpartition("\n<!-- markdown_")[0].endswith("- and 11 more\n")
    tintype.run("report", "test-results", "-o", "merged", "--markdown", "merged.md", status=1)
    assert (tintype.folder / "merged.md").read_text() == text
    tintype.run("test", "--markdown", "pr.md", "--size", "big", status=2)
    assert "the run failed" in summary.read_text()
    assert "nothing was overwritten" in tintype.run("test", "--markdown", "scenes/s0.json", status=2).err


def test_a_faint_change_of_a_value_is_named(tintype: Tintype) -> None:
    darker = chair()
    darker.json["materials"][0]["pbrMetallicRoughness"]["baseColorFactor"] = [0.95, 0.95, 0.95, 1]
    text = review(tintype, chair(), darker)
    assert "material fabric_grey: color (0.95, 0.95, 0.95), was (1, 1, 1)" in text
    assert "looks different" in text


def test_the_sheet_of_an_unchanged_model_shows_one_view(tintype: Tintype) -> None:
    assert review(tintype, chair(), chair(), "--diff", "sheet.png", status=0) == "same\n"
    height, width, _ = tintype.image("sheet.png").shape
    assert (width // 512, height // 512) == (3, 1)
