"""A scene in which nothing moves becomes one frame, however many frames it has."""

import os
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest
from ffi.editing import Export
from ffi.library import ModelError


def resident_bytes():
    return int(Path("/proc/self/statm").read_text().split()[1]) * os.sysconf("SC_PAGE_SIZE")


def sample_prop(export, vertex_count, frame_count, shift=lambda frame: 0):
    corners = np.arange(vertex_count, dtype=np.uint32)
    mesh = SimpleNamespace(
        vertex_count=vertex_count,
        marks=None,
        corner_vertices=corners,
        corner_uvs=None,
        triangle_corners=corners,
        triangle_shaders=None,
        shaders=["prop"],
    )
    export.add_mesh("prop", "prop", -1, mesh)
    positions = np.random.default_rng(0).uniform(-50, 50, 3 * vertex_count).astype(np.float32)
    normals = np.tile(np.float32([0, 0, 1]), vertex_count)
    for frame in range(frame_count):
        export.begin_frame(frame)
        export.sample_mesh(0, None, positions + np.float32(shift(frame)), normals)


@pytest.mark.parametrize(("vertex_count", "frame_count"), [(4800, 4275), (68001, 250)])
def test_a_still_prop_over_the_limit_becomes_one_frame_in_little_memory(vertex_count, frame_count):
    before = resident_bytes()
    with Export(None) as export:
        sample_prop(export, vertex_count, frame_count)
        assert resident_bytes() - before < 40e6  # Keeping every frame would take 400 MB.
        with export.finish("md3", one_frame_if_still=True) as model:
            assert model.frame_count == 1
        with pytest.raises(ModelError, match="vertices over all its frames"):
            export.finish("md3")


def test_a_prop_that_starts_to_move_past_the_limit_is_refused_in_that_frame():
    with Export(None) as export, pytest.raises(ModelError, match=r"passes the limit .* in frame 249"):
        sample_prop(export, 68001, 250, lambda frame: frame == 249)


def test_a_prop_that_rests_before_and_after_a_move_keeps_every_frame():
    shifts = [0, 0, 0, 1, 1, 0]
    with Export(None) as export:
        sample_prop(export, 3, len(shifts), shifts.__getitem__)
        with export.finish("md3", one_frame_if_still=True) as model:
            positions = model.vertices()[0]
    assert (positions - positions[0]).mean(axis=(1, 2)).tolist() == shifts
