"""Building one model as one collection."""

from collections.abc import Sequence
from contextlib import ExitStack
from pathlib import PurePath

import bpy

from ..ffi.editing import Import
from ..ffi.library import ModelError
from ..ffi.model import Model
from ..progress import progress
from ..scene.actions import owners_in
from ..scene.materials import remember_shader
from ..scene.meshes import build_mesh
from ..scene.models import activate, remembered_frames
from ..scene.offsets import remember_lengths
from ..stored.names import remember_name
from ..stored.properties import DATA_VERSION
from ..stored.source import keep_rest_pose, keep_source
from .job import ImportedModel, ImportOptions
from .shape_keys import MOST_RELATIVE_KEYS, add_absolute_keys, add_relative_keys
from .skeletal import build_rig, skinning_warnings
from .tags import move_tag, new_tag

_FACTORY_FRAMES = (1, 250)


def _new_collection(path: str, model: Model) -> bpy.types.Collection:
    collection = bpy.data.collections.new(PurePath(path).stem)
    stored = collection.wolfmodel
    stored.version = DATA_VERSION
    stored.format = model.format
    stored.path = path
    stored.use_frame_range = True
    stored.frame_start = 0
    stored.frame_end = model.frame_count - 1
    return collection


def _new_material(shader: str, surface_name: str) -> bpy.types.Material:
    material = bpy.data.materials.new(shader or surface_name)
    remember_shader(material, shader)
    return material


def _add_surfaces(source: Import, made: ImportedModel) -> None:
    materials: dict[str | int, bpy.types.Material] = {}
    for index, (name, shader) in enumerate(zip(source.model.surface_names, source.model.shaders, strict=True)):
        item = bpy.data.objects.new(name or "surface", build_mesh(name, source.mesh(index)))
        item.wolfmodel.surface = index
        remember_name(item, name)
        key = shader or index  # Surfaces that name no shader may get different ones from a skin.
        if key not in materials:
            materials[key] = _new_material(shader, item.name)
        item.data.materials.append(materials[key])
        made.surfaces.append(item)


def _add_tags(source: Import, made: ImportedModel) -> None:
    for index, name in enumerate(source.model.tag_names):
        empty = new_tag(name or "tag")
        empty.wolfmodel.tag = index
        remember_name(empty, name)
        made.tags.append(empty)


def _animate_vertices(context: bpy.types.Context, source: Import, made: ImportedModel, keys: str) -> None:
    frame_count = source.model.frame_count
    absolute = keys == "ABSOLUTE" or (keys == "AUTO" and frame_count > MOST_RELATIVE_KEYS)
    add_keys = add_absolute_keys if absolute else add_relative_keys
    with progress(context, len(made.surfaces)) as show:
        for index, item in enumerate(made.surfaces):
            show(index)
            if frame_count > 1 and item.data.vertices:
                add_keys(item, source.positions(index), f"{made.collection.name} {item.name}")
    for empty, curves, mirroring in zip(made.tags, source.tag_curves(), source.tag_mirroring(), strict=True):
        move_tag(empty, curves, f"{made.collection.name} {empty.name}", mirroring)


def _open_import(model: Model, options: ImportOptions, warnings: list[str]) -> tuple[Import, bool]:
    """Also returns whether it is in the T pose. A skeleton that has none gets its bind pose."""
    if options.rest == "T_POSE" and model.bone_names:
        try:
            return Import(model, options.weld, "T_POSE"), True
        except ModelError as error:
            warnings.append(f"{error}; the model rests in its bind pose")
    return Import(model, options.weld, "BIND"), False


def build_model(
    context: bpy.types.Context,
    path: str,
    model: Model,
    options: ImportOptions,
    skeleton: Model | None = None,
    parent: bpy.types.Collection | None = None,
) -> ImportedModel:
    """`path` is used only to name the model. An MDM needs its MDX as `skeleton`. Call this in `all_or_nothing`."""
    warnings: list[str] = []
    with ExitStack() as handles:
        try:
            if skeleton:
                model.set_skeleton(skeleton)
            source, is_t_pose = _open_import(model, options, warnings)
            handles.enter_context(source)
        except ModelError as error:
            raise ModelError(f"{path}: {error}") from error
        if context.mode != "OBJECT":
            bpy.ops.object.mode_set(mode="OBJECT")
        made = ImportedModel(_new_collection(path, model), warnings=model.warnings + warnings)
        _add_surfaces(source, made)
        _add_tags(source, made)
        for item in made.surfaces + made.tags:
            made.collection.objects.link(item)
        (parent or context.scene.collection).children.link(made.collection)
        if model.bone_names:
            build_rig(context, source, made, can_mirror=options.bone_names == "BLENDER", clips=options.clips)
        else:
            _animate_vertices(context, source, made, options.keys)
        text = made.collection.wolfmodel.source = keep_source(path, model, skeleton, options.weld)
        if made.armature:
            remember_lengths(made.armature.data, model)
            made.armature.data.wolfmodel_keeps_lengths = is_t_pose
            made.warnings += skinning_warnings(source, is_t_pose)
            keep_rest_pose(text, source.pose())
        for item in made.collection.objects:
            item.wolfmodel.source = text
    return made


def _is_range_in_use(scene: bpy.types.Scene, imported: Sequence[ImportedModel]) -> bool:
    """True if the scene held other objects before, and they are animated or the user has chosen its frame range."""
    new = {item for made in imported for item in made.collection.objects}
    others = (item for item in scene.objects if item not in new and not item.wolfmodel.is_origin)
    if (scene.frame_start, scene.frame_end) != _FACTORY_FRAMES:
        return any(others)
    return bool(owners_in(others))


def _fit_frame_range(scene: bpy.types.Scene, imported: Sequence[ImportedModel]) -> None:
    """The range takes in every imported frame. One that is in use never shrinks, and a still model leaves it alone."""
    ranges = filter(None, (remembered_frames(made.collection) for made in imported))
    last = max((frames[-1] for frames in ranges), default=scene.frame_end)
    if not _is_range_in_use(scene, imported):
        scene.frame_start = scene.frame_current = 0
        scene.frame_end = last
    elif last > 0:
        scene.frame_start = 0
        scene.frame_end = max(scene.frame_end, last)


def present(context: bpy.types.Context, imported: Sequence[ImportedModel]) -> None:
    """Selects what was imported, and makes the timeline span it."""
    last = imported[-1]
    _fit_frame_range(context.scene, imported)
    activate(context, last.collection)
    for item in context.selected_objects:
        item.select_set(False)
    for made in imported:
        for item in made.collection.objects:
            item.select_set(True)
    context.view_layer.objects.active = last.armature or next(iter(last.collection.objects), None)
