"""Exporting one file, for whichever operator asks."""

from contextlib import ExitStack
from pathlib import Path

import bpy

from ..ffi.model import Model
from ..scene.models import model_of
from ..stored.export_settings import ExportSettings, copy_settings
from ..stored.properties import DATA_VERSION
from .model import make_model
from .review import Note, review, summarise
from .scene_warnings import warn_of_clips_left_out, watch_for_unkeyed_moves
from .settings import job_of_settings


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
    context: bpy.types.Context, settings: ExportSettings, collection: bpy.types.Collection | None
) -> tuple[str, list[Note]]:
    """Returns a summary of the file that was written, and the notes about it."""
    path = Path(bpy.path.abspath(settings.filepath))
    job = job_of_settings(context, settings, collection, path.suffix)
    warn_of_clips_left_out(job)
    with ExitStack() as handles:
        with watch_for_unkeyed_moves(context, job):
            model = handles.enter_context(make_model(context, job))
        _save(model, path, settings.write_mdx)
        _remember(collection or model_of(job.objects), settings, model)
        return summarise(model, path), review(model, path, job)
