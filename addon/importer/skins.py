"""Putting a skin on a model.

A material shows the skin's shader but goes on naming the file's, so a skin never changes what is exported as the model.
"""

from dataclasses import replace

import bpy

from ..ffi.game import Game, Material, Part
from ..ffi.library import ModelError
from ..scene.appearance import appearance_text
from ..scene.characters import objects_of
from ..scene.images import image_game_path, image_identity
from ..scene.material_reading import read_material
from ..scene.materials import drawn_as, has_imported_shader, remember_shader, shader_shown
from .images import load_image
from .material_nodes import is_untouched, paint


def _stands_for(material: bpy.types.Material, shader: str) -> bool:
    """True if the material was made for the shader, or was edited to show it and then exported to the game."""
    return shader == material.wolfmodel_look.shader or shader == shader_shown(material)


# Reading a material's nodes takes longer than making them, and most looks differ only in their names.
_descriptions: dict[tuple[Material, str | None, bool], tuple[str, str]] = {}


def _describe(
    material: bpy.types.Material, look: Material, image: bpy.types.Image, glow: bpy.types.Image | None
) -> tuple[str, str]:
    """Returns the `appearance` and the `drawn_as` of a material that has just been painted."""
    nameless = replace(look, shader="", script=None, image=None, file=None, missing=None, glow=None, glow_file=None)
    key = (nameless, glow and image_game_path(glow), glow == image)
    if key not in _descriptions:
        _descriptions[key] = (appearance_text(material), drawn_as(read_material(material)))
    return _descriptions[key]


class _MaterialCache:
    """A model's materials. There is one for each pair of a shader in the file and a shader shown."""

    def __init__(self, game: Game, model: bpy.types.Collection, warnings: list[str], is_new: bool) -> None:
        self._game = game
        self._is_new = is_new
        self._kept = model.wolfmodel_part.materials
        self._warnings = warnings

    def materials(self) -> list[bpy.types.Material]:
        return [kept.material for kept in self._kept if kept.material]

    def _image(self, path: str | None, file: str | None) -> bpy.types.Image | None:
        try:
            return load_image(self._game, path, file) if path else None
        except ModelError as error:
            self._warnings.append(str(error))
            return None

    def _new(self, current: bpy.types.Material, surface: int, look: Material) -> bpy.types.Material:
        material = current
        if current.wolfmodel_look.surface >= 0:
            material = bpy.data.materials.new(current.wolfmodel.imported_as)
            remember_shader(material, current.wolfmodel.imported_shader)
        material.wolfmodel_look.shader = look.shader
        material.wolfmodel_look.surface = surface
        self._kept.add().material = material
        return material

    def _add_texture(self, material: bpy.types.Material, look: Material, is_new: bool) -> None:
        """Paints a material that is new, or whose texture was missing, unless the user has changed it."""
        stored = material.wolfmodel_look
        if stored.image_path or stored.image_identity or not material.is_editable:
            return
        if not is_new and read_material(material).image:
            return
        stored.missing_image = look.missing or look.image or ""
        if not (is_new or is_untouched(material, look)):
            if look.image:
                self._warnings.append(
                    f"{material.name} has been changed, so it was left as it is; to see its texture, link an Image "
                    f"Texture node with {look.image} to its Base Color"
                )
            return
        image = self._image(look.image, look.file)
        glow = image and self._image(look.glow, look.glow_file)
        paint(material, look, image, glow, is_blank=is_new and not stored.drawn_as)
        if image:
            stored.image_path = image_game_path(image)
            stored.image_identity = image_identity(image)
            stored.missing_image = ""
            stored.appearance, stored.drawn_as = _describe(material, look, image, glow)
        else:
            stored.drawn_as = drawn_as(read_material(material))

    def replacement(self, current: bpy.types.Material, surface: int, look: Material) -> bpy.types.Material:
        """Returns the material that shows `look` on a surface that now has `current`."""
        own_shader = current.wolfmodel.imported_shader

        def fits(material: bpy.types.Material) -> bool:
            stored = material.wolfmodel_look
            is_same_surface = stored.surface == surface or own_shader
            is_alike = has_imported_shader(material) and material.wolfmodel.imported_shader == own_shader
            return bool(stored.surface >= 0 and is_same_surface and is_alike and _stands_for(material, look.shader))

        fitting = list(filter(fits, (current, *self.materials())))
        made_for_it = [material for material in fitting if material.wolfmodel_look.shader == look.shader]
        known = next(iter(made_for_it or fitting), None)
        material = known or self._new(current, surface, look)
        self._add_texture(material, look, is_new=self._is_new or material not in {known, current})
        return material


def _read_or_none(game: Game, path: str) -> str | None:
    try:
        return game.read(path).hex()
    except ModelError:
        return None


def _has_typed_skin_path(game: Game, model: bpy.types.Collection, new_text: str) -> bool:
    stored = model.wolfmodel_part
    if model.is_property_set("wolfmodel_imported_skin"):
        return bool(stored.skin_path != model.wolfmodel_imported_skin)
    # In a version-1 file, only the game can tell. A typed path names no file, or one that is not the current skin.
    if not stored.skin_path:
        return bool(stored.skin_text)
    named_text = _read_or_none(game, stored.skin_path)
    return named_text is None or new_text == stored.skin_text != named_text


def _remember_skin(game: Game, model: bpy.types.Collection, part: Part, warnings: list[str]) -> None:
    stored = model.wolfmodel_part
    try:
        text = game.read(part.skin).hex() if part.skin else ""
    except ModelError as error:
        warnings.append(str(error))
        text = ""
    if not _has_typed_skin_path(game, model, text):
        stored.skin_path = part.skin or ""
    model.wolfmodel_imported_skin = part.skin or ""
    stored.skin_text = text
    stored.surfaces.clear()
    for surface in part.surfaces:
        entry = stored.surfaces.add()
        entry.name = surface.name
        entry.shader = surface.material.shader


def apply_skin(game: Game, model: bpy.types.Collection, part: Part, warnings: list[str], is_new: bool = False) -> None:
    """Replaces the materials that the last skin put on. Any that the user made, named or assigned stay on.

    `is_new` says that the model has just been built, which saves looking for the user's changes.
    """
    cache = _MaterialCache(game, model, warnings, is_new)
    own_materials = cache.materials()
    last_shaders = [surface.shader for surface in model.wolfmodel_part.surfaces]

    def is_last_skins(material: bpy.types.Material, index: int) -> bool:
        if not last_shaders:
            return bool(material.wolfmodel_look.surface < 0)
        return material in own_materials and index < len(last_shaders) and _stands_for(material, last_shaders[index])

    slots = []
    for item in objects_of(model):
        if item.wolfmodel.source != model.wolfmodel.source:
            continue
        for slot in filter(lambda slot: has_imported_shader(slot.material), item.material_slots):
            is_joined = len(item.material_slots) > 1
            index = slot.material.wolfmodel_look.surface if is_joined else item.wolfmodel.surface
            if 0 <= index < len(part.surfaces) and is_last_skins(slot.material, index):
                slots.append((slot, index))
    for slot, index in slots:
        slot.material = cache.replacement(slot.material, index, part.surfaces[index].material)
    _remember_skin(game, model, part, warnings)
