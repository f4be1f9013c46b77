"""Which bone of an armature is which part of a human body."""

import bpy
import numpy as np

from ..ffi.humanoid import Humanoid, Skeleton, match
from ..ffi.library import ModelError
from ..stored.roles import chosen_role
from ..transforms import as_transform


def skeleton_of(armature: bpy.types.Object) -> Skeleton:
    """Describes the rest pose in world space, in the order of `armature.data.bones`."""
    bones = list(armature.data.bones)
    numbers = {bone.name: number for number, bone in enumerate(bones)}
    world = as_transform(armature.matrix_world)
    ends = np.array([(bone.head_local[:], bone.tail_local[:]) for bone in bones], np.float32).reshape(-1, 2, 3)
    return Skeleton(
        names=list(numbers),
        parents=[numbers[bone.parent.name] if bone.parent else -1 for bone in bones],
        are_controls=[not bone.use_deform for bone in bones],
        ends=ends @ world[1:] + world[0],
        chosen=[chosen_role(bone) for bone in bones],
    )


def humanoid_of(armature: bpy.types.Object) -> Humanoid:
    """Raises ModelError unless the armature has hips, arms and legs."""
    found = match(skeleton_of(armature))
    if found.fault:
        raise ModelError(f'armature "{armature.name}": {found.fault}')
    return found


def give_role(armature: bpy.types.Object, role: str, name: str, instead_of: str) -> None:
    """Corrects the match. Either name of a bone may be blank."""
    bones = armature.data.bones
    if name and name not in bones:
        return
    if instead_of in bones:
        bones[instead_of].wolfmodel_role = "none"
    if name:
        bones[name].wolfmodel_role = role
