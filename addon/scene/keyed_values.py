"""The values that one owner's action gives its properties, read from the curves."""

import re
from collections.abc import Sequence

import bpy
import numpy as np

from ..compat import curves_for, take_in
from ..ffi.arguments import Floats
from .curves import is_played, table_of

_NAME = r'\["(?:[^"\\]|\\.)*"\]'
_TRANSFORM = "(location|rotation_quaternion|rotation_euler|rotation_axis_angle|scale)"
# A custom property can move something only through a driver, and none is allowed.
_KNOWN_PATH = re.compile(
    rf"(delta_|pose\.bones{_NAME}\.)?{_TRANSFORM}|key_blocks{_NAME}\.value|eval_time|(pose\.bones{_NAME})?{_NAME}"
)

Channel = tuple[str, int]  # A curve's data path and array index.


class DoubtError(Exception):
    """It is not certain that keys alone decide, so the scene must be stepped. The user never sees the message."""


def require(is_certain: object, holder: bpy.types.bpy_struct, what: str) -> None:
    if not is_certain:
        raise DoubtError(f"{holder.name}: {what}")


def require_still(data: bpy.types.ID) -> None:
    animation = data.animation_data
    is_still = animation is None or not (animation.action or animation.drivers or animation.nla_tracks)
    require(is_still, data, "the data must not be animated")


def _plays_one_action(animation: bpy.types.AnimData) -> bool:
    is_in_full = animation.action_influence == 1 and animation.action_blend_type == "REPLACE"
    has_no_layers = not animation.use_nla or all(track.mute and not track.is_solo for track in animation.nla_tracks)
    is_plain = animation.action_extrapolation == "HOLD" and not (animation.use_tweak_mode or animation.drivers)
    return bool(is_in_full and has_no_layers and is_plain)


class KeyedValues:
    def __init__(self, owner: bpy.types.ID, frames: range) -> None:
        animation = owner.animation_data
        require(animation is None or _plays_one_action(animation), owner, "at most one action must play, and no driver")
        curves = list(filter(is_played, curves_for(owner, take_in(animation))))
        self._frames = frames
        self._curves = {(curve.data_path, curve.array_index): curve for curve in curves}
        are_known = all(map(_KNOWN_PATH.fullmatch, {path for path, _ in self._curves}))
        require(are_known and len(self._curves) == len(curves), owner, "each curve must be of a known channel")

    def read(self, channels: Sequence[Channel], present: Sequence[float] | Floats) -> Floats:
        """Returns an array of shape (channels, frames). A channel with no curve keeps its `present` value."""
        rows = [row for row, channel in enumerate(channels) if channel in self._curves]
        curves = [self._curves[channels[row]] for row in rows]
        values = np.empty((len(channels), len(self._frames)), np.float32)
        values[:] = np.array(present, np.float32)[:, None]
        if curves:
            require(all(curve.is_valid for curve in curves), curves[0].id_data, "each curve must be enabled")
            values[rows] = table_of(curves, self._frames)
        return values
