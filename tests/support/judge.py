"""The judges of tests/judge, and the measures that tests take against them."""

import numpy as np
from judge import games
from judge.games import FRONT_VIEW
from judge.pictures import silhouette
from judge.renderer import Refused, draw

from support.places import openarena

__all__ = ["FRONT_VIEW", "Refused", "draw", "play", "silhouette"]


def play(game, out, commands, mods=(), **cvars):
    """Runs a whole game, as judge.games.play does. A test of OpenArena skips if its data is not installed."""
    if game == "openarena":
        openarena()
    return games.play(game, out, commands, mods, **cvars)


def axis_error(a, b):
    """Returns the largest difference along any axis."""
    assert np.shape(a) == np.shape(b)
    return float(np.abs(np.asarray(a, float) - b).max(initial=0))


def distance(a, b):
    assert np.shape(a) == np.shape(b)
    return float(np.linalg.norm(np.asarray(a, float) - b, axis=-1).max(initial=0))


def angles(a, b):
    """Returns the degrees between vectors of any length."""
    assert np.shape(a) == np.shape(b)
    a, b = np.asarray(a, float), np.asarray(b, float)
    return np.degrees(np.arctan2(np.linalg.norm(np.cross(a, b), axis=-1), (a * b).sum(-1)))


def angle(a, b):
    return float(angles(a, b).max(initial=0))


def tag_errors(a, b):
    """Returns the units along any axis, and the degrees, between arrays of (..., 4, 3) transforms."""
    return axis_error(a[..., 0, :], b[..., 0, :]), angle(a[..., 1:, :], b[..., 1:, :])
