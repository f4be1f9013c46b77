"""What the tests of Test in Game share."""

import contextlib
import tempfile
import time
from pathlib import Path


def script(folder, text, name="play"):
    path = folder / name
    path.write_text(f"#!/bin/sh\n{text}\n")
    path.chmod(0o755)
    return path


def use_scratch_folders(folder, monkeypatch):
    """Returns an empty home folder and an empty folder for temporary files, which are used from now on."""
    home, scratch = folder / "home", folder / "scratch"
    home.mkdir()
    scratch.mkdir()
    monkeypatch.setenv("HOME", str(home))
    for name in ("XDG_CACHE_HOME", "XDG_CONFIG_HOME", "XDG_DATA_HOME", "XDG_STATE_HOME"):
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setattr(tempfile, "tempdir", str(scratch))
    return home, scratch


def files_in(*folders):
    return {path: (path.lstat().st_size, path.lstat().st_mtime_ns) for folder in folders for path in folder.rglob("*")}


def is_running_in(folder):
    """True if any process has this folder on its command line. One that was just killed gets a moment to go."""
    for _ in range(40):
        if not _is_running_in(folder):
            return False
        time.sleep(0.05)
    return True


def _is_running_in(folder):
    for file in Path("/proc").glob("[0-9]*/cmdline"):
        with contextlib.suppress(OSError):
            if bytes(folder) in file.read_bytes():
                return True
    return False
