"""Turning an export job into a model in the library's memory."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import ExitStack, closing
from dataclasses import dataclass

import bpy

from ..compat import curves_for
from ..ffi.editing import Import
from ..ffi.library import ModelError
from ..ffi.model import Model, format_of_path, require_frame_count
from ..progress import pause, progress
from ..scene.actions import active_take, owners_in
from ..scene.curves import keys_of
from ..scene.models import model_of, remembered_frames
from ..scene.sampling import Player, Run, rigs_of, sampling
from ..scene.state import set_for_now
from ..stored.source import main_source, open_source
from .frame_names import collection_with_clips, name_timeline_frames
from .job import ExportJob
from .sampler import Sampler
from .scene_warnings import warn_of_keys_outside, warn_of_objects, warn_of_unkeyed_changes
from .shortcut import go_through
from .skeletal import make_skeletal_model, sample_weights
from .space import Space

_SKELETAL = {"mds", "mdm", "mdx"}


@dataclass(frozen=True)
class _Timeline:
    runs: Sequence[Run]
    one_frame_if_still: bool = False

    @property
    def frame_count(self) -> int:
        return sum(len(run.frames) for run in self.runs)


def _choose_format(job: ExportJob, text: bpy.types.Text | None, source: Import | None) -> str:
    if job.format:
        return job.format
    if text and source and text.wolfmodel.extension == job.extension.lower():
        return source.model.format  # Mods ship MD3 data under the name .mdc on purpose.
    if named := format_of_path(f"model{job.extension}"):
        return named
    raise ModelError("the file name does not say which format to write; end it in .md3, .mdc, .mds, .mdm, .mdx or .tag")


def _choose_frames(
    scene: bpy.types.Scene, job: ExportJob, collection: bpy.types.Collection | None, source: Import | None
) -> _Timeline:
    if job.runs is not None:
        return _Timeline(job.runs)
    frames = remembered_frames(collection)
    if frames is None and source and not (collection and collection.wolfmodel.source):
        frames = range(source.model.frame_count)  # The objects were moved or appended without their collection.
    if frames is None:
        return _Timeline([Run(range(scene.frame_start, scene.frame_end + 1))], one_frame_if_still=True)
    if frames:
        warn_of_keys_outside(job, frames)
    return _Timeline([Run(frames)])


def _has_changing_keys(owner: bpy.types.ID) -> bool:
    values = (keys_of(curve)[:, 1] for curve in curves_for(owner, active_take(owner)))
    return any(len(each) and each.min() != each.max() for each in values)


def _require_frames(job: ExportJob, timeline: _Timeline) -> None:
    """Refuses too many frames before any is sampled, unless the model may turn out to be still and need only one."""
    if not timeline.frame_count:
        raise ModelError("the frame range is empty; its last frame must not come before its first")
    try:
        require_frame_count(timeline.frame_count)
    except ModelError:
        owners = owners_in([*job.objects, *rigs_of(job.objects)])
        if not timeline.one_frame_if_still or any(map(_has_changing_keys, owners)):
            raise


def _require_objects(sampler: Sampler) -> None:
    source = sampler.source
    was_empty = source is not None and not (
        source.model.surface_names or source.model.tag_names or source.model.bone_names
    )
    if not (sampler.meshes or sampler.tags or was_empty):
        wanted = "mesh or tag" if sampler.with_meshes else "tag (an empty named tag_...)"
        raise ModelError(f"there is no {wanted} to export; check which objects are included")


def show_animation(job: ExportJob, undo: ExitStack) -> None:
    """A pinned shape key and Rest Position are aids to editing, and would make every frame the same."""
    remedy = "but its animation was written; to write the pose that you see, export a single frame"
    for item in dict.fromkeys([*job.objects, *rigs_of(job.objects)]):
        owners = owners_in([item])
        if item.type == "ARMATURE" and item.data.pose_position == "REST" and owners:
            set_for_now(undo, item.data, "pose_position", "POSE")
            job.warn(f"{item.name} is in Rest Position, {remedy}")
        elif item.show_only_shape_key and any(owner != item for owner in owners):
            set_for_now(undo, item, "show_only_shape_key", False)
            job.warn(f"{item.name} has a pinned shape key, {remedy}")


def _with_progress(frames: Iterable[int | None], show: Callable[[int], None]) -> Iterator[int | None]:
    for done, frame in enumerate(frames):
        show(done)
        yield frame


async def _make_vertex_model(
    sampler: Sampler, file_format: str, frames: Iterable[int | None], timeline: _Timeline
) -> Model:
    job = sampler.job
    sampler.with_meshes = file_format != "tag"
    # The stored normals of a skeletal model are of no use in vertex frames.
    sampler.compares_normals = sampler.source is not None and not sampler.source.model.bone_names
    with ExitStack() as undo:
        if timeline.frame_count > 1 or job.own_timelines:
            show_animation(job, undo)
        for done, frame in enumerate(frames):
            if done == 0 and job.cut and frame is not None:
                sample_weights(sampler, frame)
            elif done == 0:
                sampler.add_objects()
                _require_objects(sampler)
            if frame is not None:
                sampler.sample(frame)
            await pause()
    if job.cut:
        return job.cut(sampler.export)
    return sampler.export.finish(file_format, job.engine, job.mdc_mode, timeline.one_frame_if_still)


async def _sample(sampler: Sampler, player: Player, file_format: str, timeline: _Timeline) -> Model:
    _require_frames(sampler.job, timeline)
    label = f"Frames of {sampler.job.model.name}" if sampler.job.model else "Frames"
    played = go_through(sampler.context, player, timeline.runs, sampler.space, lambda run: sampler.read_keys(run))
    with closing(played), progress(sampler.context, timeline.frame_count, label) as show:
        frames = _with_progress(played, show)
        if file_format in _SKELETAL:
            sampler.writes_uvs = file_format != "mdx"
            return await make_skeletal_model(sampler, file_format, frames, timeline.one_frame_if_still)
        return await _make_vertex_model(sampler, file_format, frames, timeline)


async def make_model(context: bpy.types.Context, job: ExportJob) -> Model:
    """Samples the job's objects. This leaves the scene as it was, and adds to the job's warnings."""
    collection = job.model or model_of(job.objects)
    text = main_source(job.objects) or (collection.wolfmodel.source if collection else None)
    warn_of_objects(job)
    with open_source(text) as source:
        file_format = _choose_format(job, text, source)
        space = Space(context, job, collection)
        with (
            sampling(context, job.objects, job.own_timelines, job.idle) as player,
            Sampler(context, job, space, text, source) as sampler,
        ):
            timeline = _choose_frames(context.scene, job, collection, source)
            model = await _sample(sampler, player, file_format, timeline)
    name_timeline_frames(context.scene, model, collection or collection_with_clips(job.objects), timeline.runs)
    warn_of_unkeyed_changes(job, player.unkeyed)
    for warning in model.warnings:
        job.warn(warning)
    return model
