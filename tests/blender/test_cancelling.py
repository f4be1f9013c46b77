"""Esc closes an operator's work at one of its pauses. tests/release/test_window.py presses the real key."""

import bpy
import pytest
from support.characters import import_character
from support.humanoids import made_rig
from support.places import BODY
from support.retargeting import key_walk
from support.rigs import the_armature
from support.scene import select_only
from support.snapshot import changes, snapshot

OPERATORS = {
    "md3": lambda folder: bpy.ops.export_scene.wolfmodel(filepath=str(folder / "body.md3")),
    "mdm": lambda folder: bpy.ops.export_scene.wolfmodel(filepath=str(folder / "body.mdm")),
    "clips": lambda folder: bpy.ops.export_scene.wolfmodel_clips(filepath=str(folder / "clip.md3")),
    "mod": lambda folder: bpy.ops.export_scene.wolfmodel_mod(filepath=str(folder / "mod.pk3")),
    "gltf": lambda folder: bpy.ops.export_scene.wolfmodel_gltf(filepath=str(folder / "body.glb")),
    "check": lambda _: bpy.ops.wolfmodel.check(),
    "preview": lambda _: bpy.ops.wolfmodel.show_preview(),
    "ik": lambda _: bpy.ops.wolfmodel.add_ik(),
    "retarget": lambda _: bpy.ops.wolfmodel.retarget(source="walker", clip="walk"),
}


@pytest.mark.parametrize("name", OPERATORS)
def test_the_scene_and_the_disk_stay_as_they_were(name, addon, monkeypatch, tmp_path):
    import_character(BODY, rest="T_POSE")
    armature = the_armature()
    armature.pose.bones["head"].constraints.new("LIMIT_ROTATION")  # An export must now step through the frames.
    walker, roles = made_rig("mixamo")
    walker.name = "walker"
    key_walk(walker, roles, 24)
    select_only(armature)
    bpy.ops.wolfmodel.choose_clips(chosen=True)
    bpy.ops.wolfmodel.play_clip(clip="walk")
    before = snapshot()

    for stop in (1, 12):

        def press_esc(work, stop=stop):
            for _ in range(stop):
                work.send(None)
            work.close()
            return {"CANCELLED"}

        monkeypatch.setattr(addon("ui.cancellable"), "finish", press_esc)
        assert OPERATORS[name](tmp_path) == {"CANCELLED"}
        assert changes(before, snapshot()) == []
        assert not addon("progress").tasks
        assert list(tmp_path.iterdir()) == []
