"""The names that go into a file. Blender shortens and numbers its own, so the file's are kept in properties."""

import re

import bpy

from ..ffi.game import game_path_of

_NUMBERED = re.compile(r"\.\d{3,}$")
_SHORTEST_CUT = 56  # bytes that are left of a long name when Blender makes room for its number


def _unnumbered(name: str) -> str:
    return _NUMBERED.sub("", name)


def _was_renamed(item: bpy.types.ID) -> bool:
    """By the user: a copy that Blender numbered was not."""
    now, then = _unnumbered(item.name), _unnumbered(item.wolfmodel.imported_as)
    was_cut = now != item.name and len(now.encode()) >= _SHORTEST_CUT and then.startswith(now)
    return bool(then) and now != then and not was_cut


def remember_name(item: bpy.types.Object, name: str) -> None:
    item.wolfmodel.file_name = name
    item.wolfmodel.imported_as = item.name


def name_in_file(item: bpy.types.Object) -> str:
    stored = item.wolfmodel
    if _was_renamed(item) or not (stored.file_name or stored.imported_as):
        return _unnumbered(item.name)
    return str(stored.file_name)


def is_tag(item: bpy.types.Object) -> bool:
    return bool(item.type == "EMPTY" and (item.wolfmodel.tag >= 0 or item.name.lower().startswith("tag_")))


def remember_shader(material: bpy.types.Material, shader: str) -> None:
    material.wolfmodel.shader = material.wolfmodel.imported_shader = shader
    material.wolfmodel.imported_as = material.name


def images_of(material: bpy.types.Material) -> list[bpy.types.Image]:
    nodes = material.node_tree.nodes if material.node_tree else ()
    return [node.image for node in nodes if node.type == "TEX_IMAGE" and node.image]


def image_game_path(image: bpy.types.Image) -> str:
    """Outside any game folder, the part from models/ or textures/ on; else ""."""
    if image.packed_file and image.filepath.replace("\\", "/") == f"//{image.wolfmodel_game_path}":
        return str(image.wolfmodel_game_path)  # from an archive
    path = bpy.path.abspath(image.filepath, library=image.library).replace("\\", "/")
    found = re.search(r"(?:^|.*/)((?:models|textures)/.+)", path, re.IGNORECASE)
    return (path and game_path_of(path)) or (found[1] if found else "")


def shader_name(material: bpy.types.Material | None) -> str:
    if material is None:
        return ""
    stored, name = material.wolfmodel, _unnumbered(material.name).replace("\\", "/")
    if _was_renamed(material):
        names_itself = not stored.shader or ("/" in name and stored.shader == stored.imported_shader)
    else:
        names_itself = not (stored.shader or stored.imported_as)
    if not names_itself:
        return str(stored.shader)
    return name if "/" in name else next(filter(None, map(image_game_path, images_of(material))), name)
