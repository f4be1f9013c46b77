"""A new character on a stock skeleton. It gets copies of the meshes, and what they were made from is hidden."""

from collections.abc import Callable, Iterable, Sequence

import bpy

from ..ffi.body import Body, WeightedMesh
from ..importer.rollback import without_leftovers
from ..scene.state import set_for_now
from ..transforms import transformed_points
from .bodies import at_rest, body_of
from .humanoid import meshes_of
from .job import CharacterJob
from .mesh_copies import MeshCopier, add_to_body
from .stock import Stock, import_stock, strip

# Given the stock character and its body, this returns each mesh on that body, in world space.
Shaper = Callable[[Stock, Body], list[WeightedMesh]]


def hide(job: CharacterJob, objects: Iterable[bpy.types.Object]) -> None:
    for item in objects:
        if item.visible_get():
            item.hide_set(True)
            job.undo.callback(item.hide_set, False)
        if item.is_editable:
            set_for_now(job.undo, item, "hide_render", True)


def _warn_of_shape_keys(job: CharacterJob, meshes: Sequence[bpy.types.Object]) -> None:
    for item in meshes:
        if item.data.shape_keys and not item.wolfmodel.source:
            job.warnings.append(
                f"a skeleton cannot play the shape keys of {item.name}, so it keeps the shape that it has now"
            )


def build(job: CharacterJob, meshes: Sequence[bpy.types.Object], shaper: Shaper) -> bpy.types.Collection:
    _warn_of_shape_keys(job, meshes)
    rigs = {item.find_armature() for item in meshes} - {None}
    with without_leftovers():
        with at_rest(job.context, [*meshes, *rigs]) as depsgraph:
            copier = MeshCopier(depsgraph)
            copies = [copier.copy(item) for item in meshes]
        stock = import_stock(job)
        with at_rest(job.context, [stock.armature, *stock.surfaces]) as depsgraph:
            goal = body_of(depsgraph, stock.armature, stock.surfaces)
        with goal:
            shapes = shaper(stock, goal)
        to_armature = stock.armature.matrix_world.inverted()
        strip(job, stock)
        for copy, (positions, weights) in zip(copies, shapes, strict=True):
            add_to_body(stock, copy, WeightedMesh(transformed_points(to_armature, positions), weights))
    hide(job, meshes)
    return stock.character


def from_rig(job: CharacterJob, armature: bpy.types.Object) -> bpy.types.Collection:
    meshes = meshes_of(job, armature)
    with at_rest(job.context, [armature, *meshes]) as depsgraph:
        body = body_of(depsgraph, armature, meshes, job.warnings)
    with body:
        character = build(job, meshes, lambda _, goal: body.fitted_to(goal))
    hide(job, [armature])
    return character
