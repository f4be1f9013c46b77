"""The plan for a mod: a player, weapon or prop with all that it needs. wolfmodel.h explains each call."""

import os
from contextlib import ExitStack
from dataclasses import dataclass
from typing import Self

from .game import Game, Package
from .library import Handle, call, call_for_bytes, call_for_json, create
from .model import AnyPath

_ALL_FILES, _LEVELS_OF_DETAIL, _IS_NEW, _NEW_MESHES = 1, 2, 8, 16
_IMAGE_IS_NEW = 1
_CLAMP, _ENVIRONMENT, _EMISSIVE, _IS_SPARE = 1, 2, 4, 8


@dataclass(frozen=True, kw_only=True)
class ModOptions:
    name: str = ""  # A new name makes a separate player or prop.
    skin: str = ""  # A name here makes a new skin for a player.
    engine: str = ""
    all_files: bool = False
    levels_of_detail: bool = False
    new_meshes: bool = False  # The player's other skins become copies of the new one.


@dataclass(frozen=True, kw_only=True)
class Look:
    """How a new material is drawn, in the words of `game.Material`."""

    alpha_test: str = "none"
    blend: str = "opaque"
    sides: str = "outside"
    clamp: bool = False
    environment: bool = False
    emissive: bool = False


@dataclass(frozen=True)
class ModFile:
    path: str
    size: int
    why: str
    written: bool  # This is False if the base game has the file.


@dataclass(frozen=True)
class ModPlan:
    kind: str  # player, weapon, prop
    name: str
    path: str  # This is the new game path of the main model, or of the .char or .weap.
    model: str
    base_folder: str
    files: tuple[ModFile, ...]
    warnings: tuple[str, ...]

    @property
    def written(self) -> list[ModFile]:
        return [file for file in self.files if file.written]


class Mod(Handle):
    free_function = "wm_mod_free"

    @classmethod
    def create(cls, game: Game | None, path: str, options: ModOptions, is_new: bool = False) -> Self:
        """`game` must stay open for as long as the mod."""
        flags = _ALL_FILES * options.all_files | _LEVELS_OF_DETAIL * options.levels_of_detail | _IS_NEW * is_new
        flags |= _NEW_MESHES * options.new_meshes
        mod = cls(create("wm_mod_create", game, path, options.name, call("wm_engine_named", options.engine), flags))
        with ExitStack() as on_failure:
            on_failure.callback(mod.close)
            call("wm_mod_set_skin", mod, options.skin)
            on_failure.pop_all()
        return mod

    @property
    def engine(self) -> str:
        return str(call("wm_engine_name", call("wm_mod_engine", self)))

    @property
    def lacks_icon(self) -> bool:
        return bool(call("wm_mod_lacks_icon", self))

    def add_file(self, path: str, data: bytes) -> None:
        call("wm_mod_add_file", self, path, data, len(data))

    def add_image(self, key: str, path: str, data: bytes, is_new: bool) -> None:
        call("wm_mod_add_image", self, key, path, data, len(data), _IMAGE_IS_NEW * is_new)

    def add_material(self, shader: str, name: str, image_key: str, look: Look, is_spare: bool = False) -> None:
        flags = _CLAMP * look.clamp | _ENVIRONMENT * look.environment | _EMISSIVE * look.emissive
        flags |= _IS_SPARE * is_spare
        call("wm_mod_add_material", self, shader, name, image_key, look.alpha_test, look.blend, look.sides, flags)

    def add_glow(self, shader: str, image_key: str) -> None:
        call("wm_mod_add_glow", self, shader, image_key)

    def set_icon(self, tga: bytes) -> None:
        call("wm_mod_set_icon", self, tga, len(tga))

    def set_scale(self, scale: float) -> None:
        call("wm_mod_set_scale", self, scale)

    def finish(self, destination: AnyPath = "") -> ModPlan:
        call("wm_mod_finish", self, os.fspath(destination))
        found = call_for_json("wm_mod_describe", self)
        files = tuple(ModFile(each["path"], each["size"], each["why"], each["written"]) for each in found["files"])
        return ModPlan(
            kind=found["kind"],
            name=found["name"],
            path=found["path"],
            model=found["model"],
            base_folder=found["base_folder"] or "",
            files=files,
            warnings=tuple(found["warnings"]),
        )

    def save(self, destination: AnyPath) -> None:
        """Writes a finished mod into a .pk3 or a folder: all of its files, or none."""
        with Package(create("wm_mod_package", self)) as package:
            call("wm_package_save", package, os.fspath(destination))


def prop_path(name: str) -> str:
    """Gives the game path for a new prop, with the name made safe."""
    return call_for_bytes("wm_prop_path", name).decode()
