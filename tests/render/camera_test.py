"""Lenses, time and data images."""

import io
import json
from typing import Any

import numpy as np
import pytest
from PIL import Image
from support.exr import read_exr
from support.program import Scene, Tintype
from support.rays import away_from_edges, face_labels, see
from support.scenes import assert_levels, flat_view, quad, to_linear, unlit

SLIDE = [{"target": "/objects/0/position", "keys": [[0, [-0.25, 0, 0]], [1, [0.25, 0, 0]]]}]


def boxes(**camera: Any) -> Scene:
    return {
        "image": {"width": 96, "height": 64},
        "camera": {"position": [2, 3, 5], "target": [0, 0.3, 0]} | camera,
        "objects": [
            {"name": "floor", "mesh": {"type": "plane", "size": 5}},
            {"name": "crate", "mesh": "box", "position": [0, 0.5, 0], "rotation": [10, 30, 0]},
        ],
    }


def profile(image: np.ndarray) -> tuple[float, float]:
    """The centre and the standard deviation of the light along x, in pixels."""
    weights = to_linear(image[..., 0]).sum(0)
    places = np.arange(len(weights)) + 0.5
    centre = np.average(places, weights=weights)
    return centre, np.sqrt(np.average((places - centre) ** 2, weights=weights))


@pytest.mark.parametrize("camera", [{}, {"type": "orthographic", "height": 4}])
def test_data_images_match_a_ray_cast(tintype: Tintype, camera: Any) -> None:
    scene = boxes(**camera) | {"fog": "exp", "effects": ["blur"]}
    tintype.render(scene, "--aov", "depth,normal,id")
    hits = see(scene)
    inside = away_from_edges(face_labels(hits), 1)
    depth, normal, ids = (read_exr(tintype.folder / f"rendered.{kind}.exr") for kind in ("depth", "normal", "id"))
    assert np.allclose(depth[inside], np.where(hits.number > 0, hits.distance, 0)[inside], rtol=2e-4)
    assert np.allclose(normal[inside], hits.normal[inside], atol=1e-4)
    assert np.array_equal(ids[inside], hits.number[inside])
    assert set(np.unique(ids)) == {0, 1, 2}


def test_the_camera_file_gives_the_same_view_again(tintype: Tintype) -> None:
    first = tintype.render(boxes(), "--aov", "id")
    file = json.loads((tintype.folder / "rendered.camera.json").read_text())
    assert file["ids"] == {"1": "floor", "2": "crate"}
    focal = 32 / np.tan(np.radians(22.5))
    assert file["intrinsics"] == pytest.approx({"fx": focal, "fy": focal, "cx": 48, "cy": 32})
    assert_levels(tintype.render(boxes() | {"camera": {key: file[key] for key in ("matrix", "intrinsics")}}), first)


def test_data_images_can_be_goldens(tintype: Tintype) -> None:
    tintype.write("scenes/a.json", boxes())
    tintype.run("test", "-u", "--aov", "id")
    tintype.run("test", "--aov", "id")
    assert "a.id.exr" in tintype.run("test", "--aov", "id", "--set", "/objects/crate/id=7", status=1).out


@pytest.mark.parametrize("name", ["a.exr", "a.jpg"])
def test_resume_knows_every_kind_of_file(tintype: Tintype, name: str) -> None:
    arguments = ("render", tintype.write("a.json", boxes()), "-o", name, "--aov", "depth", "--resume", "--json")
    assert [tintype.run(*arguments).lines()[0]["status"] for _ in range(2)] == ["rendered", "skipped"]


def test_exr_is_linear_and_jpeg_lies_over_white(tintype: Tintype) -> None:
    scene = tintype.write("a.json", flat_view([quad(unlit([4, 0.25, 0]), scale=0.5)], 64, background="transparent"))
    tintype.run("render", scene, "-o", "a.exr")
    assert read_exr(tintype.folder / "a.exr")[32, 32].tolist() == [4, 0.25, 0, 1]
    tintype.run("render", scene, "-o", "a.jpg")
    assert_levels(tintype.image("a.jpg")[[0, 32], [0, 32]], [[255, 255, 255], [255, 137, 0]], 2)


@pytest.mark.parametrize("fast", [False, True])
def test_the_circle_of_confusion_follows_the_thin_lens(tintype: Tintype, fast: bool) -> None:
    lens = {"aperture": 0.25, "focus_distance": 1}
    camera = {"position": [0, 0, 2], "target": [0, 0, 0], "intrinsics": {"fx": 128}}
    scene = flat_view([quad(unlit(), scale=[0.125, 8, 1])], 256, camera=camera)
    scene |= {"effects": [{"type": "depth_of_field"} | lens]} if fast else {"camera": camera | lens}
    diameter = 128 * 0.25 * (1 / 1 - 1 / 2)
    spread = profile(tintype.render(scene, "--samples", 1 if fast else 128))[1]
    assert spread == pytest.approx(np.sqrt(8**2 / 12 + diameter**2 / 16), rel=0.15 if fast else 0.03)


@pytest.mark.parametrize("fast", [False, True])
def test_motion_blur_spans_the_shutter_around_the_time(tintype: Tintype, fast: bool) -> None:
    scene = flat_view([quad(unlit(), scale=[0.125, 2, 1])], 64, time=0.5, animation=SLIDE)
    if fast:
        image = tintype.render(scene | {"effects": [{"type": "motion_blur", "shutter": 0.5}]})
    else:
        image = tintype.render(scene, "--samples", 64, "--set", "/camera/shutter=0.5")
    centre, spread = profile(image)
    assert centre == pytest.approx(32, abs=0.3)
    assert spread == pytest.approx(np.sqrt((8**2 + 16**2) / 12), rel=0.15 if fast else 0.03)


@pytest.mark.parametrize(("interpolation", "time", "x"), [("step", 0.9, 16), ("linear", 0.25, 24), ("smooth", 0.5, 32)])
def test_keys_are_interpolated(tintype: Tintype, interpolation: str, time: float, x: float) -> None:
    scene = flat_view([quad(unlit(), scale=0.125)], 64, animation=[SLIDE[0] | {"interpolation": interpolation}])
    assert profile(tintype.render(scene, "--time", time))[0] == pytest.approx(x)


def test_a_frame_is_the_same_alone_in_a_sequence_and_in_a_stream(tintype: Tintype) -> None:
    scene = tintype.write(
        "a.json",
        {
            "image": {"width": 32, "height": 32},
            "camera": {"position": [1, 2, 6]},
            "objects": [{"mesh": "box"}],
            "animation": SLIDE,
        },
    )
    tintype.run("render", scene, "--frames", "0:3", "--fps", 4, "-o", "frames/")
    assert_levels(tintype.image("frames/a.0003.png"), tintype.render(scene, "--time", 0.75), 0)
    assert not np.array_equal(tintype.image("frames/a.0000.png"), tintype.image("frames/a.0003.png"))
    stream = tintype.run("render", scene, "--frames", "0:3", "--fps", 4, "-o", "-").raw
    assert stream == b"".join((tintype.folder / f"frames/a.000{i}.png").read_bytes() for i in range(4))
    assert Image.open(io.BytesIO(stream)).size == (32, 32)
    assert "{frame}" in tintype.error(scene, "--frames", "0:3", "-o", "one.png")


def test_a_turntable_goes_round_the_target(tintype: Tintype) -> None:
    sun = {"lights": [{"type": "directional", "direction": [1, -2, 3]}]}
    tintype.run("render", tintype.write("a.json", boxes() | sun), "--turntable", 4)
    assert_levels(tintype.image("a.0002.png"), tintype.render(boxes(position=[-2, 3, -5]) | sun))


def test_stereo_eyes_meet_at_the_focus_distance(tintype: Tintype) -> None:
    def disparity(z: float) -> float:
        stereo = {"layout": "side_by_side", "separation": 0.25}
        camera = {"position": [0, 0, 2], "target": [0, 0, 0], "fov": 90, "stereo": stereo}
        scene = flat_view([quad(unlit(), scale=0.25, position=[0, 0, z])], camera=camera)
        image = tintype.render(scene, "--size", "128x64")
        return profile(image[:, :64])[0] - profile(image[:, 64:])[0]

    assert disparity(0) == pytest.approx(0)
    assert disparity(1) == pytest.approx(32 * 0.25 * (1 / 1 - 1 / 2))


def test_a_panorama_puts_each_direction_at_its_longitude(tintype: Tintype) -> None:
    ball = {"mesh": "sphere", "position": [3, 0, 0], "material": unlit()}
    camera = {"type": "panorama", "position": [0, 0, 0], "target": [0, 0, -1]}
    image = tintype.render(flat_view([ball], camera=camera), "--size", "128x64")
    assert profile(image)[0] == pytest.approx(96, abs=0.3)


def test_profile_names_the_phases(tintype: Tintype) -> None:
    record = tintype.run("render", tintype.write("a.json", boxes()), "--profile", "--json").lines()[0]
    assert {"encode", "start the driver"} <= record["profile"].keys()


@pytest.mark.parametrize("samples", [32, 82, 484])
def test_the_lens_and_the_shutter_do_not_move_in_step(tintype: Tintype, samples: int) -> None:
    """A blurred thing that moves level stays level."""
    camera = {"position": [0, 0, 2], "fov": 30, "aperture": 0.2, "focus_distance": 1, "shutter": 1}
    scene = flat_view([quad(unlit(), scale=0.1)], 64, samples, camera=camera, time=0.5, animation=SLIDE)
    light = to_linear(tintype.render(scene)[..., 0])
    for part in (light[:, :26], light[:, 26:38], light[:, 38:]):
        assert np.average(np.arange(64) + 0.5, weights=part.sum(1)) == pytest.approx(32, abs=1)


def test_fast_motion_blur_sees_through_a_cut_out(tintype: Tintype) -> None:
    tintype.write("hole.png", np.zeros((2, 2, 4)))
    bar = quad(unlit(), scale=[0.125, 2, 1])
    pane = quad(unlit(texture="hole.png", alpha_mode="mask"), position=[0, 0, 1])
    more = {"time": 0.5, "animation": SLIDE, "effects": [{"type": "motion_blur", "shutter": 0.5}]}
    assert_levels(tintype.render(flat_view([bar, pane], 64, **more)), tintype.render(flat_view([bar], 64, **more)))


def test_fast_motion_blur_follows_an_instance_that_turns(tintype: Tintype) -> None:
    spin = [{"target": "/objects/0/rotation", "keys": [[0, [0, 0, -30]], [1, [0, 0, 30]]]}]
    bar = quad(unlit(), mesh={"type": "quad", "size": [0.8, 0.05]})
    more = {"time": 0.5, "animation": spin, "effects": [{"type": "motion_blur", "shutter": 0.5}]}
    copied = tintype.render(flat_view([bar | {"instances": [[0, 0, 0]]}], 64, **more))
    assert_levels(copied, tintype.render(flat_view([bar], 64, **more)))


def test_a_shutter_leaves_a_still_scene_as_it_is(tintype: Tintype) -> None:
    scene = {
        "image": {"width": 48, "height": 48, "samples": 16},
        "time": 2,
        "lights": [{"type": "directional", "direction": [-1, -2, -1], "shadow": "baked", "shadow_resolution": 64}],
        "objects": [{"mesh": "plane", "scale": 3}, {"mesh": "box"}],
        "animation": [{"target": "/objects/1/position", "keys": [[0, [1, 0, 0]], [1, [0, 0, 0]]]}],
    }
    assert np.array_equal(tintype.render(scene), tintype.render(scene, "--set", "/camera/shutter=0.5"))


def test_a_moving_camera_blurs_as_the_opposite_movement_of_the_scene_does(tintype: Tintype) -> None:
    def moving(*tracks: tuple[str, float, float]) -> np.ndarray:
        animation = [{"target": target, "keys": [[-1, [-x, 0, z]], [1, [x, 0, z]]]} for target, x, z in tracks]
        scene = flat_view([quad(unlit(), scale=0.3)], 32, 32, animation=animation)
        return tintype.render(scene, "--set", "/camera/shutter=0.4")

    by_camera = moving(("/camera/position", 1, 5), ("/camera/target", 1, 0))
    assert len(np.unique(by_camera[16, :, 0])) > 8
    assert_levels(by_camera, moving(("/objects/0/position", -1, 0))[..., :3])
