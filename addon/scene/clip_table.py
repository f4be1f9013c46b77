"""Giving each of a game's clips one of a rig's own animations. The character's clips are the table of that."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import filterfalse

import bpy

from ..compat import NewAction, Take, curves_for
from ..ffi.clips import clip_named
from ..ffi.library import ModelError
from ..ffi.players import MatchedClip, match_clips
from ..stored.clip_records import add_range
from ..stored.game import StoredClip
from .actions import (
    TrackNames,
    add_take,
    name_of,
    owners_in,
    read_take,
    store_take,
    stored_take,
    timeline_of,
    users_take,
)
from .characters import frames_of, objects_of, require_local
from .clip_sources import Source, as_loop, rest_source, sources_of
from .curves import write_keys

_MEASURED_BY_GAME = -1  # With this move speed, the game measures it from the feet.
_LISTED_NAMES = 8


def _actions_on(track: str, owners: Iterable[bpy.types.ID]) -> frozenset[tuple[bpy.types.ID, bpy.types.Action]]:
    return frozenset((owner, stored.action) for owner in owners if (stored := stored_take(owner, track)))


class _Filler:
    """Clips that play one source share its takes."""

    def __init__(self, character: bpy.types.Collection, part: bpy.types.Collection, warnings: list[str]) -> None:
        self._part = part
        self._warnings = warnings
        owners = owners_in(objects_of(part))
        tracks = [clip.track for clip in character.wolfmodel_figure.clips]
        self._names = TrackNames(owners, tracks)
        self._tracks = {_actions_on(track, owners): track for track in tracks if track}
        self._loops: dict[Source, Source] = {}

    def _track_for(self, source: Source) -> str:
        """When a bone is renamed, Blender corrects only the actions that are active or on an NLA track."""
        if not source.takes:
            return ""
        key = frozenset((owner, take.action) for owner, take in source.takes.items())
        if key not in self._tracks:
            self._tracks[key] = self._names.new(source.name)
            for owner, take in source.takes.items():
                add_take(owner, self._tracks[key], take)
        return self._tracks[key]

    def _played(self, source: Source, play: str, loops: bool) -> Source:
        if play in {"first", "last"}:
            frames = source.frames[:1] if play == "first" else source.frames[-1:]
            return replace(source, frames=frames, is_whole_action=False)
        if loops and source not in self._loops:
            self._loops[source] = as_loop(source, self._warnings)
        played = self._loops[source] if loops else source
        return replace(played, frames=played.frames[::-1]) if play == "backwards" else played

    def fill(self, clip: StoredClip, source: Source, play: str, loops: bool) -> None:
        played = self._played(source, play, loops)
        clip.source = source.name
        clip.track = self._track_for(played)
        clip.fps = played.fps
        clip.loop = len(played.frames) if loops else 0
        clip.is_whole_action = played.is_whole_action
        clip.is_reversed = played.frames.step < 0
        clip.ranges.clear()
        added = add_range(clip, self._part.wolfmodel_part.place, min(played.frames), len(played.frames))
        added.has_takes = bool(played.takes)


def _held_take(owner: bpy.types.ID, take: Take, frame: int) -> Take:
    """The new take has the start of the old one, as a key in this frame."""
    start = take.action.frame_range[0]
    held = NewAction(f"{name_of(owner)} held", owner)
    for curve in curves_for(owner, take):
        write_keys(held.curve(curve.data_path, curve.array_index), [frame], [curve.evaluate(start)])
    return held.take


def _hold_unkeyed_pieces(character: bpy.types.Collection, part: bpy.types.Collection) -> None:
    """An object that only some clips move would play its active action in the others. It gets one that holds it."""
    clips = [clip for clip in character.wolfmodel_figure.clips if clip.track and frames_of(clip, part)]
    for owner in filterfalse(timeline_of, owners_in(objects_of(part))):
        takes = [read_take(stored_take(owner, clip.track)) for clip in clips]
        first = next(filter(None, takes), None) or users_take(owner)
        for clip in clips:
            if first and stored_take(owner, clip.track) is None:
                store_take(owner, clip.track, _held_take(owner, first, min(frames_of(clip, part))))


def _add_clip(character: bpy.types.Collection, wanted: MatchedClip) -> StoredClip:
    clip = character.wolfmodel_figure.clips.add()
    clip.name = wanted.name
    clip.row = wanted.row
    clip.group = wanted.group
    clip.move_speed = _MEASURED_BY_GAME if wanted.travels else 0
    return clip


def some_of(names: Sequence[str]) -> str:
    more = f" and {len(names) - _LISTED_NAMES} more" if len(names) > _LISTED_NAMES else ""
    return ", ".join(names[:_LISTED_NAMES]) + more


def _report(
    character: bpy.types.Collection, matches: Sequence[MatchedClip], sources: Sequence[Source]
) -> Iterable[str]:
    remedy = "choose another in the Clip Table panel"
    if nearest := [f'{each.name} ("{sources[each.source].name}")' for each in matches if each.found == "nearest"]:
        subject = "each" if len(nearest) > 1 else "it"
        yield f"no action is named for {', '.join(nearest)}, so {subject} plays the nearest one; {remedy}"
    if held := [each.name for each in matches if each.found == "held"]:
        subject = "each" if len(held) > 1 else "it"
        yield f"no action is named for {', '.join(held)}, so {subject} holds one pose; {remedy}"
    used = {clip.source for clip in character.wolfmodel_figure.clips}
    if unused := [f'"{source.name}"' for source in sources if source.name not in used]:
        yield f"no clip of the game plays {some_of(unused)}; to use one, choose it in the Clip Table panel"


def fill_clips(
    scene: bpy.types.Scene,
    character: bpy.types.Collection,
    part: bpy.types.Collection,
    engine: str,
    kind: str,
    warnings: list[str],
) -> Source | None:
    """Adds each clip that the game needs and the table lacks. `kind` is "weapon.cfg", or "" for a player.

    Returns the rest pose if some clips have to hold that.
    """
    sources = sources_of(scene, character, part)
    matches = match_clips(engine, kind, [source.name for source in sources])
    matches = [each for each in matches if each.found == "name" or not each.optional]
    matches = [each for each in matches if not find_in_table(character, each.name)]
    at_rest = rest_source(scene, part) if any(each.source < 0 for each in matches) else None
    filler = _Filler(character, part, warnings)
    for wanted in matches:
        clip = _add_clip(character, wanted)
        clip.is_stand_in = wanted.found != "name"
        filler.fill(
            clip, at_rest if at_rest and wanted.source < 0 else sources[wanted.source], wanted.play, wanted.loops
        )
    _hold_unkeyed_pieces(character, part)
    warnings += _report(character, matches, sources)
    return at_rest


def find_in_table(character: bpy.types.Collection, name: str) -> StoredClip | None:
    clips = character.wolfmodel_figure.clips
    index = clip_named([clip.name for clip in clips], name)
    return None if index is None else clips[index]


def missing_clips(character: bpy.types.Collection) -> list[MatchedClip]:
    """Returns the clips that the game of a one-rig player could play, and that it does not have."""
    engine = character.wolfmodel_figure.one_rig_engine
    return [each for each in match_clips(engine, "") if not find_in_table(character, each.name)] if engine else []


def set_clip_source(
    scene: bpy.types.Scene,
    character: bpy.types.Collection,
    part: bpy.types.Collection,
    name: str,
    source_name: str,
    warnings: list[str],
) -> StoredClip:
    require_local(character)
    source = next((each for each in sources_of(scene, character, part) if each.name == source_name), None)
    if source is None:
        raise ModelError(f'no action named "{source_name}" moves {character.name}; choose one from the list')
    clip = find_in_table(character, name)
    loops = bool(clip and clip.loop)
    if clip is None:
        missing = missing_clips(character)
        index = clip_named([each.name for each in missing], name)
        if index is None:
            raise ModelError(f'the game has no clip named "{name}"; the Clip Table panel lists those that it has')
        clip = _add_clip(character, missing[index])
        loops = missing[index].loops
    _Filler(character, part, warnings).fill(clip, source, "whole", loops)
    clip.is_stand_in = False
    _hold_unkeyed_pieces(character, part)
    return clip
