"""Moving the meshes of an armature into its new rest pose."""

from collections.abc import Iterator
from contextlib import ExitStack
from typing import Any

import bpy
import numpy as np
from mathutils import Matrix

from ..ffi import rig
from ..ffi.arguments import Floats, Integers
from ..ffi.editing import Import
from ..ffi.rests import skinning_motions
from ..stored.properties import MARKS
from ..transforms import as_transform
from .meshes import build_mesh, group_weights

_SAME_POSITION = 5e-4  # The export takes what is this near for untouched.
_SAME_NORMAL = np.radians(0.5)

_Corner = tuple[int, int, int]  # The marks of a corner's vertex, and of the next two round its face.


def _vectors(items: Any, name: str) -> Floats:
    values = np.empty((len(items), 3), np.float32)
    items.foreach_get(name, values.ravel())
    return values


def _integers(items: Any, name: str) -> Integers:
    values = np.empty(len(items), np.int32)
    items.foreach_get(name, values)
    return values


def _moved(points: Floats, motions: Floats) -> Floats:
    """`motions` is one transform, or one for each point."""
    return (motions[..., 0, :] + (points[:, None] @ motions[..., 1:, :])[:, 0]).astype(np.float32)


def _marks(mesh: bpy.types.Mesh) -> Integers | None:
    marks = mesh.attributes.get(MARKS)
    return _integers(marks.data, "value") if marks and (marks.domain, marks.data_type) == ("POINT", "INT") else None


def _triangle_corners(mesh: bpy.types.Mesh, marks: Integers) -> Iterator[tuple[int, _Corner]]:
    of_loops = marks[_integers(mesh.loops, "vertex_index")].tolist()
    starts = _integers(mesh.polygons, "loop_start")[_integers(mesh.polygons, "loop_total") == 3]
    for start in starts.tolist():
        a, b, c = of_loops[start : start + 3]
        yield from enumerate(((a, b, c), (b, c, a), (c, a, b)), start)


class ImportedShapes:
    """An imported model in the old rest pose and the new. What the user has not touched goes from one to the other.

    Skinning would put it only nearly there, and the export would take that for an edit.
    """

    def __init__(self, old: Import, new: Import) -> None:
        self._normals: dict[_Corner, tuple[Floats, Floats]] = {}  # Each has Blender's old normal, and the new one.
        shapes = [np.full((3, 1, 3), np.nan, np.float32)]  # No vertex has the mark 0.
        for surface in range(len(old.model.surface_names)):
            before = old.mesh(surface)
            after = new.mesh(surface)
            motions = skinning_motions(old.pose(), new.pose(), rig.weights_of(old, surface), len(before.marks))
            shapes.append(np.stack([before.positions, _moved(before.positions, motions), after.positions]))
            with ExitStack() as undo:
                mesh = build_mesh("wolfmodel reference", before)
                undo.callback(bpy.data.meshes.remove, mesh)
                shown = _vectors(mesh.corner_normals, "vector")
                for loop, corner in _triangle_corners(mesh, before.marks):
                    self._normals[corner] = (shown[loop], after.corner_normals[loop])
        self._old, self._skinned, self._new = np.concatenate(shapes, axis=1)

    def settle(self, marks: Integers, old: Floats, skinned: Floats) -> Floats:
        """Returns `skinned`, with each vertex that has its imported place and weights exactly in its new place."""
        marks = np.where((marks > 0) & (marks < len(self._old)), marks, 0)
        errors = np.maximum(np.abs(old - self._old[marks]), np.abs(skinned - self._skinned[marks])).max(axis=1)
        return np.where((errors <= _SAME_POSITION)[:, None], self._new[marks], skinned)

    def untouched_normals(self, mesh: bpy.types.Mesh, marks: Integers, normals: Floats) -> dict[int, Floats]:
        """Returns the new normal of each corner that still has its imported one."""
        known = ((loop, self._normals.get(corner)) for loop, corner in _triangle_corners(mesh, marks))
        return {
            loop: pair[1] for loop, pair in known if pair and np.linalg.norm(normals[loop] - pair[0]) < _SAME_NORMAL
        }


def repose(
    item: bpy.types.Object,
    armature: bpy.types.Object,
    to_file: Matrix,
    rests: tuple[Floats, Floats],
    imported: ImportedShapes | None,
) -> None:
    """`rests` are the old and the new, in the file's space. `to_file` leads there from the mesh's own."""
    mesh = item.data
    there = as_transform(to_file)
    back = as_transform(to_file.inverted_safe())
    numbers = {bone.name: number for number, bone in enumerate(armature.data.bones)}
    motions = skinning_motions(*rests, group_weights(item, armature, numbers), len(mesh.vertices))
    marks = _marks(mesh)
    normals = {}
    if imported and marks is not None and mesh.has_custom_normals:
        normals = imported.untouched_normals(mesh, marks, _vectors(mesh.corner_normals, "vector") @ there[1:])

    shapes = [key.data for key in mesh.shape_keys.key_blocks] if mesh.shape_keys else []
    for points in (mesh.vertices, *shapes):
        old = _moved(_vectors(points, "co"), there)
        new = _moved(old, motions)
        if imported and marks is not None:
            new = imported.settle(marks, old, new)
        points.foreach_set("co", _moved(new, back).ravel())
    mesh.update()

    if normals:
        shown = _vectors(mesh.corner_normals, "vector")
        shown[list(normals)] = np.array(list(normals.values())) @ back[1:]
        mesh.normals_split_custom_set(shown.tolist())
