"""Importing and exporting vertex frames in Blender, against the bare calls that any add-on must make."""

import tempfile
from pathlib import Path

import bpy
import numpy as np
from harness import compare, large, row
from support.blender import addon, empty_scene
from support.scene import export_model, import_model


def bare_keys_and_curves(surfaces, tags):
    """`surfaces` holds (frames, 3 x vertices) arrays, and `tags` is (tags, 7, frames)."""

    def write(curve, keys):
        curve.keyframe_points.add(len(keys))
        curve.keyframe_points.foreach_set("co", keys.ravel())
        curve.keyframe_points.foreach_set("interpolation", np.ones(len(keys), np.int32))
        curve.update()

    start_action, blink = addon("scene.curves").start_action, np.array([[-1, 0], [0, 1], [1, 0]], np.float32)
    for frames in surfaces:
        item = bpy.data.objects.new("surface", bpy.data.meshes.new("surface"))
        bpy.context.collection.objects.link(item)
        item.data.vertices.add(frames.shape[1] // 3)
        item.shape_key_add(name="Basis", from_mix=False)
        action = start_action(item.data.shape_keys, "keys")
        for frame, positions in enumerate(frames):
            key = item.shape_key_add(name=str(frame), from_mix=False)
            key.points.foreach_set("co", positions)
            key.value = 0
            write(action.curve(f'key_blocks["{frame}"].value'), blink + np.array((frame, 0), np.float32))
    for curves in tags:
        item = bpy.data.objects.new("tag", None)
        bpy.context.collection.objects.link(item)
        action = start_action(item, "tag")
        for index, values in enumerate(curves):
            write(action.curve("location", index), np.column_stack([np.arange(len(values), dtype=np.float32), values]))
    bpy.context.view_layer.update()  # Blender does this after any operator.


@row("Import large in Blender", "creating its keys and curves with bare `bpy` calls", target=2)
def import_large():
    path = large()
    with addon("ffi.model").Model.load(path) as model, addon("ffi.editing").Import(model, False) as source:
        surfaces, tags = [source.positions(index) for index in range(len(model.shaders))], source.tag_curves()
    return compare(lambda: import_model(path), lambda: bare_keys_and_curves(surfaces, tags), before=empty_scene)


def step_and_read(meshes):
    scene = bpy.context.scene
    for frame in range(scene.frame_start, scene.frame_end + 1):
        scene.frame_set(frame)
        depsgraph = bpy.context.evaluated_depsgraph_get()
        for mesh in (item.evaluated_get(depsgraph).data for item in meshes):
            mesh.attributes["position"].data.foreach_get("vector", np.empty(3 * len(mesh.vertices), np.float32))
            mesh.corner_normals.foreach_get("vector", np.empty(3 * len(mesh.loops), np.float32))


def export_large(name, edited, constrained=False):
    empty_scene()
    meshes = import_model(large())
    for item in meshes if edited else ():
        # With this, every vertex and normal is encoded afresh.
        item.scale = (1.1, 1, 0.9)
        item.rotation_euler = (0, 0, 0.3)
    if constrained:
        meshes[0].constraints.new("LIMIT_SCALE")
    with tempfile.TemporaryDirectory() as folder:
        return compare(lambda: export_model(Path(folder, name)), lambda: step_and_read(meshes), 7)


STEPPING = "stepping the frames and reading vertices and normals"


@row("Export large from Blender to MD3, unedited", STEPPING, target=0.25)
def export_unedited():
    return export_large("out.md3", edited=False)


@row("Export large from Blender to MD3, edited", STEPPING, target=0.25)
def export_edited():
    return export_large("out.md3", edited=True)


@row("Export large from Blender to MDC, edited", STEPPING, target=0.25)
def export_edited_mdc():
    return export_large("out.mdc", edited=True)


@row("Export large from Blender, with a constraint", STEPPING, target=1.5)
def export_constrained():
    return export_large("out.md3", edited=True, constrained=True)
