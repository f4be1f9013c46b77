"""Renaming things in a loaded model, and transforming the whole, as the real renderer then draws it."""

import numpy as np
import pytest
from ffi.library import ModelError
from ffi.model import Model
from support import judge, odd_files
from support.bodies import RTCW, files, posed
from support.command import MDM, MDX, TAG
from support.places import BODY, HEAD, RIFLE

TURNED = np.array([(5, -7, 11), (0.8, 1.6, 1.6), (1.6, 0.8, -1.6), (-1.6, 1.6, -0.8)])
MOVED = np.array([(5, -7, 11), *np.eye(3)])
STRETCHED = np.array([(0, 0, 3), (2, 0, 0), (0, 1, 0), (0.5, 0, 0.5)])
MIRRORED = np.array([(0, 0, 0), (1, 0, 0), (0, -1, 0), (0, 0, 1)])


def drawn(model, folder, frames=None):
    model.save(folder / "drawn")
    return judge.draw(folder / "drawn", frames)


def unit(vectors):
    return vectors / np.linalg.norm(vectors, axis=-1, keepdims=True)


def assert_transformed(after, before, transform, tolerance, normal_tolerance):
    origin, axes = transform[0], transform[1:]
    assert judge.axis_error(after.positions, before.positions @ axes + origin) <= tolerance
    assert judge.angle(after.normals, unit(before.normals @ np.linalg.inv(axes).T)) <= normal_tolerance
    assert judge.axis_error(after.tags[..., 0, :], before.tags[..., 0, :] @ axes + origin) <= tolerance
    assert np.array_equal(after.uvs, before.uvs)


# An MDC's delta has 256 normals to choose from.
@pytest.mark.parametrize(
    ("path", "tolerance", "normal_tolerance"),
    [(RIFLE, 0.008, 1.3), (HEAD, 0.0251, 12), (BODY, 0.02, 0.5)],
    ids=["md3", "mdc", "mds"],
)
@pytest.mark.parametrize("transform", [TURNED, MOVED], ids=["turned", "moved"])
def test_positions_normals_and_tags_follow_the_transform(path, tolerance, normal_tolerance, transform, tmp_path):
    with Model.load(path) as model, model.transformed(transform) as moved:
        before, after = judge.draw(path), drawn(moved, tmp_path)
    assert_transformed(after, before, transform, tolerance, normal_tolerance)
    assert judge.angle(after.tags[..., 1:, :], unit(before.tags[..., 1:, :] @ transform[1:])) < 0.05
    assert np.array_equal(after.triangles, before.triangles)


@pytest.mark.parametrize("name", RTCW[1:])
def test_a_real_body_is_turned(name, tmp_path):
    (path,) = files(name)
    frames = [0, 7, 100]
    with Model.load(path) as model, model.convert("mds", frames=frames) as few, few.transformed(TURNED) as moved:
        assert_transformed(drawn(moved, tmp_path), judge.draw(path, frames), TURNED, 0.02, 0.5)


def test_an_mdm_is_turned_through_its_skeleton(tmp_path):
    def shown(model):
        with model.convert("mds") as mds:
            return drawn(mds, tmp_path, [0, 9])

    with posed(MDM, MDX) as pair, pair.transformed(TURNED) as moved:
        moved.save_with_skeleton(tmp_path / "a.mdm", tmp_path / "a.mdx")
        before = shown(pair)
    with posed(tmp_path / "a.mdm", tmp_path / "a.mdx") as saved:
        assert_transformed(shown(saved), before, TURNED, 0.02, 0.5)


@pytest.mark.parametrize("transform", [STRETCHED, MIRRORED], ids=["stretched", "mirrored"])
def test_a_stretched_or_mirrored_model_still_faces_outwards_and_has_square_tags(transform, tmp_path):
    def signed_volume(game):
        return np.linalg.det((game.positions[0] - game.positions[0].mean(axis=0))[game.triangles]).sum()

    with Model.load(RIFLE) as model, model.transformed(transform) as moved:
        before, after = judge.draw(RIFLE), drawn(moved, tmp_path)
    assert_transformed(after, before, transform, 0.008, 1.3)
    assert signed_volume(after) == pytest.approx(signed_volume(before) * abs(np.linalg.det(transform[1:])), rel=0.02)
    assert np.allclose(np.linalg.det(after.tags[..., 1:, :]), 1, atol=1e-5)


@pytest.mark.parametrize("path", [RIFLE, HEAD, BODY, MDM, MDX, TAG], ids=lambda path: path.suffix)
def test_no_transform_keeps_every_byte(path):
    with Model.load(path) as model, model.transformed([(0, 0, 0), *np.eye(3)]) as moved:
        assert moved.write() == path.read_bytes()


@pytest.mark.parametrize(
    ("path", "transform", "words"),
    [
        (BODY, MIRRORED, "cannot be stretched or mirrored; convert it"),
        (BODY, STRETCHED, "cannot be stretched or mirrored; convert it"),
        (MDM, MOVED, "give it its skeleton first"),
        (RIFLE, [(600, 0, 0), *np.eye(3)], "holds only 512; move it less far"),
        (RIFLE, np.ones((4, 3)), "would make the model flat"),
        (RIFLE, MOVED * np.nan, "is not a number"),
    ],
)
def test_a_transform_that_cannot_be_stored_is_refused(path, transform, words):
    with Model.load(path) as model, pytest.raises(ModelError, match=words):
        model.transformed(transform)


def field(name, size=64):
    return name.encode().ljust(size, b"\0")


@pytest.mark.parametrize("path", [RIFLE, HEAD, BODY, MDM], ids=lambda path: path.suffix)
def test_renaming_a_surface_changes_only_its_name(path):
    with Model.load(path) as model:
        old = model.surface_names[0]
        model.set_surface_name(0, "renamed")
        assert model.write() == path.read_bytes().replace(field(old), field("renamed"), 1)


@pytest.mark.parametrize("file_format", ["md3", "mdc", "mds"])
def test_the_game_finds_a_renamed_tag_in_every_frame(file_format, tmp_path):
    with Model.load(BODY) as body, body.convert(file_format, frames=[0, 5, 9]) as model:
        before = drawn(model, tmp_path)
        old, data = model.tag_names[1], model.write()
        model.set_tag_name(1, "tag_renamed")
        after = drawn(model, tmp_path)
        assert model.write().replace(field("tag_renamed"), field(old)) == data
    assert list(after.tag_names) == [name.replace(old, "tag_renamed") for name in before.tag_names]
    assert np.array_equal(after.tags, before.tags)


@pytest.mark.parametrize("path", [RIFLE, HEAD], ids=lambda path: path.suffix)
def test_renaming_a_frame_changes_only_its_name(path):
    data = path.read_bytes()
    place = odd_files.number(data, 92) + 40
    with Model.load(path) as model:
        model.set_frame_name(0, "fifteen_letters")
        assert model.write() == data[:place] + field("fifteen_letters", 16) + data[place + 16 :]


@pytest.mark.parametrize(
    ("path", "rename", "words"),
    [
        (RIFLE, lambda model: model.set_surface_name(0, "x" * 64), "longer than 63 bytes"),
        (RIFLE, lambda model: model.set_tag_name(0, "x" * 64), "longer than 63 bytes"),
        (RIFLE, lambda model: model.set_frame_name(0, "x" * 16), "longer than 15 bytes"),
        (RIFLE, lambda model: model.set_tag_name(99, "x"), "no tag 99"),
        (RIFLE, lambda model: model.set_frame_name(99, "x"), "frame 99"),
        (BODY, lambda model: model.set_frame_name(0, "x"), "MDS has no frame names"),
    ],
)
def test_a_refused_name_changes_nothing(path, rename, words):
    with Model.load(path) as model:
        with pytest.raises(ModelError, match=words):
            rename(model)
        assert model.write() == path.read_bytes()
