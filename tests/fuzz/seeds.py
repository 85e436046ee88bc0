"""Writes each fuzz target's first inputs into a folder of its name, beneath the folder that is given."""

import io
import json
import sys
from pathlib import Path

import numpy as np
from PIL import Image
from support.gltf import Gltf, unlit_material
from support.program import ROOT
from support.scenes import random_image

SCENE = b"""{
  "image": {"width": 8, "encoding": "none"}, "background": "#c8d2dc", // A comment.
  "camera": {"position": [3, 2, 5], "fov": 40}, "lights": [{"type": "spot", "direction": [-1, -2, -1]}],
  "materials": {"wall": {"type": "phong", "texture": "checker", "specular": 0.2}}, "fog": "exp2",
  "objects": [{"name": "a", "mesh": {"type": "triangles", "positions": [[0, 0, 0]], "indices": [0, 0, 0]},
               "material": "wall", "children": [{"model": "b.glb"}]}],
  "effects": ["tonemap"], "test": {"ignore": [[0, 0, 1, 1]], "expect": [{"pixel": [0, 0], "color": 1}]},
  "variants": {"v": {"/fog": null, "/objects/a/rotation": [0, 90, 0], "/effects/tonemap/curve": "aces"}}
}\f{"fog": {"density": 0.5}, "camera": null}"""

SHADER = b"""#version 330
#include "1" /* a */
#ifdef A
#include <2>
#endif\r
\f#pragma once
#include "2" // b
\f#extension GL_GOOGLE_include_directive : enable
#include "1"
"""


def models() -> list[bytes]:
    model = Gltf()
    material = unlit_material(baseColorTexture=model.texture(random_image(2, 2)))
    child = model.node(model.quad(material), rotation=[0, 0, 0, 1])
    model.add("scenes", {"nodes": [model.node(children=[child])]})
    sampler = {"input": model.accessor([0, 1]), "output": model.accessor([[0, 0, 0], [1, 0, 0]])}
    channel = {"sampler": 0, "target": {"node": child, "path": "translation"}}
    model.add("animations", {"samplers": [sampler], "channels": [channel]})
    return [model.glb(), json.dumps(model.embedded()).encode()]


def images() -> list[bytes]:
    files = [b"#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n-Y 2 +X 2\n" + bytes([128] * 16)]
    for kind in ["PNG", "JPEG", "BMP", "TGA", "WEBP"]:
        file = io.BytesIO()
        Image.fromarray(random_image(5, 7).astype(np.uint8)).save(file, kind)
        files.append(file.getvalue())
    return files


def results() -> list[bytes]:
    keys = ["golden", "golden_hash", "actual", "actual_hash", "expected_view", "actual_view", "difference_view"]
    test = {"name": "a", "status": "failed", "exit_status": 1, "seconds": 1, "acceptable": True, "notes": ["n"]}
    run = {"format": 1, "shard": {"index": 1, "count": 2}, "suite": "s", "golden_folder": "golden", "orphans": ["o"]}
    run["tests"] = [test | {"messages": ["m"], "images": [dict.fromkeys(keys, "./a.png")]}]
    note = {"format": 1, "version": "1", "driver": "d", "scene": "s", "documents": {"a": "b"}, "assets": {"c": "d"}}
    return [json.dumps(run).encode(), json.dumps(note).encode()]


if __name__ == "__main__":
    scenes = [SCENE, *(path.read_bytes() for path in sorted(ROOT.glob("scenes/**/*.json")))]
    seeds = {"scene": scenes, "gltf": models(), "image": images(), "glsl": [SHADER], "results": results()}
    for target, inputs in seeds.items():
        folder = Path(sys.argv[1], target)
        folder.mkdir(parents=True, exist_ok=True)
        for number, content in enumerate(inputs):
            (folder / f"seed-{number}").write_bytes(content)
