"""Finding the parts of the body in rigs of many styles, with their names and without."""

import bpy
import numpy as np
import pytest
from mathutils import Matrix
from support import places
from support.humanoids import PARTS, SIDES, STYLES, hide_names, made_rig, real_rig, rigify_rig

NAMES = pytest.mark.parametrize("named", [True, False], ids=["named", "nameless"])


@pytest.fixture
def roles_of(addon):
    def find(armature, named=True):
        old = {} if named else hide_names(armature)
        return {
            old.get(bone, bone): role for bone, role in addon("scene.humanoids").humanoid_of(armature).roles.items()
        }

    return find


def expected(hips, spine, neck, head, limbs, sides):
    roles = {hips: "hips", head: "head"} | dict.fromkeys(spine, "spine") | dict.fromkeys(neck, "neck")
    for side, pattern in zip(SIDES, sides, strict=True):
        roles |= {pattern.format(name): f"{side}_{part}" for part, name in zip(PARTS, limbs.split(), strict=True)}
    return {bone: role for bone, role in roles.items() if "?" not in bone}


def without_fingers(roles):
    return {
        bone: role for bone, role in roles.items() if role.split("_")[-1] in (*PARTS, "hips", "spine", "neck", "head")
    }


def biped(prefix):
    spine = [f"{prefix} Spine{number}" for number in ("", 1, 2, 3)]
    limbs = "Clavicle UpperArm Forearm Hand Thigh Calf Foot Toe0"
    sides = (prefix + " L {}", prefix + " R {}")
    return expected(f"{prefix} Pelvis", spine, [f"{prefix} Neck"], f"{prefix} Head", limbs, sides)


RIGIFY_LIMBS = "shoulder upper_arm forearm hand thigh shin foot toe", ("DEF-{}.L", "DEF-{}.R")
RIGIFY_SPINE = ["DEF-spine.001", "DEF-spine.002", "DEF-spine.003"]
REAL = {
    "AnimationLibrary_Godot_Standard.gltf": expected("DEF-hips", RIGIFY_SPINE, ["DEF-neck"], "DEF-head", *RIGIFY_LIMBS),
    "cmu_01_01.bvh": expected(
        *("Hips", ["LowerBack", "Spine", "Spine1"], ["Neck", "Neck1"], "Head"),
        *("Shoulder Arm ForeArm Hand UpLeg Leg Foot ToeBase", ("Left{}", "Right{}")),
    ),
    "kenney.fbx": expected(
        *("Hips", ["Spine", "Chest", "UpperChest"], ["Neck"], "Head"),
        *("Shoulder Arm ForeArm Hand UpLeg Leg Foot Toes", ("Left{}", "Right{}")),
    ),
    "zombie.glb": expected(
        *("pelvis", ["spine_01", "spine_02", "spine_03"], ["neck_01"], "head"),
        *("clavicle upperarm lowerarm hand thigh calf foot ball", ("{}_l", "{}_r")),
    ),
}


@NAMES
@pytest.mark.parametrize("style", STYLES)
def test_each_style_of_rig_is_matched(roles_of, style, named):
    armature, roles = made_rig(style)
    assert roles_of(armature, named) == roles


@pytest.mark.parametrize("name", REAL)
def test_real_rigs_are_matched(roles_of, name):
    armature = real_rig(name)
    assert without_fingers(roles_of(armature)) == REAL[name]
    assert without_fingers(roles_of(armature, named=False)) == REAL[name]


def test_the_deform_bones_of_a_generated_rigify_rig_are_matched(roles_of):
    armature = rigify_rig()
    roles = expected("DEF-spine", RIGIFY_SPINE, ["DEF-spine.004", "DEF-spine.005"], "DEF-spine.006", *RIGIFY_LIMBS)
    assert roles_of(armature) == roles
    deforming = [bone.use_deform for bone in armature.data.bones]
    armature.data.bones.foreach_set("use_deform", [True] * len(deforming))  # FBX and glTF do not keep this.
    assert roles_of(armature) == roles
    armature.data.bones.foreach_set("use_deform", deforming)
    assert roles_of(armature, named=False) == roles


@NAMES
def test_the_sample_soldier_is_matched(roles_of, named):
    bpy.ops.import_scene.wolfmodel(filepath=str(places.BODY))
    armature = next(item for item in bpy.data.objects if item.type == "ARMATURE")
    limbs = "? upper_arm forearm hand thigh calf foot toe", ("left_{}", "right_{}")
    assert roles_of(armature, named) == expected(
        "pelvis", ["spine", "spine1", "spine2", "chest"], ["neck"], "head", *limbs
    )


@pytest.mark.parametrize(("player", "prefix"), [("doc", "Bip01"), ("director", "Bip02")])
def test_the_bipeds_of_the_game_are_matched(roles_of, player, prefix):
    bpy.ops.import_scene.wolfmodel(filepath=str(places.corpus(f"rtcw/main/models/players/{player}/body.mds")))
    armature = next(item for item in bpy.data.objects if item.type == "ARMATURE")
    roles = roles_of(armature)
    assert without_fingers(roles) == biped(prefix)
    assert (roles[f"{prefix} L Finger0"], roles[f"{prefix} R Finger11"]) == ("left_thumb", "right_index")
    assert without_fingers(roles_of(armature, named=False)) == biped(prefix)


def test_the_axes_floor_and_height_follow_the_object(addon):
    armature, _ = made_rig("mixamo")
    placed = Matrix.Translation((3, 4, 5)) @ Matrix.Rotation(np.pi / 2, 4, "Y") @ Matrix.Scale(2, 4)
    armature.matrix_world = placed @ armature.matrix_world
    found = addon("scene.humanoids").humanoid_of(armature)
    assert found.space == pytest.approx(np.array([(3, 4, 5), (0, -1, 0), (0, 0, -1), (1, 0, 0)]), abs=1e-4)
    assert found.height == pytest.approx(2 * 1.58, abs=0.01)


def test_a_correction_replaces_the_match(roles_of):
    armature, roles = made_rig("unreal")
    bones = armature.data.bones
    bones["ik_hand_l"].wolfmodel_role, bones["spine_02"].wolfmodel_role = "left_hand", "none"
    found = roles_of(armature)
    assert found["ik_hand_l"] == "left_hand"
    assert "hand_l" not in found
    assert "spine_02" not in found
    assert found["hand_r"] == roles["hand_r"]


def test_a_rig_with_no_hands_keeps_its_named_arms(roles_of):
    armature, roles = made_rig("joints")
    bpy.ops.object.mode_set(mode="EDIT")
    for name in ("LeftWrist", "RightWrist"):
        armature.data.edit_bones.remove(armature.data.edit_bones[name])
        del roles[name]
    bpy.ops.object.mode_set(mode="OBJECT")
    assert roles_of(armature) == roles


def test_a_mirrored_rig_has_its_sides_swapped(roles_of):
    armature, _ = made_rig("unreal")
    armature.matrix_world = Matrix.Scale(-1, 4, (1, 0, 0))
    roles = roles_of(armature)
    assert (roles["hand_l"], roles["ball_r"], roles["thumb_01_l"]) == ("right_hand", "left_toe", "right_thumb")


def test_a_rig_that_is_no_body_is_refused(addon):
    bpy.ops.object.armature_add()
    with pytest.raises(addon("ffi.library").ModelError, match='"Armature": no bone was found for the left thigh'):
        addon("scene.humanoids").humanoid_of(bpy.context.object)
