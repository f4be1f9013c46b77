"""The operator that takes an edit of one frame to all the frames of a mesh."""

from contextlib import ExitStack

import bpy
import numpy as np

from ..exporter.meshes import read_array, read_marks
from ..ffi.arguments import Floats
from ..ffi.editing import Import
from ..ffi.library import ModelError
from ..importer.shape_keys import key_name
from ..scene.state import leave_edit_mode
from ..stored.source import open_source


def _frame_keys(item: bpy.types.Object, frame_count: int) -> list[bpy.types.ShapeKey]:
    keys = {key.name: key for key in item.data.shape_keys.key_blocks}
    try:
        return [keys[key_name(frame)] for frame in range(frame_count)]
    except KeyError as missing:
        raise ModelError(
            f"{item.name} has lost its shape key {missing}; export the model, import that, and edit it again"
        ) from missing


def _points(key: bpy.types.ShapeKey) -> Floats:
    return read_array(key.points, "co", np.float32, 3)


def _followed_key(key: bpy.types.ShapeKey, moves: dict[str, Floats]) -> str | None:
    """The name of the first moved key that this one is relative to, directly or through other keys."""
    seen = set()
    while key.name not in seen:
        seen.add(key.name)
        key = key.relative_key
        if key.name in moves:
            return key.name
    return None


def _write_frames(mesh: bpy.types.Mesh, keys: list[bpy.types.ShapeKey], positions: Floats) -> None:
    """The user's own keys move with the keys that they are relative to, or they would undo the edit."""
    shapes = {key.name: shape for key, shape in zip(keys, positions, strict=True)}
    shapes[mesh.shape_keys.reference_key.name] = positions[0]
    all_keys = mesh.shape_keys.key_blocks
    moves = {key.name: shapes[key.name] - _points(key) for key in all_keys if key.name in shapes}
    for key in all_keys:
        if key.name in shapes:
            key.points.foreach_set("co", shapes[key.name])
        elif mesh.shape_keys.use_relative and (followed := _followed_key(key, moves)):
            key.points.foreach_set("co", _points(key) + moves[followed])
    mesh.vertices.foreach_set("co", positions[0])
    mesh.update()


def _carry(item: bpy.types.Object, source: Import) -> str | None:
    """Returns a sentence that says what was carried, if anything was."""
    mesh = item.data
    keys = _frame_keys(item, source.model.frame_count)
    marks = read_marks(mesh)
    if marks is None:
        raise ModelError(f"{item.name} no longer has its imported vertices; export the model, and import that")
    positions = np.stack([_points(key) for key in keys])
    edges = read_array(mesh.edges, "vertices", np.uint32, 2)
    likely_frame = keys.index(item.active_shape_key) if item.active_shape_key in keys else 0
    frame, count = source.carry_edit(marks, edges, positions, likely_frame)
    if not count:
        return None
    _write_frames(mesh, keys, positions)
    summary = f"Carried {count} of the vertices of {item.name} from frame {frame}"
    # A second pass, whose result is thrown away, finds any other frame that still has an edit of its own.
    other_frame, _ = source.carry_edit(marks, edges, positions, frame)
    if other_frame != frame:
        summary += f". Frame {other_frame} keeps an edit of its own; run this again to carry that too"
    return summary


def _has_frames(item: bpy.types.Object | None) -> bool:
    return bool(item and item.type == "MESH" and item.wolfmodel.source and item.data.shape_keys)


class CarryEdit(bpy.types.Operator):
    """Copy the change that you made in one frame to every frame of the selected meshes, so that it follows them"""

    bl_idname = "wolfmodel.carry_edit"
    bl_label = "Carry Edit Through Frames"
    bl_options = {"REGISTER", "UNDO"}

    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:
        cls.poll_message_set("Select a mesh of an animated MD3 or MDC that was imported")
        return _has_frames(context.view_layer.objects.active)

    def execute(self, context: bpy.types.Context) -> set[str]:
        objects = context.view_layer.objects
        carried = False
        with ExitStack() as undo:
            leave_edit_mode(context, undo)
            for item in filter(_has_frames, dict.fromkeys((objects.active, *objects.selected))):
                try:
                    with open_source(item.wolfmodel.source) as source:
                        summary = _carry(item, source) if source else None
                except ModelError as error:
                    self.report({"ERROR"}, str(error))
                    return {"FINISHED"} if carried else {"CANCELLED"}
                if summary:
                    self.report({"INFO"}, summary)
                    carried = True
        if not carried:
            self.report({"WARNING"}, "Nothing was carried: the active shape key is as it was imported")
        return {"FINISHED"}


register, unregister = bpy.utils.register_classes_factory((CarryEdit,))
