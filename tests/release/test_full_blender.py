"""The Linux zip in the full Blender program, installed as a user installs it, in a profile outside the checkout."""

import io
import os
import re
import shutil
import subprocess
import zipfile
from pathlib import Path

import numpy as np
import pytest
from support import judge
from support.header import VERSION
from support.places import BODY, ROOT, made_once
from support.programs import run
from support.releases import LIBRARIES, extension_zip

NAMED = os.environ.get("WOLFMODEL_FULL_BLENDER")
RELEASE_1 = "4dcfd7a"
OLDER_VERSION = "0" + VERSION[1:]


class Blender:
    def __init__(self, command, folder):
        self.command, self.folder = command, folder
        shutil.copy(extension_zip("linux-x64"), folder / "new.zip")
        shutil.copy(Path(__file__).with_name("main_job.py"), folder)
        shutil.copy(BODY, folder)
        self.installed = folder / "prófil/extensions/user_default/wolfmodel"
        (folder / "prófil").mkdir()

    def run(self, *arguments):
        env = os.environ | {"BLENDER_USER_RESOURCES": str(self.folder / "prófil")}
        return run(*self.command, *arguments, cwd=self.folder, env=env)

    def install(self, name):
        self.run("--command", "extension", "install-file", "--repo", "user_default", "--enable", name)

    def do(self, *steps):
        return self.run("--background", "--python-exit-code", "1", "--python", "main_job.py", "--", *steps)


@pytest.fixture(params=[NAMED] if NAMED else ["trixie", "sid"])
def blender(request, tmp_path):
    """Debian's trixie has Blender 4.3, and sid 5.2."""
    return Blender([NAMED] if NAMED else [ROOT / "tools/release/debian-blender", request.param], tmp_path)


def assert_exports_match_the_viewport(folder):
    shown = np.load(folder / "shown.npy")
    for name, tolerance in (("edited.mdc", 0.0251), ("edited.md3", 0.008)):
        drawn = judge.draw(folder / name).positions
        assert len(drawn) == len(shown) == 40
        for game, viewport in zip(drawn, shown, strict=True):
            gaps = np.abs(game[:, None] - viewport).max(axis=2)
            assert max(gaps.min(axis=0).max(), gaps.min(axis=1).max()) <= tolerance


def test_blender_finds_every_zip_valid(blender):
    for platform in LIBRARIES:
        blender.run("--command", "extension", "validate", shutil.copy(extension_zip(platform), blender.folder))


def test_the_installed_zip_does_the_main_job_after_disabling_and_enabling(blender):
    blender.install("new.zip")
    blender.do("disable_and_enable", "main_job")
    assert_exports_match_the_viewport(blender.folder)


def assert_update_replaces(blender, version):
    blender.install("old.zip")
    output = blender.do("script_of_release_1", "update", "script_of_release_1", "main_job")
    assert f"before: {version}" in output
    assert f"after: {VERSION}" in output
    assert_exports_match_the_viewport(blender.folder)
    assert f"wheel: {VERSION}" in blender.do("script_of_release_1", "import_by_wheel_name")


def release_1(folder):
    """Builds the first release's add-on from its commit, with the library loose inside it as its zips had."""
    run("git", "clone", "--quiet", "--no-checkout", ROOT, folder)
    run("git", "checkout", "--quiet", RELEASE_1, cwd=folder)
    run("make", "CFLAGS=-O0", "LDFLAGS=-Wl,-rpath,'$$ORIGIN'", "addon", cwd=folder)
    # The released zips had these compiled in, and Blender's root folder may lack them.
    ffi = folder / "build/extensions/wolfmodel/ffi"
    for library in re.findall(r"=> (\S+lib(?:cjson|minizip)\S+)", run("ldd", ffi / "libwolfmodel.so")):
        shutil.copy(library, ffi)


def test_installing_over_release_1_needs_no_restart_and_its_scripts_go_on_working(blender):
    if subprocess.run(["git", "cat-file", "-e", RELEASE_1], cwd=ROOT, capture_output=True).returncode:
        pytest.skip("this clone is too shallow to hold release 1.0.0")
    old = made_once("release-1", release_1) / "build/extensions/wolfmodel"
    shutil.make_archive(blender.folder / "old", "zip", old)
    assert_update_replaces(blender, "1.0.0")
    assert not list(blender.installed.rglob("*.so"))


def with_older_version(source):
    """Gives a zip in which every mention of the version is lowered, in a wheel inside it too."""
    made = io.BytesIO()
    with zipfile.ZipFile(source) as new, zipfile.ZipFile(made, "w") as old:
        for name in new.namelist():
            data = new.read(name)
            if name.endswith(".whl"):
                data = with_older_version(io.BytesIO(data))
            for pattern in ('\nversion = "{}"', "wolfmodel-{}", "{}\0") * (not name.endswith(".whl")):
                data = data.replace(pattern.format(VERSION).encode(), pattern.format(OLDER_VERSION).encode())
            old.writestr(name.replace(VERSION, OLDER_VERSION), data)
    return made.getvalue()


def test_installing_over_an_older_wheel_replaces_its_library_without_a_restart(blender):
    (blender.folder / "old.zip").write_bytes(with_older_version(blender.folder / "new.zip"))
    assert_update_replaces(blender, OLDER_VERSION)


def test_a_missing_library_is_one_sentence_in_blenders_report(blender):
    blender.install("new.zip")
    (library,) = (blender.folder / "prófil").rglob("libwolfmodel.so")
    library.unlink()
    report = blender.do("try_import").partition("reported:")[2]
    assert "libwolfmodel.so is missing" in report
    assert "install the wolfmodel zip for Linux" in report
    assert "Traceback" not in report
