"""Export Mod: taking from the scene what a mod is made of, and handing it to the library's plan."""

import math
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from dataclasses import dataclass, field, replace
from pathlib import Path

import bpy
from mathutils import Matrix

from ..ffi.game import Game
from ..ffi.library import ModelError
from ..ffi.mod import Mod, ModOptions, ModPlan, prop_path
from ..scene.active import character_holding
from ..scene.characters import character_of, current_parts, objects_of
from ..scene.game_folders import game_folders, is_on_disk
from ..scene.models import is_model
from ..scene.one_rig import has_own_clips
from ..scene.rig_parts import is_new_weapon
from .character import character_files
from .icon import render_icon
from .job import ExportJob
from .material_warnings import warn_of_materials
from .model import make_model
from .own_clips import voice_files
from .surface_names import distinct_names
from .textures import Textures
from .weapon import weapon_files

UNITS_IN_A_METRE = 39.37  # A game unit is an inch.


@dataclass
class Contents:
    """What the scene gives to a mod. It holds no Blender data, so a dialog may keep it."""

    path: str  # This is the game path by which the library finds the rest.
    game_dir: str = ""
    opened_file: str = ""  # The model was imported from this file, and more of it may lie there.
    is_new_prop: bool = False
    is_character: bool = False  # Characters and weapons are in game units, however they were made.
    textures: Textures | None = None
    files: dict[str, bytes] = field(default_factory=dict)
    icon: bytes = b""
    warnings: list[str] = field(default_factory=list)
    defaults: ModOptions = field(default_factory=ModOptions)  # New Character has chosen these.

    def completed(self, options: ModOptions) -> ModOptions:
        return replace(
            options,
            name=options.name or self.defaults.name,
            engine=options.engine or self.defaults.engine,
            all_files=options.all_files or self.defaults.all_files,
            new_meshes=self.defaults.new_meshes,
        )


def is_from_a_game(collection: bpy.types.Collection) -> bool:
    """A model from outside any game has only its file name for a game path, until the user types one."""
    stored = collection.wolfmodel_figure
    return bool(stored.is_character or "/" in stored.path or "/" in collection.wolfmodel_part.path)


def subject_of(context: bpy.types.Context) -> bpy.types.Collection:
    """Returns the active object's character or weapon, or else the active collection."""
    active = context.view_layer.objects.active
    character = active and character_holding(active)
    return character if character and is_from_a_game(character) else character_of(context.collection)


def open_game_of(contents: Contents, game_dir: str, engine: str) -> AbstractContextManager[Game | None]:
    """A folder that was stored with the character may be gone, but one that the user names must be there."""
    stored = contents.game_dir if is_on_disk(contents.game_dir) else ""
    file = contents.opened_file if is_on_disk(contents.opened_file) else ""
    folders = game_folders(game_dir or stored)
    return Game.open(*folders, file, engine) if file or any(folders) else nullcontext()


def _prop_name(context: bpy.types.Context, collection: bpy.types.Collection) -> str:
    """The collections that Blender makes by itself have names that say nothing of the prop."""
    is_unnamed = collection == context.scene.collection or collection.name == "Collection"
    meshes = [item for item in objects_of(collection) if item.type == "MESH"]
    return str(meshes[0].name if is_unnamed and meshes else collection.name)


def _path_of(character: bpy.types.Collection) -> str:
    opened = str(character.wolfmodel_figure.path)
    first = next(iter(current_parts(character).values()), None)
    if first is None or opened.lower().endswith((".char", ".weap")):
        return opened
    stored = first.wolfmodel_part
    was_in_a_game = character.wolfmodel_figure.is_character or "/" in stored.imported_path
    return str(stored.imported_path if was_in_a_game else stored.path)


def _characters_inside(prop: bpy.types.Collection) -> Iterator[str]:
    """The scene's own collection holds everything, even a character that is there only to judge the size by."""
    for child in prop.children_recursive:
        if child.wolfmodel_figure.is_character:
            yield (
                f"{child.name} is inside {prop.name}, so it was written into the prop; to leave it out, move the prop "
                "to a collection of its own and make that active"
            )


async def _add_prop(
    context: bpy.types.Context, contents: Contents, collection: bpy.types.Collection, engine: str, scale: float
) -> None:
    job = ExportJob(
        objects_of(collection),
        ".md3",
        format="md3",
        engine=engine,
        to_game=Matrix.Scale(scale, 4),
        model=collection if is_model(collection) else None,
        textures=contents.textures,
    )
    try:
        with await make_model(context, job) as model:
            contents.files[contents.path] = model.write()
            warn_of_materials(job, model)
    except ModelError as error:
        raise ModelError(f"{collection.name}: {error}") from error
    contents.warnings += job.warnings
    contents.warnings += _characters_inside(collection)


def _add_icon(context: bpy.types.Context, contents: Contents, character: bpy.types.Collection, trial: Mod) -> None:
    for path, data in contents.files.items():
        trial.add_file(path, data)
    if trial.lacks_icon:
        contents.icon = render_icon(context, character)


def _defaults_of(character: bpy.types.Collection) -> ModOptions:
    """One with its own clips is at its new paths already. What a port takes from the old game, the new one lacks."""
    stored = character.wolfmodel_figure
    name = "" if has_own_clips(character) else stored.new_name
    engine = stored.one_rig_engine or character.wolfmodel_weapon.engine
    is_port = bool(stored.source_clips)
    return ModOptions(name=name, engine=engine, all_files=is_port, new_meshes=bool(stored.one_rig_engine))


async def gather(
    context: bpy.types.Context,
    subject: bpy.types.Collection,
    options: ModOptions,
    game_dir: str,
    scale: float,
    may_be_prop: bool = True,
) -> Contents:
    """Samples the subject, and leaves the scene as it was.

    Without `may_be_prop`, a model from outside any game keeps its own file name and format.
    """
    stored = subject.wolfmodel_figure
    is_new_prop = may_be_prop and not is_from_a_game(subject)
    path = prop_path(options.name or _prop_name(context, subject)) if is_new_prop else _path_of(subject)
    contents = Contents(
        path, stored.game_dir, stored.file, is_new_prop, stored.is_character, defaults=_defaults_of(subject)
    )
    options = contents.completed(options)
    with open_game_of(contents, game_dir, options.engine) as game, Mod.create(game, path, options) as trial:
        contents.textures = Textures(trial.engine)
        if not is_new_prop:
            contents.textures.surface_names = distinct_names(current_parts(subject).values())
        if is_new_prop:
            await _add_prop(context, contents, subject, options.engine, scale)
        elif is_new_weapon(subject):
            export = await weapon_files(context, subject, game, options.engine, contents.textures)
            contents.files = export.files
            contents.warnings += export.warnings
        else:
            export = await character_files(context, subject, options.engine, contents.textures)
            contents.files = export.files
            contents.warnings += export.warnings
            _add_icon(context, contents, subject, trial)
        if game and has_own_clips(subject):
            contents.files |= voice_files(game, subject)
        if game is None and not (is_new_prop or has_own_clips(subject)):
            contents.warnings.append(
                f"the game that {subject.name} came from was not found, so only what is in the scene was written; set "
                "the Game Folder"
            )
    return contents


@contextmanager
def planned(
    contents: Contents, options: ModOptions, game_dir: str, scale: float, destination: Path | None = None
) -> Iterator[tuple[Mod, ModPlan]]:
    """Gives the finished mod, which can be saved, and its list of files."""
    if contents.is_character and math.isclose(scale, UNITS_IN_A_METRE, rel_tol=1e-6):
        raise ModelError(
            f"{contents.path} is in game units already, and Metres would make it 39 times too large; set Units to Game "
            "Units"
        )
    options = contents.completed(options)
    with (
        open_game_of(contents, game_dir, options.engine) as game,
        Mod.create(game, contents.path, options, contents.is_new_prop) as mod,
    ):
        for path, data in contents.files.items():
            mod.add_file(path, data)
        if contents.textures:
            contents.textures.add_to(mod)
        if contents.icon:
            mod.set_icon(contents.icon)
        if not contents.is_new_prop:  # A new prop was scaled as it was sampled, which is more exact.
            mod.set_scale(scale)
        yield mod, mod.finish(destination or "")
