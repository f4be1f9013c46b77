"""Finding the collection that stands for a model."""

from collections import Counter
from collections.abc import Iterable

import bpy


def is_model(collection: bpy.types.Collection) -> bool:
    return bool(collection.wolfmodel.version)


def models_in(scene: bpy.types.Scene) -> list[bpy.types.Collection]:
    return [collection for collection in scene.collection.children_recursive if is_model(collection)]


def model_of(objects: Iterable[bpy.types.Object]) -> bpy.types.Collection | None:
    """The model that most of these belong to."""
    counts = Counter(collection for item in objects for collection in item.users_collection if is_model(collection))
    return counts.most_common(1)[0][0] if counts else None


def active_model(context: bpy.types.Context) -> bpy.types.Collection:
    """The active object's model, else the active collection, which may be yet to become one."""
    active = context.view_layer.objects.active
    return (active and active.select_get() and model_of([active])) or context.collection


def remembered_frames(model: bpy.types.Collection | None) -> range | None:
    if model is None or not model.wolfmodel.use_frame_range:
        return None
    for item in model.objects:
        action = item.animation_data.action if item.animation_data else None
        if action and action.wolfmodel.source:  # a further MDX is playing, which has its own length
            return range(round(action.curve_frame_range[0]), round(action.curve_frame_range[1]) + 1)
    return range(model.wolfmodel.frame_start, model.wolfmodel.frame_end + 1)


def activate(context: bpy.types.Context, collection: bpy.types.Collection) -> None:
    layers = [context.view_layer.layer_collection]
    for layer in layers:
        if layer.collection == collection:
            context.view_layer.active_layer_collection = layer
            return
        layers.extend(layer.children)
