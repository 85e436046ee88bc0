"""Every format but glTF. A model must look like the same triangles and material written out in a scene."""

import base64
from typing import Any

import numpy as np
import pytest
from support import models
from support.models import HALVES, SQUARE, SQUARE_UVS, SWATCHES, WEDGE, WEDGE_FACES, covered, look, rectangle, z_up
from support.program import Tintype
from support.scenes import assert_levels, flat_points, flat_view, quad, to_linear, unit

LIGHTS = [{"type": "directional", "direction": [-0.3, -0.2, -1], "intensity": 0.6}, {"type": "ambient", "color": 0.2}]


def lit(tintype: Tintype, item: dict[str, Any], warns: bool = False) -> np.ndarray:
    return tintype.render(flat_view([item], lights=LIGHTS, background=0.1), warns=warns)


def assert_looks_like(
    tintype: Tintype, name: str, content: Any, material: dict[str, Any], within: float = 1, warns: bool = False
) -> None:
    tintype.write(name, content)
    assert_levels(lit(tintype, {"model": name}, warns), lit(tintype, quad(material)), within)


def triangles(points: Any, faces: Any, **more: Any) -> dict[str, Any]:
    return {"type": "triangles", "positions": points, "indices": np.ravel(faces)} | more


@pytest.mark.parametrize("name", models.WRITERS)
def test_a_solid_without_normals_has_flat_faces(tintype: Tintype, name: str) -> None:
    points = WEDGE - 0.4
    corners = points[WEDGE_FACES]
    normals = np.repeat(unit(np.cross(corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0])), 3, 0)
    expected = {"mesh": triangles(corners.reshape(-1, 3), range(12), normals=normals), "material": {"color": 0.5}}
    tintype.write(name, models.WRITERS[name](points, WEDGE_FACES))
    assert_levels(lit(tintype, {"model": name}), lit(tintype, expected))


@pytest.mark.parametrize("name", models.WRITERS)
def test_faces_show_from_behind(tintype: Tintype, name: str) -> None:
    assert covered(tintype, name, models.WRITERS[name](SQUARE, HALVES), rotation=[0, 180, 0]).all()


@pytest.mark.parametrize("name", ["a.obj", "ascii.ply"])
@pytest.mark.parametrize("step", [1, -1])
def test_concave_polygons(tintype: Tintype, name: str, step: int) -> None:
    outline = [[2, 2], [1, 2], [1, -1], [-1, -1], [-1, 2], [-2, 2], [-2, -2], [0, -2], [2, -2]]
    points = [[x / 4, y / 4, 0] for x, y in outline]
    shown = covered(tintype, name, models.WRITERS[name](points, [list(range(9))[::step]]))
    assert (shown == ~rectangle(-0.25, -0.25, 0.25, 0.5)).all()


@pytest.mark.parametrize(
    ("statements", "material"),
    [
        ("Kd 0.8 0.3 0.1", {"color": [0.8, 0.3, 0.1]}),
        ("Kd 0.3\nKs 1 1 1\nNs 160", {"color": 0.3, "roughness": 1 / 3}),
        ("Kd 0.3 0.3 0.3\nKs 0 0 0\nNs 160", {"color": 0.3, "roughness": 1}),
        ("Kd 1 0.5 0\nNs 900\nPr 0.7\nPm 1", {"color": [1, 0.5, 0], "roughness": 0.7, "metallic": 1}),
        ("Kd 0 0 0\nKe 0.1 0.6 0.2", {"color": 0, "emissive": [0.1, 0.6, 0.2]}),
        ("Kd 1 0 0\nd 0.25", {"color": [1, 0, 0], "opacity": 0.25}),
        ("Kd 1 0 0\nTr 0.25", {"color": [1, 0, 0], "opacity": 0.75}),
        ("Kd 0.5 0.5 1\nmap_Kd t.png", {"color": [0.5, 0.5, 1], "texture": "t.png"}),
        ("Kd 0 0 0\nmap_Kd t.png", {"texture": "t.png"}),
        (
            "map_Kd -s 2 3 1 -o 0.25 0.5 -clamp on t.png",
            {"texture": {"type": "image", "file": "t.png", "scale": [2, 3], "offset": [0.25, 0.5], "wrap": "clamp"}},
        ),
        ("Kd 0 0 0\nmap_Ke t.png", {"color": 0, "emissive": 1, "emissive_map": "t.png"}),
        ("norm normal.png", {"color": 0.5, "normal_map": "normal.png"}),
        ("map_Bump -bm 0.5 normal.png", {"color": 0.5, "normal_map": "normal.png", "normal_scale": 0.5}),
        ("map_Kd t.png\nmap_d grey.png", {"texture": "t.png", "opacity": 0.4}),
        ("map_Pr grey.png\nmap_Pm grey.png", {"color": 0.5, "roughness": 0.4, "metallic": 0.4}),
    ],
)
def test_mtl_materials(tintype: Tintype, statements: str, material: dict[str, Any]) -> None:
    tintype.write("t.png", SWATCHES)
    tintype.write("normal.png", np.full((1, 1, 3), [190, 90, 230]))
    tintype.write("grey.png", np.full((1, 1), 102))
    tintype.write("a.mtl", f"newmtl unused\nmap_Kd absent.png\nnewmtl paint\n{statements}\n")
    assert_looks_like(tintype, "a.obj", models.textured_obj(), material)


def test_obj_materials_from_two_libraries_with_relative_indices(tintype: Tintype) -> None:
    tintype.write("a.mtl", "newmtl left\nKd 0 0 0\nKe 1 0 0\n")
    tintype.write("b.mtl", "newmtl Material #2\nKd 0 0 0\nKe 0 0 1\n")
    text = "mtllib a.mtl b.mtl\n"
    for name, x in [("left", -0.5), ("Material #2", 0.5)]:
        text += models.obj(np.add(SQUARE, [x, 0, 0]), []) + f"usemtl {name}\nf -4 -3 -2 -1\n"
    tintype.write("a.obj", text)
    image = tintype.render(flat_view([{"model": "a.obj"}], lights=[]))
    assert_levels(image[:, :8], [255, 0, 0])
    assert_levels(image[:, 8:], [0, 0, 255])


def test_an_unknown_obj_material_is_a_warning(tintype: Tintype) -> None:
    tintype.write("a.mtl", "newmtl other\n")
    err = tintype.run("render", tintype.write("a.obj", models.textured_obj()), "--size", "8x8").err
    assert 'a.obj:11: warning: no library has the material "paint"' in err


def test_obj_smoothing_groups(tintype: Tintype) -> None:
    roof = [[x, y, -abs(x)] for y in (-0.5, 0.5) for x in (-0.5, 0, 0.5)]
    faces = [[0, 1, 4], [0, 4, 3], [1, 2, 5], [1, 5, 4]]
    smooth = triangles(roof, faces, normals=unit([[-1, 0, 1], [0, 0, 1], [1, 0, 1]] * 2))
    tintype.write("a.obj", models.obj(roof, faces, "s 1\n"))
    assert_levels(lit(tintype, {"model": "a.obj"}), lit(tintype, {"mesh": smooth, "material": {"color": 0.5}}))


def test_obj_lines(tintype: Tintype) -> None:
    text = models.obj([[-1, 1 / 32, 0], [1 / 32, 1 / 32, 0], [1 / 32, -1, 0]], []) + "l 1 2 3\n"
    shown = covered(tintype, "a.obj", text)
    shown[7, 8] = False  # Drivers differ on the pixel where two lines meet.
    assert (shown == rectangle(-1, 0, 0, 1 / 16) | rectangle(0, -1, 1 / 16, 0)).all()


COLOR = [200, 100, 50]


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.ply", models.ply(SQUARE, HALVES, colors=[COLOR] * 4)),
        ("b.ply", models.ply(SQUARE, HALVES, "binary_big_endian", colors=[COLOR] * 4)),
        ("a.obj", models.obj(np.hstack([SQUARE, np.tile(COLOR, (4, 1)) / 255]), HALVES)),
        ("b.obj", models.obj(np.hstack([SQUARE, np.tile(COLOR, (4, 1))]), HALVES)),
        ("a.stl", models.binary_stl(SQUARE, HALVES, b"COLOR=" + bytes([*COLOR, 255]), [0x8000] * 2)),
    ],
    ids=lambda value: value if len(value) < 9 else "",
)
def test_vertex_colors_are_srgb(tintype: Tintype, name: str, content: Any) -> None:
    assert_looks_like(tintype, name, content, {"color": to_linear(COLOR)})


def test_stl_facet_colors(tintype: Tintype) -> None:
    image = look(tintype, "a.stl", models.binary_stl(SQUARE, HALVES, b"COLOR=\0\0\0\0", [31, 31 << 10]))
    assert [image[12, 12, :3].argmax(), image[3, 3, :3].argmax()] == [0, 2]


@pytest.mark.parametrize("form", ["ascii", "binary_little_endian"])
def test_point_clouds(tintype: Tintype, form: str) -> None:
    points = [flat_points(16)[3, 4], [np.nan] * 3, flat_points(16)[12, 10]]
    expected = np.zeros((16, 16, 3))
    expected[2:5, 3:6], expected[11:14, 9:12] = COLOR, [0, 255, 0]
    assert_levels(look(tintype, "a.ply", models.ply(points, [], form, colors=[COLOR, COLOR, [0, 255, 0]])), expected)


def test_ply_texture_with_coordinates_on_faces(tintype: Tintype) -> None:
    tintype.write("t.png", SWATCHES)
    text = (
        models.ply(SQUARE, [[0, 1, 2, 3]])
        .decode()
        .replace("element vertex", "comment TextureFile t.png\nelement vertex")
    )
    text = text.replace("end_header", "property list uchar float texcoord\nend_header")
    assert_looks_like(tintype, "a.ply", f"{text.rstrip()} 8 {models.words(SQUARE_UVS)}\n", {"texture": "t.png"})


@pytest.mark.parametrize(("unit_name", "metres"), [("millimeter", 0.001), ("inch", 0.0254)])
def test_3mf_units(tintype: Tintype, unit_name: str, metres: float) -> None:
    content = models.three_mf((SQUARE / 2 + [0, 0.25, 0]) / metres, HALVES, unit_name)
    assert (covered(tintype, "a.3mf", content) == rectangle(-0.25, 0, 0.25, 0.5)).all()


def test_3mf_components_in_another_part(tintype: Tintype) -> None:
    other = models.part_3mf(f'<object id="1">{models.mesh_3mf(z_up(SQUARE), HALVES)}</object>', "")
    component = '<component p:path="/3D/Objects/b.model" objectid="1" transform="0.25 0 0 0 1 0 0 0 0.5 0.125 0 0"/>'
    build = '<item objectid="1" transform="1 0 0 0 1 0 0 0 1 0 0 -0.25"/>'
    part = models.part_3mf(f'<object id="1"><components>{component}</components></object>', build)
    shown = covered(tintype, "a.3mf", models.package_3mf(part, {"3D/Objects/b.model": other}))
    assert (shown == rectangle(0, -0.5, 0.25, 0)).all()


def painted_3mf(resources: str, extras: Any = None, others: Any = None) -> bytes:
    mesh = models.mesh_3mf(z_up(SQUARE), HALVES, extras)
    return models.package_3mf(models.part_3mf(f'{resources}<object id="1" pid="2" pindex="1">{mesh}</object>'), others)


def test_3mf_colors_and_textures(tintype: Tintype) -> None:
    bases = '<basematerials id="2"><base displaycolor="#000000"/><base displaycolor="#C8643266"/></basematerials>'
    assert_looks_like(tintype, "a.3mf", painted_3mf(bases), {"color": "#c86432", "opacity": 0.4})

    colors = '<m:colorgroup id="2"><m:color color="#0000FF"/><m:color color="#FF0000"/></m:colorgroup>'
    image = look(tintype, "a.3mf", painted_3mf(colors, ["", 'pid="2" p1="0"']))
    assert [image[12, 12, :3].argmax(), image[3, 3, :3].argmax()] == [0, 2]

    uvs = "".join(f'<m:tex2coord u="{u}" v="{v}"/>' for u, v in SQUARE_UVS)
    texture = f'<m:texture2d id="3" path="/3D/t.png"/><m:texture2dgroup id="2" texid="3">{uvs}</m:texture2dgroup>'
    corners = [f'pid="2" p1="{a}" p2="{b}" p3="{c}"' for a, b, c in HALVES]
    content = painted_3mf(texture, corners, {"3D/t.png": tintype.write("t.png", SWATCHES).read_bytes()})
    assert_looks_like(tintype, "a.3mf", content, {"texture": "t.png"})


def test_collada_units_up_axis_and_hierarchy(tintype: Tintype) -> None:
    inner = f'<node id="b"><scale>25 1 50</scale>{models.COLLADA_INSTANCE}</node>'
    content = models.collada(
        z_up(SQUARE),
        HALVES,
        asset='<unit meter="0.01"/><up_axis>Z_UP</up_axis>',
        nodes=f'<node id="a"><translate>12.5 0 -25</translate>{inner}</node>',
    )
    assert (covered(tintype, "a.dae", content) == rectangle(0, -0.5, 0.25, 0)).all()


def test_collada_materials(tintype: Tintype) -> None:
    phong = """<phong><emission><color>0 0.2 0 1</color></emission><diffuse><color> 0.8 0.3 0.1 1 </color></diffuse>
        <shininess><float>160</float></shininess><transparent><color>1 1 1 0.5</color></transparent></phong>"""
    expected = {"color": [0.8, 0.3, 0.1], "emissive": [0, 0.2, 0], "roughness": 1 / 3, "opacity": 0.5}
    assert_looks_like(tintype, "a.dae", models.collada(SQUARE, HALVES, phong), expected)

    constant = "<constant><emission><color>0.8 0.3 0.1 1</color></emission></constant>"
    expected = {"type": "unlit", "color": [0.8, 0.3, 0.1]}
    assert_looks_like(tintype, "a.dae", models.collada(SQUARE, HALVES, constant), expected)

    tintype.write("my t.png", SWATCHES)
    lambert = '<lambert><diffuse><texture texture="sampler" texcoord="uv"/></diffuse></lambert>'
    content = models.collada(SQUARE, HALVES, lambert, image="<init_from>file:///C:/art/my%20t.png</init_from>")
    assert_looks_like(tintype, "a.dae", content, {"texture": "my t.png", "roughness": 1}, warns=True)


def test_collada_skin_follows_its_joint(tintype: Tintype) -> None:
    skin = f"""<library_controllers><controller id="skin"><skin source="#shape">
        {models.collada_source("joints", ["bone"], ["JOINT"], "name")}
        {models.collada_source("binds", np.eye(4), ["TRANSFORM"], "float4x4")}
        {models.collada_source("weights", [1], ["WEIGHT"])}
        <joints><input semantic="JOINT" source="#joints"/><input semantic="INV_BIND_MATRIX" source="#binds"/></joints>
        <vertex_weights count="4"><input semantic="JOINT" source="#joints" offset="0"/>
        <input semantic="WEIGHT" source="#weights" offset="1"/><vcount>0 0 1 1</vcount><v>0 0 0 0</v></vertex_weights>
        </skin></controller></library_controllers>"""
    nodes = """<node id="bone" sid="bone" type="JOINT"><translate>0 -0.75 0</translate></node>
        <node id="body"><instance_controller url="#skin"><skeleton>#bone</skeleton></instance_controller></node>"""
    shown = covered(tintype, "a.dae", models.collada(SQUARE, HALVES, nodes=nodes, libraries=skin))
    assert (shown == rectangle(-0.5, -0.5, 0.5, -0.25)).all()


def test_fbx_units_up_axis_and_node_transform(tintype: Tintype) -> None:
    axes = {"UpAxis": 2, "UpAxisSign": 1, "FrontAxis": 1, "FrontAxisSign": -1, "CoordAxis": 0, "CoordAxisSign": 1}
    settings = "\n".join(f'P: "{name}", "int", "Integer", "",{value}' for name, value in axes.items())
    node = (
        'P: "Lcl Translation", "Lcl Translation", "", "A",12.5,0,-25\nP: "Lcl Scaling", "Lcl Scaling", "", "A",25,1,50'
    )
    content = models.fbx(z_up(SQUARE), HALVES, settings=settings, node=node)
    assert (covered(tintype, "a.fbx", content) == rectangle(0, -0.5, 0.25, 0)).all()


@pytest.mark.parametrize("embedded", [False, True])
def test_fbx_textures(tintype: Tintype, embedded: bool) -> None:
    pixels = base64.b64encode(tintype.write("t.png", SWATCHES).read_bytes()).decode()
    name = 'RelativeFilename: "art\\inside.png"' if embedded else 'RelativeFilename: "D:\\art\\T.PNG"'
    objects = f'Texture: 4, "Texture::t", "" {{\n{name}\n}}\n'
    connections = 'C: "OP",4,3, "DiffuseColor"\n'
    if embedded:
        objects += f'Video: 5, "Video::t", "Clip" {{\n{name}\nContent: , "{pixels}"\n}}'
        connections += 'C: "OO",5,4'
    content = models.fbx(SQUARE, [[0, 1, 2, 3]], objects=objects, connections=connections)
    assert_looks_like(tintype, "a.fbx", content, {"texture": "t.png"}, warns=not embedded)
