"""Which shader a material stands for, in a model and in a skin."""

import re
from collections.abc import Sequence
from itertools import zip_longest
from pathlib import PurePosixPath

import bpy
import numpy as np

from ..stored.names import unnumbered, was_renamed
from .appearance import NEW_GREY, appearance_of, appearance_text
from .images import image_game_path, image_identity
from .material_reading import Reading, only_image, read_material
from .models import model_of

_ESCAPED_BYTE = re.compile(r"\\x[89a-f][0-9a-f]")


def remember_shader(material: bpy.types.Material, shader: str) -> None:
    material.wolfmodel.shader = material.wolfmodel.imported_shader = shader
    material.wolfmodel.imported_as = material.name


def drawn_as(reading: Reading) -> str:
    """Returns what a shader script decides about a reading, as text to store and compare."""
    placement = reading.texture.placement if reading.texture else ""
    return f"{placement} {'see-through' if reading.is_see_through else 'solid'}"


def chosen_shader(material: bpy.types.Material) -> str:
    """Returns the shader that the user typed in the panel or as the material's name, or "" if there is none."""
    stored = material.wolfmodel
    if stored.shader and stored.shader != stored.imported_shader:
        return str(stored.shader)
    name = unnumbered(material.name)
    if "\\" in _ESCAPED_BYTE.sub("", name):
        name = name.replace("\\", "/")
    is_users_name = was_renamed(material) or not stored.imported_as
    return name if is_users_name and "/" in name else ""


def has_imported_shader(material: bpy.types.Material | None) -> bool:
    """True for an imported material to which the user has given no other shader."""
    return bool(material and material.wolfmodel.imported_as and not chosen_shader(material))


def without_extension(path: str) -> str:
    """Returns a path in the form in which the game compares shader names."""
    return path.removesuffix(PurePosixPath(path).suffix).replace("\\", "/").lower()


def is_imported_image(material: bpy.types.Material, image: bpy.types.Image) -> bool:
    """True if the image is the one that the material's imported shader draws."""
    look, path = material.wolfmodel_look, image_game_path(image)
    if path and path.lower() == look.image_path.lower():
        return True
    if path and without_extension(path) == without_extension(look.missing_image):
        return True
    if look.image_identity:
        return bool(look.image_identity == image_identity(image))
    # A version-1 material has no identity. If its image lay in no game folder, it has no path either.
    return bool(image.wolfmodel_game_path and not (path or look.image_path))


def _swapped_path(material: bpy.types.Material) -> str:
    """Returns the game path of an image that took the imported one's place, or "" if none did."""
    image = read_material(material).image
    return image_game_path(image) if image and not is_imported_image(material, image) else ""


def shader_shown(material: bpy.types.Material | None) -> str:
    """Returns the shader with which the game draws what the viewport shows. This is what a skin must say."""
    if material is None:
        return ""
    if chosen := chosen_shader(material):
        return chosen
    if material.wolfmodel.imported_as:
        return _swapped_path(material) or str(material.wolfmodel_look.shader or material.wolfmodel.imported_shader)
    image = read_material(material).image or only_image(material)
    return (image and image_game_path(image)) or unnumbered(material.name)


def wears_skin(part: bpy.types.Collection | None) -> bool:
    """True if the part was imported with a skin and still has one. The game then ignores the model's own shaders."""
    return bool(part and part.wolfmodel_part.skin_text and part.wolfmodel_part.skin_path)


def _is_as_imported(item: bpy.types.Object, part: bpy.types.Collection | None, material: bpy.types.Material) -> bool:
    """True if the material has its imported image, and was not taken from another model."""
    if _swapped_path(material):
        return False
    if part is None or not part.wolfmodel_part.surfaces:
        return bool(item.wolfmodel.source)
    own, shown = material.wolfmodel.imported_shader, material.wolfmodel_look.shader
    if own and own.lower() != shown.lower() and not part.wolfmodel_part.skin_text:
        return False  # The game's copy of the model has been given another shader since it was imported.
    return any(surface.shader == shown for surface in part.wolfmodel_part.surfaces)


def shows_own_colour(material: bpy.types.Material) -> bool:
    """True if an imported material that shows no image has lost the one that it had, or has been given a colour."""
    look, reading = material.wolfmodel_look, read_material(material)
    is_coloured = reading.effects or (reading.colour and not np.allclose(reading.colour, NEW_GREY))
    return bool(look.image_path or look.image_identity or is_coloured)


def keeps_imported_look(material: bpy.types.Material) -> bool:
    """True if the imported shader still draws what the material shows, apart from any paint on its images."""
    if not has_imported_shader(material):
        return False
    look, reading = material.wolfmodel_look, read_material(material)
    if reading.image is None:
        return not shows_own_colour(material)
    if not is_imported_image(material, reading.image):
        return False
    if look.appearance:
        return bool(look.appearance == appearance_text(material))
    # A version-1 file does not say how it looked, but that version's import made no glow and no partial alpha.
    now = appearance_of(material)
    is_importable = now and now.opacity.scale in {0, 1} and (now.blend or not now.glow)
    return bool(is_importable and look.drawn_as in {"", drawn_as(reading)})


def slot_materials(item: bpy.types.Object) -> list[bpy.types.Material | None]:
    return [slot.material and slot.material.original for slot in item.material_slots]


def slot_shaders(
    item: bpy.types.Object,
    materials: Sequence[bpy.types.Material | None],
    stand_ins: Sequence[str] = (),
    lacks_skin: bool = False,
) -> list[str]:
    """Returns the shader that the model's file gets for each of an original object's materials.

    An imported material goes on naming the file's shader as long as that, or the skin, gives what it shows. A stand-in
    that is not empty takes the place of what its material shows. With `lacks_skin`, the game will have no skin for it.
    """
    part = model_of([item])
    has_skin = wears_skin(part) and not lacks_skin
    shaders = []
    shown_by_shader: dict[str, str] = {}
    for material, stand_in in zip_longest(materials, stand_ins):
        shader = shown = stand_in or shader_shown(material)
        if material and has_imported_shader(material):
            # The user may have cleared the name, which only a skin can make up for.
            own = material.wolfmodel.shader if has_skin else material.wolfmodel.imported_shader
            is_as_imported = not stand_in and _is_as_imported(item, part, material)
            if lacks_skin and without_extension(own) != without_extension(shown):
                is_as_imported = False
            # Slots with one shader become one surface. Those with none stay apart, but could not be told apart.
            is_distinct = shown_by_shader.get(own, shown) == shown or (is_as_imported and not own)
            if is_distinct and (is_as_imported or has_skin):
                shader = own
        shown_by_shader.setdefault(shader, shown)
        shaders.append(shader)
    return shaders
