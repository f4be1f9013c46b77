"""Baking skeletal models to MD3 and MDC, and splitting large surfaces, judged by the game's renderer."""

import numpy as np
import pytest
from ffi.library import ModelError
from ffi.model import Model, engine_limits
from support import bodies, judge
from support.game_policy import Md3
from support.made_md3 import md3_bytes, swaying

# These are the tolerances for positions, normals, a tag's origin and its axes.
# The MDC table has no pole, so a normal can be 11.25 degrees off.
TARGETS = {
    ("md3", ""): (0.008, 1.3, 0.001, 0.01),
    ("mdc", "exact"): (0.008, 1.3, 0.008, 0.03),
    ("mdc", "standard"): (0.0251, 11.3, 0.008, 0.03),
    ("mdc", "compact"): (0.0251, 11.3, 0.008, 0.03),
}


def drawn(model, folder):
    with model:
        path = folder / f"made.{model.format}"
        model.save(path)
    return judge.draw(path)


def assert_baked(baked, source, target):
    position, normal, tag_units, tag_degrees = TARGETS[target]
    assert judge.axis_error(baked.positions, source.positions) <= position
    assert judge.angle(baked.normals, source.normals) <= normal
    assert np.array_equal(baked.triangles, source.triangles)
    assert np.array_equal(baked.uvs, source.uvs)
    assert baked.tag_names == source.tag_names != []
    units, degrees = judge.tag_errors(baked.tags, source.tags)
    assert units <= tag_units
    assert degrees <= tag_degrees


@pytest.mark.parametrize("name", bodies.RTCW)
def test_the_game_draws_every_frame_of_a_baked_character_as_it_draws_the_mds(name, tmp_path):
    (path,) = bodies.files(name)
    source = judge.draw(path)
    with Model.load(path) as model:
        for file_format, mode in TARGETS:
            assert_baked(drawn(model.convert(file_format, mdc_mode=mode), tmp_path), source, (file_format, mode))


@pytest.mark.parametrize("target", TARGETS, ids=" ".join)
@pytest.mark.parametrize("frames", [range(10, 25), [7], [20, 3, 20, 4]], ids=str)
def test_chosen_frames_are_baked_in_the_order_given(frames, target, tmp_path):
    (path,) = bodies.files("sample")
    with Model.load(path) as model:
        baked = drawn(model.convert(target[0], mdc_mode=target[1], frames=frames), tmp_path)
    assert_baked(baked, judge.draw(path, frames), target)


@pytest.mark.parametrize("name", bodies.RTCW + bodies.ENEMY_TERRITORY)
def test_a_baked_mdc_is_no_larger_than_the_game_makes_of_the_baked_md3(name):
    with bodies.posed(*bodies.files(name)) as model, model.convert("md3") as md3:
        game_size = Md3.parse(md3.write()).game_mdc_size
        for mode in ("standard", "compact"):
            with model.convert("mdc", mdc_mode=mode) as mdc:
                assert len(mdc.write()) <= game_size


@pytest.mark.parametrize("target", TARGETS, ids=" ".join)
def test_each_baked_frames_bounds_hold_what_the_game_draws(target, tmp_path):
    with Model.load(*bodies.files("sample")) as model:
        positions = drawn(model.convert(target[0], mdc_mode=target[1]), tmp_path).positions
    data = (tmp_path / f"made.{target[0]}").read_bytes()
    frames_at = int.from_bytes(data[92:96], "little")
    frames = np.frombuffer(data, "<f4", 14 * len(positions), frames_at).reshape(-1, 14)
    assert judge.axis_error(frames[:, 0:3], positions.min(1)) < 1e-4
    assert judge.axis_error(frames[:, 3:6], positions.max(1)) < 1e-4
    assert not frames[:, 6:9].any()
    assert (frames[:, 9] >= np.linalg.norm(positions, axis=-1).max(1)).all()


def test_a_frame_that_does_not_exist_is_refused():
    with Model.load(*bodies.files("sample")) as model, pytest.raises(ModelError, match="9999"):
        model.convert("mdc", frames=[0, 9999])


def grid(side):
    corners = np.arange(side * side).reshape(side, side)[:-1, :-1].reshape(-1, 1)
    return np.vstack([np.add(corners, (0, 1, side)), np.add(corners, (1, side + 1, side))])


@pytest.mark.parametrize("target", TARGETS, ids=" ".join)
@pytest.mark.parametrize("engine", ["q3", "rtcw-sp", "et"])
def test_the_pieces_of_a_split_surface_fit_the_engine_and_draw_the_same_triangles_shut(engine, target, tmp_path):
    side = 70
    positions, triangles = np.rint(swaying(12, side * side, 30) * 64) / 64, grid(side)
    with Model.read(md3_bytes([positions], triangles=triangles)) as model:
        split = model.convert(target[0], engine, target[1])
    most_vertices, most_triangles = engine_limits(engine)
    assert set(split.surface_names) == {"part0"}
    for piece in range(len(split.surface_names)):
        assert len(split.uvs(piece)) <= most_vertices
        assert len(split.triangles(piece)) <= most_triangles

    game = drawn(split, tmp_path)
    origins = np.rint(game.uvs[:, 0] * side * side).astype(int)  # A made file's UVs number its vertices.
    assert sorted(origins[game.triangles].tolist()) == sorted(triangles.tolist())
    assert judge.axis_error(game.positions, positions[:, origins]) <= TARGETS[target][0]
    _, first_copies = np.unique(origins, return_index=True)
    assert np.array_equal(game.positions, game.positions[:, first_copies[origins]])
    assert len(origins) < 1.15 * side * side
