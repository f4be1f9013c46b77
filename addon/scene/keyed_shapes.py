"""The positions of a mesh's vertices in each of some frames, worked out from its shape keys."""

import bpy
import numpy as np

from ..ffi import keys
from ..ffi.arguments import Floats
from .keyed_values import KeyedValues, require, require_still

_MOST_AT_ONCE = 1 << 24  # This many vertices over all frames take 200 MB.


def _read_numbers(blocks: bpy.types.bpy_prop_collection, name: str) -> Floats:
    numbers = np.empty(len(blocks), np.float32)
    blocks.foreach_get(name, numbers)
    return numbers


def _read_shapes(mesh: bpy.types.Mesh) -> Floats:
    blocks = mesh.shape_keys.key_blocks
    shapes = np.empty((len(blocks), 3 * len(mesh.vertices)), np.float32)
    for block, shape in zip(blocks, shapes, strict=True):
        points = block.points
        require(3 * len(points) == len(shape) and not block.vertex_group, block, "it must move the whole mesh")
        points.foreach_get("co", shape)
    return shapes


def _relative_frames(owner: bpy.types.Key, shapes: Floats, frames: range) -> Floats:
    blocks = owner.key_blocks
    numbers = {name: number for number, name in enumerate(blocks.keys())}
    require(len(numbers) == len(blocks) and owner.reference_key == blocks[0], owner, "the first key must be the basis")
    channels = [(f'key_blocks["{bpy.utils.escape_identifier(name)}"].value', 0) for name in numbers]
    weights = KeyedValues(owner, frames).read(channels, _read_numbers(blocks, "value"))
    weights.clip(_read_numbers(blocks, "slider_min")[:, None], _read_numbers(blocks, "slider_max")[:, None], weights)
    weights[[block.mute for block in blocks]] = 0
    return keys.mix_shapes(shapes, np.array([numbers[block.relative_key.name] for block in blocks], np.uint32), weights)


def _absolute_frames(owner: bpy.types.Key, shapes: Floats, frames: range) -> Floats:
    """Each frame must fall exactly on a key, as it does in an imported mesh."""
    blocks = owner.key_blocks
    passes_through_keys = not any(block.mute or block.interpolation == "KEY_BSPLINE" for block in blocks)
    require(passes_through_keys, owner, "each key must be played as it is")
    # Blender shows a key's place times 100, which rounds it. The places themselves are a running sum of 0.1.
    shown = _read_numbers(blocks, "frame")
    sums = np.cumsum([0] + [0.1] * (int(shown.max()) // 5 + 1), dtype=np.float32)
    places = sums[np.searchsorted(sums * np.float32(100), shown).clip(max=len(sums) - 1)]
    require(np.array_equal(places * np.float32(100), shown) and (np.diff(places) > 0).all(), owner, "keys must be even")
    wanted = KeyedValues(owner, frames).read([("eval_time", 0)], [owner.eval_time])[0] / np.float32(100)
    found = np.searchsorted(places, wanted).clip(max=len(places) - 1)
    require(np.array_equal(places[found], wanted), owner, "each frame must fall on a key")
    return shapes[found]


def keyed_positions(item: bpy.types.Object, frames: range) -> Floats | None:
    """Returns an array of shape (frames, 3 x vertices), or None if the mesh has only one shape."""
    mesh = item.data
    require(not item.modifiers and item.parent_type in {"OBJECT", "BONE"}, item, "only shape keys must deform it")
    require(not mesh.is_editmode, item, "it must not be in Edit Mode")
    require_still(mesh)
    owner = mesh.shape_keys
    if owner is None or not mesh.vertices:
        return None
    require(not item.show_only_shape_key, item, "no shape key must be pinned")
    size = len(frames) * max(len(mesh.vertices), len(owner.key_blocks))
    require(size <= _MOST_AT_ONCE, item, "all its frames must fit in memory at once")
    play = _relative_frames if owner.use_relative else _absolute_frames
    return play(owner, _read_shapes(mesh), frames)
