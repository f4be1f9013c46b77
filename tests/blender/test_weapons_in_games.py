"""The walk-through of docs/new-weapons.md, in the whole games. Each picture is compared with the viewport's."""

import re

import bpy
import numpy as np
from bpy_extras.object_utils import world_to_camera_view
from mathutils import Vector
from support import judge
from support.blender import addon
from support.characters import notes, play
from support.exported_mods import export_mod, pictures
from support.places import SAMPLES, openarena
from support.silhouettes import HEIGHT, WIDTH, covered, triangles_of
from support.weapon_rigs import HELD_OUT_FRAME, ROWS, through_file, weapon_rig

SWAY = 8  # The games sway a weapon by about a degree, which is up to this many pixels.
SAME_SHAPE = 0.95
TAKE_MAUSER = "give Mauser Rifle; give ammo; wait 10; weapon 4; wait 120"
FIRE = "+attack; wait 2; -attack; wait 160"
RELOAD = "+reload; wait 6; -reload; wait 60; shot; wait 180"


def seen_from_the_eye(weapon):
    """Returns which pixels the weapon covers in the current frame, through the camera at the player's eye."""
    scene = bpy.context.scene
    scene.render.resolution_x, scene.render.resolution_y = WIDTH, HEIGHT
    camera = addon("scene.eye").add_eye_camera(bpy.context, weapon)
    triangles = triangles_of(weapon.all_objects)
    seen = np.array([world_to_camera_view(scene, camera, Vector(point)) for point in triangles.reshape(-1, 3)])
    pixels = (seen[:, :2] * (1, -1) + (0, 1)) * (WIDTH, HEIGHT)
    return covered(pixels.reshape(-1, 3, 2), WIDTH, HEIGHT)


def overlap(picture, mask):
    drawn = judge.silhouette(picture).mask
    # The weapon runs off the bottom of the picture, so only what is clear of the edges is compared.
    inside = drawn[SWAY:-SWAY, SWAY:-SWAY]
    shifted = np.lib.stride_tricks.sliding_window_view(mask, inside.shape)
    return max(np.count_nonzero(inside & each) / np.count_nonzero(inside | each) for row in shifted for each in row)


def new_weapon(**options):
    assert bpy.ops.wolfmodel.new_weapon(**options) == {"FINISHED"}
    return addon("scene.active").active_character(bpy.context)


def test_a_weapon(tmp_path):
    through_file(weapon_rig("one mesh"), tmp_path / "rifle.glb")
    weapon = new_weapon(engine="RTCW_SP", like="mauser", game_dir=str(SAMPLES / "main"))
    mod = export_mod(tmp_path / "_rifle.pk3")
    assert notes() == []

    commands = f"cg_debugAnim 2; {TAKE_MAUSER}; shot; {FIRE}; {RELOAD}; {FIRE}; {RELOAD}; {FIRE}; shot"
    played = judge.play("rtcw", tmp_path, commands, [SAMPLES / "main", mod], model="soldier")
    assert not played.error
    # RTCW counts a part's frames wrongly at every other start of a clip, so one reload of each kind is needed.
    starts = re.findall(r"Weap Anim: (\d+)", played.log)
    assert {number % 2 for number, row in enumerate(starts) if ROWS[int(row)] == "RELOAD1"} == {0, 1}

    idle, reload, other_reload, idle_again = played.pictures
    play("IDLE1")
    at_rest = seen_from_the_eye(weapon)
    play("RELOAD1")
    bpy.context.scene.frame_set(HELD_OUT_FRAME)
    reloading = seen_from_the_eye(weapon)
    overlaps = [overlap(idle, at_rest), overlap(reload, reloading), overlap(other_reload, reloading)]
    assert min(*overlaps, overlap(idle_again, at_rest)) > SAME_SHAPE
    assert overlap(reload, at_rest) < 0.5


def test_openarena_shows_a_new_weapon_without_the_stock_barrel(tmp_path):
    weapon_rig(arms=False)
    weapon = new_weapon(like="models/weapons2/machinegun/machinegun.md3", game_dir=str(openarena()))
    mod = export_mod(tmp_path / "_gun.pk3")
    [picture] = pictures("openarena", tmp_path, "wait 60; shot", [mod], cg_fov=90)
    play("IDLE1")
    assert overlap(picture, seen_from_the_eye(weapon)) > SAME_SHAPE
