"""The wolfmodel tab of the 3D View's sidebar."""

import textwrap
from pathlib import PurePath

import bpy
import numpy as np
from bpy.props import StringProperty

from ..exporter.meshes import read_corner_normals, read_topology
from ..exporter.objects import tag_names
from ..ffi.editing import Export
from ..ffi.library import ModelError
from ..ffi.model import engine_limits, engines
from ..scene.active import active_character, active_part
from ..scene.characters import objects_of
from ..scene.free_tags import is_put_away
from ..scene.materials import shader_shown
from ..scene.models import active_model
from ..stored.export_settings import command_word
from ..stored.names import name_in_file
from ..stored.tags import is_surface
from .carry_edit import CarryEdit
from .character_tools import AttachToTag
from .export_mod import ExportMod
from .in_game import TestInGame
from .model_tools import AddTag, CheckModel, ExportAgain, ShowTags, objects_in_character
from .new_character import NewCharacter
from .new_weapon import NewWeapon
from .views import TAB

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
    bl_category = TAB


class ModelPanel(SidebarPanel, bpy.types.Panel):
    """Every other panel is inside this one. Those with no `bl_order` come first, in the order of their modules."""

    bl_idname = "WOLFMODEL_PT_model"
    bl_label = "Model"

    def draw(self, context: bpy.types.Context) -> None:
        collection = active_model(context)
        stored = collection.wolfmodel
        title = f"{collection.name} ({stored.format.upper()})" if stored.format else collection.name
        self.layout.label(text=title, icon="OUTLINER_COLLECTION", translate=False)
        target = PurePath(stored.last_export.filepath).name
        grid = self.layout.grid_flow(row_major=True, columns=2, even_columns=True, align=True)
        grid.operator(ExportMod.bl_idname, icon="EXPORT")
        grid.operator(TestInGame.bl_idname, icon="PLAY")
        grid.operator(ExportAgain.bl_idname, text=target or "Export File", icon="EXPORT", translate=not target)
        grid.operator(CheckModel.bl_idname, icon="CHECKMARK")


class SubPanel(SidebarPanel):
    bl_parent_id = ModelPanel.bl_idname


class ReportPanel(SubPanel, bpy.types.Panel):
    bl_idname = "WOLFMODEL_PT_report"
    bl_label = "Report"

    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:
        return bool(context.window_manager.wolfmodel_notes)

    def draw(self, context: bpy.types.Context) -> None:
        for note in reversed(context.window_manager.wolfmodel_notes):
            draw_sentence(self.layout, context, note.text, "CANCEL" if note.fails_in_game else "ERROR")


class FilePanel(SubPanel, bpy.types.Panel):
    bl_idname = "WOLFMODEL_PT_file"
    bl_label = "File"
    bl_options = {"DEFAULT_CLOSED"}
    bl_order = 1

    def draw(self, context: bpy.types.Context) -> None:
        layout = self.layout
        stored = active_model(context).wolfmodel
        layout.prop(stored.last_export, "engine")
        layout.prop(stored, "use_frame_range")
        frames = layout.row(align=True)
        frames.active = stored.use_frame_range
        frames.prop(stored, "frame_start")
        frames.prop(stored, "frame_end")
        layout.operator(CarryEdit.bl_idname, icon="SHAPEKEY_DATA")
        if active_character(context).wolfmodel_figure.path:
            part = active_part(context).wolfmodel_part
            column = layout.column(align=True)
            column.label(text="Game Path and Skin File")
            column.prop(part, "path", text="")
            column.prop(part, "skin_path", text="")


class SurfacesPanel(SubPanel, bpy.types.Panel):
    bl_idname = "WOLFMODEL_PT_surfaces"
    bl_label = "Surfaces"
    bl_options = {"DEFAULT_CLOSED"}
    bl_order = 2

    def _draw_surface(self, item: bpy.types.Object, size: tuple[int, int], limits: tuple[int, int]) -> None:
        box = self.layout.box().column(align=True)
        box.label(text=name_in_file(item), icon="MESH_DATA", translate=False)
        for count, limit, what in zip(size, limits, ("vertices", "triangles"), strict=True):
            row = box.row()
            row.alert = count > limit
            row.label(text=f"{count:,} of {limit:,} {what}" + (": to be split" if count > limit else ""))
        for material in filter(None, (slot.material for slot in item.material_slots)):
            box.prop(material, "wolfmodel_shader", text="", icon="MATERIAL", placeholder=shader_shown(material))

    def draw(self, context: bpy.types.Context) -> None:
        collection, depsgraph = active_model(context), context.view_layer.depsgraph
        try:
            limits = engine_limits(command_word(collection.wolfmodel.last_export.engine))
            for item in objects_of(collection):
                if is_surface(item):
                    self._draw_surface(item, size_in_file(item.evaluated_get(depsgraph)), limits)
        except ModelError as error:
            draw_sentence(self.layout, context, str(error), "CANCEL")


class TagsPanel(SubPanel, bpy.types.Panel):
    bl_idname = "WOLFMODEL_PT_tags"
    bl_label = "Tags"
    bl_options = {"DEFAULT_CLOSED"}
    bl_order = 3

    def draw(self, context: bpy.types.Context) -> None:
        are_shown = not any(map(is_put_away, objects_in_character(context)))
        column = self.layout.column(align=True)
        icon = "CHECKBOX_HLT" if are_shown else "CHECKBOX_DEHLT"
        column.operator(ShowTags.bl_idname, icon=icon).show = not are_shown
        column.operator(AddTag.bl_idname, icon="ADD")
        column.operator(AttachToTag.bl_idname, icon="EMPTY_ARROWS")
        grid = self.layout.grid_flow(row_major=True, columns=2, even_columns=True, align=True)
        for name in tag_names(objects_of(active_model(context))):
            grid.label(text=name, translate=False)


class NewPanel(SubPanel, bpy.types.Panel):
    bl_idname = "WOLFMODEL_PT_new"
    bl_label = "From Your Own Model"
    bl_options = {"DEFAULT_CLOSED"}
    bl_order = 8

    def draw(self, _context: bpy.types.Context) -> None:
        column = self.layout.column(align=True)
        column.operator(NewCharacter.bl_idname, text="New Character...", icon="OUTLINER_OB_ARMATURE")
        column.operator(NewWeapon.bl_idname, text="New Weapon...", icon="VIEW_CAMERA")


def _shader_in_field(material: bpy.types.Material) -> str:
    """The shader of a new material follows its image until one is typed, so its field stays blank."""
    return shader_shown(material) if material.wolfmodel.imported_as else str(material.wolfmodel.shader)


def _type_shader(material: bpy.types.Material, typed: str) -> None:
    if typed != _shader_in_field(material):
        material.wolfmodel.shader = typed or material.wolfmodel.imported_shader


_register_panels, _unregister_panels = bpy.utils.register_classes_factory(
    (ModelPanel, ReportPanel, FilePanel, SurfacesPanel, TagsPanel, NewPanel)
)


def register() -> None:
    _register_panels()
    bpy.types.Material.wolfmodel_shader = StringProperty(
        name="Shader",
        description="The shader or image that the game draws here. Type another, or clear it to undo what you typed",
        options=set(),
        get=_shader_in_field,
        set=_type_shader,
    )


def unregister() -> None:
    del bpy.types.Material.wolfmodel_shader
    _unregister_panels()
