"""Writing animation curves, a whole array at a time."""

import functools
from collections.abc import Sequence

import bpy
import numpy as np

from ..compat import NewAction, assign_action
from ..ffi.arguments import Floats, Integers


def start_action(owner: bpy.types.ID, name: str) -> NewAction:
    new = NewAction(name, owner)
    assign_action(owner, new.action)
    return new


@functools.lru_cache(maxsize=4)
def _linear(count: int) -> Integers:
    return np.ones(count, np.int32)


def write_pairs(curve: bpy.types.FCurve, pairs: Floats) -> None:
    """A frame and a value for each key, flat. Straight lines join them, as the game joins frames."""
    points, count = curve.keyframe_points, len(pairs) // 2
    points.add(count)
    points.foreach_set("co", pairs)
    points.foreach_set("interpolation", _linear(count))
    curve.update()


def write_keys(curve: bpy.types.FCurve, frames: Sequence[int] | Floats, values: Sequence[float] | Floats) -> None:
    pairs = np.empty(2 * len(values), np.float32)
    pairs[::2], pairs[1::2] = frames, values
    write_pairs(curve, pairs)
