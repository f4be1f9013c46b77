"""The `wolfmodel` property of collections, objects, materials and texts."""

import bpy
from bpy.props import BoolProperty, CollectionProperty, EnumProperty, IntProperty, PointerProperty, StringProperty

from .export_settings import ENGINES, ExportSettings

DATA_VERSION = 2
MARKS = "wolfmodel_mark"  # This integer attribute says which imported vertex each vertex was.
# Without this, the pointers of a library override lead back to the linked data once the file is opened again.
OVERRIDABLE = {"LIBRARY_OVERRIDABLE"}
EXTENDABLE = {*OVERRIDABLE, "USE_INSERTION"}  # Migration must be able to add to this list in an override.


class ExportedObject(bpy.types.PropertyGroup):
    item: PointerProperty(type=bpy.types.Object)


class LastExport(ExportSettings, bpy.types.PropertyGroup):
    # The panel's menu must list only one spelling of each engine.
    engine: EnumProperty(name="Engine", description="The game that the model is checked against", items=ENGINES)
    objects: CollectionProperty(type=ExportedObject)  # It is empty if the whole collection was exported.
    number: IntProperty()  # It counts the exports, which shows whether Undo has brought back an older record.


class StoredModel(bpy.types.PropertyGroup):
    version: IntProperty()  # The data version at the first import or export. It is 0 on any other collection.
    format: StringProperty()
    source: PointerProperty(type=bpy.types.Text)  # This is used when none of the imported objects is left.
    path: StringProperty()  # The path on disk, or the game path of a model from an archive.
    use_frame_range: BoolProperty(name="Own Range", description="Export the frames below, not the scene's frame range")
    frame_start: IntProperty(name="First", description="The first frame to export")
    frame_end: IntProperty(name="Last", description="The last frame to export")
    last_export: PointerProperty(type=LastExport)


class StoredObject(bpy.types.PropertyGroup):
    source: PointerProperty(type=bpy.types.Text)
    surface: IntProperty(default=-1)  # This and `tag` are indices in the source.
    tag: IntProperty(default=-1)
    file_name: StringProperty(name="Name in File", description="The name to export. If blank, the object's is used")
    imported_as: StringProperty()  # The object's name after the import, which shows whether it has been renamed.
    is_origin: BoolProperty(name="Origin", description="Export a model that is parented to this object relative to it")


class StoredMaterial(bpy.types.PropertyGroup):
    shader: StringProperty(
        name="Shader",
        description="The shader or image path that the game looks up. "
        "If you have not changed it, the material's image decides",
    )
    imported_shader: StringProperty()
    imported_as: StringProperty()


class StoredSource(bpy.types.PropertyGroup):
    version: IntProperty()
    extension: StringProperty()
    weld: BoolProperty()


_GROUPS = {"Collection": StoredModel, "Object": StoredObject, "Material": StoredMaterial, "Text": StoredSource}


def register() -> None:
    bpy.utils.register_class(ExportedObject)
    bpy.utils.register_class(LastExport)
    for owner, group in _GROUPS.items():
        bpy.utils.register_class(group)
        getattr(bpy.types, owner).wolfmodel = PointerProperty(type=group)


def unregister() -> None:
    for owner, group in _GROUPS.items():
        del getattr(bpy.types, owner).wolfmodel
        bpy.utils.unregister_class(group)
    bpy.utils.unregister_class(LastExport)
    bpy.utils.unregister_class(ExportedObject)
