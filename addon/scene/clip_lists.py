"""The game's clip lists, which a character keeps so that an export can edit them in place."""

from collections.abc import Sequence
from contextlib import suppress

import bpy

from ..ffi.clips import ListText, level_paths
from ..ffi.game import Assembly, Clip, Game
from ..ffi.library import ModelError
from ..stored.clip_records import COLUMNS, add_range
from ..stored.game import StoredClip

HEAD_LIST = "head.anim"


def fill_clip(kept: StoredClip, clip: Clip, places: Sequence[str], record: int) -> None:
    kept.record = record
    kept.is_reversed = clip.reversed
    kept.mdx = clip.mdx or ""
    for name in ("name", "group", "row", *COLUMNS):
        setattr(kept, name, getattr(clip, name))
    for frames in clip.parts:
        add_range(kept, places[frames.part], frames.first, frames.count).is_held = frames.held
    for part in clip.hidden_parts:
        kept.hidden_places.add().name = places[part]


def keep_lists(
    character: bpy.types.Collection, game: Game, assembly: Assembly, clips: Sequence[Clip], places: Sequence[str]
) -> None:
    """Stores the files of each list, and a record of each of these clips as the game has it."""
    stored = character.wolfmodel_figure
    stored.clip_list_kind = assembly.clip_list_kind
    for record, clip in enumerate(clips):
        fill_clip(stored.imported_clips.add(), clip, places, record)
    for listed in assembly.clip_lists:
        kept = stored.clip_lists.add()
        kept.name = listed.path
        kept.kind = listed.kind
        for path in listed.files:
            file = kept.files.add()
            file.name = path
            with suppress(ModelError):  # The assembly has warned of a file that cannot be read.
                file.text = game.read(path).hex()


def lacks_lists(character: bpy.types.Collection) -> bool:
    """True for a character from data version 1, which remembered only the kind of its list."""
    return bool(character.wolfmodel_figure.clip_list_kind and not character.wolfmodel_figure.clip_lists)


def list_text(character: bpy.types.Collection, of_head: bool) -> ListText | None:
    for kept in character.wolfmodel_figure.clip_lists:
        if (kept.kind == HEAD_LIST) == of_head:
            return ListText(kept.name, kept.kind, {file.name: bytes.fromhex(file.text) for file in kept.files})
    return None


def has_head_rows(character: bpy.types.Collection) -> bool:
    """True if the head's clips are the HEADFRAMES rows of a wolfanim.cfg, which no export rewrites."""
    return bool(character.wolfmodel_figure.clip_list_kind == "wolfanim.cfg")


def record_of(clip: StoredClip) -> StoredClip | None:
    """Returns the clip as it was imported, or None for a new clip."""
    return clip.id_data.wolfmodel_figure.imported_clips[clip.record] if clip.record >= 0 else None


def keep_levels(part: bpy.types.Collection, game: Game) -> None:
    """Stores the part's levels of detail. They count the same frames, so they must follow when frames move."""
    for level, path in level_paths(part.wolfmodel_part.imported_path).items():
        with suppress(ModelError):
            part.wolfmodel.source[f"wolfmodel_level_{level}"] = game.read(path)


def levels_of(part: bpy.types.Collection) -> dict[int, bytes]:
    source = part.wolfmodel.source or {}
    levels = level_paths(part.wolfmodel_part.imported_path)
    return {level: data for level in levels if (data := source.get(f"wolfmodel_level_{level}"))}
