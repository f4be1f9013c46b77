"""Making the Game Preview. Each part is exported in memory, so the preview shows what a mod would hold."""

import bpy
from mathutils import Matrix

from ..ffi.library import ModelError
from ..scene import preview
from ..scene.characters import current_parts, frames_of, objects_of
from ..scene.clip_lists import list_text
from ..scene.playing import find_clip
from ..scene.shown import has_faces
from ..stored.game import StoredClip
from ..stored.preview import PreviewMotion, PreviewPart, mark_as_preview
from .parts import PartFiles
from .preview_parts import SKELETAL, Motion, Part, PreviewParts, extension_of

_GAP = 12  # The preview stands this many game units from the character.


def _halves(character: bpy.types.Collection) -> dict[str, bpy.types.Collection]:
    """Returns the part that holds the legs' frames, and the one that holds the torso's if there is one."""
    parts = list(current_parts(character).values())
    if not any(has_faces(item) for part in parts for item in objects_of(part)):
        raise ModelError(f"{character.name} has no faces to preview; select a character or a model")
    torsos = (part for part in parts if part.wolfmodel_part.role == "torso")
    is_player = extension_of(parts[0]) in SKELETAL or character.wolfmodel_figure.one_rig_engine
    torso = next(torsos, parts[0] if is_player else None)
    return {"legs": parts[0], "torso": torso} if torso else {"legs": parts[0]}


def clips_for(character: bpy.types.Collection, half: str) -> list[StoredClip]:
    """Returns the clips that can play on the "legs" or the "torso". A model without a torso is all legs."""
    part = _halves(character).get(half)
    other_half = "torso" if half == "legs" else "legs"
    clips = (clip for clip in character.wolfmodel_figure.clips if clip.group != other_half)
    return [clip for clip in clips if part and frames_of(clip, part)]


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


def _store_motion(stored: PreviewMotion, motion: Motion) -> None:
    stored.first = motion.first
    stored.count = len(motion.run.frames)
    stored.loop = motion.loop
    stored.fps = motion.fps


def _store(stored: PreviewPart, part: Part, mesh: bpy.types.Mesh) -> None:
    stored.role = part.role
    stored.parent = part.parent
    stored.tag = part.tag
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
    engine = engine or character.wolfmodel_figure.one_rig_engine
    parts = PreviewParts(PartFiles(context, character, engine, writes_skins=True), legs, torso)
    await parts.export()
    text = list_text(character, of_head=False)
    listed = text.read() if text else None

    stored = scene.wolfmodel_preview
    place = stored.item.matrix_world.copy() if preview.is_open(scene) and stored.character == character else None
    preview.close(scene)
    stored.item = _new_object(scene, character)
    stored.character = None if character.is_embedded_data else character  # Nothing can point to a Scene Collection.
    stored.engine = engine
    stored.legs_clip = legs.name if legs else ""
    stored.torso_clip = torso.name if torso else ""
    stored.has_torso = "torso" in halves
    stored.fixed_legs = bool(listed and listed.fixed_legs)
    stored.fixed_torso = bool(listed and listed.fixed_torso)
    for part in parts.parts:
        _store(stored.parts.add(), part, stored.item.data)
    preview.draw(scene)
    if place:
        stored.item.matrix_world = place
    else:
        _stand_beside(stored.item, character)
