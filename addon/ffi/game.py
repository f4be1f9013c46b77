"""Game folders, and what their side files say. wolfmodel.h explains every field."""

import os
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Any, Self, TypeVar

from .library import Handle, ModelError, call, call_for_bytes, call_for_json, create
from .model import AnyPath, Model

_LIST_EVERY_FILE = 1
_ASSEMBLE_ALONE = 1


@dataclass(frozen=True)
class Entry:
    path: str
    size: int
    source: str  # This is the folder or archive on disk.


@dataclass(frozen=True)
class Material:
    shader: str
    script: str | None
    image: str | None  # This is a game path, for Game.read.
    file: str | None  # This is the same image on disk, unless it is in an archive.
    missing: str | None
    misplaced: bool
    upside_down: bool
    alpha_test: str  # none, gt0, lt128, ge128
    blend: str  # opaque, blend, add, filter, invisible
    sides: str  # outside, inside, both
    clamp: bool
    environment: bool
    emissive: bool = False  # The image is drawn at full brightness, whatever the light.
    glow: str | None = None  # This is the game path of a second image, which is added to the lit one.
    glow_file: str | None = None


@dataclass(frozen=True)
class Surface:
    name: str
    material: Material
    hidden: bool


@dataclass(frozen=True)
class Part:
    role: str
    path: str
    mdx: str | None
    skin: str | None  # This is the game path of the .skin.
    parent: int  # The root has -1.
    tag: str
    tag_index: int  # This is -1 if the parent has no such tag.
    scale: float
    lift: float
    frame_count: int
    rest_frame: int
    hidden: bool
    surfaces: tuple[Surface, ...]  # They are in the model's order.
    motion: int = 0  # This says what the part is to its clip list. Pass it to `plan_clips`.


@dataclass(frozen=True)
class PartFrames:
    part: int
    first: int
    count: int
    held: bool = False  # True for a weapon's part that has no frames for the clip.


@dataclass(frozen=True)
class Clip:
    name: str
    first: int
    count: int
    loop: int = 0  # This many of the last frames repeat.
    fps: float = 15
    reversed: bool = False
    move_speed: int = 0
    blend: int = 0
    priority: int = 0
    animated_mask: int = 0  # Only weapon.cfg has this mask and the next.
    hidden_mask: int = 0
    group: str = "both"  # both, torso, legs, head
    mdx: str | None = None
    file: str = ""
    line: int = 0
    parts: tuple[PartFrames, ...] = ()  # Only the clips of an Assembly have parts.
    hidden_parts: tuple[int, ...] = ()
    list: str | None = field(default=None, compare=False)  # This is a game path. The list may include `file`.
    row: int = field(default=-1, compare=False)


@dataclass(frozen=True)
class ListFiles:
    path: str
    kind: str
    files: tuple[str, ...]  # The list itself comes first, and then the files that it includes.


@dataclass(frozen=True)
class ClipList:
    clip_list: str | None
    clip_list_kind: str
    clips: tuple[Clip, ...]
    warnings: tuple[str, ...]
    clip_lists: tuple[ListFiles, ...] = field(default=(), kw_only=True)
    fixed_legs: bool = field(default=False, kw_only=True)
    fixed_torso: bool = field(default=False, kw_only=True)


@dataclass(frozen=True)
class Assembly(ClipList):
    kind: str  # model, q3, rtcw, rtcw-split, et, weapon
    name: str
    skin: str
    skins: tuple[str, ...]
    head_skin: str
    head_skins: tuple[str, ...]
    parts: tuple[Part, ...]  # Parents come before their children.
    materials: tuple[Material, ...]
    missing_textures: tuple[str, ...]


_Record = TypeVar("_Record")


def _record(kind: type[_Record], found: Mapping[str, Any], **nested: Iterable[Any]) -> _Record:
    """Leaves out the fields that a later library may add."""
    known = kind.__dataclass_fields__  # type: ignore[attr-defined]
    values = {name: tuple(value) if isinstance(value, list) else value for name, value in found.items()}
    values |= {name: tuple(items) for name, items in nested.items()}
    return kind(**{name: value for name, value in values.items() if name in known})


def _clip(found: Mapping[str, Any]) -> Clip:
    return _record(Clip, found, parts=(_record(PartFrames, part) for part in found.get("parts", ())))


def _part(found: Mapping[str, Any], materials: list[Material]) -> Part:
    surfaces = (_record(Surface, {**each, "material": materials[each["material"]]}) for each in found["surfaces"])
    return _record(Part, found, surfaces=surfaces)


def _list_files(found: Mapping[str, Any]) -> Iterator[ListFiles]:
    return (_record(ListFiles, each) for each in found["clip_lists"])


class Clips(Handle):
    free_function = "wm_clips_free"

    def describe(self) -> ClipList:
        found = call_for_json("wm_clips_describe", self)
        return _record(ClipList, found, clips=map(_clip, found["clips"]), clip_lists=_list_files(found))


class Package(Handle):
    free_function = "wm_package_free"

    @classmethod
    @contextmanager
    def holding(cls, files: Mapping[str, bytes]) -> Iterator[Self]:
        with cls(create("wm_package_create")) as package:
            for path, data in files.items():
                call("wm_package_add", package, path, data, len(data))
            yield package


class Cache(Handle):
    """Games that are opened through one cache read each archive and shader script once. Close them first."""

    free_function = "wm_cache_free"

    def __init__(self) -> None:
        super().__init__(create("wm_cache_create"))
        self.unpacked: dict[tuple[str, ...], bytes] = {}  # The key is a game path, and then the sources.


class Game(Handle):
    """A search path. Every `path` is a game path."""

    free_function = "wm_game_free"
    _cache: Cache | None = None

    @classmethod
    def open(
        cls,
        folder: AnyPath = "",
        mod_folder: AnyPath = "",
        file: AnyPath = "",
        engine: str = "",
        cache: Cache | None = None,
    ) -> Self:
        """`file` is what the user chose, on disk or in the game; `opened_path` is then its game path."""
        names = [os.fspath(name) for name in (folder, mod_folder, file)]
        game = cls(create("wm_cache_open_game", cache, *names, call("wm_engine_named", engine)))
        game._cache = cache
        return game

    @property
    def opened_path(self) -> str:
        return str(call("wm_game_opened_path", self))

    @property
    def engine(self) -> str:
        """The engine that the game was opened with, or that its base folder implies. It is "" if there is neither."""
        return str(call("wm_engine_name", call("wm_game_engine", self)))

    @property
    def sources(self) -> list[str]:
        return [call("wm_game_source", self, index) for index in range(call("wm_game_source_count", self))]

    @property
    def warnings(self) -> list[str]:
        return [call("wm_game_warning", self, index) for index in range(call("wm_game_warning_count", self))]

    def entries(self, words: str = "", every_file: bool = False) -> list[Entry]:
        """Lists the models whose paths hold all the words."""
        found = call_for_json("wm_game_list", self, words, _LIST_EVERY_FILE if every_file else 0)
        return [_record(Entry, entry) for entry in found]

    def read(self, path: str) -> bytes:
        return call_for_bytes("wm_game_read", self, path)

    def unpack(self, path: str) -> bytes:
        """This is `read` for a file in an archive. The games of one cache inflate it only once."""
        known = self._cache.unpacked if self._cache else {}
        key = (path, *self.sources)
        if key not in known:
            known[key] = self.read(path)
        return known[key]

    def load_model(self, path: str, mdx: str | None = None) -> Model:
        return Model(create("wm_game_load_model", self, path, mdx))

    def find_mdx(self, mdm_path: str) -> str | None:
        return _path_or_none("wm_game_find_mdx", self, mdm_path)

    def material(self, shader: str, model_path: str | None = None) -> Material:
        return _record(Material, call_for_json("wm_game_material", self, shader, model_path))

    def assemble(self, path: str, skin: str = "", head_skin: str = "", alone: bool = False) -> Assembly:
        """Describes the character or weapon that `path` belongs to. With `alone`, it describes only that model."""
        found = call_for_json("wm_game_assemble", self, path, skin, head_skin, _ASSEMBLE_ALONE if alone else 0)
        materials = [_record(Material, material) for material in found["materials"]]
        parts = (_part(part, materials) for part in found["parts"])
        clips = map(_clip, found["clips"])
        return _record(Assembly, found, materials=materials, parts=parts, clips=clips, clip_lists=_list_files(found))

    def clips(self, path: str) -> ClipList:
        with Clips(create("wm_game_clips", self, path)) as clips:
            return clips.describe()


def _path_or_none(name: str, *arguments: Any) -> str | None:
    try:
        return call_for_bytes(name, *arguments).decode("utf-8", "surrogateescape")
    except ModelError:
        return None


def game_path_of(file: AnyPath, game: Game | None = None) -> str | None:
    """Gives the game path of a file on disk, or None if it lies in no game folder."""
    return _path_or_none("wm_game_path_of", game, os.fspath(file))


def folder_engine(folder: AnyPath) -> str:
    """Gives the engine that a base game's folder implies by its name, or ""."""
    return str(call("wm_engine_name", call("wm_folder_engine", os.fspath(folder))))


def levels_beside(file: AnyPath) -> list[str]:
    """Gives the files on disk that a game would load as the levels of detail of this one."""
    found = (call_for_bytes("wm_level_beside", os.fspath(file), level) for level in (1, 2, 3))
    return [os.fsdecode(path) for path in found if path]


def skin_key(surface: str, file_format: str) -> str:
    """Surfaces with the same key share one entry of a skin."""
    size = call("wm_skin_key_size", call("wm_format_named", file_format), surface)
    return surface.encode()[:size].lower().decode()


def skin_text(entries: Mapping[str, str], file_format: str, original: bytes = b"") -> bytes:
    """Sets these surfaces and md3_ keys in `original`. Whatever does not change keeps its bytes."""
    keys, values = list(entries), list(entries.values())
    number = call("wm_format_named", file_format)
    return call_for_bytes("wm_skin_write", original, len(original), number, len(keys), keys, values)


def clip_list_text(clips: Iterable[Clip], kind: str, model_path: str) -> bytes:
    """Writes a new list for clips that are back to back. Their `first` and `reversed` are not used."""
    with Clips(create("wm_clips_create")) as made:
        for index, clip in enumerate(clips):
            call("wm_clips_append", made, clip.name, clip.count, clip.loop, clip.fps, clip.move_speed, clip.blend)
            call("wm_clips_set_extras", made, index, clip.priority, clip.animated_mask, clip.hidden_mask)
        return call_for_bytes("wm_clips_write", made, call("wm_clip_list_named", kind), model_path)


def save_package(files: Mapping[str, bytes], destination: AnyPath) -> None:
    """Writes files by game path into a folder or a .pk3: all of them, or none."""
    with Package.holding(files) as package:
        call("wm_package_save", package, os.fspath(destination))
