"""MD3 files made from arrays, without the library."""

import struct

import numpy as np


def surface_bytes(number, positions, normal_codes, triangles):
    frame_count, vertex_count, _ = positions.shape
    records = np.empty((frame_count, vertex_count, 4), "<i2")
    records[..., :3], records[..., 3] = np.rint(positions * 64), normal_codes
    if triangles is None:  # a strip, so that every vertex is drawn
        triangles = np.arange(vertex_count - 2)[:, None] + np.arange(3)
    uvs = np.arange(2 * vertex_count, dtype="<f4") / (2 * vertex_count)
    blocks = [triangles.astype("<i4").tobytes(), struct.pack("<64si", b"plain", 0), uvs.tobytes(), records.tobytes()]
    offsets = np.cumsum([108, *map(len, blocks)])
    counts = frame_count, 1, vertex_count, len(triangles)
    return struct.pack("<4s64s10i", b"IDP3", b"part%d" % number, 0, *counts, *offsets) + b"".join(blocks)


def md3_bytes(surfaces, normal_codes=0x2040, triangles=None, tag=None):
    """Each surface is (frames, vertices, 3) positions. `tag` is (frames, 4, 3): the origin, then three axes."""
    frame_count = len(surfaces[0])
    frames = struct.pack("<10f16s", *[-512] * 3, *[512] * 3, 0, 0, 0, 900, b"") * frame_count
    tags = b"" if tag is None else b"".join(struct.pack("<64s12f", b"tag_test", *frame.flat) for frame in tag)
    body = b"".join(surface_bytes(*surface, normal_codes, triangles) for surface in enumerate(surfaces))
    offsets = np.cumsum([108, len(frames), len(tags), len(body)])
    header = struct.pack("<4si64s9i", b"IDP3", 15, b"", 0, frame_count, tag is not None, len(surfaces), 0, *offsets)
    return header + frames + tags + body


def swaying(frame_count, vertex_count, reach, seed=0):
    """Points that each swing up to `reach` units, in two rhythms whose sum never repeats."""
    random = np.random.default_rng(seed)
    rest, *swings = random.uniform(-1, 1, (3, vertex_count, 3))
    time = np.arange(frame_count)[:, None, None]
    return 40 * rest + reach / 2 * (swings[0] * np.sin(time * 0.2) + swings[1] * np.sin(time * 0.0731))
