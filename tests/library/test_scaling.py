"""A scaled model, as the real renderer draws it."""

import struct

import numpy as np
import pytest
from ffi.library import ModelError, create
from ffi.model import Model
from support import judge, odd_files
from support.bodies import files, posed
from support.command import MDM, MDX, TAG
from support.copies import scaled
from support.made_md3 import md3_bytes, swaying
from support.places import BODY, HEAD, RIFLE


def drawn(data, folder, frames=None):
    (folder / "drawn").write_bytes(data)
    return judge.draw(folder / "drawn", frames)


def assert_scaled(after, before, scale, tolerance):
    assert judge.axis_error(after.positions, before.positions * scale) <= tolerance
    assert judge.axis_error(after.tags[..., 0, :], before.tags[..., 0, :] * scale) <= tolerance
    assert judge.axis_error(after.tags[..., 1:, :], before.tags[..., 1:, :]) < 1e-6
    assert np.array_equal(after.uvs, before.uvs)
    assert np.array_equal(after.triangles, before.triangles)


# An MD3 rounds to 1/64 and an MDC's deltas to 1/20, each by half a step at most. An MDS holds floats.
@pytest.mark.parametrize(
    ("path", "tolerance"), [(RIFLE, 0.0079), (HEAD, 0.0251), (BODY, 0.001)], ids=["md3", "mdc", "mds"]
)
@pytest.mark.parametrize("scale", [0.3, 2.5])
def test_vertices_and_tags_are_multiplied_and_nothing_else_changes(path, tolerance, scale, tmp_path):
    before, after = judge.draw(path), drawn(scaled(path.read_bytes(), scale), tmp_path)
    assert_scaled(after, before, scale, tolerance)
    assert judge.angle(after.normals, before.normals) < (12 if path == HEAD else 0.5)  # A delta has 256 normals.


def test_an_mdm_and_its_mdx_can_be_scaled_apart_or_together(tmp_path):
    """The renderer here is RTCW's, so it is shown each pair as an MDS."""

    def shown(model):
        with model, model.convert("mds") as mds:
            return drawn(mds.write(), tmp_path, [0, 9])

    for path in MDM, MDX:
        (tmp_path / path.name).write_bytes(scaled(path.read_bytes(), 2))
    with posed(*files("sample-et")) as pair:
        together = shown(Model(create("wm_model_scale", pair, 2)))
    before, apart = shown(posed(MDM, MDX)), shown(posed(tmp_path / MDM.name, tmp_path / MDX.name))
    assert_scaled(together, before, 2, 0.001)
    assert_scaled(apart, before, 2, 0.001)


def test_a_tag_file_is_scaled():
    def tags(data):
        return np.array([record[1:] for record in struct.iter_unpack("<64s12f", data[16:])]).reshape(-1, 4, 3)

    before, after = tags(TAG.read_bytes()), tags(scaled(TAG.read_bytes(), 4))
    assert before[:, 0].any()
    assert np.array_equal(after, before * np.array([4, 1, 1, 1])[:, None])


@pytest.mark.parametrize(("path", "place"), [(RIFLE, 92), (HEAD, 92), (BODY, 88)], ids=["md3", "mdc", "mds"])
def test_the_bounds_follow(path, place, tmp_path):
    def bounds(data):
        return np.array(struct.unpack_from("<10f", data, odd_files.number(data, place)))

    before, after = bounds(path.read_bytes()), bounds(scaled(path.read_bytes(), 3))
    positions = drawn(scaled(path.read_bytes(), 3), tmp_path, [0]).positions[0]
    assert (3 * before[:3] - 1e-4 <= after[:3]).all()
    assert (after[:3] <= positions.min(0)).all()
    assert (positions.max(0) <= after[3:6]).all()
    assert (after[3:6] <= 3 * before[3:6] + 1e-4).all()
    assert np.linalg.norm(positions - after[6:9], axis=1).max() <= after[9]


@pytest.mark.parametrize("path", [RIFLE, HEAD, BODY, MDM, MDX, TAG], ids=lambda path: path.suffix)
def test_a_scale_of_one_keeps_every_byte_and_a_huge_one_is_refused(path):
    assert scaled(path.read_bytes(), 1) == path.read_bytes()
    with pytest.raises(ModelError, match=r'at scale 1e\+30, \w+ ".+" reaches .+ units, but .+; use a smaller scale'):
        scaled(path.read_bytes(), 1e30)


def test_the_refusal_names_the_furthest_vertex_so_that_a_scale_can_be_worked_out():
    reach = np.abs(judge.draw(RIFLE).positions).max()
    with pytest.raises(ModelError, match=f"reaches {100 * reach:g} units, but MD3 holds only 512"):
        scaled(RIFLE.read_bytes(), 100)
    scaled(RIFLE.read_bytes(), 511 / reach)


def test_a_tag_out_of_an_mdcs_range_is_refused():
    tag = np.array([[(0, 300, 0), *np.eye(3)]])
    with Model.read(md3_bytes([swaying(1, 3, 0)], tag=tag)) as model, model.convert("mdc") as mdc:
        data = mdc.write()
    with pytest.raises(ModelError, match='tag "tag_test" reaches 600 units, but MDC holds only 512'):
        scaled(data, 2)


def test_a_scale_that_leaves_nothing_is_refused():
    with pytest.raises(ModelError, match="nothing smaller than 1/64; use a larger scale"):
        scaled(RIFLE.read_bytes(), 1e-5)


@pytest.mark.parametrize("scale", [0, -1, float("nan"), float("inf")])
def test_a_scale_must_be_a_number_above_zero(scale):
    with pytest.raises(ModelError, match="must be a number above 0"):
        scaled(RIFLE.read_bytes(), scale)


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize("file_format", ["md3", "mdc"])
def test_a_file_with_an_odd_layout_is_scaled_too(file_format, seed, tmp_path):
    data, _ = odd_files.odd_file(file_format, seed)
    assert judge.axis_error(drawn(scaled(data, 2), tmp_path).positions, 2 * drawn(data, tmp_path).positions) < 0.0251
