"""Whether the back of a face can ever be seen."""

import numpy as np
from numpy.typing import NDArray

from ..ffi.arguments import Floats, Indices


def _pieces(starts: NDArray[np.intp], ends: NDArray[np.intp], count: int) -> Indices:
    """Returns, for each vertex, the lowest vertex that edges connect it to."""
    roots = np.arange(count, dtype=np.uint32)
    while (roots[starts] != roots[ends]).any():
        np.minimum.at(roots, roots[starts], roots[ends])
        while (roots[roots] != roots).any():
            roots = roots[roots]
    return roots


def is_closed(positions: Floats, triangles: Indices) -> bool:
    """True if every piece of the mesh has no holes and faces outwards. Vertices at one place count as one."""
    places, numbers = np.unique(positions.reshape(-1, 3), axis=0, return_inverse=True)
    corners = numbers.ravel()[triangles].reshape(-1, 3)
    starts, ends = corners.ravel(), np.roll(corners, -1, axis=1).ravel()
    if not np.array_equal(np.sort(starts * len(places) + ends), np.sort(ends * len(places) + starts)):
        return False
    volumes = np.linalg.det(places[corners].astype(np.float64))
    return bool((np.bincount(_pieces(starts, ends, len(places))[corners[:, 0]], volumes) >= 0).all())
