"""Bringing what the user is working on into view, in the editors of their window."""

from collections.abc import Iterator
from contextlib import suppress

import bpy

TAB = "wolfmodel"
_TIME_EDITORS = {"DOPESHEET_EDITOR", "GRAPH_EDITOR", "NLA_EDITOR"}
# These are in distances from the eye to the model. Blender's own limits suit a person two units tall.
_NEAREST = 1e-3
_FURTHEST = 4
_SECONDS_TO_DRAW = 0.1


def _each_area(context: bpy.types.Context, kinds: set[str]) -> Iterator[bpy.types.Area]:
    """Each is the context's area in its turn."""
    areas = context.window.screen.areas if context.window and not bpy.app.background else ()
    for area in (area for area in areas if area.type in kinds):
        region = next(region for region in area.regions if region.type == "WINDOW")
        with context.temp_override(area=area, region=region):
            yield area


def frame_timelines(context: bpy.types.Context) -> None:
    """Zooms to the frames that play. One clip is a sliver of a character's whole timeline."""
    for _ in _each_area(context, _TIME_EDITORS):
        if bpy.ops.anim.scene_range_frame.poll():
            bpy.ops.anim.scene_range_frame()


def _open_tab() -> None:
    for window in bpy.context.window_manager.windows:
        sidebars = (each for area in window.screen.areas if area.type == "VIEW_3D" for each in area.regions)
        for region in (region for region in sidebars if region.type == "UI"):
            with suppress(AttributeError, TypeError):  # A sidebar that has not been drawn has no tabs.
                region.active_panel_category = TAB
                region.tag_redraw()


def frame_selection(context: bpy.types.Context) -> None:
    """Shows the selected objects with their textures, beside the wolfmodel tab. A view through a camera stays there."""
    for area in _each_area(context, {"VIEW_3D"}):
        space = area.spaces.active
        space.show_region_ui = True
        if space.shading.type == "SOLID":
            space.shading.color_type = "TEXTURE"
        if space.region_3d.view_perspective != "CAMERA":
            bpy.ops.view3d.view_selected()
            space.clip_start = _NEAREST * space.region_3d.view_distance
            space.clip_end = max(space.clip_end, _FURTHEST * space.region_3d.view_distance)
        bpy.app.timers.register(_open_tab, first_interval=_SECONDS_TO_DRAW)
    frame_timelines(context)
