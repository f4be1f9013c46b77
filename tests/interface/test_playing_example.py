"""The second example of docs/c-api.md, against poses that the real renderer draws."""

import numpy as np
import pytest
from ffi.poser import Poser
from judge.renderer import Pose, draw_poses
from support import header, judge
from support.bodies import posed
from support.command import MDM
from support.places import BODY, BUILD, HEAD, SAMPLES
from support.programs import build_example, run


@pytest.fixture(scope="module")
def play(tmp_path_factory):
    flags = [f"-I{header.HEADER.parent}", f"-L{BUILD}", "-lwolfmodel", f"-Wl,-rpath,{BUILD}"]
    program = build_example(tmp_path_factory.mktemp("example"), *flags, name="play")

    def points_by_role(*arguments):
        parts = {}
        for kind, *words in map(str.split, run(program, *arguments).splitlines()):
            if kind == "g":
                points = parts.setdefault(words[0], [])
                assert words[1].endswith(".tga")
            else:
                points.append(words)
        return {role: np.array(points, float) for role, points in parts.items()}

    return points_by_role


# The walk is frames 20 to 39, at 20 a second, and loops.
@pytest.mark.parametrize(("seconds", "frames"), [("0.33", (26, 27, 0.4)), ("1.975", (39, 20, 0.5))])
def test_the_body_is_between_two_frames_and_the_head_is_on_its_tag(play, seconds, frames):
    parts = play(SAMPLES / "main", "models/players/soldier", "walk", seconds)
    body = draw_poses(BODY, [Pose(frames, frames)])
    assert judge.axis_error(parts["body"], body.positions[0]) < 0.01
    origin, *axes = body.tags[0, list(body.tag_names).index("tag_head")]
    assert judge.axis_error(parts["head"], judge.draw(HEAD, [0]).positions[0] @ axes + origin) < 0.01


def test_an_enemy_territory_clip_comes_from_its_own_mdx(play):
    """RTCW's renderer cannot judge this. The poser's own tests compare it with Enemy Territory's."""
    parts = play(SAMPLES / "etmain", "characters/soldier.char", "wave", "0.5")
    with posed(MDM, SAMPLES / "etmain/animations/soldier/wave.mdx") as waving, Poser(waving) as poser:
        poser.set_frames(6, 7, 0)
        assert judge.axis_error(parts["body"], poser.vertices()[0]) < 1e-4
