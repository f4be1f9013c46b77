"""Makes docs/images/soldier.jpg: tests/in-blender tools/demo/readme_picture.py"""

from pathlib import Path

import bpy
from mathutils import Matrix, Vector
from studio import render, soldier_with_rifle

STEP = Vector((0.57, 0.82, 0)) * 44  # across the picture


def statue(frame, place):
    bpy.context.scene.frame_set(frame)
    for item in (item.evaluated_get(bpy.context.evaluated_depsgraph_get()) for item in meshes):
        copy = bpy.data.objects.new(item.name, bpy.data.meshes.new_from_object(item))
        copy.matrix_world = Matrix.Translation(STEP * place) @ item.matrix_world
        yield copy


soldier_with_rifle()
meshes = [item for item in bpy.context.visible_objects if item.type == "MESH"]
for copy in [copy for place in range(1, 5) for copy in statue(20 + 4 * place, place)]:
    bpy.context.scene.collection.objects.link(copy)
bpy.context.scene.frame_set(20)
bpy.context.scene.render.image_settings.file_format = "JPEG"
render(
    Path(__file__).resolve().parents[2] / "docs/images/soldier.jpg", 2.05 * STEP + Vector((0, 0, 11)), 235, (1200, 430)
)
