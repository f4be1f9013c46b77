"""Warnings about scenes that will not export as the user probably expects."""

from collections.abc import Sequence

import bpy
import numpy as np

from ..compat import curves_for, is_same_take
from ..scene.actions import (
    active_take,
    clip_tracks,
    edited_splits,
    name_of,
    owners_in,
    shown_action,
    timeline_of,
    users_take,
)
from ..scene.characters import character_of, current_parts, deleted_parts, objects_of, tag_of
from ..scene.curves import keys_of
from ..scene.sampling import rigs_of
from ..stored.names import is_tag, name_in_file
from ..stored.rig import rolled_since
from ..stored.tags import is_named_as_tag, is_surface
from .job import ExportJob
from .objects import NOT_POLYGONS, tag_names


def warn_of_keys_outside(job: ExportJob, frames: range) -> None:
    for item in job.objects:
        parent = item.parent if item.parent and not is_tag(item.parent) else None
        for owner in filter(None, (item, parent, getattr(item.data, "shape_keys", None))):
            take = active_take(owner)
            if take and take.action.curve_frame_range[1] > frames[-1]:
                name = owner.name if isinstance(owner, bpy.types.Object) else item.name
                job.warn(
                    f"{name} has keys after frame {frames[-1]}, where the model's range ends; to export them, "
                    "widen the model's range in the wolfmodel panel, or choose Frames when exporting"
                )
                return


def warn_of_rolls(job: ExportJob, armature: bpy.types.Object) -> None:
    """Keys are relative to a bone's own axes, and Blender does not correct them when those axes turn."""
    take = active_take(armature)
    if take is None or not (take.action == armature.wolfmodel_own_action or take.action.wolfmodel.source):
        return
    if bones := rolled_since(take.action, armature.data):
        named = f'bone "{bones[0].name}"' + (f", like {len(bones) - 1} more," if bones[1:] else "")
        job.warn(
            f'{named} was rolled after the action "{take.action.name}" was imported, which twists its motion and turns '
            "its tags; undo the roll, or import the animation again as an MDX"
        )


def edited_split_warning(action: bpy.types.Action) -> str:
    return f'the edits to the split action "{action.name}" were not written; Export Clips writes those'


def _playing_clip(owner: bpy.types.ID) -> bpy.types.Action | None:
    """Returns the action that the viewport shows in place of the user's, because a clip plays or its track is solo."""
    take = users_take(owner)
    if owner.animation_data and take and is_same_take(take, timeline_of(owner)):
        for track in clip_tracks(owner):
            if track.is_solo:
                return track.strips[0].action
    return shown_action(owner)


def warn_of_clips_left_out(job: ExportJob) -> None:
    """This is for an export of the whole timeline. Call it before sampling, while the clips still play."""
    for owner in owners_in(job.objects):
        written = users_take(owner)
        edited = [action for action in edited_splits(owner) if not (written and written.action == action)]
        for action in edited:
            job.warn(edited_split_warning(action))
        playing = _playing_clip(owner)
        if playing and playing not in edited:
            job.warn(
                f'the action "{playing.name}" is playing, but the whole timeline was written; Export Clips writes clips'
            )


def warn_of_merged_parts(job: ExportJob, model: bpy.types.Collection | None) -> None:
    objects = set(job.objects)
    character = character_of(model) if model else None
    parts = current_parts(character).values() if character else ()
    names = [part.name for part in parts if not objects.isdisjoint(objects_of(part))]
    if len(names) > 1:
        job.warn(
            f"the parts {', '.join(names)} were merged into one model, and the game needs a file for each; make one "
            "part's collection active, or use Export Mod"
        )


def _possible_carriers(part: bpy.types.Collection) -> list[bpy.types.Collection]:
    """Returns the part that was imported with the stored tag or, if that is not known, all the other parts."""
    character = character_of(part)
    others = [each for each in current_parts(character).values() if each != part]
    tag = part.wolfmodel_part.tag
    if tag and tag.wolfmodel.source:
        return [each for each in others if each.wolfmodel.source == tag.wolfmodel.source]
    return [] if deleted_parts(character) else others  # For a deleted part, the game uses its own, with its tags.


def warn_of_wrong_tag(job: ExportJob, part: bpy.types.Collection | None) -> None:
    """The game puts a part on the tag of a fixed name, whatever the scene does."""
    if part is None or part == character_of(part) or not part.wolfmodel_part.tag_name:
        return
    name = part.wolfmodel_part.tag_name
    tag = tag_of(part)
    carriers = list(filter(objects_of, _possible_carriers(part)))
    if tag and name_in_file(tag) != name:
        job.warn(f"the game puts {part.name} on {name}, but here it is on {tag.name}; attach it to a tag of that name")
    elif carriers and not any(name in tag_names(objects_of(each)) for each in carriers):
        owner = carriers[0].name if len(carriers) == 1 else "the character"
        job.warn(f"the game puts {part.name} on {name}, but {owner} no longer has that tag; put it back")


def _has_changing_size(tag: bpy.types.Object) -> bool:
    curves = (curve for curve in curves_for(tag, active_take(tag)) if curve.data_path == "scale")
    return any(len(np.unique(np.abs(keys_of(curve)[:, 1]).round(3))) > 1 for curve in curves)


def _warn_of_stray_armature(job: ExportJob) -> None:
    """A part's clips, and its further MDX files, are found through the armature in its own collection."""
    part = job.model
    if part is None or not (part.wolfmodel_part.place and part.wolfmodel.source):
        return
    for rig in rigs_of(job.objects):
        if rig.wolfmodel.source == part.wolfmodel.source and rig not in objects_of(part):
            job.warn(f"the armature {rig.name} is no longer in {part.name}, and does not play its clips; move it back")


def _warn_of_stray_meshes(job: ExportJob) -> None:
    """The game bends a mesh only with the bones of its own part."""
    part = job.model
    if part is None or not part.wolfmodel_part.place:
        return
    for item in job.objects:
        rig = item.find_armature()
        source = item.wolfmodel.source
        if rig and source and source == rig.wolfmodel.source != part.wolfmodel.source and rig not in objects_of(part):
            job.warn(
                f"{item.name} follows {rig.name} of another part, which the game cannot do; move it back into the "
                "collection of that armature"
            )


def _unseen_warning(item: bpy.types.Object, model: bpy.types.Collection | None) -> str:
    """Linking a character brings all of its parts, but only those inside its collection come into the scene."""
    if model and model.wolfmodel_part.place and not item.users_scene:
        return (
            f"{item.name} is not in the scene, but was exported, since {model.name} is still a part; to see it, put "
            f"the collection {model.name} inside {character_of(model).name}, in the .blend that the character is from"
        )
    return f"{item.name} is hidden, but was exported with its collection; to leave it out, move it elsewhere"


def warn_of_objects(job: ExportJob) -> None:
    _warn_of_stray_armature(job)
    _warn_of_stray_meshes(job)
    for item in job.objects:
        if item.type in NOT_POLYGONS and not item.modifiers:
            job.warn(f"{item.name} is not made of polygons, and was left out; convert it to a mesh")
        elif is_tag(item) and _has_changing_size(item) and item.children:
            job.warn(f"{item.name} changes its size, which the game ignores; key the scale of the model on it instead")
        elif is_named_as_tag(item) and is_surface(item):
            job.warn(f"{item.name} is not one triangle, so it was written as a surface; for a tag, use an empty")
        elif is_surface(item) and not (item.visible_get() or item.wolfmodel_is_concealed):
            job.warn(_unseen_warning(item, job.model))


def warn_of_unkeyed_changes(job: ExportJob, owners: Sequence[bpy.types.ID]) -> None:
    if owners:
        job.warn(
            f"a move or pose of {', '.join(map(name_of, owners))} was not keyed, so the keys were written in its "
            "place; key it or, to move or scale a whole animated model, parent it to an empty and move that"
        )
