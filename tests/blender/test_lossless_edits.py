"""An edit changes what was edited, and everything else keeps its stored value."""

import os
import subprocess
from pathlib import Path

import bpy
import numpy as np
import pytest
from support import judge
from support.places import BODY, HEAD, RIFLE, ROOT
from support.scene import add, edit_mode, export_model, import_model, reports, select_only
from support.viewport import assert_game_draws, in_game, in_viewport

FRAME_COUNT = 12


@pytest.fixture(params=["md3", "mdc"])
def walker(request, tmp_path, addon):
    """The sample soldier as vertex frames. Blender cannot derive its normals, which follow the bones."""
    path = tmp_path / f"walker.{request.param}"
    with addon("ffi.model").Model.load(BODY) as body:
        frames = range(body.frame_count - FRAME_COUNT, body.frame_count)
        with body.convert(request.param, frames=frames) as baked:
            baked.save(path)
    return path


def exported(source, **options):
    return export_model(source.with_stem("edited"), **options)


def shown():
    return in_viewport(range(FRAME_COUNT))


def changed_bytes(a, b):
    a, b = np.frombuffer(a.read_bytes(), np.uint8), np.frombuffer(b.read_bytes(), np.uint8)
    assert len(a) == len(b)
    return np.flatnonzero(a != b)


def differing(a, b):
    """The vertices that differ in any frame."""
    return set(np.flatnonzero((a != b).any(axis=(0, 2))))


def corner_values(path):
    """Each triangle as the game draws it in all frames, whatever the order of triangles and vertices."""
    game = in_game(path)
    return {
        game.positions[:, t].tobytes() + game.normals[:, t].tobytes() + game.uvs[t].tobytes()
        for t in range(len(game.uvs))
    }


@pytest.mark.parametrize("weld", [False, True])
@pytest.mark.parametrize("keys", ["RELATIVE", "ABSOLUTE"])
def test_an_unedited_model_comes_out_the_same_after_saving_the_blend(walker, weld, keys, tmp_path):
    import_model(walker, weld=weld, keys=keys)
    bpy.ops.wm.save_as_mainfile(filepath=str(tmp_path / "scene.blend"))
    bpy.ops.wm.open_mainfile(filepath=str(tmp_path / "scene.blend"))
    assert exported(walker).read_bytes() == walker.read_bytes()


def test_a_blend_saved_by_an_older_blender_exports_the_same_bytes(walker, tmp_path):
    older = os.environ.get("WOLFMODEL_OLDER_BLENDER")
    if not older:
        pytest.skip("WOLFMODEL_OLDER_BLENDER does not name an older Blender")
    script, blend, cases = tmp_path / "save.py", tmp_path / "old.blend", []
    for path in (walker, HEAD, RIFLE, BODY):
        cases += [(str(path), False, "RELATIVE"), (str(path), True, "ABSOLUTE")]
    script.write_text(
        f"import bpy\nfor index, (path, weld, keys) in enumerate({cases!r}):\n"
        "    bpy.ops.import_scene.wolfmodel(filepath=path, weld=weld, keys=keys)\n"
        "    bpy.context.collection.name = str(index)\n"
        f"bpy.ops.wm.save_as_mainfile(filepath={str(blend)!r})"
    )
    subprocess.run([ROOT / "tests/in-blender", script], env={**os.environ, "BLENDER": older}, check=True)
    bpy.ops.wm.open_mainfile(filepath=str(blend))
    for index, (path, *_) in enumerate(cases):
        source = Path(path)
        assert export_model(tmp_path / f"out{source.suffix}", collection=str(index)).read_bytes() == source.read_bytes()


def test_objects_appended_to_another_scene_bring_their_source(walker, tmp_path):
    import_model(walker)
    bpy.ops.wm.save_as_mainfile(filepath=str(tmp_path / "library.blend"))
    bpy.ops.wm.read_homefile(use_empty=True)
    with bpy.data.libraries.load(str(tmp_path / "library.blend")) as (theirs, ours):
        ours.objects = theirs.objects
    for item in ours.objects:
        bpy.context.collection.objects.link(item)
    bpy.data.orphans_purge(do_recursive=True)
    assert exported(walker).read_bytes() == walker.read_bytes()


def test_moving_one_vertex_changes_it_and_its_neighbours_normals(walker):
    with edit_mode(import_model(walker)[0], vertices=[20]):
        bpy.ops.transform.translate(value=(0.5, 1, 0.25))
    before, after = judge.draw(walker), judge.draw(exported(walker))
    assert differing(before.positions, after.positions) == {20}
    neighbours = set(before.triangles[(before.triangles == 20).any(axis=1)].ravel())
    assert {20} <= differing(before.normals, after.normals) <= neighbours
    for name in ("uvs", "triangles", "tags"):
        assert np.array_equal(getattr(before, name), getattr(after, name))
    assert_game_draws(exported(walker), shown(), normals=False)


def test_moving_one_uv_changes_only_its_bytes(walker):
    mesh = import_model(walker)[0].data
    for loop in mesh.loops:
        if loop.vertex_index == 20:
            mesh.uv_layers[0].uv[loop.index].vector.x += 0.125
    assert np.ptp(changed_bytes(walker, exported(walker))) < 4
    assert_game_draws(exported(walker), shown(), normals=False)


def test_moving_one_tag_key_changes_only_its_bytes(walker, addon):
    import_model(walker)
    curve = addon("compat").curves_of(bpy.data.objects["tag_head"].animation_data.action)[0]
    curve.keyframe_points[3].co.y += 2
    assert np.ptp(changed_bytes(walker, exported(walker))) < 4
    assert_game_draws(exported(walker), shown(), normals=False)


@pytest.mark.parametrize("how", ["property", "material name"])
def test_renaming_a_shader_changes_only_its_bytes(walker, how):
    item = import_model(walker)[0]
    material = item.data.materials[0] = item.data.materials[0].copy()
    assert exported(walker).read_bytes() == walker.read_bytes()
    if how == "property":
        material.wolfmodel.shader = "textures/new"
    else:
        material.name = "textures/new"
    assert np.ptp(changed_bytes(walker, exported(walker))) < 64
    assert b"textures/new\0" in exported(walker).read_bytes()


def test_renaming_an_object_renames_its_surface(walker):
    import_model(walker)[0].name = "renamed"
    assert np.ptp(changed_bytes(walker, exported(walker))) < 64
    assert b"renamed\0" in exported(walker).read_bytes()


@pytest.mark.parametrize("weld", [False, True])
def test_deleting_a_face_keeps_all_the_others(walker, weld):
    with edit_mode(import_model(walker, weld=weld)[0], faces=[30]):
        bpy.ops.mesh.delete(type="FACE")
    before, after = corner_values(walker), corner_values(exported(walker))
    assert after < before
    assert len(before - after) == 1


def test_adding_a_surface_keeps_the_others(walker):
    import_model(walker)
    add(size=5, location=(0, 30, 0))
    assert corner_values(walker) < corner_values(exported(walker))
    assert_game_draws(exported(walker), shown(), normals=False)


def test_joining_surfaces_with_different_shaders_keeps_them_all(walker):
    meshes = import_model(walker)
    for index, item in enumerate(meshes):
        item.data.materials[0] = bpy.data.materials.new(f"models/part{index}")
    unjoined = exported(walker).read_bytes()
    select_only(*meshes)
    bpy.ops.object.join()
    assert exported(walker).read_bytes() == unjoined


def flat(item):
    item.data.shade_flat()
    select_only(item)
    bpy.ops.mesh.customdata_custom_splitnormals_clear()


def flat_over_custom_normals(item):
    item.data.shade_flat()


def sharp(item):
    select_only(item)
    bpy.ops.mesh.customdata_custom_splitnormals_clear()
    item.data.set_sharp_from_angle(angle=0.5)


def custom(item):
    item.data.normals_split_custom_set_from_vertices([vertex.co.normalized() for vertex in item.data.vertices])


def weighted(item):
    item.modifiers.new("Weighted", "WEIGHTED_NORMAL")


@pytest.mark.parametrize("shade", [flat, flat_over_custom_normals, sharp, custom, weighted])
def test_edited_normals_are_exported(walker, shade):
    for item in import_model(walker, weld=True):
        shade(item)
    assert_game_draws(exported(walker), shown())


def extrude(item):
    with edit_mode(item, faces=[10, 40]):
        bpy.ops.mesh.extrude_region_move(TRANSFORM_OT_translate={"value": (2, 1, 1)})


def subdivide(item):
    with edit_mode(item, faces=range(20)):
        bpy.ops.mesh.subdivide()


def merge(item):
    with edit_mode(item):
        bpy.ops.mesh.remove_doubles(threshold=1.5)


def duplicate(item):
    with edit_mode(item, faces=range(30)):
        bpy.ops.mesh.duplicate_move(TRANSFORM_OT_translate={"value": (0, 25, 0)})


def join_another_model(item):
    collection = bpy.context.collection.name
    others = import_model(RIFLE)
    for other in others:
        other.shape_key_clear()
    select_only(item, *others)
    bpy.ops.object.join()
    bpy.data.batch_remove(list(bpy.context.collection.objects))
    bpy.context.view_layer.active_layer_collection = bpy.context.view_layer.layer_collection.children[collection]


def scramble_marks(item):
    marks = item.data.attributes["wolfmodel_mark"].data
    marks.foreach_set("value", np.random.default_rng(1).integers(-5, 2 * len(marks), len(marks), np.int32))


def flip(item):
    with edit_mode(item, faces=range(8)):
        bpy.ops.mesh.flip_normals()


def mirror(item):
    item.scale.y = -1


def turn(item):
    item.rotation_euler.z = 1


@pytest.mark.parametrize(
    "edit", [extrude, subdivide, merge, duplicate, join_another_model, scramble_marks, flip, mirror, turn]
)
def test_stale_marks_never_spoil_the_export(walker, edit):
    edit(import_model(walker)[0])
    stored = judge.draw(walker)
    game, viewport = assert_game_draws(exported(walker), shown(), normals=False)
    # Each normal is the viewport's, or else the one that the file had at that very place.
    for frame in (0, 7):
        unexplained = judge.angles(game.normals[frame], viewport.normals[frame]) > (
            1.3 if walker.suffix == ".md3" else 12
        )
        for position, normal in zip(game.positions[frame][unexplained], game.normals[frame][unexplained], strict=True):
            here = np.abs(stored.positions[frame] - position).max(axis=1) < 0.06
            assert here.any()
            assert judge.angles(stored.normals[frame, here], np.tile(normal, (here.sum(), 1))).min() < (
                0.5 if walker.suffix == ".md3" else 12
            )


def test_an_edit_to_one_frame_is_warned_of(walker, capfd):
    item = import_model(walker)[0]
    item.data.shape_keys.key_blocks["frame 4"].data[9].co.z += 3
    exported(walker)
    assert f"{item.name} was reshaped in only one frame (frame 4)" in reports(capfd)


def test_moving_the_whole_model_keeps_its_normals(walker):
    for item in import_model(walker):
        item.location.x = 8
    before, after = judge.draw(walker), judge.draw(exported(walker))
    assert judge.axis_error(after.positions - (8, 0, 0), before.positions) < 0.001
    assert judge.angle(after.normals, before.normals) < 0.01


def test_scaling_the_whole_model_keeps_its_normals(walker):
    import_model(walker)
    before, after = judge.draw(walker), judge.draw(exported(walker, scale=1.1))
    assert judge.axis_error(after.positions, before.positions * 1.1) <= 0.0251
    # An MDC is planned again, and a frame that was a base may become a delta, whose normals are coarser.
    assert judge.angle(after.normals, before.normals) < (0.01 if walker.suffix == ".md3" else 12)


def test_playing_the_frames_backwards_keeps_their_normals_and_gives_them_their_bounds(walker, addon):
    import_model(walker, keys="ABSOLUTE")
    for action in bpy.data.actions:
        for curve in addon("compat").curves_of(action):
            for point in curve.keyframe_points:
                point.co.x = FRAME_COUNT - 1 - point.co.x
            curve.update()
    path = exported(walker)
    before, after = judge.draw(walker), judge.draw(path)
    assert judge.axis_error(after.positions, before.positions[::-1]) <= (0 if walker.suffix == ".md3" else 0.0251)
    assert judge.angle(after.normals, before.normals[::-1]) < (0.01 if walker.suffix == ".md3" else 12)
    assert not bpy.context.window_manager.wolfmodel_notes


def test_a_range_of_frames_keeps_their_values(walker):
    import_model(walker)
    part = judge.draw(export_model(walker.with_name("part.md3"), frame_start=3, frame_end=5))
    whole = judge.draw(walker, range(3, 6))
    assert judge.axis_error(part.positions, whole.positions) <= 0.008
    assert judge.angle(part.normals, whole.normals) <= 1.3


def test_data_from_a_newer_addon_is_refused(walker):
    import_model(walker)[0].wolfmodel.source.wolfmodel.version += 1
    with pytest.raises(RuntimeError, match="stored by a newer wolfmodel"):
        exported(walker)
