"""Changing a bone's keys so that they give the same motion from another rest.

A new location or quaternion is a linear function of the old one. So where a property's curves have their keys in the
same frames, the keys and their handles are changed where they are. Anything else gets a key in every frame.
"""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass

import bpy
import numpy as np
from mathutils import Euler, Quaternion, Vector

from ..compat import Take, curves_for, ensure_curve
from ..ffi.arguments import Floats
from .curves import keys_of, write_keys

_BEZIER = 2
_PLACES = ("co", "handle_left", "handle_right")
_HANDLE_TYPES = ("handle_left_type", "handle_right_type")
_ROUNDING = 1e-5
_ROTATIONS = {"QUATERNION": "rotation_quaternion", "AXIS_ANGLE": "rotation_axis_angle"}
_UNTURNED = {"rotation_quaternion": (1, 0, 0, 0), "rotation_axis_angle": (0, 0, 1, 0), "rotation_euler": (0, 0, 0)}

_Conversion = Callable[[Floats], Floats]  # It takes and returns a row of channels for each key.


@dataclass(frozen=True)
class BoneChange:
    """What must be done to a bone's channels, now that it has another rest."""

    motion: Floats  # This transform takes an old location to a new one.
    turn: Quaternion  # This comes after an old rotation.
    old_offset: Vector
    new_offset: Vector

    def locations(self, old: Floats) -> Floats:
        return (old.astype(float) @ self.motion[1:] + self.motion[0]).astype(np.float32)

    def quaternions(self, old: Floats) -> Floats:
        rows = np.array([self.turn @ Quaternion(unit) for unit in np.eye(4)])
        return (old.astype(float) @ rows).astype(np.float32)

    def eulers(self, old: Floats, order: str) -> Floats:
        new = [Euler((0, 0, 0), order)]
        for angles in old:
            new.append((self.turn @ Euler(angles, order).to_quaternion()).to_euler(order, new[-1]))
        return np.array(new[1:], np.float32)

    def axis_angles(self, old: Floats) -> Floats:
        turned = ((self.turn @ Quaternion(row[1:], row[0])).to_axis_angle() for row in old)
        return np.array([(angle, *axis) for axis, angle in turned], np.float32)

    def conversion(self, bone: bpy.types.PoseBone, name: str) -> _Conversion:
        if name == "rotation_euler":
            order = "XYZ" if bone.rotation_mode in _ROTATIONS else bone.rotation_mode
            return lambda old: self.eulers(old, order)
        conversions = {"location": self.locations, "rotation_axis_angle": self.axis_angles}
        return conversions.get(name, self.quaternions)

    def leaves_alone(self, name: str) -> bool:
        if name == "location":
            is_still = np.allclose(self.motion, np.eye(4, 3, -1), rtol=0, atol=_ROUNDING)
            return is_still and (self.old_offset - self.new_offset).length < _ROUNDING
        return bool(Vector(self.turn[1:]).length < _ROUNDING / 4)


def _read(curve: bpy.types.FCurve, name: str) -> np.ndarray:
    points = curve.keyframe_points
    values = np.empty((len(points), 2), np.float32) if name in _PLACES else np.empty(len(points), np.int32)
    points.foreach_get(name, values.ravel())
    return values


def _shape_of(curve: bpy.types.FCurve) -> dict[str, np.ndarray]:
    """Returns all that decides the curve's values. Only Bézier keys use their handles."""
    shape = {name: _read(curve, name) for name in ("co", "interpolation", "easing")}
    if (shape["interpolation"] == _BEZIER).any():
        shape |= {name: _read(curve, name) for name in (*_PLACES[1:], *_HANDLE_TYPES)}
    return shape


def _is_level(shape: dict[str, np.ndarray]) -> bool:
    return all((shape[name][:, 1] == shape["co"][0, 1]).all() for name in _PLACES if name in shape)


def _have_one_timing(one: dict[str, np.ndarray], other: dict[str, np.ndarray]) -> bool:
    joins_alike = all(np.array_equal(one[name], other[name]) for name in ("interpolation", "easing"))
    return joins_alike and all(np.array_equal(one[name][:, 0], other[name][:, 0]) for name in _PLACES if name in one)


def _write_shape(curve: bpy.types.FCurve, shape: dict[str, np.ndarray]) -> None:
    points = curve.keyframe_points
    if len(points) != len(shape["co"]):
        points.clear()
        points.add(len(shape["co"]))
    for name, values in shape.items():
        points.foreach_set(name, values.ravel())
    curve.update()
    handles = [name for name in _PLACES[1:] if name in shape]
    if not all(np.allclose(_read(curve, name), shape[name], rtol=0, atol=_ROUNDING / 10) for name in handles):
        # Blender has placed automatic handles elsewhere, so they are set free.
        free = {name: np.zeros_like(shape[name]) for name in _HANDLE_TYPES}
        for name, values in (shape | free).items():
            points.foreach_set(name, values.ravel())
        curve.update()


def _convert_in_place(curves: Sequence[bpy.types.FCurve], convert: _Conversion) -> bool:
    """Returns False, and changes nothing, unless the curves that vary have one timing."""
    shapes = [_shape_of(curve) for curve in curves]
    varying = [(curve, shape) for curve, shape in zip(curves, shapes, strict=True) if not _is_level(shape)]
    leader, timing = varying[0] if varying else max(zip(curves, shapes, strict=True), key=lambda p: len(p[1]["co"]))
    if any(curve.modifiers for curve in curves) or not all(
        _have_one_timing(timing, shape) and curve.extrapolation == leader.extrapolation for curve, shape in varying
    ):
        return False
    new = [dict(timing) for _ in curves]
    for name in (name for name in _PLACES if name in timing):
        times = timing[name][:, 0]
        old = [np.full_like(times, shape["co"][0, 1]) if _is_level(shape) else shape[name][:, 1] for shape in shapes]
        for shape, values in zip(new, convert(np.column_stack(old)).T, strict=True):
            shape[name] = np.column_stack([times, values])
    for curve, shape in zip(curves, new, strict=True):
        curve.extrapolation = leader.extrapolation
        _write_shape(curve, shape)
    return True


def _bake(curves: Sequence[bpy.types.FCurve], convert: _Conversion, scene_frames: range) -> None:
    times = np.unique(np.concatenate([keys_of(curve)[:, 0] for curve in curves]))
    goes_on = any(curve.modifiers or curve.extrapolation != "CONSTANT" for curve in curves)
    if goes_on:
        times = np.union1d(times, scene_frames)
    if goes_on or not all(_is_level(_shape_of(curve)) for curve in curves):
        times = np.union1d(times, range(math.ceil(times[0]), math.floor(times[-1]) + 1))
    old = np.array([list(map(curve.evaluate, times.tolist())) for curve in curves], np.float32)
    for curve, values in zip(curves, convert(old.T).T, strict=True):
        for modifier in list(curve.modifiers):
            curve.modifiers.remove(modifier)
        curve.keyframe_points.clear()
        write_keys(curve, times, values)


class Rekeyer:
    """Changes the keys that one take has for an armature.

    Where it has none, a bone is at rest, so it gets a key for its old rest. But a take that `is_playing` shows the
    present pose there, or the takes below it, and is left without.
    """

    def __init__(self, armature: bpy.types.Object, take: Take, is_playing: bool, scene_frames: range) -> None:
        self._armature = armature
        self._take = take
        self._is_playing = is_playing
        self._scene_frames = scene_frames
        self._first_frame = take.action.curve_frame_range[0]
        curves = (curve for curve in curves_for(armature, take) if not curve.is_empty)
        self._curves = {(curve.data_path, curve.array_index): curve for curve in curves}

    def _completed(self, bone: bpy.types.PoseBone, name: str, unkeyed: Sequence[float]) -> list[bpy.types.FCurve]:
        path = bone.path_from_id(name)
        for index, value in enumerate(unkeyed):
            if (path, index) not in self._curves:
                curve = self._curves[path, index] = ensure_curve(self._armature, self._take, path, index, bone.name)
                write_keys(curve, [self._first_frame], [value])
        return [self._curves[path, index] for index in range(len(unkeyed))]

    def _rekey(self, bone: bpy.types.PoseBone, name: str, change: BoneChange) -> None:
        at_rest = change.old_offset[:] if name == "location" else _UNTURNED[name]
        path = bone.path_from_id(name)
        is_keyed = any((path, index) in self._curves for index in range(len(at_rest)))
        is_in_use = name in {"location", _ROTATIONS.get(bone.rotation_mode, "rotation_euler")}
        if not (is_keyed or (is_in_use and not self._is_playing)):
            return
        convert = change.conversion(bone, name)
        if name == "location" and not is_keyed:
            moved = Vector(convert(np.array([at_rest], np.float32))[0])
            if (moved - change.new_offset).length < 10 * _ROUNDING:
                return
        curves = self._completed(bone, name, getattr(bone, name)[:] if self._is_playing else at_rest)
        if name == "location" and any(at_rest) and not any(keys_of(curve)[:, 1].any() for curve in curves):
            convert = _from_offset(change)
        is_linear = name in {"location", "rotation_quaternion"}
        if not (is_linear and _convert_in_place(curves, convert)):
            _bake(curves, convert, self._scene_frames)

    def rekey(self, bone: bpy.types.PoseBone, change: BoneChange) -> None:
        for name in ("location", *_UNTURNED):
            if not change.leaves_alone(name):
                self._rekey(bone, name, change)


def _from_offset(change: BoneChange) -> _Conversion:
    """Keys of zero have stood for the bone's offset."""
    return lambda old: change.locations(old + np.array(change.old_offset, np.float32))


def change_pose(bone: bpy.types.PoseBone, change: BoneChange) -> None:
    """Converts the bone's present values, which may have no keys."""
    for name in ("location", _ROTATIONS.get(bone.rotation_mode, "rotation_euler")):
        values = change.conversion(bone, name)(np.array([getattr(bone, name)], np.float32))[0]
        setattr(bone, name, values.tolist())
