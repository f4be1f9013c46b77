"""Putting a model on a tag."""

from collections.abc import Iterable

import bpy

from ..ffi.library import ModelError
from ..stored.names import is_tag, name_in_file
from .characters import character_of, objects_of, require_local, set_tag, tag_of
from .models import model_of


def hang(objects: Iterable[bpy.types.Object], carrier: bpy.types.Object | None) -> None:
    """Puts the origin of a model on the carrier, as the game does."""
    members = set(objects)
    for item in [item for item in members if item.parent not in members]:
        item.parent = carrier
        item.parent_type = "OBJECT"
        item.matrix_parent_inverse.identity()


def _require_no_loop(tag: bpy.types.Object, objects: set[bpy.types.Object]) -> None:
    carrier = tag
    while carrier and carrier not in objects:
        carrier = carrier.parent
    if carrier:
        raise ModelError(f"{tag.name} is itself carried by what you are attaching; choose a tag of another model")


def _remember_tag(model: bpy.types.Collection, tag: bpy.types.Object) -> None:
    """The game has a fixed tag for an imported part. An export needs that name, to warn if the part is elsewhere."""
    stored = model.wolfmodel_part
    if not (stored.place and stored.imported_path and stored.tag_name):
        set_tag(model, tag)
        return
    old = tag_of(model)
    is_namesake = old and name_in_file(tag) == stored.tag_name and model_of([tag]) != model_of([old])
    if not is_namesake:  # A body and its head both have a tag_mouth, and the name could not tell them apart.
        stored.tag = tag


def attach(tag: bpy.types.Object, chosen: Iterable[bpy.types.Object]) -> None:
    """Moves the whole model of each chosen object. The first part of a character moves the whole character."""
    objects: set[bpy.types.Object] = set()
    models: set[bpy.types.Collection] = set()
    for item in chosen:
        model = model_of([item])
        if model is None:
            objects.add(item)
            continue
        require_local(model)
        origin = character_of(model).wolfmodel_figure.origin
        if origin and model.wolfmodel_part.tag == origin:
            objects.add(origin)
        else:
            objects.update(objects_of(model))
            models.add(model)
    if not objects:
        raise ModelError(f"there is nothing to put on {tag.name}; select a model, then the tag")
    _require_no_loop(tag, objects)
    hang(objects, tag)
    for model in models:
        _remember_tag(model, tag)


def selected_tag(context: bpy.types.Context) -> bpy.types.Object:
    """Returns the active object if it is a tag, as parenting would use it, or else the only selected tag."""
    active = context.view_layer.objects.active
    tags = list(filter(is_tag, context.selected_objects))
    if active in tags:
        return active
    if len(tags) != 1:
        raise ModelError("no one tag is chosen; select a model, then the tag to put it on")
    return tags[0]
