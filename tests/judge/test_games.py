"""The whole games as judges: they show what works, and report what does not."""

import zipfile
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from support import judge
from support.places import BODY, COMMAND, SAMPLES
from support.programs import run

MAIN = SAMPLES / "main"


def span_of_feet(shape):
    return np.ptp(np.nonzero(shape.mask[shape.bottom - shape.height // 6 :])[1])


def test_rtcw_shows_the_sample_soldier_standing_and_walking(tmp_path):
    walk = "cl_run 0; +forward; wait 60; shot; wait 6; shot; wait 6; shot"
    commands = f"{judge.FRONT_VIEW}; shot; cg_thirdpersonangle 90; shot; {walk}"
    played = judge.play("rtcw", tmp_path, commands, [MAIN], model="soldier")
    assert not played.error
    standing, from_the_side, *walking = map(judge.silhouette, played.pictures)
    assert 2 * standing.width < standing.height < 480
    assert standing.left < 320 < standing.right

    assert max(map(span_of_feet, walking)) > 1.5 * span_of_feet(from_the_side)
    assert max(map(span_of_feet, walking)) > 1.5 * min(map(span_of_feet, walking))
    assert [shape.height for shape in walking] == pytest.approx([from_the_side.height] * 3, rel=0.1)

    red, green, blue = played.pictures[0][standing.mask].mean(axis=0)
    assert min(red, green) > blue, "His uniform is olive."


def test_rtcw_reports_a_script_that_names_a_missing_clip(tmp_path):
    name = "models/players/soldier/wolfanim.script"
    (tmp_path / "mod" / name).parent.mkdir(parents=True)
    (tmp_path / "mod" / name).write_text((MAIN / name).read_text().replace("both walk", "both limp"))
    played = judge.play("rtcw", tmp_path, "shot", [MAIN, tmp_path / "mod"], model="soldier")
    assert "limp" in played.error
    assert not played.pictures
    assert played.error in (tmp_path / "log.txt").read_text()


def test_openarena_draws_an_exported_prop_at_its_size(tmp_path):
    """testmodel stands a model 100 units ahead, where 3.2 pixels are one unit."""
    run(COMMAND, "convert", BODY, tmp_path / "statue.md3", "--clip", "idle")
    with zipfile.ZipFile(tmp_path / "statue.pk3", "w") as archive:
        archive.write(tmp_path / "statue.md3", "models/mapobjects/statue.md3")
        archive.write(BODY.with_suffix(".tga"), "models/players/soldier/body.tga")
    commands = "cg_drawgun 0; cg_fov 90; wait 60; shot; testmodel models/mapobjects/statue.md3; shot"
    played = judge.play("openarena", tmp_path, commands, [tmp_path / "statue.pk3"])
    assert not played.error
    empty, statue = map(judge.silhouette, played.pictures)
    assert empty.area == 0

    forward, left, up = judge.draw(BODY, [0]).positions[0].T
    assert statue.width == pytest.approx(np.ptp(320 * left / (100 - forward)), abs=2)
    assert statue.height == pytest.approx(np.ptp(320 * up / (100 - forward)), abs=2)


def test_games_that_run_at_once_keep_their_own_pictures_and_open_no_socket(tmp_path):
    def play(width):
        size = {"r_customwidth": width, "r_customheight": 120}
        return judge.play("rtcw", tmp_path / str(width), "shot", [MAIN], model="soldier", **size)

    widths = [160, 200]
    with ThreadPoolExecutor() as pool:
        for width, played in zip(widths, pool.map(play, widths), strict=True):
            assert not played.error
            assert [picture.shape for picture in played.pictures] == [(120, width, 3)]
            assert "socket" not in played.log
