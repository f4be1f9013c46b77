"""MDC files of OpenArena's animated models, against those that the game's compressor would make."""

from ffi.model import Model
from harness import row
from support.game_policy import animated_openarena_models


def sizes(mode):
    ours = games = 0
    for path, md3 in animated_openarena_models().items():
        with Model.load(path) as model, model.convert("mdc", mdc_mode=mode) as mdc:
            ours += len(mdc.write())
        games += md3.game_mdc_size
    return ours, games


@row("Size: OpenArena as standard MDC", "the game's compressor", 0.985, unit="MB")
def standard():
    return sizes("standard")


@row("Size: OpenArena as compact MDC", "the game's compressor", 0.76, unit="MB")
def compact():
    return sizes("compact")
