"""A waving banner that has everything a model can have, as arrays that a test may edit."""

from collections.abc import Callable
from typing import Any

import numpy as np
from PIL import Image, ImageDraw

from support.gltf import Gltf
from support.models import encoded

SIDE = 13


def label(text: str) -> np.ndarray:
    """Small print on a coloured weave."""
    y, x = np.indices((64, 64))
    image = Image.fromarray(np.dstack([150 + x, 120 + y + x // 2 % 2 * 20, 200 - y]).astype(np.uint8))
    for row, bars in enumerate(text.split()):
        for column, bar in enumerate(bars):
            left, top = 20 + 3 * column, 20 + 7 * row
            ImageDraw.Draw(image).line([left, top, left, top + 4] if bar == "|" else [left, top + 2] * 2, (40, 30, 60))
    return np.asarray(image)


def turn_about_z(degrees: Any) -> np.ndarray:
    half = np.radians(degrees) / 2
    return np.stack([0 * half, 0 * half, np.sin(half), np.cos(half)], axis=-1)


class Banner:
    """It is about 1 m square. The joint `tip` bends its right half."""

    def __init__(self) -> None:
        v, u = np.indices((SIDE, SIDE)).reshape(2, -1) / (SIDE - 1)
        u = u + 0.01 * np.sin(9 * v)
        self.positions = np.stack([u, v + 0.02 * np.sin(5 * u), 0.1 * np.sin(4 * u + v)], axis=1)
        slopes = np.stack([-0.4 * np.cos(4 * u + v), -0.1 * np.cos(4 * u + v), 1 + 0 * u], axis=1)
        self.normals = slopes / np.linalg.norm(slopes, axis=1, keepdims=True)
        self.uvs = np.stack([u, v], axis=1) * 0.9 + 0.05
        self.colors = np.stack([1 - 0.3 * v, 0.9 + 0 * u, 0.7 + 0.2 * u], axis=1)
        share = np.clip(3 * u - 1, 0, 1)
        self.weights = np.stack([1 - share, share, 0 * u, 0 * u], axis=1)
        self.joints = np.tile([0, 1, 0, 0], (len(u), 1))
        self.bulge = np.stack([0 * u, 0 * u, 0.2 * np.sin(3 * u) * np.sin(3 * v)], axis=1)
        corners = [row * SIDE + column for row in range(SIDE - 1) for column in range(SIDE - 1)]
        self.faces = np.add.outer(corners, [0, 1, SIDE + 1, 0, SIDE + 1, SIDE]).reshape(-1, 3)
        self.times = np.array([0, 0.4, 1])
        self.angles = np.array([0, 30, -10.0])
        self.interpolation = "LINEAR"
        y, x = np.indices((32, 32))
        self.maps = {
            "color": label("||.|.|| |.||..|"),
            "normal": np.dstack([128 + 30 * np.sin(x / 2), 128 + 30 * np.sin(y / 3), 248 + 0 * x]).astype(np.uint8),
            "roughness": np.dstack([0 * x, 100 + 3 * x, 0 * x]).astype(np.uint8),
            "occlusion": np.dstack([255 - 2 * y] * 3).astype(np.uint8),
        }
        self.encode: Callable[[np.ndarray], bytes] = encoded
        self.material: dict[str, Any] = {"name": "cloth"}
        self.pieces = 1
        self.has_camera = True

    def reorder(self) -> None:
        random = np.random.default_rng(1)
        order = random.permutation(len(self.positions))
        for name in ("positions", "normals", "uvs", "colors", "weights", "joints", "bulge"):
            setattr(self, name, getattr(self, name)[order])
        self.faces = np.roll(random.permutation(np.argsort(order)[self.faces]), 1, axis=1)

    def glb(self) -> bytes:
        model = Gltf()

        def texture(name: str) -> dict[str, int]:
            image = model.add(
                "images", {"bufferView": model.view(self.encode(self.maps[name])), "mimeType": "image/png"}
            )
            return {"index": model.add("textures", {"source": image})}

        core = {"baseColorTexture": texture("color"), "metallicRoughnessTexture": texture("roughness")}
        material = {"pbrMetallicRoughness": core | {"metallicFactor": 0}, "occlusionTexture": texture("occlusion")}
        if "normal" in self.maps:
            material["normalTexture"] = texture("normal")
        model.add("materials", material | self.material)

        def bounded(values: np.ndarray) -> int:
            return model.accessor(values, min=values.min(0).tolist(), max=values.max(0).tolist())

        attributes = {
            "POSITION": bounded(self.positions),
            "NORMAL": model.accessor(self.normals),
            "TEXCOORD_0": model.accessor(self.uvs),
            "COLOR_0": model.accessor(self.colors),
            "JOINTS_0": model.accessor(self.joints, "uint8"),
            "WEIGHTS_0": model.accessor(self.weights),
        }
        shared = {"attributes": attributes, "material": 0, "targets": [{"POSITION": bounded(self.bulge)}]}
        tip = model.node(name="tip", translation=[0.5, 0, 0])
        roots = [model.node(name="root", children=[tip])]
        binds = np.stack([np.eye(4)] * 2)
        binds[1, 3, 0] = -0.5
        model.add("skins", {"joints": [roots[0], tip], "inverseBindMatrices": model.accessor(binds)})
        for number, faces in enumerate(np.array_split(self.faces, self.pieces)):
            primitive = shared | {"indices": model.accessor(faces.ravel(), "uint16")}
            roots.append(model.node(primitive, name="banner" + "s" * number, skin=0))
        if self.has_camera:
            camera = model.add("cameras", {"type": "perspective", "perspective": {"yfov": 1, "znear": 0.1}})
            roots.append(model.node(name="eye", camera=camera, translation=[0, 0, 3]))
        model.add("scenes", {"nodes": roots})
        keys = {"input": bounded(self.times[:, None]), "output": model.accessor(turn_about_z(self.angles))}
        channel = {"sampler": 0, "target": {"node": tip, "path": "rotation"}}
        samplers = [keys | {"interpolation": self.interpolation}]
        model.add("animations", {"name": "wave", "samplers": samplers, "channels": [channel]})
        return model.glb()
