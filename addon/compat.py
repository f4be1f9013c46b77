"""Everything that differs between Blender 4.2 and 5.2."""

from typing import Any, NamedTuple

import bpy

_HAS_SLOTS = bpy.app.version >= (4, 4)
# This option lets a path property hold a path that starts with "//".
RELATIVE_PATH = {"PATH_SUPPORTS_BLEND_RELATIVE"} if bpy.app.version >= (4, 5) else set()
# These handlers run after Append and Link. Blender 4.2 has none for that alone, so there they run after every change.
AFTER_APPEND = getattr(bpy.app.handlers, "blend_import_post", bpy.app.handlers.depsgraph_update_post)


class Take(NamedTuple):
    """An action, and the handle of the slot that animates one owner. With 0, any slot that suits the owner is used."""

    action: bpy.types.Action
    slot: int = 0


class NewAction:
    """An action for one owner, to be filled with curves."""

    def __init__(self, name: str, owner: bpy.types.ID) -> None:
        self.action = self._holder = bpy.data.actions.new(name)
        self.take = Take(self.action)
        if _HAS_SLOTS:
            slot = self.action.slots.new(owner.id_type, owner.name)
            self._holder = self.action.layers.new(name).strips.new(type="KEYFRAME").channelbags.new(slot)
            self.take = Take(self.action, slot.handle)

    def curve(self, data_path: str, index: int = 0, group: str = "") -> bpy.types.FCurve:
        curve = self._holder.fcurves.new(data_path, index=index)
        if group:
            curve.group = self._holder.groups.get(group) or self._holder.groups.new(group)
        return curve


def take_in(player: bpy.types.AnimData | bpy.types.NlaStrip | None) -> Take | None:
    """Returns what an owner's animation data, or an NLA strip, plays."""
    if player is None or player.action is None:
        return None
    return Take(player.action, player.action_slot_handle if _HAS_SLOTS else 0)


def _slot_of(owner: bpy.types.ID, take: Take) -> Any:
    if take.slot:
        return next((slot for slot in take.action.slots if slot.handle == take.slot), None)
    suitable = [slot for slot in take.action.slots if slot.target_id_type in {owner.id_type, "UNSPECIFIED"}]
    named = (slot for slot in suitable if slot.name_display == owner.name)
    return next(named, suitable[0] if suitable else None)


def has_lost_slot(take: Take) -> bool:
    return bool(_HAS_SLOTS and take.slot and all(slot.handle != take.slot for slot in take.action.slots))


def is_same_take(one: Take | None, other: Take | None) -> bool:
    if one is None or other is None:
        return one is other
    has_two_slots = _HAS_SLOTS and one.slot and other.slot and one.slot != other.slot
    return one.action == other.action and not has_two_slots


def assign_take(owner: bpy.types.ID, take: Take | None) -> None:
    """Makes the take the owner's active action."""
    animation = owner.animation_data_create()
    animation.action = take.action if take else None
    if _HAS_SLOTS and take:
        animation.action_slot = _slot_of(owner, take)


def set_action(player: bpy.types.AnimData | bpy.types.NlaStrip, copy: bpy.types.Action) -> None:
    """Makes an owner's animation data, or an NLA strip, play the same slot of a copy of its action."""
    slot = player.action_slot_handle if _HAS_SLOTS else 0
    player.action = copy
    if _HAS_SLOTS:
        player.action_slot_handle = slot


def curves_of(action: bpy.types.Action) -> list[bpy.types.FCurve]:
    """Returns the curves of all the slots."""
    if not _HAS_SLOTS:
        return list(action.fcurves)
    strips = (strip for layer in action.layers for strip in layer.strips)
    return [curve for strip in strips for channelbag in strip.channelbags for curve in channelbag.fcurves]


def curves_for(owner: bpy.types.ID, take: Take | None) -> list[bpy.types.FCurve]:
    """Returns only the owner's curves, since one action may animate several owners."""
    if take is None:
        return []
    if not _HAS_SLOTS:
        return curves_of(take.action)
    slot = _slot_of(owner, take)
    strips = (strip for layer in take.action.layers for strip in layer.strips if slot)
    channelbags = filter(None, (strip.channelbag(slot) for strip in strips))
    return [curve for channelbag in channelbags for curve in channelbag.fcurves]


def _channelbag_for(owner: bpy.types.ID, take: Take) -> Any:
    action = take.action
    slot = _slot_of(owner, take) or action.slots.new(owner.id_type, owner.name)
    layer = action.layers[0] if action.layers else action.layers.new(action.name)
    strip = layer.strips[0] if layer.strips else layer.strips.new(type="KEYFRAME")
    return strip.channelbag(slot, ensure=True)


def ensure_curve(owner: bpy.types.ID, take: Take, data_path: str, index: int, group: str) -> bpy.types.FCurve:
    """Returns the owner's curve in the take. If there was none, it is new and empty."""
    holder = _channelbag_for(owner, take) if _HAS_SLOTS else take.action
    curve = holder.fcurves.find(data_path, index=index)
    if curve is None:
        curve = holder.fcurves.new(data_path, index=index)
        curve.group = holder.groups.get(group) or holder.groups.new(group)
    return curve


def new_strip(owner: bpy.types.ID, track: bpy.types.NlaTrack, take: Take) -> bpy.types.NlaStrip:
    strip = track.strips.new(take.action.name, int(take.action.frame_range[0]), take.action)
    if _HAS_SLOTS:
        strip.action_slot = _slot_of(owner, take)
    return strip


def custom_normal_angles(mesh: bpy.types.Mesh) -> Any:
    """Returns the two stored angles of each corner's custom normal, or None if the library cannot follow them.

    Each Blender rounds in its own way. Add a version only once tools/bench/compare_normals.py finds no difference.
    """
    angles = mesh.attributes.get("custom_normal") if bpy.app.version[:2] == (5, 2) else None
    return angles.data if angles and (angles.domain, angles.data_type) == ("CORNER", "INT16_2D") else None


def node_tree(material: bpy.types.Material) -> Any:
    """Returns the material's nodes. A new material gets a Principled node and an Output node."""
    if bpy.app.version < (5, 0):
        material.use_nodes = True
    return material.node_tree


def untie_context() -> None:
    """In Blender 4.2, reading `bpy.context.tool_settings` makes the scene the owner of the context, for good.

    Once another file is opened, setting the window's scene writes to the freed one. Reading it with no scene ends that.
    """
    with bpy.context.temp_override(scene=None):
        _ = bpy.context.tool_settings
