"""Which of a character's meshes the game shows."""

import bpy

from ..stored.names import is_tag
from ..stored.tags import is_tag_triangle
from .rig_parts import is_new_weapon

_WITH_FACES = {"MESH", "CURVE", "SURFACE", "FONT", "META"}


def has_faces(item: bpy.types.Object) -> bool:
    """True for an object that an export takes faces from, its own or those of its instances."""
    return bool(item.type in _WITH_FACES or item.is_instancer) and not (is_tag_triangle(item) or is_tag(item))


def is_hidden_by_clips(character: bpy.types.Collection, part: bpy.types.Collection) -> bool:
    """True for a part of a weapon that some clips hide, and the others show."""
    stored = part.wolfmodel_part
    clips = character.wolfmodel_figure.clips
    if is_new_weapon(character):
        return any(clip.hidden_mask for clip in clips)
    return not stored.is_occasional and any(stored.place in clip.hidden_places for clip in clips)


def is_shown_in_game(item: bpy.types.Object, character: bpy.types.Collection, part: bpy.types.Collection) -> bool:
    """False for what shows only at times, as a blink or a muzzle flash does. No clip is taken to be playing."""
    return not item.wolfmodel_is_concealed or is_hidden_by_clips(character, part)


def is_shown_in_scene(item: bpy.types.Object, character: bpy.types.Collection, part: bpy.types.Collection) -> bool:
    """False for what is hidden in the viewport, unless only the clip that is playing hides it."""
    return bool(item.visible_get() or (item.wolfmodel_is_concealed and is_hidden_by_clips(character, part)))
