"""Giving a rig the tags that the game needs of a player."""

from dataclasses import replace

import bpy
import numpy as np
from mathutils import Matrix

from ..exporter.objects import tag_names
from ..ffi.players import player_tags
from ..scene.characters import objects_of
from ..scene.humanoids import humanoid_of, skeleton_of
from ..scene.one_rig import run_of, standing_clip
from ..scene.sampling import Run, sampling
from ..scene.state import set_for_now
from ..stored.names import remember_name
from .job import CharacterJob

_TAG_SIZE = 4  # This is in game units.
_ON_THE_LEGS = {"tag_torso"}


def _bones_in(job: CharacterJob, armature: bpy.types.Object, origin: bpy.types.Object, run: Run) -> dict[str, Matrix]:
    """Returns each bone in the model's space, in the run's first frame."""
    objects = [armature, *(owner for owner in run.takes if isinstance(owner, bpy.types.Object))]
    takes = {owner: take for owner, take in run.takes.items() if owner in objects}
    with sampling(job.context, objects, own_timelines=True) as player:
        next(player.step([Run(run.frames[:1], takes)]))
        posed = armature.evaluated_get(job.context.evaluated_depsgraph_get())
        to_model = origin.matrix_world.inverted() @ posed.matrix_world
        return {bone.name: to_model @ bone.matrix for bone in posed.pose.bones}


def _add_tag(
    part: bpy.types.Collection, name: str, armature: bpy.types.Object, bone: str, above: Matrix
) -> bpy.types.Object:
    """`above` is where the bone's tail is. With that taken away, the tag's own values are in model space."""
    tag = bpy.data.objects.new(name, None)
    tag.empty_display_type = "ARROWS"
    tag.empty_display_size = _TAG_SIZE
    remember_name(tag, name)
    part.objects.link(tag)
    tag.parent = armature
    tag.parent_type = "BONE"
    tag.parent_bone = bone
    tag.matrix_parent_inverse = above.inverted_safe()
    return tag


def add_player_tags(
    job: CharacterJob, character: bpy.types.Collection, part: bpy.types.Collection, armature: bpy.types.Object
) -> None:
    """A tag points forward as the player stands with its weapon ready. One that the rig has already is kept."""
    set_for_now(job.undo, armature.data, "pose_position", "POSE")
    skeleton = skeleton_of(armature)
    humanoid = humanoid_of(armature)
    present = {name.lower() for name in tag_names(objects_of(part))}
    for aiming in (False, True):
        run = run_of(standing_clip(character, aiming=aiming), part)
        poses = _bones_in(job, armature, character.wolfmodel_figure.origin, run)
        tails = {bone.name: poses[bone.name] @ Matrix.Translation((0, bone.length, 0)) for bone in armature.data.bones}
        ends = np.array([(poses[name].translation, tails[name].translation) for name in skeleton.names], np.float32)
        for wanted in player_tags(job.engine, replace(skeleton, ends=ends), humanoid):
            if wanted.name not in present and aiming != (wanted.name in _ON_THE_LEGS):
                _add_tag(part, wanted.name, armature, wanted.bone, tails[wanted.bone]).location = wanted.origin
