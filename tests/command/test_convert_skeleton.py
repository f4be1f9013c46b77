"""convert --skeleton: a body on another skeleton, judged by the game's renderer."""

import numpy as np
import pytest
from support import judge
from support.command import MDM, MDX, differences, wolfmodel
from support.places import BODY, RIFLE, corpus

ET_SOLDIER = "et/etmain/models/players/temperate/allied/soldier/body.mdm"


def drawn_with(mdm, mdx, folder, frames):
    """The renderer reads no MDM, so it gets the same data as an MDS."""
    wolfmodel("convert", mdm, folder / "drawn.mds", "--mdx", mdx, "--frames", frames)
    return judge.draw(folder / "drawn.mds")


def edge_lengths(drawn):
    corners = drawn.positions[:, drawn.triangles]
    return np.linalg.norm(corners - np.roll(corners, 1, axis=2), axis=3)


def test_a_body_on_its_own_skeleton_stays_as_it_is(tmp_path):
    wolfmodel("convert", MDM, tmp_path / "body.mdm", "--skeleton", MDX)
    assert [path.name for path in tmp_path.iterdir()] == ["body.mdm"]
    assert max(differences(MDM, tmp_path / "body.mdm", "--mdx", MDX).values()) < 0.001


def test_a_body_takes_the_size_of_the_skeleton(tmp_path):
    wolfmodel("convert", BODY, tmp_path / "giant.mds", "--scale", 1.5)
    done = wolfmodel("convert", tmp_path / "giant.mds", tmp_path / "body.mdm", "--skeleton", MDX)
    assert not done.stderr and "mdx" not in done.stdout
    fitted, stock = (drawn_with(mdm, MDX, tmp_path, "20:30") for mdm in (tmp_path / "body.mdm", MDM))
    assert judge.distance(fitted.positions, stock.positions) < 0.1
    assert judge.angle(fitted.normals, stock.normals) < 1
    order = [fitted.tag_names.index(name) for name in stock.tag_names]
    units, degrees = judge.tag_errors(fitted.tags[:, order], stock.tags)
    assert units < 0.1 and degrees < 1


@pytest.mark.parametrize("name", ["multi", "director"])
def test_an_rtcw_body_plays_the_stock_animations_of_enemy_territory(tmp_path, name):
    body = corpus(f"rtcw/main/models/players/{name}/body.mds")
    mdx = corpus("et/etmain/animations/human/base/swim.mdx")
    arguments = ("--skeleton", "animations/human/base/body.mdx", "--game", corpus("et/etmain"))
    wolfmodel("convert", body, tmp_path / "body.mdm", *arguments)
    wolfmodel("check", tmp_path / "body.mdm", "--mdx", mdx, "--engine", "et")
    fitted, stock = (drawn_with(mdm, mdx, tmp_path, "0:40") for mdm in (tmp_path / "body.mdm", corpus(ET_SOLDIER)))
    for side in (np.min, np.max):
        assert judge.axis_error(side(fitted.positions, axis=1), side(stock.positions, axis=1)) < 7
    stretch = edge_lengths(fitted).mean(axis=0) / edge_lengths(judge.draw(body, range(0, 900, 30))).mean(axis=0).clip(
        0.01
    )
    assert np.percentile(stretch, 2) > 0.5 and np.percentile(stretch, 98) < 1.6
    for tag in ("tag_head", "tag_weapon"):
        units, degrees = judge.tag_errors(*(each.tags[:, each.tag_names.index(tag)] for each in (fitted, stock)))
        assert units < 1.5 and degrees < 15


@pytest.mark.parametrize(
    ("source", "out", "more", "status", "message"),
    [
        (RIFLE, "x.mdm", ("--skeleton", MDX), 1, "only an MDS or MDM has weights"),
        (BODY, "x.mdm", ("--skeleton", RIFLE), 1, "must be an MDX"),
        (BODY, "x.mdm", ("--skeleton", "nowhere.mdx"), 1, "nowhere.mdx"),
        (BODY, "x.mdx", ("--skeleton", MDX), 2, "end the name in .mdm"),
        (BODY, "x.mdm", ("--skeleton", MDX, "--scale", 2), 2, "leave out"),
        (BODY.parent, "x", ("--skeleton", MDX), 2, "needs one body"),
    ],
)
def test_what_cannot_be_fitted_is_refused(tmp_path, source, out, more, status, message):
    assert message in wolfmodel("convert", source, tmp_path / out, *more, status=status).stderr
    assert not list(tmp_path.iterdir())
