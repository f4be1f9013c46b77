"""Keeping a bone at the file's distance from its parent, where the bind pose has it at another.

A bone's offset is the pose location that does this. Imported actions have it in their keys. Wherever else the location
would be zero, as in a new action or after Clear Location, the offset is put in its place.
"""

import bpy
import numpy as np
from bpy.app.handlers import persistent
from mathutils import Vector

from ..ffi.model import Model
from ..ffi.rests import usual_steps
from ..stored.rig import axes_of, imported_bones
from ..transforms import as_matrix

_SAME_LENGTH = 0.002  # This is in game units. The export takes a length this near to the file's for the file's.


def _rest_distance(bone: bpy.types.Bone) -> float:
    return float((bone.head_local - bone.parent.head_local).length) if bone.parent else 0


def find_offsets(armature: bpy.types.Armature) -> None:
    """Notes the bones that need an offset in the present rest pose."""
    for bone in armature.bones:
        stored = bone.wolfmodel
        distance = _rest_distance(bone)
        stored.needs_offset = stored.has_step and abs(distance - Vector(stored.step).length) > _SAME_LENGTH
        stored.rest_distance = distance
    armature.wolfmodel_has_offsets = any(bone.wolfmodel.needs_offset for bone in armature.bones)


def remember_lengths(armature: bpy.types.Armature, model: Model) -> None:
    steps = usual_steps(model)
    for index, bone in imported_bones(armature).items():
        bone.wolfmodel.has_step = bone.parent is not None
        bone.wolfmodel.step = steps[index]
    find_offsets(armature)


def was_given_a_length(bone: bpy.types.Bone) -> bool:
    """True if the user has moved the bone in Edit Mode. The length that it has there is then meant."""
    return bool(bone.parent is None or abs(_rest_distance(bone) - bone.wolfmodel.rest_distance) > _SAME_LENGTH)


def offset_of(bone: bpy.types.Bone) -> Vector:
    if not bone.wolfmodel.needs_offset or was_given_a_length(bone) or bone.parent.wolfmodel.index < 0:
        return Vector()
    parent_in_file = bone.parent.matrix_local @ as_matrix(axes_of([bone.parent])[0])
    return bone.matrix_local.inverted() @ (parent_in_file @ Vector(bone.wolfmodel.step))


def _supply(item: bpy.types.Object) -> None:
    bones = item.pose.bones
    locations = np.empty((len(bones), 3), np.float32)
    bones.foreach_get("location", locations.ravel())
    for index in np.flatnonzero(~locations.any(axis=1)).tolist():
        bone = bones[index]
        if bone.bone.wolfmodel.needs_offset and any(offset := offset_of(bone.bone)):
            bone.location = offset


@persistent
def supply_offsets(scene: bpy.types.Scene, _depsgraph: bpy.types.Depsgraph | None = None) -> None:
    """Blender evaluates the scene once more if this changes anything."""
    if not any(armature.wolfmodel_has_offsets for armature in bpy.data.armatures):
        return
    for item in scene.objects:
        if item.pose and item.mode != "EDIT" and item.data.wolfmodel_has_offsets:
            _supply(item)


_HANDLERS = (bpy.app.handlers.depsgraph_update_post, bpy.app.handlers.frame_change_post)


def register() -> None:
    for handlers in _HANDLERS:
        handlers.append(supply_offsets)


def unregister() -> None:
    for handlers in _HANDLERS:
        handlers.remove(supply_offsets)
