"""A character that is kept as one rig, and is cut into the game's models only on export."""

import bpy
import numpy as np

from ..ffi.arguments import Indices
from ..ffi.library import ModelError
from ..ffi.players import match_clips, player_files, player_sections
from ..stored.game import StoredClip
from ..stored.sections import chosen_section
from .characters import frames_of, takes_of
from .clip_table import find_in_table
from .humanoids import humanoid_of, skeleton_of
from .sampling import Run


def has_own_clips(character: bpy.types.Collection) -> bool:
    """False for one that is like a stock character, and plays that one's clips."""
    stored = character.wolfmodel_figure
    return bool(stored.one_rig_engine and not stored.imported_clips)


def require_its_engine(character: bpy.types.Collection, engine: str) -> None:
    """Engines that want the same files, such as those of RTCW, can stand in for each other."""
    own = character.wolfmodel_figure.one_rig_engine
    if own and engine and player_files(own, "any").path != player_files(engine, "any").path:
        raise ModelError(f"{character.name} was made for {own}, and not for {engine}; port it with New Character")


def sections_of(armature: bpy.types.Object) -> Indices:
    """Returns the section of each bone, in the order of `armature.data.bones`."""
    found, _ = player_sections(skeleton_of(armature), humanoid_of(armature))
    pairs = zip(armature.data.bones, found, strict=True)
    return np.array([chosen_section(bone) or section for bone, section in pairs], np.uint32)


def run_of(clip: StoredClip, part: bpy.types.Collection) -> Run:
    return Run(frames_of(clip, part), takes_of(clip, part))


def standing_clip(character: bpy.types.Collection, *, aiming: bool = False) -> StoredClip:
    """Returns the clip that the player stands in, or the one in which it holds its weapon ready."""
    wanted = match_clips(character.wolfmodel_figure.one_rig_engine, "")
    names = [each.name for each in wanted if aiming and each.aims] + [each.name for each in wanted if each.is_stance]
    clip = next(filter(None, (find_in_table(character, name) for name in names)), None)
    if clip is None:
        raise ModelError(f"the game needs the clip {names[-1]}; choose its action in the Clip Table panel")
    return clip
