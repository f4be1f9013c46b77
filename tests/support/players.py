"""Whole players and weapons as the game's renderer draws them, part on part."""

import bpy
import numpy as np
from judge.renderer import Pose, draw_poses
from mathutils import Euler
from mathutils.kdtree import KDTree

from support import viewport


def at(frame):
    return Pose((frame, frame, 0), (frame, frame, 0))


class Drawing:
    """One part, drawn and put in its place."""

    def __init__(self, path, pose, place=None):
        self.game = draw_poses(path, [pose])
        self.place = np.identity(4)[[3, 0, 1, 2], :3] if place is None else place
        self.corners = self.game.positions[0][self.game.triangles.ravel()] @ self.place[1:] + self.place[0]

    def tag(self, name, pitch=0, yaw=0):
        """Returns where a part on this tag goes, if it is turned by these radians."""
        tag = self.game.tags[0, self.game.tag_names.index(name)] @ self.place[1:]
        turn = np.array(Euler((0, pitch, yaw)).to_matrix()).T
        return np.vstack([tag[0] + self.place[0], turn @ tag[1:]])


def previewed():
    """Returns the corners of the Game Preview's triangles."""
    mesh = bpy.context.scene.wolfmodel_preview.item.data
    return viewport.read(mesh.vertices, "co")[viewport.read(mesh.loops, "vertex_index", 1, np.int32)]


def _farthest(points, others):
    tree = KDTree(len(others))
    for number, point in enumerate(others):
        tree.insert(point, number)
    tree.balance()
    return max(tree.find(point)[2] for point in points)


def gap(corners, *drawings):
    """Returns how far the middle of any triangle is from the nearest of the other side's."""
    drawn = np.concatenate([getattr(drawing, "corners", drawing) for drawing in drawings])
    ours, theirs = (points.reshape(-1, 3, 3).mean(axis=1) for points in (corners, drawn))
    return max(_farthest(ours, theirs), _farthest(theirs, ours))
