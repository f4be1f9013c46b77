"""A skin goes by name, so a mod gives new meshes names that it can tell apart."""

import bpy
import pytest
from support import judge
from support.blender import addon
from support.characters import SOLDIER, import_character, meshes_of, notes, parts_of, unzipped
from support.exported_mods import export_mod, pictures, share_of
from support.made_players import Figure, new_character
from support.materials import new_material, node_of
from support.places import BODY, SAMPLES
from support.rigs import hang_in_place, the_armature
from support.scene import add, select_only
from support.weapon_rigs import boxes, put_on_bone, weapon_rig

GAME = str(SAMPLES / "main")
COLOURS = {"red": (1, 0, 0), "green": (0, 1, 0), "blue": (0, 0, 1)}


def coloured(name, colour, **place):
    item = add(**place)
    item.name = name
    item.data.materials.append(new_material(colour))
    node_of(item.active_material, "BSDF_PRINCIPLED").inputs["Base Color"].default_value = (*COLOURS[colour], 1)
    return item


def figure_with(names):
    figure = Figure()
    for step, (name, colour) in enumerate(zip(names, COLOURS, strict=True)):
        item = coloured(name, colour, size=0.3, location=(0.35 * (step - 1), -0.3, 1.2))
        hang_in_place(item, figure.armature, figure.bones["spine"])
    select_only(figure.armature)


def skin_in(files, ending):
    text = next(data for path, data in files.items() if path.endswith(ending)).decode()
    return dict(line.split(",") for line in text.splitlines() if "," in line)


def names_in(data):
    with addon("ffi.model").Model.read(data) as model:
        return model.surface_names


@pytest.mark.parametrize(
    ("game", "options", "names"),
    [
        ("rtcw", {"engine": "RTCW_SP", "like": f"{SOLDIER}/body.mds", "game_dir": GAME}, ["Cylinder"] * 3),
        ("rtcw", {"engine": "RTCW_SP"}, ["Pad", "pad", "Pad-2"]),
        ("openarena", {"engine": "Q3"}, ["pad_l", "Pad_r", "pad"]),
    ],
)
def test_the_game_draws_meshes_of_one_name_each_in_its_own_colour(tmp_path, game, options, names):
    figure_with(names)
    new_character(**options)
    mod = export_mod(tmp_path / "_hero.pk3")
    assert not [note for note in notes() if "several surfaces" in note]
    mods = [SAMPLES / "main", mod] if game == "rtcw" else [mod]
    [picture] = pictures(game, tmp_path, f"{judge.FRONT_VIEW}; shot", mods, model="hero", headmodel="hero")
    assert min(share_of(colour, picture) for colour in COLOURS) > 0.02


def test_imported_surfaces_and_plain_copies_keep_their_names(tmp_path):
    character = import_character(BODY)
    body = parts_of(character)["body"]
    before = names_in(BODY.read_bytes())
    first = next(item for item in meshes_of(body) if item.name == before[0])
    body.objects.link(first.copy())
    new = coloured(first.name.upper(), "red", size=8)
    new.users_collection[0].objects.unlink(new)
    body.objects.link(new)
    hang_in_place(new, the_armature(), the_armature().data.bones[0].name)
    files = unzipped(export_mod(tmp_path / "_mod.pk3"))
    assert sorted(names_in(files[f"{SOLDIER}/body.mds"])) == sorted([*before, first.name, f"{first.name}-2"])
    skin = skin_in(files, "body_default.skin")
    assert "red" in skin[f"{first.name}-2"] and "red" not in skin[first.name]


def test_the_pieces_of_a_new_weapon_get_their_own_names(tmp_path):
    rig = weapon_rig()
    for colour in COLOURS.values():
        put_on_bone(boxes("Cylinder", [((0, 0, 0), (0.02, 0.02, 0.02))], colour), rig, rig.data.bones[0].name)
    select_only(rig)
    bpy.ops.wolfmodel.new_weapon(like="mauser", game_dir=GAME)
    files = unzipped(export_mod(tmp_path / "_gun.pk3"))
    names = {name for path, data in files.items() if path.endswith(".mdc") for name in names_in(data)}
    assert {"Cylinder", "Cylinder-2", "Cylinder-3"} <= names
