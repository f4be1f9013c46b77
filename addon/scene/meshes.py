"""Building a surface as a Blender mesh, and reading its weights."""

from collections.abc import Mapping

import bpy
import numpy as np

from ..ffi.editing import RestMesh
from ..ffi.rig import Weights
from ..stored.properties import MARKS


def _isolate_empty_faces(mesh: bpy.types.Mesh) -> None:
    """A face with no area cannot hold custom normals, and if it were smooth it would spoil its neighbours' too."""
    areas = np.empty(len(mesh.polygons), np.float32)
    mesh.polygons.foreach_get("area", areas)
    if not areas.all():
        mesh.polygons.foreach_set("use_smooth", areas > 0)


def build_mesh(name: str, rest: RestMesh) -> bpy.types.Mesh:
    mesh = bpy.data.meshes.new(name)
    corner_count = len(rest.corner_vertices)
    mesh.vertices.add(len(rest.positions))
    mesh.loops.add(corner_count)
    mesh.polygons.add(corner_count // 3)
    mesh.vertices.foreach_set("co", rest.positions.ravel())
    mesh.loops.foreach_set("vertex_index", rest.corner_vertices)
    mesh.polygons.foreach_set("loop_start", np.arange(0, corner_count, 3, dtype=np.uint32))
    mesh.update(calc_edges=True)
    mesh.attributes.new(MARKS, "INT", "POINT").data.foreach_set("value", rest.marks)
    if corner_count:
        mesh.uv_layers.new(name="UVMap", do_init=False).uv.foreach_set("vector", rest.corner_uvs.ravel())
        _isolate_empty_faces(mesh)
        mesh.normals_split_custom_set(rest.corner_normals.tolist())
    return mesh


def group_weights(item: bpy.types.Object, armature: bpy.types.Object, numbers: Mapping[str, int]) -> Weights:
    """Reads the vertex groups of the bones that deform. `numbers` gives the number of each bone by its name."""
    deforming = {bone.name for bone in armature.data.bones if bone.use_deform}
    bones = {group.index: numbers[group.name] for group in item.vertex_groups if group.name in deforming}
    # Blender has no call that reads a group whole.
    found = [
        (index, bones[member.group], member.weight)
        for index, vertex in enumerate(item.data.vertices)
        for member in vertex.groups
        if member.group in bones
    ]
    columns = np.array(found, float).reshape(-1, 3).T
    return Weights(columns[0].astype(np.uint32), columns[1].astype(np.uint32), columns[2].astype(np.float32))
