"""New parts of a weapon, and skins that several parts share."""

import bpy
import numpy as np
import pytest
from support import judge
from support.blender import addon
from support.characters import chained, export_character, import_character, meshes_of, notes, parts_of, tag_of
from support.game_files import files_in, sample_game, tags_only_md3
from support.places import BODY, RIFLE, shared
from support.scene import add, move_to, new_collection, select_only
from support.viewport import world_positions

GUN = "models/gun/v_gun"
HAND_SKIN = f"{GUN}_hand_map.skin"
HELMET = BODY.parent / "acc/helmet.md3"
WEAP = f"""weaponDef
{{
\tclient {{
\t\thandsModel "{GUN}_hand.md3"
\t\tweaponConfig "models/gun/weapon.cfg"
\t\tfirstPerson {{
\t\t\tmodel "{GUN}.md3"
\t\t}}
\t}}
}}
"""


def import_gun(tmp_path, name="main", more=None, **options):
    files = {
        f"{GUN}_hand.md3": tags_only_md3(["tag_weapon", "tag_barrel"], 5),
        f"{GUN}.md3": RIFLE.read_bytes(),
        "models/gun/weapon.cfg": "newfmt\n" + "0 5 20 0 0 0 0\n" * 13,
    }
    return import_character(sample_game(tmp_path, name, files | (more or {})) / f"{GUN}.md3", **options)


def add_tag(hand, name):
    tag = bpy.data.objects.new(name, None)
    tag.location = (4, 0, 9)
    tag.parent = tag_of(hand, "tag_weapon").parent
    hand.objects.link(tag)
    return tag


def attach(item, tag):
    select_only(tag, item)
    assert bpy.ops.wolfmodel.attach_to_tag() == {"FINISHED"}


def entries(path):
    lines = (line.replace('"', "").partition(",") for line in path.read_text().splitlines())
    return {key.strip(): value.strip() for key, _, value in lines if value}


@pytest.mark.parametrize("how", ["attached", "attached in its own collection", "parented"])
def test_a_new_part_is_drawn_on_its_tag(how, tmp_path):
    weapon = import_gun(tmp_path)
    tag = add_tag(parts_of(weapon)["hand"], "tag_barrel4")
    cube = add(location=(1, 2, 3))
    if how != "attached":
        move_to(cube, new_collection("sight", weapon))
    if how == "parented":
        cube.parent = tag
    else:
        attach(cube, tag)
        assert parts_of(weapon)["barrel"].wolfmodel_part.path == f"{GUN}_barrel4.md3"
        bpy.ops.wolfmodel.switch_skin()
    seen = world_positions(cube)
    mod = export_character(tmp_path / "mod")
    drawn = chained((mod / f"{GUN}_hand.md3", 0, "tag_barrel4"), (mod / f"{GUN}_barrel4.md3", 0))
    assert np.linalg.norm(seen[:, None] - drawn, axis=-1).min(axis=1).max() <= 0.02
    assert not judge.draw(mod / f"{GUN}_hand.md3").positions.size
    assert not any("left out" in note for note in notes())


def test_the_seventh_part_gets_the_only_name_that_rtcw_loads_it_by(tmp_path):
    """CG_RegisterWeapon puts _barrel6b in the place of any _barrel7."""
    weapon = import_gun(tmp_path)
    attach(add(), add_tag(parts_of(weapon)["hand"], "tag_barrel7"))
    mod = export_character(tmp_path / "mod")
    assert [file.name for file in mod.rglob("*_barrel*")] == ["v_gun_barrel6b.md3"]
    assert not any("ends in" in note for note in notes())


@pytest.mark.parametrize("name", ["tag_barrel0", "tag_barrel1", "tag_barrel02", "tag_barrel13"])
def test_a_tag_that_no_game_puts_a_part_on_makes_no_part(name, tmp_path):
    weapon = import_gun(tmp_path)
    cube = add()
    move_to(cube, new_collection("sight", weapon))
    cube.parent = add_tag(parts_of(weapon)["hand"], name)
    assert not list(export_character(tmp_path / "mod").rglob("*_barrel*"))
    assert any("Cube is in no part" in note for note in notes())


def test_a_new_part_is_added_to_the_weap(tmp_path):
    weapon = import_gun(tmp_path, "etmain", {"weapons/gun.weap": WEAP})
    attach(add(), add_tag(parts_of(weapon)["hand"], "tag_barrel4"))
    assert bpy.ops.export_scene.wolfmodel_mod(filepath=str(tmp_path / "mod"), engine="ET") == {"FINISHED"}
    assert (tmp_path / f"mod/{GUN}_barrel4.md3").exists()
    written = (tmp_path / "mod/weapons/gun.weap").read_text()
    entry = f'weaponLink {{ part 3 {{ tag "tag_barrel4" model "{GUN}_barrel4.md3" }} }}'
    assert entry in " ".join(written.split())
    assert set(WEAP.splitlines()) <= set(written.splitlines())


def test_a_new_part_whose_path_the_game_would_not_find_is_named(tmp_path):
    weapon = import_gun(tmp_path)
    attach(add(), add_tag(parts_of(weapon)["hand"], "tag_barrel4"))
    parts_of(weapon)["barrel"].wolfmodel_part.path = "models/gun/sight.md3"
    export_character(tmp_path / "mod")
    assert any("ends in _barrel4" in note for note in notes())


def test_a_mesh_that_is_attached_to_a_tag_in_use_makes_no_part(tmp_path):
    weapon = import_gun(tmp_path, more={f"{GUN}_barrel.md3": HELMET.read_bytes()})
    cube = add()
    move_to(cube, bpy.context.scene.collection)
    attach(cube, tag_of(parts_of(weapon)["hand"], "tag_barrel"))
    assert len(weapon.wolfmodel_figure.parts) == 3


def import_skinned_gun(tmp_path, barrel):
    with addon("ffi.model").Model.load(RIFLE) as gun, addon("ffi.model").Model.load(barrel) as part:
        names = gun.surface_names + part.surface_names
    skin = "".join(f"{name},models/players/soldier/body.tga\r\n" for name in dict.fromkeys(names))
    weapon = import_gun(tmp_path, more={f"{GUN}_barrel.md3": barrel.read_bytes(), HAND_SKIN: skin}, skin="map")
    return weapon, skin


def give_shader(item, shader):
    item.active_material = bpy.data.materials.new(shader)


def test_parts_that_share_a_skin_each_change_their_own_lines(tmp_path):
    weapon, skin = import_skinned_gun(tmp_path, HELMET)
    parts = parts_of(weapon)
    assert files_in(export_character(tmp_path / "same"))[HAND_SKIN] == skin.encode()
    expected = entries(tmp_path / "same" / HAND_SKIN) | {"sight": "textures/sight"}
    for role in ("weapon", "barrel"):
        item = meshes_of(parts[role])[0]
        give_shader(item, f"textures/{role}")
        expected[item.wolfmodel.file_name] = f"textures/{role}"
    cube = add()
    cube.name = "sight"
    give_shader(cube, "textures/sight")
    attach(cube, add_tag(parts["hand"], "tag_barrel2"))
    assert entries(export_character(tmp_path / "mod") / HAND_SKIN) == expected


def test_a_surface_name_in_two_parts_that_share_a_skin_is_named(tmp_path):
    weapon, _ = import_skinned_gun(tmp_path, RIFLE)
    give_shader(meshes_of(parts_of(weapon)["barrel"])[0], "textures/red")
    export_character(tmp_path / "mod")
    assert any("show different textures on it, but they share" in note for note in notes())


@pytest.mark.parametrize("team", ["allied", "axis"])
def test_the_team_skin_of_et_legacys_bazooka_takes_the_changes_of_both_parts(team, tmp_path):
    game = shared("cases/etlegacy/etmain")
    skin = f"models/weapons2/bazooka/bazooka_{team}.skin"
    parts = parts_of(import_character(game / "weapons/bazooka.weap", skin=team))
    assert (export_character(tmp_path / "same") / skin).read_bytes() == (game / skin).read_bytes()
    parts["weapon"].wolfmodel_part.skin_path = skin
    give_shader(next(item for item in meshes_of(parts["barrel"]) if item.name == "b_sleeve"), "textures/sleeve")
    written = entries(export_character(tmp_path / "mod") / skin)
    assert written["b_sleeve"] == "textures/sleeve"
    assert written["b_hand"] == entries(game / skin)["b_hand"]
    assert {item.wolfmodel.file_name.lower() for item in meshes_of(parts["weapon"])} <= written.keys()
