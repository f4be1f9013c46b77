"""Building tags as empties."""

import bpy
import numpy as np

from ..ffi.arguments import Floats
from ..scene.actions import start_timeline
from ..scene.curves import write_keys

_ARROW_LENGTH = 4  # This is about the length of a hand, in game units.


def new_tag(name: str) -> bpy.types.Object:
    empty = bpy.data.objects.new(name, None)
    empty.empty_display_type = "ARROWS"
    empty.empty_display_size = _ARROW_LENGTH
    empty.rotation_mode = "QUATERNION"
    return empty


def move_tag(empty: bpy.types.Object, curves: Floats, action_name: str) -> None:
    """`curves` has the shape (7, frames), and holds a location and then a quaternion."""
    empty.location, empty.rotation_quaternion = curves[:3, 0], curves[3:, 0]
    frames = np.arange(curves.shape[1], dtype=np.float32)
    if len(frames) == 1:
        return
    action = start_timeline(empty, action_name)
    for data_path, channels in (("location", curves[:3]), ("rotation_quaternion", curves[3:])):
        for index, values in enumerate(channels):
            write_keys(action.curve(data_path, index, "Object Transforms"), frames, values)
