"""A prop that is a board of squares, each with its own material, and the colours that a picture shows on them."""

import struct
import zipfile
import zlib

import bpy
import numpy as np

from support import judge
from support.blender import addon
from support.materials import add_node, new_material, node_of

COLUMNS, ROWS, PITCH, SIDE = 9, 7, 10, 9
MAGENTA = (1, 0, 1, 1)
# An image of four quarters shows a turn or a flip. They are listed from the top left, by rows.
QUARTERS = np.array([(200, 40, 40), (40, 200, 40), (40, 40, 200), (128, 128, 128)])


def quartered(width=32, height=32, alphas=(255,) * 4, colours=QUARTERS):
    """Returns (rows, columns, 4) bytes, top row first."""
    small = np.column_stack([colours, alphas]).astype(np.uint8).reshape(2, 2, 4)
    return small.repeat(height // 2, axis=0).repeat(width // 2, axis=1)


def linear(srgb):
    value = np.asarray(srgb) / 255
    return np.where(value <= 0.04045, value / 12.92, ((value + 0.055) / 1.055) ** 2.4)


def tga(pixels, top_down=False):
    height, width, _ = pixels.shape
    header = struct.pack("<3B5x4H2B", 0, 0, 2, 0, 0, width, height, 32, 0x28 if top_down else 8)
    return header + (pixels if top_down else pixels[::-1])[..., [2, 1, 0, 3]].tobytes()


def palette_tga():
    header = struct.pack("<3B2HB4H2B", 0, 1, 1, 0, 4, 24, 0, 0, 32, 32, 8, 0)
    numbers = np.array([[2, 3], [0, 1]], np.uint8).repeat(16, axis=0).repeat(16, axis=1)
    return header + QUARTERS[:, ::-1].astype(np.uint8).tobytes() + numbers.tobytes()


def sixteen_bit_tga():
    red, green, blue = (np.round(quartered()[::-1, :, channel] / 255 * 31).astype("<u2") for channel in range(3))
    return struct.pack("<3B5x4H2B", 0, 0, 2, 0, 0, 32, 32, 16, 0) + (red << 10 | green << 5 | blue).tobytes()


def png(pixels):
    def chunk(kind, data):
        return struct.pack(">I", len(data)) + kind + data + struct.pack(">I", zlib.crc32(kind + data))

    header = struct.pack(">2I5B", pixels.shape[1], pixels.shape[0], 8, 6, 0, 0, 0)
    rows = zlib.compress(b"".join(b"\0" + row.tobytes() for row in pixels))
    return b"\x89PNG\r\n\x1a\n" + chunk(b"IHDR", header) + chunk(b"IDAT", rows) + chunk(b"IEND", b"")


def loaded(file, data):
    file.parent.mkdir(parents=True, exist_ok=True)
    file.write_bytes(data)
    return bpy.data.images.load(str(file))


def paint(image, values):
    """`values` go from 0 to 1, top row first."""
    image.pixels.foreach_set(np.asarray(values[::-1], np.float32).ravel())
    return image


def generated(pixels, name="Painted"):
    return paint(bpy.data.images.new(name, pixels.shape[1], pixels.shape[0], alpha=True), pixels / 255)


def principled(inputs=None, image=None, name="Paint", **settings):
    """Returns a new material. An input of "Color" or "Alpha" is linked to that output of `image`."""
    material = new_material(name)
    node_of(material, "BSDF_PRINCIPLED").inputs["Specular IOR Level"].default_value = 0
    node = add_node(material, "TexImage", image=image, **settings) if image else None
    for key, value in (inputs or {"Base Color": "Color"}).items():
        socket = node_of(material, "BSDF_PRINCIPLED").inputs[key]
        if isinstance(value, str):
            material.node_tree.links.new(node.outputs[value], socket)
        else:
            socket.default_value = value
    return material


def output(material, shader):
    material.node_tree.links.new(shader.outputs[0], node_of(material, "OUTPUT_MATERIAL").inputs["Surface"])
    return material


def square(material, place=0, name="swatch", uv_scale=1, backwards=False):
    """Adds a square that faces +X, at a place on the board that counts from the top left. No scale gives no UV map."""
    row, column = divmod(place, COLUMNS)
    y, z = (column - COLUMNS / 2) * PITCH, (ROWS / 2 - row - 1) * PITCH
    corners = [(0, 0), (1, 0), (1, 1), (0, 1)]
    order = [3, 2, 1, 0] if backwards else [0, 1, 2, 3]
    mesh = bpy.data.meshes.new(name)
    mesh.from_pydata([(0, y + u * SIDE, z + v * SIDE) for u, v in corners], [], [order])
    if uv_scale:
        mesh.uv_layers.new().uv.foreach_set("vector", np.ravel([corners[index] for index in order]) * float(uv_scale))
    if material:
        mesh.materials.append(material)
    item = bpy.data.objects.new(name, mesh)
    bpy.context.scene.collection.objects.link(item)
    return item


def add_corner_marks():
    """The first and last places are magenta, so that the board can be found in a picture."""
    mark = principled({"Base Color": (0, 0, 0, 1), "Emission Color": MAGENTA, "Emission Strength": 1}, name="Mark")
    for place in (0, COLUMNS * ROWS - 1):
        square(mark, place, "mark")


def quarters_at(picture, place, other=None):
    """Returns the colours in the middle of a square's four quarters, or at the same spots of another picture."""
    rows, columns = np.nonzero((picture[..., 1] < 10) & (picture[..., [0, 2]] > 245).all(axis=2))
    across = (columns.max() + 1 - columns.min()) / ((COLUMNS - 1) * PITCH + SIDE)
    down = (rows.max() + 1 - rows.min()) / ((ROWS - 1) * PITCH + SIDE)
    row, column = divmod(place, COLUMNS)
    spots = [(row * PITCH + SIDE * v, column * PITCH + SIDE * u) for v in (0.25, 0.75) for u in (0.25, 0.75)]
    shown = picture if other is None else other
    return np.array([shown[int(rows.min() + y * down), int(columns.min() + x * across)] for y, x in spots], float)


def export_mod(file, **options):
    assert bpy.ops.export_scene.wolfmodel_mod(filepath=str(file), **options) == {"FINISHED"}
    with zipfile.ZipFile(file) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def rendered_quarters(file):
    """Returns Blender's own picture of the board under a grey sky, as (places, 4 quarters, 3) linear colours."""
    for image in bpy.data.images:
        if image.is_dirty and image.source == "FILE":
            image.pack()  # Cycles in Blender 4.2 would read the file, which lacks the paint.
    scene = bpy.context.scene
    scene.render.engine = "CYCLES"
    scene.cycles.samples = 32
    scene.cycles.use_denoising = False
    scene.render.resolution_x, scene.render.resolution_y = COLUMNS * PITCH, ROWS * PITCH
    scene.render.image_settings.file_format = "OPEN_EXR"
    scene.render.filepath = str(file)
    scene.world = bpy.data.worlds.new("Sky")
    sky = addon("compat").node_tree(scene.world)
    next(node for node in sky.nodes if node.type == "BACKGROUND").inputs[0].default_value = (0.5, 0.5, 0.5, 1)
    bpy.ops.object.camera_add(location=(50, 0, 0), rotation=(np.pi / 2, 0, np.pi / 2))
    scene.camera = bpy.context.object
    scene.camera.data.type = "ORTHO"
    scene.camera.data.ortho_scale = COLUMNS * PITCH
    bpy.ops.render.render(write_still=True)
    picture = np.array(bpy.data.images.load(str(file)).pixels).reshape(ROWS, PITCH, COLUMNS, PITCH, 4)[::-1, ::-1]
    quarters = [picture[:, v : v + 2, :, u : u + 2, :3].mean(axis=(1, 3)) for v in (2, 7) for u in (1, 6)]
    return np.stack(quarters, axis=2).reshape(-1, 4, 3)


def pictures_of_prop(game, out, mods, path):
    """Returns the room without the prop, and with it. The light is dim, so that what glows stands out."""
    commands = f"cg_drawGun 0; r_ambientScale 0.3; r_directedScale 0.3; wait 20; shot; testmodel {path}; wait 10; shot"
    played = judge.play(game, out, commands, mods, **({"model": "soldier"} if game == "rtcw" else {}))
    assert not played.error
    return played.pictures
