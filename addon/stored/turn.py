"""The quarter turn of an armature that was imported for mirroring.

A game's model has its left along Y, but Blender mirrors only along an object's own X. So the bones are turned one way,
and the object's rotation turns them back. The model stands in the scene as any other does.
"""

import math

import bpy
import numpy as np
from bpy.props import BoolProperty
from mathutils import Matrix

from ..ffi.arguments import Floats
from ..transforms import as_transforms

TO_ARMATURE = Matrix(((0, 1, 0, 0), (-1, 0, 0, 0), (0, 0, 1, 0), (0, 0, 0, 1))).freeze()
_TURN = np.array(TO_ARMATURE.to_3x3(), np.float32)


def into_armature(transforms: Floats) -> Floats:
    return transforms @ _TURN.T


def into_file(transforms: Floats) -> Floats:
    return transforms @ _TURN


def turn_armature(armature: bpy.types.Object) -> None:
    armature.data.wolfmodel_is_turned = True
    armature.rotation_euler.z = math.pi / 2


def is_turned(data: bpy.types.Armature) -> bool:
    """Apply Rotation turns the bones back for good, so this looks at which way they now lie."""
    if not data.wolfmodel_is_turned:
        return False
    bones = [bone for bone in data.bones if bone.wolfmodel.index >= 0]
    in_file = np.array([bone.wolfmodel.rest[:] for bone in bones], np.float32).reshape(-1, 4, 3)
    now = as_transforms([bone.matrix_local for bone in bones])
    return bool(np.abs(into_file(now) - in_file).sum() <= np.abs(now - in_file).sum())


def register() -> None:
    bpy.types.Armature.wolfmodel_is_turned = BoolProperty()


def unregister() -> None:
    del bpy.types.Armature.wolfmodel_is_turned
