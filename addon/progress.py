"""Showing how far long work has come, and letting the user cancel it.

Blender reads the keyboard only while no script runs. So work that steps through frames is a coroutine, which pauses
between them. To cancel it is to close it: its `with` blocks then put everything back, as they do after an error.

    with progress(context, len(frames), "Exporting body") as show:
        for done, frame in enumerate(frames):
            show(done)
            ...
            await pause()
"""

import types
from collections.abc import Callable, Coroutine, Generator, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import TypeVar

import bpy

_Result = TypeVar("_Result")
Work = Coroutine[None, None, _Result]


@dataclass
class Task:
    label: str
    step_count: int
    done: int = 0


tasks: list[Task] = []  # These are under way. The innermost is last.


@contextmanager
def progress(context: bpy.types.Context, step_count: int, label: str = "") -> Iterator[Callable[[int], None]]:
    """Yields a function to call with the number of steps that are done.

    The mouse cursor shows them at once, and the status bar at the next pause.
    """
    manager = context.window_manager
    task = Task(label, max(step_count, 1))

    def show(done: int) -> None:
        task.done = done
        manager.progress_update(done)

    tasks.append(task)
    manager.progress_begin(0, task.step_count)
    try:
        yield show
    finally:
        tasks.pop()
        manager.progress_end()
        if tasks:
            manager.progress_begin(0, tasks[-1].step_count)


@types.coroutine
def pause() -> Generator[None, None, None]:
    """Blender may redraw and evaluate the scene here, so keep no evaluated data across it."""
    yield


def finish(work: Work[_Result]) -> _Result:
    """Does the work without stopping at its pauses."""
    try:
        while True:
            work.send(None)
    except StopIteration as end:
        result: _Result = end.value
        return result
