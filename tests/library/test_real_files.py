"""Reading, writing and decoding, judged by real files and the game's renderer."""

import numpy as np
import pytest
from ffi.library import ModelError
from ffi.model import Model
from support import judge
from support.places import corpus, corpus_models, openarena_models


def drawable(model):
    return all(len(model.uvs(s)) < 4000 for s in range(len(model.surface_names)))


def assert_same_bytes(paths):
    assert paths
    for path in paths:
        with Model.load(path) as model:
            assert model.write() == path.read_bytes(), path


def test_corpus_files_rewrite_to_the_same_bytes():
    assert_same_bytes(corpus_models(".md3", ".mdc", ".mds", ".mdm", ".mdx", ".tag"))


def test_openarena_files_rewrite_to_the_same_bytes():
    assert_same_bytes(openarena_models())


@pytest.mark.parametrize(
    ("name", "words"),
    [
        ("gaps_between_blocks.md3", "68 bytes of the file belong to no block"),
        ("nonfinite_bounds.md3", "not finite"),
        ("surface_frame_count.md3", "claims 0 frames"),
    ],
)
def test_an_odd_file_loads_with_a_warning(name, words):
    with Model.load(corpus("odd") / name) as model:
        assert any(words in warning for warning in model.warnings)


def test_a_file_saved_as_text_is_refused_with_the_cause():
    with pytest.raises(ModelError, match=r"nuls_became_spaces\.mdc: .* zero bytes into spaces"):
        Model.load(corpus("odd/must_refuse/nuls_became_spaces.mdc"))


def test_the_format_is_recognised_by_content():
    with Model.load(corpus("odd/md3_inside.mdc")) as model:
        assert model.format == "md3"


def assert_decodes_as_the_game(paths):
    for path in paths:
        with Model.load(path) as model:
            if not drawable(model):
                continue
            game, (positions, normals), names = judge.draw(path), model.vertices(), model.tag_names
            assert judge.distance(positions, game.positions) < 0.001, path
            assert judge.angle(normals, game.normals) < 0.5, path
            assert names == game.tag_names
            firsts = np.array([names.index(name) for name in names], int)
            units, degrees = judge.tag_errors(model.tags()[:, firsts], game.tags)
            assert units < 0.001, path
            assert degrees < 0.01, path


def test_every_frame_of_the_corpus_decodes_as_the_game_draws_it():
    assert_decodes_as_the_game(corpus_models(".md3", ".mdc", ".mds"))


def test_every_frame_of_openarena_decodes_as_the_game_draws_it():
    assert_decodes_as_the_game(openarena_models())
