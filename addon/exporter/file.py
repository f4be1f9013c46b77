"""Exporting one file, for whichever operator asks."""

from contextlib import ExitStack
from pathlib import Path

import bpy

from ..ffi.library import ModelError
from ..ffi.model import Model
from ..stored.export_settings import ExportSettings, copy_settings
from ..stored.models import model_of
from ..stored.properties import DATA_VERSION
from .model import make_model
from .review import announce, review, summarise
from .settings import job_of_settings
from .surprises import warn_of_clips_left_out, watch_for_unkeyed_moves


def _save(model: Model, path: Path, write_mdx: bool) -> None:
    if model.format == "mdm" and write_mdx:
        model.save_with_skeleton(path, path.with_suffix(".mdx"))
    else:
        model.save(path)


def _remember(collection: bpy.types.Collection | None, settings: ExportSettings, model: Model) -> None:
    if collection and not collection.library:
        stored = collection.wolfmodel
        stored.version, stored.format = stored.version or DATA_VERSION, stored.format or model.format
        copy_settings(settings, stored.last_export)


def export_file(
    operator: bpy.types.Operator,
    context: bpy.types.Context,
    settings: ExportSettings,
    collection: bpy.types.Collection | None,
) -> set[str]:
    path = Path(bpy.path.abspath(settings.filepath))
    try:
        job = job_of_settings(context, settings, collection, path.suffix)
        warn_of_clips_left_out(job)
        with ExitStack() as handles:
            with watch_for_unkeyed_moves(context, job):
                model = handles.enter_context(make_model(context, job))
            _save(model, path, settings.write_mdx)
            _remember(collection or model_of(job.objects), settings, model)
            announce(operator, context, summarise(model, path), review(model, path, job))
    except ModelError as error:
        operator.report({"ERROR"}, str(error))
        return {"CANCELLED"}
    return {"FINISHED"}
