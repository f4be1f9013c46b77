"""The viewport's silhouette from the games' third-person camera, to compare with their pictures."""

import math

import bpy
import numpy as np
from judge.pictures import silhouette
from judge.studio_map import WALL_COLOUR

from support import viewport

WIDTH, HEIGHT = 640, 480
RANGE = 130
EYE_HEIGHTS = {"openarena": 26, "rtcw": 40}
FRONT, SIDE = 160, 90  # These are values of cg_thirdpersonangle.


def view(angle):
    """Returns the console commands that put the game's camera where `seen` has it."""
    return f"cg_thirdperson 1; cg_thirdpersonangle {angle}; cg_thirdpersonrange {RANGE}; cg_fov 90"


def triangles_of(objects):
    """Returns the visible meshes among the objects, as (triangles, 3, 3) in world space."""
    depsgraph = bpy.context.evaluated_depsgraph_get()
    meshes = [item for item in objects if item.type == "MESH" and item.visible_get()]
    corners = (
        viewport.read(item.evaluated_get(depsgraph).data.loop_triangles, "vertices", 3, np.int32) for item in meshes
    )
    return np.concatenate([viewport.world_positions(item)[each] for item, each in zip(meshes, corners, strict=True)])


def on_tag(tag, drawn):
    """Returns the triangles of a drawn model's first frame, as the game hangs it on a tag of the scene."""
    place = viewport.transform_of(tag.matrix_world)
    return drawn.positions[0][drawn.triangles] @ place[1:] + place[0]


def _on_screen(game, points, angle):
    """Follows CG_OffsetThirdPersonView, which aims at the height of a point 512 units before the player's eyes."""
    raised, focus, turn = 8, 512, math.radians(angle)
    camera = np.array([-RANGE * math.cos(turn), RANGE * math.sin(turn), EYE_HEIGHTS[game] + raised])
    pitch = math.atan2(raised, math.hypot(focus - camera[0], camera[1]))
    ahead = np.array([math.cos(turn) * math.cos(pitch), -math.sin(turn) * math.cos(pitch), -math.sin(pitch)])
    right = np.array([-math.sin(turn), -math.cos(turn), 0])
    local = (points - camera) @ np.column_stack([right, np.cross(ahead, right), ahead])
    return local[..., :2] / local[..., 2:] * WIDTH / 2 + (WIDTH / 2, HEIGHT / 2)


def covered(triangles, width, height):
    """Returns which pixels have their centres in any of these (triangles, 3, 2)."""
    mask = np.zeros((height, width), bool)
    first = np.ceil(triangles.min(axis=1) - 0.5).astype(int).clip(0)
    sizes = np.floor(triangles.max(axis=1) - 0.5).astype(int).clip(max=(width - 1, height - 1)) + 1 - first
    counts = sizes.clip(0).prod(axis=1)
    owner = np.repeat(np.arange(len(triangles)), counts)
    rows, columns = np.divmod(np.arange(counts.sum()) - (np.cumsum(counts) - counts)[owner], sizes[owner, 0])
    pixels = first[owner] + np.column_stack([columns, rows])
    spokes = triangles[owner] - (pixels + 0.5)[:, None]
    following = np.roll(spokes, 1, axis=1)
    sides = spokes[..., 0] * following[..., 1] - spokes[..., 1] * following[..., 0]
    inside = pixels[(sides > 0).all(axis=1) | (sides < 0).all(axis=1)]
    mask[inside[:, 1], inside[:, 0]] = True
    return mask


def seen(game, triangles, angle):
    """Returns the silhouette of a player who stands at the world's origin."""
    mask = covered(_on_screen(game, triangles, angle), WIDTH, HEIGHT)
    return silhouette(np.where(mask[..., None], 0, WALL_COLOUR))
