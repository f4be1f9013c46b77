"""The meshes and tags that some objects produce, once modifiers and instancing have run."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import bpy
from mathutils import Matrix

from ..ffi.editing import tag_of_triangle
from ..ffi.library import ModelError
from ..stored.names import is_tag, name_in_file, unnumbered
from ..stored.tags import is_tag_triangle, tag_bones
from ..transforms import as_matrix, as_transform
from .meshes import read_corner_vertices, read_positions

_SHOWN_AS_INSTANCES = {"CURVE", "SURFACE", "FONT", "META", "CURVES", "POINTCLOUD", "VOLUME"}
NOT_POLYGONS = {"CURVES", "POINTCLOUD", "VOLUME", "GPENCIL", "GREASEPENCIL"}


class EvaluatedObject(NamedTuple):
    """One of these is valid only until the next is asked for, because Blender reuses an instance's memory."""

    owner: bpy.types.Object  # This is the exported object itself, or the one that makes the instance.
    original: bpy.types.Object  # The name comes from this object.
    evaluated: bpy.types.Object
    matrix: Matrix
    is_mesh: bool  # If this is False, it is a tag.
    bone: str = ""  # If the tag is a bone, this is its name, and the objects above are its armature.


def _triangle_matrix(evaluated: bpy.types.Object, matrix: Matrix) -> Matrix:
    vertices = read_corner_vertices(evaluated.data)
    if len(vertices) != 3:
        raise ModelError(f"{evaluated.name} is a tag, but is no longer one triangle after its modifiers; remove them")
    corners = read_positions(evaluated.data).reshape(-1, 3)[vertices]
    try:
        return as_matrix(tag_of_triangle(as_transform(matrix), corners))
    except ModelError as error:
        raise ModelError(f"{evaluated.name}: {error}; reshape it, or rename it to make it a surface") from error


def _evaluate(
    owner: bpy.types.Object, original: bpy.types.Object, evaluated: bpy.types.Object, matrix: Matrix
) -> EvaluatedObject:
    if is_tag_triangle(original):
        return EvaluatedObject(owner, original, evaluated, _triangle_matrix(evaluated, matrix), is_mesh=False)
    return EvaluatedObject(owner, original, evaluated, matrix, is_mesh=evaluated.type == "MESH")


def _makes_instances(item: bpy.types.Object) -> bool:
    has_nodes = any(modifier.type == "NODES" for modifier in item.modifiers)
    return bool(item.type in _SHOWN_AS_INSTANCES or item.is_instancer or item.particle_systems or has_nodes)


def _shows_itself(item: bpy.types.Object) -> bool:
    return bool(item.show_instancer_for_viewport or not (item.is_instancer or item.particle_systems))


def _names_of_tag_objects(objects: Sequence[bpy.types.Object]) -> list[str]:
    return [name_in_file(item) for item in objects if is_tag(item) or is_tag_triangle(item)]


def _bare_tag_bones(objects: Sequence[bpy.types.Object]) -> list[tuple[bpy.types.Object, str]]:
    """Returns the armature and the name of each tag bone, except those that a tag object of that name stands for."""
    taken = {name.lower() for name in _names_of_tag_objects(objects)}
    bones = ((item, bone.name) for item in objects for bone in tag_bones(item))
    return [(armature, name) for armature, name in bones if unnumbered(name).lower() not in taken]


def tag_names(objects: Sequence[bpy.types.Object]) -> list[str]:
    return _names_of_tag_objects(objects) + [unnumbered(name) for _, name in _bare_tag_bones(objects)]


class ExportedObjects:
    def __init__(self, objects: Sequence[bpy.types.Object]) -> None:
        self._plain = [item for item in objects if is_tag(item) or (item.type == "MESH" and _shows_itself(item))]
        self._instancers = {item for item in objects if _makes_instances(item)}
        self._bones = _bare_tag_bones(objects)
        self.has_instancers = bool(self._instancers)

    def evaluate(self, depsgraph: bpy.types.Depsgraph) -> Iterator[EvaluatedObject]:
        for item in self._plain:
            evaluated = item.evaluated_get(depsgraph)
            yield _evaluate(item, item, evaluated, evaluated.matrix_world)
        for armature, name in self._bones:
            evaluated = armature.evaluated_get(depsgraph)
            matrix = evaluated.matrix_world @ evaluated.pose.bones[name].matrix
            yield EvaluatedObject(armature, armature, evaluated, matrix, is_mesh=False, bone=name)
        for instance in depsgraph.object_instances if self._instancers else ():
            if instance.is_instance and instance.parent.original in self._instancers:
                original = instance.object.original
                if instance.object.type == "MESH" or (instance.object.type == "EMPTY" and is_tag(original)):
                    yield _evaluate(instance.parent.original, original, instance.object, instance.matrix_world)
