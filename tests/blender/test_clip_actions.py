"""Each clip comes from its own actions, whatever has been done in the NLA editor or to the active action."""

import bpy
import pytest
from support import judge
from support.characters import (
    assert_unedited,
    clip_rows,
    export_character,
    import_character,
    meshes_of,
    notes,
    openarena_player,
    parts_of,
    positions_of,
)
from support.places import BODY, SAMPLES, openarena
from support.rigs import the_armature
from support.scene import export_model, import_model, key, select_only

ET_SOLDIER = SAMPLES / "etmain/characters/soldier.char"


def export_clips(path, clips):
    assert bpy.ops.export_scene.wolfmodel_clips(filepath=str(path), clips=clips) == {"FINISHED"}
    return judge.draw(path).positions


def assert_writes_walk_and_idle(tmp_path):
    expected = judge.draw(BODY, [*range(20, 40), *range(20)]).positions
    assert judge.distance(export_clips(tmp_path / "body.mds", "walk,idle"), expected) <= 0.001


def track_states():
    animation = the_armature().animation_data
    return animation.action, [(track.name, track.mute, track.is_solo) for track in animation.nla_tracks]


def rename(tracks):
    for number, track in enumerate(tracks):
        track.name = f"mine {number}"


def swap_names(tracks):
    tracks["idle"].name = "other"
    tracks["walk"].name = "idle"
    tracks["other"].name = "walk"


def delete(tracks):
    for track in list(tracks):
        tracks.remove(track)


def solo(tracks):
    tracks[-1].mute = False
    tracks[-1].is_solo = True


def unmute(tracks):
    for track in tracks:
        track.mute = False


def tweak(tracks):
    tracks.active = tracks[0]
    tracks[0].mute = False
    tracks[0].strips[0].select = True
    tracks.id_data.animation_data.use_tweak_mode = True


@pytest.mark.parametrize("change", [rename, swap_names, delete, solo, unmute, tweak])
def test_changing_the_tracks_of_split_clips_changes_no_file(change, tmp_path):
    import_character(BODY)
    bpy.ops.wolfmodel.split_clips()
    change(the_armature().animation_data.nla_tracks)
    before = track_states()
    assert_writes_walk_and_idle(tmp_path)
    assert_unedited(export_character(tmp_path / "mod"))
    assert export_model(tmp_path / "plain.mds").read_bytes() == BODY.read_bytes()
    assert track_states() == before


@pytest.mark.parametrize("change", [rename, delete, solo])
def test_changing_the_track_of_an_mdx_changes_no_file(change, tmp_path):
    import_character(ET_SOLDIER)
    change(the_armature().animation_data.nla_tracks)
    assert_unedited(export_character(tmp_path / "mod"), "etmain")


@pytest.mark.parametrize("change", [rename, delete, solo])
def test_changing_the_tracks_of_a_playing_clip_changes_no_file(change, tmp_path):
    character = import_character(BODY)
    body = parts_of(character)["body"]
    bpy.ops.wolfmodel.split_clips(clips="idle")
    bpy.context.scene.frame_set(25)
    still = positions_of(body)
    character.wolfmodel_figure.clips["walk"].is_reversed = True
    bpy.ops.wolfmodel.play_clip(clip="walk")
    change(the_armature().animation_data.nla_tracks)
    character.wolfmodel_figure.clips["walk"].is_reversed = False  # It goes on playing backwards.
    assert_unedited(export_character(tmp_path / "mod"))
    bpy.ops.wolfmodel.stop_clips()
    bpy.context.scene.frame_set(25)
    assert judge.distance(positions_of(body), still) == 0


def test_a_clip_that_is_named_twice_is_split_and_written_once(tmp_path):
    import_character(BODY)
    before = set(bpy.data.actions)
    bpy.ops.wolfmodel.split_clips(clips="walk,WALK")
    assert [action.name for action in set(bpy.data.actions) - before] == ["walk"]
    export_clips(tmp_path / "body.mds", "idle, idle")
    assert (tmp_path / "wolfanim.cfg").read_text().count("\nidle") == 1


def test_a_clip_whose_action_was_deleted_is_refused(tmp_path):
    import_character(BODY)
    bpy.ops.wolfmodel.split_clips()
    bpy.data.actions.remove(bpy.data.actions["walk"])
    with pytest.raises(RuntimeError, match='the clip "walk" plays on body was deleted'):
        export_clips(tmp_path / "body.mds", "")
    with pytest.raises(RuntimeError, match='the clip "walk" plays on body was deleted'):
        bpy.ops.wolfmodel.play_clip(clip="walk")
    assert not list(tmp_path.iterdir())


def test_clips_whose_timeline_was_deleted_are_refused(tmp_path):
    import_character(BODY)
    bpy.data.actions.remove(bpy.data.actions["body"])
    with pytest.raises(RuntimeError, match='the clip "idle" was deleted from body'):
        export_clips(tmp_path / "body.mds", "")


def test_an_mdx_whose_action_was_deleted_is_named(tmp_path):
    import_character(ET_SOLDIER)
    bpy.data.actions.remove(bpy.data.actions["wave"])
    assert_unedited(export_character(tmp_path / "mod"), "etmain")
    assert any("animations/soldier/wave.mdx was deleted" in note for note in notes())


def test_stock_clips_keep_their_action_after_baking(tmp_path):
    body = parts_of(import_character(BODY))["body"]
    bpy.context.scene.frame_set(25)
    walking = positions_of(body)
    select_only(the_armature())
    bpy.ops.nla.bake(frame_start=0, frame_end=5, only_selected=False, bake_types={"POSE"})
    baked = the_armature().animation_data.action
    assert_writes_walk_and_idle(tmp_path)
    assert any(f'"{baked.name}" belongs to no game path or clip' in note for note in notes())
    bpy.ops.wolfmodel.play_clip(clip="walk")
    bpy.context.scene.frame_set(25)
    assert judge.distance(positions_of(body), walking) == 0
    bpy.ops.wolfmodel.stop_clips()
    assert the_armature().animation_data.action == baked


def test_a_range_added_from_another_action_keeps_that_action(tmp_path):
    import_model(BODY)
    body = bpy.context.collection
    animation = the_armature().animation_data
    own = animation.action
    animation.action = own.copy()
    key(the_armature().pose.bones["head"], "rotation_quaternion", {2: (0.7, 0.7, 0, 0)})
    bpy.context.scene.frame_end = 2
    bpy.context.scene.frame_set(2)
    nodding = positions_of(body)
    bpy.ops.wolfmodel.add_clip()
    animation.action = own
    drawn = export_clips(tmp_path / "body.mds", "idle,clip,walk")
    assert judge.distance(drawn[22], nodding) <= 0.02
    assert judge.distance(drawn[23:], judge.draw(BODY, range(20, 40)).positions) <= 0.001


def test_a_timeline_that_was_pushed_down_is_still_written(tmp_path):
    import_character(BODY)
    bpy.ops.wolfmodel.split_clips(clips="walk")
    animation = the_armature().animation_data
    animation.nla_tracks.new().strips.new("body", 0, animation.action)
    animation.action = None
    assert_writes_walk_and_idle(tmp_path)
    assert_unedited(export_character(tmp_path / "mod"))
    assert notes() == []
    layer = animation.nla_tracks.new()
    layer.name = "layer"
    layer.strips.new("copy", 0, bpy.data.actions["body"].copy())
    export_character(tmp_path / "mod")
    assert any('the NLA track "layer" of body was mixed into' in note for note in notes())


@pytest.mark.skipif(bpy.app.version < (4, 4), reason="actions have slots from Blender 4.4")
def test_a_clip_keeps_its_slot(tmp_path):
    import_character(BODY)
    animation = the_armature().animation_data
    animation.action_slot.name_display = "mine"
    animation.action_slot = animation.action.slots.new("OBJECT", "body")
    assert_writes_walk_and_idle(tmp_path)
    assert animation.action_slot.name_display == "body"


def test_a_clip_added_with_a_torso_selected_moves_the_torso(tmp_path):
    character = import_character("models/players/sarge", game_dir=str(openarena()))
    clips = character.wolfmodel_figure.clips
    clips.remove(clips.find("TORSO_GESTURE"))
    select_only(*meshes_of(parts_of(character)["torso"]))
    bpy.context.scene.frame_start, bpy.context.scene.frame_end = 10, 14
    bpy.ops.wolfmodel.add_clip()
    clips[-1].name = "TORSO_GESTURE"
    drawn = export_clips(tmp_path / "upper.md3", "TORSO_GESTURE")
    assert judge.distance(drawn, judge.draw(openarena_player("sarge") / "upper.md3", range(10, 15)).positions) == 0
    assert clip_rows((tmp_path / "animation.cfg").read_bytes())[6][:2] == [0, 5]
    assert not (tmp_path / "lower.md3").exists()
