"""Filling the clip table of a new character or weapon, in a way that a failure takes back."""

import bpy

from ..scene.actions import owners_in
from ..scene.characters import objects_of
from ..scene.clip_sources import Source
from ..scene.clip_table import fill_clips
from .job import CharacterJob


def _shorten(items: bpy.types.bpy_prop_collection, count: int) -> None:
    while len(items) > count:
        items.remove(count)


def _forget_takes(owner: bpy.types.ID, take_count: int, tracks: set[bpy.types.NlaTrack]) -> None:
    _shorten(owner.wolfmodel_animation.takes, take_count)
    for track in _tracks_of(owner) - tracks:
        owner.animation_data.nla_tracks.remove(track)


def _tracks_of(owner: bpy.types.ID) -> set[bpy.types.NlaTrack]:
    return set(owner.animation_data.nla_tracks if owner.animation_data else ())


def add_clips(
    job: CharacterJob, character: bpy.types.Collection, part: bpy.types.Collection, kind: str = ""
) -> Source | None:
    """`kind` and the result are those of `fill_clips`."""
    for owner in {*objects_of(part), *owners_in(objects_of(part))}:
        job.undo.callback(_forget_takes, owner, len(owner.wolfmodel_animation.takes), _tracks_of(owner))
        if owner.animation_data is None:
            job.undo.callback(owner.animation_data_clear)
    clips = character.wolfmodel_figure.clips
    job.undo.callback(_shorten, clips, len(clips))
    return fill_clips(job.context.scene, character, part, job.engine, kind, job.warnings)
