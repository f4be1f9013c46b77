"""Tags that are mirrored or scaled, and tags that are bones or triangles, judged by the game's renderer."""

import bpy
import numpy as np
import pytest
from mathutils import Euler, Matrix
from support import judge, viewport
from support.characters import SOLDIER, chained, export_character, gap, import_character, meshes_of, parts_of
from support.made_md3 import md3_bytes, swaying
from support.places import SAMPLES, shared
from support.rigs import figure, hang
from support.scene import add, export_model, import_model, key, reports, select_only

FRAMES = range(1, 7)  # The rig of `figure` moves in these.
RIGHT_TRIANGLE = [(1, 2, 3), (1, 0, 3), (6, 2, 3)]  # Its legs are 2 and 5 long, and it faces up.


def holder(tmp_path, signs):
    """Writes a model whose tag turns, and has its axes multiplied by each row of `signs` in turn."""
    turns = [np.array(Euler((0.3, 0.5 * frame, 1)).to_matrix()) for frame in range(len(signs))]
    tag = [np.vstack([(5, 6, frame), turns[frame] * np.c_[list(row)]]) for frame, row in enumerate(signs)]
    path = tmp_path / "holder.md3"
    path.write_bytes(md3_bytes([swaying(len(signs), 5, 3)], tag=np.array(tag)))
    return path


def attach_new_part(tmp_path, tag_name):
    path = tmp_path / "part.md3"
    path.write_bytes(md3_bytes([swaying(1, 6, 0, seed=1)]))
    select_only(bpy.data.objects[tag_name], *import_model(path))
    bpy.ops.wolfmodel.attach_to_tag()
    return path


def assert_part_is_where_the_game_puts_it(model, tag_name, part, frames, tolerance=0.002):
    for frame in frames:
        bpy.context.scene.frame_set(frame)
        assert gap(bpy.data.collections["part"], chained((model, frame, tag_name), (part, 0))) < tolerance


@pytest.mark.parametrize(
    "signs",
    [[(1, -1, 1)], [(-1, 1, 1)] * 3, [(1, 1, 1), (1, 1, -1), (-1, -1, -1)], [(2, -3, 0.5)] * 2],
    ids=["still", "moving", "in some frames", "scaled too"],
)
def test_a_part_on_a_mirrored_tag_is_shown_as_in_the_game_and_both_come_back(signs, tmp_path):
    model = holder(tmp_path, signs)
    import_model(model)
    part = attach_new_part(tmp_path, "tag_test")
    assert_part_is_where_the_game_puts_it(model, "tag_test", part, range(len(signs)))
    for path in (model, part):
        assert export_model(tmp_path / "out.md3", collection=path.stem).read_bytes() == path.read_bytes()


def test_a_real_mirrored_tag(tmp_path):
    model = shared("cases/odd/mirrored_tag.md3")
    import_model(model)
    part = attach_new_part(tmp_path, "tag_barrel2")
    assert_part_is_where_the_game_puts_it(model, "tag_barrel2", part, (0, 50, 100))
    assert export_model(tmp_path / "out.md3", collection=model.stem).read_bytes() == model.read_bytes()


@pytest.mark.parametrize(("name", "value"), [("scale", (1, 1, 1)), ("rotation_quaternion", (0.6, 0, 0.8, 0))])
def test_an_edit_to_a_mirrored_tag_is_written_as_shown(name, value, tmp_path):
    import_model(holder(tmp_path, [(1, -1, 1)]))
    setattr(bpy.data.objects["tag_test"], name, value)
    viewport.assert_game_draws(export_model(tmp_path / "out.md3"), viewport.in_viewport([0]), normals=False)


def test_a_mirrored_tag_that_an_older_release_showed_as_a_rotation_comes_back(tmp_path):
    model = holder(tmp_path, [(1, -1, 1)])
    import_model(model)
    tag = bpy.data.objects["tag_test"]
    tag.scale.y = 1
    del tag["wolfmodel_shows_mirroring"]
    assert export_model(tmp_path / "out.md3").read_bytes() == model.read_bytes()


@pytest.mark.parametrize("scale", [(1.5, 1.5, 1.5), (0.5, -2, 1)])
def test_a_part_keeps_the_size_that_its_tag_gives_it(scale, tmp_path):
    import_model(holder(tmp_path, [(1, 1, 1)]))
    attach_new_part(tmp_path, "tag_test")
    bpy.data.objects["tag_test"].scale = scale
    model = export_model(tmp_path / "new_holder.md3", collection="holder")
    part = export_model(tmp_path / "new_part.md3", collection="part")
    drawn = chained((model, 0, "tag_test"), (part, 0))
    shown = viewport.world_positions(meshes_of(bpy.data.collections["part"])[0])
    assert np.linalg.norm(drawn[:, None] - shown, axis=2).min(axis=1).max() < 0.02


def test_a_tag_whose_size_changes_under_a_part_is_warned_of(tmp_path, capfd):
    import_model(holder(tmp_path, [(1, 1, 1)] * 2))
    attach_new_part(tmp_path, "tag_test")
    key(bpy.data.objects["tag_test"], "scale", {0: (1, 1, 1), 1: (2, 2, 2)})
    export_model(tmp_path / "out.md3", collection="holder")
    assert "tag_test changes its size" in reports(capfd)


def test_the_head_grows_with_a_scaled_armature(tmp_path):
    parts = parts_of(import_character(SAMPLES / "main" / SOLDIER))
    next(item for item in parts["body"].objects if item.type == "ARMATURE").scale = (1.25,) * 3
    folder = export_character(tmp_path / "mod") / SOLDIER
    assert gap(parts["head"], chained((folder / "body.mds", 0, "tag_head"), (folder / "head.mdc", 0))) < 0.1


def drawn_tag(path, name):
    """The renderer loads no TAG file, so the tags of one are read here."""
    if path.suffix != ".tag":
        game = judge.draw(path)
        return game.tags[:, game.tag_names.index(name)]
    records = np.frombuffer(path.read_bytes()[16:], [("name", "S64"), ("transform", "<f4", (4, 3))])
    return records["transform"][records["name"] == name.encode()]


@pytest.mark.parametrize("extension", ["md3", "mdc", "mds", "tag"])
def test_a_bone_named_as_a_tag_is_a_tag(extension, tmp_path):
    rig, _ = figure(tag_flash=((-4, 0, 20), (-6, 1, 22), "arm"))
    drawn = drawn_tag(export_model(tmp_path / f"out.{extension}"), "tag_flash")
    for frame, tag in zip(FRAMES, drawn, strict=extension != "tag"):
        bpy.context.scene.frame_set(frame)
        shown = viewport.transform_of(rig.matrix_world @ rig.pose.bones["tag_flash"].matrix)
        assert max(judge.tag_errors(tag, shown)) < 0.05


def test_the_bone_of_an_imported_tag_makes_no_second_tag_and_goes_with_its_empty(tmp_path):
    body = SAMPLES / "main" / SOLDIER / "body.mds"
    import_model(body)
    bpy.data.objects.remove(bpy.data.objects["tag_head"])
    expected = [name for name in judge.draw(body, [0]).tag_names if name != "tag_head"]
    assert judge.draw(export_model(tmp_path / "out.md3"), [0]).tag_names == expected


def add_triangle(corners, name="tag_flash"):
    mesh = bpy.data.meshes.new(name)
    mesh.from_pydata(corners, [], [(0, 1, 2)])
    item = bpy.data.objects.new(name, mesh)
    bpy.context.collection.objects.link(item)
    return item


@pytest.mark.parametrize("first_corner", range(3))
@pytest.mark.parametrize(
    ("order", "axes"), [(1, [(1, 0, 0), (0, 1, 0), (0, 0, 1)]), (-1, [(-1, 0, 0), (0, -1, 0), (0, 0, 1)])]
)
def test_a_right_triangle_named_as_a_tag_is_read_as_q3data_reads_it(first_corner, order, axes, tmp_path):
    add()
    add_triangle(np.roll(RIGHT_TRIANGLE, first_corner, axis=0)[::order].tolist())
    game = judge.draw(export_model(tmp_path / "out.md3"))
    assert game.tag_names == ["tag_flash"]
    assert len(game.triangles) == 12
    assert judge.axis_error(game.tags[0, 0], [RIGHT_TRIANGLE[0], *axes]) < 1e-5


@pytest.mark.parametrize("extension", ["md3", "mdc", "mds"])
def test_a_triangle_tag_moves_as_the_viewport_shows_it(extension, tmp_path):
    rig, _ = figure()
    triangle = hang(add_triangle(RIGHT_TRIANGLE), rig, "arm")
    key(triangle, "rotation_euler", {1: (0, 0, 0), 6: (1, 0, 2)})
    drawn = drawn_tag(export_model(tmp_path / f"out.{extension}"), "tag_flash")
    for frame, tag in zip(FRAMES, drawn, strict=True):
        bpy.context.scene.frame_set(frame)
        shown = viewport.transform_of(triangle.matrix_world @ Matrix.Translation(RIGHT_TRIANGLE[0]))
        assert max(judge.tag_errors(tag, shown)) < 0.05


@pytest.mark.parametrize("corners", [[(0, 0, 0), (2, 0, 0), (0, 2, 0)], [(0, 0, 0), (1, 0, 0), (3, 0, 0)]])
def test_a_triangle_that_gives_no_direction_is_refused_by_name(corners, tmp_path):
    add_triangle(corners)
    with pytest.raises(RuntimeError, match=r"tag_flash: its sides are .* one leg clearly longer"):
        export_model(tmp_path / "out.md3")


def test_a_larger_mesh_named_as_a_tag_is_a_surface_and_is_warned_of(tmp_path, capfd):
    add().name = "tag_flash"
    assert judge.draw(export_model(tmp_path / "out.md3")).tag_names == []
    assert "tag_flash is not one triangle" in reports(capfd)


def test_an_imported_triangle_is_a_tag_only_if_the_user_names_it_so(tmp_path):
    model = tmp_path / "model.md3"
    model.write_bytes(md3_bytes([np.array([RIGHT_TRIANGLE], float)] * 2).replace(b"part0\0", b"tag_x\0"))
    surfaces = import_model(model)
    assert export_model(tmp_path / "out.md3").read_bytes() == model.read_bytes()
    surfaces[1].name = "tag_flash"
    game = judge.draw(export_model(tmp_path / "out.md3"))
    assert game.tag_names == ["tag_flash"]
    assert len(game.triangles) == 1
