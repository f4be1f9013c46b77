"""Playing an editor's keys without the editor. A matrix is 16 floats, column by column, and each frame has one."""

from collections.abc import Sequence

import numpy as np

from .arguments import Floats, Indices, Integers
from .library import Handle, call, create
from .model import Model


def read_curves(key_counts: Indices, keys: Floats, joins: Integers, frames: Floats) -> Floats:
    """Returns an array of shape (curves, frames). It has NaN where only the editor can tell the value."""
    values = np.empty((len(key_counts), len(frames)), np.float32)
    call("wm_keys_read_curves", len(key_counts), key_counts, keys, joins, len(frames), frames, values, values.size)
    return values


def place_object(parents: Floats | None, offset: Floats, order: str, channels: Floats, deltas: Floats) -> Floats:
    """`channels` and `deltas` have the shape (10, frames)."""
    matrices = np.empty((channels.shape[1], 16), np.float32)
    call("wm_keys_place_object", len(matrices), parents, offset, order, channels, deltas, matrices)
    return matrices


def pose_bone(parents: Floats | None, offset: Floats, order: str, channels: Floats) -> Floats:
    matrices = np.empty((channels.shape[1], 16), np.float32)
    call("wm_keys_pose_bone", len(matrices), parents, offset, order, channels, matrices)
    return matrices


def place_tail(skeletons: Floats, poses: Floats, length: float) -> Floats:
    matrices = np.empty_like(poses)
    call("wm_keys_place_tail", len(matrices), skeletons, poses, length, matrices)
    return matrices


def mix_shapes(shapes: Floats, bases: Indices, weights: Floats) -> Floats:
    """`shapes` is (shapes, 3 x vertices), and `weights` is (shapes, frames). Returns (frames, 3 x vertices)."""
    frame_count = weights.shape[1]
    positions = np.empty((frame_count, shapes.shape[1]), np.float32)
    described = (len(shapes), shapes.shape[1] // 3, shapes, bases)
    call("wm_keys_mix_shapes", *described, frame_count, weights, positions, positions.size)
    return positions


class CustomNormals(Handle):
    """A mesh's custom normals, as Blender stores them. The last four arrays go by corner."""

    free_function = "wm_custom_normals_free"

    def __init__(
        self,
        vertex_count: int,
        edge_count: int,
        face_sizes: Indices,
        vertices: Indices,
        edges: Indices,
        are_sharp: Indices,
        angles: Integers,
    ) -> None:
        self.corner_count = len(vertices)
        faces = (len(face_sizes), face_sizes)
        corners = (len(vertices), vertices, edges, are_sharp, angles)
        super().__init__(create("wm_custom_normals_create", vertex_count, edge_count, *faces, *corners))

    def derive(self, shapes: Floats, normals: Floats) -> None:
        """Fills a row of `normals` for each row of `shapes`."""
        call("wm_custom_normals_derive", self, len(shapes), shapes, normals, normals.size)


def thin_bone_curves(model: Model, kept_frames: Sequence[int], curves: Floats) -> None:
    """Puts NaN in `curves`, which `rig.bone_curves` gave, wherever no key is needed."""
    is_kept = np.isin(np.arange(model.frame_count), kept_frames).astype(np.uint32)
    call("wm_keys_thin_bone_curves", model, is_kept, curves, curves.size)
