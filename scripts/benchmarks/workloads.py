"""The scenes and models that are timed."""

import json
import math
import random
import struct
import zlib
from pathlib import Path
from typing import Any

import numpy as np

Json = dict[str, Any]

SUN: Json = {"type": "directional", "direction": [-1, -2, -0.7]}
LAMP: Json = {"type": "point", "position": [1, 6, 1], "intensity": 40}
SPOT: Json = LAMP | {"type": "spot", "direction": [0, -1, 0], "outer_angle": 60}


def grid(count: int) -> list[Json]:
    """Spheres, boxes and tori that cover the same 16 m square whatever their number."""
    side = math.ceil(math.sqrt(count))
    step = 16 / side
    meshes = [{"type": "sphere", "segments": 24}, {"type": "box"}, {"type": "torus", "segments": 24}]
    return [
        {
            "mesh": meshes[i % 3],
            "position": [(i % side + 0.5) * step - 8, step / 4, (i // side + 0.5) * step - 8],
            "scale": step / 2,
            "material": {"color": [0.2 + 0.1 * (i % 7), 0.3, 0.8 - 0.1 * (i % 5)], "roughness": 0.4},
        }
        for i in range(count)
    ]


def yard(lights: list[Json], objects: int = 64) -> Json:
    """Objects on a floor that fills the view."""
    return {
        "image": {"width": 1920, "height": 1080},
        "camera": {"position": [0, 11, 11], "target": [0, 0, 1], "fov": 45},
        "lights": [{"type": "ambient", "intensity": 0.1}, *lights],
        "objects": [{"mesh": {"type": "plane", "size": 44}, "material": {"color": 0.6}}, *grid(objects)],
    }


def animated_yard(tracks: int) -> Json:
    """Each object has a name and one track."""
    scene = yard([SUN], tracks)
    for i, item in enumerate(scene["objects"][1:]):
        item["name"] = f"item-{i}"
    keys = [[0, [0, 0, 0]], [1, [0, 90, 0]]]
    animation = [{"target": f"/objects/item-{i}/rotation", "keys": keys} for i in range(tracks)]
    return scene | {"time": 0.5, "animation": animation}


def ranged_lights(count: int) -> list[Json]:
    """Their range does not shrink as their number grows, so 1,000 overlap about 15 deep."""
    draw = random.Random(1).uniform
    return [
        {
            "type": "point",
            "position": [draw(-10, 10), draw(0.3, 0.9), draw(-10, 10)],
            "color": [draw(0, 1), draw(0, 1), draw(0, 1)],
            "intensity": 0.2,
            "range": 1.5,
        }
        for _ in range(count)
    ]


def write_copies(model: Path, folder: Path, count: int) -> list[Path]:
    """Copies of a GLB whose first image is a PNG. The image's bytes differ in each, so no cache can share the work."""
    data = model.read_bytes()
    (length,) = struct.unpack_from("<I", data, 12)
    document, buffer = json.loads(data[20 : 20 + length]), data[28 + length :]
    view = document["bufferViews"][document["images"][0]["bufferView"]]
    png = buffer[view["byteOffset"] :][: view["byteLength"]]
    folder.mkdir(exist_ok=True)
    paths = [folder / f"{i:04}.glb" for i in range(count)]
    for path in paths:
        chunk = b"tEXtTitle\0" + path.stem.encode()
        image = png[:-12] + struct.pack(">I", len(chunk) - 4) + chunk + struct.pack(">I", zlib.crc32(chunk)) + png[-12:]
        view.update(byteOffset=len(buffer), byteLength=len(image))
        binary = buffer + image + b"\0" * (-len(image) % 4)
        document["buffers"][0]["byteLength"] = len(binary)
        text = json.dumps(document).encode()
        text += b" " * (-len(text) % 4)
        body = struct.pack("<I4s", len(text), b"JSON") + text + struct.pack("<I4s", len(binary), b"BIN\0") + binary
        path.write_bytes(struct.pack("<4sII", b"glTF", 2, 12 + len(body)) + body)
    return paths


def write_gear(path: Path, corners: int) -> Path:
    """An OBJ file with one face, in which every second corner is concave."""
    angles = np.arange(corners) * (2 * math.pi / corners)
    radii = np.where(np.arange(corners) % 2 == 0, 1, 1 - 20 / corners)
    with path.open("w") as file:
        np.savetxt(file, np.stack([radii * np.cos(angles), radii * np.sin(angles)], axis=1), "v %.9f %.9f 0")
        print("f", *range(1, corners + 1), file=file)
    return path


def write_stl(path: Path, triangles: int) -> Path:
    """A closed, rippled torus in binary STL. `triangles` is a multiple of 2,000."""
    around = 1000
    rings = triangles // (2 * around)
    v = np.arange(around) * (2 * math.pi / around)

    def ring(index: int) -> Any:
        u = index % rings * (2 * math.pi / rings)
        tube = 0.4 + 0.02 * math.sin(20 * u) * np.sin(12 * v)
        reach = 1 + tube * np.cos(v)
        return np.stack([reach * math.cos(u), reach * math.sin(u), tube * np.sin(v)], axis=1)

    records = np.zeros(2 * around, [("normal", "<f4", 3), ("corners", "<f4", (3, 3)), ("attribute", "<u2")])
    with path.open("wb") as file:
        file.write(struct.pack("<80xI", triangles))
        for index in range(rings):
            a, b = ring(index), ring(index + 1)
            c, d = np.roll(b, -1, axis=0), np.roll(a, -1, axis=0)
            corners = np.stack([a, b, c, a, c, d], axis=1).reshape(-1, 3, 3)
            normals = np.cross(corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0])
            records["normal"] = normals / np.linalg.norm(normals, axis=1, keepdims=True)
            records["corners"] = corners
            file.write(records.tobytes())
    return path
