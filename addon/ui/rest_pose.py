"""The operator that changes an armature's rest pose."""

import bpy

from ..ffi.library import ModelError
from ..scene.active import active_armature
from ..scene.new_rest import use_pose_as_rest
from .reporting import Reporting


class UsePoseAsRest(Reporting, bpy.types.Operator):
    """Make the pose on show the rest pose. The meshes take that shape, and every action is keyed again to match"""

    bl_idname = "wolfmodel.use_pose_as_rest"
    bl_label = "Use Pose as Rest"
    bl_options = {"UNDO"}

    def run(self, context: bpy.types.Context, warnings: list[str]) -> None:
        armature = active_armature(context)
        if armature is None:
            raise ModelError("there is no armature to give a new rest pose; select a character that has a skeleton")
        count = use_pose_as_rest(context, armature, warnings)
        actions = "1 action was" if count == 1 else f"{count} actions were"
        self.report({"INFO"}, f"{armature.name} has a new rest pose, and {actions} keyed again")


def _entry(menu: bpy.types.Menu, _context: bpy.types.Context) -> None:
    menu.layout.operator(UsePoseAsRest.bl_idname)


def register() -> None:
    bpy.utils.register_class(UsePoseAsRest)
    bpy.types.VIEW3D_MT_pose_apply.append(_entry)


def unregister() -> None:
    bpy.types.VIEW3D_MT_pose_apply.remove(_entry)
    bpy.utils.unregister_class(UsePoseAsRest)
