"""A model's parts and materials: changing them, listing them, and labelling pixels with them."""

import json
from typing import Any

import numpy as np
import pytest
from support.exr import read_exr
from support.furniture import chair, with_clip, with_variant
from support.gltf import Gltf, unlit_material
from support.models import (
    HALVES,
    SQUARE,
    WEDGE,
    WEDGE_FACES,
    WRITERS,
    ascii_stl,
    mesh_3mf,
    model_view,
    package_3mf,
    part_3mf,
    rectangle,
    z_up,
)
from support.program import Scene, Tintype
from support.rays import away_from_edges, see
from support.scenes import assert_levels, flat_view, quad, unlit

LEFT, RIGHT = SQUARE * [0.5, 1, 1] - [0.25, 0, 0], SQUARE * [0.5, 1, 1] + [0.25, 0, 0]


def chair_scene(tintype: Tintype, model: Gltf | None = None, **more: Any) -> Scene:
    tintype.write("chair.glb", (model or chair()).glb())
    return {
        "image": {"width": 96, "height": 96, "samples": 1},
        "objects": [{"name": "chair", "model": "chair.glb"} | more],
    }


def labels(tintype: Tintype, scene: Scene, kind: str) -> tuple[np.ndarray, Any]:
    tintype.render(scene, "--aov", kind)
    return read_exr(tintype.folder / f"rendered.{kind}.exr"), json.loads(
        (tintype.folder / "rendered.camera.json").read_text()
    )


def test_a_patch_equals_the_same_change_in_the_file(tintype: Tintype) -> None:
    edited = chair()
    edited.json["materials"][0]["pbrMetallicRoughness"] |= {
        "baseColorFactor": [0.1, 0.2, 0.7, 1],
        "roughnessFactor": 0.3,
    }
    expected = tintype.render(chair_scene(tintype, edited))
    patches = {"fabric*": {"color": 1, "roughness": 0.3}, "fabric_gre?": {"color": [0.1, 0.2, 0.7]}}
    assert (tintype.render(chair_scene(tintype, materials=patches)) == expected).all()
    assert (tintype.render(chair_scene(tintype)) != expected).any()


def test_a_patch_removes_a_map_and_makes_a_material_translucent(tintype: Tintype) -> None:
    model = Gltf()
    model.node(model.quad(unlit_material(baseColorTexture=model.texture(np.zeros((1, 1, 3))))))
    tintype.write("a.glb", model.glb())
    patch = {"material_0": {"texture": False, "opacity": 0.5}}
    assert_levels(tintype.render(model_view("a.glb", materials=patch)), 188)
    assert "another type" in tintype.error(model_view("a.glb", materials={"*": {"roughness": 1}}))
    lit = {"*": {"type": "pbr", "texture": False, "emissive": [1, 0, 0], "color": 0}}
    assert_levels(tintype.render(model_view("a.glb", materials=lit)), [255, 0, 0])


def test_a_hidden_part_is_as_good_as_deleted(tintype: Tintype) -> None:
    without = chair()
    del without.json["nodes"][6]["mesh"]
    lit = {
        "ground": True,
        "background": 1,
        "lights": [{"type": "directional", "direction": [0, -1, 0.3], "shadow": True}],
    }
    expected = tintype.render(chair_scene(tintype, without, fit=1) | lit)
    hidden = chair_scene(tintype, fit=1, parts={"*_label": {"visible": False}}) | lit
    assert (tintype.render(hidden) == expected).all()


def test_parts_pass_to_children_and_later_entries_win(tintype: Tintype) -> None:
    parts = {"*": {"visible": False}, "legs": {"visible": True, "material": "paint"}, "leg0": {"visible": False}}
    scene = chair_scene(tintype, parts=parts) | {"materials": {"paint": unlit([0, 1, 0])}, "background": 0}
    image, camera = labels(tintype, scene, "part")
    assert {camera["parts"][str(int(value))] for value in np.unique(image) if value} == {"leg1", "leg2", "leg3"}
    assert_levels(tintype.image("rendered.png")[image > 0], [0, 255, 0], 0)


def test_a_pattern_that_matches_nothing_lists_the_names(tintype: Tintype) -> None:
    assert '"fabric_grey"' in tintype.error(chair_scene(tintype, materials={"cloth*": {"color": 1}}))
    assert '"price_label"' in tintype.error(chair_scene(tintype, parts={"tag": {"visible": False}}))
    assert '"color"' in tintype.error(chair_scene(tintype, materials={"wood": {"colr": 1}}))


def test_tracks_change_materials_and_hide_parts(tintype: Tintype) -> None:
    camera = {"camera": {"position": [1, 1, 2], "target": [0, 0.5, 0]}}
    tracks = [
        {"target": "/objects/chair/materials/wood/color", "keys": [[0, [0, 0, 0]], [2, [1, 0, 0]]]},
        {"target": "/objects/chair/parts/back/visible", "keys": [[0, True], [0.5, False], [2, True]]},
    ]
    still = chair_scene(tintype, materials={"wood": {"color": [0.5, 0, 0]}}, parts={"back": {"visible": False}})
    moving = chair_scene(tintype) | {"animation": tracks, "time": 1}
    assert (tintype.render(moving | camera) == tintype.render(still | camera)).all()


def two_halves(name: str) -> Any:
    if name == "a.obj":
        points = "".join(f"v {x} {y} {z}\n" for x, y, z in [*LEFT, *RIGHT])
        return points + "o all\ng left\nusemtl a\nf 1 2 3 4\ng right\nusemtl b\nf 5 6 7 8\n"
    if name == "a.stl":
        solids = [
            (side, ascii_stl(points, HALVES).split("\n", 1)[1]) for side, points in [("left", LEFT), ("right", RIGHT)]
        ]
        return "\n".join(f"solid {side}\n{facets}" for side, facets in solids)
    entries = "".join(f'<base name="{base}" displaycolor="#808080"/>' for base in "ab")
    bases = f'<basematerials id="9">{entries}</basematerials>'
    objects = "".join(
        f'<object id="{i + 2}" name="{side}" pid="9" pindex="{i}">{mesh_3mf(z_up(points), HALVES)}</object>'
        for i, (side, points) in enumerate([("left", LEFT), ("right", RIGHT)])
    )
    whole = (
        '<object id="1" name="all"><components><component objectid="2"/><component objectid="3"/></components></object>'
    )
    return package_3mf(part_3mf(bases + objects + whole))


@pytest.mark.parametrize("name", ["a.obj", "a.stl", "a.3mf"])
def test_formats_whose_parts_are_merged_for_speed_still_have_them(tintype: Tintype, name: str) -> None:
    tintype.write(name, two_halves(name))
    image = tintype.render(model_view(name, parts={"left": {"visible": False}}))
    assert ((image[..., 0] > 0) == rectangle(0, -1, 1, 1)).all()
    parts, camera = labels(tintype, model_view(name), "part")
    assert [camera["parts"][str(int(parts[8, x]))] for x in (2, 13)] == ["left", "right"]
    if name != "a.stl":
        image = tintype.render(model_view(name, materials={"a": {"color": 0, "specular": 0}}))
        assert ((image[..., 0] > 0) == rectangle(0, -1, 1, 1)).all()


@pytest.mark.parametrize("name", WRITERS)
def test_info_gives_the_names_that_a_scene_takes(tintype: Tintype, name: str) -> None:
    tintype.write(name, WRITERS[name](WEDGE, WEDGE_FACES))
    no_driver = tintype.env | {"__EGL_VENDOR_LIBRARY_FILENAMES": "/none"}
    (facts,) = tintype.run("info", name, "--json", "--up", "y", env=no_driver).lines()
    assert facts["triangles"] == 4
    assert np.allclose([facts["bounds"]["min"], facts["bounds"]["max"]], [WEDGE.min(0), WEDGE.max(0)], atol=1e-6)
    (part,) = [part for part in facts["parts"] if part["triangles"]]
    patch = {facts["materials"][0]["name"]: {"type": "unlit", "color": [0, 1, 0]}}
    assert tintype.render(model_view(name, materials=patch))[..., 1].max() == 255
    assert tintype.render(model_view(name, parts={part["name"]: {"visible": False}}), warns=True)[..., :3].max() == 0


def test_info_lists_everything(tintype: Tintype) -> None:
    tintype.write("chair.glb", with_clip(with_variant(chair(), "red", [1, 0, 0]), "wave").glb())
    tintype.write("bad.glb", "nonsense")
    facts, bad = tintype.run("info", "chair.glb", "bad.glb", "--json", status=2).lines()
    assert "bad.glb" in bad["error"]
    assert (facts["triangles"], facts["vertices"]) == (7 * 12, 7 * 8)
    assert np.allclose([facts["bounds"]["min"], facts["bounds"]["max"]], [[-0.25, 0, -0.25], [0.25, 1.25, 0.25]])
    parents = {part["name"]: facts["parts"][part["parent"]]["name"] for part in facts["parts"][1:]}
    assert (parents["leg2"], parents["legs"]) == ("legs", "chair")
    assert {material["name"] for material in facts["materials"]} == {"wood", "fabric_grey", "red"}
    assert [(image["width"], image["uses"]) for image in facts["textures"]] == [(8, ["fabric_grey/texture"])]
    assert (facts["clips"], facts["variants"]) == ([{"name": "wave", "duration": 1.5}], [{"name": "red"}])
    assert "0.5 × 1.25 × 0.5 m" in tintype.run("info", "chair.glb").out  # noqa: RUF001


@pytest.mark.parametrize("material", [{}, {"smoothing": 0.01}, {"type": "glsl", "fragment": "a.frag"}])
def test_instances_and_boxes_agree_with_rays(tintype: Tintype, material: Any) -> None:
    tintype.write("a.frag", "void main() { gl_FragColor = vec4(1.0); }")
    copies = [{"position": [i % 4 * 2 - 3, 0, i // 4 * 2 - 2], "scale": [-1 if i == 5 else 1, 1, 1]} for i in range(12)]
    view = {"image": {"width": 160, "height": 120}, "camera": {"position": [1, 9, 7], "target": [0, 0, 0]}}
    catcher = {"mesh": {"type": "plane", "size": [30, 30]}, "position": [0, -0.5, 0], "material": "shadow_catcher"}
    sun = {"type": "directional", "shadow": True}
    scene = view | {"objects": [{"mesh": "box", "instances": copies, "material": material}, catcher], "lights": [sun]}
    expected = see(view | {"objects": [{"mesh": "box"} | copy for copy in copies]}).number
    image, camera = labels(tintype, scene, "instance")
    assert (image == expected)[away_from_edges(expected, 1)].all()

    def box_of(mask: np.ndarray) -> list[int]:
        y, x = np.nonzero(mask)
        return [x.min(), y.min(), np.ptp(x) + 1, np.ptp(y) + 1]

    assert list(camera["boxes"]) == ["1"]
    assert np.abs(np.subtract(camera["boxes"]["1"], box_of(expected > 0))).max() <= 1
    assert camera["instances"]["6"] == {"id": 1, "box": box_of(image == 6)}
    assert set(np.unique(labels(tintype, scene, "id")[0])) == {0, 1}


def test_the_meshes_of_one_copy_of_a_model_share_its_number(tintype: Tintype) -> None:
    image, _ = labels(tintype, chair_scene(tintype, instances=[[-1, 0, 0], [1, 0, 0]]), "instance")
    assert [set(np.unique(half)) for half in np.hsplit(image, 2)] == [{0, 1}, {0, 2}]


def test_albedo_is_the_colour_times_the_texture_whatever_the_light(tintype: Tintype) -> None:
    tintype.write("grey.png", np.full((2, 2, 3), 188))
    image, _ = labels(
        tintype, flat_view([quad({"color": [0.2, 0.4, 0.8], "texture": "grey.png", "metallic": 1})]), "albedo"
    )
    assert np.allclose(image[..., :3], np.multiply([0.2, 0.4, 0.8], 0.5029), atol=0.003)


def test_many_names_and_patterns_each_find_their_parts(tintype: Tintype) -> None:
    """Each part fills one column of pixels."""
    count = 3000
    names = [f"part_{i}[x]_end{i}" for i in range(count)]
    corners = [(0, -1), (1, -1), (1, 1), (0, 1)]
    parts = (
        f"o {name}\n" + "".join(f"v {i + x - count / 2} {y} 0\n" for x, y in corners) + "f -4 -3 -2 -1\n"
        for i, name in enumerate(names)
    )
    tintype.write("a.obj", "".join(parts))
    forms = [lambda i: names[i], lambda i: f"part_{i}[[]*", lambda i: f"*_end{i}", lambda i: f"p?rt_{i}\\[x*"]
    shown = {forms[i % 4](i): {"visible": True} for i in range(0, count, 3)}
    objects = [{"model": "a.obj", "material": unlit(), "parts": {"*": {"visible": False}} | shown}]
    scene = flat_view(objects, image={"width": count, "height": 1, "samples": 1})
    assert_levels(tintype.render(scene)[0], np.where(np.arange(count) % 3 == 0, 255, 0)[:, None])
