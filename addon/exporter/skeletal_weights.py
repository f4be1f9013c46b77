"""Finding which bones move an object in the viewport, and how much."""

from collections.abc import Mapping

import bpy
import numpy as np

from ..ffi.rig import Weights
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
    item, vertices = shown.original, shown.evaluated.data.vertices
    if _uses_groups(item, armature):
        deforming = {bone.name for bone in armature.data.bones if bone.use_deform}
        bones = {group.index: numbers[group.name] for group in shown.evaluated.vertex_groups if group.name in deforming}
        # Blender has no call that reads a group whole.
        found = [
            (index, bones[member.group], member.weight)
            for index, vertex in enumerate(vertices)
            for member in vertex.groups
            if member.group in bones
        ]
    else:
        bone = numbers.get(carrying_bone(shown.owner, armature))
        found = [] if bone is None else [(index, bone, 1) for index in range(len(vertices))]
    columns = np.array(found, float).reshape(-1, 3).T
    return Weights(columns[0].astype(np.uint32), columns[1].astype(np.uint32), columns[2].astype(np.float32))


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
