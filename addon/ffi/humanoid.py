"""Finding the parts of a human body in a skeleton."""

import functools
import itertools
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from .arguments import Floats, Indices, Integers
from .library import ModelError, call

AUTOMATIC = "automatic"
_AUTOMATIC_NUMBER = 0xFFFFFFFF
_CONTROL = 1


@functools.cache
def role_names() -> tuple[str, ...]:
    """The first is "none", and a role's place is its number."""
    return tuple(itertools.takewhile(bool, (call("wm_role_name", number) for number in itertools.count())))


@dataclass(frozen=True)
class Skeleton:
    """Each sequence has an entry a bone."""

    names: Sequence[str]
    parents: Sequence[int]  # A root has -1.
    are_controls: Sequence[bool]
    ends: Floats  # This is (bones, 2, 3), with each bone's head and tail.
    chosen: Sequence[str]  # These are the user's corrections: a role, or AUTOMATIC.

    def arguments(self) -> tuple[int, Sequence[str], Integers, Indices, Floats, Indices]:
        numbers = [_AUTOMATIC_NUMBER if role == AUTOMATIC else role_names().index(role) for role in self.chosen]
        parents = np.array(self.parents, np.int32)
        flags = _CONTROL * np.array(self.are_controls, np.uint32)
        return len(self.names), self.names, parents, flags, self.ends, np.array(numbers, np.uint32)


@dataclass(frozen=True)
class Humanoid:
    chains: dict[str, list[str]]  # The bones of each role that has any, from the hips outwards.
    space: Floats  # This is a transform: the floor under the hips, then forward, left and up.
    height: float  # From the floor to the joint of the head.
    fault: str  # This says what a body needs and the skeleton lacks. The space and height are then zero.

    def bone(self, role: str) -> str | None:
        return self.chains[role][0] if role in self.chains else None

    @property
    def roles(self) -> dict[str, str]:
        return {bone: role for role, bones in self.chains.items() for bone in bones}


def match(skeleton: Skeleton) -> Humanoid:
    roles = np.zeros(len(skeleton.names), np.uint32)
    places = np.zeros_like(roles)
    space = np.zeros((4, 3), np.float32)
    height = np.zeros(1, np.float32)
    fault = ""
    try:
        call("wm_match_humanoid", *skeleton.arguments(), roles, places, space, height)
    except ModelError as error:
        fault = str(error)
    chains: dict[str, list[str]] = {}
    for bone in np.lexsort((places, roles)):
        if roles[bone]:
            chains.setdefault(role_names()[roles[bone]], []).append(skeleton.names[bone])
    return Humanoid(chains, space, float(height[0]), fault)
