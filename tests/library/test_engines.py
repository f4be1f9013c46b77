"""What the table of engines says, shown by a game where one can be run."""

import struct

import pytest
from ffi import reports
from ffi.game import Game, folder_engine
from ffi.model import Model, engine_limits, engines
from support import judge
from support.command import Md3, sheet
from support.game_files import SOLDIER, has_warning, sample_game, tags_only_md3, write_archive, write_files
from support.places import RIFLE, SAMPLES, shared


def tga(red, green, blue, width=8):
    return struct.pack("<3B9x2H2B", 0, 0, 2, width, 8, 24, 0) + bytes((blue, green, red)) * 8 * width


def rules_for(model, engine, game=None):
    with Model.load(model) as loaded:
        return {finding.rule for finding in reports.check(loaded, model, engine, game)}


def test_realrtcw_draws_larger_surfaces_and_keeps_them_whole(tmp_path):
    assert [engine.name for engine in engines()][-1] == "realrtcw"
    assert engine_limits("realrtcw") == (39999, 79999)
    path = Md3([sheet(150)]).save(tmp_path / "large.md3")
    assert ["surface-vertices" in rules_for(path, engine) for engine in ("etlegacy", "realrtcw")] == [True, False]
    with Model.load(path) as model, model.convert("mdc", "realrtcw") as made:
        assert len(made.surface_names) == 1


def test_a_base_folder_implies_its_engine_unless_two_modes_share_it():
    folders = ("/games/BaseOA/", "c:\\q\\baseq3", "etmain", "/wolf/main", "/mod")
    assert [folder_engine(folder) for folder in folders] == ["q3", "q3", "et", "", ""]


@pytest.mark.parametrize(("name", "is_loaded"), [("zz_red.pk3", False), ("zzz_red.pk3", True), ("_red.pk3", True)])
def test_rtcw_never_loads_an_archive_that_starts_with_zz(tmp_path, name, is_loaded):
    folder = sample_game(tmp_path)
    archive = write_archive(folder / name, {f"{SOLDIER}/body.tga": tga(255, 0, 0)})
    with Game.open(folder) as game:
        assert (game.read(f"{SOLDIER}/body.tga") == tga(255, 0, 0)) == is_loaded
        assert has_warning(game, "never loads", "_red.pk3") != is_loaded
    played = judge.play("rtcw", tmp_path, f"{judge.FRONT_VIEW}; shot", [SAMPLES / "main", archive], model="soldier")
    picture = played.pictures[0].astype(int)
    assert ((picture[..., 0] > 3 * picture[..., 1] + 20).sum() > 2000) == is_loaded


@pytest.mark.parametrize(
    "archives",
    [
        {"_1.pk3": {"a": "red"}, "_2.pk3": {"b": "blue"}},
        {"_1.pk3": {"b": "blue"}, "_2.pk3": {"a": "red"}},
        {"_1.pk3": {"b": "blue", "a": "red"}},
        {"_1.pk3": {"a": "red"}, "_2.pk3": {"a": "blue"}},
    ],
)
def test_a_shader_that_is_defined_twice_is_the_one_that_the_game_shows(tmp_path, archives):
    folder = tmp_path / "baseoa"
    with Model.load(RIFLE) as rifle:
        shader = rifle.shaders[0].removesuffix(".tga")
    common = {"t/red.tga": tga(255, 0, 0), "t/blue.tga": tga(0, 0, 255), "models/rifle.md3": RIFLE.read_bytes()}
    for name, scripts in archives.items():
        texts = {
            f"scripts/{stem}.shader": f"{shader}\n{{\n{{\nmap t/{colour}.tga\n}}\n}}\n"
            for stem, colour in scripts.items()
        }
        write_archive(folder / name, common | texts)
    with Game.open(folder) as game:
        found = game.assemble("models/rifle.md3")
    assert has_warning(found, "also defined in") == (len({stem for each in archives.values() for stem in each}) > 1)

    commands = "cg_drawgun 0; testmodel models/rifle.md3; shot"
    picture = judge.play("openarena", tmp_path, commands, sorted(folder.iterdir())).pictures[0].astype(int)
    redness = picture[..., 0] - picture[..., 2]
    shown = {"t/red.tga": (redness > 100).sum(), "t/blue.tga": (redness < -100).sum()}
    assert [image for image, area in shown.items() if area > 5] == [found.materials[0].image]


@pytest.mark.parametrize(
    ("name", "data", "rule"),
    [
        ("rifle.png", b"png", "image-type"),
        ("rifle.tga", tga(0, 0, 0, 12), "image-size"),
        ("rifle.jpg", b"\xff\xd8\xff\xe0\0\4JF\xff\xc0\0\x11\x08\0\x10\0\x18\3", "image-size"),
    ],
)
def test_only_enemy_territory_refuses_other_image_types_and_sizes(tmp_path, name, data, rule):
    folder = write_files(
        tmp_path / "etmain/models", {name: data, "rifle.md3": (SAMPLES / "etmain/models/rifle.md3").read_bytes()}
    )
    with Game.open(file=folder / "rifle.md3") as game:
        assert [rules_for(folder / "rifle.md3", engine, game) for engine in ("et", "etlegacy")] == [{rule}, set()]


def weapon(folder, parts, files=None):
    links = "".join(
        f'part {part} {{ tag "tag_{part}" model "models/w/part.md3" {extra} }}\n' for part, extra in parts.items()
    )
    view = f'firstPerson {{ model "models/w/gun.md3" weaponLink {{ {links} }} }}'
    models = {f"models/w/{name}.md3": RIFLE.read_bytes() for name in ("gun", "part")}
    models["models/w/hand.md3"] = tags_only_md3(["tag_weapon", *(f"tag_{part}" for part in parts)])
    definition = f'weaponDef {{ client {{ handsModel "models/w/hand.md3" {view} }} }}'
    return write_files(folder, models | {"weapons/x.weap": definition} | (files or {}))


@pytest.mark.parametrize(("base", "engine", "last"), [("main", "", 11), ("main", "realrtcw", 11), ("etmain", "", 6)])
def test_a_weapon_has_as_many_parts_as_its_engine(tmp_path, base, engine, last):
    with Game.open(weapon(tmp_path / base, dict.fromkeys(range(13), "")), engine=engine) as game:
        found = game.assemble("weapons/x.weap")
    assert [part.tag for part in found.parts[2:]] == [f"tag_{part}" for part in range(last + 1)]
    assert has_warning(found, f"parts are numbered 0 to {last}")


def test_a_weapon_has_a_skin_for_each_team(tmp_path):
    skins = {f"models/w/{team}.skin": f"rifle,t/{team}" for team in ("axis", "allied")}
    keys = 'axisSkin "models/w/axis.skin" alliedskin "models/w/allied.skin"'
    with Game.open(weapon(tmp_path / "etmain", {0: keys}, skins)) as game:
        usual, axis = game.assemble("weapons/x.weap"), game.assemble("weapons/x.weap", "axis")
    assert (usual.skins, usual.skin, usual.parts[2].skin) == (("allied", "axis"), "allied", "models/w/allied.skin")
    assert [part.skin for part in axis.parts] == [None, None, "models/w/axis.skin"]


def test_a_skin_named_after_the_hand_goes_on_the_weapon_and_its_parts(tmp_path):
    skins = {f"models/w/hand_{level}.skin": f"rifle,t/{level}" for level in ("dam", "crypt1")}
    with Game.open(weapon(tmp_path / "main", {0: ""}, skins)) as game:
        found = game.assemble("weapons/x.weap", "dam")
    assert found.skins == ("crypt1", "dam")
    assert [part.skin for part in found.parts] == [None, *["models/w/hand_dam.skin"] * 2]


def test_a_real_weapon_of_et_legacy_is_not_bare():
    with Game.open(shared("cases/etlegacy/etmain")) as game:
        found = game.assemble("weapons/bazooka.weap", "axis")
    assert any(part.skin and "axis" in part.skin for part in found.parts)


def test_an_rtcw_weapon_has_its_scope_and_its_seventh_part(tmp_path):
    models = {"_hand": ["tag_weapon", "tag_barrel7"], "": ["tag_scope"], "_scope": [], "_barrel6b": []}
    files = {f"models/v_mauser{suffix}.md3": tags_only_md3(tags) for suffix, tags in models.items()}
    with Game.open(write_files(tmp_path / "main", files)) as game:
        found = game.assemble("models/v_mauser_scope.md3")
    assert [(part.role, part.parent, part.tag) for part in found.parts[2:]] == [
        ("barrel", 0, "tag_barrel7"),
        ("scope", 1, "tag_scope"),
    ]
