"""Changing the scene for a while, and putting it back afterwards. Each change adds its reverse to an `undo` stack."""

from collections.abc import Iterable, Sequence
from contextlib import ExitStack
from typing import Any

import bpy

from .models import activate


def set_for_now(undo: ExitStack, owner: Any, name: str, value: Any) -> None:
    if getattr(owner, name) != value:
        undo.callback(setattr, owner, name, getattr(owner, name))
        setattr(owner, name, value)


def unstretch_time(scene: bpy.types.Scene, undo: ExitStack) -> None:
    """With Time Stretching, a frame of the scene is another frame of each action."""
    set_for_now(undo, scene.render, "frame_map_new", scene.render.frame_map_old)


def leave_edit_mode(context: bpy.types.Context, undo: ExitStack) -> None:
    """An edit reaches the mesh, and its other shape keys, only when Edit Mode is left."""
    active = context.view_layer.objects.active
    if active and active.mode not in {"OBJECT", "POSE"}:
        undo.callback(bpy.ops.object.mode_set, mode=active.mode)
        bpy.ops.object.mode_set(mode="OBJECT")


def reveal(context: bpy.types.Context, objects: Iterable[bpy.types.Object], undo: ExitStack) -> None:
    """Makes the objects visible. Blender does not evaluate a disabled object, and answers with what it last had."""
    hidden = [item for item in dict.fromkeys(objects) if not item.visible_get()]
    if not hidden:
        return
    stage = bpy.data.collections.new("wolfmodel export")  # This gets round disabled and excluded collections.
    undo.callback(bpy.data.collections.remove, stage)
    context.scene.collection.children.link(stage)
    for item in hidden:
        stage.objects.link(item)
        set_for_now(undo, item, "hide_viewport", False)
    context.view_layer.update()
    for item in hidden:
        if item.hide_get():
            undo.callback(item.hide_set, True)
            item.hide_set(False)


def _reactivate(context: bpy.types.Context, collection: bpy.types.Collection) -> None:
    if context.view_layer.active_layer_collection.collection != collection:
        activate(context, collection)


def disable(context: bpy.types.Context, collections: Sequence[bpy.types.Collection], undo: ExitStack) -> None:
    """Spares Blender animating these collections. It still evaluates those of their objects that others depend on."""
    if not collections:
        return
    # Disabling a collection deselects its objects, and makes another collection the active one.
    view_layer = context.view_layer
    undo.callback(_reactivate, context, view_layer.active_layer_collection.collection)
    for item in view_layer.objects.selected:
        undo.callback(item.select_set, True)
    undo.callback(view_layer.update)
    for collection in collections:
        if collection.is_editable and not collection.users_dupli_group:
            set_for_now(undo, collection, "hide_viewport", True)
    view_layer.update()
