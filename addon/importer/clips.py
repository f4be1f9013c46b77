"""Giving an imported character the clips that the game lists for it."""

from collections.abc import Sequence
from pathlib import PurePosixPath

import bpy

from ..ffi.game import Assembly, Clip, Game
from ..ffi.library import ModelError
from ..scene.actions import TrackNames, add_take
from ..scene.characters import armature_in, current_parts
from ..scene.clips import add_range
from .skeletal_actions import add_animation, fits


def _keep_clip(character: bpy.types.Collection, clip: Clip, places: Sequence[str], track: str) -> None:
    kept = character.wolfmodel_figure.clips.add()
    kept.track = track
    kept.is_reversed = clip.reversed
    for name in ("name", "group", "fps", "loop", "move_speed", "blend", "priority", "animated_mask", "hidden_mask"):
        setattr(kept, name, getattr(clip, name))
    for frames in clip.parts:
        added = add_range(kept, places[frames.part], frames.first, frames.count)
        added.is_held = frames.held
        added.has_takes = bool(track) and frames.part == 0  # An MDX moves only the body.
    for part in clip.hidden_parts:
        kept.hidden_places.add().name = places[part]


def _keep_mdx(context: bpy.types.Context, game: Game, armature: bpy.types.Object, path: str) -> str:
    """Returns the `track` of the clips in this MDX."""
    with game.load_model(path) as mdx:
        if not fits(armature, mdx):
            raise ModelError(f"{path} has other bones than the body")
        take = add_animation(context, armature, path, mdx)
    take.action.wolfmodel_game_path = path
    track = TrackNames([armature]).new(PurePosixPath(path).name)
    add_take(armature, track, take, path)
    return track


def keep_clips(
    context: bpy.types.Context,
    game: Game,
    character: bpy.types.Collection,
    assembly: Assembly,
    places: Sequence[str],
    warnings: list[str],
) -> None:
    """A character gets every MDX of its animation group. A model on its own gets only the clips of its own MDX."""
    character.wolfmodel_figure.clip_list_kind = assembly.clip_list_kind
    body = current_parts(character)[places[0]]
    armature = armature_in(body)
    tracks = {"": "", body.wolfmodel_part.mdx_path.lower(): "", body.wolfmodel_part.path.lower(): ""}
    for path in dict.fromkeys(clip.mdx for clip in assembly.clips if clip.mdx):
        if armature and character.wolfmodel_figure.is_character and path.lower() not in tracks:
            try:
                tracks[path.lower()] = _keep_mdx(context, game, armature, path)
            except ModelError as error:
                warnings.append(f"the clips of {path} were left out: {error}")
    for clip in assembly.clips:
        if (track := tracks.get((clip.mdx or "").lower())) is not None:
            _keep_clip(character, clip, places, track)
