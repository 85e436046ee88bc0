"""FBX and Collada clips, each two seconds long. A model's first clip plays by default."""

from typing import Any

from support import models
from support.models import HALVES, SQUARE, fbx_array, rectangle
from support.program import Tintype

FBX_SECOND = 46_186_158_000


def covered_at(tintype: Tintype, name: str, content: str, time: float) -> Any:
    return models.look(tintype, name, content, "--background", "transparent", "--time", time)[..., 3] > 0


def fbx_clip(target: int, attribute: str, component: str, end: float) -> dict[str, str]:
    """One component runs from 0 to `end`."""
    keys = [("KeyTime", [0, 2 * FBX_SECOND]), ("KeyValueFloat", [0, end])]
    objects = f"""AnimationStack: 10, "AnimStack::move", "" {{\n}}\nAnimationLayer: 11, "AnimLayer::base", "" {{\n}}
AnimationCurveNode: 12, "AnimCurveNode::x", "" {{\n}}
AnimationCurve: 13, "AnimCurve::", "" {{\n{fbx_array(*keys[0])}\n{fbx_array(*keys[1])}\n}}\n"""
    connections = f'C: "OO",11,10\nC: "OO",12,11\nC: "OP",12,{target}, "{attribute}"\nC: "OP",13,12, "d|{component}"\n'
    return {"objects": objects, "connections": connections}


def test_collada_translation(tintype: Tintype) -> None:
    source = models.collada_source
    clip = f"""<library_animations><animation id="move">
        {source("times", [0, 2], ["TIME"])}{source("values", [0, 0.5], ["X"])}
        <sampler id="keys"><input semantic="INPUT" source="#times"/><input semantic="OUTPUT" source="#values"/>
        </sampler><channel source="#keys" target="node/place.X"/></animation></library_animations>"""
    nodes = f'<node id="node"><translate sid="place">0 0 0</translate>{models.COLLADA_INSTANCE}</node>'
    content = models.collada(SQUARE, HALVES, nodes=nodes, libraries=clip)
    assert (covered_at(tintype, "a.dae", content, 1) == rectangle(-0.25, -1, 1, 1)).all()


def test_fbx_skin(tintype: Tintype) -> None:
    parts = fbx_clip(20, "Lcl Translation", "Y", -1)
    identity = [1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1]
    arrays = {"Indexes": [2, 3], "Weights": [1, 1], "Transform": identity, "TransformLink": identity}
    cluster = "\n".join(fbx_array(*array) for array in arrays.items())
    parts["objects"] += f"""Model: 20, "Model::bone", "LimbNode" {{\nVersion: 232\n}}
Deformer: 21, "Deformer::skin", "Skin" {{\n}}\nDeformer: 22, "SubDeformer::bone", "Cluster" {{\n{cluster}\n}}"""
    parts["connections"] += 'C: "OO",20,0\nC: "OO",21,1\nC: "OO",22,21\nC: "OO",20,22'
    assert (covered_at(tintype, "a.fbx", models.fbx(SQUARE, HALVES, **parts), 1) == rectangle(-1, -1, 1, 0)).all()


def test_fbx_blend_shape(tintype: Tintype) -> None:
    parts = fbx_clip(21, "DeformPercent", "DeformPercent", 100)
    arrays = {"Indexes": [1, 2], "Vertices": [-0.5, 0, 0] * 2, "Normals": [0] * 6}
    shape = "\n".join(fbx_array(*array) for array in arrays.items())
    parts["objects"] += f"""Deformer: 20, "Deformer::shapes", "BlendShape" {{\n}}
Deformer: 21, "SubDeformer::narrow", "BlendShapeChannel" {{\nDeformPercent: 0\n{fbx_array("FullWeights", [100])}\n}}
Geometry: 22, "Geometry::narrow", "Shape" {{\n{shape}\n}}"""
    parts["connections"] += 'C: "OO",20,1\nC: "OO",21,20\nC: "OO",22,21'
    content = models.fbx(SQUARE, HALVES, **parts)
    assert covered_at(tintype, "a.fbx", content, 0).all()
    assert (covered_at(tintype, "a.fbx", content, 1) == rectangle(-1, -1, 0.25, 1)).all()
