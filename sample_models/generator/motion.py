"""The clips. The trunk is posed by angles; hands and feet are placed, and the limbs reach for them."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from .maths import Floats, X, Y, Z, aim, length, ramp, rotation, unit, vector
from .skeleton import ANKLE_Z, BALL_X, BONES, GRIP, GROUND, HEEL_X, HOLDS, INDEX, SIDES, WRIST_Z, Bone, arm_swing

STRIDE = 46  # units covered by two steps
STANCE = 0.6  # the share of a walk cycle that a foot spends on the ground
FOOT_PITCH = {0: -18, 0.1: 0, 0.33: 0, 0.42: 8, 0.5: 22, 0.6: 52, 0.68: 52, 0.85: 6, 0.95: -16, 1: -18}  # by phase
FORE_END = vector(11, 0, 0.6)  # where the left hand holds the rifle, from the right


def bone_named(name: str) -> Bone:
    return BONES[INDEX[name]]


def swing(phase: float) -> float:
    return float(np.sin(2 * np.pi * phase))


class Pose:
    """Each bone's turn away from the bind pose, in model space. Positions follow from the turns."""

    def __init__(self, shift: Floats, hips: Floats, chest: Floats, head: Floats) -> None:
        """`shift` moves the pelvis. The rest are pitch, yaw and roll."""
        self.shift = shift
        self.turns = {"neck": rotation(*(chest + head) / 2), "head": rotation(*head)}
        for step, name in enumerate(["pelvis", "spine", "spine1", "spine2", "chest"]):
            self.turns[name] = rotation(*(hips + (chest - hips) * step / 4))

    def position(self, bone: Bone) -> Floats:
        if not bone.parent:
            return bone.position + self.shift
        parent = bone_named(bone.parent)
        return self.position(parent) + self.turns[parent.name] @ (bone.position - parent.position)

    def axes(self, bone: Bone) -> Floats:
        return self.turns[bone.name if bone.name in INDEX else bone.parent] @ bone.axes

    def reach(self, name: str, target: Floats, turn: Floats, hinge: Floats, bend: int) -> None:
        """Puts a hand or foot on `target`. A `bend` of 1 folds like a knee about `hinge`, -1 like an elbow."""
        end = bone_named(name)
        lower = bone_named(end.parent)
        upper = bone_named(lower.parent)
        start = self.position(upper)
        a, b, span = length(np.array([lower.position - upper.position, end.position - lower.position, target - start]))
        if span > a + b:
            raise ValueError(f"{name} is {span - a - b:.2f} units short of its target")
        along, outward, hinge = aim(target - start, hinge).T
        ahead = (a * a - b * b + span * span) / (2 * span)
        joint = start + along * ahead - bend * outward * np.sqrt(a * a - ahead * ahead)
        twisted = unit(hinge + turn @ end.axes[:, 2])  # the lower bone takes half of the end's twist
        self.turns[upper.name] = aim(joint - start, hinge) @ upper.axes.T
        self.turns[lower.name] = aim(target - joint, twisted) @ lower.axes.T
        self.turns[name] = turn

    def step(self, side: str, place: Floats, pitch: float = 0, splay: float = 7) -> None:
        """Sets a foot down at `place`, given as for the left one, rocked back on its heel or up on its ball."""
        mirror = SIDES[side]
        pivot = vector(BALL_X if pitch > 0 else HEEL_X, 0, 0)
        ankle = pivot + rotation(pitch) @ ((ANKLE_Z - GROUND) * Z - pivot)
        facing = mirror @ rotation(yaw=splay) @ mirror
        target = mirror @ place + GROUND * Z + facing @ ankle
        self.reach(f"{side}_foot", target, facing @ rotation(pitch), facing @ Y, 1)
        toe_pitch = min(pitch, 0) + max(pitch, 0) * float(ramp(place[2], 0, 2.6))
        self.turns[f"{side}_toe"] = facing @ rotation(toe_pitch)

    def grasp(self, side: str, point: Floats, turn: Floats, hinge: Floats) -> None:
        """Closes a hand, turned from its hanging pose, round `point`. Everything is relative to the chest."""
        chest, chest_turn = bone_named("chest"), self.turns["chest"]
        wrist = point - turn @ SIDES[side] @ (GRIP - WRIST_Z * Z)
        target = self.position(chest) + chest_turn @ (wrist - chest.position)
        self.reach(f"{side}_hand", target, chest_turn @ turn @ arm_swing(side).T, chest_turn @ hinge, -1)

    def carry_rifle(self, bounce: float) -> None:
        grip, rifle = vector(8.4, -4.6, 20.4 + 0.25 * bounce), rotation(-21 - 1.5 * bounce, 66)
        self.grasp("right", grip, rifle @ HOLDS["right"], vector(-0.5, 1, -0.6))
        self.grasp("left", grip + rifle @ FORE_END, rifle @ HOLDS["left"], vector(0.2, 1, 0.35))


def idle(phase: float) -> Pose:
    breath, glance = swing(phase), swing(phase + 0.1)
    pose = Pose(
        shift=vector(0, 0.3 * breath, -0.4),
        hips=vector(0, -8, 0.8 * breath),
        chest=vector(1 - 1.2 * swing(phase + 0.25), -6, -0.6 * breath),
        head=vector(0, 12 * glance, 0),
    )
    pose.step("left", vector(2.2, 5, 0), splay=8)
    pose.step("right", vector(-2.2, 5, 0), splay=22)
    pose.carry_rifle(swing(phase + 0.25))
    return pose


def footfall(phase: float) -> tuple[Floats, float]:
    """A walking foot's place and pitch. Its heel strikes at phase 0."""
    airborne = max(0, (phase - STANCE) / (1 - STANCE))
    x = STRIDE * (0.27 - phase + float(ramp(airborne, 0, 1)))
    lift = 1.7 * np.sin(np.pi * airborne**0.8)
    pitch = np.interp(phase, list(FOOT_PITCH), list(FOOT_PITCH.values()))
    return vector(x, 3.3, lift), float(pitch)


def walk(phase: float) -> Pose:
    lead, weight = swing(phase + 0.25), swing(phase)  # both positive for the left leg
    pose = Pose(
        shift=vector(0, 0.6 * weight, -0.86 - 0.62 * swing(2 * phase + 0.22)),
        hips=vector(2, -7 * lead, 2 * swing(phase + 0.1)),
        chest=vector(5 + 0.8 * swing(2 * phase), -4 + 4 * lead, -1.2 * weight),
        head=vector(-1 + swing(2 * phase - 0.1), lead, 0),
    )
    pose.step("left", *footfall(phase))
    pose.step("right", *footfall((phase + 0.5) % 1))
    pose.carry_rifle(-swing(2 * phase + 0.1))
    return pose


def wave(phase: float) -> Pose:
    pose, sway = idle(phase), swing(2 * phase)
    palm_forward = rotation(roll=-18 * sway) @ np.stack([-Y, -X, -Z], axis=1)
    pose.grasp("left", vector(7, 15 + 3.5 * sway, 46.5 - abs(sway)), palm_forward, vector(-0.8, 0.5, 0.2))
    return pose


class Clip(NamedTuple):
    name: str
    pose_at: Callable[[float], Pose]
    length: int
    fps: int
    move_speed: int = 0


IDLE = Clip("idle", idle, 20, 10)
WALK = Clip("walk", walk, 20, 20, STRIDE)
WAVE = Clip("wave", wave, 16, 12)


def poses(*clips: Clip) -> list[Pose]:
    return [clip.pose_at(frame / clip.length) for clip in clips for frame in range(clip.length)]
