"""A baked scene against the live one that it came from."""

from typing import Any

import numpy as np
import pytest
from support.gltf import Gltf
from support.program import Scene, Tintype
from support.scenes import assert_levels, flat_view, quad

MATTE = {"type": "phong", "color": 0.5}
SUN = {"type": "directional", "direction": [0, 0, -1]}


def baked(tintype: Tintype, scene: Scene) -> np.ndarray:
    tintype.run("bake", tintype.write("in/room.json", scene), "-o", "out", "--resolution", 128)
    return tintype.render("out/room.json")


@pytest.mark.parametrize("scale", [12, [-12, 12, 12]], ids=["plain", "mirrored"])
def test_a_box_is_baked_on_the_side_that_the_camera_sees(tintype: Tintype, scale: Any) -> None:
    lamp = {"type": "point", "position": [1, 1, 0], "intensity": 30}
    scene = flat_view([{"mesh": "box", "scale": scale, "material": MATTE}], lights=[lamp])
    live = tintype.render(scene)
    assert live[..., :3].min() > 100
    assert_levels(baked(tintype, scene), live, within=2)


def test_a_models_own_light_counts_once(tintype: Tintype) -> None:
    gltf = Gltf()
    gltf.json["extensions"] = {"KHR_lights_punctual": {"lights": [{"type": "directional", "intensity": 1}]}}
    gltf.node(gltf.quad(), extensions={"KHR_lights_punctual": {"light": 0}})
    tintype.write("in/lit.glb", gltf.glb())
    scene = flat_view([{"model": "lit.glb", "material": MATTE}], lights=[SUN | {"intensity": 0.3}])
    assert_levels(baked(tintype, scene), tintype.render("in/room.json"), within=2)


def test_the_baked_scene_keeps_its_includes_and_drops_its_lights_animation(tintype: Tintype) -> None:
    tintype.write("in/lib/dim.glsl", "const float DIM = 0.5;")
    tintype.write("in/hook.glsl", '#include "dim.glsl"\nvoid surface(inout Surface s) { s.color *= DIM; }')
    material = MATTE | {"hooks": {"surface": "hook.glsl", "include_paths": ["lib"]}}
    track = {"target": "/lights/0/intensity", "keys": [[0, 1], [1, 2]]}
    scene = flat_view([quad(material)], lights=[SUN], animation=[track])
    assert_levels(baked(tintype, scene), tintype.render("in/room.json"), within=2)
    assert "baked at one time" in tintype.run("bake", "in/room.json", "-o", "out", "--resolution", 16).err


def test_baked_light_does_not_make_glass_glow(tintype: Tintype) -> None:
    scene = flat_view([quad("glass")], lights=[SUN | {"direction": [1, 0, -1], "shadow": "baked"}])
    assert_levels(tintype.render(scene, warns=True), 0)


@pytest.mark.parametrize("material", ["shadow_catcher", "water"])
@pytest.mark.parametrize("command", ["render", "check", "bake"])
def test_what_takes_no_lightmap_is_refused_by_name(tintype: Tintype, material: str, command: str) -> None:
    objects = [quad(MATTE), {"mesh": "plane", "material": material}]
    assert "cannot reach" in tintype.error(flat_view(objects, lights=[SUN | {"shadow": "baked"}]), command=command)


def test_a_lightmap_that_the_scene_reads_is_not_replaced(tintype: Tintype) -> None:
    baked(tintype, flat_view([quad(MATTE)], lights=[SUN]))
    lightmap = tintype.folder / "out/room/lightmap-1.exr"
    before = lightmap.read_bytes()
    tintype.write("room.json", flat_view([quad(MATTE | {"texture": "out/room/lightmap-1.exr"})], lights=[SUN]))
    assert "also an input" in tintype.run("bake", "room.json", "-o", "out", status=2).err
    assert lightmap.read_bytes() == before
