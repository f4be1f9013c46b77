"""Playing clips, splitting them into actions, and exporting them back to back."""

import bpy
import numpy as np
import pytest
from support import judge
from support.characters import (
    SOLDIER,
    clip_rows,
    copy_of_game,
    export_clips,
    import_character,
    meshes_of,
    openarena_rows,
    parts_of,
    play,
    shown,
)
from support.game_files import tags_only_md3, write_files
from support.places import BODY, HEAD, RIFLE, SAMPLES, openarena
from support.scene import add, add_armature, export_model, import_model, key, reports, select_only

ET_SOLDIER = SAMPLES / "etmain/characters/soldier.char"


def named_rows(path):
    rows = [line.split() for line in path.read_text().splitlines() if not line.startswith("//")]
    return [(row[0], *map(int, row[1:6])) for row in rows if len(row) >= 6]


@pytest.fixture
def positions(addon):
    """Of a file, as the library decodes it."""

    def decode(path, mdx=None):
        model = addon("ffi.model").Model
        with model.load(path) as loaded:
            if mdx:
                with model.load(mdx) as skeleton:
                    loaded.set_skeleton(skeleton)
            return loaded.vertices()[0]

    return decode


def test_picking_a_clip_plays_its_frames_at_its_rate():
    character, scene = import_character(BODY), bpy.context.scene
    for index, (frames, fps) in enumerate([((0, 19), 10), ((20, 39), 20)]):
        character.wolfmodel_clip = index
        assert scene.use_preview_range
        assert (scene.frame_preview_start, scene.frame_preview_end) == frames
        assert scene.render.fps / scene.render.fps_base == fps


def test_the_head_holds_still_in_a_body_clip_and_still_exports_every_frame(tmp_path):
    head = parts_of(import_character(BODY))["head"]
    talking = head.objects[0].data.shape_keys.key_blocks["frame 5"]
    play("idle")
    bpy.context.scene.frame_set(5)
    assert talking.value == 0
    assert export_model(tmp_path / "head.mdc", collection=head.name).read_bytes() == HEAD.read_bytes()
    assert talking.value == 0
    bpy.ops.wolfmodel.stop_clips()
    assert talking.value == 1


def test_a_reversed_clip_plays_backwards_and_is_exported_in_playing_order(tmp_path, positions):
    import_model(BODY)
    body = bpy.context.collection
    forwards = shown(body, range(20, 40))
    body.wolfmodel_figure.clips["walk"].is_reversed = True
    assert judge.distance(shown(body, play("walk")), forwards[::-1]) <= 1e-4
    assert export_model(tmp_path / "body.mds").read_bytes() == BODY.read_bytes()
    assert judge.distance(positions(export_clips(tmp_path / "back.mds", clips="walk")), forwards[::-1]) <= 0.02


def test_a_clip_in_another_mdx_plays_and_does_not_reach_a_plain_export(tmp_path, positions):
    body, game = parts_of(import_character(ET_SOLDIER))["body"], SAMPLES / "etmain"
    wave = positions(game / SOLDIER / "body.mdm", game / "animations/soldier/wave.mdx")
    frames = play("wave")
    export_model(tmp_path / "body.mdm")
    assert (tmp_path / "body.mdx").read_bytes() == (game / "animations/soldier/body.mdx").read_bytes()
    assert judge.distance(shown(body, frames), wave) <= 0.02


def test_a_playing_clip_survives_saving(tmp_path):
    body = parts_of(import_character(ET_SOLDIER))["body"]
    walk, wave = shown(body, [25]), shown(body, play("wave"))
    bpy.ops.wm.save_as_mainfile(filepath=str(tmp_path / "saved.blend"))
    bpy.ops.wm.open_mainfile(filepath=str(tmp_path / "saved.blend"))
    body = bpy.data.collections["body"]
    assert judge.distance(shown(body, range(16)), wave) == 0
    bpy.ops.wolfmodel.stop_clips()
    assert judge.distance(shown(body, [25]), walk) == 0


def test_split_actions_start_at_frame_0_and_leave_the_model_as_it_was(tmp_path):
    import_model(BODY)
    body = bpy.context.collection
    walk = shown(body, range(20, 40))
    assert bpy.ops.wolfmodel.split_clips() == {"FINISHED"}
    assert [tuple(bpy.data.actions[name].frame_range) for name in ("idle", "walk")] == [(0, 19), (0, 19)]
    assert play("walk") == range(20)
    assert bpy.context.object.animation_data.action == bpy.data.actions["walk"]
    assert judge.distance(shown(body, range(20)), walk) <= 1e-4
    assert export_model(tmp_path / "body.mds").read_bytes() == BODY.read_bytes()


def test_shape_keys_and_tags_split_too(tmp_path):
    import_model(HEAD)
    head, scene = bpy.context.collection, bpy.context.scene
    before = shown(head, range(16))
    for first, last in ((4, 9), (12, 12)):
        scene.frame_start, scene.frame_end = first, last
        bpy.ops.wolfmodel.add_clip()
    head.wolfmodel_figure.clips[-1].name = "pose"
    bpy.ops.wolfmodel.split_clips(clips="clip,pose")
    assert judge.distance(shown(head, play("clip")), before[4:10]) <= 1e-5
    assert judge.distance(shown(head, play("pose")), before[12:13]) <= 1e-5
    assert export_model(tmp_path / "head.mdc").read_bytes() == HEAD.read_bytes()


@pytest.mark.parametrize(("extension", "tolerance"), [("mds", 0.001), ("md3", 0.03)])
def test_chosen_clips_are_exported_back_to_back_with_their_list(tmp_path, extension, tolerance):
    import_character(BODY)
    written = export_clips(tmp_path / f"body.{extension}", clips="walk, idle")
    assert named_rows(tmp_path / "wolfanim.cfg") == [("walk", 0, 20, 20, 20, 46), ("idle", 20, 20, 20, 10, 0)]
    assert ("SKELETAL" in (tmp_path / "wolfanim.cfg").read_text()) == (extension == "mds")
    expected = judge.draw(BODY, [*range(20, 40), *range(20)]).positions
    assert judge.distance(judge.draw(written).positions, expected) <= tolerance


def test_clips_of_two_mdx_files_become_one(tmp_path, positions):
    body = parts_of(import_character(ET_SOLDIER))["body"]
    expected = np.concatenate([shown(body, play(name)) for name in ("wave", "walk")])
    export_clips(tmp_path / "both.mdm", clips="wave,walk")
    assert named_rows(tmp_path / "both.aninc") == [("wave", 0, 16, 16, 12, 0), ("walk", 16, 20, 20, 20, 46)]
    assert judge.distance(positions(tmp_path / "both.mdm", tmp_path / "both.mdx"), expected) <= 0.02


def test_a_new_rigs_actions_are_exported_back_to_back(tmp_path, positions):
    rig = add_armature("body", {"root": ((0, 0, 0), (0, 0, 4), None), "arm": ((0, 0, 4), (0, 0, 8), "root")})
    cube = add(location=(0, 0, 6))
    cube.vertex_groups.new(name="arm").add(range(8), 1, "REPLACE")
    cube.modifiers.new("Armature", "ARMATURE").object = rig
    select_only(rig)
    expected = []
    for name, bone, last in (("nod", "arm", 4), ("bow", "root", 6)):
        key(rig.pose.bones[bone], "rotation_euler", {1: (0, 0, 0), last: (1, 0, 0)})
        rig.animation_data.action.name = name
        expected.append(shown(bpy.context.collection, range(1, last + 1)))
        rig.animation_data.action, rig.pose.bones[bone].rotation_euler = None, (0, 0, 0)
        bpy.ops.wolfmodel.add_clip(action=name)
    written = positions(export_clips(tmp_path / "body.mds"))
    assert [row[:3] for row in named_rows(tmp_path / "wolfanim.cfg")] == [("nod", 0, 4), ("bow", 4, 6)]
    gaps = np.linalg.norm(written[:, :, None] - np.concatenate(expected)[:, None], axis=-1)
    assert max(gaps.min(axis=1).max(), gaps.min(axis=2).max()) <= 0.02
    assert rig.animation_data.action is None


def test_a_weapons_parts_play_their_own_frames_and_are_exported_with_their_masks(tmp_path):
    files = {
        "gun_hand.md3": tags_only_md3(["tag_weapon", "tag_barrel"], 7),
        "gun.md3": RIFLE.read_bytes(),
        "gun_barrel.md3": RIFLE.read_bytes(),
        "weapon.cfg": "newfmt\n0 2 20 0 0 0 1\n2 2 20 0 1 0 0\n4 3 20 0 1 1 0",
    }
    parts = parts_of(import_character(write_files(tmp_path / "in", files) / "gun.md3"))
    rifle = judge.draw(RIFLE).positions
    assert judge.distance(shown(parts["barrel"], play("attack1")), rifle[2:5]) <= 0.001
    assert judge.distance(shown(parts["weapon"], play("attack1")), rifle[:3]) <= 0.001
    play("idle1")
    assert not any(item.visible_get() for item in meshes_of(parts["barrel"]))

    export_clips(tmp_path / "gun_hand.md3", clips="idle1,attack1")
    rows = [line.split()[:7] for line in (tmp_path / "weapon.cfg").read_text().splitlines() if line[:1].isdigit()]
    assert [" ".join(rows[row]) for row in (0, 2)] == ["0 2 20 0 0 0 1", "2 3 20 0 1 1 0"]
    assert judge.distance(judge.draw(tmp_path / "gun_barrel.md3").positions, rifle[2:5]) <= 0.001
    assert judge.distance(judge.draw(tmp_path / "gun.md3").positions, rifle[:3]) <= 0.001


def test_a_clips_priority_goes_back_into_the_list(tmp_path):
    folder = copy_of_game(tmp_path) / SOLDIER
    (folder / "wolfanim.cfg").write_text("VERSION 2 SKELETAL STARTANIMS\nfall 20 5 0 15 0 100 42\nENDANIMS")
    import_model(folder / "body.mds")
    bpy.context.collection.wolfmodel_figure.clips["fall"].fps = 16
    export_clips(tmp_path / "body.mds")
    assert "fall 20 5 0 16 0 100 42\n" in (tmp_path / "wolfanim.cfg").read_text()


def test_another_models_clip_list_is_not_overwritten(tmp_path, capfd):
    folder = copy_of_game(tmp_path) / SOLDIER
    import_model(folder / "body.mds")
    export_clips(folder / "walk.md3", clips="walk")
    assert (folder / "wolfanim.cfg").read_bytes() == BODY.with_name("wolfanim.cfg").read_bytes()
    assert named_rows(folder / "walk.wolfanim.cfg") == [("walk", 0, 20, 20, 20, 46)]
    assert "walk.wolfanim.cfg" in reports(capfd)


def test_a_clip_that_is_not_there_is_refused(tmp_path):
    import_model(BODY)
    with pytest.raises(RuntimeError, match='no clip named "dance"'):
        export_clips(tmp_path / "body.mds", clips="walk,dance")
    assert not list(tmp_path.iterdir())


def test_quake_3_clips_go_to_both_halves_with_the_legs_offset(tmp_path):
    parts = parts_of(import_character("models/players/sarge/lower.md3", game_dir=str(openarena())))
    run = shown(parts["legs"], play("run"))
    export_clips(tmp_path / "lower.md3", clips="legs_run,torso_attack,both_death1")
    old, new = openarena_rows("sarge"), clip_rows((tmp_path / "animation.cfg").read_bytes())
    assert [new[row][1:] for row in (0, 7, 15)] == [old[row][1:] for row in (0, 7, 15)]
    assert len(judge.draw(tmp_path / "upper.md3").positions) == old[0][1] + old[7][1]
    first = new[15][0] - new[13][0] + new[6][0]
    assert judge.axis_error(judge.draw(tmp_path / "lower.md3").positions[first:], run) <= 0.001


def test_a_split_action_that_an_export_leaves_out_is_named(tmp_path, capfd):
    def said():
        export_model(tmp_path / "body.mds")
        by_file = reports(capfd)
        bpy.ops.export_scene.wolfmodel_character(filepath=str(tmp_path / "out.pk3"))
        return by_file, reports(capfd)

    import_character(BODY)
    bpy.ops.wolfmodel.split_clips()
    bpy.context.object.data.bones["head"].name = "skull"
    assert not any("Export Clips" in text for text in said())
    play("walk")
    assert '"walk" is playing' in said()[0]
    key(bpy.context.object.pose.bones["skull"], "rotation_quaternion", {5: (0.7, 0.7, 0, 0)})
    for _ in ("playing", "stopped"):
        by_file, by_character = said()
        assert 'edits to the split action "walk"' in by_file and '"idle"' not in by_file
        assert "not written" not in by_character
        bpy.ops.wolfmodel.stop_clips()
    export_clips(tmp_path / "clips.mds")
    assert "not written" not in reports(capfd)


def test_the_whole_timeline_has_the_scenes_own_rate_again(tmp_path):
    import_character(BODY)
    bpy.context.scene.render.fps = 30
    play("walk")
    play("idle")
    bpy.ops.wm.save_as_mainfile(filepath=str(tmp_path / "saved.blend"))
    bpy.ops.wm.open_mainfile(filepath=str(tmp_path / "saved.blend"))
    bpy.ops.wolfmodel.stop_clips()
    assert (bpy.context.scene.render.fps, bpy.context.scene.render.fps_base) == (30, 1)
