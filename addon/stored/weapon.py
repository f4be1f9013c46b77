"""What a new weapon remembers. It is a character with one part, which holds the whole rig."""

import bpy
from bpy.props import BoolProperty, CollectionProperty, EnumProperty, IntProperty, PointerProperty, StringProperty

from .properties import OVERRIDABLE

# This attribute of a mesh's faces is one more than the number of the part that the user chose for each, or else 0.
CHOSEN_PART = "wolfmodel_weapon_part"


class RigPart(bpy.types.PropertyGroup):
    """Some of the rig's faces, which the game draws as a model of their own."""

    number: IntProperty()  # Its bit in each clip's masks. The game's number for it is settled by each export.
    kind: EnumProperty(
        items=(
            ("CARRIED", "Carried", "The pieces that move with an object, or with a bone of it"),
            ("BENDING", "Bending", "The pieces that change their shape"),
            ("CHOSEN", "Chosen", "The faces that were selected for Add Part"),
        )
    )
    item: PointerProperty(type=bpy.types.Object, override=OVERRIDABLE)
    bone: StringProperty()


class StoredWeapon(bpy.types.PropertyGroup):
    engine: StringProperty()  # This is the library's name for it. It is empty for anything but a new weapon.
    has_masks: BoolProperty()  # False for Quake 3, whose clips move only the whole weapon.
    parts: CollectionProperty(type=RigPart, override=OVERRIDABLE)


def register() -> None:
    bpy.utils.register_class(RigPart)
    bpy.utils.register_class(StoredWeapon)
    bpy.types.Collection.wolfmodel_weapon = PointerProperty(type=StoredWeapon, override=OVERRIDABLE)


def unregister() -> None:
    del bpy.types.Collection.wolfmodel_weapon
    bpy.utils.unregister_class(StoredWeapon)
    bpy.utils.unregister_class(RigPart)
