"""Where objects and bones are in each of some frames, worked out from their keys.

Each `require` lists what is allowed. Anything else raises DoubtError, and so does anything else that it depends on.
"""

import bpy
import numpy as np
from mathutils import Matrix

from ..ffi import keys
from ..ffi.arguments import Floats
from .keyed_values import KeyedValues, require, require_still
from .offsets import corrected

_EULER_ORDERS = {"XYZ", "XZY", "YXZ", "YZX", "ZXY", "ZYX"}


def _columns(matrix: Matrix) -> Floats:
    return np.array([column[:] for column in matrix.col], np.float32).ravel()


def _as_matrices(columns: Floats) -> list[Matrix]:
    """Returns a single matrix if all are the same."""
    moving = columns[:1] if (columns == columns[0]).all() else columns
    return list(map(Matrix, moving.reshape(-1, 4, 4).transpose(0, 2, 1).tolist()))


def products(outer: list[Matrix], inner: list[Matrix]) -> list[Matrix]:
    """Each list has a matrix for each frame, or a single one for them all."""
    count = max(len(outer), len(inner))
    pairs = zip(outer * (count // len(outer)), inner * (count // len(inner)), strict=True)
    return [first @ second for first, second in pairs]


def _order_of(holder: bpy.types.Object | bpy.types.PoseBone) -> str:
    mode = str(holder.rotation_mode)
    require(mode == "QUATERNION" or mode in _EULER_ORDERS, holder, "it must turn by a quaternion or by Euler angles")
    return "" if mode == "QUATERNION" else mode


def _read_channels(values: KeyedValues, holder: bpy.types.Object | bpy.types.PoseBone, path: str, kind: str) -> Floats:
    """Returns the 10 channels of a location, a rotation and a scale. `kind` is "delta_" or ""."""
    rotation = "rotation_euler" if _order_of(holder) else "rotation_quaternion"
    channels, present = [], []
    for name, count in (("location", 3), (rotation, 4), ("scale", 3)):
        channels += [(f"{path}{kind}{name}", index) for index in range(count)]
        present += [*getattr(holder, kind + name), 0][:count]
    return values.read(channels, present)


def _require_plain_object(item: bpy.types.Object) -> None:
    require(item.type in {"EMPTY", "MESH", "ARMATURE"}, item, "it must be an empty, a mesh or an armature")
    require(not (item.constraints or item.rigid_body), item, "it must have no constraint, and be no rigid body")
    require(not item.parent or item.parent_type in {"OBJECT", "BONE"}, item, "it must hang from an object or a bone")


def _require_plain_armature(armature: bpy.types.Object) -> None:
    """A constraint on one bone can move others, as IK does."""
    require(armature.type == "ARMATURE" and armature.data.pose_position == "POSE", armature, "it must be posed")
    require(not any(bone.constraints for bone in armature.pose.bones), armature, "no bone must have a constraint")
    require_still(armature.data)


def _offset_of(bone: bpy.types.Bone) -> Floats:
    """Returns the bone at rest, in its parent's space."""
    inherits = bone.use_inherit_rotation and bone.inherit_scale == "FULL" and bone.use_local_location
    require(inherits, bone, "it must inherit all of its parent's transform")
    if bone.parent is None:
        return _columns(bone.matrix_local)
    offset = _columns(bone.matrix.to_4x4())
    offset[12:15] = bone.head
    offset[13] += np.float32(bone.parent.length)
    return offset


class KeyedMatrices:
    """Works out only what is asked for, and remembers it. Arrays have the shape (frames, 16)."""

    def __init__(self, frames: range) -> None:
        self._frames = frames
        self._values: dict[bpy.types.Object, KeyedValues] = {}
        self._worlds: dict[bpy.types.Object, Floats] = {}
        self._poses: dict[bpy.types.Object, dict[str, Floats]] = {}

    def _values_of(self, item: bpy.types.Object) -> KeyedValues:
        if item not in self._values:
            self._values[item] = KeyedValues(item, self._frames)
        return self._values[item]

    def _parent_space(self, item: bpy.types.Object) -> Floats | None:
        parent = item.parent
        if parent is None:
            return None
        if item.parent_type == "OBJECT":
            return self.world(parent)
        pose = self.pose(parent, item.parent_bone)
        bone = parent.data.bones[item.parent_bone]
        require(not bone.use_relative_parent, item, "it must hang from its bone's tail")
        return keys.place_tail(self.world(parent), pose, bone.length)

    def world(self, item: bpy.types.Object) -> Floats:
        if item not in self._worlds:
            _require_plain_object(item)
            parents = self._parent_space(item)
            channels, deltas = (_read_channels(self._values_of(item), item, "", kind) for kind in ("", "delta_"))
            offset = _columns(item.matrix_parent_inverse)
            self._worlds[item] = keys.place_object(parents, offset, _order_of(item), channels, deltas)
        return self._worlds[item]

    def _bone_channels(self, armature: bpy.types.Object, bone: bpy.types.Bone) -> Floats:
        posed = armature.pose.bones[bone.name]
        return _read_channels(self._values_of(armature), posed, f"{posed.path_from_id()}.", "")

    def _pose_bone(self, armature: bpy.types.Object, bone: bpy.types.Bone) -> Floats:
        posed = armature.pose.bones[bone.name]
        offset = _offset_of(bone)
        parents = self._poses[armature][bone.parent.name] if bone.parent else None
        channels = self._bone_channels(armature, bone)
        locations = channels[:3].T
        shown = corrected(bone, locations, lambda other: self._bone_channels(armature, other)[:3].T)
        require(np.array_equal(shown, locations), bone, "its length must need no correction")
        if bone.use_connect:
            channels[:3] = 0
        return keys.pose_bone(parents, offset, _order_of(posed), channels)

    def pose(self, armature: bpy.types.Object, name: str) -> Floats:
        """Returns a bone in its armature's space."""
        if armature not in self._poses:
            _require_plain_armature(armature)
            self._poses[armature] = {}
        poses = self._poses[armature]
        if name not in poses:
            bone = armature.data.bones.get(name)
            require(bone, armature, "the bone must exist")
            for each in reversed([bone, *bone.parent_recursive]):
                if each.name not in poses:
                    poses[each.name] = self._pose_bone(armature, each)
        return poses[name]

    def in_world(self, item: bpy.types.Object, bone: str = "") -> list[Matrix]:
        """Returns the object, or a bone of it, for each frame. If it stands still, there is a single matrix."""
        worlds = _as_matrices(self.world(item))
        return products(worlds, _as_matrices(self.pose(item, bone))) if bone else worlds

    def check(self, depsgraph: bpy.types.Depsgraph, place: int) -> None:
        """Requires the evaluated scene to be exactly as it was worked out for the frame at this place."""
        for item, worlds in self._worlds.items():
            shown = _columns(item.evaluated_get(depsgraph).matrix_world)
            require(np.array_equal(shown, worlds[place]), item, "the scene has it elsewhere")
        for armature, poses in self._poses.items():
            bones = armature.evaluated_get(depsgraph).pose.bones
            shown = np.empty((len(bones), 16), np.float32)
            bones.foreach_get("matrix", shown.ravel())
            expected = [pose[place] for pose in poses.values()]
            require(
                np.array_equal(shown[list(map(bones.find, poses))], expected), armature, "the scene has another pose"
            )
