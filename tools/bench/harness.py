"""What a row of `make bench` is made of. A row is a function in a *_rows.py file of this folder:

@row("Decode every frame of large", "memcpy of the output", target=3)
def decode():
    return compare(work, baseline)
"""

import resource
import subprocess
import time
from collections.abc import Callable
from dataclasses import dataclass

from support.places import corpus, openarena_models


@dataclass(frozen=True)
class Row:
    name: str
    baseline: str
    target: float  # This is the largest ratio of work to baseline that passes.
    unit: str
    measure: Callable


def row(name, baseline, target, unit="ms"):
    """The function returns the work and the baseline: in seconds, or in bytes if `unit` is "MB". It may pytest.skip."""
    return lambda measure: Row(name, baseline, target, unit, measure)


def cpu_time():
    """Returns the seconds used by this process's threads and by the children that it has waited for."""
    children = resource.getrusage(resource.RUSAGE_CHILDREN)
    return time.process_time() + children.ru_utime + children.ru_stime


def compare(work, baseline, repeats=9, before=lambda: None, clock=cpu_time):
    """Returns the least time of each. They take turns, so that a busy spell hits both. `before` is not timed."""

    def timed(action):
        before()
        start = clock()
        action()
        return clock() - start

    turns = [(timed(work), timed(baseline)) for _ in range(repeats)]
    return tuple(min(times) for times in zip(*turns, strict=True))


def program(*arguments):
    """Returns an action that runs a program, which must succeed."""
    return lambda: subprocess.run(arguments, check=True, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE)


def large():
    """Returns OpenArena's angelyss/lower.md3, which has 287 frames and 1,904 vertices."""
    return next(path for path in openarena_models() if path.match("angelyss/lower.md3"))


def long():
    """Returns RTCW's multi/body.mds, which has 4,275 frames and 70 bones."""
    return corpus("rtcw/main/models/players/multi/body.mds")
