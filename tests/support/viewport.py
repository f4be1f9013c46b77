"""What Blender shows, read without the add-on, and compared with what the game's renderer draws."""

from dataclasses import dataclass

import bpy
import numpy as np
from mathutils.kdtree import KDTree

from support import judge

# Positions and tag origins are measured per axis, normals and tag axes in degrees. An MDC has only 256 normals.
TOLERANCES = {"md3": (0.008, 1.3, 0.001, 0.01), "mdc": (0.0251, 12, 0.008, 0.03), "mds": (0.02, 0.5, 0.02, 0.05)}


@dataclass
class Shown:
    """The arrays hold triangle corners, counter-clockwise, with UV (0, 0) at the bottom left."""

    positions: np.ndarray  # (frames, triangles, 3, 3)
    normals: np.ndarray
    uvs: np.ndarray  # (triangles, 3, 2)
    tags: dict  # name: (frames, 4, 3)


def read(items, name, width=3, dtype=np.float32):
    values = np.empty(len(items) * width, dtype)
    items.foreach_get(name, values)
    return values.reshape(-1, width) if width > 1 else values


def transform_of(matrix):
    matrix = np.array(matrix, float)
    return np.vstack([matrix[:3, 3], (matrix[:3, :3] / np.linalg.norm(matrix[:3, :3], axis=0)).T])


def world_positions(item):
    evaluated = item.evaluated_get(bpy.context.evaluated_depsgraph_get())
    matrix = np.array(evaluated.matrix_world, float)
    return read(evaluated.data.vertices, "co") @ matrix[:3, :3].T + matrix[:3, 3]


def _corners(mesh, matrix, loops):
    matrix = np.array(matrix, float)
    positions = read(mesh.vertices, "co")[read(mesh.loops, "vertex_index", 1, np.int32)]
    normals = read(mesh.corner_normals, "vector") @ np.linalg.inv(matrix[:3, :3])
    uvs = read(mesh.uv_layers[0].uv, "vector", 2) if mesh.uv_layers else np.zeros((len(mesh.loops), 2))
    loops = loops[:, ::-1] if np.linalg.det(matrix) < 0 else loops
    return (positions @ matrix[:3, :3].T + matrix[:3, 3])[loops], normals[loops], uvs[loops]


def in_viewport(frames):
    """Returns every visible mesh and tag. Polygons are cut into triangles as in the first frame."""
    scene, loops, sampled, tags = bpy.context.scene, {}, [], {}
    start = scene.frame_current
    for frame in frames:
        scene.frame_set(frame)
        meshes = []
        for instance in bpy.context.evaluated_depsgraph_get().object_instances:
            item = instance.object
            if item.type == "MESH":
                triangles = loops.setdefault(len(meshes), read(item.data.loop_triangles, "loops", 3, np.int32))
                meshes.append(_corners(item.data, instance.matrix_world, triangles))
            elif item.name.startswith("tag_"):
                tags.setdefault(item.name, []).append(transform_of(instance.matrix_world))
        sampled.append([np.concatenate(arrays) for arrays in zip(*meshes, strict=True)])
    scene.frame_set(start)
    positions, normals, uvs = map(np.array, zip(*sampled, strict=True))
    return Shown(positions, normals, uvs[0], {name: np.array(tag) for name, tag in tags.items()})


def in_game(path, frames=None):
    game = judge.draw(path, frames)
    corners = game.triangles[:, ::-1]
    tags = {name: game.tags[:, index] for index, name in enumerate(game.tag_names)}
    return Shown(game.positions[:, corners], game.normals[:, corners], (game.uvs * (1, -1) + (0, 1))[corners], tags)


def in_order_of(shown, other):
    """Returns `shown` with its triangles, and their corners, in the order of `other`. Each is used once."""
    assert shown.positions.shape == other.positions.shape
    tree = KDTree(len(shown.uvs))
    for index, centre in enumerate(shown.positions[0].mean(axis=1)):
        tree.insert(centre, index)
    tree.balance()
    turns, taken, order = np.array([[0, 1, 2], [1, 2, 0], [2, 0, 1]]), set(), []
    for index, centre in enumerate(other.positions[0].mean(axis=1)):
        near = np.array([found for _, found, _ in tree.find_range(centre, 0.1) if found not in taken])
        assert len(near), f"the viewport has no triangle at {centre}"
        gaps = np.abs(shown.positions[:, near][:, :, turns] - other.positions[:, index, None, None]).max(axis=(0, 3, 4))
        gaps += np.abs(shown.uvs[near][:, turns] - other.uvs[index]).max(axis=(2, 3))
        best, turn = np.unravel_index(gaps.argmin(), gaps.shape)
        taken.add(near[best])
        order.append((np.full(3, near[best]), turns[turn]))
    triangles, corners = np.array(order).transpose(1, 0, 2)
    return Shown(
        shown.positions[:, triangles, corners],
        shown.normals[:, triangles, corners],
        shown.uvs[triangles, corners],
        shown.tags,
    )


def assert_game_draws(path, shown, normals=True):
    """Pass normals=False where the file rightly keeps imported normals, which Blender cannot hold in every frame.

    Returns both, corner for corner.
    """
    game = in_game(path)
    shown = in_order_of(shown, game)
    position, normal, tag_origin, tag_axes = TOLERANCES[path.suffix[1:]]
    assert (error := judge.axis_error(game.positions, shown.positions)) <= position, f"positions: {error}"
    assert (error := judge.axis_error(game.uvs, shown.uvs)) <= 1e-6, f"UVs: {error}"
    assert not normals or (error := judge.angle(game.normals, shown.normals)) <= normal, f"normals: {error}"
    assert game.tags.keys() == shown.tags.keys()
    for name, tag in game.tags.items():
        units, degrees = judge.tag_errors(tag, shown.tags[name])
        assert units <= tag_origin, name
        assert degrees <= tag_axes, name
    return game, shown
