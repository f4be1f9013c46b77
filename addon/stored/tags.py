"""The other forms that a tag can have besides an empty, and what is remembered of an imported one."""

import bpy

from .names import has_tag_name, was_renamed

# The first release showed a mirrored tag as a rotation, and left no mark.
_SHOWS_MIRRORING = "wolfmodel_shows_mirroring"


def is_named_as_tag(item: bpy.types.Object) -> bool:
    """True for a mesh that the user has named tag_... An imported surface that has such a name stays a surface."""
    is_imported_surface = item.wolfmodel.surface >= 0 and not was_renamed(item)
    return bool(item.type == "MESH" and has_tag_name(item) and not is_imported_surface)


def is_tag_triangle(item: bpy.types.Object) -> bool:
    return is_named_as_tag(item) and len(item.data.loops) == 3


def is_surface(item: bpy.types.Object) -> bool:
    return item.type == "MESH" and not is_tag_triangle(item)


def tag_bones(item: bpy.types.Object) -> list[bpy.types.Bone]:
    """Returns an armature's new bones that are named tag_... An imported tag has an empty, and is deleted with it."""
    bones = item.data.bones if item.type == "ARMATURE" else ()
    return [bone for bone in bones if has_tag_name(bone) and bone.wolfmodel.index < 0]


def remember_mirroring(tag: bpy.types.Object) -> None:
    tag[_SHOWS_MIRRORING] = True


def shows_mirroring(tag: bpy.types.Object) -> bool:
    """True if the tag was mirrored in its file, and was given a negative scale for that."""
    return _SHOWS_MIRRORING in tag
