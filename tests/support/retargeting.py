"""Measuring a retargeted clip against its source, and a walk for the made rigs to perform."""

import math
from typing import NamedTuple

import bpy
import numpy as np
from mathutils import Matrix, Vector

from support import judge, skeletal_files
from support.humanoids import SIDES

JOINTS = [f"{side}_{part}" for side in SIDES for part in ("arm", "forearm", "hand", "thigh", "shin", "foot", "toe")]
ARM, THIGH, FOOT, TOE = 0, 3, 5, 6
WALK_SPEED, WALK_LEG = 1.0, 0.84  # These are in metres.


def joints_shown(armature, roles, times):
    """Returns (frames, sides, joints, 3) in world space. `roles` gives the role of each bone."""
    names = {role: bone for bone, role in roles.items()}
    found = []
    for time in times:
        bpy.context.scene.frame_set(math.floor(time), subframe=time % 1)
        found.append([armature.matrix_world @ armature.pose.bones[names[role]].head for role in JOINTS])
    return np.array(found).reshape(len(found), 2, -1, 3)


def joints_in_file(data, roles, frames):
    """Reads an MDS or MDX without the library."""
    bones, stored, _ = skeletal_files.skeleton(data)
    numbers = {roles.get(bone["name"].split(b"\0")[0].decode()): number for number, bone in enumerate(bones)}
    found = []
    for frame in stored[list(frames)]:
        origins = []
        for bone, pose in zip(bones, frame["poses"].astype(int), strict=True):
            step = bone["distance"] * skeletal_files.direction(pose)
            origins.append(frame["root"] if bone["parent"] < 0 else origins[bone["parent"]] + step)
        found.append([origins[numbers[role]] for role in JOINTS])
    return np.array(found).reshape(len(found), 2, -1, 3)


class Errors(NamedTuple):
    arms: float  # These three are in degrees.
    free_legs: float
    planted_legs: float
    slide: float
    planted_share: float
    yaw: float  # The source was turned this far to face forward.


def _segments(joints, first):
    return np.diff(joints[:, :, first : first + 3], axis=2)


def leg_length(joints):
    return np.linalg.norm(_segments(joints[:1], THIGH), axis=-1).sum() / 2


def _slide(points, stays):
    """Returns the furthest that a point gets from where it was planted."""
    worst, start = 0, 0
    for frame, stayed in enumerate(stays, 1):
        start = start if stayed else frame
        worst = max(worst, np.linalg.norm(points[frame] - points[start]))
    return worst


def errors_of(source, made, fps, move_speed, way=(1, 0, 0)):
    """Compares joints frame by frame. A joint is planted while the source's is low, and hardly moves."""
    flat = [(each := _segments(joints, ARM))[..., 0] + 1j * each[..., 1] for joints in (source, made)]
    yaw = np.angle((flat[1] * flat[0].conj()).sum())
    source = source @ skeletal_files.turn(2, yaw).T * leg_length(made) / leg_length(source)
    travel = np.multiply.outer(np.arange(len(made)) * move_speed / fps, way)[:, None, None]
    hips = source[:, :, THIGH].mean(axis=1)
    is_in_place = np.dot(hips[-1] - hips[0], way) < np.linalg.norm(travel[-1]) / 2
    walked = source + travel * is_in_place
    feet = walked[:, :, FOOT:]
    is_low = feet[1:, ..., 2] < feet[1:, ..., 2].min(axis=(0, 1)) + 1.5
    stays = is_low & (np.linalg.norm(np.diff(feet, axis=0), axis=-1) * fps < 5 + move_speed / 10)
    slides = [_slide((made + travel)[:, side, FOOT + j], stays[:, side, j]) for side in (0, 1) for j in (0, 1)]
    is_near_floor = (feet[..., 2] < feet[..., 2].min(axis=(0, 1)) + 2.5).any(axis=2)
    planted = np.pad(stays.any(axis=2), ((1, 0), (0, 0))) | np.pad(stays.any(axis=2), ((0, 1), (0, 0))) | is_near_floor
    legs = judge.angles(_segments(source, THIGH), _segments(made, THIGH)).max(axis=2)
    arms = judge.angle(_segments(source, ARM), _segments(made, ARM))
    shares = (legs[~planted].max(initial=0), legs[planted].max(initial=0), max(slides), stays.any(axis=2).mean())
    return Errors(arms, *map(float, shares), math.degrees(yaw))


def _foot_path(phase):
    """Returns how far ahead of the hips the ankle is, and how high. It is planted for 60% of a one-second cycle."""
    if phase < 0.6:
        return WALK_SPEED * (0.3 - phase), 0.09
    swing = (phase - 0.6) / 0.4
    return WALK_SPEED * (swing * swing * (3 - 2 * swing) - 0.4 * swing - 0.3), 0.09 + 0.12 * math.sin(math.pi * swing)


def _walking_directions(side, phase):
    """Returns the direction of each long bone, for a body that faces -Y."""
    sign = 1 if side == "left" else -1
    ahead, height = _foot_path(phase)
    whole = Vector((0, -ahead, height - 0.86))
    knee = whole / 2 + whole.cross((1, 0, 0)).normalized() * math.sqrt(0.42**2 - whole.length_squared / 4)
    swing = 0.5 * math.cos(2 * math.pi * phase)
    arm = {"arm": Vector((0.25 * sign, swing, -1)), "forearm": Vector((0.1 * sign, swing - 0.7, -1))}
    return {f"{side}_{part}": way for part, way in (arm | {"thigh": knee, "shin": whole - knee}).items()}


def key_walk(armature, roles, fps, travels=True, heading=0):
    """Keys one second of a walk on a made rig. Its last frame repeats the first."""
    world = armature.matrix_world
    turn = Matrix.Rotation(math.radians(heading), 4, "Z")
    for frame in range(fps + 1):
        time = frame / fps
        ways = _walking_directions("left", time % 1) | _walking_directions("right", (time + 0.5) % 1)
        posed = {}
        for bone in armature.data.bones:
            role = roles.get(bone.name, "")
            rest = world @ bone.matrix_local
            carried = (
                posed[bone.parent.name] @ (world @ bone.parent.matrix_local).inverted() if bone.parent else Matrix()
            )
            matrix = carried @ rest
            head = matrix.translation.copy()
            if role == "hips":
                head += Vector((0, -WALK_SPEED * time * travels, -0.07))
                matrix = turn @ rest
                head = turn @ head
            elif role in ways:
                matrix = matrix.col[1].xyz.rotation_difference(turn @ ways[role]).to_matrix().to_4x4() @ matrix
            elif role.endswith("foot"):
                matrix = turn @ rest
                if bone.parent.name not in roles:
                    shin = next(name for name in posed if roles.get(name) == role.replace("foot", "shin"))
                    head = posed[shin] @ Vector((0, armature.data.bones[shin].length, 0))
            elif role == "spine":
                matrix = turn @ Matrix.Rotation(0.2 * math.sin(2 * math.pi * time), 4, "Z") @ rest
            matrix.translation = head
            posed[bone.name] = matrix
            pose_bone = armature.pose.bones[bone.name]
            pose_bone.matrix_basis = (carried @ rest).inverted() @ matrix
            if role in ways or role.endswith(("hips", "foot", "spine")):
                pose_bone.keyframe_insert("location", frame=frame)
                pose_bone.keyframe_insert("rotation_quaternion", frame=frame)
    return armature.animation_data.action
