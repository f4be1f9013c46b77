"""The user's corrections to the roles of bones."""

import bpy
from bpy.props import StringProperty

from ..ffi.humanoid import AUTOMATIC, role_names


def chosen_role(bone: bpy.types.Bone) -> str:
    return str(bone.wolfmodel_role) if bone.wolfmodel_role in role_names() else AUTOMATIC


def register() -> None:
    bpy.types.Bone.wolfmodel_role = StringProperty(
        name="Role",
        description="The part of the body that this bone is, such as left_forearm or none. If blank, it is found",
        search=lambda _bone, _context, _text: role_names(),
    )


def unregister() -> None:
    del bpy.types.Bone.wolfmodel_role
