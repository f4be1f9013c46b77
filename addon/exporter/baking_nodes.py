"""What a material's colour depends on, and copies of it that give off one of its channels as light."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, field
from typing import Any

import bpy

from ..scene.material_reading import BLACK, Placement, read_image, surface_input
from ..scene.sockets import Socket, constant_of, input_of, source_of
from .unsaved_paint import differs_from_file, painted_copy

# A channel is "lit", "glow" or "clear", as in baking.Baked, or "share": how much is not a Transparent node.
Channel = str

_SHOWN_INPUTS = {"Base Color", "Color", "Alpha", "Emission Color", "Emission Strength", "Strength"}
_COMBINERS = {"MIX_SHADER", "ADD_SHADER"}
_CLEAR_SHADERS = {"BSDF_TRANSPARENT", "HOLDOUT"}
# These nodes work only on their inputs.
_PURE = {"MIX", "MIX_RGB", "MATH", "VECT_MATH", "VALTORGB", "RGBTOBW", "INVERT", "HUE_SAT", "BRIGHTCONTRAST", "GAMMA"}
_PURE |= {"CURVE_RGB", "CURVE_FLOAT", "CURVE_VEC", "MAP_RANGE", "CLAMP", "MAPPING", "RGB", "VALUE", "BLACKBODY"}
_PURE |= {"SEPARATE_COLOR", "COMBINE_COLOR", "SEPXYZ", "COMBXYZ"}
# What these nodes and outputs give changes with the view, the light or other objects.
_CHANGING_NODES = {"FRESNEL", "LAYER_WEIGHT", "CAMERA", "LIGHT_PATH", "SHADERTORGB", "OBJECT_INFO", "PARTICLE_INFO"}
_CHANGING_NODES |= {"TEX_ENVIRONMENT"}
_CHANGING_OUTPUTS = {"Camera", "Window", "Reflection", "Incoming", "Backfacing"}


@dataclass
class Dependencies:
    images: list[bpy.types.Image] = field(default_factory=list)
    channels: set[Channel] = field(default_factory=set)  # Only these, and "lit", need to be baked.
    uv_maps: set[str] = field(default_factory=set)
    needs_mesh: bool = False  # The colour depends on more than the UVs.
    repeats: bool = True  # The colour is the same in every UV square.
    changing: list[str] = field(default_factory=list)  # The names of the nodes that no image can stand for.


def _inputs_that_show(node: bpy.types.Node, output: bpy.types.NodeSocket) -> list[bpy.types.NodeSocket]:
    inputs = [socket for socket in node.inputs if socket.enabled and socket.is_linked]
    if output.type != "SHADER" or node.type in _COMBINERS:
        return inputs
    return [socket for socket in inputs if socket.identifier in _SHOWN_INPUTS]


def _note_image(found: Dependencies, source: Socket) -> None:
    node = source.socket.node
    texture = read_image(node, source.groups).texture
    assert texture
    found.images.append(node.image)
    found.needs_mesh |= node.projection != "FLAT" or node.image.source == "TILED"
    found.repeats &= node.extension == "REPEAT" and texture.placement != Placement.OTHER
    if node.image.source in {"MOVIE", "SEQUENCE"}:
        found.changing.append(node.label or node.name)


def _note(found: Dependencies, source: Socket, reader: bpy.types.Node) -> None:
    """`reader` is the node that the output leads to."""
    output, node = source.socket, source.socket.node
    is_uv = node.type == "UVMAP" or (node.type == "TEX_COORD" and output.identifier == "UV")
    if node.type in _CHANGING_NODES or output.identifier in _CHANGING_OUTPUTS:
        found.changing.append(node.label or node.name)
    if node.type == "TEX_IMAGE":
        if node.image:
            _note_image(found, source)
    elif is_uv:
        found.uv_maps.add(getattr(node, "uv_map", ""))
        found.repeats &= reader.type in {"TEX_IMAGE", "MAPPING"}
    elif node.type.startswith("TEX_") and (vector := input_of(node, source.groups, "Vector")):
        found.needs_mesh |= not source_of(vector).socket.is_output
        found.repeats = False
    elif output.type != "SHADER":
        found.needs_mesh |= node.type not in _PURE
        found.repeats &= node.type != "MAPPING" or reader.type == "TEX_IMAGE"


def _channels_of(source: Socket, target: bpy.types.NodeSocket) -> set[Channel]:
    node = source.socket.node
    if node.type in _CLEAR_SHADERS:
        return {"clear", "share"}
    if node.type == "EMISSION" or (target.type == "SHADER" and source.socket.type != "SHADER"):
        return {"glow"}
    if node.type != "BSDF_PRINCIPLED":
        return set()
    alpha, colour, strength = (
        constant_of(input_of(node, source.groups, name)) for name in ("Alpha", "Emission Color", "Emission Strength")
    )
    is_needed = {"clear": alpha != 1, "glow": strength != 0 and colour != BLACK}
    return {channel for channel in is_needed if is_needed[channel]}


def dependencies_of(material: bpy.types.Material) -> Dependencies:
    found = Dependencies()
    waiting = list(filter(None, [surface_input(material.node_tree)]))
    seen = set(waiting)
    for start in waiting:
        source = source_of(start)
        if source.socket.is_output:
            _note(found, source, start.socket.node)
            found.channels |= _channels_of(source, start.socket)
            inputs = (Socket(each, source.groups) for each in _inputs_that_show(source.socket.node, source.socket))
            new = [each for each in inputs if each not in seen]
            seen.update(new)
            waiting += new
    return found


def _feed(tree: bpy.types.NodeTree, target: bpy.types.NodeSocket, value: Any) -> None:
    """`value` is a constant, an output, or another node's input whose link or value is copied."""
    if isinstance(value, bpy.types.NodeSocket) and not value.is_output:
        links = [link for link in value.links if link.is_valid and not link.is_muted]
        value = links[0].from_socket if links else value.default_value
    if isinstance(value, bpy.types.NodeSocket):
        tree.links.new(value, target)
    else:
        target.default_value = value


def _light_of(tree: bpy.types.NodeTree, node: bpy.types.Node, channel: Channel) -> tuple[Any, Any]:
    """Returns the colour and the strength of the light that stands for a shader node."""
    inputs = {socket.identifier: socket for socket in node.inputs}
    white = (1, 1, 1, 1)
    colour = inputs.get("Base Color") or inputs.get("Color") or white
    if channel == "share":
        return white, node.type not in _CLEAR_SHADERS
    if node.type in _CLEAR_SHADERS:
        return colour, channel == "clear"
    if node.type == "EMISSION":
        return colour, inputs["Strength"] if channel == "glow" else 0
    if node.type != "BSDF_PRINCIPLED" or channel == "lit":
        return colour, channel == "lit"
    if channel == "glow":
        return inputs["Emission Color"], inputs["Emission Strength"]
    rest = tree.nodes.new("ShaderNodeMath")
    rest.operation = "SUBTRACT"
    rest.use_clamp = True
    _feed(tree, rest.inputs[0], 1)
    _feed(tree, rest.inputs[1], inputs["Alpha"])
    return white, rest.outputs[0]


def _light_for(tree: bpy.types.NodeTree, node: bpy.types.Node, channel: Channel) -> bpy.types.NodeSocket:
    light = tree.nodes.new("ShaderNodeEmission")
    for target, value in zip(light.inputs, _light_of(tree, node, channel), strict=False):
        _feed(tree, target, value)
    return light.outputs[0]


def _turn_to_light(tree: bpy.types.NodeTree, channel: Channel, undo: ExitStack) -> None:
    """Mix Shader and Add Shader nodes stay, and mix the lights as they did the shaders."""
    for node in list(tree.nodes):
        if node.type == "GROUP" and node.node_tree:
            node.node_tree = node.node_tree.copy()
            undo.callback(bpy.data.node_groups.remove, node.node_tree)
            _turn_to_light(node.node_tree, channel, undo)
        elif node.type == "TEX_IMAGE" and node.image and differs_from_file(node.image):
            node.image = painted_copy(node.image, undo)
        elif not (node.mute or node.type in {*_COMBINERS, "REROUTE", "GROUP_INPUT"}):
            for output in (output for output in node.outputs if output.type == "SHADER"):
                for target in [link.to_socket for link in output.links if not link.is_muted]:
                    tree.links.new(_light_for(tree, node, channel), target)


def _make_colours_shaders(tree: bpy.types.NodeTree) -> None:
    """Blender draws a colour that is linked in place of a shader as light."""
    for link in list(tree.links):
        if link.to_socket.type == "SHADER" and link.from_socket.type != "SHADER" and not link.is_muted:
            light = tree.nodes.new("ShaderNodeEmission")
            tree.links.new(link.from_socket, light.inputs[0])
            tree.links.new(light.outputs[0], link.to_socket)


@contextmanager
def showing_channel(material: bpy.types.Material, channel: Channel, target: bpy.types.Image) -> Iterator[Any]:
    """Gives a copy of the material that Cycles will bake into `target`."""
    with ExitStack() as undo:
        copy = material.copy()
        undo.callback(bpy.data.materials.remove, copy)
        tree = copy.node_tree
        shown = tree.get_output_node("EEVEE")
        for node in [node for node in tree.nodes if node.type == "OUTPUT_MATERIAL" and node != shown]:
            tree.nodes.remove(node)
        shown.target = "ALL"
        for link in [link for socket in shown.inputs[1:] for link in socket.links]:
            tree.links.remove(link)
        _make_colours_shaders(tree)
        _turn_to_light(tree, channel, undo)
        node = tree.nodes.new("ShaderNodeTexImage")
        node.image = target
        node.select = True
        tree.nodes.active = node
        yield copy
