"""Importing one model, from disk or from the game's archives."""

from contextlib import ExitStack
from dataclasses import replace

import bpy

from ..ffi.game import Assembly, Cache, Game, game_path_of
from ..ffi.library import ModelError
from ..ffi.model import Model, format_of_path
from ..scene.game_folders import is_on_disk, open_game
from .character import add_materials_and_clips
from .job import ImportedModel, ImportOptions
from .model import build_model
from .rollback import all_or_nothing
from .skeletal_actions import play_on_armature


def _load(game: Game, file: str) -> Model:
    if is_on_disk(file):
        return Model.load(file)
    if format_of_path(file) == "mdm":  # load_model would choose a skeleton for it.
        return Model.read(game.read(file), file)
    return game.load_model(file)


def _choose_mdx(game: Game, file: str, options: ImportOptions) -> str:
    if options.mdx_path:
        return options.mdx_path
    if found := game.find_mdx(game.opened_path):
        return found
    raise ModelError(
        f"{file}: an MDM needs an MDX for its skeleton, and none was found; name one in the import options"
    )


def _assemble(game: Game, options: ImportOptions, warnings: list[str]) -> Assembly | None:
    try:
        return game.assemble(game.opened_path, options.skin, alone=True)
    except ModelError as error:
        warnings.append(f"textures and clips were left out: {error}")
        return None


def import_model(
    context: bpy.types.Context, file: str, options: ImportOptions, cache: Cache | None = None
) -> ImportedModel:
    """`file` and the MDX in the options may each be a path on disk or a game path. Many imports share a `cache`."""
    warnings: list[str] = []
    with ExitStack() as handles:
        game = handles.enter_context(open_game(file, options.game_dir, warnings, cache))
        model = handles.enter_context(_load(game, file))
        if model.format == "mdx" and (played := play_on_armature(context, file, model)):
            return played
        mdx = _choose_mdx(game, file, options) if model.format == "mdm" else ""
        skeleton = handles.enter_context(_load(game, mdx)) if mdx else None
        assembly = _assemble(game, options, warnings)
        options = replace(options, clips=assembly.clips if assembly else ())
        handles.enter_context(all_or_nothing())
        made = build_model(context, file, model, options, skeleton)
        made.mdx_path = (game_path_of(mdx, game) or "") if mdx and is_on_disk(mdx) else mdx
        made.warnings += warnings
        add_materials_and_clips(context, game, made, file, options, assembly)
    made.warnings = list(dict.fromkeys(made.warnings))
    return made
