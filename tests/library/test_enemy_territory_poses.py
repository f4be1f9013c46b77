"""MDM and MDX, judged by poses that Enemy Territory's own renderer computed.

The game takes the directions of bones from a table of sines, and the library from exact trigonometry. That moves a
vertex or a tag by up to 0.063 units over all frames of the stock files, and by up to 0.051 in the recorded poses.
"""

import hashlib

import numpy as np
import pytest
from ffi.model import Model
from support import judge
from support.places import SAMPLES, corpus, shared

UNITS = 0.051
DEGREES = 0.001


@pytest.fixture
def recorded():
    with np.load(shared("cases/et-engine/et_engine.npz")) as arrays:
        yield arrays


def files_of(name):
    """Returns the MDM, and the MDX files that move it."""
    if name == "sample":
        return SAMPLES / "etmain/models/players/soldier/body.mdm", SAMPLES.glob("etmain/animations/soldier/*.mdx")
    game = corpus("et/etmain")
    return game / "models/players/temperate/allied/soldier/body.mdm", game.glob("animations/human/base/*.mdx")


def load_as_recorded(path, digest):
    assert hashlib.sha256(path.read_bytes()).hexdigest() == digest, f"{path} is not the file that the game drew"
    return Model.load(path)


@pytest.mark.parametrize(("name", "mdx_count"), [("sample", 2), ("stock", 10)])
def test_positions_normals_and_tags_are_where_the_game_puts_them(recorded, name, mdx_count):
    mdm, skeletons = files_of(name)
    body = load_as_recorded(mdm, recorded[f"{name}.mdm_sha256"])
    assert body.tag_names == list(recorded[f"{name}.tag_names"])
    judged = set()
    for mdx in skeletons:
        key = f"{name}.{mdx.stem}"
        body.set_skeleton(load_as_recorded(mdx, recorded[f"{key}.mdx_sha256"]))
        for pose in np.flatnonzero(recorded[f"{key}.kind"] == "plain"):
            frame = int(recorded[f"{key}.pose"][pose, 0])
            where = f"{mdx.name}, frame {frame}"
            positions, normals = body.vertices(range(frame, frame + 1))
            assert judge.distance(positions[0], recorded[f"{key}.positions"][pose]) <= UNITS, where
            assert judge.angle(normals[0], recorded[f"{key}.normals"][pose]) <= DEGREES, where

            tags = body.tags(range(frame, frame + 1))[0]
            games_tags = recorded[f"{key}.tags"][pose]
            assert judge.distance(tags[:, 0], games_tags[:, 0]) <= UNITS, where
            assert judge.angle(tags[:, 1:], games_tags[:, 1:]) <= DEGREES, where
            judged.add(mdx)
    assert len(judged) == mdx_count


@pytest.mark.parametrize("name", ["sample", "stock"])
def test_the_mesh_is_the_one_that_the_game_draws(recorded, name):
    mdm, _ = files_of(name)
    body = load_as_recorded(mdm, recorded[f"{name}.mdm_sha256"])
    surfaces = range(len(body.surface_names))
    uvs = [body.uvs(surface) for surface in surfaces]
    assert list(map(len, uvs)) == list(recorded[f"{name}.surface_vertices"])
    assert np.array_equal(np.concatenate(uvs), recorded[f"{name}.uvs"])

    first_vertices = np.cumsum([0, *map(len, uvs)])
    triangles = [body.triangles(surface) + first_vertices[surface] for surface in surfaces]
    assert np.array_equal(np.concatenate(triangles), recorded[f"{name}.triangles"])
