"""A new character that keeps its own skeleton and actions."""

from pathlib import PurePosixPath

import bpy

from ..ffi.library import ModelError
from ..ffi.players import player_files, player_sections
from ..scene.actions import active_take
from ..scene.characters import add_part, set_tag
from ..scene.clip_lists import keep_lists
from ..scene.game_folders import open_game
from ..scene.humanoids import humanoid_of, skeleton_of
from ..scene.one_rig import standing_clip
from ..scene.origins import add_character
from ..scene.playing import find_clip, play
from ..stored.properties import DATA_VERSION
from .clips import add_clips
from .humanoid import find_humanoid, place
from .job import CharacterJob
from .player_tags import add_player_tags
from .stock import has_skeletons


def _take_after_player(job: CharacterJob, character: bpy.types.Collection) -> None:
    """A Quake 3 player has no skeleton to take. It gives the lines at the top of its list, and its voice."""
    file = job.like if PurePosixPath(job.like).suffix else str(PurePosixPath(job.like, "lower.md3"))
    with open_game(file, job.game_dir, job.warnings) as game:
        assembly = game.assemble(game.opened_path)
        if assembly.clip_list_kind != "animation.cfg":
            raise ModelError(f"{job.like} is not a Quake 3 player; choose a player's lower.md3, or leave Like blank")
        keep_lists(character, game, assembly, [], [])
    job.warnings.append(
        f"{assembly.name} has no skeleton, like every Quake 3 player, so it gives only its voice and footsteps, and "
        "the clips are the rig's own"
    )


def empty_character(job: CharacterJob) -> tuple[bpy.types.Collection, bpy.types.Collection]:
    """Returns the character, and the part that is to hold the whole rig."""
    files = player_files(job.engine, job.name)
    character = add_character(job.context.scene, job.name)
    stored = character.wolfmodel_figure
    stored.version = DATA_VERSION
    stored.one_rig_engine = job.engine
    stored.game_dir = job.game_dir
    stored.path = files.path
    part = bpy.data.collections.new(f"{job.name} rig")
    character.children.link(part)
    part.wolfmodel.version = DATA_VERSION
    part.wolfmodel_part.role = "body"
    part.wolfmodel_part.place = "body  0"
    part.wolfmodel_part.path = part.wolfmodel_part.imported_path = files.models[0].path
    part.wolfmodel_part.skin_path = files.models[0].skin
    set_tag(part, stored.origin)
    add_part(character, part)
    if job.like:
        _take_after_player(job, character)
    return character, part


def _set_torso_weights(armature: bpy.types.Object) -> None:
    """The usual defaults go by the bones' names, and the roles say more. What is set already stays."""
    bones = armature.data.bones
    humanoid = humanoid_of(armature)
    _, weights = player_sections(skeleton_of(armature), humanoid)
    for bone, weight in zip(bones, weights, strict=True):
        if not bone.wolfmodel.has_torso_weight:
            bone.wolfmodel_torso_weight = weight
    if not any(bone.wolfmodel.is_torso_parent for bone in bones):
        spine = (name for name in humanoid.chains.get("spine", ()) if bones[name].wolfmodel.torso_weight > 0)
        bones[next(spine, humanoid.bone("hips"))].wolfmodel.is_torso_parent = True


def finish_character(
    job: CharacterJob, character: bpy.types.Collection, part: bpy.types.Collection, armature: bpy.types.Object
) -> None:
    """Call this once the character has its clips."""
    add_player_tags(job, character, part, armature)
    if has_skeletons(job.engine):
        _set_torso_weights(armature)
    play(job.context, character, find_clip(character, standing_clip(character).name))


def _rewind(job: CharacterJob, armature: bpy.types.Object) -> None:
    """An action may carry the armature object itself away from where the figure stands."""
    scene = job.context.scene
    if take := active_take(armature):
        job.undo.callback(scene.frame_set, scene.frame_current, subframe=scene.frame_subframe)
        scene.frame_set(round(take.action.frame_range[0]))


def build(job: CharacterJob, armature: bpy.types.Object) -> bpy.types.Collection:
    _rewind(job, armature)
    humanoid = find_humanoid(job, armature)
    character, part = empty_character(job)
    place(job, humanoid, part, character.wolfmodel_figure.origin)
    add_clips(job, character, part)
    finish_character(job, character, part, armature)
    return character
