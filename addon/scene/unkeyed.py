"""Keeping the changes that have no key yet, which Blender drops whenever the frame or the action changes."""

from collections.abc import Iterable, Iterator
from typing import Any

import bpy
import numpy as np

from ..compat import Take, curves_for, take_in
from .curves import keys_of

_ANIMATED_KINDS = (
    *("objects", "shape_keys", "meshes", "armatures", "curves", "lattices", "metaballs", "particles"),
    *("materials", "textures", "node_groups", "cameras", "lights", "worlds", "scenes"),
)
_NOTICEABLE = 1e-3


def _animated_data() -> Iterator[bpy.types.ID]:
    for kind in _ANIMATED_KINDS:
        for item in getattr(bpy.data, kind):
            for owner in (item, getattr(item, "node_tree", None)):
                if owner and owner.animation_data:
                    yield owner


def _playing_takes(owner: bpy.types.ID) -> set[Take]:
    animation = owner.animation_data
    tracks = (track for track in animation.nla_tracks if track.is_solo or not track.mute)
    players = (animation, *(strip for track in tracks for strip in track.strips))
    return set(filter(None, map(take_in, players)))


def read_value(owner: bpy.types.ID, data_path: str) -> Any:
    """Returns a copy of the value, or None if the path leads nowhere."""
    try:
        value = owner.path_resolve(data_path)
    except ValueError:
        return None
    if isinstance(value, bool | int | float | str):
        return value
    return tuple(value) if hasattr(value, "__len__") else None


def _write_value(owner: bpy.types.ID, data_path: str, value: Any) -> None:
    is_custom = data_path.endswith('"]')
    holder_path, _, name = data_path.rpartition('["' if is_custom else ".")
    holder = owner.path_resolve(holder_path) if holder_path else owner
    if is_custom:
        holder[bpy.utils.unescape_identifier(name.removesuffix('"]'))] = value
        owner.update_tag()
    elif name in holder.bl_rna.properties:
        setattr(holder, name, value)


class UnkeyedValues:
    """The values that the animated properties of the whole file had when this was made."""

    def __init__(self) -> None:
        self._values: dict[bpy.types.ID, dict[str, Any]] = {}
        for owner in _animated_data():
            for take in _playing_takes(owner):
                self.keep(owner, (curve.data_path for curve in curves_for(owner, take)))

    def keep(self, owner: bpy.types.ID, data_paths: Iterable[str]) -> None:
        """Call this before another action changes these properties."""
        values = self._values.setdefault(owner, {})
        for path in data_paths:
            if path not in values:
                values[path] = read_value(owner, path)

    def value(self, owner: bpy.types.ID, data_path: str) -> Any:
        return self._values[owner][data_path]

    def differs_from_keys(self, owner: bpy.types.ID) -> bool:
        """True if the user had changed a keyed property and not keyed it. Call this once the frame has been set again.

        A script that inserts keys leaves the value of its last key behind, whatever the frame. That is no change.
        """
        values = self._values.get(owner, {})
        for curve in curves_for(owner, take_in(owner.animation_data)):
            then = values.get(curve.data_path)
            now = read_value(owner, curve.data_path)
            if then == now or then is None or isinstance(then, str):
                continue
            if isinstance(then, tuple):
                then = then[curve.array_index]
                now = now[curve.array_index]
            if np.abs(np.append(keys_of(curve)[:, 1], now) - then).min() > _NOTICEABLE:
                return True
        return False

    def restore(self) -> None:
        for owner, values in self._values.items():
            for path, value in values.items():
                if value is not None and read_value(owner, path) != value:
                    _write_value(owner, path, value)
