"""Converting Blender's matrices to the library's transforms and back. A transform is an origin, then three axes."""

from collections.abc import Sequence
from itertools import chain

import numpy as np
from mathutils import Matrix

from .ffi.arguments import Floats

ORIGIN_FIRST = np.array((3, 0, 1, 2))  # This is the order in which a transform holds a matrix's columns.


def as_transforms(matrices: Sequence[Matrix]) -> Floats:
    # numpy would search each matrix and row for its shape, which is several times slower.
    numbers = np.fromiter(chain.from_iterable(row[:] for matrix in matrices for row in matrix), np.float32)
    return numbers.reshape(-1, 4, 4)[:, :3, ORIGIN_FIRST].transpose(0, 2, 1).copy()


def as_transform(matrix: Matrix) -> Floats:
    x, y, z, origin = zip(matrix[0][:], matrix[1][:], matrix[2][:], strict=True)
    return np.array((origin, x, y, z), np.float32)


def unpack_matrices(numbers: Floats) -> Floats:
    """Turns the matrices that foreach_get gives, column by column, into transforms."""
    return np.ascontiguousarray(numbers.reshape(-1, 4, 4)[:, ORIGIN_FIRST, :3])


def transformed(outer: Floats, transforms: Floats) -> Floats:
    """`outer` has a transform for each frame, which is applied to each of that frame's `transforms`."""
    result: Floats = (transforms.reshape(len(outer), -1, 3) @ outer[:, 1:]).reshape(len(outer), -1, 4, 3)
    result[:, :, 0] += outer[:, None, 0]
    return result


def as_matrix(transform: Floats) -> Matrix:
    return Matrix([*transform[(1, 2, 3, 0), :].T.tolist(), (0, 0, 0, 1)])


def transformed_points(matrix: Matrix, points: Floats) -> Floats:
    outer = as_transform(matrix)
    return points @ outer[1:] + outer[0]
