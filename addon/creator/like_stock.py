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
from .mesh_copies import MeshCopy, add_to_body, copy_meshes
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


def build(job: CharacterJob, copies: Sequence[MeshCopy], shaper: Shaper) -> bpy.types.Collection:
    with without_leftovers():
        stock = import_stock(job)
        with at_rest(job.context, [stock.armature, *stock.surfaces]) as depsgraph:
            goal = body_of(depsgraph, stock.armature, stock.surfaces)
        with goal:
            shapes = shaper(stock, goal)
        to_armature = stock.armature.matrix_world.inverted()
        strip(job, stock)
        for copy, (positions, weights) in zip(copies, shapes, strict=True):
            add_to_body(stock, copy, WeightedMesh(transformed_points(to_armature, positions), weights))
    return stock.character


def from_rig(job: CharacterJob, armature: bpy.types.Object) -> bpy.types.Collection:
    meshes = meshes_of(job, armature)
    with at_rest(job.context, [armature, *meshes]) as depsgraph:
        copies = copy_meshes(job, depsgraph, meshes)
        body = body_of(depsgraph, armature, meshes, job.warnings)
    with body:
        character = build(job, copies, lambda _, goal: body.fitted_to(goal))
    hide(job, [armature, *meshes])
    return character
