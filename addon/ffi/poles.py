"""Poles for inverse kinematics. `poses` is (frames, 3, 4, 3): a limb's upper bone, lower bone, and hand or foot."""

import numpy as np

from .arguments import Floats
from .library import call


def pole_angle(poses: Floats, hint: float) -> float:
    return float(call("wm_limb_pole_angle", len(poses), poses, hint))


def aims(poses: Floats, angle: float) -> Floats:
    found = np.empty((len(poses), 3), np.float32)
    call("wm_limb_aims", len(poses), poses, angle, found)
    return found


def poles(poses: Floats, angle: float) -> Floats:
    found = np.empty((len(poses), 3), np.float32)
    call("wm_limb_poles", len(poses), poses, angle, found)
    return found
