"""A skeleton's true lengths, and changing its rest pose. Transforms are (4, 3)."""

import numpy as np

from .arguments import Floats
from .library import call
from .model import Model
from .rig import Weights


def usual_steps(model: Model) -> Floats:
    """Returns where each bone usually is in its parent's axes. It is at the file's distance."""
    steps = np.empty((call("wm_model_bone_count", model), 3), np.float32)
    call("wm_model_usual_steps", model, len(steps), steps)
    return steps


def skinning_motions(old: Floats, new: Floats, found: Weights, vertex_count: int) -> Floats:
    """Returns the transform that each vertex undergoes when the bones go from one pose to the other."""
    motions = np.empty((vertex_count, 4, 3), np.float32)
    weights = (len(found.weights), found.vertices, found.bones, found.weights)
    call("wm_skinning_motions", len(old), old, new, *weights, vertex_count, motions)
    return motions
