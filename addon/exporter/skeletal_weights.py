"""Finding which bones move an object in the viewport, and how much."""

from collections.abc import Mapping

import bpy
import numpy as np

from ..ffi.rig import Weights
from ..scene.meshes import group_weights
from .objects import EvaluatedObject


def armature_modifiers(item: bpy.types.Object) -> list[bpy.types.Modifier]:
    return [each for each in item.modifiers if each.type == "ARMATURE" and each.object and each.show_viewport]


def carrying_bone(item: bpy.types.Object, armature: bpy.types.Object) -> str:
    """Returns the bone that the object or an ancestor hangs from, by parenting or by a constraint, or else ""."""
    for each in item.constraints:
        if each.type in {"CHILD_OF", "COPY_TRANSFORMS"} and each.enabled and each.influence and each.target == armature:
            return str(each.subtarget)
    if item.parent == armature:
        return str(item.parent_bone) if item.parent_type == "BONE" else ""
    return carrying_bone(item.parent, armature) if item.parent else ""


def _uses_groups(item: bpy.types.Object, armature: bpy.types.Object) -> bool:
    by_parenting = item.parent == armature and item.parent_type == "ARMATURE"
    return by_parenting or any(modifier.use_vertex_groups for modifier in armature_modifiers(item))


def read_weights(shown: EvaluatedObject, armature: bpy.types.Object, numbers: Mapping[str, int]) -> Weights:
    """`numbers` gives the number of each bone by its name."""
    if _uses_groups(shown.original, armature):
        return group_weights(shown.evaluated, armature, numbers)
    bone = numbers.get(carrying_bone(shown.owner, armature))
    count = 0 if bone is None else len(shown.evaluated.data.vertices)
    return Weights(np.arange(count, dtype=np.uint32), np.full(count, bone or 0, np.uint32), np.ones(count, np.float32))


def only_bones_move(shown: EvaluatedObject, armature: bpy.types.Object) -> bool:
    """True if Blender is sure to deform the mesh just as the game will, so that its frames need not be read."""
    item = shown.original
    if shown.owner != item or item.parent != armature or item.parent_type != "OBJECT" or len(item.modifiers) != 1:
        return False
    modifier = next(iter(armature_modifiers(item)), None)
    if not modifier or modifier.use_deform_preserve_volume or modifier.use_bone_envelopes or modifier.vertex_group:
        return False
    has_own_motion = item.constraints or item.animation_data or item.data.animation_data or item.data.shape_keys
    bends = any(bone.bbone_segments > 1 or bone.use_envelope_multiply for bone in armature.data.bones)
    return not (has_own_motion or bends or item.rigid_body)
