"""Checking the files that were just written, as the game would load them."""

from collections.abc import Iterator, Mapping
from pathlib import Path, PurePosixPath

import bpy

from ..ffi.game import Game, folder_engine
from ..ffi.library import ModelError
from ..ffi.mod import ModPlan
from ..ffi.model import format_of_path
from ..ffi.reports import Finding, check, check_mod
from ..scene.game_folders import game_folders, is_on_disk
from .review import Note


def _notes(path: str, findings: list[Finding]) -> Iterator[Note]:
    """A finding about a skin or a clip list names that file, so it reads the same for every part that shares it."""
    for each in findings:
        about = "" if each.rule == "side-file" else f"{PurePosixPath(path).name}: "
        yield Note(about + each.message, each.severity == "error")


def _home_of(character: bpy.types.Collection) -> str:
    """Returns the game folder that the character came from, or "" if that folder is gone."""
    stored = character.wolfmodel_figure
    around = (str(folder) for folder in Path(stored.file).parents if folder / stored.path == Path(stored.file))
    return next((folder for folder in (game_folders(stored.game_dir)[0], *around) if folder and is_on_disk(folder)), "")


def _is_about(plan: ModPlan, file: str) -> bool:
    is_in_its_folder = PurePosixPath(plan.model).parent in PurePosixPath(file).parents
    return is_in_its_folder or any(file == each.path for each in plan.files)


def check_written_mod(plan: ModPlan, destination: Path, engine: str) -> list[Note]:
    try:
        findings = check_mod(destination, plan.base_folder, engine)
    except ModelError as error:
        return [Note(f"{destination.name} could not be checked: {error}")]
    if plan.base_folder and destination.resolve() == Path(plan.base_folder).resolve():
        findings = [each for each in findings if _is_about(plan, each.file)]  # The whole game has been checked.
    return [Note(f"{each.file or destination.name}: {each.message}", each.severity == "error") for each in findings]


def check_files(
    character: bpy.types.Collection, files: Mapping[str, bytes], folder: Path, engine: str
) -> Iterator[Note]:
    """The keys of `files` are names in the folder, which need not be in a game."""
    is_from_quake = folder_engine(_home_of(character)) == "q3"
    if not engine and is_from_quake and all(format_of_path(name) == "md3" for name in filter(format_of_path, files)):
        engine = "q3"
    for name in filter(format_of_path, files):
        try:
            with Game.open(file=folder / name, engine=engine) as game, game.load_model(game.opened_path) as model:
                yield from _notes(name, check(model, folder / name, engine))
        except ModelError as error:
            yield Note(f"{name} could not be checked: {error}")
