"""The names that go into a file. Blender shortens and numbers its own, so the file's are kept in properties."""

import re

import bpy

_NUMBERED = re.compile(r"\.\d{3,}$")
_SHORTEST_CUT = 56  # Blender leaves this many bytes of a long name when it makes room for a number.


def unnumbered(name: str) -> str:
    return _NUMBERED.sub("", name)


def was_renamed(item: bpy.types.ID) -> bool:
    """True if the user has renamed it. A number that Blender gave to a copy does not count."""
    now, then = unnumbered(item.name), unnumbered(item.wolfmodel.imported_as)
    was_cut = now != item.name and len(now.encode()) >= _SHORTEST_CUT and then.startswith(now)
    return bool(then) and now != then and not was_cut


def remember_name(item: bpy.types.Object, name: str) -> None:
    item.wolfmodel.file_name = name
    item.wolfmodel.imported_as = item.name


def name_in_file(item: bpy.types.Object) -> str:
    stored = item.wolfmodel
    if was_renamed(item) or not (stored.file_name or stored.imported_as):
        return unnumbered(item.name)
    return str(stored.file_name)


def has_tag_name(item: bpy.types.Object | bpy.types.Bone) -> bool:
    return bool(item.name.lower().startswith("tag_"))


def is_tag(item: bpy.types.Object) -> bool:
    """True for an empty that is a tag. Only such a tag can carry another model in the scene."""
    return bool(item.type == "EMPTY" and (item.wolfmodel.tag >= 0 or has_tag_name(item)))
