"""Exporting mods, and looking at them in the whole games."""

import bpy
import numpy as np

from support import judge

PROP_VIEW = "cg_drawgun 0; cg_fov 90; wait 60"
PIXELS_IN_A_UNIT = 3.2  # testmodel stands a model 100 units ahead.


def export_mod(path, **options):
    assert bpy.ops.export_scene.wolfmodel_mod(filepath=str(path), **options) == {"FINISHED"}
    return path


def pictures(game, out, commands, mods, **cvars):
    played = judge.play(game, out, commands, mods, **cvars)
    assert not played.error
    return played.pictures


def share_of(colour, picture):
    """Returns how much of what stands in the studio is "red", "green" or "blue"."""
    pixels = picture[judge.silhouette(picture).mask].astype(int)
    channel = ("red", "green", "blue").index(colour)
    return float(np.mean(pixels[:, channel] > 3 * np.delete(pixels, channel, axis=1).max(axis=1) + 10))
