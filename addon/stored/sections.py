"""The user's corrections to where one rig is cut."""

import bpy
from bpy.props import EnumProperty

from ..ffi.players import Section


def chosen_section(bone: bpy.types.Bone) -> Section | None:
    """A choice holds for the bone, and for all the bones below it."""
    chosen = (each.wolfmodel_section for each in (bone, *bone.parent_recursive))
    return next((Section[name] for name in chosen if name != "AUTO"), None)


def register() -> None:
    bpy.types.Bone.wolfmodel_section = EnumProperty(
        name="Section",
        description="The model that gets the vertices of this bone, and of the bones below it",
        items=(
            ("AUTO", "Automatic", "Go by the bone's place in the body", 0),
            ("LEGS", "Legs", "Quake 3's lower model, or the body", Section.LEGS.value),
            ("TORSO", "Torso", "Quake 3's upper model, or the body", Section.TORSO.value),
            ("HEAD", "Head", "The head's model, which does not bend", Section.HEAD.value),
        ),
        options=set(),
    )


def unregister() -> None:
    del bpy.types.Bone.wolfmodel_section
