"""The first step of New Character: finding a rigged humanoid's meshes, and its scale, facing and floor."""

from collections.abc import Iterable
from dataclasses import dataclass

import bpy
from mathutils import Matrix

from ..ffi.humanoid import Humanoid as Match
from ..ffi.library import ModelError
from ..scene.humanoids import humanoid_of
from ..scene.state import set_for_now
from ..stored.tags import is_tag_triangle
from ..transforms import as_matrix
from .bodies import at_rest, body_of
from .job import CharacterJob


@dataclass(frozen=True)
class Humanoid:
    armature: bpy.types.Object
    meshes: list[bpy.types.Object]  # These are the skinned meshes, and the rigid pieces on bones.
    match: Match
    to_game: Matrix  # It takes the rest pose from the world to the floor, facing +X, at a player's height.


def armature_of(item: bpy.types.Object) -> bpy.types.Object | None:
    """Returns the armature that the object is, is moved by, or is the parent empty of."""
    if item.type == "ARMATURE":
        return item
    if deforming := item.find_armature():
        return deforming
    above = item.parent
    while above and above.type != "ARMATURE":
        above = above.parent
    below = [child for child in item.children_recursive if child.type == "ARMATURE"]
    return above or (below[0] if len(below) == 1 else None)


def _follows_by_constraint(item: bpy.types.Object, armature: bpy.types.Object) -> bool:
    return any(each.type in {"CHILD_OF", "COPY_TRANSFORMS"} and each.target == armature for each in item.constraints)


def _is_moved_by(item: bpy.types.Object | None, armature: bpy.types.Object) -> bool:
    if item is None or item == armature:
        return item is not None
    by_modifier = any(each.type == "ARMATURE" and each.object == armature for each in item.modifiers)
    return by_modifier or _follows_by_constraint(item, armature) or _is_moved_by(item.parent, armature)


def _belongings(job: CharacterJob, armature: bpy.types.Object) -> list[bpy.types.Object]:
    """Returns all that the armature moves, except the shapes that its bones are drawn with."""
    shapes = {bone.custom_shape for bone in armature.pose.bones}
    others = (item for item in job.context.scene.objects if item != armature and item not in shapes)
    return [item for item in others if _is_moved_by(item, armature)]


def meshes_of(job: CharacterJob, armature: bpy.types.Object) -> list[bpy.types.Object]:
    """A hidden mesh beside visible ones is a spare outfit, a collision shape or a level of detail."""
    belongings = _belongings(job, armature)
    meshes = [item for item in belongings if item.type == "MESH" and item.data.polygons and not is_tag_triangle(item)]
    if not meshes:
        raise ModelError(f"{armature.name} moves no mesh; give a mesh an Armature modifier and weights")
    shown = [item for item in meshes if item.visible_get()] or meshes
    job.warnings.extend(f"{item.name} is hidden, so it was left out" for item in meshes if item not in shown)
    job.warnings.extend(
        f"{item.name} is not a mesh, so it was left out; use Object > Convert > Mesh first"
        for item in belongings
        if item.type in {"CURVE", "CURVES", "SURFACE", "FONT", "META"}
    )
    return shown


def find_humanoid(job: CharacterJob, armature: bpy.types.Object) -> Humanoid:
    """This changes nothing in the scene."""
    match = humanoid_of(armature)
    meshes = meshes_of(job, armature)
    with at_rest(job.context, [armature, *meshes]) as depsgraph, body_of(depsgraph, armature, meshes) as body:
        return Humanoid(armature, meshes, match, as_matrix(body.standing(job.engine)))


def move_into(job: CharacterJob, objects: Iterable[bpy.types.Object], collection: bpy.types.Collection) -> None:
    for item in objects:
        for old in item.users_collection:
            old.objects.unlink(item)
            job.undo.callback(old.objects.link, item)
        collection.objects.link(item)


def _reparent(job: CharacterJob, item: bpy.types.Object, parent: bpy.types.Object, above: Matrix) -> None:
    """`above` stands in for the old parent, so the object's own transform and its keys keep their meaning."""
    job.undo.callback(setattr, item, "matrix_parent_inverse", item.matrix_parent_inverse.copy())
    set_for_now(job.undo, item, "parent_type", "OBJECT")
    set_for_now(job.undo, item, "parent", parent)
    item.matrix_parent_inverse = above


def place(job: CharacterJob, humanoid: Humanoid, collection: bpy.types.Collection, origin: bpy.types.Object) -> None:
    """Moves the rig into the collection, and stands it on `origin`. Its bones, meshes and actions do not change."""
    armature = humanoid.armature
    others = [item for item in _belongings(job, armature) if item.type != "MESH" or is_tag_triangle(item)]
    members = [armature, *humanoid.meshes, *others]
    for item in members:
        if not item.is_editable:
            raise ModelError(f"{item.name} is linked from another .blend, so it cannot be changed here; append it")
    loose = [item for item in members if item.parent not in members and not _follows_by_constraint(item, armature)]
    above = {item: item.matrix_world @ item.matrix_basis.inverted_safe() for item in loose}
    to_armature = armature.matrix_world.inverted_safe()
    for item in loose:
        if item == armature:
            _reparent(job, item, origin, humanoid.to_game @ above[item])
        else:
            _reparent(job, item, armature, to_armature @ above[item])
    move_into(job, members, collection)
    job.context.view_layer.update()
