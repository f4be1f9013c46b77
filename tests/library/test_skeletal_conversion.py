"""Converting between formats, skeletal ones above all, judged by the files' bytes and the game's renderer."""

import itertools
import struct

import numpy as np
import pytest
from ffi.library import ModelError
from ffi.model import Model
from support import judge, skeletal_files
from support.bodies import ENEMY_TERRITORY, RTCW, files, posed
from support.places import HEAD, RIFLE, SAMPLES, corpus_models

SOURCES = {
    "md3": [RIFLE],
    "mdc": [HEAD],
    "mds": files("sample"),
    "mdm": files("sample-et"),
    "mdx": files("sample-et")[1:],
    "tag": [SAMPLES / "etmain/models/rifle.tag"],
}


def saved(model, folder, name):
    """The files that a model becomes."""
    paths = [folder / f"{name}.{suffix}" for suffix in (("mdm", "mdx") if model.format == "mdm" else (model.format,))]
    with model:
        (model.save_with_skeleton if model.format == "mdm" else model.save)(*paths)
    return paths


def convert(paths, file_format, folder, name="converted", **options):
    with posed(*paths) as model:
        return saved(model.convert(file_format, **options), folder, name)


def assert_same_tags(a, b):
    units, degrees = judge.tag_errors(a, b)
    assert units < 0.02
    assert degrees < 0.05


@pytest.mark.parametrize(("source", "target"), list(itertools.product(SOURCES, repeat=2)))
def test_every_pair_of_formats_converts_or_is_refused_with_the_reason(source, target, tmp_path):
    reason = None
    if target in ("mds", "mdm", "mdx") and source in ("md3", "mdc", "tag"):
        reason = f"{source.upper()} has no skeleton, so it cannot become {target.upper()}"
    elif source == "mdx" != target:
        reason = "an MDX has no surfaces or tags"
    if reason:
        with pytest.raises(ModelError, match=reason):
            convert(SOURCES[source], target, tmp_path)
        return

    with posed(*SOURCES[source]) as original, posed(*convert(SOURCES[source], target, tmp_path)) as made:
        assert made.format == target
        assert made.frame_count == (1 if target == "tag" else original.frame_count)
        if target == "mdx":
            joints = [b for b, name in enumerate(original.bone_names) if not name.startswith("tag_")]
            assert np.array_equal(made.bones()[:, joints], original.bones()[:, joints])
            return
        assert made.tag_names == original.tag_names
        assert_same_tags(made.tags(), original.tags()[: made.frame_count])
        if target != "tag":
            assert (made.surface_names, made.shaders) == (original.surface_names, original.shaders)
            tolerance = {"md3": 0.008, "mdc": 0.0251}.get(target, 0)
            assert judge.axis_error(made.vertices()[0], original.vertices()[0]) <= tolerance


def test_converting_to_its_own_format_changes_no_byte():
    for path in [paths[0] for paths in SOURCES.values()]:
        with Model.load(path) as model, model.convert(model.format) as same:
            assert (same.write(), same.warnings) == (path.read_bytes(), []), path


def test_converting_a_corpus_file_to_its_own_format_changes_no_byte():
    paths = corpus_models(".mds", ".mdm", ".mdx", ".tag")
    assert {path.suffix for path in paths} == {".mds", ".mdm", ".mdx", ".tag"}
    for path in paths:
        with Model.load(path) as model, model.convert(model.format) as same:
            assert same.write() == path.read_bytes(), path


@pytest.mark.parametrize("name", ENEMY_TERRITORY)
def test_a_posed_mdm_gives_back_both_its_files(name, tmp_path):
    mesh, skeleton = (path.read_bytes() for path in files(name))
    assert [path.read_bytes() for path in convert(files(name), "mdm", tmp_path)] == [mesh, skeleton]
    assert convert(files(name), "mdx", tmp_path, "alone")[0].read_bytes() == skeleton


def test_an_mdx_made_alone_is_the_one_made_with_its_mdm_and_says_what_it_lacks(tmp_path):
    with posed(*files("sample")) as model, model.convert("mdx") as mdx:
        assert mdx.write() == convert(files("sample"), "mdm", tmp_path)[1].read_bytes()
        assert any("the surfaces and tags belong in an MDM" in warning for warning in mdx.warnings)


@pytest.mark.parametrize("target", ["md3", "mdc", "mds", "mdx", "tag"])
def test_an_mdm_alone_asks_for_its_mdx(target, tmp_path):
    with pytest.raises(ModelError, match="name the MDX that poses it"):
        convert(files("sample-et")[:1], target, tmp_path)


@pytest.mark.parametrize(("source", "target"), list(itertools.product(["mds", "mdm"], repeat=2)))
def test_chosen_frames_are_kept_in_the_order_given(source, target, tmp_path):
    frames = [25, 3, 3, 39]
    with posed(*SOURCES[source]) as whole, posed(*convert(SOURCES[source], target, tmp_path, frames=frames)) as part:
        assert np.array_equal(part.vertices()[0], whole.vertices()[0][frames])
        assert_same_tags(part.tags(), whole.tags()[frames])


@pytest.mark.parametrize("name", RTCW)
def test_mdx_files_cut_from_one_mds_have_the_same_bones(name, tmp_path):
    with posed(*files(name)) as model, model.convert("mdx") as whole, model.convert("mdx", frames=[5]) as part:
        assert part.bone_names == whole.bone_names == model.bone_names[: len(whole.bone_names)]


@pytest.mark.parametrize("name", RTCW + ENEMY_TERRITORY)
def test_tags_stay_in_place_on_every_frame_to_the_other_game_and_back(name, tmp_path):
    there = convert(files(name), "mdm" if name in RTCW else "mds", tmp_path, "there")
    back = convert(there, "mds" if name in RTCW else "mdm", tmp_path, "back")
    with posed(*files(name)) as original, posed(*there) as other, posed(*back) as again:
        assert_same_tags(other.tags(), original.tags())
        assert_same_tags(again.tags(), original.tags())
        if name in ENEMY_TERRITORY:
            assert again.bone_names == original.bone_names


@pytest.mark.parametrize("name", RTCW + ENEMY_TERRITORY)
def test_a_converted_character_has_the_idents_and_bounds_that_the_game_needs(name, tmp_path):
    paths = convert(files(name), "mdm" if name in RTCW else "mds", tmp_path)
    assert {surface.ident for surface in skeletal_files.surfaces(paths[0].read_bytes())} == {9 if name in RTCW else 8}
    frames = skeletal_files.skeleton(paths[-1].read_bytes())[1]
    with posed(*paths) as model:
        positions = model.vertices()[0]
    assert (positions.min(1) > frames["mins"] - 0.26).all()
    assert (positions.max(1) < frames["maxs"] + 0.26).all()
    assert (np.linalg.norm(positions - frames["centre"][:, None], axis=-1).max(1) < frames["radius"] + 0.26).all()


def torso_poses(path):
    """Frames for the legs, each time with another frame and turn for the torso."""
    count = len(skeletal_files.skeleton(path.read_bytes())[1])
    frames = range(0, count, count // 12)
    return [(frames, count * k // 7, yaw) for k, yaw in ((0, 0.0), (2, 0.8), (5, -1.4))]


@pytest.mark.parametrize("name", RTCW)
def test_the_game_draws_an_mds_alike_after_a_trip_through_mdm(name, tmp_path):
    (original,) = files(name)
    (back,) = convert(convert([original], "mdm", tmp_path), "mds", tmp_path)
    for frames, torso_frame, yaw in torso_poses(original):
        a, b = (judge.draw(path, frames, torso_frame=torso_frame, torso_yaw=yaw) for path in (original, back))
        assert judge.distance(a.positions, b.positions) < 0.001
        assert judge.angle(a.normals, b.normals) < 0.01
        assert_same_tags(a.tags, b.tags)
    for distance in (400, 900):
        assert np.array_equal(*(judge.draw(path, [0], distance=distance).triangles for path in (original, back)))


def assert_tags_follow_the_torso_alike(mds, mdm, mdx):
    """Tags that legs and torso share blend in each format's own way, so with two frames they need only be near."""
    mesh, skeleton = mdm.read_bytes(), mdx.read_bytes()
    bones = skeletal_files.skeleton(mds.read_bytes())[0]
    shared_names = {bone["name"].split(b"\0")[0].decode() for bone in bones if 0 < bone["torso_weight"] < 1}
    strays = []
    for frames, torso_frame, yaw in torso_poses(mds):
        for torso in (None, torso_frame):
            game = judge.draw(mds, frames, torso_frame=torso, torso_yaw=yaw)
            wanted = np.array(
                [
                    skeletal_files.enemy_territory_tags(mesh, skeleton, f, f if torso is None else torso, yaw)
                    for f in frames
                ]
            )
            exact = np.array([torso is None or name not in shared_names for name in game.tag_names])
            assert_same_tags(game.tags[:, exact], wanted[:, exact])
            strays.append(judge.angles(game.tags[:, ~exact, 1:], wanted[:, ~exact, 1:]).max(-1))
    assert np.median(np.concatenate(strays[1::2]), axis=0).max(initial=0) < 5


@pytest.mark.parametrize("name", RTCW)
def test_mdm_tags_follow_the_torso_as_those_of_their_mds_do_in_the_game(name, tmp_path):
    assert_tags_follow_the_torso_alike(*files(name), *convert(files(name), "mdm", tmp_path))


@pytest.mark.parametrize("name", ENEMY_TERRITORY)
def test_the_game_draws_an_mds_made_from_an_mdm_as_the_mdm_is_posed(name, tmp_path):
    (mds,) = convert(files(name), "mds", tmp_path)
    frames = torso_poses(mds)[0][0]
    with posed(*files(name)) as original:
        wanted = np.concatenate([original.vertices(range(f, f + 1))[0] for f in frames])
    assert judge.distance(judge.draw(mds, frames).positions, wanted) < 0.001
    assert_tags_follow_the_torso_alike(mds, *files(name))


def test_tags_that_blend_differently_are_named():
    with posed(*files("soldier-et")) as model, model.convert("mds") as mds:
        (warning,) = mds.warnings
    assert warning.endswith('"tag_back", "tag_chest", "tag_bright", "tag_bleft", "tag_torso"')


def quaternions(angles):
    (cp, cy, cr), (sp, sy, sr) = (wave(np.moveaxis(angles, -1, 0) * np.pi / 65536) for wave in (np.cos, np.sin))
    w, x = cr * cp * cy + sr * sp * sy, sr * cp * cy - cr * sp * sy
    y, z = cr * sp * cy + sr * cp * sy, cr * cp * sy - sr * sp * cy
    return np.stack([w, x, y, z], -1)


def detours(path, bones):
    """For each step and bone, the degrees between the games' blend of the angles and the shortest way, half way."""
    angles = skeletal_files.skeleton(path.read_bytes())[1]["poses"][:, bones, :3].astype(float)
    before, after = quaternions(angles[:-1]), quaternions(angles[1:])
    played = quaternions(angles[:-1] + ((np.diff(angles, axis=0) + 32768) % 65536 - 32768) / 2)
    direct = before + after * np.sign((before * after).sum(-1, keepdims=True))
    cosines = np.abs((played * direct).sum(-1)) / np.linalg.norm(direct, axis=-1)
    return 2 * np.degrees(np.arccos(cosines.clip(max=1)))


def test_tags_that_became_mdm_tags_do_not_spin_between_frames(tmp_path):
    (mds,) = files("multi")
    mdx = convert([mds], "mdm", tmp_path)[1]
    names = skeletal_files.skeleton(mdx.read_bytes())[0]["name"]
    tags = np.flatnonzero(np.char.startswith(names, b"tag_"))
    source, made = detours(mds, tags), detours(mdx, tags)
    assert made[3491].max() <= source[3491].max()
    assert made.mean() < 1.05 * source.mean()
    assert (made - source).max() < 70  # Near a pole of the inverted angles, both sets of angles stray this far.


def with_the_root_last(data):
    """The bones of a one-bone statue, with a new root after the bone that moves its vertices."""
    frame = data[120:184] + bytes(12)
    bones = np.array([(b"child", 1, 0, 5, 0), (b"root", -1, 0, 0, 0)], skeletal_files.BONE).tobytes()
    changed = bytearray(data + frame + bones)
    struct.pack_into("<4i", changed, 84, 2, len(data), len(data) + len(frame), 1)
    struct.pack_into("<i", changed, 116, len(changed))
    return bytes(changed)


def test_an_mds_with_a_parent_after_its_child_becomes_an_mdx_with_parents_first(tmp_path):
    mds = tmp_path / "statue.mds"
    mds.write_bytes(with_the_root_last(skeletal_files.statue(skeletal_files.ball(4))))
    mdm, mdx = convert([mds], "mdm", tmp_path)
    bones, _, torso_parent = skeletal_files.skeleton(mdx.read_bytes())
    assert bones[["name", "parent"]].tolist() == [(b"root", -1), (b"child", 0)]
    assert torso_parent == 0
    with posed(mds) as before, posed(mdm, mdx) as after:
        assert np.array_equal(before.vertices()[0], after.vertices()[0])
