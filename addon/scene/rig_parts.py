"""The parts of a new weapon, which are sets of faces in one rig."""

from collections.abc import Sequence
from contextlib import ExitStack
from typing import NamedTuple

import bpy
import numpy as np
from mathutils import Matrix

from ..ffi.library import ModelError
from ..ffi.weapon import MOST_PARTS
from ..stored.names import is_tag, name_in_file
from ..stored.tags import is_surface
from ..stored.weapon import CHOSEN_PART, RigPart
from .characters import current_parts, objects_of, require_local
from .models import model_of
from .state import leave_edit_mode


class Carrier(NamedTuple):
    """An object, or a bone of it, that pieces of the weapon may move with."""

    item: bpy.types.Object
    bone: str = ""

    @property
    def name(self) -> str:
        return self.bone or str(self.item.name)

    def matrix(self, depsgraph: bpy.types.Depsgraph) -> Matrix:
        evaluated = self.item.evaluated_get(depsgraph)
        return evaluated.matrix_world @ evaluated.pose.bones[self.bone].matrix if self.bone else evaluated.matrix_world


def is_new_weapon(character: bpy.types.Collection) -> bool:
    return bool(character.wolfmodel_weapon.engine)


def rig_of(weapon: bpy.types.Collection) -> bpy.types.Collection:
    """Returns the collection that holds the whole rig."""
    for part in current_parts(weapon).values():
        return part
    raise ModelError(f"the collection that held the rig of {weapon.name} was deleted; undo that")


def carriers_in(objects: Sequence[bpy.types.Object]) -> list[Carrier]:
    """A mesh that an armature deforms is no carrier, since its faces do not stay where the object is."""
    bones = (Carrier(item, bone.name) for item in objects if item.pose for bone in item.pose.bones)
    is_deformed = {item: any(each.type == "ARMATURE" for each in item.modifiers) for item in objects}
    return [*(Carrier(item) for item in objects if not (is_deformed[item] or is_tag(item))), *bones]


def new_rig_part(weapon: bpy.types.Collection, name: str, kind: str) -> RigPart:
    """The part is shown, and may be animated, in every clip."""
    parts = weapon.wolfmodel_weapon.parts
    free = set(range(MOST_PARTS)) - {part.number for part in parts}
    if not free:
        raise ModelError(f"{weapon.name} has {MOST_PARTS} parts already, and no game draws more; remove one")
    names = (name, *(f"{name} {number}" for number in range(2, MOST_PARTS + 2)))
    unused = next(each for each in names if each not in parts)
    part = parts.add()
    part.name = unused
    part.number = min(free)
    part.kind = kind
    for clip in weapon.wolfmodel_figure.clips:
        clip.hidden_mask &= ~(1 << part.number)
        clip.held_mask &= ~(1 << part.number)
    return part


def _chosen_parts(mesh: bpy.types.Mesh) -> bpy.types.Attribute:
    return mesh.attributes.get(CHOSEN_PART) or mesh.attributes.new(CHOSEN_PART, "INT", "FACE")


def _relabel(mesh: bpy.types.Mesh, faces: np.ndarray | None, value: int, old_value: int = 0) -> None:
    """Gives the value to the flagged faces or, with None, to those that have the old one."""
    attribute = _chosen_parts(mesh)
    values = np.empty(len(mesh.polygons), np.int32)
    attribute.data.foreach_get("value", values)
    values[values == old_value if faces is None else faces] = value
    attribute.data.foreach_set("value", values)
    mesh.update()


def _sole_carrier(item: bpy.types.Object) -> Carrier | None:
    if armature := item.find_armature():
        return Carrier(armature, item.vertex_groups[0].name) if len(item.vertex_groups) == 1 else None
    return Carrier(item.parent, item.parent_bone if item.parent_type == "BONE" else "")


def part_of_mesh(weapon: bpy.types.Collection, item: bpy.types.Object) -> int | None:
    """Returns the number of the part that has all of the mesh. How a mesh is shared out is known only on export."""
    chosen = item.data.attributes.get(CHOSEN_PART)
    labels = {face.value for face in chosen.data} if chosen else {0}
    if labels != {0}:
        return labels.pop() - 1 if len(labels) == 1 else None
    carriers = {Carrier(item), _sole_carrier(item)}
    parts = (part for part in weapon.wolfmodel_weapon.parts if part.kind == "CARRIED")
    return next((part.number for part in parts if Carrier(part.item, part.bone) in carriers), None)


def _faces_of(item: bpy.types.Object, only_selected: bool) -> np.ndarray:
    faces = np.ones(len(item.data.polygons), bool)
    if only_selected:
        item.data.polygons.foreach_get("select", faces)
    return faces


def _take_into_rig(weapon: bpy.types.Collection, item: bpy.types.Object) -> None:
    """An object that nothing moves yet goes with the gun."""
    rig = rig_of(weapon)
    gun = next((each for each in objects_of(rig) if is_tag(each) and name_in_file(each) == "tag_weapon"), None)
    if gun and not (item.parent or item.constraints or item.find_armature()):
        item.parent = gun
        item.matrix_parent_inverse = gun.matrix_world.inverted_safe()
    if item not in objects_of(rig):
        for collection in item.users_collection:
            collection.objects.unlink(item)
        rig.objects.link(item)


def add_rig_part(context: bpy.types.Context, weapon: bpy.types.Collection, name: str) -> RigPart:
    """Makes a part of the selected meshes or, in Edit Mode, of their selected faces."""
    require_local(weapon)
    is_editing = context.mode == "EDIT_MESH"
    objects = list(filter(is_surface, context.objects_in_mode if is_editing else context.selected_objects))
    for item in objects:
        if model_of([item]) not in {None, rig_of(weapon)} or not item.is_editable:
            raise ModelError(f"{item.name} belongs to another model; make a copy of it in {rig_of(weapon).name}")
    with ExitStack() as undo:
        leave_edit_mode(context, undo)
        context.view_layer.update()
        chosen = {item: faces for item in objects if (faces := _faces_of(item, is_editing)).any()}
        if not chosen:
            raise ModelError("nothing is selected for the part; select its meshes or, in Edit Mode, its faces")
        part = new_rig_part(weapon, name or next(iter(chosen)).name, "CHOSEN")
        for item, faces in chosen.items():
            if item.data.users > 1 or not item.data.is_editable:
                item.data = item.data.copy()
            _relabel(item.data, faces, part.number + 1)
            _take_into_rig(weapon, item)
    return part


def remove_rig_part(context: bpy.types.Context, weapon: bpy.types.Collection, name: str) -> None:
    """Its faces stay in the weapon, and go to whichever part moves as they do."""
    require_local(weapon)
    parts = weapon.wolfmodel_weapon.parts
    if name not in parts:
        raise ModelError(f'{weapon.name} has no part named "{name}"; the Weapon Parts panel lists those that it has')
    with ExitStack() as undo:
        leave_edit_mode(context, undo)
        for item in filter(is_surface, objects_of(rig_of(weapon))):
            if CHOSEN_PART in item.data.attributes:
                _relabel(item.data, None, 0, parts[name].number + 1)
    parts.remove(parts.find(name))
