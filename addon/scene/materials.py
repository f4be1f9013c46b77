"""Which shader a material names, and which images it shows."""

import re

import bpy

from ..ffi.game import game_path_of
from ..stored.names import unnumbered, was_renamed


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
    stored, name = material.wolfmodel, unnumbered(material.name).replace("\\", "/")
    if was_renamed(material):
        names_itself = not stored.shader or ("/" in name and stored.shader == stored.imported_shader)
    else:
        names_itself = not (stored.shader or stored.imported_as)
    if not names_itself:
        return str(stored.shader)
    return name if "/" in name else next(filter(None, map(image_game_path, images_of(material))), name)


def has_imported_shader(material: bpy.types.Material | None) -> bool:
    """True for an imported material to which the user has given no other shader."""
    return bool(
        material and material.wolfmodel.imported_as and shader_name(material) == material.wolfmodel.imported_shader
    )
