"""Each kind of image and material of a mod, as both whole games draw it. One prop carries them all."""

import struct
from types import SimpleNamespace

import bpy
import numpy as np
import pytest
from support import blender, places
from support import swatches as sw
from support.game_files import write_files
from support.materials import add_node, feed, new_material, node_of, notes, texture
from support.scene import import_model
from support.swatches import QUARTERS, generated, linear, loaded, output, principled, quartered

PROP = "models/mapobjects/board/board.md3"
HOLES = (255, 0, 0, 255)
ORANGE = np.array([200, 120, 40])
BLACK = (0, 0, 0, 1)
TOLERANCE = 6  # JPEG and 16-bit files lose a few of the 255 levels.
SWATCHES = {}


def swatch(lit=0, glow=0, clear=0, **shape):
    """Lists a maker of materials, with the lit colour, the glow and the share of the background for each quarter."""

    def add(make):
        SWATCHES[make.__name__] = SimpleNamespace(make=make, lit=lit, glow=glow, clear=clear, shape=shape)

    return add


def rgba(srgb):
    return (*linear(srgb), 1)


def by_quarter(*values):
    return np.array(values)[:, None]


def float_image():
    values = np.dstack([linear(quartered()[..., :3]), np.ones((32, 32))])
    return sw.paint(bpy.data.images.new("Float", 32, 32, float_buffer=True), values)


def saved(image, file, file_format):
    image.filepath_raw = str(file)
    image.file_format = file_format
    image.save()
    bpy.data.images.remove(image)
    return bpy.data.images.load(str(file))


@swatch(255)
def white(_):
    return principled({"Base Color": (1, 1, 1, 1)})


# ---- Images ----


@swatch(QUARTERS)
def tga_outside_any_game(folder):
    return principled(image=loaded(folder / "My Picture.tga", sw.tga(quartered())))


@swatch(QUARTERS)
def packed(folder):
    image = loaded(folder / "packed.png", sw.png(quartered(16, 16)))
    image.pack()
    (folder / "packed.png").unlink()
    return principled(image=image)


@swatch(ORANGE)
def generated_and_never_painted(_):
    image = bpy.data.images.new("Blank", 16, 16)
    image.generated_color = (*ORANGE / 255, 1)
    return principled(image=image)


@swatch(QUARTERS)
def painted_and_unsaved(folder):
    image = loaded(folder / "unsaved.tga", sw.tga(quartered(colours=QUARTERS[::-1])))
    return principled(image=sw.paint(image, quartered() / 255))


@swatch(QUARTERS)
def floats(_):
    return principled(image=float_image())


@swatch(QUARTERS)
def exr(folder):
    bpy.context.scene.render.image_settings.file_format = "OPEN_EXR"
    float_image().save_render(str(folder / "deep.exr"))
    return principled(image=bpy.data.images.load(str(folder / "deep.exr")))


@swatch(QUARTERS)
def jpeg(folder):
    return principled(image=saved(generated(quartered(64, 64)), folder / "photo.jpeg", "JPEG"))


@swatch(QUARTERS)
def saved_by_blender_as_targa(folder):
    return principled(image=saved(generated(quartered()), folder / "targa.tga", "TARGA"))


@swatch(QUARTERS)
def top_down_tga(folder):
    return principled(image=loaded(folder / "top.tga", sw.tga(quartered(64, 32), top_down=True)))


@swatch(QUARTERS)
def palette_tga(folder):
    return principled(image=loaded(folder / "palette.tga", sw.palette_tga()))


@swatch(QUARTERS)
def sixteen_bit_tga(folder):
    return principled(image=loaded(folder / "sixteen.tga", sw.sixteen_bit_tga()))


@swatch(QUARTERS)
def png_named_tga(folder):
    return principled(image=loaded(folder / "disguised.tga", sw.png(quartered(64, 16))))


@swatch(QUARTERS)
def not_a_power_of_two(folder):
    return principled(image=loaded(folder / "odd.png", sw.png(quartered(100, 42))))


@swatch(QUARTERS)
def non_colour(folder):
    image = loaded(folder / "data.tga", sw.tga(quartered(colours=np.round(linear(QUARTERS) * 255))))
    image.colorspace_settings.name = "Non-Color"
    return principled(image=image)


@swatch(by_quarter(0, 136, 194, 255))
def gamma_of_a_television(folder):
    image = loaded(folder / "tv.tga", sw.tga(quartered(colours=by_quarter(0, 142, 197, 255).repeat(3, 1))))
    image.colorspace_settings.name = "Rec.1886"
    return principled(image=image)


@swatch(QUARTERS)
def loose_in_a_game_folder(folder):
    return principled(image=loaded(folder / "main/models/mine/loose.tga", sw.tga(quartered(16, 64))))


# ---- Shaders ----


@swatch(ORANGE)
def plain_colour(_):
    return principled({"Base Color": rgba(ORANGE)})


@swatch(231)
def no_material(_):
    return None


@swatch(ORANGE, uv_scale=0)
def no_uv_map(_):
    return principled({"Base Color": rgba(ORANGE)})


@swatch(QUARTERS * by_quarter(1, 0, 0, 1), clear=by_quarter(0, 1, 1, 0))
def cut_out(_):
    return principled({"Base Color": "Color", "Alpha": "Alpha"}, generated(quartered(alphas=HOLES)), "Leaves")


@swatch(QUARTERS * by_quarter(1, 0.75, 0.5, 0.25), clear=by_quarter(0, 0.25, 0.5, 0.75))
def blended(_):
    return principled({"Base Color": "Color", "Alpha": "Alpha"}, generated(quartered(alphas=(255, 191, 128, 64))))


@swatch(QUARTERS)
def alpha_that_is_not_linked(_):
    image = generated(quartered(alphas=HOLES))
    image.alpha_mode = "CHANNEL_PACKED"
    return principled(image=image)


@swatch(QUARTERS * 0.4, clear=0.6)
def constant_alpha(_):
    return principled({"Base Color": "Color", "Alpha": 0.4}, generated(quartered()))


@swatch(QUARTERS * by_quarter(1, 0, 0, 1), clear=by_quarter(0, 1, 1, 0))
def separate_alpha_image(_):
    material = principled(image=generated(quartered()))
    feed(material, texture(material, generated(quartered(64, 64, colours=by_quarter(*HOLES).repeat(3, 1)))), "Alpha")
    return material


@swatch(clear=1)
def invisible(_):
    return principled({"Alpha": 0})


def added(material, colour):
    light = add_node(material, "Emission", {"Color": colour}).outputs[0]
    clear = add_node(material, "BsdfTransparent").outputs[0]
    return output(material, add_node(material, "AddShader", {0: clear, 1: light}))


@swatch(glow=QUARTERS // 2, clear=1)
def additive(_):
    material = new_material()
    return added(material, texture(material, generated(quartered(colours=QUARTERS // 2))))


@swatch(clear=QUARTERS / 255)
def coloured_glass(_):
    material = new_material()
    return output(material, add_node(material, "BsdfTransparent", {"Color": texture(material, generated(quartered()))}))


@swatch(glow=QUARTERS)
def emissive(_):
    return principled({"Base Color": BLACK, "Emission Color": "Color", "Emission Strength": 1}, generated(quartered()))


@swatch(QUARTERS // 2 * by_quarter(1, 0, 0, 1), glow=np.outer([1, 0, 0, 1], [0, 0, 100]), clear=by_quarter(0, 1, 1, 0))
def lit_cut_out_with_a_glow(_):
    inputs = {"Base Color": "Color", "Alpha": "Alpha", "Emission Color": rgba([0, 0, 100]), "Emission Strength": 1}
    return principled(inputs, generated(quartered(alphas=HOLES, colours=QUARTERS // 2)))


@swatch(glow=ORANGE, backwards=True)
def back_of_a_face(_):
    return principled({"Base Color": BLACK, "Emission Color": rgba(ORANGE), "Emission Strength": 1})


@swatch(clear=1, backwards=True)
def culled_back_of_a_face(_):
    material = principled({"Base Color": rgba(ORANGE)})
    material.use_backface_culling = True
    return material


@swatch(QUARTERS[1], uv_scale=3)
def clamped(_):
    return principled(image=generated(quartered()), extension="EXTEND")


@swatch(QUARTERS[::-1], uv_scale=3)
def repeated(_):
    return principled(image=generated(quartered()))


# ---- Baked ----


@swatch(np.array([(40, 40, 200), ORANGE, ORANGE, (40, 40, 200)]))
def checker_on_the_uvs(_):
    material = new_material()
    uv = add_node(material, "TexCoord").outputs["UV"]
    inputs = {"Vector": uv, "Scale": 2, "Color1": rgba([40, 40, 200]), "Color2": rgba(ORANGE)}
    feed(material, add_node(material, "TexChecker", inputs).outputs[0])
    feed(material, add_node(material, "TexNoise").outputs[0], "Roughness")
    return material


def left_and_right(material):
    across = add_node(material, "SeparateXYZ", {0: add_node(material, "TexCoord").outputs["Generated"]}).outputs["Y"]
    return add_node(material, "Math", {0: across, 1: 0.5}, operation="GREATER_THAN").outputs[0]


@swatch(by_quarter(0, 255, 0, 255), uv_scale=0)
def procedural_without_uvs(_):
    material = new_material()
    feed(material, left_and_right(material))
    return material


@swatch(QUARTERS * [1, 1, 0])
def tinted_in_a_group(_):
    group = bpy.data.node_groups.new("Tint", "ShaderNodeTree")
    group.interface.new_socket("Shader", in_out="OUTPUT", socket_type="NodeSocketShader")
    inputs = {0: 1, 1: texture(group, generated(quartered())), 2: (1, 1, 0, 1)}
    shader = add_node(group, "BsdfDiffuse", {0: add_node(group, "MixRGB", inputs, blend_type="MULTIPLY").outputs[0]})
    add_node(group, "NodeGroupOutput", {0: shader.outputs[0]})
    material = new_material()
    return output(material, add_node(material, "Group", node_tree=group))


@swatch(QUARTERS[[1, 0, 3, 2]])
def painted_file_moved_by_a_mapping_node(folder):
    image = loaded(folder / "moved.tga", sw.tga(quartered(colours=QUARTERS[::-1])))
    material = principled(image=sw.paint(image, quartered() / 255))
    inputs = {"Vector": add_node(material, "TexCoord").outputs["UV"], "Location": (0.5, 0, 0)}
    material.node_tree.links.new(
        add_node(material, "Mapping", inputs).outputs[0], node_of(material, "TEX_IMAGE").inputs[0]
    )
    return material


@swatch(ORANGE)
def colour_attribute(_):
    material = new_material()
    feed(material, add_node(material, "VertexColor", layer_name="Colour").outputs[0])
    return material


@swatch(ORANGE * by_quarter(0, 1, 0, 1), glow=by_quarter(100, 0, 100, 0))
def mixed_shaders(_):
    material = principled({"Base Color": rgba(ORANGE)})
    light = add_node(material, "Emission", {"Color": rgba([100] * 3)}).outputs[0]
    inputs = {0: left_and_right(material), 1: light, 2: node_of(material, "BSDF_PRINCIPLED").outputs[0]}
    return output(material, add_node(material, "MixShader", inputs))


@swatch(ORANGE * by_quarter(0, 1, 0, 1), clear=by_quarter(1, 0, 1, 0))
def procedural_cut_out(_):
    material = principled({"Base Color": rgba(ORANGE)})
    clear = add_node(material, "BsdfTransparent").outputs[0]
    inputs = {0: left_and_right(material), 1: clear, 2: node_of(material, "BSDF_PRINCIPLED").outputs[0]}
    return output(material, add_node(material, "MixShader", inputs))


@swatch(glow=by_quarter(0, 100, 0, 100), clear=1)
def procedural_additive(_):
    material = new_material()
    dim = add_node(material, "Math", {0: left_and_right(material), 1: float(linear(100))}, operation="MULTIPLY")
    return added(material, dim.outputs[0])


PLACES = {name: place for place, name in enumerate(SWATCHES, 1)}
REFLECTING = len(PLACES) + 1


def build_board(folder):
    blender.empty_scene()
    sw.add_corner_marks()
    for name, each in SWATCHES.items():
        mesh = sw.square(each.make(folder), PLACES[name], f"s{PLACES[name]}", **each.shape).data
        mesh.color_attributes.new("Colour", "FLOAT_COLOR", "POINT").data.foreach_set("color", rgba(ORANGE) * 4)
    mirror = principled(image=generated(quartered()), name="Mirror")
    reflection = add_node(mirror, "TexCoord").outputs["Reflection"]
    mirror.node_tree.links.new(reflection, node_of(mirror, "TEX_IMAGE").inputs[0])
    sw.square(mirror, REFLECTING, "mirror")


def state_of_the_scene():
    images = [
        (
            each.name,
            each.is_dirty,
            each.filepath,
            each.source,
            tuple(each.size),
            bool(each.packed_file),
            hash(each.pixels[:]),
        )
        for each in bpy.data.images
    ]
    trees = [material.node_tree for material in bpy.data.materials] + list(bpy.data.node_groups)
    nodes = [
        ([node.name for node in tree.nodes], len(tree.links), tree.nodes.active and tree.nodes.active.name)
        for tree in trees
    ]
    meshes = [(mesh.name, len(mesh.uv_layers)) for mesh in bpy.data.meshes]
    return images, nodes, meshes, len(bpy.data.scenes), len(bpy.data.objects), bpy.context.view_layer.objects.active


@pytest.fixture(scope="module")
def board(tmp_path_factory):
    folder = tmp_path_factory.mktemp("board")
    build_board(folder)
    before = state_of_the_scene()
    made = SimpleNamespace(folder=folder, files={}, notes={})
    for engine in ("Q3", "ET"):
        made.files[engine] = sw.export_mod(folder / f"_{engine}.pk3", name="board", engine=engine)
        made.notes[engine] = notes()
    made.states = before, state_of_the_scene()
    made.again = sw.export_mod(folder / "_again.pk3", name="board", engine="ET")
    made.rendered = sw.rendered_quarters(folder / "before.exr")
    blender.empty_scene()
    import_model(write_files(folder / "again/main", made.files["Q3"]) / PROP)
    made.imported = sw.rendered_quarters(folder / "after.exr")
    made.reflecting = (
        node_of(bpy.data.objects["mirror"].active_material, "TEX_IMAGE").inputs[0].links[0].from_socket.name
    )
    return made


@pytest.fixture(scope="module", params=["openarena", "rtcw"])
def pictures(request, board):
    """RTCW gets the mod for Enemy Territory, whose rules for images are stricter than its own."""
    game = request.param
    mods = [board.folder / "_Q3.pk3"] if game == "openarena" else [places.SAMPLES / "main", board.folder / "_ET.pk3"]
    return sw.pictures_of_prop(game, board.folder / game, mods, PROP)


@pytest.mark.parametrize("name", SWATCHES)
def test_the_game_draws_it_as_the_viewport_does(pictures, name):
    """A white square gives the strength of the light, and the empty room gives the background."""
    room, picture = pictures
    each = SWATCHES[name]
    light = sw.quarters_at(picture, PLACES["white"]) / 255
    assert 0.2 < light.mean() < 0.9
    expected = each.lit * light + each.glow + each.clear * sw.quarters_at(picture, PLACES[name], room)
    assert np.abs(sw.quarters_at(picture, PLACES[name]) - np.minimum(expected, 255)).max() <= TOLERANCE


def test_a_reflection_takes_no_notice_of_the_uvs(pictures):
    """A small flat mirror shows one spot of its image."""
    light = sw.quarters_at(pictures[1], PLACES["white"]) / 255
    shown = sw.quarters_at(pictures[1], REFLECTING)
    assert min(np.abs(shown - colour * light).max() for colour in QUARTERS) <= TOLERANCE


@pytest.mark.parametrize("name", SWATCHES)
def test_importing_the_mod_gives_the_same_look(board, name):
    """Cycles draws clear materials with noise, and a new material's highlight is not imported."""
    assert np.abs(board.imported[PLACES[name]] - board.rendered[PLACES[name]]).max() < 0.04


def test_a_reflection_is_imported_as_one(board):
    assert board.reflecting == "Reflection"


def test_the_scene_is_left_as_it_was(board):
    for before, after in zip(*board.states, strict=True):
        assert after == before


def test_the_same_scene_gives_the_same_bytes(board):
    assert board.again == board.files["ET"]


def test_there_is_nothing_to_warn_of(board):
    assert board.notes == {"Q3": [], "ET": []}


@pytest.mark.parametrize(
    ("engine", "name"), [("ET", "My Picture.tga"), ("ET", "photo.jpeg"), ("Q3", "odd.png"), ("Q3", "disguised.tga")]
)
def test_an_image_that_the_engine_can_use_keeps_its_bytes(board, engine, name):
    assert (board.folder / name).read_bytes() in board.files[engine].values()


def test_enemy_territory_gets_only_images_that_it_reads(board):
    files = board.files["ET"]
    images = {path: data for path, data in files.items() if not path.endswith((".md3", ".shader"))}
    for path, data in images.items():
        assert len(path) < 64
        assert path.encode() in files[PROP] + files["scripts/board.shader"]
        if path.endswith(".jpg"):
            assert data.startswith(b"\xff\xd8")
            continue
        has_palette, kind, width, height, bits, descriptor = struct.unpack_from("<x2B9x2H2B", data)
        assert (path[-4:], has_palette, descriptor & 0x20) == (".tga", 0, 0)
        assert (kind, bits) in {(2, 24), (2, 32), (10, 24), (10, 32)}
        assert width.bit_count() == height.bit_count() == 1
