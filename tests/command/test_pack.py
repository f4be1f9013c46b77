"""pack writes a prop, a player or a weapon with all that it needs. It ends with check, whose verdict is its status."""

import functools
import re
import struct
import zipfile

import pytest
from support import judge
from support.command import Md3, sheet, wolfmodel
from support.game_files import SOLDIER, files_in, write_archive, write_files
from support.mods import png
from support.places import RIFLE, SAMPLES, openarena, shared

MAIN = SAMPLES / "main"
ETMAIN = SAMPLES / "etmain"
IMAGE = RIFLE.with_suffix(".tga").read_bytes()


def pack(place, path, *options):
    """Returns the archive's files, and all that the command printed."""
    done = wolfmodel("pack", path, place / "_mod.pk3", *options)
    with zipfile.ZipFile(place / "_mod.pk3") as archive:
        return {name: archive.read(name) for name in archive.namelist()}, done.stdout + done.stderr


def refusal(place, path, *options):
    message = wolfmodel("pack", path, place / "_mod.pk3", *options, status=1).stderr
    assert not (place / "_mod.pk3").exists()
    return message


def installed(place, game, changes=None):
    """Returns a game folder that has a sample game in an archive."""
    return write_archive(place / game.name / "pak0.pk3", files_in(game) | (changes or {})).parent


@functools.cache
def paths_in(game):
    paths = {path.relative_to(game).as_posix() for path in game.rglob("*") if path.is_file()}
    for path in game.glob("*.pk3"):
        with zipfile.ZipFile(path) as archive:
            paths |= set(archive.namelist())
    return {path.lower() for path in paths}


def assert_stands_beside(files, game):
    assert not {path.lower() for path in files} & paths_in(game)
    assert max(map(len, files)) <= 63


# ---- Players and weapons ----


@pytest.mark.parametrize(("game", "path"), [(MAIN, SOLDIER), (ETMAIN, "characters/soldier.char")])
def test_a_stock_player_is_packed_whole(tmp_path, game, path):
    files, _ = pack(tmp_path, path, "--game", game)
    assert files.items() <= files_in(game).items()
    assert "needs the image" not in wolfmodel("check", tmp_path / "_mod.pk3").stdout


@pytest.mark.parametrize(("game", "path"), [(MAIN, SOLDIER), (ETMAIN, "characters/soldier.char")])
def test_a_renamed_player_overwrites_nothing(tmp_path, game, path):
    files, output = pack(tmp_path, path, "--game", game, "--name", "twin")
    assert_stands_beside(files, game)
    assert "0 errors, 0 warnings" in output


def test_a_name_is_refused_if_the_game_has_that_char_file(tmp_path):
    game = installed(tmp_path, ETMAIN, {"characters/medic.char": (ETMAIN / "characters/soldier.char").read_bytes()})
    message = refusal(tmp_path, "characters/soldier.char", "--game", game, "--name", "medic")
    assert "the game already has characters/medic.char" in message


def test_the_chosen_part_is_packed_though_no_skin_names_it(tmp_path):
    game = installed(tmp_path, MAIN, {f"{SOLDIER}/head2.mdc": (MAIN / SOLDIER / "head.mdc").read_bytes()})
    files, _ = pack(tmp_path, f"{SOLDIER}/head2.mdc", "--game", game)
    assert {f"{SOLDIER}/head2.mdc", f"{SOLDIER}/body.mds"} <= set(files)


def test_a_mistake_is_named_only_if_it_is_the_authors(tmp_path):
    path = f"{SOLDIER}/body_winter.skin"
    skin = (MAIN / path).read_bytes() + b"\nl_belt,\nl_boot,a\n"
    game = installed(tmp_path, MAIN, {path: skin})
    assert "l_belt" not in pack(tmp_path, SOLDIER, "--game", game)[1]
    write_archive(game / "_mine.pk3", {path: skin.replace(b"l_belt", b"l_sash")})
    assert "l_sash has no value" in pack(tmp_path, SOLDIER, "--game", game)[1]


def test_a_copy_of_a_stock_script_is_not_blamed_for_its_repeats(tmp_path):
    script = (MAIN / "scripts/soldier.shader").read_bytes()
    game = installed(tmp_path, MAIN, {"scripts/other.shader": script})
    for name in ("other", "soldier"):
        mod = write_archive(tmp_path / "_copy.pk3", {f"scripts/{name}.shader": script})
        assert "shader-twice" not in wolfmodel("check", mod, "--game", game).stdout


def test_every_player_of_openarena_can_be_renamed(tmp_path):
    game = openarena()
    players = [path for path in sorted(paths_in(game)) if re.fullmatch(r"models/players/\w+/lower\.md3", path)]
    assert len(players) > 10
    for player in players:
        files, output = pack(tmp_path, player, "--game", game, "--name", "twin")
        (tmp_path / "_mod.pk3").unlink()
        assert_stands_beside(files, game)
        assert set(re.findall(r"needs the image (\S+),", output)) <= {"null"}  # One stock skin names that.


def test_a_renamed_player_with_only_team_skins_plays(tmp_path):
    pack(tmp_path, "models/players/sorceress", "--game", openarena(), "--name", "twin")
    options = {"model": "twin", "headmodel": "twin", "r_customwidth": 160, "r_customheight": 120}
    commands = f"{judge.FRONT_VIEW}; shot; modellist; imagelist"
    played = judge.play("openarena", tmp_path, commands, [tmp_path / "_mod.pk3"], **options)
    assert not played.error
    assert "models/players/sarge/" not in played.log
    assert "models/players/sorceress/" not in played.log
    assert "models/players/twin/lower.md3" in played.log
    assert judge.silhouette(played.pictures[0]).mask.sum() > 100


@pytest.mark.parametrize(
    ("folder", "path"),
    [
        ("corpus/rtcw/main", "models/players/director"),
        ("corpus/rtcw/main", "models/players/multi"),
        ("corpus/et/etmain", "characters/temperate/allied/soldier.char"),
    ],
)
def test_a_real_player_can_be_renamed(tmp_path, folder, path):
    files, output = pack(tmp_path, path, "--game", shared(folder), "--name", "twin")
    assert_stands_beside(files, shared(folder))
    for image in re.findall(r"needs the image ([^.,]+)", output):
        assert not any(path.startswith(f"{image}.") for path in paths_in(shared(folder)))
    assert "models/players/hud/" not in output  # The stock head that the character shares has a sheared tag.


@pytest.mark.parametrize(
    ("folder", "path", "ending"),
    [
        ("corpus/rtcw/main", "models/weapons2/mp40/v_mp40_hand.mdc", "weapon.cfg"),
        ("cases/etlegacy/etmain", "weapons/mp34.weap", "v_mp34_hand.md3"),
    ],
)
def test_a_real_weapon_is_packed_as_it_is(tmp_path, folder, path, ending):
    files, output = pack(tmp_path, path, "--game", shared(folder))
    assert any(name.endswith(ending) for name in files)
    assert all(data == (shared(folder) / name).read_bytes() for name, data in files.items())
    assert "warning:" not in output


# ---- Models from outside any game ----


def urn(place, shader=b"C:\\art\\clay.tga"):
    write_files(place / "art", {"clay.tga": IMAGE})
    return Md3([sheet(8, 1, shader=shader)]).save(place / "art/My Urn.md3")


@pytest.mark.parametrize("shader", [b"clay.tga", b"C:\\art\\clay.tga", b"textures/old/clay"])
@pytest.mark.parametrize("options", [(), ("--game", MAIN), ("--name", "my_urn")])
def test_a_loose_prop_gets_a_home_and_takes_its_image_along(tmp_path, shader, options):
    files, output = pack(tmp_path, urn(tmp_path, shader), *options)
    assert set(files) == {"models/mapobjects/my_urn/my_urn.md3", "models/mapobjects/my_urn/clay.tga"}
    assert b"models/mapobjects/my_urn/clay.tga\0" in files["models/mapobjects/my_urn/my_urn.md3"]
    assert "0 errors, 0 warnings" in output


def test_a_loose_player_is_named_after_its_folder(tmp_path):
    folder = write_files(tmp_path / "Recruit", files_in(MAIN / SOLDIER))
    files, _ = pack(tmp_path, folder / "body.mds", "--game", installed(tmp_path, MAIN))
    assert {"models/players/recruit/body.mds", "models/players/recruit/acc/helmet.md3"} <= set(files)


def test_a_name_that_makes_a_path_too_long_is_refused(tmp_path):
    assert "choose a shorter name" in refusal(tmp_path, urn(tmp_path), "--name", "n" * 21)


def test_a_name_is_refused_if_the_games_mdc_would_hide_the_prop(tmp_path):
    game = installed(tmp_path, MAIN, {"models/mapobjects/vase/vase.mdc": (MAIN / SOLDIER / "head.mdc").read_bytes()})
    assert "already has models/mapobjects/vase/vase.mdc" in refusal(
        tmp_path, urn(tmp_path), "--game", game, "--name", "vase"
    )


@pytest.mark.parametrize("padding", [b"\xff\xff", b"\0\0"])
def test_a_jpeg_may_have_padding_between_its_segments(tmp_path, padding):
    model = urn(tmp_path, b"glaze.jpg")
    frame = b"\xff\xc0" + struct.pack(">HBHHB9x", 17, 8, 8, 8, 3)
    write_files(model.parent, {"glaze.jpg": b"\xff\xd8\xff\xfe\0\2" + padding + frame})
    assert "0 errors, 0 warnings" in pack(tmp_path, model, "--game", MAIN)[1]


def test_a_prop_is_judged_only_for_the_engines_of_its_game(tmp_path):
    model = urn(tmp_path, b"glaze.png")
    write_files(model.parent, {"glaze.png": png()})
    assert "0 errors, 0 warnings" in pack(tmp_path, model, "--game", MAIN)[1]
    assert "only in et:" in pack(tmp_path, model, "--game", ETMAIN)[1]


@pytest.mark.parametrize(("model", "name"), [("gauntlet/gauntlet", "gauntlet"), ("shotgun/shotgun_hand", "shotgun")])
def test_a_weapon_is_known_by_any_of_its_parts(tmp_path, model, name):
    said = wolfmodel("pack", f"models/weapons2/{model}.md3", tmp_path / "_gun.pk3", "--game", openarena())
    assert f"the weapon {name}, in" in said.stdout
