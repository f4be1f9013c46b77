"""The sidebar's panels for a character's skin, and for the game folder."""

import bpy

from ..scene.active import active_character
from ..scene.game_folders import preferences
from .character_tools import SwitchSkin
from .import_character import FindModel
from .model_panels import SubPanel


class _SkinMenu:
    chooses: str
    layout: bpy.types.UILayout

    def draw(self, context: bpy.types.Context) -> None:
        for skin in getattr(active_character(context).wolfmodel_figure, f"{self.chooses}s"):
            setattr(
                self.layout.operator(SwitchSkin.bl_idname, text=skin.name, translate=False), self.chooses, skin.name
            )


class Skins(_SkinMenu, bpy.types.Menu):
    bl_idname = "WOLFMODEL_MT_skins"
    bl_label = "Skin"
    chooses = "skin"


class HeadSkins(_SkinMenu, bpy.types.Menu):
    bl_idname = "WOLFMODEL_MT_head_skins"
    bl_label = "Head"
    chooses = "head_skin"


class CharacterPanel(SubPanel, bpy.types.Panel):
    bl_idname = "WOLFMODEL_PT_character"
    bl_label = "Character"

    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:
        stored = active_character(context).wolfmodel_figure
        return bool(stored.skins or stored.head_skins)

    def draw(self, context: bpy.types.Context) -> None:
        stored = active_character(context).wolfmodel_figure
        for menu in (Skins, HeadSkins):
            if getattr(stored, f"{menu.chooses}s"):
                row = self.layout.split(factor=0.3)
                row.label(text=menu.bl_label)
                row.menu(menu.bl_idname, text=getattr(stored, menu.chooses) or "None", translate=False)


class GamePanel(SubPanel, bpy.types.Panel):
    bl_idname = "WOLFMODEL_PT_game"
    bl_label = "Game Folder"
    bl_order = 9

    def draw(self, context: bpy.types.Context) -> None:
        column = self.layout.column(align=True)
        column.prop(preferences(), "game_dir", text="", placeholder="Game folder")
        column.prop(preferences(), "mod_dir", text="", placeholder="Mod folder")
        column = self.layout.column(align=True)
        column.operator(FindModel.bl_idname, text="Find Character", icon="VIEWZOOM").whole = True
        column.operator(FindModel.bl_idname, text="Find Model", icon="VIEWZOOM").whole = False
        if active_character(context).wolfmodel_figure.path:
            self.layout.operator(SwitchSkin.bl_idname, text="Find Textures Again", icon="FILE_REFRESH")


register, unregister = bpy.utils.register_classes_factory((Skins, HeadSkins, CharacterPanel, GamePanel))
