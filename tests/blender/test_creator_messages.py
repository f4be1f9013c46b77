"""What New Character and New Weapon say to a user who chose wrongly, and do not say to one who did not."""

import bpy
import pytest
from support.characters import SOLDIER, notes
from support.exported_mods import export_mod
from support.game_files import sample_game
from support.made_players import Figure, new_character
from support.places import SAMPLES, openarena
from support.rigs import hang_in_place
from support.scene import add, reports, select_only
from support.snapshot import changes, snapshot
from support.weapon_rigs import weapon_rig

RTCW = {"engine": "RTCW_SP", "game_dir": str(SAMPLES / "main")}
ET = {"engine": "ET", "game_dir": str(SAMPLES / "etmain")}


def figure_with_box(role, **place):
    figure = Figure()
    box = add(**place)
    box.data.uv_layers.remove(box.data.uv_layers[0])
    hang_in_place(box, figure.armature, figure.bones[role])
    select_only(figure.armature)


def test_a_new_body_for_enemy_territory_is_not_blamed_for_other_files(tmp_path):
    figure_with_box("head", size=0.1, location=(0, 0, 1.75))
    # The head's first surface is then in the body's skin too.
    bpy.data.objects["Cube"].name = "visor"
    new_character(like="soldier", **ET)
    export_mod(tmp_path / "_hero.pk3")
    assert notes() == []


def test_a_body_far_outside_the_stock_bounds_gets_a_remedy_that_can_be_used(tmp_path):
    figure_with_box("spine", size=0.3, location=(0, 1.5, 1.2))
    new_character(like="soldier", **ET)
    export_mod(tmp_path / "_hero.pk3")
    [note] = notes()
    assert "bring what sticks out closer to the body" in note


@pytest.mark.parametrize("engine", ["RTCW_SP", "ANY"])
def test_like_takes_a_bare_name(capfd, engine):
    Figure()
    character = new_character(like="Soldier", **RTCW | {"engine": engine})
    assert character.wolfmodel_figure.path == f"{SOLDIER}/body.mds"
    assert "Warning: " not in reports(capfd)


def test_an_unknown_name_lists_the_characters():
    Figure()
    with pytest.raises(RuntimeError, match='no character named "solder"; set Like to one of soldier'):
        new_character(like="solder", **RTCW)


def test_a_character_that_cannot_walk_gets_a_warning(tmp_path, capfd):
    game = sample_game(tmp_path)
    (game / SOLDIER / "wolfanim.cfg").write_text("VERSION 2\nSKELETAL\nSTARTANIMS\nseated 0 2 2 15 0 0\nENDANIMS\n")
    Figure()
    new_character("RTCW_SP", like="soldier", game_dir=str(game))
    assert "no clip for walking or running, only seated" in reports(capfd)


@pytest.mark.parametrize("options", [RTCW, RTCW | {"like": "soldier"}, ET | {"like": "soldier"}])
def test_the_name_of_a_stock_character_gets_a_warning(capfd, options):
    Figure()
    new_character(name="Soldier", **options)
    assert 'already has a character named "soldier"' in reports(capfd)


def test_metres_are_refused_for_a_finished_character(tmp_path):
    Figure()
    new_character("Q3")
    with pytest.raises(RuntimeError, match="set Units to Game Units"):
        export_mod(tmp_path / "_hero.pk3", units="METRES")


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (RTCW | {"like": ""}, "no weapon to replace was chosen; set Replaces to one of .*mauser"),
        (RTCW | {"like": "mp 40"}, 'no weapon "mp 40"; set Replaces to one of .*mauser'),
        (RTCW | {"like": "mauser", "engine": "Q3"}, "mauser is for another engine"),
    ],
)
def test_a_wrong_weapon_is_refused_with_what_to_choose(options, message):
    select_only(weapon_rig())
    before = snapshot()
    with pytest.raises(RuntimeError, match=message):
        bpy.ops.wolfmodel.new_weapon(**options)
    assert changes(before, snapshot()) == []


def test_a_weapon_that_moves_to_another_game_takes_the_new_name(capfd):
    select_only(weapon_rig())
    bpy.ops.wolfmodel.new_weapon(like="mauser", **RTCW)
    with pytest.raises(RuntimeError, match="shotgun is for another engine"):
        bpy.ops.wolfmodel.new_weapon(engine="RTCW_SP", like="shotgun", game_dir=str(openarena()))
    bpy.ops.wolfmodel.new_weapon(engine="Q3", like="shotgun", game_dir=str(openarena()))
    assert "new shotgun replaces" in reports(capfd)
    assert not [item for item in (*bpy.data.collections, *bpy.data.objects) if "mauser" in item.name]
