"""Add IK, and the walk-through in docs/animating.md."""

import bpy
import numpy as np
import pytest
from mathutils import Vector
from support import judge, viewport
from support.characters import (
    SOLDIER,
    assert_unedited,
    export_character,
    import_character,
    notes,
    parts_of,
    play,
    shown,
)
from support.exported_mods import export_mod, pictures
from support.humanoids import made_rig
from support.places import BODY, SAMPLES, corpus
from support.rigs import MDM, MDX, WAVE, bones_in, edit_bones, figure, the_armature
from support.scene import add, export_model, import_model, reports, select_only
from support.snapshot import changes, snapshot

CHARACTER = SAMPLES / "etmain/characters/soldier.char"
DOC = "rtcw/main/models/players/doc/body.mds"


def add_ik(**options):
    assert bpy.ops.wolfmodel.add_ik(**options) == {"FINISHED"}


def head(name):
    bpy.context.view_layer.update()
    return np.array(the_armature().matrix_world @ the_armature().pose.bones[name].head)


def heads(names, frames):
    found = []
    for frame in frames:
        bpy.context.scene.frame_set(frame)
        found.append([head(name) for name in names])
    return np.array(found)


def move(name, step, frames):
    """Moves a bone in the world, and keys it."""
    armature = the_armature()
    bone = armature.pose.bones[name]
    for frame in frames:
        bpy.context.scene.frame_set(frame)
        matrix = bone.matrix.copy()
        matrix.translation += armature.matrix_world.inverted().to_3x3() @ Vector(step)
        bone.matrix = matrix
        bone.keyframe_insert("location")


@pytest.mark.parametrize("options", [{}, {"bone_names": "BLENDER", "rest": "T_POSE"}])
@pytest.mark.parametrize(("game", "file"), [("main", BODY), ("etmain", CHARACTER)])
def test_nothing_moves_and_every_file_comes_back(game, file, options, tmp_path):
    body = parts_of(import_character(file, **options))["body"]
    before = shown(body, range(40))
    play("walk")
    add_ik()
    assert np.abs(shown(body, range(40)) - before).max() < 0.001
    assert_unedited(export_character(tmp_path / "mod"), game)
    assert notes() == []


def test_a_real_body_with_straight_limbs_comes_back(tmp_path):
    import_model(corpus(DOC), bone_names="BLENDER")
    add_ik()
    assert export_model(tmp_path / "body.mds").read_bytes() == corpus(DOC).read_bytes()


def test_a_moved_control_changes_only_its_frames_in_the_game(tmp_path):
    import_model(BODY)
    frames = play("walk")
    add_ik()
    wrist = heads(["left_hand"], frames)
    move("IK Hand.L", (0, 2, 6), frames[5:10])
    moved = heads(["left_hand"], frames) - wrist
    assert np.abs(moved[5:10] - (0, 2, 6)).max() < 0.01
    bpy.ops.wolfmodel.stop_clips()
    path = export_model(tmp_path / "body.mds")
    assert notes() == []
    assert list(bones_in(path)) == list(bones_in(BODY))
    viewport.assert_game_draws(path, viewport.in_viewport(range(40)), normals=False)
    differs = (judge.draw(path).positions != judge.draw(BODY).positions).any(axis=(1, 2))
    assert np.flatnonzero(differs).tolist() == list(frames[5:10])


def test_the_walk_through_lowers_the_soldier_onto_planted_feet_in_rtcw(tmp_path):
    import_character(BODY, bone_names="BLENDER")
    frames = play("idle")
    add_ik()
    before = heads(["foot.L", "foot.R", "calf.L", "calf.R"], frames)
    move("pelvis", (0, 0, -10), frames)
    moved = heads(["foot.L", "foot.R", "calf.L", "calf.R"], frames) - before
    assert np.abs(moved[:, :2]).max() < 0.01
    assert moved[:, 2:, 0].min() > 5  # The knees go forwards.
    mod = export_mod(tmp_path / "_crouch.pk3", name="crouch")
    assert notes() == []

    def shape(model):
        mods = [SAMPLES / "main", mod]
        return judge.silhouette(pictures("rtcw", tmp_path / model, f"{judge.FRONT_VIEW}; shot", mods, model=model)[0])

    low, usual = shape("crouch"), shape("soldier")
    assert low.top + low.height == pytest.approx(usual.top + usual.height, abs=3)
    assert 0.8 < low.height / usual.height < 0.9


def test_the_pole_turns_the_elbow_and_the_control_turns_the_hand():
    import_model(BODY)
    add_ik()
    before = heads(["left_forearm", "left_hand"], [0])[0]
    move("IK Elbow.L", (0, 15, 0), [0])
    bones = the_armature().pose.bones
    bones["IK Hand.L"].rotation_quaternion = (0.5, 0.5, 0.5, 0.5)
    assert head("left_forearm")[1] > before[0, 1] + 1
    assert head("left_hand") == pytest.approx(before[1], abs=0.01)
    assert np.array(bones["left_hand"].matrix) == pytest.approx(np.array(bones["IK Hand.L"].matrix), abs=0.01)


def test_a_second_clip_gets_the_same_controls_and_the_first_keeps_its_edit():
    import_model(BODY)
    add_ik(clip="idle")
    move("IK Foot.R", (3, 0, 4), [19])
    bone_count = len(the_armature().data.bones)
    before = heads(["right_foot", "right_calf"], range(40))
    assert np.abs(heads(["IK Foot.R"], [30]) - before[30, 0]).max() > 1
    add_ik()
    assert len(the_armature().data.bones) == bone_count
    assert np.abs(heads(["right_foot", "right_calf"], range(40)) - before).max() < 0.001
    assert np.abs(heads(["IK Foot.R"], range(40))[:, 0] - before[:, 0]).max() < 0.01


def test_other_actions_do_not_follow_the_controls(tmp_path):
    import_model(MDM)
    add_ik()
    move("IK Hand.R", (0, 0, 9), [0])
    import_model(WAVE)
    assert export_model(tmp_path / "wave.mdx").read_bytes() == WAVE.read_bytes()
    add_ik()
    assert export_model(tmp_path / "wave.mdx").read_bytes() == WAVE.read_bytes()


def test_a_split_clip_keeps_its_length_and_counts_as_unedited_until_a_control_moves(tmp_path):
    import_character(BODY)
    bpy.ops.wolfmodel.split_clips()
    frames = play("walk")
    add_ik()
    assert play("walk") == frames
    assert_unedited(export_character(tmp_path / "mod"))
    assert notes() == []
    move("IK Hand.L", (0, 0, 6), [3])
    edited = export_character(tmp_path / "edited") / SOLDIER / "body.mds"
    gaps = np.abs(judge.draw(edited).positions - judge.draw(BODY).positions).max(axis=(1, 2))
    assert np.flatnonzero(gaps > 0.02).tolist() == [23]


def test_a_new_action_that_keys_a_control_plays_it_as_a_clip():
    import_model(BODY)
    add_ik()
    armature = the_armature()
    armature.animation_data.action = None
    move("IK Hand.L", (-2, 0, 0), [1, 0])
    wanted = head("IK Hand.L")
    bpy.ops.wolfmodel.add_clip(action=armature.animation_data.action.name, clip="lift")
    play("idle")
    play("lift")
    assert head("left_hand") == pytest.approx(wanted, abs=0.03)  # The arm is straight at rest.


def test_deleted_controls_are_made_again(tmp_path):
    import_model(MDM)
    add_ik(clip="walk")
    edit_bones(lambda bones: bones.remove(bones["IK Hand.L"]))
    add_ik(clip="idle")
    assert head("IK Hand.L") == pytest.approx(head("left_hand"), abs=0.005)
    export_model(tmp_path / "body.mdm")
    assert (tmp_path / "body.mdx").read_bytes() == MDX.read_bytes()


def test_it_works_in_pose_mode_and_from_a_mesh():
    meshes = import_model(BODY, bone_names="BLENDER")
    the_armature().data.use_mirror_x = True
    bpy.ops.object.mode_set(mode="POSE")
    add_ik(clip="idle")
    assert bpy.context.mode == "POSE"
    bpy.ops.object.mode_set(mode="OBJECT")
    select_only(meshes[0])
    the_armature().hide_viewport = True
    add_ik(clip="walk")
    assert bpy.context.selected_objects == [meshes[0]]
    assert the_armature().hide_viewport


@pytest.mark.parametrize("style", ["mixamo", "unreal", "daz"])
def test_the_straight_limbs_of_any_rig_bend_the_right_way(style):
    armature, roles = made_rig(style)
    bones = {role: name for name, role in roles.items()}
    names = [bones["left_shin"], bones["left_foot"], bones["hips"], bones["left_toe"]]
    before = heads(names, [1])[0]
    add_ik()
    assert np.abs(heads(names, [1])[0] - before).max() < 1e-4
    move("IK Foot.L", (0, 0, 0.2), [1])
    moved = heads(names, [1])[0] - before
    forward = (before[3] - before[1]) * (1, 1, 0)
    assert moved[1] == pytest.approx((0, 0, 0.2), abs=1e-3)
    assert moved[0] @ forward / np.linalg.norm(forward) > 0.1
    assert armature.animation_data.action


def test_a_limb_with_a_constraint_of_its_own_is_left_alone(capfd):
    import_model(BODY)
    the_armature().pose.bones["left_calf"].constraints.new("LIMIT_ROTATION")
    add_ik()
    assert 'the left foot got no control, because "left_calf" has a constraint of its own' in reports(capfd)
    assert "IK Foot.L" not in the_armature().data.bones
    assert "IK Foot.R" in the_armature().data.bones


@pytest.mark.parametrize(("make", "message"), [(add, "no armature"), (figure, "no bone was found")])
def test_what_is_no_humanoid_is_refused(make, message):
    make()
    before = snapshot()
    with pytest.raises(RuntimeError, match=message):
        add_ik()
    assert changes(before, snapshot()) == []


def test_a_bone_that_was_just_deleted_in_edit_mode_gets_no_control(capfd):
    import_model(BODY)
    bpy.ops.object.mode_set(mode="EDIT")
    bones = the_armature().data.edit_bones
    bones.remove(bones["left_hand"])
    add_ik()
    assert "the left hand got no control" in reports(capfd)
    assert the_armature().mode == "EDIT"


def test_an_action_that_another_armatures_controls_play_is_refused(addon):
    import_model(BODY, rest="T_POSE")
    first = the_armature()
    add_ik()
    move("IK Hand.L", (0, 0, 5), [3])
    second = import_model(BODY, rest="T_POSE")[0].parent
    addon("compat").assign_take(second, addon("scene.actions").active_take(first))
    bpy.context.view_layer.update()
    before = snapshot()
    with pytest.raises(RuntimeError, match="a copy of its own"):
        add_ik()
    assert changes(before, snapshot()) == []
