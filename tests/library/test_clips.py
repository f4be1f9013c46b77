"""Reading and writing the games' clip lists."""

from dataclasses import replace

import pytest
from ffi.game import Clip, Game, clip_list_text
from ffi.library import ModelError
from support.game_files import SOLDIER, has_warning, sample_game, tags_only_md3, write_files
from support.places import SAMPLES

QUAKE_ROWS = "".join(f"{10 * row} 10 0 20\n" for row in range(25))
WOLF_ROWS = "".join(f"{2 * row} 2 0 15 0\n" for row in range(130))


def clips_of(folder, model, files):
    with Game.open(write_files(folder, files)) as game:
        return game.clips(model)


def firsts(found):
    return {clip.name: clip.first for clip in found.clips}


def test_quake_legs_lose_the_torsos_frames(tmp_path):
    files = {"animation.cfg": "sex f\nheadoffset -6 0 1\nfixedlegs\nfootsteps boot\n" + QUAKE_ROWS + "300 -5 2 12.5"}
    lower, upper = (clips_of(tmp_path, model, files) for model in ("lower.md3", "upper_1.md3"))
    assert (len(lower.clips), len(upper.clips), lower.warnings) == (18, 14, ())
    assert [firsts(lower)[name] for name in ("BOTH_DEAD3", "LEGS_WALKCR", "LEGS_TURN")] == [50, 60, 170]
    assert replace(upper.clips[-1], file="") == Clip("TORSO_GETFLAG", 300, 5, 2, 12.5, True, group="torso", line=30)


def test_an_old_wolfanim_names_130_rows_by_position_and_has_head_rows(tmp_path):
    files = {"wolfanim.cfg": WOLF_ROWS + "".join(f"{1000 + 200 * row} 1 0\n" for row in range(15))}
    lower, upper, head = (firsts(clips_of(tmp_path, f"{name}.mdc", files)) for name in ("lower", "upper", "head"))
    rows = {"BOTH_SALUTE": 12, "BOTH_EXTRA20": 46, "TORSO_GESTURE": 47, "TORSO_RAISE5": 80, "TORSO_EXTRA10": 104}
    assert {name: upper[name] // 2 for name in rows} == rows
    assert [lower[name] for name in ("LEGS_WALKCR", "LEGS_BOOT", "LEGS_EXTRA10")] == [94, 122, 142]
    assert (len(head), head["HEAD_NEUTRAL_A"]) == (15, 200 - 144)


def test_a_skeletal_wolfanim_subtracts_nothing(tmp_path):
    rows = "".join(f"Clip{row} {row} 1 0 15.9 -1 100\n" for row in range(140))
    found = clips_of(tmp_path, "body.mds", {"wolfanim.cfg": f"version 2 skeletal STARTANIMS\n{rows}ENDANIMS"})
    assert firsts(found) == {f"clip{row}": row for row in range(140)}
    assert {(clip.fps, clip.move_speed, clip.blend, clip.group) for clip in found.clips} == {(15, -1, 100, "both")}


def test_a_weapons_part_holds_only_the_clips_that_animate_it(tmp_path):
    rows = "newfmt\n0 4 20 9 2 0 0\n4 3 20 0 0 1 0\n7 5 16.5 2 2 1 0\n"
    files = {"weapon.cfg": rows, "v_hand.md3": tags_only_md3([])}
    hand, part, weapon = (clips_of(tmp_path, name, files) for name in ("v_hand.md3", "v_barrel2.md3", "v.md3"))
    assert [(clip.first, clip.count, clip.loop, clip.fps) for clip in hand.clips[::2]] == [
        (0, 4, 4, 20),
        (7, 5, 2, 16.5),
    ]
    assert (firsts(part), firsts(weapon)) == ({"IDLE1": 0, "ATTACK1": 4}, {"IDLE2": 0, "ATTACK1": 3})


def test_an_mdm_has_its_groups_clips_and_an_mdx_only_its_own():
    with Game.open(SAMPLES / "etmain") as game:
        mesh, wave = game.clips(f"{SOLDIER}/body.mdm"), game.clips("animations/soldier/wave.mdx")
    assert [(clip.name, clip.mdx.split("/")[-1]) for clip in mesh.clips] == [
        ("idle", "body.mdx"),
        ("walk", "body.mdx"),
        ("wave", "wave.mdx"),
    ]
    assert wave.clips == mesh.clips[2:]


def test_a_group_takes_defines_and_either_engines_columns(tmp_path):
    rows = "#define RATE 12\n#define REST 0 0 1\na 0 5 5\nRATE REST b 5 5 0 7.5 0 0 0 9\n"
    found = clips_of(tmp_path, "x.mdx", {"x.aninc": rows})
    assert [(clip.name, clip.fps, clip.reversed) for clip in found.clips] == [("a", 12, True), ("b", 7.5, False)]
    assert found.warnings == ()


@pytest.mark.parametrize(
    ("files", "words"),
    [
        ({"x.aninc": 'a 0 1 0 1 0 0 0\n#include "X.ANINC"'}, "x.aninc:2: x.aninc would include itself"),
        ({"x.aninc": 'a 0 1 0 1 0 0 0\n#include "y"', "y": '#include "x.aninc"'}, "y:1: x.aninc would include itself"),
        ({"x.aninc": 'a 0 1 0 1 0 0 0\n#include "../x"'}, 'x.aninc:2: there is no file "../x"'),
        (
            {"x.aninc": 'a 0 1 0 1 0 0 0 #include "0"'} | {f"{n}": f'#include "{n + 1}"' for n in range(12)},
            "nest 8 deep",
        ),
        (
            {"x.aninc": 'a 0 1 0 1 0 0 0 #include "0"', "6": ""}
            | {f"{n}": f'#include "{n + 1}"\n' * 50 for n in range(6)},
            "256",
        ),
        (
            {
                "x.aninc": "a 0 1 0 1 0 0 0\n#define N0\n"
                + "".join(f"#define N{n + 1} N{n} N{n}\n" for n in range(60))
                + "N60"
            },
            "expands past",
        ),
    ],
)
def test_runaway_includes_and_defines_are_refused(tmp_path, files, words):
    found = clips_of(tmp_path, "x.mdx", files)
    assert has_warning(found, words)
    assert list(firsts(found)) == ["a"]


@pytest.mark.parametrize(
    ("row", "words"),
    [
        ("70 10 0", "3 numbers where 4"),
        ("70 1O 0 20", '"1O" is not a number'),
        ("70 10 0 20 TORSO_ATTACK", "TORSO_ATTACK"),
        ("-70 10 0 20", "left out"),
    ],
)
def test_a_slip_in_one_row_does_not_shift_the_others(tmp_path, row, words):
    found = clips_of(tmp_path, "upper.md3", {"animation.cfg": QUAKE_ROWS.replace("\n70 10 0 20", f"\n{row}")})
    assert len(found.warnings) == 1 and has_warning(found, "animation.cfg:8: ", words)
    assert firsts(found)["TORSO_STAND2"] == 120


@pytest.mark.parametrize(
    ("old", "new", "words"),
    [
        ("VERSION 2", "", ":6: named rows need VERSION 2"),
        ("STARTANIMS", "", ":6: named rows need VERSION 2 and STARTANIMS"),
        ("ENDANIMS", "", ":7: the list has no ENDANIMS"),
        ("SKELETAL", "SKELETON", ':2: "SKELETON" stands where'),
        ("\t10\t0", "", ":6: this row has 3 numbers"),
        ("idle\t0\t20", "idle\t0\t99", ":6: idle runs to frame 98"),
    ],
)
def test_a_mistake_in_wolfanim_is_reported_with_its_line(tmp_path, old, new, words):
    path = f"{SOLDIER}/wolfanim.cfg"
    with Game.open(
        sample_game(tmp_path, changes={path: (SAMPLES / "main" / path).read_text().replace(old, new)})
    ) as game:
        found = game.assemble(SOLDIER)
    assert has_warning(found, path + words)
    assert firsts(found)["walk"] == 20


@pytest.mark.parametrize(
    ("kind", "file", "model", "names"),
    [
        ("wolfanim.cfg", "wolfanim.cfg", "body.mds", ["walk", "look around"]),
        ("wolfanim.cfg", "wolfanim.cfg", "walk.mdc", ["walk", "idle"]),
        ("wolfanim.cfg", "wolfanim.cfg", "lower.mdc", ["BOTH_DEATH1", "LEGS_RUN"]),
        ("animation.cfg", "animation.cfg", "lower.md3", ["LEGS_RUN", "LEGS_WALKCR"]),
        ("animation.cfg", "animation.cfg", "upper.md3", ["TORSO_STAND", "TORSO_GESTURE"]),
        ("weapon.cfg", "weapon.cfg", "v_hand.md3", ["RAISE", "DROP2"]),
        (".anim", "x.anim", "x.mdx", ["walk", "cs_4-01"]),
        (".aninc", "x.aninc", "x.mdx", ["walk", "2nd"]),
    ],
)
def test_a_written_list_numbers_its_clips_back_to_back(tmp_path, kind, file, model, names):
    text = clip_list_text([Clip(names[0], 90, 7, 3, 20), Clip(names[1], 40, 5, 0, 12)], kind, model)
    found = clips_of(tmp_path, model, {file: text})
    read = {clip.name: (clip.first, clip.count, clip.loop, clip.fps) for clip in found.clips}
    assert ([read[name] for name in names], found.warnings) == ([(0, 7, 3, 20), (7, 5, 0, 12)], ())


def test_a_written_quake_list_is_the_one_that_the_game_ships(tmp_path):
    both = [clips_of(tmp_path, model, {"animation.cfg": QUAKE_ROWS}).clips for model in ("upper.md3", "lower.md3")]
    text = clip_list_text(both[0] + both[1][6:], "animation.cfg", "lower.md3").decode()
    assert [line.split()[:4] for line in text.splitlines()[1:]] == [line.split() for line in QUAKE_ROWS.splitlines()]


@pytest.mark.parametrize(
    ("kind", "names", "words"),
    [
        ("animation.cfg", ["dance"], 'none called "dance"'),
        ("animation.cfg", ["walk", "LEGS_WALK"], "two clips"),
        ("animation.cfg", ["LEGS_WALK", "BOTH_DEAD1"], "before the torso and legs"),
        ("animation.cfg", ["TORSO_STAND", "TORSO_GESTURE", "LEGS_WALKCR"], "first torso clip"),
        ("wolfanim.cfg", ['a" 0\nb'], "cannot name a clip"),
    ],
)
def test_what_a_list_cannot_say_is_refused(kind, names, words):
    with pytest.raises(ModelError, match=words):
        clip_list_text([Clip(name, 0, 5) for name in names], kind, "lower.md3")
