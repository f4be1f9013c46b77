"""Handing the scene to the library, frame by frame."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Self

import bpy
import numpy as np

from ..ffi.arguments import Floats
from ..ffi.editing import Export, Import, Topology
from ..ffi.library import ModelError
from ..scene.keyed_values import require
from ..scene.meshes import build_mesh
from ..stored.names import is_tag, name_in_file, unnumbered
from ..stored.tags import shows_mirroring
from ..transforms import as_transform
from .job import ExportJob
from .keyed_meshes import KeyedMesh
from .meshes import read_corner_normals, read_corner_vertices, read_positions, read_topology, read_uvs
from .objects import EvaluatedObject, ExportedObjects
from .shading import Shading, shade_meshes
from .shortcut import KeyedRun, KeyReader
from .space import Space
from .textures import surface_name


@dataclass(frozen=True)
class SampledMesh:
    original: bpy.types.Object
    topology: Topology
    is_procedural: bool  # True if a modifier may change more than its shape from frame to frame.


@dataclass(frozen=True)
class SampledTag:
    original: bpy.types.Object
    bone: str  # If this is not empty, the tag is this bone of `original`.


class Sampler:
    """Call `add_objects` once, then `sample` for each frame. Both read the scene as it stands."""

    def __init__(
        self,
        context: bpy.types.Context,
        job: ExportJob,
        space: Space,
        text: bpy.types.Text | None,
        source: Import | None,
    ) -> None:
        self.context = context
        self.job = job
        self.space = space
        self.text = text
        self.source = source
        self.export = Export(source)
        self.meshes: list[SampledMesh] = []  # The meshes and the tags are in the library's order.
        self.tags: list[SampledTag] = []
        self.with_meshes = True
        self.writes_uvs = True
        self.compares_normals = True
        self.read_keys: KeyReader = self._read_keys  # A skeletal export has its own.
        self._objects = ExportedObjects(job.objects)
        self._references: dict[int, bpy.types.Mesh] = {}
        self._owners: list[bpy.types.Object] = []
        self._is_first = True

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.export.close()
        for mesh in self._references.values():
            bpy.data.meshes.remove(mesh)

    def _is_from_source(self, shown: EvaluatedObject) -> bool:
        return self.text is not None and shown.original.wolfmodel.source == self.text

    def _add_mesh(self, shown: EvaluatedObject, shading: Shading | None) -> None:
        item, from_source = shown.original, self._is_from_source(shown)
        topology = read_topology(shown.evaluated, from_source)
        surface = item.wolfmodel.surface if from_source else -1
        written = shading.applied_to(topology) if shading else topology
        self.export.add_mesh(item.name, surface_name(item, self.job.textures), surface, written)
        is_procedural = any(modifier.type != "ARMATURE" for modifier in item.modifiers)
        self.meshes.append(SampledMesh(item, topology, is_procedural))
        if self.writes_uvs and written.corner_uvs is None and topology.triangle_corners.size:
            self.job.warn(f"{item.name} has no UV map, so the game will draw it in one colour")

    def _add_tag(self, shown: EvaluatedObject) -> None:
        item = shown.original
        self.tags.append(SampledTag(item, shown.bone))
        if shown.bone:
            self.export.add_tag(f'bone "{shown.bone}"', unnumbered(shown.bone), -1)
            return
        source_tag = item.wolfmodel.tag if self._is_from_source(shown) else -1
        self.export.add_tag(item.name, name_in_file(item), source_tag)
        self.export.shows_mirroring |= shows_mirroring(item)

    def add_objects(self) -> None:
        shadings = iter(shade_meshes(self.job, self._objects.evaluate(self.context.evaluated_depsgraph_get())))
        for shown in self._objects.evaluate(self.context.evaluated_depsgraph_get()):
            self._owners.append(shown.owner)
            if not shown.is_mesh:
                self._add_tag(shown)
            elif self.with_meshes:
                self._add_mesh(shown, next(shadings, None))

    def _compare_normals(self, index: int, source: Import) -> None:
        for surface in self.export.used_surfaces(index):
            if surface not in self._references:
                self._references[surface] = build_mesh("wolfmodel reference", source.mesh(surface))
            mesh = self._references[surface]
            mesh.vertices.foreach_set("co", self.export.reference_positions(index, surface))
            mesh.update()
            self.export.reference_normals(index, surface, read_corner_normals(mesh))

    def _require_same_faces(self, sampled: SampledMesh, mesh: bpy.types.Mesh, frame: int) -> None:
        name, first = sampled.original.name, sampled.topology
        if not np.array_equal(read_corner_vertices(mesh), first.corner_vertices):
            raise ModelError(
                f"{name} has other faces in frame {frame}, and a model's faces cannot change; apply or disable the "
                "modifier that changes them"
            )
        uvs = read_uvs(mesh)
        if uvs is not None and first.corner_uvs is not None and not np.allclose(uvs, first.corner_uvs, atol=1e-5):
            self.job.warn(f"{name} has moving UVs, but a model has one set; those of the first frame were exported")

    def _sample_mesh(self, index: int, mesh: bpy.types.Mesh, transform: Floats, frame: int) -> None:
        sampled = self.meshes[index]
        self.export.sample_mesh(index, transform, read_positions(mesh), read_corner_normals(mesh))
        if sampled.is_procedural:
            self._require_same_faces(sampled, mesh, frame)
        if self.source and self.compares_normals and (self._is_first or sampled.is_procedural):
            self._compare_normals(index, self.source)

    def objects(self, depsgraph: bpy.types.Depsgraph, frame: int) -> Iterator[EvaluatedObject]:
        """Yields the objects that were added, as they are in this frame."""
        expected = iter(self._owners)
        for shown in self._objects.evaluate(depsgraph):
            if (owner := next(expected, None)) != shown.owner:
                raise _instances_changed(shown.owner, owner, frame)
            yield shown
        if (owner := next(expected, None)) is not None:
            raise _instances_changed(owner, None, frame)

    def sample(self, frame: int) -> None:
        depsgraph = self.context.evaluated_depsgraph_get()
        self.export.begin_frame(frame)
        mesh_count, tags = 0, []
        for shown in self.objects(depsgraph, frame):
            transform = as_transform(self.space.to_model(depsgraph, shown.owner) @ shown.matrix)
            if not shown.is_mesh:
                tags.append(transform)
            elif self.with_meshes:
                self._sample_mesh(mesh_count, shown.evaluated.data, transform, frame)
                mesh_count += 1
        self.export.sample_tags(np.array(tags, np.float32))
        self._is_first = False

    def placed_tags(self) -> list[tuple[bpy.types.Object, str]]:
        """Returns the tags as a KeyedRun takes them."""
        require(not self._objects.has_instancers, self.context.scene, "nothing must make instances")
        for tag in self.tags:
            require(tag.bone or is_tag(tag.original), tag.original, "a tag must be an empty or a bone")
        return [(tag.original, tag.bone) for tag in self.tags]

    def _hand_over(self, frames: range, meshes: list[KeyedMesh], transforms: Floats) -> Iterator[None]:
        """Each frame of `transforms` has those of the meshes, and then those of the tags."""
        for place, frame in enumerate(frames):
            self.export.begin_frame(frame)
            for index, mesh in enumerate(meshes):
                self.export.sample_mesh(index, transforms[place, index], *mesh.at(place))
            self.export.sample_tags(transforms[place, len(meshes) :])
            yield

    def _read_keys(self, run: KeyedRun) -> Iterator[None]:
        originals = [mesh.original for mesh in self.meshes]
        transforms = run.in_model([(item, "") for item in originals] + self.placed_tags())
        return self._hand_over(run.frames, list(map(run.mesh, originals)), transforms)


def _instances_changed(one: bpy.types.Object, other: bpy.types.Object | None, frame: int) -> ModelError:
    names = f"{one.name} or {other.name}" if other else one.name
    return ModelError(
        f"{names} has another number of instances in frame {frame}, and a model's count cannot change; "
        "scale an instance to nothing instead"
    )
