"""Giving a new weapon its clips."""

from collections.abc import Collection

import bpy

from ..scene.actions import owners_in
from ..scene.characters import longest_frames, objects_of
from ..scene.clip_table import fill_clips
from ..scene.rig_parts import hold_unkeyed_pieces, rig_of
from .job import CharacterJob


def _forget_takes(owner: bpy.types.ID, kept_count: int) -> None:
    takes = owner.wolfmodel_animation.takes
    while len(takes) > kept_count:
        takes.remove(kept_count)


def add_clips(job: CharacterJob, weapon: bpy.types.Collection, looping: Collection[str]) -> None:
    """`looping` names the clips that the replaced weapon repeats, as an automatic one does while it fires."""
    rig = rig_of(weapon)
    for owner in {*objects_of(rig), *owners_in(objects_of(rig))}:
        job.undo.callback(_forget_takes, owner, len(owner.wolfmodel_animation.takes))
    fill_clips(job.context.scene, weapon, rig, job.engine, "weapon.cfg", job.warnings)
    for clip in weapon.wolfmodel_figure.clips:
        if clip.name in looping:
            clip.loop = len(longest_frames(clip, weapon))
    hold_unkeyed_pieces(weapon)
    weapon.wolfmodel_figure.active_clip = 0
