"""What a mod does with imported materials, with the author's own files, and with what it cannot export."""

import re
import shutil

import bpy
import pytest
from support import judge
from support import swatches as sw
from support.characters import (
    SOLDIER,
    copy_of_game,
    image_on,
    import_character,
    meshes_of,
    parts_of,
    unzipped,
    zipped_game,
)
from support.game_files import write_files
from support.materials import add_node, feed, md3_shaders, new_material, node_of, notes, paint, skin_entries
from support.places import SAMPLES
from support.scene import add, export_model, import_model, select_only

MAIN = SAMPLES / "main"
CRATE = "models/mapobjects/crate/crate.md3"
RIFLE = "models/weapons2/rifle/rifle.md3"


def export_crate(tmp_path, **options):
    return sw.export_mod(tmp_path / "_crate.pk3", name="crate", **options)


def script_of(files):
    return "".join(data.decode() for path, data in files.items() if path.endswith(".shader"))


def big_cube(material=None):
    cube = add()
    cube.scale = (16, 16, 16)
    cube.active_material = material
    return cube


def soldier_body(game):
    return meshes_of(parts_of(import_character(f"{SOLDIER}/body.mds", game_dir=str(game)))["body"])


def share_of_green(picture):
    body = picture[judge.silhouette(picture).mask].astype(int)
    return (body[:, 1] > 60 + body[:, [0, 2]].max(axis=1)).mean()


def test_paint_that_was_not_saved_shows_in_the_game_and_leaves_the_stock_image_alone(tmp_path):
    game = zipped_game(tmp_path)
    image = image_on(soldier_body(game)[0])
    paint(image, (0, 1, 0))
    files = sw.export_mod(tmp_path / "_green.pk3")
    assert (notes(), image.is_dirty) == ([], True)
    assert [path for path in files if (MAIN / path).exists() and not path.endswith(".skin")] == []
    commands = f"{judge.FRONT_VIEW}; shot"
    played = judge.play(
        "rtcw", tmp_path / "run", commands, [*game.glob("*.pk3"), tmp_path / "_green.pk3"], model="soldier"
    )
    assert share_of_green(played.pictures[0]) > 0.5


def painted_rifle(tmp_path, body):
    """Exports the sample rifle with paint on it, from a game that gives its shader this body."""
    game = copy_of_game(tmp_path)
    script = game / "scripts/soldier.shader"
    shader = "models/weapons2/rifle/wood_and_steel"
    script.write_text(f"{script.read_text().replace(shader, 'unused')}\n{shader}\n{{\n{body}\n}}\n")
    paint(image_on(import_model(game / RIFLE)[0]), (0, 1, 0))
    files = sw.export_mod(tmp_path / "_rifle.pk3")
    (image,) = (path for path in files if path.endswith(".tga"))
    assert not (game / image).exists()
    return image, script_of(files)


def test_a_painted_image_keeps_the_other_stages_of_its_shader(tmp_path):
    lit = "{\nmap models/weapons2/rifle/rifle.tga\nrgbGen lightingDiffuse\n}\n"
    image, script = painted_rifle(tmp_path, lit + "{\nmap $whiteimage\ntcMod scroll 1 2\n}")
    assert image in script
    assert "tcMod scroll 1 2" in script


def test_paint_on_an_image_that_only_editors_show_is_drawn(tmp_path):
    image, script = painted_rifle(tmp_path, "qer_editorimage models/weapons2/rifle/rifle.tga\n{\nmap $whiteimage\n}")
    assert f"map {image}" in script


def test_a_changed_material_names_the_script_that_it_leaves(tmp_path):
    material = import_model(copy_of_game(tmp_path) / RIFLE)[0].active_material
    feed(material, add_node(material, "Invert", {"Color": node_of(material, "TEX_IMAGE").outputs[0]}).outputs[0])
    sw.export_mod(tmp_path / "_rifle.pk3")
    assert ["scripts/soldier.shader" in note for note in notes()] == [True]


def test_a_tinted_stock_material_changes_only_the_skin(tmp_path):
    material = soldier_body(zipped_game(tmp_path))[0].active_material
    feed(material, add_node(material, "Invert", {"Color": node_of(material, "TEX_IMAGE").outputs[0]}).outputs[0])
    files = sw.export_mod(tmp_path / "_inverted.pk3")
    assert sorted(path.rpartition(".")[2] for path in files) == ["skin", "tga"]
    assert skin_entries(files[f"{SOLDIER}/body_default.skin"])[b"l_legs"].decode() in files


def test_turning_off_backface_culling_on_an_imported_material_reaches_the_game(tmp_path):
    legs = soldier_body(zipped_game(tmp_path))[0]
    legs.active_material.use_backface_culling = False
    legs.data.flip_normals()
    files = sw.export_mod(tmp_path / "_open.pk3")
    assert f"cull none\n\t{{\n\t\tmap {SOLDIER}/body.tga" in script_of(files)
    assert not any(path.endswith(".tga") for path in files)


def test_an_imported_cut_out_keeps_its_image_and_look_when_its_game_is_gone(tmp_path):
    game = zipped_game(tmp_path)
    import_character(f"{SOLDIER}/body.mds", game_dir=str(game))
    shutil.rmtree(game)
    files = sw.export_mod(tmp_path / "_gone.pk3")
    for name in ("body.tga", "acc/net.tga"):
        assert files[f"{SOLDIER}/{name}"] == (MAIN / SOLDIER / name).read_bytes()
    assert "alphaFunc ge128" in script_of(files)


@pytest.mark.parametrize("has_game", [False, True])
def test_a_downloaded_model_gets_its_image_as_a_new_prop(tmp_path, has_game):
    names = ("backpack.md3", "backpack.tga")
    folder = write_files(tmp_path / "Downloads", {name: (MAIN / SOLDIER / "acc" / name).read_bytes() for name in names})
    import_model(folder / "backpack.md3")
    game = write_files(tmp_path / "etmain", {"default.cfg": b""})
    files = export_crate(tmp_path, game_dir=str(game) if has_game else "")
    (shader,) = md3_shaders(files[CRATE]).values()
    assert files[shader.decode()] == (folder / "backpack.tga").read_bytes()


def test_a_part_that_wore_a_skin_keeps_its_image_in_a_new_prop(tmp_path):
    head = import_model(MAIN / SOLDIER / "head.mdc")[0]
    cube = big_cube(head.active_material)
    bpy.context.scene.collection.objects.link(cube)
    bpy.data.collections.remove(head.users_collection[0])
    select_only(cube)
    files = export_crate(tmp_path)
    (shader,) = md3_shaders(files[CRATE]).values()
    assert files[shader.decode().removesuffix(".tga") + ".tga"] == (MAIN / SOLDIER / "head.tga").read_bytes()


@pytest.mark.parametrize("top_down", [False, True])
def test_an_image_in_the_authors_game_folder_is_packed_and_never_replaced(tmp_path, top_down):
    game = zipped_game(tmp_path)
    own = "models/mapobjects/crate/wood.tga"
    data = sw.tga(sw.quartered(), top_down)
    big_cube(sw.principled(image=sw.loaded(game / own, data)))
    files = export_crate(tmp_path, game_dir=str(game))
    (shader,) = md3_shaders(files[CRATE]).values()
    assert files[shader.decode()][17] & 0x20 == 0
    assert files.get(own, data) == data


@pytest.mark.parametrize(("edit", "is_two_sided"), [(None, False), ("hole", True), ("inside out", True)])
def test_only_a_mesh_whose_back_can_be_seen_is_two_sided(tmp_path, edit, is_two_sided):
    cube = big_cube(new_material())
    if edit == "hole":
        cube.vertex_groups.new(name="kept").add(range(7), 1, "REPLACE")
        cube.modifiers.new("hole", "MASK").vertex_group = "kept"
    elif edit:
        cube.data.flip_normals()
    assert ("cull none" in script_of(export_crate(tmp_path))) == is_two_sided


def test_baking_keeps_good_uvs_and_replaces_those_that_overlap(tmp_path):
    material = new_material()
    feed(material, add_node(material, "TexNoise").outputs["Color"])
    uvs = big_cube(material).data.uv_layers[0].uv

    def drawn_uvs():
        drawn = judge.draw(write_files(tmp_path / "out", export_crate(tmp_path)) / CRATE)
        return {(round(u, 4), round(1 - v, 4)) for u, v in drawn.uvs.tolist()}

    assert drawn_uvs() == {tuple(uv.vector) for uv in uvs}
    for number, uv in enumerate(uvs):
        uv.vector = [(0, 0), (1, 0), (1, 1), (0, 1)][number % 4]
    assert len(drawn_uvs()) > 8


def lost_image(material, tmp_path):
    feed(material, add_node(material, "TexImage", image=sw.loaded(tmp_path / "lost.tga", sw.palette_tga())).outputs[0])
    (tmp_path / "lost.tga").unlink()
    return "lost.tga has no file"


def fresnel(material, _):
    feed(material, add_node(material, "Fresnel").outputs[0])
    return 'through the node "Fresnel"'


def glass(material, _):
    node_of(material, "BSDF_PRINCIPLED").inputs["Transmission Weight"].default_value = 1
    return "lower its Alpha"


def no_room_for_a_uv_map(material, _):
    feed(material, add_node(material, "TexNoise").outputs[0])
    while bpy.context.object.data.uv_layers.new():
        pass
    return "no room for another UV map"


@pytest.mark.parametrize("edit", [lost_image, fresnel, glass, no_room_for_a_uv_map])
def test_what_cannot_be_exported_is_named_and_still_gets_an_image(tmp_path, edit):
    cause = edit(big_cube(new_material()).active_material, tmp_path)
    files = export_crate(tmp_path)
    assert [cause in note for note in notes()] == [True]
    assert md3_shaders(files[CRATE])[b"Cube"].decode() in files


def test_a_tag_triangle_needs_no_material(tmp_path):
    big_cube().active_material = new_material("models/crate")
    mesh = bpy.data.meshes.new("tag_top")
    mesh.from_pydata([(0, 0, 0), (2, 0, 0), (0, 1, 0)], [], [(0, 1, 2)])
    bpy.context.scene.collection.objects.link(bpy.data.objects.new("tag_top", mesh))
    assert list(export_crate(tmp_path)) == [CRATE]
    bpy.ops.object.select_all(action="SELECT")
    export_model(tmp_path / "crate.md3")
    assert not any("tag_top" in note for note in notes())


def test_all_parts_in_one_model_wear_no_skin(tmp_path):
    soldier_body(MAIN)
    bpy.ops.object.select_all(action="SELECT")
    export_model(tmp_path / "statue.md3")
    assert not any("body_default.skin" in note for note in notes())


def test_two_objects_of_one_name_with_no_shader_keep_their_two_textures(tmp_path):
    game = copy_of_game(tmp_path)
    body = game / SOLDIER / "body.mds"
    data = body.read_bytes()
    body.write_bytes(re.sub(rb"models/players/soldier/body(\.tga)?\0", lambda name: bytes(len(name[0])), data))
    assert body.read_bytes() != data
    legs = soldier_body(game)[0]
    twin = legs.copy()
    twin.data = legs.data.copy()
    legs.users_collection[0].objects.link(twin)
    legs.active_material = legs.active_material.copy()
    legs.active_material.wolfmodel_look.surface = 1
    node_of(legs.active_material, "TEX_IMAGE").image = bpy.data.images.load(str(game / SOLDIER / "head.tga"))
    sw.export_mod(tmp_path / "_twins.pk3", include="ALL")
    skin = unzipped(tmp_path / "_twins.pk3")[f"{SOLDIER}/body_default.skin"]
    assert re.search(rb"l_legs,\S*/head", skin) and re.search(rb"l_legs-2,\S*/body", skin)


def test_a_character_is_baked_with_new_uvs_while_it_is_being_painted(tmp_path):
    game = zipped_game(tmp_path)
    legs = soldier_body(game)[0]
    for item in meshes_of(legs.users_collection[0]):
        item.active_material = legs.active_material
    material = legs.active_material
    colours = {"Color1": (0, 1, 0, 1), "Color2": (0, 0.8, 0, 1)}
    feed(material, add_node(material, "TexChecker", colours).outputs[0])
    select_only(legs)
    bpy.ops.object.mode_set(mode="TEXTURE_PAINT")
    sw.export_mod(tmp_path / "_green.pk3")
    assert (notes(), legs.mode) == ([], "TEXTURE_PAINT")
    mods = [*game.glob("*.pk3"), tmp_path / "_green.pk3"]
    played = judge.play("rtcw", tmp_path / "run", f"{judge.FRONT_VIEW}; shot", mods, model="soldier")
    assert share_of_green(played.pictures[0]) > 0.5


def test_instances_and_text_are_baked(tmp_path):
    material = new_material()
    feed(material, add_node(material, "TexNoise").outputs["Color"])
    bpy.ops.object.text_add(radius=30)
    bpy.context.object.data.materials.append(material)
    carrier = big_cube(material)
    carrier.instance_type = "VERTS"
    child = add("cone", radius1=0.2, depth=0.3)
    child.active_material, child.parent = material, carrier
    files = export_crate(tmp_path)
    assert notes() == []
    assert len([path for path in files if path.endswith(".tga")]) == 3
