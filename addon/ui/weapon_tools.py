"""The panel and the operators for the parts of a weapon, whether it is new or imported."""

import bpy
from bpy.props import BoolProperty, StringProperty

from ..ffi.library import ModelError
from ..scene.active import active_character
from ..scene.part_masks import (
    find_part,
    has_masks,
    is_animated,
    is_hidden,
    is_weapon,
    masked_parts,
    set_animated,
    set_hidden,
)
from ..scene.playing import find_clip, replay
from ..scene.rig_parts import add_rig_part, is_new_weapon, remove_rig_part
from ..scene.weapon_parts import add_part_on_new_tag
from .model_panels import SubPanel
from .reporting import Reporting


def _chosen_weapon(context: bpy.types.Context) -> bpy.types.Collection:
    """A mesh that was just added is in no weapon yet, so the scene's only weapon will do."""
    weapon = active_character(context)
    if is_weapon(weapon):
        return weapon
    weapons = list(filter(is_weapon, context.scene.collection.children_recursive))
    if len(weapons) != 1:
        raise ModelError("no one weapon is chosen; select any object of the weapon last")
    return weapons[0]


class AddPart(Reporting, bpy.types.Operator):
    """Make the selected meshes a part of the weapon, which each clip can hide. A new weapon also takes faces"""

    bl_idname = "wolfmodel.add_part"
    bl_label = "Add Part"
    bl_options = {"UNDO"}

    name: StringProperty(name="Name", description="If blank, the part is named after a mesh", options={"SKIP_SAVE"})

    def run(self, context: bpy.types.Context, warnings: list[str]) -> None:
        weapon = _chosen_weapon(context)
        if is_new_weapon(weapon):
            part = add_rig_part(context, weapon, self.name)
        else:
            part = add_part_on_new_tag(context, weapon, self.name, warnings)
        self.report({"INFO"}, f"{part.name} is now a part of {weapon.name}")


class RemovePart(Reporting, bpy.types.Operator):
    """Take the part off the list of a new weapon. Its faces stay, and are shown in every clip"""

    bl_idname = "wolfmodel.remove_part"
    bl_label = "Remove Part"
    bl_options = {"UNDO"}

    part: StringProperty(name="Part")

    def run(self, context: bpy.types.Context, _warnings: list[str]) -> None:
        weapon = _chosen_weapon(context)
        remove_rig_part(context, weapon, self.part)
        replay(context, weapon)


class SetPartMasks(Reporting, bpy.types.Operator):
    """Choose whether the game hides the part in this clip, and whether it plays the part's own frames"""

    bl_idname = "wolfmodel.set_part_masks"
    bl_label = "Set Part Masks"
    bl_options = {"UNDO"}

    part: StringProperty(name="Part")
    clip: StringProperty(name="Clip")
    hide: BoolProperty(name="Hide", description="If this is not given, it stays as it is", options={"SKIP_SAVE"})
    animate: BoolProperty(name="Animate", description="If this is not given, it stays as it is", options={"SKIP_SAVE"})

    def run(self, context: bpy.types.Context, _warnings: list[str]) -> None:
        weapon = _chosen_weapon(context)
        part = find_part(weapon, self.part)
        clip = weapon.wolfmodel_figure.clips[find_clip(weapon, self.clip)]
        if self.properties.is_property_set("hide"):
            set_hidden(context, clip, part, self.hide)
        if self.properties.is_property_set("animate"):
            set_animated(context, clip, part, self.animate)


class WeaponPartsPanel(SubPanel, bpy.types.Panel):
    bl_idname = "WOLFMODEL_PT_weapon_parts"
    bl_label = "Weapon Parts"
    bl_options = {"DEFAULT_CLOSED"}

    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:
        try:
            return bool(_chosen_weapon(context))
        except ModelError:
            return False

    def draw(self, context: bpy.types.Context) -> None:
        weapon = _chosen_weapon(context)
        stored = weapon.wolfmodel_figure
        has_clip = has_masks(weapon) and 0 <= stored.active_clip < len(stored.clips)
        clip = stored.clips[stored.active_clip] if has_clip else None
        column = self.layout.column(align=True)
        if has_masks(weapon):
            column.label(text=f"In {clip.name}" if clip else "Pick a clip to set its masks", translate=False)
        for part in masked_parts(weapon):
            row = column.row(align=True)
            row.label(text=part.name, translate=False)
            masks = {"hide": is_hidden(clip, part), "animate": is_animated(clip, part)} if clip else {}
            for mask, is_set in masks.items():
                button = row.operator(SetPartMasks.bl_idname, text=mask.title(), depress=is_set)
                button.part = part.name
                button.clip = stored.clips[stored.active_clip].name
                setattr(button, mask, not is_set)
            if is_new_weapon(weapon):
                row.operator(RemovePart.bl_idname, text="", icon="X").part = part.name
        self.layout.operator(AddPart.bl_idname, icon="ADD")


register, unregister = bpy.utils.register_classes_factory((AddPart, RemovePart, SetPartMasks, WeaponPartsPanel))
