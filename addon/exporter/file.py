"""Exporting one file, for whichever operator asks."""

from contextlib import suppress
from pathlib import Path

import bpy

from ..ffi.game import levels_beside
from ..ffi.model import Model, format_of_path
from ..scene.game_folders import is_on_disk
from ..scene.models import model_of
from ..stored.export_settings import ExportSettings
from ..stored.last_export import remember_export
from ..stored.source import skeleton_bytes
from .model import make_model
from .review import Note, review, summarise
from .scene_warnings import warn_of_clips_left_out, warn_of_merged_parts
from .settings import job_of_settings


def _is_own_mdx(model: bpy.types.Collection | None, mdx: Path, data: bytes) -> bool:
    """True if the model was imported with this MDX, or wrote it in its last export."""
    if model is None:
        return False
    last = model.wolfmodel.last_export
    last_path = Path(bpy.path.abspath(last.filepath))
    last_format = format_of_path(last_path)
    wrote_mdx = last_format == "mdx" or (last_format == "mdm" and last.write_mdx)
    return bool(wrote_mdx and last_path.with_suffix(".mdx") == mdx) or data == skeleton_bytes(model.wolfmodel.source)


def replaced_mdx_warnings(exported: Model, path: Path, model: bpy.types.Collection | None) -> list[str]:
    """The file browser asks before it replaces an MDM, but knows nothing of the MDX beside it. Call this first."""
    mdx = path.with_suffix(".mdx")
    if exported.format != "mdm" or not is_on_disk(str(mdx)):
        return []
    try:
        old = mdx.read_bytes()
    except OSError:
        old = b""
    with exported.convert("mdx") as skeleton:
        if old == skeleton.write() or _is_own_mdx(model, mdx, old):
            return []
    return [f"{mdx.name} held another animation, and was replaced by the skeleton of {path.name}"]


def _old_level_warnings(exported: Model, path: Path) -> list[str]:
    """Call this before the file is replaced. Levels of detail still fit a model that comes out as it was."""
    levels = levels_beside(path) if exported.format in {"md3", "mdc"} else []
    with suppress(OSError):
        if not levels or path.read_bytes() == exported.write():
            return []
    return [
        f"{Path(level).name} was not made again, and the game draws it in this model's place from far away; use "
        "File > Export > Mod, which makes it again, or delete it"
        for level in levels
    ]


async def export_file(
    context: bpy.types.Context, settings: ExportSettings, collection: bpy.types.Collection | None
) -> tuple[str, list[Note]]:
    """Returns a summary of the file that was written, and the notes about it."""
    path = Path(bpy.path.abspath(settings.filepath))
    job = job_of_settings(context, settings, collection, path.suffix)
    main_model = job.model or model_of(job.objects)
    warn_of_clips_left_out(job)
    warn_of_merged_parts(job, main_model)
    with await make_model(context, job) as model:
        if model.format == "mdm" and settings.write_mdx:
            job.warnings += replaced_mdx_warnings(model, path, main_model)
            model.save_with_skeleton(path, path.with_suffix(".mdx"))
        else:
            job.warnings += _old_level_warnings(model, path)
            model.save(path)
        if collection:
            remember_export(collection, settings, model.format, [])
        elif main_model:
            remember_export(main_model, settings, model.format, job.objects)
        return summarise(model, path), review(model, path, job)
