"""Prints every row of this folder's *_rows.py files, and fails if one misses its target.

run.py [WORDS]    only the rows whose name, or file name, has these words; commas divide several choices
"""

import ast
import importlib
import subprocess
import sys
from pathlib import Path

import pytest

HERE = Path(__file__).resolve().parent
ROOT = HERE.parents[1]
sys.path += [str(ROOT / "tests"), str(ROOT / "build/extensions/wolfmodel")]

from harness import Row  # noqa: E402

LINE = "{:<50} {:>10} {:>10}  {:<36} {:>6} {:>6}  {}"
UNITS = {"ms": 1e3, "MB": 1e-6}


def report(row):
    """Prints the row, and returns False if it misses its target."""
    try:
        work, baseline = row.measure()
    except pytest.skip.Exception as reason:
        print(f"{row.name:<50} skipped: {reason}", flush=True)
        return True
    ratio = work / baseline
    figures = (f"{figure * UNITS[row.unit]:.1f} {row.unit}" for figure in (work, baseline))
    verdict = "ok" if ratio <= row.target else "MISSED"
    print(LINE.format(row.name, *figures, row.baseline, f"{ratio:.3g}", f"{row.target:g}", verdict), flush=True)
    return ratio <= row.target


def is_chosen(text, words):
    return any(choice.strip() in text.lower() for choice in words.split(","))


def run_here(path, words):
    rows = [item for item in vars(importlib.import_module(path.stem)).values() if isinstance(item, Row)]
    return all([report(row) for row in rows if is_chosen(f"{path.stem} {row.name}", words)])


def run_in_blender(path, words):
    return subprocess.run([ROOT / "tests/in-blender", __file__, path, words]).returncode == 0


def mentions(path, words):
    """Reads the file's strings, because one that needs Blender cannot be imported here."""
    strings = [str(node.value) for node in ast.walk(ast.parse(path.read_text())) if isinstance(node, ast.Constant)]
    return any(is_chosen(f"{path.stem} {string}", words) for string in strings)


def main(words=""):
    words = words.lower()
    paths = sorted(HERE.glob("*_rows.py"), key=lambda path: (path.name.startswith("blender_"), path.name))
    paths = [path for path in paths if mentions(path, words)]
    if not paths:
        sys.exit(f'No row has "{words}" in its name.')
    print(LINE.format("Work", "Measured", "Baseline", "", "Ratio", "Target", ""), flush=True)
    return all([(run_in_blender if path.name.startswith("blender_") else run_here)(path, words) for path in paths])


if __name__ == "__main__":
    match sys.argv[1:]:
        case ["--", path, words]:  # Blender passes these.
            sys.exit(0 if run_here(Path(path), words) else 1)
        case arguments:
            sys.exit(0 if main(*arguments) else 1)
