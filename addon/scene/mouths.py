"""The frames of an RTCW head, which the game shows while the character speaks."""

from itertools import takewhile
from pathlib import PurePosixPath

import bpy

from ..ffi.poser import mouth_frame_name
from .characters import character_of, current_parts


def mouth_frames(part: bpy.types.Collection) -> list[str]:
    """Returns the names of a head's first frames. Any other part has none, and nor has the head of another game."""
    stored = part.wolfmodel_part
    is_lone_head = not stored.place and PurePosixPath(part.wolfmodel.path).stem.lower().startswith("head")
    is_rtcw = character_of(part).wolfmodel_figure.clip_list_kind in {"", "wolfanim.cfg"}
    frame_count = part.wolfmodel.frame_end + 1
    if not (is_rtcw and frame_count > 1 and (stored.role == "head" or is_lone_head)):
        return []
    return list(takewhile(bool, map(mouth_frame_name, range(frame_count))))


def talking_head(character: bpy.types.Collection) -> bpy.types.Collection | None:
    return next(filter(mouth_frames, current_parts(character).values()), None)
