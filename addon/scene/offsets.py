"""Keeping each bone at the file's distance from its parent, which is the only one that the game can play.

The bind pose may have a bone at another distance. Its offset is the pose location that corrects this. Imported actions
have it in their keys, and it is put wherever else the location would be zero, as in a new action.

In the T pose every distance is right, but the location keys of another character's action were made for other lengths.
So such an armature keeps its lengths: a location may move a bone only round its parent.
"""

from collections.abc import Callable

import bpy
import numpy as np
from bpy.app.handlers import persistent
from mathutils import Vector

from ..ffi.arguments import Floats
from ..ffi.model import Model
from ..ffi.rests import usual_steps
from ..stored.rig import axes_of, imported_bones, parent_in_file
from ..transforms import as_matrix

# These are in game units. The export takes a length that is within them for the file's.
_SAME_LENGTH = 0.002
_LEAST_STRAY = 0.005  # Rounding makes imported keys stray by less.

_Locations = Callable[[bpy.types.Bone], Floats]  # It gives a bone's location in each of some frames.


def _rest_distance(bone: bpy.types.Bone) -> float:
    parent = parent_in_file(bone)
    return float((bone.head_local - parent.head_local).length) if parent else 0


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
        bone.wolfmodel.has_step = bool(bone.parent and parent_in_file(bone))
        bone.wolfmodel.step = steps[index]
    find_offsets(armature)


def _lengths_of(bone: bpy.types.Bone) -> list[float]:
    return [Vector(bone.wolfmodel.step).length, *(other.length for other in bone.wolfmodel.other_lengths)]


def allow_lengths(armature: bpy.types.Armature, mdx: Model) -> None:
    """Each MDX has lengths of its own, and those of Enemy Territory's thighs differ by 2 units."""
    steps = usual_steps(mdx)
    for index, bone in imported_bones(armature).items():
        length = Vector(steps[index]).length
        if all(abs(length - known) > _SAME_LENGTH for known in _lengths_of(bone)):
            bone.wolfmodel.other_lengths.add().length = length


def was_given_a_length(bone: bpy.types.Bone) -> bool:
    """True if the user has moved the bone in Edit Mode. The length that it has there is then meant."""
    return bool(not parent_in_file(bone) or abs(_rest_distance(bone) - bone.wolfmodel.rest_distance) > _SAME_LENGTH)


def offset_of(bone: bpy.types.Bone) -> Vector:
    parent = parent_in_file(bone)
    if not (bone.wolfmodel.needs_offset and parent) or was_given_a_length(bone) or parent.wolfmodel.index < 0:
        return Vector()
    parents_axes = parent.matrix_local @ as_matrix(axes_of([parent])[0])
    return bone.matrix_local.inverted() @ (parents_axes @ Vector(bone.wolfmodel.step))


def _pivots(bone: bpy.types.Bone, parent: bpy.types.Bone, locations_of: _Locations) -> Floats:
    """Returns the locations that would put a bone on its parent in the file, which in Blender may be its sibling."""
    to_bone = bone.matrix_local.inverted() @ parent.matrix_local
    at_rest = np.array([to_bone.translation], np.float32)
    if parent == bone.parent:
        return at_rest
    return at_rest + locations_of(parent) @ np.array(to_bone.to_3x3(), np.float32).T


def _at_true_distance(bone: bpy.types.Bone, locations: Floats, pivots: Floats) -> Floats:
    lengths = np.array(_lengths_of(bone), np.float32)
    distances = np.linalg.norm(locations - pivots, axis=1, keepdims=True)
    nearest = pivots + (locations - pivots) * (lengths[0] / np.maximum(distances, _SAME_LENGTH))
    strays = (np.abs(distances - lengths) > _LEAST_STRAY).all(axis=1, keepdims=True)
    return np.where(strays & (distances > _SAME_LENGTH), nearest, locations)


def corrected(bone: bpy.types.Bone, locations: Floats, locations_of: _Locations) -> Floats:
    """Returns what the viewport shows in place of each of these locations."""
    stored = bone.wolfmodel
    if stored.needs_offset:
        is_zero = ~locations.any(axis=1, keepdims=True)
        return np.where(is_zero, np.array(offset_of(bone), np.float32), locations) if is_zero.any() else locations
    is_kept = bone.id_data.wolfmodel_keeps_lengths and stored.has_step and bone.use_deform and bone.use_local_location
    parent = parent_in_file(bone) if is_kept and not was_given_a_length(bone) else None
    if parent and bone.parent in (parent, parent.parent):
        return _at_true_distance(bone, locations, _pivots(bone, parent, locations_of))
    return locations


def _is_animated(item: bpy.types.Object) -> bool:
    """An armature with no animation has no clip to correct, so a cleared pose shows its true rest pose."""
    animation = item.animation_data
    return bool(animation and (animation.action or any(not track.mute for track in animation.nla_tracks)))


def _correct_pose(item: bpy.types.Object) -> None:
    bones = item.pose.bones
    locations = np.empty((len(bones), 3), np.float32)
    bones.foreach_get("location", locations.ravel())
    sizes = np.abs(locations).sum(axis=1)
    may_lack_offset = (sizes == 0) & item.data.wolfmodel_has_offsets
    may_stray = (sizes > _SAME_LENGTH) & item.data.wolfmodel_keeps_lengths
    # A bone that keeps its distance from a sibling must wait for that one.
    last = [index for index, bone in enumerate(bones) if bone.bone.wolfmodel.was_rehung]
    first = np.setdiff1d(np.flatnonzero(may_lack_offset | may_stray), last).tolist()

    def location_of(bone: bpy.types.Bone) -> Floats:
        return np.array([bones[bone.name].location], np.float32)

    for index in first + last:
        location = corrected(bones[index].bone, locations[index, None], location_of)[0]
        if (location != locations[index]).any():
            bones[index].location = location.tolist()


def _is_corrected(armature: bpy.types.Armature) -> bool:
    return bool(armature.wolfmodel_has_offsets or armature.wolfmodel_keeps_lengths)


@persistent
def correct_poses(scene: bpy.types.Scene, _depsgraph: bpy.types.Depsgraph | None = None) -> None:
    """Blender evaluates the scene once more if this changes anything."""
    if not any(map(_is_corrected, bpy.data.armatures)):
        return
    for item in scene.objects:
        if item.pose and item.mode != "EDIT" and _is_corrected(item.data) and _is_animated(item):
            _correct_pose(item)


_HANDLERS = (bpy.app.handlers.depsgraph_update_post, bpy.app.handlers.frame_change_post)


def register() -> None:
    for handlers in _HANDLERS:
        handlers.append(correct_poses)


def unregister() -> None:
    for handlers in _HANDLERS:
        handlers.remove(correct_poses)
