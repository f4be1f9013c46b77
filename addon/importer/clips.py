"""Giving an imported character the clips that the game lists for it."""

from collections.abc import Sequence
from pathlib import PurePosixPath

import bpy

from ..ffi.game import Assembly, Clip, Game
from ..ffi.library import ModelError
from ..scene.characters import armature_in, current_parts
from ..scene.clips import add_range
from ..scene.tracks import free_track_name, owners_in, stash
from .skeletal_actions import add_animation, fits


def _keep_clip(character: bpy.types.Collection, clip: Clip, places: Sequence[str], track: str) -> None:
    kept = character.wolfmodel_figure.clips.add()
    kept.name, kept.group, kept.track, kept.is_reversed = clip.name, clip.group, track, clip.reversed
    kept.fps, kept.loop, kept.move_speed, kept.blend = clip.fps, clip.loop, clip.move_speed, clip.blend
    kept.priority, kept.animated_mask, kept.hidden_mask = clip.priority, clip.animated_mask, clip.hidden_mask
    for frames in clip.parts:
        add_range(kept, places[frames.part], frames.first, frames.count, frames.held)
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
    character: bpy.types.Collection,
    assembly: Assembly,
    places: Sequence[str],
    warnings: list[str],
) -> None:
    """A character gets every MDX of its animation group; a model on its own, only the clips of the MDX it has."""
    character.wolfmodel_figure.clip_list_kind = assembly.clip_list_kind
    body = current_parts(character)[places[0]]
    armature = armature_in(body)
    tracks = {"": "", body.wolfmodel_part.mdx_path.lower(): "", body.wolfmodel_part.path.lower(): ""}
    for path in dict.fromkeys(clip.mdx for clip in assembly.clips if clip.mdx):
        if armature and character.wolfmodel_figure.is_character and path.lower() not in tracks:
            try:
                tracks[path.lower()] = _stash_mdx(context, game, armature, path)
            except ModelError as error:
                warnings.append(f"the clips of {path} were left out: {error}")
    for clip in assembly.clips:
        if (track := tracks.get((clip.mdx or "").lower())) is not None:
            _keep_clip(character, clip, places, track)
