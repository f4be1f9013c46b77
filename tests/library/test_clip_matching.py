"""Matching a rig's animations to the games' clips by name."""

import pytest
from ffi.library import ModelError
from ffi.players import match_clips, player_files


def chosen(engine, names):
    matches = match_clips(engine, "", names)
    return {each.name: (names[each.source] if each.source >= 0 else None, each.play, each.found) for each in matches}


@pytest.mark.parametrize(
    ("clip", "right", "others"),
    [
        ("LEGS_RUN", "Armature|Running", ["Running Backward", "Run Left", "Crouch Run", "Sprint"]),
        ("LEGS_RUN", "Standing Run Forward", ["Standing Idle"]),
        ("LEGS_RUN", "legs_run", ["run"]),
        ("LEGS_RUN", "FPSRun", ["Walk"]),
        ("LEGS_BACK", "RunBackwards", ["WalkBackwards", "Run"]),
        ("LEGS_WALK", "Walk_Loop", ["Walk_Formal_Loop", "Crouch_Walk"]),
        ("LEGS_WALKCR", "Crouch_Fwd_Loop", ["Crouch_Idle_Loop"]),
        ("LEGS_IDLECR", "alert_crchidle_2h", ["alert_crch_2h"]),
        ("LEGS_IDLE", "Idle", ["Sitting_Idle", "Swim_Idle", "Rifle Idle", "Idle_Talking"]),
        ("TORSO_STAND", "stand_machinegun", ["alert_idle_2h", "idle", "stand_knife"]),
        ("TORSO_ATTACK", "Pistol_Shoot", ["Punch", "Spell_Shoot"]),
        ("TORSO_ATTACK2", "Punch", ["Pistol_Shoot"]),
        ("BOTH_DEATH1", "Death01", ["Hit_Head", "dead"]),
    ],
)
def test_a_clip_takes_the_name_that_suits_it_best(clip, right, others):
    assert chosen("q3", [*others, right])[clip] == (right, "whole", "name")


def test_a_clip_with_no_name_takes_the_nearest_or_a_pose():
    clips = chosen("q3", ["run", "death", "die2"])
    assert clips["LEGS_WALK"] == ("run", "whole", "nearest")
    assert clips["LEGS_BACK"] == ("run", "backwards", "nearest")
    assert clips["LEGS_IDLE"] == clips["TORSO_RAISE"] == ("run", "first", "held")
    assert clips["BOTH_DEAD2"] == ("die2", "last", "name")
    assert clips["BOTH_DEAD3"] == ("death", "last", "name")


@pytest.mark.parametrize("engine", ["q3", "rtcw-sp", "et"])
def test_names_that_say_nothing_leave_the_rest_pose(engine):
    assert set(chosen(engine, ["", "Take 001", "ходьба", "x" * 500]).values()) == {(None, "first", "held")}


def test_a_script_names_only_the_clips_that_there_are():
    script = player_files("rtcw-sp", "hero", ["idle", "walk"]).texts["models/players/hero/wolfanim.script"].decode()
    assert {line.split()[1] for line in script.splitlines() if "both" in line} == {"idle", "walk"}
    assert "torso" not in script


def test_a_name_that_could_break_a_side_file_is_refused():
    with pytest.raises(ModelError, match="cannot name a player"):
        player_files("et", 'a" mesh "b')
