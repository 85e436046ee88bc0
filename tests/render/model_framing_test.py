"""An automatic camera frames what the run shows."""

import json
from typing import Any

import numpy as np
import pytest
from support import models
from support.gltf import Gltf, unlit_material
from support.models import thumbnail
from support.program import Tintype
from support.scenes import assert_levels

SMALL = ("--size", "48x48", "--samples", 1, "--background", "transparent")
BOX = np.array([[x, y, z] for x in (0, 1) for y in (0, 1) for z in (0, 1)], float)
SIDES = [[0, 1, 3, 2], [4, 6, 7, 5], [0, 4, 5, 1], [2, 3, 7, 6], [0, 2, 6, 4], [1, 5, 7, 3]]


def write_walker(tintype: Tintype) -> None:
    """It goes 20 m in 10 s."""
    gltf = Gltf()
    node = gltf.node(gltf.quad(unlit_material()))
    tintype.write("still.gltf", gltf.embedded())
    sampler = {"input": gltf.accessor([0, 10]), "output": gltf.accessor([[0, 0, 0], [20, 0, 0]])}
    gltf.add(
        "animations",
        {"samplers": [sampler], "channels": [{"sampler": 0, "target": {"node": node, "path": "translation"}}]},
    )
    tintype.write("a.gltf", gltf.embedded())


def test_a_still_frames_its_own_pose(tintype: Tintype) -> None:
    write_walker(tintype)
    assert (tintype.render("a.gltf", *SMALL, "--time", 4) == tintype.render("still.gltf", *SMALL)).all()


def test_frames_share_a_camera_that_holds_them_all_in_every_shard(tintype: Tintype) -> None:
    write_walker(tintype)
    run = ("render", "a.gltf", *SMALL, "--fps", 2)
    tintype.run(*run, "--frames", "0:2", "-o", "whole/")
    for shard in ["1/2", "2/2"]:
        tintype.run(*run, "--frames", "0:2", "--shard", shard, "-o", "parts/")
    columns = []
    for frame in range(3):
        image = tintype.image(f"whole/a.{frame:04}.png")
        assert (image == tintype.image(f"parts/a.{frame:04}.png")).all()
        columns.append(np.flatnonzero(image[..., 3].any(0)))
    assert 0 < columns[0][0] < 6
    assert 42 < columns[2][-1] < 47
    # A longer run has another camera, so its first frames are not up to date.
    assert "skipped" not in tintype.run(*run, "--frames", "0:3", "--resume", "-o", "whole/").out


@pytest.mark.parametrize("distance", [40, 1e6])
@pytest.mark.parametrize("camera", ["perspective", "orthographic"])
def test_a_stray_triangle_or_point_is_not_framed(tintype: Tintype, distance: float, camera: str) -> None:
    options = (*SMALL, "--set", f"/camera/type={camera}")
    expected = tintype.render(tintype.write("a.obj", models.obj(BOX, SIDES)), *options)
    far = BOX[:3] + np.array([0, -distance, 0])
    for text in [models.obj([*BOX, *far], [*SIDES, [8, 9, 10]]), models.obj([*BOX, far[0]], SIDES) + "p 9\n"]:
        assert_levels(tintype.render(tintype.write("a.obj", text), *options, warns=True), expected)
        assert "far from the rest of the model" in tintype.run("render", "a.obj", *options).err


@pytest.mark.parametrize("others", [BOX + 50, BOX * [200, 0, 200] - 100], ids=["second object", "floor"])
def test_what_lies_far_away_and_is_no_stray_is_framed(tintype: Tintype, others: Any) -> None:
    image = thumbnail(
        tintype, "a.obj", models.obj([*BOX, *BOX / 2, *others], [*SIDES, *np.add(SIDES, 8), *np.add(SIDES, 16)])
    )
    assert np.abs(image - thumbnail(tintype, "a.obj", models.obj(BOX, SIDES))).mean() > 5


@pytest.mark.parametrize("outermost", [1, 700, 4999])
def test_one_point_among_thousands_decides_the_frame(tintype: Tintype, outermost: int) -> None:
    points = np.linspace([0, 0, 0], [1, 0.5, 0], 5000)
    points[outermost] = [0.5, 1.5, 0]
    cameras = []
    for some in (points, points[[0, outermost, 4998, 4999]]):
        tintype.write("a.ply", models.ply(some, []))
        tintype.run("render", "a.ply", *SMALL, "--views", "front", "--aov", "depth", "-o", "out/")
        cameras.append(json.loads((tintype.folder / "out/a@front.camera.json").read_text()))
    assert np.allclose(cameras[0]["matrix"], cameras[1]["matrix"])
