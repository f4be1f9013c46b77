"""Playing an editor's keys. tests/blender/test_shortcut.py compares the results with Blender's; this has the edges."""

import numpy as np
import pytest
from ffi import keys
from ffi.library import ModelError

STEP, LINE, CURVED = 0, 1, 2


def floats(*values):
    return np.array(values, np.float32)


def indices(*values):
    return np.array(values, np.uint32)


def read(points, frames):
    pairs = floats(*(point[:2] for point in points))
    joins = np.array([point[2] for point in points], np.int32)
    return keys.read_curves(indices(len(points)), pairs, joins, floats(*frames))[0]


def test_a_curve_gives_only_the_values_that_are_certain():
    points = [(0, 1, LINE), (4, 3, STEP), (6, 7, CURVED), (8.001, 9, LINE), (10, 5, LINE)]
    expected = {11: 5, -3: 1, 1: 1.5, 5: 3, 6: 7, 7: np.nan, 8: np.nan, 4: 3}
    np.testing.assert_array_equal(read(points, expected), list(expected.values()))


@pytest.mark.parametrize("points", [[], [(2, 1, LINE), (0, 3, LINE)], [(0, 1, LINE), (np.nan, 3, LINE)]])
def test_a_curve_with_no_keys_in_order_gives_no_values(points):
    assert np.isnan(read(points, [-1, 0, 1, 5])).all()


def test_bad_arguments_are_refused():
    with pytest.raises(ModelError, match="no order of the axes"):
        keys.pose_bone(None, np.eye(4, dtype=np.float32), "XXY", np.ones((10, 1), np.float32))
    with pytest.raises(ModelError, match="does not exist"):
        keys.mix_shapes(np.zeros((2, 3), np.float32), indices(0, 2), np.ones((2, 1), np.float32))


@pytest.mark.parametrize(
    ("sizes", "vertices", "edges"),
    [
        ([4], [0, 1, 2], [0, 1, 2]),
        ([2], [0, 1, 2], [0, 1, 2]),
        ([3], [0, 1, 3], [0, 1, 2]),
        ([3], [0, 1, 2], [0, 1, 3]),
    ],
)
def test_a_mesh_that_points_outside_itself_is_refused(sizes, vertices, edges):
    corners = (indices(*vertices), indices(*edges), indices(0, 0, 0), np.zeros(6, np.int32))
    with pytest.raises(ModelError, match="do not match"):
        keys.CustomNormals(3, 3, indices(*sizes), *corners)
