"""Humanoid rigs in the styles that people bring, made by the tests, and the real ones of WOLFMODEL_SHARED."""

import math
from typing import NamedTuple

import addon_utils
import bpy
from mathutils import Matrix, Vector

from support import places

PARTS = ("clavicle", "arm", "forearm", "hand", "thigh", "shin", "foot", "toe")
SIDES = ("left", "right")


class Style(NamedTuple):
    torso: str  # The names from the hips to the head, of which the last but one is the neck.
    limbs: str  # The names of PARTS.
    sided: str  # This makes a limb's whole name.
    fingers: str = ""  # The names of the thumb, index and middle finger, with {} for the joint's number.
    arm_drop: float = 0
    extras: str = ""
    world: Matrix = Matrix()  # It takes metres, with Z up and the face to -Y, to the bones' space.


Y_UP_CENTIMETRES = Matrix.Rotation(-math.pi / 2, 4, "X") @ Matrix.Scale(100, 4)
STYLES = {
    "mixamo": Style(
        " ".join(f"mixamorig:{name}" for name in ("Hips", "Spine", "Spine1", "Spine2", "Neck", "Head")),
        "Shoulder Arm ForeArm Hand UpLeg Leg Foot ToeBase",
        "mixamorig:{Side}{name}",
        "HandThumb{} HandIndex{} HandMiddle{}",
        extras="ends",
        world=Y_UP_CENTIMETRES,
    ),
    "unreal": Style(
        "pelvis spine_01 spine_02 spine_03 spine_04 spine_05 neck_01 head",
        "clavicle upperarm lowerarm hand thigh calf foot ball",
        "{name}_{s}",
        "thumb_0{} index_0{} middle_0{}",
        arm_drop=50,
        extras="root side_twists ik",
    ),
    "biped": Style(
        "Bip01_Pelvis Bip01_Spine Bip01_Spine1 Bip01_Spine2 Bip01_Neck Bip01_Head",
        "Clavicle UpperArm Forearm Hand Thigh Calf Foot Toe0",
        "Bip01 {S} {name}",
        "Finger0{} Finger1{} Finger2{}",
        arm_drop=70,
        extras="biped ends",
        world=Matrix.Rotation(math.pi / 2, 4, "Z") @ Matrix.Scale(39, 4),
    ),
    "daz": Style(
        "hip abdomenLower abdomenUpper chest neckLower head",
        "Collar ShldrBend ForearmBend Hand ThighBend Shin Foot Toe",
        "{s}{name}",
        arm_drop=40,
        extras="chain_twists",
    ),
    "joints": Style("Hips Chest Neck Head", "Collar Shoulder Elbow Wrist Hip Knee Ankle Toe", "{Side}{name}"),
    "acclaim": Style(
        "root lowerback thorax lowerneck head",
        "clavicle humerus radius wrist femur tibia foot toes",
        "{s}{name}",
        world=Matrix.Rotation(math.pi, 4, "Z"),
    ),
    "loose": Style(
        "Body Abdomen Torso Neck Head",
        "Shoulder UpperArm LowerArm Hand UpperLeg LowerLeg Foot Toes",
        "{name}.{S}",
        extras="root loose_feet",
    ),
    "german": Style(
        "Becken Bauch Brust Hals Kopf",
        "Schulter Oberarm Unterarm Hand Oberschenkel Wade Fuss Zehen",
        "{name}_{S}",
        arm_drop=30,
        extras="root",
    ),
}


class _Bones:
    def __init__(self, armature, style):
        self.bones, self.style, self.roles = armature.data.edit_bones, style, {}

    def add(self, name, parent, head, tail, role=None):
        bone = self.bones.new(name)
        bone.head, bone.tail = self.style.world @ Vector(head), self.style.world @ Vector(tail)
        bone.parent, bone.roll = parent, 1.3 * len(self.bones)  # No rig's rolls can be relied on.
        if role:
            self.roles[bone.name] = role
        return bone


def _add_side(made, side, hips, chest, root):
    style, extras, sign = made.style, made.style.extras.split(), 1 if side == "left" else -1
    names = dict(zip(PARTS, style.limbs.split(), strict=True))
    drop = math.radians(style.arm_drop)
    shoulder, out = Vector((0.18 * sign, 0.02, 1.44)), Vector((math.cos(drop) * sign, 0, -math.sin(drop)))
    ahead = Vector((0, -1, 0))

    def named(name):
        return style.sided.format(name=name, Side=side.title(), S=side[0].upper(), s=side[0])

    def limb(parent, parts, points):
        for part, head, tail in zip(parts, map(Vector, points), map(Vector, points[1:]), strict=False):
            parent = root if part == "foot" and "loose_feet" in extras else parent
            parent = made.add(named(names[part]), parent, head, tail, f"{side}_{part}")
            if part in ("arm", "forearm", "thigh") and {"side_twists", "chain_twists"} & set(extras):
                twist = made.add(named(f"{names[part]}_twist"), parent, head.lerp(tail, 0.5), tail)
                parent = twist if "chain_twists" in extras else parent
            if part in ("hand", "foot") and "ik" in extras:
                made.add(named(f"ik_{part}"), root, head, tail)
        return parent

    wrist = shoulder + 0.54 * out
    hand = limb(chest, PARTS[:4], [(0.05 * sign, 0, 1.45), shoulder, shoulder + 0.28 * out, wrist, wrist + 0.09 * out])
    bases = {"thumb": 0.03 * out + 0.035 * ahead, "index": 0.09 * out + 0.025 * ahead, "middle": 0.095 * out}
    for pattern, (finger, base) in zip(style.fingers.split(), bases.items(), strict=False):
        step, parent = 0.03 * (out + ahead * (finger == "thumb")).normalized(), hand
        for joint in range(3):
            head = wrist + base + joint * step
            parent = made.add(named(pattern.format(joint + 1)), parent, head, head + step, f"{side}_{finger}")
        if "ends" in extras:
            made.add(named(pattern.format("_End")), parent, head + step, head + 2 * step)
    x = 0.09 * sign
    toe = limb(hips, PARTS[4:], [(x, 0, 0.93), (x, -0.005, 0.51), (x, 0.02, 0.09), (x, -0.11, 0.0), (x, -0.19, 0.0)])
    if "ends" in extras:
        made.add(named("Toe_End"), toe, (x, -0.19, 0), (x, -0.25, 0))


def made_rig(name):
    """Returns the armature, standing upright in metres, and the role of each bone that has one."""
    style = STYLES[name]
    armature = bpy.data.objects.new(name, bpy.data.armatures.new(name))
    bpy.context.scene.collection.objects.link(armature)
    bpy.context.view_layer.objects.active = armature
    bpy.ops.object.mode_set(mode="EDIT")
    made, names = _Bones(armature, style), style.torso.split()
    root = made.add("root", None, (0, 0, 0), (0, 0.3, 0)) if "root" in style.extras else None
    count = len(names) - 3
    heights = [0.96, *(1.05 + 0.43 * step / count for step in range(count)), 1.48, 1.58, 1.78]
    torso = [root]
    for bone, role, low, high in zip(
        names, ["hips", *["spine"] * count, "neck", "head"], heights, heights[1:], strict=False
    ):
        torso.append(made.add(bone, torso[-1], (0, 0, low), (0, 0, high), role))
    if "ends" in style.extras:
        made.add("HeadTop_End", torso[-1], (0, 0, 1.78), (0, 0, 1.9))
    for side in SIDES:
        _add_side(made, side, *((torso[2], torso[-2]) if "biped" in style.extras else (torso[1], torso[-3])), root)
    bpy.ops.object.mode_set(mode="OBJECT")
    armature.matrix_world = style.world.inverted()
    bpy.context.view_layer.update()
    return armature, made.roles


def rigify_rig():
    """Returns the whole control rig that Blender's Rigify makes of its basic human."""
    addon_utils.enable("rigify", default_set=True)
    try:
        bpy.ops.object.armature_basic_human_metarig_add()
        bpy.ops.pose.rigify_generate()
    finally:
        addon_utils.disable("rigify", default_set=True)
    return bpy.context.view_layer.objects.active


def real_rig(name):
    path = str(places.shared("cases/rigs") / name)
    before = set(bpy.data.objects)
    importers = {"bvh": bpy.ops.import_anim.bvh, "fbx": bpy.ops.import_scene.fbx}
    importers.get(name[-3:], bpy.ops.import_scene.gltf)(filepath=path)
    return next(item for item in set(bpy.data.objects) - before if item.type == "ARMATURE")


def hide_names(armature):
    """Gives every bone a name that says nothing, and returns the old name of each."""
    old = {}
    for number, bone in enumerate(list(armature.data.bones)):
        old[f"b{number * 7919 % 1009}"] = bone.name
        bone.name = f"b{number * 7919 % 1009}"
    return old
