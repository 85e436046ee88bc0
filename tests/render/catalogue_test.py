"""Catalogue shots: the ground's shadow, margins, views, glass, animations and the sheet."""

from typing import Any

import numpy as np
import pytest
from PIL import Image, ImageSequence
from support.batches import statuses
from support.furniture import BOX_FACES, CORNERS, chair
from support.models import obj
from support.program import Tintype
from support.rays import camera_rays, cast
from support.scenes import to_linear, unit

SMALL = ("--size", "160x120")
CLEAR = ("--background", "transparent")


def border_of(image: np.ndarray) -> np.ndarray:
    return np.concatenate([image[0], image[-1], image[:, 0], image[:, -1]])


def extent_of(image: np.ndarray) -> np.ndarray:
    alpha = image[..., 3] / 255
    return np.array([alpha.max(0).sum(), alpha.max(1).sum()])


@pytest.mark.parametrize("more", [(), ("--margin", 0.02), ("--trace",), ("--set", "/camera/elevation=50")])
def test_the_ground_leaves_the_border_and_the_model_alone(tintype: Tintype, more: Any) -> None:
    model = tintype.write("chair.glb", chair(scale=40, shift=(5, -70, 0)).glb())
    plain, grounded = (tintype.render(model, *SMALL, *CLEAR, *more, *ground) for ground in ((), ("--ground",)))
    solid = plain[..., 3] == 255
    assert (grounded[solid] == plain[solid]).all()
    assert grounded[plain[..., 3] == 0][:, 3].max() > 20
    assert border_of(grounded)[:, 3].max() == 0
    assert (
        border_of(tintype.render(model, *SMALL, *more, "--ground", "--background", "#fafbfc")) == [250, 251, 252, 255]
    ).all()


def test_the_shadow_follows_the_sky_that_rays_find_hidden(tintype: Tintype) -> None:
    table = [
        {"mesh": {"type": "box", "size": [1, 0.1, 0.6]}, "position": [0, 0.25, 0]},
        {"mesh": {"type": "box", "size": [0.2, 0.2, 0.2]}, "position": [0.3, 0.1, 0.1]},
    ]
    scene = {
        "image": {"width": 96, "height": 72},
        "camera": {"position": [0.5, 0.8, 2.5], "target": [0, 0, 0], "fov": 40},
        "objects": table,
    }
    seen = tintype.render(scene, *CLEAR)[..., 3] == 0
    shadow = tintype.render(scene | {"ground": True}, *CLEAR)[..., 3] / 255
    origins, directions = camera_rays(scene)
    seen &= directions[..., 1] < -0.05
    points = (origins - directions * (origins[..., 1:2] / directions[..., 1:2]))[seen]
    toward_sky = unit(unit(np.random.default_rng(1).normal(size=(256, 3))) + np.array([0, 1.001, 0]))
    hidden = (cast(table, points[:, None], toward_sky[None]).number > 0).mean(1)
    assert np.corrcoef(hidden, shadow[seen])[0, 1] > 0.9
    assert np.abs(hidden - shadow[seen]).mean() < 0.05


@pytest.mark.parametrize("margin", [0, 0.08, 0.3])
def test_the_margin_is_free_on_the_tighter_side(tintype: Tintype, margin: float) -> None:
    image = tintype.render(tintype.write("chair.glb", chair().glb()), "--size", "300x200", *CLEAR, "--margin", margin)
    rows = np.nonzero(image[..., 3].max(1))[0]
    assert np.allclose([rows[0], 199 - rows[-1]], 200 * margin, atol=1.5)


def test_views_share_a_scale(tintype: Tintype) -> None:
    tintype.write("box.obj", obj(CORNERS * [3, 0.8, 1.2], BOX_FACES))
    tintype.run(
        "render",
        "box.obj",
        "--views",
        "front,right,top",
        "--size",
        "300x300",
        *CLEAR,
        "--margin",
        0.1,
        "-o",
        "shot.png",
    )
    for view, size in {"front": (3, 0.8), "right": (1.2, 0.8), "top": (3, 1.2)}.items():
        assert np.allclose(extent_of(tintype.image(f"shot@{view}.png")), np.multiply(size, 80), atol=1)
    assert "automatic framing" in tintype.error({"camera": {"position": [1, 1, 1]}}, "--views", "top")


def test_the_studio_turns_with_the_view(tintype: Tintype) -> None:
    tintype.write("cube.obj", obj(CORNERS, BOX_FACES))
    views = ["front", "back", "left", "right", "top", "bottom"]
    tintype.run("render", "cube.obj", "--views", ",".join(views), "--size", "32x32")
    assert np.ptp([tintype.image(f"cube@{view}.png")[16, 16, 0] for view in views]) <= 1


@pytest.mark.parametrize("more", [(), ("--trace",)])
@pytest.mark.parametrize("glass", ["glass", {"transmission": 1, "roughness": 0}])
def test_glass_on_white_has_dark_edges_and_a_clear_middle(tintype: Tintype, glass: Any, more: Any) -> None:
    scene = {
        "image": {"width": 128, "height": 128},
        "background": 1,
        "objects": [{"mesh": "sphere", "material": glass}],
    }
    light = to_linear(tintype.render(scene, *more)[..., 1])
    radius = np.hypot(*(np.indices((128, 128)) - 63.5)) / (0.88 * 64)
    assert np.median(light[(radius > 0.94) & (radius < 0.99)]) < 0.45
    assert np.median(light[radius < 0.3]) > 0.85


@pytest.mark.parametrize("kind", ["webp", "gif"])
@pytest.mark.parametrize("background", ["transparent", "#f0f1f2"])
def test_an_animation_holds_the_frames(tintype: Tintype, kind: str, background: str) -> None:
    tintype.write("chair.glb", chair().glb())
    turn = ("render", "chair.glb", *SMALL, "--turntable", 5, "--background", background)
    tintype.run(*turn)
    tintype.run(*turn, "-o", f"turn.{kind}")
    animation = Image.open(tintype.folder / f"turn.{kind}")
    assert (animation.n_frames, animation.info["loop"]) == (5, 0)
    for number, frame in enumerate(ImageSequence.Iterator(animation)):
        actual, expected = np.asarray(frame.convert("RGBA")).astype(int), tintype.image(f"chair.{number:04}.png")
        assert frame.info["duration"] == 800
        assert (actual[..., 3] == (expected[..., 3] if kind == "webp" else (expected[..., 3] >= 128) * 255)).all()
        assert np.abs(actual - expected)[expected[..., 3] == 255].mean() <= (0 if kind == "webp" else 1)
        assert background == "transparent" or (border_of(actual) == [240, 241, 242, 255]).all()


@pytest.mark.parametrize("kind", ["webp", "gif"])
@pytest.mark.parametrize("frames", [(), ("--frames", "3:5", "--fps", 10)])
def test_only_its_own_webp_and_gif_files_are_resumed_or_replaced(tintype: Tintype, kind: str, frames: Any) -> None:
    tintype.write("chair.glb", chair().glb())
    run = ("render", "chair.glb", *SMALL, *frames, "-o", "{name}." + kind, "--resume")
    assert set(statuses(tintype, *run).values()) == {"rendered"}
    assert set(statuses(tintype, *run, "--sheet", "all.png").values()) == {"skipped"}
    assert set(statuses(tintype, *run, "--ground").values()) == {"rendered"}
    file = tintype.folder / f"chair.{kind}"
    Image.open(file).convert("RGB").save(file)
    edited = file.read_bytes()
    assert "did not write" in tintype.run(*run, status=2).err
    assert file.read_bytes() == edited


def test_the_sheet_shows_each_image_in_order_and_replaces_no_input(tintype: Tintype) -> None:
    colors = {"a": [255, 0, 0], "b": [0, 255, 0], "ü": [0, 0, 255]}
    for name, color in colors.items():
        tintype.write(f"scenes/{name}.json", {"background": np.divide(color, 255)})
    tintype.write("scenes/bad.json", "{")
    for more in [(), ("--resume",)]:
        tintype.run("render", "scenes", *SMALL, "--sheet", "all.png", *more, status=2)
        sheet = tintype.image("all.png")[..., :3]
        places = [np.argwhere((sheet == color).all(-1)) for color in colors.values()]
        assert [len(pixels) for pixels in places] == [160 * 120] * 3
        assert sorted(tuple(pixels[0]) for pixels in places) == [tuple(pixels[0]) for pixels in places]
        assert all(sheet[y + 1 : y + 20, x - 160 : x].min() < 120 for y, x in (pixels[-1] for pixels in places))
    before = (tintype.folder / "all.png").read_bytes()
    assert "also an input" in tintype.error({"background": {"type": "image", "file": "all.png"}}, "--sheet", "all.png")
    assert (tintype.folder / "all.png").read_bytes() == before
