"""Porting an imported character to a stock skeleton of RTCW or Enemy Territory."""

from collections.abc import Sequence

import bpy
from mathutils import Matrix

from ..ffi.arguments import Floats
from ..ffi.editing import Import
from ..ffi.library import ModelError
from ..ffi.model import Model
from ..scene.characters import armature_in, current_parts, objects_of
from ..scene.sampling import Run, sampling
from ..stored.rig import axes_of, imported_bones
from ..stored.source import open_source
from ..stored.tags import is_tag_triangle
from ..transforms import as_matrix, as_transforms
from . import like_stock
from .bodies import at_rest, body_of
from .halves import fitted_halves
from .job import CharacterJob
from .mesh_copies import copy_meshes


def _usual_meshes(job: CharacterJob, character: bpy.types.Collection) -> list[bpy.types.Object]:
    meshes = []
    for part in current_parts(character).values():
        for item in objects_of(part):
            if item.type != "MESH" or not item.data.polygons or is_tag_triangle(item):
                continue
            if item.wolfmodel_is_concealed or part.wolfmodel_part.is_occasional:
                job.warnings.append(f"the game shows {item.name} only at times, so it was left out")
            else:
                meshes.append(item)
    if not meshes:
        raise ModelError(f"{character.name} has no mesh to port")
    return meshes


def _moves_to_t_pose(armature: bpy.types.Object, model: Model) -> Floats:
    """Returns a transform for each bone. One that the user added moves with its parent."""
    with Import(model, False, "T_POSE") as standing:
        pose = standing.pose()
    imported = imported_bones(armature.data)
    moves: dict[str, Matrix] = {}
    for (index, bone), axes in zip(imported.items(), axes_of(list(imported.values())), strict=True):
        rest = armature.matrix_world @ bone.matrix_local @ as_matrix(axes)
        moves[bone.name] = as_matrix(pose[index]) @ rest.inverted_safe()
    of_root = next(iter(moves.values()), Matrix())
    for bone in armature.data.bones:  # Parents come first.
        moves.setdefault(bone.name, moves[bone.parent.name] if bone.parent else of_root)
    return as_transforms([moves[bone.name] for bone in armature.data.bones])


def _warn_of_lost_frames(job: CharacterJob, meshes: Sequence[bpy.types.Object]) -> None:
    if any(item.data.shape_keys and item.wolfmodel.source for item in meshes):
        job.warnings.append("the new head is cut from the body, so its face does not move as the old one's did")


def _from_skeleton(
    job: CharacterJob, armature: bpy.types.Object, meshes: Sequence[bpy.types.Object]
) -> bpy.types.Collection:
    _warn_of_lost_frames(job, meshes)
    with sampling(job.context, meshes, own_timelines=True) as player:
        next(player.step([Run(range(1))]))  # A head is at rest in its first frame.
        with at_rest(job.context, [armature, *meshes]) as depsgraph:
            copies = copy_meshes(job, depsgraph, meshes)
            body = body_of(depsgraph, armature, meshes, job.warnings)
    with body, open_source(armature.wolfmodel.source) as source:
        if source:
            body.move_bones(_moves_to_t_pose(armature, source.model))
        return like_stock.build(job, copies, lambda _, goal: body.fitted_to(goal))


def port(job: CharacterJob, character: bpy.types.Collection) -> bpy.types.Collection:
    meshes = _usual_meshes(job, character)
    armature = next(filter(None, map(armature_in, current_parts(character).values())), None)
    ported = _from_skeleton(job, armature, meshes) if armature else fitted_halves(job, character, meshes)
    like_stock.hide(job, character.all_objects[:])
    return ported
