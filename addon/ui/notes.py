"""Showing the warnings of an export. The status bar shows only one report, so the panel keeps them all."""

from collections.abc import Sequence

import bpy
from bpy.props import BoolProperty, CollectionProperty, StringProperty

from ..exporter.review import Note
from ..scene.images import printable


class ShownNote(bpy.types.PropertyGroup):
    text: StringProperty()
    fails_in_game: BoolProperty()


def announce(operator: bpy.types.Operator, context: bpy.types.Context, summary: str, notes: Sequence[Note]) -> None:
    operator.report({"INFO"}, printable(summary))
    shown = context.window_manager.wolfmodel_notes
    shown.clear()
    for note in sorted(notes, key=lambda note: note.fails_in_game):  # The last one stays in the status bar.
        entry = shown.add()
        entry.text = printable(note.text)
        entry.fails_in_game = note.fails_in_game
        # This is never an ERROR, because the work was done and an ERROR would raise in a script.
        operator.report({"WARNING"}, f"Will fail in the game: {entry.text}" if note.fails_in_game else entry.text)


def register() -> None:
    bpy.utils.register_class(ShownNote)
    bpy.types.WindowManager.wolfmodel_notes = CollectionProperty(type=ShownNote, options={"SKIP_SAVE"})


def unregister() -> None:
    del bpy.types.WindowManager.wolfmodel_notes
    bpy.utils.unregister_class(ShownNote)
