"""What materials and images remember of the game that they came from."""

import bpy
from bpy.props import IntProperty, PointerProperty, StringProperty


class StoredLook(bpy.types.PropertyGroup):
    shader: StringProperty()  # the one shown: the skin's, else the model's
    surface: IntProperty(default=-1)  # one that it was made for
    image_path: StringProperty()


def register() -> None:
    bpy.utils.register_class(StoredLook)
    bpy.types.Material.wolfmodel_look = PointerProperty(type=StoredLook)
    bpy.types.Image.wolfmodel_game_path = StringProperty()


def unregister() -> None:
    del bpy.types.Material.wolfmodel_look, bpy.types.Image.wolfmodel_game_path
    bpy.utils.unregister_class(StoredLook)
