"""Records that several formats share, and the TGA image."""

import itertools
import struct

import numpy as np
from numpy.typing import ArrayLike

from .maths import Floats, length, whole

FLOAT_STEPS = 2**16  # floats are rounded to this grid, so that every machine writes the same bits


def name(text: str, size: int = 64) -> bytes:
    if len(text) >= size:
        raise ValueError(f"{text} is longer than {size - 1} characters")
    return text.encode("ascii").ljust(size, b"\0")


def ints(*values: ArrayLike, kind: str = "<i4") -> bytes:
    return b"".join(np.asarray(value, np.int64).astype(kind).tobytes() for value in values)


def floats(*values: ArrayLike) -> bytes:
    steps = (whole(np.asarray(value, float) * FLOAT_STEPS) for value in values)
    return b"".join((step / FLOAT_STEPS).astype("<f4").tobytes() for step in steps)


def offsets(header_size: int, *blocks: bytes) -> list[int]:
    """Where each block starts when they follow a header, and then where they end."""
    return list(itertools.accumulate(map(len, blocks), initial=header_size))


def bounds(positions: Floats, margin: float) -> bytes:
    """The culling box, and a sphere about the origin."""
    low, high = positions.min(axis=0) - margin, positions.max(axis=0) + margin
    return floats(low, high, np.zeros(3), length(positions).max() + 2 * margin)


def run_length_row(row: list[bytes]) -> bytes:
    packets = bytearray()
    runs = [(texel, len(list(run))) for texel, run in itertools.groupby(row)]
    for is_lone, stretch in itertools.groupby(runs, key=lambda run: run[1] == 1):
        if is_lone:
            texels = [texel for texel, _ in stretch]
            packets += bytes([len(texels) - 1]) + b"".join(texels)
        else:
            packets += b"".join(bytes([127 + count]) + texel for texel, count in stretch)
    return bytes(packets)


def tga(image: Floats) -> bytes:
    """Run-length coded and bottom row first, which is the only order the game reads."""
    height, width, channels = image.shape
    texels = whole(image).clip(0, 255).astype(np.uint8)[::-1, :, [2, 1, 0, 3][:channels]]
    header = struct.pack("<2xB9x2H2B", 10, width, height, 8 * channels, 8 * (channels - 3))
    pieces = texels.reshape(-1, min(width, 128), channels)  # a packet holds 128 texels at most
    return header + b"".join(run_length_row([texel.tobytes() for texel in piece]) for piece in pieces)
