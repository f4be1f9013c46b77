"""bone_names='BLENDER', judged by Blender's own mirroring tools and by the bytes that come back."""

import bpy
import numpy as np
import pytest
from mathutils import Euler
from support import viewport
from support.characters import assert_unedited, export_character, import_character
from support.places import BODY, SAMPLES, corpus
from support.rigs import MDM, MDX, WAVE, bind, bones_in, the_armature
from support.scene import add, edit_mode, export_model, import_model, select_only

DOC = "rtcw/main/models/players/doc/body.mds"
MIRROR = np.array([1, -1, 1])


def twins():
    names = [bone.name for bone in the_armature().data.bones]
    return [(name, f"{name[:-2]}.R") for name in names if name.endswith(".L")]


def selectable(name):
    """Blender 5 keeps the selection on the pose bone."""
    bone = the_armature().pose.bones[name]
    return bone if hasattr(bone, "select") else bone.bone


def start_posing(*selected):
    armature = the_armature()
    armature.animation_data.action = None
    select_only(armature)
    bpy.ops.object.mode_set(mode="POSE")
    bpy.ops.pose.select_all(action="SELECT")
    bpy.ops.pose.transforms_clear()
    bpy.ops.pose.select_all(action="DESELECT")
    for name in selected:
        selectable(name).select = True


def ends(names):
    bpy.context.view_layer.update()
    armature = the_armature()
    bones = [armature.pose.bones[name] for name in names]
    return np.array([(armature.matrix_world @ bone.head, armature.matrix_world @ bone.tail) for bone in bones])


def renamed_body(tmp_path, rename):
    data = BODY.read_bytes()
    for number, name in enumerate(bones_in(BODY)):
        if not name.startswith("tag_"):
            data = data.replace(name.encode().ljust(64, b"\0"), rename(name, number).encode().ljust(64, b"\0"))
    path = tmp_path / "renamed.mds"
    path.write_bytes(data)
    return path


def test_a_script_gets_the_names_and_axes_of_the_file():
    import_model(BODY)
    assert {bone.name for bone in the_armature().data.bones} == set(bones_in(BODY))
    assert the_armature().matrix_world.is_identity


def test_select_mirror_finds_every_twin():
    import_model(BODY, bone_names="BLENDER")
    lefts, rights = zip(*twins(), strict=True)
    assert len(lefts) == 7
    start_posing(*lefts)
    bpy.ops.pose.select_mirror()
    assert {bone.name for bone in bpy.context.selected_pose_bones} == set(rights)


@pytest.mark.parametrize(("path", "rest"), [(BODY, "BIND"), (MDM, "T_POSE"), (DOC, "T_POSE")])
def test_paste_flipped_gives_the_mirror_image_of_a_pose(path, rest):
    import_model(corpus(path) if path == DOC else path, bone_names="BLENDER", rest=rest)
    names = [bone.name for bone in the_armature().data.bones if bone.use_deform]
    start_posing(*names)
    for name, angles in zip(names, np.random.default_rng(1).uniform(-0.5, 0.5, (len(names), 3)), strict=True):
        the_armature().pose.bones[name].rotation_quaternion = Euler(angles).to_quaternion()
    posed = ends(names)
    bpy.ops.pose.copy()
    bpy.ops.pose.paste(flipped=True)
    flipped = ends([bpy.utils.flip_name(name) for name in names])
    assert np.abs(flipped - posed).max() > 5
    assert np.abs(flipped - posed * MIRROR).max() < 0.02


def test_x_mirror_moves_the_twin_bone_to_the_other_side_and_keeps_its_roll():
    import_model(BODY, bone_names="BLENDER", rest="T_POSE")
    armature = the_armature()
    select_only(armature)
    bpy.ops.object.mode_set(mode="EDIT")
    bones = armature.data.edit_bones
    before = {right: np.array(bones[right].matrix) for _, right in twins()}
    armature.data.use_mirror_x = True
    bpy.ops.armature.select_all(action="DESELECT")
    for left, _ in twins():
        bones[left].select = bones[left].select_head = bones[left].select_tail = True
    bpy.ops.transform.translate(value=(1, 2, 3))
    for right, old in before.items():
        new = np.array(bones[right].matrix)
        assert np.array(armature.matrix_world)[:3, :3] @ (new - old)[:3, 3] == pytest.approx((1, -2, 3), abs=1e-3)
        assert new[:3, :3] == pytest.approx(old[:3, :3], abs=1e-3)


def test_a_mesh_mirrors_across_the_same_plane():
    legs = import_model(BODY, bone_names="BLENDER")[0]
    the_armature().data.pose_position = "REST"
    places = viewport.world_positions(legs)
    with edit_mode(legs, vertices=[int(places[:, 1].argmax())]):
        bpy.ops.mesh.select_mirror(axis={"X"})
    chosen = places[viewport.read(legs.data.vertices, "select", 1, bool)]
    assert chosen[0] == pytest.approx(places[places[:, 1].argmax()] * MIRROR, abs=1e-3)


@pytest.mark.parametrize(
    ("rename", "forearm"),
    [
        (lambda name, _: "Bip02 " + name.replace("left_", "L ").replace("right_", "R "), "Bip01 forearm.L"),
        (lambda name, _: "rig:" + name.title().replace("_", ""), "rig:Forearm.L"),
        (lambda name, _: "_".join(name.replace("left", "l").replace("right", "r").split("_", 1)[::-1]), "forearm.L"),
        (lambda _, number: f"bone{number}", "forearm.L"),
        (lambda name, _: "x" * (63 - len(name.replace("left", "left_")) - 1) + "_" + name.replace("left", "left_"), ""),
    ],
)
def test_other_namings_get_sides_and_come_back(rename, forearm, tmp_path):
    path = renamed_body(tmp_path, rename)
    import_model(path, bone_names="BLENDER")
    bones = the_armature().data.bones
    assert len(twins()) == 7
    assert all(right in bones for _, right in twins())
    assert not forearm or bones[forearm].head_local.x > 5
    assert export_model(tmp_path / "out.mds").read_bytes() == path.read_bytes()


@pytest.mark.parametrize("rest", ["BIND", "T_POSE"])
@pytest.mark.parametrize(("game", "file"), [("main", BODY), ("etmain", SAMPLES / "etmain/characters/soldier.char")])
def test_a_whole_character_comes_back_byte_for_byte(game, file, rest, tmp_path):
    import_character(file, bone_names="BLENDER", rest=rest)
    assert_unedited(export_character(tmp_path / "mod"), game)


@pytest.mark.parametrize("applies_rotation", [False, True])
def test_a_further_mdx_comes_back_byte_for_byte(applies_rotation, tmp_path):
    import_model(MDM, bone_names="BLENDER", rest="T_POSE")
    if applies_rotation:
        select_only(the_armature())
        bpy.ops.object.transform_apply()
    assert export_model(tmp_path / "body.mdm").read_bytes() == MDM.read_bytes()
    assert (tmp_path / "body.mdx").read_bytes() == MDX.read_bytes()
    import_model(WAVE)
    assert export_model(tmp_path / "wave.mdx").read_bytes() == WAVE.read_bytes()


def test_use_pose_as_rest_keeps_the_armature_fit_for_a_further_mdx(tmp_path):
    import_model(MDM, bone_names="BLENDER")
    bpy.context.scene.frame_set(25)
    bpy.ops.wolfmodel.use_pose_as_rest()
    import_model(WAVE)
    assert export_model(tmp_path / "wave.mdx").read_bytes() == WAVE.read_bytes()


def test_a_new_mesh_is_weighted_to_the_bones_of_the_file(tmp_path):
    import_model(BODY, bone_names="BLENDER")
    bind(add(location=(9, 0, 20)), the_armature(), lambda _: {"forearm.L": 1})
    path = export_model(tmp_path / "body.mds")
    assert list(bones_in(path)) == list(bones_in(BODY))
    viewport.assert_game_draws(path, viewport.in_viewport(range(40)), normals=False)
