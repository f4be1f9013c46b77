"""What the user has set up in the scene survives imports and exports, and does not spoil the files."""

import shutil

import bpy
import pytest
from support import judge
from support.characters import export_character, import_character, notes
from support.places import BODY, HEAD, RIFLE
from support.rigs import MDM, MDX, WAVE, the_armature
from support.scene import add, add_empty, export_model, import_model, key, select_only, set_frames
from support.viewport import assert_game_draws, in_viewport

HELMET = BODY.parent / "acc/helmet.md3"


def frame_range():
    return bpy.context.scene.frame_start, bpy.context.scene.frame_end


def test_importing_a_still_model_leaves_a_range_in_use_alone(tmp_path):
    cube = add()
    key(cube, "location", {1: (0, 0, 0), 30: (0, 0, 29)})
    shown = in_viewport(set_frames(1, 30))
    path = export_model(tmp_path / "cube.md3")
    path.unlink()
    import_model(HELMET)
    assert frame_range() == (1, 30)
    bpy.data.batch_remove(list(bpy.context.collection.objects))
    bpy.context.view_layer.active_layer_collection = bpy.context.view_layer.layer_collection
    select_only(cube)
    bpy.ops.wolfmodel.export_again()
    assert_game_draws(path, shown)


def test_importing_only_widens_a_range_in_use():
    add()
    import_model(HEAD)
    assert frame_range() == (0, 15)
    set_frames(3, 30)
    import_model(RIFLE)
    assert frame_range() == (0, 30)
    import_model(BODY)
    assert frame_range() == (0, 39)


@pytest.mark.parametrize("scope", ["SELECTED", "VISIBLE"])
def test_export_again_takes_the_same_objects(scope, tmp_path):
    first, *others = import_model(BODY)
    select_only(first)
    for item in others:
        item.hide_set(True)
    path = export_model(tmp_path / "piece.md3", scope=scope)
    drawn = judge.draw(path).positions
    path.unlink()
    others[0].hide_set(False)
    select_only(others[0])
    bpy.ops.wolfmodel.export_again()
    assert judge.distance(judge.draw(path).positions, drawn) == 0


def test_undo_does_not_forget_the_last_export(tmp_path):
    name = import_model(RIFLE)[0].name
    bpy.ops.ed.undo_push()
    path = export_model(tmp_path / "rifle.md3")
    path.unlink()
    bpy.data.objects[name].location.z = 5
    bpy.ops.ed.undo_push()
    bpy.ops.ed.undo()
    bpy.ops.wolfmodel.export_again()
    assert path.read_bytes() == RIFLE.read_bytes()


def test_undo_does_not_forget_the_export_of_the_scenes_own_collection(tmp_path):
    add()
    shown = in_viewport([1])
    bpy.ops.ed.undo_push()
    path = export_model(tmp_path / "cube.md3")
    path.unlink()
    add()
    bpy.ops.ed.undo_push()
    bpy.ops.ed.undo()
    bpy.ops.wolfmodel.export_again()
    assert_game_draws(path, shown)


def test_a_pinned_shape_key_does_not_stop_the_animation(tmp_path):
    mesh = import_model(HEAD)[0]
    mesh.show_only_shape_key, mesh.active_shape_key_index = True, 4
    assert export_model(tmp_path / "head.mdc").read_bytes() == HEAD.read_bytes()
    assert any("pinned shape key" in note for note in notes())
    assert mesh.show_only_shape_key


def test_rest_position_does_not_stop_the_animation(tmp_path):
    import_model(BODY)
    the_armature().data.pose_position = "REST"
    drawn = judge.draw(export_model(tmp_path / "body.md3")).positions
    assert judge.axis_error(drawn, judge.draw(BODY).positions) <= 0.02
    assert any("Rest Position" in note for note in notes())
    assert_game_draws(export_model(tmp_path / "rest.md3", frame_start=0, frame_end=0), in_viewport([0]))


@pytest.mark.parametrize("operator", ["check", "model", "character", "clips"])
def test_changes_with_no_key_are_kept(operator, tmp_path):
    other = add_empty("other")
    key(other, "location", {0: (0, 0, 0), 9: (9, 0, 0)})
    other["dial"] = 1.0
    other.keyframe_insert('["dial"]', frame=0)
    import_character(BODY)
    bpy.ops.wolfmodel.split_clips()
    bpy.context.scene.frame_set(3)
    bone = the_armature().pose.bones["head"]
    bone.rotation_quaternion, bone.scale = (0.5, 0.5, 0.5, 0.5), (1, 1, 1.0001)
    other.location, other["dial"] = (1, 2, 3), 4.0
    bpy.context.view_layer.update()
    posed = bone.matrix.copy()
    if operator == "check":
        bpy.ops.wolfmodel.check()
    elif operator == "model":
        export_model(tmp_path / "body.mds")
    elif operator == "character":
        export_character(tmp_path / "mod")
    else:
        bpy.ops.export_scene.wolfmodel_clips(filepath=str(tmp_path / "body.mds"))
    assert the_armature().evaluated_get(bpy.context.evaluated_depsgraph_get()).pose.bones["head"].matrix == posed
    assert (tuple(other.location), other["dial"]) == ((1, 2, 3), 4)
    assert any("a move or pose of body was not keyed" in note for note in notes())


def test_keys_from_a_script_are_no_unkeyed_move(tmp_path):
    cube = add()
    set_frames(1, 5)
    cube.keyframe_insert("location", frame=1)
    bpy.context.view_layer.update()
    key(cube, "location", {5: (0, 0, 9)})
    path = export_model(tmp_path / "cube.md3")
    assert not any("not keyed" in note for note in notes())
    assert_game_draws(path, in_viewport(range(1, 6)))


@pytest.mark.parametrize("is_used", [True, False])
def test_the_whole_timeline_has_the_users_preview_range_again(is_used):
    import_character(BODY)
    scene = bpy.context.scene
    scene.use_preview_range = True
    scene.frame_preview_start, scene.frame_preview_end = 3, 8
    scene.use_preview_range = is_used
    bpy.ops.wolfmodel.play_clip(clip="walk")
    bpy.ops.wolfmodel.play_clip(clip="idle")
    bpy.ops.wolfmodel.stop_clips()
    assert (scene.use_preview_range, scene.frame_preview_start, scene.frame_preview_end) == (is_used, 3, 8)


def test_replacing_an_unrelated_mdx_is_named_and_replacing_its_own_is_not(tmp_path):
    import_model(MDM, mdx_path=str(MDX))
    shutil.copy(WAVE, tmp_path / "x.mdx")
    export_model(tmp_path / "x.mdm")
    assert any(note.startswith("x.mdx held another animation") for note in notes())
    shutil.copy(MDX, tmp_path / "y.mdx")
    for frame in (3, 4):
        key(the_armature().pose.bones["head"], "rotation_quaternion", {frame: (0.7, 0.7, 0, 0)})
        export_model(tmp_path / "y.mdm")
        assert not any("another animation" in note for note in notes())


@pytest.mark.parametrize("options", [{"frame_start": 0, "frame_end": 39_999}, {}])
def test_too_many_frames_are_refused_before_any_is_sampled(options, tmp_path):
    def note_frame(scene, _depsgraph):
        frames.add(scene.frame_current)

    import_model(BODY)
    bpy.context.collection.wolfmodel.use_frame_range = False
    set_frames(0, 39_999)
    frames = set()
    bpy.app.handlers.frame_change_post.append(note_frame)
    with pytest.raises(RuntimeError, match=r"40,?000 frames"):
        export_model(tmp_path / "body.mds", **options)
    bpy.app.handlers.frame_change_post.remove(note_frame)
    assert frames <= {0}
