"""After any edit to a material, the game shows the viewport's texture, or a warning says why not."""

import os
import random
import re
import shutil
import subprocess
import zipfile

import bpy
import numpy as np
import pytest
from support import judge
from support.characters import SOLDIER, copy_of_game, image_on, import_character, meshes_of, parts_of, unzipped
from support.game_files import write_files
from support.materials import (
    BLUE,
    GREEN,
    RED,
    add_node,
    feed,
    md3_shaders,
    new_image,
    new_material,
    node_of,
    notes,
    plain_tga,
    skin_entries,
    texture,
)
from support.places import ROOT, SAMPLES
from support.scene import add, export_model, import_model, reports, select_only
from support.stored_data import RELEASED

BACKPACK, BODY_SKIN = f"{SOLDIER}/acc/backpack.md3", f"{SOLDIER}/body_default.skin"
RED_PATH = f"{SOLDIER}/red.tga"


class Soldier:
    """The sample soldier, imported from a copy of his game."""

    def __init__(self, tmp_path, game):
        self.out, self.game = tmp_path / "_mod.pk3", game
        self.character = import_character(f"{SOLDIER}/body.mds", game_dir=str(game))
        self.legs, self.torso = self.meshes("body")[:2]
        (self.backpack,) = self.meshes("back")

    def meshes(self, role):
        return meshes_of(parts_of(self.character)[role])

    def swap(self, item, image=None):
        node_of(item.active_material, "TEX_IMAGE").image = image or new_image(self.game / RED_PATH)

    def export(self):
        select_only(self.legs)
        self.out.unlink(missing_ok=True)
        assert bpy.ops.export_scene.wolfmodel_character(filepath=str(self.out)) == {"FINISHED"}
        return unzipped(self.out)

    def changed_files(self):
        """Leaves out the images that the test itself put in the game."""
        stock = {path: (SAMPLES / "main" / path, data) for path, data in self.export().items() if path != RED_PATH}
        return {path: data for path, (file, data) in stock.items() if data != file.read_bytes()}


@pytest.fixture
def soldier(tmp_path):
    return Soldier(tmp_path, copy_of_game(tmp_path))


@pytest.fixture
def preferences(addon):
    stored = addon("scene.game_folders").preferences()
    yield stored
    stored.game_dir = stored.mod_dir = ""


def switch_skin(skin=""):
    assert bpy.ops.wolfmodel.switch_skin(skin=skin) == {"FINISHED"}


def nodes_and_links(material):
    tree = material.node_tree
    return [node.name for node in tree.nodes], [(link.from_node.name, link.to_socket.name) for link in tree.links]


def replace_image_with_noise(material):
    material.node_tree.nodes.remove(node_of(material, "TEX_IMAGE"))
    feed(material, add_node(material, "TexNoise").outputs["Color"])


def as_version_1():
    """Takes away what that version did not store."""
    for collection in bpy.data.collections:
        collection.property_unset("wolfmodel_imported_skin")
    for material in bpy.data.materials:
        for name in ("image_identity", "missing_image", "drawn_as", "appearance"):
            material.wolfmodel_look.property_unset(name)


@pytest.fixture(params=[lambda: None, as_version_1], ids=["current", "version-1"])
def age(request):
    return request.param


def test_nodes_that_replace_an_image_outlast_finding_textures_and_switching_skin(soldier, age):
    age()
    materials = [soldier.legs.active_material, soldier.backpack.active_material]
    for material in materials:
        replace_image_with_noise(material)
    before = list(map(nodes_and_links, materials))
    for skin in ("", "winter", "default"):
        switch_skin(skin)
    assert [soldier.legs.active_material, soldier.backpack.active_material] == materials
    assert list(map(nodes_and_links, materials)) == before


def test_a_changed_material_of_the_released_blend_is_left_alone(preferences):
    bpy.ops.wm.open_mainfile(filepath=str(RELEASED / "version-1.blend"))
    preferences.game_dir = str(SAMPLES / "main")
    legs = meshes_of(bpy.data.collections["rtcw"])[0]
    material = legs.active_material
    replace_image_with_noise(material)
    before = nodes_and_links(material)
    select_only(legs)
    switch_skin("default")
    assert image_on(legs).wolfmodel_game_path == f"{SOLDIER}/body.tga"
    assert bpy.data.collections["rtcw"].wolfmodel_part.skin_path == BODY_SKIN
    switch_skin("winter")
    assert (legs.active_material, nodes_and_links(material)) == (material, before)


@pytest.mark.parametrize("edit", ["nodes", "colour", "culling"])
def test_a_texture_that_was_missing_is_added_only_to_an_unchanged_material(tmp_path, capfd, addon, age, edit):
    game = copy_of_game(tmp_path)
    for name in ("helmet.tga", "net.tga", "helmet_winter.skin"):
        (game / SOLDIER / "acc" / name).unlink()
    helmet, net = import_model(game / SOLDIER / "acc/helmet.md3")
    age()
    material = helmet.active_material
    addon("compat").node_tree(material)
    if edit == "nodes":
        feed(material, add_node(material, "TexNoise").outputs["Color"])
    elif edit == "colour":
        node_of(material, "BSDF_PRINCIPLED").inputs["Base Color"].default_value = (1, 0, 0, 1)
    else:
        material.use_backface_culling = False
        material.surface_render_method = "BLENDED"
    before = nodes_and_links(material)
    shutil.copytree(SAMPLES / "main", game, dirs_exist_ok=True)
    switch_skin()
    assert image_on(net).name == "net.tga"
    assert (helmet.active_material, nodes_and_links(material)) == (material, before)
    assert "left as it is" in reports(capfd)


def test_textures_that_were_missing_in_an_older_blender_are_found(tmp_path):
    older = os.environ.get("WOLFMODEL_OLDER_BLENDER")
    if not older:
        pytest.skip("WOLFMODEL_OLDER_BLENDER does not name an older Blender")
    game = shutil.copytree(SAMPLES / "main", tmp_path / "main", ignore=shutil.ignore_patterns("*.tga"))
    script, blend = tmp_path / "save.py", tmp_path / "old.blend"
    script.write_text(
        f"import bpy\nbpy.ops.import_scene.wolfmodel_character(filepath={str(game / SOLDIER / 'body.mds')!r})\n"
        f"bpy.ops.wm.save_as_mainfile(filepath={str(blend)!r})"
    )
    subprocess.run([ROOT / "tests/in-blender", script], env={**os.environ, "BLENDER": older}, check=True)
    shutil.copytree(SAMPLES / "main", game, dirs_exist_ok=True)
    bpy.ops.wm.open_mainfile(filepath=str(blend))
    switch_skin()
    assert len({image_on(item).name for item in bpy.data.objects if item.type == "MESH"}) == 5


def test_linking_a_missing_image_by_hand_keeps_its_shader_script(tmp_path):
    game = copy_of_game(tmp_path)
    model, image = (game / f"models/weapons2/rifle/rifle.{extension}" for extension in ("md3", "tga"))
    image.unlink()
    material = import_model(model)[0].active_material
    feed(material, texture(material, new_image(image)))
    assert export_model(tmp_path / "out.md3").read_bytes() == model.read_bytes()
    assert notes() == []


@pytest.mark.parametrize("is_exported", [False, True])
def test_a_typed_skin_file_is_kept(soldier, age, is_exported):
    age()
    stored = parts_of(soldier.character)["body"].wolfmodel_part
    stored.skin_path = f"{SOLDIER}/body_mine.skin"
    if is_exported:
        soldier.swap(soldier.legs)
        write_files(soldier.game, soldier.export())
    for skin in ("", "winter", "default"):
        switch_skin(skin)
        assert stored.skin_path == f"{SOLDIER}/body_mine.skin"
    assert soldier.export()[BODY_SKIN] == (SAMPLES / "main" / BODY_SKIN).read_bytes()


def test_swapping_the_image_of_a_part_with_no_skin_changes_its_model(soldier):
    soldier.swap(soldier.backpack)
    ((path, data),) = soldier.changed_files().items()
    assert (path, list(md3_shaders(data).values())) == (BACKPACK, [RED_PATH.encode()])
    assert notes() == []


def test_a_material_from_another_part_stays_on_and_is_exported(soldier):
    switch_skin("winter")
    material = soldier.backpack.active_material = soldier.legs.active_material
    for skin in ("winter", "default"):
        switch_skin(skin)
        assert soldier.backpack.active_material == material
        assert list(md3_shaders(soldier.export()[BACKPACK]).values()) == [f"{SOLDIER}/body_winter.tga".encode()]


def test_a_copied_material_stays_on_and_goes_into_each_skin(soldier):
    soldier.legs.active_material = soldier.legs.active_material.copy()
    soldier.swap(soldier.legs)
    switch_skin("winter")
    ((path, text),) = soldier.changed_files().items()
    assert text == (soldier.game / path).read_bytes().replace(b"body_winter.tga", b"red.tga", 1)


def test_a_second_texture_on_some_faces_becomes_a_surface(soldier):
    for item in (soldier.legs, soldier.backpack):
        item.data.materials.append(item.active_material.copy())
        item.active_material_index = item.data.polygons[0].material_index = 1
        soldier.swap(item)
    files = soldier.export()
    entries = skin_entries(files[BODY_SKIN])
    assert (entries[b"l_legs"], entries[b"l_legs-2"]) == (f"{SOLDIER}/body.tga".encode(), RED_PATH.encode())
    assert list(md3_shaders(files[BACKPACK]).values()) == [f"{SOLDIER}/acc/backpack.tga".encode(), RED_PATH.encode()]


def test_an_edit_that_was_exported_into_the_game_outlasts_finding_textures(soldier):
    items = (soldier.legs, soldier.backpack)
    for item in items:
        soldier.swap(item)
    materials, files = [item.active_material for item in items], soldier.export()
    write_files(soldier.game, files)
    switch_skin()
    assert [item.active_material for item in items] == materials
    assert soldier.export() == files


def test_a_material_set_by_geometry_nodes_goes_into_the_skin(soldier):
    material = soldier.legs.active_material.copy()
    node_of(material, "TEX_IMAGE").image = new_image(soldier.game / RED_PATH)
    tree = bpy.data.node_groups.new("paint", "GeometryNodeTree")
    for side in ("INPUT", "OUTPUT"):
        tree.interface.new_socket("Geometry", in_out=side, socket_type="NodeSocketGeometry")
    setter = tree.nodes.new("GeometryNodeSetMaterial")
    setter.inputs["Material"].default_value = material
    tree.links.new(add_node(tree, "NodeGroupInput").outputs[0], setter.inputs[0])
    add_node(tree, "NodeGroupOutput", {0: setter.outputs[0]})
    head = soldier.meshes("head")[0]
    head.modifiers.new("paint", "NODES").node_group = tree
    assert skin_entries(soldier.export()[f"{SOLDIER}/head_default.skin"])[b"h_head"] == RED_PATH.encode()


def test_clearing_a_typed_shader_goes_back_to_the_image(soldier):
    for typed in ("models/other", ""):
        soldier.backpack.active_material.wolfmodel.shader = typed
    assert (soldier.changed_files(), notes()) == ({}, [])


def test_a_copy_with_another_texture_gets_a_name_of_its_own(soldier):
    twin = soldier.legs.copy()
    twin.data = twin.data.copy()
    soldier.legs.users_collection[0].objects.link(twin)
    twin.active_material = twin.active_material.copy()
    soldier.swap(twin)
    skin = soldier.changed_files()[f"{SOLDIER}/body_default.skin"]
    assert b"l_legs-2," in skin and b"l_legs,models/players/soldier/body" in skin
    assert notes() == []


def test_packing_and_unpacking_images_changes_nothing(soldier, tmp_path):
    bpy.ops.wm.save_as_mainfile(filepath=str(tmp_path / "soldier.blend"))
    for step in (bpy.ops.file.pack_all, lambda: bpy.ops.file.unpack_all(method="WRITE_LOCAL")):
        step()
        assert (soldier.changed_files(), notes()) == ({}, [])


def test_exporting_only_the_model_says_that_the_skin_decides(soldier, tmp_path):
    soldier.swap(soldier.meshes("head")[0])
    head = parts_of(soldier.character)["head"]
    export_model(tmp_path / "head.md3", collection=head.name)
    (note,) = notes()
    assert "from head_default.skin" in note
    head.wolfmodel_part.skin_path = ""
    shaders = md3_shaders(export_model(tmp_path / "head.md3", collection=head.name).read_bytes())
    assert (set(shaders.values()), notes()) == ({RED_PATH.encode()}, [])


def packed(soldier):
    image = bpy.data.images.new("paint", 8, 8)
    image.pixels[0] = 1
    image.pack()
    soldier.swap(soldier.backpack, image)
    return "is packed into the .blend"


def never_saved(soldier):
    soldier.swap(soldier.backpack, bpy.data.images.new("paint", 8, 8))
    return "has no file on disk"


def on_the_desktop(soldier):
    soldier.swap(soldier.backpack, new_image(soldier.out.parent / "desktop/red.tga"))
    return "lies outside any game folder"


def stock_name_in_another_folder(soldier):
    soldier.swap(soldier.backpack, new_image(soldier.out.parent / "work" / SOLDIER / "acc/backpack.tga"))
    return "the game has another picture"


def name_of_a_shader_script(soldier):
    soldier.swap(soldier.backpack, new_image(soldier.game / "models/weapons2/rifle/wood_and_steel.tga"))
    return "the game draws models/weapons2/rifle/rifle.tga"


def format_that_no_game_reads(soldier):
    soldier.swap(soldier.backpack, new_image(soldier.game / SOLDIER / "red.tif"))
    return "cannot read the format"


def stored_from_the_top(soldier):
    soldier.swap(soldier.backpack, new_image(soldier.game / RED_PATH, top_down=True))
    return "upside down"


def typed_shader_with_another_image(soldier):
    soldier.backpack.active_material.wolfmodel.shader = f"{SOLDIER}/head"
    return f"the game draws {SOLDIER}/head.tga"


def procedural(soldier):
    replace_image_with_noise(soldier.backpack.active_material)
    return "shows no image"


def made_see_through(soldier):
    node_of(soldier.backpack.active_material, "BSDF_PRINCIPLED").inputs["Alpha"].default_value = 0.5
    return "is see-through"


@pytest.mark.parametrize(
    "edit",
    [
        packed,
        never_saved,
        on_the_desktop,
        stock_name_in_another_folder,
        name_of_a_shader_script,
        format_that_no_game_reads,
        stored_from_the_top,
        typed_shader_with_another_image,
        procedural,
        made_see_through,
    ],
)
def test_an_edit_that_a_model_alone_cannot_show_gets_its_real_cause(soldier, tmp_path, edit):
    cause = edit(soldier)
    export_model(tmp_path / "backpack.md3", collection=parts_of(soldier.character)["back"].name)
    (note,) = notes()
    assert cause in note
    soldier.export()
    is_chosen = edit is typed_shader_with_another_image  # A mod mends all the rest.
    assert [cause in each for each in notes()] == [True] * is_chosen


def test_an_edit_to_a_part_with_a_blank_skin_file_is_named(soldier):
    parts_of(soldier.character)["body"].wolfmodel_part.skin_path = ""
    soldier.swap(soldier.legs)
    soldier.export()
    assert any("blank Skin File" in note and "l_legs" in note for note in notes())


@pytest.mark.parametrize(("pack", "cause"), [(True, "is packed"), (False, "outside any game folder")])
def test_a_new_props_image_gets_its_real_cause_and_the_remedy_works(tmp_path, pack, cause):
    material = add().active_material = new_material()
    image = new_image(tmp_path / "desktop/crate.tga")
    feed(material, texture(material, image))
    if pack:
        image.pack()
    export_model(tmp_path / "crate.md3")
    (note,) = notes()
    assert cause in note
    (tmp_path / "main/models").mkdir(parents=True)
    with bpy.context.temp_override(edit_image=image):
        bpy.ops.image.save_as(filepath=str(tmp_path / "main/models/crate.jpg"))
    assert md3_shaders(export_model(tmp_path / "crate.md3").read_bytes()) == {b"Cube": b"models/crate.jpg"}
    assert notes() == []


def random_edit(soldier, chance, images):
    meshes = [item for role in parts_of(soldier.character) for item in soldier.meshes(role)]
    item, other = chance.sample(meshes, 2)
    edit = chance.choice(["swap", "swap", "copy", "borrow", "new", "rename", "switch", "switch", "install"])
    if edit == "swap":
        soldier.swap(item, chance.choice(images))
    elif edit == "copy":
        item.active_material = item.active_material.copy()
    elif edit == "borrow":
        item.active_material = other.active_material
    elif edit == "new":
        item.active_material = new_material()
        feed(item.active_material, texture(item.active_material, chance.choice(images)))
    elif edit == "rename":
        item.active_material.name = "Cloth"
    elif edit == "switch":
        switch_skin(chance.choice(["", "default", "winter"]))
    else:
        write_files(soldier.game, soldier.export())
    return f"{edit} {item.name}"


@pytest.mark.parametrize("seed", range(int(os.environ.get("WOLFMODEL_SEEDS", "6"))))
def test_after_random_edits_the_files_name_the_images_that_are_shown(soldier, seed):
    chance = random.Random(seed)
    images = [new_image(soldier.game / SOLDIER / f"{name}.tga") for name in "ab"]
    images.append(bpy.data.images.load(str(soldier.game / SOLDIER / "body_winter.tga")))
    edits = [random_edit(soldier, chance, images) for _ in range(12)]
    files = soldier.export()
    scripts = "".join(data.decode() for path, data in files.items() if path.endswith(".shader"))
    for part in parts_of(soldier.character).values():
        stored = part.wolfmodel_part
        shaders = skin_entries(files[stored.skin_path]) if stored.skin_path else md3_shaders(files[stored.path])
        for item in meshes_of(part):
            named = shaders[item.wolfmodel.file_name.encode()].decode()
            script = re.search(rf'(?m)^"?{named}"?\s*{{[^}}]*?map "?([^\s"]+)', scripts)
            drawn = (soldier.game / (script[1] if script else named)).with_suffix(".tga")
            assert str(drawn) == image_on(item).filepath, edits


LATIN_IMAGE = f"{SOLDIER}/gr\xfcn.tga".encode("latin-1")
LATIN_SKIN = f"{SOLDIER}/body_gr\xfcn.skin".encode("latin-1")


def game_with_latin_names(tmp_path, is_archive):
    game = copy_of_game(tmp_path)
    skin = (game / BODY_SKIN).read_bytes().replace(f"{SOLDIER}/body.tga".encode(), b'"%s"' % LATIN_IMAGE)
    files = {LATIN_IMAGE: plain_tga(GREEN), LATIN_SKIN: skin}
    if not is_archive:
        return write_files(game, {os.fsdecode(path): data for path, data in files.items()}), skin
    # Python writes such names only as UTF-8, so they are put in afterwards.
    with zipfile.ZipFile(game / "pak0.pk3", "w", zipfile.ZIP_DEFLATED) as archive:
        for path, data in files.items():
            archive.writestr(path.replace(b"\xfc", b"U").decode(), data)
    (game / "pak0.pk3").write_bytes((game / "pak0.pk3").read_bytes().replace(b"grUn", b"gr\xfcn"))
    return game, skin


@pytest.mark.parametrize("is_archive", [False, True], ids=["loose", "archive"])
def test_latin_1_names_are_listed_shown_and_written_as_their_bytes(tmp_path, is_archive):
    game, skin = game_with_latin_names(tmp_path, is_archive)
    soldier = Soldier(tmp_path, game)
    assert "gr\\xfcn" in soldier.character.wolfmodel_figure.skins
    switch_skin("gr\\xfcn")
    image = image_on(soldier.legs)
    assert (image.pixels[:3], bool(image.packed_file)) == ((0, 1, 0), is_archive)
    soldier.swap(soldier.backpack, image)
    soldier.swap(soldier.meshes("head")[0], image)
    files = {name.encode("cp437"): data for name, data in soldier.export().items()}
    assert files[LATIN_SKIN] == skin
    assert list(md3_shaders(files[BACKPACK.encode()]).values()) == [LATIN_IMAGE]
    assert b'h_head,"%s"' % LATIN_IMAGE in files[f"{SOLDIER}/head_default.skin".encode()]
    assert notes() == []


@pytest.mark.parametrize(
    ("typed", "written"),
    [("models/k\\xe4se", b"models/k\xe4se"), ("models\\players\\xaero", b"models\\players\\xaero")],
)
def test_a_typed_shader_may_spell_a_byte_but_a_backslash_path_does_not(tmp_path, typed, written):
    material = add().active_material = new_material()
    material.wolfmodel.shader = typed
    assert md3_shaders(export_model(tmp_path / "cube.md3").read_bytes()) == {b"Cube": written}


def share_of(picture, colour):
    """Returns how much of the figure has this primary colour."""
    pixels = picture[judge.silhouette(picture).mask].astype(int)
    channel = np.argmax(colour)
    return np.mean(pixels[:, channel] > 3 * np.delete(pixels, channel, axis=1).max(axis=1) + 20)


def test_rtcw_shows_the_textures_that_the_viewport_does(soldier, tmp_path):
    """The legs get a new node, the backpack has no skin, and the helmet's image has a Latin-1 name."""
    material = soldier.legs.active_material = soldier.legs.active_material.copy()
    feed(material, texture(material, new_image(soldier.game / RED_PATH)))
    soldier.swap(soldier.backpack, new_image(soldier.game / SOLDIER / "blue.tga", BLUE))
    green = new_image(soldier.game / os.fsdecode(LATIN_IMAGE), GREEN)
    soldier.swap(soldier.meshes("hat")[0], green)
    soldier.swap(soldier.meshes("head")[0], green)
    soldier.export()
    assert notes() == []
    commands = f"{judge.FRONT_VIEW}; shot; cg_thirdpersonangle 0; wait 10; shot"
    played = judge.play("rtcw", tmp_path / "played", commands, [soldier.game, soldier.out], model="soldier")
    assert not played.error
    front, back = played.pictures
    assert share_of(front, RED) > 0.25
    assert share_of(front, GREEN) > 0.05
    assert share_of(back, BLUE) > 0.05
