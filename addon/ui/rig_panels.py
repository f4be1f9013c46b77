"""The panels for a skeletal model: the tools for animating it, and its torso settings."""

import bpy

from ..scene.active import active_armature
from .add_ik import AddIK
from .model_panels import SubPanel
from .rest_pose import UsePoseAsRest
from .retarget import Retarget


class _RigPanel(SubPanel):
    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:
        return active_armature(context) is not None


class AnimatePanel(_RigPanel, bpy.types.Panel):
    bl_idname = "WOLFMODEL_PT_animate"
    bl_label = "Animate"

    def draw(self, context: bpy.types.Context) -> None:
        column = self.layout.column(align=True)
        row = column.row(align=True)
        row.operator(Retarget.bl_idname, icon="ARMATURE_DATA")
        row.operator(AddIK.bl_idname, icon="CON_KINEMATIC")
        row = column.row(align=True)
        row.operator(UsePoseAsRest.bl_idname, icon="POSE_HLT")
        if armature := active_armature(context):
            row.prop(armature.data, "wolfmodel_keeps_lengths", text="", icon="FIXED_SIZE")


class TorsoPanel(_RigPanel, bpy.types.Panel):
    bl_idname = "WOLFMODEL_PT_torso"
    bl_label = "Torso"
    bl_options = {"DEFAULT_CLOSED"}
    bl_order = 4

    def draw(self, context: bpy.types.Context) -> None:
        layout, armature = self.layout, active_armature(context)
        layout.use_property_split, layout.use_property_decorate = True, False
        if armature is None or armature.mode == "EDIT":
            layout.label(text="Leave Edit Mode to set these")
            return
        layout.prop_search(armature.data, "wolfmodel_torso_parent", armature.data, "bones", text="Parent")
        if bone := armature.data.bones.active:
            layout.label(text=bone.name, icon="BONE_DATA")
            layout.prop(bone, "wolfmodel_torso_weight", text="Weight")
        else:
            layout.label(text="Select a bone to set its weight")


register, unregister = bpy.utils.register_classes_factory((AnimatePanel, TorsoPanel))
