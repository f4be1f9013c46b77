"""What an export is asked for."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

import bpy
from mathutils import Matrix

from ..ffi.editing import Export
from ..ffi.model import Model
from ..scene.sampling import Run
from .textures import Textures


@dataclass
class ExportJob:
    """Formats, engines and modes have the names that the command uses."""

    objects: Sequence[bpy.types.Object]
    extension: str  # The extension of the file to be written, with its dot.
    format: str = ""  # If this is empty, the extension decides.
    engine: str = ""
    mdc_mode: str = ""
    runs: Sequence[Run] | None = None  # None means the model's frame range, or else the scene's.
    to_game: Matrix = field(default_factory=lambda: Matrix.Identity(4))
    model: bpy.types.Collection | None = None  # None means the model that most of the objects are in.
    own_timelines: bool = False  # True to sample the stored timelines, and not the actions that are active.
    idle: Sequence[bpy.types.Collection] = ()  # Collections that need not be animated meanwhile.
    textures: Textures | None = None  # A mod collects its images here. Without it, shaders are only named.
    writes_skin: bool = False  # True if the skin of the part is written with the model.
    in_tag_space: bool = False  # True to write objects relative to the tag that carries them, whichever model it is of.
    cut: Callable[[Export], Model] | None = None  # For one rig, this makes the model from a part of what was sampled.
    warnings: list[str] = field(default_factory=list)

    def warn(self, text: str) -> None:
        if text not in self.warnings:
            self.warnings.append(text)
