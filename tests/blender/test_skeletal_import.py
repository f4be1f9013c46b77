"""MDS, MDM and MDX as an armature that moves as in the game."""

import re
import shutil
import struct
from pathlib import Path

import bpy
import numpy as np
import pytest
from support import judge, viewport
from support.blender import empty_scene
from support.places import BODY, SAMPLES, corpus
from support.rigs import MDM, MDX, STOCK_MDM, STOCK_MDX, WAVE, bones_in, figure, the_armature
from support.scene import export_model, import_model, reports
from support.skeletal_files import enemy_territory_tags

CHARACTERS = ("doc", "director", "multi")


def shown(meshes, tag_names, frame):
    bpy.context.scene.frame_set(frame)
    tags = [viewport.transform_of(bpy.data.objects[name].matrix_world) for name in tag_names]
    return np.concatenate([viewport.world_positions(item) for item in meshes]), np.array(tags)


def assert_moves_as_in_game(path, meshes, within=0.01):
    frames = np.unique(np.linspace(0, bpy.context.scene.frame_end, 40, dtype=int)).tolist()
    game = judge.draw(path, frames)
    for row, frame in enumerate(frames):
        positions, tags = shown(meshes, game.tag_names, frame)
        assert judge.distance(positions, game.positions[row]) < within
        units, degrees = judge.tag_errors(tags, game.tags[row])
        assert units < 0.01
        assert degrees < 0.05


@pytest.mark.parametrize("name", ["sample", *CHARACTERS])
def test_an_mds_moves_as_in_the_game_and_rests_upright_facing_forward(name, capfd):
    path = BODY if name == "sample" else corpus(f"rtcw/main/models/players/{name}/body.mds")
    meshes = import_model(path)
    assert "bind pose" not in reports(capfd)
    assert_moves_as_in_game(path, meshes)

    the_armature().data.pose_position = "REST"
    _, (head, left, right) = shown(meshes, ("tag_head", "tag_footleft", "tag_footright"), 0)
    assert judge.angle(head[0] - (left[0] + right[0]) / 2, (0, 0, 1)) < 10
    left, right = (bone.head_local for bone in the_armature().data.bones if re.search("thigh$", bone.name, re.I))
    assert abs(left.x - right.x) < 0.01


def test_bones_are_unconnected_and_point_along_the_limbs():
    meshes = import_model(BODY)
    bones = the_armature().data.bones
    assert not any(bone.use_connect for bone in bones)
    for bone, child in (("left_thigh", "left_calf"), ("right_forearm", "right_hand"), ("chest", "neck")):
        assert (bones[bone].tail_local - bones[child].head_local).length < 1e-3
    limbs = {name for name in bones_in(BODY) if not name.startswith("tag_")}
    assert all(set(item.vertex_groups.keys()) == limbs for item in meshes)


def test_a_tag_follows_the_limb_that_is_posed():
    import_model(BODY)
    rig, tag = the_armature(), bpy.data.objects["tag_weapon"]
    bpy.context.view_layer.update()
    hand = rig.pose.bones["right_hand"]
    in_hand, place = hand.matrix.inverted() @ tag.matrix_world, tag.matrix_world.to_translation()
    rig.pose.bones["right_upper_arm"].rotation_quaternion = (0.6, 0, 0.8, 0)
    rig.animation_data.action = None
    bpy.context.view_layer.update()
    assert (tag.matrix_world.to_translation() - place).length > 1
    assert np.allclose(hand.matrix.inverted() @ tag.matrix_world, in_hand, atol=1e-3)


def test_awkward_bone_names_animate_and_come_back(tmp_path):
    data, path = bytearray(BODY.read_bytes()), tmp_path / "names.mds"
    (bones,) = struct.unpack_from("<i", data, 92)
    for bone, name in ((7, b'a"].b\\'), (8, b""), (10, b"same"), (11, b"same"), (14, b"\xe9" * 63)):
        data[bones + 80 * bone : bones + 80 * bone + 64] = name.ljust(64, b"\0")
    path.write_bytes(data)
    meshes = import_model(path)
    assert export_model(tmp_path / "out.mds").read_bytes() == data
    assert_moves_as_in_game(path, meshes)


def test_a_tag_on_a_bone_that_has_weights_is_animated_by_itself(tmp_path):
    data, path = bytearray(BODY.read_bytes()), tmp_path / "shared.mds"
    (tags,) = struct.unpack_from("<i", data, 112)
    struct.pack_into("<i", data, tags + 68, list(bones_in(BODY)).index("left_forearm"))
    path.write_bytes(data)
    meshes = import_model(path)
    assert export_model(tmp_path / "out.mds").read_bytes() == data
    assert_moves_as_in_game(path, meshes)


def test_the_stock_mdm_is_as_near_to_the_game_as_it_reports(addon, capfd, tmp_path):
    mdm, mdx = corpus(STOCK_MDM), corpus(STOCK_MDX)
    meshes = import_model(mdm, mdx_path=str(mdx))
    reported = float(re.search(r"up to ([\d.]+) units", reports(capfd))[1])
    assert 0.01 < reported < 0.4
    model = addon("ffi.model").Model
    with model.load(mdm) as mesh, model.load(mdx) as animation:
        mesh.set_skeleton(animation)
        names = mesh.tag_names
        with mesh.convert("mds", "et") as converted:
            converted.save(tmp_path / "body.mds")
    assert_moves_as_in_game(tmp_path / "body.mds", meshes, within=reported + 0.001)
    wanted = enemy_territory_tags(mdm.read_bytes(), mdx.read_bytes(), 777, 777, 0)
    assert judge.axis_error(shown(meshes, names, 777)[1], wanted) < 0.001


def test_an_mdm_finds_its_mdx_through_the_game_folder():
    import_model(MDM)
    assert bpy.context.scene.frame_end == 39


@pytest.mark.parametrize("loose", [False, True])
def test_an_mdm_finds_its_mdx_in_the_game_s_archives(loose, tmp_path):
    game, mdm = tmp_path / "etmain", MDM.relative_to(SAMPLES / "etmain")
    Path(shutil.make_archive(game / "pak0", "zip", SAMPLES / "etmain")).rename(game / "pak0.pk3")
    if loose:
        (game / mdm).parent.mkdir(parents=True)
        import_model(shutil.copy(MDM, game / mdm))
    else:
        import_model(mdm, game_dir=str(game))
    assert export_model(tmp_path / "out.mdm").with_suffix(".mdx").read_bytes() == MDX.read_bytes()


def test_an_mdm_chosen_together_with_mdx_files_gets_them_as_actions(tmp_path):
    for source, name in ((WAVE, "a_wave.mdx"), (MDM, "body.mdm"), (MDX, "body.mdx")):
        shutil.copy(source, tmp_path / name)
    files = [{"name": path.name} for path in sorted(tmp_path.iterdir())]
    bpy.ops.import_scene.wolfmodel(directory=str(tmp_path), files=files)
    assert len(bpy.data.armatures) == 1
    assert "a_wave" in bpy.data.actions


def test_an_mdx_with_too_few_bones_is_refused_and_leaves_nothing(tmp_path):
    figure()
    export_model(tmp_path / "small.mdx")
    empty_scene()
    with pytest.raises(RuntimeError, match=r"body\.mdm.*bone"):
        import_model(MDM, mdx_path=str(tmp_path / "small.mdx"))
    assert not bpy.data.objects


def test_an_mdm_finds_an_mdx_beside_it(tmp_path):
    shutil.copy(WAVE, tmp_path / "body.mdx")
    import_model(shutil.copy(MDM, tmp_path))
    assert bpy.context.scene.frame_end == 15


def test_an_mdm_with_no_mdx_says_so_and_leaves_nothing(tmp_path):
    with pytest.raises(RuntimeError, match=r"body\.mdm.*MDX"):
        import_model(shutil.copy(MDM, tmp_path))
    assert not bpy.data.objects
    assert not bpy.data.collections


def test_an_mdx_alone_is_an_armature():
    assert import_model(WAVE) == []
    assert set(the_armature().data.bones.keys()) == set(bones_in(WAVE))
    assert bpy.context.scene.frame_end == 15


def test_a_further_mdx_is_an_action_on_the_armature_already_there(addon):
    meshes = import_model(MDM, mdx_path=str(MDX))
    first = the_armature().animation_data.action
    import_model(WAVE)
    assert len(bpy.data.armatures) == 1
    assert the_armature().animation_data.action.name == "wave"
    assert first.use_fake_user
    with addon("ffi.model").Model.load(MDM) as mdm:
        tags = shown(meshes, mdm.tag_names, 9)[1]
    assert judge.axis_error(tags, enemy_territory_tags(MDM.read_bytes(), WAVE.read_bytes(), 9, 9, 0)) < 0.001


def test_an_mdx_of_another_skeleton_gets_its_own_armature():
    import_model(BODY)
    import_model(WAVE)
    assert len(bpy.data.armatures) == 2
