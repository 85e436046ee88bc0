"""glTF's geometry, textures and compression, against pictures worked out by hand."""

import base64
import io
from pathlib import Path
from typing import Any

import numpy as np
import pytest
from PIL import Image
from support.gltf import QUAD, Gltf, unlit_material
from support.models import SWATCHES, covered, look, model_view, rectangle, refusal
from support.program import Tintype
from support.scenes import assert_levels, flat_points, flat_view, to_linear, to_srgb, unit

NEAREST = {"magFilter": 9728, "minFilter": 9728}
X, Y = flat_points(16)[..., 0], flat_points(16)[..., 1]
U, V = X + 0.5, 0.5 - Y


def seen(tintype: Tintype, gltf: Gltf, *arguments: Any) -> np.ndarray:
    return look(tintype, "a.glb", gltf.glb(), *arguments)


def assert_covers(tintype: Tintype, gltf: Gltf, expected: np.ndarray) -> None:
    assert (covered(tintype, "a.glb", gltf.glb()) == expected).all()


def swatches_at(u: Any, v: Any) -> np.ndarray:
    return SWATCHES[np.floor(2 * v).astype(int) % 2, np.floor(2 * u).astype(int) % 2]


def image_uri(pixels: Any, kind: str) -> str:
    file = io.BytesIO()
    Image.fromarray(np.asarray(pixels, np.uint8)).save(file, kind, lossless=True)
    return f"data:image/{kind};base64,{base64.b64encode(file.getvalue()).decode()}"


@pytest.mark.parametrize(("mode", "order"), [(4, [0, 1, 2, 0, 2, 3]), (5, [0, 1, 3, 2]), (6, [0, 1, 2, 3])])
@pytest.mark.parametrize("index_type", [None, "uint8", "uint32"])
def test_triangle_modes_keep_their_winding(tintype: Tintype, mode: int, order: list[int], index_type: Any) -> None:
    gltf = Gltf()
    points = np.divide(QUAD, 2)
    indices = {"indices": gltf.accessor(order, index_type)} if index_type else {}
    gltf.node({"mode": mode, "attributes": {"POSITION": gltf.accessor(points if indices else points[order])}} | indices)
    assert_covers(tintype, gltf, rectangle(-0.25, -0.25, 0.25, 0.25))


@pytest.mark.parametrize(("mode", "sides"), [(0, "    "), (1, "b t "), (2, "brtl"), (3, "brt ")])
def test_point_and_line_modes(tintype: Tintype, mode: int, sides: str) -> None:
    gltf = Gltf()
    corners = ([12, 12, 3, 3], [3, 12, 12, 3])
    gltf.node({"mode": mode, "attributes": {"POSITION": gltf.accessor(flat_points(16)[corners])}})
    shown = covered(tintype, "a.glb", gltf.glb())
    expected = np.zeros((16, 16), bool)
    for side, pixels in zip(sides, [np.s_[12, 4:12], np.s_[4:12, 12], np.s_[3, 4:12], np.s_[4:12, 3]], strict=True):
        expected[pixels] = side != " "
    expected[corners] = True if mode == 0 else shown[corners]  # Drivers differ on a line's last pixel.
    assert (shown == expected).all()


@pytest.mark.parametrize("has_base", [True, False])
def test_sparse_accessors(tintype: Tintype, has_base: bool) -> None:
    gltf = Gltf()
    sparse = {
        "count": 3,
        "indices": {"bufferView": gltf.view(bytes([1, 2, 3])), "componentType": 5121},
        "values": {"bufferView": gltf.view(np.float32([[0.25, 0, 0], [0.25, 0.5, 0], [0, 0.5, 0]]).tobytes())},
    }
    positions = gltf.accessor([[0, 0, 0]] + [[9, 9, 9]] * 3, sparse=sparse)
    if not has_base:
        del gltf.json["accessors"][positions]["bufferView"]
    gltf.node(gltf.quad(POSITION=positions))
    assert_covers(tintype, gltf, rectangle(0, 0, 0.25, 0.5))


def test_interleaved_quantized_and_normalised_accessors(tintype: Tintype) -> None:
    gltf = Gltf()
    rows = np.zeros(4, [("position", "i2", 4), ("color", "u1", 4), ("uv", "u2", 2)])
    rows["position"][:, :3] = np.multiply(QUAD, 2000)
    rows["color"] = [255, 51, 102, 255]
    rows["uv"] = [[0, 65535], [65535, 65535], [65535, 0], [0, 0]]
    shared = {"bufferView": gltf.view(rows.tobytes(), byteStride=16), "count": 4}
    layout = {"POSITION": (0, 5122, "VEC3"), "COLOR_0": (8, 5121, "VEC4"), "TEXCOORD_0": (12, 5123, "VEC2")}
    attributes = {
        name: gltf.add(
            "accessors", shared | {"byteOffset": at, "componentType": code, "type": kind, "normalized": at > 0}
        )
        for name, (at, code, kind) in layout.items()
    }
    material = unlit_material(baseColorTexture=gltf.texture(SWATCHES, **NEAREST))
    gltf.node(gltf.quad(material, **attributes), scale=[1 / 2000] * 3)
    gltf.json["extensionsRequired"] = gltf.json["extensionsUsed"] = ["KHR_mesh_quantization"]
    assert_levels(seen(tintype, gltf), to_srgb(to_linear(swatches_at(U, V)) * [1, 0.2, 0.4]))


def test_vertex_colors_are_linear(tintype: Tintype) -> None:
    gltf = Gltf()
    gltf.node(gltf.quad(unlit_material([1, 0.5, 1, 1]), COLOR_0=gltf.accessor(np.add(QUAD, 0.5))))
    assert_levels(seen(tintype, gltf), to_srgb((flat_points(16) + 0.5) * [1, 0.5, 1]))


@pytest.mark.parametrize("number", [1, 5])
def test_other_sets_of_texture_coordinates(tintype: Tintype, number: int) -> None:
    gltf = Gltf()
    material = unlit_material(baseColorTexture=gltf.texture(SWATCHES, **NEAREST) | {"texCoord": number})
    gltf.node(gltf.quad(material, **{f"TEXCOORD_{number}": gltf.accessor([[1, 0], [1, 1], [0, 1], [0, 0]])}))
    assert_levels(seen(tintype, gltf), swatches_at(V, U))


def test_wrap_modes(tintype: Tintype) -> None:
    gltf = Gltf()
    material = unlit_material(baseColorTexture=gltf.texture(SWATCHES, wrapS=33648, wrapT=33071, **NEAREST))
    gltf.node(gltf.quad(material, TEXCOORD_0=gltf.accessor([[0, 2], [2, 2], [2, 0], [0, 0]])))
    assert_levels(seen(tintype, gltf), swatches_at(1 - abs(2 * U - 1), np.minimum(2 * V, 0.9)))


def test_texture_transform(tintype: Tintype) -> None:
    gltf = Gltf()
    transform = {"KHR_texture_transform": {"offset": [0.21, 0.13], "rotation": 0.4, "scale": [1.5, 0.7]}}
    gltf.node(gltf.quad(unlit_material(baseColorTexture=gltf.texture(SWATCHES, **NEAREST) | {"extensions": transform})))
    cos, sin = np.cos(0.4), np.sin(0.4)
    expected = swatches_at(0.21 + 1.5 * U * cos + 0.7 * V * sin, 0.13 - 1.5 * U * sin + 0.7 * V * cos)
    assert_levels(seen(tintype, gltf), expected)


@pytest.mark.parametrize(
    ("settings", "alpha"),
    [
        ({}, 255),
        ({"alphaMode": "BLEND"}, 102),
        ({"alphaMode": "MASK"}, 0),
        ({"alphaMode": "MASK", "alphaCutoff": 0.3}, 255),
    ],
)
def test_alpha_modes(tintype: Tintype, settings: dict[str, Any], alpha: int) -> None:
    gltf = Gltf()
    texture = gltf.texture([[[255, 255, 255, 204]]])
    gltf.node(gltf.quad(unlit_material([1, 1, 1, 0.5], baseColorTexture=texture) | settings))
    tintype.write("a.glb", gltf.glb())
    assert (tintype.render(model_view("a.glb"), "--background", "transparent", warns=True)[..., 3] == alpha).all()


def test_negative_scale_keeps_the_front_and_a_turn_does_not(tintype: Tintype) -> None:
    gltf = Gltf()
    gltf.node(gltf.quad(), scale=[-0.5, 0.5, 1], translation=[-0.25, 0.25, 0])
    turned = {"scale": [0.5, 0.5, 1], "rotation": [0, 1, 0, 0]}
    gltf.node(gltf.quad(), translation=[0.25, 0.25, 0], **turned)
    gltf.node(gltf.quad({"doubleSided": True}), translation=[0.25, -0.25, 0], **turned)
    assert_covers(tintype, gltf, (X < 0) == (Y > 0))


def test_hierarchy_and_the_default_scene(tintype: Tintype) -> None:
    gltf = Gltf()
    child = gltf.node(gltf.quad(), matrix=[0.5, 0, 0, 0, 0, 0.25, 0, 0, 0, 0, 1, 0, 0.25, 0, 0, 1])
    parent = gltf.node(children=[child], rotation=[0, 0, 0.5**0.5, 0.5**0.5])
    gltf.json |= {"scene": 1, "scenes": [{"nodes": [gltf.node(gltf.quad())]}, {"nodes": [parent]}]}
    assert_covers(tintype, gltf, rectangle(-0.125, 0, 0.125, 0.5))


@pytest.mark.parametrize("mirrored", [False, True])
def test_generated_normals_and_tangents(tintype: Tintype, mirrored: bool) -> None:
    def lit(gltf: Gltf) -> np.ndarray:
        tintype.write("a.glb", gltf.glb())
        return tintype.render(
            flat_view([{"model": "a.glb"}], lights=[{"type": "directional", "direction": [-2, -1, -2]}])
        )

    matte = {"pbrMetallicRoughness": {"metallicFactor": 0}}
    texel = np.array([180, 90, 230])
    mapped, leaning = Gltf(), Gltf()
    uvs = mapped.accessor([[1, 1], [0, 1], [0, 0], [1, 0]] if mirrored else [[0, 1], [1, 1], [1, 0], [0, 0]])
    primitive = mapped.quad(matte | {"normalTexture": mapped.texture([[texel]])}, TEXCOORD_0=uvs)
    del primitive["attributes"]["NORMAL"]
    mapped.node(primitive)
    normal = unit(texel / 127.5 - 1) * [-1 if mirrored else 1, 1, 1]
    leaning.node(leaning.quad(matte, NORMAL=leaning.accessor([normal] * 4)))
    assert_levels(lit(mapped), lit(leaning))


def test_a_skin_at_rest_ignores_its_nodes_transform(tintype: Tintype) -> None:
    gltf = Gltf()
    joints = [gltf.node(translation=[0, 0.25, 0]), gltf.node(translation=[0, -0.75, 0])]
    lifted = np.eye(4)
    lifted[3, 1] = 0.25
    skin = gltf.add("skins", {"joints": joints, "inverseBindMatrices": gltf.accessor([np.eye(4), lifted])})
    weights = gltf.accessor([[1, 0, 0, 0]] * 2 + [[0.5, 0.5, 0, 0]] * 2)
    gltf.node(
        gltf.quad(JOINTS_0=gltf.accessor([[0, 1, 0, 0]] * 4, "uint8"), WEIGHTS_0=weights), skin=skin, scale=[9] * 3
    )
    assert_covers(tintype, gltf, rectangle(-0.5, -0.25, 0.5, 0.375))


@pytest.mark.parametrize(("own", "right"), [({}, 0.25), ({"weights": [1]}, 0)])
def test_default_morph_weights(tintype: Tintype, own: dict[str, Any], right: float) -> None:
    gltf = Gltf()
    target = {"POSITION": gltf.accessor([[0, 0, 0], [-0.5, 0, 0], [-0.5, 0, 0], [0, 0, 0]])}
    gltf.node(gltf.quad() | {"targets": [target]}, **own)
    gltf.json["meshes"][0]["weights"] = [0.5]
    assert_covers(tintype, gltf, rectangle(-0.5, -0.5, right, 0.5))


def test_gpu_instancing(tintype: Tintype) -> None:
    gltf = Gltf()
    attributes = {
        "TRANSLATION": gltf.accessor([[-0.5, 0.5, 0], [0.5, -0.5, 0]]),
        "ROTATION": gltf.accessor([[0, 0, 0, 1], [0, 0, 0.5**0.5, 0.5**0.5]]),
        "SCALE": gltf.accessor([[1, 0.5, 1], [-1, 0.5, 1]]),
    }
    gltf.node(gltf.quad(), scale=[0.5] * 3, extensions={"EXT_mesh_gpu_instancing": {"attributes": attributes}})
    assert_covers(tintype, gltf, rectangle(-0.5, 0.125, 0, 0.375) | rectangle(0.125, -0.5, 0.375, 0))


def test_webp_and_ktx2(tintype: Tintype) -> None:
    def model(texture: dict[str, Any]) -> Gltf:
        gltf = Gltf()
        uris = [image_uri([[[255, 0, 0]]], "png"), image_uri([[[0, 255, 0]]], "webp"), "absent.ktx2"]
        gltf.json |= {"images": [{"uri": uri} for uri in uris], "textures": [texture]}
        gltf.node(gltf.quad(unlit_material(baseColorTexture={"index": 0})))
        return gltf

    ktx2 = {"extensions": {"KHR_texture_basisu": {"source": 2}}}
    assert_levels(seen(tintype, model({"source": 0, "extensions": {"EXT_texture_webp": {"source": 1}}})), [0, 255, 0])
    assert_levels(seen(tintype, model({"source": 0} | ktx2)), [255, 0, 0])
    assert "KTX2" in refusal(tintype, "a.glb", model(ktx2).glb())


def test_unknown_extensions(tintype: Tintype) -> None:
    gltf = Gltf()
    gltf.node(gltf.quad(unlit_material([0, 1, 0, 1])))
    gltf.json["extensionsUsed"] = ["EXT_imaginary"]
    tintype.write("a.glb", gltf.glb())
    err = tintype.run("render", tintype.write("scene.json", model_view("a.glb")), "-o", "a.png").err
    assert "warning" in err
    assert "EXT_imaginary" in err
    assert_levels(tintype.image("a.png"), [0, 255, 0])
    gltf.json["extensionsRequired"] = ["EXT_imaginary"]
    assert "EXT_imaginary" in refusal(tintype, "a.glb", gltf.glb())


# Both hold the unit square without its top right quarter, unlit, with the vertex colours (x + 0.5, y + 0.5, 1). They
# come from `gltfpack -cc` and `draco_transcoder`.
@pytest.mark.parametrize("name", ["corner_meshopt.glb", "corner_draco.glb"])
def test_compressed_meshes(tintype: Tintype, name: str) -> None:
    content = (Path(__file__).parent / "fixtures" / name).read_bytes()
    expected = to_srgb(flat_points(16) + np.array([0.5, 0.5, 1])) * ((X < 0) | (Y < 0))[..., None]
    assert_levels(look(tintype, name, content), expected, 2)

    data = content.index(b"BIN\0") + 4
    assert "damaged" in refusal(tintype, name, content[:data] + bytes(len(content) - data))
