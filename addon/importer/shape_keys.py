"""Storing the frames of an MD3 or MDC as shape keys."""

import bpy
import numpy as np

from ..ffi.arguments import Floats
from ..scene.actions import start_timeline
from ..scene.curves import write_keys, write_pairs

MOST_RELATIVE_KEYS = 512  # Blender evaluates every relative key in every frame.


def key_name(frame: int) -> str:
    return f"frame {frame}"


def _add_key(item: bpy.types.Object, frame: int) -> bpy.types.ShapeKey:
    return item.shape_key_add(name=key_name(frame), from_mix=False)


def _blinks(frame_count: int) -> list[Floats]:
    """Returns, for each frame, the keys of a curve that is 1 there and 0 beside it. The first and last stay at 1."""
    pairs = (np.arange(frame_count)[:, None] * (1, 0, 1, 0, 1, 0) + (-1, 0, 0, 1, 1, 0)).astype(np.float32)
    return [pairs[0, 2:], *pairs[1:-1], pairs[-1, :4]]


def add_relative_keys(item: bpy.types.Object, frames: Floats, action_name: str) -> None:
    item.shape_key_add(name="Basis", from_mix=False)
    action = start_timeline(item.data.shape_keys, action_name)
    for frame, (positions, blink) in enumerate(zip(frames, _blinks(len(frames)), strict=True)):
        _add_key(item, frame).points.foreach_set("co", positions)
        write_pairs(action.curve(f'key_blocks["{key_name(frame)}"].value'), blink)
    item.data.shape_keys.key_blocks.foreach_set("value", np.zeros(len(frames) + 1, np.float32))


def add_absolute_keys(item: bpy.types.Object, frames: Floats, action_name: str) -> None:
    # Blender puts each key a float32 0.1 after the last, and finds it at eval_time / 100. Where no eval_time lands on
    # that place, a neighbour would be blended in; such a key is dropped again, and the next place is tried.
    times, misplaced, place = list[float](), list[bpy.types.ShapeKey](), np.float32(0)
    while len(times) < len(frames):
        key = _add_key(item, len(times))
        if np.float32(key.frame) / np.float32(100) == place:
            key.points.foreach_set("co", frames[len(times)])
            times.append(key.frame)
        else:
            key.name = f"misplaced {len(misplaced)}"
            misplaced.append(key)
        place += np.float32(0.1)
    item.data.shape_keys.use_relative = False
    for key in misplaced:
        item.shape_key_remove(key)
    write_keys(start_timeline(item.data.shape_keys, action_name).curve("eval_time"), range(len(times)), times)
