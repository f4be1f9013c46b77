"""Rigs made from nothing, judged by the game's renderer against the viewport."""

import re

import bpy
import numpy as np
import pytest
from mathutils import Matrix
from support import judge, viewport
from support.rigs import FIGURE, bind, bones_in, figure, hang
from support.scene import add, add_armature, add_empty, export_model, key, reports, select_only
from support.skeletal_files import enemy_territory_tags, skeleton, surfaces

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


@pytest.mark.parametrize("scale", [(0.5,) * 3, (3,) * 3, (-1, 1, 1)])
def test_a_scaled_and_moving_armature(scale, exported):
    rig, _ = figure()
    rig.scale = scale
    key(rig, "rotation_euler", {1: (0.4, 0, 0), 6: (0, 0, 2)})
    key(rig, "location", {1: (3, 0, 0), 6: (0, 30, 0)})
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


def test_unweighted_vertices_stay_still_and_are_counted(exported, tmp_path, capfd):
    _, body = figure()
    for group in body.vertex_groups:
        group.remove([0, 1, 2])
    export_model(tmp_path / "out.mds")
    assert "Body has 3 vertices with no weight" in reports(capfd)
    exported()


def test_a_mesh_parented_to_a_bone_and_a_mirrored_one(exported):
    rig, _ = figure()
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


def test_a_bone_that_turns_right_round_stays_on_one_euler_branch(tmp_path):
    rig, _ = figure()
    rig.animation_data_clear()
    key(rig, "rotation_euler", {frame: (0, frame / 10, 0) for frame in range(64)})
    poses = skeleton(export_model(tmp_path / "out.mds", frame_start=0, frame_end=63).read_bytes())[1]["poses"]
    assert np.abs(np.diff(poses[:, 0, :3], axis=0).astype(np.int16)).max() < 65536 / 16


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
    with pytest.raises(RuntimeError, match="129 bones with its tags.*128"):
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
