"""Setting the shader of a surface changes that name, and no other byte."""

import numpy as np
import pytest
from ffi.library import ModelError, call
from ffi.model import Model
from support import judge, odd_files
from support.command import MDM
from support.copies import with_shader
from support.meshes import write_md3
from support.places import BODY, HEAD, RIFLE
from support.skeletal_files import ball, statue


def shaders(data):
    with Model.read(data) as model:
        return model.shaders


def assert_only_one_field_changed(before, after, field):
    start = after.index(field)
    assert after == before[:start] + field.ljust(64, b"\0") + before[start + 64 :]


@pytest.mark.parametrize("path", [RIFLE, HEAD, BODY, MDM], ids=lambda path: path.suffix)
def test_only_the_name_changes(path):
    before = path.read_bytes()
    *others, _ = shaders(before)
    after = with_shader(before, len(others), r"textures/gr\xfcn")
    assert_only_one_field_changed(before, after, b"textures/gr\xfcn")
    assert shaders(after) == [*others, r"textures/gr\xfcn"]


@pytest.mark.parametrize("file_format", odd_files.MESHES)
def test_gaps_between_blocks_and_bytes_after_them_stay(file_format):
    before = odd_files.laid_out(file_format, ["gaps", "shuffled", "trailing"])
    assert_only_one_field_changed(before, with_shader(before, 0, "textures/new"), b"textures/new")


def test_the_same_name_keeps_what_follows_it_in_its_field():
    before = odd_files.laid_out("md3", [], [odd_files.junk_after_names])
    assert with_shader(before, 0, shaders(before)[0]) == before


@pytest.mark.parametrize("file_format", ["md3", "mdc"])
def test_a_surface_without_a_shader_record_gets_one(file_format, tmp_path):
    positions, uvs, triangles = ball(6)
    with Model.read(write_md3(*[(positions[None], uvs, triangles)] * 2)) as model, model.convert(file_format) as copy:
        before = copy.write()
    after = with_shader(before, 0, "textures/new")
    assert len(after) == len(before) + 68
    assert shaders(after) == ["textures/new", ""]
    for name, data in ("before", before), ("after", after):
        (tmp_path / name).write_bytes(data)
    assert np.array_equal(judge.draw(tmp_path / "after").positions, judge.draw(tmp_path / "before").positions)


def test_the_other_pieces_of_a_split_surface_keep_their_shader():
    with Model.read(statue(ball(40))) as whole, whole.convert("md3", "q3") as pieces:
        _, *others = pieces.shaders
        call("wm_surface_set_shader", pieces, 0, "textures/new")
        assert others
        assert pieces.shaders == ["textures/new", *others]


def test_a_name_that_is_too_long_or_a_missing_surface_is_refused_and_changes_nothing():
    assert shaders(with_shader(RIFLE.read_bytes(), 0, r"\xfc" * 63))[0] == r"\xfc" * 63
    with Model.load(RIFLE) as model:
        with pytest.raises(ModelError, match="cannot have a shader name longer than 63 bytes"):
            call("wm_surface_set_shader", model, 0, "x" * 64)
        with pytest.raises(ModelError, match="there is no surface 99"):
            call("wm_surface_set_shader", model, 99, "x")
        assert model.write() == RIFLE.read_bytes()
