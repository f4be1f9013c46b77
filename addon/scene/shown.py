"""Which of a character's meshes the game shows."""

import bpy


def is_hidden_by_clips(character: bpy.types.Collection, part: bpy.types.Collection) -> bool:
    """True for a part of a weapon that some clips hide, and the others show."""
    stored = part.wolfmodel_part
    clips = character.wolfmodel_figure.clips
    return not stored.is_occasional and any(stored.place in clip.hidden_places for clip in clips)


def is_shown_in_game(item: bpy.types.Object, character: bpy.types.Collection, part: bpy.types.Collection) -> bool:
    """False for what shows only at times, as a blink or a muzzle flash does. No clip is taken to be playing."""
    return not item.wolfmodel_is_concealed or is_hidden_by_clips(character, part)


def is_shown_in_scene(item: bpy.types.Object, character: bpy.types.Collection, part: bpy.types.Collection) -> bool:
    """False for what is hidden in the viewport, unless only the clip that is playing hides it."""
    return bool(item.visible_get() or (item.wolfmodel_is_concealed and is_hidden_by_clips(character, part)))
