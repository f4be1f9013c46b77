"""A camera that sees a first-person weapon as the player does."""

import math

import bpy
from mathutils import Matrix

from ..ffi.poser import field_of_view, near_plane
from .characters import require_local

# A camera looks along its -Z with its Y up. The player looks along +X with +Z up.
_LOOKING_FORWARD = Matrix(((0, 0, -1), (-1, 0, 0), (0, 1, 0))).to_4x4()
_FARTHEST = 8192  # This is in game units.
_MARK = "wolfmodel_is_eye"


def _new_camera(weapon: bpy.types.Collection) -> bpy.types.Object:
    name = f"{weapon.name} eye"
    camera = bpy.data.objects.new(name, bpy.data.cameras.new(name))
    camera[_MARK] = True
    weapon.objects.link(camera)
    return camera


def add_eye_camera(context: bpy.types.Context, weapon: bpy.types.Collection, engine: str = "") -> bpy.types.Object:
    """Makes the weapon's camera, or puts it back in its place, and makes it the scene's camera.

    The game draws the hand model at the eye, so the camera stands at the weapon's origin and follows it.
    """
    require_local(weapon)
    camera = next((item for item in weapon.objects if _MARK in item), None) or _new_camera(weapon)
    camera.parent = weapon.wolfmodel_figure.origin
    camera.matrix_parent_inverse.identity()
    camera.matrix_basis = _LOOKING_FORWARD
    context.view_layer.update()

    render = context.scene.render
    aspect = render.resolution_x * render.pixel_aspect_x / (render.resolution_y * render.pixel_aspect_y)
    unit = camera.matrix_world.median_scale  # The user may have scaled the weapon, and clipping ignores that.
    lens = camera.data
    lens.sensor_fit = "HORIZONTAL"
    lens.lens_unit = "FOV"
    lens.angle = math.radians(field_of_view(engine, aspect))
    lens.clip_start = near_plane(engine) * unit
    lens.clip_end = _FARTHEST * unit
    context.scene.camera = camera
    return camera
