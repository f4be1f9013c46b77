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
from ..scene.characters import armature_in, frames_of, further_mdx, objects_of, range_in, takes_of
from ..scene.clip_lists import record_of
from ..scene.curves import digest_of
from ..scene.models import keyed_frames
from ..scene.sampling import Run
from ..scene.splits import Timeline
from ..stored.clip_records import COLUMNS
from ..stored.game import StoredClip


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

    def frames_like(self, clip: StoredClip) -> range | None:
        """Returns the file's frames that the clip plays, or None if only the clip's own actions have them."""
        takes = takes_of(clip, self.part)
        if not (takes or self.takes):
            return frames_of(clip, self.part)
        return self._timeline.frames_like(
            range_in(clip, self.part), frames_of(clip, self.part), self._timelines | takes
        )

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
        further = playback(len(frames), clip.loop, 1, 1, count)[len(frames) :]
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
    has_own_frames: bool

    @property
    def is_as_imported(self) -> bool:
        record = record_of(self.stored)
        if record is None or self.has_own_frames:
            return False
        lead = next((file for file in self.sources if range_in(record, file.part)), None)
        found = lead and range_in(record, lead.part)
        if not found:
            return False
        return replace(self.row, mdx=None) == _row_of(record, found.first, found.count, record.is_reversed)

    @property
    def hides_timeline_edits(self) -> bool:
        """True if the timeline was changed after the clip was split from it, and the clip's actions were not."""
        files = [file for file, source in self.sources.items() if source is None]
        actions = [take.action for file in files for take in takes_of(self.stored, file.part).values()]
        return bool(actions) and all(action.wolfmodel.split_digest == digest_of(action) for action in actions)


def _row_of(clip: StoredClip, first: int, count: int, is_reversed: bool) -> Clip:
    columns = {name: getattr(clip, name) for name in COLUMNS}
    return Clip(clip.name, first, count, reversed=is_reversed, row=clip.row, **columns)


def _files_of(clip: StoredClip, files: Sequence[FrameFile]) -> list[FrameFile]:
    in_further_mdx = [file for file in files if file.take and file.path.lower() == clip.mdx.lower()]
    return in_further_mdx or [file for file in files if not file.take and range_in(clip, file.part)]


def _first_in(file: FrameFile, source: range) -> int:
    return min(source[0], source[-1]) - file.frames.start


def _can_be_counted(clip: StoredClip, file: FrameFile, source: range | None, first: int, count: int) -> bool:
    """True if the game finds these frames of the file from a row with this first frame and length."""
    if source is None or len(source) != count:
        return False
    record = record_of(clip)
    old = range_in(record, file.part) if record else None
    starts_as_before = bool(old) and old.first == _first_in(file, source)
    if animated_bit(file.part.wolfmodel_part.motion):
        return starts_as_before  # The list has no column for the first frame of a weapon's part.
    is_inside = source[0] in file.frames and source[-1] in file.frames
    return _first_in(file, source) == first and (is_inside or (starts_as_before and old.count == count))


def place_clip(clip: StoredClip, files: Sequence[FrameFile]) -> PlacedClip | None:
    """Returns None if the clip moves none of the files."""
    sources = {}
    newly_animated = 0
    for file in _files_of(clip, files):
        source = file.frames_like(clip)
        if not range_in(clip, file.part).is_held:
            sources[file] = source
        elif source is None and _moves(clip, file.part):
            sources[file] = None
            newly_animated |= animated_bit(file.part.wolfmodel_part.motion)
    if not sources:
        return None
    lead, source = next(iter(sources.items()))
    count = max(len(frames_of(clip, file.part)) for file in sources)
    if not count:
        row = _row_of(clip, range_in(clip, lead.part).first, 0, clip.is_reversed)
        return PlacedClip(clip, replace(row, mdx=lead.path), sources, has_own_frames=False)
    first = _first_in(lead, source) if source else 0
    is_counted = all(_can_be_counted(clip, file, frames, first, count) for file, frames in sources.items())
    row = _row_of(clip, max(first, 0), count, is_reversed=bool(source and source.step < 0))
    row = replace(row, mdx=lead.path, animated_mask=row.animated_mask | newly_animated)
    return PlacedClip(clip, row, sources, has_own_frames=not is_counted)


def _moves(clip: StoredClip, part: bpy.types.Collection) -> bool:
    """True if the user has keyed a part of a weapon that the clip held still."""
    actions = (take.action for take in takes_of(clip, part).values())
    return any(action.wolfmodel.split_digest != digest_of(action) for action in actions)
