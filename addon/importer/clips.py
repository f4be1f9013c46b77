"""Giving an imported character the clips that the game lists for it."""

from collections.abc import Sequence
from pathlib import PurePosixPath

import bpy

from ..ffi.game import Assembly, Clip, Game
from ..ffi.library import ModelError
from ..scene.actions import TrackNames, add_take
from ..scene.characters import armature_in, current_parts
from ..scene.clip_lists import fill_clip, keep_lists
from .skeletal_actions import add_animation, fits


def _keep_mdx(
    context: bpy.types.Context, game: Game, armature: bpy.types.Object, path: str, clips: Sequence[Clip]
) -> str:
    """Returns the `track` of the clips in this MDX."""
    with game.load_model(path) as mdx:
        if not fits(armature, mdx):
            raise ModelError(f"{path} has other bones than the body")
        take = add_animation(
            context, armature, path, mdx, [clip for clip in clips if (clip.mdx or "").lower() == path.lower()]
        )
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
    body = current_parts(character)[places[0]]
    armature = armature_in(body)
    tracks = {"": "", body.wolfmodel_part.mdx_path.lower(): "", body.wolfmodel_part.path.lower(): ""}
    for path in dict.fromkeys(clip.mdx for clip in assembly.clips if clip.mdx):
        if armature and character.wolfmodel_figure.is_character and path.lower() not in tracks:
            try:
                tracks[path.lower()] = _keep_mdx(context, game, armature, path, assembly.clips)
            except ModelError as error:
                warnings.append(f"the clips of {path} were left out: {error}")
    clips = [clip for clip in assembly.clips if (clip.mdx or "").lower() in tracks]
    keep_lists(character, game, assembly, clips, places)
    for record, clip in enumerate(clips):
        kept = character.wolfmodel_figure.clips.add()
        fill_clip(kept, clip, places, record)
        kept.track = tracks[(clip.mdx or "").lower()]
        if kept.track:
            kept.ranges[0].has_takes = True  # An MDX moves only the body.
