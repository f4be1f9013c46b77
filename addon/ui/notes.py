"""Showing the warnings of an export. The status bar shows only one report, so the panel keeps them all."""

from collections.abc import Sequence

import bpy
from bpy.props import BoolProperty, CollectionProperty, StringProperty

from ..exporter.review import Note


class ShownNote(bpy.types.PropertyGroup):
    text: StringProperty()
    fails_in_game: BoolProperty()


def announce(operator: bpy.types.Operator, context: bpy.types.Context, summary: str, notes: Sequence[Note]) -> None:
    operator.report({"INFO"}, summary)
    shown = context.window_manager.wolfmodel_notes
    shown.clear()
    for note in sorted(notes, key=lambda note: note.fails_in_game):  # The last one stays in the status bar.
        # This is never an ERROR, because the work was done and an ERROR would raise in a script.
        operator.report({"WARNING"}, f"Will fail in the game: {note.text}" if note.fails_in_game else note.text)
        entry = shown.add()
        entry.text, entry.fails_in_game = note


def register() -> None:
    bpy.utils.register_class(ShownNote)
    bpy.types.WindowManager.wolfmodel_notes = CollectionProperty(type=ShownNote, options={"SKIP_SAVE"})


def unregister() -> None:
    del bpy.types.WindowManager.wolfmodel_notes
    bpy.utils.unregister_class(ShownNote)
