"""Skeletal models in and out of Blender."""

import tempfile

import bpy
import numpy as np
import pytest
from harness import compare, long, row
from support.blender import addon, empty_scene
from support.places import BODY
from support.scene import export_model, import_model

FRAME_COUNT, BONE_COUNT = 4275, 70


def import_long():
    bpy.ops.import_scene.wolfmodel(filepath=str(long()))


@row("Import long in Blender", "its keys by bare foreach_set", target=2)
def import_skeletal():
    keys = np.stack([np.arange(FRAME_COUNT), np.sin(np.arange(FRAME_COUNT))], 1).astype(np.float32).ravel()
    linear = np.ones(FRAME_COUNT, np.int32)

    def write_keys():
        action = addon("compat").NewAction("bare", bpy.data.objects.new("bare", None))
        for index in range(7 * BONE_COUNT):
            curve = action.curve(f'["value {index}"]')
            curve.keyframe_points.add(FRAME_COUNT)
            curve.keyframe_points.foreach_set("co", keys)
            curve.keyframe_points.foreach_set("interpolation", linear)
            curve.update()

    return compare(import_long, write_keys, repeats=3, before=empty_scene)


@row("Export long from Blender", "stepping and reading the pose", target=1.5)
def export_skeletal():
    empty_scene()
    import_long()
    bones, matrices = bpy.context.object.pose.bones, np.empty(16 * BONE_COUNT, np.float32)

    def step():
        for frame in range(FRAME_COUNT):
            bpy.context.scene.frame_set(frame)
            bones.foreach_get("matrix", matrices)

    with tempfile.TemporaryDirectory() as folder:
        return compare(lambda: bpy.ops.export_scene.wolfmodel(filepath=f"{folder}/body.mds"), step, repeats=2)


@row("Refuse an MDS of 40,000 frames", "exporting 40 of them", target=1)
def refuse_too_many_frames():
    """The refusal must come before any frame is sampled."""
    empty_scene()
    import_model(BODY)
    with tempfile.TemporaryDirectory() as folder:

        def export(frame_count):
            export_model(f"{folder}/body.mds", frame_start=0, frame_end=frame_count - 1)

        def refuse():
            with pytest.raises(RuntimeError, match="40000 frames"):
                export(40_000)

        return compare(refuse, lambda: export(40), repeats=3)
