"""A new character from meshes with no rig, which lie over the stock body in its T pose and take its weights."""

from collections.abc import Sequence

import bpy
import numpy as np
from mathutils import Matrix, Vector

from ..ffi.arguments import Floats
from ..ffi.body import Body, WeightedMesh
from ..ffi.library import ModelError
from ..scene.characters import all_parts, armature_in
from ..transforms import transformed_points
from . import like_stock
from .bodies import at_rest, world_positions
from .job import CharacterJob
from .mesh_copies import copy_meshes
from .stock import Stock

_FAR = 8  # This is in game units.
_FAR_SHARE = 0.05
_SIZE_LEEWAY = 1.7
_REMEDY = "import that character with Rest Pose set to T Pose, and place the mesh over its body"


def is_bare(item: bpy.types.Object) -> bool:
    """True for a mesh that no bone moves, and that is no surface of an imported model."""
    source = item.wolfmodel.source
    is_imported = source and any(home.wolfmodel.source == source for home in item.users_collection)
    if item.type != "MESH" or is_imported or (item.find_armature() and item.vertex_groups):
        return False
    above = item
    while above and above.parent_type != "BONE":
        above = above.parent
    return above is None


def bare_meshes(job: CharacterJob, active: bpy.types.Object) -> list[bpy.types.Object]:
    chosen = (active, *job.context.selected_objects)
    below = (child for item in chosen for child in item.children_recursive if child.visible_get())
    return [item for item in dict.fromkeys((*chosen, *below)) if is_bare(item) and item.data.polygons]


def _character_under(scene: bpy.types.Scene, centre: Vector) -> bpy.types.Collection | None:
    """Returns the imported character that the meshes were modelled over, unless the world's origin is nearer."""
    nearest = None
    least = centre.length + 1
    for character in scene.collection.children_recursive:
        stored = character.wolfmodel_figure
        if stored.origin and not stored.new_name and any(map(armature_in, all_parts(character))):
            distance = (stored.origin.matrix_world.translation - centre).length
            if distance < least:
                nearest, least = character, distance
    return nearest


def _require_size(job: CharacterJob, name: str, points: Floats, goal: Body) -> None:
    height = np.ptp(points[:, 2])
    wanted = np.ptp(np.concatenate([goal.mesh(number).positions[:, 2] for number in range(goal.mesh_count)]))
    if not wanted / _SIZE_LEEWAY < height < wanted * _SIZE_LEEWAY:
        raise ModelError(f"{name} has no rig and is {height:.3g} units tall, but {job.like} is {wanted:.3g}; {_REMEDY}")


def _covers(job: CharacterJob, name: str, meshes: Sequence[Floats], goal: Body) -> list[WeightedMesh]:
    _require_size(job, name, np.concatenate(meshes), goal)
    covers = [goal.cover(positions) for positions in meshes]
    distances = np.concatenate([each for _, each in covers])
    if np.median(distances) > _FAR:
        raise ModelError(f"{name} has no rig, and does not lie over the body of {job.like}; {_REMEDY}")
    if np.mean(distances > _FAR) > _FAR_SHARE:
        job.warnings.append(
            f"parts of {name} are up to {distances.max():.0f} units from the stock body, so check their weights; the "
            "mesh should face +X, with its arms along Y"
        )
    return [mesh for mesh, _ in covers]


def from_bare_meshes(job: CharacterJob, meshes: Sequence[bpy.types.Object]) -> bpy.types.Collection:
    name = meshes[0].name
    with at_rest(job.context, meshes) as depsgraph:
        placed = [world_positions(item.evaluated_get(depsgraph)) for item in meshes]
        copies = copy_meshes(job, depsgraph, meshes)
    under = _character_under(job.context.scene, Vector(np.concatenate(placed).mean(axis=0)))
    from_world = under.wolfmodel_figure.origin.matrix_world.inverted_safe() if under else Matrix()

    def shaper(stock: Stock, goal: Body) -> list[WeightedMesh]:
        to_stock = stock.character.wolfmodel_figure.origin.matrix_world @ from_world
        return _covers(job, name, [transformed_points(to_stock, positions) for positions in placed], goal)

    character = like_stock.build(job, copies, shaper)
    like_stock.hide(job, [*meshes, *(under.all_objects if under else ())])
    return character
