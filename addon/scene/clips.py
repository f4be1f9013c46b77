"""Adding a clip to a character, and splitting its timeline into an action for each clip."""

from collections.abc import Sequence
from typing import NamedTuple

import bpy

from ..compat import NewAction, Take, curves_for, is_same_take
from ..ffi.clips import clip_named
from ..ffi.library import ModelError
from ..progress import progress
from ..stored.clip_records import add_range, take_over
from ..stored.game import StoredClip
from ..stored.properties import DATA_VERSION
from .actions import (
    TrackNames,
    active_take,
    add_take,
    clip_actions,
    name_of,
    owners_in,
    set_timeline,
    stored_take,
    timeline_of,
    users_take,
)
from .active import clip_group
from .characters import armature_in, current_parts, frames_of, objects_of, range_in, require_local, takes_of
from .curves import digest_of, values_at, write_keys


def _track_names(character: bpy.types.Collection) -> TrackNames:
    objects = (item for part in current_parts(character).values() for item in objects_of(part))
    return TrackNames(owners_in(objects), (clip.track for clip in character.wolfmodel_figure.clips))


def _adopt_timelines(part: bpy.types.Collection) -> None:
    """An owner that the user animated gets its timeline when a clip first counts on it."""
    for owner in owners_in(objects_of(part)):
        take = users_take(owner)
        if take and not timeline_of(owner) and take.action not in clip_actions(owner):
            set_timeline(owner, take)


def _takes_off_the_timeline(part: bpy.types.Collection) -> dict[bpy.types.ID, Take]:
    takes = {owner: active_take(owner) for owner in owners_in(objects_of(part))}
    return {owner: take for owner, take in takes.items() if take and not is_same_take(take, timeline_of(owner))}


def played_frames(scene: bpy.types.Scene) -> range:
    if scene.use_preview_range:
        return range(scene.frame_preview_start, scene.frame_preview_end + 1)
    return range(scene.frame_start, scene.frame_end + 1)


def _replace_namesake(character: bpy.types.Collection) -> int:
    """Puts the last clip in the place of an earlier one of its name, if there is one. Returns its index."""
    clips = character.wolfmodel_figure.clips
    last = len(clips) - 1
    new = clips[last]
    names = [clip.name if (clip.group == "head") == (new.group == "head") else "" for clip in clips[:last]]
    index = clip_named(names, new.name)
    if index is None or not new.added_fps:
        return last
    take_over(new, clips[index])
    new.name = clips[index].name
    clips.remove(index)
    clips.move(last - 1, index)
    return index


def add_clip(
    scene: bpy.types.Scene,
    character: bpy.types.Collection,
    part: bpy.types.Collection,
    action: bpy.types.Action | None,
    name: str = "",
) -> StoredClip:
    """Adds an action for the part's armature. Without an action, adds the frames that the scene plays of the part.

    It replaces a clip of the same name, and keeps that clip's rate, loop and row. It becomes the active clip.
    """
    require_local(character)
    name = name or (action.name if action else "")
    if action:
        part = next(filter(armature_in, (part, *current_parts(character).values())), None)
        if part is None:
            raise ModelError(f"{character.name} has no armature to play {action.name}; add a range of frames instead")
        armature = armature_in(part)
        active = active_take(armature)
        takes = {armature: active if active and active.action == action else Take(action)}
    else:
        _adopt_timelines(part)
        takes = _takes_off_the_timeline(part)
    group = clip_group(character, part)
    character.wolfmodel_figure.version = DATA_VERSION
    clip = character.wolfmodel_figure.clips.add()
    clip.group = group
    clip.fps = scene.render.fps / scene.render.fps_base
    clip.added_fps = clip.fps
    clip.is_whole_action = action is not None
    frames = played_frames(scene)
    if action:
        frames = range(round(action.frame_range[0]), round(action.frame_range[1]) + 1)
    add_range(clip, part.wolfmodel_part.place, frames.start, len(frames)).has_takes = bool(takes)
    clip.name = name or "clip"
    if takes:
        clip.track = _track_names(character).new(clip.name)
    for owner, take in takes.items():
        add_take(owner, clip.track, take)
    stored = character.wolfmodel_figure
    stored.active_clip = _replace_namesake(character) if name else len(stored.clips) - 1
    return stored.clips[stored.active_clip]


class _Cut(NamedTuple):
    """The frames of one clip in one part, and the take that each owner has them in."""

    clip: StoredClip
    part: bpy.types.Collection
    frames: range
    sources: dict[bpy.types.ID, Take]


def _plan_cuts(part: bpy.types.Collection, clips: Sequence[StoredClip]) -> list[_Cut]:
    owners = owners_in(objects_of(part))
    timelines = {owner: take for owner in owners if (take := timeline_of(owner) or users_take(owner))}
    cuts = (_Cut(clip, part, frames_of(clip, part), timelines | takes_of(clip, part)) for clip in clips)
    return [cut for cut in cuts if cut.frames and cut.sources]


def _copy_frames(owner: bpy.types.ID, source: Take, frames: range, name: str) -> Take:
    new = NewAction(name, owner)
    for curve in curves_for(owner, source):
        values = values_at(curve, frames)
        is_still = values.min() == values.max()
        times = sorted({0, len(frames) - 1}) if is_still else list(range(len(frames)))
        copy = new.curve(curve.data_path, curve.array_index, curve.group.name if curve.group else "")
        copy.mute = curve.mute
        write_keys(copy, times, values[times])
    new.action.wolfmodel.split_digest = digest_of(new.action)
    return new.take


def _is_mdx(armature: bpy.types.Object, track: str) -> bool:
    stored = stored_take(armature, track)
    return bool(stored and stored.game_path)


def split_into_actions(context: bpy.types.Context, character: bpy.types.Collection, clips: Sequence[StoredClip]) -> int:
    """Gives each clip actions of its own, which start at frame 0. Returns how many clips were split."""
    require_local(character)
    clips = [clip for clip in clips if not clip.is_whole_action]
    parts = current_parts(character).values()
    cuts = [cut for part in parts for cut in _plan_cuts(part, clips)]
    names = _track_names(character)
    tracks = {clip: names.new(clip.name) for clip in dict.fromkeys(cut.clip for cut in cuts)}
    for part in parts:
        _adopt_timelines(part)
    with progress(context, len(cuts)) as show:
        for done, cut in enumerate(cuts):
            show(done)
            armature = armature_in(cut.part)
            for owner, source in cut.sources.items():
                name = cut.clip.name if owner == armature else f"{cut.clip.name} {name_of(owner)}"
                add_take(owner, tracks[cut.clip], _copy_frames(owner, source, cut.frames, name))
            if found := range_in(cut.clip, cut.part):
                is_from_a_file = not found.has_takes or bool(armature and _is_mdx(armature, cut.clip.track))
                found.split_first = cut.frames.start
                found.split_step = cut.frames.step if is_from_a_file else 0
                found.first = 0
                found.has_takes = True
    for clip, track in tracks.items():
        clip.track = track
        clip.is_whole_action = True
        clip.is_reversed = False
    return len(tracks)
