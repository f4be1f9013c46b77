"""The sample soldier, and a floor, lights and a camera to picture him with."""

import math
from pathlib import Path

import bpy
from mathutils import Vector

GAME = Path(__file__).resolve().parents[2] / "sample_models/main"
GROUND = -24


def soldier_with_rifle():
    bpy.ops.import_scene.wolfmodel_character(filepath=str(GAME / "models/players/soldier/body.mds"))
    hand = next(item for item in bpy.context.collection.objects if item.name.startswith("tag_weapon"))
    bpy.ops.import_scene.wolfmodel(filepath=str(GAME / "models/weapons2/rifle/rifle.md3"))
    hand.select_set(True)
    bpy.context.view_layer.objects.active = hand
    bpy.ops.wolfmodel.attach_to_tag()


def _aimed(data, target, direction, distance):
    item = bpy.data.objects.new(data.name, data)
    bpy.context.scene.collection.objects.link(item)
    item.location = Vector(target) + Vector(direction).normalized() * distance
    item.rotation_euler = Vector(direction).to_track_quat("Z", "Y").to_euler()
    return item


def render(path, centre, width, size=(900, 480), samples=16):
    """With Cycles, which needs no graphics card."""
    scene = bpy.context.scene
    bpy.ops.mesh.primitive_plane_add(size=20_000, location=(0, 0, GROUND))
    scene.world = bpy.data.worlds.new("sky")
    scene.world.color = (0.5, 0.53, 0.6)
    sun = bpy.data.lights.new("sun", "SUN")
    sun.energy, sun.angle = 2.5, math.radians(15)
    _aimed(sun, centre, (2, -1, 2.2), 200)

    lens = bpy.data.cameras.new("camera")
    lens.lens, lens.clip_end = 120, 50_000
    scene.camera = _aimed(lens, centre, (1, -0.7, 0.15), width * lens.lens / lens.sensor_width)
    scene.render.engine, scene.cycles.samples = "CYCLES", samples
    scene.view_settings.view_transform = "Standard"
    scene.render.resolution_x, scene.render.resolution_y = size
    scene.render.filepath = str(path)
    bpy.ops.render.render(write_still=True)
