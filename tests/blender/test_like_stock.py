"""New Character on a stock skeleton: from a rig, from a bare mesh, and from another game's character."""

import bpy
import numpy as np
import pytest
from mathutils import Matrix
from support import judge, silhouettes, viewport
from support.characters import SOLDIER, import_character, meshes_of, notes, parts_of, play, tag_of, unzipped
from support.command import wolfmodel
from support.exported_mods import export_mod, pictures, share_of
from support.game_files import write_files
from support.humanoids import real_rig
from support.made_players import Figure, new_character
from support.materials import feed, new_material, paint, texture
from support.places import BODY, SAMPLES, corpus, openarena
from support.scene import add, add_empty, edit_mode, reports, select_only
from support.snapshot import changes, snapshot

RTCW = {"engine": "RTCW_SP", "like": f"{SOLDIER}/body.mds", "game_dir": str(SAMPLES / "main")}
ET = {"engine": "ET", "like": "characters/soldier.char", "game_dir": str(SAMPLES / "etmain")}
FLOOR = -24
LIMBS = {"upper_arm": "forearm", "forearm": "hand", "thigh": "calf", "calf": "foot"}


def body_of(character):
    return parts_of(character)["body"]


def armature_of(character):
    return next(item for item in body_of(character).objects if item.type == "ARMATURE")


def mesh_named(character, name):
    return next(item for item in meshes_of(body_of(character)) if item.name.startswith(name))


def points_of(*meshes):
    """Returns the vertices at rest, in the world."""
    placed = [(viewport.read(item.data.vertices, "co"), viewport.transform_of(item.matrix_world)) for item in meshes]
    return np.concatenate([points @ place[1:] + place[0] for points, place in placed])


def main_bones(*meshes):
    heaviest = ((item, max(each.groups, key=lambda g: g.weight)) for item in meshes for each in item.data.vertices)
    return np.array([item.vertex_groups[member.group].name for item, member in heaviest])


def joint(character, name):
    armature = armature_of(character)
    return np.array(armature.matrix_world @ armature.data.bones[name].head_local)


def assert_stands_on_the_sample_skeleton(character, leeway):
    """Each long bone has its own vertices around it, from one joint to the next."""
    meshes = meshes_of(body_of(character))
    points, bones = points_of(*meshes), main_bones(*meshes)
    assert points[:, 2].min() == pytest.approx(FLOOR, abs=0.3)
    assert 66 < np.ptp(points[:, 2]) < 80
    for side in ("left", "right"):
        for limb, next_limb in LIMBS.items():
            start, end = joint(character, f"{side}_{limb}"), joint(character, f"{side}_{next_limb}")
            own = points[bones == f"{side}_{limb}"]
            assert judge.distance((own.min(axis=0) + own.max(axis=0)) / 2, (start + end) / 2) < leeway, (side, limb)
        assert points[bones == f"{side}_foot"][:, 0].mean() > joint(character, f"{side}_foot")[0]


def hang(item, armature, bone):
    bpy.context.view_layer.update()
    place = item.matrix_world.copy()
    item.parent, item.parent_type, item.parent_bone = armature, "BONE", bone
    bpy.context.view_layer.update()
    item.matrix_world = place
    return item


def best_overlap(character, clip, picture, angle, weapon=None, tries=3):
    """The game's frame is not known, so this takes the frame of the clip that is most like the picture."""
    shown, overlaps, frames = judge.silhouette(picture), [], play(clip)
    carried = weapon and judge.draw(weapon)
    for frame in frames[:: -(-len(frames) // tries)]:
        bpy.context.scene.frame_set(frame)
        triangles = [silhouettes.triangles_of(character.all_objects)]
        if weapon:
            place = viewport.transform_of(tag_of(body_of(character), "tag_weapon").matrix_world)
            triangles.append(carried.positions[0][carried.triangles] @ place[1:] + place[0])
        overlaps.append(silhouettes.seen("rtcw", np.concatenate(triangles), angle).overlap(shown))
    return max(overlaps)


def assert_plays_in_rtcw(character, folder, *mods):
    """Without the base game among the mods, this also shows that the mod has every file."""
    commands = f"{silhouettes.view(silhouettes.FRONT)}; wait 120; shot"
    [picture] = pictures("rtcw", folder, commands, mods, model=character.name)
    assert best_overlap(character, "idle", picture, silhouettes.FRONT) > 0.9
    return picture


# ---- From a rig ----


@pytest.mark.parametrize("style", ["mixamo", "unreal", "biped", "daz", "acclaim", "loose"])
def test_limbs_take_the_stock_lengths_whatever_the_names_units_and_rest_pose(style):
    Figure(style)
    character = new_character(**RTCW)
    assert_stands_on_the_sample_skeleton(character, leeway=0.3)
    assert bpy.context.active_object == armature_of(character)
    for item in meshes_of(body_of(character)):
        assert [sum(each.weight for each in vertex.groups) for vertex in item.data.vertices] == pytest.approx(
            [1] * len(item.data.vertices)
        )


def test_a_rig_as_a_file_brings_it(capfd):
    figure = Figure("unreal").add_usual_actions()
    armature = figure.armature
    armature.animation_data.action = bpy.data.actions["Dying"]
    bpy.context.scene.frame_set(3)
    armature.data.pose_position = "REST"
    for name, role, place in (("nose", "head", (0, -0.12, 1.68)), ("pack", "spine", (0, 0.25, 1.1))):
        hang(add(size=0.05, location=place), armature, figure.bones[role]).name = name
    hang(add(size=9), armature, figure.bones["head"]).hide_set(True)
    armature.pose.bones[0].custom_shape = hang(add("ico_sphere", radius=5), armature, figure.bones["hips"])
    bpy.data.objects["limbs"].modifiers.new("Subdivide", "SUBSURF").subdivision_type = "SIMPLE"
    armature.data.pose_position = "POSE"
    armature.parent = add_empty(
        "RootNode", location=(40, 7, 3), rotation_euler=(np.pi / 2, 0, 1), scale=(-0.01, 0.01, 0.01)
    )
    select_only(armature.parent)

    character = new_character(**RTCW)
    assert "Cube is hidden, so it was left out" in reports(capfd)
    assert sorted(item.name for item in meshes_of(body_of(character))) == [
        "limbs.001",
        "nose.001",
        "pack.001",
        "trunk.001",
    ]
    assert_stands_on_the_sample_skeleton(character, leeway=0.3)
    assert len(mesh_named(character, "limbs").data.vertices) > len(bpy.data.objects["limbs"].data.vertices)
    nose, pack = mesh_named(character, "nose"), mesh_named(character, "pack")
    assert set(main_bones(nose)) == {"head"} and points_of(nose)[:, 0].min() > 2
    assert all(len(vertex.groups) == 1 for vertex in pack.data.vertices) and points_of(pack)[:, 0].max() < -5
    outwards = viewport.read(nose.data.polygons, "center") - viewport.read(nose.data.vertices, "co").mean(axis=0)
    assert judge.angle(viewport.read(nose.data.polygons, "normal"), outwards) < 10
    assert not armature.visible_get() and armature.animation_data.action.name == "Dying"


def test_a_new_character_on_stock_animations(tmp_path):
    """This is the walk-through of docs/new-characters.md."""
    Figure()
    image = bpy.data.images.new("Untitled", 8, 8)
    paint(image, (0, 0.8, 0))
    for name in ("trunk", "limbs"):
        material = bpy.data.objects[name].active_material
        feed(material, texture(material, image))
    bpy.ops.export_scene.gltf(filepath=str(tmp_path / "hero.glb"))
    bpy.data.batch_remove(bpy.data.objects)

    bpy.ops.import_scene.gltf(filepath=str(tmp_path / "hero.glb"))
    character = new_character(**RTCW)
    mod = export_mod(tmp_path / "_hero.pk3")
    assert notes() == []
    assert share_of("green", assert_plays_in_rtcw(character, tmp_path, mod)) > 0.99

    files = unzipped(mod)
    assert all(path.startswith(("models/players/hero/", "scripts/hero")) and "acc/" not in path for path in files)
    for name in ("wolfanim.cfg", "wolfanim.script"):
        assert files[f"models/players/hero/{name}"] == BODY.with_name(name).read_bytes()
    for part in ("body", "head"):
        assert files[f"models/players/hero/{part}_winter.skin"] == files[f"models/players/hero/{part}_default.skin"]
    stock, new = judge.draw(BODY), judge.draw(write_files(tmp_path, files) / "models/players/hero/body.mds")
    assert new.tag_names == stock.tag_names and np.array_equal(new.tags, stock.tags)


def test_enemy_territory_gets_no_mdx_and_none_of_the_stock_looks(tmp_path):
    Figure("biped")
    character = new_character(**ET)
    mod = export_mod(tmp_path / "_hero.pk3")
    files = unzipped(mod)
    assert not [path for path in files if path.endswith(".mdx") or "/soldier" in path]
    assert b"md3_" not in files["models/players/hero/body_default.skin"]
    definition = files["characters/hero.char"].decode()
    assert "animations/soldier.anim" in definition and "models/players/soldier/" not in definition
    wolfmodel("check", mod, "--game", SAMPLES / "etmain", "--engine", "et")

    mdm = write_files(tmp_path, files) / "models/players/hero/body.mdm"
    wolfmodel("convert", mdm, tmp_path / "body.mds", "--mdx", SAMPLES / "etmain/animations/soldier/body.mdx")
    bpy.context.scene.frame_set(25)
    drawn = judge.draw(tmp_path / "body.mds").positions[25]
    limbs = viewport.world_positions(mesh_named(character, "limbs"))
    assert np.linalg.norm(limbs[:, None] - drawn, axis=2).min(axis=1).max() < 0.02


def test_the_stock_soldier_s_mdx_files_stay_his_although_their_lengths_differ(tmp_path):
    Figure()
    new_character("ET", like="characters/temperate/allied/soldier.char", game_dir=str(corpus("et/etmain")))
    assert not [path for path in unzipped(export_mod(tmp_path / "_hero.pk3")) if path.endswith(".mdx")]


def test_the_stock_accessories_do_not_come_back_with_a_skin():
    Figure()
    character = new_character(**RTCW)
    with pytest.raises(RuntimeError, match="has no skins"):
        bpy.ops.wolfmodel.switch_skin(skin="winter")
    assert sorted(parts_of(character)) == ["body", "head"]


def test_a_multiplayer_script_is_fitted_to_single_player(tmp_path):
    game = write_files(
        tmp_path / "main",
        {
            str(path.relative_to(SAMPLES / "main")): path.read_bytes()
            for path in (SAMPLES / "main" / SOLDIER).rglob("*.*")
        },
    )
    choices = "weapons Ammo Pack\n{\nboth walk\n}\n" + "weapons luger, crouching\n{\nboth walk\n}\n" * 32
    (game / SOLDIER / "wolfanim.script").write_text(
        "DEFINES\nset weapons small = syringe AND luger AND Ammo Pack\nANIMATIONS\nSTATE COMBAT\n{\n"
        f"fallen\n{{\ndefault\n{{\nboth walk\n}}\n}}\nidle\n{{\n{choices}default\n{{\nboth idle\n}}\n}}\n}}\nEVENTS\n"
    )
    Figure()
    character = new_character(**RTCW | {"game_dir": str(game)})
    mod = export_mod(tmp_path / "_hero.pk3")
    [note] = notes()
    assert "is for the game's other mode" in note
    assert b"set weapons small = luger\n" in unzipped(mod)["models/players/hero/wolfanim.script"]
    assert_plays_in_rtcw(character, tmp_path, mod)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"like": "models/players/nobody/body.mds"}, "nobody"),
        ({"like": "models/weapons2/rifle/rifle.md3"}, "has no skeleton to take"),
        ({"engine": "ET"}, "is for another engine"),
        ({"name": "../hero"}, "cannot be named"),
    ],
)
def test_a_failure_leaves_the_scene_as_it_was(options, message):
    select_only(Figure().armature)
    bpy.ops.object.mode_set(mode="POSE")
    before = snapshot()
    with pytest.raises(RuntimeError, match=message):
        new_character(**RTCW | options)
    assert changes(before, snapshot()) == []


def test_a_rig_without_legs_is_refused():
    figure = Figure()
    select_only(figure.armature)
    bpy.ops.object.mode_set(mode="EDIT")
    bones = figure.armature.data.edit_bones
    for bone in [bone for bone in bones if any(word in bone.name for word in ("Leg", "Foot", "Toe"))]:
        bones.remove(bone)
    with pytest.raises(RuntimeError, match="no bone was found for the left thigh"):
        new_character(**RTCW)
    assert bpy.context.mode == "EDIT_ARMATURE"


@pytest.mark.parametrize("file", ["zombie.glb", "kenney.fbx", "AnimationLibrary_Godot_Standard.gltf"])
def test_a_real_rig_holds_its_weapon_and_runs_in_rtcw(tmp_path, file):
    game = corpus("rtcw/main")
    select_only(real_rig(file))
    character = new_character("RTCW_SP", like="models/players/multi/body.mds", game_dir=str(game))
    mod = export_mod(tmp_path / "_hero.pk3")
    weapon = game / "models/weapons2/mp40/mp40.mdc"
    weapons = write_files(
        tmp_path / "weapons",
        {f"models/weapons2/mp40/{each.name}": each.read_bytes() for each in weapon.parent.iterdir()},
    )
    armed = f"give mp40; wait 20; weapon 3; {silhouettes.view(silhouettes.SIDE)}; wait 120"
    commands = f"{armed}; shot; g_speed 40; +forward; wait 40; shot"
    standing, running = pictures("rtcw", tmp_path, commands, [weapons, mod], model="hero")
    assert best_overlap(character, "stand_machinegun", standing, silhouettes.SIDE, weapon) > 0.95
    # The game leans a running player forward, and draws him between two frames.
    assert best_overlap(character, "alert_run_2h", running, silhouettes.SIDE, weapon, tries=20) > 0.8

    bpy.context.scene.frame_set(play("stand_machinegun")[0])
    meshes = meshes_of(body_of(character))
    points = np.concatenate([viewport.world_positions(item) for item in meshes])
    assert points[:, 2].min() == pytest.approx(FLOOR, abs=1.5) and 66 < np.ptp(points[:, 2]) < 80
    hand = points[np.char.startswith(main_bones(*meshes), "Bip01 R Hand")]
    assert judge.distance(hand.mean(axis=0), tag_of(body_of(character), "tag_weapon").matrix_world.translation) < 4


# ---- From a bare mesh ----


def bare_copy(item):
    """Returns a mesh with no rig, half a unit outside the object's."""
    points = points_of(item) + 0.5 * viewport.read(item.data.vertices, "normal")
    copy = bpy.data.objects.new("coat", bpy.data.meshes.new("coat"))
    copy.data.from_pydata(points.tolist(), [], [face.vertices[:] for face in item.data.polygons])
    copy.active_material = new_material()
    bpy.context.scene.collection.objects.link(copy)
    return copy


def test_a_bare_mesh_takes_the_weights_of_the_body_under_it(tmp_path):
    stock = import_character(BODY, rest="T_POSE", weld=True)
    stock.wolfmodel_figure.origin.matrix_world = Matrix.Translation((90, 40, 0)) @ Matrix.Rotation(1, 4, "Z")
    armature_of(stock).data.pose_position = "REST"
    bpy.context.view_layer.update()
    body, head = meshes_of(body_of(stock)), meshes_of(parts_of(stock)["head"])[:1]
    select_only(*[bare_copy(item) for item in body + head])
    character = new_character("ANY", like=RTCW["like"])  # The game is that of the imported character.

    bones = main_bones(*meshes_of(body_of(character)))
    wanted = np.concatenate([main_bones(*body), ["head"] * len(head[0].data.vertices)])
    assert sum(min(np.sum(bones == bone), np.sum(wanted == bone)) for bone in set(wanted)) > 0.85 * len(wanted)
    assert_plays_in_rtcw(character, tmp_path, export_mod(tmp_path / "_hero.pk3"))
    assert not any(item.visible_get() for item in stock.all_objects)


@pytest.mark.parametrize(("size", "message"), [(1.8, "is 1.8 units tall"), (70, "does not lie over the body")])
def test_a_bare_mesh_that_is_elsewhere_is_refused(size, message):
    with edit_mode(add(size=size)):
        bpy.ops.mesh.subdivide()
    before = snapshot()
    with pytest.raises(RuntimeError, match=message):
        new_character(**RTCW)
    assert changes(before, snapshot()) == []


# ---- Ports ----


@pytest.mark.parametrize(("source", "target", "options"), [(RTCW, ET, {}), (ET, RTCW, {"bone_names": "BLENDER"})])
def test_a_port_between_the_two_games_keeps_its_looks(tmp_path, source, target, options):
    old = import_character(source["like"], game_dir=source["game_dir"], **options)
    bpy.context.scene.frame_set(25)
    before = silhouettes.seen("rtcw", silhouettes.triangles_of(old.all_objects), silhouettes.FRONT)
    character = new_character(**target)
    bpy.context.scene.frame_set(25)
    after = silhouettes.seen("rtcw", silhouettes.triangles_of(character.all_objects), silhouettes.FRONT)
    assert after.overlap(before) > 0.97

    mod = export_mod(tmp_path / "_hero.pk3")
    assert notes() == []
    assert not [path for path in unzipped(mod) if path.endswith(".mdx")]
    if target == RTCW:
        assert_plays_in_rtcw(character, tmp_path, SAMPLES / "main", mod)


def test_a_port_from_quake_3_finds_the_limbs_in_its_frames(tmp_path, capfd):
    import_character("models/players/major", game_dir=str(openarena()))
    character = new_character(**RTCW)
    assert "worked out from its frames" in reports(capfd)
    assert_stands_on_the_sample_skeleton(character, leeway=3)
    assert_plays_in_rtcw(character, tmp_path, export_mod(tmp_path / "_hero.pk3"))


def test_the_sample_quake_3_soldier_gets_his_own_limbs_back():
    import_character(SOLDIER, game_dir=str(SAMPLES / "baseq3"))
    assert_stands_on_the_sample_skeleton(new_character(**ET), leeway=3)
