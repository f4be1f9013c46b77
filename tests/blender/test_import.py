"""What File > Import builds, and what it leaves when it cannot."""

import bpy
import numpy as np
import pytest
from support import judge
from support.places import HEAD, RIFLE, corpus_models
from support.scene import add, export_model, import_model, key, reports, set_frames
from support.viewport import in_game, in_viewport, read, world_positions


def everything():
    return {
        kind: list(getattr(bpy.data, kind))
        for kind in ("collections", "objects", "meshes", "materials", "actions", "texts")
    }


@pytest.mark.parametrize("path", [HEAD, RIFLE], ids=lambda path: path.name)
@pytest.mark.parametrize("keys", ["RELATIVE", "ABSOLUTE"])
def test_every_frame_is_as_the_game_draws_it(path, keys):
    meshes, game = import_model(path, keys=keys), in_game(path)
    assert (bpy.context.scene.frame_start, bpy.context.scene.frame_end) == (0, len(game.positions) - 1)
    assert {item.data.shape_keys.use_relative for item in meshes} == {keys == "RELATIVE"}
    shown = in_viewport(range(len(game.positions)))
    turn = [1, 2, 0]  # both wind the same way, from different corners
    assert judge.distance(shown.positions[:, :, turn], game.positions) < 0.001
    assert judge.angle(shown.normals[0][:, turn], game.normals[0]) < 0.5
    assert judge.axis_error(shown.uvs[:, turn], game.uvs) < 1e-6
    for name, tag in game.tags.items():
        units, degrees = judge.tag_errors(shown.tags[name], tag)
        assert (units < 0.001, degrees < 0.01, bpy.data.objects[name].empty_display_type) == (True, True, "ARROWS")


def test_real_models_have_their_stored_normals_in_the_rest_frame():
    for path in corpus_models(".md3", ".mdc"):
        meshes = import_model(path)
        if not any(item.data.loops for item in meshes) or any(len(item.data.vertices) > 3999 for item in meshes):
            continue
        game = judge.draw(path, [0])
        normals = np.concatenate([read(item.data.corner_normals, "vector") for item in meshes])
        corners = game.triangles[:, (0, 2, 1)]
        a, b, c = game.positions[0, corners].transpose(1, 0, 2)
        seen = np.cross(b - a, c - a).any(axis=1)  # Blender holds no normal on a face without area
        assert judge.angle(normals.reshape(-1, 3, 3)[seen], game.normals[0, corners][seen]) < 0.5, path


def test_a_model_gets_a_new_active_collection_with_a_material_for_each_shader(addon):
    meshes = import_model(HEAD)
    assert bpy.context.collection.name == "head"
    with addon("ffi.model").Model.load(HEAD) as model:
        assert [item.name for item in meshes] == model.surface_names
        assert [item.active_material.wolfmodel.shader for item in meshes] == model.shaders


def test_weld_joins_the_seams():
    apart, welded = import_model(HEAD)[0], import_model(HEAD, weld=True)[0]
    assert len(welded.data.vertices) < len(apart.data.vertices)
    assert len(welded.data.polygons) == len(apart.data.polygons)


def test_thousands_of_frames_get_absolute_keys_that_are_exact(tmp_path):
    plane = add("plane")
    plane.driver_add("location", 0).driver.expression = "400 * fmod(frame, 2)"
    set_frames(0, 2999)
    (item,) = import_model(export_model(tmp_path / "long.md3"))
    assert (item.data.shape_keys.use_relative, len(item.data.shape_keys.key_blocks)) == (False, 3000)
    for frame in range(3000):
        bpy.context.scene.frame_set(frame)
        assert abs(world_positions(item)[:, 0].mean() - 400 * (frame % 2)) < 0.001, frame


def test_a_155_frame_import_exports_155_frames_though_nothing_moves(tmp_path, addon):
    add()
    import_model(export_model(tmp_path / "still.md3", frame_start=1, frame_end=155))
    set_frames(1, 250)
    with addon("ffi.model").Model.load(export_model(tmp_path / "again.md3")) as model:
        assert model.frame_count == 155


def test_a_file_of_tags_alone_works(tmp_path):
    bpy.ops.object.empty_add()
    bpy.context.object.name = "tag_weapon"
    key(bpy.context.object, "location", {1: (0, 0, 0), 5: (1, 2, 3)})
    set_frames(1, 5)
    path = export_model(tmp_path / "hand.mdc")
    assert import_model(path) == []
    bpy.context.scene.frame_set(4)
    assert tuple(bpy.context.collection.objects[0].location) == (1, 2, 3)


def test_several_files_import_at_once_and_a_bad_one_stops_no_other(tmp_path):
    for name, data in (("a.mdc", HEAD.read_bytes()), ("bad.md3", b"hello"), ("b.MD3", RIFLE.read_bytes())):
        (tmp_path / name).write_bytes(data)
    files = [{"name": name} for name in ("a.mdc", "bad.md3", "b.MD3")]
    with pytest.raises(RuntimeError, match=r"bad\.md3"):
        bpy.ops.import_scene.wolfmodel(directory=str(tmp_path), files=files)
    assert bpy.context.scene.collection.children.keys() == ["a", "b"]


def test_dropped_files_go_to_the_import_operator():
    handler = bpy.types.FileHandler.bl_rna_get_subclass_py("IO_FH_wolfmodel")
    assert handler.bl_import_operator == "import_scene.wolfmodel"
    assert {".mds", ".mdc", ".md3"} <= set(handler.bl_file_extensions.split(";"))


def test_an_import_is_one_undo_step():
    bpy.ops.ed.undo_push()
    bpy.ops.import_scene.wolfmodel("EXEC_DEFAULT", True, filepath=str(HEAD))
    bpy.ops.ed.undo()
    assert not any(everything().values())


@pytest.mark.parametrize(
    "data", [b"", b"some text\n", HEAD.read_bytes()[:-9], None], ids=["empty", "text", "cut", "missing"]
)
def test_a_bad_file_is_one_sentence_and_leaves_nothing(tmp_path, data):
    path = tmp_path / "bad.mdc"
    if data is not None:
        path.write_bytes(data)
    with pytest.raises(RuntimeError, match=r"^Error: .*bad\.mdc.*\n?$"):
        import_model(path)
    assert not any(everything().values())
    assert bpy.context.scene.frame_end == 250


def test_a_failure_half_way_leaves_nothing(monkeypatch, addon):
    def fail(*_):
        raise addon("ffi.library").ModelError("there is not enough memory")

    monkeypatch.setattr(addon("ffi.editing").Import, "tag_curves", fail)
    with pytest.raises(RuntimeError, match="not enough memory"):
        import_model(HEAD)
    assert not any(everything().values())
    assert not bpy.data.shape_keys


def test_an_odd_file_imports_with_a_warning(tmp_path, capfd):
    (tmp_path / "padded.md3").write_bytes(RIFLE.read_bytes() + bytes(12))
    import_model(tmp_path / "padded.md3")
    assert "Warning: padded.md3: 12 bytes" in reports(capfd)


def test_awkward_names_stay_text(tmp_path):
    name = b'a"]\\.\xff\x07.001'
    path = tmp_path / "naïve name.md3"
    path.write_bytes(RIFLE.read_bytes().replace(b"tag_flash\0\0\0", name.ljust(12, b"\0")))
    import_model(path)
    assert export_model(tmp_path / "out.md3").read_bytes() == path.read_bytes()
