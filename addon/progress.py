"""Blender's progress cursor, for long loops."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager

import bpy


@contextmanager
def progress(context: bpy.types.Context, step_count: int) -> Iterator[Callable[[int], None]]:
    """Yields a function to call with the number of steps that are done."""
    manager = context.window_manager
    manager.progress_begin(0, max(step_count, 1))
    try:
        yield manager.progress_update
    finally:
        manager.progress_end()
