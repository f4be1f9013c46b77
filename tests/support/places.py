"""Where the tests find their files. Other people's files are optional: a test that needs them skips, and says why."""

import fcntl
import functools
import hashlib
import os
import shutil
import zipfile
from pathlib import Path

import pytest
from judge.games import OPENARENA_DATA as OPENARENA

ROOT = Path(__file__).resolve().parents[2]
BUILD = ROOT / "build"
COMMAND = BUILD / "wolfmodel"
SAMPLES = ROOT / "sample_models"
BODY = SAMPLES / "main/models/players/soldier/body.mds"
HEAD = SAMPLES / "main/models/players/soldier/head.mdc"
RIFLE = SAMPLES / "main/models/weapons2/rifle/rifle.md3"
SHARED = Path(os.environ["WOLFMODEL_SHARED"]).resolve() if os.environ.get("WOLFMODEL_SHARED") else None


def shared(relative):
    if SHARED is None:
        pytest.skip("WOLFMODEL_SHARED does not name the folder of other people's files")
    return SHARED / relative


def corpus(relative=""):
    return shared("corpus") / relative


def corpus_models(*suffixes):
    """Returns every corpus file with one of these extensions that is meant to load."""
    return [path for path in sorted(corpus().rglob("*")) if path.suffix in suffixes and "must_refuse" not in path.parts]


def openarena():
    if not OPENARENA.is_dir():
        pytest.skip("Debian's openarena-data is not installed")
    return OPENARENA


def made_once(name, fill):
    """Returns the folder build/NAME, which fill(folder) fills on first use. Parallel tests wait until it is whole."""
    folder = BUILD / name
    folder.parent.mkdir(parents=True, exist_ok=True)
    with folder.with_name(f"{folder.name}.lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        if not folder.exists():
            partial = folder.with_name(f"{folder.name}.partial")
            shutil.rmtree(partial, ignore_errors=True)
            partial.mkdir()
            fill(partial)
            partial.rename(folder)
    return folder


@functools.cache
def openarena_models():
    """Returns each distinct MD3 of OpenArena, unpacked to build/openarena/ARCHIVE/GAME_PATH."""
    found = {}
    for path in sorted(openarena().glob("*.pk3")):
        with zipfile.ZipFile(path) as archive:
            names = [name for name in archive.namelist() if name.lower().endswith(".md3")]
            folder = made_once(f"openarena/{path.stem}", functools.partial(archive.extractall, members=names))
        for name in names:
            found.setdefault(hashlib.sha256((folder / name).read_bytes()).digest(), folder / name)
    return list(found.values())
