"""Putting a skin on a model, and reading it back.

A material shows the skin's shader but goes on naming the file's, so a skin never changes what is exported as the model.
"""

from collections.abc import Iterator

import bpy

from ..ffi.game import Game, Material, Part, skin_text
from ..ffi.library import ModelError
from ..ffi.model import Model
from ..stored.names import image_game_path, images_of, name_in_file, remember_shader, shader_name
from .images import load_image
from .materials import paint


def _is_imported(material: bpy.types.Material | None) -> bool:
    """And the user has given it no other shader since."""
    return bool(
        material and material.wolfmodel.imported_as and shader_name(material) == material.wolfmodel.imported_shader
    )


class _Wardrobe:
    """A model's materials: one for each pair of a shader in the file and a shader shown."""

    def __init__(self, game: Game, model: bpy.types.Collection, warnings: list[str]) -> None:
        self._game, self._kept, self._warnings = game, model.wolfmodel_part.materials, warnings

    def _image(self, look: Material) -> bpy.types.Image | None:
        try:
            return load_image(self._game, look.image, look.file) if look.image else None
        except ModelError as error:
            self._warnings.append(str(error))
            return None

    def _new(self, worn: bpy.types.Material, surface: int, look: Material) -> bpy.types.Material:
        material = worn
        if worn.wolfmodel_look.surface >= 0:
            material = bpy.data.materials.new(worn.wolfmodel.imported_as)
            remember_shader(material, worn.wolfmodel.imported_shader)
        material.wolfmodel_look.shader, material.wolfmodel_look.surface = look.shader, surface
        self._kept.add().material = material
        return material

    def replacement(self, worn: bpy.types.Material, surface: int, look: Material) -> bpy.types.Material:
        def fits(material: bpy.types.Material) -> bool:
            stored, own_shader = material.wolfmodel_look, worn.wolfmodel.imported_shader
            is_same_surface = stored.surface == surface or (own_shader and stored.surface >= 0)
            return bool(is_same_surface and (stored.shader, shader_name(material)) == (look.shader, own_shader))

        known = (worn, *(kept.material for kept in self._kept if kept.material))
        material = next(filter(fits, known), None) or self._new(worn, surface, look)
        if not images_of(material):  # new, or its texture was missing last time
            image = self._image(look)
            paint(material, look, image)
            material.wolfmodel_look.image_path = image_game_path(image) if image else ""
        return material


def _skin_file(game: Game, part: Part, warnings: list[str]) -> bytes:
    try:
        return game.read(part.skin) if part.skin else b""
    except ModelError as error:
        warnings.append(str(error))
        return b""


def dress(game: Game, model: bpy.types.Collection, part: Part, warnings: list[str]) -> None:
    """Materials that the user made or renamed stay on."""
    stored, wardrobe = model.wolfmodel_part, _Wardrobe(game, model, warnings)
    stored.skin_path, stored.skin_text = part.skin or "", _skin_file(game, part, warnings).hex()
    stored.surfaces.clear()
    for surface in part.surfaces:
        entry = stored.surfaces.add()
        entry.name, entry.shader = surface.name, surface.material.shader
    for item in model.objects:
        if item.wolfmodel.source != model.wolfmodel.source:
            continue
        for slot in filter(lambda slot: _is_imported(slot.material), item.material_slots):
            is_joined = len(item.material_slots) > 1
            index = slot.material.wolfmodel_look.surface if is_joined else item.wolfmodel.surface
            if 0 <= index < len(part.surfaces):
                slot.material = wardrobe.replacement(slot.material, index, part.surfaces[index].material)


def _shader_shown(material: bpy.types.Material, warnings: list[str]) -> str:
    look, images = material.wolfmodel_look, images_of(material)
    if not _is_imported(material):
        return shader_name(material)
    paths = [image_game_path(image) for image in images]
    if not images or (look.image_path and look.image_path in paths):
        return str(look.shader or shader_name(material))
    if not any(paths):
        warnings.append(f"{images[0].name} lies in no game folder, so no skin can name it; save it into one")
    return next(filter(None, paths), str(look.shader))


def _materials_for(model: bpy.types.Collection, surface: str, shader: str) -> Iterator[bpy.types.Material]:
    """Those that an exported surface can have come from: its namesakes', else any with its shader."""
    meshes = [item for item in model.all_objects if item.type == "MESH"]
    for item in [item for item in meshes if name_in_file(item) == surface] or meshes:
        materials = (slot.material for slot in item.material_slots if slot.material)
        yield from (material for material in materials if shader_name(material) == shader)


def edited_skin(model: bpy.types.Collection, exported: Model, warnings: list[str]) -> bytes:
    """The imported .skin, changed only for surfaces that are new or show something else now."""
    stored, changes = model.wolfmodel_part, dict[str, str]()
    for name, shader in zip(exported.surface_names, exported.shaders, strict=True):
        shown = [_shader_shown(material, warnings) for material in _materials_for(model, name, shader)] or [shader]
        is_unchanged = any(old.name == name and old.shader in shown for old in stored.surfaces)
        if shown[0] and not (is_unchanged and stored.skin_text):
            changes.setdefault(name, shown[0])
    original = bytes.fromhex(stored.skin_text)
    return skin_text(changes, exported.format, original) if changes else original
