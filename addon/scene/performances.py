"""What Retarget reads: an action on another armature, at the moments that become the frames of a clip."""

from collections.abc import Sequence
from contextlib import ExitStack
from dataclasses import dataclass

import bpy
import numpy as np
from mathutils import Matrix

from ..compat import Take, curves_for
from ..ffi.arguments import Floats
from ..ffi.clips import clip_named
from ..ffi.library import ModelError, call
from ..progress import pause, progress
from ..transforms import as_transforms, transformed, unpack_matrices
from .actions import active_take, timeline_of
from .characters import character_of, frames_of, loop_of, takes_of
from .models import model_of
from .sampling import Run, sampling
from .state import set_for_now, unstretch_time

_FASTEST = 30  # Frames beyond this many a second would only make the file larger.


@dataclass(frozen=True)
class Performance:
    armature: bpy.types.Object
    take: Take
    times: Sequence[float]  # These are frames of the action, and may have fractions.
    fps: float  # This is the rate at which `times` follow each other.
    replaces_t_pose: bool = False  # True if an opening frame of T pose is not wanted.


def scene_rate(scene: bpy.types.Scene) -> float:
    """A playing clip has replaced the scene's own rate, unless an importer has set another since."""
    shown = float(scene.render.fps / scene.render.fps_base)
    own = scene.wolfmodel_rate
    playing = (clip for each in bpy.data.collections for clip in each.wolfmodel_figure.clips if clip.is_playing)
    is_replaced = own.fps and any(abs(clip.fps - shown) < 0.01 for clip in playing)
    return own.fps / own.fps_base if is_replaced else shown


def moves_bones(armature: bpy.types.Object, action: bpy.types.Action) -> bool:
    keyed = {curve.data_path.rpartition(".")[0] for curve in curves_for(armature, Take(action))}
    return any(bone.path_from_id() in keyed for bone in armature.pose.bones)


def _chosen_span(name: str, start: float, end: float, first: int | None, last: int | None) -> tuple[float, float]:
    chosen_start = start if first is None else max(first, start)
    chosen_end = end if last is None else min(last, end)
    if chosen_end < chosen_start:
        raise ModelError(f'none of the chosen frames is in "{name}"; choose some from {start:g} to {end:g}')
    return chosen_start, chosen_end


def of_action(
    armature: bpy.types.Object, action: bpy.types.Action, rate: float, first: int | None = None, last: int | None = None
) -> Performance:
    """`rate` is the action's frames a second. The performance lasts as long, at a rate that a clip list can hold."""
    if not moves_bones(armature, action):
        raise ModelError(
            f'the action "{action.name}" moves no bone of {armature.name}; choose one that was made for it'
        )
    start, end = _chosen_span(action.name, action.frame_range[0], action.frame_range[1], first, last)
    fps = min(max(round(rate), 1), _FASTEST)
    count = round((end - start) / rate * fps) + 1
    call("wm_require_frame_count", min(count, 2**31))
    active = active_take(armature)
    take = active if active and active.action == action else Take(action)
    return Performance(armature, take, np.linspace(start, end, count).tolist(), fps)


def clip_names(armature: bpy.types.Object) -> list[str]:
    model = model_of([armature])
    clips = character_of(model).wolfmodel_figure.clips if model and timeline_of(armature) else ()
    return [clip.name for clip in clips if frames_of(clip, model)]


def of_clip(
    armature: bpy.types.Object, name: str, first: int | None = None, last: int | None = None
) -> Performance | None:
    """Returns None unless the armature is that of a character with such a clip."""
    part = model_of([armature])
    timeline = timeline_of(armature)
    if part is None or timeline is None:
        return None
    clips = [clip for clip in character_of(part).wolfmodel_figure.clips if frames_of(clip, part)]
    index = clip_named([clip.name for clip in clips], name)
    if index is None:
        return None
    clip = clips[index]
    frames = frames_of(clip, part)
    start, end = _chosen_span(clip.name, min(frames), max(frames), first, last)
    times = [frame for frame in frames if start <= frame <= end]
    if len(times) == len(frames) <= loop_of(clip, len(frames)):
        times.append(times[0])
    return Performance(armature, takes_of(clip, part).get(armature, timeline), times, clip.fps)


def _pose_of(armature: bpy.types.Object) -> Floats:
    matrices = np.empty(16 * len(armature.pose.bones), np.float32)
    armature.pose.bones.foreach_get("matrix", matrices)
    return transformed(as_transforms([armature.matrix_world]), unpack_matrices(matrices))[0]


async def sample(
    context: bpy.types.Context, performance: Performance, idle: Sequence[bpy.types.Collection] = ()
) -> tuple[Matrix, Floats]:
    """Returns the armature's matrix in the first frame, and its bones in world space in every frame."""
    armature = performance.armature
    order = [armature.pose.bones.find(bone.name) for bone in armature.data.bones]
    poses = np.empty((len(performance.times), len(order), 4, 3), np.float32)
    with ExitStack() as undo:
        if armature.animation_data is None:
            armature.animation_data_create()
            undo.callback(armature.animation_data_clear)
        player = undo.enter_context(sampling(context, [armature], own_timelines=False, idle=idle))
        show = undo.enter_context(progress(context, len(poses), f"Retargeting {performance.take.action.name}"))
        unstretch_time(context.scene, undo)
        set_for_now(undo, armature.data, "pose_position", "POSE")
        start = int(performance.times[0])
        next(player.step([Run(range(start, start + 1), {armature: performance.take})]))
        placement = armature.evaluated_get(context.evaluated_depsgraph_get()).matrix_world.copy()
        for done, time in enumerate(performance.times):
            frame, fraction = divmod(time, 1)
            context.scene.frame_set(int(frame), subframe=fraction)
            poses[done] = _pose_of(armature.evaluated_get(context.evaluated_depsgraph_get()))[order]
            show(done)
            await pause()
    return placement, poses
