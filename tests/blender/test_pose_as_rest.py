"""Use Pose as Rest moves nothing, and what was imported still exports as it was stored."""

import bpy
import numpy as np
import pytest
from support import viewport
from support.places import BODY, SAMPLES
from support.rigs import MDM, WAVE, edit_bones, figure, the_armature
from support.scene import export_model, import_model, key, reports, select_only
from support.short_bodies import import_body, short_files, with_other_lengths
from support.skeletal_files import surfaces
from support.stored_data import RELEASED


def use_pose(rig, frame=None):
    if frame is not None:
        bpy.context.scene.frame_set(frame)
    select_only(rig)
    assert bpy.ops.wolfmodel.use_pose_as_rest() == {"FINISHED"}


def placed(frames):
    """The matrices of every object and every bone."""
    found = []
    for frame in frames:
        bpy.context.scene.frame_set(int(frame), subframe=frame % 1)
        for item in bpy.context.scene.objects:
            found += [
                item.matrix_world.copy(),
                *(bone.matrix.copy() for bone in (item.pose.bones if item.pose else ())),
            ]
    return np.array(found)


def gap(one, other):
    return np.abs(one - other).max()


def exports_as(files, folder, **options):
    written = export_model(folder / f"out{files[0].suffix}", **options)
    return all(written.with_suffix(path.suffix).read_bytes() == path.read_bytes() for path in files)


@pytest.mark.parametrize(
    ("name", "options"),
    [
        ("sample", {}),
        ("sample", {"weld": True, "bone_names": "BLENDER"}),
        ("sample-et", {"rest": "T_POSE"}),
        ("biped", {"rest": "T_POSE"}),
        ("doc", {"weld": True}),
        ("soldier-et", {}),
    ],
)
def test_nothing_moves_and_the_export_has_the_same_bytes(name, options, tmp_path):
    files = short_files(name, tmp_path)
    meshes = import_body(files, **options)
    rig = the_armature()
    before = placed(np.arange(0, 11, 0.75))
    bpy.context.scene.frame_set(7)
    posed = [bone.matrix.copy() for bone in rig.pose.bones]
    use_pose(rig)
    assert gap(np.array([bone.bone.matrix_local for bone in rig.pose.bones]), np.array(posed)) < 2e-3
    assert gap(placed(np.arange(0, 11, 0.75)), before) < 5e-4
    assert exports_as(files, tmp_path)
    assert meshes[0].modifiers[0].object == rig


def test_the_mesh_keeps_its_shape_and_only_shared_vertices_play_otherwise(capfd):
    meshes = import_model(BODY)
    rig = the_armature()

    def shapes():
        for frame in (3, 30):
            bpy.context.scene.frame_set(frame)
            yield np.concatenate([viewport.world_positions(item) for item in meshes])

    before = list(shapes())
    use_pose(rig, frame=3)
    assert "several bones share a vertex" in reports(capfd)
    after = list(shapes())
    is_rigid = np.array([len(vertex.groups) == 1 for item in meshes for vertex in item.data.vertices])
    assert gap(after[0], before[0]) < 1e-3
    assert gap(after[1][is_rigid], before[1][is_rigid]) < 1e-3


def test_an_edit_from_before_is_kept_and_changes_no_other_weights(tmp_path):
    item = import_model(BODY)[0]
    index = next(vertex.index for vertex in item.data.vertices if len(vertex.groups) == 1)
    item.data.vertices[index].co.x += 1
    edited = surfaces(export_model(tmp_path / "before.mds").read_bytes())
    use_pose(the_armature(), frame=25)
    reposed = surfaces(export_model(tmp_path / "after.mds").read_bytes())
    one, other = ([record["weights"] for surface in each for record in surface.records] for each in (edited, reposed))
    for number, (old, new) in enumerate(zip(one, other, strict=True)):
        assert old == new or (number == index and gap(np.frombuffer(old, "<f4"), np.frombuffer(new, "<f4")) < 1e-3)


@pytest.mark.parametrize("path", [BODY, MDM], ids=["rtcw", "et"])
def test_a_character_keeps_its_parts_and_split_clips_and_its_files(path, tmp_path):
    bpy.ops.import_scene.wolfmodel_character(filepath=str(path))
    rig = the_armature()
    bpy.ops.wolfmodel.split_clips()
    bpy.ops.wolfmodel.play_clip(clip="walk")
    before = placed(range(0, 20, 4))
    use_pose(rig, frame=5)
    assert gap(placed(range(0, 20, 4)), before) < 5e-4
    bpy.ops.export_scene.wolfmodel_mod(filepath=str(tmp_path), include="ALL")
    game = SAMPLES / path.relative_to(SAMPLES).parts[0]
    models = [file for file in tmp_path.rglob("*.md?") if (game / file.relative_to(tmp_path)).exists()]
    assert path.name in {file.name for file in models}
    assert all(file.read_bytes() == (game / file.relative_to(tmp_path)).read_bytes() for file in models)


def test_actions_that_are_not_playing_are_keyed_again_too(addon, tmp_path):
    import_model(MDM)
    rig = the_armature()
    walk = rig.animation_data.action
    import_model(WAVE)
    addon("compat").assign_take(rig, addon("compat").Take(walk))
    use_pose(rig, frame=25)
    addon("compat").assign_take(rig, addon("compat").Take(bpy.data.actions["wave"]))
    select_only(rig)
    assert export_model(tmp_path / "wave.mdx").read_bytes() == WAVE.read_bytes()


def test_a_bone_that_a_clip_has_no_keys_for_stays_where_it_was(addon, tmp_path):
    import_body(with_other_lengths(tmp_path))
    rig = the_armature()
    actions = addon("scene.actions")
    stock = actions.active_take(rig)
    actions.switch_take(rig, None)
    key(rig.pose.bones["head"], "rotation_quaternion", {0: (1, 0, 0, 0), 4: (0.9, 0.4, 0, 0), 9: (0.8, 0, 0.6, 0)})
    nod = actions.active_take(rig)
    before = placed(np.arange(0, 9, 0.7))
    actions.switch_take(rig, stock)
    use_pose(rig, frame=25)
    actions.switch_take(rig, nod)
    assert gap(placed(np.arange(0, 9, 0.7)), before) < 5e-4
    head = [curve for curve in addon("compat").curves_of(nod.action) if '"head"].rot' in curve.data_path]
    assert [len(curve.keyframe_points) for curve in head] == [3] * 4


@pytest.mark.parametrize("setting", ["plain", "connected", "hinge", "no local location", "cyclic", "axis angle"])
def test_a_rig_of_ones_own_plays_as_before(setting, addon):
    rig, body = figure()
    body.shape_key_add()
    rig.location, rig.scale = (3, 0, 1), (0.5, 0.5, 0.5)
    if setting == "connected":
        edit_bones(lambda bones: setattr(bones["hand"], "use_connect", True))
    rig.data.bones["arm"].use_inherit_rotation = setting != "hinge"
    rig.data.bones["hips"].use_local_location = setting != "no local location"
    if setting == "axis angle":
        rig.pose.bones["leg"].rotation_mode = "AXIS_ANGLE"
        key(rig.pose.bones["leg"], "rotation_axis_angle", {1: (0.2, 1, 0, 0), 6: (1, 0, 0.6, 0.8)})
    for curve in addon("compat").curves_of(rig.animation_data.action) if setting == "cyclic" else ():
        curve.modifiers.new("CYCLES")
    bpy.context.scene.frame_end = 10
    before = placed(range(1, 11))
    bpy.context.scene.frame_set(4)
    shape = viewport.world_positions(body)
    use_pose(rig)
    assert gap(viewport.world_positions(body), shape) < 1e-3
    assert gap(placed(range(1, 11)), before) < 1e-3


def test_a_rig_with_ik_plays_as_before():
    import_model(BODY)
    rig = the_armature()
    bpy.ops.wolfmodel.add_ik()
    before = placed(range(0, 40, 7))
    use_pose(rig, frame=25)
    assert gap(placed(range(0, 40, 7)), before) < 0.01


def test_a_duplicate_that_shares_the_action_and_the_source_is_left_alone(tmp_path, capfd):
    import_model(BODY)
    rig = the_armature()
    home = bpy.context.collection
    bpy.ops.object.duplicate(linked=True)
    other = bpy.data.collections.new("other")
    bpy.context.scene.collection.children.link(other)
    for item in bpy.context.selected_objects:
        home.objects.unlink(item)
        other.objects.link(item)
    before = placed((3, 30))
    use_pose(rig, frame=25)
    assert "has the copy" in reports(capfd)
    assert gap(placed((3, 30)), before) < 5e-4
    assert exports_as([BODY], tmp_path, collection=home.name)
    twin = surfaces(export_model(tmp_path / "twin.mds", collection="other").read_bytes())
    assert [surface.records for surface in twin] == [surface.records for surface in surfaces(BODY.read_bytes())]


def test_a_blend_of_the_first_release_gets_a_new_rest_pose_too(tmp_path):
    bpy.ops.wm.open_mainfile(filepath=str(RELEASED / "version-1.blend"))
    stored = export_model(tmp_path / "before.mds", collection="rtcw")
    use_pose(next(item for item in bpy.data.collections["rtcw"].objects if item.pose), frame=25)
    assert exports_as([stored], tmp_path, collection="rtcw")


def test_a_scaled_bone_is_refused_and_nothing_changes(tmp_path):
    import_model(BODY)
    rig = the_armature()
    rig.pose.bones["head"].scale = (2, 2, 2)
    with pytest.raises(RuntimeError, match=r'"head" is scaled'):
        use_pose(rig)
    rig.pose.bones["head"].scale = (1, 1, 1)
    assert exports_as([BODY], tmp_path)


def test_a_bone_that_is_out_of_reach_is_refused_and_nothing_changes(tmp_path):
    import_model(BODY)
    rig = the_armature()
    helper = bpy.data.objects.new("far", None)
    bpy.context.scene.collection.objects.link(helper)
    helper.location.x = 1e12
    rig.pose.bones["head"].constraints.new("COPY_LOCATION").target = helper
    with pytest.raises(RuntimeError, match=r'"head" is too far'):
        use_pose(rig)
    rig.pose.bones["head"].constraints.remove(rig.pose.bones["head"].constraints[0])
    assert exports_as([BODY], tmp_path)
