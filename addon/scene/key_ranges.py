"""Replacing the keys in some frames of a curve, and leaving its other frames as they were."""

import bpy
import numpy as np

from ..ffi.arguments import Floats
from .curves import keys_of, write_keys

_LINEAR = 1


def _append(curve: bpy.types.FCurve, keys: dict[int, float]) -> None:
    """The keys that are there keep their handles and their interpolation."""
    points = curve.keyframe_points
    kinds = np.empty(len(points), np.int32)
    points.foreach_get("interpolation", kinds)
    pairs = np.vstack([keys_of(curve), np.array(list(keys.items()), np.float32)])
    points.add(len(keys))
    points.foreach_set("co", pairs.ravel())
    points.foreach_set("interpolation", np.append(kinds, np.full(len(keys), _LINEAR, np.int32)))
    curve.update()


def replace_keys(curve: bpy.types.FCurve, frames: range, values: Floats) -> None:
    """One value stands for all the frames. No key goes outside the action's range, which may be a clip's length."""
    times = sorted({frames[0], frames[-1]}) if len(values) == 1 else frames
    keys = dict(zip(times, np.resize(values, len(times)).tolist(), strict=True))
    if curve.is_empty:
        write_keys(curve, list(keys), list(keys.values()))
        return
    first, last = curve.id_data.curve_frame_range
    keys |= {frame: curve.evaluate(frame) for frame in (frames[0] - 1, frames[-1] + 1) if first <= frame <= last}
    old = keys_of(curve)[:, 0]
    for index in np.flatnonzero((old >= min(keys)) & (old <= max(keys)))[::-1]:
        curve.keyframe_points.remove(curve.keyframe_points[index], fast=True)
    _append(curve, keys)
