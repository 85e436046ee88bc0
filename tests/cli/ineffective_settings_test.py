"""A setting that can do nothing gets a warning, and one that does something gets none."""

from typing import Any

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
