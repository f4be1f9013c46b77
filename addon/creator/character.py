"""New Character: choosing what to make from the active object, and leaving the scene as it was on failure."""

from contextlib import ExitStack
from pathlib import PurePosixPath

import bpy

from ..ffi.library import ModelError
from ..ffi.mod import Mod, ModOptions, prop_path
from ..importer.rollback import all_or_nothing
from ..scene.active import character_holding
from ..scene.characters import armature_in, current_parts
from ..scene.models import activate
from ..scene.state import leave_edit_mode
from . import own_port, own_skeleton
from .bare_meshes import bare_meshes, from_bare_meshes, is_bare
from .humanoid import armature_of
from .job import CharacterJob
from .like_stock import from_rig
from .ports import port
from .stock import has_skeletons, warn_of_stock_name


def _checked_name(name: str, item: bpy.types.Object) -> str:
    if not name:
        return PurePosixPath(prop_path(item.name)).stem
    with Mod.create(None, "", ModOptions(name=name)):
        return name.lower()


def _port(job: CharacterJob, character: bpy.types.Collection) -> bpy.types.Collection:
    takes_skeleton = job.like and has_skeletons(job.engine)
    return port(job, character) if takes_skeleton else own_port.build(job, character)


def _build(job: CharacterJob, active: bpy.types.Object) -> bpy.types.Collection:
    armature = None if is_bare(active) else armature_of(active)
    character = character_holding(active)
    if character and character.wolfmodel_figure.path and not is_bare(active):
        return _port(job, character)
    takes_skeleton = job.like and has_skeletons(job.engine)
    if armature and takes_skeleton:
        return from_rig(job, armature)
    if armature:
        return own_skeleton.build(job, armature)
    meshes = bare_meshes(job, active)
    if not meshes:
        raise ModelError(f"{active.name} is neither an armature nor a mesh; click the figure first")
    if not takes_skeleton:
        raise ModelError(
            f"{active.name} has no rig; give it an armature, or set Like to a character of RTCW or Enemy Territory "
            "that it is to take its weights from"
        )
    return from_bare_meshes(job, meshes)


def _select(context: bpy.types.Context, character: bpy.types.Collection) -> None:
    first = next(iter(current_parts(character).values()))
    activate(context, first)
    context.view_layer.update()
    for item in context.selected_objects:
        item.select_set(False)
    active = context.view_layer.objects.active = armature_in(first) or character.wolfmodel_figure.origin
    active.select_set(True)


def new_character(
    context: bpy.types.Context, engine: str, name: str, like: str, game_dir: str, warnings: list[str]
) -> bpy.types.Collection:
    active = context.view_layer.objects.active
    if active is None:
        raise ModelError("nothing is active; click the armature or a mesh of the figure")
    with all_or_nothing(), ExitStack() as undo:
        leave_edit_mode(context, undo)
        if context.mode == "POSE":
            bpy.ops.object.mode_set(mode="OBJECT")
            undo.callback(bpy.ops.object.mode_set, mode="POSE")
        context.view_layer.update()
        job = CharacterJob(context, engine, _checked_name(name, active), like, game_dir, warnings, undo)
        warn_of_stock_name(job)
        character = _build(job, active)
        character.wolfmodel_figure.new_name = job.name
        _select(context, character)
        undo.pop_all()
    return character
