"""Building tags as empties."""

import bpy
import numpy as np

from ..ffi.arguments import Floats
from ..scene.actions import start_timeline
from ..scene.curves import write_keys
from ..scene.free_tags import ARROW_LENGTH
from ..stored.tags import remember_mirroring


def new_tag(name: str) -> bpy.types.Object:
    empty = bpy.data.objects.new(name, None)
    empty.empty_display_type = "ARROWS"
    empty.empty_display_size = ARROW_LENGTH
    empty.rotation_mode = "QUATERNION"
    return empty


def move_tag(empty: bpy.types.Object, curves: Floats, action_name: str, mirroring: Floats | None = None) -> None:
    """`curves` has the shape (7, frames), and holds a location and then a quaternion. `mirroring` is the Y scale."""
    properties = {"location": curves[:3], "rotation_quaternion": curves[3:]}
    if mirroring is not None and mirroring.min() < 0:
        remember_mirroring(empty)
        empty.scale.y = mirroring[0]
        if mirroring.max() > 0:
            properties["scale"] = np.stack([np.abs(mirroring), mirroring, np.abs(mirroring)])
    for data_path, channels in properties.items():
        setattr(empty, data_path, channels[:, 0])
    frames = np.arange(curves.shape[1], dtype=np.float32)
    if len(frames) == 1:
        return
    action = start_timeline(empty, action_name)
    for data_path, channels in properties.items():
        for index, values in enumerate(channels):
            write_keys(action.curve(data_path, index, "Object Transforms"), frames, values)
