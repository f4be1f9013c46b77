"""Help, bad usage, and files that are not models."""

import json
import os
import re
import struct
import subprocess
import zipfile
from pathlib import Path

import pytest
from support.command import MDM, MDX, TAG, Md3, info, sheet, wolfmodel
from support.places import BODY, COMMAND, HEAD, RIFLE, ROOT, SAMPLES

COMMANDS = ["info", "convert", "diff", "check", "ls"]


def test_the_version_is_the_headers():
    version = re.search(r'WM_VERSION "(.*)"', (ROOT / "native/include/wolfmodel.h").read_text())[1]
    assert wolfmodel("--version").stdout == f"wolfmodel {version}\n"


@pytest.mark.parametrize("command", COMMANDS)
def test_each_command_has_help_and_the_manuals_have_its_options(command):
    assert f"\n  {command} " in wolfmodel("--help").stdout
    text = wolfmodel(command, "--help").stdout
    assert text.startswith(f"Usage: wolfmodel {command} ")
    assert wolfmodel("help", command).stdout == text
    for option in re.findall(r"^  (--\w+)", text, re.M):
        assert f"`{option}" in (ROOT / "docs/command.md").read_text()
        assert option.replace("-", r"\-") in (ROOT / "native/cli/wolfmodel.1").read_text()


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ("", "Usage"),
        ("squash a.md3", '"squash" is not a command'),
        ("info", "missing"),
        ("info a b", '"b" is one argument too many'),
        ("info a --frames 0:1", "info has no option --frames"),
        ("info a --json=yes", "takes no value"),
        ("check", "missing"),
        ("check a --engine doom", 'not "doom"'),
        ("check a --engine", "--engine needs"),
        ("check a --engine --json", "--engine needs"),
        ("check a --engine q3 --engine et", "twice"),
        ("check a --game a --game b --game c", "one mod"),
        ("convert a.md3", "missing"),
        ("convert a.md3 b.obj", "--format"),
        ("convert a.md3 b", "--format"),
        ("convert a.md3 b.md3 --format obj", 'not "obj"'),
        ("convert a.md3 b.mdc --mdc tiny", "standard, compact or exact"),
        ("convert a.md3 b.md3 --frames 0:1 --clip walk", "keep one"),
        ("convert . b --clip walk", "one model"),
        *(
            (f"convert a.md3 b.md3 --frames {frames}", "FIRST:LAST")
            for frames in ["3", "3:", ":3", "5:2", "-1:2", "1:2:3", "1:2x", "0:4294967296"]
        ),
        *((f"diff a b --tolerance {number}", "0 or more") for number in ["-1", "nan", "inf", "1,5", "wide"]),
        ("ls", "game folder"),
    ],
)
def test_bad_usage_gives_status_2_and_says_why(arguments, words, tmp_path):
    done = wolfmodel(*arguments.split(), status=2, cwd=tmp_path)
    assert words in done.stderr
    assert not done.stdout
    assert not list(tmp_path.iterdir())


def test_options_come_in_any_place_case_and_spelling(tmp_path):
    wolfmodel("convert", "--format=MDC", RIFLE, "--frames", "1:2", "--", "-x.bin", cwd=tmp_path)
    described = info(tmp_path / "-x.bin")
    assert (described["format"], described["frame_count"]) == ("mdc", 2)


def make_archive(path):
    with zipfile.ZipFile(path, "w") as archive:
        archive.write(RIFLE, "rifle.md3")


STRANGERS = {
    "missing": (lambda path: None, "no such file"),
    "empty": (lambda path: path.touch(), "empty"),
    "text": (lambda path: path.write_text("Model_Type: soldier\n" * 9), "text"),
    "another game's": (lambda path: path.write_bytes(b"MDS\0" + bytes(range(200))), "not an MD3, MDC, MDS"),
    "wrong version": (lambda path: path.write_bytes(b"MDSW" + struct.pack("<i", 7) + BODY.read_bytes()[8:]), "is 7"),
    "cut short": (lambda path: path.write_bytes(BODY.read_bytes()[:5000]), "5000"),
    "archive": (make_archive, "archive"),
    "folder": (lambda path: path.mkdir(), "this is a folder, not a"),
}


@pytest.mark.parametrize("stranger", STRANGERS)
@pytest.mark.parametrize("command", [["info"], ["check"], ["diff", RIFLE], ["convert", "out.md3"]], ids=lambda c: c[0])
def test_what_is_not_a_model_gets_one_sentence_that_says_so(stranger, command, tmp_path):
    make, words = STRANGERS[stranger]
    make(tmp_path / "x.mds")
    done = wolfmodel(command[0], "x.mds", *command[1:], status=1, cwd=tmp_path)
    assert done.stderr.startswith("wolfmodel: x.mds: ")
    assert words in done.stderr
    assert done.stderr.count("\n") == 1
    assert not (tmp_path / "out.md3").exists()


@pytest.mark.parametrize("path", [BODY, HEAD, RIFLE, MDM, MDX, TAG], ids=lambda path: path.name)
def test_info_names_every_part_as_text_and_as_json(path):
    described, text = info(path), wolfmodel("info", path).stdout
    assert described["format"] == path.suffix[1:]
    assert re.search(rf"^Frames +{described['frame_count']}$", text, re.M)
    parts = described["surfaces"] + described["tags"] + described["bones"]
    assert parts
    assert all(f"\n{part['name']}" in text for part in parts)


def test_info_gives_the_counts_that_were_written(tmp_path):
    described = info(Md3([sheet(3, 7), sheet(5, 7, name=b"b")], {b"tag_a": (0, 0, 0)}).save(tmp_path / "x.mdc"))
    assert [described[key] for key in ("format", "frame_count", "vertex_count", "triangle_count")] == ["md3", 7, 34, 40]
    assert described["surfaces"][1] == {
        "name": "b",
        "vertex_count": 25,
        "triangle_count": 32,
        "shaders": ["models/skin"],
    }
    assert described["tags"] == [{"name": "tag_a"}]


def test_no_byte_of_a_name_or_path_reaches_the_terminal_raw_or_breaks_json(tmp_path):
    every = bytes(range(1, 256))
    names = [b"\x1b[2J\xc2\x9b%s%n_1", *(every[start : start + 64] for start in range(0, 255, 64))]
    model = Md3([sheet(name=name, shader=name) for name in names], dict.fromkeys(names, (0, 0, 0)))
    path = model.save(tmp_path / os.fsdecode(b'\x1b]0;"\xff\n.md3'))
    assert info(path)["surfaces"][0]["name"] == r"\x1b[2J\xc2\x9b%s%n_1"
    assert json.loads(wolfmodel("check", path, "--json").stdout)["files"][0]["file"].endswith(r'\x1b]0;"\xff\x0a.md3')
    assert r"\x1b[2J" in wolfmodel("info", path).stdout
    assert r"\x1b[2J" in wolfmodel("check", path).stdout
    assert r"\x1b[2J" in wolfmodel("diff", path, RIFLE, status=1).stdout
    assert r"\x1b]0" in wolfmodel("convert", tmp_path, tmp_path / "out", "--format", "mdc").stdout
    assert r"\x1b" in wolfmodel("\x1b[2J", status=2).stderr
    wolfmodel("ls", tmp_path)


def test_output_that_cannot_be_written_is_a_failure():
    with Path("/dev/full").open("w") as full:
        done = subprocess.run([COMMAND, "info", RIFLE], stdout=full, stderr=subprocess.PIPE, text=True, check=False)
    assert done.returncode == 1
    assert "cannot be written" in done.stderr


def test_ls_lists_the_models_that_hold_every_word():
    assert wolfmodel("ls", SAMPLES / "main", "ACC", "md3").stdout.split() == [
        "models/players/soldier/acc/backpack.md3",
        "models/players/soldier/acc/helmet.md3",
    ]
    assert "wolfanim.cfg" in wolfmodel("ls", "--game", SAMPLES / "main", "--all").stdout
    assert "nothing was found" in wolfmodel("ls", SAMPLES / "main", "tank").stderr
    assert "nowhere" in wolfmodel("ls", "nowhere", status=1).stderr


def test_a_game_path_is_read_from_an_archive_and_a_mod_goes_on_top(tmp_path):
    game, mod = tmp_path / "main", tmp_path / "mod"
    game.mkdir()
    with zipfile.ZipFile(game / "pak0.pk3", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.write(HEAD, "Models/Head.mdc")
    [entry] = json.loads(wolfmodel("ls", game, "--json").stdout)
    assert (entry["path"].lower(), entry["size"]) == ("models/head.mdc", HEAD.stat().st_size)
    wolfmodel("convert", r"MODELS\head.md3", tmp_path / "head.mdc", "--game", game)
    assert (tmp_path / "head.mdc").read_bytes() == HEAD.read_bytes()

    Md3().save(mod / "models/head.mdc")
    assert info("models/head.mdc", "--game", game, "--game", mod)["vertex_count"] == 16
    assert "models/tank.md3" in wolfmodel("info", "models/tank.md3", "--game", game, status=1).stderr
    assert "nowhere" in wolfmodel("info", RIFLE, "--game", "nowhere", status=1).stderr
