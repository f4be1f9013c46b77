"""Filling a figure's list of clips: from the game's, from actions, and by splitting the timeline into actions."""

from collections.abc import Sequence
from pathlib import PurePosixPath

import bpy
import numpy as np

from ..compat import NewAction, curves_playing_on
from ..ffi.arguments import Floats
from ..ffi.game import Assembly, Clip, Game
from ..ffi.library import ModelError
from ..importer.curves import write_keys
from ..importer.skeletal_actions import add_animation, fits
from ..progress import progress
from ..stored.game import StoredClip
from .figures import worn_parts
from .playing import frames_of, release_all
from .tracks import digest_of, free_track_name, keys_of, owners_in, stash, use_track


def armature_in(model: bpy.types.Collection) -> bpy.types.Object | None:
    return next((item for item in model.objects if item.type == "ARMATURE"), None)


def _add_range(clip: StoredClip, place: str, first: int, count: int, is_held: bool = False) -> None:
    added = clip.ranges.add()
    added.place, added.first, added.count, added.is_held = place, first, count, is_held


def _keep_clip(figure: bpy.types.Collection, clip: Clip, places: Sequence[str], track: str) -> None:
    kept = figure.wolfmodel_figure.clips.add()
    kept.name, kept.group, kept.track, kept.is_reversed = clip.name, clip.group, track, clip.reversed
    kept.fps, kept.loop, kept.move_speed, kept.blend = clip.fps, clip.loop, clip.move_speed, clip.blend
    kept.priority, kept.animated_mask, kept.hidden_mask = clip.priority, clip.animated_mask, clip.hidden_mask
    for frames in clip.parts:
        _add_range(kept, places[frames.part], frames.first, frames.count, frames.held)
    for part in clip.hidden_parts:
        kept.hidden_places.add().name = places[part]


def _stash_mdx(context: bpy.types.Context, game: Game, armature: bpy.types.Object, path: str) -> str:
    with game.load_model(path) as mdx:
        if not fits(armature, mdx):
            raise ModelError(f"{path} has other bones than the body")
        action = add_animation(context, armature, path, mdx)
    action.wolfmodel_game_path = path
    track = free_track_name(owners_in([armature]), PurePosixPath(path).name)
    stash(armature, track, action)
    return track


def keep_clips(
    context: bpy.types.Context,
    game: Game,
    figure: bpy.types.Collection,
    assembly: Assembly,
    places: Sequence[str],
    warnings: list[str],
) -> None:
    """A character gets every MDX of its animation group; a model on its own, only the clips of the MDX it has."""
    figure.wolfmodel_figure.clip_list_kind = assembly.clip_list_kind
    body = worn_parts(figure)[places[0]]
    armature = armature_in(body)
    tracks = {"": "", body.wolfmodel_part.mdx_path.lower(): "", body.wolfmodel_part.path.lower(): ""}
    for path in dict.fromkeys(clip.mdx for clip in assembly.clips if clip.mdx):
        if armature and figure.wolfmodel_figure.is_character and path.lower() not in tracks:
            try:
                tracks[path.lower()] = _stash_mdx(context, game, armature, path)
            except ModelError as error:
                warnings.append(f"the clips of {path} were left out: {error}")
    for clip in assembly.clips:
        if (track := tracks.get((clip.mdx or "").lower())) is not None:
            _keep_clip(figure, clip, places, track)


def add_clip(
    context: bpy.types.Context, figure: bpy.types.Collection, action: bpy.types.Action | None = None
) -> StoredClip:
    """An action for the figure's armature or, without one, the frames that the timeline plays."""
    scene, parts = context.scene, worn_parts(figure)
    first, last = scene.frame_start, scene.frame_end
    if scene.use_preview_range:
        first, last = scene.frame_preview_start, scene.frame_preview_end
    body = next(filter(armature_in, parts.values()), None)
    if action and not body:
        raise ModelError(f"{figure.name} has no armature to play {action.name}; add a range of frames instead")
    clip = figure.wolfmodel_figure.clips.add()
    clip.name, clip.fps = action.name if action else "clip", scene.render.fps / scene.render.fps_base
    if action and body:
        armature = armature_in(body)
        clip.track, clip.is_whole_action = free_track_name(owners_in(body.objects), action.name), True
        stash(armature, clip.track, action)
    _add_range(clip, body.wolfmodel_part.place if body else next(iter(parts), ""), first, last - first + 1)
    return clip


def _values_at(curve: bpy.types.FCurve, keys: Floats, frames: range) -> Floats:
    """`keys` are the curve's, which an import leaves on every frame."""
    found = np.searchsorted(keys[:, 0], frames).clip(0, max(len(keys) - 1, 0))
    if len(keys) and not curve.modifiers and np.array_equal(keys[found, 0], frames):
        return keys[found, 1]
    return np.array([curve.evaluate(frame) for frame in frames], np.float32)


def _cut(owner: bpy.types.ID, curves: Sequence[tuple[bpy.types.FCurve, Floats]], name: str, frames: range) -> NewAction:
    new = NewAction(name, owner)
    for curve, keys in curves:
        values = _values_at(curve, keys, frames)
        times = sorted({0, len(frames) - 1}) if values.min() == values.max() else list(range(len(frames)))
        copy = new.curve(curve.data_path, curve.array_index, curve.group.name if curve.group else "")
        write_keys(copy, times, values[times])
    new.action.wolfmodel.split_digest = digest_of(new.action)
    return new


def _split_owner(owner: bpy.types.ID, part: bpy.types.Collection, cuts: Sequence[tuple[StoredClip, str]]) -> None:
    suffix = "" if owner == armature_in(part) else f" {getattr(owner, 'user', owner).name}"
    for source in dict.fromkeys(clip.track for clip, _ in cuts):
        use_track(owner, source)
        curves = [(curve, keys_of(curve)) for curve in curves_playing_on(owner)]
        for clip, track in cuts:
            if curves and clip.track == source and (frames := frames_of(clip, part)):
                stash(owner, track, _cut(owner, curves, clip.name + suffix, frames).action)
    use_track(owner, "")


def split_into_actions(context: bpy.types.Context, figure: bpy.types.Collection, clips: Sequence[StoredClip]) -> int:
    """Each clip gets actions of its own, from frame 0, on tracks named after it. Gives how many clips did."""
    release_all(figure)
    owners = [(owner, part) for part in worn_parts(figure).values() for owner in owners_in(part.objects)]
    cuts: list[tuple[StoredClip, str]] = []
    for clip in clips:
        if not clip.is_whole_action and any(frames_of(clip, part) for _, part in owners):
            cuts.append((clip, free_track_name((owner for owner, _ in owners), clip.name, (name for _, name in cuts))))
    with progress(context, len(owners)) as show:
        for done, (owner, part) in enumerate(owners):
            show(done)
            _split_owner(owner, part, cuts)
    for clip, track in cuts:
        clip.track, clip.is_whole_action, clip.is_reversed = track, True, False
        for each in clip.ranges:
            each.first = 0
    return len(cuts)
