"""Running other programs, and the examples of docs/c-api.md."""

import re
import subprocess

import numpy as np
from ffi.model import Model

from support.places import BODY, ROOT

STRICT = ["-Wall", "-Wextra", "-Werror", "-pedantic"]


def run(*command, **options):
    """The output of a command that must succeed."""
    result = subprocess.run(command, capture_output=True, encoding="utf-8", errors="replace", **options)
    assert result.returncode == 0, f"{command} gave {result.returncode}:\n{result.stdout}{result.stderr}"
    return result.stdout


def examples():
    sources = re.findall(r"```c\n(.*?)```", (ROOT / "docs/c-api.md").read_text(), re.DOTALL)
    return {re.search(r"usage: (\w+)", source)[1]: source for source in sources}


def build_example(folder, *flags, name="skin"):
    (folder / f"{name}.c").write_text(examples()[name])
    run("cc", "-std=c99", *STRICT, f"{name}.c", *flags, "-o", name, cwd=folder)
    return folder / name


def skinned_by_example(program, frame, **options):
    """The positions that the example prints for a frame of the sample soldier."""
    lines = run(program, BODY, str(frame), **options).splitlines()
    return np.array([line.split()[1:] for line in lines if line.startswith("v ")], float)


def skinned_by_library(frame):
    with Model.load(BODY) as model:
        return model.vertices(range(frame, frame + 1))[0][0]
