"""Porting a player in two halves, as Quake 3 has them. The library finds its limbs from how its vertices move."""

from collections.abc import Sequence
from itertools import accumulate, pairwise

import bpy
import numpy as np
from mathutils import Matrix

from ..ffi.arguments import Floats
from ..ffi.body import Body, WeightedMesh
from ..ffi.library import ModelError
from ..ffi.rig import Weights
from ..scene.characters import current_parts, frames_of, objects_of, tag_of
from ..scene.models import remembered_frames
from ..scene.sampling import Player, Run, sampling
from ..stored.names import is_tag, name_in_file
from ..transforms import as_transform, transformed_points
from . import like_stock
from .bodies import world_positions
from .job import CharacterJob
from .mesh_copies import copy_meshes

_MOST_FRAMES = 48
_STANDING_CLIPS = ("legs_idle", "torso_stand")

_Meshes = Sequence[bpy.types.Object]


def _frames_to_study(character: bpy.types.Collection, part: bpy.types.Collection) -> list[Run]:
    """The first is the one in which the player stands."""
    standing = (clip for clip in character.wolfmodel_figure.clips if clip.name.lower() in _STANDING_CLIPS)
    first = next((frames[0] for clip in standing if (frames := frames_of(clip, part))), 0)
    every = remembered_frames(part) or range(1)
    others = every[:: -(-len(every) // _MOST_FRAMES)] if len(every) > 1 else ()
    return [Run(range(frame, frame + 1)) for frame in (first, *others)]


def _named_tag(part: bpy.types.Collection, name: str) -> bpy.types.Object:
    for item in filter(is_tag, objects_of(part)):
        if name_in_file(item).lower() == name:
            return item
    raise ModelError(f"{part.name} has no {name}, which shows where the limbs are; add that tag")


def _hangs_from(item: bpy.types.Object | None, tag: bpy.types.Object) -> bool:
    return item is not None and (item == tag or _hangs_from(item.parent, tag))


def _positions_on(context: bpy.types.Context, tag: bpy.types.Object, meshes: _Meshes) -> Floats:
    depsgraph = context.evaluated_depsgraph_get()
    placed = [world_positions(item.evaluated_get(depsgraph)) for item in meshes]
    joined = np.concatenate([np.empty((0, 3), np.float32), *placed])
    return transformed_points(tag.matrix_world.inverted_safe(), joined)


def _stacked(frames: list[Floats]) -> Floats:
    if len({len(positions) for positions in frames}) > 1:
        raise ModelError("a modifier changes its number of vertices between frames; apply it")
    return np.array(frames)


def _split(mesh: WeightedMesh, counts: Sequence[int]) -> list[WeightedMesh]:
    """Gives each object its own run of the vertices."""
    pieces = []
    found = mesh.weights
    for start, end in pairwise(accumulate(counts, initial=0)):
        own = (found.vertices >= start) & (found.vertices < end)
        weights = Weights(found.vertices[own] - np.uint32(start), found.bones[own], found.weights[own])
        pieces.append(WeightedMesh(mesh.positions[start:end], weights))
    return pieces


class _Halves:
    def __init__(self, character: bpy.types.Collection, meshes: _Meshes) -> None:
        parts = {part.wolfmodel_part.role: part for part in current_parts(character).values()}
        if not {"legs", "torso"} <= parts.keys():
            raise ModelError(f"{character.name} is not a player; import a whole one with File > Import > Character")
        self._character = character
        self._legs = parts["legs"]
        self._torso = parts["torso"]
        self._waist = _named_tag(self._legs, "tag_torso")
        self._neck = _named_tag(self._torso, "tag_head")
        self._grip = _named_tag(self._torso, "tag_weapon")
        head = [item for item in meshes if _hangs_from(item, self._neck)]
        upper = [item for item in meshes if _hangs_from(item, self._waist) and item not in head]
        self.groups = ([item for item in meshes if not _hangs_from(item, self._waist)], upper, head)

    def body(self, context: bpy.types.Context, player: Player) -> Body:
        lower, upper, head = self.groups
        origin = tag_of(self._legs)
        legs = []
        waists = []
        for _ in player.step(_frames_to_study(self._character, self._legs)):
            legs.append(_positions_on(context, self._waist, lower))
            waists.append((origin.matrix_world.inverted_safe() if origin else Matrix()) @ self._waist.matrix_world)
        torso = []
        tags = []
        for _ in player.step(_frames_to_study(self._character, self._torso)):
            torso.append(_positions_on(context, self._waist, upper))
            to_waist = self._waist.matrix_world.inverted_safe()
            tags.append([(to_waist @ tag.matrix_world.translation)[:] for tag in (self._neck, self._grip)])
        next(player.step([Run(range(1))]))
        try:
            return Body.of_halves(
                _stacked(legs),
                _stacked(torso),
                _positions_on(context, self._neck, head),
                as_transform(waists[0]),
                np.array(tags, np.float32),
            )
        except ModelError as error:
            raise ModelError(f"{self._character.name}: {error}") from error


def fitted_halves(job: CharacterJob, character: bpy.types.Collection, meshes: _Meshes) -> bpy.types.Collection:
    halves = _Halves(character, meshes)
    with sampling(job.context, character.all_objects[:], own_timelines=True) as player:
        body = halves.body(job.context, player)
        copies = [copy_meshes(job, job.context.evaluated_depsgraph_get(), group) for group in halves.groups]

    def shaper(_stock: object, goal: Body) -> list[WeightedMesh]:
        counts = ([len(copy.mesh.vertices) for copy in group] for group in copies)
        return [piece for pair in zip(body.fitted_to(goal), counts, strict=True) for piece in _split(*pair)]

    job.warnings.append(
        f"{character.name} has no bones, so its joints and weights were worked out from its frames; play a clip, and "
        "repaint any that are wrong, as they may be on a tail, wings or a skirt"
    )
    with body:
        return like_stock.build(job, [copy for group in copies for copy in group], shaper)
