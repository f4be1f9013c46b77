"""Opening a game's archives."""

from ffi.game import Game
from harness import compare, program, row
from support.places import openarena


@row("Index all of OpenArena", "unzip -l of its archives", target=2)
def index_openarena():
    # One unzip process lists them all, by its own wildcard.
    return compare(lambda: Game.open(openarena()).close(), program("unzip", "-l", f"{openarena()}/*.pk3"))
