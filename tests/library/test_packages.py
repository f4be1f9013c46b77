"""Writing files at their game paths."""

import resource
import signal
import zipfile

import pytest
from ffi.game import save_package
from ffi.library import ModelError
from support.game_files import files_in, write_archive, write_files
from support.places import BODY, SAMPLES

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
