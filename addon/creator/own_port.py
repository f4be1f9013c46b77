"""Porting an imported character with its own skeleton and clips. It gets copies, and the original is hidden."""

from collections.abc import Iterator
from dataclasses import replace

import bpy
from mathutils import Matrix

from ..compat import curves_for
from ..exporter.skeletal_weights import carrying_bone
from ..ffi.library import ModelError
from ..ffi.players import FLOOR
from ..scene.characters import armature_in, current_parts, frames_of, objects_of
from ..scene.clip_sources import Source
from ..scene.humanoids import humanoid_of
from ..scene.one_rig import has_own_clips, standing_clip
from ..scene.playing import stop
from ..scene.sampling import Run, sampling
from ..stored.clip_records import add_range
from ..stored.names import is_tag, name_in_file, remember_name
from .clips import add_clips
from .humanoid import find_humanoid
from .job import CharacterJob
from .like_stock import hide
from .own_skeleton import empty_character, finish_character
from .stock import has_skeletons

# The torso's tag is made anew, since a skeleton does not turn about it, and so it may be anywhere.
_TAGS_OF_QUAKE = {"tag_head", "tag_weapon"}


def _is_kept(job: CharacterJob, item: bpy.types.Object) -> bool:
    if is_tag(item):
        return has_skeletons(job.engine) or name_in_file(item).lower() in _TAGS_OF_QUAKE
    if item.wolfmodel_is_concealed:
        job.warnings.append(f"{item.name} was left out, as the old game showed it only at times")
    return not item.wolfmodel_is_concealed


def _copy_body(job: CharacterJob, body: bpy.types.Collection, part: bpy.types.Collection) -> bpy.types.Object:
    """Returns the copy of the armature."""
    copies = {item: item.copy() for item in objects_of(body) if _is_kept(job, item)}
    for item, copy in copies.items():
        part.objects.link(copy)
        remember_name(copy, name_in_file(item))
        if item.data:
            copy.data = item.data.copy()
        copy.parent = copies.get(item.parent, part.wolfmodel_part.tag)
        copy.parent_type = item.parent_type if item.parent in copies else "OBJECT"
        copy.matrix_parent_inverse = item.matrix_parent_inverse
        for modifier in copy.modifiers:
            if modifier.type == "ARMATURE":
                modifier.object = copies.get(modifier.object, modifier.object)
    return copies[armature_in(body)]


def _copy_as_pieces(
    job: CharacterJob, old: bpy.types.Collection, old_armature: bpy.types.Object, armature: bpy.types.Object
) -> Iterator[bpy.types.Object]:
    """The head and each accessory become rigid pieces on the bones that carry them."""
    meshes = [item for item in objects_of(old) if item.type == "MESH" and _is_kept(job, item)]
    frame = old.wolfmodel_part.rest_frame
    with sampling(job.context, [old_armature, *objects_of(old)], own_timelines=True) as player:
        next(player.step([Run(range(frame, frame + 1))]))
        depsgraph = job.context.evaluated_depsgraph_get()
        posed = old_armature.evaluated_get(depsgraph)
        for item in meshes:
            evaluated = item.evaluated_get(depsgraph)
            piece = bpy.data.objects.new(item.name, bpy.data.meshes.new_from_object(evaluated))
            remember_name(piece, name_in_file(item))
            bone = posed.pose.bones[carrying_bone(item, old_armature) or 0]
            tail = posed.matrix_world @ bone.matrix @ Matrix.Translation((0, bone.bone.length, 0))
            piece.parent = armature
            piece.parent_type = "BONE"
            piece.parent_bone = bone.name
            piece.matrix_parent_inverse = tail.inverted_safe() @ evaluated.matrix_world
            yield piece


def _keep_clips(old: bpy.types.Collection, body: bpy.types.Collection, new: bpy.types.Collection, place: str) -> None:
    stored = old.wolfmodel_figure
    for clip in stored.source_clips if has_own_clips(old) else stored.clips:
        if (frames := frames_of(clip, body)) and clip.name not in new.wolfmodel_figure.source_clips:
            kept = new.wolfmodel_figure.source_clips.add()
            for name in ("name", "fps", "track", "is_reversed"):
                setattr(kept, name, getattr(clip, name))
            add_range(kept, place, min(frames), len(frames)).has_takes = bool(clip.track)


def _to_game(job: CharacterJob, armature: bpy.types.Object) -> Matrix:
    job.context.view_layer.update()
    return find_humanoid(replace(job, warnings=[]), armature).to_game


def _stand_on_floor(job: CharacterJob, armature: bpy.types.Object, at_rest: Source) -> None:
    """An imported rest pose is upright, but need not be where the clips are."""
    hips = armature.data.bones[humanoid_of(armature).bone("hips")]
    root = (hips, *hips.parent_recursive)[-1]
    rest = armature.matrix_world @ root.matrix_local
    shift = (_to_game(job, armature) @ rest).translation - rest.translation
    shift = rest.to_3x3().inverted() @ shift
    for curve in curves_for(armature, at_rest.takes[armature]):
        if curve.data_path == armature.pose.bones[root.name].path_from_id("location"):
            curve.keyframe_points[0].co.y += shift[curve.array_index]
            curve.update()


def _resize(job: CharacterJob, armature: bpy.types.Object) -> None:
    """The clips stand on the floor already, so only the height changes."""
    scale = _to_game(job, armature).median_scale
    about_floor = Matrix.Translation((0, 0, FLOOR)) @ Matrix.Scale(scale, 4) @ Matrix.Translation((0, 0, -FLOOR))
    armature.matrix_parent_inverse = about_floor @ armature.matrix_parent_inverse
    job.context.view_layer.update()


def build(job: CharacterJob, old: bpy.types.Collection) -> bpy.types.Collection:
    body, *others = current_parts(old).values()
    old_armature = armature_in(body)
    if old_armature is None:
        raise ModelError(f"{old.name} has no skeleton to keep; set Like to a character of RTCW or Enemy Territory")
    humanoid_of(old_armature)
    character, part = empty_character(job)
    stop(job.context, old)
    armature = _copy_body(job, body, part)
    for other in (each for each in others if not each.wolfmodel_part.is_occasional):
        for piece in list(_copy_as_pieces(job, other, old_armature, armature)):
            part.objects.link(piece)
            if other.wolfmodel_part.role == "head":
                armature.data.bones[piece.parent_bone].wolfmodel_section = "HEAD"
        if other.wolfmodel_part.role == "head" and any(each.data.shape_keys for each in objects_of(other) if each.data):
            job.warnings.append("the head has one frame now, so its mouth does not move")
    if has_skeletons(job.engine) != has_skeletons(old.wolfmodel_figure.one_rig_engine or "et"):
        _resize(job, armature)
    _keep_clips(old, body, character, part.wolfmodel_part.place)
    if at_rest := add_clips(job, character, part):
        _stand_on_floor(job, armature, at_rest)
    if standing_clip(character, aiming=True).is_stand_in:  # The old tag was not made for this pose.
        bpy.data.batch_remove([item for item in objects_of(part) if name_in_file(item) == "tag_weapon"])
    finish_character(job, character, part, armature)
    hide(job, list(old.all_objects))
    return character
