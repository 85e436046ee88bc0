"""glTF's animations, cameras, lights, variants and layered materials."""

from typing import Any

import numpy as np
import pytest
from support.gltf import Gltf, unlit_material
from support.passes import code
from support.program import Tintype
from support.scenes import assert_levels, flat_view, to_linear, to_srgb


def draw(tintype: Tintype, gltf: Gltf, item: Any = None, **more: Any) -> np.ndarray:
    tintype.write("a.glb", gltf.glb())
    return tintype.render(flat_view([{"model": "a.glb"} | (item or {})], 64, **more))


def centre_x(image: np.ndarray) -> float:
    return np.average((np.arange(64) + 0.5) / 64 - 0.5, weights=to_linear(image[..., 0]).sum(0))


def animate(gltf: Gltf, node: int, path: str, values: Any, interpolation: str = "LINEAR", name: str = "move") -> None:
    times = gltf.accessor([0, 1], min=[0], max=[1])
    sampler = {"input": times, "output": gltf.accessor(values), "interpolation": interpolation}
    channel = {"sampler": 0, "target": {"node": node, "path": path}}
    gltf.add("animations", {"name": name, "samplers": [sampler], "channels": [channel]})


@pytest.mark.parametrize(
    ("interpolation", "xs", "expected"),
    [("STEP", [0.125, 0.25], 0.125), ("LINEAR", [0, 0.25], 0.125), ("CUBICSPLINE", [0, 0, 1, 0, 0.25, 0], 0.25)],
)
def test_interpolation(tintype: Tintype, interpolation: str, xs: Any, expected: float) -> None:
    gltf = Gltf()
    node = gltf.node(gltf.quad(unlit_material()), scale=[0.25] * 3)
    animate(gltf, node, "translation", [[x, 0, 0] for x in xs], interpolation)
    assert centre_x(draw(tintype, gltf, time=0.5)) == pytest.approx(expected)


@pytest.mark.parametrize(("clip", "expected"), [("move", 0.125), ("back", -0.125), (1, -0.125), (False, 0)])
def test_a_clip_moves_a_skin(tintype: Tintype, clip: Any, expected: float) -> None:
    gltf = Gltf()
    weights = {
        "JOINTS_0": gltf.accessor([[0, 1, 0, 0]] * 4, "uint16"),
        "WEIGHTS_0": gltf.accessor([[0.5, 0.5, 0, 0]] * 4),
    }
    joints = [gltf.node(scale=[0.25] * 3), gltf.node(scale=[0.25] * 3)]
    gltf.node(gltf.quad(unlit_material(), **weights), skin=gltf.add("skins", {"joints": joints}))
    animate(gltf, joints[0], "translation", [[0, 0, 0], [0.5, 0, 0]])
    animate(gltf, joints[0], "translation", [[0, 0, 0], [-0.5, 0, 0]], name="back")
    assert centre_x(draw(tintype, gltf, {"clip": clip}, time=0.5)) == pytest.approx(expected)

    vertex = code("""in vec4 a_position, a_weights; in ivec4 a_joints; uniform mat4 u_joint_matrices[2];
        uniform mat4 u_model_view_projection;
        void main() {
            mat4 skin = a_weights.x * u_joint_matrices[a_joints.x] + a_weights.y * u_joint_matrices[a_joints.y];
            gl_Position = u_model_view_projection * skin * a_position;
        }""")
    skinning = {"draw": "objects", "vertex": vertex, "fragment": code("out vec4 c; void main() { c = vec4(1); }")}
    assert centre_x(draw(tintype, gltf, {"clip": clip}, time=0.5, passes=[skinning])) == pytest.approx(expected)


def test_a_files_camera(tintype: Tintype) -> None:
    gltf = Gltf()
    gltf.node(gltf.quad(unlit_material()))
    lens = {"type": "perspective", "perspective": {"yfov": np.pi / 2, "znear": 0.1}}
    gltf.node(camera=gltf.add("cameras", lens), translation=[0.25, 0, 1])
    image = draw(tintype, gltf, camera={"from_model": True})
    assert (centre_x(image), np.mean(image[..., 0] > 0)) == pytest.approx((-0.125, 0.25))


def test_material_variants(tintype: Tintype) -> None:
    gltf = Gltf()
    gltf.json["extensions"] = {"KHR_materials_variants": {"variants": [{"name": "red"}]}}
    mapping = {"material": gltf.add("materials", unlit_material((1, 0, 0, 1))), "variants": [0]}
    gltf.node(gltf.quad(unlit_material()) | {"extensions": {"KHR_materials_variants": {"mappings": [mapping]}}})
    assert_levels(draw(tintype, gltf), 255)
    assert_levels(draw(tintype, gltf, {"variant": "red"}), [255, 0, 0])


@pytest.mark.parametrize(
    ("name", "settings", "reflectance"),
    [
        ("ior", {"ior": 2}, 1 / 9),
        ("specular", {"specularFactor": 0.5}, 0.02),
        ("clearcoat", {"clearcoatFactor": 1}, 0.04 + 0.96 * 0.04),
        ("emissive_strength", {"emissiveStrength": 4}, 0.44),
        ("pbrSpecularGlossiness", {"diffuseFactor": [0, 0, 0, 1], "specularFactor": [0.3] * 3}, 0.3),
    ],
)
def test_a_black_mirror_facing_a_white_sky(tintype: Tintype, name: str, settings: Any, reflectance: float) -> None:
    gltf = Gltf()
    material = {
        "pbrMetallicRoughness": {"baseColorFactor": [0, 0, 0, 1], "metallicFactor": 0, "roughnessFactor": 0},
        "emissiveFactor": [0.1 * (name == "emissive_strength")] * 3,
        "extensions": {f"KHR_materials_{name}": settings},
    }
    gltf.node(gltf.quad(material))
    assert_levels(draw(tintype, gltf, environment={"color": 1}), to_srgb(reflectance), 2)


def test_fit_stands_a_model_of_any_size_on_the_origin(tintype: Tintype) -> None:
    gltf = Gltf()
    gltf.node(gltf.quad(unlit_material()), scale=[200, 100, 1], translation=[500, -300, 70])
    tintype.write("far.glb", gltf.glb())
    fitted = tintype.render(flat_view([{"model": "far.glb", "fit": 0.5}]))
    assert np.array_equal(np.argwhere(fitted[..., 0]), [[y, x] for y in range(4, 8) for x in range(4, 12)])


def test_a_looping_clip_starts_again(tintype: Tintype) -> None:
    gltf = Gltf()
    node = gltf.node(gltf.quad(unlit_material()), scale=[0.25, 0.25, 1])
    animate(gltf, node, "translation", [[0, 0, 0], [0.25, 0, 0]])
    assert centre_x(draw(tintype, gltf, {"loop": True}, time=2.5)) == pytest.approx(0.125)
    assert centre_x(draw(tintype, gltf, {}, time=2.5)) == pytest.approx(0.25)


def test_fit_keeps_a_models_own_lighting(tintype: Tintype) -> None:
    gltf = Gltf()
    gltf.json["extensions"] = {"KHR_lights_punctual": {"lights": [{"type": "point", "intensity": 1e4, "range": 150}]}}
    gltf.node(gltf.quad({"pbrMetallicRoughness": {"metallicFactor": 0}}), scale=[100] * 3)
    gltf.node(translation=[0, 0, 80], extensions={"KHR_lights_punctual": {"light": 0}})
    fitted = draw(tintype, gltf, {"fit": 1, "position": [0, -0.5, 0]}, lights=[])
    far = {"type": "orthographic", "height": 100, "position": [0, 0, 500]}
    assert 50 < fitted[..., 0].max() < 250
    assert_levels(fitted, draw(tintype, gltf, lights=[], camera=far))


def test_a_variants_material_reads_its_own_texture_coordinates(tintype: Tintype) -> None:
    gltf = Gltf()
    texture = gltf.texture([[[255, 0, 0], [0, 255, 0]]], magFilter=9728) | {"texCoord": 2}
    other = gltf.add("materials", unlit_material(baseColorTexture=texture))
    mapping = {"KHR_materials_variants": {"mappings": [{"material": other, "variants": [0]}]}}
    gltf.node(gltf.quad(unlit_material(), TEXCOORD_2=gltf.accessor([[0.75, 0.5]] * 4)) | {"extensions": mapping})
    gltf.json["extensions"] = {"KHR_materials_variants": {"variants": [{"name": "green"}]}}
    assert_levels(draw(tintype, gltf, {"variant": "green"}), [0, 255, 0])
