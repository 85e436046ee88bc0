"""An FBX model must stand where matrices that are multiplied out here put it."""

import itertools
import struct
from pathlib import Path
from typing import Any

import numpy as np
import pytest
from support import models
from support.fbx import SECOND, Fbx
from support.models import HALVES, SQUARE, WEDGE, WEDGE_FACES
from support.program import Tintype
from support.scenes import assert_levels, flat_view, to_srgb

SHAPE = WEDGE * 0.4
STILL = np.eye(4)


def moved(*offset: float) -> np.ndarray:
    return np.block([[np.eye(3), np.reshape(offset, (3, 1))], [np.zeros(3), 1]])


def scaled(*factors: float) -> np.ndarray:
    return np.diag([*factors, 1])


def turned(*degrees: float, order: str = "xyz") -> np.ndarray:
    result = np.eye(4)
    for axis in map("xyz".index, order):
        a, b, angle, step = (axis + 1) % 3, (axis + 2) % 3, np.radians(degrees[axis]), np.eye(4)
        step[[a, a, b, b], [a, b, a, b]] = np.cos(angle), -np.sin(angle), np.sin(angle), np.cos(angle)
        result = step @ result
    return result


def placed(matrix: Any, points: Any = SHAPE) -> np.ndarray:
    return points @ matrix[:3, :3].T + matrix[:3, 3]


def picture(tintype: Tintype, name: Any, time: float = 0, **more: Any) -> np.ndarray:
    lights = [{"type": "directional", "direction": [-0.3, -0.5, -1]}, {"type": "ambient", "color": 0.1}]
    scene = flat_view([{"model": str(name), "material": {"specular": 0}} | more], 64, lights=lights, time=time)
    return tintype.render(scene, "--set", "/camera/height=2")[..., 0]


def assert_alike(image: np.ndarray, expected: np.ndarray) -> None:
    assert (expected > 0).sum() > 20
    assert (np.abs(image - expected) > 2).sum() <= 2


def assert_shows(tintype: Tintype, file: Fbx, *shapes: Any, time: float = 0) -> None:
    faces = [np.add(face, 4 * i) for i in range(len(shapes)) for face in WEDGE_FACES]
    expected = picture(tintype, tintype.write("a.obj", models.obj(np.vstack(shapes), faces)))
    for content in [file.text(), file.binary()]:
        assert_alike(picture(tintype, tintype.write("a.fbx", content), time), expected)


def with_wedge(program: str = "", **values: Any) -> tuple[Fbx, int, int]:
    file = Fbx(program)
    node = file.node(**values)
    return file, node, file.mesh(node, SHAPE, WEDGE_FACES)


@pytest.mark.parametrize(("number", "order"), list(enumerate(["xyz", "xzy", "yzx", "yxz", "zxy", "zyx"])))
def test_pivots_and_pre_rotation_under_animation(tintype: Tintype, number: int, order: str) -> None:
    pivot, centre, size = np.array([0.2, 0.1, 0]), np.array([0, 0.3, 0.1]), (1.5, 1, 2)
    file, node, _ = with_wedge(
        RotationOrder=number,
        PreRotation=(10, 50, 0),
        PostRotation=(0, 20, 70),
        RotationPivot=pivot,
        RotationOffset=(0, 0.1, 0),
        ScalingPivot=centre,
        ScalingOffset=(0.1, 0, 0),
        Lcl_Scaling=size,
        GeometricTranslation=(0, -0.2, 0),
        GeometricRotation=(0, 0, 30),
    )
    layer = file.layer()
    file.animate(layer, (node, "Lcl Rotation"), {0: (0, 0, 0), 2: (80, 500, -120)})
    file.animate(layer, (node, "Lcl Translation"), {0: (0, 0, 0), 2: (-0.6, -0.4, 0)})
    rotation = turned(10, 50, 0) @ turned(40, 250, -60, order=order) @ turned(0, 20, 70).T
    matrix = moved(-0.3, -0.1, 0) @ moved(*pivot) @ rotation @ moved(*-pivot)
    matrix = matrix @ moved(0.1, 0, 0) @ moved(*centre) @ scaled(*size) @ moved(*-centre)
    assert_shows(tintype, file, placed(matrix @ moved(0, -0.2, 0) @ turned(0, 0, 30)), time=1)


@pytest.mark.parametrize("mode", [0, 1, 2])
def test_the_three_ways_to_inherit_a_scale(tintype: Tintype, mode: int) -> None:
    file = Fbx()
    parent = file.node(Lcl_Rotation=(0, 0, 20), Lcl_Scaling=(2, 1, 1))
    child = file.node(parent, InheritType=mode, Lcl_Translation=(-0.2, 0, 0), Lcl_Rotation=(0, 0, 60))
    file.mesh(child, SHAPE, WEDGE_FACES)
    turn, scale = turned(0, 0, 60), scaled(2, 1, 1)
    inner = [turn @ scale, scale @ turn, turn][mode]
    assert_shows(tintype, file, placed(turned(0, 0, 20) @ moved(-0.4, 0, 0) @ inner))


@pytest.mark.parametrize("program", ["Maya", "3ds Max"])
def test_a_skin_on_a_mesh_that_has_moved_since_it_was_bound(tintype: Tintype, program: str) -> None:
    """Only Maya moves the skin with its node."""
    file, _, mesh = with_wedge(program, Lcl_Translation=(0.1, -0.5, 0))
    bone = file.node(subtype="LimbNode", Lcl_Translation=(0.1, 0.2, 0), Lcl_Rotation=(0, 0, 90))
    file.cluster(file.add("Deformer", "Skin", mesh), bone, [1] * 4, moved(0, 0.2, 0), moved(0.1, 0, 0))
    skinned = moved(0.1, 0.2, 0) @ turned(0, 0, 90) @ moved(0.1, -0.2, 0)
    assert_shows(tintype, file, placed(moved(0, -0.5 if program == "Maya" else 0, 0) @ skinned))


def test_each_instance_of_a_skinned_mesh_has_its_place(tintype: Tintype) -> None:
    file, _, mesh = with_wedge("Maya")
    file.connect(mesh, file.node(file.node(Lcl_Translation=(-0.6, 0, 0))))
    bone = file.node(subtype="LimbNode", Lcl_Translation=(0, -0.4, 0))
    file.cluster(file.add("Deformer", "Skin", mesh), bone, [1, 0, 0, 0], STILL, STILL)
    pulled = SHAPE + np.outer([1, 0, 0, 0], [0, -0.4, 0])
    assert_shows(tintype, file, pulled, placed(moved(-0.6, 0, 0), pulled))


def test_dual_quaternions_keep_the_size_of_a_twisted_joint(tintype: Tintype) -> None:
    file, _, mesh = with_wedge()
    skin = file.add("Deformer", "Skin", mesh, SkinningType="DualQuaternion")
    for angle in [0, 140]:
        file.cluster(skin, file.node(subtype="LimbNode", Lcl_Rotation=(0, 0, angle)), [0.5] * 4, STILL, STILL)
    assert_shows(tintype, file, placed(turned(0, 0, 70)))


@pytest.mark.parametrize(("percent", "shares"), [(20, (0.5, 0)), (70, (0.5, 0.5)), (130, (-0.5, 1.5))])
def test_a_static_blend_shape_with_an_in_between(tintype: Tintype, percent: int, shares: Any) -> None:
    file, _, mesh = with_wedge()
    deformer = file.add("Deformer", "BlendShape", mesh)
    channel = file.add(
        "Deformer", "BlendShapeChannel", deformer, DeformPercent=percent, FullWeights=np.array([40.0, 100.0])
    )
    offsets = np.array([[0, -0.5, 0], [0.3, 0.2, 0]])
    for offset in offsets:
        file.add("Geometry", "Shape", channel, Indexes=np.array([1], "i4"), Vertices=offset)
    assert_shows(tintype, file, SHAPE + np.outer([0, 1, 0, 0], shares @ offsets))


def test_a_blend_shape_turns_the_normals(tintype: Tintype) -> None:
    file = Fbx()
    mesh = file.mesh(file.node(), SQUARE, HALVES)
    normals = {
        "MappingInformationType": "AllSame",
        "ReferenceInformationType": "Direct",
        "Normals": np.array([0.0, 0, 1]),
    }
    file.objects[-1][2].append(("LayerElementNormal", [0], [(key, [value], []) for key, value in normals.items()]))
    channel = file.add("Deformer", "BlendShapeChannel", file.add("Deformer", "BlendShape", mesh), DeformPercent=100)
    file.add("Geometry", "Shape", channel, Indexes=np.array([2, 3], "i4"), Vertices=np.array([0.0, 0, 1] * 2))
    expected = picture(tintype, tintype.write("a.obj", models.obj(SQUARE + np.outer([0, 0, 1, 1], [0, 0, 1]), HALVES)))
    assert_alike(picture(tintype, tintype.write("a.fbx", file.binary())), expected)


def test_hidden_nodes_coarser_levels_and_empty_meshes_are_left_out(tintype: Tintype) -> None:
    file = Fbx()
    levels = file.node(subtype="LodGroup")
    file.mesh(file.node(levels), SHAPE, WEDGE_FACES)
    blinking = file.node()
    file.animate(file.layer(), (blinking, "Visibility"), {0: 1, 1: 0}, (2, bytes(16)))
    for node in [file.node(levels), file.node(Show=0), file.node(file.node(Visibility=0)), blinking]:
        file.mesh(node, SHAPE - 0.5, WEDGE_FACES)
    file.mesh(file.node(), SHAPE, [])
    assert_shows(tintype, file, SHAPE, time=1)
    assert_shows(tintype, file, SHAPE, SHAPE - 0.5, time=0.9)


@pytest.mark.parametrize(
    ("attributes", "value"),
    [
        ((0x4, bytes(16)), 0.25),
        ((0x102, bytes(16)), 1),
        ((0x6108, bytes(16)), 0.15625),  # Automatic and clamped: smoothstep.
        ((0x408, struct.pack("<4f", -3, 0, 0, 0)), 1 - 0.75**3),
        ((0x3000408, struct.pack("<2f2Hf", 0, 0, 0, 0, 0)), 0.25),  # Handles of no length give a straight line.
    ],
)
def test_the_kinds_of_key(tintype: Tintype, attributes: Any, value: float) -> None:
    file, node, _ = with_wedge()
    file.animate(file.layer(), (node, "Lcl Translation"), {0: 0, 1: -1}, attributes)
    assert_shows(tintype, file, placed(moved(-value, 0, 0)), time=0.25)


def test_layers_add_up_and_a_clip_starts_at_its_own_time(tintype: Tintype) -> None:
    file, node, _ = with_wedge()
    clip = file.clip(LocalStart=4 * SECOND, LocalStop=6 * SECOND)
    file.animate(file.layer(clip), (node, "Lcl Translation"), {0: (0, 0, 0), 10: (-1, 0, 0)})
    added = file.layer(clip, Weight=50)
    file.animate(added, (node, "Lcl Translation"), {0: (0, -0.8, 0)})
    file.animate(added, (node, "Lcl Rotation"), {0: (0, 0, 90)})
    file.animate(file.layer(clip, Mute=1), (node, "Lcl Scaling"), {0: (9, 9, 9)})
    assert_shows(tintype, file, placed(moved(-0.5, -0.4, 0) @ turned(0, 0, 45)), time=1)


@pytest.mark.parametrize(
    "values",
    [{"TransparencyFactor": 0.75}, {"Opacity": 0.25}, {"TransparencyFactor": 1, "TransparentColor": [0.75] * 3}],
)
def test_each_programs_way_to_say_transparency(tintype: Tintype, values: Any) -> None:
    file = Fbx()
    node = file.node()
    file.mesh(node, SQUARE, HALVES)
    file.add("Material", "", node, values | {"DiffuseColor": (0, 0, 0), "EmissiveColor": (1, 1, 1)})
    tintype.write("a.fbx", file.binary())
    assert_levels(tintype.render(flat_view([{"model": "a.fbx"}], lights=[])), to_srgb(0.25))


def test_the_forms_of_a_binary_file(tintype: Tintype) -> None:
    file, _, _ = with_wedge(Lcl_Rotation=(0, 0, 30))
    expected = picture(tintype, tintype.write("a.fbx", file.text()))
    for version, order in itertools.product([7100, 7700], "<>"):
        assert_alike(picture(tintype, tintype.write("a.fbx", file.binary(version, order))), expected)
    data = file.binary()
    for size in range(0, len(data), 97):
        assert "cut short" in models.refusal(tintype, "a.fbx", data[:size]) or size == 0
    for old in [file.binary(6100), file.text(6100)]:
        assert "FBX version 6.1, which is too old" in models.refusal(tintype, "a.fbx", old)


@pytest.mark.parametrize("frame", [0, 7])
def test_a_character_that_blender_exported(tintype: Tintype, frame: int) -> None:
    """scripts/make-fbx-sample wrote the file, and the mesh as Blender itself posed it."""
    folder = Path(__file__).parent / "data"
    flat = {"material": {"type": "phong", "shading": "flat"}}
    expected = picture(tintype, folder / f"arm-{frame}.obj", **flat)
    assert_alike(picture(tintype, folder / "arm.fbx", frame / 24, **flat), expected)
