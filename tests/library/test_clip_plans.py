"""Clip lists are edited in place, and every row goes on playing the frames that it should."""

import random
from dataclasses import replace

import pytest
from ffi.clips import ListText, ModelToPlan, PlanOptions, clip_named, plan_clips, playback
from ffi.game import Clip, Game, clip_list_text
from ffi.library import ModelError, call, call_for_bytes
from support.clip_cases import GROUP, MDX, ROWS, Export, editing, frames_in, text_of
from support.places import SAMPLES, openarena, shared

WHOLE, LEGS, TORSO, PART = 2, 3, 4, 7
QUAKE = "sex f\r\nfootsteps boot // heavy\r\nfixedlegs\r\n\r\n" + "".join(
    f"{10 * row}\t10\t0\t20\t// row {row}\r\n" for row in range(25)
)
WOLF = (
    "VERSION 2\nSKELETAL\nsex m\nSTARTANIMS\n// deaths\ndie   0 10 0 20 0\ndead  9  1 1 20 0 // shared\n"
    "walk 20 10 10 15 40 100\nrun  30  5  5 15 90\nENDANIMS\nHEADFRAMES\n" + "h 0 1 0\n" * 15
)
WEAPON = "newfmt\n0 1 20 1 0 0 0 // idle\n0 0 0 0 0 0 0\n1 4 20 0 385 0 256\n5 3 20 0 1 1 2\n" + "8 2 20 0 0 0 0\n" * 9
HALVES = [ModelToPlan("p/lower.md3", 180), ModelToPlan("p/upper.md3", 130)]


def changed(clips, name, /, **values):
    number = next(number for number, clip in enumerate(clips) if clip.name == name)
    return [*clips[:number], replace(clips[number], **values), *clips[number + 1 :]], number


def lines_that_differ(before, plan):
    after = plan.files[0].text.decode().splitlines()
    assert len(after) == len(before.splitlines())
    return [new for old, new in zip(before.splitlines(), after, strict=True) if old != new]


def rows_in(text):
    """The numbers of each row, read with none of our code."""
    words = [line.split("//")[0].split() for line in text.decode().splitlines()]
    return [[float(word) for word in row] for row in words if row and row[0].lstrip("-")[0].isdigit()]


def real_lists(root):
    with Game.open(root) as game:
        for entry in game.entries(every_file=True):
            name = entry.path.rpartition("/")[2].lower()
            kind = next((kind for kind in ("animation.cfg", "wolfanim.cfg", ".aninc") if name.endswith(kind)), "")
            kind = "weapon.cfg" if name.startswith("weapon") and name.endswith(".cfg") else kind
            files = {entry.path: game.read(entry.path)} if kind or name.endswith(".anim") else {}
            if name.endswith(".anim"):
                kind = ".anim" if b"animgroup" in files[entry.path] else "head.anim"
                files |= {each.path: game.read(each.path) for each in game.entries(".aninc", every_file=True)}
            if kind:
                yield ListText(entry.path, kind, files)


@pytest.mark.parametrize(
    ("root", "engine"),
    [
        (lambda: SAMPLES / "main", "rtcw-sp"),
        (lambda: SAMPLES / "etmain", "et"),
        (lambda: shared("corpus/rtcw/main"), "rtcw-sp"),
        (lambda: shared("corpus/et/etmain"), "et"),
        (lambda: shared("cases/etlegacy/etmain"), "etlegacy"),
        (openarena, "q3"),
    ],
)
@pytest.mark.parametrize("names_engine", [False, True])
def test_every_real_list_keeps_its_bytes_and_a_new_rate_changes_one_word(root, engine, names_engine):
    lists = list(real_lists(root()))
    assert lists
    for original in lists:
        clips = [clip for clip in original.read().clips if clip.row >= 0]
        paths = dict.fromkeys(clip.mdx or original.path.replace(".cfg", ".md3") for clip in clips)
        models = [ModelToPlan(path, 9000, WHOLE) for path in paths]
        file_format = {".anim": "mdx", ".aninc": "mdx"}.get(original.kind, "md3")
        file_format = "mds" if b"SKELETAL" in original.files[original.path].upper().split() else file_format
        options = PlanOptions(format=file_format, original=original, engine=engine if names_engine else "")

        plan = plan_clips(models, clips, options)
        assert [(file.text, file.changed) for file in plan.files] == [
            (original.files[f.path], False) for f in plan.files
        ]
        assert all(frames_in(model) == list(range(9000)) for model in plan.models) and not plan.warnings

        plan = plan_clips(models, [*clips[:-1], replace(clips[-1], fps=77)], options)
        pairs = [zip(original.files[file.path].split(), file.text.split(), strict=True) for file in plan.files]
        assert [new for words in pairs for old, new in words if old != new] == [b"77"], original.path


def test_a_longer_clip_changes_its_row_and_the_first_frames_after_it():
    original = text_of("wolfanim.cfg", WOLF)
    clips, walk = changed(original.read().clips[:4], "walk", count=14)
    options = PlanOptions(format="mds", original=original, own_frames={walk})
    plan = plan_clips([ModelToPlan("p/body.mds", 40)], clips, options)
    assert lines_that_differ(WOLF, plan) == ["walk 20 14 10 15 40 100", "run  34  5  5 15 90"]
    assert frames_in(plan.models[0]) == [*range(20), *((walk, step) for step in range(14)), *range(30, 40)]


def test_an_edited_clip_leaves_the_frames_that_another_clip_shares():
    original = text_of("wolfanim.cfg", WOLF)
    options = PlanOptions(format="mds", original=original, own_frames={0})
    plan = plan_clips([ModelToPlan("p/body.mds", 40)], original.read().clips[:4], options)
    assert frames_in(plan.models[0])[:21] == [*range(10), *((0, step) for step in range(10)), 10]
    assert lines_that_differ(WOLF, plan) == ["die   10 10 0 20 0", "walk 30 10 10 15 40 100", "run  40  5  5 15 90"]


def test_new_and_renamed_clips_keep_the_header_and_the_head_rows():
    original = text_of("wolfanim.cfg", WOLF)
    clips = [*changed(original.read().clips[:4], "run", name="sprint")[0], Clip("wave", 0, 6)]
    plan = plan_clips(
        [ModelToPlan("p/body.mds", 40)], clips, PlanOptions(format="mds", original=original, own_frames={4})
    )
    assert plan.files[0].text.decode() == WOLF.replace("run ", "sprint ").replace(
        "END", "wave\t40\t6\t0\t15\t0\t0\nEND"
    )


def test_chosen_clips_keep_the_header_and_the_line_ends():
    original = text_of("animation.cfg", QUAKE)
    clips = [clip for clip in original.read().clips if clip.name in {"LEGS_RUN", "TORSO_STAND", "BOTH_DEAD1"}]
    text = plan_clips(HALVES, clips, PlanOptions(format="md3", original=original, only_clips=True)).files[0].text
    assert text.startswith(b"sex f\r\nfootsteps boot // heavy\r\nfixedlegs\r\n\r\n") and text.count(b"// row") == 25
    rows = rows_in(text)
    assert (rows[1][:2], rows[11][:2], rows[15][0] - (rows[13][0] - rows[6][0])) == ([0, 10], [10, 10], 10)


@pytest.mark.parametrize("seed", range(60))
def test_after_any_edits_each_quake_row_plays_its_frames_in_its_half(seed):
    chance = random.Random(seed)
    ranges = [(10 * row, 10) for row in range(25)]
    for row in chance.sample([1, 3, 5, 7, 9, 12, 14, 17, 24], 3):
        ranges[row] = (ranges[row - 1][0] + chance.randrange(10), chance.randint(0, 10))
    original = text_of("animation.cfg", "".join(f"{first} {count} 0 20\n" for first, count in ranges))
    clips, own = list(original.read().clips), set(chance.sample(range(25), 4))
    for number in own:
        clips[number] = replace(clips[number], count=chance.randint(1, 15))
    plan = plan_clips(HALVES, clips, PlanOptions(format="md3", original=original, own_frames=own))

    rows, halves = rows_in(plan.files[0].text), [frames_in(model) for model in plan.models]
    for number, (clip, (first, count, *_)) in enumerate(zip(clips, rows, strict=True)):
        first = int(first - (rows[13][0] - rows[6][0] if number >= 13 else 0))
        sampled, stored = (
            [(number, step) for step in range(clip.count)],
            list(range(clip.first, clip.first + clip.count)),
        )
        for half in halves if number < 6 else [halves[number < 13]]:
            assert half[first : first + int(count)] in ([sampled] if number in own else [sampled, stored]), clip.name


def test_one_half_cannot_move_the_frames_that_both_share():
    original = text_of("animation.cfg", QUAKE)
    clips, number = changed([clip for clip in original.read().clips if clip.group != "torso"], "BOTH_DEAD1", count=12)
    with pytest.raises(ModelError, match="export both halves together"):
        plan_clips(HALVES[:1], clips, PlanOptions(format="md3", original=original, own_frames={number}))


def test_a_weapons_parts_follow_a_longer_clip_and_masks_and_empty_rows_survive():
    original = text_of("weapon.cfg", WEAPON)
    clips, attack = changed(original.read().clips, "ATTACK1", count=6)
    models = [ModelToPlan("p/v_hand.md3", 10), *(ModelToPlan(f"p/{n}.md3", 7, PART + n) for n in (0, 1, 7, 8))]
    plan = plan_clips(models, clips, PlanOptions(format="md3", original=original, own_frames={attack}))
    assert rows_in(plan.files[0].text)[1:4] == [[0] * 7, [1, 6, 20, 0, 385, 0, 256], [7, 3, 20, 0, 1, 1, 2]]
    own = [(attack, step) for step in range(6)]
    assert [frames_in(model) for model in plan.models[1:]] == [[*own, 4, 5, 6], list(range(7)), own, own]
    assert not plan.warnings


def test_a_new_list_has_the_masks_of_realrtcw_and_its_empty_rows():
    clips = text_of("weapon.cfg", WEAPON).read().clips
    assert [row[1:2] + row[4:] for row in rows_in(clip_list_text(clips, "weapon.cfg", ""))] == [
        row[1:2] + row[4:] for row in rows_in(WEAPON.encode())
    ]


@pytest.mark.parametrize(("engine", "count"), [("rtcw-sp", 12), ("et", 13), ("etlegacy", 13), ("realrtcw", 21)])
def test_a_new_hand_gets_a_weapon_list_with_its_engines_rows(engine, count):
    options = PlanOptions(format="mdc", engine=engine, only_clips=True)
    (file,) = plan_clips([ModelToPlan("w/v_x_hand.mdc", 9)], [Clip("raise", 2, 5)], options).files
    assert (file.path, len(rows_in(file.text))) == ("w/weapon.cfg", count)


@pytest.mark.parametrize(
    ("model", "engine", "kind", "expected"),
    [
        ("lower.md3", "q3", "", "animation.cfg"),
        ("lower.md3", "", "", "animation.cfg"),
        ("lower.md3", "rtcw-sp", "", "wolfanim.cfg"),
        ("legs.md3", "", "animation.cfg", "animation.cfg"),
        ("body.mds", "", "", "wolfanim.cfg"),
        ("body.mdx", "", "", "body.aninc"),
    ],
)
def test_the_kind_of_a_new_list_goes_by_engine_and_role(model, engine, kind, expected):
    options = PlanOptions(format=model[-3:], engine=engine, kind=kind, only_clips=True)
    assert [file.path for file in plan_clips([ModelToPlan(model, 9)], [Clip("walk", 2, 5)], options).files] == [
        expected
    ]


@pytest.mark.parametrize(
    ("file_format", "engine", "row", "warning_count"),
    [
        ("mdx", "", "die 0 5 0 21.5 0 0 0 99", 0),
        ("mdx", "etlegacy", "die 0 5 0 21.5 0 0 0 99", 0),
        ("mdx", "et", "die 0 5 0 22 0 0 0", 2),
        ("mds", "rtcw-sp", "die 0 5 0 22 0 0 99", 1),
        ("mds", "rtcw-mp", "die 0 5 0 22 0 0", 2),
        ("mds", "", "die 0 5 0 22 0 0", 2),
    ],
)
def test_each_engine_gets_its_own_columns_and_a_loss_is_named(file_format, engine, row, warning_count):
    original = text_of(".aninc", "die 9 5 0 21.5 0 0 0 99\n", "x.aninc")
    options = PlanOptions(format=file_format, engine=engine, original=original, only_clips=True)
    plan = plan_clips([ModelToPlan("x.mdx", 20)], original.read().clips, options)
    assert row.split() in [line.split() for line in plan.files[0].text.decode().splitlines()]
    assert len(plan.warnings) == warning_count


def test_a_group_is_edited_in_the_file_that_has_the_row():
    paths = ["animations/soldier.anim", "animations/soldier/body.aninc"]
    original = ListText(paths[0], ".anim", {path: (SAMPLES / "etmain" / path).read_bytes() for path in paths})
    models = [ModelToPlan("animations/soldier/body.mdx", 40), ModelToPlan("animations/soldier/wave.mdx", 16)]
    clips = [*original.read().clips, Clip("nod", 0, 4, mdx=models[1].path)]
    plan = plan_clips(models, clips, PlanOptions(format="mdm", original=original, own_frames={3}))
    assert [(file.path, file.changed) for file in plan.files] == [(paths[0], True), (paths[1], False)]
    assert b"\t0\n\t\tnod\t16\t4\t0\t15\t0\t0\t0\n\t}" in plan.files[0].text
    assert [len(frames_in(model)) for model in plan.models] == [40, 20]


def test_a_row_that_uses_a_define_is_written_out_only_if_it_changes():
    original = text_of(".aninc", "#define REST 15 0 0 0\na 0 5 0 REST\nb 5 5 0 REST", "x.aninc")
    clips = changed(original.read().clips, "b", move_speed=9)[0]
    plan = plan_clips(
        [ModelToPlan("x.mdx", 10)], [*clips, Clip("c", 0, 2)], PlanOptions(format="mdx", original=original)
    )
    assert plan.files[0].text.decode().replace("\t", " ").splitlines()[1:] == [
        "a 0 5 0 REST",
        "b 5 5 0 15 9 0 0",
        "c 0 2 0 15 0 0 0",
    ]


def test_a_list_for_a_model_in_one_piece_has_unnamed_clips_at_their_own_frames():
    clips = text_of("animation.cfg", "nonsegmented\n" + QUAKE.replace("sex f", "")).read().clips
    assert [(clip.name, clip.first, clip.group) for clip in clips[13::11]] == [
        ("ROW14", 130, "both"),
        ("ROW25", 240, "both"),
    ]


def test_more_clips_than_the_engine_has_room_for_are_refused():
    clips = [Clip(f"c{number}", 0, 1) for number in range(300)]
    with pytest.raises(ModelError, match="300 clips, and RTCW single player has room for 256"):
        plan_clips([ModelToPlan("body.mds", 1)], clips, PlanOptions(format="mds", engine="rtcw-sp"))


@pytest.mark.parametrize("change", [{"fps": 30}, {"count": 4}, {"name": "stroll"}])
def test_a_row_that_is_included_twice_is_not_changed_for_one_mdx_alone(change):
    twice = text_of(".anim", GROUP % '\n#include "rows.aninc"\n', "g.anim", rows=ROWS)
    with pytest.raises(ModelError, match=r"rows\.aninc: several rows share the same text"):
        editing("et", twice, *MDX).changing("walk", **change).plan()


def test_a_define_that_reaches_into_the_next_row_is_not_cut():
    original = text_of(".aninc", "#define END 0 b\na 0 5 0 15 0 0 END 5 5 0 15 0 0 0\n", "a.aninc")
    with pytest.raises(ModelError, match="write it out in full"):
        editing("et", original, MDX[0]).changing("a", fps=20).plan()


def test_the_clips_of_an_mdx_that_is_not_written_stay_in_it():
    original = text_of(".anim", GROUP % "wave 0 8 0 12 0 0 0", "g.anim", rows=ROWS)
    assert [file.changed for file in editing("et", original, MDX[0]).plan().files] == [False, False]


def test_an_edit_reaches_the_file_that_bare_rows_include():
    original = text_of(".aninc", '#include "rows.aninc"\n', "a.aninc", rows=ROWS)
    files = editing("et", original, MDX[0]).changing("walk", fps=33).plan().files
    assert [(file.path, b" 33 " in file.text) for file in files] == [("a.aninc", False), ("rows.aninc", True)]


@pytest.mark.parametrize("rate", ["2000", "0.0001", "0", "-5"])
def test_an_odd_rate_that_the_list_had_is_kept(rate):
    export = editing("q3", text_of("animation.cfg", QUAKE.replace("\t20\t", f"\t{rate}\t", 1)), *HALVES)
    assert not export.plan().files[0].changed
    with pytest.raises(ModelError, match="up to 1000"):
        export.changing("LEGS_RUN", fps=3000).plan()


def test_quakes_optional_rows_that_fill_a_gap_play_the_edited_gesture():
    export = editing("q3", text_of("animation.cfg", QUAKE), *HALVES).changing("TORSO_GESTURE", count=12)
    plan = export.adding(Clip("TORSO_PATROL", 0, 4)).plan()
    assert rows_in(plan.files[0].text)[25:] == [[60, 12, 0, 20], [60, 12, 0, 20], [132, 4, 0, 15]]
    assert not plan.warnings


def test_halves_that_must_be_laid_out_anew_say_so():
    shared_start = text_of("animation.cfg", QUAKE.replace("70\t10", "60\t10", 1))
    plan = editing("q3", shared_start, *HALVES).changing("TORSO_GESTURE", count=12).plan()
    assert ["back to back" in warning for warning in plan.warnings] == [True]


def test_a_mistake_that_an_edited_list_keeps_is_named():
    export = editing("", text_of("wolfanim.cfg", WOLF.replace("sex m", "colour red")), ModelToPlan("p/body.mds", 40))
    assert not export.plan().warnings
    (warning,) = export.changing("walk", fps=20).plan().warnings
    assert 'p/wolfanim.cfg:3: "colour"' in warning


def test_no_row_is_added_after_one_that_could_not_be_read():
    export = editing("q3", text_of("animation.cfg", QUAKE + "5 5"), *HALVES)
    with pytest.raises(ModelError, match="has a mistake"):
        export.adding(Clip("TORSO_PATROL", 0, 4)).plan()


def test_a_part_with_too_few_frames_is_sampled_for_the_rest():
    models = ModelToPlan("p/v_hand.md3", 10), ModelToPlan("p/0.md3", 4, PART)
    plan = editing("", text_of("weapon.cfg", WEAPON), *models).changing("ATTACK1", count=1).plan()
    assert frames_in(plan.models[1]) == [(2, 0), (3, 0), (3, 1), (3, 2)]


def test_two_files_never_get_one_name(tmp_path):
    models = [ModelToPlan(f"{folder}/body.mdx", 5) for folder in "ab"]
    with pytest.raises(ModelError, match="would both be called body"):
        plan_clips(models, [], PlanOptions(format="mdx", file=tmp_path / "body.mdx"))


def test_a_group_cannot_name_a_clip_as_enemy_territory_would_misread_it():
    for name in ("}", "a\\b", 'a"b', "animfile", "x" * 64):
        with pytest.raises(ModelError, match="cannot name a clip"):
            Export("et", MDX, [Clip(name, 0, 1)]).plan()


def test_named_clips_that_are_written_on_their_own_keep_their_first_frames():
    with text_of(".aninc", "a 7 2 0 15 0 0 0\nb 3 2 0 15 0 0 0").open() as clips:
        text = call_for_bytes("wm_clips_write", clips, call("wm_clip_list_named", ".aninc"), "")
    assert [line.split()[:2] for line in text.decode().splitlines()[1:]] == [["a", "7"], ["b", "3"]]


def test_an_editor_finds_and_plays_clips_by_the_games_rules():
    names = ["LEGS_WALK", "HD_IDLE2", "walk", "Walk"]
    assert [clip_named(names, name) for name in ("WALK", "idle2", "legs_walk", "idle")] == [2, 1, 0, None]
    assert playback(4, 2, 10, 10, 8).tolist() == [0, 1, 2, 3, 2, 3, 2, 3]
    assert playback(3, 0, 10, 20, 8).tolist() == [0, 0, 1, 1, 2, 2, 2, 2]
