"""Between Blender's matrices and the library's transforms, which are (4, 3): the origin, then three axes."""

from collections.abc import Sequence

import numpy as np
from mathutils import Matrix

from .ffi.arguments import Floats

ORIGIN_FIRST = np.array((3, 0, 1, 2))  # a matrix's columns


def as_transforms(matrices: Sequence[Matrix]) -> Floats:
    columns = np.array([[column[:] for column in matrix.col] for matrix in matrices], np.float32).reshape(-1, 4, 4)
    return np.ascontiguousarray(columns[:, ORIGIN_FIRST, :3])


def as_transform(matrix: Matrix) -> Floats:
    return np.array(matrix, np.float32)[:3, ORIGIN_FIRST].T.copy()


def as_matrix(transform: Floats) -> Matrix:
    return Matrix([*transform[(1, 2, 3, 0), :].T.tolist(), (0, 0, 0, 1)])
