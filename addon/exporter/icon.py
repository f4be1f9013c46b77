"""Rendering the portrait that Quake 3 shows for a player, and without which it will not load one."""

import math
import tempfile
from collections.abc import Sequence
from contextlib import ExitStack
from pathlib import Path

import bpy
import numpy as np
from mathutils import Euler, Matrix, Vector

from ..ffi.images import tga_bytes
from ..scene.characters import current_parts, objects_of

_SIDE = 64
_MARGIN = 1.25
_FACING_THE_PLAYER = Euler((math.pi / 2, 0, math.pi / 2)).to_matrix().to_4x4()  # A player faces +X.


def _meshes_of(part: bpy.types.Collection) -> list[bpy.types.Object]:
    return [item for item in objects_of(part) if item.type == "MESH" and item.data.polygons]


def _camera(
    context: bpy.types.Context, head: Sequence[bpy.types.Object], origin: Matrix, undo: ExitStack
) -> bpy.types.Object:
    evaluated = [item.evaluated_get(context.evaluated_depsgraph_get()) for item in head]
    to_player = origin.inverted_safe()
    corners = np.array([to_player @ item.matrix_world @ Vector(each) for item in evaluated for each in item.bound_box])
    size = float(np.ptp(corners, axis=0).max()) * _MARGIN
    place = Vector((corners.min(axis=0) + corners.max(axis=0)) / 2) + Vector((size, 0, 0))
    lens = bpy.data.cameras.new("wolfmodel icon")
    undo.callback(bpy.data.cameras.remove, lens)  # This removes its object too.
    lens.type = "ORTHO"
    lens.ortho_scale = size * origin.median_scale
    camera = bpy.data.objects.new("wolfmodel icon", lens)
    camera.matrix_world = origin @ Matrix.Translation(place) @ _FACING_THE_PLAYER
    return camera


def _studio(context: bpy.types.Context, undo: ExitStack) -> bpy.types.Scene:
    """Cycles needs no graphics card, and gives the same pixels each time."""
    scene = bpy.data.scenes.new("wolfmodel icon")
    undo.callback(bpy.data.scenes.remove, scene)
    scene.world = bpy.data.worlds.new("wolfmodel icon")
    undo.callback(bpy.data.worlds.remove, scene.world)
    scene.world.color = (1, 1, 1)
    if scene.world.node_tree:
        background = next(node for node in scene.world.node_tree.nodes if node.type == "BACKGROUND")
        background.inputs["Color"].default_value = (1, 1, 1, 1)
    scene.frame_current = context.scene.frame_current
    scene.render.engine = "CYCLES"
    scene.cycles.samples = 32
    scene.cycles.use_denoising = False
    scene.render.resolution_x = scene.render.resolution_y = _SIDE
    scene.render.film_transparent = True
    scene.render.image_settings.color_mode = "RGBA"
    scene.view_settings.view_transform = "Standard"
    return scene


def _rendered_pixels(scene: bpy.types.Scene, undo: ExitStack) -> np.ndarray:
    """Python can read a render only from a file."""
    file = Path(undo.enter_context(tempfile.TemporaryDirectory())) / "icon.png"
    scene.render.filepath = str(file)
    before = set(bpy.data.images)
    undo.callback(lambda: bpy.data.batch_remove(set(bpy.data.images) - before))
    bpy.ops.render.render(write_still=True, scene=scene.name)
    return np.array(bpy.data.images.load(str(file)).pixels[:], np.float32)


def render_icon(context: bpy.types.Context, character: bpy.types.Collection) -> bytes:
    """Returns a TGA of the head from the front. It is empty if there is nothing to render, or Cycles is turned off."""
    parts = {part.wolfmodel_part.role: _meshes_of(part) for part in current_parts(character).values()}
    everything = list(dict.fromkeys(item for meshes in parts.values() for item in meshes))
    if not everything or "cycles" not in context.preferences.addons:
        return b""
    origin = character.wolfmodel_figure.origin
    with ExitStack() as undo:
        camera = _camera(context, parts.get("head") or everything, origin.matrix_world if origin else Matrix(), undo)
        scene = _studio(context, undo)
        for item in (*everything, camera):
            scene.collection.objects.link(item)
        scene.camera = camera
        return tga_bytes(_SIDE, _SIDE, _rendered_pixels(scene, undo))
