"""Where the tests find their files. Real files are optional: a test that needs them skips, and says why."""

import functools
import hashlib
import os
import zipfile
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
BUILD = ROOT / "build"
COMMAND = BUILD / "wolfmodel"
SAMPLES = ROOT / "sample_models"
BODY = SAMPLES / "main/models/players/soldier/body.mds"
HEAD = SAMPLES / "main/models/players/soldier/head.mdc"
RIFLE = SAMPLES / "main/models/weapons2/rifle/rifle.md3"
SHARED = Path(os.environ["WOLFMODEL_SHARED"]).resolve() if os.environ.get("WOLFMODEL_SHARED") else None
OPENARENA = Path("/usr/share/games/openarena/baseoa")


def shared(relative):
    if SHARED is None:
        pytest.skip("WOLFMODEL_SHARED does not name the folder with the corpus and the game's renderer")
    return SHARED / relative


def corpus(relative=""):
    return shared("corpus") / relative


def corpus_models(*suffixes):
    """Every corpus file with one of these extensions that is meant to load."""
    return [path for path in sorted(corpus().rglob("*")) if path.suffix in suffixes and "must_refuse" not in path.parts]


def openarena():
    if not OPENARENA.is_dir():
        pytest.skip("Debian's openarena-data is not installed")
    return OPENARENA


@functools.cache
def openarena_models():
    """Each distinct MD3 of OpenArena, unpacked to build/openarena/ARCHIVE/GAME_PATH."""
    found = {}
    for path in sorted(openarena().glob("*.pk3")):
        with zipfile.ZipFile(path) as archive:
            for name in archive.namelist():
                if name.lower().endswith(".md3"):
                    unpacked = BUILD / "openarena" / path.stem / name
                    if not unpacked.exists():
                        archive.extract(name, BUILD / "openarena" / path.stem)
                    found.setdefault(hashlib.sha256(unpacked.read_bytes()).digest(), unpacked)
    return list(found.values())
