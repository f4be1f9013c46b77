"""Which of a weapon's parts each clip hides, and which it animates."""

from typing import NamedTuple

import bpy

from ..ffi.clips import animated_bit
from ..ffi.library import ModelError
from ..ffi.weapon import FIRST_PART_MOTION
from ..stored.clip_records import add_range
from ..stored.game import StoredClip
from .characters import current_parts, objects_of, range_in, require_local
from .clip_lists import record_of
from .playing import hide_as_in_game, replay
from .rig_parts import is_new_weapon


class MaskedPart(NamedTuple):
    name: str
    number: int  # This is its bit in a clip's `hidden_mask`.
    model: bpy.types.Collection | None = None  # Only the part of an imported weapon has one.


def is_weapon(character: bpy.types.Collection) -> bool:
    roles = {part.wolfmodel_part.role for part in current_parts(character).values()}
    return is_new_weapon(character) or (character.wolfmodel_figure.is_character and "weapon" in roles)


def has_masks(weapon: bpy.types.Collection) -> bool:
    if is_new_weapon(weapon):
        return bool(weapon.wolfmodel_weapon.has_masks)
    return bool(weapon.wolfmodel_figure.clip_list_kind == "weapon.cfg")


def masked_parts(weapon: bpy.types.Collection) -> list[MaskedPart]:
    """The gun itself is not among them, since the games neither hide nor animate it."""
    if is_new_weapon(weapon):
        return [MaskedPart(part.name, part.number) for part in weapon.wolfmodel_weapon.parts]
    numbers = {part: part.wolfmodel_part.motion - FIRST_PART_MOTION for part in current_parts(weapon).values()}
    return [MaskedPart(part.name, number, part) for part, number in numbers.items() if number >= 0]


def find_part(weapon: bpy.types.Collection, name: str) -> MaskedPart:
    if not has_masks(weapon):
        raise ModelError(f"{weapon.name} has no weapon.cfg, so its clips cannot hide or animate a part")
    for part in masked_parts(weapon):
        if part.name == name:
            return part
    raise ModelError(f'{weapon.name} has no part named "{name}"; the Weapon Parts panel lists those that it has')


def is_hidden(clip: StoredClip, part: MaskedPart) -> bool:
    return bool(clip.hidden_mask >> part.number & 1)


def is_animated(clip: StoredClip, part: MaskedPart) -> bool:
    if part.model is None:
        return not clip.held_mask >> part.number & 1
    return bool(clip.animated_mask & animated_bit(part.model.wolfmodel_part.motion))


def _with_bits(mask: int, bits: int, are_set: bool) -> int:
    return mask | bits if are_set else mask & ~bits


def _set_place_hidden(context: bpy.types.Context, clip: StoredClip, model: bpy.types.Collection, hidden: bool) -> None:
    place = model.wolfmodel_part.place
    if hidden and place not in clip.hidden_places:
        clip.hidden_places.add().name = place
    elif not hidden and place in clip.hidden_places:
        clip.hidden_places.remove(clip.hidden_places.find(place))
        hide_as_in_game(context, objects_of(model), False)


def set_hidden(context: bpy.types.Context, clip: StoredClip, part: MaskedPart, hidden: bool) -> None:
    require_local(clip.id_data)
    clip.hidden_mask = _with_bits(clip.hidden_mask, 1 << part.number, hidden)
    if part.model:
        _set_place_hidden(context, clip, part.model, hidden)
    replay(context, clip.id_data)


def _first_frame_for(clip: StoredClip, model: bpy.types.Collection) -> int:
    """Returns where the part's frames for the clip were imported, or else a place where it has none yet."""
    record = record_of(clip)
    imported = range_in(record, model) if record else None
    if imported and not imported.is_held:
        return int(imported.first)
    if model.wolfmodel.frame_end == 0:
        return int(clip.ranges[0].first)  # These are the hand's, so that both are keyed in the same frames.
    ranges = (range_in(each, model) for each in clip.id_data.wolfmodel_figure.clips)
    return int(max(model.wolfmodel.frame_end + 1, *(each.first + each.count for each in ranges if each)))


def set_animated(context: bpy.types.Context, clip: StoredClip, part: MaskedPart, animated: bool) -> None:
    require_local(clip.id_data)
    if part.model is None:
        clip.held_mask = _with_bits(clip.held_mask, 1 << part.number, not animated)
        return
    if animated == is_animated(clip, part) or not clip.ranges:
        return
    stored = part.model.wolfmodel_part
    clip.animated_mask = _with_bits(clip.animated_mask, animated_bit(stored.motion), animated)
    length = clip.length
    found = range_in(clip, part.model) or add_range(clip, stored.place, 0, 1)
    found.first = _first_frame_for(clip, part.model) if animated else 0
    found.count = length if animated else 1
    found.is_held = not animated
    found.has_takes &= animated
    replay(context, clip.id_data)
