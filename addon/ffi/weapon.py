"""A new weapon: one sampled rig, cut into the game's models. wolfmodel.h explains each call."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Self

import numpy as np

from .arguments import Floats, Integers
from .editing import Export
from .game import Clip, Game
from .library import Handle, call, call_for_bytes, call_for_json, create

CHOSEN, BENDS = -1, -2  # A part has one of these in place of a carrier's number.
MOST_PARTS = 12
FIRST_PART_MOTION = 7  # This is WM_MOTION_WEAPON_PART.
_SURVEY, _PLACE = 1, 2


@dataclass(frozen=True)
class FoundPart:
    name: str
    carrier: int
    part: int  # This is -1 for a part that was not set.


@dataclass(frozen=True)
class WeaponPlan:
    name: str
    path: str  # This is the game path of the .weap, or else of the gun's model.
    engine: str
    has_masks: bool
    part_tags: Sequence[str]
    looping_clips: Sequence[str]
    files: Sequence[str]
    warnings: Sequence[str]
    # Only a finished weapon has the rest.
    placement: Floats = field(default_factory=lambda: np.eye(4, 3, -1, np.float32))
    tags: dict[str, Floats] = field(default_factory=dict)
    gun_carrier: int = CHOSEN
    parts: Sequence[FoundPart] = ()


def _transform(numbers: Sequence[float]) -> Floats:
    return np.array(numbers, np.float32).reshape(4, 3)


class Weapon(Handle):
    free_function = "wm_weapon_free"

    @classmethod
    def create(cls, game: Game, like: str, engine: str) -> Self:
        """`game` must stay open for as long as the weapon, and so must its rig."""
        return cls(create("wm_weapon_create", game, like, call("wm_engine_named", engine)))

    def set_rig(self, rig: Export, carriers: Sequence[str], places: Floats) -> None:
        """`places` has the shape (frames, carriers, 4, 3)."""
        call("wm_weapon_set_rig", self, rig, len(carriers), carriers, places, places.size)

    def set_part(self, part: int, label: str, carrier: int) -> None:
        call("wm_weapon_set_part", self, part, label, carrier)

    def choose_triangles(self, mesh: int, parts: Integers) -> None:
        call("wm_weapon_choose_triangles", self, mesh, parts.size, parts)

    def set_clip(self, clip: Clip) -> None:
        timing = (clip.first, clip.count, clip.loop, clip.fps)
        call("wm_weapon_set_clip", self, clip.name, *timing, clip.animated_mask, clip.hidden_mask)

    def survey(self, place: bool) -> WeaponPlan:
        call("wm_weapon_finish", self, _SURVEY | _PLACE * place)
        return self.describe()

    def finish(self) -> dict[str, bytes]:
        """Returns the files by game path."""
        call("wm_weapon_finish", self, 0)
        paths = self.describe().files
        return {path: call_for_bytes("wm_weapon_file_bytes", self, number) for number, path in enumerate(paths)}

    def describe(self) -> WeaponPlan:
        found = call_for_json("wm_weapon_describe", self)
        if "placement" in found:
            found["placement"] = _transform(found["placement"])
            found["tags"] = {name: _transform(numbers) for name, numbers in found["tags"].items()}
            found["parts"] = [FoundPart(**part) for part in found["parts"]]
        return WeaponPlan(**found)
