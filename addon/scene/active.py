"""The character and the part that the user is working on."""

import bpy

from ..ffi.library import ModelError
from .characters import armature_in, character_of, current_parts, frames_of
from .models import active_model, is_model, model_of

_HALVES = {"legs", "torso"}


def _character_around(item: bpy.types.Object) -> bpy.types.Collection | None:
    characters = (collection for collection in bpy.data.collections if collection.wolfmodel_figure.is_character)
    return next((each for each in characters if item in {each.wolfmodel_figure.origin, *each.all_objects}), None)


def character_holding(item: bpy.types.Object) -> bpy.types.Collection | None:
    """A model on its own counts as a character."""
    model = model_of([item])
    return character_of(model) if model else _character_around(item)


def _active_collection(context: bpy.types.Context) -> bpy.types.Collection:
    """An object that is in a character but in none of its parts, such as its origin, stands for the character."""
    model = active_model(context)
    item = context.view_layer.objects.active
    if not (item and item.select_get()) or (is_model(model) and item in set(model.all_objects)):
        return model
    return _character_around(item) or model


def active_character(context: bpy.types.Context) -> bpy.types.Collection:
    return character_of(_active_collection(context))


def active_part(context: bpy.types.Context) -> bpy.types.Collection:
    """If a character as a whole is active, this is its first part."""
    collection = _active_collection(context)
    return next(iter(current_parts(collection).values()), collection)


def active_armature(context: bpy.types.Context) -> bpy.types.Object | None:
    """Returns the active armature, or that of the active mesh, or else that of the active character."""
    item = context.view_layer.objects.active
    own = item and (item if item.type == "ARMATURE" else item.find_armature())
    parts = current_parts(active_character(context)).values()
    return own or next(filter(None, map(armature_in, parts)), None)


def has_clips_of_its_own(character: bpy.types.Collection, part: bpy.types.Collection) -> bool:
    """True if the part has a clip list of its own, as an Enemy Territory head does."""
    return any(clip.group == "head" and frames_of(clip, part) for clip in character.wolfmodel_figure.clips)


def part_with_clips(character: bpy.types.Collection, active: bpy.types.Collection) -> bpy.types.Collection:
    """Returns the active part if a clip list counts its frames, and otherwise the first part."""
    is_listed = active.wolfmodel_part.role in _HALVES or has_clips_of_its_own(character, active)
    return active if is_listed else next(iter(current_parts(character).values()), active)


def require_first_part(character: bpy.types.Collection) -> None:
    """The clip list counts the frames of the first part, and no other part can stand in for it."""
    links = character.wolfmodel_figure.parts
    if links and not (links[0].collection or links[0].is_spare):
        raise ModelError(f"the collection of {links[0].path} was deleted, and the clips are in that part; undo that")


def clip_group(character: bpy.types.Collection, part: bpy.types.Collection) -> str:
    """Returns the `group` of a clip that moves this part alone."""
    if has_clips_of_its_own(character, part):
        return "head"
    return str(part.wolfmodel_part.role) if part.wolfmodel_part.role in _HALVES else "both"
