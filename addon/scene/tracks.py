"""Actions kept on NLA tracks, and playing one at other frame numbers without touching its keys.

An owner is what an action animates: an object, or a mesh's shape keys. All state lives in the owner's tracks, so it
follows undo, duplication and append.
"""

import zlib
from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager

import bpy
import numpy as np

from ..compat import assign_action, assign_strip, curves_of, curves_playing_on, new_strip
from ..ffi.arguments import Floats
from .curves import write_keys
from .state import set_for_now

_RETIMED = "wolfmodel clip"  # plays the active action at other frames
_SET_ASIDE = "wolfmodel timeline"  # holds the model's own action while a clip's is active


def owners_in(objects: Iterable[bpy.types.Object]) -> list[bpy.types.ID]:
    owners = (owner for item in objects for owner in (item, getattr(item.data, "shape_keys", None)))
    return [owner for owner in dict.fromkeys(owners) if owner and owner.animation_data and not owner.library]


def strip_on(owner: bpy.types.ID, track_name: str) -> bpy.types.NlaStrip | None:
    track = owner.animation_data.nla_tracks.get(track_name)
    return track.strips[0] if track and track.strips and track.strips[0].action else None


def stash(owner: bpy.types.ID, track_name: str, action: bpy.types.Action | None) -> None:
    track = owner.animation_data_create().nla_tracks.new()
    track.name, track.mute = track_name, True
    if action:
        new_strip(owner, track, action)


def free_track_name(owners: Iterable[bpy.types.ID], wanted: str, promised: Iterable[str] = ()) -> str:
    taken = {track.name for owner in owners for track in owner.animation_data.nla_tracks}
    taken |= {_RETIMED, _SET_ASIDE, *promised}
    stem = wanted.encode()[:56].decode(errors="ignore") or "clip"  # a track's name holds 63 bytes
    return next(name for name in (stem, *(f"{stem}.{n:03}" for n in range(1, len(taken) + 1))) if name not in taken)


def _rest_bones(owner: bpy.types.ID) -> None:
    """Or a bone that the next action leaves alone would stay as the active one last put it."""
    bones = {curve.data_path.rpartition(".")[0] for curve in curves_playing_on(owner)}
    for bone in owner.pose.bones if getattr(owner, "pose", None) else ():
        if bone.path_from_id() in bones:
            bone.matrix_basis.identity()


def _make_active(owner: bpy.types.ID, strip: bpy.types.NlaStrip | None) -> None:
    if owner.animation_data.action != (strip and strip.action):
        _rest_bones(owner)
        if strip:
            assign_strip(owner, strip)
        else:
            assign_action(owner, None)


def use_track(owner: bpy.types.ID, track_name: str) -> None:
    """Makes that track's action the active one; for "", or an owner with no such track, the model's own."""
    animation = owner.animation_data
    if animation.use_tweak_mode:
        animation.use_tweak_mode = False
    if strip_on(owner, track_name):
        if _SET_ASIDE not in animation.nla_tracks:
            stash(owner, _SET_ASIDE, animation.action)
        _make_active(owner, strip_on(owner, track_name))
    elif _SET_ASIDE in animation.nla_tracks:
        if animation.action and animation.action.users == 1:
            animation.action.use_fake_user = True  # the user made it meanwhile, and saving would drop it
        _make_active(owner, strip_on(owner, _SET_ASIDE))
        animation.nla_tracks.remove(animation.nla_tracks[_SET_ASIDE])


def retime(owner: bpy.types.ID, start: int, frames: Sequence[int]) -> None:
    """From scene frame `start` on, the owner shows these frames of its active action."""
    animation = owner.animation_data
    if animation.action is None:
        return
    track = animation.nla_tracks.new()
    track.name = _RETIMED
    strip = new_strip(owner, track, animation.action)
    strip.frame_end = max(strip.frame_end, start + len(frames))
    strip.frame_start = min(strip.frame_start, start)
    strip.use_sync_length, strip.use_animated_time = False, True
    curve = strip.fcurves.find("strip_time")
    curve.keyframe_points.clear()
    write_keys(curve, range(start, start + len(frames)), frames)
    animation.action_influence = 0  # which also makes Blender refuse keys that would land on the wrong frame


def release(owner: bpy.types.ID) -> None:
    """File frame f is scene frame f again."""
    animation = owner.animation_data
    if _RETIMED in animation.nla_tracks:
        animation.nla_tracks.remove(animation.nla_tracks[_RETIMED])
        animation.action_influence = 1
    use_track(owner, "")


def _track_of_active_action(owner: bpy.types.ID) -> str:
    animation = owner.animation_data
    names = (track.name for track in animation.nla_tracks if track.name not in {_RETIMED, _SET_ASIDE})
    return next((name for name in names if (strip := strip_on(owner, name)) and strip.action == animation.action), "")


def playing_action(owner: bpy.types.ID) -> bpy.types.Action | None:
    """A clip's, in place of the model's own. One on none of the tracks has been assigned by the user since."""
    animation = owner.animation_data
    return animation.action if _SET_ASIDE in animation.nla_tracks and _track_of_active_action(owner) else None


def keys_of(curve: bpy.types.FCurve) -> Floats:
    keys = np.empty((len(curve.keyframe_points), 2), np.float32)
    curve.keyframe_points.foreach_get("co", keys.ravel())
    return keys


def digest_of(action: bpy.types.Action) -> str:
    """Changes with the keys, but not when a bone is renamed."""
    return str(sum(zlib.crc32(keys_of(curve).tobytes(), curve.array_index) for curve in curves_of(action)))


def edited_splits(owner: bpy.types.ID) -> list[bpy.types.Action]:
    """Actions split from the timeline and changed since, but for one that the user has put in the timeline's place."""
    animation = owner.animation_data
    timeline = None if playing_action(owner) else animation.action
    actions = dict.fromkeys(strip.action for track in animation.nla_tracks if track.mute for strip in track.strips)
    splits = (action for action in actions if action and action != timeline and action.wolfmodel.split_digest)
    return [action for action in splits if action.wolfmodel.split_digest != digest_of(action)]


@contextmanager
def clips_paused(objects: Iterable[bpy.types.Object]) -> Iterator[None]:
    """Meanwhile, file frame f is scene frame f whatever clip is playing."""
    with ExitStack() as undo:
        for owner in owners_in(objects):
            animation = owner.animation_data
            if _RETIMED in animation.nla_tracks:
                set_for_now(undo, animation.nla_tracks[_RETIMED], "mute", True)
                set_for_now(undo, animation, "action_influence", 1)
            if playing_action(owner):
                undo.callback(use_track, owner, _track_of_active_action(owner))
                use_track(owner, "")
        yield


@contextmanager
def active_for_now(owner: bpy.types.ID, action: bpy.types.Action) -> Iterator[None]:
    """As if the user had assigned it, so `clips_paused` leaves it on. It covers whatever the tracks play."""
    animation = owner.animation_data_create()
    with ExitStack() as undo:
        if animation.action != action:
            undo.callback(assign_action, owner, animation.action)
            _rest_bones(owner)
            assign_action(owner, action)
            set_for_now(undo, animation, "use_nla", False)
            set_for_now(undo, animation, "action_blend_type", "REPLACE")
            set_for_now(undo, animation, "action_influence", 1)
        yield
