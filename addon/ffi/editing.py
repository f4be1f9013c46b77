"""A model as an editor's arrays, and an editor's arrays as a model."""

from collections.abc import Sequence
from ctypes import c_void_p
from dataclasses import dataclass
from typing import Self

import numpy as np

from .arguments import Floats, Indices, Integers
from .library import Handle, call, create
from .model import Model, choices

_ONE_FRAME_IF_STILL = 1
_MIRRORING_SHOWN = 2
_RESTS = {"FIRST_FRAME": 0, "BIND": 1, "T_POSE": 2}


@dataclass(frozen=True)
class RestMesh:
    marks: Integers
    positions: Floats
    corner_vertices: Indices
    corner_uvs: Floats
    corner_normals: Floats


@dataclass(frozen=True)
class Topology:
    """What a mesh keeps through all its frames."""

    vertex_count: int
    corner_vertices: Indices
    triangle_corners: Indices
    shaders: Sequence[str]
    triangle_shaders: Indices | None = None
    corner_uvs: Floats | None = None
    marks: Integers | None = None


class Import(Handle):
    free_function = "wm_import_free"

    def __init__(self, model: Model, weld: bool, rest: str | Floats = "FIRST_FRAME") -> None:
        """`rest` names a skeleton's rest pose, or is one that `pose` gave."""
        if isinstance(rest, str):
            super().__init__(create("wm_import_create_in_pose", model, weld, _RESTS[rest]))
        else:
            super().__init__(create("wm_import_restore", model, weld, len(rest), rest))
        self.model = model

    def pose(self) -> Floats:
        """Returns the file's bones at rest."""
        pose = np.empty((call("wm_model_bone_count", self.model), 4, 3), np.float32)
        call("wm_import_pose", self, len(pose), pose)
        return pose

    def _vertex_count(self, surface: int) -> int:
        return int(call("wm_import_vertex_count", self, surface))

    def mesh(self, surface: int) -> RestMesh:
        vertices, corners = self._vertex_count(surface), 3 * call("wm_surface_triangle_count", self.model, surface)
        mesh = RestMesh(
            np.empty(vertices, np.int32),
            np.empty((vertices, 3), np.float32),
            np.empty(corners, np.uint32),
            np.empty((corners, 2), np.float32),
            np.empty((corners, 3), np.float32),
        )
        of_corners = (mesh.corner_vertices, mesh.corner_uvs, mesh.corner_normals)
        call("wm_import_mesh", self, surface, vertices, mesh.marks, mesh.positions, corners, *of_corners)
        return mesh

    def positions(self, surface: int) -> Floats:
        """Returns an array of shape (frames, 3 x vertices)."""
        positions = np.empty((self.model.frame_count, 3 * self._vertex_count(surface)), np.float32)
        call("wm_import_positions", self, surface, 0, len(positions), positions, positions.size)
        return positions

    def tag_curves(self) -> Floats:
        """Returns an array of shape (tags, 7, frames). The 7 are a location, then a quaternion."""
        curves = np.empty((call("wm_model_tag_count", self.model), 7, self.model.frame_count), np.float32)
        call("wm_import_tag_curves", self, curves, curves.size)
        return curves

    def tag_mirroring(self) -> Floats:
        """Returns an array of shape (tags, frames) with the scale along Y, which is -1 where a tag is mirrored."""
        curves = np.empty((call("wm_model_tag_count", self.model), self.model.frame_count), np.float32)
        call("wm_import_tag_mirroring", self, curves, curves.size)
        return curves

    def carry_edit(self, marks: Integers, edges: Indices, positions: Floats, likely_frame: int) -> tuple[int, int]:
        """Changes `positions`, which is (frames, 3 x vertices). Returns the edited frame and the number carried."""
        frame, count = np.array([likely_frame], np.uint32), np.zeros(1, np.uint32)
        mesh = (marks.size, marks, edges.size // 2, edges, positions, positions.size)
        call("wm_import_carry_edit", self, *mesh, frame, count)
        return int(frame[0]), int(count[0])


def tag_of_triangle(transform: Floats, corners: Floats) -> Floats:
    """Returns the transform of a tag that was modelled as a right triangle, with these corners in its own space."""
    tag = np.empty((4, 3), np.float32)
    call("wm_tag_of_triangle", transform, corners.reshape(9), tag)
    return tag


class Export(Handle):
    """Transforms are (4, 3): the origin, then three axes."""

    free_function = "wm_export_free"

    def __init__(self, source: Import | None) -> None:
        super().__init__(create("wm_export_create", source))
        self.source = source
        self.shows_mirroring = False  # Set this if the tags were built with Import.tag_mirroring.

    @classmethod
    def holding(cls, pointer: c_void_p) -> Self:
        """Takes over an export that the library has cut from another."""
        export = cls.__new__(cls)
        Handle.__init__(export, pointer)
        export.source = None
        export.shows_mirroring = False
        return export

    def add_mesh(self, label: str, name: str, source_surface: int, mesh: Topology) -> None:
        vertices = (mesh.vertex_count, mesh.marks)
        corners = (mesh.corner_vertices.size, mesh.corner_vertices, mesh.corner_uvs)
        triangles = (mesh.triangle_corners.size // 3, mesh.triangle_corners, mesh.triangle_shaders)
        shaders = (len(mesh.shaders), mesh.shaders)
        call("wm_export_add_mesh", self, label, name, source_surface, *vertices, *corners, *triangles, *shaders)

    def add_tag(self, label: str, name: str, source_tag: int) -> None:
        call("wm_export_add_tag", self, label, name, source_tag)

    def begin_frame(self, number: int) -> None:
        call("wm_export_begin_frame", self, number)

    def sample_mesh(self, mesh: int, transform: Floats | None, positions: Floats, corner_normals: Floats) -> None:
        vertices, corners = positions.size // 3, corner_normals.size // 3
        call("wm_export_sample_mesh", self, mesh, transform, vertices, positions, corners, corner_normals)

    def sample_tags(self, transforms: Floats) -> None:
        call("wm_export_sample_tags", self, transforms, transforms.size)

    def used_surfaces(self, mesh: int) -> list[int]:
        count = call("wm_model_surface_count", self.source.model) if self.source else 0
        return [surface for surface in range(count) if call("wm_export_uses_surface", self, mesh, surface)]

    def reference_positions(self, mesh: int, surface: int) -> Floats:
        positions = np.empty(3 * call("wm_import_vertex_count", self.source, surface), np.float32)
        call("wm_export_reference_positions", self, mesh, surface, positions, positions.size)
        return positions

    def reference_normals(self, mesh: int, surface: int, corner_normals: Floats) -> None:
        call("wm_export_reference_normals", self, mesh, surface, corner_normals, corner_normals.size)

    def finish(self, file_format: str, engine: str = "", mdc_mode: str = "", one_frame_if_still: bool = False) -> Model:
        flags = _ONE_FRAME_IF_STILL if one_frame_if_still else 0
        flags |= _MIRRORING_SHOWN if self.shows_mirroring else 0
        return Model(create("wm_export_finish", self, *choices(file_format, engine, mdc_mode), flags))
