"""Showing a mod in the user's own game. wolfmodel.h explains each call."""

from dataclasses import dataclass
from pathlib import Path

from .library import call, call_for_json
from .mod import Mod

_QUITS = 1


@dataclass(frozen=True)
class Trial:
    arguments: tuple[str, ...]
    picture: Path  # A game that quits by itself leaves a TGA here.
    warnings: tuple[str, ...]


@dataclass(frozen=True)
class Progress:
    shown: bool
    error: str
    last_line: str


def engine_of_program(program: Path) -> str:
    """Gives "" if it is not clear."""
    return str(call("wm_engine_name", call("wm_engine_of_program", str(program))))


def prepare(mod: Mod, program: Path, folder: Path, *, skin: str = "", head_skin: str = "", quits: bool) -> Trial:
    found = call_for_json("wm_trial_prepare", mod, str(program), str(folder), skin, head_skin, _QUITS * quits)
    return Trial(tuple(found["arguments"]), Path(found["picture"]), tuple(found["warnings"]))


def read_log(log: bytes) -> Progress:
    found = call_for_json("wm_trial_read_log", log, len(log))
    return Progress(found["shown"], found["error"] or "", found["last_line"])
