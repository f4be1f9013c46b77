"""Baking a material to images with Cycles, in a scene of its own that is removed afterwards."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from math import radians
from typing import Any, NamedTuple

import bpy
import numpy as np
from mathutils import Matrix
from numpy.typing import NDArray

from ..ffi.arguments import Floats
from .baking_nodes import Channel, dependencies_of, showing_channel
from .meshes import read_array, read_uvs
from .pixels import scratch_image, stored_pixels
from .unsaved_paint import keeping_paint

_BAKE_MAP = "wolfmodel export"
_MARGIN = 4  # Colours are spread this many pixels past each island, so that filtering does not show its edge.
_OFF_THE_IMAGE = -1
_LEAST_SHARE = 1e-3


class Baked(NamedTuple):
    """Linear colours, each (rows, columns, 3)."""

    lit: Floats
    glow: Floats
    clear: Floats  # This much of the background shows through.
    corner_uvs: Floats | None = None  # These are set if the mesh's own could not be used.


def _removed_later(undo: ExitStack, collection: Any, item: Any) -> Any:
    undo.callback(collection.remove, item)
    return item


@contextmanager
def _alone_in_a_scene(mesh: bpy.types.Mesh, matrix: Matrix) -> Iterator[None]:
    with ExitStack() as undo:
        scene = _removed_later(undo, bpy.data.scenes, bpy.data.scenes.new("wolfmodel export"))
        if not hasattr(scene, "cycles"):
            raise RuntimeError("the Cycles add-on is turned off")
        scene.render.engine = "CYCLES"
        scene.cycles.device = "CPU"
        scene.cycles.samples = 1
        scene.cycles.use_denoising = False
        scene.frame_current = bpy.context.scene.frame_current
        item = _removed_later(undo, bpy.data.objects, bpy.data.objects.new("wolfmodel export", mesh))
        item.matrix_world = matrix
        scene.collection.objects.link(item)
        layer = scene.view_layers[0]
        layer.update()
        layer.objects.active = item
        item.select_set(True, view_layer=layer)
        chosen = {"active_object": item, "object": item, "edit_object": item}
        chosen_lists = {"selected_objects": [item], "selected_editable_objects": [item]}
        with bpy.context.temp_override(scene=scene, view_layer=layer, **chosen, **chosen_lists):
            yield


def _bake_channel(
    mesh: bpy.types.Mesh, material: bpy.types.Material, channel: Channel, size: tuple[int, int]
) -> Floats:
    """The alpha of the result is 0 where no face lies."""
    with scratch_image(np.zeros((size[1], size[0], 4), np.float32)) as target:
        with showing_channel(material, channel, target) as shown, keeping_paint():
            mesh.materials.clear()
            mesh.materials.append(shown)
            if bpy.ops.object.bake(type="EMIT", margin=0, use_clear=False, uv_layer=_BAKE_MAP) != {"FINISHED"}:
                raise RuntimeError("Cycles gave no image")
        return stored_pixels(target)


def _spread(colours: Floats, is_known: NDArray[np.bool_]) -> Floats:
    """Fills the unknown pixels from their neighbours, and those further off with the mean colour."""
    if is_known.all() or not is_known.any():
        return colours
    mean = colours[is_known].mean(axis=0)
    weighted = np.dstack([colours, np.ones_like(is_known, np.float32)]) * is_known[..., None]
    for _ in range(_MARGIN):
        padded = np.pad(weighted, ((1, 1), (1, 1), (0, 0)))
        around = padded[:-2, 1:-1] + padded[2:, 1:-1] + padded[1:-1, :-2] + padded[1:-1, 2:]
        is_reached = (weighted[..., 3] == 0) & (around[..., 3] > 0)
        weighted[is_reached] = around[is_reached] / around[is_reached][:, 3:]
    return np.where(weighted[..., 3:] > 0, weighted[..., :3], mean).astype(np.float32)


def _bake_rest(mesh: bpy.types.Mesh, material: bpy.types.Material, lit: Floats) -> Baked:
    """Bakes the other channels. A Mix Shader darkens a colour as it fades it, so each is divided by its share again."""
    height, width, _ = lit.shape
    needed = dependencies_of(material).channels

    def channel(name: Channel, otherwise: float) -> Floats:
        if name in needed:
            return _bake_channel(mesh, material, name, (width, height))[..., :3]
        return np.full((height, width, 3), otherwise, np.float32)

    is_covered = lit[..., 3] > 0
    share = channel("share", 1).clip(_LEAST_SHARE, 1)
    is_shown = is_covered & (share[..., 0] > 2 * _LEAST_SHARE)
    return Baked(
        _spread(lit[..., :3] / share, is_shown),
        _spread(channel("glow", 0) / share, is_shown),
        _spread(channel("clear", 0), is_covered),
    )


def _set_bake_map(mesh: bpy.types.Mesh, uvs: Floats, is_baked: NDArray[np.bool_]) -> None:
    placed = np.where(is_baked[:, None], uvs.reshape(-1, 2), _OFF_THE_IMAGE).astype(np.float32)
    mesh.uv_layers[_BAKE_MAP].uv.foreach_set("vector", placed.ravel())
    mesh.update()


def _add_bake_map(mesh: bpy.types.Mesh) -> None:
    """The first UV map becomes the one that materials use, which the new one must not."""
    if not mesh.uv_layers:
        mesh.uv_layers.new(do_init=False)
    if mesh.uv_layers.new(name=_BAKE_MAP) is None:
        raise RuntimeError("the mesh has no room for another UV map")
    mesh.uv_layers.active = mesh.uv_layers[_BAKE_MAP]


def bake_square(material: bpy.types.Material, size: tuple[int, int]) -> Baked:
    """Bakes a material that depends on the UVs alone. Any mesh can then keep its UVs, even where they overlap."""
    with ExitStack() as undo:
        mesh = _removed_later(undo, bpy.data.meshes, bpy.data.meshes.new("wolfmodel export"))
        mesh.from_pydata([(0, 0, 0), (1, 0, 0), (1, 1, 0), (0, 1, 0)], [], [(0, 1, 2, 3)])
        mesh.uv_layers.new()
        _add_bake_map(mesh)
        with _alone_in_a_scene(mesh, Matrix.Identity(4)):
            return _bake_rest(mesh, material, _bake_channel(mesh, material, "lit", size))


def _unwrap(mesh: bpy.types.Mesh, is_chosen: NDArray[np.bool_], side: int) -> Floats:
    for items in (mesh.vertices, mesh.edges, mesh.polygons):
        items.foreach_set("hide", np.zeros(len(items), bool))
    mesh.polygons.foreach_set("hide", ~is_chosen)
    bpy.ops.object.mode_set(mode="EDIT")
    try:
        bpy.ops.mesh.select_all(action="SELECT")
        bpy.ops.uv.smart_project(
            angle_limit=radians(66), margin_method="FRACTION", island_margin=_MARGIN / side, correct_aspect=False
        )
    finally:
        bpy.ops.object.mode_set(mode="OBJECT")
    return read_array(mesh.uv_layers[_BAKE_MAP].uv, "vector", np.float32, 2)


def _usable_area(mesh: bpy.types.Mesh, uvs: Floats, is_baked: NDArray[np.bool_]) -> float:
    """Returns the area that the faces take up in the UV square, or 0 if they leave it, or some have none."""
    corners = read_array(mesh.loop_triangles, "loops", np.uint32, 3).reshape(-1, 3)
    is_ours = is_baked[corners[:, 0]]
    placed = uvs.reshape(-1, 2)[corners[is_ours]]
    areas = np.abs(np.linalg.det(placed[:, 1:] - placed[:, :1])) / 2
    real_areas = read_array(mesh.loop_triangles, "area", np.float32)[is_ours]
    is_squashed = real_areas[areas < 1e-9].sum() > 1e-3 * real_areas.sum()
    return 0 if is_squashed or not is_in_unit_square(placed) else float(areas.sum())


def is_in_unit_square(uvs: Floats) -> bool:
    return bool(np.abs(uvs - 0.5).max(initial=0) <= 0.501)


def bake_mesh(source: bpy.types.Mesh, matrix: Matrix, slot: int, material: bpy.types.Material, side: int) -> Baked:
    """Bakes the faces of one slot. They get new UVs if theirs overlap, or are missing or too small."""
    with ExitStack() as undo:
        mesh = _removed_later(undo, bpy.data.meshes, source.copy())
        slots = read_array(mesh.polygons, "material_index", np.int32).clip(0, max(len(mesh.materials) - 1, 0))
        is_baked = np.repeat(slots == slot, read_array(mesh.polygons, "loop_total", np.int32))
        uvs = read_uvs(mesh)
        _add_bake_map(mesh)
        undo.enter_context(_alone_in_a_scene(mesh, matrix))
        if uvs is not None and (area := _usable_area(mesh, uvs, is_baked)) > 0.05:
            _set_bake_map(mesh, uvs, is_baked)
            lit = _bake_channel(mesh, material, "lit", (side, side))
            if (lit[..., 3] > 0).mean() > 0.99 * area:  # Faces that overlap cover less than their area.
                return _bake_rest(mesh, material, lit)
        uvs = _unwrap(mesh, slots == slot, side)
        _set_bake_map(mesh, uvs, is_baked)
        lit = _bake_channel(mesh, material, "lit", (side, side))
        return _bake_rest(mesh, material, lit)._replace(corner_uvs=uvs)
