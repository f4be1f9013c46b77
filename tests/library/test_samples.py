"""The sample soldier: his files are what the generator writes, and he stands, walks and turns in the real renderer."""

import subprocess
import sys

import numpy as np
import pytest
from ffi.model import Model
from support import judge
from support.places import BODY, HEAD, RIFLE, ROOT, SAMPLES

ET = SAMPLES / "etmain"
DRAWN = [BODY, HEAD, RIFLE, BODY.parent / "acc/helmet.md3", BODY.parent / "acc/backpack.md3"]
WALK = range(20, 40)
GROUND = -24


def game_files(folder):
    return {path.relative_to(folder): path.read_bytes() for path in folder.glob("*main/**/*") if path.is_file()}


def et_body(animation):
    body = Model.load(ET / "models/players/soldier/body.mdm")
    body.set_skeleton(Model.load(ET / "animations/soldier" / animation))
    return body


def tag(model, name):
    return model.tags()[:, model.tag_names.index(name)]


def test_the_generator_writes_the_committed_files(tmp_path):
    subprocess.run([sys.executable, "-m", "sample_models.generator", tmp_path], cwd=ROOT, check=True)
    written, committed = game_files(tmp_path), game_files(SAMPLES)
    assert written.keys() == committed.keys()
    assert [path for path in written if written[path] != committed[path]] == []


@pytest.mark.parametrize("suffix", ["md3", "mdc", "mds", "mdm", "mdx", "tag"])
def test_samples_load_without_warnings_and_rewrite_to_the_same_bytes(suffix):
    paths = sorted(SAMPLES.rglob(f"*.{suffix}"))
    assert paths
    for path in paths:
        model = Model.load(path)
        assert model.warnings == []
        assert model.write() == path.read_bytes()


@pytest.mark.parametrize("path", DRAWN, ids=lambda path: path.name)
def test_the_renderer_draws_what_the_library_reads(path):
    game, model = judge.draw(path), Model.load(path)
    assert judge.axis_error(model.vertices()[0], game.positions) < 0.001
    assert list(game.tag_names) == model.tag_names
    assert judge.axis_error(model.tags(), game.tags) < 0.001


@pytest.mark.parametrize("path", DRAWN, ids=lambda path: path.name)
def test_triangles_face_outward(path):
    model = Model.load(path)
    positions, first = model.vertices(range(1))[0][0], 0
    for surface in range(len(model.surface_names)):
        own = positions[first : first + len(model.uvs(surface))]
        first += len(own)
        clockwise_volumes = -np.linalg.det((own - own.mean(axis=0))[model.triangles(surface)])
        assert clockwise_volumes.sum() > 0, model.surface_names[surface]


def test_the_enemy_territory_body_moves_like_the_rtcw_one():
    mdm, mds = et_body("body.mdx"), Model.load(BODY)
    assert judge.axis_error(mdm.vertices()[0], mds.vertices()[0]) < 0.001
    assert judge.axis_error(mdm.tags(), mds.tags()) < 0.002


def test_he_waves_above_his_head():
    body = et_body("wave.mdx")
    hand = tag(body, "tag_weapon2")[:, 0]
    assert (hand[:, 2] > tag(body, "tag_head")[:, 0, 2]).all()
    assert np.ptp(hand[:, 1]) > 5


def test_his_left_hand_stays_on_the_rifle():
    body = Model.load(BODY)
    rifle, hand = tag(body, "tag_weapon"), tag(body, "tag_weapon2")
    held = np.einsum("fij,fj->fi", rifle[:, 1:], hand[:, 0] - rifle[:, 0])
    assert np.ptp(held, axis=0).max() < 0.01
    assert np.linalg.norm(Model.load(RIFLE).vertices()[0][0] - held[0], axis=1).min() < 1


def test_he_keeps_a_foot_on_the_ground_and_it_does_not_slide():
    body = Model.load(BODY)
    assert np.abs(body.vertices()[0][..., 2].min(axis=1) - GROUND).max() < 0.3
    fps, speed = map(int, (BODY.parent / "wolfanim.cfg").read_text().partition("walk")[2].split()[3:5])
    flat_footed = tag(body, "tag_footleft")[WALK[2:7], 0]
    assert np.abs(np.diff(flat_footed, axis=0) - [-speed / fps, 0, 0]).max() < 0.01


def test_the_game_turns_his_torso_and_leaves_his_feet():
    straight, turned = judge.draw(BODY, [0]), judge.draw(BODY, [0], torso_yaw=0.5)
    moved = np.linalg.norm(turned.tags[0, :, 0] - straight.tags[0, :, 0], axis=1)
    moved = dict(zip(straight.tag_names, moved, strict=True))
    assert moved["tag_weapon"] > 3
    assert moved["tag_footleft"] == moved["tag_footright"] == 0


def test_the_game_draws_fewer_triangles_of_the_same_shape_far_away():
    near, far = judge.draw(BODY, [0]), judge.draw(BODY, [0], distance=2000)
    assert 0.3 < len(far.triangles) / len(near.triangles) < 0.7
    assert judge.axis_error(np.ptp(far.positions, axis=1), np.ptp(near.positions, axis=1)) < 1.5
