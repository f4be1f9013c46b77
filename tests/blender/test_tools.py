"""The sidebar's tools: Carry Edit Through Frames, Add Tag, Export Again and the surface counts."""

import bpy
import numpy as np
import pytest
from support import judge
from support.places import BODY, HEAD, RIFLE
from support.scene import add, edit_mode, export_model, import_model, key, reports, select_only, set_frames
from support.viewport import read, world_positions

FRAMES = range(9)


@pytest.fixture
def swinging_arm(tmp_path):
    """A file of a rigid arm that swings through half a turn, and the arm's matrix in each frame."""
    arm = add("cylinder", vertices=8, radius=4, depth=40)
    arm.data.shade_smooth()
    key(arm, "rotation_euler", {0: (0, 0, 0), 8: (3, 0.5, 1)})
    key(arm, "location", {0: (0, 0, 0), 8: (20, 5, 0)})
    set_frames(0, 8)
    path, matrices = export_model(tmp_path / "arm.md3"), []
    for frame in FRAMES:
        bpy.context.scene.frame_set(frame)
        matrices.append(np.array(arm.matrix_world))
    bpy.data.objects.remove(arm)
    return path, matrices


def pull_vertex(item):
    with edit_mode(item, vertices=[3]):
        bpy.ops.transform.translate(value=(9, 3, 0))


def extrude_spike(item):
    with edit_mode(item, faces=[2]):
        bpy.ops.mesh.extrude_region_move(TRANSFORM_OT_translate={"value": (9, 3, 0)})
        bpy.ops.transform.resize(value=(0.1, 0.1, 0.1))


def poke_spike(item):
    with edit_mode(item, faces=[2]):
        bpy.ops.mesh.poke(offset=9)


def add_cone(item):
    with edit_mode(item, vertices=[]):
        bpy.ops.mesh.primitive_cone_add(vertices=5, location=read(item.active_shape_key.points, "co")[3] + (2, 0, 0))


def in_arm_space(item, matrices):
    shapes = []
    for frame, matrix in zip(FRAMES, matrices, strict=True):
        bpy.context.scene.frame_set(frame)
        shapes.append((world_positions(item) - matrix[:3, 3]) @ matrix[:3, :3])
    return np.array(shapes)


@pytest.mark.parametrize("edit", [pull_vertex, extrude_spike, poke_spike, add_cone])
@pytest.mark.parametrize(
    ("keys", "edited", "frame"),
    [("RELATIVE", "frame 5", 5), ("RELATIVE", "Basis", 0), ("ABSOLUTE", "frame 0", 0), ("ABSOLUTE", "frame 5", 5)],
)
def test_a_spike_added_to_a_swinging_arm_swings_with_it(swinging_arm, edit, keys, edited, frame, capfd):
    path, matrices = swinging_arm
    (item,) = import_model(path, keys=keys, weld=edit is not pull_vertex)
    item.active_shape_key_index = item.data.shape_keys.key_blocks.find(edited)
    edit(item)
    wanted = in_arm_space(item, matrices)[frame]
    assert judge.distance(in_arm_space(item, matrices)[8], wanted) > 3
    item.active_shape_key_index = 0  # it finds the edited frame by itself
    if edit is add_cone:  # but a loose part is the same in every key
        item.active_shape_key_index = item.data.shape_keys.key_blocks.find(edited)
    assert bpy.ops.wolfmodel.carry_edit() == {"FINISHED"}
    for shape in in_arm_space(item, matrices):
        assert judge.distance(shape, wanted) < 0.1  # the file's 1/64 steps, levered by the spike
    export_model(path)
    assert "only one frame" not in reports(capfd)


def test_carrying_keeps_seams_shut_and_leaves_the_rest_alone(tmp_path, addon):
    with addon("ffi.model").Model.load(BODY) as body, body.convert("md3", frames=range(20, 40)) as baked:
        baked.save(tmp_path / "walk.md3")
    item = import_model(tmp_path / "walk.md3")[0]
    keys = item.data.shape_keys.key_blocks
    before = np.array([read(shape.points, "co") for shape in keys[1:]])
    _, groups, counts = np.unique(before[0], axis=0, return_inverse=True, return_counts=True)
    seam = np.flatnonzero(groups.ravel() == counts.argmax())
    assert len(seam) > 1
    for vertex in seam:
        keys["frame 7"].data[vertex].co.x += 5
    select_only(item)
    bpy.ops.wolfmodel.carry_edit()
    after = np.array([read(shape.points, "co") for shape in keys[1:]])
    assert np.array_equal(np.delete(after, seam, 1), np.delete(before, seam, 1))
    assert np.allclose(np.linalg.norm(after - before, axis=-1)[:, seam], 5, atol=0.001)
    assert np.ptp(after[:, seam], axis=1).max() < 1e-5


def test_carrying_nothing_says_so(tmp_path, capfd):
    import_model(HEAD)
    bpy.ops.wolfmodel.carry_edit()
    assert "Nothing was carried" in reports(capfd)
    assert export_model(tmp_path / "head.mdc").read_bytes() == HEAD.read_bytes()


def test_a_new_tag_starts_at_the_cursor_and_follows_the_chosen_vertices(swinging_arm, addon):
    path, matrices = swinging_arm
    (item,) = import_model(path)
    bpy.context.scene.cursor.location = (4, 0, 10)
    with edit_mode(item, faces=[2]):
        bpy.ops.wolfmodel.add_tag(name="hand")
    with addon("ffi.model").Model.load(export_model(path)) as model:
        assert model.tag_names == ["tag_hand"]
        assert judge.distance(model.tags()[:, 0, 0], np.array(matrices)[:, :3] @ (4, 0, 10, 1)) < 0.1


def test_a_new_tag_follows_the_active_bone():
    import_model(BODY)
    rig = bpy.context.object
    rig.data.bones.active = rig.data.bones[3]
    bpy.context.scene.cursor.location = (1, 2, 3)
    bpy.ops.wolfmodel.add_tag(name="tag_badge")
    bpy.context.view_layer.update()
    assert bpy.context.object.parent_bone == rig.data.bones[3].name
    assert judge.distance(bpy.context.object.matrix_world.translation, (1, 2, 3)) < 1e-4


def test_export_again_repeats_the_last_export(tmp_path):
    item = import_model(RIFLE)[0]
    path = export_model(tmp_path / "rifle.mdc", mdc_mode="exact", frame_start=1, frame_end=2, engine="rtcw-mp")
    first = path.read_bytes()
    path.unlink()
    import_model(HEAD)
    select_only(item)
    assert bpy.ops.wolfmodel.export_again() == {"FINISHED"}
    assert path.read_bytes() == first


def test_the_panel_counts_vertices_as_the_file_will(addon):
    cube = add()
    cube.data.shade_smooth()
    assert addon("ui.model_panels").size_in_file(cube.evaluated_get(bpy.context.evaluated_depsgraph_get())) == (14, 12)


def test_an_export_is_checked_with_the_files_around_it(tmp_path, capfd):
    import_model(RIFLE)
    export_model(tmp_path / "rifle.mdc", engine="rtcw-mp", frame_start=0, frame_end=1)
    assert "Will fail" not in reports(capfd)
    export_model(tmp_path / "rifle.md3", engine="rtcw-mp")
    (note,) = bpy.context.window_manager.wolfmodel_notes
    assert note.fails_in_game
    assert "rifle.mdc" in note.text
    assert f"Will fail in the game: {note.text}" in reports(capfd)


def test_the_check_button_judges_the_scene_and_writes_nothing(tmp_path):
    path = tmp_path / "body.mds"
    path.write_bytes(BODY.read_bytes())
    import_model(path)
    notes = bpy.context.window_manager.wolfmodel_notes
    assert bpy.ops.wolfmodel.check() == {"FINISHED"}
    assert not notes
    bpy.data.objects["tag_head"].name = "tag_neck"
    bpy.ops.wolfmodel.check()
    assert [note.text for note in notes if note.fails_in_game and "tag_head" in note.text]
    assert path.read_bytes() == BODY.read_bytes()
    assert list(tmp_path.iterdir()) == [path]


def frame_shapes(item):
    shapes = []
    for frame in FRAMES:
        bpy.context.scene.frame_set(frame)
        shapes.append(world_positions(item))
    return np.array(shapes)


@pytest.mark.parametrize("keys", ["RELATIVE", "ABSOLUTE"])
@pytest.mark.parametrize("in_frame_3", [[3], [3, 5], [5]])
def test_carrying_the_active_frame_keeps_the_edit_of_another(swinging_arm, keys, in_frame_3, capfd):
    path, matrices = swinging_arm
    (item,) = import_model(path, keys=keys)
    blocks = item.data.shape_keys.key_blocks
    imported = in_arm_space(item, matrices)
    for vertex in in_frame_3:
        blocks["frame 3"].data[vertex].co.z += 4
    blocks["frame 7"].data[3].co.x += 6
    edits = in_arm_space(item, matrices) - imported
    item.active_shape_key_index = blocks.find("frame 7")
    select_only(item)

    bpy.ops.wolfmodel.carry_edit()
    wanted = imported + edits[7]
    wanted[3] += edits[3]
    assert judge.distance(in_arm_space(item, matrices), wanted) < 0.1
    assert "Frame 3 keeps an edit of its own" in reports(capfd)

    bpy.ops.wolfmodel.carry_edit()
    assert judge.distance(in_arm_space(item, matrices), imported + edits[7] + edits[3]) < 0.1
    assert "of its own" not in reports(capfd)


def test_carrying_keeps_the_effect_of_the_users_own_shape_keys(swinging_arm):
    (item,) = import_model(swinging_arm[0], keys="RELATIVE")
    imported = frame_shapes(item)
    bulge, dent = item.shape_key_add(name="Bulge", from_mix=False), item.shape_key_add(name="Dent", from_mix=False)
    dent.relative_key = bulge
    bulge.data[8].co.y += 2
    dent.data[8].co.y += 3
    bulge.value = dent.value = 1
    item.data.shape_keys.key_blocks["frame 5"].data[3].co.x += 6
    select_only(item)
    bpy.ops.wolfmodel.carry_edit()
    moves = frame_shapes(item) - imported
    assert np.allclose(np.linalg.norm(moves[:, 3], axis=-1), 6, atol=0.001)
    assert np.allclose(moves[:, 8], (0, 3, 0), atol=0.001)
