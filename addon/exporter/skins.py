"""The .skin file that gives each surface what the viewport shows on it."""

from itertools import filterfalse
from typing import NamedTuple

import bpy

from ..ffi.game import skin_key, skin_text
from ..ffi.library import ModelError
from ..ffi.model import Model
from ..scene.characters import objects_of
from ..scene.materials import shader_shown, slot_materials, slot_shaders
from ..stored.tags import is_tag_triangle
from .meshes import with_modifiers
from .textures import Textures, surface_name


class _Slot(NamedTuple):
    item: bpy.types.Object
    object_name: str
    imported_name: str  # The material was imported for the surface of this name.
    shader: str
    shown: str


def _slots(model: bpy.types.Collection, textures: Textures | None) -> list[_Slot]:
    names = dict(enumerate(surface.name for surface in model.wolfmodel_part.surfaces))
    slots = []
    worn = textures.worn if textures else {}
    for item in filterfalse(is_tag_triangle, objects_of(model)):
        name = surface_name(item, textures)
        materials = slot_materials(with_modifiers(item))
        stand_ins = [worn.get((item.name_full, slot), "") for slot in range(len(materials))]
        shaders = slot_shaders(item, materials, stand_ins)
        for material, stand_in, shader in zip(materials, stand_ins, shaders, strict=True):
            if material:
                imported_name = names.get(material.wolfmodel_look.surface, "")
                slots.append(_Slot(item, name, imported_name, shader, stand_in or shader_shown(material)))
    return slots


def _shown_on(surface: str, shader: str, slots: list[_Slot]) -> list[str]:
    """Returns what the slots show that an exported surface can have come from."""
    slots = [slot for slot in slots if slot.shader == shader]
    object_name = surface.rpartition("-")[0]  # An object's further surfaces are NAME-2, NAME-3 and so on.
    named = [slot for slot in slots if slot.object_name == surface]
    slots = named or [slot for slot in slots if slot.object_name == object_name] or slots
    # Only the slots of one object that name no shader can differ in what they show.
    if not shader and len({slot.item for slot in slots}) == 1:
        slots = [slot for slot in slots if slot.imported_name == surface] or slots
    return list(dict.fromkeys(slot.shown for slot in slots)) or [shader]


def _shown_by_surface(model: bpy.types.Collection, exported: Model, textures: Textures | None) -> dict[str, list[str]]:
    slots = _slots(model, textures)
    shown: dict[str, list[str]] = {}
    for name, shader in zip(exported.surface_names, exported.shaders, strict=True):
        shown.setdefault(name, []).extend(filter(None, _shown_on(name, shader, slots)))
    return {name: list(dict.fromkeys(shaders)) for name, shaders in shown.items() if shaders}


def skin_changes(
    model: bpy.types.Collection, exported: Model, warnings: list[str], textures: Textures | None
) -> dict[str, str]:
    """Returns the shader of each surface that is new, or that shows something other than the imported skin says."""
    stored = model.wolfmodel_part
    imported = {(surface.name, surface.shader) for surface in stored.surfaces} if stored.skin_text else set()
    changes = {}
    for name, shown in _shown_by_surface(model, exported, textures).items():
        new = [shader for shader in shown if (name, shader) not in imported]
        if new and len(shown) > 1:
            warnings.append(
                f'several surfaces of {model.name} are named "{name}" and show different textures, but a skin gives '
                "them all the same one; rename one of the objects"
            )
        if len(new) == len(shown):
            changes[name] = new[0]
    return changes


def edited_skin(model: bpy.types.Collection, exported: Model, warnings: list[str], textures: Textures | None) -> bytes:
    """Returns the imported .skin, changed only for surfaces that are new or now show something else."""
    stored = model.wolfmodel_part
    changes = skin_changes(model, exported, warnings, textures)
    keys = {skin_key(name, exported.format) for name in changes}
    neighbours = {
        surface.name: surface.shader
        for surface in stored.surfaces
        if surface.shader and surface.name in exported.surface_names
        if skin_key(surface.name, exported.format) in keys
    }
    try:
        return skin_text(neighbours | changes, exported.format, bytes.fromhex(stored.skin_text))
    except ModelError as error:
        raise ModelError(f"{stored.skin_path}: {error}") from error
