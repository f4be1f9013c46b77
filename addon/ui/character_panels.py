"""The sidebar's panels for the game folder, a character's parts and skin, and clips."""

from typing import Any

import bpy

from ..scene.active import active_character, active_part
from ..scene.characters import all_parts, longest_frames, objects_of
from ..scene.game_folders import preferences
from ..stored.game import StoredClip
from .character_tools import (
    AddClip,
    AttachToTag,
    ChooseClips,
    PlayClip,
    RemoveClip,
    SplitClips,
    StopClips,
    SwitchSkin,
)
from .export_clips import ExportClips
from .export_mod import ExportMod
from .import_character import FindModel
from .in_game import TestInGame
from .model_panels import ModelPanel, SidebarPanel


class _SubPanel(SidebarPanel):
    bl_parent_id = ModelPanel.bl_idname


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


class CharacterPanel(_SubPanel, bpy.types.Panel):
    bl_idname = "WOLFMODEL_PT_character"
    bl_label = "Character"

    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:
        return bool(context.scene.objects)

    def draw(self, context: bpy.types.Context) -> None:
        layout, stored = self.layout, active_character(context).wolfmodel_figure
        for menu in (Skins, HeadSkins):
            if getattr(stored, f"{menu.chooses}s"):
                row = layout.split(factor=0.3)
                row.label(text=menu.bl_label)
                row.menu(menu.bl_idname, text=getattr(stored, menu.chooses) or "None", translate=False)
        if stored.path:
            layout.operator(SwitchSkin.bl_idname, text="Find Textures Again", icon="FILE_REFRESH")
        layout.operator(AttachToTag.bl_idname, icon="EMPTY_ARROWS")
        if stored.path:
            part, column = active_part(context).wolfmodel_part, layout.column(align=True)
            column.label(text="Game Path and Skin File")
            column.prop(part, "path", text="")
            column.prop(part, "skin_path", text="")
        column = layout.column(align=True)
        column.operator(ExportMod.bl_idname, icon="EXPORT")
        column.operator(TestInGame.bl_idname, icon="PLAY")


class ClipRows(bpy.types.UIList):
    bl_idname = "WOLFMODEL_UL_clips"

    def draw_item(
        self,
        _context: bpy.types.Context,
        layout: bpy.types.UILayout,
        stored: Any,
        clip: StoredClip,
        _icon: int,
        _active_data: Any,
        _active_name: str,
    ) -> None:
        layout.prop(clip, "is_chosen", text="")
        row = layout.split(factor=0.8)
        row.prop(clip, "name", text="", emboss=False, icon="PLAY" if clip.is_playing else "NONE")
        row.label(text=str(len(longest_frames(clip, stored.id_data))))


class ClipsPanel(_SubPanel, bpy.types.Panel):
    bl_idname = "WOLFMODEL_PT_clips"
    bl_label = "Clips"

    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:
        return any(map(objects_of, all_parts(active_character(context))))

    def _draw_clip(self, clip: StoredClip) -> None:
        column = self.layout.column(align=True)
        column.use_property_split = True
        column.use_property_decorate = False
        moving = [each for each in clip.ranges if not each.is_held]
        if len(moving) == 1 and not clip.is_whole_action:
            column.prop(moving[0], "first")
        if not clip.is_whole_action:
            column.prop(clip, "length")
        for name in ("fps", "loop", "move_speed"):
            column.prop(clip, name)

    def draw(self, context: bpy.types.Context) -> None:
        layout, character = self.layout, active_character(context)
        stored = character.wolfmodel_figure
        if not stored.clips:
            layout.operator(AddClip.bl_idname, icon="ADD")
            return
        row = layout.row()
        # An override cannot hold a property that plays when it is set, so there a click only picks the clip.
        picked = (stored, "active_clip") if character.override_library else (character, "wolfmodel_clip")
        row.template_list(ClipRows.bl_idname, "", stored, "clips", *picked, rows=4)
        buttons = row.column(align=True)
        buttons.operator(AddClip.bl_idname, text="", icon="ADD")
        buttons.operator(RemoveClip.bl_idname, text="", icon="REMOVE")
        buttons.separator()
        buttons.operator(ChooseClips.bl_idname, text="", icon="CHECKBOX_HLT").chosen = True
        buttons.operator(ChooseClips.bl_idname, text="", icon="CHECKBOX_DEHLT").chosen = False
        row = layout.row(align=True)
        row.operator(PlayClip.bl_idname, text="Play", icon="PLAY")
        row.operator(StopClips.bl_idname)
        if 0 <= stored.active_clip < len(stored.clips):
            self._draw_clip(stored.clips[stored.active_clip])
        column = layout.column(align=True)
        column.operator(SplitClips.bl_idname, icon="ACTION")
        column.operator(ExportClips.bl_idname, icon="EXPORT")


class GamePanel(_SubPanel, bpy.types.Panel):
    bl_idname = "WOLFMODEL_PT_game"
    bl_label = "Game Folder"

    def draw(self, _context: bpy.types.Context) -> None:
        column = self.layout.column(align=True)
        column.prop(preferences(), "game_dir", text="", placeholder="Game folder")
        column.prop(preferences(), "mod_dir", text="", placeholder="Mod folder")
        column = self.layout.column(align=True)
        column.operator(FindModel.bl_idname, text="Find Character", icon="VIEWZOOM").whole = True
        column.operator(FindModel.bl_idname, text="Find Model", icon="VIEWZOOM").whole = False


register, unregister = bpy.utils.register_classes_factory(
    (Skins, HeadSkins, ClipRows, CharacterPanel, ClipsPanel, GamePanel)
)
