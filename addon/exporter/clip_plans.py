"""Asking the library how to lay out a character's clips, and making the models that its plan calls for."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import PurePosixPath

import bpy
import numpy as np

from ..ffi.clips import (
    ClipPlan,
    ModelToPlan,
    PlannedModel,
    PlanOptions,
    animated_bit,
    level_paths,
    name_frames,
    plan_clips,
)
from ..ffi.library import ModelError
from ..ffi.model import Model
from ..scene.characters import current_parts, objects_of, range_in
from ..scene.clip_lists import lacks_lists, levels_of
from ..scene.sampling import Run
from ..stored.game import StoredClip
from ..stored.source import model_bytes
from .frame_files import FrameFile, PlacedClip
from .frame_names import HAS_FRAME_NAMES
from .left_out import keys_left_out
from .parts import PartFiles

_UNEDITED = 0.11  # Writing an MDC's frames in another order can move a vertex this far along an axis.


@dataclass(frozen=True)
class Layout:
    """The frames that one file is to hold."""

    file: FrameFile
    planned: PlannedModel
    clips: Sequence[PlacedClip]

    @property
    def keeps_frames(self) -> bool:
        return [(run.clip, run.first, run.count) for run in self.planned.runs] == [(-1, 0, len(self.file.frames))]

    @property
    def keeps_first_frame(self) -> bool:
        run = self.planned.runs[0]
        if run.clip < 0:
            return run.first == 0
        clip = self.clips[run.clip].stored
        found = range_in(clip, self.file.part)
        source = self.file.frames_like(clip, found, count=1) if found else None
        return source is not None and list(source) == list(self.file.frames[:1])

    def runs(self) -> list[Run]:
        runs = []
        for run in self.planned.runs:
            if run.clip < 0:
                runs.append(self.file.kept_run(run.first, run.count))
            else:
                runs += self.file.clip_runs(self.clips[run.clip].stored, run.count)
        return runs

    def old_frames(self) -> list[int] | None:
        """Returns the timeline's number for each frame, or None if some are only in a clip's own actions."""
        frames: list[int] = []
        for run in self.planned.runs:
            if run.clip < 0:
                source: range | None = self.file.kept_run(run.first, run.count).frames
            else:
                source = self.clips[run.clip].sources.get(self.file)
            if source is None or len(source) != run.count:
                return None
            frames += source
        return frames

    def name_frames(self, model: Model) -> None:
        first = 0
        for run in self.planned.runs:
            if run.clip >= 0:
                name_frames(model, self.clips[run.clip].row.name, range(first, first + run.count))
            first += run.count


def clips_of(character: bpy.types.Collection, of_head: bool) -> list[StoredClip]:
    """Returns the clips of one list. A head may have a list of its own."""
    return [clip for clip in character.wolfmodel_figure.clips if (clip.group == "head") == of_head]


def listed_parts(character: bpy.types.Collection, of_head: bool) -> list[bpy.types.Collection]:
    """Returns the parts whose frames one list counts."""
    stored = character.wolfmodel_figure
    clips = [clip for clip in (*stored.clips, *stored.imported_clips) if (clip.group == "head") == of_head]
    places = {each.place for clip in clips for each in clip.ranges}
    return [part for place, part in current_parts(character).items() if place in places and objects_of(part)]


def _doubled_names(clips: Sequence[PlacedClip]) -> Iterator[str]:
    names: set[str] = set()
    for clip in clips:
        name = clip.row.name
        if clip.stored.record < 0 and name.lower() in names:
            yield f'two clips are named "{name}", and the game plays only the first; rename or remove one'
        names.add(name.lower())


def outdated_splits(clips: Sequence[PlacedClip], written: str) -> Iterator[str]:
    """Yields a warning if clips and the timeline disagree. `written` says which of the two was used."""
    names = [f'"{clip.row.name}"' for clip in clips if clip.is_outdated]
    if names:
        yield (
            f"the timeline was changed after it was split into actions, and no longer matches {', '.join(names)}; "
            f"{written} written. Export Mod writes the timeline, and Export Clips the actions"
        )


def _require_right_parts(layouts: Sequence[Layout], clips: Sequence[PlacedClip]) -> None:
    """Where rows go by position, a clip's name decides which half the game plays it on."""
    written = {run.clip for layout in layouts for run in layout.planned.runs if run.clip >= 0}
    for layout in layouts:
        runs = (run for run in layout.planned.runs if run.clip >= 0)
        written -= {run.clip for run in runs if range_in(clips[run.clip].stored, layout.file.part)}
    if written:
        raise ModelError(
            f'the game plays "{clips[min(written)].row.name}" on another part than the one it was added to; rename the '
            "clip, or select that part and add it again"
        )


def _plan(
    export: PartFiles, files: Sequence[FrameFile], clips: Sequence[PlacedClip], options: PlanOptions
) -> tuple[ClipPlan, list[Layout]]:
    # Without a list, a model on its own is whatever its new name makes it.
    knows_motions = options.original or export.character.wolfmodel_figure.is_character
    models = [
        ModelToPlan(file.path, len(file.frames), file.part.wolfmodel_part.motion if knows_motions else 0)
        for file in files
    ]
    own_frames = {number for number, clip in enumerate(clips) if clip.has_own_frames}
    plan = plan_clips(models, [clip.row for clip in clips], replace(options, own_frames=own_frames))
    pairs = zip(files, plan.models, strict=True)
    return plan, [Layout(file, planned, clips) for file, planned in pairs if planned.runs]


def _with_frames_for(clip: PlacedClip, parts: Sequence[bpy.types.Collection]) -> PlacedClip:
    """Makes the clip animate those of the parts that it shows and holds still."""
    mask = clip.row.animated_mask
    for part in parts:
        found = range_in(clip.stored, part)
        if found and found.is_held and clip.row.count and found.place not in clip.stored.hidden_places:
            mask |= animated_bit(part.wolfmodel_part.motion)
    return replace(clip, row=replace(clip.row, animated_mask=mask))


def lay_out(
    export: PartFiles, files: Sequence[FrameFile], clips: Sequence[PlacedClip], options: PlanOptions, writes_list: bool
) -> list[Layout]:
    """Returns a layout for each file that has frames. With `writes_list`, the list's files are added to the export."""
    plan, layouts = _plan(export, files, clips, options)
    # The game shows frame 0 of a weapon's part in each clip that holds it. If that pose moves, they need their own.
    of_weapon = (layout for layout in layouts if animated_bit(layout.file.part.wolfmodel_part.motion))
    if moved := [layout.file.part for layout in of_weapon if not layout.keeps_first_frame]:
        clips = [_with_frames_for(clip, moved) for clip in clips]
        plan, layouts = _plan(export, files, clips, options)
    _require_right_parts(layouts, clips)
    export.warnings += _doubled_names(clips)
    if writes_list:
        export.warnings += plan.warnings
        for text in plan.files:
            if text.changed or options.file:
                export.add(text.path, text.text)
    if writes_list and lacks_lists(export.character):
        export.warnings.append(
            f"this .blend is from an older wolfmodel, which did not keep the clip list of {export.character.name}, and "
            f"the game folder no longer has the same one; a new list was written as {plan.files[0].path}, so copy "
            "any other lines that you need from the old list"
        )
    if not options.only_clips:
        for layout in layouts:
            if not (layout.keeps_frames or layout.file.take):
                export.warnings += keys_left_out(layout.file.part, layout.file.frames, layout.runs())
    return layouts


async def sample(export: PartFiles, layout: Layout, path: str) -> Model:
    """Returns the layout's frames as a model in the format that `path` names."""
    file = layout.file
    if file.take and layout.planned.runs[0].clip >= 0:
        # The first run's action says which file's frames are kept exact, so one frame of it leads, and is dropped.
        with await export.sample(file.part, path, [file.kept_run(0, 1), *layout.runs()]) as padded:
            return padded.convert(padded.format, export.engine, frames=range(1, padded.frame_count))
    is_whole_timeline = layout.keeps_frames and not file.take
    model = await export.sample(file.part, path, None if is_whole_timeline else layout.runs())
    if model.format in HAS_FRAME_NAMES:
        layout.name_frames(model)
    return model


def _is_unedited(part: bpy.types.Collection, model: Model, frames: Sequence[int]) -> bool:
    """True if the model is these frames of the imported file, and nothing more."""
    with Model.read(model_bytes(part.wolfmodel.source) or b"") as source:
        if source.vertex_count != model.vertex_count or not 0 <= min(frames) <= max(frames) < source.frame_count:
            return False
        return np.allclose(source.vertices()[0][frames], model.vertices()[0], rtol=0, atol=_UNEDITED)


def _stock_level(data: bytes, model: Model, engine: str, frames: Sequence[int]) -> bytes | None:
    """Returns None if the level is damaged, or lacks some of the frames."""
    try:
        with Model.read(data) as level:
            if level.format == model.format and list(frames) == list(range(level.frame_count)):
                return data
            with level.convert(model.format, engine, frames=frames) as converted:
                return converted.write()
    except ModelError:
        return None


def level_files(export: PartFiles, layout: Layout, path: str, model: Model) -> dict[str, bytes]:
    """Returns the part's levels of detail, with the same frames as the model at `path`."""
    levels = levels_of(layout.file.part)
    if not levels or model.format not in HAS_FRAME_NAMES:
        return {}
    frames = layout.old_frames()
    if frames and not _is_unedited(layout.file.part, model, frames):
        frames = None
    files = {}
    for level, stock in levels.items():
        name = level_paths(path)[level]
        data = _stock_level(stock, model, export.engine, frames) if frames else None
        if data is None:
            with model.level_of_detail(level) as reduced:
                data = reduced.write()
            export.warnings.append(
                f"{PurePosixPath(name).name} was made anew from {PurePosixPath(path).name}, since the old one lacks "
                "your edits"
            )
        files[name] = data
    return files
