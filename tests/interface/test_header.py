"""wolfmodel.h: what was released stays, the library matches it, and programs build against it."""

import tomllib

import pytest
from support import header, judge
from support.places import BODY, BUILD, COMMAND, ROOT
from support.programs import STRICT, build_example, run, skinned_by_example, skinned_by_library


def test_every_released_declaration_is_unchanged():
    assert not set(header.released()) - set(header.declarations()), "built programs rely on these; add, never change"


def test_every_declaration_is_recorded():
    assert not set(header.declarations()) - set(header.released()), "run: make record-interface"


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("wm_buffer_free(wm_buffer", "wm_buffer_release(wm_buffer"),
        ("size_t wm_buffer_size", "uint32_t wm_buffer_size"),
        ("size_t uv_count", "uint32_t uv_count"),
        ("WM_FORMAT_MDC = 2", "WM_FORMAT_MDC = 7"),
        ("message[1020]", "message[512]"),
        ("typedef uint32_t wm_engine;", "typedef uint8_t wm_engine;"),
    ],
)
def test_the_record_notices_a_breaking_change(tmp_path, old, new):
    changed = tmp_path / "wolfmodel.h"
    changed.write_text(header.HEADER.read_text().replace(old, new))
    assert set(header.released()) - set(header.declarations(changed))


def test_the_library_exports_the_declared_calls_and_nothing_else():
    exported = run("nm", "--dynamic", "--defined-only", "--format=just-symbols", BUILD / "libwolfmodel.so").split()
    assert set(exported) == set(header.functions())


@pytest.mark.parametrize("compiler", [["cc", "-xc", "-std=c99"], ["c++", "-xc++", "-std=c++11"]])
def test_the_header_stands_alone_in_c_and_cpp(compiler):
    run(*compiler, *STRICT, "-fsyntax-only", header.HEADER)


def test_the_version_is_written_once_and_reaches_everything():
    manifest = tomllib.loads((BUILD / "extensions/wolfmodel/blender_manifest.toml").read_text())
    assert manifest["version"] == header.VERSION
    assert header.VERSION in run(COMMAND, "--version")
    sources = [path for folder in ("addon", "native") for path in (ROOT / folder).rglob("*") if path.is_file()]
    naming = {path.name for path in sources if header.VERSION.encode() in path.read_bytes()}
    assert naming - {"blender_manifest.toml"} == {"wolfmodel.h"}  # The manifest's schema has its own version.


@pytest.fixture(scope="module")
def example(tmp_path_factory):
    flags = [f"-I{header.HEADER.parent}", f"-L{BUILD}", "-lwolfmodel", f"-Wl,-rpath,{BUILD}"]
    return build_example(tmp_path_factory.mktemp("example"), *flags)


def test_the_documented_example_skins_a_frame(example):
    assert judge.axis_error(skinned_by_example(example, 7), skinned_by_library(7)) < 1e-4


def test_the_documented_example_prints_what_the_game_draws(example):
    assert judge.axis_error(skinned_by_example(example, 7), judge.draw(BODY, [7]).positions[0]) < 0.001
