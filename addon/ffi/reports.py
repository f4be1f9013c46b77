"""What the library has to say about a model. docs/command.md and docs/checks.md explain the fields and rules."""

import contextlib
import os
from dataclasses import dataclass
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


class _Findings(Handle):
    free_function = "wm_findings_free"


def describe(model: Model) -> dict[str, Any]:
    return dict(call_for_json("wm_model_describe", model))


def check(model: Model, path: AnyPath | None, engine: str, game: Game | None = None) -> list[Finding]:
    """What would go wrong in `engine`, or for "" in the engines of the model's format.

    `path` is the model's file, whose neighbours are checked too, or a game path in `game`, or None for the model alone.
    With a `game`, textures are looked for as well. Open it after the file was written, with `file=path`.
    """
    file = os.fspath(path or "")
    flags = _CHECK_TEXTURES if game else 0
    with contextlib.ExitStack() as stack:
        if not file:
            game = None
        elif game is None and os.path.isfile(file):
            game = stack.enter_context(Game.open(file=file, engine=engine))
            file = game.opened_path
        elif game is None or os.path.isabs(file) or os.path.isfile(file):
            file = game_path_of(file, game) or os.path.basename(file)
        number = call("wm_engine_named", engine)
        findings = stack.enter_context(_Findings(create("wm_model_check", model, number, game, file, flags)))
        found = call_for_json("wm_findings_json", findings, None)["findings"]
    return [Finding(each["severity"], each["rule"], each["message"]) for each in found]
