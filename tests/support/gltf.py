"""Builds small glTF files."""

import base64
import io
import json
import struct
from typing import Any

import numpy as np
from PIL import Image

COMPONENT_TYPES = {"int8": 5120, "uint8": 5121, "int16": 5122, "uint16": 5123, "uint32": 5125, "float32": 5126}
QUAD = [[-0.5, -0.5, 0], [0.5, -0.5, 0], [0.5, 0.5, 0], [-0.5, 0.5, 0]]
QUAD_UVS = [[0, 1], [1, 1], [1, 0], [0, 0]]


class Gltf:
    def __init__(self) -> None:
        self.json: dict[str, Any] = {"asset": {"version": "2.0"}}
        self.data = b""

    def add(self, table: str, entry: Any) -> int:
        self.json.setdefault(table, []).append(entry)
        return len(self.json[table]) - 1

    def view(self, data: bytes, **more: Any) -> int:
        offset = len(self.data)
        self.data += data + bytes(-len(data) % 4)
        return self.add("bufferViews", {"buffer": 0, "byteOffset": offset, "byteLength": len(data)} | more)

    def accessor(self, values: Any, dtype: str = "float32", **more: Any) -> int:
        array = np.asarray(values, dtype)
        kind = {1: "SCALAR", 2: "VEC2", 3: "VEC3", 4: "VEC4", 16: "MAT4"}[array.size // len(array)]
        entry = {"componentType": COMPONENT_TYPES[dtype], "count": len(array), "type": kind}
        return self.add("accessors", entry | {"bufferView": self.view(array.tobytes())} | more)

    def texture(self, pixels: Any, **sampler: Any) -> dict[str, Any]:
        file = io.BytesIO()
        Image.fromarray(np.asarray(pixels, np.uint8)).save(file, "PNG")
        image = self.add("images", {"bufferView": self.view(file.getvalue()), "mimeType": "image/png"})
        return {"index": self.add("textures", {"source": image, "sampler": self.add("samplers", sampler)})}

    def quad(self, material: Any = None, **attributes: int) -> dict[str, Any]:
        """A primitive: the unit square, facing +Z."""
        own = {"POSITION": QUAD, "NORMAL": [[0, 0, 1]] * 4, "TEXCOORD_0": QUAD_UVS}
        primitive = {
            "attributes": {name: self.accessor(values) for name, values in own.items()} | attributes,
            "indices": self.accessor([0, 1, 2, 0, 2, 3], "uint16"),
        }
        return primitive if material is None else primitive | {"material": self.add("materials", material)}

    def node(self, *primitives: Any, **more: Any) -> int:
        mesh = {"mesh": self.add("meshes", {"primitives": list(primitives)})} if primitives else {}
        return self.add("nodes", mesh | more)

    def embedded(self) -> dict[str, Any]:
        uri = "data:application/octet-stream;base64," + base64.b64encode(self.data).decode()
        return self.json | {"buffers": [{"byteLength": len(self.data), "uri": uri}]}

    def glb(self) -> bytes:
        text = json.dumps(self.json | {"buffers": [{"byteLength": len(self.data)}]}).encode()
        text += b" " * (-len(text) % 4)
        chunks = (
            struct.pack("<I4s", len(text), b"JSON") + text + struct.pack("<I4s", len(self.data), b"BIN") + self.data
        )
        return struct.pack("<4sII", b"glTF", 2, 12 + len(chunks)) + chunks


def unlit_material(color: Any = (1, 1, 1, 1), **core: Any) -> dict[str, Any]:
    return {"pbrMetallicRoughness": {"baseColorFactor": list(color)} | core, "extensions": {"KHR_materials_unlit": {}}}
