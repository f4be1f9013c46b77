"""A humanoid's bones and meshes, for putting them on another skeleton. wolfmodel.h explains each call."""

from typing import NamedTuple, Self

import numpy as np

from .arguments import Floats, Indices
from .humanoid import Skeleton
from .library import Handle, call, create
from .rig import Weights


class WeightedMesh(NamedTuple):
    positions: Floats  # This is (vertices, 3).
    weights: Weights


class Body(Handle):
    free_function = "wm_body_free"

    @classmethod
    def create(cls, skeleton: Skeleton) -> Self:
        return cls(create("wm_body_create", *skeleton.arguments()))

    @classmethod
    def of_halves(cls, legs: Floats, torso: Floats, head: Floats, waist: Floats, tags: Floats) -> Self:
        """The halves are (frames, vertices, 3), and the head is (vertices, 3). They become the body's three meshes."""
        frame_counts = np.array([len(legs), len(torso)], np.uint32)
        vertex_counts = np.array([legs.shape[1], torso.shape[1], len(head)], np.uint32)
        return cls(create("wm_body_of_halves", frame_counts, vertex_counts, legs, torso, head, waist, tags))

    @property
    def mesh_count(self) -> int:
        return int(call("wm_body_mesh_count", self))

    def add_mesh(self, mesh: WeightedMesh, triangles: Indices | None = None) -> None:
        positions, found = mesh
        weights = (len(found.weights), found.vertices, found.bones, found.weights)
        call("wm_body_add_mesh", self, len(positions), positions, *weights)
        if triangles is not None:
            call("wm_body_set_triangles", self, self.mesh_count - 1, triangles.size // 3, triangles)

    def move_bones(self, transforms: Floats) -> None:
        call("wm_body_move_bones", self, len(transforms), transforms)

    def standing(self, engine: str) -> Floats:
        transform = np.empty((4, 3), np.float32)
        call("wm_body_standing", self, call("wm_engine_named", engine), transform)
        return transform

    def mesh(self, number: int) -> WeightedMesh:
        positions = np.empty((call("wm_body_vertex_count", self, number), 3), np.float32)
        count = call("wm_body_weight_count", self, number)
        found = Weights(np.empty(count, np.uint32), np.empty(count, np.uint32), np.empty(count, np.float32))
        call("wm_body_mesh", self, number, len(positions), positions, count, found.vertices, found.bones, found.weights)
        return WeightedMesh(positions, found)

    def fitted_to(self, goal: "Body") -> list[WeightedMesh]:
        first = goal.mesh_count
        call("wm_body_fit", self, goal)
        return [goal.mesh(number) for number in range(first, goal.mesh_count)]

    def cover(self, positions: Floats) -> tuple[WeightedMesh, Floats]:
        """Returns the mesh with weights from the body, and how far from the body each vertex is."""
        distances = np.empty(len(positions), np.float32)
        call("wm_body_add_cover", self, len(positions), positions, distances)
        return self.mesh(self.mesh_count - 1), distances
