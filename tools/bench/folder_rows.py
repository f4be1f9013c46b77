"""Ten times the files in a folder may cost fifteen times the time."""

import shutil
import tempfile
from pathlib import Path

from ffi.game import save_package
from harness import compare, program, row
from support.command import MDM, MDX, Md3, sheet
from support.game_files import write_archive, write_files
from support.places import COMMAND


def models(game, count):
    for number in range(count):
        Md3([sheet(name=b"part%d" % number)]).save(game / f"models/m{number:04}.md3")


def models_with_skins(skin_name):
    def fill(game, count):
        models(game, count)
        skins = {f"models/{skin_name.format(number)}.skin": f"part{number},t/{number}" for number in range(count)}
        write_files(game, skins)

    return fill


def models_beside_archive(game, count):
    models(game, count)
    shaders = "".join(f"s/{number}\n{{\n{{\nmap t/{number}.tga\n}}\n}}\n" for number in range(count))
    images = {f"t/{number}.tga": b"" for number in range(10 * count)}
    write_archive(game / "pak0.pk3", images | {"scripts/all.shader": shaders})


def meshes(game, count):
    (game / "models").mkdir(parents=True)
    shutil.copy(MDX, game / "models")
    for number in range(count):
        shutil.copy(MDM, game / f"models/m{number:04}.mdm")


def growth_row(name, fill, action, few, many):
    """`fill(game, count)` makes a game folder, and `action(game, count)` gives the work to time."""

    def measure():
        with tempfile.TemporaryDirectory() as place:
            games = {count: Path(place, str(count), "main") for count in (many, few)}
            for count, game in games.items():
                fill(game, count)
            return compare(*(action(game, count) for count, game in games.items()), repeats=3)

    return row(f"Growth: {name.format(many)}", f"{few} of them", 1.5 * many / few)(measure)


def new_folder(game):
    """Each turn writes to a new place, because file systems are slow to reuse what was just deleted."""
    return Path(tempfile.mkdtemp(dir=game.parent))


def check(game, _):
    return program(COMMAND, "check", game)


def check_textures(game, _):
    return program(COMMAND, "check", game, "--game", game)


def convert(game, _):
    return lambda: program(COMMAND, "convert", game, new_folder(game), "--format", "md3", "--frames", "0:0")()


def ls(game, _):
    return program(COMMAND, "ls", game)


def package(destination):
    def action(game, count):
        files = {f"models/m{number}.skin": b"" for number in range(count)}
        return lambda: save_package(files, new_folder(game) / destination)

    return action


def nothing(game, _):
    game.mkdir(parents=True)


check_800 = growth_row("check {} models", models, check, 200, 800)
check_2000 = growth_row("check {} models", models, check, 200, 2000)
check_named_skins = growth_row("check {} models, named skins", models_with_skins("m{:04}_red"), check, 50, 500)
check_other_skins = growth_row("check {} models, unnamed skins", models_with_skins("s{}"), check, 50, 500)
check_in_game = growth_row("check {} models and textures", models_beside_archive, check_textures, 50, 500)
convert_models = growth_row("convert {} MD3 files", models, convert, 100, 1000)
convert_meshes = growth_row("convert {} MDM files", meshes, convert, 100, 1000)
list_models = growth_row("ls of {} models", models, ls, 200, 2000)
package_archive = growth_row("package {} files as a .pk3", nothing, package("mod.pk3"), 500, 5000)
package_folder = growth_row("package {} files in a folder", nothing, package("out"), 200, 2000)
