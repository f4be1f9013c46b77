"""The wolfmodel tab of the 3D View's sidebar."""

import textwrap
from pathlib import PurePath

import bpy
import numpy as np

from ..exporter.meshes import read_corner_normals, read_topology
from ..exporter.objects import tag_names
from ..ffi.editing import Export
from ..ffi.library import ModelError
from ..ffi.model import engine_limits, engines
from ..scene.characters import objects_of
from ..scene.materials import shader_shown
from ..scene.models import active_model
from ..stored.export_settings import command_word
from ..stored.names import name_in_file
from ..stored.tags import is_surface
from .carry_edit import CarryEdit
from .model_tools import AddTag, CheckModel, ExportAgain
from .new_character import NewCharacter

_MOST_CORNERS_TO_COUNT = 60_000  # The panel counts them at every redraw.
_PIXELS_A_LETTER = 6.6


def size_in_file(evaluated: bpy.types.Object) -> tuple[int, int]:
    """Counts vertices and triangles. The file has a vertex for each side of a UV seam or sharp edge."""
    mesh = evaluated.data
    if evaluated.mode == "EDIT" or len(mesh.loops) > _MOST_CORNERS_TO_COUNT:
        mesh = evaluated.original.data
        return len(mesh.vertices), len(mesh.loops) - 2 * len(mesh.polygons)
    roomiest = max((engine.name for engine in engines()), key=engine_limits)  # It leaves the surfaces whole.
    with Export(None) as export:
        export.add_mesh(evaluated.name, "", -1, read_topology(evaluated, with_marks=False))
        export.begin_frame(0)
        export.sample_mesh(0, None, np.zeros(3 * len(mesh.vertices), np.float32), read_corner_normals(mesh))
        with export.finish("md3", roomiest) as model:
            return model.vertex_count, len(mesh.loop_triangles)


def draw_sentence(layout: bpy.types.UILayout, context: bpy.types.Context, text: str, icon: str) -> None:
    letters = int(context.region.width / (context.preferences.system.ui_scale or 1) / _PIXELS_A_LETTER) - 10
    column = layout.column(align=True)
    for number, line in enumerate(textwrap.wrap(text, max(letters, 16))):
        column.label(text=line, icon="BLANK1" if number else icon, translate=False)


class SidebarPanel:
    bl_space_type = "VIEW_3D"
    bl_region_type = "UI"
    bl_category = "wolfmodel"


class ModelPanel(SidebarPanel, bpy.types.Panel):
    bl_idname = "WOLFMODEL_PT_model"
    bl_label = "Model"

    def draw(self, context: bpy.types.Context) -> None:
        layout, collection = self.layout, active_model(context)
        stored = collection.wolfmodel
        title = f"{collection.name} ({stored.format.upper()})" if stored.format else collection.name
        layout.label(text=title, icon="OUTLINER_COLLECTION", translate=False)
        layout.prop(stored.last_export, "engine")
        layout.prop(stored, "use_frame_range")
        frames = layout.row(align=True)
        frames.active = stored.use_frame_range
        frames.prop(stored, "frame_start")
        frames.prop(stored, "frame_end")
        layout.operator(CarryEdit.bl_idname, icon="SHAPEKEY_DATA")
        target = PurePath(stored.last_export.filepath).name
        layout.operator(ExportAgain.bl_idname, text=f"Export {target}" if target else "Export...", icon="EXPORT")
        layout.operator(CheckModel.bl_idname, icon="CHECKMARK")
        layout.operator(NewCharacter.bl_idname, text="New Character...", icon="OUTLINER_OB_ARMATURE")
        for note in reversed(context.window_manager.wolfmodel_notes):
            draw_sentence(layout, context, note.text, "CANCEL" if note.fails_in_game else "ERROR")


class SurfacesPanel(SidebarPanel, bpy.types.Panel):
    bl_idname = "WOLFMODEL_PT_surfaces"
    bl_parent_id = ModelPanel.bl_idname
    bl_label = "Surfaces"

    def _draw_surface(self, item: bpy.types.Object, size: tuple[int, int], limits: tuple[int, int]) -> None:
        box = self.layout.box().column(align=True)
        box.label(text=name_in_file(item), icon="MESH_DATA", translate=False)
        for count, limit, what in zip(size, limits, ("vertices", "triangles"), strict=True):
            row = box.row()
            row.alert = count > limit
            row.label(text=f"{count:,} of {limit:,} {what}" + (": to be split" if count > limit else ""))
        for material in filter(None, (slot.material for slot in item.material_slots)):
            shown = shader_shown(material)
            box.prop(material.wolfmodel, "shader", text="", icon="MATERIAL", placeholder=shown)
            if material.wolfmodel.shader not in {"", shown}:  # A skin or another image has taken its place.
                box.label(text=f"Shows {shown}", icon="TEXTURE", translate=False)

    def draw(self, context: bpy.types.Context) -> None:
        collection, depsgraph = active_model(context), context.view_layer.depsgraph
        try:
            limits = engine_limits(command_word(collection.wolfmodel.last_export.engine))
            for item in objects_of(collection):
                if is_surface(item):
                    self._draw_surface(item, size_in_file(item.evaluated_get(depsgraph)), limits)
        except ModelError as error:
            draw_sentence(self.layout, context, str(error), "CANCEL")


class TagsPanel(SidebarPanel, bpy.types.Panel):
    bl_idname = "WOLFMODEL_PT_tags"
    bl_parent_id = ModelPanel.bl_idname
    bl_label = "Tags"

    def draw(self, context: bpy.types.Context) -> None:
        grid = self.layout.grid_flow(row_major=True, columns=2, even_columns=True, align=True)
        for name in tag_names(objects_of(active_model(context))):
            grid.label(text=name, translate=False)
        self.layout.operator(AddTag.bl_idname, icon="EMPTY_ARROWS")


register, unregister = bpy.utils.register_classes_factory((ModelPanel, SurfacesPanel, TagsPanel))
