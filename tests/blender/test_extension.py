"""The add-on as Blender sees it, and tests/in-blender itself."""

import subprocess

import bpy
import pytest
from support.blender import PACKAGE
from support.places import ROOT


def in_blender(tmp_path, source, *arguments):
    script = tmp_path / "script.py"
    script.write_text(source)
    return subprocess.run([ROOT / "tests/in-blender", script, *arguments], capture_output=True, text=True)


def test_the_addon_is_an_enabled_extension_in_an_empty_scene(addon):
    assert addon().__name__ == PACKAGE
    assert PACKAGE in bpy.context.preferences.addons
    assert not bpy.data.objects


def test_in_blender_passes_arguments_and_keeps_the_addon_through_a_factory_reset(tmp_path):
    source = f"""
import sys, addon_utils, bpy
assert not bpy.data.objects and all(addon_utils.check({PACKAGE!r}))
bpy.ops.wm.read_factory_settings(use_empty=True)
assert all(addon_utils.check({PACKAGE!r}))
print(sys.argv[sys.argv.index("--") + 1:])
"""
    result = in_blender(tmp_path, source, "two words", "--help")
    assert result.returncode == 0, result.stderr
    assert "['two words', '--help']" in result.stdout


@pytest.mark.parametrize(("source", "status"), [("1 / 0", 1), ("raise SystemExit(7)", 7)])
def test_in_blender_fails_when_the_script_does(tmp_path, source, status):
    assert in_blender(tmp_path, source).returncode == status
