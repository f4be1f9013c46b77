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
from ..ffi.library import ModelError
from ..scene.characters import current_parts, objects_of
from ..scene.materials import slot_materials
from ..scene.state import set_for_now
from ..stored.names import name_in_file
from .unsaved_paint import keeping_paint, show_paint

_SIDE = 64
_MARGIN = 1.25
_FACING_THE_PLAYER = Euler((math.pi / 2, 0, math.pi / 2)).to_matrix().to_4x4()  # A player faces +X.


def _meshes_of(part: bpy.types.Collection) -> list[bpy.types.Object]:
    return [item for item in objects_of(part) if item.type == "MESH" and item.data.polygons]


def _corners_of(context: bpy.types.Context, meshes: Sequence[bpy.types.Object]) -> list[Vector]:
    evaluated = [item.evaluated_get(context.evaluated_depsgraph_get()) for item in meshes]
    return [item.matrix_world @ Vector(each) for item in evaluated for each in item.bound_box]


def _head_corners(context: bpy.types.Context, character: bpy.types.Collection) -> list[Vector]:
    """One rig has no part for its head, which is then all that is above its tag."""
    parts = current_parts(character).values()
    if head := [item for part in parts if part.wolfmodel_part.role == "head" for item in _meshes_of(part)]:
        return _corners_of(context, head)
    corners = _corners_of(context, [item for part in parts for item in _meshes_of(part)])
    tags = (item for part in parts for item in objects_of(part) if name_in_file(item) == "tag_head")
    if tag := character.wolfmodel_figure.one_rig_engine and next(tags, None):
        neck = tag.matrix_world.translation
        return [neck, Vector((neck.x, neck.y, max(corner.z for corner in corners)))]
    return corners


def _camera(head: Sequence[Vector], origin: Matrix, undo: ExitStack) -> bpy.types.Object:
    to_player = origin.inverted_safe()
    corners = np.array([to_player @ corner for corner in head])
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


def _show_as_exported(item: bpy.types.Object, undo: ExitStack) -> None:
    """The game gets a mesh that is disabled in renders too, and its unsaved paint."""
    set_for_now(undo, item, "hide_render", item.wolfmodel_is_concealed)
    for material in slot_materials(item):
        if material and material.node_tree:
            show_paint(material.node_tree, undo)


def _rendered_pixels(scene: bpy.types.Scene, undo: ExitStack) -> np.ndarray:
    """Python can read a render only from a file."""
    file = Path(undo.enter_context(tempfile.TemporaryDirectory())) / "icon.png"
    scene.render.filepath = str(file)
    before = set(bpy.data.images)
    undo.callback(lambda: bpy.data.batch_remove(set(bpy.data.images) - before))
    with keeping_paint():
        bpy.ops.render.render(write_still=True, scene=scene.name)
    return np.array(bpy.data.images.load(str(file)).pixels[:], np.float32)


def render_icon(context: bpy.types.Context, character: bpy.types.Collection) -> bytes:
    """Returns a TGA of the head from the front. It is empty if there is nothing to render, or Cycles is turned off."""
    everything = list(dict.fromkeys(item for part in current_parts(character).values() for item in _meshes_of(part)))
    if not everything or "cycles" not in context.preferences.addons:
        return b""
    origin = character.wolfmodel_figure.origin
    with ExitStack() as undo:
        camera = _camera(_head_corners(context, character), origin.matrix_world if origin else Matrix(), undo)
        scene = _studio(context, undo)
        for item in (*everything, camera):
            scene.collection.objects.link(item)
        scene.camera = camera
        try:
            for item in everything:
                _show_as_exported(item, undo)
            return tga_bytes(_SIDE, _SIDE, _rendered_pixels(scene, undo))
        except RuntimeError as error:
            reason = str(error).removeprefix("Error: ").strip()
            raise ModelError(f"{character.name} needs an icon, which could not be rendered: {reason}") from error
