"""Stepping the scene through chosen frames of chosen actions, and leaving it as it was.

with sampling(context, objects, own_timelines=True) as player:
    for frame in player.step([Run(range(20)), Run(range(10), takes_of(clip, part))]):
        ...  # Read the evaluated objects.
"""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, field

import bpy
import numpy as np

from ..compat import NewAction, Take, assign_take, curves_for, is_same_take
from .actions import (
    active_take,
    clip_tracks,
    displaced_timeline,
    owners_in,
    rest_bones,
    rest_value,
    switch_take,
    timeline_of,
    users_take,
)
from .curves import is_played, values_at, write_keys
from .retiming import retiming_track
from .state import disable, leave_edit_mode, reveal, set_for_now, unstretch_time
from .unkeyed import UnkeyedValues

_Channel = tuple[str, int]  # A curve's data path and array index.


@dataclass(frozen=True)
class Run:
    """Frames to go through. An owner with no take here plays its timeline."""

    frames: range
    takes: Mapping[bpy.types.ID, Take] = field(default_factory=dict)


class _Relay:
    """One action that is filled with the frames of each take in turn.

    Assigning an action makes Blender rebuild its dependency graph, and that takes longer the more clips there are.
    Changing keys does not, so this keeps the time of an export in proportion to its frames.
    """

    def __init__(self, owner: bpy.types.ID, values: UnkeyedValues, undo: ExitStack) -> None:
        self._owner = owner
        self._values = values
        self._new = NewAction("wolfmodel export", owner)
        self._curves: dict[_Channel, bpy.types.FCurve] = {}
        self.take = self._new.take
        undo.callback(bpy.data.actions.remove, self._new.action)

    def _unkeyed_value(self, channel: _Channel) -> float:
        path, index = channel
        value = rest_value(self._owner, path) or self._values.value(self._owner, path)
        number = value[index] if isinstance(value, tuple) else value
        return float(number) if isinstance(number, int | float) else 0

    def fill(self, take: Take, frames: range) -> None:
        frames = range(min(frames), max(frames) + 1)
        times = np.array(frames, np.float32)
        curves = filter(is_played, curves_for(self._owner, take))
        sources = {(curve.data_path, curve.array_index): curve for curve in curves}
        for channel in sources.keys() - self._curves.keys():
            self._curves[channel] = self._new.curve(*channel)
        for channel, curve in self._curves.items():
            curve.keyframe_points.clear()
            if channel in sources:
                write_keys(curve, times, values_at(sources[channel], frames))
            else:
                write_keys(curve, [frames.start], [self._unkeyed_value(channel)])


class _OwnerPlayer:
    """Plays one owner's timeline, or a take in its place, until `undo` is closed."""

    def __init__(self, owner: bpy.types.ID, own_timeline: bool, values: UnkeyedValues, undo: ExitStack) -> None:
        self._owner = owner
        self._values = values
        self._undo = undo
        self._relay: _Relay | None = None
        self._changes = ExitStack()  # It holds what was changed in order to play a take alone.
        if owner.animation_data is None:
            undo.callback(owner.animation_data_clear)
        self._animation = owner.animation_data_create()
        set_for_now(undo, self._animation, "use_tweak_mode", False)
        self._displaced = displaced_timeline(owner) if own_timeline else None
        self._timeline = self._displaced or users_take(owner)
        self._set_tracks_aside(own_timeline)
        undo.callback(self._reassign, active_take(owner))
        undo.enter_context(self._changes)
        self.play_timeline()

    def _set_tracks_aside(self, own_timeline: bool) -> None:
        owner = self._owner
        if owner.wolfmodel_animation.is_retimed:
            set_for_now(self._undo, self._animation, "action_influence", 1)
        tracks = list(filter(None, [retiming_track(owner)]))
        if own_timeline or (self._timeline and is_same_take(self._timeline, timeline_of(owner))):
            tracks += clip_tracks(owner)
        for track in self._animation.nla_tracks if own_timeline else tracks:
            set_for_now(self._undo, track, "is_solo", False)
        for track in tracks:
            set_for_now(self._undo, track, "mute", True)
        for track in self._animation.nla_tracks:
            for strip in () if track.mute else track.strips:
                self._keep_values(strip.action and Take(strip.action))

    def _reassign(self, take: Take | None) -> None:
        if not is_same_take(active_take(self._owner), take):
            assign_take(self._owner, take)

    def _keep_values(self, take: Take | None) -> None:
        self._values.keep(self._owner, (curve.data_path for curve in curves_for(self._owner, take)))

    def _switch_off_layers(self) -> None:
        set_for_now(self._changes, self._animation, "use_nla", False)
        set_for_now(self._changes, self._animation, "action_blend_type", "REPLACE")
        set_for_now(self._changes, self._animation, "action_influence", 1)

    def play_timeline(self) -> None:
        if self._displaced:
            self._switch_off_layers()
        else:
            self._changes.close()
        self._keep_values(active_take(self._owner))
        self._keep_values(self._timeline)
        switch_take(self._owner, self._timeline)

    def play(self, take: Take, frames: range, is_first: bool) -> None:
        """The first run plays the real action, because the exporter looks at it to find the file that it came from."""
        if self._animation.use_nla:
            rest_bones(self._owner, timeline_of(self._owner))  # It may have been pushed down in the NLA.
        self._switch_off_layers()
        self._keep_values(take)
        if is_first or is_same_take(take, active_take(self._owner)):
            switch_take(self._owner, take)
            return
        self._relay = self._relay or _Relay(self._owner, self._values, self._undo)
        self._relay.fill(take, frames)
        switch_take(self._owner, self._relay.take)


class Player:
    """Get one from `sampling`."""

    def __init__(self, scene: bpy.types.Scene, owners: Mapping[bpy.types.ID, _OwnerPlayer]) -> None:
        self._scene = scene
        self._owners = owners
        self.unkeyed: list[bpy.types.ID] = []  # Once sampling has ended, the owners that have changes with no key.

    def play(self, runs: Sequence[Run]) -> Iterator[range]:
        """Makes the takes of each run active in turn, and yields its frames."""
        playing: Mapping[bpy.types.ID, Take] = {}
        for number, run in enumerate(run for run in runs if run.frames):
            for owner in playing.keys() - run.takes.keys():
                self._owners[owner].play_timeline()
            for owner, take in run.takes.items():
                self._owners[owner].play(take, run.frames, is_first=number == 0)
            playing = run.takes
            yield run.frames

    def set_frames(self, frames: range) -> Iterator[int]:
        for frame in frames:
            self._scene.frame_set(frame)
            yield frame

    def step(self, runs: Sequence[Run]) -> Iterator[int]:
        """Sets each frame of each run in turn, and yields its number."""
        for frames in self.play(runs):
            yield from self.set_frames(frames)


def rigs_of(objects: Sequence[bpy.types.Object]) -> list[bpy.types.Object]:
    """Returns the armatures that deform the objects, which need not be among them."""
    modifiers = (modifier for item in objects for modifier in item.modifiers if modifier.type == "ARMATURE")
    return list(dict.fromkeys(modifier.object for modifier in modifiers if modifier.object))


@contextmanager
def sampling(
    context: bpy.types.Context,
    objects: Sequence[bpy.types.Object],
    own_timelines: bool,
    idle: Sequence[bpy.types.Collection] = (),
) -> Iterator[Player]:
    """Makes the objects fit to be sampled. No clip plays meanwhile.

    With `own_timelines`, each owner plays its stored timeline. Without, it plays whatever the user has made active.
    The `idle` collections are not needed, and are disabled to save time.
    """
    scene = context.scene
    owners = owners_in(objects)
    players: dict[bpy.types.ID, _OwnerPlayer] = {}
    player = Player(scene, players)
    with ExitStack() as undo:
        leave_edit_mode(context, undo)
        context.view_layer.update()
        values = UnkeyedValues()
        undo.callback(context.view_layer.update)
        undo.callback(values.restore)
        undo.callback(lambda: player.unkeyed.extend(filter(values.differs_from_keys, owners)))
        undo.callback(scene.frame_set, scene.frame_current, subframe=scene.frame_subframe)
        if own_timelines:
            unstretch_time(scene, undo)
        disable(context, idle, undo)
        reveal(context, objects, undo)
        for owner in owners_in([*objects, *rigs_of(objects)]):
            players[owner] = _OwnerPlayer(owner, own_timelines and owner in owners, values, undo)
        yield player
