"""glTF's rarer paths: what is posed, hidden and animated by pointers, and light that passes through a surface."""

from typing import Any

import numpy as np
import pytest
from support.gltf import QUAD, Gltf, unlit_material
from support.models import SWATCHES, rectangle
from support.program import Tintype
from support.scenes import assert_levels, flat_view, quad, to_linear, to_srgb, unlit

SUN = {"type": "directional", "direction": [0, 0, -1]}
MATTE = {"pbrMetallicRoughness": {"metallicFactor": 0}, "extensions": {"KHR_materials_specular": {"specularFactor": 0}}}


def draw(tintype: Tintype, gltf: Gltf, item: Any = None, **more: Any) -> np.ndarray:
    tintype.write("a.gltf", gltf.embedded())
    return tintype.render(flat_view([{"model": "a.gltf"} | (item or {})], **({"lights": []} | more)))


def animate(gltf: Gltf, pointer: str, values: Any, dtype: str = "float32", **sampler: Any) -> None:
    """From time 0 to 2."""
    target = {"path": "pointer", "extensions": {"KHR_animation_pointer": {"pointer": pointer}}}
    clip = gltf.json.setdefault("animations", [{"samplers": [], "channels": []}])[0]
    clip["channels"].append({"sampler": len(clip["samplers"]), "target": target})
    clip["samplers"].append({"input": gltf.accessor([0, 2]), "output": gltf.accessor(values, dtype)} | sampler)


def with_sun(gltf: Gltf, lux: float, **node: Any) -> None:
    gltf.json["extensions"] = {"KHR_lights_punctual": {"lights": [{"type": "directional", "intensity": lux}]}}
    gltf.node(extensions={"KHR_lights_punctual": {"light": 0}} | node)


def test_a_mirrored_skin_keeps_its_front_outside(tintype: Tintype) -> None:
    gltf = Gltf()
    bound = {"JOINTS_0": gltf.accessor([[0] * 4] * 4, "uint8"), "WEIGHTS_0": gltf.accessor([[1, 0, 0, 0]] * 4)}
    gltf.node(gltf.quad(MATTE, **bound), skin=gltf.add("skins", {"joints": [gltf.node(scale=[-1, 1, 1])]}))
    assert_levels(draw(tintype, gltf, lights=[SUN]), 255)


def test_flat_normals_are_those_of_the_morphed_triangles(tintype: Tintype) -> None:
    gltf = Gltf()
    primitive = gltf.quad(MATTE | {"normalTexture": gltf.texture([[[128, 128, 255]]])})
    del primitive["attributes"]["NORMAL"]
    gltf.node(primitive | {"targets": [{"POSITION": gltf.accessor([[0, 0, x] for x, _, _ in QUAD])}]}, weights=[1])
    assert_levels(draw(tintype, gltf, lights=[SUN]), to_srgb(np.sqrt(0.5)))


def test_colours_and_coordinates_morph(tintype: Tintype) -> None:
    gltf = Gltf()
    material = unlit_material(baseColorTexture=gltf.texture(SWATCHES, magFilter=9728))
    target = {"COLOR_0": gltf.accessor([[-1, 0, 0]] * 4), "TEXCOORD_0": gltf.accessor([[0, 1]] * 4)}
    gltf.node(gltf.quad(material, COLOR_0=gltf.accessor([[1, 1, 1]] * 4)) | {"targets": [target]}, weights=[0.5])
    assert_levels(draw(tintype, gltf)[4::8, 4::8], to_srgb(to_linear(SWATCHES[::-1]) * [0.5, 1, 1]))


def test_a_cutoff_of_zero_shows_clear_texels(tintype: Tintype) -> None:
    gltf = Gltf()
    material = unlit_material(baseColorTexture=gltf.texture([[[0, 255, 0, 0]]]))
    gltf.node(gltf.quad(material | {"alphaMode": "MASK", "alphaCutoff": 0}))
    assert_levels(draw(tintype, gltf), [0, 255, 0])


@pytest.mark.parametrize(
    "camera",
    [
        {"type": "orthographic", "orthographic": {"xmag": 0.5, "ymag": 0.25}},
        {"type": "perspective", "perspective": {"aspectRatio": 2, "yfov": 2 * np.arctan(0.25)}},
    ],
)
def test_a_wide_camera_is_not_cropped_by_a_square_image(tintype: Tintype, camera: Any) -> None:
    gltf = Gltf()
    gltf.node(gltf.quad(unlit_material()), scale=[0.75, 0.5, 1])
    gltf.node(camera=gltf.add("cameras", camera), translation=[0, 0, 1])
    assert (
        (draw(tintype, gltf, camera={"from_model": True})[..., 0] > 0) == rectangle(-0.375, -0.25, 0.375, 0.25)
    ).all()


def test_fitted_glass_keeps_its_colour(tintype: Tintype) -> None:
    gltf = Gltf()
    volume = {"thicknessFactor": 1, "attenuationDistance": 1, "attenuationColor": [0.25, 0.5, 1]}
    layers = {"KHR_materials_transmission": {"transmissionFactor": 1}, "KHR_materials_volume": volume}
    gltf.node(gltf.quad(MATTE | {"extensions": MATTE["extensions"] | layers}))
    assert_levels(draw(tintype, gltf, {"fit": 4, "position": [0, -2, 0]}, background=1), to_srgb([0.25, 0.5, 1]))


def test_under_the_studio_a_change_of_a_models_light_shows(tintype: Tintype) -> None:
    def added_light(lux: float) -> float:
        gltf = Gltf()
        gltf.node(
            gltf.quad(MATTE | {"pbrMetallicRoughness": {"metallicFactor": 0, "baseColorFactor": [0.05] * 3 + [1]}})
        )
        with_sun(gltf, lux)
        tintype.write("a.gltf", gltf.embedded())
        return float(to_linear(tintype.render(flat_view([{"model": "a.gltf"}]))[8, 8, 0])) / 0.05

    studio = added_light(0)
    assert [added_light(lux) - studio for lux in [3, 31, 2000, 4000]] == pytest.approx(
        np.array([3, 31, 2, 4]) / np.pi, 0.05
    )


def test_hidden_nodes_hide_their_children_and_lights(tintype: Tintype) -> None:
    gltf = Gltf()
    hidden = {"KHR_node_visibility": {"visible": False}}
    gltf.node(children=[gltf.node(gltf.quad(unlit_material([1, 0, 0, 1])), translation=[0, 0, 1])], extensions=hidden)
    gltf.node(gltf.quad(MATTE))
    with_sun(gltf, np.pi, **hidden)
    gltf.json["extensionsRequired"] = ["KHR_node_visibility", "KHR_animation_pointer"]
    animate(gltf, "/nodes/3/extensions/KHR_node_visibility/visible", [0, 1], "uint8", interpolation="STEP")
    assert_levels(draw(tintype, gltf, time=1.9, lights=[SUN | {"intensity": 0.5}]), 188)
    assert_levels(draw(tintype, gltf, time=2), 255)


def test_pointers_animate_materials_lights_and_nodes(tintype: Tintype) -> None:
    gltf = Gltf()
    texture = gltf.texture(SWATCHES, magFilter=9728)
    gltf.node(gltf.quad(MATTE | {"pbrMetallicRoughness": {"metallicFactor": 0, "baseColorTexture": texture}}))
    with_sun(gltf, 0)
    core = "/materials/0/pbrMetallicRoughness"
    animate(gltf, f"{core}/baseColorFactor", [[1, 1, 1, 1], [0, 1, 1, 1]])
    animate(gltf, f"{core}/baseColorTexture/extensions/KHR_texture_transform/offset", [[0, 0], [1, 0]])
    animate(gltf, "/extensions/KHR_lights_punctual/lights/0/intensity", [0, 2 * np.pi])
    animate(gltf, "/nodes/0/scale", [[1, 1, 1], [0, 1, 1]])
    image = draw(tintype, gltf, time=1)
    assert_levels(image[4::8, [6, 10]], to_srgb(to_linear(SWATCHES[:, ::-1]) * [0.5, 1, 1]))
    assert_levels(image[:, :4], 0)


def test_a_pointer_animates_a_camera_and_one_weight(tintype: Tintype) -> None:
    gltf = Gltf()
    targets = [{"POSITION": gltf.accessor([offset] * 4)} for offset in [[0, 9, 0], [1, 0, 0]]]
    gltf.node(gltf.quad(unlit_material()) | {"targets": targets})
    gltf.node(
        camera=gltf.add("cameras", {"type": "orthographic", "orthographic": {"ymag": 0.5}}), translation=[0, 0, 1]
    )
    animate(gltf, "/cameras/0/orthographic/ymag", [0.5, 1.5])
    animate(gltf, "/nodes/0/weights/1", [0, 1])
    assert (
        (draw(tintype, gltf, camera={"from_model": True}, time=1)[..., 0] > 0) == rectangle(0, -0.25, 0.5, 0.25)
    ).all()


@pytest.mark.parametrize(
    ("pointer", "status", "message"),
    [
        ("/materials/7/alphaCutoff", 2, "does not have"),
        ("/materials/0/emissiveFactor", 2, "emissiveFactor"),
        ("/asset/x", 0, "cannot be animated"),
    ],
)
def test_pointers_that_lead_nowhere(tintype: Tintype, pointer: str, status: int, message: str) -> None:
    gltf = Gltf()
    gltf.node(gltf.quad(MATTE))
    animate(gltf, pointer, [0, 1])
    assert message in tintype.run("check", tintype.write("a.gltf", gltf.embedded()), status=status).err


@pytest.mark.parametrize("mode", [{}, {"trace": True}], ids=["rasterised", "traced"])
def test_a_leaf_shares_its_light_between_its_sides(tintype: Tintype, mode: Any) -> None:
    gltf = Gltf()
    leaf = {
        "diffuseTransmissionFactor": 0.8,
        "diffuseTransmissionColorFactor": [1, 0.5, 0],
        "diffuseTransmissionTexture": gltf.texture([[[0, 0, 0, 191]]]),
    }
    gltf.node(gltf.quad(MATTE | {"extensions": MATTE["extensions"] | {"KHR_materials_diffuse_transmission": leaf}}))
    assert_levels(draw(tintype, gltf, lights=[SUN], **mode), to_srgb(0.4))
    behind = [{"type": "directional", "direction": [0, 0.6, 0.8], "shadow": True}]
    assert_levels(draw(tintype, gltf, lights=behind, **mode), to_srgb(np.array([1, 0.5, 0]) * 0.6 * 0.8))
    assert_levels(
        draw(tintype, gltf, environment={"color": 0.5}, **mode).mean((0, 1)), to_srgb(np.array([1, 0.7, 0.4]) / 2), 2
    )


@pytest.mark.parametrize("mode", [{}, {"trace": {"paths": 64, "denoise": False}}], ids=["rasterised", "traced"])
def test_dispersion_gives_each_colour_its_own_index(tintype: Tintype, mode: Any) -> None:
    def through_slab(**glass: float) -> np.ndarray:
        material = {"transmission": 1, "thickness": 0.5, "roughness": 0, "specular": 0} | glass
        slab = {"mesh": {"type": "box", "size": [4, 4, 0.5]}, "rotation": [0, 50, 0], "material": material}
        wall = quad(unlit(0.8), scale=4, position=[2, 0, -3])
        return to_linear(tintype.render(flat_view([slab, wall], 64, 8, lights=[], **mode))[..., :3]).mean((0, 1))

    spread = through_slab(ior=1.5, dispersion=20)
    assert spread == pytest.approx([through_slab(ior=ior)[0] for ior in [1.25, 1.5, 1.75]], abs=0.01)
    assert abs(spread[0] - spread[2]) > 0.03
