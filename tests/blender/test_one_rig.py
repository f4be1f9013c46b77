"""A character that keeps its own skeleton and actions, and is cut into the game's models on export."""

import itertools

import bpy
import numpy as np
import pytest
from mathutils import Euler
from support import judge, silhouettes, viewport
from support.characters import import_character, notes, play
from support.exported_mods import export_mod
from support.made_players import Figure, QuakePlayer, new_character
from support.materials import new_material
from support.places import BODY, SAMPLES, openarena
from support.scene import add, reports, select_only
from support.snapshot import changes, snapshot

FOLDER = "models/players/hero"


@pytest.fixture(autouse=True)
def without_icon(addon, monkeypatch):
    """Rendering it takes longer than all the rest."""
    monkeypatch.setattr(addon("exporter.mod"), "render_icon", lambda *_: b"")


def quake_player(path, **options):
    return QuakePlayer(export_mod(path, **options) / FOLDER)


def shown_in(character, clip, place=0):
    bpy.context.scene.frame_set(play(clip)[place])
    return silhouettes.triangles_of(character.all_objects)


def distances(points, others):
    points, others = (np.unique(each.reshape(-1, 3), axis=0) for each in (points, others))
    return np.linalg.norm(points[:, None] - others, axis=2).min(axis=1)


def table_of(character):
    return {clip.name: clip.source for clip in character.wolfmodel_figure.clips}


def test_actions_go_to_clips_by_name_and_the_rest_are_reported(capfd):
    Figure().add_usual_actions().add_action("Cartwheel", 2, lambda _: {"hips": (0, 90, 0)})
    table = table_of(new_character("Q3"))
    assert len(table) == 25
    assert table["LEGS_IDLE"] == "Armature|Breathing Idle"
    assert (table["LEGS_RUN"], table["TORSO_STAND"], table["BOTH_DEATH1"]) == ("Run_Fwd", "RifleAim", "Dying")
    said = reports(capfd)
    assert all(words in said for words in ('LEGS_WALK ("Run_Fwd")', "LEGS_LAND", '"Cartwheel"', "Run_Fwd in place"))
    assert "LEGS_RUN" not in said


@pytest.mark.parametrize("style", ["mixamo", "biped", "loose"])
def test_the_three_models_are_the_viewport_away_from_their_seams(tmp_path, style):
    Figure(style).add_usual_actions()
    character = new_character("Q3")
    player = quake_player(tmp_path)
    assert player.lower.tag_names == ["tag_torso"]
    assert sorted(player.upper.tag_names) == ["tag_head", "tag_torso", "tag_weapon"]
    for place, frame in enumerate(player.frames("DEATH1")):
        errors = distances(shown_in(character, "BOTH_DEATH1", place), np.concatenate(player.placed(frame, frame)[:3]))
        assert np.quantile(errors, 0.85) < 0.03
        assert errors.max() < 1.5
    standing = np.concatenate(player.placed(player.frames("IDLE")[0], player.frames("STAND")[0])[:3])
    assert (standing[..., 2].min(), standing[..., 2].max()) == pytest.approx((-24, 32), abs=0.2)


def test_a_loop_stays_in_place_and_does_not_repeat_its_first_frame(tmp_path):
    Figure().add_usual_actions()
    new_character("Q3")
    player = quake_player(tmp_path)
    assert player.row("RUN")[1:] == [8, 8, bpy.context.scene.render.fps]
    assert np.abs(player.lower.tags[player.frames("RUN"), 0, 0, :2]).max() < 1
    assert player.frames("WALK") == player.frames("RUN")


def test_the_weapon_points_forward_whatever_the_legs_play(tmp_path):
    figure = Figure().add_usual_actions()
    character = new_character("Q3")
    player = quake_player(tmp_path)
    stand = player.frames("STAND")[0]
    *_, weapon = player.placed(player.frames("IDLE")[0], stand)
    assert judge.angle(weapon[1:], np.identity(3)) < 0.1
    shown_in(character, "TORSO_STAND")
    hand = figure.armature.matrix_world @ figure.armature.pose.bones[figure.bones["right_hand"]].center
    assert judge.distance(weapon[0], hand) < 1.5
    ahead = np.mean([player.placed(frame, stand)[3][1] for frame in player.frames("RUN")], axis=0)
    assert abs(ahead[1]) < 0.05


def test_the_seams_meet_when_legs_and_torso_play_different_clips(tmp_path):
    Figure().add_usual_actions()
    new_character("Q3")
    player = quake_player(tmp_path)
    for legs_frame, torso_frame in itertools.product(player.frames("RUN"), (player.frames("STAND")[0], 3)):
        legs, torso, head, _ = player.placed(legs_frame, torso_frame)
        assert (distances(legs, torso) < 0.03).sum() == 12
        assert (distances(head, torso) < 0.03).sum() >= 12


@pytest.mark.parametrize("pitch", [-65, 65])
def test_no_gap_shows_when_the_torso_aims(tmp_path, pitch):
    """The game draws only the outsides of triangles, so a hole shows as fewer pixels than both sides cover."""
    Figure().add_usual_actions()
    new_character("Q3")
    player = quake_player(tmp_path)
    *parts, _ = player.placed(player.frames("RUN")[2], player.frames("STAND")[0], (pitch, 40), (pitch / 3, 25))
    waist = player.lower.tags[player.frames("RUN")[2], 0, 0]
    for tilt, turn in itertools.product((0.3, 1.57, 2.6), range(6)):
        view = np.array(Euler((tilt, 0, turn)).to_matrix())[:, :2]
        flat = (np.concatenate(parts) - waist) @ view * 4 + 160
        first, second = flat[:, 1] - flat[:, 0], flat[:, 2] - flat[:, 0]
        outsides = silhouettes.covered(flat[first[:, 0] * second[:, 1] < first[:, 1] * second[:, 0]], 320, 320)
        assert (silhouettes.covered(flat, 320, 320) & ~outsides).sum() <= 3
        assert outsides[152:168, 152:168].all()


def test_the_table_can_be_corrected_and_a_tag_moved(tmp_path):
    figure = Figure().add_usual_actions()
    figure.add_action("Cartwheel", 5, lambda phase: {"hips": (0, 90 * phase, 0)})
    character = new_character("Q3")
    before = quake_player(tmp_path / "before")
    assert bpy.ops.wolfmodel.set_clip_source(clip="swim", source="Cartwheel") == {"FINISHED"}
    assert bpy.ops.wolfmodel.add_clip(action="Cartwheel", clip="LEGS_TURN") == {"FINISHED"}
    bpy.data.objects["tag_weapon"].location.z += 2
    after = quake_player(tmp_path / "after")
    assert after.row("SWIM")[1:3] == after.row("TURN")[1:3] == [6, 6]
    assert np.median(distances(after.lower.positions[after.frames("SWIM")[4]], shown_in(character, "swim", 4))) < 0.02
    old, new = (each.placed(each.frames("IDLE")[0], each.frames("STAND")[0])[3] for each in (before, after))
    assert new[0] - old[0] == pytest.approx((0, 0, 2), abs=0.01)


def test_a_bone_can_be_given_to_another_section(tmp_path):
    figure = Figure()
    new_character("Q3")
    before = quake_player(tmp_path / "before")
    figure.armature.data.bones[figure.bones["head"]].wolfmodel_section = "TORSO"
    export_mod(tmp_path / "after")
    assert len(judge.draw(tmp_path / "after" / FOLDER / "upper.md3").triangles) > len(before.upper.triangles)
    assert any("head.md3 is empty" in note for note in notes())


@pytest.mark.parametrize(
    ("engine", "names"), [("Q3", "lower.md3 upper.md3 head.md3"), ("RTCW_MP", "body.mds head.md3")]
)
def test_a_heavy_mesh_is_split_or_reduced_on_request(tmp_path, engine, names):
    Figure().add_usual_actions()
    bpy.data.objects["trunk"].modifiers.new("dense", "SUBSURF").subdivision_type = "SIMPLE"
    bpy.data.objects["trunk"].modifiers["dense"].levels = 2
    bpy.data.objects["trunk"].modifiers.move(1, 0)
    character = new_character(engine)

    def drawn(folder):
        export_mod(folder)
        return [judge.draw(folder / FOLDER / name) for name in names.split()]

    whole = drawn(tmp_path / "whole")
    assert any("was split into" in note for note in notes())
    character.wolfmodel_figure.triangle_limit = 900
    reduced = drawn(tmp_path / "reduced")
    assert sum(len(each.triangles) for each in whole) > 5000
    assert 850 < sum(len(each.triangles) for each in reduced) < 1100
    assert np.median(distances(reduced[0].positions[0], whole[0].positions[0])) == 0


@pytest.mark.parametrize("triangles", [0, 100_000])
def test_frames_are_thinned_to_fit_the_memory_of_the_game(tmp_path, addon, monkeypatch, triangles):
    Figure().add_usual_actions()
    new_character("Q3", triangles=triangles)
    monkeypatch.setattr(addon("exporter.own_clips"), "_MOST_WRITTEN", 20_000)
    player = quake_player(tmp_path)
    assert player.row("RUN")[1:] == [4, 4, bpy.context.scene.render.fps / 2]
    assert any("one frame in 2" in note for note in notes())


def test_like_a_quake_player_it_takes_the_top_of_the_list(tmp_path):
    Figure().add_usual_actions()
    new_character("Q3", like="models/players/soldier", game_dir=str(SAMPLES / "baseq3"))
    player = quake_player(tmp_path)
    assert (tmp_path / FOLDER / "animation.cfg").read_text().startswith("sex m\nfootsteps boot\n")
    assert len(player.frames("RUN")) == 8
    assert player.frames("WALKCR")[0] == player.frames("GESTURE")[0]
    assert {path.parent for path in tmp_path.rglob("*.md3")} == {tmp_path / FOLDER}


def test_a_body_keeps_its_skeleton_and_the_head_is_on_its_tag(tmp_path):
    Figure("unreal").add_usual_actions()
    character = new_character("RTCW_SP")
    folder = export_mod(tmp_path) / FOLDER
    assert notes() == []
    body, head = judge.draw(folder / "body.mds"), judge.draw(folder / "head.md3")
    assert sorted(head.tag_names) == ["tag_head", "tag_mouth"]
    rows = {
        words[0]: words[1:] for words in map(str.split, (folder / "wolfanim.cfg").read_text().splitlines()) if words
    }
    for clip, place in (("run", 2), ("stand", 0), ("death", 4)):
        frame = int(rows[clip][0]) + place
        neck = body.tags[frame, body.tag_names.index("tag_head")]
        on_neck = head.positions[0] @ neck[1:] + neck[0]
        errors = distances(shown_in(character, clip, place), np.concatenate([body.positions[frame], on_neck]))
        assert np.quantile(errors, 0.9) < 0.03
        assert (distances(on_neck, body.positions[frame]) < 0.03).sum() >= 12


@pytest.mark.parametrize("engine", ["ET", "ETLEGACY", "RTCW_MP", "REALRTCW"])
@pytest.mark.parametrize("name", ["", "other"])
def test_every_engine_gets_a_whole_player_that_its_check_accepts(tmp_path, engine, name):
    Figure().add_usual_actions()
    new_character(engine)
    export_mod(tmp_path, name=name)
    assert notes() == []
    written = {path.name for path in (tmp_path / "models/players" / (name or "hero")).iterdir()}
    assert written >= {"head.md3", "head_default.skin", "body_default.skin"}
    assert len(list(tmp_path.glob("characters/**/*.char"))) == engine.startswith("ET")


@pytest.mark.parametrize("file", [BODY, SAMPLES / "etmain/characters/soldier.char"])
def test_a_port_to_quake_is_the_same_soldier_at_its_height_and_leaves_the_original(tmp_path, file):
    old = import_character(file)
    before = shown_in(old, "idle")
    select_only(old.wolfmodel_figure.origin)
    character = new_character("Q3")
    player = quake_player(tmp_path)
    assert table_of(character)["LEGS_WALK"] == "walk"
    after = np.concatenate(player.placed(player.frames("IDLE")[0], player.frames("STAND")[0])[:3])
    scale = np.ptp(after[..., 2]) / np.ptp(before[..., 2])
    assert np.ptp(after[..., 2]) == pytest.approx(56, abs=1.5)
    floor = np.array([0, 0, -24])
    assert np.quantile(distances((before[::5] - floor) * scale + floor, after), 0.95) < 0.1
    assert {path.parent for path in tmp_path.rglob("*.tga")} == {tmp_path / FOLDER}
    assert {path.name for path in tmp_path.rglob("*.tga")} >= {"body.tga", "head.tga", "helmet.tga"}
    assert len(old.children) == 4
    assert viewport.world_positions(next(item for item in old.all_objects if item.type == "MESH"))[:, 2].min() < -23


def test_a_rigid_piece_goes_with_its_bone_and_the_export_leaves_the_scene(tmp_path):
    figure = Figure().add_usual_actions()
    hat = add(size=0.1, location=(0, 0, 1.7))
    hat.constraints.new("CHILD_OF").target = figure.armature
    hat.constraints[0].subtarget = figure.bones["head"]
    hat.active_material = new_material()
    bpy.context.view_layer.update()
    select_only(figure.armature)
    new_character("Q3")
    before = snapshot()
    export_mod(tmp_path)
    assert not changes(before, snapshot())
    assert "cube," in (tmp_path / FOLDER / "head_default.skin").read_text().lower()
    assert "cube," not in (tmp_path / FOLDER / "upper_default.skin").read_text().lower()


def test_a_retargeted_action_takes_the_place_of_a_held_pose(tmp_path):
    other = Figure("unreal").add_usual_actions()
    Figure("joints")
    for action in bpy.data.actions:
        action.use_fake_user = True
    new_character("Q3")
    assert bpy.ops.wolfmodel.retarget(source=other.armature.name, action="Run_Fwd", clip="LEGS_RUN") == {"FINISHED"}
    player = quake_player(tmp_path)
    assert player.row("RUN")[1] == player.row("RUN")[2] > 4
    assert np.ptp(player.lower.positions[player.frames("RUN")][..., 0], axis=0).max() > 15
    assert len(player.frames("WALK")) == 1


def test_the_body_for_enemy_territory_is_the_viewport(tmp_path, addon):
    """The renderer of RTCW draws it as an MDS."""
    Figure().add_usual_actions()
    character = new_character("ET")
    folder = export_mod(tmp_path) / FOLDER
    load = addon("ffi.model").Model.load
    with load(folder / "body.mdm") as mesh, load(folder / "body.mdx") as frames:
        mesh.set_skeleton(frames)
        with mesh.convert("mds") as whole:
            whole.save(tmp_path / "body.mds")
    first = next(
        int(line.split()[1]) for line in (folder / "body.aninc").read_text().splitlines() if line[:4] == "run\t"
    )
    drawn = judge.draw(tmp_path / "body.mds").positions[first + 2]
    assert np.quantile(distances(drawn, shown_in(character, "run", 2)), 0.85) < 0.03


def test_a_renamed_bone_goes_on_moving_in_every_clip(tmp_path):
    figure = Figure().add_usual_actions()
    new_character("Q3")
    before = quake_player(tmp_path / "before")
    figure.armature.data.bones[figure.bones["left_thigh"]].name = "Left UpLeg"
    assert judge.axis_error(quake_player(tmp_path / "after").lower.positions, before.lower.positions) == 0


def test_choosing_an_action_again_adds_no_track():
    figure = Figure().add_usual_actions()
    new_character("Q3")
    bpy.ops.wolfmodel.set_clip_source(clip="TORSO_GESTURE", source="Dying")
    assert sum(track.mute for track in figure.armature.animation_data.nla_tracks) == 5  # The run is there twice.


def test_the_figure_is_placed_where_its_action_starts():
    armature = Figure().armature
    for frame in (0, 10):
        armature.location.y = -frame
        armature.keyframe_insert("location", frame=frame)
    armature.pose.bones[0].keyframe_insert("scale", frame=0)
    armature.animation_data.action.name = "Dying"
    bpy.context.scene.frame_set(10)
    assert abs(shown_in(new_character("Q3"), "BOTH_DEATH1")[..., 0].mean()) < 3


def test_a_piece_that_one_action_moves_is_still_in_the_others(tmp_path):
    figure = Figure().add_usual_actions()
    hat = add(size=0.1, location=(0, 0, 1))
    hat.active_material = new_material()
    hat.parent = figure.armature
    for frame in (0, 8):
        hat.location.x = frame
        hat.keyframe_insert("location", frame=frame)
    hat.animation_data.action.name = "Wave"
    select_only(figure.armature)
    new_character("Q3")
    player = quake_player(tmp_path)
    assert np.abs(player.lower.positions[player.frames("RUN")]).max() < 40


def test_a_late_failure_leaves_the_rig_as_it_was(addon, monkeypatch):
    def fail(*_):
        raise addon("ffi.library").ModelError("no tags")

    figure = Figure().add_usual_actions()
    monkeypatch.setattr(addon("creator.own_skeleton"), "add_player_tags", fail)
    before = snapshot()
    with pytest.raises(RuntimeError, match="no tags"):
        new_character("Q3")
    assert not changes(before, snapshot())
    assert not figure.armature.wolfmodel_animation.takes


def test_under_a_stock_players_name_it_replaces_every_skin_and_keeps_its_own(tmp_path):
    Figure().add_usual_actions()
    new_character("Q3", "sarge", game_dir=str(openarena()))
    folder = export_mod(tmp_path) / "models/players/sarge"
    assert (folder / "lower_red.skin").read_text() == (folder / "lower_default.skin").read_text()
    export_mod(tmp_path, skin="green")
    (folder / "lower_green.skin").write_text(green := (folder / "lower_green.skin").read_text() + "\n")
    export_mod(tmp_path)
    assert (folder / "lower_green.skin").read_text() == green


def test_mistakes_get_one_sentence_and_write_nothing(tmp_path):
    Figure().add_usual_actions()
    character = new_character("Q3")
    with pytest.raises(RuntimeError, match='no action named "Fly"'):
        bpy.ops.wolfmodel.set_clip_source(clip="run", source="Fly")
    with pytest.raises(RuntimeError, match='no clip named "fly"'):
        bpy.ops.wolfmodel.set_clip_source(clip="fly", source="Dying")
    with pytest.raises(RuntimeError, match="port it with New Character"):
        export_mod(tmp_path / "mod", engine="ET")
    bpy.data.objects["limbs"].name = 'the "limbs"'
    with pytest.raises(RuntimeError, match="quotation mark or a line end; rename it"):
        export_mod(tmp_path / "mod")
    character.wolfmodel_figure.clips.remove(0)
    with pytest.raises(RuntimeError, match="needs the clip BOTH_DEATH1"):
        export_mod(tmp_path / "mod")
    bpy.ops.wolfmodel.set_clip_source(clip="BOTH_DEATH1", source="Dying")
    bpy.data.objects.remove(bpy.data.objects["tag_torso"])
    with pytest.raises(RuntimeError, match="there is no tag_torso"):
        export_mod(tmp_path / "mod")
    assert not (tmp_path / "mod").exists()
