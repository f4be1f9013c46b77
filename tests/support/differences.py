"""How a character in the viewport differs from the same character in the game, triangle by triangle."""

from dataclasses import replace
from pathlib import PurePosixPath

import bpy
import numpy as np

from support import habits, viewport
from support.assembled import Piece

TOLERANCE = 0.1  # The errors of the formats add up along a chain of parts. Every edit moves things much further.


def names_of(item):
    """Returns the names of the object, of what moves it, and of the parts and actions that those have."""
    names = {item.name, item.name.partition(".")[0], item.wolfmodel.file_name, *item.get("first names", "").split("|")}
    for collection in bpy.data.collections:
        if collection.wolfmodel_part.place and item in set(collection.all_objects):
            names |= {collection.name, collection.wolfmodel_part.path, *collection.get("first names", "").split("|")}
    for owner in (item, getattr(item.data, "shape_keys", None)):
        if owner and owner.animation_data and owner.animation_data.action:
            names.add(owner.animation_data.action.name)
    for carrier in {item.parent, item.find_armature()} - {None}:
        names |= names_of(carrier)
    return names - {""}


def remember_names():
    """A message may name what an object hung from at first, which a step can delete or rename."""
    for item in habits.own_objects():
        item["first names"] = "|".join(names_of(item))
    for part in habits.parts():
        part["first names"] = part.wolfmodel_part.tag["first names"]
    return [names_of(item) for item in habits.own_objects()]


def show_everything():
    """Hiding is no edit, so what the user hid is shown again. What a clip hides stays hidden."""
    for collection in habits.collections():
        collection.hide_viewport = False
        habits.layer_of(collection).exclude = False
        habits.layer_of(collection).hide_viewport = False
    bpy.context.view_layer.update()
    for item in habits.own_objects():
        item.hide_viewport = False
        item.hide_set(item.wolfmodel_is_concealed)


def in_viewport(clips, steps):
    """Plays the clips, and returns the meshes at these steps of them, relative to the character's origin."""
    habits.choose_character()
    bpy.ops.wolfmodel.stop_clips()
    for clip in reversed(clips):
        bpy.ops.wolfmodel.play_clip(clip=clip)
    scene = bpy.context.scene
    origin = habits.the_character().wolfmodel_figure.origin
    meshes = [item for item in habits.visible(habits.own_objects()) if item.type == "MESH"]
    positions = {item: [] for item in meshes}
    for step in steps:
        scene.frame_set(scene.frame_preview_start + step)
        to_model = np.linalg.inv(origin.matrix_world) if origin else np.eye(4)
        for item in meshes:
            positions[item].append(viewport.world_positions(item) @ to_model[:3, :3].T + to_model[:3, 3])
    return [as_piece(item, np.array(positions[item])) for item in meshes]


def as_piece(item, positions):
    mesh = item.data
    corners = viewport.read(mesh.loop_triangles, "loops", 3, np.int32)
    vertices = viewport.read(mesh.loops, "vertex_index", 1, np.int32)[corners]
    image = next(node.image for node in item.active_material.node_tree.nodes if node.type == "TEX_IMAGE")
    uvs = viewport.read(mesh.uv_layers[0].uv, "vector", 2)[corners]
    return Piece(
        f"the object {item.name}", names_of(item), PurePosixPath(image.filepath).stem, positions[:, vertices], uvs
    )


def _fingerprints(piece):
    """Returns a row for each triangle, whatever the order of its corners. Rows are as far apart as the triangles."""
    centres = np.concatenate(piece.corners.mean(axis=2), axis=1) / np.sqrt(len(piece.corners))
    return np.hstack([centres, 50 * piece.uvs.mean(axis=1)])


def _has_all(wanted, others):
    """True if each triangle of `wanted` is among the others. Most often one has them all, in the same order."""
    if any(each.shape == wanted.shape and np.linalg.norm(each - wanted, axis=1).max() < TOLERANCE for each in others):
        return True
    rows = np.concatenate([np.empty((0, wanted.shape[1])), *others])
    squared = (wanted**2).sum(axis=1)[:, None] + (rows**2).sum(axis=1) - 2 * wanted @ rows.T
    return (squared < TOLERANCE**2).any(axis=1).all()


def _lacking(pieces, others):
    """Yields each piece that has a triangle which the others lack, or draw with another texture."""
    rows = [(other.texture, _fingerprints(other)) for other in others]
    for piece in pieces:
        wanted = _fingerprints(piece)
        if not _has_all(wanted, [each for texture, each in rows if texture == piece.texture]):
            yield "texture" if _has_all(wanted, [each for _, each in rows]) else "shape", piece


def differences(pieces, others):
    return [*_lacking(pieces, others), *_lacking(others, pieces)]


def at_steps(pieces, steps):
    return [replace(piece, corners=piece.corners[steps]) for piece in pieces]
