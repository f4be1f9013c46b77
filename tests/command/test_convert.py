"""convert: the choice of format and frames, what it reports, and that it never leaves half a file."""

import fcntl
import os
import pty
import re
import resource
import shutil
import subprocess
import sys
import time
from pathlib import Path

import pytest
from support import judge
from support.command import MDM, MDX, TAG, Md3, info, sheet, wolfmodel
from support.places import BODY, COMMAND, HEAD, RIFLE, SAMPLES, corpus

WAVE = SAMPLES / "etmain/animations/soldier/wave.mdx"


def names_in(folder):
    return sorted(path.relative_to(folder).as_posix() for path in folder.rglob("*") if path.is_file())


def assert_same_frames(tmp_path, path, source, frames, *options):
    wolfmodel("convert", source, tmp_path / f"expected{path.suffix}", "--frames", frames, *options)
    wolfmodel("diff", path, tmp_path / f"expected{path.suffix}", "--tolerance", 0)


@pytest.mark.parametrize("source", [BODY, HEAD, RIFLE, MDM, MDX, TAG], ids=lambda path: path.name)
def test_converting_to_the_same_format_gives_the_same_bytes(source, tmp_path):
    wolfmodel("convert", source, tmp_path / source.name)
    assert (tmp_path / source.name).read_bytes() == source.read_bytes()


@pytest.mark.parametrize(
    ("source", "output", "options", "ident"),
    [
        ("a.md3", "b.MDC", [], b"IDPC"),
        ("a.md3", "b.md3", ["--format", "mdc"], b"IDPC"),
        ("a.md3", "b.mdc", ["--format", "md3"], b"IDP3"),
        ("a.mdc", "b.MDC", [], b"IDP3"),
        ("a.mdc", "b.mdc", ["--format", "mdc"], b"IDPC"),
        ("a.bak", "b.bak", [], b"IDP3"),
        ("größe 模型.md3", "ü.tag", [], b"TAG3"),
    ],
)
def test_the_format_is_the_one_named_else_the_sources_own_else_the_extensions(source, output, options, ident, tmp_path):
    shutil.copy(RIFLE, tmp_path / source)
    wolfmodel("convert", source, output, *options, cwd=tmp_path)
    assert (tmp_path / output).read_bytes()[:4] == ident


def test_an_mdc_mode_that_has_no_effect_is_a_warning(tmp_path):
    shutil.copy(RIFLE, tmp_path / "a.mdc")
    assert "--format mdc" in wolfmodel("convert", "a.mdc", "b.mdc", "--mdc", "compact", cwd=tmp_path).stderr


@pytest.mark.parametrize(
    ("name", "options", "tolerance"),
    [("x.md3", [], 0.008), ("x.mdc", ["--mdc", "exact"], 0.008), ("x.mdc", ["--mdc", "compact"], 0.0251)],
)
def test_the_game_draws_the_chosen_frames_and_the_report_is_true(name, options, tolerance, tmp_path):
    text = wolfmodel("convert", BODY, tmp_path / name, "--frames", "18:25", *options).stdout
    size, ratio, error = map(float, re.search(r"(\d+) bytes, ratio ([\d.]+) .* error ([\d.]+)", text).groups())
    assert size == (tmp_path / name).stat().st_size
    assert ratio == pytest.approx(size / BODY.stat().st_size, abs=0.001)
    drawn = judge.axis_error(judge.draw(BODY, range(18, 26)).positions, judge.draw(tmp_path / name).positions)
    assert drawn <= tolerance
    assert error == pytest.approx(drawn, abs=0.0005)


def test_an_engine_splits_surfaces_until_the_game_takes_them(tmp_path):
    source = Md3([sheet(70)]).save(tmp_path / "big.md3")
    assert "split" in wolfmodel("convert", source, tmp_path / "fits.md3", "--engine", "q3").stderr
    assert max(surface["vertex_count"] for surface in info(tmp_path / "fits.md3")["surfaces"]) <= 999
    wolfmodel("diff", source, tmp_path / "fits.md3", "--tolerance", 0)
    assert len(judge.draw(tmp_path / "fits.md3").triangles) == 2 * 69 * 69
    with pytest.raises(judge.Refused):
        judge.draw(source)


def test_an_mdm_comes_with_its_mdx_which_is_then_found_beside_it(tmp_path):
    wolfmodel("convert", BODY, tmp_path / "x.mdm")
    assert names_in(tmp_path) == ["x.mdm", "x.mdx"]
    assert "posed by x.mdx" in wolfmodel("convert", "x.mdm", "back.mds", cwd=tmp_path).stdout
    assert judge.axis_error(judge.draw(BODY).positions, judge.draw(tmp_path / "back.mds").positions) < 0.02


def test_an_mdx_is_found_through_the_game_folder_unless_one_is_named(tmp_path):
    assert info(MDM)["frame_count"] == 40
    assert info(MDM, "--mdx", WAVE)["frame_count"] == 16
    assert info(MDM, "--mdx", "animations/soldier/wave.mdx")["frame_count"] == 16
    alone = shutil.copy(MDM, tmp_path)
    assert info(alone)["frame_count"] == 0
    assert info(alone, "--game", SAMPLES / "etmain")["frame_count"] == 40
    assert "--mdx" in wolfmodel("convert", alone, tmp_path / "x.md3", status=1).stderr
    assert "none was written" in wolfmodel("convert", alone, tmp_path / "x.mdm").stderr
    assert "nowhere.mdx: there is no such file" in wolfmodel("info", alone, "--mdx", "nowhere.mdx", status=1).stderr
    assert "must be an MDX" in wolfmodel("info", alone, "--mdx", RIFLE, status=1).stderr


@pytest.mark.parametrize(
    ("source", "options", "words"),
    [
        (RIFLE, [], "no skeleton"),
        (BODY, ["--frames", "30:4000000000"], "no frame 4000000000; the model has frames 0 to 39"),
        (BODY, ["--clip", "dance"], "walk"),
    ],
)
def test_a_refused_conversion_leaves_the_old_file(source, options, words, tmp_path):
    (tmp_path / "old.mds").write_text("old")
    assert words in wolfmodel("convert", source, tmp_path / "old.mds", *options, status=1).stderr
    assert names_in(tmp_path) == ["old.mds"]
    assert (tmp_path / "old.mds").read_text() == "old"


@pytest.mark.parametrize("name", ["old.md3", "old.mdm"])
def test_a_write_that_runs_out_of_room_leaves_the_old_file(name, tmp_path):
    (tmp_path / name).write_text("old")

    def limit_size():
        resource.setrlimit(resource.RLIMIT_FSIZE, (40_000, 40_000))

    assert "cannot be written" in wolfmodel("convert", BODY, tmp_path / name, status=1, preexec_fn=limit_size).stderr
    assert names_in(tmp_path) == [name]
    assert (tmp_path / name).read_text() == "old"


@pytest.mark.parametrize(
    ("source", "name", "options"),
    [
        ("long.md3", "x.mdc", ["--mdc", "compact"]),
        ("long.md3", "x.mdc", []),
        ("long.md3", "x.md3", ["--engine", "q3"]),
        ("long.mds", "x.md3", []),
        ("long.mds", "x.mdc", ["--mdc", "compact"]),
    ],
)
def test_peak_memory_is_under_three_times_the_files_and_16_mb(source, name, options, tmp_path):
    if source == "long.md3":
        source = Md3([sheet(45, 1000)]).save(tmp_path / source)
    else:
        source = corpus("rtcw/main/models/players/multi/body.mds")
    # A child's peak starts at its parent's size, so the parent must be a small one.
    measure = "import os, sys; print(os.wait4(os.spawnv(os.P_NOWAIT, sys.argv[1], sys.argv[1:]), 0)[2].ru_maxrss)"
    arguments = [sys.executable, "-Sc", measure, COMMAND, "convert", source, tmp_path / name, *options]
    peak = 1024 * int(subprocess.check_output(arguments).split()[-1])
    assert peak < 3 * (source.stat().st_size + (tmp_path / name).stat().st_size) + 16_000_000


def test_clips_go_back_to_back_with_a_list_that_finds_them_again(tmp_path):
    both = tmp_path / "out/body.mds"
    both.parent.mkdir()
    wolfmodel("convert", BODY, both, "--clip", "WALK", "--clip", "idle")
    rows = re.findall(r"^(walk|idle)\s+(\d+)\s+(\d+)\s+\d+\s+(\d+)", (tmp_path / "out/wolfanim.cfg").read_text(), re.M)
    assert rows == [("walk", "0", "20", "20"), ("idle", "20", "20", "10")]
    wolfmodel("convert", both, tmp_path / "idle.md3", "--clip", "idle")
    assert_same_frames(tmp_path, tmp_path / "idle.md3", BODY, "0:19")
    expected = judge.draw(BODY, [*range(20, 40), *range(20)])
    assert judge.axis_error(expected.positions, judge.draw(both).positions) == 0


def test_the_sources_own_clip_list_is_never_replaced(tmp_path):
    folder = shutil.copytree(BODY.parent, tmp_path / "soldier")
    assert "left as it is" in wolfmodel("convert", "body.mds", "walk.md3", "--clip", "walk", cwd=folder).stderr
    assert (folder / "wolfanim.cfg").read_bytes() == (BODY.parent / "wolfanim.cfg").read_bytes()
    assert "walk" in (folder / "walk.wolfanim.cfg").read_text()


def test_converting_a_clip_again_finds_its_own_list(tmp_path):
    for _ in range(2):
        assert not wolfmodel("convert", BODY, tmp_path / "walk.mdc", "--clip", "walk").stderr
    assert {path.name for path in tmp_path.iterdir()} == {"walk.mdc", "wolfanim.cfg"}


def test_a_format_that_quake_3_cannot_read_is_a_warning(tmp_path):
    assert "Quake 3 cannot read mdc" in wolfmodel("convert", BODY, tmp_path / "body.mdc", "--engine", "q3").stderr


def test_an_et_clip_brings_its_own_mdx(tmp_path):
    wolfmodel("convert", MDM, tmp_path / "wave.mdm", "--clip", "wave")
    assert names_in(tmp_path) == ["wave.aninc", "wave.mdm", "wave.mdx"]
    assert_same_frames(tmp_path, tmp_path / "wave.mdm", MDM, "0:15", "--mdx", WAVE)
    done = wolfmodel("convert", MDM, tmp_path / "x.mdm", "--clip", "wave", "--clip", "walk", status=1)
    assert "separately" in done.stderr


def test_a_model_without_clips_says_so(tmp_path):
    done = wolfmodel("convert", Md3().save(tmp_path / "a.md3"), tmp_path / "b.md3", "--clip", "walk", status=1)
    assert "clip" in done.stderr


def test_a_folder_converts_past_a_bad_file(tmp_path):
    source = shutil.copytree(SAMPLES / "etmain", tmp_path / "etmain")
    (source / "models/bad.md3").write_text("not a model at all")
    done = wolfmodel("convert", source, tmp_path / "new/out", "--format", "mdc", status=1)
    assert "bad.md3" in done.stderr
    assert "left out 3 MDX or TAG files" in done.stderr
    assert "Converted 11 of 12 files" in done.stdout
    for name in ["models/rifle.md3", "models/players/soldier/body.mdm", "models/players/soldier/acc/helmet.md3"]:
        wolfmodel("convert", source / name, tmp_path / "alone.mdc")
        assert (tmp_path / "new/out" / name).with_suffix(".mdc").read_bytes() == (tmp_path / "alone.mdc").read_bytes()


def test_a_folder_keeps_its_formats_unless_one_is_named(tmp_path):
    wolfmodel("convert", SAMPLES / "etmain", tmp_path)
    assert len(names_in(tmp_path)) == 14
    for name in names_in(tmp_path):
        assert (tmp_path / name).read_bytes() == (SAMPLES / "etmain" / name).read_bytes()


def test_of_two_files_with_one_output_the_one_that_has_its_name_wins(tmp_path):
    shutil.copy(RIFLE, tmp_path / "A.md3")
    shutil.copy(HEAD, tmp_path / "a.mdc")
    assert "A.md3: not converted" in wolfmodel("convert", tmp_path, tmp_path, "--format", "mdc", status=1).stderr
    assert names_in(tmp_path) == ["A.md3", "a.mdc"]
    assert (tmp_path / "a.mdc").read_bytes() == HEAD.read_bytes()


def test_a_folder_never_takes_its_own_output_or_a_loop_of_links_for_input(tmp_path):
    shutil.copy(RIFLE, tmp_path)
    (tmp_path / "loop").symlink_to(tmp_path)
    for _ in range(2):
        done = wolfmodel("convert", ".", "out/", "--format", "mdc", cwd=tmp_path)
        assert "Converted 1 of 1 file:" in done.stdout
        assert "not followed" in done.stderr


def test_a_folder_shows_progress_on_a_terminal_only(tmp_path):
    assert not wolfmodel("convert", SAMPLES / "main", tmp_path).stderr
    screen, terminal = pty.openpty()
    subprocess.run(
        [COMMAND, "convert", SAMPLES / "main", tmp_path], stderr=terminal, stdout=subprocess.PIPE, check=True
    )
    os.write(terminal, b"end")
    shown = b""
    while not shown.endswith(b"end"):
        shown += os.read(screen, 4096)
    os.close(terminal)
    os.close(screen)
    assert b"0 of 12 files" in shown
    assert shown.endswith(b" \rend")


def test_a_folder_is_converted_by_a_thread_for_each_core(tmp_path):
    """Every file is bad and stderr is full, so each thread stops at its first message, where it can be counted."""
    cores = min(os.sysconf("SC_NPROCESSORS_ONLN"), 16)  # The command's own limit is higher.
    (tmp_path / "in").mkdir()
    for number in range(2 * cores):
        (tmp_path / f"in/{number}.md3").write_bytes(b"junk")
    reader, writer = os.pipe()
    os.write(writer, bytes(fcntl.fcntl(writer, fcntl.F_GETPIPE_SZ)))
    process = subprocess.Popen([COMMAND, "convert", "in", "out"], cwd=tmp_path, stderr=writer)
    os.close(writer)
    threads, deadline = Path(f"/proc/{process.pid}/task"), time.monotonic() + 60
    while (count := len(list(threads.iterdir()))) < cores and time.monotonic() < deadline:
        time.sleep(0.01)
    with os.fdopen(reader, "rb") as messages:
        assert messages.read().count(b".md3") >= 2 * cores
    assert process.wait() == 1
    assert count >= cores


@pytest.mark.parametrize(
    "arguments",
    [
        ["convert", BODY, "x.mdm"],
        ["convert", MDX, "x.mdx"],
        ["convert", SAMPLES / "main", "out", "--format", "md3"],
        ["convert", SAMPLES / "etmain", "out"],
        ["info", BODY],
        ["info", "models/rifle.md3", "--game", SAMPLES / "etmain"],
        ["diff", BODY, HEAD],
        ["check", SAMPLES / "main", RIFLE, "--json"],
    ],
)
def test_an_mdx_that_nothing_would_use_is_refused(arguments, tmp_path):
    done = wolfmodel(*arguments, "--mdx", WAVE, status=2, cwd=tmp_path)
    assert "--mdx would do nothing" in done.stderr
    assert not done.stdout
    assert not names_in(tmp_path)


def test_an_mdx_is_accepted_if_any_file_is_an_mdm_whatever_its_name(tmp_path):
    wolfmodel("check", RIFLE, SAMPLES / "etmain", "--mdx", MDX)
    wolfmodel("convert", SAMPLES / "etmain/models", tmp_path, "--format", "md3", "--mdx", WAVE)
    assert info(tmp_path / "players/soldier/body.md3")["frame_count"] == 16
    assert info(shutil.copy(MDM, tmp_path / "body.bak"), "--mdx", WAVE)["frame_count"] == 16


def test_an_mdc_mode_for_a_folder_is_a_warning_if_no_file_uses_it(tmp_path):
    assert not wolfmodel("convert", SAMPLES / "main", tmp_path, "--mdc", "compact").stderr
    assert "no effect" in wolfmodel("convert", SAMPLES / "main", tmp_path, "--mdc", "exact", "--format", "md3").stderr


@pytest.mark.parametrize("old", [WAVE.read_bytes(), b"not a model"], ids=["skeleton", "other"])
def test_a_different_mdx_that_is_replaced_is_named(old, tmp_path):
    (tmp_path / "x.mdx").write_bytes(old)
    assert "x.mdx: warning: a different file" in wolfmodel("convert", BODY, tmp_path / "x.mdm").stderr
    assert "replaced" not in wolfmodel("convert", BODY, tmp_path / "x.mdm").stderr
