"""Names for a mod's new meshes. A skin goes by name, so surfaces that may look different must not share one."""

from collections.abc import Hashable, Iterable, Iterator
from itertools import count

import bpy

from ..ffi.game import skin_key
from ..scene.characters import objects_of
from ..scene.materials import chosen_shader, keeps_imported_look
from ..stored.names import name_in_file, was_renamed
from ..stored.tags import is_tag_triangle
from .meshes import used_materials

_LONGEST_STEM = 55  # This many bytes leave room for two numbers in a file's 63.


def _drawn(objects: Iterable[bpy.types.Object]) -> Iterator[bpy.types.Object]:
    for item in objects:
        if item.instance_type == "COLLECTION" and item.instance_collection:
            yield from _drawn(item.instance_collection.all_objects)
        elif hasattr(item.data, "materials") and not is_tag_triangle(item):
            yield item


def _imported(part: bpy.types.Collection, objects: Iterable[bpy.types.Object]) -> list[bpy.types.Object]:
    """Returns one object for each surface of the part's own file. Any other that names the surface is a copy."""
    originals: dict[int, bpy.types.Object] = {}
    for item in objects:
        if item.wolfmodel.source and item.wolfmodel.source == part.wolfmodel.source and not was_renamed(item):
            originals.setdefault(item.wolfmodel.surface, item)
    return list(originals.values())


def _entries(item: bpy.types.Object, name: str) -> dict[str, Hashable]:
    """Returns the skin's keys that the object needs under this name, each with a value that stands for its look.

    Only the game's own shaders are sure to be the same on two meshes. Any other material may be baked for each.
    """
    materials = tuple(used_materials(item))
    is_shared = all(each and (chosen_shader(each) or keeps_imported_look(each)) for each in materials)
    names = [name, *(f"{name}-{number}" for number in range(2, len(materials) + 1))]
    # A skeletal model keeps a last "_x", but its head, or a part that shares its skin, does not.
    return {skin_key(each, "md3"): (materials if is_shared else item, place) for place, each in enumerate(names)}


def _joined_entries(part: bpy.types.Collection, item: bpy.types.Object) -> dict[str, Hashable]:
    """A surface that was joined into another gets its own name back."""
    names = dict(enumerate(surface.name for surface in part.wolfmodel_part.surfaces))
    materials = (each for each in used_materials(item) if each and each.wolfmodel_look.surface in names)
    return {skin_key(names[each.wolfmodel_look.surface], "md3"): ((each,), 0) for each in materials}


def _choices(name: str) -> Iterator[str]:
    yield name
    stem = name.encode()[:_LONGEST_STEM].decode(errors="ignore")
    yield from (f"{stem}-{number}" for number in count(2))


def _take_free_name(item: bpy.types.Object, taken: dict[str, Hashable]) -> str:
    def is_free(name: str) -> bool:
        return all(taken.get(key, look) == look for key, look in _entries(item, name).items())

    name = next(filter(is_free, _choices(name_in_file(item))))
    taken.update(_entries(item, name))
    return name


def distinct_names(parts: Iterable[bpy.types.Collection]) -> dict[str, str]:
    """Returns the surface name of each new mesh, by its object's full name. Imported surfaces keep theirs."""
    skins: dict[Hashable, dict[str, Hashable]] = {}
    new = []
    for part in parts:
        taken = skins.setdefault(part.wolfmodel_part.skin_path.lower() or part, {})
        objects = sorted(set(_drawn(objects_of(part))), key=lambda item: item.name_full)
        imported = _imported(part, objects)
        for item in imported:
            taken.update(_joined_entries(part, item) | _entries(item, name_in_file(item)) | taken)
        new += [(item, taken) for item in objects if item not in imported]
    return {item.name_full: _take_free_name(item, taken) for item, taken in new}
