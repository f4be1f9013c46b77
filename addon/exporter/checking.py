"""Checking the files that were just written, as the game would load them."""

from collections.abc import Iterator, Mapping
from pathlib import Path, PurePosixPath

import bpy

from ..ffi.game import Game, folder_engine
from ..ffi.library import ModelError
from ..ffi.model import format_of_path
from ..ffi.reports import Finding, check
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


def _game_with(destination: Path, home: str, engine: str) -> Game:
    """A destination in the game folder takes its usual place in the search. Any other is opened as a mod."""
    is_installed = bool(home) and Path(home).resolve() in {destination.resolve(), destination.resolve().parent}
    if is_installed and (destination.is_file() or destination.samefile(home)):
        return Game.open(home, engine=engine)
    return Game.open(home, destination, engine=engine)


def check_package(
    character: bpy.types.Collection, files: Mapping[str, bytes], destination: Path, engine: str
) -> Iterator[Note]:
    """The keys of `files` are game paths."""
    try:
        with _game_with(destination, _home_of(character), engine) as game:
            for path, data in files.items():
                if game.read(path) != data:
                    winner = next((entry.source for entry in game.entries(path, every_file=True)), "an archive")
                    remedy = "export to a .pk3 whose name starts with an underscore, such as _mine.pk3"
                    yield Note(f"{path}: the game loads the one in {Path(winner).name} instead; {remedy}", True)
                elif format_of_path(path):
                    with game.load_model(path) as model:
                        yield from _notes(path, check(model, path, engine, game))
    except ModelError as error:
        yield Note(f"{destination.name} could not be checked: {error}")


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
