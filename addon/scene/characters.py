"""Finding characters and their parts in the scene, and hiding what the game does not show."""

from collections.abc import Iterable
from contextlib import suppress

import bpy

from .models import active_model


def all_parts(character: bpy.types.Collection) -> list[bpy.types.Collection]:
    if not character.wolfmodel_figure.is_character:
        return [character]
    return [child for child in character.children if child.wolfmodel_part.place]


def current_parts(character: bpy.types.Collection) -> dict[str, bpy.types.Collection]:
    """Those of the current skin, by place. Where a part has been duplicated, the first counts."""
    parts: dict[str, bpy.types.Collection] = {}
    for part in all_parts(character):
        if not part.wolfmodel_part.is_spare:
            parts.setdefault(part.wolfmodel_part.place, part)
    return parts


def character_of(model: bpy.types.Collection) -> bpy.types.Collection:
    characters = (collection for collection in bpy.data.collections if collection.wolfmodel_figure.is_character)
    return next((character for character in characters if model in all_parts(character)), model)


def origin_of(character: bpy.types.Collection) -> bpy.types.Object | None:
    """The empty that carries a whole character."""
    return next((item for item in character.objects if item.wolfmodel.is_origin), None)


def _active_collection(context: bpy.types.Context) -> bpy.types.Collection:
    """A character's origin is in no model, and stands for the character."""
    item = context.view_layer.objects.active
    holders = item.users_collection if item and item.select_get() else ()
    return next((each for each in holders if each.wolfmodel_figure.is_character), active_model(context))


def active_character(context: bpy.types.Context) -> bpy.types.Collection:
    return character_of(_active_collection(context))


def active_part(context: bpy.types.Context) -> bpy.types.Collection:
    """Of a character as a whole, the first."""
    collection = _active_collection(context)
    return next(iter(current_parts(collection).values()), collection)


def hide_as_in_game(context: bpy.types.Context, objects: Iterable[bpy.types.Object], concealed: bool) -> None:
    """With the eye, which leaves them evaluated. What the user hid is left alone."""
    for item in objects:
        if item.wolfmodel_is_concealed != concealed:
            item.wolfmodel_is_concealed = item.hide_render = concealed
            with suppress(RuntimeError):  # its collection is excluded from the view layer
                item.hide_set(concealed, view_layer=context.view_layer)


def armature_in(model: bpy.types.Collection) -> bpy.types.Object | None:
    return next((item for item in model.objects if item.type == "ARMATURE"), None)
