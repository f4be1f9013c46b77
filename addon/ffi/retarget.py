"""Putting the motion of one humanoid on another. Transforms are (4, 3); wolfmodel.h explains the arguments."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from .arguments import Floats, Indices
from .humanoid import Humanoid, role_names
from .library import Handle, call, create


@dataclass(frozen=True)
class Motion:
    curves: Floats  # This is (bones, 7, frames). The 7 are a location, then a quaternion.
    fps: float
    move_speed: int
    is_cycle: bool  # True if the last frame repeats the first.
    warnings: list[str]


def _roles_and_places(names: Sequence[str], body: Humanoid) -> tuple[Indices, Indices]:
    roles = np.zeros(len(names), np.uint32)
    places = np.zeros_like(roles)
    for role, bones in body.chains.items():
        numbers = [names.index(bone) for bone in bones]
        roles[numbers] = role_names().index(role)
        places[numbers] = range(len(numbers))
    return roles, places


class Retarget(Handle):
    free_function = "wm_retarget_free"

    def __init__(self) -> None:
        super().__init__(create("wm_retarget_create"))
        self._bone_count = 0

    def set_source(self, names: Sequence[str], body: Humanoid, standing: Floats) -> None:
        call("wm_retarget_set_source", self, len(names), *_roles_and_places(names, body), standing)

    def set_target(
        self, names: Sequence[str], body: Humanoid, standing: Floats, parents: Sequence[int], rests: Floats, unit: float
    ) -> None:
        rig = (standing, np.array(parents, np.int32), rests, unit)
        call("wm_retarget_set_target", self, len(names), *_roles_and_places(names, body), *rig)
        self._bone_count = len(names)

    def set_replaces_t_pose(self, replaces: bool) -> None:
        call("wm_retarget_set_replaces_t_pose", self, replaces)

    def run(self, poses: Floats, fps: float) -> Motion:
        """`poses` is (frames, bones of the source, 4, 3)."""
        curves = np.empty((self._bone_count, 7, len(poses)), np.float32)
        call("wm_retarget_run", self, len(poses), poses, fps, curves, curves.size)
        count = call("wm_retarget_warning_count", self)
        warnings = [call("wm_retarget_warning", self, number) for number in range(count)]
        return Motion(
            curves, fps, call("wm_retarget_move_speed", self), bool(call("wm_retarget_is_cycle", self)), warnings
        )
