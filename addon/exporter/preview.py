"""Making the Game Preview. Each part is exported in memory, so the preview shows what a mod would hold."""

from collections.abc import Sequence
from contextlib import ExitStack
from dataclasses import dataclass, field
from pathlib import PurePosixPath
from typing import NamedTuple

import bpy
import numpy as np
from mathutils import Matrix

from ..ffi.library import ModelError
from ..ffi.model import Model
from ..scene import preview
from ..scene.characters import armature_in, current_parts, frames_of, loop_of, objects_of, tag_of, takes_of
from ..scene.clip_lists import levels_of
from ..scene.materials import slot_materials, slot_shaders
from ..scene.models import remembered_frames
from ..scene.playing import find_clip
from ..scene.sampling import Run
from ..scene.shown import is_shown_in_game
from ..stored.game import StoredClip
from ..stored.names import is_tag, name_in_file
from ..stored.preview import PreviewMotion, PreviewPart, mark_as_preview
from ..stored.source import model_bytes
from ..stored.tags import is_surface
from .parts import PartFiles

_GAP = 12  # The preview stands this many game units from the character.
_SKELETAL = {".mds", ".mdm"}


class _Motion(NamedTuple):
    run: Run
    loop: int = 0
    fps: float = 1
    first: int = 0  # The run begins at this frame of the exported model.


class _Slot(NamedTuple):
    """A material of one of a part's objects, with the names that its surface has in the file."""

    name: str
    shader: str
    material: bpy.types.Material | None
    is_shown: bool


@dataclass
class _Part:
    collection: bpy.types.Collection
    legs: _Motion
    torso: _Motion
    tag_names: list[str] = field(default_factory=list)
    levels: list[tuple[bytes, list[_Slot]]] = field(default_factory=list)
    skeletons: list[bytes] = field(default_factory=list)


def _halves(character: bpy.types.Collection) -> dict[str, bpy.types.Collection]:
    """Returns the part that holds the legs' frames, and the one that holds the torso's if there is one."""
    parts = list(current_parts(character).values())
    if not any(map(objects_of, parts)):
        raise ModelError(f"{character.name} has nothing to preview; select a character or a model")
    torsos = (part for part in parts if part.wolfmodel_part.role == "torso")
    is_player = _extension(parts[0]) in _SKELETAL
    torso = next(torsos, parts[0] if is_player else None)
    return {"legs": parts[0], "torso": torso} if torso else {"legs": parts[0]}


def clips_for(character: bpy.types.Collection, half: str) -> list[StoredClip]:
    """Returns the clips that can play on the "legs" or the "torso". A model without a torso is all legs."""
    part = _halves(character).get(half)
    return [clip for clip in character.wolfmodel_figure.clips if part and frames_of(clip, part)]


def usual_clips(character: bpy.types.Collection) -> tuple[str, str]:
    """Returns a clip for the legs, and one for the torso if that needs its own: the active one, or else standing."""

    def choose(half: str) -> str:
        stored = character.wolfmodel_figure
        clips = clips_for(character, half)
        active = [clip for number, clip in enumerate(stored.clips) if number == stored.active_clip and clip in clips]
        standing = [clip for clip in clips if clip.name.lower() in {"idle", "legs_idle", "torso_stand"}]
        return next((clip.name for clip in (*active, *standing, *clips)), "")

    legs = choose("legs")
    moves_torso = any(clip.name == legs for clip in clips_for(character, "torso"))
    return legs, "" if moves_torso else choose("torso")


def _find(character: bpy.types.Collection, name: str, half: str) -> StoredClip | None:
    if not name:
        return None
    clip = character.wolfmodel_figure.clips[find_clip(character, name)]
    if clip not in clips_for(character, half):
        raise ModelError(f"the clip {clip.name} has no frames for the {half} of {character.name}; choose another")
    return clip


def _extension(part: bpy.types.Collection) -> str:
    """A part keeps its kind of file. A rig that has none yet is previewed as an MDS."""
    extension = PurePosixPath(part.wolfmodel_part.path or part.wolfmodel.path).suffix.lower()
    if extension in {".md3", ".mdc"}:
        return extension
    if not armature_in(part):
        return ".md3"
    return extension if extension in _SKELETAL else ".mds"


def _motion(scene: bpy.types.Scene, part: bpy.types.Collection, clips: Sequence[StoredClip]) -> _Motion:
    for clip in clips:
        if frames := frames_of(clip, part):
            return _Motion(Run(frames, takes_of(clip, part)), loop_of(clip, len(frames)), clip.fps)
    rest = part.wolfmodel_part.rest_frame
    frames = remembered_frames(part)
    if clips or part.wolfmodel_part.place or not frames:
        return _Motion(Run(range(rest, rest + 1)))
    return _Motion(Run(frames), len(frames), scene.render.fps / scene.render.fps_base)


def _slots_of(character: bpy.types.Collection, part: bpy.types.Collection, is_shown: bool) -> list[_Slot]:
    slots = []
    for item in objects_of(part):
        if item.material_slots or is_surface(item):
            materials = slot_materials(item) or [None]
            shown = is_shown and is_shown_in_game(item, character, part)
            shaders = slot_shaders(item, materials)
            slots += (_Slot(name_in_file(item).lower(), *pair, shown) for pair in zip(shaders, materials, strict=True))
    return slots or [_Slot("", "", None, is_shown)]


def _match_slots(model: Model, slots: Sequence[_Slot]) -> list[_Slot]:
    """Finds the slot that each surface came from. A split mesh gave surfaces whose names begin with its own."""
    matched: list[_Slot] = []
    for name, shader in zip(map(str.lower, model.surface_names), model.shaders, strict=True):
        likeness = {
            slot: (name == slot.name, name.startswith(slot.name), shader == slot.shader, slot not in matched)
            for slot in slots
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
    if stored and _is_as_imported(part, model, run):
        levels = [handles.enter_context(Model.read(data)) for data in stored.values()]
        return [
            handles.enter_context(
                level.convert(level.format, frames=[frame % level.frame_count for frame in run.frames])
            )
            for level in levels
        ]
    return [handles.enter_context(model.level_of_detail(level)) for level in stored]


async def _export(export: PartFiles, part: _Part, is_shown: bool) -> None:
    collection = part.collection
    extension = _extension(collection)
    runs = [part.legs.run]
    if extension == ".mds" and part.torso != part.legs:
        runs.append(part.torso.run)
        part.torso = part.torso._replace(first=len(part.legs.run.frames))
    with ExitStack() as handles:
        model = handles.enter_context(await export.sample(collection, f"{collection.name}{extension}", runs))
        if model.format == "mdm":  # Each half has an MDX of its own, since those differ in the lengths of their bones.
            part.skeletons.append(handles.enter_context(model.convert("mdx")).write())
            if part.torso != part.legs:
                torso = await export.sample(collection, f"{collection.name}.mdx", [part.torso.run])
                part.skeletons.append(handles.enter_context(torso).write())
        slots = _slots_of(export.character, collection, is_shown)
        levels = [model, *_levels(collection, model, part.legs.run, handles)]
        part.levels = [(level.write(), _match_slots(level, slots)) for level in levels]
        part.tag_names = model.tag_names


def _store_motion(stored: PreviewMotion, motion: _Motion) -> None:
    stored.first = motion.first
    stored.count = len(motion.run.frames)
    stored.loop = motion.loop
    stored.fps = motion.fps


def _store_tag(stored: PreviewPart, part: _Part, earlier: Sequence[_Part]) -> None:
    tag = tag_of(part.collection)
    for number, other in enumerate(earlier):
        if tag in objects_of(other.collection) and name_in_file(tag) in other.tag_names:
            stored.parent = number
            stored.tag = other.tag_names.index(name_in_file(tag))


def _store(stored: PreviewPart, part: _Part, mesh: bpy.types.Mesh) -> None:
    stored.role = part.collection.wolfmodel_part.role
    _store_motion(stored.legs, part.legs)
    _store_motion(stored.torso, part.torso)
    for data in part.skeletons:
        stored.skeletons.add()["data"] = data
    for data, slots in part.levels:
        level = stored.levels.add()
        level["data"] = data
        for slot in slots:
            if slot.is_shown and slot.material not in list(mesh.materials):
                mesh.materials.append(slot.material)
            level.surfaces.add().slot = list(mesh.materials).index(slot.material) if slot.is_shown else -1


def _new_object(scene: bpy.types.Scene, character: bpy.types.Collection) -> bpy.types.Object:
    name = f"{character.name} (Game Preview)"
    item = bpy.data.objects.new(name, bpy.data.meshes.new(name))
    mark_as_preview(item)
    item.hide_select = True
    item.hide_render = True
    scene.collection.objects.link(item)
    return item


def _stand_beside(item: bpy.types.Object, character: bpy.types.Collection) -> None:
    sideways = [vertex.co.y for vertex in item.data.vertices] or [0]
    origin = character.wolfmodel_figure.origin
    place = origin.matrix_world if origin else Matrix.Identity(4)
    item.matrix_world = place @ Matrix.Translation((0, max(sideways) - min(sideways) + _GAP, 0))


async def open_preview(
    context: bpy.types.Context, character: bpy.types.Collection, legs_clip: str, torso_clip: str, engine: str
) -> None:
    """Makes the scene's preview, in place of any that it had. Without a torso clip, the torso plays the legs' clip."""
    scene = context.scene
    halves = _halves(character)
    legs = _find(character, legs_clip, "legs")
    torso = _find(character, torso_clip, "torso")
    for_legs = list(filter(None, [legs]))
    for_torso = list(filter(None, [torso, legs]))
    export = PartFiles(context, character, engine, writes_skins=True)
    parts = []
    for collection in current_parts(character).values():
        if any(is_surface(item) or is_tag(item) for item in objects_of(collection)):
            own = _motion(scene, collection, for_torso if collection.wolfmodel_part.role == "torso" else for_legs)
            is_skeletal_torso = torso and collection == halves["legs"] == halves["torso"]
            parts.append(_Part(collection, own, _motion(scene, collection, for_torso) if is_skeletal_torso else own))
            await _export(export, parts[-1], not (legs and collection.wolfmodel_part.place in legs.hidden_places))

    stored = scene.wolfmodel_preview
    place = stored.item.matrix_world.copy() if preview.is_open(scene) and stored.character == character else None
    preview.close(scene)
    stored.item = _new_object(scene, character)
    stored.character = None if character.is_embedded_data else character  # Nothing can point to a Scene Collection.
    stored.engine = engine
    stored.legs_clip = legs.name if legs else ""
    stored.torso_clip = torso.name if torso else ""
    stored.has_torso = "torso" in halves
    for number, part in enumerate(parts):
        kept = stored.parts.add()
        _store(kept, part, stored.item.data)
        _store_tag(kept, part, parts[:number])
    preview.draw(scene)
    if place:
        stored.item.matrix_world = place
    else:
        _stand_beside(stored.item, character)
