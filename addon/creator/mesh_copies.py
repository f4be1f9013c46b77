"""Copies of the user's meshes, to reshape and to put on a stock skeleton."""

import functools
from collections.abc import Sequence
from pathlib import PurePosixPath
from typing import NamedTuple

import bpy

from ..exporter.meshes import read_corner_normals
from ..ffi.body import WeightedMesh
from ..importer.skeletal import bind_surface
from ..scene.material_reading import read_material
from ..scene.materials import has_imported_shader, slot_materials
from ..stored.names import unnumbered
from ..stored.properties import MARKS
from .job import CharacterJob
from .stock import Stock


class MeshCopy(NamedTuple):
    name: str
    mesh: bpy.types.Mesh


def _tie_normals_to_faces(mesh: bpy.types.Mesh) -> None:
    """Custom normals that are stored as plain vectors would not turn with the limbs."""
    normals = mesh.attributes.get("custom_normal")
    if normals and normals.data_type == "FLOAT_VECTOR":
        shown = read_corner_normals(mesh).reshape(-1, 3)
        mesh.attributes.remove(normals)
        mesh.normals_split_custom_set(shown.tolist())


def _own_material(material: bpy.types.Material | None) -> bpy.types.Material | None:
    """An imported material only names its shader, which the new character's game may not have."""
    if material is None or not has_imported_shader(material) or not read_material(material).image:
        return material
    own = material.copy()
    own.name = PurePosixPath(material.wolfmodel_look.shader or material.name).stem
    own.property_unset("wolfmodel")
    own.property_unset("wolfmodel_look")
    return own


def _plain_mesh(depsgraph: bpy.types.Depsgraph, evaluated: bpy.types.Object) -> bpy.types.Mesh:
    mesh = bpy.data.meshes.new_from_object(evaluated, preserve_all_data_layers=True, depsgraph=depsgraph)
    if marks := mesh.attributes.get(MARKS):
        mesh.attributes.remove(marks)
    _tie_normals_to_faces(mesh)
    if evaluated.matrix_world.is_negative:
        mesh.flip_normals()
    return mesh


def copy_meshes(
    job: CharacterJob, depsgraph: bpy.types.Depsgraph, objects: Sequence[bpy.types.Object]
) -> list[MeshCopy]:
    """The copies have their objects' modifiers and shape keys applied."""
    own_material = functools.cache(_own_material)
    copies = []
    for item in objects:
        if item.data.shape_keys and not item.wolfmodel.source:
            job.warnings.append(
                f"a skeleton cannot play the shape keys of {item.name}, so it keeps the shape that it has now"
            )
        evaluated = item.evaluated_get(depsgraph)
        mesh = _plain_mesh(depsgraph, evaluated)
        for slot, material in enumerate(slot_materials(evaluated)):
            mesh.materials[slot] = own_material(material)
        copies.append(MeshCopy(unnumbered(item.name), mesh))
    return copies


def add_to_body(stock: Stock, copy: MeshCopy, shape: WeightedMesh) -> None:
    """The shape is in the armature's space."""
    copy.mesh.vertices.foreach_set("co", shape.positions.ravel())
    copy.mesh.update()
    item = bpy.data.objects.new(copy.name, copy.mesh)
    item.vertex_groups.clear()
    stock.body.objects.link(item)
    bind_surface(item, stock.armature, stock.armature.data.bones, shape.weights)
