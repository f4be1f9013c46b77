"""Finding and opening the game and mod folders."""

import os

import bpy

from ..ffi.game import Cache, Game
from ..ffi.library import ModelError

ADDON_NAME = __package__.rpartition(".")[0]


def preferences() -> bpy.types.AddonPreferences:
    return bpy.context.preferences.addons[ADDON_NAME].preferences


def game_folders(game_dir: str = "") -> tuple[str, str]:
    """Returns the game folder and the mod folder. Either may be empty."""
    return bpy.path.abspath(game_dir or preferences().game_dir), bpy.path.abspath(preferences().mod_dir)


def is_on_disk(file: str) -> bool:
    return os.path.exists(file)  # noqa: PTH110  # Path.exists raises for a name that is too long.


def open_game(file: str, game_dir: str, warnings: list[str], cache: Cache | None = None) -> Game:
    """`file` is a path on disk or a game path. A file on disk opens even if the folders are wrong."""
    try:
        game = Game.open(*game_folders(game_dir), file, cache=cache)
    except ModelError as error:
        if not (file and is_on_disk(file)):
            raise
        game = Game.open(file=file, cache=cache)
        warnings.append(str(error))
    warnings += game.warnings
    return game
