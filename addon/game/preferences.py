"""The game and mod folders, and opening them."""

import os

import bpy
from bpy.props import StringProperty

from ..ffi.game import Game
from ..ffi.library import ModelError


class Preferences(bpy.types.AddonPreferences):
    bl_idname = __package__.rpartition(".")[0]

    game_dir: StringProperty(
        name="Game Folder",
        description="The folder with the game's .pk3 archives (main, etmain, baseq3), or the install folder above it",
        subtype="DIR_PATH",
    )
    mod_dir: StringProperty(
        name="Mod Folder", description="A mod's folder or .pk3, whose files win over the game's", subtype="DIR_PATH"
    )

    def draw(self, _context: bpy.types.Context) -> None:
        self.layout.prop(self, "game_dir")
        self.layout.prop(self, "mod_dir")
        self.layout.label(text="A model that lies inside a game folder finds that folder by itself.")


def preferences() -> Preferences:
    return bpy.context.preferences.addons[Preferences.bl_idname].preferences


def game_folders(game_dir: str = "") -> tuple[str, str]:
    """The game's and the mod's; either may be empty."""
    return bpy.path.abspath(game_dir or preferences().game_dir), bpy.path.abspath(preferences().mod_dir)


def is_on_disk(file: str) -> bool:
    return os.path.exists(file)  # noqa: PTH110  # Path.exists raises for a name that is too long


def open_game(file: str, game_dir: str, warnings: list[str]) -> Game:
    """`file` is on disk, or a game path. One on disk opens even if the folders are wrong."""
    try:
        game = Game.open(*game_folders(game_dir), file)
    except ModelError as error:
        if not (file and is_on_disk(file)):
            raise
        game = Game.open(file=file)
        warnings.append(str(error))
    warnings += game.warnings
    return game


register, unregister = bpy.utils.register_classes_factory((Preferences,))
