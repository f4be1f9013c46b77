"""Naming whatever is in a character and does not reach its files."""

from collections.abc import Collection, Iterator, Sequence

import bpy

from ..scene.actions import (
    clip_actions,
    displaced_timeline,
    name_of,
    owners_in,
    timeline_of,
    users_take,
)
from ..scene.characters import all_parts, character_of, deleted_parts, objects_of
from ..scene.models import model_of
from ..scene.sampling import Run
from ..stored.names import is_tag

_SHAPES = {"MESH", "CURVE", "SURFACE", "FONT", "META"}


def _is_exportable(item: bpy.types.Object) -> bool:
    return bool(item.type in _SHAPES or item.is_instancer or is_tag(item))


def _hangs_from(item: bpy.types.Object, members: Collection[bpy.types.Object]) -> bool:
    while item := item.parent:
        if item in members:
            return True
    return False


def objects_left_out(scene: bpy.types.Scene, character: bpy.types.Collection) -> Iterator[str]:
    """Yields a warning for each deleted part, and for what goes with the character but is in none of its parts."""
    for path in deleted_parts(character):
        yield f"the collection of {path} was deleted, so that part was left out; the game will go on using its own"
    parts = all_parts(character)
    members = {item for part in parts for item in objects_of(part)} | {character.wolfmodel_figure.origin}
    sources = {part.wolfmodel.source for part in parts} - {None}
    nested = set(character.all_objects)
    for item in filter(_is_exportable, scene.objects):
        if item in members:
            continue
        is_attached = _hangs_from(item, members) or item.find_armature() in members - {None}
        if not (is_attached or item in nested or item.wolfmodel.source in sources):
            continue
        model = model_of([item])
        if model is None:
            yield f"{item.name} is in no part, and was left out; move it into the collection of a part"
        elif is_attached:
            yield f"{character_of(model).name} is attached but is not one of the parts; export it on its own"
        elif item in nested:
            yield f"{model.name} is not one of the parts, and was left out; move its objects into a part's collection"


def _users_tracks(owner: bpy.types.ID) -> list[bpy.types.NlaTrack]:
    """Returns the NLA tracks that play something other than the timeline and the clips."""
    known = {None, owner.wolfmodel_animation.timeline.action, *clip_actions(owner)}
    tracks = (track for track in owner.animation_data.nla_tracks if not track.mute)
    return [track for track in tracks if any(strip.action not in known or strip.strips for strip in track.strips)]


def _without_active_action(owner: bpy.types.ID) -> Iterator[str]:
    """A timeline that was pushed down is sampled with the user's other NLA tracks, as the viewport shows it."""
    tracks = _users_tracks(owner) if owner.animation_data else []
    if timeline := timeline_of(owner):
        for track in tracks:
            yield (
                f'the NLA track "{track.name}" of {name_of(owner)} was mixed into the frames of '
                f'"{timeline.action.name}"; to leave it out, mute it'
            )
    elif owner.wolfmodel_animation.timeline.is_set and not tracks:
        yield (
            f"the action of {name_of(owner)} was deleted, so it now stands still in every clip that has no action of "
            "its own; undo that, or make another action active"
        )


def replaced_actions(part: bpy.types.Collection) -> Iterator[str]:
    """Yields a warning for each owner whose timeline is gone, or is written although the viewport shows another."""
    for owner in owners_in(objects_of(part)):
        timeline = displaced_timeline(owner)
        active = users_take(owner)
        if timeline is None:
            if active is None:
                yield from _without_active_action(owner)
            continue
        remedy = f'delete "{timeline.action.name}" in the Outliner'
        if active is None:
            yield (
                f'the action "{timeline.action.name}" is not active on {name_of(owner)}, but holds its frames, and was '
                f"written; to leave it out, {remedy}"
            )
        elif all(stored.action != active.action for stored in owner.wolfmodel_animation.takes):
            yield (
                f'the action "{active.action.name}" belongs to no game path or clip, and was not written; add it as a '
                f"clip or, to put it in the place of the part's own action, {remedy}"
            )


def keys_left_out(part: bpy.types.Collection, frames: range, runs: Sequence[Run]) -> Iterator[str]:
    """Yields a warning if a timeline has keys after the model's own `frames`, and after every clip on it."""
    last = max(max(each) for each in (frames, *(run.frames for run in runs if not run.takes)) if each)
    for owner in owners_in(objects_of(part)):
        timeline = timeline_of(owner)
        if timeline and timeline.action.curve_frame_range[1] > last:
            yield (
                f"{name_of(owner)} has keys after frame {last}, where the model's range and its clips end; to export "
                "them, add them as a clip"
            )
            return
