"""These tests run `make install` in a fresh clone of the last commit."""

import os
import shutil

import pytest
from support import header, judge
from support.places import BODY, ROOT
from support.programs import build_example, run, skinned_by_example, skinned_by_library


@pytest.fixture(scope="module")
def clone(tmp_path_factory):
    folder = tmp_path_factory.mktemp("clone")
    run("git", "clone", "--quiet", ROOT.as_uri(), folder)
    return folder


def make(*arguments, cwd):
    """Optimising would triple the time, and it changes nothing about what is installed."""
    run("make", "CFLAGS=-O0", *arguments, cwd=cwd)


def files_in(folder):
    return {str(path.relative_to(folder)) for path in folder.rglob("*") if not path.is_dir()}


def test_destdir_stages_every_file_and_uninstall_removes_them(clone, tmp_path):
    places = "PREFIX=/opt/wolf", f"DESTDIR={tmp_path}"
    make("install", *places, cwd=clone)
    prefix = tmp_path / "opt/wolf"
    assert files_in(prefix) == {
        "bin/wolfmodel",
        "lib/libwolfmodel.so",
        f"lib/libwolfmodel.so.{header.ABI_VERSION}",
        f"lib/libwolfmodel.so.{header.VERSION}",
        "lib/pkgconfig/wolfmodel.pc",
        "share/man/man1/wolfmodel.1",
        "include/wolfmodel.h",
    }
    assert "libdir=/opt/wolf/lib\n" in (prefix / "lib/pkgconfig/wolfmodel.pc").read_text()
    assert "convert" in run("man", "--local-file", prefix / "share/man/man1/wolfmodel.1")

    make("uninstall", *places, cwd=clone)
    assert not files_in(tmp_path)


def test_a_program_outside_the_tree_builds_against_the_install_and_skins_a_frame(clone, tmp_path):
    prefix = tmp_path / "prefix"
    make("install", f"PREFIX={prefix}", cwd=clone)
    env = os.environ | {"PKG_CONFIG_PATH": f"{prefix}/lib/pkgconfig", "LD_LIBRARY_PATH": f"{prefix}/lib"}
    assert run("pkg-config", "--modversion", "wolfmodel", env=env).strip() == header.VERSION
    program = build_example(tmp_path, *run("pkg-config", "--cflags", "--libs", "wolfmodel", env=env).split())

    # What a running program needs is the versioned name alone.
    shutil.rmtree(prefix / "include")
    (prefix / "lib/libwolfmodel.so").unlink()
    assert judge.axis_error(skinned_by_example(program, 7, env=env), skinned_by_library(7)) < 1e-4
    assert "u_body" in run(prefix / "bin/wolfmodel", "info", BODY)
