"""Frames come from the keys only where that is certain. The `ways` fixture requires the bytes of stepping each time."""

import bpy
import numpy as np
import pytest
from support.blender import addon
from support.characters import export_character, import_character
from support.places import BODY, SAMPLES, corpus
from support.scene import add, add_armature, add_empty, edit_mode, export_model, import_model, key, reports, set_frames

FRAME_COUNT = 14
ORDERS = ["QUATERNION", "XYZ", "XZY", "YXZ", "YZX", "ZXY", "ZYX"]
LOWER = next(path for path in sorted(SAMPLES.rglob("*.md3")) if int.from_bytes(path.read_bytes()[76:80], "little") > 9)


def animate(holder, seed, interpolation="BEZIER"):
    random = np.random.default_rng(seed)
    rotation, size = ("rotation_quaternion", 4) if holder.rotation_mode == "QUATERNION" else ("rotation_euler", 3)
    for name, count, middle in (("location", 3, 0), (rotation, size, 0), ("scale", 3, 1)):
        key(holder, name, {frame: middle + random.uniform(-0.5, 0.5, count) for frame in (2, 5.5, 6, 11)})
    for curve in curves(holder.id_data):
        for point in curve.keyframe_points:
            point.interpolation = interpolation


def curves(owner):
    return addon("compat").curves_of(owner.animation_data.action)


def add_shape(item, name, values):
    block = item.shape_key_add(name=name, from_mix=False)
    for number, point in enumerate(block.data):
        point.co.z += 0.1 * (number % len(name))
    key(block, "value", values)
    return block


@pytest.fixture
def scene():
    """A cube with shape keys hangs from a bone of an armature, which hangs from an empty. All of them move."""
    set_frames(1, FRAME_COUNT)
    root = add_empty("root")
    rig = add_armature("rig", {"upper": ((0, 0, 0), (0, 1, 2), None), "lower": ((0, 1, 2), (1, 1, 3), "upper")})
    rig.parent = root
    cube = add()
    cube.parent, cube.parent_type, cube.parent_bone = rig, "BONE", "lower"
    cube.shape_key_add(name="Basis")
    add_shape(cube, 'a "quoted" \\ name', {1: 0, 9: 1})
    for seed, holder in enumerate((root, rig, *rig.pose.bones, cube)):
        animate(holder, seed)
    return root, rig, cube


def assert_from_keys(ways, run_count=1, frame_count=FRAME_COUNT):
    assert (ways.doubts, ways.frames_from_keys) == ([], run_count * (frame_count - 1))


@pytest.mark.parametrize(
    ("order", "interpolation"), list(zip(ORDERS, ["LINEAR", "CONSTANT", "BEZIER"] * 3, strict=False))
)
def test_objects_and_bones_are_placed_exactly_as_blender_places_them(scene, ways, tmp_path, order, interpolation):
    root, rig, cube = scene
    tag = add_empty("tag_end", parent=cube, delta_location=(1, 2, 3), delta_scale=(1.1, 0.7, 1.3))
    tag.delta_rotation_euler = (0.1, 0.2, 0.3)
    tag.delta_rotation_quaternion = (0.9, 0.1, 0.2, 0.3)
    tag.matrix_parent_inverse = cube.matrix_basis.inverted()
    for seed, holder in enumerate((root, *rig.pose.bones, tag)):
        holder.rotation_mode = order
        animate(holder, seed, interpolation)
    export_model(tmp_path / "out.md3")
    assert_from_keys(ways)


def test_curve_modifiers_muting_and_extrapolation_are_followed(scene, ways, tmp_path):
    found = curves(scene[0])
    found[0].modifiers.new("NOISE")
    found[1].modifiers.new("CYCLES")
    found[2].extrapolation = "LINEAR"
    found[3].mute = True
    export_model(tmp_path / "out.md3")
    assert_from_keys(ways)


def test_shape_keys_are_mixed_as_blender_mixes_them(scene, ways, tmp_path):
    cube = scene[2]
    first = add_shape(cube, "clamped", {1: 0, 14: 1})
    first.slider_max = 0.6
    add_shape(cube, "on another", {3: 0.2, 7: 0.9}).relative_key = first
    add_shape(cube, "muted", {1: 1, 5: 0.5}).mute = True
    cube.shape_key_add(name="not keyed").value = 0.3
    export_model(tmp_path / "out.mdc")
    assert_from_keys(ways)


@pytest.mark.parametrize("keys", ["RELATIVE", "ABSOLUTE"])
def test_an_edited_import_comes_from_its_keys(ways, tmp_path, keys):
    meshes = import_model(LOWER, keys=keys)
    with edit_mode(meshes[0], faces=[0, 1]):
        bpy.ops.mesh.extrude_region_move(TRANSFORM_OT_translate={"value": (1, 2, 3)})
    meshes[0].data.polygons[3].use_smooth = False
    meshes[0].rotation_euler = (0.1, 0.2, 0.3)
    export_model(tmp_path / "out.md3")
    assert_from_keys(ways, frame_count=bpy.context.scene.frame_end + 1)


def test_the_library_derives_custom_normals_as_blender_does(tmp_path, monkeypatch, ways):
    if bpy.app.version[:2] != (5, 2):
        pytest.skip("this Blender derives all normals itself")
    set_frames(1, FRAME_COUNT)
    monkey = add("monkey")
    monkey.data.shade_smooth()
    for edge in list(monkey.data.edges)[::7]:
        edge.use_edge_sharp = True
    monkey.data.polygons[5].use_smooth = False
    monkey.data.normals_split_custom_set_from_vertices(
        [(each.co + each.normal).normalized() for each in monkey.data.vertices]
    )
    monkey.shape_key_add(name="Basis")
    add_shape(monkey, "bumps", {1: 0, 7: 1, 9: 0})
    flat = add_shape(monkey, "flat", {8: 0, 13: 1})
    for point in flat.data[:200]:
        point.co = (0, 0, point.co.z > 0)  # Faces lose their area, and fans their space.
    monkeypatch.delattr(addon("exporter.keyed_meshes"), "_NormalsByBlender")
    export_model(tmp_path / "out.md3")
    assert_from_keys(ways)


def drive(owner, path, index=-1):
    owner.driver_add(path, index).driver.expression = "frame / 20"


def push_down(item):
    animation = item.animation_data
    animation.nla_tracks.new().strips.new("later", 3, animation.action)
    animation.action = None


def group_shape(cube):
    cube.data.shape_keys.key_blocks[1].vertex_group = cube.vertex_groups.new().name


DOUBTS = {
    "a constraint on a parent": lambda root, _, __: root.constraints.new("LIMIT_SCALE"),
    "a constraint on a bone": lambda _, rig, __: rig.pose.bones["lower"].constraints.new("IK"),
    "a driver on a parent": lambda root, _, __: drive(root, "delta_location", 0),
    "a driver on a shape key": lambda _, __, cube: drive(cube.data.shape_keys.key_blocks[1], "slider_max"),
    "an animated mesh": lambda _, __, cube: key(cube.data.vertices[0], "co", {1: (0, 0, 0), 9: (1, 1, 1)}),
    "a modifier": lambda _, __, cube: cube.modifiers.new("wave", "WAVE"),
    "a strip": lambda root, _, __: push_down(root),
    "half an action": lambda root, _, __: setattr(root.animation_data, "action_influence", 0.5),
    "another keyed property": lambda _, __, cube: key(cube, "show_only_shape_key", {1: False, 4: True, 5: False}),
    "an axis and an angle": lambda root, _, __: setattr(root, "rotation_mode", "AXIS_ANGLE"),
    "a hinge": lambda _, rig, __: setattr(rig.data.bones["lower"], "use_inherit_rotation", False),
    "relative parenting": lambda _, rig, __: setattr(rig.data.bones["lower"], "use_relative_parent", True),
    "a shape key for a group": lambda _, __, cube: group_shape(cube),
    "keys between which the mesh blends": lambda _, __, cube: (
        setattr(cube.data.shape_keys, "use_relative", False),
        key(cube.data.shape_keys, "eval_time", {1: 0, 14: 10}),
    ),
    "stretched time": lambda *_: setattr(bpy.context.scene.render, "frame_map_new", 50),
}


@pytest.mark.parametrize("change", DOUBTS)
def test_anything_but_keys_makes_the_export_step(scene, ways, tmp_path, change):
    DOUBTS[change](*scene)
    export_model(tmp_path / "out.md3")
    assert ways.frames_from_keys == 0
    assert len(ways.doubts) == 1
    assert "the scene has" not in ways.doubts[0], "the list of what is allowed must catch it, and not only the check"


def test_a_handler_makes_the_export_step(scene, ways, tmp_path):
    def nudge(*_):
        scene[2].delta_location.x = bpy.context.scene.frame_current == 3

    bpy.app.handlers.frame_change_pre.append(nudge)
    try:
        export_model(tmp_path / "out.md3")
    finally:
        bpy.app.handlers.frame_change_pre.remove(nudge)
    assert ways.frames_from_keys == 0


def test_the_check_catches_a_difference_in_the_last_bit(scene, ways, tmp_path, monkeypatch):
    right = export_model(tmp_path / "right.md3").read_bytes()
    keys = addon("ffi.keys")
    for name in ("place_object", "pose_bone", "mix_shapes"):
        with monkeypatch.context() as patch:
            exact = getattr(keys, name)
            patch.setattr(keys, name, lambda *arguments, exact=exact: np.nextafter(exact(*arguments), np.float32(9)))
            assert export_model(tmp_path / "out.md3").read_bytes() == right
        assert "the scene has" in ways.doubts.pop()
    assert_from_keys(ways)


def test_a_constrained_part_does_not_make_the_body_step(ways, tmp_path):
    import_character(BODY)
    armature = bpy.data.objects["body"]
    export_character(tmp_path / "plain")
    plain = ways.frames_from_keys
    for item in bpy.context.scene.objects:
        if item.type == "MESH" and item.parent != armature:
            item.constraints.new("LIMIT_SCALE")
    export_character(tmp_path / "constrained")
    assert all("constraint" in doubt for doubt in ways.doubts)
    assert ways.frames_from_keys - plain == armature.users_collection[0].wolfmodel.frame_end


@pytest.mark.parametrize("name", ["out.mds", "out.mdm"])
def test_an_edited_skeleton_comes_from_its_keys(ways, tmp_path, name):
    import_model(BODY)
    armature = bpy.context.object
    armature.scale = (1.1, 1.1, 1.1)
    key(armature, "location", {0: (0, 0, 0), 30: (9, 8, 7)})
    export_model(tmp_path / name)
    assert_from_keys(ways, frame_count=bpy.context.scene.frame_end + 1)


def test_a_piece_on_a_bone_is_measured_from_its_keys(ways, tmp_path, capfd):
    import_model(BODY)
    armature = bpy.context.object
    hat = add()
    hat.parent, hat.parent_type, hat.parent_bone = armature, "BONE", armature.data.bones[1].name
    key(hat, "location", {0: (0, 0, 0), 7: (0, 0, 3), 9: (0, 0, 0)})
    export_model(tmp_path / "out.mds")
    assert_from_keys(ways, frame_count=bpy.context.scene.frame_end + 1)
    assert "frame 7 is 3.000 units from the viewport" in reports(capfd)


def test_a_real_body_is_the_same_both_ways(ways, tmp_path):
    import_model(corpus("rtcw/main/models/players/multi/body.mds"))
    bpy.context.object.rotation_euler = (0.1, 0.2, 0.3)
    export_model(tmp_path / "out.mds", frame_start=2000, frame_end=2200)
    assert_from_keys(ways, frame_count=201)
