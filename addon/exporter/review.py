"""What there is to say about an exported model. The status bar shows one report, so the panel keeps them all."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import bpy
from bpy.props import BoolProperty, CollectionProperty, StringProperty

from ..ffi.library import ModelError
from ..ffi.model import Model
from ..ffi.reports import check
from .job import ExportJob
from .surprises import warn_of_materials


class Note(NamedTuple):
    text: str
    fails_in_game: bool = False


class ShownNote(bpy.types.PropertyGroup):
    text: StringProperty()
    fails_in_game: BoolProperty()


def review(model: Model, path: Path, job: ExportJob) -> list[Note]:
    """`path` is the model's file or game path, whose skins, clip list and other neighbours are checked with it."""
    if model.surface_names:
        warn_of_materials(job)
    notes = [Note(warning) for warning in job.warnings]
    try:
        findings = check(model, path, job.engine)
    except ModelError as error:
        return [*notes, Note(f"{path.name} could not be checked: {error}")]
    return notes + [
        Note(each.message, each.severity == "error") for each in findings if each.message not in job.warnings
    ]


def summarise(model: Model, path: Path) -> str:
    size = path.stat().st_size
    summary = f"Wrote {path.name}: {size:,} bytes"
    if model.format == "mdc":
        summary += f", {size / model.size_as_md3:.3f} of its size as MD3"
    if model.surface_names and model.format in {"md3", "mdc"}:
        summary += f"; largest error {model.encoding_error:.4f} units"
    return summary


def announce(operator: bpy.types.Operator, context: bpy.types.Context, summary: str, notes: Sequence[Note]) -> None:
    operator.report({"INFO"}, summary)
    shown = context.window_manager.wolfmodel_notes
    shown.clear()
    for note in sorted(notes, key=lambda note: note.fails_in_game):  # the last one stays in the status bar
        # Never an ERROR: the work was done, and that would raise in a script.
        operator.report({"WARNING"}, f"Will fail in the game: {note.text}" if note.fails_in_game else note.text)
        entry = shown.add()
        entry.text, entry.fails_in_game = note


def register() -> None:
    bpy.utils.register_class(ShownNote)
    bpy.types.WindowManager.wolfmodel_notes = CollectionProperty(type=ShownNote, options={"SKIP_SAVE"})


def unregister() -> None:
    del bpy.types.WindowManager.wolfmodel_notes
    bpy.utils.unregister_class(ShownNote)
