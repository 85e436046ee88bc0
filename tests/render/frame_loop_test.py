"""Users' passes run in the loop that draws every frame, so they get all that a frame gets."""

import json
from typing import Any

import numpy as np
import pytest
from support.passes import code, screen, show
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
# A lone pass that draws all objects is planned as the built-in frame. Another after it makes it run as any pass does.
AND_NOTHING = [OBJECTS, {"draw": [], "clear": False}]
# In a pass, each sample of traced light is denoised on its own, so the noise differs. A panorama takes no passes.
DIFFER_IN_A_PASS = {"interior", "showcase", "shadows@environment", "cameras@panorama"}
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

    names = {path.stem: path.relative_to(tintype.folder / "plain") for path in tintype.folder.glob("plain/**/*.png")}
    if alike := names.keys() - DIFFER_IN_A_PASS:
        only = [word for name in alike for word in ("--only", name)]
        tintype.run(*arguments, *only, "-o", "passes/", "--set", "/passes=" + json.dumps(AND_NOTHING))
    for name in alike:
        # A pass has OpenGL's standard depth, which may decide a sample differently where two surfaces meet.
        errors = np.abs(tintype.image(f"passes/{names[name]}") - tintype.image(f"plain/{names[name]}")).max(axis=2)
        assert (errors > 1).mean() < 0.002, name


def test_only_scenes_with_passes_are_left_out() -> None:
    has_passes = {scene for scene in SCENES if '"passes"' in (ROOT / f"scenes/{scene}.json").read_text()}
    assert has_passes == HAVE_THEIR_OWN_PASSES


@WAYS
@pytest.mark.parametrize("blur", BLURS)
def test_passes_get_the_samples_on_lights_lens_and_shutter(tintype: Tintype, way: Scene, blur: str) -> None:
    blurred = tintype.render(ROOM, *BLURS[blur])
    assert mean_error(tintype.render(ROOM), blurred) > 1
    assert mean_error(tintype.render(ROOM | way, *BLURS[blur]), blurred) < 0.1


@pytest.mark.parametrize("blur", BLURS)
def test_a_blur_gets_enough_samples_unless_the_scene_states_them(tintype: Tintype, blur: str) -> None:
    scene = ROOM | {"image": {"width": 96, "height": 72}}
    converged = tintype.render(scene, *BLURS[blur], "--samples", 512)
    for way in {}, {"passes": [OBJECTS]}, THROUGH_A_TARGET:
        stepped = mean_error(tintype.render(scene | way, *BLURS[blur], "--samples", 4), converged)
        assert mean_error(tintype.render(scene | way, *BLURS[blur]), converged) < min(stepped / 5, 1), way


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


COPY = show("render")
DISCARD = {"fragment": code("out vec4 c; void main() { if (gl_FragCoord.x > 0.0) discard; c = vec4(1); }")}
LIKE_THE_FRAME = pytest.mark.parametrize(
    "passes",
    [
        [{"draw": ["a", "b"]}],
        [{"draw": ["a"]}, {"draw": ["b"], "clear": False}],
        [OBJECTS, DISCARD],
        [COPY],
    ],
    ids=["by name", "one by one", "under a shader", "copied"],
)
PAIR: Scene = {
    "image": {"width": 64, "height": 64, "samples": 16},
    "camera": {"position": [0, 1.5, 3], "target": [0, 0, 0]},
    "objects": [
        {"name": "a", "mesh": "box", "material": unlit(color="#ffffff")},
        {"name": "b", "mesh": "sphere", "position": [0.6, 0, 0.7], "material": unlit(color="#d04020", opacity=0.5)},
    ],
}


def premultiplied(image: np.ndarray) -> np.ndarray:
    return np.dstack([image[..., :3] * image[..., 3:] / 255, image[..., 3]])


@LIKE_THE_FRAME
@pytest.mark.parametrize("background", ["#ffffff", "#000000", "transparent"])
@pytest.mark.parametrize("option", [["--ground"], ["--set", "/camera/aperture=0.3"]], ids=["ground", "lens"])
def test_edges_and_translucency_are_those_of_the_frame(
    tintype: Tintype, passes: list[Scene], background: str, option: list[str]
) -> None:
    options = [*option, "--background", background]
    plain = premultiplied(tintype.render(PAIR, *options))
    assert np.abs(premultiplied(tintype.render(PAIR | {"passes": passes}, *options)) - plain).max() <= 2


@pytest.mark.parametrize("passes", [[OBJECTS | {"clear": False}], AND_NOTHING, [OBJECTS, DISCARD]])
def test_the_sky_is_behind_the_light(tintype: Tintype, passes: list[Scene]) -> None:
    scene = PAIR | {"background": "environment", "environment": {}}
    assert mean_error(tintype.render(scene | {"passes": passes}), tintype.render(scene)) < 0.1


def test_the_light_turns_into_the_colour_space_of_the_last_pass(tintype: Tintype) -> None:
    passes = [OBJECTS, DISCARD | {"color_space": "linear"}, DISCARD]
    assert np.abs(tintype.render(PAIR | {"passes": passes}) - tintype.render(PAIR)).max() <= 1


@pytest.mark.parametrize("last", [DISCARD, screen("vec4(1)")], ids=["seen", "covered"])
def test_a_nan_in_the_light_counts_if_it_reaches_the_image(tintype: Tintype, last: Scene) -> None:
    broken = {"type": "glsl", "fragment": code("out vec4 c; void main() { c = vec4(sqrt(-gl_FragCoord.x)); }")}
    scene = PAIR | {"objects": [{"mesh": "box", "material": broken}], "passes": [OBJECTS, last]}
    assert ("NaN" in tintype.run("render", tintype.write("a.json", scene)).err) == (last is DISCARD)


def test_an_earlier_frame_has_its_own_ground(tintype: Tintype) -> None:
    keep = screen(
        "u_frame == 0 ? texelFetch(now, at, 0) : texelFetch(t, at, 0)",
        "uniform sampler2D now, t; uniform int u_frame;",
        textures={"now": "@render", "t": "@kept"},
        outputs=["kept"],
    )
    scene = PAIR | {"ground": True, "background": 1, "fps": 2, "animation": SLIDE}
    later = scene | {"time": 1, "targets": {"kept": {}}, "passes": [keep, show("kept")]}
    assert np.abs(tintype.render(later) - tintype.render(scene)).max() <= 1


def test_bright_light_reaches_the_effects(tintype: Tintype) -> None:
    lamp = {"name": "lamp", "mesh": "box", "scale": 0.3, "material": {"emissive": [8, 3, 1]}}
    scene = PAIR | {"objects": [lamp], "background": 0.2, "effects": ["bloom", "tonemap"]}
    assert np.abs(tintype.render(scene | {"passes": [{"draw": ["lamp"]}]}) - tintype.render(scene)).max() <= 1


def test_a_users_shader_is_blurred_as_light_and_leaves_no_dark_fringe(tintype: Tintype) -> None:
    white = {"passes": [{"draw": ["a"], "fragment": code("out vec4 c; void main() { c = vec4(1); }")}]}
    scene = PAIR | {"objects": PAIR["objects"][:1]}
    for background in "#000000", "transparent":
        options = ["--set", "/camera/aperture=0.3", "--set", "/camera/focus_distance=1", "--background", background]
        assert np.abs(tintype.render(scene | white, *options) - tintype.render(scene, *options)).max() <= 1


def test_the_ground_goes_behind_a_pass_that_covers_the_image(tintype: Tintype) -> None:
    scene = {"image": {"width": 64, "height": 64, "samples": 1}, "objects": [{"mesh": "box"}]}
    options = ["--ground", "--background", "#ffffff"]
    plain = tintype.render(scene, *options)
    assert np.abs(tintype.render(scene, *options[1:]) - plain).max() > 50
    drawn = OBJECTS | {"outputs": ["light"], "clear": [1, 1, 1, 1]}
    passes = [drawn, THROUGH_A_TARGET["passes"][1]]
    assert np.abs(tintype.render(scene | THROUGH_A_TARGET | {"passes": passes}, *options) - plain).max() <= 1


def test_the_ground_needs_the_scenes_camera(tintype: Tintype) -> None:
    scene = PAIR | {"passes": [OBJECTS | {"viewport": [0, 0, 32, 32]}]}
    assert "the ground cannot go with a camera or viewport" in tintype.error(scene, "--ground")


def test_a_shutter_averages_the_times_and_the_frames_of_a_simulation(tintype: Tintype) -> None:
    ramp = screen("vec4(vec3(u_time), 1)", "uniform float u_time;", outputs=["ramp"])
    step = screen("texelFetch(t, at, 0) + 0.1", "uniform sampler2D t;", textures={"t": "@sum"}, outputs=["sum"])
    show = screen(
        "vec4(texelFetch(a, at, 0).r, texelFetch(b, at, 0).r, 0, 1)",
        "uniform sampler2D a, b;",
        textures={"a": "@ramp", "b": "@sum"},
        color_space="linear",
    )
    scene = {
        "image": {"width": 4, "height": 4, "samples": 64},
        "time": 0.5,
        "fps": 10,
        "camera": {"shutter": 0.2},
        "targets": {"ramp": {}, "sum": {}},
        "passes": [ramp, step, show],
    }
    # Half of the samples lie in frame 4, after five steps, and the others in frame 5.
    assert to_linear(tintype.render(scene)[0, 0, :2]) == pytest.approx([0.5, 0.55], abs=0.005)


@pytest.mark.parametrize("sampler", ["samplerCube", "usampler2D", "sampler2DShadow", "sampler2DMS"])
@pytest.mark.parametrize("image", ["@render", "@depth"])
def test_check_knows_the_type_of_an_image_that_it_does_not_draw(tintype: Tintype, sampler: str, image: str) -> None:
    size = "textureSize(t)" if sampler == "sampler2DMS" else "textureSize(t, 0)"
    shader = code(f"uniform {sampler} t; out vec4 c; void main() {{ c = vec4({size}.x); }}")
    scene = PAIR | {"effects": [{"type": "glsl", "fragment": shader, "textures": {"t": image}}]}
    assert f"{image} does not suit this sampler" in tintype.error(scene, command="check")


def test_a_users_shadow_map_gives_the_penumbra_of_a_disc(tintype: Tintype) -> None:
    """An edge lies halfway between the floor and a lamp, whose share beyond the edge is a circular segment."""
    vertex = """in vec4 position; uniform mat4 u_model, u_view_projection, u_shadow_matrix; out vec4 seen;
        void main() { vec4 p = u_model * position; seen = u_shadow_matrix * p; gl_Position = u_view_projection * p; }"""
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
