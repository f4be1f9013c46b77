"""Poses between frames, in two halves and from afar, judged by RTCW's renderer and by what Enemy Territory's drew."""

import hashlib
import math
import struct

import numpy as np
import pytest
from ffi.library import ModelError
from ffi.model import Model
from ffi.poser import LEGS, TORSO, Poser
from judge.renderer import Pose, draw_poses
from support import judge
from support.places import BODY, HEAD, RIFLE, SAMPLES, corpus, corpus_models, shared

MDM = SAMPLES / "etmain/models/players/soldier/body.mdm"
MDX_FOLDER = SAMPLES / "etmain/animations/soldier"
ET_UNITS = 0.001
ET_DEGREES = 0.001


def random_poses(frame_count, count):
    random = np.random.default_rng(frame_count)

    def half():
        old, new = random.integers(frame_count, size=2).tolist()
        return old, new, random.choice([0, random.random()], p=[0.25, 0.75])

    return [Pose(half(), half(), *random.uniform(-1, 1, 3)) for _ in range(count)]


def take(poser, pose):
    for halves, (old, new, share_of_old) in ((LEGS, pose.legs), (TORSO, pose.torso)):
        poser.set_frames(old, new, 1 - share_of_old, halves)
    poser.set_torso_angles(*map(math.degrees, (pose.pitch, pose.yaw, pose.roll)))


def drawn_triangles(poser):
    """Numbers the vertices as a renderer does, through those that are kept."""
    surfaces = range(len(poser.model.surface_names))
    firsts = np.cumsum([0, *map(poser.vertex_count, surfaces)])
    return np.concatenate([poser.triangles(surface) + firsts[surface] for surface in surfaces])


def assert_posed_as_by_the_renderer(path, count):
    with Model.load(path) as model, Poser(model) as poser:
        poses = random_poses(model.frame_count, count)
        drawn = draw_poses(path, poses)
        for number, pose in enumerate(poses):
            take(poser, pose)
            positions, normals = poser.vertices()
            assert judge.distance(positions, drawn.positions[number]) < 0.005, pose
            assert judge.angle(normals, drawn.normals[number]) < 0.5, pose
            units, degrees = judge.tag_errors(poser.tags(), drawn.tags[number])
            assert units < 0.005, pose
            assert degrees < 0.02, pose


@pytest.mark.parametrize("path", [BODY, HEAD, RIFLE], ids=lambda path: path.suffix)
def test_a_sample_is_posed_as_the_renderer_poses_it(path):
    assert_posed_as_by_the_renderer(path, 30)


def test_real_bodies_are_posed_as_the_renderer_poses_them():
    bodies = [path for path in corpus_models(".mds") if "odd" not in path.parts]
    assert bodies
    for path in bodies:
        assert_posed_as_by_the_renderer(path, 8)


@pytest.mark.parametrize("distance", [50, 260, 333, 500, 900, 5000])
def test_a_far_body_has_the_renderers_triangles(distance):
    data = BODY.read_bytes()
    (first_frame,) = struct.unpack_from("<i", data, 88)
    (middle,) = struct.unpack_from("<f", data, first_frame + 24)
    with Model.load(BODY) as model, Poser(model, "rtcw-sp") as poser:
        poser.set_distance(distance + middle)
        assert np.array_equal(drawn_triangles(poser), judge.draw(BODY, [0], distance=distance).triangles)


def test_a_far_md3_is_the_level_that_the_renderer_draws(tmp_path):
    with Model.load(RIFLE) as model, Poser(model, "rtcw-sp") as poser:
        levels = [model, model.level_of_detail(1), model.level_of_detail(2)]
        for level, ending in zip(levels, ("", "_1", "_2"), strict=True):
            level.save(tmp_path / f"rifle.md3{ending}")
        seen = set()
        for distance in (20, 150, 250, 400, 600, 3000):
            poser.set_distance(distance)
            drawn = judge.draw(tmp_path / "rifle.md3", [0], distance=distance)
            assert drawn.positions.shape[1] == levels[poser.level(3)].vertex_count
            seen.add(poser.level(3))
        assert seen == {0, 1, 2}


def recorded_files(name):
    if name == "sample":
        return MDM, sorted(MDX_FOLDER.glob("*.mdx"))
    game = corpus("et/etmain")
    return game / "models/players/temperate/allied/soldier/body.mdm", sorted(game.glob("animations/human/base/*.mdx"))


@pytest.mark.parametrize("name", ["sample", "stock"])
def test_every_kind_of_pose_is_what_enemy_territory_drew(name):
    """The body keeps one skeleton throughout, so the other files' frames and bone lengths come in as an MDX."""
    recorded = np.load(shared("cases/et-engine/et_engine.npz"))
    mdm, skeletons = recorded_files(name)
    body = Model.load(mdm)
    body.set_skeleton(Model.load(skeletons[0]))
    kinds = set()
    with Poser(body, "etlegacy") as poser:
        for path in skeletons:
            key = f"{name}.{path.stem}"
            assert hashlib.sha256(path.read_bytes()).hexdigest() == recorded[f"{key}.mdx_sha256"]
            mdx = Model.load(path)
            for number, (kind, row) in enumerate(zip(recorded[f"{key}.kind"], recorded[f"{key}.pose"], strict=True)):
                frame, old, torso, old_torso = row[:4].astype(int).tolist()
                poser.set_frames(old, frame, 1 - row[4], LEGS, mdx)
                poser.set_frames(old_torso, torso, 1 - row[5], TORSO, mdx)
                poser.set_torso_angles(*row[6:])
                positions, normals = poser.vertices()
                assert judge.distance(positions, recorded[f"{key}.positions"][number]) < ET_UNITS, (key, kind)
                assert judge.angle(normals, recorded[f"{key}.normals"][number]) < ET_DEGREES, (key, kind)
                units, degrees = judge.tag_errors(poser.tags(), recorded[f"{key}.tags"][number])
                assert units < ET_UNITS, (key, kind)
                assert degrees < ET_DEGREES, (key, kind)
                kinds.update(kind.split("+"))
        assert kinds == {"plain", "split", "lerp", "turned"}

        poser.set_distance(1e6)
        counts = [poser.vertex_count(surface) for surface in range(len(body.surface_names))]
        assert counts == list(recorded[f"{name}.min_lod_surface_vertices"])
        assert np.array_equal(drawn_triangles(poser), recorded[f"{name}.min_lod_triangles"])


def test_an_unblended_frame_has_the_bones_of_that_frame():
    with Model.load(BODY) as model, Poser(model) as poser:
        poser.set_frames(3, 9, 1)
        assert judge.axis_error(poser.bones(), model.bones(range(9, 10))[0]) < 1e-4


@pytest.mark.parametrize(
    ("mistake", "words"),
    [
        (lambda poser: poser.set_frames(0, 99999, 0.5), "there is no frame 99999"),
        (lambda poser: poser.set_frames(0, 1, math.nan), "from 0 to 1"),
        (lambda poser: poser.set_frames(0, 1, 0.5, halves=4), "neither the legs"),
        (lambda poser: poser.set_frames(0, 1, 0.5, mdx=Model.load(MDX_FOLDER / "wave.mdx")), "only an MDM"),
        (lambda poser: poser.set_torso_angles(math.inf, 0), "finite"),
        (lambda poser: poser.set_distance(-1), "0 or more"),
        (lambda poser: poser.set_distance(100, 180), "between 0 and 180"),
    ],
)
def test_a_mistake_is_refused_and_changes_nothing(mistake, words):
    with Model.load(BODY) as model, Poser(model) as poser:
        before = poser.vertices()[0]
        with pytest.raises(ModelError, match=words):
            mistake(poser)
        assert np.array_equal(poser.vertices()[0], before)


def test_an_mdm_needs_its_skeleton():
    with Model.load(MDM) as model, pytest.raises(ModelError, match="name the MDX"):
        Poser(model)
