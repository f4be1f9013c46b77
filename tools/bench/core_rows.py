"""Converting a folder on several cores takes a share of the time that it takes on one. This is time on the clock."""

import os
import subprocess
import tempfile
import time
from pathlib import Path

import pytest
from harness import compare, row
from support.places import COMMAND, openarena_models

MOST_CORES = 4  # With more, the largest file alone would decide the time.


@row("Convert OpenArena's models on up to 4 cores", "the time on one core, divided by the cores", target=1.3)
def convert_on_every_core():
    cores = sorted(os.sched_getaffinity(0))[:MOST_CORES]
    if len(cores) == 1:
        pytest.skip("this machine has one core")
    with tempfile.TemporaryDirectory() as place:
        folder = Path(place, "models")
        folder.mkdir()
        for number, path in enumerate(openarena_models()):
            (folder / f"{number}.md3").write_bytes(path.read_bytes())

        def convert_on(chosen):
            pinned = ["taskset", "--cpu-list", ",".join(map(str, chosen)), COMMAND]
            arguments = ["convert", folder, Path(place, "out"), "--format", "mdc", "--mdc", "compact"]
            return lambda: subprocess.run(pinned + arguments, check=True, capture_output=True)

        on_all, on_one = compare(convert_on(cores), convert_on(cores[:1]), repeats=5, clock=time.perf_counter)
    return on_all, on_one / len(cores)
