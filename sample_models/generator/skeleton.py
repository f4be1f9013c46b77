"""The bones and tags, in the bind pose: standing straight, with the arms held out. No frame shows that pose."""

from typing import NamedTuple

import numpy as np

from .maths import FLIP_Y, Floats, X, Y, Z, aim, rotation, vector

GROUND = -24.0
SIDES = {"left": np.eye(3), "right": FLIP_Y}

# The left arm is modelled hanging from the origin, then swung out and moved to the shoulder.
SHOULDER = vector(-0.3, 7.2, 33.6)
ARM_SWING = rotation(roll=40)
ELBOW_Z, WRIST_Z = -11.0, -20.5
GRIP = vector(0, -1.25, WRIST_Z - 3.0)  # the middle of what the hand holds

LEG_Y = 3.5
HIP_Z, KNEE_Z, ANKLE_Z = 11.0, -5.0, -20.0
HEEL_X, BALL_X = -2.6, 5.0

# How each hand lies on the rifle, as a turn from its hanging pose.
HOLDS = {"left": rotation(0, 32, -118), "right": rotation(-48, 0, 38)}


class Bone(NamedTuple):
    name: str
    parent: str
    position: Floats
    axes: Floats
    torso_weight: float


def on_arm(side: str, point: Floats) -> Floats:
    return SIDES[side] @ (SHOULDER + ARM_SWING @ point)


def arm_swing(side: str) -> Floats:
    return SIDES[side] @ ARM_SWING @ SIDES[side]


def limbs(side: str) -> list[Bone]:
    along_arm = arm_swing(side) @ aim(-Z, Y)

    def arm(name: str, parent: str, z: float) -> Bone:
        return Bone(f"{side}_{name}", parent, on_arm(side, z * Z), along_arm, 1)

    def leg(name: str, parent: str, x: float, z: float, along: Floats) -> Bone:
        return Bone(f"{side}_{name}", parent, SIDES[side] @ vector(x, LEG_Y, z), aim(along, Y), 0)

    return [
        arm("upper_arm", "chest", 0),
        arm("forearm", f"{side}_upper_arm", ELBOW_Z),
        arm("hand", f"{side}_forearm", WRIST_Z),
        leg("thigh", "pelvis", 0, HIP_Z, -Z),
        leg("calf", f"{side}_thigh", 0, KNEE_Z, -Z),
        leg("foot", f"{side}_calf", 0, ANKLE_Z, vector(BALL_X, 0, GROUND - ANKLE_Z)),
        leg("toe", f"{side}_foot", BALL_X, GROUND, X),
    ]


BONES = [
    Bone("pelvis", "", 12 * Z, aim(Z, Y), 0),
    Bone("spine", "pelvis", 16 * Z, aim(Z, Y), 0),
    Bone("spine1", "spine", 20 * Z, aim(Z, Y), 0.35),
    Bone("spine2", "spine1", 24 * Z, aim(Z, Y), 0.7),
    Bone("chest", "spine2", 28 * Z, aim(Z, Y), 1),
    Bone("neck", "chest", 36 * Z, aim(Z, Y), 1),
    Bone("head", "neck", vector(0.2, 0, 38.5), aim(Z, Y), 1),
    *limbs("left"),
    *limbs("right"),
]
TORSO_PARENT = "spine"
INDEX = {bone.name: index for index, bone in enumerate(BONES)}


def tag(name: str, parent: str, position: Floats, axes: Floats | None = None) -> Bone:
    return Bone(name, parent, position, np.eye(3) if axes is None else axes, BONES[INDEX[parent]].torso_weight)


def weapon_tag(name: str, side: str) -> Bone:
    return tag(name, f"{side}_hand", on_arm(side, GRIP), arm_swing(side) @ HOLDS[side].T)


# The 17 tags of the stock multiplayer bodies. An MDS stores them as further bones.
TAGS = [
    tag("tag_head", "head", vector(0.3, 0, 39.2)),
    tag("tag_mouth", "head", vector(4.7, 0, 40.8)),
    weapon_tag("tag_weapon", "right"),
    weapon_tag("tag_weapon2", "left"),
    tag("tag_back", "chest", vector(-4.4, 0, 30)),
    tag("tag_chest", "chest", vector(5.2, 0, 29)),
    tag("tag_torso", "spine", 17.5 * Z),
    tag("tag_ubelt", "spine1", 18 * Z),
    tag("tag_lbelt", "pelvis", 17 * Z),
    tag("tag_bleft", "pelvis", vector(0, 6.3, 17.5)),
    tag("tag_bright", "pelvis", vector(0, -6.3, 17.5)),
    *(tag(f"tag_arm{side}", f"{side}_forearm", on_arm(side, (ELBOW_Z - 1) * Z)) for side in SIDES),
    *(tag(f"tag_leg{side}", f"{side}_calf", SIDES[side] @ vector(3, LEG_Y, KNEE_Z)) for side in SIDES),
    *(tag(f"tag_foot{side}", f"{side}_foot", SIDES[side] @ vector(0.5, LEG_Y, ANKLE_Z)) for side in SIDES),
]


def weigh(values: Floats, stops: dict[str, tuple[float, float]]) -> Floats:
    """(vertices, bones) weights. Each bone, in rising order, owns a range of `values`; the gaps are blended."""
    weights = np.zeros((len(values), len(BONES)))
    edges = [edge for owned in stops.values() for edge in owned]
    for name, share in zip(stops, np.eye(len(stops)), strict=True):
        weights[:, INDEX[name]] = np.interp(values, edges, np.repeat(share, 2))
    return weights
