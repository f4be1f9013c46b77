"""The stock character that a new one is like: finding it, importing it, and stripping it to its skeleton and tags."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import PurePosixPath

import bpy

from ..ffi.game import Clip
from ..ffi.library import ModelError
from ..ffi.mod import Mod, ModOptions
from ..ffi.model import engine_reads, format_of_path
from ..ffi.players import match_clips
from ..importer.character import import_character
from ..importer.job import ImportOptions
from ..scene.active import active_character
from ..scene.characters import all_parts, character_of, objects_of
from ..scene.clip_table import some_of
from ..scene.game_folders import game_folders, is_on_disk, open_game
from .job import CharacterJob

_MAIN_FILES = {"mdm": ".char", "mds": "/body.mds", "md3": "/lower.md3"}


@dataclass(frozen=True)
class Stock:
    character: bpy.types.Collection
    body: bpy.types.Collection
    armature: bpy.types.Object
    surfaces: list[bpy.types.Object]  # These are the body's and the head's.


def _player_format(engine: str) -> str:
    """Enemy Territory reads an MDS too, but not as a player."""
    return next(kind for kind in _MAIN_FILES if engine_reads(engine, kind))


def has_skeletons(engine: str) -> bool:
    return _player_format(engine) != "md3"


def chosen_game_dir(context: bpy.types.Context, game_dir: str) -> str:
    """With no folder here or in the preferences, it is that of a character in the scene, above all the active one."""
    if any(game_folders(game_dir)):
        return str(bpy.path.abspath(game_dir))
    for character in (active_character(context), *context.scene.collection.children_recursive):
        stored = character.wolfmodel_figure
        file = stored.file.replace("\\", "/")
        above = file[: -len(stored.path)] if "/" in stored.path and file.lower().endswith(stored.path.lower()) else ""
        if folder := next(filter(is_on_disk, (stored.game_dir, above)), ""):
            return str(folder)
    return ""


def chosen_engine(engine: str, game_dir: str, like: str) -> str:
    """If no engine is named, the game folder decides."""
    if not engine and (like or any(game_folders(game_dir))):
        with open_game(like, game_dir, []) as game, Mod.create(game, "", ModOptions()) as mod:
            engine = mod.engine
    if not engine:
        raise ModelError("it is not clear which game the character is for; choose an Engine")
    return engine


def stock_characters(game_dir: str, engine: str) -> Iterator[str]:
    """Yields the game path of each player that the game has. A game that does not open has none."""
    with suppress(ModelError), open_game("", game_dir, []) as game:
        ending = _MAIN_FILES[_player_format(chosen_engine(engine, game_dir, ""))]
        yield from (
            entry.path for entry in game.entries(ending, every_file=True) if entry.path.lower().endswith(ending)
        )


def _name_of(path: str) -> str:
    file = PurePosixPath(path.lower())
    return file.stem if file.suffix == ".char" else file.parent.name


def chosen_stock(like: str, game_dir: str, engine: str) -> str:
    """Returns the game path for a bare name, such as "soldier". Anything else is a path already."""
    is_bare = like and set(like).isdisjoint("/\\.")
    paths = list(stock_characters(game_dir, engine)) if is_bare else []
    named = [path for path in paths if _name_of(path) == like.lower()]
    if len(named) > 1:
        raise ModelError(f'the game has several characters named "{like}"; set Like to one of {some_of(named)}')
    if paths and not named:
        names = sorted(set(map(_name_of, paths)))
        raise ModelError(f'the game has no character named "{like}"; set Like to one of {some_of(names)}')
    return named[0] if named else like


def warn_of_stock_name(job: CharacterJob) -> None:
    if job.name in map(_name_of, stock_characters(job.game_dir, job.engine)):
        job.warnings.append(
            f'the game already has a character named "{job.name}", which a mod of this one would replace; to keep '
            "both, undo, and choose another Name"
        )


def _can_walk(engine: str, clips: Sequence[Clip]) -> bool:
    matches = match_clips(engine, "", [clip.name for clip in clips])
    return any(clip.move_speed for clip in clips) or any(each.travels and each.found == "name" for each in matches)


def _require_skeletal_player(job: CharacterJob) -> str:
    """Returns the file to import, which for a player's folder is its body."""
    is_folder = not PurePosixPath(job.like).suffix
    file = str(PurePosixPath(job.like, f"body.{_player_format(job.engine)}")) if is_folder else job.like
    with open_game(file, job.game_dir, job.warnings) as game:
        assembly = game.assemble(game.opened_path)
    first = assembly.parts[0].path
    if format_of_path(first) not in {"mds", "mdm"}:
        raise ModelError(f"{job.like} has no skeleton to take; choose a body.mds, or the .char of Enemy Territory")
    if format_of_path(first) != _player_format(job.engine):
        raise ModelError(f"{job.like} is for another engine; choose a character of the game that the new one is for")
    if not assembly.clips:
        raise ModelError(f"no clips were found for {job.like}; check the Game Folder, or choose another character")
    if not _can_walk(job.engine, assembly.clips):
        job.warnings.append(
            f"{job.like} has no clip for walking or running, only {some_of([clip.name for clip in assembly.clips])}, "
            "so the new character will slide along in one pose; for a player, set Like to a character that walks"
        )
    return file


def import_stock(job: CharacterJob) -> Stock:
    """What the import says of the stock meshes and textures is left out, since they are about to go."""
    options = ImportOptions(game_dir=job.game_dir, rest="T_POSE")
    parts = import_character(job.context, _require_skeletal_player(job), options, "", [])
    body = parts[0]
    heads = (part for part in parts if part.collection.wolfmodel_part.role == "head")
    surfaces = [item for part in (body, *heads) for item in part.surfaces]
    return Stock(character_of(body.collection), body.collection, body.armature, surfaces)


def _forget_skin(part: bpy.types.Collection) -> None:
    """The part gets a new skin, which names no accessory and no other model."""
    stored = part.wolfmodel_part
    stored.skin_text = ""
    stored.surfaces.clear()
    stored.materials.clear()
    stored.skin_path = stored.skin_path or f"{PurePosixPath(stored.path).with_suffix('')}_default.skin"


def _empty_head(head: bpy.types.Collection, body: bpy.types.Collection) -> None:
    """The export cuts the new head off the body, and writes it to this part's path."""
    bpy.data.batch_remove(objects_of(head))
    head.wolfmodel.source = None
    stored = head.wolfmodel_part
    if (
        format_of_path(body.wolfmodel_part.path) == "mds"
    ):  # RTCW finds a head beside the body, unless a skin says otherwise.
        stored.path = str(PurePosixPath(body.wolfmodel_part.path).with_name("head.mdc"))
        stored.skin_path = ""
    _forget_skin(head)


def strip(job: CharacterJob, stock: Stock) -> None:
    """Removes all that the stock character shows, and gives what is left the new name."""
    stored = stock.character.wolfmodel_figure
    bpy.data.batch_remove([item for item in objects_of(stock.body) if item.type == "MESH"])
    _forget_skin(stock.body)
    for index, part in reversed(list(enumerate(all_parts(stock.character)))):
        if part.wolfmodel_part.role == "head":
            _empty_head(part, stock.body)
        elif part != stock.body:
            stored.parts.remove(index)
            bpy.data.batch_remove([*objects_of(part), part])
    stored.skins.clear()
    stored.head_skins.clear()
    stored.one_rig_engine = job.engine
    stored.origin.delta_scale = (1, 1, 1)  # These showed the stock skin's playerscale.
    stored.origin.delta_location = (0, 0, 0)
    stock.character.name = stored.origin.name = job.name
