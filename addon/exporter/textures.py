"""The images and materials that a mod takes from the scene."""

import hashlib
from dataclasses import dataclass, field, replace

import bpy

from ..ffi.mod import Look, Mod
from ..scene.materials import without_extension
from ..stored.names import name_in_file


@dataclass(frozen=True)
class ModImage:
    path: str  # This is a game path, or only a name.
    data: bytes = field(repr=False)
    is_new: bool = True  # This is False for an image that was imported and has not been painted.


@dataclass(frozen=True)
class ModMaterial:
    name: str = field(compare=False)  # Materials that differ only in name share a shader.
    look: Look
    images: tuple[ModImage, ...]  # A second image is a glow.


def _key_of(image: ModImage) -> str:
    """Returns a key that is the path of no image in any game. Equal images that have no game path share one."""
    game_path = image.path if "/" in image.path else ""
    return f"*{hashlib.sha256(game_path.encode() + image.data).hexdigest()}"


class Textures:
    """Collects them as bytes and words, while the models are sampled."""

    def __init__(self, engine: str) -> None:
        self.engine = engine
        self._stand_ins: dict[ModMaterial, str] = {}
        self._spares: dict[str, ModMaterial] = {}
        self._at_game_paths: dict[str, ModImage] = {}
        self.worn: dict[tuple[str, int], str] = {}  # This gives the stand-in for an object's name and slot.
        self.surface_names: dict[str, str] = {}  # This gives the name by which skins know a new mesh.

    def stand_in(self, material: ModMaterial) -> str:
        """Returns a shader name that the mod will replace."""
        return self._stand_ins.setdefault(material, f"wolfmodel/stand-in/{len(self._stand_ins)}")

    def keep_name(self, shader: str, material: ModMaterial) -> bool:
        """Lets a game's shader draw the material's images. False if their paths or its name are taken."""
        placed = {without_extension(image.path): image for image in material.images if "/" in image.path}
        if any(self._at_game_paths.get(path, image).data != image.data for path, image in placed.items()):
            return False
        if self._spares.setdefault(without_extension(shader), replace(material, name=shader)) != material:
            return False
        self._at_game_paths |= placed
        return True

    def add_to(self, mod: Mod) -> None:
        keys = {image: image.path for image in self._at_game_paths.values()}
        for material in (*self._spares.values(), *self._stand_ins):
            keys |= {image: _key_of(image) for image in material.images if image not in keys}
        for image, key in keys.items():
            mod.add_image(key, image.path, image.data, image.is_new)

        def add(shader: str, name: str, material: ModMaterial, is_spare: bool) -> None:
            mod.add_material(shader, name, keys[material.images[0]], material.look, is_spare)
            for glow in material.images[1:]:
                mod.add_glow(shader, keys[glow])

        for shader, material in self._spares.items():
            add(material.name, shader.rpartition("/")[2], material, is_spare=True)
        for material, shader in self._stand_ins.items():
            add(shader, material.name, material, is_spare=False)


def surface_name(item: bpy.types.Object, textures: Textures | None) -> str:
    """Outside a mod no skin is written, so objects keep names that are alike."""
    chosen = textures.surface_names if textures else {}
    return chosen.get(item.name_full, name_in_file(item))
