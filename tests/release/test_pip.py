"""pip installs the command and `import wolfmodel`, from a built wheel and from a git URL."""

import os
import re
import sys

import pytest
from support import judge
from support.header import VERSION
from support.places import BODY, ROOT, SAMPLES
from support.programs import run
from support.releases import wheel


@pytest.mark.parametrize("source", [lambda: wheel("linux-x64"), lambda: f"git+{ROOT.as_uri()}"], ids=["wheel", "git"])
def test_the_documented_example_and_the_command_run_in_a_new_environment(source, tmp_path):
    env = {name: value for name, value in os.environ.items() if name not in ("PYTHONPATH", "MAKEFLAGS")}
    programs = tmp_path / "environment/bin"
    run(sys.executable, "-m", "venv", programs.parent)
    run(programs / "pip", "install", source(), env=env)
    assert VERSION in run(programs / "wolfmodel", "--version")
    assert "u_body" in run(programs / "wolfmodel", "info", BODY)

    (example,) = re.findall(r"```python\n(.*?)```", (ROOT / "docs/python.md").read_text(), re.DOTALL)
    run(programs / "python", "-c", example, tmp_path / "statue.md3", cwd=SAMPLES / "main", env=env)
    x, y, z = judge.draw(BODY, range(10)).positions.T
    statue = judge.draw(tmp_path / "statue.md3").positions
    assert judge.axis_error(statue.T, [-2 * y, 2 * x, 2 * z + 48]) < 0.024  # It is rounded, doubled and rounded again.
