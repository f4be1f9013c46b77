"""Showing a take on an owner in the viewport, at other frame numbers if need be, and taking it off again."""

from collections.abc import Sequence

import bpy

from ..compat import Take, is_same_take, new_strip
from .actions import active_take, read_take, shown_action, switch_take, write_take
from .curves import write_keys

RETIMING_TRACK = "wolfmodel clip"


def show_take(owner: bpy.types.ID, take: Take) -> None:
    """Makes the take active, and sets the user's action aside until `release`."""
    owner.animation_data_create().use_tweak_mode = False
    active = active_take(owner)
    if not is_same_take(active, take):
        write_take(owner.wolfmodel_animation.set_aside, active)
        owner.wolfmodel_animation.shown = take.action
        switch_take(owner, take)


def retime(owner: bpy.types.ID, start: int, frames: Sequence[int]) -> None:
    """Makes the owner show these frames of its active action, from scene frame `start` on. No key is changed."""
    active = active_take(owner)
    if active is None:
        return
    animation = owner.animation_data
    animation.use_tweak_mode = False
    track = animation.nla_tracks.new()
    track.name = RETIMING_TRACK
    strip = new_strip(owner, track, active)
    strip.frame_end = max(strip.frame_end, start + len(frames))
    strip.frame_start = min(strip.frame_start, start)
    strip.use_sync_length = False
    strip.use_animated_time = True
    curve = strip.fcurves.find("strip_time")
    curve.keyframe_points.clear()
    write_keys(curve, range(start, start + len(frames)), frames)
    animation.action_influence = 0  # This also makes Blender refuse keys, which would land on the wrong frame.
    owner.wolfmodel_animation.retimed = active.action
    owner.wolfmodel_animation.is_retimed = True


def retiming_track(owner: bpy.types.ID) -> bpy.types.NlaTrack | None:
    """Finds the track that `retime` made by its strip, since the user may have renamed it."""
    action = owner.wolfmodel_animation.retimed
    for track in reversed(owner.animation_data.nla_tracks) if action else ():
        if any(strip.use_animated_time and strip.action == action for strip in track.strips):
            return track
    return None


def remove_track(owner: bpy.types.ID, track: bpy.types.NlaTrack) -> None:
    track.is_solo = False  # Blender would go on playing nothing but the track that is gone.
    owner.animation_data.nla_tracks.remove(track)


def release(owner: bpy.types.ID) -> None:
    """Undoes `show_take` and `retime`, so that each scene frame shows the frame of that number again."""
    stored = owner.wolfmodel_animation
    animation = owner.animation_data_create()
    if stored.is_retimed:
        if track := retiming_track(owner):
            remove_track(owner, track)
        animation.action_influence = 1
        stored.is_retimed = False
        stored.retimed = None
    if stored.set_aside.is_set:
        animation.use_tweak_mode = False
        if animation.action and not shown_action(owner) and animation.action.users == 1:
            animation.action.use_fake_user = True  # The user made it while the clip played, and saving would drop it.
        switch_take(owner, read_take(stored.set_aside))
        write_take(stored.set_aside, None)
        stored.set_aside.is_set = False
        stored.shown = None
