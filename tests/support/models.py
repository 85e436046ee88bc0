"""Writes small OBJ, STL, PLY, 3MF, OFF, 3DS, Collada and FBX files, and looks at models."""

import io
import struct
import zipfile
from typing import Any

import numpy as np
from PIL import Image

from support.program import Scene, Tintype
from support.scenes import flat_view

SQUARE = np.array([[-0.5, -0.5, 0], [0.5, -0.5, 0], [0.5, 0.5, 0], [-0.5, 0.5, 0]])
SQUARE_UVS = np.array([[0, 0], [1, 0], [1, 1], [0, 1]])
HALVES = [[0, 1, 2], [0, 2, 3]]
SWATCHES = np.array([[[255, 0, 0], [0, 255, 0]], [[0, 0, 255], [200, 150, 100]]])

# No two of its faces or edges are alike.
WEDGE = np.array([[0, 0, 0], [1, 0, 0.125], [0.25, 0.75, 0], [0.375, 0.25, 0.875]])
WEDGE_FACES = [[0, 2, 1], [0, 1, 3], [1, 2, 3], [2, 0, 3]]


def model_view(name: str, size: int = 16, **more: Any) -> Scene:
    """flat_view() of a model, lit so that a surface shows about its own colour."""
    return flat_view([{"model": name} | more], size, lights=[{"type": "ambient"}])


def look(tintype: Tintype, name: str, content: Any, *arguments: Any, **more: Any) -> np.ndarray:
    tintype.write(name, content)
    return tintype.render(model_view(name, **more), *arguments)


def covered(tintype: Tintype, name: str, content: Any, **more: Any) -> np.ndarray:
    return look(tintype, name, content, "--background", "transparent", **more)[..., 3] > 0


def rectangle(left: float, bottom: float, right: float, top: float) -> np.ndarray:
    """The pixels of model_view() whose centres lie in it."""
    steps = (np.arange(16) + 0.5) / 16 - 0.5
    x, y = np.meshgrid(steps, -steps)
    return (x > left) & (x < right) & (y > bottom) & (y < top)


def thumbnail(tintype: Tintype, name: str, content: Any) -> np.ndarray:
    return tintype.render(tintype.write(name, content), "--size", "48x48", "--samples", 1)


def refusal(tintype: Tintype, name: str, content: Any, *arguments: Any) -> str:
    """The message for a bad model, which must name it and leave no image."""
    tintype.write(name, content)
    message = tintype.error(name, "-o", "refused.png", *arguments)
    assert name in message
    assert not (tintype.folder / "refused.png").exists()
    return message


def words(values: Any) -> str:
    return " ".join(str(value) for value in np.ravel(values).tolist())


def obj(points: Any, faces: Any, start: str = "") -> str:
    lines = [f"v {words(point)}" for point in points] + [f"f {words(np.add(face, 1))}" for face in faces]
    return start + "\n".join(lines) + "\n"


def textured_obj(library: str = "a.mtl", material: str = "paint") -> str:
    uvs = "".join(f"vt {words(uv)}\n" for uv in SQUARE_UVS)
    return obj(SQUARE, [], f"mtllib {library}\n") + uvs + f"vn 0 0 1\nusemtl {material}\nf 1/1/1 2/2/1 3/3/1 4/4/1\n"


def ascii_stl(points: Any, faces: Any) -> str:
    corners = ("".join(f"  vertex {words(points[i])}\n" for i in face) for face in faces)
    facets = "".join(f"facet normal 0 0 0\n outer loop\n{text} endloop\nendfacet\n" for text in corners)
    return f"solid part\n{facets}endsolid part\n"


def binary_stl(points: Any, faces: Any, header: bytes = b"", spare: Any = None) -> bytes:
    facets = (
        struct.pack("<12fH", 0, 0, 0, *np.asarray(points)[face].ravel(), spare[i] if spare else 0)
        for i, face in enumerate(faces)
    )
    return header.ljust(80) + struct.pack("<I", len(faces)) + b"".join(facets)


def ply(points: Any, faces: Any, form: str = "ascii", kind: str = "float", colors: Any = None) -> bytes:
    header = ["ply", f"format {form} 1.0", f"element vertex {len(points)}"]
    header += [f"property {kind} {axis}" for axis in "xyz"]
    header += [f"property uchar {name}" for name in ["red", "green", "blue"] if colors is not None]
    header += [f"element face {len(faces)}", "property list uchar int vertex_indices", "end_header\n"]
    rows = [("3" + kind[0], [*point]) for point in np.asarray(points, float).tolist()]
    if colors is not None:
        rows = [(layout + "3B", row + list(color)) for (layout, row), color in zip(rows, colors, strict=True)]
    rows += [(f"B{len(face)}i", [len(face), *face]) for face in faces]
    order = ">" if "big" in form else "<"
    return "\n".join(header).encode() + b"".join(
        (" ".join(map(str, row)) + "\n").encode() if form == "ascii" else struct.pack(order + layout, *row)
        for layout, row in rows
    )


def mesh_3mf(points: Any, faces: Any, triangle_extras: Any = None) -> str:
    vertices = "".join(f'<vertex x="{x}" y="{y}" z="{z}"/>' for x, y, z in points)
    triangles = "".join(
        f'<triangle v1="{a}" v2="{b}" v3="{c}" {triangle_extras[i] if triangle_extras else ""}/>'
        for i, (a, b, c) in enumerate(faces)
    )
    return f"<mesh><vertices>{vertices}</vertices><triangles>{triangles}</triangles></mesh>"


def part_3mf(resources: str, build: str = '<item objectid="1"/>', unit: str = "meter") -> str:
    return f"""<?xml version="1.0" encoding="UTF-8"?>
<model unit="{unit}" xmlns="http://schemas.microsoft.com/3dmanufacturing/core/2015/02"
  xmlns:m="http://schemas.microsoft.com/3dmanufacturing/material/2015/02"
  xmlns:p="http://schemas.microsoft.com/3dmanufacturing/production/2015/06">
<resources>{resources}</resources><build>{build}</build></model>"""


def zipped(files: dict[str, Any]) -> bytes:
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return file.getvalue()


def encoded(pixels: Any, kind: str = "PNG", **options: Any) -> bytes:
    file = io.BytesIO()
    Image.fromarray(np.asarray(pixels, np.uint8)).save(file, kind, **options)
    return file.getvalue()


def package_3mf(part: str, others: dict[str, Any] | None = None) -> bytes:
    relationships = """<Relationships xmlns="http://schemas.openxmlformats.org/package/2006/relationships">
<Relationship Id="a" Target="/3D/3dmodel.model" Type="http://schemas.microsoft.com/3dmanufacturing/2013/01/3dmodel"/>
</Relationships>"""
    return zipped({"_rels/.rels": relationships, "3D/3dmodel.model": part} | (others or {}))


def z_up(points: Any) -> np.ndarray:
    """The same points in a space whose +Z is our +Y."""
    return np.asarray(points) @ [[1, 0, 0], [0, 0, 1], [0, -1, 0]]


def three_mf(points: Any, faces: Any, unit: str = "meter") -> bytes:
    return package_3mf(part_3mf(f'<object id="1">{mesh_3mf(z_up(points), faces)}</object>', unit=unit))


def collada_source(name: str, values: Any, parameters: Any, kind: str = "float") -> str:
    array = "Name_array" if kind == "name" else "float_array"
    size = np.size(values)
    stride = len(parameters) * (16 if kind == "float4x4" else 1)
    listed = "".join(f'<param name="{parameter}" type="{kind}"/>' for parameter in parameters)
    return f"""<source id="{name}"><{array} id="{name}-array" count="{size}">{words(values)}</{array}>
<technique_common><accessor source="#{name}-array" count="{size // stride}" stride="{stride}">{listed}</accessor>
</technique_common></source>"""


COLLADA_GREY = """<phong><diffuse><color>0.5 0.5 0.5 1</color></diffuse>
<shininess><float>30</float></shininess></phong>"""
COLLADA_INSTANCE = """<instance_geometry url="#shape"><bind_material><technique_common>
<instance_material symbol="paint" target="#paint"/></technique_common></bind_material></instance_geometry>"""


def collada(
    points: Any,
    faces: Any,
    shading: str = COLLADA_GREY,
    asset: str = "",
    nodes: str = f'<node id="node">{COLLADA_INSTANCE}</node>',
    image: str = "<init_from>unused.png</init_from>",
    libraries: str = "",
) -> str:
    return f"""<?xml version="1.0" encoding="utf-8"?>
<COLLADA xmlns="http://www.collada.org/2005/11/COLLADASchema" version="1.4.1"><asset>{asset}</asset>
<library_images><image id="image">{image}</image></library_images>
<library_effects><effect id="effect"><profile_COMMON>
<newparam sid="surface"><surface type="2D"><init_from>image</init_from></surface></newparam>
<newparam sid="sampler"><sampler2D><source>surface</source></sampler2D></newparam>
<technique sid="common">{shading}</technique></profile_COMMON></effect></library_effects>
<library_materials><material id="paint"><instance_effect url="#effect"/></material></library_materials>
<library_geometries><geometry id="shape"><mesh>
{collada_source("points", points, "XYZ")}{collada_source("uvs", SQUARE_UVS, "ST")}
<vertices id="vertices"><input semantic="POSITION" source="#points"/></vertices>
<polylist count="{len(faces)}" material="paint"><input semantic="VERTEX" source="#vertices" offset="0"/>
<input semantic="TEXCOORD" source="#uvs" offset="0" set="0"/>
<vcount>{words([len(face) for face in faces])}</vcount><p>{words(faces)}</p></polylist>
</mesh></geometry></library_geometries>{libraries}
<library_visual_scenes><visual_scene id="scene">{nodes}</visual_scene></library_visual_scenes>
<scene><instance_visual_scene url="#scene"/></scene></COLLADA>
"""


def off(points: Any, faces: Any) -> str:
    rows = [*points, *([len(face), *face] for face in faces)]
    return f"OFF\n{len(points)} {len(faces)} 0\n" + "".join(words(row) + "\n" for row in rows)


def three_ds(points: Any, faces: Any) -> bytes:
    def chunk(number: int, body: bytes) -> bytes:
        return struct.pack("<HI", number, 6 + len(body)) + body

    vertices = chunk(0x4110, struct.pack("<H", len(points)) + z_up(points).astype("<f4").tobytes())
    triangles = chunk(0x4120, struct.pack("<H", len(faces)) + b"".join(struct.pack("<4H", *face, 0) for face in faces))
    return chunk(0x4D4D, chunk(0x3D3D, chunk(0x4000, b"shape\0" + chunk(0x4100, vertices + triangles))))


def fbx_array(name: str, values: Any) -> str:
    return f"{name}: *{np.size(values)} {{\na: {words(values).replace(' ', ',')}\n}}"


def fbx(
    points: Any,
    faces: Any,
    material: str = 'P: "DiffuseColor", "Color", "", "A",0.5,0.5,0.5\nP: "ShininessExponent", "Number", "", "A",25',
    settings: str = 'P: "UnitScaleFactor", "double", "Number", "",100',
    node: str = "",
    objects: str = "",
    connections: str = "",
) -> str:
    """ASCII FBX 7.4. The mesh is object 1, its node 2 and its material 3."""
    corners = [index if i + 1 < len(face) else ~index for face in faces for i, index in enumerate(face)]
    return f"""; FBX 7.4.0 project file
FBXHeaderExtension: {{\nFBXHeaderVersion: 1003\nFBXVersion: 7400\n}}
GlobalSettings: {{\nVersion: 1000\nProperties70: {{\n{settings}\n}}\n}}
Objects: {{
Geometry: 1, "Geometry::shape", "Mesh" {{
{fbx_array("Vertices", points)}
{fbx_array("PolygonVertexIndex", corners)}
LayerElementUV: 0 {{\nName: "map"\nMappingInformationType: "ByVertice"\nReferenceInformationType: "Direct"
{fbx_array("UV", SQUARE_UVS)}\n}}
LayerElementMaterial: 0 {{\nMappingInformationType: "AllSame"\nReferenceInformationType: "IndexToDirect"
{fbx_array("Materials", [0])}\n}}
Layer: 0 {{
LayerElement: {{\nType: "LayerElementUV"\nTypedIndex: 0\n}}
LayerElement: {{\nType: "LayerElementMaterial"\nTypedIndex: 0\n}}
}}
}}
Model: 2, "Model::node", "Mesh" {{\nVersion: 232\nProperties70: {{\n{node}\n}}\n}}
Material: 3, "Material::paint", "" {{\nShadingModel: "phong"\nProperties70: {{\n{material}\n}}\n}}
{objects}
}}
Connections: {{\nC: "OO",2,0\nC: "OO",1,2\nC: "OO",3,2\n{connections}\n}}
"""


# For each kind of file: its name, and what writes it from points and faces.
WRITERS: dict[str, Any] = {
    "a.obj": obj,
    "ascii.stl": ascii_stl,
    "binary.stl": binary_stl,
    "ascii.ply": ply,
    "little.ply": lambda points, faces: ply(points, faces, "binary_little_endian"),
    "big.ply": lambda points, faces: ply(points, faces, "binary_big_endian", "double"),
    "a.3mf": three_mf,
    "a.off": off,
    "a.dae": collada,
    "a.fbx": fbx,
}
