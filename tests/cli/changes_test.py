"""extends, variants, --set and its kin, and the templates of bare models."""

import json
from typing import Any

import numpy as np
import pytest
from support.batches import card, files_in, textured
from support.gltf import Gltf, unlit_material
from support.program import Scene, Tintype
from support.scenes import assert_levels


def printed(tintype: Tintype, *arguments: Any) -> Scene:
    return json.loads(tintype.run("render", "--print-scene", *arguments).out)


def write_model(tintype: Tintype, name: str) -> None:
    model = Gltf()
    model.node(model.quad(unlit_material((0, 1, 0, 1))))
    tintype.write(name, model.glb())


def test_extends_merges_objects_replaces_arrays_and_removes_nulls(tintype: Tintype) -> None:
    tintype.write("base.json", {"image": {"width": 5, "height": 6}, "fog": "exp", "effects": ["tonemap"], "seed": 3})
    patch = {"image": {"width": 7}, "fog": {"density": 2}, "effects": ["grayscale"], "seed": None}
    tintype.write("s.json", {"extends": "base.json"} | patch)
    merged = {"image": {"width": 7, "height": 6}, "fog": {"type": "exp", "density": 2}, "effects": ["grayscale"]}
    assert printed(tintype, "s.json") == merged


def test_paths_and_errors_belong_to_the_file_that_holds_them(tintype: Tintype) -> None:
    tintype.write("shared/t.png", np.full((2, 2, 3), [0, 0, 255]))
    tintype.write("t.png", np.full((2, 2, 3), [0, 255, 0]))
    tintype.write("shared/base.json", textured("t.png"))
    tintype.write("in/s.json", {"extends": "../shared/base.json"})
    assert_levels(tintype.render("in/s.json")[8, 8], [0, 0, 255])
    assert_levels(tintype.render("in/s.json", "--set", "/objects/card/material/texture=t.png")[8, 8], [0, 255, 0])
    tintype.write("shared/base.json", '{\n"tme": 1}')
    assert "shared/base.json:2:1: error: /tme" in tintype.error("in/s.json")


def test_a_cycle_of_extends_is_spelled_out(tintype: Tintype) -> None:
    tintype.write("a.json", {"extends": "b.json"})
    tintype.write("b.json", {"extends": "a.json"})
    assert "cycle: a.json -> b.json -> a.json" in tintype.error("a.json")


def test_changes_apply_as_extends_then_variant_then_command_line(tintype: Tintype) -> None:
    tintype.write("base.json", {"time": 1, "seed": 1, "background": 1})
    tintype.write("s.json", {"extends": "base.json", "variants": {"v": {"/time": 2, "/seed": 2}}})
    assert printed(tintype, "s.json", "--only", "s@v", "--time", 3) == {"time": 3, "seed": 2, "background": 1}


def test_each_variant_is_a_job_beside_the_scene(tintype: Tintype) -> None:
    variants = {"blue": {"/objects/card/material/color": "#0000ff"}, "bare": {"/objects/card": None}}
    tintype.run("render", tintype.write("s.json", card(variants=variants)), "-o", "out/x.png")
    assert files_in(tintype.folder / "out") == ["x.png", "x@bare.png", "x@blue.png"]
    for name, color in {"x": [255, 0, 0], "x@blue": [0, 0, 255], "x@bare": [0, 0, 0]}.items():
        assert_levels(tintype.image(f"out/{name}.png")[8, 8], color)


def test_a_bad_variant_is_located_and_costs_only_its_job(tintype: Tintype) -> None:
    tintype.write("s.json", '{"objects": [{"name": "card"}], "variants": {"v": {\n"/objects/crad/scale": 2}}}')
    message = tintype.error("s.json", "--size", "4x4")
    assert "s.json:2:1: error: /objects/crad/scale" in message
    assert 'did you mean "card"?' in message
    assert files_in(tintype.folder) == ["s.json", "s.png"]


def test_a_variants_name_cannot_lead_to_another_folder(tintype: Tintype) -> None:
    assert "cannot be empty or hold a slash" in tintype.error(card(variants={"/../../x": {}}))


@pytest.mark.parametrize(
    ("arguments", "scene"),
    [
        ("--set /camera/fov=30 --set /time=.5", {"camera": {"fov": 30}, "time": 0.5}),
        ("--set /fog=exp --set /fog/density=2", {"fog": {"type": "exp", "density": 2}}),
        ("--set /objects/0/position=[1,2,3]", {"objects": [{"position": [1, 2, 3]}]}),
        ('--set /objects/-/name="7" --set /objects/7/id=2', {"objects": [{"name": "7", "id": 2}]}),
        ("--set /seed=1 --set /seed=null", {}),
        ("--set /materials/a~1b=unlit", {"materials": {"a/b": "unlit"}}),
        ("--size 3X4 --samples 2", {"image": {"width": 3, "height": 4, "samples": 2}}),
        ("--background 1,0,0.5", {"background": [1, 0, 0.5]}),
        ("--background #102030", {"background": "#102030"}),
        ("--environment s.json", {"environment": {"file": "s.json"}}),
        (
            "--set /effects/tonemap/curve=aces --effect grayscale --effect tonemap",
            {"effects": ["grayscale", {"type": "tonemap", "curve": "aces"}]},
        ),
    ],
)
def test_options_change_the_scene(tintype: Tintype, arguments: str, scene: Scene) -> None:
    tintype.write("s.json", {})
    assert printed(tintype, *arguments.split(), "s.json") == scene


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("--set camera.fov=3", 'did you mean "/camera/fov"?'),
        ("--set /camera/fov", "POINTER=VALUE"),
        ("--set /camera/fvo=3", "--set: error: /camera/fvo: unknown key"),
        ("--set /objects/5/scale=3", "has only 1 item"),
        ("--set /image/width/x=3", "is a number"),
        ("--set /camera/position=[1,2", "--set: error"),
        ("--set /extends=a.json", "cannot be set"),
        ("--size 10", "WIDTHxHEIGHT"),
        ("--size 0x10", "--size: error: /image/width"),
        ("--samples 5000", "--samples: error"),
        ("--time nan", "--time: error"),
        ("--effect greyscale", 'did you mean "grayscale"?'),
        ("--shard 0/2", "I from 1 to N"),
        ("--timeout -1", "--timeout"),
        ("-j 0", "--jobs"),
        ("--sampels 2", 'did you mean "--samples"?'),
        ("--scene scene.json", "template for inputs that are not scenes"),
    ],
)
def test_a_bad_option_says_what_is_right(tintype: Tintype, arguments: str, message: str) -> None:
    assert message in tintype.error(card(), *arguments.split())
    assert files_in(tintype.folder) == ["scene.json"]


def test_a_bare_model_is_short_for_the_scene_that_is_printed(tintype: Tintype) -> None:
    write_model(tintype, "models/m.glb")
    scene = printed(tintype, "models/m.glb", "--size", "24x16")
    assert scene["effects"] == [{"type": "tonemap", "curve": "neutral"}]
    assert (tintype.render(scene) == tintype.render("models/m.glb", "--size", "24x16")).all()


def test_a_template_surrounds_each_model(tintype: Tintype) -> None:
    write_model(tintype, "in/a.glb")
    write_model(tintype, "in/b.GLB")
    objects = [{"name": "model", "scale": 0.5, "position": [0.25, 0.25, 0]}]
    tintype.write("t/look.json", card(objects=objects, effects=[], variants={"white": {"/background": 1}}))
    tintype.run("render", "in", "--match", "*.glb", "--scene", "t/look.json", "-o", "out/")
    assert files_in(tintype.folder / "out") == ["a.png", "a@white.png", "b.png", "b@white.png"]
    assert_levels(tintype.image("out/b@white.png")[[4, 12], [12, 4]], [[0, 255, 0], [255, 255, 255]])
