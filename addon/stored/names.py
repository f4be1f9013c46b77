"""The names that go into a file. Blender shortens and numbers its own, so the file's are kept in properties."""

import re

import bpy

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


def _image_path(material: bpy.types.Material) -> str:
    """The game path of the material's image, if it lies under one of the game's usual folders."""
    nodes = material.node_tree.nodes if material.node_tree else ()
    for image in (node.image for node in nodes if node.type == "TEX_IMAGE" and node.image):
        path = bpy.path.abspath(image.filepath, library=image.library).replace("\\", "/")
        if found := re.search(r"(?:^|.*/)((?:models|textures)/.+)", path, re.IGNORECASE):
            return found[1]
    return ""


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
    return name if "/" in name else _image_path(material) or name
