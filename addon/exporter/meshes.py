"""Reading an evaluated mesh into arrays."""

from typing import Any

import bpy
import numpy as np
from numpy.typing import NDArray

from ..ffi.arguments import Floats, Indices, Integers
from ..ffi.editing import Topology
from ..scene.materials import slot_materials, slot_shaders
from ..stored.properties import MARKS


def read_array(items: Any, name: str, dtype: type[np.generic], width: int = 1) -> NDArray[Any]:
    values = np.empty(len(items) * width, dtype)
    items.foreach_get(name, values)
    return values


def read_positions(mesh: bpy.types.Mesh) -> Floats:
    if not mesh.vertices:
        return np.empty(0, np.float32)
    return read_array(mesh.attributes["position"].data, "vector", np.float32, 3)


def read_corner_normals(mesh: bpy.types.Mesh) -> Floats:
    return read_array(mesh.corner_normals, "vector", np.float32, 3)


def read_corner_vertices(mesh: bpy.types.Mesh) -> Indices:
    return read_array(mesh.loops, "vertex_index", np.uint32)


def read_uvs(mesh: bpy.types.Mesh) -> Floats | None:
    """Reads the UV map that materials use, which is the one marked for rendering."""
    layers = sorted(mesh.uv_layers, key=lambda layer: not layer.active_render)
    return read_array(layers[0].uv, "vector", np.float32, 2) if layers else None


def read_marks(mesh: bpy.types.Mesh) -> Integers | None:
    marks = mesh.attributes.get(MARKS)
    if marks is None or (marks.domain, marks.data_type) != ("POINT", "INT"):
        return None
    return read_array(marks.data, "value", np.int32)


def with_modifiers(item: bpy.types.Object) -> bpy.types.Object:
    """Returns the evaluated object if a modifier may give its faces other materials, and else the object itself."""
    if any(modifier.type != "ARMATURE" for modifier in item.modifiers):
        return item.evaluated_get(bpy.context.evaluated_depsgraph_get())
    return item


def used_materials(item: bpy.types.Object) -> list[bpy.types.Material | None]:
    """Leaves out a slot that no face has."""
    item = with_modifiers(item)
    materials = slot_materials(item)
    if item.type != "MESH":
        return materials
    if len(materials) < 2 or item.mode == "EDIT":
        return materials or [None]
    used = read_array(item.data.polygons, "material_index", np.int32).clip(0, len(materials) - 1)
    return [materials[index] for index in np.unique(used)]


def read_topology(evaluated: bpy.types.Object, with_marks: bool) -> Topology:
    mesh = evaluated.data
    shaders = slot_shaders(evaluated.original, slot_materials(evaluated)) or [""]
    slots = read_array(mesh.loop_triangles, "material_index", np.int32).clip(0, len(shaders) - 1)
    return Topology(
        vertex_count=len(mesh.vertices),
        corner_vertices=read_corner_vertices(mesh),
        triangle_corners=read_array(mesh.loop_triangles, "loops", np.uint32, 3),
        shaders=shaders,
        triangle_shaders=slots.astype(np.uint32),
        corner_uvs=read_uvs(mesh),
        marks=read_marks(mesh) if with_marks else None,
    )
