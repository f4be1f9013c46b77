"""Putting a skin on a model.

A material shows the skin's shader but goes on naming the file's, so a skin never changes what is exported as the model.
"""

import bpy

from ..ffi.game import Game, Material, Part
from ..ffi.library import ModelError
from ..scene.materials import has_imported_shader, image_game_path, images_of, remember_shader, shader_name
from .images import load_image
from .material_nodes import paint


class _MaterialCache:
    """A model's materials: one for each pair of a shader in the file and a shader shown."""

    def __init__(self, game: Game, model: bpy.types.Collection, warnings: list[str]) -> None:
        self._game, self._kept, self._warnings = game, model.wolfmodel_part.materials, warnings

    def _image(self, look: Material) -> bpy.types.Image | None:
        try:
            return load_image(self._game, look.image, look.file) if look.image else None
        except ModelError as error:
            self._warnings.append(str(error))
            return None

    def _new(self, current: bpy.types.Material, surface: int, look: Material) -> bpy.types.Material:
        material = current
        if current.wolfmodel_look.surface >= 0:
            material = bpy.data.materials.new(current.wolfmodel.imported_as)
            remember_shader(material, current.wolfmodel.imported_shader)
        material.wolfmodel_look.shader, material.wolfmodel_look.surface = look.shader, surface
        self._kept.add().material = material
        return material

    def replacement(self, current: bpy.types.Material, surface: int, look: Material) -> bpy.types.Material:
        def fits(material: bpy.types.Material) -> bool:
            stored, own_shader = material.wolfmodel_look, current.wolfmodel.imported_shader
            is_same_surface = stored.surface == surface or (own_shader and stored.surface >= 0)
            return bool(is_same_surface and (stored.shader, shader_name(material)) == (look.shader, own_shader))

        known = (current, *(kept.material for kept in self._kept if kept.material))
        material = next(filter(fits, known), None) or self._new(current, surface, look)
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


def apply_skin(game: Game, model: bpy.types.Collection, part: Part, warnings: list[str]) -> None:
    """Materials that the user made or renamed stay on."""
    stored, cache = model.wolfmodel_part, _MaterialCache(game, model, warnings)
    stored.skin_path, stored.skin_text = part.skin or "", _skin_file(game, part, warnings).hex()
    stored.surfaces.clear()
    for surface in part.surfaces:
        entry = stored.surfaces.add()
        entry.name, entry.shader = surface.name, surface.material.shader
    for item in model.objects:
        if item.wolfmodel.source != model.wolfmodel.source:
            continue
        for slot in filter(lambda slot: has_imported_shader(slot.material), item.material_slots):
            is_joined = len(item.material_slots) > 1
            index = slot.material.wolfmodel_look.surface if is_joined else item.wolfmodel.surface
            if 0 <= index < len(part.surfaces):
                slot.material = cache.replacement(slot.material, index, part.surfaces[index].material)
