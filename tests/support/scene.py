"""Building and editing scenes as a user would."""

import contextlib
import ctypes

import bpy
import numpy as np


def import_model(path, **options):
    """Returns the model's meshes, in the file's order."""
    assert bpy.ops.import_scene.wolfmodel(filepath=str(path), **options) == {"FINISHED"}
    return [item for item in bpy.context.collection.objects if item.type == "MESH"]


def export_model(path, **options):
    assert bpy.ops.export_scene.wolfmodel(filepath=str(path), **options) == {"FINISHED"}
    return path


def reports(capfd):
    """Returns what operators have reported since the last call. Without a window, Blender prints it."""
    ctypes.CDLL(None).fflush(None)
    return "".join(capfd.readouterr())


def add(kind="cube", **options):
    getattr(bpy.ops.mesh, f"primitive_{kind}_add")(**options)
    return bpy.context.object


def add_empty(name, **properties):
    empty = bpy.data.objects.new(name, None)
    bpy.context.collection.objects.link(empty)
    for key, value in properties.items():
        setattr(empty, key, value)
    return empty


def new_collection(name, parent=None):
    collection = bpy.data.collections.new(name)
    (parent or bpy.context.scene.collection).children.link(collection)
    return collection


def move_to(item, collection):
    for old in item.users_collection:
        old.objects.unlink(item)
    collection.objects.link(item)


def set_frames(first, last):
    bpy.context.scene.frame_start, bpy.context.scene.frame_end = first, last
    return range(first, last + 1)


def key(owner, name, values):
    for frame, value in values.items():
        setattr(owner, name, value)
        owner.keyframe_insert(name, frame=frame)


def select_only(*items):
    for item in bpy.context.view_layer.objects:
        item.select_set(item in items)
    bpy.context.view_layer.objects.active = items[0]


@contextlib.contextmanager
def edit_mode(item, faces=None, vertices=None):
    """Enters Edit Mode with these faces or vertices selected, or by default with all."""
    select_only(item)
    mesh = item.data
    if faces is not None:
        vertices = [vertex for face in faces for vertex in mesh.polygons[face].vertices]
    bpy.context.scene.tool_settings.mesh_select_mode = (faces is None, False, faces is not None)
    mesh.vertices.foreach_set("select", np.isin(range(len(mesh.vertices)), vertices or []))
    mesh.edges.foreach_set("select", np.zeros(len(mesh.edges), bool))
    mesh.polygons.foreach_set("select", np.isin(range(len(mesh.polygons)), faces or []))
    bpy.ops.object.mode_set(mode="EDIT")
    if vertices is None:
        bpy.ops.mesh.select_all(action="SELECT")
    yield
    bpy.ops.object.mode_set(mode="OBJECT")


def add_armature(name, bones):
    """`bones` maps each name to (head, tail, parent)."""
    rig = bpy.data.objects.new(name, bpy.data.armatures.new(name))
    bpy.context.collection.objects.link(rig)
    select_only(rig)
    bpy.ops.object.mode_set(mode="EDIT")
    for bone_name, (head, tail, parent) in bones.items():
        bone = rig.data.edit_bones.new(bone_name)
        bone.head, bone.tail, bone.roll, bone.parent = head, tail, 0.4, rig.data.edit_bones.get(parent or "")
    bpy.ops.object.mode_set(mode="OBJECT")
    for bone in rig.pose.bones:
        bone.rotation_mode = "XYZ"
    return rig
