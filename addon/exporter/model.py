"""From an export job to a model in the library's memory."""

from collections.abc import Collection
from dataclasses import dataclass

import bpy

from ..ffi.editing import Import
from ..ffi.library import ModelError
from ..ffi.model import Model, format_of_path
from ..progress import progress
from ..scene.models import model_of, remembered_frames
from ..scene.state import ready_to_sample
from ..scene.tracks import clips_paused
from ..stored.source import main_source, open_source
from .job import ExportJob
from .sampler import Sampler
from .scene_warnings import warn_of_keys_outside, warn_of_objects
from .skeletal import make_skeletal_model

_SKELETAL = {"mds", "mdm", "mdx"}


@dataclass(frozen=True)
class _Timeline:
    frames: Collection[int]
    one_frame_if_still: bool = False


def _choose_format(job: ExportJob, text: bpy.types.Text | None, source: Import | None) -> str:
    if job.format:
        return job.format
    if text and source and text.wolfmodel.extension == job.extension.lower():
        return source.model.format  # mods ship MD3 data as .mdc on purpose
    if named := format_of_path(f"model{job.extension}"):
        return named
    raise ModelError("the file name does not say which format to write; end it in .md3, .mdc, .mds, .mdm, .mdx or .tag")


def _choose_frames(
    scene: bpy.types.Scene, job: ExportJob, collection: bpy.types.Collection | None, source: Import | None
) -> _Timeline:
    frames = job.frames if job.frames is not None else remembered_frames(collection)
    if frames is None and source and not (collection and collection.wolfmodel.source):
        frames = range(source.model.frame_count)  # its objects were moved or appended without their collection
    if frames is None:
        return _Timeline(range(scene.frame_start, scene.frame_end + 1), one_frame_if_still=True)
    if not frames:
        raise ModelError("the frame range is empty; its last frame must not come before its first")
    if job.frames is None and isinstance(frames, range):
        warn_of_keys_outside(job, frames)
    return _Timeline(frames)


def _require_objects(sampler: Sampler) -> None:
    source = sampler.source
    was_empty = source is not None and not (
        source.model.surface_names or source.model.tag_names or source.model.bone_names
    )
    if not (sampler.meshes or sampler.tags or was_empty):
        wanted = "mesh or tag" if sampler.with_meshes else "tag (an empty named tag_...)"
        raise ModelError(f"there is no {wanted} to export; check which objects are included")


def _make_vertex_model(sampler: Sampler, file_format: str, timeline: _Timeline) -> Model:
    context, job = sampler.context, sampler.job
    sampler.with_meshes = file_format != "tag"
    # A skeleton's stored normals are of no use in vertex frames.
    sampler.compares_normals = sampler.source is not None and not sampler.source.model.bone_names
    with progress(context, len(timeline.frames)) as show:
        for done, frame in enumerate(timeline.frames):
            show(done)
            context.scene.frame_set(frame)
            if done == 0:
                sampler.add_objects()
                _require_objects(sampler)
            sampler.sample(frame)
    return sampler.export.finish(file_format, job.engine, job.mdc_mode, timeline.one_frame_if_still)


def _make_model(context: bpy.types.Context, job: ExportJob) -> Model:
    collection = job.model or model_of(job.objects)
    text = main_source(job.objects) or (collection.wolfmodel.source if collection else None)
    warn_of_objects(job)
    with open_source(text) as source:
        file_format = _choose_format(job, text, source)
        timeline = _choose_frames(context.scene, job, collection, source)
        with ready_to_sample(context, job.objects), Sampler(context, job, text, source) as sampler:
            if file_format in _SKELETAL:
                model = make_skeletal_model(sampler, file_format, timeline.frames, timeline.one_frame_if_still)
            else:
                model = _make_vertex_model(sampler, file_format, timeline)
    for warning in model.warnings:
        job.warn(warning)
    return model


def make_model(context: bpy.types.Context, job: ExportJob) -> Model:
    """Leaves the scene as it was, and adds to the job's warnings."""
    with clips_paused(job.objects):
        return _make_model(context, job)
