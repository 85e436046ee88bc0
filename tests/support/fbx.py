"""Writes FBX scenes, as text or in binary."""

import struct
import zlib
from typing import Any

import numpy as np

from support.models import words

SECOND = 46_186_158_000
Record = tuple[str, list[Any], list[Any]]


def record(name: str, *values: Any, **children: Any) -> Record:
    return name, list(values), [(key, [value], []) for key, value in children.items()]


def properties(values: dict[str, Any]) -> Record:
    rows = [record("P", name, "", "", "", *np.atleast_1d(value).tolist()) for name, value in values.items()]
    return "Properties70", [], rows


class Fbx:
    """Its unit is the metre. Each method returns the new object's id. The root's is 0."""

    def __init__(self, program: str = "") -> None:
        self.program = program
        self.objects: list[Record] = []
        self.connections: list[Record] = []

    def add(self, kind: str, subtype: str, parent: Any, values: dict[str, Any] | None = None, **children: Any) -> int:
        """`parent` is an id, or an id and one of its properties."""
        number = 2**40 + len(self.objects)
        self.objects.append(record(kind, number, (kind, subtype.lower() or "thing"), subtype, **children))
        self.objects[-1][2].append(properties(values or {}))
        if parent is not None:
            self.connect(number, parent)
        return number

    def connect(self, child: int, parent: Any) -> None:
        link = record("C", "OP", child, *parent) if isinstance(parent, tuple) else record("C", "OO", child, parent)
        self.connections.append(link)

    def node(self, parent: int = 0, subtype: str = "Null", **values: Any) -> int:
        return self.add("Model", subtype, parent, {name.replace("_", " "): value for name, value in values.items()})

    def mesh(self, node: int, points: Any, faces: Any) -> int:
        corners = [index if i + 1 < len(face) else ~index for face in faces for i, index in enumerate(face)]
        arrays = {"Vertices": np.ravel(points).astype("f8"), "PolygonVertexIndex": np.array(corners, "i4")}
        return self.add("Geometry", "Mesh", node, **arrays)

    def cluster(self, skin: int, bone: int, weights: Any, bone_bound: Any, mesh_bound: Any) -> None:
        matrices = {"Transform": np.linalg.inv(bone_bound) @ mesh_bound, "TransformLink": bone_bound}
        arrays = {name: np.asarray(matrix, "f8").T.ravel() for name, matrix in matrices.items()}
        arrays |= {"Indexes": np.arange(len(weights), dtype="i4"), "Weights": np.asarray(weights, "f8")}
        self.connect(bone, self.add("Deformer", "Cluster", skin, **arrays))

    def clip(self, **values: Any) -> int:
        return self.add("AnimationStack", "", None, values)

    def layer(self, clip: int | None = None, **values: Any) -> int:
        return self.add("AnimationLayer", "", clip or self.clip(), values)

    def animate(self, layer: int, target: tuple[int, str], keys: dict[float, Any], attributes: Any = None) -> None:
        """`attributes` is the flags and the four 32-bit values that all keys share."""
        node = self.add("AnimationCurveNode", "", layer)
        self.connect(node, target)
        for axis, values in zip("XYZ", np.array(list(keys.values()), "f4").reshape(len(keys), -1).T, strict=False):
            arrays = {"KeyTime": (np.array(list(keys)) * SECOND).astype("i8"), "KeyValueFloat": values}
            if attributes:
                arrays["KeyAttrFlags"] = np.array(attributes[:1], "i4")
                arrays["KeyAttrDataFloat"] = np.frombuffer(attributes[1], "f4")
                arrays["KeyAttrRefCount"] = np.array([len(keys)], "i4")
            self.add("AnimationCurve", "", (node, f"d|{axis}"), **arrays)

    def records(self, version: int) -> list[Record]:
        info = ("SceneInfo", [], [properties({"LastSaved|ApplicationName": self.program})])
        return [
            ("FBXHeaderExtension", [], [record("FBXVersion", version), info]),
            ("GlobalSettings", [], [properties({"UnitScaleFactor": 100.0})]),
            ("Objects", [], self.objects),
            ("Connections", [], self.connections),
        ]

    def text(self, version: int = 7400) -> str:
        return "".join(map(as_text, self.records(version)))

    def binary(self, version: int = 7400, order: str = "<") -> bytes:
        data = b"Kaydara FBX Binary  \0\x1a" + struct.pack(order + "?I", order == ">", version)
        return append_binary(data, self.records(version), order + ("3QB" if version >= 7500 else "3IB"))


def as_text(item: Record) -> str:
    name, values, children = item

    def written(value: Any) -> str:
        if isinstance(value, np.ndarray):
            numbers = value.view("i4") if name == "KeyAttrDataFloat" else value
            return f"*{value.size} {{\na: {words(numbers).replace(' ', ',')}\n}}"
        return (
            f'"{"::".join(value)}"'
            if isinstance(value, tuple)
            else f'"{value}"'
            if isinstance(value, str)
            else str(value)
        )

    block = " {\n" + "".join(map(as_text, children)) + "}" if children else ""
    return f"{name}: {', '.join(map(written, values))}{block}\n"


def binary_value(value: Any, order: str) -> bytes:
    if isinstance(value, np.ndarray):
        data = zlib.compress(value.astype(value.dtype.newbyteorder(order)).tobytes())
        kind = {"f8": b"d", "f4": b"f", "i4": b"i", "i8": b"l"}[value.dtype.str[1:]]
        return kind + struct.pack(order + "3I", value.size, 1, len(data)) + data
    if isinstance(value, tuple | str):
        text = (value if isinstance(value, str) else "\0\1".join(value[::-1])).encode()
        return b"S" + struct.pack(order + "I", len(text)) + text
    return b"L" + struct.pack(order + "q", value) if isinstance(value, int) else b"D" + struct.pack(order + "d", value)


def append_binary(data: bytes, records: list[Record], header: str) -> bytes:
    size = struct.calcsize(header)
    for name, values, children in records:
        start = len(data)
        body = b"".join(binary_value(value, header[0]) for value in values)
        data += bytes(size) + name.encode() + body
        data = append_binary(data, children, header) if children else data
        data = data[:start] + struct.pack(header, len(data), len(values), len(body), len(name)) + data[start + size :]
    return data + bytes(size)
