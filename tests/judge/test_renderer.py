"""The renderer as a judge: it reports what is in a file, and refuses a broken one."""

import struct

import numpy as np
import pytest
from support import judge
from support.places import BODY, HEAD, RIFLE


def test_it_draws_the_numbers_that_an_md3_stores():
    data = RIFLE.read_bytes()
    (surface,) = struct.unpack_from("<i", data, 100)
    vertex_count, triangle_count, triangles, _, uvs, vertices = struct.unpack_from("<6i", data, surface + 80)

    def stored(kind, offset, rows, columns):
        return np.frombuffer(data, kind, rows * columns, surface + offset).reshape(rows, columns)

    drawn = judge.draw(RIFLE, [0])
    assert np.array_equal(drawn.positions[0, :vertex_count], stored("<i2", vertices, vertex_count, 4)[:, :3] / 64)
    assert np.array_equal(drawn.uvs[:vertex_count], stored("<f4", uvs, vertex_count, 2))
    assert np.array_equal(drawn.triangles[:triangle_count], stored("<i4", triangles, triangle_count, 3))
    assert np.linalg.norm(drawn.normals, axis=2) == pytest.approx(1, abs=0.01)


@pytest.mark.parametrize("path", [RIFLE, HEAD, BODY], ids=lambda path: path.suffix)
def test_it_refuses_a_file_of_another_version(path, tmp_path):
    data = bytearray(path.read_bytes())
    data[4] += 1
    (tmp_path / path.name).write_bytes(data)
    with pytest.raises(judge.Refused, match="wrong version"):
        judge.draw(tmp_path / path.name)


@pytest.mark.parametrize("data", [b"", b"IDP3", b"some text" * 50], ids=["empty", "cut short", "text"])
def test_it_refuses_what_is_not_a_model(data, tmp_path):
    (tmp_path / "file.md3").write_bytes(data)
    with pytest.raises(judge.Refused, match="not an MD3"):
        judge.draw(tmp_path / "file.md3")


def test_a_crash_is_a_refusal(tmp_path):
    data = bytearray(RIFLE.read_bytes())
    struct.pack_into("<i", data, 100, 2**31 - 4)  # This is the offset of the first surface.
    (tmp_path / "rifle.md3").write_bytes(data)
    with pytest.raises(judge.Refused, match="crashed"):
        judge.draw(tmp_path / "rifle.md3")
