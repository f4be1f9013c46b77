"""The actions that an owner plays. An owner is what an action animates: an object, or the shape keys of a mesh.

They are stored on the owner, so that they go with it when it is duplicated, separated or appended.
"""

import bpy
from bpy.props import BoolProperty, CollectionProperty, IntProperty, PointerProperty, StringProperty

from .properties import EXTENDABLE, OVERRIDABLE


class StoredTake(bpy.types.PropertyGroup):
    """An action, and the slot of it that animates the owner. The action is None once the user has deleted it."""

    action: PointerProperty(type=bpy.types.Action, override=OVERRIDABLE)
    slot: IntProperty(override=OVERRIDABLE)  # The slot's handle, which outlasts renaming. It is 0 before Blender 4.4.
    is_set: BoolProperty(override=OVERRIDABLE)  # This tells a deleted action from one that was never there.
    game_path: StringProperty()  # Only a further MDX has one.


class StoredAnimation(bpy.types.PropertyGroup):
    version: IntProperty()  # It is 0 until an owner from data version 1 has been migrated.
    timeline: PointerProperty(type=StoredTake, override=OVERRIDABLE)  # The frames of the part's own file.
    takes: CollectionProperty(type=StoredTake, override=EXTENDABLE)  # Each is named as the `track` of its clips.
    # The rest are set only while a clip plays.
    set_aside: PointerProperty(type=StoredTake, override=OVERRIDABLE)  # What the user had active before.
    shown: PointerProperty(type=bpy.types.Action, override=OVERRIDABLE)  # What is active in its place.
    retimed: PointerProperty(type=bpy.types.Action, override=OVERRIDABLE)  # What a strip plays at other frames.
    is_retimed: BoolProperty(override=OVERRIDABLE)  # This stays true if the user deletes that action.


def register() -> None:
    bpy.utils.register_class(StoredTake)
    bpy.utils.register_class(StoredAnimation)
    for owner in (bpy.types.Object, bpy.types.Key):
        owner.wolfmodel_animation = PointerProperty(type=StoredAnimation, override=OVERRIDABLE)


def unregister() -> None:
    for owner in (bpy.types.Object, bpy.types.Key):
        del owner.wolfmodel_animation
    bpy.utils.unregister_class(StoredAnimation)
    bpy.utils.unregister_class(StoredTake)
