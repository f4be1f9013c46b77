"""What New Character is asked for."""

from contextlib import ExitStack
from dataclasses import dataclass

import bpy


@dataclass(frozen=True)
class CharacterJob:
    context: bpy.types.Context
    engine: str  # This is the library's name for it, and is never blank.
    name: str
    like: str  # The character whose skeleton, tags, clips and script are taken. If blank, the rig keeps its own.
    game_dir: str
    warnings: list[str]
    undo: ExitStack  # It holds the reverse of each change to existing data, and is unwound only on failure.
