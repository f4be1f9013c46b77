"""Rigs made from nothing, judged by the game's renderer against the viewport."""

import re

import addon_utils
import bpy
import numpy as np
import pytest
from mathutils import Matrix
from support import judge, viewport
from support.rigs import FIGURE, as_mds, bind, bones_in, edit_bones, figure, hang
from support.scene import add, add_armature, add_empty, edit_mode, export_model, key, reports, select_only, set_frames
from support.skeletal_files import enemy_territory_tags, rotation, skeleton, surfaces

FRAMES = range(1, 7)


@pytest.fixture
def exported(tmp_path, capfd):
    """Exports an MDS, checks that the game draws what the viewport shows, and gives its bones."""

    def export():
        path = export_model(tmp_path / "out.mds")
        assert "from the viewport" not in reports(capfd)
        bones = bones_in(path)
        parents = [bone["parent"] for bone in bones.values()]
        assert parents[0] == -1
        assert all(0 <= parent < index for index, parent in enumerate(parents) if index)
        viewport.assert_game_draws(path, viewport.in_viewport(FRAMES), normals=False)
        return bones

    return export


def test_bones_of_any_length_and_roll_with_weights_that_do_not_add_up(exported, tmp_path):
    figure()
    bones = exported()
    assert set(bones) == {*FIGURE, "tag_weapon"}
    assert [name for name, bone in bones.items() if bone["flags"]] == ["tag_weapon"]
    assert {surface.name for surface in surfaces((tmp_path / "out.mds").read_bytes())} == {"body", "cylinder"}


def test_a_still_rig_is_one_frame_with_the_viewport_s_normals(tmp_path):
    rig, _ = figure()
    rig.animation_data_clear()
    for bone in rig.pose.bones:
        bone.matrix_basis = Matrix()
    viewport.assert_game_draws(export_model(tmp_path / "out.mds"), viewport.in_viewport([1]))


@pytest.mark.parametrize("scale", [0.5, 3])
def test_a_scaled_and_moving_armature(scale, exported):
    rig, _ = figure()
    rig.scale = (scale,) * 3
    key(rig, "rotation_euler", {1: (0.4, 0, 0), 6: (0, 0, 2)})
    key(rig, "location", {1: (3, 0, 0), 6: (0, 30, 0)})
    exported()


def test_a_mirrored_armature_is_exact_but_for_its_tags(exported, tmp_path, capfd):
    figure()[0].scale.x = -1
    export_model(tmp_path / "out.mds")
    assert "tag_weapon is mirrored" in reports(capfd)
    bpy.data.objects.remove(bpy.data.objects["tag_weapon"])
    exported()


@pytest.mark.parametrize("deform", [False, True])
def test_ik_is_baked_and_its_controls_are_left_out(deform, exported):
    rig, _ = figure(target=((8, 20, 20), (8, 22, 20), None), pole=((-20, 9, 20), (-20, 9, 22), "hips"))
    rig.data.bones["target"].use_deform = rig.data.bones["pole"].use_deform = deform
    ik = rig.pose.bones["hand"].constraints.new("IK")
    ik.target, ik.subtarget, ik.pole_target, ik.pole_subtarget, ik.chain_count = rig, "target", rig, "pole", 2
    key(rig.pose.bones["target"], "location", {1: (0, 30, 0), 6: (20, 20, 9)})
    assert set(exported()) == {*FIGURE, "tag_weapon"}


def test_a_control_between_two_bones_moves_them_but_deforms_nothing(exported):
    rig, _ = figure()
    rig.data.bones["spine"].use_deform = False
    assert "spine" not in exported()


def test_several_roots_are_joined_however_they_move(exported):
    rig, _ = figure(ball=((20, 0, 0), (20, 0, 3), None), post=((-30, 5, 0), (-30, 5, 3), None))
    bind(add(location=(20, 0, 0)), rig, lambda _: {"ball": 1})
    bind(add(location=(-30, 5, 0)), rig, lambda _: {"post": 1})
    key(rig.pose.bones["ball"], "location", {1: (0, 0, 0), 6: (-60, 25, 3)})
    assert {"ball", "post"} <= set(exported())


def test_hips_move_freely_above_a_root_that_has_no_weights(exported):
    rig, _ = figure(ground=((0, 0, -24), (9, 0, -24), None))
    edit_bones(lambda bones: setattr(bones["hips"], "parent", bones["ground"]))
    key(rig.pose.bones["ground"], "location", {1: (0, 0, 0), 6: (0, 40, 0)})
    assert next(iter(exported())) == "ground"


def test_every_mdx_of_a_rig_has_the_same_bones_whatever_moves(tmp_path):
    rig, _ = figure(ball=((20, 0, 0), (20, 0, 3), None))
    rig.data.bones["spine"].use_deform = False
    bind(add(location=(20, 0, 0)), rig, lambda _: {"ball": 1})
    moving = viewport.in_viewport(FRAMES)
    export_model(tmp_path / "walk.mdx")
    rig.animation_data_clear()
    export_model(tmp_path / "still.mdm")
    walk, still = (skeleton((tmp_path / name).read_bytes())[0] for name in ("walk.mdx", "still.mdx"))
    assert walk[["name", "parent"]].tolist() == still[["name", "parent"]].tolist()
    viewport.assert_game_draws(as_mds(tmp_path / "still.mdm", tmp_path / "walk.mdx"), moving, normals=False)


def test_a_rigify_human_gets_its_deforming_bones_and_a_torso_that_takes_the_arms_along(exported, tmp_path):
    addon_utils.enable("rigify", default_set=True)
    bpy.ops.object.armature_basic_human_metarig_add()
    bpy.ops.pose.rigify_generate()
    rig = bpy.context.object
    bpy.data.batch_remove([item for item in bpy.data.objects if item != rig])
    addon_utils.disable("rigify", default_set=True)
    deforming = [bone for bone in rig.data.bones if bone.use_deform]
    for bone in deforming:
        bone.bbone_segments = 1
        bind(add(size=0.05, location=(bone.head_local + bone.tail_local) / 2), rig, lambda _, b=bone: {b.name: 1})
    for bone in rig.pose.bones:
        bone.ik_stretch = 0
    rig.scale = (32,) * 3
    key(rig.pose.bones["torso"], "location", {1: (0, 0, -0.05), 6: (0, 0.05, -0.2)})
    key(rig.pose.bones["hand_ik.L"], "location", {1: (0, 0, 0), 6: (-0.1, -0.2, 0)})
    set_frames(1, 6)
    weights = {name: bone["torso_weight"] for name, bone in exported().items()}
    assert {name for name in weights if not name.startswith("link")} == {bone.name for bone in deforming}
    assert [weights[f"DEF-{name}"] for name in ("spine", "thigh.L", "toe.R")] == [0, 0, 0]
    assert 0 < weights["DEF-spine.001"] < weights["DEF-spine.002"] < 1
    assert [weights[f"DEF-{name}"] for name in ("spine.003", "spine.006", "shoulder.L", "hand.R")] == [1, 1, 1, 1]


def test_unweighted_vertices_stay_still_and_are_counted(exported, tmp_path, capfd):
    _, body = figure()
    with edit_mode(body):  # or the viewport would cut the stretched quads another way
        bpy.ops.mesh.quads_convert_to_tris()
    for group in body.vertex_groups:
        group.remove([0, 1, 2])
    export_model(tmp_path / "out.mds")
    assert "Body has 3 vertices with no weight" in reports(capfd)
    exported()


def test_meshes_that_are_parented_or_constrained_to_a_bone_or_mirrored(exported):
    rig, _ = figure()
    follow = add(location=(9, 1, 0)).constraints.new("CHILD_OF")
    follow.target, follow.subtarget = rig, "arm"
    hang(add(location=(2, 1, 0)), rig, "leg")
    half = add(location=(0, 0, 30))
    half.data.transform(Matrix.Translation((3, 0, 0)))
    bind(half, rig, lambda _: {"chest": 1}).modifiers.new("Mirror", "MIRROR")
    half.modifiers.move(1, 0)
    exported()


def test_tags_that_slide_float_or_follow_by_constraint(exported):
    rig, _ = figure()
    key(hang(add_empty("tag_bolt"), rig, "arm"), "location", {1: (0, 0, 0), 6: (0, 5, 1)})
    add_empty("tag_ground", location=(4, 4, -20))
    follow = add_empty("tag_follow", location=(1, 2, 3)).constraints.new("CHILD_OF")
    follow.target, follow.subtarget = rig, "leg"
    bones = exported()
    assert list(bones)[bones["tag_follow"]["parent"]] == "leg"


def test_a_bone_named_as_a_tag_and_an_empty_of_that_name_are_one_tag(exported):
    rig, _ = figure(tag_back=((-4, 0, 20), (-6, 0, 20), "chest"))
    hang(add_empty("tag_back"), rig, "tag_back")
    bones = exported()
    assert len(bones) == len(FIGURE) + 2
    assert bones["tag_back"]["flags"] == 1


def test_the_default_torso_turns_above_the_hips_and_takes_its_tags_along(exported, tmp_path):
    figure()
    weights = {name: bone["torso_weight"] for name, bone in exported().items()}
    assert weights == {"hips": 0, "leg": 0, "spine": 0.5, "chest": 1, "arm": 1, "hand": 1, "tag_weapon": 1}
    path = tmp_path / "out.mds"
    plain, turned, mixed = (judge.draw(path, [0], **torso) for torso in ({}, {"torso_yaw": 0.8}, {"torso_frame": 5}))
    legs = plain.positions[0, :, 2] < -10
    assert judge.distance(turned.positions[0, legs], plain.positions[0, legs]) < 1e-3
    assert judge.distance(mixed.positions[0, legs], plain.positions[0, legs]) < 1e-3
    assert judge.angle(mixed.tags[0, :, 1:], judge.draw(path, [5]).tags[0, :, 1:]) < 0.05
    bpy.context.scene.frame_set(1)
    pivot = np.array(bpy.data.objects["Rig"].pose.bones["spine"].head)
    turn = np.array(Matrix.Rotation(0.8, 3, "Z"))
    assert judge.axis_error(turned.tags[0, 0, 0], pivot + turn @ (plain.tags[0, 0, 0] - pivot)) < 0.02
    assert judge.angle(turned.tags[0, 0, 1:], plain.tags[0, 0, 1:] @ turn.T) < 0.05


def test_scale_and_axes_reach_bones_and_tags_alike(tmp_path):
    figure()
    plain = judge.draw(export_model(tmp_path / "plain.mds"))
    turned = judge.draw(export_model(tmp_path / "turned.mds", scale=2, axis_forward="-Y"))
    turn = np.array(Matrix.Rotation(np.pi / 2, 3, "Z"))
    assert judge.axis_error(turned.tags, plain.tags @ turn.T * [[2], [1], [1], [1]]) < 0.02
    for extreme in (np.min, np.max):
        assert judge.axis_error(extreme(turned.positions, 1), extreme(2 * plain.positions @ turn.T, 1)) < 0.02


def test_torso_settings_reach_the_file(tmp_path):
    rig, _ = figure()
    assert rig.data.wolfmodel_torso_parent == "spine"
    assert rig.data.bones["hand"].wolfmodel_torso_weight == 1
    rig.data.wolfmodel_torso_parent = "chest"
    rig.data.bones["arm"].wolfmodel_torso_weight = 0.25
    path = export_model(tmp_path / "out.mds")
    bones = bones_in(path)
    assert list(bones)[skeleton(path.read_bytes())[2]] == "chest"
    assert [bones[name]["torso_weight"] for name in ("spine", "chest", "arm", "hand")] == [0, 1, 0.25, 0.25]


@pytest.mark.parametrize("axis", range(3))
def test_bones_that_turn_right_round_do_not_spin_between_frames(axis, tmp_path):
    rig, _ = figure()
    rig.animation_data_clear()
    step = 0.1
    key(rig, "rotation_euler", {frame: np.eye(3)[axis] * step * frame for frame in range(64)})
    poses = skeleton(export_model(tmp_path / "out.mds", frame_start=0, frame_end=63).read_bytes())[1]["poses"]
    angles = poses[..., :3]
    halfway = angles[:-1] + np.diff(angles, axis=0) / 2  # the 16-bit difference wraps, as the game's does
    for before, between in zip(angles[:-1].reshape(-1, 3), halfway.reshape(-1, 3), strict=True):
        assert judge.angle(rotation(before), rotation(between)) < np.degrees(step)


def test_an_mdm_s_tags_are_where_the_viewport_has_them(tmp_path):
    figure()
    mdm = export_model(tmp_path / "out.mdm").read_bytes()
    assert set(bones_in(tmp_path / "out.mdx")) == set(FIGURE)
    tags = np.array([enemy_territory_tags(mdm, (tmp_path / "out.mdx").read_bytes(), f, f, 0)[0] for f in range(6)])
    units, degrees = judge.tag_errors(tags, viewport.in_viewport(FRAMES).tags["tag_weapon"])
    assert units < 0.02
    assert degrees < 0.05


def test_an_mdm_tag_that_slides_is_named(tmp_path, capfd):
    rig, _ = figure()
    key(hang(add_empty("tag_bolt"), rig, "arm"), "location", {1: (0, 0, 0), 6: (0, 5, 0)})
    export_model(tmp_path / "out.mdm")
    assert re.search(r'tag_bolt moves against bone "arm".* 5\.000 units.*frame 6', reports(capfd))


def scale_a_bone(rig, _):
    key(rig.pose.bones["spine"], "scale", {3: (1, 1, 1), 4: (1.2, 1.2, 1.2), 5: (1, 1, 1)})


def stretch_a_bone(rig, _):
    key(rig.pose.bones["leg"], "location", {3: (0, 0, 0), 4: (3, 0, 0), 5: (0, 0, 0)})


def play_a_shape_key(_, body):
    body.shape_key_add()
    shape = body.shape_key_add()
    shape.data[0].co.z += 2
    key(shape, "value", {3: 0, 4: 1, 5: 0})


@pytest.mark.parametrize(
    ("spoil", "words"),
    [
        (scale_a_bone, 'bone "spine" is scaled'),
        (stretch_a_bone, 'bone "leg" changes its distance'),
        (play_a_shape_key, "Body is moved by more than its bones"),
    ],
)
def test_what_the_format_cannot_hold_is_named_and_measured(spoil, words, tmp_path, capfd):
    spoil(*figure())
    path = export_model(tmp_path / "out.mds")
    (warning,) = [line for line in reports(capfd).splitlines() if "from the viewport" in line]
    assert words in warning
    reported = float(re.search(r"frame 4 is ([\d.]+) units", warning)[1])
    game = viewport.in_game(path, [0, 3])
    shown = viewport.in_order_of(viewport.in_viewport([1, 4]), game)
    tags = judge.distance(game.tags["tag_weapon"][:, 0], shown.tags["tag_weapon"][:, 0])
    assert reported == pytest.approx(max(judge.distance(game.positions, shown.positions), tags), abs=0.02)


def test_preserve_volume_is_measured(tmp_path, capfd):
    figure()[1].modifiers[0].use_deform_preserve_volume = True
    export_model(tmp_path / "out.mds")
    assert "Body is moved by more than its bones" in reports(capfd)


def test_more_than_128_bones_is_an_error_unless_they_are_controls(tmp_path):
    rig, _ = figure(**{f"extra {n}": ((n, 0, 0), (n, 0, 1), "hips") for n in range(122)})
    with pytest.raises(RuntimeError, match=r"129 bones with its tags.*128"):
        export_model(tmp_path / "out.mds")
    assert not list(tmp_path.iterdir())
    rig.data.bones["extra 0"].use_deform = False
    assert len(bones_in(export_model(tmp_path / "out.mds"))) == 128


def test_no_armature_or_two_is_an_error(tmp_path):
    cube = add()
    with pytest.raises(RuntimeError, match="MDS needs an armature"):
        export_model(tmp_path / "out.mds")
    figure()
    bind(cube, add_armature("Other", FIGURE), lambda _: {"hips": 1})
    with pytest.raises(RuntimeError, match="Other and Rig are both armatures"):
        export_model(tmp_path / "out.mds")


def test_a_large_mesh_is_split_to_fit_and_exports_from_pose_mode(exported, tmp_path):
    rig, _ = figure()
    bind(add("uv_sphere", segments=32, ring_count=16, radius=9, location=(0, 0, 40)), rig, lambda _: {"chest": 1})
    select_only(rig)
    bpy.ops.object.mode_set(mode="POSE")
    exported()
    assert bpy.context.mode == "POSE"
    assert [surface.name for surface in surfaces((tmp_path / "out.mds").read_bytes())].count("sphere") > 1
