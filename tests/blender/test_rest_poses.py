"""The bind pose and the T pose, and new clips that only turn bones."""

import re

import bpy
import numpy as np
import pytest
from mathutils import Matrix, Vector
from support import judge, viewport
from support.blender import empty_scene
from support.places import BODY
from support.rigs import as_mds, edit_bones, figure, the_armature
from support.scene import export_model, import_model, key, reports, select_only
from support.short_bodies import import_body, short_files, with_other_lengths
from support.skeletal_files import skeleton

REAL = ["director", "doc", "multi", "soldier-et"]


def twins(rig):
    names = {bone.name: bone.name.replace(" L ", " R ").replace("left_", "right_") for bone in rig.data.bones}
    return [(rig.data.bones[left], rig.data.bones[right]) for left, right in names.items() if left != right]


def asymmetry(rig):
    return max(
        np.linalg.norm(np.multiply(left.head_local, (1, -1, 1)) - right.head_local) for left, right in twins(rig)
    )


def lengths_in(path):
    bones = skeleton(path.read_bytes())[0]
    return {bone["name"].split(b"\0")[0].decode(): float(bone["distance"]) for bone in bones if bone["parent"] >= 0}


def parents_in(path):
    bones = skeleton(path.read_bytes())[0]
    names = [name.split(b"\0")[0].decode() for name in bones["name"]]
    return {name: names[parent] for name, parent in zip(names, bones["parent"], strict=True) if parent >= 0}


def playable(path):
    return as_mds(path, path.with_suffix(".mdx")) if path.suffix == ".mdm" else path


def clear_pose(rig):
    for bone in rig.pose.bones:
        bone.matrix_basis = Matrix()


def nod(rig, with_locations=False):
    """Makes a new action, as a script would."""
    rig.animation_data.action = None
    clear_pose(rig)
    head = next(bone for bone in rig.pose.bones if re.search("(?<!tag_)head$", bone.name, re.I))
    key(head, "rotation_quaternion", {0: (1, 0, 0, 0), 3: (0.97, 0.24, 0, 0)})
    for bone in rig.pose.bones if with_locations else ():
        key(bone, "location", {0: (0, 0, 0), 3: (0, 0, 0)})
    bpy.context.collection.wolfmodel.frame_end = 3
    return rig.animation_data.action


@pytest.mark.parametrize("name", ["sample", *REAL])
def test_the_bind_pose_is_symmetric_and_looks_ahead_on_straight_legs(name, tmp_path):
    import_body(short_files(name, tmp_path))
    rig = the_armature()
    assert asymmetry(rig) < 0.15
    for bone in rig.data.bones:
        if re.search("(thigh|calf)$", bone.name, re.I):
            assert judge.angle(np.array(bone.tail_local - bone.head_local), (0, 0, -1)) < 8
    rig.data.pose_position = "REST"
    bpy.context.view_layer.update()
    ahead = bpy.data.objects["tag_head"].matrix_world.col[0]
    assert abs(ahead.y) < 0.02
    assert ahead.x > 0.97


def test_an_arm_that_the_mesh_leaves_free_mirrors_its_twin(tmp_path):
    for item in import_model(BODY):
        arm = item.vertex_groups["right_upper_arm"]
        chest = item.vertex_groups["chest"]
        for vertex in item.data.vertices:
            groups = {member.group for member in vertex.groups}
            if arm.index in groups and min(groups) <= chest.index:
                arm.remove([vertex.index])
    path = export_model(tmp_path / "loose.mds")
    empty_scene()
    import_model(path)
    assert asymmetry(the_armature()) < 0.01
    assert the_armature().data.bones["right_hand"].head_local.z < 20


@pytest.mark.parametrize("name", ["sample", "sample-et", "biped", *REAL])
def test_the_t_pose_has_the_files_lengths_plays_exactly_and_exports_the_same_bytes(name, tmp_path, capfd):
    files = short_files(name, tmp_path)
    meshes = import_body(files, rest="T_POSE")
    reported = float(re.search(r"up to ([\d.]+) units from the game", reports(capfd))[1])
    rig, lengths = the_armature(), lengths_in(files[-1])
    for bone_name, length in lengths.items():
        bone, parent = rig.data.bones[bone_name], rig.data.bones[parents_in(files[-1])[bone_name]]
        assert (bone.head_local - parent.head_local).length == pytest.approx(length, abs=1e-3)
    # The stock MDX of Enemy Territory gives the two thighs different distances.
    assert asymmetry(rig) < 0.01 + max(abs(lengths[left.name] - lengths[right.name]) for left, right in twins(rig))
    for left, _ in twins(rig):
        if limb := re.search("(arm|hand)$|(thigh|calf)$", left.name, re.I):
            assert judge.angle(np.array(left.tail_local - left.head_local), (0, 1, 0) if limb[1] else (0, 0, -1)) < 0.1

    game = judge.draw(as_mds(*files) if files[1:] else files[0])
    worst = 0
    for frame, (positions, tags) in enumerate(zip(game.positions, game.tags, strict=True)):
        bpy.context.scene.frame_set(frame)
        shown = np.array([viewport.transform_of(bpy.data.objects[tag].matrix_world) for tag in game.tag_names])
        units, degrees = judge.tag_errors(shown, tags)
        assert units < 0.01
        assert degrees < 0.05
        worst = max(worst, judge.distance(np.concatenate([viewport.world_positions(m) for m in meshes]), positions))
    assert worst == pytest.approx(reported, abs=0.01)

    written = export_model(tmp_path / f"out{files[0].suffix}")
    assert all(written.with_suffix(path.suffix).read_bytes() == path.read_bytes() for path in files)


def test_a_skeleton_that_is_no_human_figure_says_so_and_rests_in_its_bind_pose(tmp_path, capfd):
    figure()
    path = export_model(tmp_path / "figure.mds")
    empty_scene()
    import_model(path, rest="T_POSE")
    said = reports(capfd)
    assert "two arms and two legs" in said
    assert "units from the game" not in said
    assert export_model(tmp_path / "out.mds").read_bytes() == path.read_bytes()


def test_a_character_is_imported_in_the_t_pose():
    bpy.ops.import_scene.wolfmodel_character(filepath=str(BODY), rest="T_POSE")
    bones = the_armature().data.bones
    assert bones["left_hand"].head_local.z == pytest.approx(bones["left_upper_arm"].head_local.z, abs=1e-3)


def two_characters(names, folder, **options):
    found = []
    for files in [short_files(name, folder) for name in names]:
        meshes = import_body(files, rest="T_POSE", **options)
        found.append((meshes[0].parent, meshes, bpy.context.collection))
    return found


@pytest.mark.parametrize(
    "names",
    [("sample", "biped"), ("biped", "sample-et"), ("doc", "multi"), ("soldier-et", "director"), ("director", "multi")],
)
def test_an_action_turns_the_limbs_of_another_character_the_same_way(names, tmp_path, addon):
    (one, _, _), (other, _, _) = two_characters(names, tmp_path, bone_names="BLENDER")
    compat = addon("compat")
    compat.assign_take(other, compat.Take(one.animation_data.action))
    for frame in range(0, 12, 3):
        bpy.context.scene.frame_set(frame)
        for bone in (bone for bone in one.pose.bones if bone.bone.use_deform and bone.name in other.pose.bones):
            turn = bone.matrix.to_quaternion().rotation_difference(other.pose.bones[bone.name].matrix.to_quaternion())
            assert np.degrees(2 * np.arcsin(np.linalg.norm(turn[1:]))) < 0.5, bone.name


@pytest.mark.parametrize("names", [("sample", "sample-et"), ("sample", "biped"), ("soldier-et", "doc")])
def test_an_action_of_another_character_exports_with_this_ones_lengths(names, tmp_path, addon, capfd):
    (giver, _, home), (taker, _, _) = two_characters(names, tmp_path)
    spine = next(bone for bone in giver.pose.bones if bone.name.lower().endswith("spine"))
    key(spine, "location", {5: (0.5, 1, 0)})
    addon("compat").assign_take(taker, addon("compat").Take(giver.animation_data.action))
    bpy.data.batch_remove([giver, *giver.children, home])
    for tag in taker.children:
        tag.name = tag.name.removesuffix(".001")
    shown = viewport.in_viewport(range(12))
    files = short_files(names[1], tmp_path)
    reports(capfd)
    written = export_model(tmp_path / f"out{files[0].suffix}")
    assert "distance" not in reports(capfd)
    assert lengths_in(written.with_suffix(files[-1].suffix)) == lengths_in(files[-1])
    game = viewport.in_game(playable(written))
    assert all(judge.tag_errors(game.tags[tag], shown.tags[tag])[0] < 0.02 for tag in game.tags)


def test_a_further_mdx_keeps_lengths_of_its_own(tmp_path):
    files = short_files("sample-et", tmp_path)
    data = bytearray(files[1].read_bytes())
    bones = skeleton(data)[0]
    bones["distance"][bones["name"] == b"spine2"] = 1
    further = tmp_path / "further.mdx"
    further.write_bytes(data)
    import_body(files, rest="T_POSE")
    import_model(further)
    assert distance_in_pose(the_armature(), "spine2") == pytest.approx(1, abs=1e-3)
    assert export_model(tmp_path / "out.mdx").read_bytes() == data


def test_the_action_of_another_skeletons_mdx_exports_with_this_ones_bones(tmp_path, addon):
    giver_files = short_files("sample-et", tmp_path)
    import_body(giver_files, rest="T_POSE")
    import_model(giver_files[1])
    action = the_armature().animation_data.action
    bpy.data.batch_remove([*bpy.data.objects, *bpy.data.collections])
    [path] = short_files("biped", tmp_path)
    import_body([path], rest="T_POSE")
    addon("compat").assign_take(the_armature(), addon("compat").Take(action))
    written = export_model(tmp_path / "out.mds")
    assert skeleton(written.read_bytes())[0].tobytes() == skeleton(path.read_bytes())[0].tobytes()


@pytest.mark.parametrize(("child", "parent"), [("left_thigh", "spine1"), ("spine", "left_thigh")])
def test_a_parent_that_the_user_chooses_is_exported(child, parent, tmp_path):
    import_body(short_files("biped", tmp_path), rest="T_POSE")
    assert the_armature().data.bones["left_thigh"].parent.name == "pelvis"
    edit_bones(lambda bones: setattr(bones[child], "parent", bones[parent]))
    parents = parents_in(export_model(tmp_path / "out.mds"))
    assert (parents[child], parents["right_thigh"]) == (parent, "spine")


@pytest.mark.parametrize("names", [("sample", "sample-et"), ("doc", "multi"), ("doc", "soldier-et")])
def test_a_mesh_moves_to_another_character_and_fits_its_stock_frames(names, tmp_path, capfd):
    (giver, meshes, home), (taker, own, collection) = two_characters(names, tmp_path)
    for item in meshes:
        collection.objects.link(item)
        item.parent = item.modifiers[0].object = taker
    bpy.data.batch_remove([*own, giver, *giver.children, home])
    for tag in taker.children:
        tag.name = tag.name.removesuffix(".001")
    files = short_files(names[1], tmp_path)
    reports(capfd)
    written = export_model(tmp_path / f"out{files[0].suffix}")
    assert "Warning" not in reports(capfd)
    assert lengths_in(written.with_suffix(files[-1].suffix)) == lengths_in(files[-1])
    stock = as_mds(written, files[1]) if files[1:] else written
    viewport.assert_game_draws(stock, viewport.in_viewport(range(12)), normals=False)


@pytest.mark.parametrize(
    ("name", "rest", "with_locations"),
    [
        ("other lengths", "BIND", False),
        ("other lengths", "BIND", True),
        ("other lengths", "T_POSE", True),
        ("doc", "BIND", False),
        ("soldier-et", "BIND", False),
        ("soldier-et", "T_POSE", False),
    ],
)
def test_a_new_clip_that_only_turns_bones_has_the_files_lengths(name, rest, with_locations, tmp_path, capfd):
    files = with_other_lengths(tmp_path) if name == "other lengths" else short_files(name, tmp_path)
    import_body(files, rest=rest)
    nod(the_armature(), with_locations)
    shown = viewport.in_viewport(range(4))
    reports(capfd)
    written = export_model(tmp_path / f"out{files[0].suffix}")
    assert "Warning" not in reports(capfd)
    assert lengths_in(written.with_suffix(files[-1].suffix)) == lengths_in(files[-1])
    if name in REAL and (rest == "T_POSE" or files[1:]):  # No rest pose fits these meshes, but their tags are exact.
        game = viewport.in_game(playable(written))
        assert all(judge.tag_errors(game.tags[tag], shown.tags[tag])[0] < 0.02 for tag in game.tags)
    elif rest == "BIND":
        viewport.assert_game_draws(playable(written), shown, normals=False)


def test_a_spine_that_carries_the_thighs_in_the_file_bends_without_them(tmp_path, capfd):
    [path] = short_files("biped", tmp_path)
    import_body([path], rest="T_POSE")
    rig = the_armature()
    nod(rig)
    key(rig.pose.bones["spine"], "rotation_quaternion", {0: (1, 0, 0, 0), 3: (0.92, 0.38, 0, 0)})
    key(rig.pose.bones["pelvis"], "location", {0: (0, 0, 0), 3: (0, 5, 0)})
    shown = viewport.in_viewport(range(4))
    foot = rig.pose.bones["left_foot"]
    assert (foot.head - foot.bone.head_local).xy.length < 1e-3
    reports(capfd)
    written = export_model(tmp_path / "out.mds")
    assert "Warning" not in reports(capfd)
    assert (parents_in(written), lengths_in(written)) == (parents_in(path), lengths_in(path))
    game = viewport.in_game(written)
    assert all(judge.tag_errors(game.tags[tag], shown.tags[tag])[0] < 0.02 for tag in game.tags)


def distance_in_pose(rig, name):
    bpy.context.view_layer.update()
    bone = rig.pose.bones[name]
    return (bone.head - bone.parent.head).length


@pytest.mark.parametrize("bone_names", ["FILE", "BLENDER"])
def test_clearing_the_pose_leaves_the_files_lengths(bone_names, tmp_path):
    import_body(with_other_lengths(tmp_path), bone_names=bone_names)
    rig = the_armature()
    nod(rig)
    select_only(rig)
    bpy.ops.object.mode_set(mode="POSE")
    bpy.ops.pose.select_all(action="SELECT")
    bpy.ops.pose.transforms_clear()
    assert rig.data.bones["spine1"].length == pytest.approx(4, abs=0.01)
    assert distance_in_pose(rig, "spine2") == pytest.approx(1, abs=1e-3)


def test_a_bone_that_was_moved_in_edit_mode_keeps_the_length_it_was_given(tmp_path):
    import_body(with_other_lengths(tmp_path))
    rig = the_armature()
    nod(rig)
    edit_bones(lambda bones: bones["spine2"].translate(Vector((0, 0, 1))))
    clear_pose(rig)
    assert distance_in_pose(rig, "spine2") == pytest.approx(5, abs=0.01)


def test_a_new_clip_goes_into_the_mod_among_the_stock_frames_without_a_warning(tmp_path, capfd):
    body = with_other_lengths(tmp_path, whole_game=True)[0]
    bpy.ops.import_scene.wolfmodel_character(filepath=str(body))
    rig = the_armature()
    stock = rig.animation_data.action
    last = bpy.context.collection.wolfmodel.frame_end
    action = nod(rig)
    bpy.context.collection.wolfmodel.frame_end = last
    bpy.ops.wolfmodel.add_clip(action=action.name, clip="nod")
    rig.animation_data.action = stock
    bpy.ops.wolfmodel.play_clip(clip="nod")
    shown = viewport.transform_of(bpy.data.objects["tag_head"].matrix_world)
    reports(capfd)
    bpy.ops.export_scene.wolfmodel_mod(filepath=str(tmp_path / "mod"))
    assert "distance" not in reports(capfd)
    written = tmp_path / "mod/models/players/soldier/body.mds"
    assert lengths_in(written) == lengths_in(body)
    assert judge.tag_errors(viewport.in_game(written, [last + 1]).tags["tag_head"][0], shown)[0] < 0.02
