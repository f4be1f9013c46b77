"""Operators whose work shows in the status bar, and stops at Esc. progress.py says how such work is written."""

import time
from contextlib import ExitStack
from typing import Any

import bpy

from ..progress import Work, finish, tasks
from ..scene.migration import migrate
from .reporting import Reporting

_SECONDS_BETWEEN_REDRAWS = 0.25
_BAR_WIDTH = 24  # This is in Blender's units for widgets.
# Another window can still save or undo, and must not find the scene half way through the work.
_INTERRUPTIONS = ("save_pre", "load_pre", "undo_pre", "redo_pre")


def _draw_status(header: bpy.types.Header, _context: bpy.types.Context) -> None:
    layout = header.layout
    if tasks:
        task = tasks[-1]
        bar = layout.row()
        bar.ui_units_x = _BAR_WIDTH
        text = f"{task.label}: {task.done:,} of {task.step_count:,}"
        bar.progress(factor=task.done / task.step_count, text=text, translate=False)
    layout.label(text="Cancel", icon="EVENT_ESC")


def _hold_playback(context: bpy.types.Context, undo: ExitStack) -> None:
    if context.screen.is_animation_playing:
        bpy.ops.screen.animation_cancel(restore_frame=False)
        undo.callback(bpy.ops.screen.animation_play)


class Cancellable(Reporting):
    """A base class for an operator. The operator supplies `work`, which a script gets done in one call."""

    options: Any
    _work: Work[set[str]] | None = None

    async def work(self, context: bpy.types.Context, warnings: list[str]) -> None:
        raise NotImplementedError

    def after_work(self, _context: bpy.types.Context) -> set[str]:
        """Returns the operator's result once the work has succeeded."""
        return {"FINISHED"}

    @property
    def is_working(self) -> bool:
        return self._work is not None

    async def _reported(self, context: bpy.types.Context, work: Work[None], warnings: list[str]) -> set[str]:
        with self.reporting(warnings):
            await work
            return self.after_work(context)
        return {"CANCELLED"}

    def execute(self, context: bpy.types.Context) -> set[str]:
        migrate()
        warnings: list[str] = []
        return self.start(context, self._reported(context, self.work(context, warnings), warnings))

    def start(self, context: bpy.types.Context, work: Work[set[str]]) -> set[str]:
        """The work gives the operator's result. If it is short, it is done before this returns."""
        self.is_modal = False
        if bpy.app.background or not (context.window and self.options.is_invoke) or self.options.is_repeat:
            return finish(work)
        self._work = work
        self._undo = ExitStack()
        _hold_playback(context, self._undo)
        result = self._advance()
        if self.is_working:
            self._take_window(context)
        return result

    def _take_window(self, context: bpy.types.Context) -> None:
        manager = context.window_manager
        timer = manager.event_timer_add(0, window=context.window)
        self._undo.callback(manager.event_timer_remove, timer)
        context.workspace.status_text_set(_draw_status)
        self._undo.callback(context.workspace.status_text_set, None)
        stop = self._stop
        for name in _INTERRUPTIONS:
            handlers = getattr(bpy.app.handlers, name)
            handlers.append(stop)
            self._undo.callback(handlers.remove, stop)
        manager.modal_handler_add(self)
        self.is_modal = True

    def _stop(self, *_: object) -> None:
        work, self._work = self._work, None
        if work:
            with self._undo:
                work.close()

    def _advance(self) -> set[str]:
        deadline = time.monotonic() + _SECONDS_BETWEEN_REDRAWS
        with ExitStack() as ending:
            ending.callback(self._stop)
            try:
                while self._work and time.monotonic() < deadline:
                    self._work.send(None)
            except StopIteration as end:
                return set(end.value)
            ending.pop_all()
        return {"RUNNING_MODAL"}

    def modal(self, context: bpy.types.Context, event: bpy.types.Event) -> set[str]:
        """Every other event is swallowed, so that nothing is edited meanwhile."""
        if not self.is_working or (event.type == "ESC" and event.value == "PRESS"):
            self._stop()
            self.report({"INFO"}, "Cancelled. Nothing was changed")
            return {"CANCELLED"}
        if event.type != "TIMER":
            return {"RUNNING_MODAL"}
        context.workspace.status_text_set(_draw_status)  # This redraws it.
        return self._advance()

    def cancel(self, _context: bpy.types.Context) -> None:
        self._stop()
