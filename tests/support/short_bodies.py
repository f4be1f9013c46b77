"""Skeletal characters cut down to a dozen frames, so that Blender imports and exports them quickly."""

import shutil

import bpy
import numpy as np
from mathutils import Matrix, Vector

from support import bodies
from support.places import BODY, SAMPLES
from support.rigs import edit_bones, the_armature
from support.scene import export_model, import_model, key
from support.skeletal_files import skeleton

FRAME_COUNT = 12


def _as_a_biped(folder):
    """The sample, with its thighs on its spine and a root above its pelvis, as some of the game's characters have."""
    import_body(short_files("sample", folder))

    def rehang(bones):
        root = bones.new("root")
        root.head = bones["pelvis"].head
        root.tail = root.head + Vector((0, 4, 0))
        bones["pelvis"].parent = root
        bones["left_thigh"].parent = bones["right_thigh"].parent = bones["spine"]

    rig = the_armature()
    poses = []
    for frame in range(FRAME_COUNT):
        bpy.context.scene.frame_set(frame)
        poses.append({bone.name: bone.matrix.copy() for bone in rig.pose.bones})
    edit_bones(rehang)
    for frame, pose in enumerate(poses):
        pose["root"] = Matrix.Translation(pose["pelvis"].translation) @ Matrix.Rotation(frame / 10, 4, "Z")
        for name in ("root", "pelvis", "left_thigh", "right_thigh"):
            bone = rig.data.bones[name]
            carried = pose[bone.parent.name] @ bone.parent.matrix_local.inverted() if bone.parent else Matrix()
            location, rotation, _ = ((carried @ bone.matrix_local).inverted() @ pose[name]).decompose()
            key(rig.pose.bones[name], "location", {frame: location})
            key(rig.pose.bones[name], "rotation_quaternion", {frame: rotation})
    path = export_model(folder / "biped.mds")
    bpy.data.batch_remove([*rig.children, rig, bpy.context.collection])
    return path


def short_files(name, folder):
    """The MDS alone, or the MDM and its MDX. The frames are spread over the whole animation."""
    if name == "biped":
        return [folder / "biped.mds" if (folder / "biped.mds").exists() else _as_a_biped(folder)]
    stock = bodies.files(name)
    files = [folder / f"{name}{path.suffix}" for path in stock]
    with bodies.posed(*stock) as model:
        frames = np.linspace(0, model.frame_count - 1, FRAME_COUNT, dtype=int)
        with model.convert(model.format, frames=frames) as short:
            (short.save_with_skeleton if files[1:] else short.save)(*files)
    return files


def with_other_lengths(folder, whole_game=False):
    """The sample's body with spine2 at 1 unit from its parent, though its mesh was bound at 4, as in real files."""
    path = folder / "other.mds"
    if whole_game:
        path = shutil.copytree(SAMPLES / "main", folder / "main") / BODY.relative_to(SAMPLES / "main")
    data = bytearray(BODY.read_bytes())
    bones = skeleton(data)[0]
    bones["distance"][bones["name"] == b"spine2"] = 1
    path.write_bytes(data)
    return [path]


def import_body(files, **options):
    return import_model(files[0], mdx_path=str(files[1]) if files[1:] else "", **options)
