"""Mistakes in making a new clip get a message that names the cause."""

import bpy
import pytest
from support.characters import SOLDIER, import_character, notes, zipped_game
from support.exported_mods import export_mod


def new_action(armature, bone):
    armature.animation_data_create().action = bpy.data.actions.new("nod")
    armature.pose.bones[bone].keyframe_insert("rotation_quaternion", frame=0)
    return armature.animation_data.action


@pytest.fixture
def soldier(tmp_path):
    character = import_character(SOLDIER, game_dir=str(zipped_game(tmp_path)))
    return character, next(item for item in character.all_objects if item.pose)


def test_a_moving_clip_with_a_space_in_its_name_is_reported(soldier, tmp_path):
    character, armature = soldier
    bpy.ops.wolfmodel.add_clip(action=new_action(armature, "head").name, clip="my walk")
    character.wolfmodel_figure.clips["my walk"].move_speed = 40
    export_mod(tmp_path / "_mod.pk3", engine="RTCW_SP")
    assert any('"my walk" has a move speed and a space' in note for note in notes())


def test_an_empty_mod_names_the_action_that_was_left_out(soldier, tmp_path):
    new_action(soldier[1], "head")
    with pytest.raises(RuntimeError, match=r"nothing differs.*nod"):
        export_mod(tmp_path / "_mod.pk3")


def test_adding_another_rigs_action_points_to_retarget(soldier, capfd):
    active = bpy.context.object
    bpy.ops.object.armature_add()
    foreign = new_action(bpy.context.object, "Bone")
    bpy.data.objects.remove(bpy.context.object)
    bpy.context.view_layer.objects.active = active
    bpy.ops.wolfmodel.add_clip(action=foreign.name)
    assert "use Retarget" in "".join(capfd.readouterr())
