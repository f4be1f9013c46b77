"""Warnings about materials that the game will not show as the viewport does."""

import bpy

from ..ffi.model import Model
from ..scene.materials import image_game_path, images_of, shader_name
from .job import ExportJob


def _warn_of_material(job: ExportJob, item: bpy.types.Object, material: bpy.types.Material | None) -> None:
    shader, remedy = shader_name(material), "type its shader path in the wolfmodel panel, unless a skin supplies it"
    if material is None or not material.wolfmodel.imported_as:
        if "/" not in shader:
            job.warn(f"{item.name} needs a material that names a texture, or the game will find none; {remedy}")
        return
    images = images_of(material)
    is_swapped = images and material.wolfmodel_look.image_path not in map(image_game_path, images)
    if is_swapped and shader == material.wolfmodel.imported_shader:
        job.warn(f'{material.name} now shows {images[0].name}, but still names "{shader}"; {remedy}')


def warn_of_materials(job: ExportJob, exported: Model, writes_skin: bool = False) -> None:
    del writes_skin
    if not exported.surface_names:
        return
    for item in job.objects:
        if item.type == "MESH":
            for material in [slot.material for slot in item.material_slots] or [None]:
                _warn_of_material(job, item, material)
