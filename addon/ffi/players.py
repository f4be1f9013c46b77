"""Making a player from one rig: its sections, tags, clips and files. wolfmodel.h explains each call."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import IntEnum
from typing import Self

import numpy as np

from .arguments import Floats, Indices, Integers
from .editing import Export
from .humanoid import Humanoid, Skeleton, role_names
from .library import Handle, call, call_for_json, create

FLOOR = -24  # A player's soles are at this height.


class Section(IntEnum):
    LEGS = 1
    TORSO = 2
    BODY = 3
    HEAD = 4


def _bones(skeleton: Skeleton, humanoid: Humanoid) -> tuple[int, Integers, Indices, Indices, Floats]:
    numbers = {name: number for number, name in enumerate(skeleton.names)}
    roles = np.zeros(len(numbers), np.uint32)
    places = np.zeros_like(roles)
    for role, chain in humanoid.chains.items():
        for place, name in enumerate(chain):
            roles[numbers[name]] = role_names().index(role)
            places[numbers[name]] = place
    return len(numbers), np.array(skeleton.parents, np.int32), roles, places, skeleton.ends


def player_sections(skeleton: Skeleton, humanoid: Humanoid) -> tuple[Indices, Floats]:
    """Returns each bone's section, and its torso weight."""
    sections = np.empty(len(skeleton.names), np.uint32)
    torso_weights = np.empty(len(skeleton.names), np.float32)
    call("wm_player_sections", *_bones(skeleton, humanoid), sections, torso_weights)
    return sections, torso_weights


@dataclass(frozen=True)
class PlayerTag:
    name: str
    bone: str
    origin: Floats


def player_tags(engine: str, skeleton: Skeleton, humanoid: Humanoid) -> list[PlayerTag]:
    """The skeleton's ends are those of a standing pose, in model space."""
    count = call("wm_player_tag_count", call("wm_engine_named", engine))
    bones = np.empty(count, np.int32)
    origins = np.empty((count, 3), np.float32)
    call("wm_player_tags", *_bones(skeleton, humanoid), count, bones, origins)
    return [
        PlayerTag(call("wm_player_tag_name", tag), skeleton.names[bones[tag]], origins[tag]) for tag in range(count)
    ]


class Sections(Handle):
    free_function = "wm_sections_free"

    @classmethod
    def create(cls, whole: Export, bone_sections: Indices, stance: int, triangle_limit: int) -> Self:
        return cls(create("wm_sections_create", whole, len(bone_sections), bone_sections, stance, triangle_limit))

    def export(self, section: Section, frames: Sequence[int], starts: Sequence[int]) -> Export:
        listed = np.array(frames, np.uint32), np.array(starts, np.uint32) if starts else None
        return Export.holding(create("wm_sections_export", self, section, len(frames), *listed))


@dataclass(frozen=True)
class MatchedClip:
    name: str
    row: int
    group: str  # both, torso, legs
    source: int  # This is -1 for the pose at rest.
    found: str  # name, nearest, held
    play: str  # whole, backwards, first, last
    loops: bool
    travels: bool
    optional: bool
    is_stance: bool
    aims: bool


def match_clips(engine: str, kind: str, names: Sequence[str] = ()) -> list[MatchedClip]:
    """`kind` is "weapon.cfg", or "" for the engine's player."""
    chosen = call("wm_engine_named", engine), call("wm_clip_list_named", kind)
    return [MatchedClip(**clip) for clip in call_for_json("wm_match_clips", *chosen, len(names), names)]


@dataclass(frozen=True)
class PlayerModel:
    section: Section
    path: str
    skin: str


@dataclass(frozen=True)
class PlayerFiles:
    path: str  # A mod finds the player by this.
    models: tuple[PlayerModel, ...]  # The head comes last.
    texts: dict[str, bytes]


def player_files(engine: str, name: str, clips: Sequence[str] = ()) -> PlayerFiles:
    found = call_for_json("wm_player_files", call("wm_engine_named", engine), name, len(clips), clips)
    models = (PlayerModel(Section(model["section"]), model["path"], model["skin"]) for model in found["models"])
    texts = {text["path"]: "".join(f"{line}\n" for line in text["lines"]).encode() for text in found["texts"]}
    return PlayerFiles(found["path"], tuple(models), texts)
