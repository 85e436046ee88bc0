"""A chair with named parts and materials, as a glTF file."""

import itertools
from typing import Any

import numpy as np

from support.gltf import Gltf

CORNERS = np.array(list(itertools.product([-0.5, 0.5], repeat=3)))
SIDES = [[0, 1, 3, 2], [4, 6, 7, 5], [0, 4, 5, 1], [2, 3, 7, 6], [0, 2, 6, 4], [1, 5, 7, 3]]
BOX_FACES = [face for a, b, c, d in SIDES for face in ([a, b, c], [a, c, d])]
WEAVE = np.dstack([np.indices((8, 8)).sum(0) % 2 * 55 + 200] * 3)


def chair(seat_height: float = 0.45, scale: float = 1, shift: Any = (0, 0, 0), weave: Any = WEAVE) -> Gltf:
    """It is 0.5 m wide and deep, with a label that stands 0.25 m above its back."""
    model = Gltf()
    cloth = {"baseColorTexture": model.texture(weave), "metallicFactor": 0}
    fabric = model.add("materials", {"name": "fabric_grey", "pbrMetallicRoughness": cloth})
    brown = {"baseColorFactor": [0.3, 0.1, 0.02, 1], "metallicFactor": 0}
    wood = model.add("materials", {"name": "wood", "pbrMetallicRoughness": brown})
    attributes = {"POSITION": model.accessor(CORNERS), "TEXCOORD_0": model.accessor(CORNERS[:, :2] + 0.5)}
    box = {"attributes": attributes, "indices": model.accessor(np.ravel(BOX_FACES), "uint16")}

    def part(name: str, material: int, centre: Any, size: Any) -> int:
        return model.node(box | {"material": material}, name=name, translation=list(centre), scale=list(size))

    places = enumerate(itertools.product([-0.2, 0.2], repeat=2))
    legs = [part(f"leg{i}", wood, (x, 0.2, z), (0.05, 0.4, 0.05)) for i, (x, z) in places]
    parts = [
        part("seat", fabric, (0, seat_height, 0), (0.5, 0.1, 0.5)),
        part("back", fabric, (0, 0.75, -0.2), (0.5, 0.5, 0.1)),
        part("price_label", wood, (0, 1.2, -0.2), (0.1, 0.1, 0.02)),
        model.node(name="legs", children=legs),
    ]
    model.node(name="chair", children=parts, scale=[scale] * 3, translation=list(shift))
    return model


def with_variant(model: Gltf, name: str, color: Any) -> Gltf:
    """The variant recolours the seat."""
    material = model.add("materials", {"name": name, "pbrMetallicRoughness": {"baseColorFactor": [*color, 1]}})
    model.json["extensions"] = {"KHR_materials_variants": {"variants": [{"name": name}]}}
    mappings = [{"material": material, "variants": [0]}]
    model.json["meshes"][4]["primitives"][0]["extensions"] = {"KHR_materials_variants": {"mappings": mappings}}
    return model


def with_clip(model: Gltf, name: str) -> Gltf:
    """The clip lifts the label in 1.5 s."""
    sampler = {"input": model.accessor([0, 1.5]), "output": model.accessor([[0, 1.2, -0.2], [0, 1.5, -0.2]])}
    channel = {"sampler": 0, "target": {"node": 6, "path": "translation"}}
    model.add("animations", {"name": name, "samplers": [sampler], "channels": [channel]})
    return model
