"""pytest for tests/in-blender: tests/in-blender tests/blender/run.py [PYTEST ARGUMENT...]"""

import importlib.util
import subprocess
import sys
from pathlib import Path

if not importlib.util.find_spec("pytest"):
    # A Blender of the user's own borrows it from the test environment: pytest is pure Python.
    environment = subprocess.check_output([Path(__file__).parents[2] / "tools/setup/environment", "test"], text=True)
    sys.path.extend(map(str, Path(environment.strip()).glob("lib/python*/site-packages")))

import pytest

sys.exit(pytest.main(sys.argv[sys.argv.index("--") + 1 :]))
