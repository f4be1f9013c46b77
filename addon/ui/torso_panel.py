"""The panel for the torso settings of a skeletal model."""

import bpy

from .model_panels import ModelPanel, SidebarPanel


def _armature(context: bpy.types.Context) -> bpy.types.Object | None:
    """Returns the active armature, or the armature of the active mesh."""
    item = context.active_object
    return item and (item if item.type == "ARMATURE" else item.find_armature())


class TorsoPanel(SidebarPanel, bpy.types.Panel):
    bl_idname = "WOLFMODEL_PT_torso"
    bl_label = "Torso"
    bl_parent_id = ModelPanel.bl_idname

    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:
        return _armature(context) is not None

    def draw(self, context: bpy.types.Context) -> None:
        layout, armature = self.layout, _armature(context)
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


register, unregister = bpy.utils.register_classes_factory((TorsoPanel,))
