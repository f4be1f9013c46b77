"""Entering Edit Mode on one armature, whatever the user has hidden, selected or made active."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager

import bpy

from .state import reveal, set_for_now


@contextmanager
def editing_bones(context: bpy.types.Context, armature: bpy.types.Object) -> Iterator[None]:
    objects = context.view_layer.objects
    with ExitStack() as undo:
        if objects.active and objects.active.mode != "OBJECT":
            undo.callback(bpy.ops.object.mode_set, mode=objects.active.mode)
            bpy.ops.object.mode_set(mode="OBJECT")
        reveal(context, [armature], undo)
        for item in context.selected_objects:  # Other selected armatures would enter Edit Mode too.
            item.select_set(False)
            undo.callback(item.select_set, True)
        undo.callback(setattr, objects, "active", objects.active)
        objects.active = armature
        set_for_now(undo, armature.data, "use_mirror_x", False)
        bpy.ops.object.mode_set(mode="EDIT")
        undo.callback(bpy.ops.object.mode_set, mode="OBJECT")
        yield
