"""Every file that a game loads is loaded, and comes back with the same bytes."""

import numpy as np
import pytest
from ffi.model import Model
from support import judge
from support.command import wolfmodel
from support.odd_files import LAYOUTS, ORIGINALS, laid_out, odd_file
from support.places import shared

DRAWN = ("md3", "mdc", "mds")


def assert_comes_back(data, label):
    with Model.read(data, "odd") as model, model.convert(model.format) as converted:
        assert model.write() == data, label
        assert converted.write() == data, label


def assert_decodes_as_drawn(path, label):
    game = judge.draw(path, [0])
    with Model.load(path) as model:
        positions = model.vertices()[0][:1]
    finite = np.isfinite(game.positions).all(axis=-1)
    assert judge.distance(positions[finite], game.positions[finite]) < 0.001, label


@pytest.mark.parametrize("file_format", ORIGINALS)
def test_seeded_variants_come_back_with_the_same_bytes(file_format):
    for seed in range(200):
        assert_comes_back(*odd_file(file_format, seed))


@pytest.mark.parametrize("file_format", DRAWN)
def test_seeded_variants_decode_as_the_game_draws_them(file_format, tmp_path):
    path = tmp_path / f"odd.{file_format}"
    for seed in range(25):
        data, oddities = odd_file(file_format, seed)
        path.write_bytes(data)
        assert_decodes_as_drawn(path, oddities)


@pytest.mark.parametrize("file_format", ORIGINALS)
def test_the_command_converts_an_odd_file_to_the_same_bytes(file_format, tmp_path):
    path, copy = tmp_path / f"odd.{file_format}", tmp_path / f"copy.{file_format}"
    for seed in range(5):
        data, oddities = odd_file(file_format, seed)
        path.write_bytes(data)
        copy.unlink(missing_ok=True)
        wolfmodel("convert", path, copy)
        assert copy.read_bytes() == data, oddities


def test_an_odd_mdm_and_its_odd_mdx_are_saved_together_unchanged(tmp_path):
    mesh, skeleton = laid_out("mdm", LAYOUTS), laid_out("mdx", LAYOUTS)
    with Model.read(mesh, "mdm") as mdm, Model.read(skeleton, "mdx") as mdx:
        mdm.set_skeleton(mdx)
        with mdm.convert("mdm") as converted:
            converted.save_with_skeleton(tmp_path / "a.mdm", tmp_path / "a.mdx")
    assert (tmp_path / "a.mdm").read_bytes() == mesh
    assert (tmp_path / "a.mdx").read_bytes() == skeleton


@pytest.mark.parametrize("file_format", ["mdc", "mds"])
def test_an_odd_file_cut_to_other_frames_is_still_drawn_by_the_game(file_format, tmp_path):
    path = tmp_path / f"cut.{file_format}"
    for seed in range(10):
        data, oddities = odd_file(file_format, seed)
        with Model.read(data, "odd") as model, model.convert(file_format, frames=[3, 1]) as cut:
            cut.save(path)
        assert_decodes_as_drawn(path, oddities)


@pytest.mark.parametrize("name", ["unused_shader_slot", "bytes_past_the_end", "empty_surface_zero_offsets"])
def test_real_odd_files_come_back_with_the_same_bytes(name):
    assert_comes_back(shared(f"cases/odd/{name}.md3").read_bytes(), name)


def test_an_empty_surface_with_zero_offsets_loads_as_the_game_draws_it():
    path = shared("cases/odd/empty_surface_zero_offsets.md3")
    assert_decodes_as_drawn(path, path.name)
    with Model.load(path) as model:
        assert sum(len(model.triangles(surface)) for surface in range(len(model.surface_names))) == 378
        assert any("gives its size as 0" in warning for warning in model.warnings)
