"""Adding an animation for each clip to a glTF file."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import numpy as np

from ...ffi.arguments import Floats
from ...ffi.poser import transform_keys
from ...transforms import ORIGIN_FIRST
from .document import Document
from .nodes import Clip, Matrices, Node

_PATHS = {"translation": [0, 1, 2], "rotation": [4, 5, 6, 3], "scale": [7, 8, 9]}  # These are columns of a key.
_NOISE = 5e-6  # Sampling in single precision moves a value by less.

_Channel = tuple[int, str, Floats]  # A node's number in the file, the property, and a row of values for each key.


def _keys(matrices: Matrices) -> Floats:
    return transform_keys(np.ascontiguousarray(matrices[:, :3, ORIGIN_FIRST].transpose(0, 2, 1), np.float32))


def _differs(values: Floats, other: Floats) -> bool:
    return bool(np.abs(values - other).max() > _NOISE)


def _transform_channels(node: Node, clip_count: int) -> Iterator[tuple[int, str, Floats]]:
    """Yields a clip's number with each channel. What any clip changes is set by every clip that moves the part."""
    if node.samples is None:
        return
    rest = _keys(node.rest[None])
    keys = {number: _keys(node.samples[shown]) for number, shown in node.clips.items()}
    for number in range(clip_count) if node.hidden_in else ():
        keys.setdefault(number, rest.copy())[:, _PATHS["scale"]] *= number not in node.hidden_in
    for path, columns in _PATHS.items():
        if any(_differs(each[:, columns], rest[:, columns]) for each in keys.values()):
            yield from ((number, path, each[:, columns]) for number, each in keys.items())


def _weight_channels(node: Node) -> Iterator[tuple[int, str, Floats]]:
    if node.shapes:
        targets = np.arange(1, len(node.shapes.positions))
        for number, shown in node.clips.items():
            yield number, "weights", (node.shapes.shown[shown, None] == targets).astype(np.float32)


def _animation(document: Document, clip: Clip, channels: Sequence[_Channel]) -> dict[str, Any]:
    times = (np.arange(clip.frame_count + 1) / clip.fps).astype(np.float32)[:, None]
    samplers = []
    for _, path, values in channels:
        is_moving = _differs(values, values[0])
        keys = values if is_moving else values[[0, 0]]
        samplers.append(
            {
                "input": document.add_floats(times if is_moving else times[[0, -1]], has_range=True),
                "output": document.add_floats(keys.reshape(-1, 1) if path == "weights" else keys),
            }
        )
    targets = [{"node": node, "path": path} for node, path, _ in channels]
    return {
        "name": clip.name,
        "samplers": samplers,
        "channels": [{"sampler": number, "target": target} for number, target in enumerate(targets)],
        "extras": {"fps": clip.fps, "frames": clip.frame_count, "loop": clip.loop, "move_speed": clip.move_speed},
    }


def add_animations(document: Document, clips: Sequence[Clip], numbers: Mapping[Node, int]) -> None:
    """`numbers` has each node's number in the file. The first is the root."""
    channels: list[list[_Channel]] = [[] for _ in clips]
    for node, in_file in numbers.items():
        for clip, path, values in (*_transform_channels(node, len(clips)), *_weight_channels(node)):
            channels[clip].append((in_file, path, values))
    # An animation must have a channel, so a clip in which nothing moves holds the root where it is.
    root, in_file = next(iter(numbers.items()))
    still = [(in_file, "translation", root.rest[None, :3, 3].astype(np.float32))]
    if clips:
        document.json["animations"] = [
            _animation(document, clip, own or still) for clip, own in zip(clips, channels, strict=True)
        ]
