"""Geometry. Every shape is a loft: a skin stretched over a row of rings."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from .maths import Floats, Integers, length, rotation, unit, vector, whole

PANEL_MARGIN = 1.5  # texels, so that filtering does not pick up the next panel


@dataclass(frozen=True)
class Mesh:
    positions: Floats
    normals: Floats
    uvs: Floats
    triangles: Integers  # clockwise from outside
    weights: Floats  # (vertices, bones), with no columns in an unskinned mesh

    def moved(self, offset: ArrayLike = 0, turn: Floats | None = None) -> "Mesh":
        """Turned or mirrored about the origin, then shifted."""
        turn = np.eye(3) if turn is None else turn
        return replace(
            self,
            positions=self.positions @ turn.T + np.asarray(offset),
            normals=self.normals @ turn.T,
            triangles=self.triangles if np.linalg.det(turn) > 0 else self.triangles[:, ::-1],
        )


def join(*meshes: Mesh) -> Mesh:
    starts = np.cumsum([0] + [len(mesh.positions) for mesh in meshes])
    return Mesh(
        np.concatenate([mesh.positions for mesh in meshes]),
        np.concatenate([mesh.normals for mesh in meshes]),
        np.concatenate([mesh.uvs for mesh in meshes]),
        np.concatenate([mesh.triangles + start for mesh, start in zip(meshes, starts, strict=False)]),
        np.concatenate([mesh.weights for mesh in meshes]),
    )


def coincident(positions: Floats) -> Floats:
    """(vertices, vertices): 1 where two vertices are in one place, as along a UV seam."""
    places = whole(positions * 1e4) @ np.array([1, 2**21, 2**42])
    return np.equal.outer(places, places).astype(float)


def smooth_normals(positions: Floats, triangles: Integers) -> Floats:
    a, b, c = positions[triangles.T]
    sums = np.zeros_like(positions)
    np.add.at(sums, triangles, np.cross(c - a, b - a)[:, None])
    return unit(coincident(positions) @ sums)


class Ring(NamedTuple):
    """A level oval, then pitched and rolled. One with no size closes the loft to a point."""

    x: float
    y: float
    z: float
    depth: float = 0
    width: float = 0
    pitch: float = 0
    roll: float = 0


class Panel(NamedTuple):
    """A rectangle of a square texture, in texels from its top left."""

    left: int
    top: int
    width: int
    height: int
    texture_size: int


class Loft:
    """Rings go from the bottom of the panel to its top, each towards its own +Z. The UV seam is at the back."""

    def __init__(
        self, panel: Panel, sides: int, rings: Sequence[Sequence[float]], boxiness: float = 2, front_detail: float = 0
    ) -> None:
        around = np.linspace(-1, 1, sides + 1)
        angles = np.pi * around * (1 - front_detail * (1 - around**2))
        if boxiness > 3:
            angles += np.pi / sides  # flat faces, not edges, to the front and sides
        outline = np.stack([np.cos(angles), np.sin(angles), 0 * angles], axis=1)
        outline /= (np.abs(outline) ** boxiness).sum(axis=1, keepdims=True) ** (1 / boxiness)

        def points(ring: Ring) -> Floats:
            turn = rotation(ring.pitch, 0, ring.roll)
            return vector(*ring[:3]) + (outline * vector(ring.depth, ring.width, 0)) @ turn.T

        self.panel = panel
        self.grid = np.array([points(Ring(*ring)) for ring in rings])
        travelled = np.cumsum([0, *length(np.diff(self.grid, axis=0)).mean(axis=1)])
        self.ring_heights = travelled / travelled[-1]

    def mesh(self) -> Mesh:
        rows, columns, _ = self.grid.shape
        across, up = np.meshgrid(np.linspace(0, 1, columns), self.ring_heights)
        index = np.arange(rows * columns).reshape(rows, columns)
        is_point = np.ptp(self.grid, axis=1).max(axis=1) < 1e-6
        index[is_point] = index[is_point, columns // 2, None]

        a, b, c, d = index[:-1, :-1], index[1:, :-1], index[1:, 1:], index[:-1, 1:]
        on_left = (np.arange(columns - 1) >= columns // 2)[:, None]  # its diagonals mirror those on the right
        corners = np.where(on_left, np.stack([a, b, c, a, c, d], -1), np.stack([a, b, d, b, c, d], -1)).reshape(-1, 3)
        corners = corners[(corners != np.roll(corners, 1, axis=1)).all(axis=1)]
        used = np.unique(corners)
        triangles = np.searchsorted(used, corners).astype(np.int64)

        left, top, width, height, size = self.panel
        inner = vector(width, height) - 2 * PANEL_MARGIN
        texels = vector(left, top) + PANEL_MARGIN + np.stack([across, 1 - up], -1).reshape(-1, 2)[used] * inner
        positions = self.grid.reshape(-1, 3)[used]
        return Mesh(positions, smooth_normals(positions, triangles), texels / size, triangles, np.zeros((len(used), 0)))


def lengthwise(sections: Sequence[Sequence[float]]) -> list[Ring]:
    """Rings along +X, from rows of x, lowest z, highest z and half the width, closed at both ends."""
    rings = [Ring(x, 0, (low + high) / 2, (high - low) / 2, width, 90) for x, low, high, width in sections]
    return [Ring(*rings[0][:3]), *rings, Ring(*rings[-1][:3])]


def block(panel: Panel, depth: float, width: float, height: float) -> Loft:
    """A soft-edged box about the origin, from half its sizes."""
    bevel = 0.2 * min(depth, width, height)
    sides = [(0, 0, z, depth, width) for z in (bevel - height, height - bevel)]
    return Loft(panel, 8, [(0, 0, -height), *sides, (0, 0, height)], boxiness=6)
