"""Writes each fuzz target's first inputs into a folder of its name, beneath the folder that is given."""

import json
import sys
from pathlib import Path

import numpy as np
from PIL import Image, ImageCms
from support import models as writers
from support.fbx import Fbx
from support.gltf import Gltf, unlit_material
from support.models import HALVES, SQUARE, WEDGE, WEDGE_FACES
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


def gltf_models() -> dict[str, bytes]:
    model = Gltf()
    material = unlit_material(baseColorTexture=model.texture(random_image(2, 2)))
    child = model.node(model.quad(material), rotation=[0, 0, 0, 1])
    model.add("scenes", {"nodes": [model.node(children=[child])]})
    sampler = {"input": model.accessor([0, 1]), "output": model.accessor([[0, 0, 0], [1, 0, 0]])}
    channel = {"sampler": 0, "target": {"node": child, "path": "translation"}}
    pointer = {"KHR_animation_pointer": {"pointer": "/materials/0/emissiveFactor"}}
    pointed = {"sampler": 0, "target": {"path": "pointer", "extensions": pointer}}
    model.add("animations", {"samplers": [sampler], "channels": [channel, pointed]})
    return {"a.glb": model.glb(), "a.gltf": json.dumps(model.embedded()).encode()}


def fbx_models() -> dict[str, str | bytes]:
    file = Fbx("Maya")
    node, bone = file.node(PreRotation=(1, 2, 3)), file.node(InheritType=2)
    mesh = file.mesh(node, WEDGE, WEDGE_FACES)
    file.add("Material", "", node, {"DiffuseColor": (1, 0, 0)})
    file.cluster(file.add("Deformer", "Skin", mesh, SkinningType="DualQuaternion"), bone, [1, 1], np.eye(4), np.eye(4))
    channel = file.add("Deformer", "BlendShapeChannel", file.add("Deformer", "BlendShape", mesh), DeformPercent=50)
    file.add("Geometry", "Shape", channel, Indexes=np.array([1], "i4"), Vertices=np.ones(3))
    file.animate(file.layer(), (bone, "Lcl Rotation"), {0: 0, 1: 90}, (0x6108, bytes(16)))
    return {"a.fbx": file.text(), "b.fbx": file.binary(), "c.fbx": writers.fbx(SQUARE, HALVES)}


def sliced_3mf() -> str:
    """Its files, in the order of model_fuzzer.cpp."""
    groups = """<colorgroup id="2"><color color="#FF000080"/></colorgroup><texture2d id="3" path="t.png"/>
        <texture2dgroup id="4" texid="3"><tex2coord u="0" v="0"/></texture2dgroup>
        <basematerials id="5"><base displaycolor="#00FF00"/></basematerials>
        <compositematerials id="6" matid="5" matindices="0"><composite values="1"/></compositematerials>
        <multiproperties id="7" pids="6 2"><multi pindices="0 0"/></multiproperties>"""
    mesh = writers.mesh_3mf(WEDGE, WEDGE_FACES, ['paint_color="8000C3"', 'pid="7"', 'pid="4"', ""])
    relationships = '<a><b Target="/3D/3dmodel.model" Type="/3dmodel"/></a>'
    config = '<config><object id="1"><part id="1" subtype="normal_part"/><volume firstid="3"/></object></config>'
    part = writers.part_3mf(f'{groups}<object id="1">{mesh}</object>')
    return "\f".join([relationships, part, config, '{"filament_colour": ["#FF0000"]}', ""])


def models() -> list[bytes]:
    files = {name: write(WEDGE, WEDGE_FACES) for name, write in writers.WRITERS.items()}
    files |= gltf_models() | fbx_models() | {"a.3mf": sliced_3mf(), "a.3ds": writers.three_ds(WEDGE, WEDGE_FACES)}
    files["b.dae"] = (
        files["a.dae"]
        .replace("polylist", "polygons")
        .replace("<p>", "<ph><p>0 1 2</p><h>")
        .replace("3</p></pol", "3</h></ph></pol")
    )
    library = "newmtl paint\nKd 1 0 0\nmap_d -imfchan r t.tga\n"
    files["a.zip"] = writers.zipped(
        {"a.obj": writers.textured_obj(), "a.mtl": library, "t.png": writers.encoded([[[0] * 3]])}
    )
    return [
        f"{name}\n".encode() + (content.encode() if isinstance(content, str) else content)
        for name, content in files.items()
    ]


def images() -> list[bytes]:
    files = [b"#?RADIANCE\nFORMAT=32-bit_rle_rgbe\nEXPOSURE=2\n\n-Y 2 +X 2\n" + bytes([128] * 16)]
    profile = ImageCms.ImageCmsProfile(ImageCms.createProfile("sRGB")).tobytes()
    for kind in ["PNG", "JPEG", "BMP", "TGA", "WEBP", "TIFF", "GIF", "DDS"]:
        files.append(writers.encoded(random_image(5, 7), kind, icc_profile=profile))
    for number in [71, 83, 98]:
        files.append(files[8][:80] + b"\4\0\0\0DX10" + bytes(40) + bytes([number]) + bytes(19) + bytes(range(64)))
    frames = [Image.new("RGBA", (7, 5), color) for color in ["red", "#0000ff80"]]
    for kind in ["PNG", "WEBP", "TIFF", "GIF"]:
        files.append(writers.encoded(random_image(5, 7, 4), kind, save_all=True, append_images=frames, duration=40))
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
    seeds = {"scene": scenes, "model": models(), "image": images(), "glsl": [SHADER], "results": results()}
    for target, inputs in seeds.items():
        folder = Path(sys.argv[1], target)
        folder.mkdir(parents=True, exist_ok=True)
        for number, content in enumerate(inputs):
            (folder / f"seed-{number}").write_bytes(content)
