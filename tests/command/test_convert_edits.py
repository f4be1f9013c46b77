"""convert --lods, --scale and --shader, for one file and for a folder."""

import shutil

import numpy as np
import pytest
from support import judge
from support.command import MDM, MDX, info, wolfmodel
from support.places import BODY, HEAD, RIFLE


def triangles(path):
    return len(judge.draw(path, [0]).triangles)


def shaders(path):
    return [surface["shaders"][0] for surface in info(path)["surfaces"]]


def names_in(folder):
    return sorted(path.name for path in folder.iterdir())


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "in").mkdir()
    for path in BODY, HEAD, RIFLE:
        shutil.copy(path, tmp_path / "in")
    return tmp_path / "in"


def test_lods_writes_the_model_and_its_levels_with_the_chosen_frames(tmp_path):
    done = wolfmodel("convert", BODY, tmp_path / "walk.mdc", "--frames", "2:9", "--lods", 2)
    assert names_in(tmp_path) == ["walk.mdc", "walk_1.mdc", "walk_2.mdc"]
    drawn = [judge.draw(tmp_path / name) for name in names_in(tmp_path)]
    counts = [len(each.triangles) for each in drawn]
    assert np.divide(counts, counts[0]) == pytest.approx([1, 0.7, 0.43], abs=0.01)
    assert [len(each.positions) for each in drawn] == [8, 8, 8]
    assert f"{counts[2]} of the {counts[0]} triangles" in done.stdout
    assert not done.stderr
    assert "lod-" not in wolfmodel("check", tmp_path / "walk.mdc", "--engine", "rtcw-sp").stdout


@pytest.mark.parametrize("name", ["out.mds", "out.mdm", "out.tag"])
def test_lods_is_refused_for_a_format_that_has_none(name, tmp_path):
    assert "only MD3 and MDC do" in wolfmodel("convert", BODY, tmp_path / name, "--lods", 1, status=1).stderr
    assert not names_in(tmp_path)


@pytest.mark.parametrize(
    ("engine", "count", "words"), [("q3", 3, "after _2"), ("rtcw-mp", 1, "no levels"), ("et", 3, "")]
)
def test_lods_warns_of_levels_that_the_engine_does_not_read(engine, count, words, tmp_path):
    said = wolfmodel("convert", RIFLE, tmp_path / "a.md3", "--lods", count, "--engine", engine).stderr
    assert words in said
    assert bool(said) == bool(words)


def test_a_level_never_replaces_the_source(tmp_path):
    source = shutil.copy(RIFLE, tmp_path / "a_1.md3")
    assert "would replace" in wolfmodel("convert", source, tmp_path / "a.md3", "--lods", 1, status=1).stderr
    assert names_in(tmp_path) == ["a_1.md3"]
    assert source.read_bytes() == RIFLE.read_bytes()


def test_converting_beside_old_levels_says_so(tmp_path):
    wolfmodel("convert", RIFLE, tmp_path / "a.md3", "--lods", 2)

    def old_levels(name, *options):
        said = wolfmodel("convert", RIFLE, tmp_path / name, "--scale", 2, *options).stderr
        return [level for level in ("a_1.md3", "a_2.md3") if f"{level} was not made again" in said]

    assert old_levels("a.md3") == old_levels("a.mdc") == ["a_1.md3", "a_2.md3"]
    assert old_levels("a.md3", "--lods", 1) == ["a_2.md3"]
    assert old_levels("a.md3", "--lods", 2) == old_levels("a.tag") == []


def test_a_folder_gets_new_levels_in_place_of_its_old_ones(folder, tmp_path):
    for name in "rifle_1.md3", "rifle_2.md3", "lone_1.md3":
        shutil.copy(RIFLE, folder / name)
    out = tmp_path / "out"
    said = wolfmodel("convert", folder, out, "--lods", 1).stderr
    made = [
        "body.mds",
        "head.mdc",
        "head_1.mdc",
        "lone_1.md3",
        "lone_1_1.md3",
        "rifle.md3",
        "rifle_1.md3",
        "rifle_2.md3",
    ]
    assert names_in(out) == made
    assert triangles(out / "rifle_1.md3") < triangles(out / "rifle_2.md3") == triangles(RIFLE)
    assert "left out 1 old level of detail" in said
    assert "not made again" not in said


def test_converting_a_folder_names_only_the_levels_that_it_did_not_write(folder, tmp_path):
    shutil.copy(RIFLE, folder / "rifle_1.md3")
    assert not wolfmodel("convert", folder, tmp_path / "out").stderr
    shutil.copy(RIFLE, tmp_path / "out/rifle_2.md3")
    (line,) = wolfmodel("convert", folder, tmp_path / "out").stderr.splitlines()
    assert "rifle_2.md3 was not made again" in line


def test_scale_multiplies_every_model_of_a_folder(folder, tmp_path):
    wolfmodel("convert", folder, tmp_path / "out", "--scale", 0.5)
    for path in BODY, HEAD, RIFLE:
        after = judge.draw(tmp_path / "out" / path.name, [0])
        assert judge.axis_error(after.positions, judge.draw(path, [0]).positions / 2) < 0.0251


def test_scale_comes_before_baking_and_its_rounding_is_reported(tmp_path):
    wolfmodel("convert", BODY, tmp_path / "giant.mds", "--scale", 40)
    wolfmodel("convert", tmp_path / "giant.mds", tmp_path / "small.md3", "--scale", 0.025)
    assert judge.axis_error(judge.draw(tmp_path / "small.md3", [3]).positions, judge.draw(BODY, [3]).positions) < 0.008
    assert "largest error 0.007" in wolfmodel("convert", RIFLE, tmp_path / "a.md3", "--scale", 1.37).stdout


def test_scaling_an_mdm_scales_its_mdx_and_warns_of_the_others(tmp_path):
    said = wolfmodel("convert", MDM, tmp_path / "a.mdm", "--mdx", MDX, "--scale", 2).stderr
    assert "need the same --scale" in said
    for source, name, *options in (tmp_path / "a.mdm", "after.mds"), (MDM, "before.mds", "--mdx", MDX):
        wolfmodel("convert", source, tmp_path / name, *options)
    before, after = (judge.draw(tmp_path / name, [5]).positions for name in ("before.mds", "after.mds"))
    assert judge.axis_error(after, 2 * before) < 0.001


def test_a_scale_that_does_not_fit_writes_nothing(tmp_path):
    assert "use a smaller scale" in wolfmodel("convert", RIFLE, tmp_path / "a.md3", "--scale", 99, status=1).stderr
    assert not names_in(tmp_path)


def test_shader_finds_the_old_name_as_the_game_would_and_changes_nothing_else(tmp_path):
    old = shaders(RIFLE)[0]
    typed = old.removesuffix(".tga").upper().replace("/", "\\") + ".jpg"
    wolfmodel("convert", RIFLE, tmp_path / "a.md3", "--shader", f"{typed}=textures/a=b", "--lods", 1)
    fields = (name.encode().ljust(64, b"\0") for name in (old, "textures/a=b"))
    assert (tmp_path / "a.md3").read_bytes() == RIFLE.read_bytes().replace(*fields)
    assert shaders(tmp_path / "a_1.md3")[0] == "textures/a=b"


def test_two_shaders_of_a_folder_can_trade_places(folder, tmp_path):
    gun, face = shaders(RIFLE)[0], shaders(HEAD)[0]
    wolfmodel("convert", folder, tmp_path / "out", "--shader", f"{gun}={face}", "--shader", f"{face}={gun}")
    assert (shaders(tmp_path / "out/rifle.md3")[0], shaders(tmp_path / "out/head.mdc")[0]) == (face, gun)
    assert (tmp_path / "out/body.mds").read_bytes() == BODY.read_bytes()


@pytest.mark.parametrize(("source", "target"), [("rifle.md3", "out.md3"), (".", "out")])
def test_an_old_shader_that_nothing_has_is_refused_with_a_list(source, target, folder, tmp_path):
    said = wolfmodel("convert", folder / source, tmp_path / target, "--shader", "nothing=new", status=1).stderr
    assert 'no surface has the shader "nothing"' in said
    assert said.count(f'"{shaders(RIFLE)[0]}"') == 1
    assert names_in(tmp_path) == ["in"]


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ("--lods 0", "1, 2 or 3"),
        ("--lods 4", "1, 2 or 3"),
        ("--lods 2x", "1, 2 or 3"),
        ("--lods 1 --format mds", "only for md3 and mdc"),
        ("--scale 0", "above 0"),
        ("--scale 1,5", "above 0"),
        ("--scale nan", "above 0"),
        ("--shader a", "OLD=NEW"),
        ("--shader a=", "OLD=NEW"),
        ("--shader a=b --shader A.tga=c", "keep one"),
    ],
)
def test_bad_values_are_bad_usage(options, words):
    assert words in wolfmodel("convert", "a.md3", "b.md3", *options.split(), status=2).stderr
