"""The games' rules for clips: finding one, playing it, and planning an export. wolfmodel.h explains each call."""

import os
from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import contextmanager, nullcontext
from dataclasses import dataclass

import numpy as np

from .arguments import Indices
from .game import Clip, ClipList, Clips, Package
from .library import Handle, call, call_for_bytes, call_for_json, create
from .model import AnyPath, Model, choices

_ONLY_CLIPS = 1
_REVERSED = 1
_OWN_FRAMES = 2
_STILL = 1


def clip_named(names: Sequence[str], wanted: str) -> int | None:
    """Gives the first clip of that name, in any case. "walk" also finds LEGS_WALK."""
    found = call("wm_clip_named", len(names), names, wanted)
    return None if found < 0 else int(found)


def playback(frame_count: int, loop: int, fps: float, timeline_fps: float, length: int) -> Indices:
    """For each of `length` frames of a timeline, gives the place in the clip that shows then."""
    places = np.empty(length, np.uint32)
    call("wm_clip_playback", frame_count, loop, fps, timeline_fps, places, places.size)
    return places


def animated_bit(motion: int) -> int:
    """Gives a part's bit in a Clip's `animated_mask`, or 0 if it is no moving part of a weapon."""
    return int(call("wm_motion_animated_bit", motion))


def motion_on_tag(tag_name: str) -> int | None:
    """Gives the motion of the weapon part that the games put on this tag, if they put one there."""
    motion = int(call("wm_motion_on_tag", tag_name))
    return None if motion == _STILL else motion


def file_suffix(motion: int) -> str:
    """Gives what a weapon part's file name adds to the gun's, and "" for any other model."""
    return call_for_bytes("wm_motion_file_suffix", motion).decode()


def level_paths(path: str) -> dict[int, str]:
    """Gives the path of each level of detail that a game would look for."""
    paths: dict[int, str] = {}
    while found := call_for_bytes("wm_level_of_detail_path", path, len(paths) + 1):
        paths[len(paths) + 1] = os.fsdecode(found)
    return paths


def clips_in_frame_names(model: Model) -> tuple[Clip, ...]:
    with Clips(create("wm_model_clips", model)) as clips:
        return clips.describe().clips


def name_frames(model: Model, name: str, frames: range) -> None:
    """Names these frames of an MD3 or MDC after a clip. The model gains a warning if the name is too long."""
    call("wm_model_name_frames", model, name, frames.start, len(frames))


@dataclass(frozen=True)
class ListText:
    """A clip list as bytes."""

    path: str
    kind: str
    files: Mapping[str, bytes]  # These are by game path, and include the list itself.

    @contextmanager
    def open(self) -> Iterator[Clips]:
        kind = call("wm_clip_list_named", self.kind)
        with Package.holding(self.files) as package, Clips(create("wm_clips_read", package, self.path, kind)) as clips:
            yield clips

    def read(self) -> ClipList:
        with self.open() as clips:
            return clips.describe()


@dataclass(frozen=True)
class ModelToPlan:
    path: str  # For an MDM, this is the path of one of its MDX files.
    frame_count: int
    motion: int = 0  # This is as a Part has it. 0 works it out from the name.


@dataclass(frozen=True)
class Run:
    clip: int  # The frames are this clip's, in playing order. For -1, they are the model's own from `first` on.
    first: int
    count: int


@dataclass(frozen=True)
class PlannedModel:
    path: str
    runs: tuple[Run, ...]  # A model with none need not be written.


@dataclass(frozen=True)
class PlannedFile:
    path: str
    text: bytes
    changed: bool


@dataclass(frozen=True)
class ClipPlan:
    kind: str
    models: tuple[PlannedModel, ...]
    files: tuple[PlannedFile, ...]
    warnings: tuple[str, ...]


@dataclass(frozen=True, kw_only=True)
class PlanOptions:
    format: str
    original: ListText | None = None
    engine: str = ""
    kind: str = ""  # If this is empty, the engine and the model decide.
    only_clips: bool = False
    own_frames: Collection[int] = ()  # These clips have frames that are not among the model's.
    file: AnyPath | None = None  # The first model will be written here. None plans game paths.


class _Plan(Handle):
    free_function = "wm_clip_plan_free"

    def add_clip(self, clip: Clip, has_own_frames: bool) -> None:
        flags = _REVERSED * clip.reversed | _OWN_FRAMES * has_own_frames
        call("wm_clip_plan_add_clip", self, clip.name, clip.row, clip.first, clip.count, clip.loop, clip.fps, flags)
        columns = (clip.move_speed, clip.blend, clip.priority, clip.animated_mask, clip.hidden_mask)
        call("wm_clip_plan_set_columns", self, clip.mdx, *columns)

    def read(self) -> ClipPlan:
        found = call_for_json("wm_clip_plan_describe", self)
        models = (
            PlannedModel(model["path"], tuple(Run(run["clip"], run["first"], run["count"]) for run in model["runs"]))
            for model in found["models"]
        )
        files = (
            PlannedFile(file["path"], call_for_bytes("wm_clip_plan_file_text", self, number), file["changed"])
            for number, file in enumerate(found["files"])
        )
        return ClipPlan(found["kind"], tuple(models), tuple(files), tuple(found["warnings"]))


def plan_clips(models: Sequence[ModelToPlan], clips: Sequence[Clip], options: PlanOptions) -> ClipPlan:
    """Says which frames each model must hold, and gives the list that plays them."""
    file_format, engine, _ = choices(options.format, options.engine, "")
    kind = call("wm_clip_list_named", options.kind)
    flags = _ONLY_CLIPS if options.only_clips else 0
    with options.original.open() if options.original else nullcontext() as original:
        plan = _Plan(create("wm_clip_plan_create", original, file_format, engine, kind, flags))
    with plan:
        for model in models:
            call("wm_clip_plan_add_model", plan, model.path, model.motion, model.frame_count)
        for number, clip in enumerate(clips):
            plan.add_clip(clip, number in options.own_frames)
        call("wm_clip_plan_finish", plan, None if options.file is None else os.fspath(options.file))
        return plan.read()
