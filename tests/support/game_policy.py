"""The game's own MDC compressor, modelled in numpy from the bytes of an MD3. It shares no code with the library."""

import functools
import struct
from dataclasses import dataclass

import numpy as np

from support.places import openarena_models

RINGS = (0, *range(-1, -8, -1), *range(1, 8))  # in the table's order
RING_SIZES = np.array([32 - 4 * abs(ring) for ring in RINGS])
RING_STARTS = np.cumsum(RING_SIZES) - RING_SIZES
RING_HEIGHTS = np.sin(np.array(RINGS) * np.pi / 16)


def directions(azimuth, height):
    level = np.sqrt(1 - height**2)
    return np.stack(np.broadcast_arrays(np.cos(azimuth) * level, np.sin(azimuth) * level, height), -1)


NORMAL_TABLE = np.concatenate(
    [directions(np.arange(size) * 2 * np.pi / size, z) for size, z in zip(RING_SIZES, RING_HEIGHTS, strict=True)]
)


def table_normals(normals):
    """The game takes the ring of the nearest height, then that ring's nearest entry."""
    by_height = np.argsort(RING_HEIGHTS)
    heights = RING_HEIGHTS[by_height]
    ring = by_height[np.searchsorted((heights[1:] + heights[:-1]) / 2, normals[..., 2])]
    turns = np.arctan2(normals[..., 1], normals[..., 0]) / (2 * np.pi)
    return NORMAL_TABLE[RING_STARTS[ring] + np.rint(turns * RING_SIZES[ring]).astype(int) % RING_SIZES[ring]]


@dataclass
class Md3:
    records: np.ndarray  # (frames, vertices, 4) int16, surfaces joined
    vertex_counts: list
    fixed_mdc_size: int  # everything in an MDC of it but the vertex records

    @classmethod
    def parse(cls, data):
        frames, tags, surfaces, _, _, _, at = struct.unpack_from("<7i", data, 76)
        size, records = 112 + 56 * frames + 64 * tags + 12 * tags * frames, []
        for _ in range(surfaces):
            shaders, vertices, triangles, _, _, _, first, end = struct.unpack_from("<8i", data, at + 76)
            size += 124 + 68 * shaders + 12 * triangles + 8 * vertices + 4 * frames
            records.append(np.frombuffer(data, "<i2", frames * vertices * 4, at + first).reshape(frames, vertices, 4))
            at += end
        joined = np.concatenate([np.zeros((frames, 0, 4), "<i2"), *records], axis=1)
        return cls(joined, [surface.shape[1] for surface in records], size)

    @functools.cached_property
    def is_delta(self):
        """A frame is a delta while every vertex of the model stays within 6.35 units of the latest base."""
        positions = self.records[..., :3] / 64
        flags, base = np.zeros(len(positions), bool), positions[0]
        for frame in range(1, len(positions)):
            flags[frame] = np.abs(positions[frame] - base).max(initial=0) < 6.35
            base = base if flags[frame] else positions[frame]
        return flags

    @property
    def game_mdc_size(self):
        return self.fixed_mdc_size + self.records.shape[1] * int(np.where(self.is_delta, 4, 8).sum())


def animated_openarena_models():
    parsed = {path: Md3.parse(path.read_bytes()) for path in openarena_models()}
    return {path: md3 for path, md3 in parsed.items() if len(md3.records) > 1 and md3.vertex_counts}
