"""The add-on's preferences."""

import bpy
from bpy.props import StringProperty

from ..scene.game_folders import ADDON_NAME


class Preferences(bpy.types.AddonPreferences):
    bl_idname = ADDON_NAME

    game_dir: StringProperty(
        name="Game Folder",
        description="The folder with the game's .pk3 archives (main, etmain, baseq3), or the install folder above it",
        subtype="DIR_PATH",
    )
    mod_dir: StringProperty(
        name="Mod Folder",
        description="A mod's folder or .pk3, whose files are used in place of the game's",
        subtype="DIR_PATH",
    )
    game_program: StringProperty(
        name="Game Program",
        description="The program that Test in Game starts, or a script that starts it",
        subtype="FILE_PATH",
    )

    def draw(self, _context: bpy.types.Context) -> None:
        self.layout.prop(self, "game_dir")
        self.layout.prop(self, "mod_dir")
        self.layout.label(text="A model that lies inside a game folder finds that folder by itself.")
        self.layout.prop(self, "game_program")


register, unregister = bpy.utils.register_classes_factory((Preferences,))
