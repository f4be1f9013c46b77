"""Starting a character, which has only its origin until it is given parts."""

import bpy

_ORIGIN_SIZE = 8  # This is in game units.


def add_character(scene: bpy.types.Scene, name: str) -> bpy.types.Collection:
    character = bpy.data.collections.new(name)
    character.wolfmodel_figure.is_character = True
    origin = bpy.data.objects.new(name, None)
    origin.empty_display_size = _ORIGIN_SIZE
    origin.wolfmodel.is_origin = True
    character.wolfmodel_figure.origin = origin
    character.objects.link(origin)
    scene.collection.children.link(character)
    return character
