"""Textures, skins and game folders in a plain import."""

import shutil

import bpy
import numpy as np
import pytest
from support.characters import SOLDIER, copy_of_game, image_on, zipped_game
from support.places import BODY, RIFLE, SAMPLES, openarena
from support.scene import add, export_model, import_model, reports

HELMET = SAMPLES / "main" / SOLDIER / "acc/helmet.md3"


@pytest.fixture
def preferences(addon):
    stored = addon("scene.game_folders").preferences()
    yield stored
    stored.game_dir = stored.mod_dir = ""


def textures(meshes):
    return {image_on(item).wolfmodel_game_path for item in meshes}


def rifle_with_shader(tmp_path, body):
    game = copy_of_game(tmp_path)
    (game / "scripts/soldier.shader").write_text(f"models/weapons2/rifle/wood_and_steel\n{{\n{body}\n}}\n")
    return import_model(game / RIFLE.relative_to(SAMPLES / "main"))[0].active_material


def test_a_model_in_a_game_folder_is_textured_without_warnings(capfd):
    meshes = import_model(BODY)
    assert textures(meshes) == {f"{SOLDIER}/body.tga"}
    assert not image_on(meshes[0]).packed_file
    assert "Warning" not in reports(capfd)


def test_a_shader_script_names_the_image():
    assert textures(import_model(RIFLE)) == {"models/weapons2/rifle/rifle.tga"}


def test_alpha_test_and_two_sidedness_come_from_the_shader():
    materials = {image_on(item).name: item.active_material for item in import_model(HELMET)}
    net, steel = materials["net.tga"], materials["helmet.tga"]
    assert (net.use_backface_culling, steel.use_backface_culling) == (False, True)
    test = net.node_tree.nodes["Principled BSDF"].inputs["Alpha"].links[0].from_node
    assert (test.operation, test.inputs[1].default_value) == ("GREATER_THAN", 0.5)
    assert not steel.node_tree.nodes["Principled BSDF"].inputs["Alpha"].is_linked


@pytest.mark.parametrize(
    ("function", "last_node"), [("blend", "BSDF_PRINCIPLED"), ("add", "ADD_SHADER"), ("filter", "MIX_SHADER")]
)
def test_blended_shaders_are_see_through(tmp_path, function, last_node):
    material = rifle_with_shader(tmp_path, f"{{\nmap models/weapons2/rifle/rifle.tga\nblendFunc {function}\n}}")
    assert material.surface_render_method == "BLENDED"
    assert material.node_tree.nodes["Material Output"].inputs[0].links[0].from_node.type == last_node


def test_images_from_an_archive_are_packed_and_outlive_it(tmp_path):
    game = zipped_game(tmp_path)
    name = import_model("Models\\Players\\SOLDIER\\body.mds", game_dir=str(game))[0].name
    bpy.ops.wm.save_as_mainfile(filepath=str(tmp_path / "saved.blend"))
    shutil.rmtree(game)
    bpy.ops.wm.open_mainfile(filepath=str(tmp_path / "saved.blend"))
    packed, loose = image_on(bpy.data.objects[name]), bpy.data.images.load(str(BODY.with_suffix(".tga")))
    assert packed.packed_file
    assert np.array_equal(packed.pixels[:], loose.pixels[:])


def test_importing_twice_packs_an_image_once(tmp_path):
    game = zipped_game(tmp_path)
    for _ in range(2):
        import_model(f"{SOLDIER}/body.mds", game_dir=str(game))
    assert len(bpy.data.images) == 1


def test_a_skin_changes_the_texture_and_not_the_export(tmp_path):
    meshes = import_model(BODY, skin="winter")
    assert textures(meshes) == {f"{SOLDIER}/body_winter.tga"}
    assert export_model(tmp_path / "winter.mds").read_bytes() == BODY.read_bytes()
    bpy.ops.wolfmodel.switch_skin(skin="default")
    assert textures(meshes) == {f"{SOLDIER}/body.tga"}
    assert export_model(tmp_path / "default.mds").read_bytes() == BODY.read_bytes()


def test_switching_back_finds_the_material_as_it_was_left():
    legs = import_model(BODY)[0]
    first = legs.active_material
    for skin in ("winter", "default"):
        bpy.ops.wolfmodel.switch_skin(skin=skin)
    assert legs.active_material == first


def test_switching_skin_leaves_the_users_own_material_on():
    legs = import_model(BODY)[0]
    own = legs.active_material = bpy.data.materials.new("textures/mine")
    bpy.ops.wolfmodel.switch_skin(skin="winter")
    assert legs.active_material == own


def test_surfaces_that_share_a_shader_can_wear_different_textures(tmp_path):
    game = copy_of_game(tmp_path)
    (game / RIFLE.relative_to(SAMPLES / "main")).with_name("rifle_default.skin").write_text(
        f"rifle,{SOLDIER}/body.tga\nbolt,{SOLDIER}/head.tga\n"
    )
    meshes = import_model("models/weapons2/rifle/rifle.md3", game_dir=str(game))
    assert [image_on(item).name for item in meshes] == ["body.tga", "head.tga"]
    assert export_model(tmp_path / "rifle.md3").read_bytes() == RIFLE.read_bytes()


def test_missing_textures_make_one_warning_and_can_be_found_later(tmp_path, capfd, preferences):
    meshes = import_model(shutil.copy(HELMET, tmp_path))
    (warning,) = [line for line in reports(capfd).splitlines() if line.startswith("Warning")]
    assert "acc/helmet" in warning
    assert "acc/net" in warning
    preferences.game_dir = str(SAMPLES / "main")
    bpy.ops.wolfmodel.switch_skin()
    assert textures(meshes) == {f"{SOLDIER}/acc/helmet.tga", f"{SOLDIER}/acc/net.tga"}


@pytest.mark.parametrize("broken", [f"{SOLDIER}/{name}" for name in ("body_default.skin", "wolfanim.cfg", "body.tga")])
def test_a_broken_side_file_is_named_and_does_not_block_the_import(tmp_path, capfd, broken):
    game = copy_of_game(tmp_path)
    (game / broken).write_bytes(b'nonsense, "never closed {\n\xff\xfe')
    assert len(import_model(game / SOLDIER / "body.mds")) == 4
    assert broken in reports(capfd)


def test_a_game_folder_that_is_gone_does_not_block_a_file_on_disk(tmp_path, capfd, preferences):
    preferences.game_dir = str(tmp_path / "gone")
    assert textures(import_model(BODY)) == {f"{SOLDIER}/body.tga"}
    assert "gone" in reports(capfd)


def test_the_mod_folder_wins_over_the_game(tmp_path, preferences):
    mod = tmp_path / "mod" / SOLDIER
    mod.mkdir(parents=True)
    shutil.copy(BODY.with_name("body_winter.skin"), mod / "body_default.skin")
    preferences.game_dir, preferences.mod_dir = str(SAMPLES / "main"), str(tmp_path / "mod")
    assert textures(import_model(f"{SOLDIER}/body.mds")) == {f"{SOLDIER}/body_winter.tga"}


def test_the_search_box_lists_an_archives_models_and_imports_one(addon, preferences):
    preferences.game_dir = str(openarena())
    assert "models/players/sarge/head.md3" in [item[0] for item in addon("ui.import_character").list_models([])]
    assert bpy.ops.import_scene.wolfmodel_search(path="models/players/sarge/head.md3", whole=True) == {"FINISHED"}
    assert [part.name for part in bpy.data.collections["sarge"].children] == ["lower", "upper", "head"]


def test_an_mdm_finds_its_mdx(tmp_path):
    import_model(f"{SOLDIER}/body.mdm", game_dir=str(zipped_game(tmp_path, "etmain")))
    assert [clip.name for clip in bpy.context.collection.wolfmodel_figure.clips] == ["idle", "walk"]


def test_a_new_material_is_named_by_its_images_place_in_the_game(tmp_path, addon):
    image = copy_of_game(tmp_path) / "gfx/models/mine.tga"
    image.parent.mkdir(parents=True)
    shutil.copy(BODY.with_suffix(".tga"), image)
    material = add().active_material = bpy.data.materials.new("paint")
    addon("compat").node_tree(material).nodes.new("ShaderNodeTexImage").image = bpy.data.images.load(str(image))
    assert b"\0gfx/models/mine.tga\0" in export_model(tmp_path / "cube.md3").read_bytes()
