"""Editing materials as a user would, and reading what the exported files say."""

import re
import struct

import bpy
import numpy as np

from support.blender import addon

RED, GREEN, BLUE = (255, 0, 0), (0, 255, 0), (0, 0, 255)


def plain_tga(colour, top_down=False):
    header = struct.pack("<3B5x4H2B", 0, 0, 2, 0, 0, 8, 8, 24, 0x20 if top_down else 0)
    return header + bytes(reversed(colour)) * 64


def new_image(file, colour=RED, **options):
    file.parent.mkdir(parents=True, exist_ok=True)
    file.write_bytes(plain_tga(colour, **options))
    return bpy.data.images.load(bytes(file))


def new_material(name="Paint"):
    material = bpy.data.materials.new(name)
    addon("compat").node_tree(material)
    return material


def node_of(material, kind):
    return next(node for node in material.node_tree.nodes if node.type == kind)


def add_node(owner, kind, inputs=None, **settings):
    """`owner` is a material or a node group. Each input is an output socket or a value."""
    tree = getattr(owner, "node_tree", owner)
    node = tree.nodes.new(kind if kind.startswith("Node") else f"ShaderNode{kind}")
    for name, value in settings.items():
        setattr(node, name, value)
    for name, value in (inputs or {}).items():
        if isinstance(value, bpy.types.NodeSocket):
            tree.links.new(value, node.inputs[name])
        else:
            node.inputs[name].default_value = value
    return node


def texture(owner, image):
    return add_node(owner, "TexImage", image=image).outputs["Color"]


def feed(material, output, name="Base Color"):
    return material.node_tree.links.new(output, node_of(material, "BSDF_PRINCIPLED").inputs[name])


def notes():
    return [note.text for note in bpy.context.window_manager.wolfmodel_notes]


def md3_shaders(data):
    """Returns the first shader of each surface, by the surface's name."""
    count, at = struct.unpack_from("<i", data, 84)[0], struct.unpack_from("<i", data, 100)[0]
    shaders = {}
    for _ in range(count):
        shader = at + struct.unpack_from("<i", data, at + 92)[0]
        shaders[data[at + 4 :].partition(b"\0")[0]] = data[shader:].partition(b"\0")[0]
        at += struct.unpack_from("<i", data, at + 104)[0]
    return shaders


def skin_entries(text):
    return dict(re.findall(rb'(?m)^(\S+), *"?([^"\r\n]+)', text))


def paint(image, colour):
    image.pixels.foreach_set(np.tile(np.float32([*colour, 1]), image.size[0] * image.size[1]))
