"""From the export options to a job."""

import bpy
from mathutils import Matrix, Vector

from ..ffi.library import ModelError
from ..scene.models import is_model
from ..stored.export_settings import ExportSettings, command_word
from .job import ExportJob


def _direction(axis: str) -> Vector:
    return Vector([(-1 if axis[0] == "-" else 1) * (axis[-1] == name) for name in "XYZ"])


def _to_game(settings: ExportSettings) -> Matrix:
    forward, up = _direction(settings.axis_forward), _direction(settings.axis_up)
    if forward.dot(up):
        raise ModelError("Forward and Up lie on one axis; choose two different ones")
    return (Matrix((forward, up.cross(forward), up)) * settings.scale).to_4x4()


def _frames(settings: ExportSettings, scene: bpy.types.Scene) -> range | None:
    if settings.frames == "AUTO":
        return None
    named = settings if settings.frames == "CUSTOM" else scene
    return range(named.frame_start, named.frame_end + 1)


def job_of_settings(
    context: bpy.types.Context, settings: ExportSettings, collection: bpy.types.Collection | None, extension: str
) -> ExportJob:
    """Without a collection, the objects are the selected or the visible ones."""
    if collection:
        objects = list(collection.all_objects)
    elif settings.scope == "SELECTED":
        objects = list(context.view_layer.objects.selected)
    else:
        objects = [item for item in context.view_layer.objects if item.visible_get()]
    return ExportJob(
        objects,
        extension,
        format=command_word(settings.format),
        engine=command_word(settings.engine),
        mdc_mode=command_word(settings.mdc_mode),
        frames=_frames(settings, context.scene),
        to_game=_to_game(settings),
        model=collection if collection and is_model(collection) else None,
    )
