"""Remembering a model's last export, so that the panel can repeat it.

Undo does not take a file off the disk, so it must not take back the record of the export either. The newest record of
each model is therefore also kept in memory, and is put back after Undo and Redo.
"""

from collections.abc import Sequence
from typing import Any, NamedTuple

import bpy
from bpy.app.handlers import persistent

from .export_settings import ExportSettings
from .properties import DATA_VERSION


class _Record(NamedTuple):
    """It holds no Blender data, because Undo may free that."""

    number: int
    file_format: str
    settings: dict[str, Any]
    objects: list[int]  # Each is a `session_uid`.


_newest: dict[int, _Record] = {}


def _key_of(collection: bpy.types.Collection) -> int:
    """A scene's own collection has no `session_uid` that outlasts Undo, so the scene's stands for it."""
    scenes = (scene for scene in bpy.data.scenes if scene.collection == collection)
    return int(next(scenes, collection).session_uid)


def _write(collection: bpy.types.Collection, record: _Record) -> None:
    stored = collection.wolfmodel
    stored.version = stored.version or DATA_VERSION
    stored.format = stored.format or record.file_format
    stored.last_export.number = record.number
    for name, value in record.settings.items():
        setattr(stored.last_export, name, value)
    stored.last_export.objects.clear()
    objects = {item.session_uid: item for item in bpy.data.objects} if record.objects else {}
    for uid in record.objects:
        stored.last_export.objects.add().item = objects.get(uid)


def remember_export(
    collection: bpy.types.Collection, settings: ExportSettings, file_format: str, objects: Sequence[bpy.types.Object]
) -> None:
    """`objects` is empty if the whole collection was exported."""
    record = _Record(
        collection.wolfmodel.last_export.number + 1,
        file_format,
        {name: getattr(settings, name) for name in ExportSettings.__annotations__},
        [] if collection.library else [item.session_uid for item in objects],  # Linked data cannot point to local data.
    )
    _newest[_key_of(collection)] = record
    _write(collection, record)


@persistent
def _put_back(*_: object) -> None:
    for collection in (*bpy.data.collections, *(scene.collection for scene in bpy.data.scenes)):
        record = _newest.get(_key_of(collection))
        if record and collection.wolfmodel.last_export.number < record.number:
            _write(collection, record)


@persistent
def _forget(*_: object) -> None:
    _newest.clear()


_HANDLERS = (
    (bpy.app.handlers.undo_post, _put_back),
    (bpy.app.handlers.redo_post, _put_back),
    (bpy.app.handlers.load_pre, _forget),
)


def register() -> None:
    for handlers, handler in _HANDLERS:
        handlers.append(handler)


def unregister() -> None:
    for handlers, handler in _HANDLERS:
        handlers.remove(handler)
