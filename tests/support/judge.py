"""The game's own renderer, and the measures that tests take against it."""

import importlib
import sys

import numpy as np

from support.places import shared


def engine():
    folder = str(shared("engine"))
    if folder not in sys.path:
        sys.path.append(folder)
    return importlib.import_module("rtcw_engine")


def draw(path, frames=None, **options):
    return engine().draw(path, frames, **options)


def axis_error(a, b):
    """The largest difference along any axis."""
    assert np.shape(a) == np.shape(b)
    return float(np.abs(np.asarray(a, float) - b).max(initial=0))


def distance(a, b):
    assert np.shape(a) == np.shape(b)
    return float(np.linalg.norm(np.asarray(a, float) - b, axis=-1).max(initial=0))


def angles(a, b):
    """Degrees between vectors of any length."""
    assert np.shape(a) == np.shape(b)
    a, b = np.asarray(a, float), np.asarray(b, float)
    return np.degrees(np.arctan2(np.linalg.norm(np.cross(a, b), axis=-1), (a * b).sum(-1)))


def angle(a, b):
    return float(angles(a, b).max(initial=0))


def tag_errors(a, b):
    """Units along any axis, and degrees, between arrays of (..., 4, 3) transforms."""
    return axis_error(a[..., 0, :], b[..., 0, :]), angle(a[..., 1:, :], b[..., 1:, :])
