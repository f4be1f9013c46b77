"""The lint rule that holds the direction of includes and imports."""

import subprocess
import sys

import pytest
from support.places import ROOT


def faults(repository):
    done = subprocess.run([sys.executable, ROOT / "tools/lint/layers.py", repository], capture_output=True, text=True)
    assert done.returncode == bool(done.stdout), done.stderr
    return done.stdout


def test_the_project_keeps_to_its_layers():
    assert faults(ROOT) == ""


@pytest.mark.parametrize(
    ("path", "text", "expected"),
    [
        ("native/src/model/x.c", '#include "formats/blocks.h"', "model may not use formats"),
        ("native/src/game/files/x.h", '#include "game/text/skin.h"', "game/files may not use game/text"),
        ("native/src/editor/import/x.c", '#include "editor/export/plan.h"', "may not use editor/export"),
        ("native/src/api/x.c", '#include "base/text.h"', "is in no layer"),
        ("native/cli/x.c", '#include "base/text.h"', "only through wolfmodel.h"),
        ("addon/exporter/x.py", "from ..importer.tags import new_tag", "exporter may not use importer"),
        ("addon/scene/x.py", "from .. import ui", "scene may not use ui"),
        ("addon/ffi/x.py", "import bpy.types", "without Blender"),
        ("addon/scene/x.py", "from ctypes import CDLL", "only ffi"),
        ("addon/importer/x.py", "class Open(bpy.types.Operator): ...", "move it to ui"),
    ],
)
def test_a_wrong_direction_is_named_with_its_line(tmp_path, path, text, expected):
    (tmp_path / path).parent.mkdir(parents=True)
    (tmp_path / path).write_text(f"\n{text}\n")
    found = faults(tmp_path)
    assert f"{path}:2: " in found
    assert expected in found
