"""The quarter turn of an armature that was imported for mirroring.

A game's model has its left along Y, but Blender mirrors only along an object's own X. So the bones are turned one way,
and the object's delta rotation turns them back. The model stands in the scene as any other does.
"""

import math

import bpy
import numpy as np
from bpy.props import BoolProperty
from mathutils import Matrix

from ..ffi.arguments import Floats

TO_ARMATURE = Matrix(((0, 1, 0, 0), (-1, 0, 0, 0), (0, 0, 1, 0), (0, 0, 0, 1))).freeze()
_TURN = np.array(TO_ARMATURE.to_3x3(), np.float32)


def into_armature(transforms: Floats) -> Floats:
    return transforms @ _TURN.T


def into_file(transforms: Floats) -> Floats:
    return transforms @ _TURN


def turn_armature(armature: bpy.types.Object) -> None:
    armature.data.wolfmodel_is_turned = True
    armature.delta_rotation_euler.z = math.pi / 2
    armature.delta_rotation_quaternion = armature.delta_rotation_euler.to_quaternion()


def is_turned(data: bpy.types.Armature) -> bool:
    """Apply Rotation turns the bones back for good, and clears the delta."""
    users = (item for item in bpy.data.objects if item.data == data)
    return bool(data.wolfmodel_is_turned and any(item.delta_rotation_euler.z for item in users))


def register() -> None:
    bpy.types.Armature.wolfmodel_is_turned = BoolProperty()


def unregister() -> None:
    del bpy.types.Armature.wolfmodel_is_turned
