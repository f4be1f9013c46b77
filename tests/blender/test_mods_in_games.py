"""Mods that once passed every check and then failed in the game. Each is measured in a picture from a whole game."""

import bpy
import numpy as np
import pytest
from support import judge
from support.characters import (
    SOLDIER,
    import_character,
    meshes_of,
    notes,
    openarena_player,
    parts_of,
    unzipped,
    zipped_game,
)
from support.exported_mods import PIXELS_IN_A_UNIT, PROP_VIEW, export_mod, pictures, share_of
from support.game_files import write_files
from support.materials import new_material, node_of
from support.places import openarena
from support.scene import add, move_to


def height_of(picture):
    return judge.silhouette(picture).height


def lift(part, units):
    """Only the top is lifted, so that the part still hangs where it did."""
    for item in meshes_of(part):
        item.scale.z = 1 + units / item.dimensions.z


def test_rtcw_loads_an_edit_under_the_proposed_name_and_not_under_zz(tmp_path):
    game = zipped_game(tmp_path)
    meshes_of(parts_of(import_character(SOLDIER, game_dir=str(game)))["hat"])[0].location.z = 8
    heights = {}
    for name in ("_soldier.pk3", "zz_soldier.pk3"):
        mods = [game / "pak0.pk3", export_mod(tmp_path / name, engine="RTCW_SP")]
        [picture] = pictures("rtcw", tmp_path / f"{name}.out", f"{judge.FRONT_VIEW}; shot", mods, model="soldier")
        heights[name] = height_of(picture)
        assert bool(notes()) == name.startswith("zz_")
    assert heights["_soldier.pk3"] > heights["zz_soldier.pk3"] + 10


def test_rtcw_plays_a_renamed_player_with_all_files_and_no_base_game(tmp_path):
    game = zipped_game(tmp_path)
    import_character(SOLDIER, game_dir=str(game))
    mod = export_mod(tmp_path / "_twin.pk3", name="twin", include="ALL")
    commands = f"{judge.FRONT_VIEW}; shot"
    [twin] = pictures("rtcw", tmp_path / "twin", commands, [mod], model="twin")
    [soldier] = pictures("rtcw", tmp_path / "soldier", commands, [game / "pak0.pk3"], model="soldier")
    assert judge.silhouette(twin).area > 5000
    assert np.mean(np.abs(twin.astype(int) - soldier).max(axis=2) > 16) < 0.002


def test_openarena_shows_a_renamed_player_with_a_rendered_icon_beside_the_original(tmp_path):
    """Without an icon the game would show Sarge, so this is Major."""
    files = {file.name: file.read_bytes() for file in openarena_player("major").glob("*.*") if "icon" not in file.name}
    folder = write_files(tmp_path / "unpacked/models/players/major", files)
    lift(parts_of(import_character(folder / "lower.md3"))["head"], 16)
    mod = export_mod(tmp_path / "_tall.pk3", name="tall")
    (tmp_path / "icon.tga").write_bytes(unzipped(mod)["models/players/tall/icon_default.tga"])
    alpha = np.array(bpy.data.images.load(str(tmp_path / "icon.tga")).pixels[:])[3::4]
    assert len(alpha) == 64 * 64 and 0.1 < alpha.mean() < 0.9

    changes = "; ".join(f"model {name}; headmodel {name}; wait 80; shot" for name in ("tall", "major", "sarge"))
    tall, major, sarge = map(judge.silhouette, pictures("openarena", tmp_path, f"{judge.FRONT_VIEW}; {changes}", [mod]))
    assert tall.top < major.top - 15
    assert abs(tall.width - major.width) < abs(tall.width - sarge.width)


def test_openarena_shows_an_edit_at_every_level_of_detail(tmp_path):
    lift(parts_of(import_character("models/players/sarge", game_dir=str(openarena())))["head"], 16)
    mod = export_mod(tmp_path / "_sarge.pk3")
    assert sorted(unzipped(mod)) == [f"models/players/sarge/head{level}.md3" for level in ("", "_1", "_2")]
    commands = f"{judge.FRONT_VIEW}; r_lodbias -2; shot; r_lodbias 1; shot; r_lodbias 2; shot"
    edited = [height_of(each) for each in pictures("openarena", tmp_path / "edited", commands, [mod], model="sarge")]
    stock = [height_of(each) for each in pictures("openarena", tmp_path / "stock", commands, [], model="sarge")]
    assert min(np.subtract(edited, stock)) > 15


def test_openarena_draws_an_edited_weapon_in_the_hand(tmp_path):
    weapon = import_character("models/weapons2/machinegun/machinegun.md3", game_dir=str(openarena()))
    for item in meshes_of(next(part for part in weapon.children if part.name.endswith("machinegun"))):
        item.scale = (1.5, 1.5, 1.5)
    mod = export_mod(tmp_path / "_gun.pk3")
    assert all(path.startswith("models/weapons2/machinegun/machinegun") for path in unzipped(mod))
    [edited], [stock] = (
        pictures("openarena", tmp_path / f"{len(mods)}", "wait 60; shot", mods) for mods in ([mod], [])
    )
    assert judge.silhouette(edited).area > 1.3 * judge.silhouette(stock).area


def test_a_prop_in_metres_has_its_size_in_the_game(tmp_path):
    add("cylinder", radius=0.25, depth=1).name = "drum"
    mod = export_mod(tmp_path / "_drum.pk3", units="METRES")
    commands = f"{PROP_VIEW}; testmodel models/mapobjects/drum/drum.md3; shot"
    [picture] = pictures("openarena", tmp_path, commands, [mod])
    nearest = 100 - 0.25 * 39.37
    assert height_of(picture) == pytest.approx(39.37 * PIXELS_IN_A_UNIT * 100 / nearest, abs=3)


def test_openarena_shows_a_new_hat_in_every_skin(tmp_path):
    parts = parts_of(import_character("models/players/sarge", game_dir=str(openarena())))
    hat = add("cone", radius1=20, depth=30, location=(0, 0, 25))
    hat.parent = parts["head"].wolfmodel_part.tag
    move_to(hat, parts["head"])
    hat.active_material = new_material()
    node_of(hat.active_material, "BSDF_PRINCIPLED").inputs["Base Color"].default_value = (0, 1, 0, 1)
    mod = export_mod(tmp_path / "_wizard.pk3", name="wizard")
    assert not [note for note in notes() if "Cone" in note]
    commands = f"{judge.FRONT_VIEW}; model wizard; wait 80; shot; model wizard/red; wait 80; shot"
    assert min(share_of("green", picture) for picture in pictures("openarena", tmp_path, commands, [mod])) > 0.2
