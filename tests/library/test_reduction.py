"""Levels of detail for MD3 and MDC, judged by those that OpenArena's artists made, and by the games."""

import functools
import itertools
import zipfile

import numpy as np
import pytest
from ffi.library import ModelError
from ffi.model import Model
from support import judge, meshes, odd_files
from support.copies import level, reduced
from support.game_files import tags_only_md3, write_archive
from support.meshes import open_edge_count, read_md3, write_md3
from support.places import BODY, HEAD, RIFLE, openarena
from support.skeletal_files import ball

# These are all the parts of players whose artists made levels with fewer triangles.
PARTS = [
    "angelyss/lower",
    "arachna/lower",
    "arachna/upper",
    *map("/".join, itertools.product(["gargoyle", "kyonshi", "merman", "sarge", "sergei"], ["head", "lower", "upper"])),
]


@functools.cache
def openarena_file(path):
    for name in sorted(openarena().glob("*.pk3"), reverse=True):
        with zipfile.ZipFile(name) as archive:
            if path in archive.namelist():
                return archive.read(path)
    raise FileNotFoundError(path)


def player_part(name):
    return openarena_file(f"models/players/{name}.md3")


@pytest.mark.parametrize("number", [1, 2])
@pytest.mark.parametrize("part", PARTS)
def test_at_the_artists_count_a_level_is_no_further_from_the_full_model_than_theirs(part, number):
    """With pytest's -s, this prints the figures that docs/levels-of-detail.md sums up."""
    full, theirs = read_md3(player_part(part)), read_md3(player_part(f"{part}_{number}"))
    ours = read_md3(reduced(player_part(part), len(theirs.triangles)))
    assert len(theirs.triangles) - 3 <= len(ours.triangles) <= len(theirs.triangles)
    # Some of the artists' levels have a few frames more or fewer at the end. Those before are in step.
    frame_count = min(len(full.positions), len(theirs.positions))
    frames = sorted({frame_count * (2 * k + number) // 9 for k in range(4)})
    our_errors, their_errors = (
        np.array([*meshes.distance(full, mesh, frames), meshes.texture_error(full, mesh, frames[0])])
        for mesh in (ours, theirs)
    )
    print(f"\n{part}_{number}", len(ours.triangles), "mean, worst, UV:", *our_errors.round(4), end=" ")
    print("artist:", *their_errors.round(4), end=" ")
    assert (our_errors <= their_errors).all()


def converted(data, *choices):
    with Model.read(data) as model, model.convert(*choices) as copy:
        return copy.write()


def drawn(data, folder):
    (folder / "drawn").write_bytes(data)
    return judge.draw(folder / "drawn")


def swinging(positions, frame_count=12):
    """Twists the points about the vertical, so far that an MDC needs several base frames."""
    angles = np.linspace(0, 1, frame_count)[:, None] * positions[:, 2] / 60
    x, y, z = positions.T
    return np.stack(
        [x * np.cos(angles) - y * np.sin(angles), x * np.sin(angles) + y * np.cos(angles), z + 0 * angles], -1
    )


def ball_in_three_surfaces():
    """The ball has a UV seam, and no two triangles of its last surface share a vertex."""
    positions, uvs, triangles = ball(20)
    heights = positions[triangles].mean(1) @ (0.3, 0, 1)
    surfaces = []
    for chosen in heights > 10, np.abs(heights) <= 10:
        used, corners = np.unique(triangles[chosen], return_inverse=True)
        surfaces.append((swinging(positions[used]), uvs[used], corners.reshape(-1, 3)))
    used = triangles[heights < -10].ravel()
    return write_md3(*surfaces, (swinging(positions[used]), uvs[used], np.arange(len(used)).reshape(-1, 3)))


@pytest.mark.parametrize("count", [500, 200, 60])
@pytest.mark.parametrize("choices", [("md3",), ("mdc", "", "standard"), ("mdc", "", "compact")], ids=" ".join)
def test_the_renderer_draws_every_seam_shut_in_every_frame(choices, count, tmp_path):
    shown = drawn(reduced(converted(ball_in_three_surfaces(), *choices), count), tmp_path)
    assert count - 2 <= len(shown.triangles) <= count
    assert [open_edge_count(frame, shown.triangles) for frame in shown.positions] == [0] * 12


def test_a_level_keeps_its_seams_shut_when_it_is_converted_to_mdc(tmp_path):
    shown = drawn(converted(level(ball_in_three_surfaces(), 2), "mdc"), tmp_path)
    assert [open_edge_count(frame, shown.triangles) for frame in shown.positions] == [0] * 12


def test_a_seam_that_rounding_has_parted_does_not_open_further():
    positions, uvs, triangles = ball(20)
    upper = positions[triangles].mean(1)[:, 2] > 0
    rounded = np.rint(positions * 64)[None] / 64
    mesh = read_md3(
        reduced(write_md3((rounded, uvs, triangles[upper]), (rounded + 1 / 64, uvs, triangles[~upper])), 80)
    )
    mesh.positions[0, np.unique(mesh.triangles[mesh.surfaces == 1])] -= 1 / 64
    assert len(mesh.triangles) <= 80
    assert open_edge_count(mesh.positions[0], mesh.triangles) == 0


@pytest.mark.parametrize("part", ["sarge/upper", "gargoyle/upper", "kyonshi/lower"])
def test_a_player_gains_no_open_edge(part):
    full, ours = read_md3(player_part(part)), read_md3(level(player_part(part), 2))
    for before, after in zip(full.positions[::9], ours.positions[::9], strict=True):
        assert open_edge_count(after, ours.triangles) <= open_edge_count(before, full.triangles)


def tracks(shown):
    """Returns each vertex with all that the renderer knows of it, in every frame."""
    per_frame = np.concatenate([shown.positions, shown.normals], -1).swapaxes(0, 1)
    return {frames.tobytes() + uv.tobytes() for frames, uv in zip(per_frame, shown.uvs, strict=True)}


@pytest.mark.parametrize("path", [HEAD, RIFLE], ids=["mdc", "md3"])
def test_a_level_has_the_same_frames_tags_and_names_and_only_vertices_of_the_full_model(path, tmp_path):
    data = level(path.read_bytes(), 2)
    full, ours = judge.draw(path), drawn(data, tmp_path)
    assert tracks(ours) < tracks(full)
    assert ours.tag_names == full.tag_names
    assert np.array_equal(ours.tags, full.tags)
    with Model.load(path) as before, Model.read(data) as after:
        assert (after.format, after.surface_names, after.shaders) == (
            before.format,
            before.surface_names,
            before.shaders,
        )
    assert level(path.read_bytes(), 2) == data


def test_each_level_has_its_usual_share_of_the_triangles():
    data = ball_in_three_surfaces()
    counts = [len(read_md3(level(data, number)).triangles) for number in (1, 2, 3)]
    assert np.divide(counts, len(read_md3(data).triangles)) == pytest.approx([0.7, 0.43, 0.25], abs=0.005)


def sheet(side, frame_count=1):
    """Returns a flat square of 64 units, with its texture laid evenly over it."""
    uvs = np.stack(np.meshgrid(*[np.linspace(0, 1, side + 1)] * 2), -1).reshape(-1, 2)
    first = (np.arange(side)[:, None] * (side + 1) + np.arange(side)).reshape(-1, 1)
    triangles = np.concatenate([first + np.array([0, 1, side + 1]), first + np.array([1, side + 2, side + 1])])
    return np.tile(np.pad(64 * uvs, ((0, 0), (0, 1))), (frame_count, 1, 1)), uvs, triangles


@pytest.mark.parametrize("frame", [0, 37, 199])
def test_a_bump_that_shows_in_one_frame_of_many_is_kept(frame):
    positions, uvs, triangles = sheet(16, 200)
    positions[frame, 100, 2] = 5
    data = write_md3((positions, uvs, triangles))
    assert meshes.distance(read_md3(data), read_md3(reduced(data, 40)), [frame]).worst < 0.01


def test_lips_that_part_in_one_frame_are_not_taken_for_a_seam():
    upper, uvs, triangles = sheet(8, 100)
    lower = upper * (1, -1, 1)
    lower[61, 4, 2] = 3
    data = write_md3((upper, uvs, triangles), (lower, uvs, triangles[:, ::-1]))
    assert meshes.distance(read_md3(data), read_md3(reduced(data, 30)), [61]).worst < 0.01


def test_a_texture_that_is_laid_unevenly_on_a_flat_sheet_does_not_smear():
    positions, uvs, triangles = sheet(16)
    bent = np.column_stack([np.interp(uvs[:, 0], [0, 0.25, 1], [0, 0.75, 1]), uvs[:, 1]])
    data = write_md3((positions, bent, triangles))
    assert meshes.texture_error(read_md3(data), read_md3(reduced(data, 12)), 0) < 1e-5


def test_no_triangle_is_dragged_across_a_uv_seam():
    mesh = read_md3(reduced(ball_in_three_surfaces(), 100))
    assert np.ptp(mesh.uvs[mesh.triangles, 0], axis=1).max() < 0.6


def test_each_side_of_a_sharp_edge_keeps_its_own_normal(tmp_path):
    (flat,), uvs, triangles = sheet(8)
    folded = np.column_stack([np.minimum(flat[:, 0], 32), flat[:, 1], np.maximum(flat[:, 0] - 32, 0)])
    used = triangles.ravel()
    upright = np.repeat(flat[triangles, 0].mean(1) > 32, 3)
    surface = folded[None, used], uvs[used], np.arange(len(used)).reshape(-1, 3)
    shown = drawn(reduced(write_md3(surface, normal_codes=64 * upright), 8), tmp_path)
    corners = shown.positions[0][shown.triangles]
    faces = np.abs(np.cross(corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0]))
    assert len(faces) <= 8
    assert judge.angle(shown.normals[0][shown.triangles], np.repeat(faces[:, None], 3, 1)) < 2


def test_a_box_is_too_small_to_reduce_and_stays_whole():
    corners = np.array([list(itertools.product((-8, 8), repeat=3))])
    quads = [(0, 1, 3, 2), (4, 6, 7, 5), (0, 4, 5, 1), (2, 3, 7, 6), (0, 2, 6, 4), (1, 5, 7, 3)]
    data = write_md3((corners, np.zeros((8, 2)), np.array(quads)[:, [0, 1, 2, 0, 2, 3]].reshape(-1, 3)))
    assert [level(data, number) for number in (1, 2, 3)] == [data] * 3


def test_a_model_with_only_tags_or_with_few_enough_triangles_keeps_its_bytes():
    tags = tags_only_md3(["tag_weapon"], 3)
    assert level(tags, 2) == tags
    assert reduced(HEAD.read_bytes(), 100_000) == HEAD.read_bytes()


@pytest.mark.parametrize("count", [0, 40])
@pytest.mark.parametrize("seed", range(4))
def test_a_tangle_of_triangles_comes_out_drawable_with_every_surface(seed, count, tmp_path):
    """Triangles picked at random give edges with many triangles, doubled ones, and some with a corner twice."""
    random = np.random.default_rng(seed)
    surfaces = [
        (random.integers(-2, 3, (seed + 1, size, 3)), np.zeros((size, 2)), random.integers(0, size, (2 * size, 3)))
        for size in (60, 12, 4, 1)
    ]
    data = reduced(write_md3(*surfaces), count)
    assert set(read_md3(data).surfaces) == {0, 1, 2, 3}
    assert len(drawn(data, tmp_path).triangles) == len(read_md3(data).triangles) < 2 * 77


@pytest.mark.parametrize("seed", range(6))
@pytest.mark.parametrize("file_format", ["md3", "mdc"])
def test_a_file_with_an_odd_layout_is_reduced_too(file_format, seed, tmp_path):
    data, _ = odd_files.odd_file(file_format, seed)
    assert 0 < len(drawn(level(data, 2), tmp_path).triangles) < len(drawn(data, tmp_path).triangles)


def test_a_format_or_a_level_that_the_games_lack_is_refused():
    with pytest.raises(ModelError, match="MDS has no files for levels of detail; only MD3 and MDC do"):
        level(BODY.read_bytes(), 1)
    for number in 0, 4:
        with pytest.raises(ModelError, match=f"there is no level of detail {number}; the games read levels 1 to 3"):
            level(RIFLE.read_bytes(), number)


def test_a_model_that_would_take_minutes_is_refused():
    with pytest.raises(ModelError, match="132098 triangles, and the limit for making a level of detail is 131072"):
        level(write_md3(sheet(257)), 1)


def test_openarena_draws_each_level_of_a_player_closer_to_the_full_model_than_the_artists(tmp_path):
    parts = ["sarge/head", "sarge/upper", "sarge/lower"]
    files = {f"models/players/{part}_{n}.md3": level(player_part(part), n) for part in parts for n in (1, 2)}
    write_archive(tmp_path / "zz_levels.pk3", files)
    view = "cg_thirdperson 1; cg_thirdpersonangle 160; cg_thirdpersonrange 80; cg_animspeed 0; wait 200"
    commands = f"{view}; r_lodscale 20; shot; r_lodbias 1; shot; r_lodbias 2; shot; r_lodbias 0; shot"
    changes = {}
    for name, mods in ("ours", [tmp_path / "zz_levels.pk3"]), ("theirs", []):
        played = judge.play("openarena", tmp_path / name, commands, mods, model="sarge", headmodel="sarge")
        assert not played.error
        full, *others = map(judge.silhouette, played.pictures)
        changes[name] = [1 - full.overlap(other) for other in others]
    first, second, full_again = changes["ours"]
    assert full_again < first < second
    assert first < changes["theirs"][0]
    assert second < changes["theirs"][1]
