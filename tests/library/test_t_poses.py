"""The T pose is the same for a whole family of skeletons, and a rest pose comes out of any skeleton."""

import numpy as np
import pytest
from ffi import rig
from ffi.editing import Import
from ffi.library import ModelError
from ffi.model import Model
from support import bodies
from support.places import BODY, corpus
from support.skeletal_files import skeleton


def rotations(model):
    """Those of the editor's bones, by name without a Biped's prefix."""
    with Import(model, False, "T_POSE") as source:
        found = zip(rig.bones_of(model), rig.rests_and_lengths(source)[0], strict=True)
        return {bone.name.partition(" ")[2] or bone.name: rest[1:] for bone, rest in found if not bone.is_control}


def assert_alike(one, other):
    assert len(one.keys() & other.keys()) >= len(one) - 1
    assert all(np.allclose(one[name], other[name], atol=1e-3) for name in one.keys() & other.keys())


def test_every_real_character_and_animation_has_the_same_t_pose():
    with bodies.posed(*bodies.files("soldier-et")) as model:
        wanted = rotations(model)
    for path in [*corpus("rtcw").rglob("*.mds"), *corpus("et").rglob("*.mdx")]:
        with Model.load(path) as model:
            assert_alike(rotations(model), wanted)


@pytest.mark.parametrize("frame", [0, 10, 27])
def test_the_t_pose_does_not_depend_on_the_frames(frame):
    with Model.load(BODY) as whole, whole.convert("mds", frames=[frame]) as still:
        upper = {name: axes for name, axes in rotations(still).items() if not name.endswith(("foot", "toe"))}
        assert_alike(upper, rotations(whole))


@pytest.mark.parametrize("seed", range(12))
def test_a_twisted_skeleton_gets_a_usable_pose_or_a_sentence(seed):
    chance = np.random.default_rng(seed)
    data = bytearray(BODY.read_bytes())
    bones, frames, _ = skeleton(data)
    bones["distance"][chance.integers(len(bones), size=seed)] = chance.choice([0, -3, 1e6], seed)
    frames["poses"][:, chance.integers(len(bones), size=3 * seed)] = chance.integers(-32768, 32768, 6)
    with Model.read(bytes(data)) as model:
        for rest in ("BIND", "T_POSE"):
            try:
                source = Import(model, False, rest)
            except ModelError as error:
                assert (rest, "two arms and two legs" in str(error)) == ("T_POSE", True)
                continue
            with source, Import(model, False, source.pose()) as restored:
                assert np.array_equal(restored.mesh(0).positions, source.mesh(0).positions)


def test_a_rest_pose_that_is_scaled_or_short_is_refused():
    with Model.load(BODY) as model, Import(model, False, "BIND") as source:
        with pytest.raises(ModelError, match="scaled"):
            Import(model, False, 2 * source.pose())
        with pytest.raises(ModelError, match="rest pose has 3"):
            Import(model, False, source.pose()[:3])
