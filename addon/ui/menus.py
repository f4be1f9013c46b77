"""Where Blender offers the operators: the File menu, drag and drop, and a collection's exporters."""

import bpy
from bpy_extras.io_utils import poll_file_object_drop

from .export_gltf import ExportGltf
from .export_mod import ExportMod
from .export_model import ExportModel
from .import_character import ImportCharacter
from .import_model import EXTENSIONS, ImportModel

_ENTRY = "RTCW / ET / Quake 3 Model (.mds, .mdc, .md3, .mdm)"
_CHARACTER = "RTCW / ET / Quake 3 Character"


class ModelFiles(bpy.types.FileHandler):
    bl_idname = "IO_FH_wolfmodel"
    bl_label = "wolfmodel"
    bl_import_operator = ImportModel.bl_idname
    bl_export_operator = ExportModel.bl_idname
    bl_file_extensions = ";".join(EXTENSIONS)

    @classmethod
    def poll_drop(cls, context: bpy.types.Context) -> bool:
        return bool(poll_file_object_drop(context))


def _import_entry(menu: bpy.types.Menu, _context: bpy.types.Context) -> None:
    menu.layout.operator(ImportModel.bl_idname, text=_ENTRY)
    menu.layout.operator(ImportCharacter.bl_idname, text=f"{_CHARACTER} (any of its files)")


def _export_entry(menu: bpy.types.Menu, _context: bpy.types.Context) -> None:
    menu.layout.operator(ExportMod.bl_idname, text="RTCW / ET / Quake 3 Mod (.pk3, folder)")
    menu.layout.operator(ExportModel.bl_idname, text=_ENTRY)
    menu.layout.operator(ExportGltf.bl_idname, text=f"{_CHARACTER} as glTF (.glb, .gltf)")


def register() -> None:
    bpy.utils.register_class(ModelFiles)
    bpy.types.TOPBAR_MT_file_import.append(_import_entry)
    bpy.types.TOPBAR_MT_file_export.append(_export_entry)


def unregister() -> None:
    bpy.types.TOPBAR_MT_file_export.remove(_export_entry)
    bpy.types.TOPBAR_MT_file_import.remove(_import_entry)
    bpy.utils.unregister_class(ModelFiles)
