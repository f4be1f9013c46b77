"""A failed import leaves nothing behind."""

from collections.abc import Iterator
from contextlib import contextmanager

import bpy

_KINDS = ("collections", "objects", "meshes", "armatures", "actions", "materials", "images", "texts")


def _latest() -> int:
    """Blender numbers all data in the order in which it is made."""
    marker = bpy.data.lattices.new("wolfmodel marker")  # Searching for the highest number would take longer each time.
    latest = int(marker.session_uid)
    bpy.data.lattices.remove(marker, do_unlink=False)
    return latest


def _made_after(latest: int) -> list[bpy.types.ID]:
    return [item for kind in _KINDS for item in getattr(bpy.data, kind) if item.session_uid > latest]


@contextmanager
def all_or_nothing() -> Iterator[None]:
    latest = _latest()
    try:
        yield
    except BaseException:
        bpy.data.batch_remove(_made_after(latest))
        raise


@contextmanager
def without_leftovers() -> Iterator[None]:
    """Removes whatever was made meanwhile and has lost its users since, such as the material of a deleted mesh."""
    latest = _latest()
    yield
    while unused := [item for item in _made_after(latest) if item.users == 0]:
        bpy.data.batch_remove(unused)
