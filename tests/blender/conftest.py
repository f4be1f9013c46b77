"""Each test starts in an empty scene of real Blender, with the add-on enabled."""

import os

import pytest

blender = pytest.importorskip("support.blender", reason="this Python has no bpy; use make test-blender")
both_ways = pytest.importorskip("support.both_ways")

os.environ.setdefault("WOLFMODEL_OLDER_BLENDER", "oldest")

_STATUS = pytest.StashKey[int]()


@pytest.fixture(autouse=True)
def empty_scene():
    blender.empty_scene()


@pytest.fixture(autouse=True)
def ways(monkeypatch):
    """Exports are made both from the keys and by stepping. This tells which way they took."""
    return both_ways.watch(monkeypatch)


@pytest.fixture(scope="session")
def addon():
    """addon() is the add-on's package, and addon("ffi.model") a module of it."""
    return blender.addon


def pytest_configure():
    blender.enable()


def pytest_report_header():
    return f"Blender {blender.bpy.app.version_string}"


def pytest_sessionfinish(session, exitstatus):
    session.config.stash[_STATUS] = int(exitstatus)


@pytest.hookimpl(trylast=True)
def pytest_unconfigure(config):
    blender.leave(config.stash.get(_STATUS, pytest.ExitCode.USAGE_ERROR))
