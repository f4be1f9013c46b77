"""Players with their own skeletons and actions in the whole games, against the viewport from the same camera."""

import bpy
import numpy as np
import pytest
from support import humanoids, judge, places, silhouettes
from support.characters import import_character, notes, play
from support.exported_mods import export_mod, pictures
from support.made_players import Figure, new_character
from support.scene import select_only
from support.silhouettes import FRONT, SIDE, view

GAMES = {"Q3": "openarena", "RTCW_SP": "rtcw"}
HEIGHTS = {"Q3": 56, "RTCW_SP": 72}
# A player who moves slowly still plays its run, and does not lean into it.
SHOTS = f"{view(FRONT)}; wait 20; shot; {view(SIDE)}; shot; g_speed 40; +forward; wait 30; shot"


def weapon_of(engine):
    if engine == "RTCW_SP":
        return places.SAMPLES / "main/models/weapons2/mauser/mauser.md3"
    return [path for path in places.openarena_models() if path.name == "machinegun.md3"][-1]


def in_game(engine, out, mod, name):
    if engine == "Q3":
        shots = pictures("openarena", out, SHOTS, [mod], model=name, headmodel=name)
    else:
        commands = f"give Mauser Rifle; wait 5; weapon 4; wait 60; {SHOTS}"
        shots = pictures("rtcw", out, commands, [places.SAMPLES / "main", mod], model=name)
    return [judge.silhouette(picture) for picture in shots]


def in_viewport(engine, character, clip, angle, step):
    """Yields the silhouette in every so many frames of a clip, with the game's weapon on the tag."""
    tag = next(item for item in character.all_objects if item.wolfmodel.file_name == "tag_weapon")
    weapon = judge.draw(weapon_of(engine))
    frames = play(clip)
    for time in np.arange(frames.start, frames.stop, step):
        bpy.context.scene.frame_set(int(time), subframe=time % 1)
        triangles = np.concatenate([silhouettes.triangles_of(character.all_objects), silhouettes.on_tag(tag, weapon)])
        yield silhouettes.seen(GAMES[engine], triangles, angle)


def legs_overlap(one, other):
    knees = max(one.bottom, other.bottom) - one.height * 2 // 5
    return (one.mask & other.mask)[knees:].sum() / (one.mask | other.mask)[knees:].sum()


def assert_plays(engine, character, out):
    """The viewport shows one clip at a time, so the legs are given that of the torso to stand in."""
    clips = {clip.name: clip.source for clip in character.wolfmodel_figure.clips}
    aiming = clips.get("TORSO_STAND") or clips.get("stand")
    if aiming not in {None, "held pose"}:
        bpy.ops.wolfmodel.set_clip_source(clip="idle", source=aiming)
    front, side, running = in_game(engine, out, export_mod(out / "_mod.pk3"), character.wolfmodel_figure.new_name)
    assert not [note for note in notes() if "was split" not in note]

    bpy.context.scene.frame_set(play("idle")[0])
    heights = silhouettes.triangles_of(character.all_objects)[..., 2]
    assert heights.min() == pytest.approx(-24, abs=0.5)
    assert np.ptp(heights) == pytest.approx(HEIGHTS[engine], rel=0.1)
    runs = len(play("run")) > 1
    run_step = len(play("run")) / 60 if runs else 1  # The game may be anywhere between two frames.
    overlaps = [
        max(map(front.overlap, in_viewport(engine, character, "idle", FRONT, 15))),
        max(map(side.overlap, in_viewport(engine, character, "idle", SIDE, 15))),
        max(legs_overlap(running, each) for each in in_viewport(engine, character, "run", SIDE, run_step)),
    ]
    assert min(overlaps[:2]) > 0.85
    assert overlaps[2] > 0.7
    if runs:
        assert legs_overlap(running, side) < overlaps[2] - 0.1
    return overlaps


def test_the_walk_through_of_a_quake_player(tmp_path):
    """This follows docs/own-animations.md."""
    Figure().add_usual_actions().add_action("Hello", 4, lambda phase: {"left_arm": (0, -60 * phase, 0)})
    bpy.ops.export_scene.gltf(filepath=str(tmp_path / "hero.glb"))
    bpy.ops.wm.read_homefile(use_empty=True, use_factory_startup=True)

    bpy.ops.import_scene.gltf(filepath=str(tmp_path / "hero.glb"))
    select_only(bpy.data.objects["trunk"])
    character = new_character("Q3")
    hello = next(action.name for action in bpy.data.actions if action.name.startswith("Hello"))
    assert bpy.ops.wolfmodel.set_clip_source(clip="TORSO_GESTURE", source=hello) == {"FINISHED"}
    play("TORSO_STAND")
    bpy.data.objects["tag_weapon"].location.z += 1
    assert_plays("Q3", character, tmp_path)


def test_a_made_rig_plays_in_rtcw(tmp_path):
    Figure("biped").add_usual_actions()
    assert_plays("RTCW_SP", new_character("RTCW_SP"), tmp_path)


@pytest.mark.parametrize(
    ("engine", "file"),
    [("Q3", "AnimationLibrary_Godot_Standard.gltf"), ("Q3", "kenney.fbx"), ("RTCW_SP", "kenney.fbx")],
)
def test_a_real_rig_plays(tmp_path, engine, file):
    select_only(humanoids.real_rig(file))
    assert_plays(engine, new_character(engine), tmp_path)


def test_the_stock_director_plays_in_openarena(tmp_path):
    import_character(places.corpus("rtcw/main/models/players/director/body.mds"))
    assert_plays("Q3", new_character("Q3", "director"), tmp_path)


def test_the_sample_soldier_plays_in_openarena(tmp_path):
    character = import_character(places.SAMPLES / "baseq3/models/players/soldier/lower.md3")
    front, *_ = in_game("Q3", tmp_path, places.SAMPLES / "baseq3", "soldier")
    assert front.overlap(next(in_viewport("Q3", character, "idle", FRONT, 1))) > 0.85
