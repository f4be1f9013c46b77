"""Playing a clip on every part of a character."""

from collections.abc import Sequence

import bpy

from ..ffi.library import ModelError
from ..stored.game import StoredClip
from .characters import all_parts, current_parts, hide_as_in_game
from .tracks import owners_in, release, retime, strip_on, use_track


def find_clip(character: bpy.types.Collection, name: str) -> int:
    """In any case; "walk" also finds LEGS_WALK."""
    names = [clip.name.lower() for clip in character.wolfmodel_figure.clips]
    for prefix in ("", "both_", "legs_", "torso_"):
        if prefix + name.lower() in names:
            return names.index(prefix + name.lower())
    raise ModelError(f'{character.name} has no clip named "{name}"; the Clips panel lists those that it has')


def frames_of(clip: StoredClip, part: bpy.types.Collection) -> range:
    """In playing order; none for a part that the clip does not drive."""
    found = next((each for each in clip.ranges if each.place == part.wolfmodel_part.place), None)
    if found is None:
        return range(0)
    frames = range(found.first, found.first + found.count)
    if clip.track:
        strips = [strip for owner in owners_in(part.objects) if (strip := strip_on(owner, clip.track))]
        if not strips and not clip.is_whole_action:
            return range(0)
        if strips and clip.is_whole_action:
            starts, ends = zip(*(strip.action.frame_range for strip in strips), strict=True)
            frames = range(round(min(starts)), round(max(ends)) + 1)
    return frames[::-1] if clip.is_reversed else frames


def longest_frames(clip: StoredClip, character: bpy.types.Collection) -> range:
    """Of the first part that goes through the whole clip."""
    return max((frames_of(clip, part) for part in current_parts(character).values()), key=len, default=range(0))


def _frame_at(frames: range, loop: int, step: int) -> int:
    loop = min(loop, len(frames))
    if step < len(frames):
        return frames[step]
    return frames[len(frames) - loop + (step - len(frames)) % loop] if loop else frames[-1]


def _drive(part: bpy.types.Collection, clips: Sequence[StoredClip], timeline: range, fps: float) -> None:
    clip = next((clip for clip in clips if frames_of(clip, part)), None)
    shown = [part.wolfmodel_part.rest_frame]
    if clip:
        frames = frames_of(clip, part)
        shown = [_frame_at(frames, clip.loop, int(step * clip.fps / fps)) for step in range(len(timeline))]
    for owner in owners_in(part.objects):
        use_track(owner, clip.track if clip else "")
        if shown != list(timeline):
            retime(owner, timeline.start, shown)


def _show_parts(context: bpy.types.Context, character: bpy.types.Collection, clips: Sequence[StoredClip]) -> None:
    """Only those that some clip hides are touched."""
    affected = {place.name for clip in character.wolfmodel_figure.clips for place in clip.hidden_places}
    for place, part in current_parts(character).items():
        if place in affected and not part.wolfmodel_part.is_occasional:
            meshes = (item for item in part.objects if item.type == "MESH")
            hide_as_in_game(context, meshes, any(place in clip.hidden_places for clip in clips))


def release_all(character: bpy.types.Collection) -> None:
    for part in all_parts(character):
        for owner in owners_in(part.objects):
            release(owner)


def _playing(character: bpy.types.Collection) -> list[StoredClip]:
    """The one picked last comes first."""
    stored = character.wolfmodel_figure
    order = sorted(enumerate(stored.clips), key=lambda numbered: numbered[0] != stored.active_clip)
    return [clip for _, clip in order if clip.is_playing and longest_frames(clip, character)]


def replay(context: bpy.types.Context, character: bpy.types.Collection) -> range:
    """Makes the parts show the clips that are playing. Gives the scene frames that those take."""
    release_all(character)
    clips = _playing(character)
    _show_parts(context, character, clips)
    if not clips:
        return range(0)
    frames = longest_frames(clips[0], character)
    timeline = range(min(frames), max(frames) + 1)  # that part's own, so that its keys can be edited where they show
    for part in current_parts(character).values():
        _drive(part, clips, timeline, clips[0].fps)
    return timeline


def show_frames(scene: bpy.types.Scene, timeline: range) -> None:
    scene.use_preview_range = True
    scene.frame_preview_end = timeline[-1]  # each end pushes the other out of its way
    scene.frame_preview_start, scene.frame_preview_end = timeline[0], timeline[-1]
    scene.frame_set(timeline[0])


def play(context: bpy.types.Context, character: bpy.types.Collection, index: int) -> None:
    """A clip that drives other parts goes on playing, as the legs walk while the torso fires."""
    stored, scene = character.wolfmodel_figure, context.scene
    picked = stored.clips[index]
    if not longest_frames(picked, character):
        raise ModelError(f"the clip {picked.name} has no frames in any part of {character.name}")
    places = {each.place for each in picked.ranges}
    for clip in stored.clips:
        clip.is_playing = clip.is_playing and places.isdisjoint(each.place for each in clip.ranges)
    stored.active_clip, picked.is_playing = index, True
    timeline = replay(context, character)
    if not scene.wolfmodel_rate.fps:
        scene.wolfmodel_rate.fps, scene.wolfmodel_rate.fps_base = scene.render.fps, scene.render.fps_base
    scene.render.fps = max(round(picked.fps), 1)
    scene.render.fps_base = scene.render.fps / picked.fps
    show_frames(scene, timeline)


def stand(context: bpy.types.Context, character: bpy.types.Collection) -> None:
    """Frame 0 of a character in two halves is the start of its death."""
    clips = character.wolfmodel_figure.clips
    for index, clip in enumerate(clips):
        if clip.name.lower() == "legs_idle" and longest_frames(clip, character):
            play(context, character, index)
            return


def stop(context: bpy.types.Context, character: bpy.types.Collection) -> None:
    for clip in character.wolfmodel_figure.clips:
        clip.is_playing = False
    replay(context, character)
    scene, own = context.scene, context.scene.wolfmodel_rate
    if own.fps:
        scene.render.fps, scene.render.fps_base, own.fps = own.fps, own.fps_base, 0
    scene.use_preview_range = False
    scene.frame_set(scene.frame_current)
