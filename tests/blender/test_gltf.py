"""glTF files, read by a reader of our own and by assimp, and posed against the game's renderer."""

import re
import shutil
import subprocess

import bpy
import pytest
from ffi.model import Model
from support import judge, scene, viewport
from support.characters import SOLDIER, import_character, meshes_of, openarena_player, openarena_rows, parts_of, play
from support.gltf import METRES_A_UNIT, Gltf
from support.places import BODY, HEAD, SAMPLES, openarena
from support.players import Drawing, at, gap
from support.snapshot import changes, snapshot

UNITS = 0.01
HELMET = BODY.parent / "acc/helmet.md3"
MAUSER = SAMPLES / "main/models/weapons2/mauser"


def export(folder, name="model.glb", **options):
    assert bpy.ops.export_scene.wolfmodel_gltf(filepath=str(folder / name), **options) == {"FINISHED"}
    return Gltf(folder / name)


def soldier(frame, head_frame=0):
    body = Drawing(BODY, at(frame))
    head = Drawing(HEAD, at(head_frame), body.tag("tag_head"))
    helmet = Drawing(HELMET, at(0), head.tag("tag_mouth"))
    return body, head, helmet, Drawing(BODY.parent / "acc/backpack.md3", at(0), body.tag("tag_back"))


def assert_tags(pose, drawing):
    for name in drawing.game.tag_names:
        units, degrees = judge.tag_errors(pose.tag(name), drawing.tag(name))
        assert units < UNITS, name
        assert degrees < 0.05, name


@pytest.mark.parametrize("options", [{}, {"bone_names": "BLENDER"}], ids=["usual", "turned armature"])
def test_an_rtcw_player_moves_as_in_the_game(tmp_path, options):
    import_character(BODY, **options)
    file = export(tmp_path)
    assert {name: file.duration(name) for name in file.animations} == {"idle": 2, "walk": 1}
    assert len(set(file.names)) == len(file.names)
    for name, seconds, frame in (("idle", 0.7, 7), ("walk", 0.35, 27), ("walk", 1, 20)):
        pose = file.pose(seconds, name)
        drawings = soldier(frame)
        assert gap(pose.corners(), *drawings) < UNITS
        assert_tags(pose, drawings[0])
    tags = [name for name in file.names if name.startswith("tag_")]
    assert sorted(tags) == sorted(drawings[0].game.tag_names)
    assert file.animations["walk"]["extras"]["move_speed"] == pytest.approx(46 * METRES_A_UNIT)
    assert len(file.json["images"]) >= 3


def test_a_head_has_its_mouth_frames_as_named_targets(tmp_path):
    import_character(BODY)
    file = export(tmp_path)
    number = file.names.index("h_head")
    names = file.json["meshes"][file.nodes[number]["mesh"]]["extras"]["targetNames"]
    assert names[0] == "neutral_open_1"
    pose = file.pose(0, "idle")
    pose.values[number]["weights"] = [name == "happy_open_3" for name in names]
    talking = soldier(0, head_frame=11)[1].corners[: 3 * len(Model.load(HEAD).triangles(0))]
    assert gap(pose.corners_of(number), talking) < UNITS


def test_an_enemy_territory_player_has_the_clips_of_every_mdx_and_of_its_head(tmp_path):
    game = SAMPLES / "etmain"
    character = import_character(game / "characters/soldier.char")
    file = export(tmp_path)
    assert list(file.animations) == [clip.name for clip in character.wolfmodel_figure.clips]
    assert file.duration("wave") == pytest.approx(16 / 12)

    body = Model.load(game / SOLDIER / "body.mdm")
    body.set_skeleton(Model.load(game / "animations/soldier/wave.mdx"))
    body.convert("mds").save(tmp_path / "body.mds")
    face = next(clip for clip in character.wolfmodel_figure.clips if clip.group == "head" and clip.length > 2)
    for seconds, frame, head_frame, clips in ((0.5, 6, 0, ["wave"]), (0, 0, face.ranges[0].first, ["wave", face.name])):
        drawn = Drawing(tmp_path / "body.mds", at(frame))
        head = Drawing(game / SOLDIER / "head.mdc", at(head_frame), drawn.tag("tag_head"))
        helmet = Drawing(game / SOLDIER / "acc/helmet.md3", at(0), head.tag("tag_mouth"))
        backpack = Drawing(game / SOLDIER / "acc/backpack.md3", at(0), drawn.tag("tag_back"))
        assert gap(file.pose(seconds, *clips).corners(), drawn, head, helmet, backpack) < 2 * UNITS


def test_a_quake_3_player_plays_whole_clips_and_its_halves_together(tmp_path):
    import_character("models/players/major/lower.md3", game_dir=str(openarena()))
    file = export(tmp_path, clips="BOTH_DEATH1, TORSO_ATTACK, LEGS_RUN")
    folder = openarena_player("major")
    rows = openarena_rows("major")
    death, attack, run = rows[0], rows[7], rows[15]
    assert file.duration("BOTH_DEATH1") == pytest.approx(death[1] / death[3])
    assert sorted(name for name in file.names if "tag_torso" in name or "tag_head" in name) == ["tag_head", "tag_torso"]

    def drawn(legs, torso):
        lower = Drawing(folder / "lower.md3", at(legs))
        upper = Drawing(folder / "upper.md3", at(torso), lower.tag("tag_torso"))
        return lower, upper, Drawing(folder / "head.md3", at(0), upper.tag("tag_head"))

    assert gap(file.pose(9 / death[3], "BOTH_DEATH1").corners(), *drawn(death[0] + 9, death[0] + 9)) < UNITS
    first_of_run = run[0] - (rows[13][0] - rows[6][0])
    assert gap(file.pose(0, "LEGS_RUN", "TORSO_ATTACK").corners(), *drawn(first_of_run, attack[0])) < UNITS


def test_a_weapon_has_no_flash_and_loses_a_part_in_the_clips_that_hide_it(tmp_path):
    weapon = import_character(MAUSER / "v_mauser.mdc")
    barrel = next(part for part in weapon.children if part.wolfmodel_part.path.endswith("barrel2.mdc"))
    drop = weapon.wolfmodel_figure.clips[5]
    drop.hidden_places.add().name = barrel.wolfmodel_part.place
    play(drop.name)
    file = export(tmp_path)
    reload = weapon.wolfmodel_figure.clips[7]
    assert file.duration(reload.name) == 2.5

    def drawn(frame, *barrels):
        hand = Drawing(MAUSER / "v_mauser_hand.mdc", at(frame))
        tags = {"": "tag_weapon", **{f"_barrel{each}": f"tag_barrel{each}" for each in barrels}}
        return [hand, *(Drawing(MAUSER / f"v_mauser{end}.mdc", at(0), hand.tag(tag)) for end, tag in tags.items())]

    assert gap(file.pose(1, reload.name).corners(), *drawn(23, "", "2", "3")) < UNITS
    assert gap(file.pose(0.1, drop.name).corners(), *drawn(8, "", "3")) < UNITS


@pytest.mark.parametrize("keys", ["RELATIVE", "ABSOLUTE"])
def test_a_lone_model_without_clips_plays_its_frames_at_the_scenes_rate(tmp_path, keys):
    scene.import_model(shutil.copy(HEAD, tmp_path / "statue.mdc"), keys=keys)
    bpy.context.scene.render.fps = 10
    file = export(tmp_path, "statue.gltf")
    assert {name: file.duration(name) for name in file.animations} == {"statue": pytest.approx(1.6)}
    drawing = Drawing(HEAD, at(11))
    assert gap(file.pose(1.1, "statue").corners(), drawing) < UNITS
    assert_tags(file.pose(1.1, "statue"), drawing)


def test_a_still_model_has_no_animation(tmp_path):
    scene.import_model(HELMET)
    file = export(tmp_path)
    assert not file.animations
    assert gap(file.pose(0).corners(), Drawing(HELMET, at(0))) < UNITS


def test_a_rig_of_the_users_own_is_written_as_the_viewport_shows_it(tmp_path):
    rig = scene.add_armature("rig", {"low": ((0, 0, 0), (0, 0, 9), None), "high": ((0, 0, 9), (0, 0, 19), "low")})
    limb = scene.add(size=4, location=(3, 0, 12))
    limb.modifiers.new("Mirror", "MIRROR").use_axis = (False, False, True)
    limb.modifiers.new("Armature", "ARMATURE").object = rig
    limb.vertex_groups.new(name="high").add(range(8), 0.7, "REPLACE")
    limb.vertex_groups.new(name="low").add(range(4), 0.5, "REPLACE")
    limb.parent = rig
    hat = scene.add("cone", scale=(1, 2, 1))
    hat.parent, hat.parent_type, hat.parent_bone = rig, "BONE", "high"
    hat.scale.x = -1
    rig.scale = (2, 2, 2)
    scene.key(rig.pose.bones["high"], "rotation_euler", {1: (0, 0, 0), 9: (1, 0.5, 0)})
    scene.key(rig, "location", {1: (1, 0, 0), 9: (5, 6, 7)})
    scene.set_frames(1, 9)
    file = export(tmp_path)
    [name] = file.animations
    assert gap(file.pose(5 / 24, name).corners(), viewport.in_viewport([6]).positions.reshape(-1, 3)) < UNITS
    assert len(file.json["skins"]) == 1


def test_hidden_parts_are_left_out_and_the_characters_place_is_not_written(tmp_path):
    character = import_character(BODY)
    parts = parts_of(character)
    parts["back"].hide_viewport = True
    for item in meshes_of(parts["head"]):
        item.hide_set(True)
    character.wolfmodel_figure.origin.location = (50, 60, 70)
    scene.select_only(meshes_of(parts["body"])[0])
    body, _, helmet, _ = soldier(20)
    assert gap(export(tmp_path).pose(0, "walk").corners(), body, helmet) < UNITS


@pytest.mark.parametrize("mode", ["POSE", "EDIT"])
def test_the_scene_is_left_as_it_was(tmp_path, mode):
    body = parts_of(import_character(BODY))["body"]
    play("walk")
    bpy.context.scene.frame_set(25)
    rig = next(item for item in body.objects if item.type == "ARMATURE")
    scene.select_only(rig)
    rig.pose.bones["head"].rotation_quaternion = (0.8, 0.6, 0, 0)
    bpy.ops.object.mode_set(mode=mode)
    before = snapshot()
    export(tmp_path)
    assert changes(before, snapshot()) == []
    assert list(bpy.data.scenes) == [bpy.context.scene]
    assert [path.name for path in tmp_path.iterdir()] == ["model.glb"]


def test_a_context_that_a_script_tied_to_an_earlier_scene_is_untied(tmp_path):
    bpy.context.copy()
    bpy.ops.wm.read_homefile(use_empty=True, use_factory_startup=True)
    scene.import_model(HELMET)
    export(tmp_path)
    assert bpy.context.id_data is None


def test_assimp_reads_the_clips(tmp_path):
    import_character(SAMPLES / "etmain/characters/soldier.char")
    file = export(tmp_path)
    report = subprocess.run(["assimp", "info", tmp_path / "model.glb"], capture_output=True, text=True, check=True)
    assert int(re.search(r"Animations: +(\d+)", report.stdout)[1]) == len(file.animations)


@pytest.mark.parametrize(
    ("name", "words"), [("model.fbx", "end it in .glb"), ("nowhere/model.glb", "no folder"), ("taken.glb", "written")]
)
def test_a_wrong_destination_is_refused(tmp_path, name, words):
    scene.import_model(HELMET)
    (tmp_path / "taken.glb").mkdir()
    before = snapshot()
    with pytest.raises(RuntimeError, match=words):
        export(tmp_path, name)
    assert changes(before, snapshot()) == []


def test_an_empty_scene_is_refused_and_an_old_file_stays(tmp_path):
    (tmp_path / "model.glb").write_bytes(b"old")
    with pytest.raises(RuntimeError, match="nothing to export"):
        export(tmp_path)
    assert (tmp_path / "model.glb").read_bytes() == b"old"
