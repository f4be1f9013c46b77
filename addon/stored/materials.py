"""What materials, images and the skins of parts remember of the game that they came from."""

import bpy
from bpy.props import IntProperty, PointerProperty, StringProperty


class StoredLook(bpy.types.PropertyGroup):
    shader: StringProperty()  # The material was made to show this shader, which is the skin's or else the model's.
    surface: IntProperty(default=-1)  # This is one of the surfaces that it was made for.
    image_path: StringProperty()
    # A version-1 file lacks the rest, so each may be empty.
    image_identity: StringProperty()
    missing_image: StringProperty()  # The shader needs this image, which was not found.
    drawn_as: StringProperty()
    appearance: StringProperty()


def register() -> None:
    bpy.utils.register_class(StoredLook)
    bpy.types.Material.wolfmodel_look = PointerProperty(type=StoredLook)
    bpy.types.Image.wolfmodel_game_path = StringProperty()
    # A part's Skin File differs from this only if the user typed it. A version-1 file does not set it.
    bpy.types.Collection.wolfmodel_imported_skin = StringProperty()


def unregister() -> None:
    del bpy.types.Material.wolfmodel_look
    del bpy.types.Image.wolfmodel_game_path
    del bpy.types.Collection.wolfmodel_imported_skin
    bpy.utils.unregister_class(StoredLook)
