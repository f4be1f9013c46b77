"""Skeletal models in and out of Blender."""

import tempfile
from pathlib import Path

import bpy
import numpy as np
import pytest
from harness import compare, long, row
from support.blender import addon, empty_scene
from support.characters import import_character
from support.exported_mods import export_mod
from support.places import BODY, corpus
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


def step_and_read(armature, frames):
    bones = armature.pose.bones
    matrices = np.empty(16 * len(bones), np.float32)
    for frame in frames:
        bpy.context.scene.frame_set(frame)
        bones.foreach_get("matrix", matrices)


def edit(armature):
    """With this, every bone and vertex is encoded afresh."""
    armature.scale = (1.1, 1.1, 1.1)
    armature.rotation_euler = (0, 0, 0.3)


def export_long(constrained):
    empty_scene()
    import_long()
    armature = bpy.context.object
    edit(armature)
    if constrained:
        armature.constraints.new("LIMIT_SCALE")
    with tempfile.TemporaryDirectory() as folder:
        return compare(
            lambda: export_model(f"{folder}/body.mds"), lambda: step_and_read(armature, range(FRAME_COUNT)), 3
        )


STEPPING = "stepping and reading the pose"


@row("Export long from Blender, edited", STEPPING, target=0.25)
def export_edited():
    return export_long(constrained=False)


@row("Export long from Blender, with a constraint", STEPPING, target=1.5)
def export_constrained():
    return export_long(constrained=True)


def export_character(path):
    """The baseline steps each action of the body once: the timeline, and each further MDX."""
    empty_scene()
    import_character(corpus(path))
    armature = bpy.context.scene.objects["body"]
    for item in bpy.context.scene.objects:
        if item.type == "MESH" and item.parent == armature:
            item.data.vertices[0].co.z += 1
    compat, actions = addon("compat"), addon("scene.actions")
    takes = [*map(actions.read_take, armature.wolfmodel_animation.takes), actions.timeline_of(armature)]

    def step():
        for take in takes:
            compat.assign_take(armature, take)
            step_and_read(armature, addon("scene.models").keyed_frames(take.action))

    with tempfile.TemporaryDirectory() as folder:
        return compare(lambda: export_mod(f"{folder}/mod.pk3", name="edited"), step, repeats=2)


@row("Export Mod of an RTCW character, checked", STEPPING, target=0.4)
def export_rtcw_mod():
    return export_character("rtcw/main/models/players/multi/body.mds")


@row("Export Mod of an ET character, checked", STEPPING, target=0.4)
def export_et_mod():
    return export_character("et/etmain/characters/temperate/allied/soldier.char")


@row("Size of long's .blend, not compressed", "a key in each frame of each curve", target=0.8, unit="MB")
def blend_size():
    key_size = 72
    empty_scene()
    import_long()
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder, "long.blend")
        bpy.ops.wm.save_as_mainfile(filepath=str(file), compress=False, copy=True)
        return file.stat().st_size, key_size * 7 * BONE_COUNT * FRAME_COUNT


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
