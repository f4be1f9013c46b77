"""A failed import leaves nothing behind."""

from collections.abc import Iterator
from contextlib import contextmanager

import bpy

_KINDS = ("collections", "objects", "meshes", "armatures", "actions", "materials", "images", "texts")


def _everything() -> set[bpy.types.ID]:
    return {item for kind in _KINDS for item in getattr(bpy.data, kind)}


@contextmanager
def all_or_nothing() -> Iterator[None]:
    before = _everything()
    try:
        yield
    except BaseException:
        bpy.data.batch_remove(_everything() - before)
        raise


@contextmanager
def without_leftovers() -> Iterator[None]:
    """Removes whatever was made meanwhile and has lost its users since, such as the material of a deleted mesh."""
    before = _everything()
    yield
    while unused := [item for item in _everything() - before if item.users == 0]:
        bpy.data.batch_remove(unused)
