"""Collapse maps made by the library, judged by the stock ones and by the game's renderer."""

import subprocess
from collections import Counter

import numpy as np
import pytest
from ffi.library import ModelError
from ffi.model import Model
from support import judge, skeletal_files
from support.bodies import ENEMY_TERRITORY, RTCW, files, posed
from support.places import ROOT
from support.skeletal_files import ball, statue

TOOL = "build/tests/rebuild-lod"
CHARACTERS = RTCW + ENEMY_TERRITORY


@pytest.fixture
def rebuild(tmp_path):
    """Takes an MDS's bytes, and gives a file with that model and new maps."""
    subprocess.run(["make", "-s", TOOL], cwd=ROOT, check=True)

    def run(data):
        (tmp_path / "stored.mds").write_bytes(data)
        subprocess.run([ROOT / TOOL, "stored.mds", "rebuilt.mds"], cwd=tmp_path, check=True)
        return tmp_path / "rebuilt.mds"

    return run


def as_mds(name):
    with posed(*files(name)) as model, model.convert("mds") as mds:
        return mds.write()


def poses(data):
    """Returns three frames. The library looks at only the first of them."""
    with Model.read(data) as model:
        frames = [model.frame_count * share // 11 for share in (0, 3, 7)]
        return np.concatenate([model.vertices(range(f, f + 1))[0] for f in frames]).astype(float)


def distances(points, triangles):
    """Returns the distance from each point to the nearest of the (count, 3, 3) triangles."""
    normals = np.cross(triangles[:, 1] - triangles[:, 0], triangles[:, 2] - triangles[:, 0])
    areas = np.linalg.norm(normals, axis=-1)
    to_edge, above = np.inf, areas > 1e-9
    for k in range(3):
        edges, offsets = triangles[:, (k + 1) % 3] - triangles[:, k], points[:, None] - triangles[:, k]
        along = np.clip((offsets * edges).sum(-1) / np.maximum((edges**2).sum(-1), 1e-20), 0, 1)
        to_edge = np.minimum(to_edge, np.linalg.norm(offsets - along[..., None] * edges, axis=-1))
        above = above & ((np.cross(edges, offsets) * normals).sum(-1) >= 0)
    return np.where(above, np.abs((offsets * normals).sum(-1)) / np.maximum(areas, 1e-20), to_edge).min(1)


def errors_at_half(data):
    """Returns each surface's largest and root-mean-square distance from its vertices to its reduced self."""
    errors, frames = [], poses(data)
    for surface in skeletal_files.surfaces(data):
        triangles = surface.reduced(len(surface.collapse_map) // 2)
        found = np.array([distances(points, points[triangles]) for points in frames[:, surface.vertices]])
        errors.append((found.max(), np.sqrt((found**2).mean())))
    return np.array(errors)


def corners(positions, triangles):
    return [tuple(map(tuple, triangle)) for triangle in np.round(positions, 3)[triangles].tolist()]


def open_edges(positions, triangles):
    """Edges are matched by position, so that a seam which is shut does not count."""
    edges = Counter((t[k], t[k - 1]) for t in corners(positions, triangles) for k in range(3))
    return edges - Counter({(b, a): count for (a, b), count in edges.items()})


@pytest.mark.parametrize("name", ["director", "doc", "multi", "soldier-et"])
def test_at_half_the_vertices_no_surface_is_worse_than_with_its_stock_map(name, rebuild):
    stock = as_mds(name)
    assert (errors_at_half(rebuild(stock).read_bytes()) <= errors_at_half(stock)).all()


def assert_shut_at_every_count(data):
    positions = poses(data)[1]
    for surface in skeletal_files.surfaces(data):
        count, points = len(surface.collapse_map), positions[surface.vertices]
        assert (surface.collapse_map[1:] < np.arange(1, count)).all()
        borders = open_edges(points, surface.triangles)
        for drawn in range(surface.min_lod, count, 1 + count // 300):
            assert open_edges(points, surface.reduced(drawn)) == borders


@pytest.mark.parametrize("name", CHARACTERS)
def test_seams_and_borders_are_shut_at_every_count_that_the_game_draws(name, rebuild):
    assert_shut_at_every_count(rebuild(as_mds(name)).read_bytes())


@pytest.mark.parametrize("name", CHARACTERS)
def test_the_game_draws_the_same_mesh_near_and_fewer_vertices_without_cracks_far(name, rebuild, tmp_path):
    path = rebuild(as_mds(name))
    before, after = (judge.draw(file, [7]) for file in (tmp_path / "stored.mds", path))
    assert np.array_equal(before.positions[0][before.triangles], after.positions[0][after.triangles])
    assert np.array_equal(before.normals[0][before.triangles], after.normals[0][after.triangles])
    assert np.array_equal(before.uvs[before.triangles], after.uvs[after.triangles])

    data = bytearray(path.read_bytes())
    data[76:80] = bytes(4)  # A bias of -1 turns reduction off.
    path.write_bytes(data)
    borders, counts = open_edges(after.positions[0], after.triangles), []
    for distance in (50, 330, 400, 470, 550, 700, 3000):
        far = judge.draw(path, [7], distance=distance)
        assert open_edges(far.positions[0], far.triangles) == borders
        counts.append(len(far.uvs))
    assert counts == sorted(counts, reverse=True)
    assert counts[0] == len(after.uvs)
    assert counts[-1] == sum(surface.min_lod for surface in skeletal_files.surfaces(data)) < 0.75 * counts[0]


def test_no_triangle_is_dragged_across_a_uv_seam(rebuild):
    path = rebuild(statue(ball(24)))
    (surface,) = skeletal_files.surfaces(path.read_bytes())
    with Model.load(path) as model:
        uvs = model.uvs(0)
    assert surface.min_lod < len(uvs) / 3
    for drawn in range(surface.min_lod, len(uvs), 5):
        assert np.ptp(uvs[surface.reduced(drawn), 0], axis=1).max() < 0.6


def test_a_flat_shaded_mesh_is_reduced_although_no_two_triangles_share_a_vertex(rebuild):
    positions, uvs, triangles = ball(12)
    apart = positions[triangles.ravel()], uvs[triangles.ravel()], np.arange(triangles.size).reshape(-1, 3)
    data = rebuild(statue(apart)).read_bytes()
    assert skeletal_files.surfaces(data)[0].min_lod < triangles.size / 2
    assert_shut_at_every_count(data)


def test_a_thin_part_does_not_vanish(rebuild):
    positions, uvs, triangles = ball(12)
    needle = positions * (0.01, 0.01, 1), 0 * uvs, triangles
    data = rebuild(statue(needle)).read_bytes()
    (surface,) = skeletal_files.surfaces(data)
    left = poses(data)[0][surface.reduced(surface.min_lod)]
    assert abs(np.linalg.det(left).sum()) > 0.1
    assert np.ptp(left[..., 2]) > 50


def test_a_vertex_that_another_surface_touches_stays(rebuild):
    positions, uvs, triangles = ball(24)
    touched = positions[np.arange(105, 505, 100)]
    fin = np.vstack([touched, [(0, 0, 60)]]), np.zeros((5, 2)), [(0, 1, 4), (2, 3, 4)]
    data = rebuild(statue((positions, uvs, triangles), fin)).read_bytes()
    kept = poses(data)[0][: skeletal_files.surfaces(data)[0].min_lod]
    assert np.linalg.norm(kept[:, None] - touched, axis=-1).min(0).max() < 1e-4


def test_a_surface_too_large_for_the_games_work_array_is_never_reduced(rebuild):
    (surface,) = skeletal_files.surfaces(rebuild(statue(ball(80))).read_bytes())
    assert surface.min_lod == len(surface.collapse_map) > 6000


def split(data):
    with Model.read(data) as whole, whole.convert("mds", "rtcw-mp") as pieces:
        assert any("was split into" in warning for warning in pieces.warnings)
        return pieces.write()


def test_the_pieces_of_a_split_surface_fit_the_engine_and_are_reduced_without_parting():
    data = split(statue(ball(60)))
    pieces = skeletal_files.surfaces(data)
    assert all(len(piece.collapse_map) <= 1025 and piece.references == [0] for piece in pieces)
    assert sum(piece.min_lod for piece in pieces) < 61 * 61 / 2
    assert_shut_at_every_count(data)


def test_the_game_draws_a_split_surface_shut_at_any_distance(tmp_path):
    positions, _, triangles = mesh = ball(60)
    path = tmp_path / "split.mds"
    path.write_bytes(split(statue(mesh)))
    near = judge.draw(path)
    assert sorted(corners(near.positions[0], near.triangles)) == sorted(corners(positions.astype("f4"), triangles))
    for distance in (300, 500, 1000, 4000):
        far = judge.draw(path, distance=distance)
        assert len(far.uvs) < len(near.uvs)
        assert not open_edges(far.positions[0], far.triangles)


def test_splitting_does_not_turn_reduction_on():
    pieces = skeletal_files.surfaces(split(statue(ball(8), ball(40), min_lod=10_000)))
    assert len(pieces) > 2
    assert all(piece.min_lod >= len(piece.collapse_map) for piece in pieces)


def test_an_mdm_that_must_be_split_asks_for_its_mdx():
    with Model.read(statue(ball(40))) as mds, mds.convert("mdm") as mdm:
        data = mdm.write()
    with Model.read(data) as bare, pytest.raises(ModelError, match=r'surface "statue" must be split.*name the MDX'):
        bare.convert("mdm", "et")
