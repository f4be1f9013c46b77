"""Vectors and rotations in the game's axes (X forward, Y left, Z up), and rounding that is the same everywhere."""

import numpy as np
from numpy.typing import ArrayLike, NDArray

Floats = NDArray[np.float64]
Integers = NDArray[np.int64]

X, Y, Z = np.eye(3)
FLIP_Y = np.diag([1.0, -1.0, 1.0])


def whole(values: ArrayLike) -> Integers:
    """Rounds to integers. Tidy numbers often land on a half, where a processor's last bit would decide, so the
    boundary is set a little to one side."""
    return np.floor(np.asarray(values, float) + 0.5000137).astype(np.int64)


def vector(*values: float) -> Floats:
    return np.array(values, float)


def length(vectors: Floats) -> Floats:
    return np.asarray(np.linalg.norm(vectors, axis=-1))


def unit(vectors: Floats) -> Floats:
    return vectors / length(vectors)[..., None]


def ramp(values: ArrayLike, start: float, end: float) -> Floats:
    """Eases from 0 at `start` to 1 at `end`."""
    share = np.clip((np.asarray(values, float) - start) / (end - start), 0, 1)
    return np.asarray(share * share * (3 - 2 * share))


def rotation(pitch: float = 0, yaw: float = 0, roll: float = 0) -> Floats:
    """The game's Euler angles, in degrees. Positive pitch points the nose down."""
    radians = np.radians([pitch, yaw, roll])
    (cp, cy, cr), (sp, sy, sr) = np.cos(radians), np.sin(radians)
    about_z = np.array([[cy, -sy, 0], [sy, cy, 0], [0, 0, 1]])
    about_y = np.array([[cp, 0, sp], [0, 1, 0], [-sp, 0, cp]])
    about_x = np.array([[1, 0, 0], [0, cr, -sr], [0, sr, cr]])
    return np.asarray(about_z @ about_y @ about_x)


def heading(directions: Floats) -> Floats:
    """The pitch and yaw of (..., 3) directions, in turns. The yaw of a vertical one is 0."""
    x, y, z = np.moveaxis(directions, -1, 0)
    level = np.hypot(x, y)
    return np.stack([np.arctan2(-z, level), np.where(level > 1e-7, np.arctan2(y, x), 0)], -1) / (2 * np.pi)


def euler_angles(rotations: Floats) -> Floats:
    """The pitch, yaw and roll of (..., 3, 3) rotations, in turns."""
    roll = np.arctan2(rotations[..., 2, 1], rotations[..., 2, 2]) / (2 * np.pi)
    return np.concatenate([heading(rotations[..., 0]), roll[..., None]], -1)


def aim(along: Floats, hinge: Floats) -> Floats:
    """The rotation whose X runs along a bone, with Z as near to `hinge` as it can be."""
    x = unit(along)
    y = unit(np.cross(hinge, x).astype(float))
    return np.stack([x, y, np.cross(x, y)], axis=1)
