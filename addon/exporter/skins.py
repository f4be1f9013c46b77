"""The .skin file that gives each surface what the viewport shows on it."""

from collections.abc import Iterator

import bpy

from ..ffi.game import skin_text
from ..ffi.model import Model
from ..scene.materials import has_imported_shader, image_game_path, images_of, shader_name
from ..stored.names import name_in_file


def _shader_shown(material: bpy.types.Material, warnings: list[str]) -> str:
    look, images = material.wolfmodel_look, images_of(material)
    if not has_imported_shader(material):
        return shader_name(material)
    paths = [image_game_path(image) for image in images]
    if not images or (look.image_path and look.image_path in paths):
        return str(look.shader or shader_name(material))
    if not any(paths):
        warnings.append(f"{images[0].name} lies in no game folder, so no skin can name it; save it into one")
    return next(filter(None, paths), str(look.shader))


def _materials_for(model: bpy.types.Collection, surface: str, shader: str) -> Iterator[bpy.types.Material]:
    """Those that an exported surface can have come from: its namesakes', else any with its shader."""
    meshes = [item for item in model.all_objects if item.type == "MESH"]
    for item in [item for item in meshes if name_in_file(item) == surface] or meshes:
        materials = (slot.material for slot in item.material_slots if slot.material)
        yield from (material for material in materials if shader_name(material) == shader)


def edited_skin(model: bpy.types.Collection, exported: Model, warnings: list[str]) -> bytes:
    """The imported .skin, changed only for surfaces that are new or show something else now."""
    stored, changes = model.wolfmodel_part, dict[str, str]()
    for name, shader in zip(exported.surface_names, exported.shaders, strict=True):
        shown = [_shader_shown(material, warnings) for material in _materials_for(model, name, shader)] or [shader]
        is_unchanged = any(old.name == name and old.shader in shown for old in stored.surfaces)
        if shown[0] and not (is_unchanged and stored.skin_text):
            changes.setdefault(name, shown[0])
    original = bytes.fromhex(stored.skin_text)
    return skin_text(changes, exported.format, original) if changes else original
