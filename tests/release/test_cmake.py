"""Another project takes the library up through CMake, as docs/c-api.md shows."""

import os
import re

import pytest
from support import header, judge
from support.command import MDM, MDX
from support.places import BODY, COMMAND, HEAD, RIFLE, ROOT
from support.programs import examples, run, skinned_by_example

FETCHING, FINDING = re.findall(r"```cmake\n(.*?)```", (ROOT / "docs/c-api.md").read_text(), re.DOTALL)
ENV = {name: value for name, value in os.environ.items() if name not in ("MAKEFLAGS", "CFLAGS")}
QUICK = "-DCMAKE_BUILD_TYPE=None"  # Optimising would triple the time.


def build(source, folder, *options):
    run("cmake", "-S", source, "-B", folder, QUICK, *options, env=ENV)
    run("cmake", "--build", folder, "--parallel", "2", env=ENV)
    return folder


def build_program(folder, lines, *options):
    (folder / "skin.c").write_text(examples()["skin"])
    (folder / "CMakeLists.txt").write_text(
        f"cmake_minimum_required(VERSION 3.21)\nproject(editor C)\nadd_executable(editor skin.c)\n{lines}"
    )
    return build(folder, folder / "build", *options) / "editor"


def assert_draws_as_the_game_does(program):
    assert judge.axis_error(skinned_by_example(program, 7), judge.draw(BODY, [7]).positions[0]) < 0.001


def needed(binary):
    return set(re.findall(r"NEEDED +lib([\w-]+)", run("objdump", "-p", binary)))


def test_fetch_content_gives_the_core_on_a_machine_with_no_other_library(tmp_path):
    commit = run("git", "rev-parse", "HEAD", cwd=ROOT).strip()
    lines = FETCHING.replace("URL_OF_WOLFMODEL", ROOT.as_uri()).replace("A_COMMIT", commit)
    program = build_program(tmp_path, lines, "-DCMAKE_DISABLE_FIND_PACKAGE_PkgConfig=ON")
    assert needed(program) <= {"c", "m"}
    assert_draws_as_the_game_does(program)


@pytest.fixture(scope="module", params=["static", "shared"])
def installed(request, tmp_path_factory):
    """The static build is also the one in plain C11, with every extension an error."""
    folder = tmp_path_factory.mktemp(request.param)
    plain = ["-DWOLFMODEL_PLAIN_C=ON", "-DCMAKE_C_FLAGS=-pedantic-errors -Wvla -Wall -Wextra -Werror"]
    options = plain if request.param == "static" else ["-DBUILD_SHARED_LIBS=ON"]
    build(ROOT / "native", folder / "build", "-DCMAKE_INSTALL_LIBDIR=lib", *options)
    run("cmake", "--install", folder / "build", "--prefix", folder / "prefix")
    return folder / "prefix"


@pytest.mark.parametrize("target", ["core", "wolfmodel"])
def test_find_package_gives_each_library(installed, target, tmp_path):
    lines = FINDING.replace("wolfmodel::wolfmodel", f"wolfmodel::{target}")
    assert_draws_as_the_game_does(build_program(tmp_path, lines, f"-DCMAKE_PREFIX_PATH={installed}"))


def test_the_core_has_every_call_before_game_folders_and_needs_only_the_c_library(installed, tmp_path):
    (tmp_path / "core.h").write_text(header.HEADER.read_text().partition("/* ---- Game folders")[0])
    promised = set(header.functions(tmp_path / "core.h"))
    (tmp_path / "all.c").write_text(
        '#include "wolfmodel.h"\ntypedef void (*call)(void);\n'
        f"call calls[] = {{{', '.join(f'(call){name}' for name in promised)}}};\nint main(void) {{ return 0; }}\n"
    )
    run("cc", "all.c", f"-I{installed}/include", f"-L{installed}/lib", "-lwolfmodel-core", "-lm", cwd=tmp_path)
    for library in installed.glob("lib/libwolfmodel-core.so"):
        assert needed(library) <= {"c", "m"}


@pytest.mark.parametrize(
    ("source", "suffix", "options"),
    [
        (BODY, "md3", []),
        (BODY, "mdc", ["--mdc", "compact"]),
        (BODY, "mds", ["--scale", "1.5"]),
        (HEAD, "md3", ["--lods", "2"]),
        (RIFLE, "mdc", []),
        (MDM, "mds", ["--mdx", MDX]),
    ],
)
def test_every_build_writes_the_bytes_that_makes_build_does(installed, source, suffix, options, tmp_path):
    def written(command, folder):
        folder.mkdir()
        run(command, "convert", source, folder / f"out.{suffix}", *options)
        return {path.name: path.read_bytes() for path in folder.iterdir()}

    assert written(installed / "bin/wolfmodel", tmp_path / "cmake") == written(COMMAND, tmp_path / "make") != {}
