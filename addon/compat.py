"""Everything that differs between Blender 4.2 and 5.2."""

from typing import Any

import bpy

_HAS_SLOTS = bpy.app.version >= (4, 4)
RELATIVE_PATH = {"PATH_SUPPORTS_BLEND_RELATIVE"} if bpy.app.version >= (4, 5) else set()  # an option for "//" paths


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


def curves_playing_on(owner: bpy.types.ID) -> list[bpy.types.FCurve]:
    """One action may hold the curves of several owners."""
    animation = owner.animation_data
    if not (animation.action and _HAS_SLOTS):
        return curves_of(animation.action) if animation.action else []
    strips = (strip for layer in animation.action.layers for strip in layer.strips if animation.action_slot)
    channelbags = filter(None, (strip.channelbag(animation.action_slot) for strip in strips))
    return [curve for channelbag in channelbags for curve in channelbag.fcurves]


def new_strip(owner: bpy.types.ID, track: bpy.types.NlaTrack, action: bpy.types.Action) -> bpy.types.NlaStrip:
    strip, animation = track.strips.new(action.name, int(action.frame_range[0]), action), owner.animation_data
    if _HAS_SLOTS and action == animation.action:
        strip.action_slot = animation.action_slot
    elif _HAS_SLOTS and not strip.action_slot and strip.action_suitable_slots:
        strip.action_slot = strip.action_suitable_slots[0]
    return strip


def assign_strip(owner: bpy.types.ID, strip: bpy.types.NlaStrip) -> None:
    """Makes the strip's action the active one."""
    assign_action(owner, strip.action)
    if _HAS_SLOTS and strip.action_slot:
        owner.animation_data.action_slot = strip.action_slot


def node_tree(material: bpy.types.Material) -> Any:
    """Made on first use, with a Principled and an Output node."""
    if bpy.app.version < (5, 0):
        material.use_nodes = True
    return material.node_tree
