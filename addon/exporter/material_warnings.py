"""Warnings about materials that the game will not show as the viewport does."""

from collections.abc import Iterator
from contextlib import ExitStack, suppress
from dataclasses import replace
from itertools import filterfalse
from pathlib import PurePosixPath

import bpy

from ..ffi.game import Game, Material
from ..ffi.library import ModelError
from ..ffi.model import Model
from ..scene.appearance import appearance_of
from ..scene.characters import character_of
from ..scene.game_folders import game_folders, is_on_disk
from ..scene.images import image_bytes, image_file, image_game_path, image_identity, is_from_archive, printable
from ..scene.material_reading import Placement, Reading, Texture, only_image, read_material
from ..scene.materials import (
    chosen_shader,
    drawn_as,
    has_imported_shader,
    is_imported_image,
    keeps_imported_look,
    shader_shown,
    shows_own_colour,
    wears_skin,
    without_extension,
)
from ..scene.models import model_of
from ..stored.tags import is_tag_triangle
from .job import ExportJob
from .meshes import used_materials
from .skins import skin_changes

_SAVE = "use Export Mod, or save it as TGA or JPEG under models/ or textures/ in your game folder (Image > Save As)"
_UNCHOOSE = "to use the image, clear its shader in the Surfaces panel, and give it a name with no /"
_BAKE = "use Export Mod, or bake or paint the result into one image, and link that straight to Base Color"


class _Games:
    """Opens the game in which to look up a shader only when asked, since untouched materials need none."""

    def __init__(self, part: bpy.types.Collection | None, handles: ExitStack) -> None:
        stored = character_of(part).wolfmodel_figure if part else None
        self._file = stored.file if stored and is_on_disk(stored.file) else ""
        self._folders = game_folders(stored.game_dir if stored and is_on_disk(stored.game_dir) else "")
        self._handles = handles
        self._opened: dict[str, Game] = {}
        self.model_path = part.wolfmodel_part.imported_path if part else ""

    def holding(self, file: str) -> Game:
        if file not in self._opened:
            self._opened[file] = self._handles.enter_context(Game.open(*self._folders, file))
        return self._opened[file]

    def of_model(self) -> Game:
        return self.holding(self._file)

    def for_image(self, image: bpy.types.Image) -> Game:
        """Returns the model's game, or else the one that the image lies in."""
        is_known = self._file or any(self._folders)
        return self.holding(self._file if is_known else image_file(image))


def _without_image(item: bpy.types.Object, material: bpy.types.Material, reading: Reading) -> Iterator[str]:
    name = material.name
    if chosen_shader(material):
        return
    if has_imported_shader(material):
        if shows_own_colour(material):
            yield f'{name} shows no image, so the game goes on drawing "{shader_shown(material)}"; {_BAKE}'
    elif image := only_image(material):
        yield f"{name} has the image {image.name}, but it is linked to nothing; link it to Base Color"
    elif reading.effects:
        yield f'{name} takes its colour from the node "{reading.effects[0]}", which the game cannot draw; {_BAKE}'
    else:
        yield (
            f"{item.name} needs a material that names a texture, as {name} has no image; link an Image Texture node "
            "to its Base Color, or type its shader path in the Surfaces panel"
        )


def _why_out_of_reach(image: bpy.types.Image) -> str:
    """Returns why the game cannot load an image by its path, or "" if it may be able to."""
    if is_from_archive(image):
        return ""
    is_saved = is_on_disk(image_file(image))
    if image.packed_file and not (is_saved and image_game_path(image)):
        return "is packed into the .blend"
    if not is_saved:
        return "has no file on disk"
    return "" if image_game_path(image) else "lies outside any game folder"


def _of_nodes(item: bpy.types.Object, name: str, reading: Reading, texture: Texture) -> Iterator[str]:
    image = texture.image.name
    if reading.effects:
        yield f'{name} changes {image} with the node "{reading.effects[0]}", but the game draws it plain; {_BAKE}'
    if texture.placement == Placement.OTHER:
        yield (
            f"{name} places {image} with nodes, but the game uses only the UV map; use Export Mod, or edit the UVs "
            "instead, and leave the image's Vector input unlinked and its projection Flat"
        )
    layers = item.data.uv_layers if item.type == "MESH" else ()
    if any(layer.name == texture.uv_map and not layer.active_render for layer in layers):
        yield (
            f'{name} uses the UV map "{texture.uv_map}", but {item.name} is exported with another; click the camera '
            "icon beside that map in the mesh's UV Maps list"
        )
    if texture.image.is_dirty:
        yield f"{image} has changes that are not saved, so the game cannot show them; {_SAVE}"


def _of_drawing(name: str, reading: Reading, texture: Texture, found: Material) -> Iterator[str]:
    """Compares how the material and the game's shader draw the same image."""
    script = (
        f'edit "{found.shader}" in {found.script}' if found.script else "use Export Mod to write a shader script for it"
    )
    is_see_through = found.blend != "opaque" or found.alpha_test != "none" or found.sides == "inside"
    if reading.is_see_through and not is_see_through:
        yield f"{name} is see-through, but the game draws {found.image} solid; {script}, or set its Alpha to 1"
    elif is_see_through and not reading.is_see_through:
        yield f"{name} is solid, but the game draws {found.image} see-through; {script}"

    if found.environment != (texture.placement == Placement.REFLECTION):
        yield f"only one of {name} and the game draws {found.image} as a reflection; {script}"
    elif texture.placement == Placement.UV and found.upside_down:
        yield (
            f"the game draws {found.image} upside down, as its rows are stored from the top; save it as JPEG, or as "
            "a TGA with its origin at the bottom left"
        )
    elif texture.placement == Placement.FLIPPED and not found.upside_down:
        yield f"{name} turns {found.image} upside down, but the game does not; delete its Mapping node"


def _of_game(material: bpy.types.Material, reading: Reading, texture: Texture, games: _Games) -> Iterator[str]:
    """Compares the material's image with the one that the game finds for its shader."""
    image, shader = texture.image, shader_shown(material)
    game, path, data = games.for_image(image), image_game_path(image), image_bytes(image)
    found = game.material(shader, games.model_path if is_imported_image(material, image) else None)
    is_chosen = bool(chosen_shader(material)) and without_extension(shader) != without_extension(path)
    if found.image is None:
        if is_chosen and path and not found.script:
            yield f'{material.name} shows {image.name}, but names "{shader}", which the game lacks; {_UNCHOOSE}'
        elif shader == path and not image.packed_file and games.holding(image_file(image)).material(path).missing:
            yield f"the game cannot read the format of {image.name}; {_SAVE}"
    elif data is None or data == game.read(found.image):
        yield from _of_drawing(material.name, reading, texture, found)
    elif found.image.lower() == path.lower():
        place = "the .blend" if image.packed_file else printable(image_file(image))
        yield (
            f"the game has another picture at {path} than the one in {place}, and only Export Mod writes images; use "
            "that, save yours under a new name in your game or mod folder, or add it to your .pk3 at that path"
        )
    else:
        remedy = _UNCHOOSE if is_chosen else f"{_SAVE}, with a new name"
        yield f'{material.name} shows {image.name}, but for "{shader}" the game draws {found.image}; {remedy}'


def _of_material(item: bpy.types.Object, material: bpy.types.Material | None, games: _Games) -> Iterator[str]:
    if material is None:
        yield f"{item.name} needs a material that names a texture, unless a skin supplies one; give it a material"
        return
    reading, look = read_material(material), material.wolfmodel_look
    if reading.texture is None:
        yield from _without_image(item, material, reading)
        return
    image = reading.texture.image
    is_imported = has_imported_shader(material) and is_imported_image(material, image)
    if not (is_imported or chosen_shader(material)) and (reason := _why_out_of_reach(image)):
        yield f"{material.name} now shows {image.name}, which {reason}, so the game cannot load it; {_SAVE}"
        return
    yield from _of_nodes(item, material.name, reading, reading.texture)
    if not (is_imported and look.image_identity == image_identity(image) and look.drawn_as == drawn_as(reading)):
        with suppress(ModelError):  # With no game to ask, there is nothing to compare.
            yield from _of_game(material, reading, reading.texture, games)


def _of_replaced_script(material: bpy.types.Material, games: _Games) -> Iterator[str]:
    shader = material.wolfmodel_look.shader
    with suppress(ModelError):  # With no game to ask, it is not known whether there was a script.
        if script := games.of_model().material(shader, None).script:
            yield (
                f"{material.name} was changed, so it gets a new shader, without any further stages or movement of "
                f'"{shader}" in {script}; to keep those, only paint its image'
            )


def _of_material_in_mod(_item: bpy.types.Object, material: bpy.types.Material | None, games: _Games) -> Iterator[str]:
    """A mod gets every material as it looks, unless the user has named a shader that the game has."""
    if material and has_imported_shader(material) and not keeps_imported_look(material):
        yield from _of_replaced_script(material, games)
    if material is None or not chosen_shader(material):
        return
    reading = read_material(material)
    if reading.texture is None:
        return
    image, shader = reading.texture.image, shader_shown(material)
    if appearance_of(material) is None:
        yield f'{material.name} cannot be baked, as it names the shader "{shader}"; {_UNCHOOSE}'
    with suppress(ModelError):  # With no game to ask, there is nothing to compare.
        found = games.for_image(image).material(shader, None)
        if found.image and without_extension(found.image) != without_extension(image_game_path(image)):
            yield f'{material.name} shows {image.name}, but for "{shader}" the game draws {found.image}; {_UNCHOOSE}'
        elif found.script:
            yield from _of_drawing(material.name, reading, reading.texture, replace(found, upside_down=False))


def _warn_of_unwritten_skin(job: ExportJob, part: bpy.types.Collection, exported: Model) -> None:
    stored, writes_skin = part.wolfmodel_part, job.writes_skin
    # With a skin and Export Character, the skin is written. With neither, the model has the new shaders itself.
    if not stored.skin_text or wears_skin(part) == writes_skin:
        return
    surfaces = ", ".join(skin_changes(part, exported, [], job.textures))
    if surfaces and writes_skin:
        job.warn(
            f"{part.name} has a blank Skin File, so the game's skin still decides the texture of {surfaces}; type one"
        )
    elif surfaces:
        job.warn(
            f"the game takes the texture of {surfaces} from {PurePosixPath(stored.skin_path).name}, which this export "
            "does not write; use Export Character, or clear the Skin File if the model is to be drawn with no skin"
        )


def warn_of_materials(job: ExportJob, exported: Model) -> None:
    if not exported.surface_names:
        return
    part = job.model or model_of(job.objects)
    warnings_of = _of_material_in_mod if job.textures else _of_material
    with ExitStack() as handles:
        games = _Games(part, handles)
        for item in filterfalse(is_tag_triangle, job.objects):
            for material in used_materials(item):
                for warning in warnings_of(item, material, games):
                    job.warn(warning)
    # Several parts in one file are a new model, which wears none of their skins.
    is_one_part = all(model_of([item]) in {part, None} for item in job.objects if item.type == "MESH")
    if part and is_one_part and (job.writes_skin or not job.textures):
        _warn_of_unwritten_skin(job, part, exported)
