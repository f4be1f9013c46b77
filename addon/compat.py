"""Everything that differs between Blender 4.2 and 5.2."""

from typing import Any

import bpy

_HAS_SLOTS = bpy.app.version >= (4, 4)


class NewAction:
    """An action for one owner, to be filled with curves."""

    def __init__(self, name: str, owner: bpy.types.ID) -> None:
        self.action = self._holder = bpy.data.actions.new(name)
        if _HAS_SLOTS:
            slot = self.action.slots.new(owner.id_type, owner.name)
            self._holder = self.action.layers.new(name).strips.new(type="KEYFRAME").channelbags.new(slot)

    def curve(self, data_path: str, index: int = 0, group: str = "") -> bpy.types.FCurve:
        curve = self._holder.fcurves.new(data_path, index=index)
        if group:
            curve.group = self._holder.groups.get(group) or self._holder.groups.new(group)
        return curve


def assign_action(owner: bpy.types.ID, action: bpy.types.Action | None) -> None:
    animation = owner.animation_data_create()
    animation.action = action
    if _HAS_SLOTS and action and not animation.action_slot and animation.action_suitable_slots:
        animation.action_slot = animation.action_suitable_slots[0]


def curves_of(action: bpy.types.Action) -> list[bpy.types.FCurve]:
    if not _HAS_SLOTS:
        return list(action.fcurves)
    strips = (strip for layer in action.layers for strip in layer.strips)
    return [curve for strip in strips for channelbag in strip.channelbags for curve in channelbag.fcurves]


def node_tree(material: bpy.types.Material) -> Any:
    """Made on first use, with a Principled and an Output node."""
    if bpy.app.version < (5, 0):
        material.use_nodes = True
    return material.node_tree
