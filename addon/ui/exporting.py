"""What the operators that write several files have in common."""

from collections.abc import Iterable
from pathlib import Path

import bpy
from bpy.props import EnumProperty, StringProperty

from ..compat import RELATIVE_PATH
from ..exporter.review import Note
from ..ffi.library import ModelError
from ..stored.export_settings import ENGINES, command_word
from .cancellable import Cancellable
from .notes import announce


class Writing(Cancellable):
    filepath: StringProperty(subtype="FILE_PATH", options={"HIDDEN", *RELATIVE_PATH})

    def browse(self, context: bpy.types.Context, name: str) -> set[str]:
        self.filepath = str(Path(self.filepath).parent / name) if self.filepath else name
        context.window_manager.fileselect_add(self)
        return {"RUNNING_MODAL"}

    def destination(self) -> Path:
        if not self.filepath:
            raise ModelError("nowhere to write was named; give a file path")
        return Path(bpy.path.abspath(self.filepath))

    def tell(self, context: bpy.types.Context, summary: str, warnings: Iterable[str], findings: Iterable[Note]) -> None:
        announce(self, context, summary, list(dict.fromkeys([*map(Note, warnings), *findings])))


class Exporting(Writing):
    """A base class for an operator that writes for one of the games."""

    engine: EnumProperty(name="Engine", items=ENGINES)

    def engine_word(self) -> str:
        return command_word(self.engine)
