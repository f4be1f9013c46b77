"""Making a scene fit to be sampled, and putting it back afterwards."""

from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from typing import Any

import bpy


def set_for_now(undo: ExitStack, owner: Any, name: str, value: Any) -> None:
    if getattr(owner, name) != value:
        undo.callback(setattr, owner, name, getattr(owner, name))
        setattr(owner, name, value)


def leave_edit_mode(context: bpy.types.Context, undo: ExitStack) -> None:
    """An edit reaches the mesh, and its other shape keys, only on the way out."""
    active = context.view_layer.objects.active
    if active and active.mode not in {"OBJECT", "POSE"}:
        undo.callback(bpy.ops.object.mode_set, mode=active.mode)
        bpy.ops.object.mode_set(mode="OBJECT")


def reveal(context: bpy.types.Context, hidden: Sequence[bpy.types.Object], undo: ExitStack) -> None:
    """Blender does not evaluate what is disabled, and answers with whatever it last had."""
    stage = bpy.data.collections.new("wolfmodel export")  # gets round disabled and excluded collections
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


@contextmanager
def ready_to_sample(context: bpy.types.Context, objects: Sequence[bpy.types.Object]) -> Iterator[None]:
    scene = context.scene
    with ExitStack() as undo:
        leave_edit_mode(context, undo)
        undo.callback(scene.frame_set, scene.frame_current, subframe=scene.frame_subframe)
        if hidden := [item for item in objects if not item.visible_get()]:
            reveal(context, hidden, undo)
        yield
