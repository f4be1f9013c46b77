"""The sidebar's list of clips."""

from typing import Any

import bpy
from bpy.props import StringProperty

from ..scene.active import active_character
from ..scene.characters import all_parts, longest_frames, objects_of
from ..stored.game import StoredClip
from .character_tools import AddClip, ChooseClips, PlayClip, RemoveClip, SplitClips, StopClips
from .export_clips import ExportClips
from .model_panels import SubPanel

_ROWS = 6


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

    def draw_filter(self, _context: bpy.types.Context, layout: bpy.types.UILayout) -> None:
        layout.prop(self, "use_filter_sort_alpha", text="Sort by Name")

    def filter_items(self, context: bpy.types.Context, stored: Any, _name: str) -> tuple[list[int], list[int]]:
        words = context.window_manager.wolfmodel_clip_search.lower().split()
        are_found = (all(word in clip.name.lower() for word in words) for clip in stored.clips)
        order = bpy.types.UI_UL_list.sort_items_by_name(stored.clips) if self.use_filter_sort_alpha else []
        return [self.bitflag_filter_item * is_found for is_found in are_found], order


class ClipsPanel(SubPanel, bpy.types.Panel):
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
        layout.prop(context.window_manager, "wolfmodel_clip_search", text="", icon="VIEWZOOM", placeholder="Search")
        row = layout.row()
        # An override cannot hold a property that plays when it is set, so there a click only picks the clip.
        picked = (stored, "active_clip") if character.override_library else (character, "wolfmodel_clip")
        row.template_list(ClipRows.bl_idname, "", stored, "clips", *picked, rows=_ROWS)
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


_register_classes, _unregister_classes = bpy.utils.register_classes_factory((ClipRows, ClipsPanel))


def register() -> None:
    _register_classes()
    bpy.types.WindowManager.wolfmodel_clip_search = StringProperty(
        name="Search",
        description="List only the clips whose names have all of these words",
        options={"TEXTEDIT_UPDATE", "SKIP_SAVE"},
    )


def unregister() -> None:
    del bpy.types.WindowManager.wolfmodel_clip_search
    _unregister_classes()
