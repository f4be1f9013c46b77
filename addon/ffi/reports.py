"""What the library has to say about a model. docs/command.md and docs/checks.md explain the fields and rules."""

import os
from dataclasses import dataclass
from pathlib import PurePath
from typing import Any

from .game import Game, game_path_of
from .library import Handle, call, call_for_json, create
from .model import AnyPath, Model

_CHECK_TEXTURES = 1


@dataclass(frozen=True)
class Finding:
    severity: str  # error, warning
    rule: str
    message: str
    file: str = ""  # A finding about a mod has the game path here, and does not repeat it in the message.


class _Findings(Handle):
    free_function = "wm_findings_free"


def describe(model: Model) -> dict[str, Any]:
    return dict(call_for_json("wm_model_describe", model))


def _findings(model: Model, engine: str, game: Game | None, game_path: str, flags: int) -> list[Finding]:
    with _Findings(create("wm_model_check", model, call("wm_engine_named", engine), game, game_path, flags)) as found:
        return [
            Finding(each["severity"], each["rule"], each["message"])
            for each in call_for_json("wm_findings_json", found, None)["findings"]
        ]


def check(model: Model, path: AnyPath | None, engine: str, game: Game | None = None) -> list[Finding]:
    """Lists what would go wrong in `engine`, or for "" in the engines of the model's format.

    `path` is the model's file, whose neighbours are checked too, or a game path in `game`, or None for the model alone.
    With a `game`, textures are looked for as well. Open it after the file was written, with `file=path`.
    """
    if not path:
        return _findings(model, engine, None, "", 0)
    file = os.fspath(path)
    is_on_disk = os.path.isfile(file)  # noqa: PTH113  # Path.is_file raises for a name that is too long
    if game is None and is_on_disk:
        with Game.open(file=file, engine=engine) as around:
            return _findings(model, engine, around, around.opened_path, 0)
    if game is None or is_on_disk or PurePath(file).is_absolute():
        file = game_path_of(file, game) or PurePath(file).name
    return _findings(model, engine, game, file, _CHECK_TEXTURES if game else 0)


def check_mod(mod: AnyPath, game_folder: AnyPath, engine: str) -> list[Finding]:
    """Judges a .pk3 or a folder whole, as the engine would load it on top of the game."""
    names = os.fspath(mod), os.fspath(game_folder) or None
    with _Findings(create("wm_mod_check", *names, call("wm_engine_named", engine))) as found:
        return [
            Finding(each["severity"], each["rule"], each["message"], each.get("path") or "")
            for each in call_for_json("wm_findings_json", found, None)["findings"]
        ]
