"""Adding a clip to a character, and splitting its timeline into an action for each clip."""

from collections.abc import Sequence

import bpy
import numpy as np

from ..compat import NewAction, curves_playing_on
from ..ffi.arguments import Floats
from ..ffi.library import ModelError
from ..progress import progress
from ..stored.game import StoredClip
from .characters import armature_in, current_parts
from .curves import write_keys
from .playing import frames_of, release_all
from .tracks import digest_of, free_track_name, keys_of, owners_in, stash, use_track


def add_range(clip: StoredClip, place: str, first: int, count: int, is_held: bool = False) -> None:
    added = clip.ranges.add()
    added.place, added.first, added.count, added.is_held = place, first, count, is_held


def add_clip(
    context: bpy.types.Context, character: bpy.types.Collection, action: bpy.types.Action | None = None
) -> StoredClip:
    """An action for the character's armature or, without one, the frames that the timeline plays."""
    scene, parts = context.scene, current_parts(character)
    first, last = scene.frame_start, scene.frame_end
    if scene.use_preview_range:
        first, last = scene.frame_preview_start, scene.frame_preview_end
    body = next(filter(armature_in, parts.values()), None)
    if action and not body:
        raise ModelError(f"{character.name} has no armature to play {action.name}; add a range of frames instead")
    clip = character.wolfmodel_figure.clips.add()
    clip.name, clip.fps = action.name if action else "clip", scene.render.fps / scene.render.fps_base
    if action and body:
        armature = armature_in(body)
        clip.track, clip.is_whole_action = free_track_name(owners_in(body.objects), action.name), True
        stash(armature, clip.track, action)
    add_range(clip, body.wolfmodel_part.place if body else next(iter(parts), ""), first, last - first + 1)
    return clip


def _values_at(curve: bpy.types.FCurve, keys: Floats, frames: range) -> Floats:
    """`keys` are the curve's, which an import leaves on every frame."""
    found = np.searchsorted(keys[:, 0], frames).clip(0, max(len(keys) - 1, 0))
    if len(keys) and not curve.modifiers and np.array_equal(keys[found, 0], frames):
        return keys[found, 1]
    return np.array([curve.evaluate(frame) for frame in frames], np.float32)


def _cut(owner: bpy.types.ID, curves: Sequence[tuple[bpy.types.FCurve, Floats]], name: str, frames: range) -> NewAction:
    new = NewAction(name, owner)
    for curve, keys in curves:
        values = _values_at(curve, keys, frames)
        times = sorted({0, len(frames) - 1}) if values.min() == values.max() else list(range(len(frames)))
        copy = new.curve(curve.data_path, curve.array_index, curve.group.name if curve.group else "")
        write_keys(copy, times, values[times])
    new.action.wolfmodel.split_digest = digest_of(new.action)
    return new


def _split_owner(owner: bpy.types.ID, part: bpy.types.Collection, cuts: Sequence[tuple[StoredClip, str]]) -> None:
    suffix = "" if owner == armature_in(part) else f" {getattr(owner, 'user', owner).name}"
    for source in dict.fromkeys(clip.track for clip, _ in cuts):
        use_track(owner, source)
        curves = [(curve, keys_of(curve)) for curve in curves_playing_on(owner)]
        for clip, track in cuts:
            if curves and clip.track == source and (frames := frames_of(clip, part)):
                stash(owner, track, _cut(owner, curves, clip.name + suffix, frames).action)
    use_track(owner, "")


def split_into_actions(context: bpy.types.Context, character: bpy.types.Collection, clips: Sequence[StoredClip]) -> int:
    """Each clip gets actions of its own, from frame 0, on tracks named after it. Gives how many clips did."""
    release_all(character)
    owners = [(owner, part) for part in current_parts(character).values() for owner in owners_in(part.objects)]
    cuts: list[tuple[StoredClip, str]] = []
    for clip in clips:
        if not clip.is_whole_action and any(frames_of(clip, part) for _, part in owners):
            cuts.append((clip, free_track_name((owner for owner, _ in owners), clip.name, (name for _, name in cuts))))
    with progress(context, len(owners)) as show:
        for done, (owner, part) in enumerate(owners):
            show(done)
            _split_owner(owner, part, cuts)
    for clip, track in cuts:
        clip.track, clip.is_whole_action, clip.is_reversed = track, True, False
        for each in clip.ranges:
            each.first = 0
    return len(cuts)
