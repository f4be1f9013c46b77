"""What an import is asked for, and what it makes."""

from collections.abc import Sequence
from dataclasses import dataclass, field

import bpy

from ..ffi.game import Clip


@dataclass(frozen=True)
class ImportOptions:
    mdx_path: str = ""
    game_dir: str = ""
    skin: str = ""
    weld: bool = False
    keys: str = "AUTO"
    bone_names: str = "FILE"
    rest: str = "BIND"
    clips: Sequence[Clip] = ()  # These are the game's clips for the model, once they are known.


@dataclass
class ImportedModel:
    collection: bpy.types.Collection
    surfaces: list[bpy.types.Object] = field(default_factory=list)  # Surfaces and tags are in the file's order.
    tags: list[bpy.types.Object] = field(default_factory=list)
    armature: bpy.types.Object | None = None
    mdx_path: str = ""  # This is the game path of an MDM's skeleton, if it has one.
    warnings: list[str] = field(default_factory=list)
