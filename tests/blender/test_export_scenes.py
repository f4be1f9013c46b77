"""Scenes made from nothing: the game draws what the viewport showed."""

import bpy
import numpy as np
import pytest
from support import judge
from support.scene import add, add_armature, add_empty, edit_mode, export_model, key, reports, select_only, set_frames
from support.viewport import assert_game_draws, in_game, in_viewport, read


@pytest.fixture
def exports_as_shown(tmp_path):
    def check(frames=range(1, 2), **options):
        set_frames(frames[0], frames[-1])
        shown = in_viewport(frames)
        for name in ("out.mdc", "out.md3"):
            assert_game_draws(export_model(tmp_path / name, **options), shown)
        return tmp_path / name

    return check


@pytest.fixture
def surfaces(addon):
    def list_surfaces(path):
        with addon("ffi.model").Model.load(path) as model:
            counts = [len(model.uvs(index)) for index in range(len(model.shaders))]
            return list(zip(model.surface_names, model.shaders, counts, strict=True))

    return list_surfaces


def smooth(item):
    item.data.shade_smooth()
    return item


def arm(name="rig", x=0):
    """A tube over two bones."""
    tube = smooth(add("cylinder", vertices=8, radius=3, depth=40, location=(x, 0, 20), end_fill_type="NOTHING"))
    with edit_mode(tube):
        bpy.ops.mesh.subdivide(number_cuts=3)
    rig = add_armature(name, {"upper": ((x, 0, 0), (x, 1, 20), None), "lower": ((x, 1, 20), (x, 0, 40), "upper")})
    upper, lower = tube.vertex_groups.new(name="upper"), tube.vertex_groups.new(name="lower")
    for vertex in tube.data.vertices:
        share = float(np.clip(vertex.co.z / 30 + 0.5, 0, 1))
        upper.add([vertex.index], 1 - share, "REPLACE")
        lower.add([vertex.index], share, "REPLACE")
    tube.modifiers.new("Armature", "ARMATURE").object = rig
    return tube, rig


def bend(rig):
    key(rig.pose.bones["upper"], "rotation_euler", {1: (0, 0, 0), 5: (0.3, 0.5, -0.4)})
    key(rig.pose.bones["lower"], "rotation_euler", {1: (0, 0, 0), 5: (1.2, 0, 0.3)})
    return range(1, 6)


def geometry_nodes(item, kind):
    """Puts one node between the modifier's input and output."""
    tree = bpy.data.node_groups.new("nodes", "GeometryNodeTree")
    for side in ("INPUT", "OUTPUT"):
        tree.interface.new_socket("Geometry", in_out=side, socket_type="NodeSocketGeometry")
    first, node, last = map(tree.nodes.new, ("NodeGroupInput", kind, "NodeGroupOutput"))
    tree.links.new(first.outputs[0], node.inputs[0])
    tree.links.new(node.outputs[0], last.inputs[0])
    item.modifiers.new("Nodes", "NODES").node_group = tree
    return tree, node


def test_quads_and_ngons(exports_as_shown):
    add("cylinder", vertices=7, radius=9, depth=20)
    smooth(add("monkey", size=30, location=(40, 0, 0)))
    exports_as_shown()


def test_each_material_and_an_empty_slot_become_a_surface(exports_as_shown, surfaces):
    cube = add(size=20)
    for name in ("models/a", None, "models/b"):
        cube.data.materials.append(name and bpy.data.materials.new(name))
    cube.data.polygons.foreach_set("material_index", [0, 0, 0, 1, 2, 2])
    names, shaders, _ = zip(*surfaces(exports_as_shown()), strict=True)
    assert shaders == ("models/a", "", "models/b")
    assert len(set(names)) == 3


def test_no_material_and_no_uv_map(exports_as_shown, surfaces, capfd):
    add(size=20, calc_uvs=False)
    assert surfaces(exports_as_shown()) == [("Cube", "", 24)]
    assert "Cube has no UV map" in reports(capfd)


def test_loose_vertices_are_left_out_with_a_warning(exports_as_shown, surfaces, capfd):
    cube = add(size=20)
    cube.data.vertices.add(2)
    cube.data.vertices[-1].co = (900, 0, 0)
    assert surfaces(exports_as_shown())[0][2] == 24
    assert "Cube has 2 loose vertices" in reports(capfd)


def test_curves_and_text(exports_as_shown, surfaces):
    bpy.ops.curve.primitive_bezier_circle_add(radius=20)
    bpy.context.object.data.bevel_depth = 2
    bpy.ops.object.text_add(radius=30, location=(0, 0, 30))
    bpy.context.object.data.extrude = 0.1
    bpy.context.object.data.materials.append(bpy.data.materials.new("models/sign"))
    assert ("Text", "models/sign") in [surface[:2] for surface in surfaces(exports_as_shown())]


def test_collection_and_vertex_instances(exports_as_shown):
    kit, cube = bpy.data.collections.new("kit"), add(size=4)
    bpy.context.collection.objects.unlink(cube)
    kit.objects.link(cube)
    for x in (30, 60):
        copy = add_empty("copy", instance_type="COLLECTION", instance_collection=kit)
        key(copy, "location", {1: (x, 0, 0), 3: (x, 9, 0)})
    plane = add("plane", size=30, location=(0, 0, 40))
    plane.instance_type = "VERTS"
    add("cone", vertices=5).parent = plane
    assert len(in_game(exports_as_shown(range(1, 4))).uvs) == 2 * 12 + 2 + 5 * 8


def test_subdivision_mirror_and_relative_shape_keys(exports_as_shown):
    cube = smooth(add(size=20))
    cube.data.transform([[1, 0, 0, 15], [0, 1, 0, 0], [0, 0, 1, 0], [0, 0, 0, 1]])
    cube.shape_key_add()
    bulge = cube.shape_key_add()
    bulge.data[7].co = (40, 20, 30)
    key(bulge, "value", {1: 0, 4: 1})
    cube.modifiers.new("Mirror", "MIRROR")
    cube.modifiers.new("Subdivision", "SUBSURF").levels = 2
    exports_as_shown(range(1, 5))


def test_geometry_nodes_that_move_and_that_instance(exports_as_shown):
    _, move = geometry_nodes(add(size=10), "GeometryNodeTransform")
    key(move.inputs["Translation"], "default_value", {1: (0, 0, 0), 3: (5, 6, 7)})
    tree, scatter = geometry_nodes(add("plane", size=40, location=(0, 0, 30)), "GeometryNodeInstanceOnPoints")
    tree.links.new(tree.nodes.new("GeometryNodeMeshCube").outputs[0], scatter.inputs["Instance"])
    assert len(in_game(exports_as_shown(range(1, 4))).uvs) == 5 * 12


def test_ik_constraints_and_drivers(exports_as_shown):
    _, rig = arm()
    target = add_empty("target")
    key(target, "location", {1: (0, 0, 39), 5: (14, 8, 20)})
    rig.pose.bones["lower"].constraints.new("IK").target = target
    add(size=4, location=(30, 0, 0)).constraints.new("TRACK_TO").target = target
    add(size=4, location=(-30, 0, 0)).driver_add("location", 2).driver.expression = "frame * 3"
    exports_as_shown(range(1, 6))


def test_nla_strips_and_two_armatures(exports_as_shown):
    _, first = arm("first")
    _, second = arm("second", 30)
    bend(first)
    bend(second)
    animation = second.animation_data
    animation.nla_tracks.new().strips.new("bend", 3, animation.action).scale = 0.5
    animation.action = None
    exports_as_shown(range(1, 7))


def test_half_weights_a_group_that_is_no_bone_and_an_unweighted_vertex(exports_as_shown):
    tube, rig = arm()
    for vertex in tube.data.vertices:
        for group in vertex.groups:
            group.weight /= 2
    tube.vertex_groups.new(name="no bone").add(range(10), 1, "REPLACE")
    for name in ("upper", "lower"):
        tube.vertex_groups[name].remove([1])
    exports_as_shown(bend(rig))


@pytest.mark.parametrize("scale", [(-1, 1, 1), (-1, -2, -0.5), (3, 1, 0.4)])
def test_faces_point_outward_at_any_scale(exports_as_shown, scale):
    ball = smooth(add("ico_sphere", radius=10, rotation=(0.3, 0.2, 1)))
    ball.scale = scale
    game = in_game(exports_as_shown())
    a, b, c = game.positions[0].transpose(1, 0, 2)
    assert ((np.cross(b - a, c - a) * a).sum(axis=1) > 0).all()
    assert ((game.normals * game.positions).sum(axis=-1) > 0).all()


def test_a_cylinder_keeps_smooth_sides_and_sharp_caps(exports_as_shown, surfaces):
    cylinder = smooth(add("cylinder", vertices=12, radius=9, depth=20, calc_uvs=False))
    cylinder.data.set_sharp_from_angle(angle=1)
    assert surfaces(exports_as_shown())[0][2] == 4 * 12


def test_a_smooth_cube_has_14_vertices_and_stays_smooth_across_its_seams(exports_as_shown, surfaces):
    smooth(add(size=20))
    path = exports_as_shown()
    assert surfaces(path)[0][2] == 14
    assert judge.angle(in_game(path).normals, in_game(path).positions) < 1.3


def test_one_frame_and_forty_give_the_same_vertex_count(exports_as_shown, surfaces):
    _, rig = arm()
    bend(rig)
    assert surfaces(exports_as_shown()) == surfaces(exports_as_shown(range(1, 41)))


def test_flat_faces_that_are_level_only_in_the_first_frame_get_their_own_normals(exports_as_shown):
    grid = add("grid", x_subdivisions=2, y_subdivisions=2, size=30)
    grid.shape_key_add()
    peak = grid.shape_key_add()
    peak.data[4].co.z = 12
    key(peak, "value", {1: 0, 3: 1})
    exports_as_shown(range(1, 4))


def test_meshes_that_coincide_only_in_the_first_frame_are_not_welded(exports_as_shown, surfaces):
    still, moving = add(size=10), add(size=10)
    select_only(still, moving)
    bpy.ops.object.join()
    still.shape_key_add()
    apart = still.shape_key_add()
    for point in apart.data[8:]:
        point.co.x += 30
    key(apart, "value", {1: 0, 3: 1})
    assert surfaces(exports_as_shown(range(1, 4)))[0][2] == 48


def test_tags_follow_bones_vertices_objects_and_constraints_at_any_scale(exports_as_shown):
    tube, rig = arm()
    frames = bend(rig)
    turned = {"location": (1, 2, 3), "rotation_euler": (0.4, 1.1, -2)}
    add_empty("tag_bone", parent=rig, parent_type="BONE", parent_bone="lower", **turned)
    add_empty("tag_vertex", parent=tube, parent_type="VERTEX", parent_vertices=(9, 0, 0), **turned)
    add_empty("tag_face", parent=tube, parent_type="VERTEX_3", parent_vertices=(1, 3, 20), **turned)
    follower = add_empty("tag_constrained")
    copy = follower.constraints.new("COPY_TRANSFORMS")
    copy.target, copy.subtarget = rig, "lower"
    add_empty("tag_scaled", parent=follower, scale=(5, 0.2, 2), **turned)
    assert len(in_game(exports_as_shown(frames)).tags) == 5


def test_scale_and_axes_move_tags_together_with_meshes(tmp_path):
    add(size=2, location=(1, 2, 3))
    add_empty("tag_top", location=(1, 2, 4), rotation_euler=(0.3, 0.2, 0.1))
    shown = in_viewport([1])
    turn = np.array([[0, 1, 0], [-1, 0, 0], [0, 0, 1]])  # -Y becomes +X
    shown.positions, shown.normals = 10 * shown.positions @ turn, shown.normals @ turn
    shown.tags["tag_top"] = shown.tags["tag_top"] @ turn * [[10], [1], [1], [1]]
    assert_game_draws(export_model(tmp_path / "out.md3", scale=10, axis_forward="-Y"), shown)


def test_a_still_scene_gives_one_frame_unless_a_range_is_named(tmp_path, addon):
    add()
    set_frames(1, 250)
    for options, count in (({}, 1), ({"frames": "SCENE"}, 250), ({"frame_start": 3, "frame_end": 9}, 7)):
        with addon("ffi.model").Model.load(export_model(tmp_path / "out.md3", **options)) as model:
            assert model.frame_count == count


@pytest.mark.parametrize(("engine", "most"), [("ANY", 999), ("q3", 999), ("RTCW_SP", 3999)])
def test_a_large_mesh_is_split_with_few_copies_and_no_cracks(exports_as_shown, surfaces, engine, most, tmp_path):
    grid = smooth(add("grid", x_subdivisions=70, y_subdivisions=70, size=140))
    grid.modifiers.new("Wave", "WAVE").height = 9
    pieces = surfaces(exports_as_shown(range(20, 23), engine=engine))
    assert {name for name, *_ in pieces} == {"Grid"}
    assert max(count for *_, count in pieces) <= most
    assert sum(count for *_, count in pieces) < 1.1 * 71 * 71
    for name in ("out.md3", "out.mdc"):
        paths = judge.draw(tmp_path / name).positions.transpose(1, 0, 2).reshape(-1, 9)
        assert len(np.unique(paths, axis=0)) == 71 * 71


def test_a_large_mesh_stays_whole_for_et_legacy(tmp_path, surfaces):
    smooth(add("grid", x_subdivisions=70, y_subdivisions=70, size=140))
    assert surfaces(export_model(tmp_path / "out.md3", engine="etlegacy")) == [("Grid", "", 71 * 71)]


@pytest.mark.parametrize("name", ["out.md3", "out.mdc"])
def test_each_frames_box_and_sphere_contain_its_vertices(exports_as_shown, tmp_path, name):
    exports_as_shown(bend(arm(x=25)[1]))
    data, positions = (tmp_path / name).read_bytes(), judge.draw(tmp_path / name).positions
    offset = int.from_bytes(data[92:96], "little")
    frames = np.frombuffer(data, "<f4", 14 * 5, offset).reshape(5, 1, 14)
    assert (frames[..., 0:3] <= positions).all()
    assert (frames[..., 3:6] >= positions).all()
    assert (np.linalg.norm(positions - frames[..., 6:9], axis=-1) <= frames[..., 9]).all()


def test_a_scene_from_the_older_addon_exports_as_it_is(exports_as_shown, surfaces):
    cube = add(size=10)
    cube.name = "u_body"
    cube.data.materials.append(bpy.data.materials.new("models/players/old/body.tga"))
    for frame in range(4):
        shape = cube.shape_key_add(name="Frame", from_mix=False)
        shape.data.foreach_set("co", (read(cube.data.vertices, "co") * (1 + frame, 1, 1)).ravel())
    cube.data.shape_keys.use_relative = False
    key(cube.data.shape_keys, "eval_time", {frame: 10 * frame for frame in range(4)})
    key(add_empty("tag_head"), "location", {0: (0, 0, 5), 3: (0, 3, 9)})
    assert surfaces(exports_as_shown(range(4))) == [("u_body", "models/players/old/body.tga", 24)]


def test_a_material_with_no_path_in_its_name_takes_its_images(tmp_path, surfaces, addon):
    material = bpy.data.materials.new("Wood")
    image = bpy.data.images.new("crate", 4, 4)
    image.filepath_raw = str(tmp_path / "main/models/mapobjects/crate.tga")
    addon("compat").node_tree(material).nodes.new("ShaderNodeTexImage").image = image
    add().data.materials.append(material)
    assert surfaces(export_model(tmp_path / "out.md3"))[0][1] == "models/mapobjects/crate.tga"
