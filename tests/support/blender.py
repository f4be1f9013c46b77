"""Blender with the built add-on enabled as an extension. Run as a script, this is the inside of tests/in-blender."""

import ctypes
import importlib
import os
import runpy
import shutil
import sys
import tempfile
import traceback
from pathlib import Path

TESTS = Path(__file__).resolve().parents[1]
PACKAGE = "bl_ext.user_default.wolfmodel"

# Blender reads the place of its profile once, as it starts.
_OWNS_PROFILE = "WOLFMODEL_PROFILE" not in os.environ
PROFILE = Path(tempfile.mkdtemp() if _OWNS_PROFILE else os.environ["WOLFMODEL_PROFILE"])
os.environ["BLENDER_USER_RESOURCES"] = str(PROFILE)

import bpy  # noqa: E402

addon_utils = importlib.import_module("addon_utils")  # importable only after bpy


def _reraise(error):
    raise error


def enable():
    installed = PROFILE / "extensions/user_default/wolfmodel"
    if not installed.exists():
        shutil.copytree(TESTS.parent / "build/extensions/wolfmodel", installed)
        importlib.invalidate_caches()
    if not all(addon_utils.check(PACKAGE)):
        addon_utils.enable(PACKAGE, default_set=True, handle_error=_reraise)


def addon(module=""):
    """The add-on's package, or a module of it such as "ffi.model"."""
    enable()
    return importlib.import_module(f"{PACKAGE}.{module}" if module else PACKAGE)


def empty_scene():
    addon("compat").untie_context()  # Rigify ties it, and Blender's own glTF add-on would then crash.
    bpy.ops.wm.read_homefile(use_empty=True, use_factory_startup=True)


def leave(status):
    """Ends the process at once: the bpy module can crash or hang in its own shutdown, and lose the status."""
    if _OWNS_PROFILE:
        shutil.rmtree(PROFILE, ignore_errors=True)
    shutil.rmtree(bpy.app.tempdir, ignore_errors=True)
    sys.stdout.flush()
    sys.stderr.flush()
    ctypes.CDLL(None).fflush(None)
    os._exit(status)


@bpy.app.handlers.persistent
def _enable_after_reset(*_):
    enable()


def _run(script, *arguments):
    sys.argv = [script, "--", *arguments]
    sys.path.insert(0, str(Path(script).resolve().parent))
    sys.path.append(str(TESTS))
    try:
        empty_scene()
        # Scripts often begin with read_factory_settings, which disables every add-on.
        bpy.app.handlers.load_factory_startup_post.append(_enable_after_reset)
        runpy.run_path(script, run_name="__main__")
    except SystemExit as stop:
        if isinstance(stop.code, int | None):
            return stop.code or 0
        print(stop.code, file=sys.stderr)
        return 1
    except Exception:
        traceback.print_exc()
        return 1
    return 0


if __name__ == "__main__":
    leave(_run(*sys.argv[sys.argv.index("--") + 1 :]))
