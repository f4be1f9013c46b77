"""The bones and constraints that Add IK gives a limb.

Blender's solver starts from the keyed pose, so a limb whose control and pole are matched to that pose stays as it is.
The solver aims a bone's tail, and a forearm's tail need not be at the wrist. So a hidden bone, the tip, ends there.
"""

import math
from collections.abc import Mapping
from dataclasses import dataclass

import bpy
from mathutils import Matrix, Vector

from .bone_editing import editing_bones
from .ik_switches import CONSTRAINT

_CONTROLS = "IK Controls"
_TIPS = "IK Tips"
_TWIST_STIFFNESS = 0.99
# These are in lengths of the limb.
_BONE_LENGTH = 0.125
_POLE_AT_REST = 0.6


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


def controls_of(armature: bpy.types.Object, limb: Limb) -> Controls | None:
    """They are found through the constraints, since the user may rename them."""
    bones = armature.pose.bones
    follower = bones[limb.end].constraints.get(CONSTRAINT)
    for tip in bones[limb.end].parent.children if follower else ():
        solver = tip.constraints.get(CONSTRAINT)
        if solver and solver.type == "IK" and solver.subtarget in bones and solver.pole_subtarget in bones:
            return Controls(solver, follower, bones[solver.subtarget], bones[solver.pole_subtarget], tip)
    return None


def _remove_leftovers(armature: bpy.types.Object, limb: Limb) -> None:
    """The user has deleted some of the limb's controls, if it has any of these."""
    for bone in armature.pose.bones[limb.end].parent.children:
        if constraint := bone.constraints.get(CONSTRAINT):
            bone.constraints.remove(constraint)


def _new_bone(data: bpy.types.Armature, name: str, matrix: Matrix, length: float, group: str) -> bpy.types.EditBone:
    bone = data.edit_bones.new(name)
    bone.head = (0, 0, 0)
    bone.tail = (0, length, 0)
    bone.matrix = matrix
    bone.use_deform = False
    (data.collections_all.get(group) or data.collections.new(group)).assign(bone)
    return bone


def _add_bones(data: bpy.types.Armature, limb: Limb) -> tuple[str, str, str]:
    """Returns the names that the control, the pole and the tip were given."""
    upper, lower, end = (data.edit_bones[name] for name in (limb.upper, limb.lower, limb.end))
    limb_length = (lower.head - upper.head).length + (end.head - lower.head).length
    length = _BONE_LENGTH * limb_length
    control = _new_bone(data, limb.control_name, end.matrix, length, _CONTROLS)
    outside = Matrix.Translation(lower.head + _POLE_AT_REST * limb_length * limb.outward)
    pole = _new_bone(data, limb.pole_name, outside, length / 3, _CONTROLS)
    tip = _new_bone(
        data, f"Tip of {limb.control_name}", end.matrix @ Matrix.Translation((0, -length, 0)), length, _TIPS
    )
    tip.parent = end.parent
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
    with editing_bones(context, armature):
        names = {limb: _add_bones(armature.data, limb) for limb in pole_angles}
    armature.data.collections_all[_TIPS].is_visible = False
    for limb, pole_angle in pole_angles.items():
        _remove_leftovers(armature, limb)
        _constrain(armature, limb, names[limb], pole_angle)
