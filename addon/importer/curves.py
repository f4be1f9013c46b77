"""Writing animation curves, a whole array at a time."""

from collections.abc import Sequence

import bpy
import numpy as np

from ..compat import NewAction, assign_action
from ..ffi.arguments import Floats


def start_action(owner: bpy.types.ID, name: str) -> NewAction:
    new = NewAction(name, owner)
    assign_action(owner, new.action)
    return new


def write_keys(curve: bpy.types.FCurve, frames: Sequence[int] | Floats, values: Sequence[float] | Floats) -> None:
    """Straight lines join them, as the game joins frames."""
    keys = np.empty((len(values), 2), np.float32)
    keys[:, 0], keys[:, 1] = frames, values
    points = curve.keyframe_points
    points.add(len(keys))
    points.foreach_set("co", keys.ravel())
    points.foreach_set("interpolation", np.ones(len(keys), np.int32))  # 1 is linear
    curve.update()
