"""Putting a model on a tag."""

from collections.abc import Iterable

import bpy

from ..ffi.library import ModelError
from ..stored.names import is_tag
from .characters import character_of, origin_of
from .models import model_of


def roots_of(objects: Iterable[bpy.types.Object]) -> list[bpy.types.Object]:
    members = list(objects)
    return [item for item in members if item.parent not in members]


def hang(objects: Iterable[bpy.types.Object], carrier: bpy.types.Object | None) -> None:
    """The model's origin goes on the carrier, as in the game."""
    for item in roots_of(objects):
        item.parent, item.parent_type = carrier, "OBJECT"
        item.matrix_parent_inverse.identity()


def _moved_with(item: bpy.types.Object) -> list[bpy.types.Object]:
    """Its whole model. A character's first part stands for the character, which keeps its scale that way."""
    model = model_of([item])
    if model is None:
        return [item]
    origin = origin_of(character_of(model))
    is_first_part = origin is not None and any(member.parent == origin for member in model.objects)
    return [origin] if is_first_part else list(model.objects)


def _require_no_loop(tag: bpy.types.Object, objects: set[bpy.types.Object]) -> None:
    carrier = tag
    while carrier and carrier not in objects:
        carrier = carrier.parent
    if carrier:
        raise ModelError(f"{tag.name} is itself carried by what you are attaching; choose a tag of another model")


def attach(tag: bpy.types.Object, chosen: Iterable[bpy.types.Object]) -> None:
    objects = {member for item in chosen for member in _moved_with(item)}
    if not objects:
        raise ModelError(f"there is nothing to put on {tag.name}; select a model, then the tag")
    _require_no_loop(tag, objects)
    hang(objects, tag)


def selected_tag(context: bpy.types.Context) -> bpy.types.Object:
    """The active object, as for parenting; else the only tag selected."""
    active, tags = context.view_layer.objects.active, list(filter(is_tag, context.selected_objects))
    if active in tags:
        return active
    if len(tags) != 1:
        raise ModelError("no one tag is chosen; select a model, then the tag to put it on")
    return tags[0]
