"""Clip lists are edited in place by both exports, and every row goes on playing the frames that it should."""

import shutil

import bpy
import numpy as np
import pytest
from support import judge
from support.blender import addon
from support.characters import (
    SOLDIER,
    assert_unedited,
    clip_rows,
    copy_of_game,
    export_character,
    export_clips,
    import_character,
    meshes_of,
    notes,
    openarena_player,
    parts_of,
    play,
    shown,
)
from support.game_files import tags_only_md3, write_files
from support.places import BODY, RIFLE, SAMPLES, corpus, openarena, shared
from support.rigs import the_armature
from support.scene import add, import_model, key, select_only
from support.stored_data import RELEASED

ET = SAMPLES / "etmain"
ET_SOLDIER = ET / "characters/soldier.char"
LIST = (BODY.parent / "wolfanim.cfg").read_text()
WEAPON_LIST = "newfmt // by hand\n0 2 20 2 0 0 1\n0 0 0 0 0 0 0\n2 2 12 1 385 0 256\n4 3 20 0 1 1 0\n"
NOD = (0.7, 0.7, 0, 0)


def files_in(folder):
    return {path.name: path.read_bytes() for path in folder.rglob("*.*")}


def changed_lines(before, after):
    """Returns the words of each line that is new."""
    return [line.split() for line in after.read_text().splitlines() if line not in before.splitlines()]


def lists_from_the_scene():
    """Returns the clip lists that Export Character writes itself, and does not just copy from the game."""
    character = addon("scene.active").active_character(bpy.context)
    files = addon("progress").finish(addon("exporter.character").character_files(bpy.context, character, "")).files
    return [path for path in files if path.endswith((".cfg", ".anim", ".aninc"))]


def import_weapon(tmp_path, clip_list=WEAPON_LIST):
    files = {
        "gun_hand.md3": tags_only_md3(["tag_weapon", "tag_barrel"], 7),
        "gun.md3": RIFLE.read_bytes(),
        "gun_barrel.md3": RIFLE.read_bytes(),
        "weapon.cfg": clip_list,
    }
    return import_character(write_files(tmp_path / "main/models/gun", files) / "gun.md3")


def import_player(name):
    return import_character(f"models/players/{name}", game_dir=str(openarena()))


def add_range(first, last, **options):
    bpy.context.scene.frame_start = first
    bpy.context.scene.frame_end = last
    bpy.ops.wolfmodel.add_clip(**options)


def nod_in(clip, frame):
    """Splits the clip, and turns the head in one of its frames."""
    bpy.ops.wolfmodel.split_clips(clips=clip)
    play(clip)
    key(the_armature().pose.bones["head"], "rotation_quaternion", {frame: NOD})


# With no edit


def test_all_clips_of_an_unedited_body_give_the_same_files(tmp_path):
    folder = copy_of_game(tmp_path) / SOLDIER
    text = "VERSION 2\r\nSKELETAL\r\nsex f\r\nSTARTANIMS\r\n"
    text += "walk 20 20 20 20 46 // mine\r\nstep 22 4 0 9 0\r\nENDANIMS\r\n"
    text += "HEADFRAMES\r\n" + "h 0 1 0\r\n" * 15
    (folder / "wolfanim.cfg").write_bytes(text.encode())
    import_character(folder / "body.mds")
    for _ in ("as imported", "split"):
        export_clips(tmp_path / "out/body.mds")
        assert files_in(tmp_path / "out") == {"body.mds": BODY.read_bytes(), "wolfanim.cfg": text.encode()}
        assert lists_from_the_scene() == []
        bpy.ops.wolfmodel.split_clips()


def test_the_head_rows_of_a_wolfanim_cfg_are_never_rewritten(tmp_path):
    folder = copy_of_game(tmp_path) / SOLDIER
    (folder / "wolfanim.cfg").write_text(LIST + "HEADFRAMES\n" + "h 0 1 0\n" * 15)
    before = files_in(folder)
    character = import_character(folder / "body.mds")
    select_only(*meshes_of(parts_of(character)["head"]))
    export_clips(folder / "head.mdc")
    assert files_in(folder) == before
    character.wolfmodel_figure.clips["h"].length = 2
    assert files_in(export_character(tmp_path / "mod"))["wolfanim.cfg"] == before["wolfanim.cfg"]
    assert any('the head\'s clip "h" were not written' in note for note in notes())
    export_clips(folder / "head.mdc")
    assert any("HEADFRAMES" in note for note in notes())


def test_all_clips_keep_each_mdx_apart(tmp_path):
    import_character(ET_SOLDIER)
    stock = files_in(ET)
    for _ in ("as imported", "split"):
        export_clips(tmp_path / "body.mdm")
        names = ("body.mdm", "body.mdx", "wave.mdx", "body.aninc", "soldier.anim")
        assert files_in(tmp_path) == {name: stock[name] for name in names}
        bpy.ops.wolfmodel.split_clips()


@pytest.mark.parametrize("player", ["major", "kyonshi"])
def test_all_clips_of_a_quake_3_player_give_the_same_files(player, tmp_path):
    import_player(player)
    written = files_in(export_clips(tmp_path / "lower.md3").parent)
    assert {"lower.md3", "upper.md3", "animation.cfg"} <= written.keys()
    assert written.items() <= files_in(openarena_player(player)).items()


def test_all_clips_of_a_weapon_keep_its_empty_rows_and_masks(tmp_path):
    import_weapon(tmp_path)
    export_clips(tmp_path / "out/gun_hand.md3")
    assert files_in(tmp_path / "out") == files_in(tmp_path / "main")


@pytest.mark.parametrize("weapon", ["bazooka", "mp34"])
def test_each_row_of_an_et_legacy_weapon_plays_what_it_did(weapon, tmp_path):
    game = shared("cases/etlegacy/etmain")
    stock = game / "models/weapons2" / weapon
    hand = f"v_{weapon}_hand.md3"
    character = import_character(game / f"weapons/{weapon}.weap")
    export_clips(tmp_path / "all" / hand, engine="ETLEGACY")
    assert files_in(tmp_path / "all").items() <= files_in(stock).items()

    character.wolfmodel_figure.clips["IDLE1"].is_chosen = False
    export_clips(tmp_path / hand, engine="ETLEGACY")
    old, new = (judge.draw(folder / hand).tags for folder in (stock, tmp_path))
    rows = [[line.split()[:2] for line in text.splitlines() if line[:1].isdigit()] for text in lists(stock, tmp_path)]
    assert len(rows[1]) == 13
    for (was, count), (first, new_count) in list(zip(*rows, strict=True))[1:]:
        assert new_count == count
        played = np.minimum(int(was) + np.arange(int(count)), len(old) - 1)  # The MP34's reload runs past its end.
        assert judge.axis_error(new[int(first) :][: int(count)], old[played]) <= 0.001


def lists(*folders):
    return [(folder / "weapon.cfg").read_text() for folder in folders]


# Which list


def test_a_model_of_the_same_name_in_another_format_leaves_the_list_alone(tmp_path):
    folder = copy_of_game(tmp_path) / SOLDIER
    import_character(folder / "body.mds")
    export_clips(folder / "body.mdc", clips="walk")
    assert (folder / "wolfanim.cfg").read_text() == LIST
    assert any("body.wolfanim.cfg" in note for note in notes())


def test_a_weapon_writes_the_list_that_its_weap_names(tmp_path):
    game = shutil.copytree(shared("cases/etlegacy/etmain"), tmp_path / "etmain")
    folder = game / "models/multiplayer/kar98"
    write_files(folder, {"v_kar98_hand2.md3": tags_only_md3(["tag_weapon"], 200)})
    before = files_in(folder)
    character = import_character(game / "weapons/k43.weap")
    character.wolfmodel_figure.clips["RAISE"].fps = 7
    export_clips(folder / "v_kar98_hand2.md3")
    assert [name for name, data in files_in(folder).items() if data != before.get(name)] == ["weapon2.cfg"]
    assert "weapon.cfg" not in files_in(export_character(tmp_path / "mod"))
    assert files_in(tmp_path / "mod")["weapon2.cfg"] == (folder / "weapon2.cfg").read_bytes()


@pytest.mark.parametrize(
    ("name", "clip", "options", "expected"),
    [
        ("lower.md3", "LEGS_WALK", {"engine": "Q3"}, "animation.cfg"),
        ("v_x_hand.mdc", "RAISE", {}, "weapon.cfg"),
        ("crate.md3", "open", {}, "wolfanim.cfg"),
        ("crate.md3", "RAISE", {"clip_list": "WEAPON"}, "weapon.cfg"),
    ],
)
def test_a_new_model_gets_the_list_of_its_engine_and_role(name, clip, options, expected, tmp_path):
    key(add(), "location", {1: (0, 0, 0), 5: (9, 0, 0)})
    add_range(1, 5, clip=clip)
    export_clips(tmp_path / name, **options)
    assert files_in(tmp_path).keys() == {name, expected}
    assert len(judge.draw(tmp_path / name).positions) == 5


@pytest.mark.parametrize(
    ("name", "engine", "columns"),
    [
        ("body.mdm", "ETLEGACY", "0 20 20 21.5 46 0 0 99"),
        ("body.mdm", "ET", "0 20 20 22 46 0 0"),
        ("body.mds", "RTCW_SP", "0 20 20 22 46 0 99"),
        ("body.mds", "RTCW_MP", "0 20 20 22 46 0"),
    ],
)
def test_each_engine_gets_its_own_columns(name, engine, columns, tmp_path):
    game = copy_of_game(tmp_path, "etmain")
    (game / "animations/soldier/body.aninc").write_text("idle 0 20 20 10 0 0 0 0\nwalk 20 20 20 21.5 46 0 0 99\n")
    import_character(game / "characters/soldier.char")
    folder = export_clips(tmp_path / "out" / name, clips="walk", engine=engine).parent
    text = (folder / ("body.aninc" if name == "body.mdm" else "wolfanim.cfg")).read_text()
    assert ["walk", *columns.split()] in [line.split() for line in text.splitlines()]


# Export Character


@pytest.mark.parametrize(
    ("column", "value", "row"),
    [
        ("fps", 30, "walk 20 20 20 30 46"),
        ("length", 12, "walk 20 12 12 20 46"),
        ("loop", 0, "walk 20 20 0 20 46"),
        ("move_speed", 9, "walk 20 20 20 20 9"),
        ("name", "stroll", "stroll 20 20 20 20 46"),
    ],
)
def test_a_changed_column_changes_one_row_and_no_model(column, value, row, tmp_path):
    setattr(import_character(BODY).wolfmodel_figure.clips["walk"], column, value)
    written = export_character(tmp_path) / SOLDIER / "wolfanim.cfg"
    assert changed_lines(LIST, written) == [row.split()]
    shutil.copy(BODY.parent / "wolfanim.cfg", written)
    assert_unedited(tmp_path)


def test_an_edited_split_clip_replaces_its_frames_and_moves_those_after_it(tmp_path):
    body = parts_of(import_character(BODY))["body"]
    nod_in("idle", 24)
    seen = shown(body, range(25))
    folder = export_character(tmp_path) / SOLDIER
    drawn = judge.draw(folder / "body.mds").positions
    assert judge.distance(drawn[:25], seen) <= 0.02
    assert judge.distance(drawn[25:], judge.draw(BODY, range(20, 40)).positions) == 0
    assert [row[:3] for row in changed_lines(LIST, folder / "wolfanim.cfg")] == [
        ["idle", "0", "25"],
        ["walk", "25", "20"],
    ]
    assert notes() == []


def test_an_edit_that_keeps_the_length_writes_no_list(tmp_path):
    import_character(BODY)
    nod_in("walk", 5)
    written = files_in(export_character(tmp_path))
    assert written["body.mds"] != BODY.read_bytes()
    assert lists_from_the_scene() == []


@pytest.mark.parametrize("kind", ["action", "range"])
def test_a_new_clip_goes_after_the_old_frames_and_rtcw_loads_it(kind, tmp_path):
    body = parts_of(import_character(BODY))["body"]
    animation = the_armature().animation_data
    if kind == "action":
        animation.action = animation.action.copy()
        animation.action.use_frame_range = True
        animation.action.frame_start = 44
        animation.action.frame_end = 49
    key(the_armature().pose.bones["head"], "rotation_quaternion", {49: NOD})
    seen = shown(body, range(44, 50))
    add_range(44, 49, clip="nod", action=animation.action.name if kind == "action" else "")
    mod = export_character(tmp_path / "mod")
    drawn = judge.draw(mod / SOLDIER / "body.mds").positions
    assert judge.distance(drawn[:40], judge.draw(BODY).positions) == 0
    assert judge.distance(drawn[40:], seen) <= 0.02
    assert [row[:3] for row in changed_lines(LIST, mod / SOLDIER / "wolfanim.cfg")] == [["nod", "40", "6"]]
    assert notes() == []
    # A script that names a clip which the list lacks is fatal, so this shows that the game has read the new row.
    script = (BODY.parent / "wolfanim.script").read_text().replace("both idle", "both nod")
    assert "both nod" in script
    (mod / SOLDIER / "wolfanim.script").write_text(script)
    played = judge.play("rtcw", tmp_path / "game", f"{judge.FRONT_VIEW}; shot", [mod], model="soldier")
    assert not played.error and judge.silhouette(played.pictures[0]).area


def test_an_edited_clip_changes_only_its_own_mdx(tmp_path):
    body = parts_of(import_character(ET_SOLDIER))["body"]
    nod_in("wave", 19)
    seen = shown(body, range(20))
    written = files_in(export_character(tmp_path))
    assert [name for name, data in written.items() if data != files_in(ET)[name]] == sorted(
        ["soldier.anim", "wave.mdx"], key=list(written).index
    )
    assert b"wave\t0\t20\t20\t12" in written["soldier.anim"]
    model = addon("ffi.model").Model
    with model.read(written["body.mdm"]) as mesh, model.read(written["wave.mdx"]) as skeleton:
        mesh.set_skeleton(skeleton)
        assert judge.distance(mesh.vertices()[0], seen) <= 0.02


def test_a_removed_clip_keeps_its_row_in_the_character_and_not_in_export_clips(tmp_path):
    import_character(BODY).wolfmodel_figure.clips.remove(0)
    assert_unedited(export_character(tmp_path / "mod"))
    assert len(judge.draw(export_clips(tmp_path / "body.mds")).positions) == 20
    assert "idle" not in (tmp_path / "wolfanim.cfg").read_text()


def test_a_timeline_that_was_edited_after_splitting_is_written_with_a_warning(tmp_path):
    body = parts_of(import_character(BODY))["body"]
    bpy.ops.wolfmodel.split_clips()
    key(the_armature().pose.bones["head"], "rotation_quaternion", {25: NOD})
    seen = shown(body, range(40))
    assert judge.distance(judge.draw(export_character(tmp_path) / SOLDIER / "body.mds").positions, seen) <= 0.02
    assert any('no longer matches "walk"; the timeline was written' in note for note in notes())


# Weapons


def test_a_weapons_clip_has_one_length_for_all_its_parts(tmp_path):
    import_weapon(tmp_path).wolfmodel_figure.clips["ATTACK1"].length = 3
    folder = export_character(tmp_path / "mod") / "models/gun"
    assert changed_lines(WEAPON_LIST, folder / "weapon.cfg") == [["2", "3", "12", "1", "385", "0", "256"]]
    expected = judge.draw(RIFLE, [0, 1, 2, 2, 3, 4]).positions
    assert judge.distance(judge.draw(folder / "gun_barrel.md3").positions, expected) == 0


@pytest.mark.parametrize("how", ["by name", "removed and renamed"])
def test_a_clip_that_is_added_again_keeps_its_columns(how, tmp_path):
    clips = import_weapon(tmp_path).wolfmodel_figure.clips
    if how == "by name":
        add_range(2, 4, clip="attack1")
    else:
        clips.remove(clips.find("ATTACK1"))
        add_range(2, 4)
        clips[-1].name = "ATTACK1"
    assert (len(clips), clips["ATTACK1"].fps, clips["ATTACK1"].loop) == (4, 12, 1)
    folder = export_character(tmp_path / "mod") / "models/gun"
    assert changed_lines(WEAPON_LIST, folder / "weapon.cfg") == [["2", "3", "12", "1", "385", "0", "256"]]


def test_a_part_that_a_clip_held_still_moves_once_it_is_keyed(tmp_path):
    barrel = parts_of(import_weapon(tmp_path))["barrel"]
    bpy.ops.wolfmodel.split_clips()
    keys = next(item.data.shape_keys for item in meshes_of(barrel) if item.data.shape_keys)
    keys.animation_data.action = keys.wolfmodel_animation.takes["IDLE1"].action
    key(keys.key_blocks[-1], "value", {0: 0, 1: 1})
    seen = shown(barrel, play("idle1"))
    folder = export_character(tmp_path / "mod") / "models/gun"
    assert changed_lines(WEAPON_LIST, folder / "weapon.cfg") == [["0", "2", "20", "2", "1", "0", "1"]]
    assert judge.distance(judge.draw(folder / "gun_barrel.md3", range(2)).positions, seen) <= 0.02


def test_a_part_that_a_clip_holds_keeps_its_pose_when_its_first_frames_are_left_out(tmp_path):
    text = "newfmt\n0 2 20 0 1 0 0\n2 2 20 0 0 0 0\n4 3 20 0 1 0 0\n"
    barrel = parts_of(import_weapon(tmp_path, text))["barrel"]
    seen = np.concatenate([shown(barrel, play(name)) for name in ("idle2", "attack1")])
    export_clips(tmp_path / "gun_hand.md3", clips="idle2,attack1")
    rows = [line.split() for line in (tmp_path / "weapon.cfg").read_text().splitlines()[1:4]]
    assert [(row[1], row[4]) for row in rows] == [("1", "0"), ("2", "1"), ("3", "1")]
    assert judge.distance(judge.draw(tmp_path / "gun_barrel.md3").positions, seen) <= 0.001


# Levels of detail


def test_levels_of_detail_follow_the_frames_each_time(tmp_path):
    folder = shutil.copytree(openarena_player("sarge"), tmp_path / "baseoa/models/players/sarge")
    stock = openarena_player("sarge") / "lower_1.md3"
    rows = clip_rows((folder / "animation.cfg").read_bytes())
    first = rows[15][0] - rows[13][0] + rows[6][0]
    import_character(folder / "lower.md3")
    export_clips(folder / "lower.md3", clips="legs_run")
    expected = judge.draw(stock, range(first, first + rows[15][1])).positions
    assert judge.distance(judge.draw(folder / "lower_1.md3").positions, expected) == 0
    export_clips(folder / "lower.md3")
    assert (folder / "lower_1.md3").read_bytes() == stock.read_bytes()


def test_a_longer_torso_clip_is_loaded_by_openarena_with_new_levels(tmp_path):
    character = import_player("sarge")
    torso = parts_of(character)["torso"]
    select_only(*meshes_of(torso))
    last = torso.wolfmodel.frame_end
    key(meshes_of(torso)[0], "location", {last: (0, 0, 0), last + 9: (0, 0, 9)})
    add_range(last, last + 9, clip="TORSO_STAND")
    mod = export_character(tmp_path / "mod")
    folder = mod / "models/players/sarge"
    counts = {len(judge.draw(path).positions) for path in folder.glob("upper*.md3")}
    assert len(list(folder.glob("upper*.md3"))) > 1 and len(counts) == 1
    assert len(judge.draw(folder / "upper_1.md3").triangles) < len(judge.draw(folder / "upper.md3").triangles)
    assert (folder / "lower.md3").read_bytes() == (openarena_player("sarge") / "lower.md3").read_bytes()
    view = f"{judge.FRONT_VIEW}; shot"
    edited, stock = (
        judge.play("openarena", tmp_path / f"game{len(mods)}", view, mods, model="sarge") for mods in ([mod], [])
    )
    assert not edited.error and "Failed to load" not in edited.log
    assert not np.array_equal(edited.pictures[0], stock.pictures[0])


# Finding clips


def test_a_head_clip_is_found_without_its_prefix():
    stored = import_character(ET_SOLDIER).wolfmodel_figure
    play("idle2")
    assert stored.clips[stored.active_clip].name == "HD_IDLE2"


def test_a_clip_named_for_the_other_half_is_refused(tmp_path):
    select_only(*meshes_of(parts_of(import_player("sarge"))["legs"]))
    add_range(400, 404, clip="TORSO_GESTURE")
    with pytest.raises(RuntimeError, match="on another part"):
        export_character(tmp_path / "mod")


# Version 1


def open_version_1(game_dir):
    bpy.ops.wm.open_mainfile(filepath=str(RELEASED / "version-1.blend"))
    select_only(bpy.data.objects["body"])
    stored = bpy.data.collections["soldier"].wolfmodel_figure
    stored.game_dir = str(game_dir)
    return stored


def test_a_version_1_character_takes_its_list_from_the_game(tmp_path):
    game = copy_of_game(tmp_path)
    text = f"// mine\n{LIST}"
    (game / SOLDIER / "wolfanim.cfg").write_text(text)
    stored = open_version_1(game)
    assert lists_from_the_scene() == []
    stored.clips["walk"].fps = 30
    assert (export_character(tmp_path / "mod") / SOLDIER / "wolfanim.cfg").read_text() == text.replace(
        "20\t46", "30\t46"
    )


@pytest.mark.parametrize("game_is", ["gone", "changed"])
def test_a_version_1_character_otherwise_gets_a_new_list_and_a_warning(game_is, tmp_path):
    game = copy_of_game(tmp_path)
    (game / SOLDIER / "wolfanim.cfg").write_text(LIST.replace("walk\t20", "walk\t18"))
    open_version_1(game if game_is == "changed" else tmp_path / "gone")
    rows = changed_lines("", export_character(tmp_path / "mod") / SOLDIER / "wolfanim.cfg")
    assert [row[:5] for row in rows if row[:1] in (["idle"], ["walk"])] == [
        ["idle", "0", "20", "20", "10"],
        ["walk", "20", "20", "20", "20"],
    ]
    assert any("a new list was written" in note for note in notes())


# Real files


@pytest.mark.parametrize("how", ["split", "replaced"])
def test_a_real_mdx_keeps_its_other_frames_when_its_first_clip_is_edited(how, tmp_path):
    stock = corpus("et/etmain")
    mesh = "models/players/temperate/allied/soldier/body.mdm"
    swim = "animations/human/base/swim.mdx"
    body = "animations/human/base/body.mdx"
    group = f'animfile "{body}" {{\nlie 0 1 0 15 0 0 0\n}}\nanimfile "{swim}" {{\nswim 0 3 0 15 0 0 0\n}}'
    files = {path: (stock / path).read_bytes() for path in (mesh, swim)}
    files["a.anim"] = f"animgroup {{\n{group}\n}}"
    files["characters/a.char"] = f'characterDef {{\nmesh "{mesh}"\nanimationGroup "a.anim"\n}}'
    game = write_files(tmp_path / "etmain", files | {body: b""})
    model = addon("ffi.model").Model
    with model.load(stock / body) as whole, whole.convert("mdx", frames=[0]) as first:
        first.save(game / body)
    import_character(game / "characters/a.char")
    if how == "replaced":
        action = bpy.data.actions["body"].copy()
        bpy.ops.wolfmodel.add_clip(action=action.name, clip="swim")
    else:
        bpy.ops.wolfmodel.split_clips()
        play("swim")
        key(the_armature().pose.bones[-1], "rotation_quaternion", {0: NOD})
    with model.load(export_character(tmp_path / "mod") / swim) as new, model.load(stock / swim) as old:
        rest = old.bones()[3:]
        assert judge.axis_error(new.bones()[-len(rest) :], rest) == 0


def test_a_half_on_its_own_goes_back_with_the_whole_list(tmp_path):
    folder = openarena_player("sarge")
    import_model(folder / "upper.md3")
    assert files_in(export_clips(tmp_path / "upper.md3").parent).items() <= files_in(folder).items()
