"""The bones and constraints that Add IK gives a limb.

Blender's solver starts from the keyed pose, so a limb whose control and pole are matched to that pose stays as it is.
The solver aims a bone's tail, and a forearm's tail need not be at the wrist. So a hidden bone, the tip, ends there.
"""

import math
from collections.abc import Mapping
from dataclasses import dataclass

import bpy
from mathutils import Matrix, Vector

from ..ffi.arguments import Floats
from ..ffi.poles import aims, poles
from ..transforms import as_transforms
from .bone_editing import editing_bones
from .ik_switches import CONSTRAINT
from .offsets import offset_of

_CONTROLS = "IK Controls"
_TIPS = "IK Tips"
_TWIST_STIFFNESS = 0.99
_BONE_LENGTH = 0.25  # This is in lengths of the lower bone.


@dataclass(frozen=True)
class Limb:
    upper: str  # These three are names of bones.
    lower: str
    end: str
    control_name: str
    pole_name: str
    outward: Vector  # The way that a straight elbow or knee would stick out, in the armature's space at rest.

    def chain(self, armature: bpy.types.Object) -> list[bpy.types.PoseBone]:
        """Returns the bones that the solver turns, from the end upwards. There are none if they are not in a row."""
        above = armature.pose.bones[self.end].parent_recursive
        names = [bone.name for bone in above]
        return above[: names.index(self.upper) + 1] if {self.upper, self.lower} <= set(names) else []

    def outward_angle(self, armature: bpy.types.Object) -> float:
        side = armature.data.bones[self.upper].matrix_local.to_3x3().transposed() @ self.outward
        return math.atan2(side.z, side.x)


@dataclass(frozen=True)
class Controls:
    solver: bpy.types.Constraint
    follower: bpy.types.Constraint  # This turns the hand or foot with the control.
    control: bpy.types.PoseBone
    pole: bpy.types.PoseBone
    tip: bpy.types.PoseBone

    @property
    def switches(self) -> tuple[bpy.types.Constraint, bpy.types.Constraint]:
        return self.solver, self.follower


def controls_of(armature: bpy.types.Object, limb: Limb) -> Controls | None:
    """They are found through the constraints, since the user may rename them."""
    bones = armature.pose.bones
    follower = bones[limb.end].constraints.get(CONSTRAINT)
    for tip in bones[limb.end].parent.children if follower else ():
        solver = tip.constraints.get(CONSTRAINT)
        if solver and solver.type == "IK" and solver.subtarget in bones and solver.pole_subtarget in bones:
            return Controls(solver, follower, bones[solver.subtarget], bones[solver.pole_subtarget], tip)
    return None


def _take_apart(armature: bpy.types.Object, limb: Limb) -> set[str]:
    """Removes the constraints of a limb that has lost some of its controls. Returns the bones that are left over."""
    leftovers = set()
    for bone in armature.pose.bones[limb.end].parent.children:
        if constraint := bone.constraints.get(CONSTRAINT):
            leftovers.add(constraint.subtarget)
            if constraint.type == "IK":
                leftovers |= {bone.name, constraint.pole_subtarget}
            bone.constraints.remove(constraint)
    return {bone.name for bone in armature.data.bones if bone.name in leftovers and _is_only_a_control(bone)}


def _is_only_a_control(bone: bpy.types.Bone) -> bool:
    return not (bone.use_deform or bone.children) and bone.wolfmodel.index < 0


def _new_bone(data: bpy.types.Armature, name: str, matrix: Matrix, length: float, group: str) -> bpy.types.EditBone:
    bone = data.edit_bones.new(name)
    bone.head = (0, 0, 0)
    bone.tail = (0, length, 0)
    bone.matrix = matrix
    bone.use_deform = False
    (data.collections_all.get(group) or data.collections.new(group)).assign(bone)
    return bone


def placed_at(matrix: Matrix, place: Floats) -> Matrix:
    moved = matrix.copy()
    moved.translation = place
    return moved


def _add_bones(data: bpy.types.Armature, limb: Limb, pole_angle: float, end_offset: Vector) -> tuple[str, str, str]:
    """Returns the names that the control, the pole and the tip were given."""
    upper, lower, end = (data.edit_bones[name].matrix.copy() for name in (limb.upper, limb.lower, limb.end))
    end @= Matrix.Translation(end_offset)
    length = _BONE_LENGTH * (end.translation - lower.translation).length
    at_rest = as_transforms([upper, lower, end])[None]
    outside = poles(at_rest, pole_angle)[0]
    aim = placed_at(end, aims(at_rest, pole_angle)[0])
    control = _new_bone(data, limb.control_name, aim, length, _CONTROLS)
    pole = _new_bone(data, limb.pole_name, Matrix.Translation(outside), length / 3, _CONTROLS)
    tip = _new_bone(data, f"Tip of {limb.control_name}", aim @ Matrix.Translation((0, -length, 0)), length, _TIPS)
    tip.parent = data.edit_bones[limb.end].parent
    return control.name, pole.name, tip.name


def _give_shape(bone: bpy.types.PoseBone, kind: str) -> None:
    """The shape is an empty that is in no scene, so no export meets it."""
    name = f"wolfmodel {kind.lower()}"
    shape = bpy.data.objects.get(name)
    if shape is None:
        shape = bpy.data.objects.new(name, None)
        shape.empty_display_type = kind
    bone.custom_shape = shape
    bone.color.palette = "THEME09"
    bone.lock_scale = (True, True, True)


def _constrain(armature: bpy.types.Object, limb: Limb, names: tuple[str, str, str], pole_angle: float) -> None:
    control, pole, tip = (armature.pose.bones[name] for name in names)
    chain = limb.chain(armature)
    _give_shape(control, "CUBE")
    _give_shape(pole, "SPHERE")
    tip.lock_ik_x = tip.lock_ik_y = tip.lock_ik_z = True
    for bone in chain:
        if bone.name not in {limb.upper, limb.lower}:
            bone.ik_stiffness_x = bone.ik_stiffness_y = bone.ik_stiffness_z = _TWIST_STIFFNESS
    solver = tip.constraints.new("IK")
    solver.chain_count = len(chain) + 1
    solver.use_stretch = False
    solver.pole_target = armature
    solver.pole_subtarget = pole.name
    solver.pole_angle = pole_angle
    follower = armature.pose.bones[limb.end].constraints.new("COPY_ROTATION")
    for constraint in (solver, follower):
        constraint.name = CONSTRAINT
        constraint.influence = 0
        constraint.target = armature
        constraint.subtarget = control.name
    follower.owner_space = follower.target_space = "POSE"


def add_controls(context: bpy.types.Context, armature: bpy.types.Object, pole_angles: Mapping[Limb, float]) -> None:
    """The new controls are switched off."""
    leftovers = {name for limb in pole_angles for name in _take_apart(armature, limb)}
    offsets = {limb: offset_of(armature.data.bones[limb.end]) for limb in pole_angles}
    with editing_bones(context, armature):
        for name in leftovers:
            armature.data.edit_bones.remove(armature.data.edit_bones[name])
        names = {limb: _add_bones(armature.data, limb, angle, offsets[limb]) for limb, angle in pole_angles.items()}
    armature.data.collections_all[_TIPS].is_visible = False
    for limb, pole_angle in pole_angles.items():
        _constrain(armature, limb, names[limb], pole_angle)
