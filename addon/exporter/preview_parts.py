"""Exporting a character's parts in memory, with only the frames that a Game Preview plays."""

from collections.abc import Sequence
from contextlib import ExitStack
from dataclasses import dataclass, field
from pathlib import PurePosixPath
from typing import NamedTuple

import bpy
import numpy as np

from ..ffi.model import Model
from ..ffi.players import Section, player_files
from ..scene.characters import armature_in, current_parts, frames_of, loop_of, objects_of, tag_of, takes_of
from ..scene.clip_lists import levels_of
from ..scene.materials import slot_materials, slot_shaders
from ..scene.models import remembered_frames
from ..scene.one_rig import standing_clip
from ..scene.sampling import Run
from ..scene.shown import has_faces, is_shown_in_game
from ..stored.game import StoredClip
from ..stored.names import is_tag, name_in_file
from ..stored.source import model_bytes
from .parts import PartFiles
from .sections import Cut, SectionFile

SKELETAL = {".mds", ".mdm"}
_STANCE = 1  # One rig is sampled at rest, then in its stance, and then in the clips.


class Motion(NamedTuple):
    run: Run
    loop: int = 0
    fps: float = 1
    first: int = 0  # The run begins at this frame of the exported model.


_STILL = Motion(Run(range(1)))


class Slot(NamedTuple):
    """A material of one of a part's objects, with the names that its surface has in the file."""

    name: str
    shader: str
    material: bpy.types.Material | None
    is_shown: bool


@dataclass
class Part:
    collection: bpy.types.Collection
    role: str
    legs: Motion
    torso: Motion
    parent: int = -1
    tag: int = -1
    tag_names: list[str] = field(default_factory=list)
    levels: list[tuple[bytes, list[Slot]]] = field(default_factory=list)  # Each model has a slot for each surface.
    skeletons: list[bytes] = field(default_factory=list)


def extension_of(part: bpy.types.Collection) -> str:
    """A part keeps its kind of file. A rig that has none yet is previewed as an MDS, unless it is a weapon."""
    extension = PurePosixPath(part.wolfmodel_part.path or part.wolfmodel.path).suffix.lower()
    if extension in {".md3", ".mdc"}:
        return extension
    if not armature_in(part) or part.wolfmodel_part.role == "hand":
        return ".md3"
    return extension if extension in SKELETAL else ".mds"


def _match_slots(model: Model, slots: Sequence[Slot]) -> list[Slot]:
    """Finds the slot that each surface came from. A mesh that was split or cut gave names that contain its own."""
    matched: list[Slot] = []
    for name, shader in zip(map(str.lower, model.surface_names), model.shaders, strict=True):
        likeness = {
            slot: (name == slot.name, shader == slot.shader, slot.name in name, slot not in matched) for slot in slots
        }
        matched.append(max(likeness, key=likeness.__getitem__))
    return matched


def _is_as_imported(part: bpy.types.Collection, model: Model, run: Run) -> bool:
    with Model.read(model_bytes(part.wolfmodel.source) or b"") as source:
        if run.takes or min(run.frames) < 0 or max(run.frames) >= source.frame_count:
            return False
        return np.array_equal(source.vertices()[0][list(run.frames)], model.vertices()[0])


def _levels(part: bpy.types.Collection, model: Model, run: Run, handles: ExitStack) -> list[Model]:
    """As in a mod, a part keeps the game's levels of detail until it is edited, and then gets new ones."""
    stored = levels_of(part) if not model.bone_names else {}
    if not (stored and _is_as_imported(part, model, run)):
        return [handles.enter_context(model.level_of_detail(level)) for level in stored]
    levels = []
    for data in stored.values():
        whole = handles.enter_context(Model.read(data))
        frames = [frame % whole.frame_count for frame in run.frames]
        levels.append(handles.enter_context(whole.convert(whole.format, frames=frames)))
    return levels


def _starts(clip: StoredClip | None, samples: range) -> list[int]:
    """Each frame of a half goes by the first of its clip. A clip that both halves play goes by the stance."""
    return [_STANCE if clip and clip.group == "both" else samples.start] * len(samples)


class PreviewParts:
    """Call `export` once. `parts` then has parents first."""

    def __init__(self, files: PartFiles, legs: StoredClip | None, torso: StoredClip | None) -> None:
        self._files = files
        self._character = files.character
        self._legs = legs
        self._torso = torso or (legs if legs and legs.group != "legs" else None)
        self.parts: list[Part] = []

    def _motion(self, part: bpy.types.Collection, clip: StoredClip | None) -> Motion:
        if clip and (frames := frames_of(clip, part)):
            return Motion(Run(frames, takes_of(clip, part)), loop_of(clip, len(frames)), clip.fps)
        rest = part.wolfmodel_part.rest_frame
        timeline = remembered_frames(part)
        if clip or part.wolfmodel_part.place or not timeline:
            return Motion(Run(range(rest, rest + 1)))
        render = self._files.context.scene.render
        return Motion(Run(timeline), len(timeline), render.fps / render.fps_base)

    def _slots(self, part: bpy.types.Collection) -> list[Slot]:
        is_shown = not (self._legs and part.wolfmodel_part.place in self._legs.hidden_places)
        slots: list[Slot] = []
        for item in objects_of(part):
            if has_faces(item):
                materials = slot_materials(item) or [None]
                shown = is_shown and is_shown_in_game(item, self._character, part)
                pairs = zip(slot_shaders(item, materials), materials, strict=True)
                slots += (Slot(name_in_file(item).lower(), *pair, shown) for pair in pairs)
        return slots or [Slot("", "", None, is_shown)]

    def _hang(self, part: Part, tag_name: str, holds_tag: Sequence[bool]) -> None:
        for number, other in enumerate(self.parts):
            if holds_tag[number] and tag_name in other.tag_names:
                part.parent = number
                part.tag = other.tag_names.index(tag_name)

    def _add(self, part: Part, model: Model, levels: Sequence[Model] = ()) -> None:
        slots = self._slots(part.collection)
        part.levels = [(level.write(), _match_slots(level, slots)) for level in (model, *levels)]
        part.tag_names = model.tag_names
        if model.format == "mdm":
            with model.convert("mdx") as skeleton:
                part.skeletons.insert(0, skeleton.write())
        self.parts.append(part)

    def _body(self, collection: bpy.types.Collection) -> tuple[Part, list[Run]]:
        """Returns a skeletal part whose model is to hold the legs' frames, and then the torso's."""
        legs = self._motion(collection, self._legs)
        torso = self._motion(collection, self._torso)
        if torso == legs:
            return Part(collection, "body", legs, legs), [legs.run]
        return Part(collection, "body", legs, torso._replace(first=len(legs.run.frames))), [legs.run, torso.run]

    async def _add_whole(self, collection: bpy.types.Collection) -> None:
        extension = extension_of(collection)
        role = collection.wolfmodel_part.role
        own = self._motion(collection, self._torso if role == "torso" else self._legs)
        part, runs = self._body(collection) if extension in SKELETAL else (Part(collection, role, own, own), [own.run])
        if (
            extension == ".mdm" and len(runs) > 1
        ):  # MDX files differ in the lengths of their bones, so each half has one.
            with await self._files.sample(collection, f"{collection.name}.mdx", [runs.pop()]) as skeleton:
                part.skeletons.append(skeleton.write())
            part.torso = part.torso._replace(first=0)
        if tag := tag_of(collection):
            self._hang(part, name_in_file(tag), [tag in objects_of(other.collection) for other in self.parts])
        with (
            await self._files.sample(collection, f"{collection.name}{extension}", runs) as model,
            ExitStack() as handles,
        ):
            self._add(part, model, _levels(collection, model, own.run, handles))

    def _halves(self, rig: bpy.types.Collection) -> tuple[list[Part], list[Run], list[tuple[range, list[int]]]]:
        """Returns the legs and the torso of a Quake 3 player, the runs to sample, and the frames of each half."""
        stance = self._motion(rig, standing_clip(self._character)).run
        legs = self._motion(rig, self._legs)
        torso = self._motion(rig, self._torso or standing_clip(self._character, aiming=True))
        of_legs = range(_STANCE + 1, _STANCE + 1 + len(legs.run.frames))
        of_torso = range(of_legs.stop, of_legs.stop + len(torso.run.frames))
        parts = [Part(rig, "legs", legs, legs), Part(rig, "torso", torso, torso)]
        runs = [Run(stance.frames[:1], stance.takes), legs.run, torso.run]
        return parts, runs, [(of_legs, _starts(self._legs, of_legs)), (of_torso, _starts(self._torso, of_torso))]

    async def _add_sections(self, rig: bpy.types.Collection) -> None:
        """One rig is cut into the game's models, as Export Mod cuts it."""
        models = player_files(self._character.wolfmodel_figure.one_rig_engine, "preview").models
        if models[0].section == Section.BODY:
            body, runs = self._body(rig)
            parts = [body]
            cut = Cut(self._files, rig, [SectionFile(model) for model in models])
        else:
            parts, runs, frames = self._halves(rig)
            files = (SectionFile(model, *pair) for model, pair in zip(models, [*frames, ([_STANCE], [])], strict=True))
            cut = Cut(self._files, rig, list(files), stance=_STANCE)
        self._files.cuts[models[0].path] = cut
        with await self._files.sample(rig, models[0].path, runs) as model:
            self._add(parts[0], model)
        cut.add_other_files()
        for part, file in zip([*parts[1:], Part(rig, "head", _STILL, _STILL)], models[1:], strict=True):
            self._hang(part, f"tag_{part.role}", [True] * len(self.parts))
            with Model.read(self._files.files[file.path]) as model:
                self._add(part, model)

    async def export(self) -> None:
        current = current_parts(self._character).values()
        parts = [part for part in current if any(has_faces(item) or is_tag(item) for item in objects_of(part))]
        has_own_head = any(part.wolfmodel_part.role == "head" for part in parts)
        for part in parts:
            if part == parts[0] and self._character.wolfmodel_figure.one_rig_engine and not has_own_head:
                await self._add_sections(part)
            else:
                await self._add_whole(part)
