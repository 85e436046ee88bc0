"""Each surface technique together with shadows, fog, deferred lighting and data images, on a shape and on a model."""

from typing import Any

import numpy as np
import pytest
from support.exr import read_exr
from support.gltf import Gltf
from support.program import Tintype

HEIGHT = {"height": "noise"}
TECHNIQUES = {
    "bump": {"material": {"bump_map": "noise", "bump_height": 0.2}},
    "parallax": {"material": {"texture": "checker", "parallax": HEIGHT | {"depth": 0.2}}},
    "displacement": {"material": {"type": "phong", "shading": "flat", "displacement": HEIGHT}},
    "triplanar": {"material": {"texture": "brick", "projection": "triplanar", "bump_map": "brick"}},
    "toon": {"material": {"type": "toon", "displacement": HEIGHT}},
    "glass": {"material": {"type": "glass", "roughness": 0.3, "bump_map": "noise"}},
    "mirror": {"material": "mirror"},
    "water": {"material": "water"},
    "wireframe": {"wireframe": {"width": 2}, "material": {"displacement": HEIGHT, "opacity": 0.6}},
    "explode": {"geometry": ["explode", "normals"], "wireframe": True},
    "fur": {"geometry": [{"type": "fur", "count": 300, "length": 0.3, "width": 0.03}]},
    "particles": {"geometry": [{"type": "particles", "count": 50, "size": 0.2, "velocity": [0, 0.2, 0]}]},
    "instances": {"instances": {"type": "grid", "count": [2, 1, 1]}, "geometry": ["morph"]},
}


@pytest.mark.parametrize("source", [{"mesh": "quad"}, {"model": "quad.glb"}], ids=["shape", "model"])
@pytest.mark.parametrize("technique", TECHNIQUES)
def test_a_technique_goes_with_the_rest(tintype: Tintype, technique: str, source: dict[str, Any]) -> None:
    gltf = Gltf()
    gltf.node(gltf.quad())
    tintype.write("quad.glb", gltf.glb())
    item = source | {"position": [0, 0.5, 0], "rotation": [-90, 0, 0]}
    floor = {"mesh": {"type": "plane", "size": 4}, "material": {"color": 0.4}}
    scene = {
        "image": {"width": 96, "height": 72, "samples": 2},
        "time": 0.3,
        "camera": {"position": [0.5, 2, 2], "target": [0, 0.4, 0]},
        "lights": [
            {"type": "directional", "direction": [-1, -2, 1], "intensity": 0.6, "shadow": "volume"},
            {"type": "point", "position": [-1, 2, 0], "shadow": True},
        ],
        "fog": {"type": "exp", "density": 0.1},
        "objects": [floor, item | TECHNIQUES[technique]],
    }
    forward = tintype.render(scene, "--aov", "id")
    assert set(np.unique(read_exr(tintype.folder / "rendered.id.exr"))) == {0, 1, 2}
    tintype.run("render", "scene.json", "--set", "/lighting=deferred", "-o", "deferred.png")
    tintype.run("compare", "rendered.png", "deferred.png")
    assert np.abs(forward - tintype.render(scene | {"objects": [floor, item]})).max() > 20
