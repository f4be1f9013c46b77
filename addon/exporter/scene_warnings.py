"""Warnings of scenes that will not export as their maker probably expects."""

from collections.abc import Iterator
from contextlib import contextmanager

import bpy
import numpy as np

from ..scene.tracks import edited_splits, owners_in, playing_action
from ..stored.names import is_tag
from ..stored.rig import rolled_since
from .job import ExportJob
from .objects import NOT_POLYGONS


def warn_of_keys_outside(job: ExportJob, frames: range) -> None:
    for item in job.objects:
        for owner in (item, item.parent, getattr(item.data, "shape_keys", None)):
            action = owner.animation_data.action if owner and owner.animation_data else None
            is_foreign = owner == item.parent and owner and is_tag(owner)
            if action and not is_foreign and action.curve_frame_range[1] > frames[-1]:
                name = owner.name if isinstance(owner, bpy.types.Object) else item.name
                job.warn(
                    f"{name} has keys after frame {frames[-1]}, where the model's range ends; to export them, "
                    "widen the model's range in the wolfmodel panel, or choose Frames when exporting"
                )
                return


def warn_of_rolls(job: ExportJob, armature: bpy.types.Object) -> None:
    """Keys are relative to a bone's own axes, and Blender does not mend them when those turn."""
    action = armature.animation_data.action if armature.animation_data else None
    if action is None or not (action == armature.wolfmodel_own_action or action.wolfmodel.source):
        return
    if bones := rolled_since(action, armature.data):
        named = f'bone "{bones[0].name}"' + (f", like {len(bones) - 1} more," if bones[1:] else "")
        job.warn(
            f'{named} was rolled after the action "{action.name}" was imported, which twists its motion and turns its '
            "tags; undo the roll, or import the animation again as an MDX"
        )


def warn_of_clips_left_out(job: ExportJob) -> None:
    """For an export of the model's own timeline. Call it while the clips still play."""
    for owner in owners_in(job.objects):
        edited, playing = edited_splits(owner), playing_action(owner)
        for action in edited:
            job.warn(f'the edits to the split action "{action.name}" were not written; Export Clips writes those')
        if playing and playing not in edited:
            job.warn(
                f'the action "{playing.name}" is playing, but the whole timeline was written; Export Clips writes clips'
            )


def warn_of_objects(job: ExportJob) -> None:
    for item in job.objects:
        if item.type in NOT_POLYGONS and not item.modifiers:
            job.warn(f"{item.name} is not made of polygons, and was left out; convert it to a mesh")
        elif item.type == "MESH" and not (item.visible_get() or item.wolfmodel_is_concealed):
            job.warn(f"{item.name} is hidden, but was exported with its collection; to leave it out, move it elsewhere")


@contextmanager
def watch_for_unkeyed_moves(context: bpy.types.Context, job: ExportJob) -> Iterator[None]:
    """Moving a keyed object lasts only until the frame changes, as it does in an export."""
    context.view_layer.update()
    keyed = [item for item in job.objects if item.animation_data and item.animation_data.action]
    places = [np.array(item.matrix_basis) for item in keyed]
    yield
    context.view_layer.update()
    moved = [
        item.name
        for item, then in zip(keyed, places, strict=True)
        if not np.allclose(item.matrix_basis, then, atol=1e-3)
    ]
    if moved:
        job.warn(
            f"the keys of {', '.join(moved)} undid a move that was not keyed; to move or scale a whole animated model, "
            "parent it to an empty and move that"
        )
