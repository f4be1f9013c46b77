"""A mesh's positions and normals in each frame of a run, without stepping the scene."""

from contextlib import ExitStack

import bpy
import numpy as np
from numpy.typing import NDArray

from ..compat import custom_normal_angles
from ..ffi.arguments import Floats
from ..ffi.keys import CustomNormals
from ..scene.keyed_shapes import keyed_positions
from ..scene.keyed_values import require
from .meshes import read_array, read_corner_normals, read_corner_vertices, read_positions

_BATCH = 8  # The library works on this many shapes at once.


def _read_flags(mesh: bpy.types.Mesh, name: str, count: int) -> NDArray[np.bool_]:
    flags = mesh.attributes.get(name)
    return read_array(flags.data, "value", np.bool_) if flags else np.zeros(count, np.bool_)


def _custom_normals_of(mesh: bpy.types.Mesh) -> CustomNormals | None:
    angles = custom_normal_angles(mesh)
    if angles is None:
        return None
    face_sizes = read_array(mesh.polygons, "loop_total", np.int32)
    edges = read_array(mesh.loops, "edge_index", np.uint32)
    are_sharp = _read_flags(mesh, "sharp_edge", len(mesh.edges))[edges]
    are_sharp |= _read_flags(mesh, "sharp_face", len(face_sizes)).repeat(face_sizes)
    corners = (read_corner_vertices(mesh), edges, are_sharp.astype(np.uint32))
    counts = (len(mesh.vertices), len(mesh.edges))
    return CustomNormals(*counts, face_sizes.astype(np.uint32), *corners, read_array(angles, "value", np.int32, 2))


class _NormalsByLibrary:
    def __init__(self, custom: CustomNormals, shapes: Floats) -> None:
        self._custom = custom
        self._shapes = shapes
        self._places = range(0)
        self._normals = np.empty((_BATCH, 3 * custom.corner_count), np.float32)

    def at(self, place: int) -> Floats:
        if place not in self._places:
            self._places = range(place, place + _BATCH)
            self._custom.derive(self._shapes[place : place + _BATCH], self._normals)
        normals: Floats = self._normals[place - self._places.start]
        return normals


class _NormalsByBlender:
    """Blender derives them on a bare copy of the mesh, which no dependency graph looks after."""

    def __init__(self, evaluated: bpy.types.Object, shapes: Floats, undo: ExitStack) -> None:
        self._shapes = shapes
        self._copy = bpy.data.meshes.new_from_object(evaluated)
        undo.callback(bpy.data.meshes.remove, self._copy)

    def at(self, place: int) -> Floats:
        positions = self._shapes[place]
        self._copy.attributes["position"].data.foreach_set("vector", positions)
        self._copy.vertices[0].co = positions[:3].tolist()  # This drops the old normals, and keeps other caches.
        return read_corner_normals(self._copy)


def _normals_of(evaluated: bpy.types.Object, shapes: Floats, undo: ExitStack) -> _NormalsByLibrary | _NormalsByBlender:
    """The library is used only if it gives just what Blender has for the present shape."""
    mesh = evaluated.data
    if custom := _custom_normals_of(mesh):
        undo.enter_context(custom)
        if np.array_equal(_NormalsByLibrary(custom, read_positions(mesh)[None]).at(0), read_corner_normals(mesh)):
            return _NormalsByLibrary(custom, shapes)
    return _NormalsByBlender(evaluated, shapes, undo)


class KeyedMesh:
    def __init__(self, item: bpy.types.Object, frames: range, undo: ExitStack) -> None:
        self._item = item
        shapes = keyed_positions(item, frames)
        evaluated = item.evaluated_get(bpy.context.evaluated_depsgraph_get())
        self._present = (read_positions(evaluated.data), read_corner_normals(evaluated.data))
        self._moving = None if shapes is None else (shapes, _normals_of(evaluated, shapes, undo))

    def at(self, place: int) -> tuple[Floats, Floats]:
        """Returns the positions and the corners' normals. They are valid until the next call."""
        if self._moving is None:
            return self._present
        shapes, normals = self._moving
        return shapes[place], normals.at(place)

    def check(self, depsgraph: bpy.types.Depsgraph, place: int) -> None:
        shown = self._item.evaluated_get(depsgraph).data
        positions, normals = self.at(place)
        require(np.array_equal(read_positions(shown), positions), self._item, "the scene has it in another shape")
        require(np.array_equal(read_corner_normals(shown), normals), self._item, "the scene has other normals")
