"""The meshes and tags that some objects produce, once modifiers and instancing have run."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import bpy
from mathutils import Matrix

from ..stored.names import is_tag

_SHOWN_AS_INSTANCES = {"CURVE", "SURFACE", "FONT", "META", "CURVES", "POINTCLOUD", "VOLUME"}
NOT_POLYGONS = {"CURVES", "POINTCLOUD", "VOLUME", "GPENCIL", "GREASEPENCIL"}


class EvaluatedObject(NamedTuple):
    """One of these is valid only until the next is asked for, because Blender reuses an instance's memory."""

    owner: bpy.types.Object  # This is the exported object itself, or the one that makes the instance.
    original: bpy.types.Object  # The name comes from this object.
    evaluated: bpy.types.Object
    matrix: Matrix

    @property
    def is_mesh(self) -> bool:
        return bool(self.evaluated.type == "MESH")


def _makes_instances(item: bpy.types.Object) -> bool:
    has_nodes = any(modifier.type == "NODES" for modifier in item.modifiers)
    return bool(item.type in _SHOWN_AS_INSTANCES or item.is_instancer or item.particle_systems or has_nodes)


def _shows_itself(item: bpy.types.Object) -> bool:
    return bool(item.show_instancer_for_viewport or not (item.is_instancer or item.particle_systems))


class ExportedObjects:
    def __init__(self, objects: Sequence[bpy.types.Object]) -> None:
        self._plain = [item for item in objects if is_tag(item) or (item.type == "MESH" and _shows_itself(item))]
        self._instancers = {item for item in objects if _makes_instances(item)}

    def evaluate(self, depsgraph: bpy.types.Depsgraph) -> Iterator[EvaluatedObject]:
        for item in self._plain:
            evaluated = item.evaluated_get(depsgraph)
            yield EvaluatedObject(item, item, evaluated, evaluated.matrix_world)
        for instance in depsgraph.object_instances if self._instancers else ():
            if instance.is_instance and instance.parent.original in self._instancers:
                original = instance.object.original
                if instance.object.type == "MESH" or (instance.object.type == "EMPTY" and is_tag(original)):
                    yield EvaluatedObject(instance.parent.original, original, instance.object, instance.matrix_world)
