"""Telling whether a clip's actions still hold the frames of the timeline that they were split from."""

from collections.abc import Iterator, Mapping

import bpy
import numpy as np

from ..compat import Take, curves_for, is_same_take
from ..stored.game import ClipRange
from .curves import digest_of, values_at
from .ik_switches import paths_of_controls

Takes = Mapping[bpy.types.ID, Take]
_Pair = tuple[bpy.types.FCurve, bpy.types.FCurve]
_Channels = dict[tuple[str, int, bool], bpy.types.FCurve]


def _channels(owner: bpy.types.ID, take: Take | None) -> _Channels:
    return {(curve.data_path, curve.array_index, curve.mute): curve for curve in curves_for(owner, take)}


def _without(channels: _Channels, paths: tuple[str, ...]) -> _Channels:
    return {channel: curve for channel, curve in channels.items() if not channel[0].startswith(paths)}


def split_source(found: ClipRange, frames: range) -> range | None:
    """Returns the timeline's frames that these frames of a split clip were copied from, if that is known."""
    first = found.split_first
    step = found.split_step
    return range(first + frames.start * step, first + frames.stop * step, frames.step * step) if step else None


def is_unedited_split(takes: Takes) -> bool:
    return bool(takes) and all(take.action.wolfmodel.split_digest == digest_of(take.action) for take in takes.values())


class Timeline:
    """The takes that hold the frames of one file."""

    def __init__(self, takes: Takes, frames: range) -> None:
        self._takes = takes
        self._frames = frames
        self._channels = {owner: _channels(owner, take) for owner, take in takes.items()}

    def _paired_curves(self, takes: Takes) -> list[_Pair] | None:
        """Pairs each of the clip's curves with the timeline's. Returns None if the two animate different things."""
        pairs: list[_Pair] = []
        for owner in takes.keys() | self._takes.keys():
            own = _channels(owner, takes.get(owner))
            timeline = self._channels.get(owner, {})
            if (controls := paths_of_controls(owner)) and is_unedited_split(takes):  # Add IK itself moves nothing.
                own = _without(own, controls)
                timeline = _without(timeline, controls)
            if own.keys() != timeline.keys():
                return None
            pairs += ((curve, timeline[channel]) for channel, curve in own.items())
        return pairs

    def _possible_sources(self, found: ClipRange, frames: range, pairs: list[_Pair]) -> Iterator[range]:
        if source := split_source(found, frames):
            yield source
            return
        # Data version 1 did not store where a clip was split from, so its first pose is looked for.
        firsts = list(self._frames)
        for own, timeline in sorted(pairs, key=lambda pair: -len(pair[0].keyframe_points)):
            value = own.evaluate(frames.start)
            firsts = [first for first in firsts if timeline.evaluate(first) == value]
        yield from (range(first, first + len(frames)) for first in firsts)

    def frames_like(self, found: ClipRange, frames: range, takes: Takes) -> range | None:
        """Returns the timeline's frames that show what `takes` show at `frames`, or None if there are none."""
        if all(is_same_take(takes.get(owner), self._takes.get(owner)) for owner in takes.keys() | self._takes.keys()):
            return frames
        is_split = any(take.action.wolfmodel.split_digest for take in takes.values())
        pairs = self._paired_curves(takes) if is_split else None
        if pairs is None:
            return None
        for source in self._possible_sources(found, frames, pairs):
            if all(np.array_equal(values_at(own, frames), values_at(timeline, source)) for own, timeline in pairs):
                return source
        return None
