"""What the export operator includes, how it fails, and what it leaves alone."""

import contextlib
import os

import bmesh
import bpy
import pytest
from support import judge
from support.places import HEAD, RIFLE
from support.scene import add, add_empty, export_model, import_model, key, reports, select_only, set_frames
from support.viewport import assert_game_draws, in_viewport

NOBODY = 65534


@pytest.fixture
def load(addon):
    models = []
    yield lambda path: models.append(addon("ffi.model").Model.load(path)) or models[-1]
    for model in models:
        model.close()


def in_own_collection(item, name):
    collection = bpy.data.collections.new(name)
    bpy.context.scene.collection.children.link(collection)
    item.users_collection[0].objects.unlink(item)
    collection.objects.link(item)
    item.name = name
    return collection


def test_each_scope_takes_its_objects(tmp_path, load):
    active, selected, hidden = add(), add(), add()
    for item, name in ((active, "active"), (selected, "selected"), (hidden, "hidden")):
        in_own_collection(item, name)
    bpy.context.view_layer.active_layer_collection = bpy.context.view_layer.layer_collection.children["active"]
    hidden.hide_set(True)
    select_only(selected)
    for scope, names in (("COLLECTION", ["active"]), ("SELECTED", ["selected"]), ("VISIBLE", ["active", "selected"])):
        assert load(export_model(tmp_path / "out.md3", scope=scope)).surface_names == names


@pytest.mark.parametrize("how", ["object disabled", "eye", "collection disabled", "collection excluded"])
def test_what_is_hidden_is_never_sampled_stale_and_stays_hidden(tmp_path, how, capfd):
    cube = add(size=10)
    collection = in_own_collection(cube, "cube")
    tag = add_empty("tag_top", parent=cube, location=(0, 0, 5))
    key(cube, "location", {1: (0, 0, 0), 4: (20, 0, 9)})
    shown = in_viewport(set_frames(1, 4))
    if how == "object disabled":
        cube.hide_viewport = tag.hide_viewport = True
    elif how == "eye":
        cube.hide_set(True)
    elif how == "collection disabled":
        collection.hide_viewport = True
    else:
        bpy.context.view_layer.layer_collection.children["cube"].exclude = True
    assert_game_draws(export_model(tmp_path / "out.md3"), shown)
    assert not cube.visible_get()
    assert list(bpy.data.collections) == [collection]
    assert "cube is hidden" in reports(capfd)


def test_edit_mode_changes_are_included(tmp_path, load):
    cube = add(size=10)
    bpy.ops.object.mode_set(mode="EDIT")
    for vertex in bmesh.from_edit_mesh(cube.data).verts:
        vertex.co.z += 50
    assert load(export_model(tmp_path / "out.md3")).vertices()[0][..., 2].min() == 45
    assert cube.mode == "EDIT"


def test_it_works_as_a_collection_exporter(tmp_path, load):
    import_model(HEAD)
    head = bpy.context.collection
    import_model(RIFLE)
    with bpy.context.temp_override(collection=head):
        bpy.ops.collection.exporter_add(name="IO_FH_wolfmodel")
        head.exporters[0].export_properties.filepath = str(tmp_path / "head.mdc")
        bpy.ops.collection.export_all()
    assert (tmp_path / "head.mdc").read_bytes() == HEAD.read_bytes()


def test_both_operators_offer_presets(addon):
    assert "PRESET" in bpy.ops.export_scene.wolfmodel.bl_options
    assert {"PRESET", "UNDO"} <= bpy.ops.import_scene.wolfmodel.bl_options


def test_a_second_import_exports_the_files_names(tmp_path):
    import_model(RIFLE)
    import_model(RIFLE)
    assert "tag_flash.001" in bpy.context.collection.objects
    assert export_model(tmp_path / "out.md3").read_bytes() == RIFLE.read_bytes()


def test_a_model_on_anothers_tag_is_exported_relative_to_it(tmp_path):
    hand = add_empty("tag_weapon")
    key(hand, "location", {0: (10, 20, 30), 3: (15, 20, 35)})
    key(hand, "rotation_euler", {0: (1, 2, 3), 3: (2, 1, 0)})
    import_model(RIFLE)
    for item in bpy.context.collection.objects:
        item.parent = hand
    assert export_model(tmp_path / "out.md3").read_bytes() == RIFLE.read_bytes()


def test_the_format_goes_by_name_then_by_the_sources_extension_then_by_extension(tmp_path):
    (tmp_path / "disguised.mdc").write_bytes(RIFLE.read_bytes())
    import_model(tmp_path / "disguised.mdc")
    assert export_model(tmp_path / "a.MDC").read_bytes()[:4] == b"IDP3"
    assert export_model(tmp_path / "a.mdc", format="MDC").read_bytes()[:4] == b"IDPC"
    assert export_model(tmp_path / "a.md3", format="mdc").read_bytes()[:4] == b"IDPC"
    assert export_model(tmp_path / "a.tag").read_bytes()[:4] == b"TAG3"


def test_each_mdc_mode_can_be_chosen_and_reports_its_result(tmp_path, capfd):
    key(add("uv_sphere", radius=10), "location", {1: (0, 0, 0), 10: (20, 0, 0), 20: (0, 0, 0), 30: (20, 0, 0)})
    set_frames(1, 30)
    sizes = [
        export_model(tmp_path / "out.mdc", mdc_mode=mode).stat().st_size for mode in ("compact", "STANDARD", "EXACT")
    ]
    assert sizes[0] < sizes[1] < sizes[2]
    said = reports(capfd)
    assert f"{sizes[0]:,} bytes" in said
    assert "of its size as MD3" in said
    assert "largest error 0.02" in said


def test_keys_past_a_models_range_are_not_dropped_silently(tmp_path, capfd):
    key(import_model(RIFLE)[0], "location", {0: (0, 0, 0), 90: (0, 0, 9)})
    export_model(tmp_path / "out.md3")
    assert "has keys after frame" in reports(capfd)


def far_vertex(cube, _folder):
    key(cube, "location", {3: (0, 0, 0), 4: (599, 0, 0), 5: (0, 0, 0)})
    return r"Cube has a vertex at \(\d+, .*\) in frame 4, .*512"


def far_tag(_cube, _folder):
    add_empty("tag_far", location=(0, 700, 0))
    return r"tag_far is at \(0, 700, 0\) in frame 1"


def changing_count(cube, _folder):
    key(cube.modifiers.new("Array", "ARRAY"), "count", {2: 1, 3: 2})
    return "Cube has 16 vertices in frame 3 but 8 in frame 1"


def changing_instances(cube, _folder):
    plane = add("plane")
    plane.instance_type, plane.show_instancer_for_viewport = "VERTS", False
    cube.parent = plane
    key(plane.modifiers.new("Array", "ARRAY"), "count", {2: 1, 3: 2})
    return "Plane has another number of instances in frame 3"


def long_name(cube, _folder):
    cube.data.materials.append(bpy.data.materials.new("skin"))
    cube.data.materials[0].wolfmodel.shader = "models/" + "é" * 30
    return "Cube has a shader name of 67 bytes"


def read_only_folder(_cube, folder):
    folder.chmod(0o555)
    if os.geteuid() == 0:  # root may write anywhere
        for parent in folder.parents[:2]:
            parent.chmod(0o711)
        os.seteuid(NOBODY)
    return r"out\.mdc.*[Pp]ermission"


@pytest.mark.parametrize(
    "fault", [far_vertex, far_tag, changing_count, changing_instances, long_name, read_only_folder]
)
def test_a_failure_is_one_sentence_and_changes_nothing(tmp_path, fault):
    cube, other = add(), add()
    path = tmp_path / "out.mdc"
    path.write_bytes(b"the old file")
    set_frames(1, 6)
    sentence = fault(cube, tmp_path)
    bpy.context.scene.frame_set(2)
    select_only(other)
    bpy.ops.object.mode_set(mode="EDIT")
    meshes = list(bpy.data.meshes)
    try:
        with pytest.raises(RuntimeError, match=sentence) as failure:
            export_model(path)
    finally:
        os.seteuid(os.getuid())
    assert str(failure.value).strip().count("\n") == 0
    assert list(tmp_path.iterdir()) == [path]
    assert path.read_bytes() == b"the old file"
    assert (bpy.context.scene.frame_current, other.mode, bpy.context.selected_objects) == (2, "EDIT", [other])
    assert list(bpy.data.meshes) == meshes


@pytest.mark.parametrize(
    ("name", "options", "words"),
    [
        ("out.obj", {}, "does not say which format"),
        ("out.md3", {"scope": "SELECTED"}, "no mesh or tag to export"),
        ("out.tag", {}, "no tag"),
        ("out.md3", {"frame_start": 5, "frame_end": 2}, "range is empty"),
        ("out.md3", {"axis_forward": "-Z"}, "one axis"),
        ("missing/out.md3", {}, "missing"),
    ],
)
def test_senseless_options_are_refused(tmp_path, name, options, words):
    add().select_set(False)
    with pytest.raises(RuntimeError, match=words):
        export_model(tmp_path / name, **options)
    assert not list(tmp_path.iterdir())


def test_a_tag_file_holds_the_tags_where_the_viewport_has_them(tmp_path, load):
    add()
    add_empty("tag_turret", location=(600, 2, 3), rotation_euler=(0.1, 0.2, 0.3))
    model = load(export_model(tmp_path / "out.tag"))
    units, degrees = judge.tag_errors(model.tags()[:, 0], in_viewport([1]).tags["tag_turret"])
    assert (model.tag_names, units < 0.001, degrees < 0.01) == (["tag_turret"], True, True)


@pytest.mark.parametrize("module", ["importer.model", "exporter.model"])
def test_long_work_shows_each_step_of_its_progress(module, addon, monkeypatch, tmp_path):
    real, shown = addon(module).progress, []

    @contextlib.contextmanager
    def watched(context, step_count, *label):
        with real(context, step_count) as show:
            yield lambda done: (shown.append((done, step_count)), show(done))

    monkeypatch.setattr(addon(module), "progress", watched)
    meshes = import_model(RIFLE)
    export_model(tmp_path / "rifle.md3")
    count = len(meshes) if module == "importer.model" else bpy.context.scene.frame_end + 1
    assert shown == [(done, count) for done in range(count)]
