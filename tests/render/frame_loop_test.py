"""Users' passes run in the loop that draws every frame, so they get all that a frame gets."""

import json
from typing import Any

import numpy as np
import pytest
from support.passes import code, screen
from support.program import ROOT, Scene, Tintype
from support.scenes import flat_points, flat_view, quad, to_linear, unlit

SCENES = sorted(path.stem for path in (ROOT / "scenes").glob("[!_]*.json"))
# Their own passes draw the image already, so a pass that draws the objects would paint over it.
HAVE_THEIR_OWN_PASSES = {"cloth", "deferred"}

OBJECTS = {"draw": "objects"}
# Other ways to draw the objects, which go through all the machinery of passes.
WITH_STATE = {"passes": [OBJECTS | {"state": {"depth": {"test": "less_equal"}}, "color_space": "linear"}]}
THROUGH_A_TARGET = {
    "targets": {"light": {}},
    "passes": [
        OBJECTS | {"outputs": ["light"], "clear": [0, 0, 0, 1]},
        screen("texelFetch(t, at, 0)", "uniform sampler2D t;", textures={"t": "@light"}, color_space="linear"),
    ],
}
WAYS = pytest.mark.parametrize("way", [WITH_STATE, THROUGH_A_TARGET], ids=["with state", "through a target"])

ROOM: Scene = {
    "image": {"width": 96, "height": 72, "samples": 32},
    "background": 0,
    "camera": {"position": [0, 3, 3], "target": [0, 0, 0]},
    "lights": [{"type": "point", "position": [0, 3, 0], "intensity": 9, "shadow": True}],
    "objects": [{"mesh": {"type": "plane", "size": 5}}, {"mesh": "box", "scale": 0.6, "position": [0, 1, 0]}],
}
SLIDE = [{"target": "/objects/1/position", "keys": [[-1, [-1, 1, 0]], [1, [1, 1, 0]]]}]
BLURS = {
    "light": ["--set", "/lights/0/size=1.5"],
    "lens": ["--set", "/camera/aperture=0.4", "--set", "/camera/focus_distance=2"],
    "shutter": ["--set", "/camera/shutter=1", "--set", "/animation=" + json.dumps(SLIDE)],
}


def mean_error(a: np.ndarray, b: np.ndarray) -> float:
    return float(np.abs(a - b)[..., :3].mean())


@pytest.mark.parametrize("scene", sorted(set(SCENES) - HAVE_THEIR_OWN_PASSES))
def test_a_gallery_scene_through_one_pass_equals_itself(tintype: Tintype, scene: str) -> None:
    """With all its variants."""
    arguments = ["render", ROOT / f"scenes/{scene}.json", "--size", "96x72", "--samples", 4, "-j", 1]
    tintype.run(*arguments, "-o", "plain/")
    tintype.run(*arguments, "-o", "pass/", "--set", "/passes=" + json.dumps([OBJECTS]))
    tintype.run("compare", "plain", "pass", "--tolerance", 0)


def test_only_scenes_with_passes_are_left_out() -> None:
    has_passes = {scene for scene in SCENES if '"passes"' in (ROOT / f"scenes/{scene}.json").read_text()}
    assert has_passes == HAVE_THEIR_OWN_PASSES


@WAYS
@pytest.mark.parametrize("blur", BLURS)
def test_passes_get_the_samples_on_lights_lens_and_shutter(tintype: Tintype, way: Scene, blur: str) -> None:
    blurred = tintype.render(ROOM, *BLURS[blur])
    assert mean_error(tintype.render(ROOM), blurred) > 1
    assert mean_error(tintype.render(ROOM | way, *BLURS[blur]), blurred) < 0.1


@pytest.mark.parametrize("way", [{}, {"passes": [OBJECTS]}, THROUGH_A_TARGET], ids=["frame", "pass", "target"])
@pytest.mark.parametrize("blur", BLURS)
def test_a_blur_gets_enough_samples_unless_the_scene_states_them(tintype: Tintype, way: Scene, blur: str) -> None:
    scene = ROOM | way | {"image": {"width": 96, "height": 72}}
    converged = tintype.render(scene, *BLURS[blur], "--samples", 512)
    stepped = mean_error(tintype.render(scene, *BLURS[blur], "--samples", 4), converged)
    assert mean_error(tintype.render(scene, *BLURS[blur]), converged) < min(stepped / 5, 1)


@WAYS
def test_the_studio_turns_with_the_views(tintype: Tintype, way: Scene) -> None:
    ball = {"mesh": "sphere", "material": {"metallic": 1, "roughness": 0.2}}
    scene = {"image": {"width": 48, "height": 48, "samples": 4}, "background": 0, "objects": [ball]}
    for name, keys in ("plain", {}), ("pass", way):
        tintype.run("render", tintype.write(f"{name}.json", scene | keys), "--views", "back", "-o", ".")
    assert mean_error(tintype.image("plain@back.png"), tintype.image("pass@back.png")) < 0.1


@pytest.mark.parametrize("state", [{}, {"cull": "none"}])
def test_a_glsl_material_keeps_its_wireframe(tintype: Tintype, state: dict[str, Any]) -> None:
    orange = {"type": "glsl", "fragment": code("out vec4 c; void main() { c = vec4(1, 0.5, 0, 1); }")}
    ball = {"mesh": {"type": "sphere", "segments": 8}, "wireframe": {"color": "#3060c0"}, "material": orange}
    scene = {"image": {"width": 64, "height": 64, "samples": 1}, "objects": [ball]}
    plain = tintype.render(scene)
    assert (plain == [0x30, 0x60, 0xC0, 255]).all(axis=2).sum() > 100
    assert mean_error(tintype.render(scene | {"passes": [OBJECTS | {"state": state}]}), plain) < 0.2


@WAYS
@pytest.mark.parametrize("layout", ["side_by_side", "anaglyph"])
def test_passes_run_for_each_eye(tintype: Tintype, way: Scene, layout: str) -> None:
    stereo = ["--size", "97x40", "--set", "/camera/stereo=" + json.dumps({"layout": layout, "separation": 1})]
    assert mean_error(tintype.render(ROOM | way, *stereo), tintype.render(ROOM, *stereo)) < 0.1


@pytest.mark.parametrize("background", ["#ffffff", "transparent"])
def test_the_ground_goes_behind_what_passes_draw(tintype: Tintype, background: str) -> None:
    scene = {"image": {"width": 64, "height": 64, "samples": 1}, "objects": [{"mesh": "box"}]}
    options = ["--ground", "--background", background]
    plain = tintype.render(scene, *options)
    assert np.abs(tintype.render(scene, *options[1:]) - plain).max() > 50
    assert np.abs(tintype.render(scene | WITH_STATE, *options) - plain).max() <= 1


def test_a_users_shadow_map_gives_the_penumbra_of_a_disc(tintype: Tintype) -> None:
    """An edge lies halfway between the floor and a lamp, whose share beyond the edge is a circular segment."""
    vertex = """in vec4 position; uniform mat4 u_model, u_view_projection, u_shadow_matrix; out vec4 seen;
        void main() { seen = u_shadow_matrix * u_model * position; gl_Position = u_view_projection * u_model * position; }"""
    fragment = """in vec4 seen; uniform sampler2D map; out vec4 c;
        void main() { c = vec4(vec3(textureProj(map, seen).r > seen.z / seen.w - 1e-3), 1); }"""
    blocker = quad(unlit(), name="blocker", position=[-1, 0, 2], scale=2)
    scene = flat_view([quad(unlit(), name="floor", scale=2), blocker], size=32, samples=256) | {
        "lights": [
            {"type": "spot", "name": "lamp", "position": [0, 0, 4], "direction": [0, 0, -1], "size": 1, "shadow": True}
        ],
        "targets": {"map": {"size": [512, 512], "format": "depth32f", "filter": "nearest"}},
        "passes": [
            {"draw": ["blocker"], "camera": "@light:lamp", "depth": "map", "outputs": [], "state": {"cull": "none"}},
            {"draw": ["floor"], "vertex": code(vertex), "fragment": code(fragment), "textures": {"map": "@map"}}
            | {"color_space": "linear", "attributes": {"position": "position"}},
        ],
    }
    lit = to_linear(tintype.render(scene)[16, :, 0])
    x = np.clip(flat_points(32)[16, :, 0] / 0.5, -1, 1)
    assert np.abs(lit - (0.5 + (np.arcsin(x) + x * np.sqrt(1 - x * x)) / np.pi)).max() < 0.04
