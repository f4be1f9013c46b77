"""An imported skeletal model changes only where it was edited."""

import random
import shutil
from pathlib import Path

import bpy
import numpy as np
import pytest
from mathutils import Euler, Matrix
from support import judge, viewport
from support.blender import empty_scene
from support.places import BODY, corpus, corpus_models
from support.rigs import MDM, MDX, STOCK_MDM, STOCK_MDX, WAVE, as_mds, bind, bones_in, edit_bones, hang, the_armature
from support.scene import add, add_empty, edit_mode, export_model, import_model, key, reports, select_only
from support.skeletal_files import skeleton, surfaces

FRAMES = range(40)


def changed(before, after, part):
    """(surface, vertex) wherever "normal", "uv" or "weights" differs."""
    pairs = zip(surfaces(before.read_bytes()), surfaces(after.read_bytes()), strict=True)
    return {
        (surface, vertex)
        for surface, (old, new) in enumerate(pairs)
        for vertex, (a, b) in enumerate(zip(old.records, new.records, strict=True))
        if a[part] != b[part]
    }


def frames_in(path):
    return skeleton(path.read_bytes())[1]


def assert_same_mesh(before, after):
    assert not any(changed(before, after, part) for part in ("normal", "uv", "weights"))


def assert_exports_as_shown(path):
    viewport.assert_game_draws(export_model(path), viewport.in_viewport(FRAMES), normals=False)
    return path


def save_and_reopen(tmp_path):
    bpy.ops.wm.save_as_mainfile(filepath=str(tmp_path / "scene.blend"))
    bpy.ops.wm.open_mainfile(filepath=str(tmp_path / "scene.blend"))


@pytest.mark.parametrize(
    ("name", "weld"), [("", False), ("", True), ("doc", False), ("director", True), ("multi", True)]
)
def test_an_unedited_mds_is_byte_identical_after_saving(name, weld, tmp_path):
    path = corpus(f"rtcw/main/models/players/{name}/body.mds") if name else BODY
    import_model(path, weld=weld)
    edit_bones(lambda bones: None)
    save_and_reopen(tmp_path)
    assert export_model(tmp_path / "out.mds").read_bytes() == path.read_bytes()


@pytest.mark.parametrize(("stock", "weld"), [(False, False), (True, True)])
def test_an_unedited_mdm_and_its_mdx_are_byte_identical(stock, weld, tmp_path):
    mdm, mdx = (corpus(STOCK_MDM), corpus(STOCK_MDX)) if stock else (MDM, MDX)
    import_model(mdm, mdx_path=str(mdx), weld=weld)
    save_and_reopen(tmp_path)
    assert export_model(tmp_path / "out.mdm").read_bytes() == mdm.read_bytes()
    assert (tmp_path / "out.mdx").read_bytes() == mdx.read_bytes()


def test_each_short_stock_mdx_is_byte_identical_alone_and_as_a_further_action(tmp_path):
    paths = [path for path in corpus_models(".mdx") if path != corpus(STOCK_MDX)]
    for path in paths:
        empty_scene()
        import_model(path)
        assert export_model(tmp_path / "out.mdx").read_bytes() == path.read_bytes(), path
    empty_scene()
    import_model(corpus(STOCK_MDM), mdx_path=str(paths[-1]))
    for path in paths:
        import_model(path)
        assert export_model(tmp_path / "out.mdm").read_bytes() == corpus(STOCK_MDM).read_bytes(), path
        assert (tmp_path / "out.mdx").read_bytes() == path.read_bytes(), path


def test_each_tag_file_is_byte_identical(tmp_path):
    for path in corpus_models(".tag"):
        empty_scene()
        import_model(path)
        assert export_model(tmp_path / "out.tag").read_bytes() == path.read_bytes(), path


def test_a_character_s_tags_export_as_a_tag_file(tmp_path):
    import_model(BODY)
    data = export_model(tmp_path / "out.tag", frame_start=7, frame_end=7).read_bytes()
    tags, game = np.frombuffer(data, [("name", "S64"), ("place", "<f4", (4, 3))], offset=16), judge.draw(BODY, [7])
    assert [name.decode() for name in tags["name"]] == game.tag_names
    assert judge.axis_error(tags["place"], game.tags[0]) < 0.001


def test_an_mdm_or_an_mdx_can_be_written_alone(tmp_path):
    import_model(MDM, mdx_path=str(MDX))
    import_model(WAVE)
    assert export_model(tmp_path / "mesh.mdm", write_mdx=False).read_bytes() == MDM.read_bytes()
    assert export_model(tmp_path / "motion.mdx").read_bytes() == WAVE.read_bytes()
    assert sorted(path.name for path in tmp_path.iterdir()) == ["mesh.mdm", "motion.mdx"]


def test_export_leaves_the_scene_as_it_was(tmp_path):
    meshes = import_model(BODY)
    rig = the_armature()
    rig.data.pose_position, rig.hide_viewport = "REST", True
    select_only(*meshes)
    assert export_model(tmp_path / "out.mds", scope="SELECTED").read_bytes() != BODY.read_bytes()  # no tags
    assert (frames_in(tmp_path / "out.mds") == frames_in(BODY)).all()
    assert (rig.data.pose_position, rig.hide_viewport) == ("REST", True)
    assert all(item.modifiers[0].show_viewport for item in meshes)


def test_repainting_one_weight_changes_one_vertex(tmp_path):
    import_model(BODY)[0].vertex_groups["right_hand"].add([5], 0.25, "REPLACE")
    path = export_model(tmp_path / "out.mds")
    assert changed(BODY, path, "weights") == {(0, 5)}
    assert changed(BODY, path, "normal") <= {(0, 5)}
    assert (frames_in(path)["poses"] == frames_in(BODY)["poses"]).all()
    assert_exports_as_shown(path)


@pytest.mark.parametrize("source", [BODY, MDM])
def test_moving_one_vertex_changes_it_and_the_normals_around_it(source, tmp_path):
    mesh = import_model(source, mdx_path=str(MDX))[1].data
    mesh.vertices[40].co.x += 0.5
    around = {(1, vertex) for face in mesh.polygons if 40 in face.vertices for vertex in face.vertices}
    path = export_model(tmp_path / source.name)
    assert changed(source, path, "weights") == {(1, 40)}
    assert set() < changed(source, path, "normal") <= around
    assert not changed(source, path, "uv")
    for old, new in zip(surfaces(source.read_bytes()), surfaces(path.read_bytes()), strict=True):
        assert (old.references, old.min_lod) == (new.references, new.min_lod)
        assert (old.collapse_map == new.collapse_map).all()
    if source == MDM:
        assert path.with_suffix(".mdx").read_bytes() == MDX.read_bytes()
    else:
        assert_exports_as_shown(path)


def test_bounds_grow_to_hold_a_vertex_moved_far_out(tmp_path):
    import_model(BODY)[1].data.vertices[40].co.x += 90
    path = export_model(tmp_path / "out.mds")
    positions, frames = judge.draw(path).positions, frames_in(path)
    assert (positions >= frames["mins"][:, None] - 0.01).all()
    assert (positions <= frames["maxs"][:, None] + 0.01).all()


def test_changing_one_key_changes_that_limb_in_that_frame(tmp_path):
    import_model(BODY)
    bone = the_armature().pose.bones["left_forearm"]
    bpy.context.scene.frame_set(7)
    bone.rotation_quaternion = (0.8, 0.6, 0, 0)
    bone.keyframe_insert("rotation_quaternion")
    path = export_model(tmp_path / "out.mds")
    frames, bones = np.nonzero((frames_in(path)["poses"] != frames_in(BODY)["poses"]).any(axis=2))
    assert set(frames) == {7}
    assert {list(bones_in(BODY))[index] for index in bones} == {bone.name, *(b.name for b in bone.children_recursive)}
    assert (np.delete(frames_in(path), 7) == np.delete(frames_in(BODY), 7)).all()
    assert_same_mesh(BODY, path)
    assert_exports_as_shown(path)


def test_moving_the_whole_rig_keeps_the_mesh_as_stored(tmp_path):
    import_model(BODY)
    the_armature().location, the_armature().rotation_euler = (5, 6, 7), (0.2, 0.3, 1)
    assert_same_mesh(BODY, export_model(tmp_path / "out.mds"))
    assert_exports_as_shown(tmp_path / "out.mds")


def test_a_scaled_import_exports_at_its_new_size(tmp_path):
    import_model(BODY)
    the_armature().scale = (1.5,) * 3
    assert_exports_as_shown(tmp_path / "out.mds")


def test_moved_added_and_deleted_tags_leave_the_mesh_and_the_bone_order(tmp_path):
    import_model(BODY)
    bpy.data.objects["tag_weapon"].location = (1, 2, 3)
    bpy.data.objects.remove(bpy.data.objects["tag_back"])
    hang(add_empty("tag_hat", location=(0, 1, 0)), the_armature(), "head")
    path = export_model(tmp_path / "out.mds")
    assert list(bones_in(path)) == [*bones_in(BODY), "tag_hat"]
    assert bones_in(path)["tag_hat"]["torso_weight"] == 1
    assert_same_mesh(BODY, path)
    assert_exports_as_shown(path)


def test_a_tag_s_bone_can_be_moved_like_the_tag(tmp_path):
    import_model(BODY)
    key(the_armature().pose.bones["tag_weapon"], "location", {7: (2, 1, 0)})
    assert_same_mesh(BODY, assert_exports_as_shown(tmp_path / "out.mds"))


@pytest.mark.parametrize("name", ["sample", "doc"])
def test_a_modder_s_edits_draw_as_shown_in_every_format_and_spare_the_other_surfaces(name, tmp_path):
    source = BODY if name == "sample" else corpus("rtcw/main/models/players/doc/body.mds")
    edited, *_ = import_model(source)
    rig = the_armature()
    with edit_mode(edited, faces=[3, 4, 5]):
        bpy.ops.mesh.extrude_region_move(TRANSFORM_OT_translate={"value": (2, 1, 0)})
    with edit_mode(edited, faces=range(10, 30)):
        bpy.ops.mesh.delete(type="FACE")

    def add_tail(bones):
        tail = bones.new("tail")
        tail.head, tail.tail, tail.parent = (-5, 0, 0), (-15, 0, 0), bones[0]

    edit_bones(add_tail)
    key(rig.pose.bones["tail"], "rotation_quaternion", {0: (1, 0, 0, 0), 5: (0.8, 0.6, 0, 0)})
    hang(add_empty("tag_tail", location=(1, 2, 3)), rig, "tail")
    select_only(edited, bind(add("cone", vertices=5, location=(-12, 0, 0)), rig, lambda _: {"tail": 1}))
    bpy.ops.object.join()

    shown = viewport.in_viewport(range(6))
    for extension in ("mds", "md3", "mdc"):
        path = export_model(tmp_path / f"out.{extension}", frame_start=0, frame_end=5)
        viewport.assert_game_draws(path, shown, normals=extension != "mds")
    made = tmp_path / "out.mds"
    assert list(bones_in(made)) == [*bones_in(source), "tail", "tag_tail"]
    records = [surface.records for surface in surfaces(made.read_bytes())]
    assert all(surface.records in records for surface in surfaces(source.read_bytes())[1:])

    rig.animation_data_clear()
    for bone in rig.pose.bones:
        bone.matrix_basis.identity()
    viewport.assert_game_draws(export_model(made, frame_start=0, frame_end=0), viewport.in_viewport([0]))


def test_a_remeshed_surface_and_a_new_one_draw_as_shown_at_every_distance(tmp_path):
    with edit_mode(import_model(BODY, weld=True)[0]):
        bpy.ops.mesh.subdivide()
    bind(add("uv_sphere", radius=4, location=(0, 0, 40)), the_armature(), lambda _: {"head": 1})
    path = assert_exports_as_shown(tmp_path / "out.mds")
    near, middle, far = (judge.draw(path, [0], distance=distance) for distance in (0, 400, 4000))
    assert len(near.triangles) > len(middle.triangles) >= len(far.triangles) > 0
    assert judge.axis_error(np.ptp(far.positions[0], axis=0), np.ptp(near.positions[0], axis=0)) < 3


@pytest.mark.parametrize("source", [BODY, MDM])
def test_a_character_exported_to_the_other_game_and_back_turns_its_torso_alike(source, tmp_path):
    import_model(source, mdx_path=str(MDX))
    if source == BODY:
        export_model(tmp_path / "et.mdm")
        empty_scene()
        import_model(tmp_path / "et.mdm", mdx_path=str(tmp_path / "et.mdx"))
    path = export_model(tmp_path / "out.mds")
    made, original = (judge.draw(each, [3], torso_frame=27, torso_yaw=0.6) for each in (path, BODY))
    assert judge.distance(made.positions, original.positions) < 0.02
    weapon = made.tags[:, made.tag_names.index("tag_weapon")], original.tags[:, original.tag_names.index("tag_weapon")]
    units, degrees = judge.tag_errors(*weapon)
    assert units < 0.02
    assert degrees < 0.05


def test_the_stock_mdm_exported_as_mds_blends_legs_and_torso_as_the_converted_one_does(tmp_path):
    mdm, mdx = Path(shutil.copy(corpus(STOCK_MDM), tmp_path)), corpus(STOCK_MDX).with_name("swim.mdx")
    import_model(mdm, mdx_path=str(mdx))
    paths = export_model(tmp_path / "out.mds"), as_mds(mdm, mdx)
    made, converted = (judge.draw(path, torso_frame=50, torso_yaw=0.6) for path in paths)
    assert judge.distance(made.positions, converted.positions) < 0.02
    units, degrees = judge.tag_errors(made.tags, converted.tags)
    assert units < 0.02
    assert degrees < 0.05


def test_a_reshaped_mdm_still_plays_the_other_stock_animations(tmp_path, capfd):
    other = corpus(STOCK_MDX).with_name("swim.mdx")
    body = import_model(corpus(STOCK_MDM), mdx_path=str(other.with_name("binocs.mdx")))[0]
    hand = the_armature().data.bones["Bip01 R Hand"]
    select_only(body, bind(add(location=hand.tail_local), the_armature(), lambda _: {hand.name: 1}))
    bpy.ops.object.join()
    for item in bpy.context.collection.objects:
        if item.type == "MESH":
            item.data.transform(Matrix.Scale(1.1, 4, (1, 0, 0)))
    path = export_model(tmp_path / "out.mdm", write_mdx=False)
    assert "stock animations" not in reports(capfd)
    import_model(other)
    shown = viewport.in_viewport(range(len(frames_in(other))))
    viewport.assert_game_draws(as_mds(path, other), shown, normals=False)


def test_renaming_bones_and_adding_controls_keeps_an_mdm_fitting(tmp_path, capfd):
    def add_control(bones):
        control = bones.new("a control")
        control.tail, control.use_deform = (0, 1, 0), False
        bones["pelvis"].parent = control

    import_model(MDM, mdx_path=str(MDX))
    the_armature().data.bones["right_thigh"].name = "a leg"
    edit_bones(add_control)
    path = export_model(tmp_path / "out.mdm")
    assert "stock animations" not in reports(capfd)
    assert path.read_bytes() == MDM.read_bytes()
    assert list(bones_in(tmp_path / "out.mdx")) == [name.replace("right_thigh", "a leg") for name in bones_in(MDX)]


def test_changing_a_roll_keeps_an_mdm_as_stored(tmp_path):
    import_model(MDM, mdx_path=str(MDX))
    edit_bones(lambda bones: setattr(bones["left_toe"], "roll", 2))
    assert_same_mesh(MDM, export_model(tmp_path / "out.mdm"))


def test_a_roll_is_warned_of_for_earlier_keys_and_does_not_twist_a_later_mdx(tmp_path, capfd):
    def shown():
        import_model(WAVE)
        bpy.context.scene.frame_set(8)
        return np.concatenate([viewport.world_positions(item) for item in meshes])

    def roll(bones):
        for turn, bone in enumerate(bones, 1):
            bone.roll += 0.2 * turn

    meshes = import_model(MDM, mdx_path=str(MDX))
    before = shown()
    edit_bones(roll)
    export_model(tmp_path / "twisted.mdx")
    assert 'was rolled after the action "wave"' in reports(capfd)
    assert judge.distance(shown(), before) <= 0.001
    assert export_model(tmp_path / "wave.mdx").read_bytes() == WAVE.read_bytes()
    assert "rolled" not in reports(capfd)


@pytest.mark.parametrize(
    ("change", "words"),
    [
        (lambda bones: bones.remove(bones["left_toe"]), '"left_toe" was deleted'),
        (lambda bones: setattr(bones.new("tail"), "tail", (0, 1, 0)), "was added"),
        (lambda bones: setattr(bones["head"], "parent", bones["chest"]), '"head" has another parent'),
        (lambda bones: setattr(bones["left_calf"].head, "z", -20), "is at another distance"),
        (lambda bones: setattr(bones["right_hand"].tail, "x", 20), '"right_hand" was moved or turned at rest'),
    ],
)
def test_a_skeleton_that_no_longer_fits_the_stock_animations_is_named(change, words, tmp_path, capfd):
    import_model(MDM, mdx_path=str(MDX))
    edit_bones(change)
    export_model(tmp_path / "out.mdm")
    assert any(words in line and "stock animations" in line for line in reports(capfd).splitlines())


def insert_twist_bone(bones):
    child = next(bone for bone in bones if bone.parent and bone.parent.parent and bone.children)
    twist = bones.new("twist")
    twist.head, twist.tail, twist.parent = child.parent.head, child.parent.tail, child.parent
    child.use_connect = False
    child.parent = twist


def insert_root(bones):
    old_root = next(bone for bone in bones if not bone.parent)
    root = bones.new("ground")
    root.tail = 0, 0, 5
    old_root.parent = root


@pytest.mark.parametrize("insert", [insert_twist_bone, insert_root])
@pytest.mark.parametrize("source", [BODY, MDM])
def test_a_bone_inserted_above_imported_ones_is_written_before_them(source, insert, tmp_path, capfd):
    """An ET: Legacy server stops at a parent whose number is not below its child's, and takes bone 0 for the root."""
    import_model(source)
    edit_bones(insert)
    if insert is insert_root:  # The old root must stay at one distance from the new one.
        the_armature().animation_data_clear()
    path = export_model(tmp_path / f"out{source.suffix}")
    parents = skeleton((path if source == BODY else path.with_suffix(".mdx")).read_bytes())[0]["parent"]
    assert parents[0] == -1
    assert all(0 <= parent < bone for bone, parent in enumerate(parents) if bone)
    if source == MDM:
        assert ('"twist" was added' if insert is insert_twist_bone else '"ground" was added') in reports(capfd)
        path = as_mds(path, path.with_suffix(".mdx"))
    viewport.assert_game_draws(path, viewport.in_viewport(range(len(frames_in(path)))), normals=False)


def apply_a_heavy_pose_as_rest(meshes, chance):
    """The meshes that are given take on the pose too."""
    rig = the_armature()
    rig.animation_data_clear()
    for bone in chance.sample(list(rig.pose.bones), 12):
        bone.rotation_quaternion = Euler([chance.uniform(-3, 3) for _ in range(3)]).to_quaternion()
    for item in meshes:
        select_only(item)
        bpy.ops.object.modifier_apply(modifier=item.modifiers[0].name)
        item.modifiers.new("Armature", "ARMATURE").object = rig
    select_only(rig)
    bpy.ops.object.mode_set(mode="POSE")
    bpy.ops.pose.armature_apply()
    bpy.ops.object.mode_set(mode="OBJECT")


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("edit", ["pose the meshes too", "delete bones first"])
def test_normals_are_as_at_rest_after_a_pose_is_applied_as_the_rest_pose(edit, seed, tmp_path):
    meshes, chance = import_model(BODY, weld=seed == 1), random.Random(seed)
    if edit == "delete bones first":
        inner = [bone.name for bone in the_armature().data.bones if bone.parent and bone.children]
        edit_bones(lambda bones: [bones.remove(bones[name]) for name in chance.sample(inner, 4)])
    apply_a_heavy_pose_as_rest(meshes if edit == "pose the meshes too" else [], chance)
    game = viewport.in_game(export_model(tmp_path / "out.mds"), [0])
    shown = viewport.in_order_of(viewport.in_viewport([0]), game)
    assert judge.angle(game.normals, shown.normals) < 0.5
