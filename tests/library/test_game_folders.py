"""The search path: which file wins, and what cannot be reached."""

import struct
import zipfile

import pytest
from ffi.game import Game, game_path_of
from ffi.library import ModelError
from support.game_files import SOLDIER, files_in, has_warning, write_archive, write_files
from support.places import BODY, HEAD, RIFLE, SAMPLES, openarena

FILE = "models/which.txt"


def winner(*folders, **options):
    with Game.open(*folders, **options) as game:
        return game.read(FILE).decode()


def archives(folder, *names):
    for name in names:
        write_archive(folder / f"{name}.pk3", {FILE: name})
    return folder


@pytest.mark.parametrize(
    ("names", "engine", "expected"),
    [
        (["pak0", "pak1", "pak10"], "", "pak10"),
        (["Zed", "pak0"], "", "Zed"),
        (["zzz", "_first"], "", "_first"),
        (["pak0", "mp_pak0", "xyz"], "rtcw-mp", "mp_pak0"),
        (["pak0", "sp_pak1", "xyz"], "rtcw-sp", "sp_pak1"),
        (["pak0", "sp_pak1"], "rtcw-mp", "pak0"),
        (["aaa", "mp_pak0"], "rtcw-sp", "aaa"),
        (["pak0", "mp_pak0"], "", "mp_pak0"),
        (["pak0", "mp_pak0"], "et", "pak0"),
    ],
)
def test_archives_are_searched_in_the_engines_order(tmp_path, names, engine, expected):
    assert winner(archives(tmp_path / "main", *names), engine=engine) == expected


@pytest.mark.parametrize(
    ("base", "engine", "expected"),
    [("main", "", "pak0"), ("etmain", "", "pak0"), ("etmain", "etlegacy", "loose"), ("baseoa", "", "loose")],
)
def test_the_engine_decides_between_loose_files_and_archives(tmp_path, base, engine, expected):
    assert winner(write_files(archives(tmp_path / base, "pak0"), {FILE: "loose"}), engine=engine) == expected


def test_a_pk3dir_counts_as_an_archive(tmp_path):
    assert winner(write_files(archives(tmp_path / "baseq3", "pak0"), {f"work.pk3dir/{FILE}": "work"})) == "work"


def test_a_folder_that_is_named_like_an_archive_is_not_searched(tmp_path):
    write_files(archives(tmp_path, "pak0"), {f"pak1.pk3/{FILE}": "unzipped"})
    with Game.open(tmp_path) as game:
        assert game.read(FILE) == b"pak0"
        assert has_warning(game, "pak1.pk3", "is a folder")


def test_an_open_game_sees_a_file_that_is_written_later(tmp_path):
    with Game.open(write_files(tmp_path, {FILE: "old"})) as game:
        assert game.read(FILE) == b"old"
        write_files(tmp_path, {f"{FILE}.new": "new"})
        assert game.read(f"{FILE}.new") == b"new"


def test_a_mod_goes_on_top_by_path_or_by_name_and_brings_its_base_game(tmp_path):
    base, mod = archives(tmp_path / "Main", "zzz"), write_files(tmp_path / "mod", {FILE: "mod"})
    write_files(base, {"models/base.txt": "base"})
    assert winner(base, mod) == winner(base, "mod") == winner(tmp_path, "mod") == winner(mod) == "mod"
    assert winner(base, write_archive(tmp_path / "a.pk3", {FILE: "a"})) == "a"
    with Game.open(file=mod / FILE) as game:
        assert game.read("models/base.txt") == b"base"


def test_an_install_folder_stands_for_the_game_folder_in_it(tmp_path):
    archives(tmp_path / "main", "wolf"), archives(tmp_path / "etmain", "et")
    assert (winner(f"{tmp_path}/"), winner(tmp_path, engine="et")) == ("wolf", "et")


@pytest.mark.parametrize("packed", [False, True])
@pytest.mark.parametrize("asked", ["models/my-guy/é.tga", "MODELS\\My-Guy\\é.TGA", "/models//my-guy/./é.tga"])
def test_case_and_slashes_do_not_matter(tmp_path, packed, asked):
    folder = tmp_path / "Jeux vidéo 游戏"
    if packed:
        write_archive(folder / "ÄPAK.PK3", {"Models\\MY-GUY\\é.Tga": "found"})
    else:
        write_files(folder, {"Models/MY-GUY/é.Tga": "found", "models/other.tga": ""})
    with Game.open(folder) as game:
        assert game.read(asked) == b"found"


def test_an_entry_whose_name_is_not_utf8_can_be_read_by_its_listed_name(tmp_path):
    path = write_archive(tmp_path / "old.pk3", {"models/cafX.md3": "found"})
    path.write_bytes(path.read_bytes().replace(b"cafX", b"caf\x82"))
    with Game.open(path) as game:
        assert [game.read(entry.path) for entry in game.entries()] == [b"found"]


def test_listing_gives_each_model_once_from_its_winning_source(tmp_path):
    old = write_archive(tmp_path / "pak0.pk3", {"models/a.md3": "1", "models/b.mdc": "22", "models/": ""})
    new = write_archive(tmp_path / "pak1.pk3", {"Models/A.md3": "333", "models/a.tga": ""})
    write_files(tmp_path, {"models/deep/c.mds": "4444"})
    (tmp_path / "models/deep/loop").symlink_to(tmp_path)
    with Game.open(tmp_path) as game:
        assert [(entry.path, entry.size, entry.source) for entry in game.entries()] == [
            ("Models/A.md3", 3, str(new)),
            ("models/b.mdc", 2, str(old)),
            ("models/deep/c.mds", 4, str(tmp_path)),
        ]
        assert [entry.path for entry in game.entries("MDS  models\\deep")] == ["models/deep/c.mds"]
        assert [entry.path for entry in game.entries(".tga", every_file=True)] == ["models/a.tga"]


def test_a_model_is_found_under_its_other_extension():
    with Game.open(SAMPLES / "main") as game:
        with game.load_model(f"{SOLDIER}/head.md3") as head, game.load_model("models/weapons2/rifle/rifle.mdc") as gun:
            assert (head.write(), gun.write()) == (HEAD.read_bytes(), RIFLE.read_bytes())
        with pytest.raises(ModelError, match=r"nothing\.md3: there is no such file in .*main"):
            game.load_model("models/nothing.md3")


def test_the_file_that_was_opened_wins_and_the_user_is_told_what_the_game_would_load(tmp_path):
    folder = write_files(archives(tmp_path / "main", "pak0"), {FILE: "loose"})
    with Game.open(file=folder / FILE) as game:
        assert game.read(game.opened_path) == b"loose"
        assert has_warning(game, "the game would load", "pak0.pk3")


@pytest.mark.parametrize(
    "path",
    ["models/players/a/b.tga", "models/weapons/a/b.md3", "models/players/characters/a/b.md3", "animations/a/b.mdx"],
)
def test_the_game_path_of_a_file_is_inferred_from_its_place(tmp_path, path):
    assert game_path_of(tmp_path / "models/my mod" / path) == path


@pytest.mark.parametrize(
    ("unzipped_in", "path"), [("", "models/tank/textures/a.tga"), ("", "gfx/models/a.tga"), ("pak0", "models/a.tga")]
)
def test_an_installed_game_is_told_from_folders_inside_it_with_a_games_names(tmp_path, unzipped_in, path):
    assert game_path_of(archives(tmp_path / "main", "pak0") / unzipped_in / path) == path


def test_a_file_outside_any_game_has_no_game_path_unless_its_folder_is_named(tmp_path):
    assert game_path_of(tmp_path / "art/a.tga") is None
    with Game.open(tmp_path) as game:
        assert game_path_of(tmp_path / "art/a.tga", game) == "art/a.tga"


def test_a_relative_file_and_a_linked_folder_keep_their_game(tmp_path, monkeypatch):
    monkeypatch.chdir(BODY.parent / "acc")
    assert game_path_of("../body.mds") == f"{SOLDIER}/body.mds"
    (tmp_path / "main/models").mkdir(parents=True)
    (tmp_path / "main/models/linked").symlink_to(BODY.parent)
    assert game_path_of(tmp_path / "main/models/linked/body.mds") == "models/linked/body.mds"


def test_no_name_leads_outside_the_game_folder(tmp_path):
    write_files(tmp_path, {"outside.md3": "secret"})
    names = ["../outside.md3", "models\\..\\..\\outside.md3", "/etc/x.md3", "C:/x.md3", "m" * 300 + ".md3"]
    write_archive(tmp_path / "main/pak0.pk3", dict.fromkeys([*names, "models/fine.md3"], "data"))
    with Game.open(tmp_path / "main") as game:
        assert [entry.path for entry in game.entries()] == ["models/fine.md3"]
        assert len(game.warnings) == len(names)
        for name in [*names, str(tmp_path / "outside.md3")]:
            with pytest.raises(ModelError, match="no such file"):
                game.read(name)


@pytest.mark.parametrize(
    ("stated", "message"), [(1 << 30, "limit is 128 MiB"), (10, "stated size"), (1 << 21, "stated")]
)
def test_an_entry_is_refused_past_the_limit_or_its_stated_size(tmp_path, stated, message):
    path = write_archive(tmp_path / "pak0.pk3", {FILE: bytes(1 << 20)})
    path.write_bytes(
        path.read_bytes().replace(struct.pack("<IH", 1 << 20, len(FILE)), struct.pack("<IH", stated, len(FILE)))
    )
    with pytest.raises(ModelError, match=f"pak0.pk3/{FILE}: .*{message}"):
        winner(tmp_path)


@pytest.mark.parametrize(
    "damage", [lambda data: b"", lambda data: data[:-30], lambda data: data.replace(b"PK\1\2", b"????")]
)
def test_a_broken_archive_is_a_warning_and_the_others_still_count(tmp_path, damage):
    broken = archives(tmp_path, "pak0", "pak1") / "pak1.pk3"
    broken.write_bytes(damage(broken.read_bytes()))
    with Game.open(tmp_path) as game:
        assert game.read(FILE) == b"pak0"
        assert has_warning(game, "pak1.pk3", "fresh copy")


def test_a_wrong_folder_is_refused_with_the_remedy(tmp_path):
    with pytest.raises(ModelError, match="nowhere: there is no such folder; choose the game's folder"):
        Game.open(tmp_path / "nowhere")
    with pytest.raises(ModelError, match="this is not a folder; choose the mod's folder"):
        Game.open(tmp_path, BODY)
    with pytest.raises(ModelError, match=r"x\.md3: there is no such file"):
        Game.open(file=tmp_path / "x.md3")


@pytest.mark.parametrize("name", ["main", "etmain"])
def test_a_packed_game_gives_the_same_character_as_a_loose_one(tmp_path, name):
    write_archive(tmp_path / name / "pak0.pk3", files_in(SAMPLES / name))
    with Game.open(tmp_path) as packed, Game.open(SAMPLES / name) as loose:
        a, b = packed.assemble(SOLDIER), loose.assemble(SOLDIER)
    assert (a.clips, [part.path for part in a.parts], a.warnings) == (b.clips, [part.path for part in b.parts], ())
    assert [(each.image, each.file) for each in a.materials] == [(each.image, None) for each in b.materials]


def test_openarena_is_listed_and_read_as_zipfile_does():
    expected = {}
    for path in sorted(openarena().glob("*.pk3"), key=lambda path: path.name.upper()):
        with zipfile.ZipFile(path) as archive:
            expected |= {each.filename.lower(): (str(path), each) for each in archive.infolist() if not each.is_dir()}
    with Game.open(openarena().parent) as game:
        listed = {entry.path.lower(): entry.source for entry in game.entries(every_file=True)}
        assert {path: source for path, source in listed.items() if not path.endswith(".pk3")} == {
            path: source for path, (source, _) in expected.items()
        }
        for entry in game.entries():
            assert zipfile.crc32(game.read(entry.path)) == expected[entry.path.lower()][1].CRC
        assert game.warnings == []
