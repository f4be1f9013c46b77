"""What an export is asked for."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, field

import bpy
from mathutils import Matrix


@dataclass
class ExportJob:
    """Formats, engines and modes go by the command's words."""

    objects: Sequence[bpy.types.Object]
    extension: str  # of the file to be written, with its dot
    format: str = ""  # empty goes by the extension
    engine: str = ""
    mdc_mode: str = ""
    frames: Collection[int] | None = None  # None is the model's range, else the scene's; gone through once
    to_game: Matrix = field(default_factory=lambda: Matrix.Identity(4))
    model: bpy.types.Collection | None = None  # None is the one that most of the objects are in
    warnings: list[str] = field(default_factory=list)

    def warn(self, text: str) -> None:
        if text not in self.warnings:
            self.warnings.append(text)
