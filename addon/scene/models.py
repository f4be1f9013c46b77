"""Finding the collection that stands for a model."""

from collections import Counter
from collections.abc import Iterable

import bpy

from .actions import active_take


def is_model(collection: bpy.types.Collection) -> bool:
    return bool(collection.wolfmodel.version)


def _models_holding(item: bpy.types.Object) -> list[bpy.types.Collection]:
    """An object that is linked into several models belongs to the one that it was imported with."""
    models = [collection for collection in item.users_collection if is_model(collection)]
    if not models:
        parts = (collection for collection in bpy.data.collections if collection.wolfmodel_part.place)
        return [part for part in parts if part.children and item in set(part.all_objects)]
    imported = [model for model in models if model.wolfmodel.source]
    own = [model for model in imported if model.wolfmodel.source == item.wolfmodel.source]
    return own or imported or models


def model_of(objects: Iterable[bpy.types.Object]) -> bpy.types.Collection | None:
    """Returns the model that most of the objects belong to."""
    counts = Counter(model for item in objects for model in _models_holding(item))
    return counts.most_common(1)[0][0] if counts else None


def active_model(context: bpy.types.Context) -> bpy.types.Collection:
    """Returns the active object's model, or else the active collection, which may not be a model yet."""
    active = context.view_layer.objects.active
    return (active and active.select_get() and model_of([active])) or context.collection


def keyed_frames(action: bpy.types.Action) -> range:
    first, last = action.curve_frame_range
    return range(round(first), round(last) + 1)


def remembered_frames(model: bpy.types.Collection | None) -> range | None:
    if model is None or not model.wolfmodel.use_frame_range:
        return None
    for take in filter(None, map(active_take, model.objects)):
        if take.action.wolfmodel.source:  # A further MDX is active, and has a length of its own.
            return keyed_frames(take.action)
    return range(model.wolfmodel.frame_start, model.wolfmodel.frame_end + 1)


def activate(context: bpy.types.Context, collection: bpy.types.Collection) -> None:
    layers = [context.view_layer.layer_collection]
    for layer in layers:
        if layer.collection == collection:
            context.view_layer.active_layer_collection = layer
            return
        layers.extend(layer.children)
