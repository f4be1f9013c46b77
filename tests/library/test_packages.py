"""Writing files at their game paths."""

import resource
import signal
import subprocess
import sys
import zipfile
from concurrent.futures import ThreadPoolExecutor

import pytest
from ffi.game import Game, save_package
from ffi.library import ModelError
from support import judge
from support.game_files import SOLDIER, files_in, has_warning, write_archive, write_files
from support.places import BODY, BUILD, SAMPLES

FILES = {"models/a/body.mds": b"new", "models/a/é.skin": b""}


def entries(path):
    with zipfile.ZipFile(path) as archive:
        return [(name, archive.read(name)) for name in archive.namelist()]


def test_a_game_comes_out_whole_as_a_folder_or_an_archive(tmp_path):
    files = files_in(SAMPLES / "main") | FILES
    for name in ("mod", "a.pk3", "b.PK3"):
        save_package(files, tmp_path / name)
    assert files_in(tmp_path / "mod") == dict(entries(tmp_path / "a.pk3")) == files
    assert (tmp_path / "a.pk3").read_bytes() == (tmp_path / "b.PK3").read_bytes()


def test_an_archive_keeps_what_it_held(tmp_path):
    path = write_archive(
        tmp_path / "mod.pk3", {"Models\\A\\BODY.mds": "old", "ü/": "", "maps/ü.bsp": BODY.read_bytes()}
    )
    with zipfile.ZipFile(path, "a") as archive:
        archive.writestr(zipfile.ZipInfo("readme.txt", (2003, 5, 29, 1, 2, 4)), "stored")
        archive.comment = b"my mod"
    kept = entries(path)[1:]
    save_package(FILES, path)
    assert entries(path) == [*kept, *FILES.items()]
    with zipfile.ZipFile(path) as archive:
        assert (archive.comment, archive.getinfo("readme.txt").date_time) == (b"my mod", (2003, 5, 29, 1, 2, 4))


def test_a_folder_keeps_its_other_files_and_its_letter_case(tmp_path):
    save_package(FILES, write_files(tmp_path, {"Models/A/Body.mds": "old", "other": "kept"}))
    assert files_in(tmp_path) == {"Models/A/Body.mds": b"new", "Models/A/é.skin": b"", "other": b"kept"}


@pytest.mark.parametrize(
    "path",
    [
        "../x",
        "a\\..\\..\\x",
        "/x",
        "C:\\x",
        "a:b",
        "",
        "a/",
        "a/.. /x",
        "a/CON.md3",
        "a?",
        "a\n",
        "x" * 256,
        "MODELS/a/body.mds",
        "models/a",
        "Models",
        "models/a/BODY.mds/x",
    ],
)
def test_an_unsafe_or_clashing_name_writes_nothing(tmp_path, path):
    with pytest.raises(ModelError, match="path"):
        save_package(FILES | {path: b"x"}, tmp_path / "mod")
    assert list(tmp_path.iterdir()) == []


def test_a_folder_is_left_as_it_was_when_one_file_cannot_be_written(tmp_path):
    before = files_in(write_files(tmp_path, {"models/a/body.mds": "old", "blocked": "a file"}))
    with pytest.raises(ModelError, match="blocked: the folder cannot be made"):
        save_package(FILES | {"new/deep/x": b"", "blocked/x": b""}, tmp_path)
    assert files_in(tmp_path) == before and not (tmp_path / "new").exists()


def test_a_damaged_archive_is_not_overwritten(tmp_path):
    write_files(tmp_path, {"mod.pk3": "not an archive"})
    with pytest.raises(ModelError, match=r"mod\.pk3: .*nothing was changed"):
        save_package(FILES, tmp_path / "mod.pk3")
    assert files_in(tmp_path) == {"mod.pk3": b"not an archive"}


@pytest.mark.parametrize("name", ["mod", "mod.pk3"])
def test_a_full_disk_loses_nothing(tmp_path, name):
    save_package(FILES, tmp_path / name)
    before, limits = files_in(tmp_path), resource.getrlimit(resource.RLIMIT_FSIZE)
    handler = signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
    resource.setrlimit(resource.RLIMIT_FSIZE, (1000, limits[1]))
    try:
        with pytest.raises(ModelError, match="cannot be written"):
            save_package({"models/a/body.mds": b"newer", "large": BODY.read_bytes()}, tmp_path / name)
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
        signal.signal(signal.SIGXFSZ, handler)
    assert files_in(tmp_path) == before


def test_new_folders_that_differ_only_in_case_become_one(tmp_path):
    save_package({"Models/a": b"a", "models/b": b"b", "MODELS/c/d": b"d"}, tmp_path)
    assert sorted(files_in(tmp_path)) == ["Models/a", "Models/b", "Models/c/d"]


@pytest.mark.parametrize("comment", [b"", b"my mod"])
def test_an_empty_archive_is_read_and_added_to(tmp_path, comment):
    with zipfile.ZipFile(tmp_path / "mod.pk3", "w") as archive:
        archive.comment = comment
    with Game.open(tmp_path) as game:
        assert not game.warnings
    save_package(FILES, tmp_path / "mod.pk3")
    assert dict(entries(tmp_path / "mod.pk3")) == FILES
    with zipfile.ZipFile(tmp_path / "mod.pk3") as archive:
        assert archive.comment == comment


TEXTURE = f"{SOLDIER}/body.tga"
TEXTURE_BYTES = (SAMPLES / "main" / TEXTURE).read_bytes()


def packed_by(method):
    def pack(path):
        with zipfile.ZipFile(path, "w", method) as archive:
            archive.writestr(TEXTURE, TEXTURE_BYTES)

    return pack


def zipped_with(*options):
    return lambda path: subprocess.run(["zip", "-q", *options, path, TEXTURE], cwd=SAMPLES / "main", check=True)


@pytest.mark.parametrize(
    ("pack", "cause"),
    [
        (packed_by(zipfile.ZIP_BZIP2), "bzip2"),
        (packed_by(zipfile.ZIP_LZMA), "method"),
        (zipped_with("-P", "word"), "password"),
    ],
)
def test_an_entry_that_no_game_unpacks_is_named_with_the_cause(tmp_path, pack, cause):
    path = tmp_path / "mod.pk3"
    pack(path)
    before = files_in(tmp_path)
    with Game.open(path) as game:
        assert has_warning(game, TEXTURE, cause)
        with pytest.raises(ModelError, match=f"{TEXTURE}.*{cause}"):
            game.read(TEXTURE)
    with pytest.raises(ModelError, match=f"nothing was changed.*{TEXTURE}.*{cause}"):
        save_package(FILES, path)
    assert files_in(tmp_path) == before
    save_package({TEXTURE: b"new"}, path)
    assert entries(path) == [(TEXTURE, b"new")]


def test_a_zip64_archive_is_read_and_kept_or_refused_by_name(tmp_path):
    """Which of the two happens depends on the version of the system's minizip."""
    path = tmp_path / "mod.pk3"
    zipped_with("-fz")(path)
    with Game.open(path) as game:
        if has_warning(game, "ZIP64"):
            with pytest.raises(ModelError, match="ZIP64"):
                game.read(TEXTURE)
            with pytest.raises(ModelError, match=r"nothing was changed.*ZIP64"):
                save_package(FILES, path)
            assert entries(path) == [(TEXTURE, TEXTURE_BYTES)]
        else:
            assert game.read(TEXTURE) == TEXTURE_BYTES
            save_package(FILES, path)
            assert dict(entries(path)) == FILES | {TEXTURE: TEXTURE_BYTES}


def test_rtcw_stops_at_an_image_packed_with_bzip2(tmp_path):
    packed_by(zipfile.ZIP_BZIP2)(tmp_path / "_mod.pk3")
    played = judge.play("rtcw", tmp_path, "shot", [SAMPLES / "main", tmp_path / "_mod.pk3"], model="soldier")
    assert "LoadTGA" in played.error


def save_in_a_process(files, path):
    script = f"from ffi.game import save_package; save_package({files!r}, {str(path)!r})"
    subprocess.run([sys.executable, "-c", script], env={"PYTHONPATH": BUILD / "extensions/wolfmodel"}, check=True)


@pytest.mark.parametrize("save", [save_package, save_in_a_process])
def test_exports_into_one_archive_at_once_are_all_kept(tmp_path, save):
    old = {f"old/{number}": b"old" for number in range(5000)}  # Copying these takes long enough for saves to overlap.
    path = write_archive(tmp_path / "mod.pk3", old)
    (tmp_path / "elsewhere").mkdir()
    (tmp_path / "elsewhere/link.pk3").symlink_to(path)
    places = [path, tmp_path / "elsewhere/link.pk3"] * 2
    with ThreadPoolExecutor(len(places)) as pool:
        list(pool.map(save, [{f"new/{number}": b"new"} for number in range(len(places))], places))
    assert dict(entries(path)).keys() - old == {f"new/{number}" for number in range(len(places))}
    assert sorted(files_in(tmp_path)) == ["elsewhere/link.pk3", "mod.pk3"]
