"""The animations that a rig brings, from which the game's clips are chosen."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace

import bpy
import numpy as np

from ..compat import NewAction, Take, curves_for
from ..stored.game import StoredClip
from .actions import owners_in, rest_value, timeline_of, users_take
from .characters import armature_in, frames_of, objects_of, takes_of
from .curves import write_keys

_LEAST_TRAVEL = 4  # This is in game units. A loop that ends nearer to its start stays in place already.
_ROTATIONS = {"QUATERNION": "rotation_quaternion", "AXIS_ANGLE": "rotation_axis_angle"}


@dataclass(frozen=True, eq=False)
class Source:
    name: str
    frames: range  # These are in playing order.
    fps: float
    takes: Mapping[bpy.types.ID, Take] = field(default_factory=dict)  # With none, the frames are the timeline's.
    is_whole_action: bool = False


def _own_takes(owner: bpy.types.ID) -> Iterator[tuple[str, Take]]:
    """Yields each take that the owner is known to play, with the name of its NLA track or its action."""
    for track in owner.animation_data.nla_tracks if owner.animation_data else ():
        for strip in track.strips:
            if strip.action:
                take = Take(strip.action, getattr(strip, "action_slot_handle", 0))
                yield (track.name if len(track.strips) == 1 else strip.action.name), take
    if active := users_take(owner):
        yield active.action.name, active


def _moves_bones_of(armature: bpy.types.Object, take: Take) -> bool:
    """An action that was made for another skeleton may still share a name or two with this one."""
    paths = {curve.data_path.rpartition(".")[0] for curve in curves_for(armature, take)}
    named = {path for path in paths if path.startswith("pose.bones[") and path.endswith("]")}
    return 2 * len(named & {bone.path_from_id() for bone in armature.pose.bones}) > len(named)


def _takes_by_action(part: bpy.types.Collection) -> dict[str, dict[bpy.types.ID, Take]]:
    """An importer keeps one animation of several objects in the slots of one action, or on tracks of one name."""
    armature = armature_in(part)
    found: dict[str, dict[bpy.types.ID, Take]] = {}
    on_tracks: dict[str, dict[bpy.types.ID, Take]] = {}
    if armature:
        own = {take.action: take for _, take in _own_takes(armature)}
        takes = (own.get(action, Take(action)) for action in bpy.data.actions)
        found = {take.action.name: {armature: take} for take in takes if _moves_bones_of(armature, take)}
        on_tracks = {
            track: found[take.action.name] for track, take in _own_takes(armature) if take.action.name in found
        }
    for owner in owners_in(item for item in objects_of(part) if item != armature):
        for track, take in _own_takes(owner):
            together = found.get(take.action.name) or on_tracks.get(track) or found.setdefault(take.action.name, {})
            together[owner] = take
            on_tracks.setdefault(track, together)
    return found


def _scene_rate(scene: bpy.types.Scene) -> float:
    """A playing clip has put its own rate in the place of the scene's."""
    own = scene.wolfmodel_rate if scene.wolfmodel_rate.fps else scene.render
    return float(own.fps / own.fps_base)


def _source_of_clip(clip: StoredClip, part: bpy.types.Collection) -> Source:
    return Source(clip.name, frames_of(clip, part), clip.fps, takes_of(clip, part))


def sources_of(scene: bpy.types.Scene, character: bpy.types.Collection, part: bpy.types.Collection) -> list[Source]:
    """Returns the clips that a ported character had, and then the actions that fit the part."""
    sources = [_source_of_clip(clip, part) for clip in character.wolfmodel_figure.source_clips]
    known = {take.action for source in sources for take in source.takes.values()}
    known |= {take.action for take in map(timeline_of, owners_in(objects_of(part))) if take}
    for name, takes in _takes_by_action(part).items():
        actions = {take.action for take in takes.values()}
        if actions.isdisjoint(known):
            ends = [round(end) for action in actions for end in action.frame_range]
            sources.append(Source(name, range(min(ends), max(ends) + 1), _scene_rate(scene), takes, True))
    return [source for source in sources if source.frames]


def rest_source(scene: bpy.types.Scene, part: bpy.types.Collection) -> Source:
    """Makes an action that holds the rest pose, for the user to pose."""
    armature = armature_in(part)
    if armature is None:
        return Source("", range(scene.frame_current, scene.frame_current + 1), _scene_rate(scene))
    new = NewAction("held pose", armature)
    for bone in armature.pose.bones:
        for name in ("location", _ROTATIONS.get(bone.rotation_mode, "rotation_euler"), "scale"):
            path = bone.path_from_id(name)
            for index, value in enumerate(rest_value(armature, path) or ()):
                write_keys(new.curve(path, index, bone.name), [0], [value])
    return Source(new.action.name, range(1), _scene_rate(scene), {armature: new.take})


def _change_over(curve: bpy.types.FCurve) -> float:
    first, last = curve.id_data.frame_range
    return float(curve.evaluate(last) - curve.evaluate(first))


def _travelling_curves(owner: bpy.types.ID, take: Take) -> list[bpy.types.FCurve]:
    if not isinstance(owner, bpy.types.Object):
        return []
    of_bones = owner.matrix_world.median_scale
    of_object = (owner.matrix_world @ owner.matrix_basis.inverted_safe()).median_scale
    moves = [curve for curve in curves_for(owner, take) if curve.data_path.rpartition(".")[2] == "location"]
    distances = (
        abs(_change_over(curve)) * (of_object if curve.data_path == "location" else of_bones) for curve in moves
    )
    return moves if max(distances, default=0) > _LEAST_TRAVEL else []


def _without_travel(owner: bpy.types.ID, take: Take) -> Take:
    copy = Take(take.action.copy(), take.slot)
    copy.action.name = f"{take.action.name} in place"
    first, last = copy.action.frame_range
    for curve in _travelling_curves(owner, copy):
        slope = _change_over(curve) / (last - first)
        for key in curve.keyframe_points:
            for point in (key.co, key.handle_left, key.handle_right):
                point.y -= slope * (point.x - first)
        curve.update()
    return copy


def _ends_as_it_starts(takes: Mapping[bpy.types.ID, Take]) -> bool:
    """True if the last pose is nearer to the first than half a frame's motion."""
    curves = [curve for owner, take in takes.items() for curve in curves_for(owner, take)]
    values = np.empty((len(curves), 3))
    for row, curve in zip(values, curves, strict=True):
        first, last = curve.id_data.frame_range
        row[:] = [curve.evaluate(frame) for frame in (first, first + 1, last)]
        if curve.data_path.endswith("quaternion"):  # A quaternion and its negative are one rotation.
            row[:] = np.abs(row)
    return bool(np.abs(values[:, 2] - values[:, 0]).sum() <= np.abs(values[:, 1] - values[:, 0]).sum() / 2)


def as_loop(source: Source, warnings: list[str]) -> Source:
    """The game moves the player itself, and goes from a loop's last frame to its first."""
    if not source.is_whole_action or len(source.frames) < 3:
        return source
    takes = dict(source.takes)
    for owner, take in source.takes.items():
        if _travelling_curves(owner, take):
            takes[owner] = _without_travel(owner, take)
            warnings.append(
                f'the action "{take.action.name}" travels, but the game moves the player itself, so the clips play '
                f'its copy "{takes[owner].action.name}"'
            )
    if _ends_as_it_starts(takes):
        return replace(source, takes=takes, frames=source.frames[:-1], is_whole_action=False)
    return replace(source, takes=takes)
