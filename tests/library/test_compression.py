"""The three MDC modes, judged by the game's own compressor and drawn by its renderer."""

import struct
import subprocess
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import pytest
from ffi.model import Model
from support import judge
from support.game_policy import NORMAL_TABLE, Md3, animated_openarena_models, table_normals
from support.made_md3 import md3_bytes, swaying
from support.places import COMMAND, corpus_models

TOLERANCES = {"standard": 0.0251, "compact": 0.0251, "exact": 0.008}
MODES = list(TOLERANCES)
DELTA_MODES = ["standard", "compact"]


def compress(data, mode):
    with Model.read(data) as model, model.convert("mdc", mdc_mode=mode) as mdc:
        return mdc.write()


def drawn(data, folder):
    (folder / "drawn.mdc").write_bytes(data)
    return judge.draw(folder / "drawn.mdc")


@dataclass
class Tables:
    """This holds one surface's records, as the file's bytes count them."""

    vertex_count: int
    base_count: int
    delta_count: int
    base_of_frame: np.ndarray
    delta_of_frame: np.ndarray


def tables_of(mdc):
    frames, _, surfaces, _, _, _, _, at = struct.unpack_from("<8i", mdc, 76)
    for _ in range(surfaces):
        deltas, bases, _, vertices, *_, bases_at, deltas_at, end = struct.unpack_from("<13i", mdc, at + 72)
        indices = (np.frombuffer(mdc, "<i2", frames, at + start) for start in (bases_at, deltas_at))
        yield Tables(vertices, bases, deltas, *indices)
        at += end


def first_twins(positions):
    """Returns, for each vertex, the first one that is in the same place on every frame."""
    firsts = {}
    return [firsts.setdefault(track.tobytes(), v) for v, track in enumerate(positions.swapaxes(0, 1))]


class NormalErrors(NamedTuple):
    degrees: float  # This is the sum over every vertex of every frame.
    table_count: int  # This many normals come from the table.


def table_normal_count(mdc):
    return sum(tables.vertex_count * int((tables.delta_of_frame >= 0).sum()) for tables in tables_of(mdc))


def game_normal_errors(md3, normals):
    in_deltas = normals[md3.is_delta]
    errors = judge.angles(table_normals(in_deltas), in_deltas)
    return NormalErrors(errors.sum(), errors.size)


@dataclass
class Result:
    data: bytes
    game_size: int
    position_error: float
    reported_error: float
    seam_gap: float
    normals: NormalErrors
    game_normals: NormalErrors


@pytest.fixture(scope="module")
def openarena(tmp_path_factory):
    """Returns a Result for each mode and path, as results[mode][path]."""
    folder, results = tmp_path_factory.mktemp("openarena"), {mode: {} for mode in MODES}
    for path, md3 in animated_openarena_models().items():
        source, twins = judge.draw(path), first_twins(md3.records[..., :3])
        game_normals = game_normal_errors(md3, source.normals)
        for mode in MODES:
            with Model.load(path) as model, model.convert("mdc", mdc_mode=mode) as mdc:
                data, reported_error = mdc.write(), mdc.encoding_error
            game = drawn(data, folder)
            results[mode][path] = Result(
                data,
                md3.game_mdc_size,
                judge.axis_error(game.positions, source.positions),
                reported_error,
                judge.axis_error(game.positions, game.positions[:, twins]),
                NormalErrors(judge.angles(game.normals, source.normals).sum(), table_normal_count(data)),
                game_normals,
            )
    return results


@pytest.mark.parametrize(("mode", "ratio"), [("standard", 0.985), ("compact", 0.74)])
@pytest.mark.together
def test_openarena_is_smaller_than_the_game_makes_it(openarena, mode, ratio):
    results = openarena[mode]
    assert (len(results), sum(result.game_size for result in results.values())) == (74, 45_295_320)
    assert sum(len(result.data) for result in results.values()) <= ratio * 45_295_320
    assert not [path for path, result in results.items() if len(result.data) > result.game_size]


@pytest.mark.parametrize("mode", MODES)
@pytest.mark.together
def test_the_game_draws_openarena_within_the_tolerance_and_as_reported(openarena, mode):
    for path, result in openarena[mode].items():
        assert result.position_error <= (0 if mode == "exact" else TOLERANCES[mode]), path
        assert result.reported_error == pytest.approx(result.position_error, abs=1e-4), path


def total_normal_errors(results):
    """Returns the errors of the library's files, and those of the game's."""
    totals = np.sum([(result.normals, result.game_normals) for result in results.values()], axis=0)
    return [NormalErrors(*total) for total in totals]


@pytest.mark.parametrize("mode", ["compact", "exact"])
@pytest.mark.together
def test_openarenas_mean_normal_error_is_no_worse_than_the_games(openarena, mode):
    ours, games = total_normal_errors(openarena[mode])
    assert ours.degrees <= (0 if mode == "exact" else games.degrees)


@pytest.mark.together
def test_openarenas_mean_normal_error_in_standard_deltas_is_no_worse_than_the_games(openarena):
    """Over all frames it cannot be: with a record a frame, each byte saved gives some exact normal to the table."""
    ours, games = total_normal_errors(openarena["standard"])
    assert ours.degrees / ours.table_count <= games.degrees / games.table_count


@pytest.mark.parametrize("mode", MODES)
@pytest.mark.together
def test_openarenas_seams_stay_shut(openarena, mode):
    assert not [path for path, result in openarena[mode].items() if result.seam_gap > 0]


@pytest.mark.parametrize("mode", MODES)
@pytest.mark.together
def test_another_process_writes_the_same_bytes(openarena, mode, tmp_path):
    for path, result in openarena[mode].items():
        command = [COMMAND, "convert", path, tmp_path / "again.mdc", "--mdc", mode]
        subprocess.run(command, check=True, capture_output=True)
        assert (tmp_path / "again.mdc").read_bytes() == result.data, path


@pytest.mark.parametrize("mode", MODES)
@pytest.mark.together
def test_frame_0_is_base_0_alone_as_assimp_needs(openarena, mode):
    for result in openarena[mode].values():
        assert {(t.base_of_frame[0], t.delta_of_frame[0]) for t in tables_of(result.data)} == {(0, -1)}


@pytest.mark.together
def test_standard_files_have_a_record_a_frame_and_each_delta_is_from_the_latest_base(openarena):
    for tables in (tables for result in openarena["standard"].values() for tables in tables_of(result.data)):
        is_delta = tables.delta_of_frame >= 0
        assert tables.base_count + tables.delta_count == len(is_delta)
        assert np.array_equal(tables.base_of_frame, np.cumsum(~is_delta) - 1)
        assert np.array_equal(tables.delta_of_frame[is_delta], np.arange(tables.delta_count))


@pytest.mark.parametrize("mode", DELTA_MODES)
def test_the_corpus_is_never_larger_than_the_game_makes_it(mode):
    for path in corpus_models(".md3", ".mdc"):
        with Model.load(path) as model, model.convert("md3") as md3:
            data = md3.write()
        assert len(compress(data, mode)) <= Md3.parse(data).game_mdc_size, path


def jumping(frame_count, vertex_count, reach):
    return np.random.default_rng(1).uniform(-reach, reach, (frame_count, vertex_count, 3))


def stepping(*offsets):
    """Returns a still shape, moved by each of these numbers of position steps along every axis."""
    return np.rint(64 * swaying(1, 9, 0)) / 64 + np.array(offsets)[:, None, None] / 64


MOTIONS = {
    "slight": swaying(200, 30, 3),
    "wide": swaying(200, 30, 30),
    "longer than the planner's window": swaying(1500, 5, 30),
    "noise at the edge of reach": jumping(200, 40, 6.5),
    "from end to end of the range": jumping(100, 3, 511.9),
    "just in and out of reach": stepping(0, *range(-412, -402), *range(405, 415), 0, 816, 817, 818, 819),
    "creeping": stepping(*range(40)),
    "still": stepping(0, 0, 0),
}


@pytest.mark.parametrize("mode", MODES)
@pytest.mark.parametrize("motion", MOTIONS)
def test_any_motion_is_drawn_within_the_tolerance_from_a_file_no_larger_than_the_games(motion, mode, tmp_path):
    source = md3_bytes([MOTIONS[motion]])
    data = compress(source, mode)
    assert (
        judge.axis_error(drawn(data, tmp_path).positions, Md3.parse(source).records[..., :3] / 64) <= TOLERANCES[mode]
    )
    assert mode == "exact" or len(data) <= Md3.parse(source).game_mdc_size


@pytest.mark.parametrize("mode", DELTA_MODES)
def test_a_slow_surface_keeps_its_own_bases_unless_it_shares_a_vertex_with_a_fast_one(mode, tmp_path):
    fast, slow, apart = swaying(60, 8, 40, 1), swaying(60, 8, 2, 2), swaying(60, 8, 2, 3)
    fast[:, 0] = slow[:, 0]
    data = compress(md3_bytes([fast, apart, slow]), mode)
    positions = drawn(data, tmp_path).positions
    assert np.array_equal(positions[:, 0], positions[:, 16])
    (alone,) = tables_of(compress(md3_bytes([apart]), mode))
    of_fast, of_apart, of_slow = (tables.base_of_frame.tolist() for tables in tables_of(data))
    assert of_slow == of_fast != of_apart == alone.base_of_frame.tolist()


def test_compact_stores_a_repeated_clip_once():
    clip = swaying(40, 20, 30)
    (once,), (thrice,) = (tables_of(compress(md3_bytes([np.vstack([clip] * n)]), "compact")) for n in (1, 3))
    assert (thrice.base_count, thrice.delta_count) == (once.base_count, once.delta_count)


def test_compact_shares_a_base_between_frames_that_hardly_differ_and_leaves_frame_0_exact(tmp_path):
    positions = stepping(0, 1, -1, 2, 4, 3)
    data = compress(md3_bytes([positions]), "compact")
    assert [(tables.base_count, tables.delta_count) for tables in tables_of(data)] == [(2, 0)]
    assert np.array_equal(drawn(data, tmp_path).positions, stepping(0, 0, 0, 3, 3, 3))


@pytest.mark.parametrize("mode", DELTA_MODES)
def test_frames_that_differ_only_in_their_normals_each_get_the_nearest_entries(mode, tmp_path):
    codes = np.random.default_rng(2).integers(-(2**15), 2**15, (8, 500))
    source = md3_bytes([swaying(8, 500, 0)], codes)
    wanted, normals = (drawn(data, tmp_path).normals[1:] for data in (source, compress(source, mode)))
    nearest = NORMAL_TABLE[(wanted @ NORMAL_TABLE.T).argmax(-1)]
    assert (judge.angles(normals, wanted) - judge.angles(nearest, wanted)).max() < 0.05
