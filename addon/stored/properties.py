"""The `wolfmodel` property of collections, objects, materials and texts."""

import bpy
from bpy.props import BoolProperty, EnumProperty, IntProperty, PointerProperty, StringProperty

from .export_settings import ENGINES, ExportSettings

DATA_VERSION = 1
MARKS = "wolfmodel_mark"  # an integer on each vertex: which imported vertex it was


class LastExport(ExportSettings, bpy.types.PropertyGroup):
    engine: EnumProperty(name="Engine", items=ENGINES)  # one spelling of each, for the panel's menu


class StoredModel(bpy.types.PropertyGroup):
    version: IntProperty()  # 0 on a collection that was neither imported nor exported
    format: StringProperty()
    source: PointerProperty(type=bpy.types.Text)  # for when none of the imported objects is left
    path: StringProperty()  # on disk, or in the game for a model from an archive
    use_frame_range: BoolProperty(name="Own Range", description="Export this range rather than the scene's")
    frame_start: IntProperty(name="First", description="The first frame to export")
    frame_end: IntProperty(name="Last", description="The last frame to export")
    last_export: PointerProperty(type=LastExport)


class StoredObject(bpy.types.PropertyGroup):
    source: PointerProperty(type=bpy.types.Text)
    surface: IntProperty(default=-1)  # in the source
    tag: IntProperty(default=-1)
    file_name: StringProperty(name="Name in File", description="The name to export; empty takes the object's")
    imported_as: StringProperty()  # Blender's name for it then, which shows whether it has been renamed
    is_origin: BoolProperty(name="Origin", description="Export a model parented to this relative to it, as for a tag")


class StoredMaterial(bpy.types.PropertyGroup):
    shader: StringProperty(name="Shader", description="The shader or texture path that the game looks up")
    imported_shader: StringProperty()
    imported_as: StringProperty()


class StoredSource(bpy.types.PropertyGroup):
    version: IntProperty()
    extension: StringProperty()
    weld: BoolProperty()


_GROUPS = {"Collection": StoredModel, "Object": StoredObject, "Material": StoredMaterial, "Text": StoredSource}


def register() -> None:
    bpy.utils.register_class(LastExport)
    for owner, group in _GROUPS.items():
        bpy.utils.register_class(group)
        getattr(bpy.types, owner).wolfmodel = PointerProperty(type=group)


def unregister() -> None:
    for owner, group in _GROUPS.items():
        del getattr(bpy.types, owner).wolfmodel
        bpy.utils.unregister_class(group)
    bpy.utils.unregister_class(LastExport)
