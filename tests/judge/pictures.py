"""Reads the games' screenshots, and measures what stands in the studio."""

import struct
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np

from judge.studio_map import FLOOR_COLOUR, WALL_COLOUR

TGA_HEADER_SIZE = 18


@dataclass
class Silhouette:
    """The pixels that are not the room. Its edges count from the top left; `right` and `bottom` lie just outside."""

    mask: np.ndarray = field(repr=False)  # (rows, columns)
    area: int = 0
    left: int = 0
    top: int = 0
    right: int = 0
    bottom: int = 0

    @property
    def width(self) -> int:
        return self.right - self.left

    @property
    def height(self) -> int:
        return self.bottom - self.top

    def overlap(self, other: "Silhouette") -> float:
        """Returns the pixels in both as a share of the pixels in either: 1 for the same shape, 0 if one is empty."""
        return float((self.mask & other.mask).sum() / max((self.mask | other.mask).sum(), 1))


def read_screenshot(path: Path) -> np.ndarray:
    """Returns (rows, columns, 3) bytes of red, green and blue, top row first. The games store both in reverse."""
    data = path.read_bytes()
    width, height = struct.unpack_from("<2H", data, 12)
    stored = np.frombuffer(data, np.uint8, height * width * 3, TGA_HEADER_SIZE).reshape(height, width, 3)
    return stored[::-1, :, ::-1].copy()


def silhouette(picture: np.ndarray) -> Silhouette:
    """Measures all that differs from the plain studio's floor and walls."""
    mask = (picture != FLOOR_COLOUR).any(axis=2) & (picture != WALL_COLOUR).any(axis=2)
    rows, columns = np.nonzero(mask)
    if not len(rows):
        return Silhouette(mask)
    return Silhouette(
        mask,
        area=len(rows),
        left=int(columns.min()),
        top=int(rows.min()),
        right=int(columns.max()) + 1,
        bottom=int(rows.max()) + 1,
    )
