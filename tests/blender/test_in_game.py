"""Test in Game, with the whole of OpenArena and RTCW. What a stand-in program can show is in test_game_process.py."""

import shutil
import time
from contextlib import closing

import bpy
import numpy as np
import pytest
from judge import games
from judge.debian import unpacked
from support import scene
from support.in_game import files_in, is_running_in, script, use_scratch_folders
from support.made_players import new_character
from support.places import BODY, SAMPLES, corpus, openarena
from support.weapon_rigs import PIECES, boxes


@pytest.fixture(scope="module")
def display():
    with games.private_display() as name:
        yield name


@pytest.fixture(autouse=True)
def leaves_nothing(display, tmp_path, monkeypatch):
    """After each test no game runs, and the home folder, the scratch folder and the games' folders are unchanged."""
    games_folders = [unpacked("openarena") / "usr/lib", unpacked("rtcw") / "usr/lib", games.OPENARENA_DATA, SAMPLES]
    for name, value in {"DISPLAY": display, "SDL_VIDEODRIVER": "x11", "LP_NUM_THREADS": "0"}.items():
        monkeypatch.setenv(name, value)
    watched = [*use_scratch_folders(tmp_path, monkeypatch), *games_folders]
    before = files_in(*watched)
    yield
    assert files_in(*watched) == before
    assert not is_running_in(tmp_path)


@pytest.fixture(scope="module")
def arena(tmp_path_factory):
    """An installed OpenArena: its program with the data beside it."""
    root, install = unpacked("openarena"), tmp_path_factory.mktemp("arena")
    shutil.copytree(root / "usr/lib/ioquake3", install, symlinks=True, dirs_exist_ok=True)
    (install / "baseoa").mkdir()
    game_code = [path for path in (root / "usr/lib/openarena/baseoa").iterdir() if path.suffix != ".pk3"]
    patches = root.glob("usr/share/games/openarena/baseoa/*.pk3")
    for name, path in {path.name: path for path in [*openarena().glob("*.pk3"), *patches, *game_code]}.items():
        (install / "baseoa" / name).symlink_to(path)
    before = files_in(install)
    yield install / "ioquake3"
    assert files_in(install) == before


@pytest.fixture
def arena_script(arena, tmp_path):
    """It starts the game as Debian's own script does."""
    engine = unpacked("openarena") / "usr/lib/ioquake3/ioquake3"
    return script(tmp_path, f'exec {engine} +set com_basegame baseoa +set fs_basepath {arena.parent} "$@"')


@pytest.fixture(scope="module")
def rtcw():
    return unpacked("rtcw") / "usr/lib/rtcw/iowolfsp.x86_64"


@pytest.fixture
def stub_game(rtcw, tmp_path):
    """A base game under a name of its own, with the game code and without the retail data."""
    folder = tmp_path / "my game/standalone"
    shutil.copytree(rtcw.parent / "main", folder)
    (folder / "ui").mkdir()
    for name, text in games.RTCW_STUBS.items():
        (folder / name).write_text(text + "\n")
    return folder


def import_character(path, **options):
    assert bpy.ops.import_scene.wolfmodel_character(filepath=str(path), **options) == {"FINISHED"}


def shoot(program, picture, **options):
    """Returns (rows, columns, 3) values from 0 to 1, top row first."""
    assert bpy.ops.wolfmodel.test_in_game(program=str(program), screenshot=str(picture), **options) == {"FINISHED"}
    image = bpy.data.images.load(str(picture))
    pixels = np.array(image.pixels[:]).reshape(image.size[1], image.size[0], 4)[::-1, :, :3]
    bpy.data.images.remove(image)
    return pixels


def subject_in(picture):
    """The room has the colours of the picture's top left and bottom left corners."""
    return np.logical_and(*(np.abs(picture - picture[row, 0]).max(axis=2) > 0.02 for row in (0, -1)))


def assert_well_framed(picture):
    mask = subject_in(picture)
    rows, columns = (np.flatnonzero(mask.any(axis=axis)) / mask.shape[1 - axis] for axis in (1, 0))
    assert max(np.ptp(rows), np.ptp(columns)) > 0.5
    for span in (rows, columns):
        assert 0.02 < span.min() < span.max() < 0.98
        assert abs((span.min() + span.max()) / 2 - 0.5) < 0.13


def red_share(picture):
    red, green, blue = picture[subject_in(picture)].T
    return np.mean((red > 0.15) & (red > 3 * green) & (red > 3 * blue))


def red_material():
    image = bpy.data.images.new("red", 8, 8)
    image.pixels = [1, 0, 0, 1] * 64
    material = bpy.data.materials.new("red")
    material.use_nodes = True
    nodes = material.node_tree.nodes
    texture = nodes.new("ShaderNodeTexImage")
    texture.image = image
    material.node_tree.links.new(texture.outputs["Color"], nodes["Principled BSDF"].inputs["Base Color"])
    return material


def paint_images_red():
    for image in bpy.data.images:
        if image.size[0]:
            image.pixels = [1, 0, 0, 1] * (image.size[0] * image.size[1])


def add_red_box(size, location=(0, 0, 0)):
    scene.add(size=size, location=location).data.materials.append(red_material())


def test_rtcw_shows_the_replaced_sample_soldier_without_any_data(rtcw, tmp_path):
    import_character(BODY)
    picture = shoot(rtcw, tmp_path / "shot.png")
    assert_well_framed(picture)
    assert red_share(picture) < 0.05


def test_rtcw_shows_a_painted_player_under_a_new_name_through_a_script(rtcw, stub_game, tmp_path):
    program = script(tmp_path, f'exec {rtcw} +set com_basegame standalone +set fs_basepath "{stub_game.parent}" "$@"')
    import_character(BODY)
    paint_images_red()
    before = files_in(stub_game.parent)
    picture = shoot(program, tmp_path / "shot.tga", name="mine")
    assert_well_framed(picture)
    assert red_share(picture) > 0.8
    assert files_in(stub_game.parent) == before


@pytest.mark.parametrize("name", ["", "mine"])
def test_openarena_shows_a_painted_player(arena, arena_script, tmp_path, name):
    import_character("models/players/major/lower.md3", game_dir=str(openarena()))
    paint_images_red()
    picture = shoot(arena_script if name else arena, tmp_path / "shot.png", name=name)
    assert_well_framed(picture)
    assert red_share(picture) > 0.6


def test_openarena_shows_a_player_that_is_one_rig(arena, tmp_path):
    import_character(BODY)
    new_character("Q3")
    paint_images_red()
    picture = shoot(arena, tmp_path / "shot.png")
    assert_well_framed(picture)
    assert red_share(picture) > 0.6


def test_a_player_that_quake_would_replace_with_sarge_is_an_error(arena, tmp_path):
    """The script takes the icon out of the mod. The game then prints nothing at all as it shows Sarge."""
    remove_icon = f"""python3 -c '
import glob, zipfile
(path,) = glob.glob("{tmp_path}/scratch/*/wolfmodel/*.pk3")
with zipfile.ZipFile(path) as old:
    files = {{name: old.read(name) for name in old.namelist() if "icon_" not in name}}
with zipfile.ZipFile(path, "w") as new:
    for name, data in files.items():
        new.writestr(name, data)'"""
    program = script(tmp_path, f'{remove_icon}\n{arena} +set com_basegame baseoa "$@"')
    import_character("models/players/major/lower.md3", game_dir=str(openarena()))
    with pytest.raises(RuntimeError, match=r"says: CG_RegisterClientModelname\( mine, default.* failed"):
        shoot(program, tmp_path / "shot.png", name="mine")
    assert not (tmp_path / "shot.png").exists()


def test_the_games_own_error_is_reported(rtcw, tmp_path):
    shutil.copytree(SAMPLES / "main", tmp_path / "main")
    body = tmp_path / BODY.relative_to(SAMPLES)
    animations = body.with_name("wolfanim.script")
    animations.write_text(animations.read_text().replace("both walk", "both moonwalk"))
    import_character(body)
    with pytest.raises(RuntimeError, match=r"says: ERROR: .*moonwalk"):
        bpy.ops.wolfmodel.test_in_game(program=str(rtcw))


@pytest.mark.parametrize(("size", "location"), [(1, (0, 0, 0)), (900, (0, 0, 0)), (30, (300, -400, -200))])
def test_openarena_frames_a_prop_of_any_size_and_place(arena, tmp_path, size, location):
    add_red_box(size, location)
    picture = shoot(arena, tmp_path / "shot.png")
    assert_well_framed(picture)
    assert red_share(picture) > 0.95


def test_rtcw_frames_a_prop_with_its_data_in_the_game_folder(rtcw, stub_game, tmp_path):
    add_red_box(2, (3, 2, 1))
    picture = shoot(rtcw, tmp_path / "shot.png", game_dir=str(stub_game), units="METRES")
    assert_well_framed(picture)
    assert red_share(picture) > 0.95


def test_a_game_that_is_not_told_to_quit_stays_open(rtcw, addon):
    """Only a Blender with a window takes this way, so the test makes the operator's calls itself."""
    add_red_box(30)
    mods = addon("exporter.mod")
    options = addon("ffi.mod").ModOptions(engine="rtcw-sp", all_files=True)
    contents = addon("progress").finish(mods.gather(bpy.context, bpy.context.collection, options, "", 1))
    with closing(addon("exporter.game_process").GameProcess(rtcw)) as game:
        with mods.planned(contents, options, "", 1) as (mod, _):
            game.start(addon("ffi.trial").prepare(mod, rtcw, game.folder, quits=False).arguments)
        deadline = time.monotonic() + games.TIME_LIMIT
        while game.is_running() and not game.has_shown and time.monotonic() < deadline:
            time.sleep(0.1)
        time.sleep(0.5)
        assert game.has_shown
        assert game.is_running()


def assert_holds_a_red_weapon(picture):
    red, green, _ = picture.transpose(2, 0, 1)
    rows, columns = np.nonzero((red > 0.15) & (red > 3 * green))
    assert len(rows) > 0.01 * red.size
    assert np.percentile(rows, 1) > red.shape[0] / 2
    assert columns.mean() > red.shape[1] / 2


def test_openarena_puts_the_weapon_in_the_players_hand(arena, tmp_path):
    import_character("models/weapons2/shotgun/shotgun.md3", game_dir=str(openarena()))
    paint_images_red()
    assert_holds_a_red_weapon(shoot(arena, tmp_path / "shot.png"))


def test_rtcw_puts_a_new_weapon_in_the_players_hand(rtcw, tmp_path):
    scene.select_only(boxes("Gun", PIECES["Gun"][2], colour=(1, 0, 0)))
    assert bpy.ops.wolfmodel.new_weapon(like="mauser", game_dir=str(SAMPLES / "main")) == {"FINISHED"}
    assert_holds_a_red_weapon(shoot(rtcw, tmp_path / "shot.png"))


def test_rtcw_puts_the_weapon_in_the_players_hand(rtcw, tmp_path):
    import_character(corpus("rtcw/main/models/weapons2/mp40/v_mp40.mdc"))
    paint_images_red()
    assert_holds_a_red_weapon(shoot(rtcw, tmp_path / "shot.png"))
