"""Turning the export options into a job."""

from collections.abc import Sequence

import bpy
from mathutils import Matrix, Vector

from ..ffi.library import ModelError
from ..scene.characters import objects_of
from ..scene.free_tags import with_hidden_tags
from ..scene.models import is_model
from ..scene.sampling import Run
from ..stored.export_settings import ExportSettings, command_word
from ..stored.preview import is_preview
from .job import ExportJob


def _direction(axis: str) -> Vector:
    sign = -1 if axis.startswith("-") else 1
    return Vector([sign * axis.endswith(name) for name in "XYZ"])


def _to_game(settings: ExportSettings) -> Matrix:
    forward = _direction(settings.axis_forward)
    up = _direction(settings.axis_up)
    if forward.dot(up):
        raise ModelError("Forward and Up lie on one axis; choose two different ones")
    return (Matrix((forward, up.cross(forward), up)) * settings.scale).to_4x4()


def _runs(settings: ExportSettings, scene: bpy.types.Scene) -> list[Run] | None:
    if settings.frames == "AUTO":
        return None
    named = settings if settings.frames == "CUSTOM" else scene
    return [Run(range(named.frame_start, named.frame_end + 1))]


def _objects_in_scope(context: bpy.types.Context, settings: ExportSettings) -> Sequence[bpy.types.Object]:
    if remembered := getattr(settings, "objects", ()):  # Only the record of an earlier export has these.
        return [each.item for each in remembered if each.item and each.item.users_collection]
    if settings.scope == "SELECTED":
        chosen = list(context.view_layer.objects.selected)
    else:
        chosen = [item for item in context.view_layer.objects if item.visible_get()]
    return with_hidden_tags([item for item in chosen if not is_preview(item)])


def job_of_settings(
    context: bpy.types.Context, settings: ExportSettings, collection: bpy.types.Collection | None, extension: str
) -> ExportJob:
    """Without a collection, the settings say which objects are exported."""
    return ExportJob(
        objects_of(collection) if collection else _objects_in_scope(context, settings),
        extension,
        format=command_word(settings.format),
        engine=command_word(settings.engine),
        mdc_mode=command_word(settings.mdc_mode),
        runs=_runs(settings, context.scene),
        to_game=_to_game(settings),
        in_tag_space=settings.in_tag_space,
        model=collection if collection and is_model(collection) else None,
    )
