"""diff sees through format, splits and order, and measures what did change."""

import dataclasses

import numpy as np
import pytest
from ffi.model import Model
from support import judge
from support.command import MDM, MDX, Md3, Surface, differences, sheet, wolfmodel
from support.places import BODY, RIFLE, SAMPLES, corpus, openarena_models

NONE = {"position": 0, "normal": 0, "UV": 0, "tag position": 0, "tag angle": 0}


def scrambled(surface, pieces=3):
    """Puts the same triangles in another order and other surfaces, each starting at another corner."""
    random = np.random.default_rng(1)
    triangles = random.permutation(surface.triangles)
    turns = (np.arange(3) + random.integers(3, size=(len(triangles), 1))) % 3
    return [surface.piece(part) for part in np.array_split(np.take_along_axis(triangles, turns, 1), pieces)]


@pytest.fixture
def compare(tmp_path):
    def run(a, b, *options, status):
        return differences(a.save(tmp_path / "a.md3"), b.save(tmp_path / "b.md3"), *options, status=status)

    return run


@pytest.mark.parametrize("textured", [True, False])
def test_order_and_splits_are_no_difference(compare, textured):
    whole = sheet(60, 5)
    whole.uvs *= textured
    assert compare(Md3([whole]), Md3(scrambled(whole)), "--tolerance", 0, status=0) == NONE


def test_triangles_that_part_in_a_single_frame_are_told_apart(compare):
    still, moving = sheet(4, 200), sheet(4, 200)
    moving.positions[137, :, 2] += 0.25
    assert compare(Md3([still, moving]), Md3([moving, still]), status=0) == NONE


def test_triangles_that_differ_only_in_normals_are_told_apart(compare):
    up, tilted = sheet(), sheet()
    tilted.normals += 20
    assert compare(Md3([up, tilted]), Md3([tilted, up]), status=0) == NONE


@pytest.mark.parametrize("reorder", [lambda surface: [surface], scrambled], ids=["in order", "scrambled"])
@pytest.mark.parametrize(
    ("array", "where", "step", "measure", "size"),
    [
        ("positions", np.s_[3, 40, 1], 1 / 64, "position", 1 / 64),
        ("positions", np.s_[3, 40, 1], 7, "position", 7),
        ("positions", np.s_[..., 0], 2, "position", 2),
        ("uvs", np.s_[40, 0], 0.125, "UV", 0.125),
        ("uvs", np.s_[:], 0.1, "UV", 0.1),
        ("normals", np.s_[2, 40], 32, "normal", 45),
    ],
)
def test_an_edit_is_measured_and_nothing_else(compare, reorder, array, where, step, measure, size):
    edited = sheet(10, 5)
    getattr(edited, array)[where] += step
    found = compare(Md3([sheet(10, 5)]), Md3(reorder(edited)), status=1)
    assert found == pytest.approx(NONE | {measure: size}, rel=0.01)


def test_a_mesh_turned_inside_out_differs(compare):
    flipped = dataclasses.replace(sheet(), triangles=sheet().triangles[:, ::-1])
    assert compare(Md3(), Md3([flipped]), status=1)["position"] >= 1


def test_tags_are_compared_by_name(compare):
    tags = {b"tag_a": (1, 2, 3), b"tag_b": (0, 0, 0)}
    assert compare(Md3(tags=tags), Md3(tags=dict(reversed(tags.items()))), status=0) == NONE
    turned = tags | {b"tag_a": (1, 2, 3.5, 0, 1, 0, -1, 0, 0, 0, 0, 1)}
    found = compare(Md3(tags=tags), Md3(tags=turned), status=1)
    assert found == pytest.approx(NONE | {"tag position": 0.5, "tag angle": 90})


@pytest.mark.parametrize(
    ("other", "words"),
    [
        (Md3([sheet(4, 3)]), "frames is 2 in the first model and 3"),
        (Md3([sheet(), sheet()]), "triangles is 18 in the first model and 36"),
        (Md3(tags={b"tag_a": (0, 0, 0)}), 'only the second model has tag "tag_a"'),
    ],
)
def test_a_part_that_one_model_lacks_differs_at_any_tolerance(tmp_path, other, words):
    a, b = Md3().save(tmp_path / "a.md3"), other.save(tmp_path / "b.md3")
    assert words in wolfmodel("diff", a, b, "--tolerance", 100, status=1).stdout
    wolfmodel("diff", b, a, status=1)


def test_another_shader_is_a_note(tmp_path):
    a, b = Md3().save(tmp_path / "a.md3"), Md3([sheet(shader=b"other")]).save(tmp_path / "b.md3")
    assert '"other" in the second' in wolfmodel("diff", a, b).stdout


def test_the_default_tolerance_is_the_coarser_formats(tmp_path):
    wolfmodel("convert", BODY, tmp_path / "body.mdc")
    largest = differences(BODY, tmp_path / "body.mdc")["position"]
    assert 0.02 < largest <= 0.0251
    assert differences(tmp_path / "body.mdc", BODY)["position"] == largest
    assert "in frame" in wolfmodel("diff", BODY, tmp_path / "body.mdc", "--tolerance", 0.02, status=1).stdout


def test_a_wide_tolerance_allows_for_the_normals_that_an_edit_turns(compare):
    edited = sheet()
    edited.positions[1, 5, 2] += 0.5
    edited.normals[1, 5] += 10
    assert compare(Md3(), Md3([edited]), "--tolerance", 0.5, status=0)["normal"] > 10
    compare(Md3(), Md3([edited]), "--tolerance", 0.4, status=1)


def test_an_mdm_is_compared_in_its_skeletons_poses():
    assert differences(BODY, MDM)["position"] < 0.02
    wave = SAMPLES / "etmain/animations/soldier/wave.mdx"
    assert differences(BODY, MDM, "--mdx", wave, status=1)["position"] > 1
    assert differences(MDX, wave, status=1)["tag position"] > 1
    assert differences(MDX, MDX) == NONE


def test_a_tag_file_is_compared_with_its_models_first_frame(tmp_path):
    wolfmodel("convert", RIFLE, tmp_path / "rifle.tag")
    assert "only the tags of frame 0" in wolfmodel("diff", RIFLE, tmp_path / "rifle.tag").stdout


def test_the_figures_are_those_that_the_real_renderer_shows(tmp_path):
    source, baked = corpus("rtcw/main/models/players/doc/body.mds"), tmp_path / "body.mdc"
    wolfmodel("convert", source, baked)
    a, b, found = judge.draw(source), judge.draw(baked), differences(source, baked)
    assert found["position"] == pytest.approx(judge.axis_error(a.positions, b.positions), abs=0.001)
    assert found["normal"] == pytest.approx(judge.angle(a.normals, b.normals), abs=0.3)
    assert (found["tag position"], found["tag angle"]) == pytest.approx(judge.tag_errors(a.tags, b.tags), abs=0.002)


def test_real_meshes_pair_off_when_scrambled_and_compressed(tmp_path):
    """Real meshes have doubled and collapsed triangles, and details smaller than an MDC's error."""
    compared = 0
    for path in openarena_models()[::3]:
        with Model.load(path) as model:
            surfaces = range(len(model.surface_names))
            if not sum(len(model.triangles(s)) for s in surfaces) >= 3:
                continue
            firsts = np.cumsum([0] + [len(model.uvs(s)) for s in surfaces])
            positions = model.vertices(range(min(model.frame_count, 40)))[0]
            triangles = np.vstack([model.triangles(s) + firsts[s] for s in surfaces])
            uvs = np.vstack([model.uvs(s) for s in surfaces])
        whole = Surface(positions, triangles, uvs, np.zeros(positions.shape[:2]))
        wolfmodel("convert", Md3(scrambled(whole)).save(tmp_path / "b.md3"), tmp_path / "b.mdc")
        assert differences(Md3([whole]).save(tmp_path / "a.md3"), tmp_path / "b.mdc")["UV"] == 0, path
        compared += 1
    assert compared > 50
