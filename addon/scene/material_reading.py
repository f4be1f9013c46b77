"""What a material shows, found by following its links back from the output."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from enum import StrEnum
from typing import Any, NamedTuple

import bpy

from .sockets import Groups, Socket, constant_of, input_of, source_of

Colour = tuple[float, ...]

WHITE, BLACK = (1.0, 1.0, 1.0), (0.0, 0.0, 0.0)
_NEUTRAL_BLENDS = {"MULTIPLY": WHITE, "DARKEN": WHITE, "ADD": BLACK, "SUBTRACT": BLACK, "SCREEN": BLACK}
_NEUTRAL_SETTINGS: dict[str, dict[str, float]] = {
    "HUE_SAT": {"Hue": 0.5, "Saturation": 1, "Value": 1},
    "BRIGHTCONTRAST": {"Bright": 0, "Contrast": 0},
    "GAMMA": {"Gamma": 1},
}
_UNMOVED = [(0, 0, 0), (0, 0, 0), (1, 1, 1)]  # A Mapping node's location, rotation and scale.
_FLIPPED = [(0, 1, 0), (0, 0, 0), (1, -1, 1)]
_LESSER_SHARE = 0.25  # A glow, or a layer that is not simply mixed in, counts for less than the base colour.


class Placement(StrEnum):
    """How an image is laid on the mesh."""

    UV = "uv"
    FLIPPED = "flipped"
    REFLECTION = "reflection"
    OTHER = "other"


class Texture(NamedTuple):
    image: bpy.types.Image
    placement: Placement
    uv_map: str  # This is empty for the mesh's render map.
    extension: str  # This is the node's Extension, such as REPEAT.


@dataclass(frozen=True)
class Reading:
    """What a whole material shows, or one socket in it."""

    layers: tuple[tuple[Texture, float], ...] = ()  # Each texture that reaches the colour, with its share.
    colour: Colour | None = None  # This is set if the colour is the same everywhere.
    effects: tuple[str, ...] = ()  # The names of the nodes that make the colour differ from a single image.
    is_see_through: bool = False

    @property
    def texture(self) -> Texture | None:
        """The texture that has the largest share of the colour."""
        return max(self.layers, key=lambda layer: layer[1])[0] if self.layers else None

    @property
    def image(self) -> bpy.types.Image | None:
        return self.texture.image if self.texture else None


def _factor(node: bpy.types.Node, groups: Groups) -> float | None:
    value = constant_of(input_of(node, groups, "Factor_Float", "Fac", "Factor"))
    return min(max(value, 0), 1) if isinstance(value, int | float) else None


def _placement(vector: Socket | None) -> tuple[Placement, str]:
    """Returns how a vector input lays an image on the mesh, and the UV map that it names."""
    source = source_of(vector) if vector else None
    if source is None or not source.socket.is_output:
        return Placement.UV, ""
    node, groups = source.socket.node, source.groups
    if node.type == "UVMAP":
        return Placement.UV, node.uv_map
    if node.type == "TEX_COORD":
        known = {"UV": Placement.UV, "Reflection": Placement.REFLECTION}
        return known.get(source.socket.identifier, Placement.OTHER), ""
    inner = input_of(node, groups, "Vector")
    if node.type != "MAPPING" or not (inner and source_of(inner).socket.is_output):
        return Placement.OTHER, ""
    placement, uv_map = _placement(inner)
    move = [constant_of(input_of(node, groups, name)) for name in ("Location", "Rotation", "Scale")]
    if move == _UNMOVED:
        return placement, uv_map
    return Placement.FLIPPED if move == _FLIPPED and placement == Placement.UV else Placement.OTHER, uv_map


def read_image(node: bpy.types.Node, groups: Groups) -> Reading:
    placement, uv_map = _placement(input_of(node, groups, "Vector"))
    if node.projection != "FLAT" and placement != Placement.REFLECTION:
        placement = Placement.OTHER
    return Reading(layers=((Texture(node.image, placement, uv_map, node.extension), 1.0),))


def _combined(node: bpy.types.Node, parts: Iterable[tuple[Reading, float]]) -> Reading:
    """Returns what a node makes of several readings, each with its share."""
    shares: dict[Texture, float] = {}
    effects = {node.label or node.name: None}
    is_see_through = False
    for reading, share in parts:
        for texture, own_share in reading.layers:
            shares[texture] = shares.get(texture, 0) + share * own_share
        effects |= dict.fromkeys(reading.effects)
        is_see_through |= reading.is_see_through
    return Reading(tuple(shares.items()), None, tuple(effects), is_see_through)


def _has_colour(reading: Reading) -> bool:
    return bool(reading.layers or reading.effects or reading.colour)


class Reader:
    """Reads each output once, however many links lead from it."""

    def __init__(self) -> None:
        self._known: dict[Socket, Reading] = {}

    def read(self, start: Socket | None) -> Reading:
        if start is None:
            return Reading()
        if (value := constant_of(start)) is not None:
            return Reading(colour=value if isinstance(value, tuple) else (value,) * 3)
        source = source_of(start)
        if not source.socket.is_output:
            return Reading()
        if source not in self._known:
            self._known[source] = self._read_output(source.socket, source.groups)
        return self._known[source]

    def _read_output(self, output: bpy.types.NodeSocket, groups: Groups) -> Reading:
        node = output.node
        if node.type == "TEX_IMAGE" and node.image and output.identifier == "Color":
            return read_image(node, groups)
        if node.type in {"MIX_SHADER", "ADD_SHADER"}:
            return self._read_two_shaders(node, groups)
        if node.type in {"MIX", "MIX_RGB"} and output.type == "RGBA":
            return self._read_mix(node, groups)
        if node.type in {"BSDF_TRANSPARENT", "HOLDOUT"}:
            tint = self.read(input_of(node, groups, "Color"))
            return replace(tint, colour=None, is_see_through=True)
        if output.type == "SHADER":
            return self._read_shader(node, groups)
        return self._read_filter(node, groups)

    def _read_shader(self, node: bpy.types.Node, groups: Groups) -> Reading:
        reading = self.read(input_of(node, groups, "Base Color", "Color"))
        if node.type != "BSDF_PRINCIPLED":
            return reading
        glow = self.read(input_of(node, groups, "Emission Color"))
        if glow.layers and glow != reading and constant_of(input_of(node, groups, "Emission Strength")) != 0:
            is_all_glow = reading.colour == BLACK
            reading = glow if is_all_glow else _combined(node, [(reading, 1), (glow, _LESSER_SHARE)])
        return replace(reading, is_see_through=constant_of(input_of(node, groups, "Alpha")) != 1)

    def _read_two_shaders(self, node: bpy.types.Node, groups: Groups) -> Reading:
        first, second = (self.read(Socket(socket, groups)) for socket in node.inputs if socket.type == "SHADER")
        factor = _factor(node, groups)
        if factor in {0, 1}:
            return second if factor else first
        if first == second or not (_has_colour(first) and _has_colour(second)):
            coloured = first if _has_colour(first) else second
            return replace(coloured, is_see_through=first.is_see_through or second.is_see_through)
        share = 0.5 if factor is None else factor
        return _combined(node, [(first, 1 - share), (second, share)])

    def _read_mix(self, node: bpy.types.Node, groups: Groups) -> Reading:
        first = self.read(input_of(node, groups, "A_Color", "Color1"))
        second = self.read(input_of(node, groups, "B_Color", "Color2"))
        factor, neutral = _factor(node, groups), _NEUTRAL_BLENDS.get(node.blend_type)
        if factor == 0 or (neutral and second.colour == neutral):
            return first
        if factor == 1 and (node.blend_type == "MIX" or (node.blend_type == "MULTIPLY" and first.colour == WHITE)):
            return second
        if node.blend_type != "MIX":
            return _combined(node, [(first, 1), (second, _LESSER_SHARE)])
        share = 0.5 if factor is None else factor
        return first if first == second else _combined(node, [(first, 1 - share), (second, share)])

    def _read_filter(self, node: bpy.types.Node, groups: Groups) -> Reading:
        """Reads any other node, which changes the colour unless its settings are the neutral ones."""
        neutral = _NEUTRAL_SETTINGS.get(node.type, {})
        is_neutral = neutral and all(constant_of(input_of(node, groups, name)) == neutral[name] for name in neutral)
        colour = input_of(node, groups, "Color")
        if colour and (is_neutral or _factor(node, groups) == 0):
            return self.read(colour)
        inputs = (socket for socket in node.inputs if socket.enabled and socket.is_linked)
        return _combined(node, ((self.read(Socket(socket, groups)), 1) for socket in inputs))


def read_material(material: bpy.types.Material) -> Reading:
    """Reads the material as Material Preview shows it. The order and the names of its nodes do not matter."""
    tree = nodes_in_use(material)
    if tree is None:
        return Reading(colour=tuple(material.diffuse_color)[:3])
    return Reader().read(surface_input(tree))


def surface_input(tree: bpy.types.NodeTree) -> Socket | None:
    output = tree.get_output_node("EEVEE")
    return input_of(output, (), "Surface") if output else None


def nodes_in_use(material: bpy.types.Material) -> Any:
    """Returns the material's node tree, or None if Use Nodes is off, which it can be before Blender 5."""
    return material.node_tree if bpy.app.version >= (5, 0) or material.use_nodes else None


def only_image(material: bpy.types.Material) -> bpy.types.Image | None:
    """Returns the material's image if it has just one and that is linked to nothing, as Solid view still shows it."""
    nodes = [node for node in material.node_tree.nodes if node.type == "TEX_IMAGE"] if material.node_tree else []
    is_unlinked = len(nodes) == 1 and not any(output.is_linked for output in nodes[0].outputs)
    return nodes[0].image if is_unlinked else None
