"""A character or weapon that is one rig in Blender, in the Game Preview and in glTF."""

import math

import bpy
import numpy as np
from judge.renderer import Pose
from support import viewport
from support.characters import play
from support.exported_mods import export_mod
from support.gltf import Gltf
from support.made_players import Figure, QuakePlayer, new_character
from support.places import SAMPLES
from support.players import Drawing, at, gap, previewed
from support.weapon_rigs import weapon_rig

UNITS = 0.01


def go_to_start():
    scene = bpy.context.scene
    scene.frame_set(scene.frame_preview_start if scene.use_preview_range else scene.frame_start)


def test_a_quake_3_player_is_previewed_as_its_three_exported_models(tmp_path):
    Figure().add_usual_actions()
    new_character("Q3")
    player = QuakePlayer(export_mod(tmp_path / "mod") / "models/players/hero")
    bpy.ops.wolfmodel.show_preview(legs="LEGS_RUN", torso="TORSO_STAND")
    bpy.context.scene.wolfmodel_preview_yaw = math.radians(30)
    go_to_start()
    drawn = player.placed(player.frames("RUN")[0], player.frames("STAND")[0], aim=(0, 30))
    assert gap(previewed(), np.concatenate(drawn[:3]).reshape(-1, 3)) < UNITS


def test_an_rtcw_player_is_previewed_as_its_exported_body_and_head(tmp_path):
    Figure().add_usual_actions()
    clips = new_character("RTCW_SP").wolfmodel_figure.clips
    folder = export_mod(tmp_path / "mod") / "models/players/hero"
    rows = [line.split() for line in (folder / "wolfanim.cfg").read_text().splitlines()]
    firsts = {row[0]: int(row[1]) for row in rows if len(row) > 4 and row[0] in clips}
    legs, torso = (min(firsts, key=firsts.get), max(firsts, key=firsts.get))
    bpy.ops.wolfmodel.show_preview(legs=legs, torso=torso)
    bpy.context.scene.wolfmodel_preview_pitch = 0.4
    go_to_start()
    pose = Pose(at(firsts[legs]).legs, at(firsts[torso]).torso, pitch=-0.3)
    body = Drawing(folder / "body.mds", pose)
    head = Drawing(next(folder.glob("head.md*")), at(0), body.tag("tag_head", -0.1))
    assert gap(previewed(), body, head) < 2 * UNITS


def assert_gltf_shows(folder, character, clip):
    bpy.ops.export_scene.wolfmodel_gltf(filepath=str(folder / "rig.glb"))
    frame = play(clip)[2]
    seconds = 2 / character.wolfmodel_figure.clips[clip].fps
    shown = viewport.in_viewport([frame]).positions.reshape(-1, 3)
    assert gap(Gltf(folder / "rig.glb").pose(seconds, clip).corners(), shown) < UNITS
    return shown


def test_a_new_character_goes_to_gltf_whole(tmp_path):
    Figure().add_usual_actions()
    assert_gltf_shows(tmp_path, new_character("Q3"), "LEGS_RUN")


def test_a_new_weapon_goes_to_gltf_and_to_the_preview(tmp_path):
    weapon_rig()
    bpy.ops.wolfmodel.new_weapon(like="models/weapons2/mauser/v_mauser.mdc", game_dir=str(SAMPLES / "main"))
    weapon = next(each for each in bpy.data.collections if each.wolfmodel_weapon.engine)
    shown = assert_gltf_shows(tmp_path, weapon, "RELOAD1")
    bpy.ops.wolfmodel.show_preview(legs="RELOAD1")
    bpy.context.scene.frame_set(bpy.context.scene.frame_preview_start + 2)
    assert gap(previewed(), shown) < 0.05  # An MDC holds a vertex to 0.025 along each axis.
