"""Naming the frames of an MD3 or MDC after the model's clips, or after the timeline's markers."""

from collections.abc import Iterator, Sequence

import bpy

from ..ffi.clips import name_frames
from ..ffi.model import Model
from ..scene.characters import character_of, range_in
from ..scene.clip_lists import lacks_lists
from ..scene.sampling import Run
from ..stored.game import StoredClip
from ..stored.source import model_bytes

HAS_FRAME_NAMES = {"md3", "mdc"}
_Span = tuple[str, range]  # This is a name for some frames of the timeline.


def _marked_spans(scene: bpy.types.Scene, last: int) -> Iterator[_Span]:
    """A marker names the frames up to the next one. A marker that switches cameras is not about the model."""
    names = {marker.frame: marker.name for marker in scene.timeline_markers if not marker.camera}
    starts = sorted(frame for frame in names if frame <= last)
    for start, stop in zip(starts, [*starts[1:], last + 1], strict=False):
        yield names[start], range(start, stop)


def _timeline_spans(clips: Sequence[StoredClip], part: bpy.types.Collection) -> Iterator[_Span]:
    for clip in clips:
        found = range_in(clip, part)
        if found is None or found.is_held:
            continue
        if found.split_step > 0:
            yield clip.name, range(found.split_first, found.split_first + found.count)
        elif not (found.has_takes or found.split_step):
            yield clip.name, range(found.first, found.first + found.count)


def _changed_spans(part: bpy.types.Collection) -> list[_Span]:
    """Returns the clips that no list names, if they are new or changed. The names that they had are taken away."""
    character = character_of(part)
    if lacks_lists(character):
        return []
    stored = character.wolfmodel_figure
    now = list(_timeline_spans([clip for clip in stored.clips if clip.row < 0], part))
    before = set(_timeline_spans([clip for clip in stored.imported_clips if clip.row < 0], part))
    outdated = set() if stored.clip_lists else before.difference(now)
    return [*(("", frames) for _, frames in outdated), *(span for span in now if span not in before)]


def _name_spans(model: Model, spans: Sequence[_Span], timeline: Sequence[int | None]) -> None:
    """`timeline` has the timeline's number for each of the model's frames. A span is named as far as it is there."""
    places = {frame: place for place, frame in reversed(list(enumerate(timeline)))}
    for name, frames in spans:
        written = [places[frame] for frame in frames if frame in places]
        if written and written == list(range(written[0], written[0] + len(written))):
            name_frames(model, name, range(written[0], written[-1] + 1))


def _has_clips_in_frame_names(part: bpy.types.Collection) -> bool:
    stored = character_of(part).wolfmodel_figure
    return bool(stored.imported_clips and not stored.clip_lists)


def collection_with_clips(objects: Sequence[bpy.types.Object]) -> bpy.types.Collection | None:
    """Finds the clips of objects that are no model yet, because they have never been imported or exported."""
    collections = (collection for item in objects for collection in item.users_collection)
    return next((collection for collection in collections if collection.wolfmodel_figure.clips), None)


def name_timeline_frames(
    scene: bpy.types.Scene, model: Model, part: bpy.types.Collection | None, runs: Sequence[Run]
) -> None:
    """A model that is exactly as it was imported keeps its names, unless those names were its clips."""
    if model.format not in HAS_FRAME_NAMES:
        return
    timeline = [None if run.takes else frame for run in runs for frame in run.frames][: model.frame_count]
    last = max((frame for frame in timeline if frame is not None), default=0)
    marked = list(_marked_spans(scene, last))
    changed = _changed_spans(part) if part else []
    if part and (marked or changed) and model.write() == model_bytes(part.wolfmodel.source):
        marked = []
        changed = changed if _has_clips_in_frame_names(part) else []
    _name_spans(model, [*marked, *changed], timeline)
