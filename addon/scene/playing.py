"""Playing a clip on every part of a character."""

from collections.abc import Iterable, Sequence
from contextlib import suppress

import bpy

from ..ffi.clips import clip_named, playback
from ..ffi.library import ModelError
from ..stored.game import StoredClip
from ..stored.tags import is_surface
from .actions import active_take, clip_tracks, displaced_timeline, owners_in, timeline_of
from .characters import all_parts, current_parts, frames_of, longest_frames, loop_of, objects_of, takes_of
from .retiming import release, retime, show_take
from .rig_parts import is_new_weapon, part_of_mesh


def find_clip(character: bpy.types.Collection, name: str) -> int:
    """Returns the clip's index. Letter case does not matter, and "walk" also finds LEGS_WALK."""
    index = clip_named([clip.name for clip in character.wolfmodel_figure.clips], name)
    if index is None:
        raise ModelError(f'{character.name} has no clip named "{name}"; the Clips panel lists those that it has')
    return index


def _has_unmuted_clip(owner: bpy.types.ID) -> bool:
    return bool(owner.animation_data) and not all(track.mute for track in clip_tracks(owner))


def _drive(part: bpy.types.Collection, clips: Sequence[StoredClip], timeline: range, fps: float) -> None:
    clip = next((clip for clip in clips if frames_of(clip, part)), None)
    shown = [part.wolfmodel_part.rest_frame]
    takes = {}
    if clip:
        frames = frames_of(clip, part)
        loop = loop_of(clip, len(frames))
        shown = [frames[place] for place in playback(len(frames), loop, clip.fps, fps, len(timeline))]
        takes = takes_of(clip, part)
    is_retimed = shown != list(timeline)
    for owner in owners_in(objects_of(part)):
        for track in owner.animation_data.nla_tracks if owner.animation_data else ():
            if track.is_solo:  # Blender would play that track and nothing else.
                track.is_solo = False
        take = takes.get(owner) or displaced_timeline(owner)
        if take is None and not active_take(owner) and (is_retimed or _has_unmuted_clip(owner)):
            take = timeline_of(owner)  # It was pushed down, where it cannot be retimed and other tracks can cover it.
        if take:
            show_take(owner, take)
        if is_retimed:
            retime(owner, timeline.start, shown)


def hide_as_in_game(context: bpy.types.Context, objects: Iterable[bpy.types.Object], concealed: bool) -> None:
    """Hides objects with the eye icon, so that Blender still evaluates them. What the user hid is left alone."""
    for item in objects:
        if item.wolfmodel_is_concealed != concealed:
            item.wolfmodel_is_concealed = item.hide_render = concealed
            with suppress(RuntimeError):  # Its collection is excluded from the view layer.
                item.hide_set(concealed, view_layer=context.view_layer)


def _show_rig_parts(context: bpy.types.Context, weapon: bpy.types.Collection, clips: Sequence[StoredClip]) -> None:
    masks = [clip.hidden_mask for clip in clips if clip.hidden_mask]
    for item in filter(is_surface, weapon.all_objects[:]):
        number = part_of_mesh(weapon, item) if masks else None
        hide_as_in_game(context, [item], number is not None and any(mask >> number & 1 for mask in masks))


def _show_parts(context: bpy.types.Context, character: bpy.types.Collection, clips: Sequence[StoredClip]) -> None:
    """Only the parts that some clip hides are touched."""
    affected = {place.name for clip in character.wolfmodel_figure.clips for place in clip.hidden_places}
    for place, part in current_parts(character).items():
        if place in affected and not part.wolfmodel_part.is_occasional:
            meshes = (item for item in objects_of(part) if item.type == "MESH")
            hide_as_in_game(context, meshes, any(place in clip.hidden_places for clip in clips))


def _playing(character: bpy.types.Collection) -> list[StoredClip]:
    """The clip that was picked last comes first."""
    stored = character.wolfmodel_figure
    order = sorted(enumerate(stored.clips), key=lambda numbered: numbered[0] != stored.active_clip)
    return [clip for _, clip in order if clip.is_playing and can_play(clip, character)]


def _require_playable(clip: StoredClip, character: bpy.types.Collection) -> None:
    if not longest_frames(clip, character):
        raise ModelError(f"the clip {clip.name} has no frames in any part of {character.name}")
    for part in current_parts(character).values():
        takes_of(clip, part)


def can_play(clip: StoredClip, character: bpy.types.Collection) -> bool:
    try:
        _require_playable(clip, character)
    except ModelError:
        return False
    return True


def replay(context: bpy.types.Context, character: bpy.types.Collection) -> range:
    """Makes the parts show the clips that are playing. Returns the scene frames that those clips take."""
    for owner in owners_in(item for part in all_parts(character) for item in objects_of(part)):
        release(owner)
    clips = _playing(character)
    show = _show_rig_parts if is_new_weapon(character) else _show_parts
    show(context, character, clips)
    if not clips:
        return range(0)
    frames = longest_frames(clips[0], character)
    # One part keeps its own frame numbers, so that its keys can be edited where they show.
    timeline = range(min(frames), max(frames) + 1)
    for part in current_parts(character).values():
        _drive(part, clips, timeline, clips[0].fps)
    return timeline


def _set_preview_range(scene: bpy.types.Scene, first: int, last: int) -> None:
    scene.use_preview_range = True
    scene.frame_preview_end = last  # Each end pushes the other out of its way, so this one is set twice.
    scene.frame_preview_start = first
    scene.frame_preview_end = last


def show_frames(scene: bpy.types.Scene, timeline: range) -> None:
    _set_preview_range(scene, timeline[0], timeline[-1])
    scene.frame_set(timeline[0])


def _keep_scene_settings(scene: bpy.types.Scene) -> None:
    own = scene.wolfmodel_rate
    if not own.fps:
        own.fps = scene.render.fps
        own.fps_base = scene.render.fps_base
        own.use_preview_range = scene.use_preview_range
        own.preview_start = scene.frame_preview_start
        own.preview_end = scene.frame_preview_end


def _restore_scene_settings(scene: bpy.types.Scene) -> None:
    own = scene.wolfmodel_rate
    if own.fps:
        scene.render.fps = own.fps
        scene.render.fps_base = own.fps_base
        _set_preview_range(scene, own.preview_start, own.preview_end)
        scene.use_preview_range = own.use_preview_range
        own.fps = 0


def play(context: bpy.types.Context, character: bpy.types.Collection, index: int) -> None:
    """A clip that moves other parts goes on playing, so that the legs can walk while the torso fires."""
    stored = character.wolfmodel_figure
    scene = context.scene
    picked = stored.clips[index]
    _require_playable(picked, character)
    places = {each.place for each in picked.ranges}
    for clip in stored.clips:
        if clip.is_playing and not places.isdisjoint(each.place for each in clip.ranges):
            clip.is_playing = False
    stored.active_clip = index
    picked.is_playing = True
    timeline = replay(context, character)
    _keep_scene_settings(scene)
    scene.render.fps = max(round(picked.fps), 1)
    scene.render.fps_base = scene.render.fps / picked.fps
    show_frames(scene, timeline)


def stand(context: bpy.types.Context, character: bpy.types.Collection) -> None:
    """Plays the idle clip of a character in two halves, whose frame 0 is the start of its death."""
    clips = character.wolfmodel_figure.clips
    for index, clip in enumerate(clips):
        if clip.name.lower() == "legs_idle" and longest_frames(clip, character):
            play(context, character, index)
            return


def stop(context: bpy.types.Context, character: bpy.types.Collection) -> None:
    for clip in character.wolfmodel_figure.clips:
        if clip.is_playing:
            clip.is_playing = False
    replay(context, character)
    _restore_scene_settings(context.scene)
    context.scene.frame_set(context.scene.frame_current)
