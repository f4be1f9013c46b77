"""Reads and writes an MD3 without the library, and measures how far apart two meshes are."""

import struct
from typing import NamedTuple

import numpy as np


class Mesh(NamedTuple):
    """Holds every surface of a model, joined in order."""

    positions: np.ndarray  # (frames, vertices, 3)
    uvs: np.ndarray
    triangles: np.ndarray
    surfaces: np.ndarray  # Each triangle has the number of its surface.


def read_md3(data):
    frame_count, _, surface_count, _, _, _, start = struct.unpack_from("<7i", data, 76)
    positions, uvs, triangles, surfaces = [], [], [], []
    for number in range(surface_count):
        vertex_count, triangle_count, at_triangles, _, at_uvs, at_vertices, size = struct.unpack_from(
            "<7i", data, start + 80
        )
        corners = np.frombuffer(data, "<i4", 3 * triangle_count, start + at_triangles)
        triangles.append(corners.reshape(-1, 3) + sum(map(len, uvs)))
        uvs.append(np.frombuffer(data, "<f4", 2 * vertex_count, start + at_uvs).reshape(-1, 2))
        records = np.frombuffer(data, "<i2", 4 * vertex_count * frame_count, start + at_vertices)
        positions.append(records.reshape(frame_count, vertex_count, 4)[..., :3] / 64)
        surfaces.append(np.full(triangle_count, number))
        start += size
    return Mesh(np.concatenate(positions, 1), *map(np.concatenate, (uvs, triangles, surfaces)))


def write_md3(*surfaces, normal_codes=0):
    """Each surface is (frames, vertices, 3) positions, UVs and triangles. None has a shader record."""
    frame_count = len(surfaces[0][0])
    body = b""
    for number, (positions, uvs, triangles) in enumerate(surfaces):
        records = np.zeros((*np.shape(positions)[:2], 4), "<i2")
        records[..., :3] = np.rint(np.multiply(positions, 64))
        records[..., 3] = normal_codes
        blocks = [np.array(triangles, "<i4").tobytes(), b"", np.array(uvs, "<f4").tobytes(), records.tobytes()]
        counts = frame_count, 0, len(uvs), len(triangles)
        offsets = np.cumsum([108, *map(len, blocks)])
        body += struct.pack("<4s64s10i", b"IDP3", b"part%d" % number, 0, *counts, *offsets) + b"".join(blocks)
    frames = struct.pack("<10f16s", *[-99] * 3, *[99] * 3, 0, 0, 0, 172, b"") * frame_count
    offsets = np.cumsum([108, len(frames), 0, len(body)])
    return struct.pack("<4si64s9i", b"IDP3", 15, b"", 0, frame_count, 0, len(surfaces), 0, *offsets) + frames + body


def _dot(a, b):
    return np.einsum("...i,...i", a, b)


def _closest_on_triangles(points, corners):
    """Returns the weights of the corners at the spot on each triangle that is closest to its own point."""
    edges = np.roll(corners, -1, 1) - corners
    offsets = points[:, None] - corners
    along = np.clip(_dot(offsets, edges) / np.maximum(_dot(edges, edges), 1e-20), 0, 1)
    misses = offsets - along[..., None] * edges
    edge = _dot(misses, misses).argmin(1)
    rows = np.arange(len(points))
    weights = np.zeros((len(points), 3))
    weights[rows, edge] = 1 - along[rows, edge]
    weights[rows, (edge + 1) % 3] = along[rows, edge]

    normals = np.cross(edges[:, 0], edges[:, 1])
    areas = np.roll(_dot(np.cross(edges, offsets), normals[:, None]), -1, 1)
    above = (areas >= 0).all(1) & (areas.sum(1) > 1e-12)
    weights[above] = areas[above] / areas[above].sum(1, keepdims=True)
    return weights


def closest(points, corners):
    """Returns, for each point, its distance from the (count, 3, 3) triangles, the nearest one, and the spot on it."""
    centres = corners.mean(1)
    radii = np.linalg.norm(corners - centres[:, None], axis=-1).max(1)
    squares = _dot(points, points)[:, None] + _dot(centres, centres) - 2 * points @ centres.T
    to_centres = np.sqrt(np.abs(squares))
    # A triangle cannot be the nearest if all of its sphere is further away than the centre of another.
    point, triangle = np.nonzero(to_centres - radii <= to_centres.min(1, keepdims=True) + 1e-3)
    weights = _closest_on_triangles(points[point], corners[triangle])
    distances = np.linalg.norm(points[point] - np.einsum("ij,ijk->ik", weights, corners[triangle]), axis=-1)
    order = np.lexsort((distances, point))
    best = order[np.searchsorted(point, np.arange(len(points)))]
    return distances[best], triangle[best], weights[best]


def scatter(corners, count, seed):
    """Returns the triangles and the corner weights of points that are spread evenly by area."""
    random = np.random.default_rng(seed)
    areas = np.linalg.norm(np.cross(corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0]), axis=-1)
    totals = np.cumsum(areas)
    triangles = np.searchsorted(totals, (np.arange(count) + random.random(count)) / count * totals[-1])
    return triangles, random.dirichlet((1, 1, 1), count)


def _at(values, triangles, weights):
    return np.einsum("ij,ijk->ik", weights, values[triangles])


class Distance(NamedTuple):
    mean: float
    worst: float


def distance(a, b, frames, count=500):
    """Measures from each mesh to the other. The mean is by area, and the worst also takes in every vertex."""
    means, worst = [], 0
    for frame in frames:
        for source, target in (a, b), (b, a):
            corners = source.positions[frame][source.triangles]
            spread = _at(corners, *scatter(corners, count, frame))
            points = np.vstack([spread, np.unique(corners.reshape(-1, 3), axis=0)])
            found = closest(points, target.positions[frame][target.triangles])[0]
            means.append(found[:count].mean())
            worst = max(worst, found.max())
    return Distance(float(np.mean(means)), float(worst))


def texture_error(full, reduced, frame, count=400):
    """Returns the mean gap between the UV at a spot on the reduced mesh and at the nearest spot on the full one.

    A spot beside a seam may be nearest to another island, so no gap counts for more than a tenth of the texture.
    """
    corners = reduced.positions[frame][reduced.triangles]
    spots = scatter(corners, count, frame)
    _, *nearest = closest(_at(corners, *spots), full.positions[frame][full.triangles])
    gaps = _at(reduced.uvs[reduced.triangles], *spots) - _at(full.uvs[full.triangles], *nearest)
    return float(np.minimum(np.linalg.norm(gaps, axis=-1), 0.1).mean())


def open_edge_count(positions, triangles):
    """Edges are matched by exact position, so that a seam which is shut does not count."""
    points = np.unique(positions, axis=0, return_inverse=True)[1].ravel()[triangles]
    starts, ends = points.ravel(), np.roll(points, -1, 1).ravel()
    edges = np.unique(np.minimum(starts, ends) * len(positions) + np.maximum(starts, ends), return_inverse=True)[1]
    return int(np.abs(np.bincount(edges, np.sign(ends - starts))).sum())
