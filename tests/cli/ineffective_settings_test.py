"""A setting that can do nothing gets a warning, and one that does something gets none."""

import re
from typing import Any

import numpy as np
import pytest
from support.program import Scene, Tintype


def warnings(tintype: Tintype, scene: Scene) -> str:
    return tintype.run("check", tintype.write("s.json", {"objects": [{"mesh": "box"}]} | scene)).err


@pytest.mark.parametrize(
    ("key", "value", "needs"),
    [
        ("emissive_map", "checker", {"emissive": 1}),
        ("metallic_roughness_map", "checker", {"metallic": 0}),
        ("clearcoat_map", "checker", {"clearcoat": 1}),
        ("clearcoat_normal_map", "checker", {"clearcoat": 1}),
        ("clearcoat_roughness_map", "checker", {"clearcoat_roughness": 1, "clearcoat": 1}),
        ("sheen_color_map", "checker", {"sheen_color": 1}),
        ("sheen_roughness_map", "checker", {"sheen_roughness": 1, "sheen_color": 1}),
        ("transmission_map", "checker", {"transmission": 1}),
        ("thickness_map", "checker", {"thickness": 1, "transmission": 1}),
        ("iridescence_map", "checker", {"iridescence": 1}),
        ("anisotropy_map", "checker", {"anisotropy": 1}),
        ("attenuation_color", "#ff0000", {"attenuation_distance": 1, "transmission": 1, "thickness": 1}),
        ("normal_scale", 2, {"normal_map": "checker"}),
    ],
)
def test_a_key_without_the_one_that_it_needs(tintype: Tintype, key: str, value: Any, needs: dict[str, Any]) -> None:
    alone = warnings(tintype, {"objects": [{"mesh": "box", "material": {key: value}}]})
    assert f'warning: /objects/0/material/{key}: "{key}" needs "{next(iter(needs))}"' in alone
    assert warnings(tintype, {"objects": [{"mesh": "box", "material": {key: value} | needs}]}) == ""


def test_a_track_may_give_the_factor(tintype: Tintype) -> None:
    track = {"target": "/objects/0/material/emissive", "keys": [[0, 0], [1, 1]]}
    objects = [{"mesh": "box", "material": {"emissive_map": "checker"}}]
    assert warnings(tintype, {"objects": objects, "animation": [track]}) == ""


@pytest.mark.parametrize(
    ("pointer", "scene"),
    [
        ("/camera/aperture", {"camera": {"aperture": 0.1}}),
        ("/camera/shutter", {"camera": {"shutter": 0.1}}),
        ("/lights/0/size", {"lights": [{"type": "directional", "shadow": True, "size": 5}]}),
    ],
)
def test_what_needs_several_samples(tintype: Tintype, pointer: str, scene: Scene) -> None:
    assert f"{pointer}: this does nothing at one sample" in warnings(tintype, scene | {"image": {"samples": 1}})
    assert warnings(tintype, scene) == ""


@pytest.mark.parametrize(
    ("scene", "message"),
    [
        ({"camera": {"view": "top", "azimuth": 10}}, 'for a camera with a "view"'),
        ({"ground": True, "objects": []}, "nothing to cast a shadow"),
        ({"lights": [{"type": "ambient", "size": 5}]}, "nothing for an ambient light"),
    ],
)
def test_other_settings_without_effect(tintype: Tintype, scene: Scene, message: str) -> None:
    assert message in warnings(tintype, scene)


def test_a_material_that_nothing_uses(tintype: Tintype) -> None:
    materials = {"materials": {"red": {}, "blue": {}, "spare": {}}}
    uses = {"objects": [{"mesh": "box", "material": "red"}], "variants": {"v": {"/objects/0/material": "blue"}}}
    (line, _hint) = warnings(tintype, materials | uses).splitlines()
    assert "/materials/spare: no object uses this material" in line
    tintype.write("_palette.json", materials)
    assert warnings(tintype, {"extends": "_palette.json"} | uses) == ""


BARE_SHADERS = {
    "toy.frag": "void mainImage(out vec4 c, vec2 p) { c = vec4(p / 8.0, 0, 1); }",
    "plain.frag": "void main() { gl_FragColor = gl_FragCoord / 8.0; }",
    "isf.fs": '/*{"INPUTS": []}*/\nvoid main() { gl_FragColor = vec4(isf_FragNormCoord, 0, 1); }',
    "fade.glsl": "vec4 transition(vec2 uv) { return mix(getFromColor(uv), getToColor(uv), progress); }",
}


def idle_options(tintype: Tintype, shader: str, *options: Any) -> set[str]:
    tintype.write("sky.png", np.full((2, 4, 3), 200))
    errors = tintype.run("check", shader, "--size", "8x8", *options).err
    return set(re.findall(r"warning: (.*) is of no use", errors))


@pytest.mark.parametrize("name", BARE_SHADERS)
def test_options_that_a_bare_shader_cannot_show(tintype: Tintype, name: str) -> None:
    tintype.write(name, BARE_SHADERS[name])
    values = {"--margin": 0.3, "--environment": "sky.png", "--views": "top", "--turntable": 2, "--samples": 9}
    values |= {"--effect": "outline"}
    options = ["--trace", "--set", "/fog=exp", *(word for pair in values.items() for word in pair)]
    assert idle_options(tintype, name, *options) == {*values, "--trace", "--set /fog"}
    assert idle_options(tintype, name, "--background", "#ff0000") == {"--background"}
    assert idle_options(tintype, name, "--effect", "sepia", "--samples", 1) == set()


@pytest.mark.parametrize(
    ("text", "options"),
    [
        ("uniform mat4 u_view; void main() { gl_FragColor = u_view[0]; }", ["--views", "top", "--samples", 4]),
        ("void main() { gl_FragColor = vec4(0.5); }", ["--background", "transparent"]),
        (
            "uniform sampler2D t; void main() { gl_FragColor = texture2D(t, vec2(0)); }",
            ["--background", "environment", "--environment", "sky.png", "--views", "top"],
        ),
    ],
)
def test_options_that_a_shader_reads(tintype: Tintype, text: str, options: list[Any]) -> None:
    tintype.write("a.frag", text)
    assert idle_options(tintype, "a.frag", *options) == set()


def test_a_shader_pair_has_a_camera_but_no_environment(tintype: Tintype) -> None:
    tintype.write("a.vert", "attribute vec4 position; uniform mat4 mvp; void main() { gl_Position = mvp * position; }")
    tintype.write("a.frag", "void main() { gl_FragColor = vec4(1); }")
    options = ["--views", "top", "--samples", 9, "--background", "#ff0000", "--environment", "sky.png"]
    assert idle_options(tintype, "a.vert", *options) == {"--environment"}


def test_the_default_vertex_shader_reads_the_camera(tintype: Tintype) -> None:
    material = {"type": "glsl", "fragment": {"code": BARE_SHADERS["plain.frag"]}}
    tintype.write("s.json", {"objects": [{"mesh": "box", "material": material}]})
    assert idle_options(tintype, "s.json", "--views", "top", "--samples", 9) == set()


def test_a_bare_shader_has_no_data_images_and_no_model(tintype: Tintype) -> None:
    tintype.write("a.frag", BARE_SHADERS["plain.frag"])
    assert "data images are empty" in tintype.run("render", "a.frag", "--size", "8x8", "--aov", "depth").err
    assert 'nothing in /objects is named "model"' in tintype.error("a.frag", "--up", "z")


def test_an_empty_scene(tintype: Tintype) -> None:
    assert "the scene is empty" in warnings(tintype, {"objects": [], "camera": {"fov": 30}})
    for more in [{"background": "environment"}, {"effects": ["vignette"]}, {"test": {"allow_blank": True}}]:
        assert warnings(tintype, {"objects": []} | more) == ""


@pytest.mark.parametrize("more", [{}, {"passes": [{"draw": "objects"}]}], ids=["frame", "pass"])
def test_a_shadow_catcher_that_hides_every_object(tintype: Tintype, more: Scene) -> None:
    def is_reported(view: str, **settings: Any) -> bool:
        catcher = {"mesh": {"type": "plane", "size": 9}, "material": {"type": "shadow_catcher"} | settings}
        objects = [{"mesh": "box", "position": [0, 1, 0]}, catcher]
        scene = {"image": {"width": 16, "height": 16, "samples": 1}, "objects": objects, "camera": {"view": view}}
        return "a shadow catcher hides every object" in tintype.run("render", tintype.write("s.json", scene | more)).err

    assert is_reported("bottom")
    assert not is_reported("top")
    assert not is_reported("bottom", double_sided=False)
    assert len(np.unique(tintype.image("s.png").reshape(-1, 4), axis=0)) > 1
