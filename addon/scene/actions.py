"""The actions that are stored for an owner: its timeline, and a take for each clip that has actions of its own.

An owner is what an action animates: an object, or the shape keys of a mesh. Each clip's action also lies on a muted NLA
track, where the user and other exporters can find it. Those tracks are never read, so the user may change them.
"""

from collections.abc import Iterable

import bpy

from ..compat import NewAction, Take, assign_take, curves_for, has_lost_slot, is_same_take, new_strip, take_in
from ..stored.animation import StoredTake
from ..stored.properties import DATA_VERSION
from .curves import digest_of, start_action
from .ik_switches import is_switch, key_switches, switches_of
from .offsets import offset_of

_BONE_AT_REST = {
    "location": (0, 0, 0),
    "rotation_quaternion": (1, 0, 0, 0),
    "rotation_euler": (0, 0, 0),
    "rotation_axis_angle": (0, 0, 1, 0),
    "scale": (1, 1, 1),
}


def _can_be_animated(owner: bpy.types.ID) -> bool:
    """Clear Animation Data makes a tag or a mesh still. An armature keeps its frames, which the game's clips need."""
    is_armature = getattr(owner, "type", "") == "ARMATURE"
    return bool(owner.animation_data or (is_armature and owner.wolfmodel_animation.timeline.action))


def owners_in(objects: Iterable[bpy.types.Object]) -> list[bpy.types.ID]:
    owners = (owner for item in objects for owner in (item, getattr(item.data, "shape_keys", None)))
    return [owner for owner in dict.fromkeys(owners) if owner and _can_be_animated(owner)]


def name_of(owner: bpy.types.ID) -> str:
    """Returns the name that the user knows. For shape keys, that is the name of their mesh."""
    return str(getattr(owner, "user", owner).name)


def read_take(stored: StoredTake | None) -> Take | None:
    """Returns None if nothing was stored, or if the user has deleted the action or its slot."""
    if stored is None or stored.action is None:
        return None
    take = Take(stored.action, stored.slot)
    return None if has_lost_slot(take) else take


def write_take(stored: StoredTake, take: Take | None) -> None:
    stored.is_set = True
    stored.action = take.action if take else None
    stored.slot = take.slot if take else 0


def active_take(owner: bpy.types.ID) -> Take | None:
    return take_in(owner.animation_data)


def timeline_of(owner: bpy.types.ID) -> Take | None:
    """Returns the take that holds the frames of the part's own file."""
    return read_take(owner.wolfmodel_animation.timeline)


def set_timeline(owner: bpy.types.ID, take: Take) -> None:
    owner.wolfmodel_animation.version = DATA_VERSION
    write_take(owner.wolfmodel_animation.timeline, take)


def start_timeline(owner: bpy.types.ID, name: str) -> NewAction:
    new = start_action(owner, name)
    set_timeline(owner, new.take)
    return new


def stored_take(owner: bpy.types.ID, track: str) -> StoredTake | None:
    """Returns the entry for the clips whose `track` this is."""
    return owner.wolfmodel_animation.takes.get(track) if track else None


def store_take(owner: bpy.types.ID, track: str, take: Take | None, game_path: str = "") -> None:
    stored = owner.wolfmodel_animation.takes.add()
    stored.name = track
    stored.game_path = game_path
    write_take(stored, take)


def add_take(owner: bpy.types.ID, track: str, take: Take, game_path: str = "") -> None:
    """Stores the take, and shows it in the NLA editor."""
    owner.wolfmodel_animation.version = DATA_VERSION
    store_take(owner, track, take, game_path)
    key_switches(owner, take)
    shelf = owner.animation_data_create().nla_tracks.new()
    shelf.name = track
    shelf.mute = True
    new_strip(owner, shelf, take)


class TrackNames:
    """Gives out names under which none of some owners has a take yet."""

    def __init__(self, owners: Iterable[bpy.types.ID], taken: Iterable[str] = ()) -> None:
        self._taken = {stored.name for owner in owners for stored in owner.wolfmodel_animation.takes}
        self._taken.update(taken)

    def new(self, wanted: str) -> str:
        name = wanted or "clip"
        number = len(self._taken)
        while name in self._taken:
            name = f"{wanted}.{number:03}"
            number += 1
        self._taken.add(name)
        return name


def clip_actions(owner: bpy.types.ID) -> set[bpy.types.Action]:
    """Returns the actions that belong to clips, and not to the timeline."""
    stored = owner.wolfmodel_animation
    return {each.action for each in stored.takes} - {None, stored.timeline.action}


def clip_tracks(owner: bpy.types.ID) -> list[bpy.types.NlaTrack]:
    """Returns the NLA tracks that hold nothing but the actions of clips, whatever their names are now."""
    actions = clip_actions(owner)
    tracks = owner.animation_data.nla_tracks
    return [track for track in tracks if track.strips and all(strip.action in actions for strip in track.strips)]


def shown_action(owner: bpy.types.ID) -> bpy.types.Action | None:
    """Returns the action that a playing clip has made active, unless the user has assigned another one since."""
    active = active_take(owner)
    shown = owner.wolfmodel_animation.shown
    return shown if active and active.action == shown else None


def users_take(owner: bpy.types.ID) -> Take | None:
    """Returns the take that is active when no clip plays."""
    return read_take(owner.wolfmodel_animation.set_aside) if shown_action(owner) else active_take(owner)


def displaced_timeline(owner: bpy.types.ID) -> Take | None:
    """Returns the timeline if the user no longer has it playing, as the active action or pushed down in the NLA."""
    timeline = timeline_of(owner)
    animation = owner.animation_data
    if timeline is None or animation is None:
        return timeline
    if active := users_take(owner):
        return None if is_same_take(active, timeline) else timeline
    tracks = (track for track in animation.nla_tracks if animation.use_nla and not track.mute)
    strips = (strip for track in tracks for strip in track.strips if not (strip.mute or strip.use_animated_time))
    return None if any(strip.action == timeline.action for strip in strips) else timeline


def edited_splits(owner: bpy.types.ID) -> list[bpy.types.Action]:
    """Returns the actions that were split from the timeline, and whose keys have been changed since."""
    actions = dict.fromkeys(stored.action for stored in owner.wolfmodel_animation.takes)
    splits = (action for action in actions if action and action.wolfmodel.split_digest)
    return [action for action in splits if action.wolfmodel.split_digest != digest_of(action)]


def _value_at_rest(bone: bpy.types.PoseBone, name: str) -> tuple[float, ...]:
    return offset_of(bone.bone)[:] if name == "location" else _BONE_AT_REST[name]


def rest_value(owner: bpy.types.ID, data_path: str) -> tuple[float, ...] | None:
    """Returns the value at rest of a bone's location, rotation, scale or IK switch, and None for any other property."""
    if is_switch(data_path):
        return (0,)
    bone_path, _, name = data_path.rpartition(".")
    if not (bone_path.startswith("pose.bones[") and name in _BONE_AT_REST):
        return None
    try:
        bone = owner.path_resolve(bone_path)
    except ValueError:
        return None
    return _value_at_rest(bone, name) if isinstance(bone, bpy.types.PoseBone) else None


def rest_bones(owner: bpy.types.ID, take: Take | None) -> None:
    """Clears what the take has posed."""
    if not getattr(owner, "pose", None):
        return
    paths = {curve.data_path for curve in curves_for(owner, take)}
    for bone in owner.pose.bones:
        bone_path = bone.path_from_id()
        for name in _BONE_AT_REST:
            if f"{bone_path}.{name}" in paths:
                setattr(bone, name, _value_at_rest(bone, name))
    for switch in switches_of(owner):
        if switch.path_from_id("influence") in paths:
            switch.influence = 0


def switch_take(owner: bpy.types.ID, take: Take | None) -> None:
    """Makes the take active. A bone that it has no keys for goes to rest, and does not keep the last action's pose."""
    active = active_take(owner)
    if not is_same_take(active, take):
        rest_bones(owner, active)
        assign_take(owner, take)
