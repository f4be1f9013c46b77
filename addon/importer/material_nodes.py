"""What a shader looks like, as a material's nodes."""

from dataclasses import replace
from typing import Any

import bpy
import numpy as np

from ..compat import node_tree
from ..ffi.game import Material
from ..scene.material_reading import nodes_in_use

_ALPHA_TESTS = {"gt0": ("GREATER_THAN", 0.0), "lt128": ("LESS_THAN", 0.5), "ge128": ("GREATER_THAN", 0.5)}
_COLUMN = 300  # This is the width of a node and the gap after it.
_BLACK = (0, 0, 0, 1)
_LAYERS = ("Subsurface", "Coat", "Sheen")

Value = Any  # A value is an output socket or a constant.


class _Nodes:
    def __init__(self, material: bpy.types.Material, is_blank: bool = False) -> None:
        """The two nodes of a blank material are used if they are wanted, because adding and removing nodes is slow."""
        self._tree = node_tree(material)
        if not is_blank:
            self._tree.nodes.clear()
        self._spares = {node.bl_idname: node for node in self._tree.nodes}
        self._count = 0

    def remove_spares(self) -> None:
        for node in self._spares.values():
            self._tree.nodes.remove(node)

    def add(self, kind: str, inputs: dict[Any, Value] | None = None, **settings: Any) -> bpy.types.Node:
        """Adds a node to the right of the last one."""
        node = self._spares.pop(f"ShaderNode{kind}", None) or self._tree.nodes.new(f"ShaderNode{kind}")
        self._count += 1
        node.location = (_COLUMN * self._count, 0)
        for name, value in settings.items():
            if getattr(node, name) != value:  # Each change makes Blender look through every node tree.
                setattr(node, name, value)
        for name, value in (inputs or {}).items():
            if isinstance(value, bpy.types.NodeSocket):
                self._tree.links.new(value, node.inputs[name])
            elif value is not None:
                node.inputs[name].default_value = value
        if kind == "TexImage":
            self._tree.nodes.active = node  # Solid view shows the active image, and Texture Paint paints it.
        return node

    def math(self, operation: str, left: Value, right: Value) -> Value:
        return self.add("Math", {0: left, 1: right}, operation=operation).outputs[0]

    def product(self, left: Value | None, right: Value) -> Value:
        return right if left is None else self.math("MULTIPLY", left, right)


def _texture(nodes: _Nodes, look: Material, image: bpy.types.Image) -> bpy.types.Node:
    place = None
    if look.environment:
        place = nodes.add("TexCoord").outputs["Reflection"]
    elif look.upside_down:
        uv = nodes.add("TexCoord").outputs["UV"]
        place = nodes.add("Mapping", {"Vector": uv, "Location": (0, 1, 0), "Scale": (1, -1, 1)}).outputs[0]
    extension = "EXTEND" if look.clamp else "REPEAT"
    projection = "SPHERE" if look.environment else "FLAT"
    return nodes.add("TexImage", {"Vector": place}, image=image, extension=extension, projection=projection)


def _opacity(nodes: _Nodes, look: Material, alpha: Value | None) -> Value | None:
    """Returns None for a solid surface."""
    if look.blend == "invisible":
        return 0.0
    opacity = alpha if look.blend == "blend" else None
    if alpha is not None and look.alpha_test in _ALPHA_TESTS:
        operation, threshold = _ALPHA_TESTS[look.alpha_test]
        opacity = nodes.product(opacity, nodes.math(operation, alpha, threshold))
    if look.sides == "inside":
        opacity = nodes.product(opacity, nodes.add("NewGeometry").outputs["Backfacing"])
    return opacity


def _matte(nodes: _Nodes, colour: Value | None, glow: Value | None, opacity: Value | None) -> Value:
    inputs = {"Base Color": colour, "Alpha": opacity, "Roughness": 1.0, "Specular IOR Level": 0.0}
    if glow is not None:
        inputs |= {"Emission Color": glow, "Emission Strength": 1.0}
    return nodes.add("BsdfPrincipled", inputs).outputs[0]


def _surface(nodes: _Nodes, look: Material, colour: Value | None, glow: Value | None, opacity: Value | None) -> Value:
    if colour is None:
        return _matte(nodes, None, None, opacity)
    if look.blend not in {"add", "filter"}:
        return _matte(nodes, _BLACK, colour, opacity) if look.emissive else _matte(nodes, colour, glow, opacity)
    clear = nodes.add("BsdfTransparent").outputs[0]
    if look.blend == "add":
        light = nodes.add("Emission", {"Color": colour, "Strength": opacity}).outputs[0]
        return nodes.add("AddShader", {0: clear, 1: light}).outputs[0]
    tint = nodes.add("BsdfTransparent", {"Color": colour}).outputs[0]
    return nodes.add("MixShader", {0: 1.0 if opacity is None else opacity, 1: clear, 2: tint}).outputs[0]


def paint(
    material: bpy.types.Material,
    look: Material,
    image: bpy.types.Image | None,
    glow: bpy.types.Image | None = None,
    is_blank: bool = False,
) -> None:
    material.use_backface_culling = look.sides == "outside"
    material.surface_render_method = "BLENDED" if look.blend in {"blend", "add", "filter"} else "DITHERED"
    if image is None and look.script is None:
        return
    nodes = _Nodes(material, is_blank)
    glow_colour = _texture(nodes, look, glow).outputs[0] if glow else None
    colour, alpha = _texture(nodes, look, image).outputs if image else (None, None)
    nodes.add("OutputMaterial", {"Surface": _surface(nodes, look, colour, glow_colour, _opacity(nodes, look, alpha))})
    nodes.remove_spares()


def _input_state(socket: bpy.types.NodeSocket) -> Any:
    if socket.is_linked:
        return [(link.from_node.type, link.from_socket.identifier, link.is_muted) for link in socket.links]
    is_numeric = socket.type in {"VALUE", "VECTOR", "RGBA"}
    return np.round(socket.default_value, 5).tolist() if is_numeric else None


def _matters(socket: bpy.types.NodeSocket) -> bool:
    """The settings of a layer do nothing until its weight is raised, and their defaults differ between Blenders."""
    return not socket.identifier.startswith(_LAYERS) or socket.identifier.endswith("Weight") or socket.is_linked


def _state(material: bpy.types.Material) -> Any:
    """Returns all that `paint` would overwrite, apart from the layout of the nodes."""
    tree = nodes_in_use(material)
    nodes = [
        repr((node.type, node.mute, node.label, [_input_state(socket) for socket in filter(_matters, node.inputs)]))
        for node in (tree.nodes if tree else ())
        if node.type != "FRAME"
    ]
    colour = None if tree else tuple(material.diffuse_color)
    return sorted(nodes), colour, material.use_backface_culling, material.surface_render_method


def _paint_as_converted(material: bpy.types.Material) -> None:
    """Builds the nodes that Blender 5 gives a material that Blender 4 saved with none."""
    nodes = _Nodes(material)
    for shader in (nodes.add("BsdfPrincipled", {"Roughness": material.roughness}), nodes.add("BsdfDiffuse")):
        nodes.add("OutputMaterial", {"Surface": shader.outputs[0]})


def is_untouched(material: bpy.types.Material, look: Material) -> bool:
    """True if the material is new, or is as `paint` left it when the image, and perhaps the script, was missing."""
    without_script = replace(look, script=None, sides="outside", blend="opaque")
    scratch = bpy.data.materials.new("wolfmodel comparison")
    try:
        states = [_state(scratch)]
        paint(scratch, without_script, None)
        states.append(_state(scratch))
        _paint_as_converted(scratch)
        states.append(_state(scratch))
        paint(scratch, look, None)
        states.append(_state(scratch))
    finally:
        bpy.data.materials.remove(scratch)
    return _state(material) in states
