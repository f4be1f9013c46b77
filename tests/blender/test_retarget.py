"""Retarget. Clips are measured in the exported files, against what Blender shows of the source."""

import bpy
import numpy as np
import pytest
from mathutils import Matrix, Vector
from support import judge, places, skeletal_files
from support.characters import SOLDIER, import_character, notes, play, unzipped
from support.exported_mods import export_mod, pictures
from support.humanoids import STYLES, hide_names, made_rig, real_rig, rigify_rig
from support.retargeting import (
    FOOT,
    THIGH,
    WALK_LEG,
    WALK_SPEED,
    errors_of,
    joints_in_file,
    joints_shown,
    key_walk,
    leg_length,
)
from support.scene import add, reports, select_only

ET_SOLDIER = places.SAMPLES / "etmain/characters/soldier.char"
SIDE_VIEW = f"{judge.FRONT_VIEW}; cg_thirdpersonangle 90"


def armature_of(character):
    return next(item for item in character.all_objects if item.type == "ARMATURE")


def walker(style="mixamo", fps=24, **walk):
    bpy.context.scene.render.fps = fps
    armature, roles = made_rig(style)
    key_walk(armature, roles, fps, **walk)
    return armature, roles


def retarget(character, source, **options):
    select_only(armature_of(character))
    assert bpy.ops.wolfmodel.retarget(source=source.name, **options) == {"FINISHED"}
    return character.wolfmodel_figure.clips[character.wolfmodel_figure.active_clip]


def row_of(text, name):
    """Returns the frames, loop, rate and move speed of a clip list's row."""
    [words] = (words for words in map(str.split, text.decode().splitlines()) if words[:1] == [name])
    first, count, loop, fps, speed = map(int, words[1:6])
    return range(first, first + count), loop, fps, speed


def assert_faithful(errors):
    assert errors.arms < 0.5
    assert errors.free_legs < 5
    assert errors.slide < 1
    assert errors.planted_share > 0.3


@pytest.fixture
def roles_of(addon):
    return lambda armature: addon("scene.humanoids").humanoid_of(armature).roles


@pytest.fixture
def shown(roles_of):
    """Gives the joints of a character's clip, as the viewport shows them."""

    def joints(character, name):
        armature = armature_of(character)
        found = joints_shown(armature, roles_of(armature), play(name))
        bpy.ops.wolfmodel.stop_clips()
        return found

    return joints


@pytest.fixture
def exported(roles_of, tmp_path):
    """Exports an RTCW character with no warning. Gives the joints of a clip in the file, and its row."""

    def joints(character, name):
        armature = armature_of(character)
        files = unzipped(export_mod(tmp_path / "_mod.pk3"))
        assert [note for note in notes() if "bone" in note or name in note] == []
        files = {path.rpartition("/")[2]: data for path, data in files.items()}
        row = row_of(files["wolfanim.cfg"], name)
        roles = {armature.data.bones[bone].wolfmodel.file_name: role for bone, role in roles_of(armature).items()}
        return joints_in_file(files["body.mds"], roles, row[0]), row, files["body.mds"]

    return joints


def assert_rest_of_file_kept(original, old_frames, made, new_frames):
    old_bones, old, _ = skeletal_files.skeleton(original)
    new_bones, new, _ = skeletal_files.skeleton(made)
    assert new_bones.tobytes() == old_bones.tobytes()
    assert np.delete(new, new_frames).tobytes() == np.delete(old, old_frames).tobytes()


def test_a_walk_comes_from_every_style_of_rig(shown):
    sources = [walker(style) for style in STYLES]
    wanted = [joints_shown(armature, roles, range(24)) for armature, roles in sources]
    hide_names(sources[1][0])
    character = import_character(places.BODY)
    for (armature, _), joints in zip(sources, wanted, strict=True):
        clip = retarget(character, armature, clip=armature.name)
        made = shown(character, clip.name)
        errors = errors_of(joints, made, clip.fps, clip.move_speed)
        assert_faithful(errors)
        assert errors.planted_legs < 5
        assert errors.yaw == pytest.approx(90, abs=0.5)
        assert (clip.length, clip.loop, clip.fps) == (24, 24, 24)
        assert clip.move_speed == pytest.approx(WALK_SPEED * leg_length(made) / WALK_LEG, abs=0.6)
        assert np.abs(made[:, :, THIGH].mean(axis=1)[:, :2]).max() < 1
        assert made[:, :, FOOT:, 2].min() == pytest.approx(-24, abs=0.3)


@pytest.mark.parametrize("options", [{}, {"rest": "T_POSE"}, {"bone_names": "BLENDER"}], ids=str)
def test_a_replaced_clip_leaves_the_rest_of_the_file_as_it_was(exported, options):
    source, roles = walker("unreal")
    character = import_character(places.BODY, **options)
    retarget(character, source, clip="IDLE")
    made, (frames, loop, fps, speed), data = exported(character, "idle")
    assert notes() == []
    assert (frames, loop, fps) == (range(24), 24, 24)
    errors = errors_of(joints_shown(source, roles, range(24)), made, fps, speed)
    assert_faithful(errors)
    assert errors.yaw == pytest.approx(90, abs=0.5)
    assert_rest_of_file_kept(places.BODY.read_bytes(), range(20), data, frames)


@pytest.mark.parametrize("rate", [12, 50, 120])
def test_the_duration_is_kept_at_any_rate_even_while_a_clip_plays(rate):
    source, _ = walker("joints", rate)
    character = import_character(places.BODY)
    play("idle")
    clip = retarget(character, source, clip="new")
    assert clip.length == clip.fps == min(rate, 30)
    assert clip.move_speed == 37


@pytest.mark.parametrize("walk", [{"travels": False}, {"heading": 140}], ids=str)
def test_a_walk_on_the_spot_or_in_another_direction_becomes_the_same_clip(shown, walk):
    usual, _ = walker("joints")
    other, _ = walker("joints", **walk)
    character = import_character(places.BODY)
    speeds = [retarget(character, source, clip=name).move_speed for source, name in ((usual, "a"), (other, "b"))]
    assert speeds == [37, 37]
    assert judge.distance(shown(character, "a"), shown(character, "b")) < 0.3


def test_travel_that_is_keyed_on_the_object_counts_too(shown):
    usual, _ = walker()
    other, _ = walker(travels=False)
    for frame in range(25):
        other.location = (3, -WALK_SPEED * frame / 24, 0)
        other.keyframe_insert("location", frame=frame)
    character = import_character(places.BODY)
    speeds = [retarget(character, source, clip=name).move_speed for source, name in ((usual, "a"), (other, "b"))]
    assert speeds == [37, 37]
    assert judge.distance(shown(character, "a"), shown(character, "b")) < 0.3


def test_legs_of_other_proportions_bend_to_keep_the_feet_planted(shown):
    source, roles = made_rig("joints")
    bpy.ops.object.mode_set(mode="EDIT")
    for bone in source.data.edit_bones:
        if roles[bone.name].endswith("shin"):
            bone.head.z = bone.parent.tail.z = 0.66
            bone.parent.head.x *= 2.5
    bpy.ops.object.mode_set(mode="OBJECT")
    goals = []
    for name in ("LeftKnee", "RightKnee"):
        goals.append(bpy.data.objects.new("goal", None))
        goals[-1].location = source.pose.bones[name].tail
        bpy.context.scene.collection.objects.link(goals[-1])
        solver = source.pose.bones[name].constraints.new("IK")
        solver.target, solver.chain_count = goals[-1], 2
        foot = source.pose.bones[name].children[0].bone
        foot.use_inherit_rotation = False
    for frame, place in ((0, (0, 0, -0.05)), (12, (0.2, -0.1, -0.45)), (24, (-0.2, 0.1, -0.2))):
        source.pose.bones["Hips"].location = Vector(place) @ source.data.bones["Hips"].matrix_local.to_3x3()
        source.pose.bones["Hips"].keyframe_insert("location", frame=frame)
        source.pose.bones["Hips"].rotation_quaternion = Matrix.Rotation(3 * place[0], 3, "Y").to_quaternion()
        source.pose.bones["Hips"].keyframe_insert("rotation_quaternion", frame=frame)
    character = import_character(places.BODY)
    clip = retarget(character, source, clip="squat")
    errors = errors_of(joints_shown(source, roles, range(25)), shown(character, "squat"), clip.fps, 0)
    assert (clip.length, clip.loop, clip.move_speed, errors.planted_share) == (25, 0, 0, 1)
    assert errors.slide < 1
    assert errors.planted_legs > 5


def test_the_controls_of_a_rigify_rig_are_followed(shown, roles_of):
    source = rigify_rig()
    for frame, share in ((1, 0), (11, 1)):
        for name, way in (("torso", (0, 0, -0.3)), ("hand_ik.L", (-0.2, -0.3, 0.2)), ("foot_ik.R", (0, -0.3, 0.3))):
            bone = source.pose.bones[name]
            bone.location = bone.bone.matrix_local.to_3x3().inverted() @ (share * Vector(way))
            bone.keyframe_insert("location", frame=frame)
    character = import_character(places.BODY)
    clip = retarget(character, source, clip="kick")
    assert_faithful(
        errors_of(joints_shown(source, roles_of(source), range(1, 12)), shown(character, "kick"), clip.fps, 0)
    )


def test_a_rest_pose_that_is_no_pose_is_replaced_by_the_first_frame(shown):
    """Some motion captures lay every bone along one axis."""
    guide, roles = walker("joints")
    source, _ = made_rig("joints")
    bpy.ops.object.mode_set(mode="EDIT")
    for bone in source.data.edit_bones:
        if roles[bone.name].endswith(("thigh", "shin", "foot", "toe")):
            bone.transform(Matrix.Translation((0, 0, 1.86)) @ Matrix.Rotation(np.pi, 4, "X"))
    bpy.ops.object.mode_set(mode="OBJECT")
    for bone in source.pose.bones:
        follower = bone.constraints.new("COPY_TRANSFORMS")
        follower.target, follower.subtarget = guide, bone.name
    character = import_character(places.BODY)
    clip = retarget(character, source, action=guide.animation_data.action.name, clip="new")
    errors = errors_of(joints_shown(guide, roles, range(24)), shown(character, "new"), clip.fps, clip.move_speed)
    assert_faithful(errors)


def test_an_opening_t_pose_is_named_and_can_be_replaced(shown, capfd):
    source, roles = walker("joints")
    wanted = joints_shown(source, roles, range(21))
    for bone in source.pose.bones:
        bone.matrix_basis = Matrix()
        bone.keyframe_insert("location", frame=0)
        bone.keyframe_insert("rotation_quaternion", frame=0)
    character = import_character(places.BODY)
    retarget(character, source, clip="kept", frame_end=20)
    assert "start one frame later" in reports(capfd)
    clip = retarget(character, source, clip="replaced", frame_end=20, replace_t_pose=True)
    assert "it was replaced" in reports(capfd)
    assert (clip.length, clip.move_speed) == (21, 37)
    errors = errors_of(wanted, shown(character, "replaced"), clip.fps, clip.move_speed)
    assert errors.arms < 5
    assert errors.slide < 1


@pytest.mark.parametrize("edited", ["source", "target"])
def test_a_bone_may_have_been_added_in_edit_mode(edited):
    character = import_character(places.BODY)
    source, _ = walker()
    character.children[0].objects.link(source)
    armature = source if edited == "source" else armature_of(character)
    select_only(armature)
    bpy.ops.object.mode_set(mode="EDIT")
    bone = armature.data.edit_bones.new("added")
    bone.parent, bone.tail.z = armature.data.edit_bones[0], 1
    assert bpy.ops.wolfmodel.retarget(source=source.name, clip="new") == {"FINISHED"}
    assert (character.wolfmodel_figure.clips["new"].move_speed, armature.mode) == (37, "EDIT")


def test_time_stretching_changes_neither_the_clip_nor_the_mod(exported):
    source, _ = walker()
    character = import_character(places.BODY)
    bpy.context.scene.render.frame_map_new = 200
    retarget(character, source, clip="new")
    _, (frames, *row), data = exported(character, "new")
    assert row == [24, 24, 37]
    assert_rest_of_file_kept(places.BODY.read_bytes(), [], data, frames)
    assert bpy.context.scene.render.frame_map_new == 200


def test_a_clip_is_named_after_its_action_and_replaces_only_a_true_namesake(capfd):
    source, _ = walker()
    character = import_character(places.BODY)
    for name in ("Walk", "歩く", "走る"):
        source.animation_data.action.name = name
        retarget(character, source)
    assert character.wolfmodel_figure.clips.keys() == ["idle", "walk", "clip", "clip_2"]
    assert "Replaced walk" in reports(capfd)


def test_one_character_takes_a_clip_of_another(shown):
    source = import_character(ET_SOLDIER, bone_names="BLENDER")
    wanted = shown(source, "walk")
    character = import_character(places.BODY)
    clip = retarget(character, armature_of(source), action="walk", clip="copy")
    assert (clip.length, clip.loop, clip.fps) == (20, 20, 20)
    assert clip.move_speed == 46
    assert judge.distance(shown(character, "copy"), wanted) < 0.3


def test_enemy_territory_gets_a_small_new_mdx(tmp_path, roles_of):
    source, roles = walker()
    character = import_character(ET_SOLDIER)
    for name in ("walk", "removed", "wave", "walk"):
        retarget(character, source, clip=name)
        if name == "removed":
            bpy.ops.wolfmodel.remove_clip()
    files = unzipped(export_mod(tmp_path / "_walk.pk3"))
    assert notes() == []
    path, wave = "animations/soldier/walk.mdx", "animations/soldier/wave.mdx"
    assert sorted(files) == ["animations/soldier.anim", "animations/soldier/body.aninc", path, wave]
    assert row_of(files["animations/soldier.anim"], "wave")[0] == range(len(skeletal_files.skeleton(files[wave])[1]))
    assert b"walk" not in files["animations/soldier/body.aninc"]
    frames, loop, fps, speed = row_of(files["animations/soldier.anim"].partition(f'"{path}"'.encode())[2], "walk")
    assert (frames, loop, fps) == (range(24), 24, 24)
    bones, stored, _ = skeletal_files.skeleton(files[path])
    assert len(stored) == 24
    stock = (places.SAMPLES / "etmain/animations/soldier/body.mdx").read_bytes()
    assert bones.tobytes() == skeletal_files.skeleton(stock)[0].tobytes()
    made = joints_in_file(files[path], roles_of(armature_of(character)), frames)
    assert_faithful(errors_of(joints_shown(source, roles, range(24)), made, fps, speed))


@pytest.mark.parametrize("has_hinges", [False, True])
def test_a_character_with_its_own_rig_takes_a_walk(shown, has_hinges):
    source, roles = walker("unreal")
    own, _ = made_rig("mixamo")
    for bone in own.pose.bones:
        bone.rotation_mode = "ZXY"
        bone.bone.use_inherit_rotation = bone.bone.use_local_location = not has_hinges
    block = add(size=1, location=(0, 0, 0.9))
    block.scale.z = 1.8
    block.vertex_groups.new(name="mixamorig:Hips").add(range(8), 1, "REPLACE")
    block.modifiers.new("Armature", "ARMATURE").object = own
    select_only(own)
    bpy.ops.wolfmodel.new_character(engine="Q3", name="block")
    character = next(each for each in bpy.data.collections if each.wolfmodel_figure.is_character)
    clip = retarget(character, source, clip="walk")
    made = shown(character, "LEGS_WALK")
    assert (clip.name, clip.length, clip.is_stand_in) == ("LEGS_WALK", 24, False)
    assert clip.move_speed == pytest.approx(WALK_SPEED * leg_length(made) / WALK_LEG, abs=0.6)
    assert_faithful(errors_of(joints_shown(source, roles, range(24)), made, clip.fps, clip.move_speed))


def test_the_table_shows_the_match_and_corrects_it(addon, shown):
    source, _ = walker("unreal")
    character = import_character(places.BODY)
    addon("ui.bone_match").fill_table(bpy.context.window_manager, source, armature_of(character))
    rows = bpy.context.window_manager.wolfmodel_match.rows
    assert (rows["Left Forearm"].source, rows["Left Forearm"].target) == ("lowerarm_l", "left_forearm")
    for _ in range(2):
        rows["Spine 2"].source = ""
    assert [rows[f"Spine {number}"].source for number in (1, 2, 3)] == ["spine_01", "", "spine_03"]
    retarget(character, source, clip="found")
    for part in ("Arm", "Forearm", "Hand"):
        left, right = rows[f"Left {part}"].source, rows[f"Right {part}"].source
        rows[f"Left {part}"].source = right
        rows[f"Right {part}"].source = left
    assert (rows["Left Forearm"].source, rows["Right Hand"].source) == ("lowerarm_r", "hand_l")
    retarget(character, source, clip="corrected")
    found, corrected = (np.diff(shown(character, name)[:, :, :3], axis=2) for name in ("found", "corrected"))
    assert judge.angle(corrected, found[:, ::-1]) < 0.5


def test_a_clip_plays_the_same_on_a_character_with_ik(shown):
    source, _ = walker()
    character = import_character(places.BODY)
    retarget(character, source, clip="before")
    play("idle")
    bpy.ops.wolfmodel.add_ik()
    retarget(character, source, clip="after")
    assert judge.distance(shown(character, "after"), shown(character, "before")) < 0.01


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"source": "nobody"}, 'there is no armature named "nobody"'),
        ({"source": ""}, "no source is chosen; choose one of Armature, joints"),
        ({"action": "nothing"}, 'there is no action named "nothing"'),
        ({"action": "body"}, 'the action "body" moves no bone of joints'),
        ({"frame_start": 50}, "choose some from 0 to 24"),
        ({"source_rate": 0.0001}, "frames"),
        ({"source": "Armature", "action": "ArmatureAction"}, '"Armature": no bone was found for the left thigh'),
        ({"source": "body", "action": "walk"}, "body is the source"),
    ],
)
def test_a_refusal_says_why_and_changes_nothing(options, message):
    bpy.ops.object.armature_add()
    bpy.context.object.pose.bones[0].keyframe_insert("location")
    source, _ = walker("joints")
    character = import_character(places.BODY)
    actions = set(bpy.data.actions)
    with pytest.raises(RuntimeError, match=message):
        bpy.ops.wolfmodel.retarget(**{"source": source.name, "clip": "walk"} | options)
    assert set(bpy.data.actions) == actions
    assert [(clip.name, clip.track) for clip in character.wolfmodel_figure.clips] == [("idle", ""), ("walk", "")]


@pytest.mark.parametrize(
    ("name", "action", "rate"),
    [("AnimationLibrary_Godot_Standard.gltf", "Walk_Loop", 24), ("cmu_01_01.bvh", "cmu_01_01", 120)],
)
def test_a_real_action_goes_on_a_stock_character(exported, roles_of, name, action, rate):
    source = real_rig(name)
    original = places.corpus("rtcw/main/models/players/doc/body.mds")
    character = import_character(original)
    action = next(each.name for each in bpy.data.actions if each.name.startswith(action))  # Blender 4.2 adds to it.
    source.animation_data.action = bpy.data.actions[action]
    first, last = bpy.data.actions[action].frame_range
    retarget(character, source, action=action, clip="new", source_rate=rate)
    made, (frames, loop, fps, speed), data = exported(character, "new")
    times = np.linspace(first, last, len(frames) + bool(loop))
    assert (len(times) - 1) / fps == pytest.approx((last - first) / rate, abs=0.5 / fps)
    assert_faithful(errors_of(joints_shown(source, roles_of(source), times[: len(frames)]), made, fps, speed))
    assert_rest_of_file_kept(original.read_bytes(), [], data, frames)


# The walk-throughs of docs/retargeting.md follow.


def test_replace_one_animation(tmp_path):
    source, roles = walker()
    for bone in (source.pose.bones[name] for name, role in roles.items() if role.endswith("_arm")):
        for frame in range(25):  # Raised arms tell this walk from the soldier's own.
            bpy.context.scene.frame_set(frame)
            raised = source.matrix_world.inverted().to_3x3() @ Vector((0, -0.3, 1))
            turn = bone.y_axis.rotation_difference(raised).to_matrix().to_4x4()
            bone.matrix = Matrix.Translation(bone.head) @ turn @ bone.matrix.to_3x3().to_4x4()
            bone.keyframe_insert("rotation_quaternion")
    bpy.ops.export_scene.gltf(filepath=str(tmp_path / "walk.glb"))
    bpy.ops.wm.read_homefile(use_empty=True, use_factory_startup=True)

    import_character(places.BODY)
    bpy.ops.import_scene.gltf(filepath=str(tmp_path / "walk.glb"))
    assert bpy.ops.wolfmodel.retarget(clip="walk") == {"FINISHED"}
    select_only(bpy.data.objects["body"])
    mod = export_mod(tmp_path / "_soldier.pk3")
    assert notes() == []
    assert sorted(unzipped(mod)) == [f"{SOLDIER}/body.mds", f"{SOLDIER}/wolfanim.cfg"]

    commands = f"{SIDE_VIEW}; shot; cl_run 0; +forward; wait 60; shot; wait 6; shot"
    (stood, *walked), (stands, *walks) = (
        map(judge.silhouette, pictures("rtcw", tmp_path / f"{len(mods)}", commands, mods, model="soldier"))
        for mods in ([places.SAMPLES / "main"], [places.SAMPLES / "main", mod])
    )
    assert stands.overlap(stood) > 0.95
    assert max(now.top for now in walks) < min(before.top for before in walked) - 5
    assert all(abs(now.bottom - stood.bottom) < 20 for now in walks)


def test_bring_in_a_motion_capture(tmp_path, exported):
    source, roles = walker("acclaim", 120)
    wanted = joints_shown(source, roles, range(4, 101, 4))
    select_only(source)
    bpy.ops.object.transform_apply()
    bpy.ops.export_anim.bvh(
        filepath=str(tmp_path / "take 1.bvh"), frame_start=0, frame_end=120, root_transform_only=True
    )
    bpy.ops.wm.read_homefile(use_empty=True, use_factory_startup=True)

    character = import_character(places.BODY)
    bpy.ops.import_anim.bvh(filepath=str(tmp_path / "take 1.bvh"), update_scene_fps=True)
    assert bpy.ops.wolfmodel.retarget(frame_start=5, frame_end=101) == {"FINISHED"}
    select_only(armature_of(character))
    made, (frames, loop, fps, speed), _ = exported(character, "take_1")
    assert notes() == []
    assert (len(frames), loop, fps, speed) == (25, 0, 30, 37)
    assert_faithful(errors_of(wanted, made, fps, speed))
