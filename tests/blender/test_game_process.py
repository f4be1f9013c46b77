"""How Test in Game starts, watches and stops a program. Small scripts stand in for the game."""

import shutil
import zipfile

import bpy
import pytest
from support import scene
from support.in_game import files_in, is_running_in, script, use_scratch_folders
from support.places import BODY, RIFLE, SAMPLES

SHOWN = "echo 'wolfmodel: the mod is in view'"
# The arguments are "+set fs_homepath HOME +set fs_game FOLDER ...".
MOD_FOLDER = '"$3/$6"'
# This is a TGA of one red pixel.
TAKE_PICTURE = rf"""mkdir {MOD_FOLDER}/screenshots
printf '\0\0\2\0\0\0\0\0\0\0\0\0\1\0\1\0\30\0\0\0\377' > {MOD_FOLDER}/screenshots/wolfmodel.tga"""
# This child outlives its script unless it is stopped too.
HANG = """sh -c 'sleep 600; : "$0"' "$3" & wait"""


@pytest.fixture(autouse=True)
def leaves_nothing(tmp_path, monkeypatch):
    folders = use_scratch_folders(tmp_path, monkeypatch)
    yield
    assert not files_in(*folders)
    assert not is_running_in(tmp_path)


def run(folder, text, name="openarena", **options):
    if not bpy.context.scene.objects:
        scene.add(size=30)
    return bpy.ops.wolfmodel.test_in_game(program=str(script(folder, text, name)), **options)


def kept_files(folder, name="openarena", **options):
    """Returns the command line, the console scripts and the archive that the game was given."""
    run(folder, f'echo "$@" > {folder}/arguments; cp -r {MOD_FOLDER} {folder}/kept; {SHOWN}', name, **options)
    scripts = "".join(path.read_text() for path in (folder / "kept").glob("*.cfg"))
    with zipfile.ZipFile(folder / "kept/_wolfmodel.pk3") as archive:
        files = {name: archive.read(name) for name in archive.namelist()}
    return (folder / "arguments").read_text(), scripts, files


def test_the_network_is_off_and_a_script_keeps_its_own_data_folders(tmp_path):
    arguments, _, _ = kept_files(tmp_path, game_dir=str(SAMPLES / "main"))
    assert "+set net_enabled 0" in arguments
    assert "fs_basepath" not in arguments
    assert "basegame" not in arguments
    assert arguments.count("+") <= 12


def test_the_program_of_the_preferences_is_the_default(tmp_path, addon):
    scene.add(size=30)
    with pytest.raises(RuntimeError, match="set the Game Program"):
        bpy.ops.wolfmodel.test_in_game()
    preferences = addon("scene.game_folders").preferences()
    preferences.game_program = str(script(tmp_path, SHOWN, "quake3"))
    try:
        assert bpy.ops.wolfmodel.test_in_game() == {"FINISHED"}
    finally:
        preferences.game_program = ""


@pytest.mark.parametrize(
    ("name", "version", "command"),
    [
        ("ioquake3.x86_64", 46, "+devmap"),
        ("WolfSP.exe", 47, "+spdevmap"),
        ("RealRTCW.x64", 47, "+spdevmap"),
        ("iowolfmp", 47, "+devmap"),
        ("et.x86", 47, "fs_game etmain"),
        ("etl", 47, "fs_game legacy"),
    ],
)
def test_the_engine_is_told_from_the_programs_name(tmp_path_factory, name, version, command):
    arguments, _, files = kept_files(tmp_path_factory.mktemp("game"), name)
    assert command in arguments
    assert files["maps/wolfmodel.bsp"][4] == version


def test_a_program_of_no_known_engine_needs_one_to_be_chosen(tmp_path):
    with pytest.raises(RuntimeError, match="choose the engine"):
        run(tmp_path, SHOWN, "play")
    assert run(tmp_path, SHOWN, "play", engine="Q3") == {"FINISHED"}


def test_an_enemy_territory_player_takes_the_place_of_the_axis_soldier(tmp_path):
    bpy.ops.import_scene.wolfmodel_character(filepath=str(SAMPLES / "etmain/characters/soldier.char"))
    _, scripts, files = kept_files(tmp_path, "etl")
    assert b"models/players/soldier/body.mdm" in files["characters/temperate/axis/soldier.char"]
    assert "team r 0" in scripts


def test_a_player_of_another_game_is_refused_before_the_game_starts(tmp_path):
    bpy.ops.import_scene.wolfmodel_character(filepath=str(BODY))
    with pytest.raises(RuntimeError, match=r"body\.mds is a model for another game than Quake 3"):
        run(tmp_path, f"touch {tmp_path}/started")
    assert not (tmp_path / "started").exists()


def test_the_check_is_reported_but_an_earlier_export_is_not_said_to_hide_the_mod(tmp_path, capfd):
    base = shutil.copytree(SAMPLES / "main", tmp_path / "main")
    with zipfile.ZipFile(base / "_zz.pk3", "w") as earlier:
        earlier.write(RIFLE, "models/mapobjects/cube/cube.md3")
    scene.add(size=1)
    run(tmp_path, SHOWN, "wolfsp", game_dir=str(base))
    reports = scene.reports(capfd)
    assert "speck" in reports
    assert "_zz.pk3" not in reports


def test_the_current_skin_is_worn(tmp_path):
    bpy.ops.import_scene.wolfmodel_character(filepath=str(BODY))
    bpy.ops.wolfmodel.switch_skin(skin="winter")
    assert 'set model "soldier/winter"' in kept_files(tmp_path, "wolfsp")[1]


def test_an_objects_name_reaches_no_command(tmp_path):
    scene.add(size=30).name = 'a"; quit +exec b\n'
    arguments, scripts, files = kept_files(tmp_path)
    assert "exec" not in arguments
    assert 'testmodel "models/mapobjects/a_quit_exec_b/a_quit_exec_b.md3"\n' in scripts
    assert b"exec b" not in files["maps/wolfmodel.bsp"]


def test_a_skin_whose_name_would_end_a_command_is_refused(tmp_path):
    bpy.ops.import_scene.wolfmodel_character(filepath=str(BODY))
    (character,) = (each for each in bpy.data.collections if each.wolfmodel_figure.is_character)
    character.wolfmodel_figure.skin = 'x";quit'
    with pytest.raises(RuntimeError, match="console cannot take the name"):
        run(tmp_path, f"touch {tmp_path}/started", "wolfsp")
    assert not (tmp_path / "started").exists()


@pytest.mark.parametrize(
    ("text", "words"),
    [
        (f"echo 'ERROR: bad model'; {HANG}", "says: ERROR: bad model"),
        (f"echo 'ERROR: only in the file' > {MOD_FOLDER}/qconsole.log; {HANG}", "says: ERROR: only in the file"),
        (f"echo 'Failed to load model file head.md3'; {SHOWN}", "says: Failed to load model file head.md3"),
        ("printf 'the data is missing' >&2; exit 72", "status 72 .* last line was: the data is missing"),
        (f"""echo '"pak0.pk3" is missing. Please copy it'; {HANG}""", 'says: "pak0.pk3" is missing'),
        ("exit 0", "printed nothing"),
    ],
)
def test_a_failure_is_reported_in_the_games_words(tmp_path, text, words):
    with pytest.raises(RuntimeError, match=words):
        run(tmp_path, text)


def test_a_game_that_hangs_is_stopped_with_its_children(tmp_path):
    with pytest.raises(RuntimeError, match=r"had not finished after 0\.5 seconds"):
        run(tmp_path, HANG, time_limit=0.5)


def test_a_game_in_a_process_group_of_its_own_is_stopped(tmp_path):
    """The command timeout makes such a group. The ports leave their process number in a file."""
    game = script(tmp_path, 'trap "" TERM; echo $$ > "$1/game.pid"; echo "ERROR: stuck"; while :; do sleep 0.1; done')
    with pytest.raises(RuntimeError, match="stuck"):
        run(tmp_path, f"timeout 600 {game} {MOD_FOLDER}; exit")


def test_a_missing_or_unusable_program_is_named(tmp_path):
    scene.add(size=30)
    (tmp_path / "quake3.txt").touch()
    for name, words in (("gone", "no such program"), ("quake3.txt", "cannot be started")):
        with pytest.raises(RuntimeError, match=f"{name}.*{words}"):
            bpy.ops.wolfmodel.test_in_game(program=str(tmp_path / name))


@pytest.mark.parametrize(
    ("name", "start"), [("a.png", b"\x89PNG"), ("new/a.JPG", b"\xff\xd8"), ("a.bmp", b"BM"), ("a.tga", b"\0\0\2")]
)
def test_a_screenshot_has_the_format_of_its_extension(tmp_path, name, start):
    run(tmp_path, f"{TAKE_PICTURE}\n{SHOWN}", screenshot=str(tmp_path / name))
    assert (tmp_path / name).read_bytes().startswith(start)
    assert not bpy.data.images
    assert bpy.data.images.load(str(tmp_path / name)).pixels[:3] == pytest.approx((1, 0, 0), abs=0.02)


def test_a_screenshot_of_an_unknown_format_is_refused_before_the_game_starts(tmp_path):
    with pytest.raises(RuntimeError, match=r"must end in one of \.png"):
        run(tmp_path, f"touch {tmp_path}/started", screenshot=str(tmp_path / "a.doc"))
    assert not (tmp_path / "started").exists()
