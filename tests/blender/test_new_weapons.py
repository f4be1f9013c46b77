"""New Weapon: one rig becomes the files of a first-person weapon, which draw what the viewport shows."""

import re

import bpy
import numpy as np
import pytest
from mathutils import Matrix
from support import judge
from support.characters import import_character, notes, parts_of, play
from support.exported_mods import export_mod
from support.game_files import files_in, sample_game, tags_only_md3
from support.places import RIFLE, SAMPLES, openarena, shared
from support.scene import add, edit_mode, key, reports, select_only
from support.viewport import world_positions
from support.weapon_rigs import (
    ACTIONS,
    PIECES,
    DrawnWeapon,
    boxes,
    farthest_apart,
    put_on_bone,
    through_file,
    weapon_rig,
)

MAUSER = "models/weapons2/mauser/v_mauser"
MDC_TOLERANCE = 0.0251 + 0.008 + 0.008  # A vertex, its tag's place, and its tag's turn at the end of the gun.
STEPS = {"IDLE1": [0], "ATTACK1": [1, 2], "DROP": [2, 4], "RAISE": [0, 3], "RELOAD1": [1, 9], "RELOAD3": [17]}


def new_weapon(like=f"{MAUSER}.mdc", game=SAMPLES / "main", **options):
    assert bpy.ops.wolfmodel.new_weapon(like=like, game_dir=str(game), **options) == {"FINISHED"}
    return next(each for each in bpy.data.collections if each.wolfmodel_weapon.engine)


def points_in_viewport(weapon, clip, step, without=()):
    play(clip)
    bpy.context.scene.frame_set(bpy.context.scene.frame_preview_start + step)
    meshes = (item for item in weapon.all_objects if item.type == "MESH" and item.name not in without)
    return np.concatenate([world_positions(item) for item in meshes])


def assert_draws_as_shown(weapon, mod, miscounting=(False,), steps=STEPS):
    drawn = DrawnWeapon(mod)
    for clip, chosen in steps.items():
        for step in chosen:
            shown = points_in_viewport(weapon, clip, step)
            for miscounts in miscounting:
                assert farthest_apart(shown, drawn.points(clip, step, miscounts)) <= MDC_TOLERANCE, (clip, step)
    return drawn


def frame_counts(drawn):
    return [len(model.positions) for model in drawn.parts.values()]


def state_of(rig):
    objects = [(item.name, item.parent, item.users_collection, item.matrix_world.copy()) for item in bpy.data.objects]
    return objects, len(bpy.data.collections), len(bpy.data.actions), len(rig.wolfmodel_animation.takes)


def set_masks(part, clip, **masks):
    assert bpy.ops.wolfmodel.set_part_masks(part=part, clip=clip, **masks) == {"FINISHED"}


@pytest.mark.parametrize("form", ["objects", "weighted", "one mesh"])
def test_rigid_pieces_get_one_frame_and_the_arm_is_animated(form, tmp_path):
    weapon_rig(form)
    weapon = new_weapon(engine="RTCW_SP")
    drawn = assert_draws_as_shown(weapon, export_mod(tmp_path / "mod"), miscounting=(False, True))
    assert notes() == []
    assert frame_counts(drawn)[:2] == [1, 1] and max(frame_counts(drawn)) > 20
    assert not drawn.models["_hand"].positions.size
    assert len(drawn.models[""].positions) == 1
    assert {"tag_flash", "tag_brass"} <= set(drawn.models[""].tag_names)
    bpy.ops.wolfmodel.play_clip(clip="IDLE1")
    assert judge.axis_error(np.array(bpy.data.objects["tag_flash"].matrix_world.translation), [33, -5, -5]) < 0.001


@pytest.mark.parametrize("suffix", [".glb", ".fbx"])
def test_a_rig_in_metres_that_faces_another_way_comes_back_into_view(suffix, tmp_path):
    rig = weapon_rig("one mesh" if suffix == ".glb" else "objects")
    wanted = np.concatenate([world_positions(item) for item in rig.children])
    through_file(rig, tmp_path / f"gun{suffix}")
    weapon = new_weapon()
    drawn = assert_draws_as_shown(weapon, export_mod(tmp_path / "mod"))
    assert farthest_apart(wanted, drawn.points("IDLE1", 0)) <= MDC_TOLERANCE
    assert frame_counts(drawn).count(1) >= 2


@pytest.mark.parametrize("arms", [True, False])
def test_a_rig_that_stands_anywhere_is_put_in_the_players_hands(arms):
    weapon_rig(arms=arms).matrix_world = Matrix.Translation((3, 90, 40)) @ Matrix.Rotation(np.pi, 4, "Z")
    new_weapon()
    gun = world_positions(bpy.data.objects["Gun"])
    muzzle = bpy.data.objects["tag_flash"].matrix_world.translation
    assert gun[:, 0].min() > 4 and gun[:, 1].max() < 0 and gun[:, 2].max() < 0
    assert muzzle.x == pytest.approx(gun[:, 0].max(), abs=0.001)
    assert gun[gun[:, 2].argmin(), 0] < gun[:, 0].mean()  # The grip is at the back.


def test_actions_are_matched_to_the_clips_and_the_rest_are_named(capfd):
    weapon_rig()
    clips = new_weapon().wolfmodel_figure.clips
    sources = {name: clips[name].source for name in ("IDLE1", "ATTACK1", "DROP", "RAISE", "RELOAD1")}
    assert list(sources.values()) == ["Idle", "Fire", "Holster", "Holster", "Reload"]
    assert clips["RAISE"].is_reversed
    assert re.search("RAISE.*nearest", reports(capfd))


def test_edits_after_new_weapon_reach_the_game(tmp_path):
    rig = weapon_rig(arms=False, actions={"Idle": ACTIONS["Idle"]})
    weapon = new_weapon()
    rig.animation_data.action = None
    key(rig.pose.bones["magazine"], "location", {1: (0, 0, 0), 5: (0, 0, -6)})
    rig.animation_data.action.name = "later"
    assert bpy.ops.wolfmodel.set_clip_source(clip="RELOAD1", source="later") == {"FINISHED"}
    bpy.data.objects[f"{weapon.name} placement"].location.y = 2
    drawn = assert_draws_as_shown(weapon, export_mod(tmp_path / "mod"), steps={"IDLE1": [0], "RELOAD1": [2, 4]})
    assert frame_counts(drawn) == [1]


def test_keyed_objects_need_no_armature_and_keep_still_in_the_clips_of_others(tmp_path):
    gun, magazine = (boxes(name, PIECES[name][2]) for name in ("Gun", "Magazine"))
    magazine.parent = gun
    for item, name, end in ((gun, "fire", (-2, 0, 0)), (magazine, "reload", (0, 0, -5))):
        key(item, "location", {1: (0, 0, 0), 4: end})
        item.animation_data.action.name = name
    bpy.context.scene.frame_set(1)
    select_only(gun)
    weapon = new_weapon()
    drawn = assert_draws_as_shown(weapon, export_mod(tmp_path / "mod"), steps={"ATTACK1": [3], "RELOAD1": [3]})
    idle = drawn.points("IDLE1", 0)
    assert judge.axis_error(drawn.points("ATTACK1", 3), idle + np.array((-2, 0, 0))) <= MDC_TOLERANCE
    assert drawn.points("RELOAD1", 3)[:, 0].max() == pytest.approx(idle[:, 0].max(), abs=MDC_TOLERANCE)


def test_mirrored_pieces_constraints_and_modifiers_come_out_as_shown(tmp_path):
    rig = weapon_rig(arms=False)
    clip = boxes("Clip", [((18, 3, -8), (1, 1, 2))])
    clip.scale.y = -1
    clip.modifiers.new("Array", "ARRAY")
    holder = clip.constraints.new("CHILD_OF")
    holder.target, holder.subtarget = rig, "hand"
    bpy.context.view_layer.update()
    select_only(rig)
    weapon = new_weapon()
    drawn = assert_draws_as_shown(weapon, export_mod(tmp_path / "mod"), steps={"RELOAD1": [1, 9]})
    assert frame_counts(drawn) == [1, 1, 1]
    for part in drawn.parts.values():
        assert np.linalg.det(part.positions[0][part.triangles]).sum() < 0  # Faces are clockwise from outside.


def test_more_pieces_than_the_game_has_parts_are_still_drawn(tmp_path):
    rig = weapon_rig()
    for number in range(6):
        shell = boxes(f"Shell{number}", [((14 + number, -3, -6), (0.5, 0.5, 0.5))])
        put_on_bone(shell, rig, "gun")
        key(shell, "delta_location", {1: (0, 0, 0), 20: (0, number + 1, 0)})
        track = shell.animation_data.nla_tracks.new()
        track.name = "Reload"
        track.strips.new("Reload", 1, shell.animation_data.action)
        track.mute, shell.animation_data.action = True, None
    rig.animation_data.nla_tracks.new().name = "Reload"
    rig.animation_data.nla_tracks[0].strips.new("Reload", 1, bpy.data.actions["Reload"])
    rig.animation_data.nla_tracks[0].mute = True
    weapon = new_weapon()
    mod = export_mod(tmp_path / "mod")
    assert [note for note in notes() if "too few parts" in note]
    assert len(assert_draws_as_shown(weapon, mod).parts) == 6
    assert_draws_as_shown(weapon, mod, miscounting=(True,), steps={"IDLE1": [0], "RELOAD1": [9]})


def test_no_stock_part_is_left_to_be_drawn(tmp_path):
    more = {f"{MAUSER}{suffix}.md3": RIFLE.read_bytes() for suffix in ("_scope", "_barrel5", "_barrel5_1", "_barrel6b")}
    game = sample_game(tmp_path, "main", more)
    weapon_rig(arms=False, actions={"Fire": ACTIONS["Fire"]})
    new_weapon("mauser", game)
    mod = export_mod(tmp_path / "mod")
    assert not [note for note in notes() if "barrel" in note]
    stock = {path for path in files_in(game) if path.startswith(MAUSER) and ".md" in path}
    assert stock - set(files_in(mod)) == {f"{MAUSER}_flash.mdc"}
    drawn = DrawnWeapon(mod)
    assert {name for name, model in drawn.models.items() if model.positions.size} == {"", "_barrel"}


def test_parts_that_the_game_spins_are_left_empty(tmp_path):
    venom = "models/weapons2/venom/v_venom"
    game = sample_game(tmp_path, "main", {f"{venom}_hand.md3": tags_only_md3(["tag_weapon"])})
    weapon_rig(arms=False)
    new_weapon(f"{venom}_hand.md3", game, engine="RTCW_MP")
    drawn = DrawnWeapon(export_mod(tmp_path / "mod"))
    assert list(drawn.parts) == [3, 4]
    assert {"_barrel", "_barrel2", "_barrel3"} <= drawn.models.keys()  # Multiplayer stops at a missing part.


def test_a_flash_is_written_in_the_space_of_its_tag(tmp_path):
    rig = weapon_rig(arms=False)
    put_on_bone(boxes("MuzzleFlash", [((36, -5, -5), (6, 2, 2))]), rig, "gun")
    new_weapon()
    flash = DrawnWeapon(export_mod(tmp_path / "mod")).models["_flash"].positions[0]
    assert judge.axis_error([flash.min(axis=0), flash.max(axis=0)], [(0, -1, -1), (6, 1, 1)]) <= 0.008


def test_a_part_of_chosen_faces_is_hidden_by_a_clip(tmp_path):
    weapon_rig()
    weapon = new_weapon()
    gun = bpy.data.objects["Gun"]
    with edit_mode(gun, faces=range(6, 12)):
        assert bpy.ops.wolfmodel.add_part(name="grip") == {"FINISHED"}
    for part in ("grip", "Magazine"):
        set_masks(part, "RELOAD1", hide=True)
    drawn = assert_draws_as_shown(weapon, export_mod(tmp_path / "mod"), steps={"ATTACK1": [1], "RELOAD2": [9]})
    shown = points_in_viewport(weapon, "RELOAD1", 9, without={"Gun", "Magazine"})
    shown = np.concatenate([shown, world_positions(gun)[:8]])
    assert farthest_apart(shown, drawn.points("RELOAD1", 9)) <= MDC_TOLERANCE

    for part in ("grip", "Magazine"):
        assert bpy.ops.wolfmodel.remove_part(part=part) == {"FINISHED"}
    assert_draws_as_shown(weapon, export_mod(tmp_path / "again"), steps={"RELOAD1": [9]})


def test_a_part_that_a_clip_does_not_animate_moves_with_the_gun(tmp_path):
    weapon_rig()
    weapon = new_weapon("weapons/kar98.weap", SAMPLES / "etmain")
    whole = DrawnWeapon(export_mod(tmp_path / "whole"))
    set_masks("Arm", "DROP", animate=False)
    drawn = assert_draws_as_shown(weapon, export_mod(tmp_path / "mod"), steps={"RELOAD1": [9], "IDLE1": [0]})
    assert frame_counts(drawn) == [1, 1, frame_counts(whole)[2] - 5]
    idle, dropped = drawn.points("IDLE1", 0), drawn.points("DROP", 4)
    distances = [np.linalg.norm(points - points[0], axis=1) for points in (idle, dropped)]
    assert judge.axis_error(*distances) <= MDC_TOLERANCE


@pytest.mark.parametrize("name", ["mp34", "bazooka", "kar98", "k43"])
def test_only_the_first_person_lines_of_a_real_weap_change(name, tmp_path):
    game = shared("cases/etlegacy/etmain")
    weapon_rig()
    weapon = new_weapon(f"weapons/{name}.weap", game, engine="ETLEGACY")
    mod = export_mod(tmp_path / "mod")
    assert_draws_as_shown(weapon, mod, steps={"RELOAD1": [9]})
    old, new = ((folder / f"weapons/{name}.weap").read_text() for folder in (game, mod))
    view = re.compile(r"^\s*firstPerson.*?(?=^\s*thirdPerson)", re.DOTALL | re.MULTILINE)
    changed = set(view.sub("", old).splitlines()) ^ set(view.sub("", new).splitlines())
    assert {line.split()[0] for line in changed} <= {"modModel", "handsModel", "weaponConfig"}
    lines = re.sub("//.*", "", view.search(new)[0])
    models = re.findall(r'\bmodel "(.*?)"', lines) + re.findall(r'^\s*modModel 0\s+"(.*?)"', new, re.MULTILINE)
    assert len(models) >= 4 and set(models) <= set(files_in(mod))
    assert "Skin" not in lines and "dynFov" not in lines


def test_a_weap_that_shares_its_models_leaves_them_to_the_other(tmp_path, capfd):
    game = sample_game(tmp_path, "etmain", {"weapons/gpg40.weap": (SAMPLES / "etmain/weapons/kar98.weap").read_text()})
    weapon_rig()
    weapon = new_weapon("kar98", game)
    assert "gpg40.weap, which keeps the old ones" in reports(capfd)
    mod = export_mod(tmp_path / "mod")
    assert set(files_in(mod)) & set(files_in(game)) == {"weapons/kar98.weap"}
    assert_draws_as_shown(weapon, mod, steps={"RELOAD1": [9]})


def test_quake_gets_a_still_gun_a_barrel_and_a_hand_of_its_own_frames(tmp_path):
    weapon_rig(arms=False, actions={"Fire": {1: {}, 3: {"gun": ((-2, 0, 0), (0, 0, 0))}, 5: {}}})
    new_weapon("machinegun", openarena())
    select_only(bpy.data.objects["Bolt"])
    assert bpy.ops.wolfmodel.add_part() == {"FINISHED"}
    folder = export_mod(tmp_path / "mod") / "models/weapons2/machinegun"
    hand, gun, barrel = (judge.draw(folder / f"machinegun{suffix}.md3") for suffix in ("_hand", "", "_barrel"))
    places = hand.tags[:, 0, 0]
    assert judge.axis_error(places[1:6, 0] - places[0, 0], [0, -1, -2, -1, 0]) <= 0.001
    assert places[10, 2] < places[0, 2] - 2  # With no action for it, it is lowered as the stock one is.
    on_gun = gun.tags[0, list(gun.tag_names).index("tag_barrel"), 0]
    bpy.context.scene.frame_set(1)
    assert farthest_apart(barrel.positions[0] + on_gun + places[0], world_positions(bpy.data.objects["Bolt"])) <= 0.008
    assert not (folder / "weapon.cfg").exists()


def test_a_saved_weapon_exports_the_same_files_and_takes_in_no_stock_parts(tmp_path):
    weapon_rig()
    new_weapon()
    set_masks("Bolt", "DROP", hide=True)
    before = files_in(export_mod(tmp_path / "before"))
    bpy.ops.wm.save_as_mainfile(filepath=str(tmp_path / "gun.blend"))
    bpy.ops.wm.open_mainfile(filepath=str(tmp_path / "gun.blend"))
    with pytest.raises(RuntimeError, match="was made in this scene"):
        bpy.ops.wolfmodel.switch_skin()
    assert files_in(export_mod(tmp_path / "after")) == before


def test_running_it_again_makes_the_weapon_for_another_game(tmp_path):
    weapon_rig()
    weapon = new_weapon()
    assert new_weapon("kar98", SAMPLES / "etmain") == weapon
    assert "weapons/kar98.weap" in files_in(export_mod(tmp_path / "mod"))


@pytest.mark.parametrize(
    ("fault", "words"),
    [("like", "has no weapon"), ("mesh", "moves no mesh"), ("faces", "has no faces"), ("imported", "already")],
)
def test_a_refusal_leaves_the_scene_as_it_was(fault, words):
    rig = weapon_rig(arms=False)
    for item in rig.children:
        if fault == "mesh":
            bpy.data.objects.remove(item)
        elif fault == "faces":
            item.data.clear_geometry()
    if fault == "imported":
        select_only(parts_of(import_character(SAMPLES / f"main/{MAUSER}.mdc"))["weapon"].objects[0])
    before = state_of(rig)
    with pytest.raises(RuntimeError, match=words):
        new_weapon("bfg" if fault == "like" else "mauser")
    assert state_of(rig) == before


def test_cancelling_leaves_the_scene_as_it_was(addon):
    rig = weapon_rig()
    before = state_of(rig)
    creator = addon("creator.weapon")
    work = creator.new_weapon(bpy.context, creator.WeaponOptions("", "mauser", str(SAMPLES / "main"), True), [])
    for _ in range(9):
        work.send(None)
    work.close()
    assert state_of(rig) == before


# ---- Imported weapons ----


def test_add_part_gives_an_imported_weapon_a_tag_and_a_part_that_a_clip_can_hide(tmp_path):
    weapon = import_character(SAMPLES / f"main/{MAUSER}.mdc")
    sight = add(location=(20, -5, -3))
    assert bpy.ops.wolfmodel.add_part(name="sight") == {"FINISHED"}
    assert farthest_apart(world_positions(sight).mean(axis=0)[None], np.array([[20, -5, -3]])) < 0.001
    set_masks("sight", "RELOAD1", hide=True)
    play("RELOAD1")
    assert not sight.visible_get()
    drawn = DrawnWeapon(export_mod(tmp_path / "mod", include="ALL"))
    assert list(drawn.rows[:, 6]) == [8 * (row == 7) for row in range(13)]
    for clip, step, without in (("DROP", 3, set()), ("RELOAD1", 9, {sight.name})):
        shown = points_in_viewport(weapon, clip, step, {"flash", *without})
        assert farthest_apart(shown, drawn.points(clip, step)) <= MDC_TOLERANCE
    set_masks("sight", "RELOAD1", hide=False)
    assert sight.visible_get()


def test_an_imported_part_gets_frames_for_a_clip_that_is_set_to_animate_it(tmp_path):
    weapon = import_character(SAMPLES / f"main/{MAUSER}.mdc")
    set_masks("v_mauser_barrel2", "DROP", animate=True)
    key(bpy.data.objects["magazine"], "scale", {6: (1, 1, 1), 10: (2, 2, 2)})
    drawn = DrawnWeapon(export_mod(tmp_path / "mod", include="ALL"))
    assert drawn.rows[5, 4] == 2
    for clip, step in (("DROP", 3), ("RELOAD1", 9)):
        assert (
            farthest_apart(points_in_viewport(weapon, clip, step, {"flash"}), drawn.points(clip, step)) <= MDC_TOLERANCE
        )

    set_masks("v_mauser_barrel2", "DROP", animate=False)
    assert not DrawnWeapon(export_mod(tmp_path / "again", include="ALL")).rows[:, 4].any()


def test_a_weapon_for_quake_gets_its_reload_and_parts_when_it_is_made_again_for_rtcw(tmp_path):
    weapon_rig()
    new_weapon("machinegun", openarena(), engine="Q3")
    weapon = new_weapon(engine="RTCW_SP")
    clips = weapon.wolfmodel_figure.clips
    assert (len(clips), clips["RELOAD1"].source) == (12, "Reload")
    assert clips["IDLE1"].loop > 0
    assert len(weapon.wolfmodel_weapon.parts) == 3
    assert_draws_as_shown(weapon, export_mod(tmp_path / "mod"))


@pytest.mark.parametrize("form", ["objects", "weighted"])
def test_the_viewport_hides_a_whole_object_that_the_playing_clip_hides(form, tmp_path):
    weapon_rig(form)
    weapon = new_weapon()
    magazine = next(part.name for part in weapon.wolfmodel_weapon.parts if part.name.lower() == "magazine")
    set_masks(magazine, "RELOAD1", hide=True)
    play("IDLE1")
    shown = files_in(export_mod(tmp_path / "shown"))
    play("RELOAD1")
    assert [item.name for item in weapon.all_objects if not item.visible_get()] == ["Magazine"]
    assert files_in(export_mod(tmp_path / "hidden")) == shown
    assert notes() == []
    bpy.ops.wolfmodel.remove_part(part=magazine)
    assert bpy.data.objects["Magazine"].visible_get()
