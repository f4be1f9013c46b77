"""Building a model or a whole character from what the library has found, and changing its skin."""

from collections.abc import Iterable, Sequence
from contextlib import ExitStack
from dataclasses import dataclass, field, replace
from pathlib import PurePosixPath

import bpy

from ..ffi.game import Assembly, Game, Part
from ..ffi.library import ModelError
from ..ffi.model import Model
from ..scene.attaching import hang
from ..scene.characters import (
    add_part,
    all_parts,
    armature_in,
    current_parts,
    objects_of,
    places_of,
    require_local,
    set_tag,
)
from ..scene.clip_lists import keep_levels
from ..scene.game_folders import open_game
from ..scene.home import open_home
from ..scene.origins import add_character
from ..scene.playing import hide_as_in_game, replay
from ..scene.rig_parts import is_new_weapon
from ..stored.properties import DATA_VERSION
from .clips import keep_clips
from .job import ImportedModel, ImportOptions
from .model import build_model
from .rollback import all_or_nothing
from .skins import apply_skin


def _keep_names(kept: bpy.types.bpy_prop_collection, names: Iterable[str]) -> None:
    kept.clear()
    for name in names:
        kept.add().name = name


def _remember_skins(character: bpy.types.Collection, assembly: Assembly) -> None:
    stored = character.wolfmodel_figure
    stored.skin = assembly.skin
    stored.head_skin = assembly.head_skin
    _keep_names(stored.skins, assembly.skins)
    _keep_names(stored.head_skins, assembly.head_skins)


def _remember_character(character: bpy.types.Collection, game: Game, file: str, options: ImportOptions) -> None:
    stored = character.wolfmodel_figure
    stored.version = DATA_VERSION
    stored.game_dir = options.game_dir
    stored.file = file
    stored.path = game.opened_path


def _remember_part(model: bpy.types.Collection, game: Game, part: Part, place: str) -> None:
    stored = model.wolfmodel_part
    stored.place = place
    stored.role = part.role
    stored.is_occasional = part.hidden
    stored.path = stored.imported_path = part.path
    stored.rest_frame = part.rest_frame
    stored.mdx_path = part.mdx or ""
    stored.motion = part.motion
    keep_levels(model, game)


def _move_to_tag(model: bpy.types.Collection, tag: bpy.types.Object | None) -> None:
    """An object that the user has taken off the part's old tag stays where it is."""
    old = model.wolfmodel_part.tag
    objects = objects_of(model)
    hang([item for item in objects if item.parent == old] if old else objects, tag)
    set_tag(model, tag)


@dataclass
class _CharacterBuilder:
    """Gives a character the parts of an assembly. A part that is no longer used is hidden, and keeps its edits."""

    context: bpy.types.Context
    game: Game
    character: bpy.types.Collection
    options: ImportOptions
    warnings: list[str]
    built: list[ImportedModel] = field(default_factory=list)

    def _build(self, part: Part, place: str) -> bpy.types.Collection:
        with ExitStack() as handles:
            model = handles.enter_context(Model.read(self.game.read(part.path), part.path))
            skeleton = handles.enter_context(self.game.load_model(part.mdx)) if part.mdx else None
            handles.enter_context(all_or_nothing())
            made = build_model(self.context, part.path, model, self.options, skeleton, self.character)
        _remember_part(made.collection, self.game, part, place)
        add_part(self.character, made.collection)
        occasional = (item for item, surface in zip(made.surfaces, part.surfaces, strict=True) if surface.hidden)
        hide_as_in_game(self.context, made.surfaces if part.hidden else occasional, True)
        self.warnings += (f"{part.path}: {warning}" for warning in made.warnings)
        self.built.append(made)
        return made.collection

    def _model_for(self, part: Part, place: str) -> bpy.types.Collection | None:
        for model in all_parts(self.character):
            stored = model.wolfmodel_part
            if (stored.place, stored.imported_path or stored.path) == (place, part.path):
                return model
        try:
            return self._build(part, place)
        except ModelError as error:
            if part.parent < 0:
                raise
            self.warnings.append(f"the {part.role} was left out: {error}")
            return None

    def _carrier(self, part: Part, parent: bpy.types.Collection | None) -> bpy.types.Object | None:
        """Returns the part's tag, or None if the game would put the part at its parent's origin."""
        tags = objects_of(parent) if parent and part.tag_index >= 0 else ()
        return next((item for item in tags if item.wolfmodel.tag == part.tag_index), None)

    def _put_on_tags(
        self, assembly: Assembly, models: Sequence[bpy.types.Collection | None], before: set[bpy.types.Collection]
    ) -> None:
        carriers: list[bpy.types.Object | None] = []
        for part, model in zip(assembly.parts, models, strict=True):
            is_root = part.parent < 0
            if is_root:
                carriers.append(self.character.wolfmodel_figure.origin)
            else:
                carriers.append(self._carrier(part, models[part.parent]) or carriers[part.parent])
            # If neither the part nor its parent has changed, the user may have attached the part elsewhere.
            if model and not (model in before and (is_root or models[part.parent] in before)):
                _move_to_tag(model, carriers[-1])

    def _put_away_spares(self, models: Sequence[bpy.types.Collection | None], assembly: Assembly) -> None:
        paths = {part.path for part in assembly.parts}
        for link in self.character.wolfmodel_figure.parts:
            model = link.collection
            if model and not model.wolfmodel_part.imported_path:
                continue  # The user added this part, so it belongs to every skin.
            link.is_spare = model not in models if model else link.path not in paths
            if model and model.wolfmodel_part.is_spare != link.is_spare:
                model.wolfmodel_part.is_spare = model.hide_viewport = model.hide_render = link.is_spare

    def fit(self, assembly: Assembly) -> None:
        self.options = replace(self.options, clips=assembly.clips)
        before = set(current_parts(self.character).values())
        models = [self._model_for(*pair) for pair in zip(assembly.parts, places_of(assembly.parts), strict=True)]
        for part, model in zip(assembly.parts, models, strict=True):
            if model:
                is_new = any(made.collection == model for made in self.built)
                apply_skin(self.game, model, part, self.warnings, is_new)
        self._put_on_tags(assembly, models, before)
        self._put_away_spares(models, assembly)
        if origin := self.character.wolfmodel_figure.origin:
            # Delta transforms leave the user's own placing of the character alone.
            origin.delta_scale = [assembly.parts[0].scale] * 3
            origin.delta_location.z = assembly.parts[0].lift
        _remember_skins(self.character, assembly)


def _new_character(context: bpy.types.Context, assembly: Assembly) -> bpy.types.Collection:
    is_a_parts_name = any(PurePosixPath(part.path).stem == assembly.name for part in assembly.parts)
    name = f"{assembly.name} (whole)" if is_a_parts_name else assembly.name
    return add_character(context.scene, name)


def import_character(
    context: bpy.types.Context, file: str, options: ImportOptions, head_skin: str, warnings: list[str]
) -> list[ImportedModel]:
    """Returns the parts, parents first."""
    if not file:
        raise ModelError("no file is chosen; choose any file of the character")
    with open_game(file, options.game_dir, warnings) as game, all_or_nothing():
        assembly = game.assemble(game.opened_path, options.skin, head_skin)
        warnings += assembly.warnings
        character = _new_character(context, assembly)
        _remember_character(character, game, file, options)
        builder = _CharacterBuilder(context, game, character, options, warnings)
        builder.fit(assembly)
        keep_clips(context, game, character, assembly, places_of(assembly.parts), warnings)
    return builder.built


def add_materials_and_clips(
    context: bpy.types.Context,
    game: Game,
    made: ImportedModel,
    file: str,
    options: ImportOptions,
    assembly: Assembly | None,
) -> None:
    """Gives textures and clips to a model that was imported on its own."""
    character = made.collection
    _remember_character(character, game, file, options)
    if assembly is None:
        return
    made.warnings += assembly.warnings
    _remember_part(character, game, assembly.parts[0], "")
    _remember_skins(character, assembly)
    apply_skin(game, character, assembly.parts[0], made.warnings, is_new=True)
    character.wolfmodel_part.mdx_path = made.mdx_path
    keep_clips(context, game, character, assembly, [""], made.warnings)


def switch_skin(
    context: bpy.types.Context, character: bpy.types.Collection, skin: str, head_skin: str, warnings: list[str]
) -> None:
    stored = character.wolfmodel_figure
    if not stored.path:
        raise ModelError(f"{character.name} was not imported from a game, so it has no skins")
    if is_new_weapon(character) or stored.one_rig_engine:
        raise ModelError(f"{character.name} was made in this scene, so it has no skins; edit its materials instead")
    require_local(character)
    with open_home(character, warnings) as game, all_or_nothing():
        assembly = game.assemble(game.opened_path, skin, head_skin, alone=not stored.is_character)
        warnings += assembly.warnings
        if stored.is_character:
            sources = (part.wolfmodel.source for part in all_parts(character))
            armatures = filter(None, map(armature_in, all_parts(character)))
            options = ImportOptions(
                weld=any(source and source.wolfmodel.weld for source in sources),
                bone_names="BLENDER" if any(item.data.wolfmodel_is_turned for item in armatures) else "FILE",
            )
            _CharacterBuilder(context, game, character, options, warnings).fit(assembly)
        else:
            apply_skin(game, character, assembly.parts[0], warnings)
            _remember_skins(character, assembly)
    replay(context, character)
