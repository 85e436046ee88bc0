"""Runs in Blender. The arm is skinned, has a shape key, and stands in a rig that is turned, scaled and animated."""

from pathlib import Path

import bpy

bpy.ops.wm.read_factory_settings(use_empty=True)
scene = bpy.context.scene
scene.frame_start, scene.frame_end = 0, 10

bpy.ops.object.armature_add(enter_editmode=True)
rig = bpy.context.object
hand = rig.data.edit_bones.new("hand")
hand.parent, hand.head, hand.tail, hand.roll = rig.data.edit_bones[0], (0, 0, 1), (0.2, 0, 2), 0.7
bpy.ops.object.mode_set(mode="OBJECT")

points = [(x, y, level / 2) for level in range(5) for x, y in [(-0.2, -0.2), (0.2, -0.2), (0, 0.3)]]
faces = [(i, j, j + 3) for i, j in [(i, i - i % 3 + (i + 1) % 3) for i in range(12)]]
faces += [(i, k, i + 3) for i, _, k in faces]
mesh = bpy.data.meshes.new("arm")
mesh.from_pydata(points, [], faces)
arm = bpy.data.objects.new("arm", mesh)
scene.collection.objects.link(arm)
arm.parent, arm.location = rig, (0.1, 0, 0)
arm.modifiers.new("skin", "ARMATURE").object = rig
for name, share in [("Bone", lambda height: 1 - height / 2), ("hand", lambda height: height / 2)]:
    group = arm.vertex_groups.new(name=name)
    for index, point in enumerate(points):
        group.add([index], share(point[2]), "REPLACE")
arm.shape_key_add()
bulge = arm.shape_key_add(name="bulge")
bulge.data[6].co.x -= 0.8

rig.scale, rig.location = (0.6,) * 3, (0, 0, -0.6)
rig.pose.bones["hand"].rotation_mode = "XYZ"
for frame, amount in [(0, 0), (10, 1)]:
    rig.rotation_euler, rig.pose.bones["hand"].rotation_euler = (0, -0.3 - amount / 2, amount), (amount, 0, -amount)
    bulge.value = amount
    for owner, name in [(rig, "rotation_euler"), (rig.pose.bones["hand"], "rotation_euler"), (bulge, "value")]:
        owner.keyframe_insert(name, frame=frame)

scene.frame_set(0)
bpy.ops.export_scene.fbx(
    filepath=str(Path("arm.fbx").resolve()),
    mesh_smooth_type="OFF",
    use_mesh_modifiers=False,
    bake_anim_use_all_actions=False,
    bake_anim_use_nla_strips=False,
    bake_anim_simplify_factor=0,
)
for frame in [0, 7]:
    scene.frame_set(frame)
    posed = arm.evaluated_get(bpy.context.evaluated_depsgraph_get())
    lines = [
        f"v {at.x:.5f} {at.z:.5f} {-at.y:.5f}"
        for at in (posed.matrix_world @ vertex.co for vertex in posed.data.vertices)
    ]
    lines += [f"f {a + 1} {b + 1} {c + 1}" for a, b, c in faces]
    Path(f"arm-{frame}.obj").write_text("\n".join(lines) + "\n")
