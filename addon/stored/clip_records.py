"""Giving a clip that was added again what the game's list said about it."""

from typing import Any

import bpy

from ..ffi.clips import clip_named

COLUMNS = ("fps", "loop", "move_speed", "blend", "priority", "animated_mask", "hidden_mask")


def add_range(clip: Any, place: str, first: int, count: int) -> Any:
    added = clip.ranges.add()
    added.place = place
    added.first = first
    added.count = count
    return added


def _add_other_parts(clip: Any, old: Any) -> None:
    """The other parts keep their old frames if the clip starts where it did. Otherwise they share its new ones."""
    place = clip.ranges[0].place
    first = clip.ranges[0].first
    count = clip.ranges[0].count
    starts_as_before = any(each.place == place and each.first == first for each in old.ranges)
    for each in old.ranges:
        if each.place == place:
            continue
        if each.is_held:
            add_range(clip, each.place, 0, 1).is_held = True
        else:
            add_range(clip, each.place, each.first if starts_as_before else first, count)


def take_over(clip: Any, old: Any) -> None:
    """Makes a clip that was just added stand for an old one. Columns that the user has already set are kept."""
    for name in COLUMNS:
        if getattr(clip, name) == (clip.added_fps if name == "fps" else 0):
            setattr(clip, name, getattr(old, name))
    if old.source:  # The clip table made it, perhaps of one held frame.
        clip.source = clip.name
        clip.loop = clip.length if old.loop else 0
    clip.added_fps = 0
    clip.record = old.record
    clip.row = old.row
    clip.mdx = old.mdx
    if any(each.place == clip.ranges[0].place for each in old.ranges):
        clip.group = old.group
        _add_other_parts(clip, old)
    for place in old.hidden_places:
        clip.hidden_places.add().name = place.name


def on_rename(clip: Any, _context: bpy.types.Context) -> None:
    """A new clip that gets the name of an imported clip which was removed takes that clip's place in the list."""
    if not clip.added_fps:
        return
    stored = clip.id_data.wolfmodel_figure
    in_use = {each.record for each in stored.clips}
    removed = [each for each in stored.imported_clips if each.record not in in_use]
    found = clip_named([each.name for each in removed], clip.name)
    if found is not None:
        take_over(clip, removed[found])
