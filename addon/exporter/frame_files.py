"""The files whose frames a clip list counts, and where each clip's frames are in them."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import PurePosixPath

import bpy

from ..compat import Take
from ..ffi.clips import animated_bit, playback
from ..ffi.game import Clip
from ..ffi.library import ModelError
from ..scene.actions import name_of, owners_in, timeline_of, users_take
from ..scene.characters import armature_in, frames_of, further_mdx, loop_of, objects_of, range_in, takes_of
from ..scene.clip_lists import record_of
from ..scene.models import keyed_frames
from ..scene.sampling import Run
from ..scene.splits import Timeline, is_unedited_split, split_source
from ..stored.clip_records import COLUMNS
from ..stored.game import ClipRange, StoredClip


class FrameFile:
    """A part's own file or, given `take`, one of its further MDX files."""

    def __init__(self, part: bpy.types.Collection, path: str, frames: range, take: Take | None = None) -> None:
        self.part = part
        self.path = path  # For an MDM, this is the path of the MDX.
        self.frames = frames
        self.take = take
        self.takes = {armature_in(part): take} if take else {}
        owners = owners_in(objects_of(part))
        self._timelines = {owner: own for owner in owners if (own := timeline_of(owner) or users_take(owner))}
        self._timeline = Timeline(self._timelines | self.takes, frames)

    def frames_like(self, clip: StoredClip, found: ClipRange, count: int | None = None) -> range | None:
        """Returns the file's frames that the clip plays, or None if only the clip's own actions have them.

        With `count`, only the first so many frames are looked at.
        """
        frames = frames_of(clip, self.part)[:count]
        takes = takes_of(clip, self.part)
        if not (takes or self.takes):
            return frames
        return self._timeline.frames_like(found, frames, self._timelines | takes)

    def kept_run(self, first: int, count: int) -> Run:
        start = self.frames.start + first
        return Run(range(start, start + count), self.takes)

    def clip_runs(self, clip: StoredClip, count: int) -> list[Run]:
        """A part that has fewer frames than the clip loops or holds, as it does in the viewport."""
        frames = frames_of(clip, self.part)
        if not frames:
            rest = self.part.wolfmodel_part.rest_frame
            return [Run(range(rest, rest + 1))] * count
        if not clip.track:
            _require_timeline(self.part, clip)
        takes = takes_of(clip, self.part)
        further = playback(len(frames), loop_of(clip, len(frames)), 1, 1, count)[len(frames) :]
        return [Run(frames[:count], takes), *(Run(frames[place:][:1], takes) for place in further)]


def _require_timeline(part: bpy.types.Collection, clip: StoredClip) -> None:
    """A clip that is a range of frames would come out still, or as another clip, if the timeline has been deleted."""
    for owner in owners_in(objects_of(part)):
        stored = owner.wolfmodel_animation
        if not stored.timeline.is_set or timeline_of(owner):
            continue
        active = users_take(owner)
        is_another_clip = active and any(each.action == active.action for each in stored.takes)
        if is_another_clip or (active is None and getattr(owner, "type", "") == "ARMATURE"):
            raise ModelError(
                f'the action that has the frames of the clip "{clip.name}" was deleted from {name_of(owner)}; undo '
                "that, or make the one that is to replace it active"
            )


def require_timelines(files: Sequence[FrameFile], clips: Sequence[StoredClip]) -> None:
    for file in files:
        if on_timeline := next((clip for clip in clips if not clip.track and range_in(clip, file.part)), None):
            _require_timeline(file.part, on_timeline)


def own_file(scene: bpy.types.Scene, part: bpy.types.Collection, path: str) -> FrameFile:
    """`path` is that of the part's model."""
    limits = part.wolfmodel if part.wolfmodel.use_frame_range else scene
    if path.lower().endswith(".mdm"):
        path = part.wolfmodel_part.mdx_path or str(PurePosixPath(path).with_suffix(".mdx"))
    return FrameFile(part, path, range(limits.frame_start, limits.frame_end + 1))


def further_files(part: bpy.types.Collection) -> list[FrameFile]:
    """An MDX whose action was deleted is left out."""
    return [FrameFile(part, path, keyed_frames(take.action), take) for path, take in further_mdx(part).items() if take]


@dataclass(frozen=True)
class PlacedClip:
    stored: StoredClip
    row: Clip  # This is what the plan is told.
    sources: dict[FrameFile, range | None]  # Each file that it moves has its frames there, or None.
    has_own_frames: bool = False
    is_outdated: bool = False  # True if the timeline was edited after the clip was split, and the clip was not.

    @property
    def is_as_imported(self) -> bool:
        record = record_of(self.stored)
        found = range_in(record, next(iter(self.sources)).part) if record else None
        if record is None or found is None or self.has_own_frames or self.stored.mdx != record.mdx:
            return False
        return replace(self.row, mdx=None) == _row_of(record, found.first, found.count, record.is_reversed)


def _row_of(clip: StoredClip, first: int, count: int, is_reversed: bool) -> Clip:
    columns = {name: getattr(clip, name) for name in COLUMNS}
    columns["loop"] = loop_of(clip, count)
    return Clip(clip.name, first, count, reversed=is_reversed, row=clip.row, **columns)


def _ranges_by_file(clip: StoredClip, files: Sequence[FrameFile]) -> dict[FrameFile, ClipRange]:
    further = [file for file in files if file.take and file.path.lower() == clip.mdx.lower()]
    own = (file for file in files if not file.take)
    return {file: found for file in further or own if (found := range_in(clip, file.part))}


def _first_in(file: FrameFile, source: range) -> int:
    return min(source[0], source[-1]) - file.frames.start


def _can_be_counted(clip: StoredClip, file: FrameFile, source: range | None, row: Clip) -> bool:
    """True if the game finds these frames of the file from this row."""
    if source is None or len(source) != row.count:
        return False
    record = record_of(clip)
    old = range_in(record, file.part) if record else None
    starts_as_before = old is not None and old.first == _first_in(file, source)
    if animated_bit(file.part.wolfmodel_part.motion):
        return starts_as_before  # The list has no column for the first frame of a weapon's part.
    is_inside = source[0] in file.frames and source[-1] in file.frames
    is_as_before = starts_as_before and record is not None and record.length == row.count
    return _first_in(file, source) == row.first and (is_inside or is_as_before)


def place_clip(clip: StoredClip, files: Sequence[FrameFile], prefers_timeline: bool) -> PlacedClip | None:
    """Returns None if the clip moves none of the files.

    With `prefers_timeline`, a split clip that was not edited has the timeline's frames, even if those were.
    """
    ranges = _ranges_by_file(clip, files)
    sources = {}
    animated_mask = clip.animated_mask
    is_outdated = False
    for file, found in ranges.items():
        source = file.frames_like(clip, found)
        is_stale = source is None and found.split_step != 0 and is_unedited_split(takes_of(clip, file.part))
        is_outdated |= is_stale
        if is_stale and (prefers_timeline or found.is_held):
            source = split_source(found, frames_of(clip, file.part))
        if not found.is_held:
            sources[file] = source
        elif source is None and found.has_takes:  # The user has keyed a part of a weapon that the clip held still.
            sources[file] = None
            animated_mask |= animated_bit(file.part.wolfmodel_part.motion)
    if not sources:
        return None
    lead, source = next(iter(sources.items()))
    count = max(len(frames_of(clip, file.part)) for file in sources)
    if not count:
        return PlacedClip(clip, replace(_row_of(clip, ranges[lead].first, 0, clip.is_reversed), mdx=lead.path), sources)
    first = max(_first_in(lead, source), 0) if source else 0
    row = _row_of(clip, first, count, is_reversed=bool(source and source.step < 0))
    row = replace(row, mdx=lead.path, animated_mask=animated_mask)
    is_counted = all(_can_be_counted(clip, file, frames, row) for file, frames in sources.items())
    return PlacedClip(clip, row, sources, has_own_frames=not is_counted, is_outdated=is_outdated)
