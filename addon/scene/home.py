"""Opening the game that a character was imported from."""

import bpy

from ..ffi.game import Game
from ..ffi.library import ModelError
from .game_folders import game_folders, is_on_disk, open_game


def open_home(character: bpy.types.Collection, warnings: list[str]) -> Game:
    """The .blend may have come from another computer. The folders in the preferences are used then."""
    stored = character.wolfmodel_figure
    file = stored.file if is_on_disk(stored.file) else stored.path
    game_dir = stored.game_dir if is_on_disk(stored.game_dir) else ""
    if not (is_on_disk(file) or any(game_folders(game_dir))):
        raise ModelError(f"the game that {character.name} came from is not there any more; set the game folder")
    return open_game(file, game_dir, warnings)
