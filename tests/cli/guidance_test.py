"""What a newcomer types either does what was meant, or gets a message that shows the way."""

import json
import shlex
from typing import Any

import numpy as np
import pytest
from PIL import Image, ImageOps
from support.exr import read_exr
from support.gltf import Gltf, unlit_material
from support.program import Scene, Tintype
from support.scenes import assert_levels, flat_view, quad, random_image, unlit


@pytest.mark.parametrize("orientation", range(1, 9))
def test_a_photograph_stands_as_its_exif_data_says(tintype: Tintype, orientation: int) -> None:
    exif = Image.Exif()
    exif[0x0112] = orientation
    Image.fromarray(random_image(4, 6).astype(np.uint8)).save(tintype.folder / "p.jpg", exif=exif, quality=100)
    shown = ImageOps.exif_transpose(Image.open(tintype.folder / "p.jpg"))
    size = ("--size", f"{shown.width}x{shown.height}")
    texture = {"file": "p.jpg", "filter": "nearest"}
    for scene in (
        {"background": {"type": "image", "file": "p.jpg"}},
        flat_view([quad(unlit(texture=texture), scale=[shown.width / shown.height, 1, 1])]),
    ):
        assert_levels(tintype.render(scene, *size), np.asarray(shown), within=4)


def write_lamp(tintype: Tintype) -> None:
    gltf = Gltf()
    strong = {"KHR_materials_emissive_strength": {"emissiveStrength": 8}}
    gltf.node(gltf.quad({"emissiveFactor": [1, 1, 1], "extensions": strong}))
    tintype.write("lamp.glb", gltf.glb())


@pytest.mark.parametrize(
    ("added", "expected"),
    [("bloom", ["bloom", "neutral"]), ("sepia", ["neutral", "sepia"]), ("tonemap", ["tonemap"])],
)
def test_a_models_default_tone_curve_gives_way_to_effects(tintype: Tintype, added: str, expected: list[str]) -> None:
    write_lamp(tintype)
    effects = json.loads(tintype.run("render", "lamp.glb", "--effect", added, "--print-scene").out)["effects"]
    assert [effect if isinstance(effect, str) else effect["curve"] for effect in effects] == expected


def test_a_bare_model_as_exr_keeps_its_light_above_white(tintype: Tintype) -> None:
    write_lamp(tintype)
    tintype.run("render", "lamp.glb", "--size", "16x16", "-o", "lamp.exr")
    assert read_exr(tintype.folder / "lamp.exr").max() >= 8


@pytest.mark.parametrize(
    ("scene", "words"),
    [
        (flat_view([quad(unlit())], background=[128, 128, 128]), "#rrggbb"),
        (flat_view([quad({"color": [255, 128, 0]})]), "#rrggbb"),
        (flat_view([quad(unlit())], camera={"position": [0, 0, 3], "azimuth": 90}), '"azimuth"'),
        (flat_view([quad("shadow_catcher")]), "nothing casts a shadow"),
        (flat_view([quad({"type": "shadow_catcher", "color": 0.5})]), "no colour"),
        (flat_view([quad(unlit(), lightmap="checker", lightmap_layout=2)]), "takes no lightmap"),
        (flat_view([quad({"bump_map": {"type": "noise", "uv_set": 1}})]), "first texture coordinates"),
    ],
)
def test_a_setting_that_cannot_do_what_was_meant_gets_a_warning(tintype: Tintype, scene: Scene, words: str) -> None:
    assert words in tintype.run("check", tintype.write("scene.json", scene)).err


@pytest.mark.parametrize(
    "item",
    [
        quad(unlit(), geometry=["particles"], instances=[[0, 0, 0]]),
        {"mesh": {"type": "lines", "positions": [[0, 0, 0], [1, 0, 0]]}, "geometry": ["explode"]},
        quad(unlit(texture="@nope")),
    ],
)
def test_check_refuses_what_render_refuses(tintype: Tintype, item: Any) -> None:
    assert tintype.error(flat_view([item]), command="check") == tintype.error(flat_view([item]))


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["render", "s.json", "--background", "photo.jpg"], '{"type": "image", "file": "photo.jpg"}'),
        (["render", "s.json", "--set", "/environment=sky.hdr"], '{"file": "sky.hdr"}'),
        (["render", "s.json", "--set", "/objects/0/mesh=Duck.glb"], '"model"'),
        (["render", "s.json", "--set", "/objects/0/rotation/1=90"], "set all of it"),
        (["render", "s.json", "-o", "turn.mp4"], "ffmpeg"),
        (["s.json"], "tintype render s.json"),
    ],
)
def test_a_slip_gets_a_hint(tintype: Tintype, arguments: list[str], words: str) -> None:
    tintype.write("s.json", flat_view([quad(unlit())]))
    assert words in tintype.run(*arguments, status=2).err


def test_the_hints_for_a_bare_shaders_uniforms_come_together_and_work(tintype: Tintype) -> None:
    tintype.write(
        "s.frag",
        "uniform float uTime; uniform vec2 resolution;\n"
        "void main() { gl_FragColor = vec4(uTime, resolution / 20.0, 1.0); }",
    )
    hints = [line.split("hint: add ")[1] for line in tintype.error("s.frag").splitlines() if "hint" in line]
    image = tintype.render("s.frag", "--size", "4x8", "--time", 0.6, *shlex.split(" ".join(hints)))
    assert_levels(image, [153, 51, 102])


def test_help_is_also_a_command(tintype: Tintype) -> None:
    assert tintype.run("help", "test").out == tintype.run("test", "--help").out


def test_a_folder_leaves_out_the_json_that_tintype_wrote(tintype: Tintype) -> None:
    tintype.run("init")
    tintype.run("test", "-u", "--size", "32x32")
    assert [line["name"] for line in tintype.run("check", ".", "--json").lines()] == ["scenes/first"]


def test_a_double_star_matches_at_every_depth(tintype: Tintype) -> None:
    gltf = Gltf()
    gltf.node(gltf.quad(unlit_material()))
    for name in ("a.glb", "x/b.glb", "x/y/c.glb"):
        tintype.write(f"in/{name}", gltf.glb())
    assert len(tintype.run("check", "in", "--match", "**/*.glb", "--json").lines()) == 3
