"""Carry Edit Through Frames."""

from contextlib import ExitStack

import bpy
import numpy as np

from ..exporter.meshes import read_array, read_marks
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


def _carry(item: bpy.types.Object, source: Import) -> tuple[int, int]:
    mesh, keys, marks = item.data, _frame_keys(item, source.model.frame_count), read_marks(item.data)
    if marks is None:
        raise ModelError(f"{item.name} no longer has its imported vertices; export the model, and import that")
    positions = np.stack([read_array(key.points, "co", np.float32, 3) for key in keys])
    likely_frame = keys.index(item.active_shape_key) if item.active_shape_key in keys else 0
    frame, count = source.carry_edit(marks, read_array(mesh.edges, "vertices", np.uint32, 2), positions, likely_frame)
    for key, carried in ((mesh.shape_keys.reference_key, positions[0]), *zip(keys, positions, strict=True)):
        key.points.foreach_set("co", carried)
    mesh.vertices.foreach_set("co", positions[0])
    mesh.update()
    return frame, count


def _has_frames(item: bpy.types.Object | None) -> bool:
    return bool(item and item.type == "MESH" and item.wolfmodel.source and item.data.shape_keys)


class CarryEdit(bpy.types.Operator):
    """Take the reshaping of one frame of the selected meshes to all their frames, turning with the surface"""

    bl_idname = "wolfmodel.carry_edit"
    bl_label = "Carry Edit Through Frames"
    bl_options = {"REGISTER", "UNDO"}

    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:
        cls.poll_message_set("Select a mesh of an animated MD3 or MDC that was imported")
        return _has_frames(context.view_layer.objects.active)

    def execute(self, context: bpy.types.Context) -> set[str]:
        objects, carried = context.view_layer.objects, False
        with ExitStack() as undo:
            leave_edit_mode(context, undo)
            for item in filter(_has_frames, dict.fromkeys((objects.active, *objects.selected))):
                try:
                    with open_source(item.wolfmodel.source) as source:
                        frame, count = _carry(item, source) if source else (0, 0)
                except ModelError as error:
                    self.report({"ERROR"}, str(error))
                    return {"FINISHED"} if carried else {"CANCELLED"}
                if count:
                    self.report({"INFO"}, f"Carried {count} of the vertices of {item.name} from frame {frame}")
                    carried = True
        if not carried:
            self.report({"WARNING"}, "Nothing was carried: the active shape key is as it was imported")
        return {"FINISHED"}


register, unregister = bpy.utils.register_classes_factory((CarryEdit,))
