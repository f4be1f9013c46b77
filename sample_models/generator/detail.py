"""The game's progressive level of detail: it draws the first n vertices, and folds each later one onto an earlier."""

import numpy as np

from .maths import Integers, length, whole
from .mesh import Mesh, coincident

LEAST_SHARE = 0.6  # of a surface's vertices, drawn however far away it is


def by_importance(mesh: Mesh) -> tuple[Mesh, Integers]:
    """The mesh reordered, and its collapse map. Short edges on flat ground go first, and UV seams last."""
    count = len(mesh.positions)
    bend = 1.1 - mesh.normals @ mesh.normals.T
    cost = whole(1000 * bend * length(mesh.positions[:, None] - mesh.positions))
    cost[coincident(mesh.positions).sum(axis=1) > 1] += 10**6
    np.fill_diagonal(cost, 10**12)
    joined = np.zeros((count, count), bool)
    joined[mesh.triangles, np.roll(mesh.triangles, 1, axis=1)] = True
    joined |= joined.T

    remaining, order, target = list(range(count)), [], np.zeros(count, np.int64)
    while len(remaining) > 1:
        among = np.ix_(remaining, remaining)
        row, column = divmod(int(np.argmin(cost[among] + 10**9 * ~joined[among])), len(remaining))
        gone, kept = remaining[row], remaining[column]
        joined[kept] |= joined[gone]
        joined[:, kept] |= joined[:, gone]
        cost[kept] += cost[gone, kept] // 2  # a vertex that stands for others is dearer to move
        target[gone] = kept
        order.append(remaining.pop(row))
    target[remaining] = remaining
    order = remaining + order[::-1]

    rank = np.argsort(order).astype(np.int64)
    ordered = Mesh(
        mesh.positions[order], mesh.normals[order], mesh.uvs[order], rank[mesh.triangles], mesh.weights[order]
    )
    return ordered, rank[target[order]]
