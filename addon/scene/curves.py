"""Reading and writing animation curves, a whole array at a time."""

import functools
import zlib
from collections.abc import Sequence
from typing import Any

import bpy
import numpy as np

from ..compat import NewAction, assign_take, curves_of
from ..ffi.arguments import Floats, Integers
from ..ffi.keys import read_curves


def start_action(owner: bpy.types.ID, name: str) -> NewAction:
    """Gives the owner a new active action, which is still to be filled."""
    new = NewAction(name, owner)
    assign_take(owner, new.take)
    return new


@functools.lru_cache(maxsize=4)
def _linear(count: int) -> Integers:
    return np.ones(count, np.int32)


def write_pairs(curve: bpy.types.FCurve, pairs: Floats) -> None:
    """`pairs` is flat, with a frame and a value for each key. Straight lines join the keys, as in the game."""
    points = curve.keyframe_points
    count = len(pairs) // 2
    points.add(count)
    action = curve.id_data
    if action.library or action.override_library:  # There, foreach_set silently does nothing.
        for point, pair in zip(points, pairs.reshape(-1, 2), strict=True):
            point.co = pair
            point.interpolation = "LINEAR"
    else:
        points.foreach_set("co", pairs)
        points.foreach_set("interpolation", _linear(count))
    curve.update()


def write_keys(curve: bpy.types.FCurve, frames: Sequence[int] | Floats, values: Sequence[float] | Floats) -> None:
    pairs = np.empty(2 * len(values), np.float32)
    pairs[::2] = frames
    pairs[1::2] = values
    write_pairs(curve, pairs)


def keys_of(curve: bpy.types.FCurve) -> Floats:
    """Returns a row with the frame and the value of each key."""
    keys = np.empty((len(curve.keyframe_points), 2), np.float32)
    curve.keyframe_points.foreach_get("co", keys.ravel())
    return keys


def values_at(curve: bpy.types.FCurve, frames: range) -> Floats:
    return np.fromiter(map(curve.evaluate, frames), np.float32, len(frames))


def is_played(curve: bpy.types.FCurve) -> bool:
    return not (curve.mute or curve.is_empty or ((group := curve.group) and group.mute))


def _keys_worth_reading(curve: bpy.types.FCurve, frame_count: int) -> Any:
    """Blender evaluates a curve in one frame in about the time that it takes to read two keys."""
    points = curve.keyframe_points
    is_plain = curve.extrapolation == "CONSTANT" and not curve.modifiers
    return points if is_plain and len(points) <= 2 * frame_count else ()


def table_of(curves: Sequence[bpy.types.FCurve], frames: range) -> Floats:
    """Returns what `values_at` gives for each curve, but much faster. The curves must be of float properties."""
    all_points = [_keys_worth_reading(curve, len(frames)) for curve in curves]
    counts = list(map(len, all_points))
    keys = np.empty(2 * sum(counts), np.float32)
    joins = np.empty(sum(counts), np.int32)
    start = 0
    for points, count in zip(all_points, counts, strict=True):
        if count:
            points.foreach_get("co", keys[2 * start : 2 * (start + count)])
            points.foreach_get("interpolation", joins[start : start + count])
        start += count
    times = np.arange(frames.start, frames.stop, frames.step, dtype=np.float32)
    values = read_curves(np.array(counts, np.uint32), keys, joins, times)
    unknown = np.isnan(values)
    for row in np.flatnonzero(unknown.any(axis=1)).tolist():
        values[row, unknown[row]] = list(map(curves[row].evaluate, times[unknown[row]].tolist()))
    return values


def digest_of(action: bpy.types.Action) -> str:
    """Returns a text that changes with the keys, but not when a bone is renamed."""
    return str(sum(zlib.crc32(keys_of(curve).tobytes(), curve.array_index) for curve in curves_of(action)))
