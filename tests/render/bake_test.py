"""A baked scene against the live one that it came from."""

from pathlib import Path
from typing import Any

import numpy as np
import pytest
from support.gltf import QUAD_UVS, Gltf
from support.program import Scene, Tintype
from support.scenes import assert_levels, flat_view, quad, to_srgb

STORED = Path(__file__).parent / "fixtures/baked-by-0.2.0"
MATTE = {"type": "phong", "color": 0.5}
SUN = {"type": "directional", "direction": [0, 0, -1]}


def baked(tintype: Tintype, scene: Scene) -> np.ndarray:
    tintype.run("bake", tintype.write("in/room.json", scene), "-o", "out", "--resolution", 128)
    return tintype.render("out/room.json")


@pytest.mark.parametrize("scale", [12, [-12, 12, 12]], ids=["plain", "mirrored"])
def test_a_box_is_baked_on_the_side_that_the_camera_sees(tintype: Tintype, scale: Any) -> None:
    lamp = {"type": "point", "position": [1, 1, 0], "intensity": 30}
    scene = flat_view([{"mesh": "box", "scale": scale, "material": MATTE}], lights=[lamp])
    live = tintype.render(scene, "--trace", "--set", "/trace/paths=4096")
    assert live[..., :3].min() > 100
    assert_levels(baked(tintype, scene), live, within=2)


def test_a_lightmap_holds_emitted_and_bounced_light(tintype: Tintype) -> None:
    """A closed room whose walls emit e and reflect a has the radiance e / (1 - a) everywhere."""
    walls = {"mesh": "box", "scale": 12, "material": MATTE | {"emissive": 0.2}}
    assert_levels(baked(tintype, flat_view([walls], lights=[])), to_srgb(0.4), within=2)


def test_an_environment_that_is_the_background_is_baked_too(tintype: Tintype) -> None:
    roof = quad(MATTE | {"color": 0}, position=[0, 0.6, 0.5], rotation=[90, 0, 0], scale=3)
    scene = flat_view(
        [quad(MATTE, scale=0.8), roof], background="environment", environment={"color": 0.8, "shadows": True}
    )
    live = tintype.render(scene, "--set", "/trace/paths=1024")
    assert live[4, 8, 0] < to_srgb(0.3)
    assert_levels(baked(tintype, scene), live, within=3)
    assert "baked already" in tintype.error("out/room.json", "--trace")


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
    source = tintype.write("in/room.json", flat_view([quad(MATTE)], lights=[SUN]))
    tintype.run("bake", source, "-o", "out", "--resolution", 32)
    lightmap = tintype.folder / "out/room/lightmap-1.exr"
    before = lightmap.read_bytes()
    tintype.write("room.json", flat_view([quad(MATTE | {"texture": "out/room/lightmap-1.exr"})], lights=[SUN]))
    assert "also an input" in tintype.run("bake", "room.json", "-o", "out", "--resolution", 16, status=2).err
    assert lightmap.read_bytes() == before


def test_a_mesh_without_normals_is_baked_by_its_winding(tintype: Tintype) -> None:
    tintype.write("in/slope.obj", "v -1 -1 -1\nv 1 -1 -1\nv 1 1 -3\nv -1 1 -3\nf 1 2 3 4\n")
    turned = {"model": "slope.obj", "rotation": [0, 180, 0], "scale": [1, 1, -1], "material": MATTE}
    for item in (turned, {"model": "slope.obj", "material": MATTE}):
        scene = flat_view([item], lights=[SUN | {"direction": [0, -1, 0]}])
        assert_levels(baked(tintype, scene), tintype.render("in/room.json"), within=2)


@pytest.mark.parametrize("scale", [0, 3])
def test_second_coordinates_that_are_no_layout_are_replaced(tintype: Tintype, scale: float) -> None:
    gltf = Gltf()
    gltf.node(gltf.quad(TEXCOORD_1=gltf.accessor(scale * np.array(QUAD_UVS))))
    tintype.write("in/tiled.glb", gltf.glb())
    lamp = {"type": "point", "position": [0.3, 0.2, 0.7], "intensity": 0.5}
    scene = flat_view([{"model": "tiled.glb", "material": MATTE}], lights=[lamp])
    assert_levels(baked(tintype, scene), tintype.render("in/room.json"), within=3)


def test_the_turns_of_a_spiral_get_texels_of_their_own(tintype: Tintype) -> None:
    angles = np.linspace(0, 4 * np.pi, 65)
    rings = [[[r * np.cos(a), r * np.sin(a), 0.02 * a] for r in (0.1, 0.8)] for a in angles]
    indices = [2 * i + k for i in range(64) for k in (0, 1, 3, 0, 3, 2)]
    ramp = {"type": "triangles", "positions": np.reshape(rings, (-1, 3)), "indices": indices}
    scene = flat_view([{"mesh": ramp, "material": MATTE}], lights=[SUN])
    assert np.median(np.abs(baked(tintype, scene) - tintype.render("in/room.json"))[..., 0]) <= 2


def test_what_version_0_2_0_baked_is_drawn_as_it_was(tintype: Tintype) -> None:
    assert_levels(tintype.render(STORED / "ramp.json"), tintype.image(STORED / "ramp.png"))


@pytest.mark.parametrize("layout", ["1", "null"])
def test_an_older_layout_must_be_baked_again(tintype: Tintype, layout: str) -> None:
    assert "bake again" in tintype.error(STORED / "ramp.json", "--set", f"/objects/0/lightmap_layout={layout}")
