"""A material in the terms of a game's shader, if it is simple enough to have them."""

from dataclasses import dataclass, replace
from typing import NamedTuple

import bpy

from .images import image_game_path
from .material_reading import BLACK, WHITE, Colour, Placement, Reader, Texture, nodes_in_use, read_image, surface_input
from .sockets import Groups, Socket, constant_of, input_of, source_of

NEW_GREY = (0.8, 0.8, 0.8)  # Blender draws a new material, and a mesh that has none, in this colour.
_ALPHA_TESTS = {("GREATER_THAN", 0.0): "gt0", ("LESS_THAN", 0.5): "lt128", ("GREATER_THAN", 0.5): "ge128"}


class Layer(NamedTuple):
    """An image that is multiplied by a linear colour, or that colour alone."""

    texture: Texture | None
    tint: Colour = WHITE


@dataclass(frozen=True)
class Opacity:
    """The product of a number, an image's alpha, a test of that alpha, and whether a face is seen from behind."""

    scale: float = 1
    texture: Texture | None = None
    uses_alpha: bool = False
    test: str = "none"
    is_inside: bool = False


@dataclass(frozen=True)
class Appearance:
    lit: Layer | None = None
    glow: Layer | None = None  # This needs no light.
    opacity: Opacity = Opacity()
    blend: str = ""  # This is "add" or "filter", or "" if the opacity decides.

    @property
    def layers(self) -> list[Layer]:
        return [layer for layer in (self.lit, self.glow) if layer] or [Layer(None, BLACK)]

    @property
    def textures(self) -> list[Texture]:
        return [layer.texture for layer in self.layers if layer.texture]


class _TooComplexError(Exception):
    """No shader can say what the nodes do."""


def _product(one: Opacity, other: Opacity) -> Opacity:
    has_two_images = one.texture and other.texture and one.texture != other.texture
    if has_two_images or (one.uses_alpha and other.uses_alpha) or "none" not in {one.test, other.test}:
        raise _TooComplexError
    return Opacity(
        one.scale * other.scale,
        one.texture or other.texture,
        one.uses_alpha or other.uses_alpha,
        other.test if one.test == "none" else one.test,
        one.is_inside or other.is_inside,
    )


def _opacity(start: Socket | None) -> Opacity:
    value = constant_of(start)
    if isinstance(value, int | float):
        return Opacity(min(max(value, 0), 1))
    if start is None or not source_of(start).socket.is_output:
        raise _TooComplexError
    output, groups = source_of(start)
    node = output.node
    if node.type == "TEX_IMAGE" and node.image and output.identifier == "Alpha":
        return Opacity(texture=read_image(node, groups).texture, uses_alpha=True)
    if node.type == "NEW_GEOMETRY" and output.identifier == "Backfacing":
        return Opacity(is_inside=True)
    if node.type != "MATH":
        raise _TooComplexError
    left, right = (Socket(socket, groups) for socket in node.inputs[:2])
    numbers = [number for number in (constant_of(left), constant_of(right)) if isinstance(number, int | float)]
    if node.operation == "MULTIPLY" and all(number <= 1 for number in numbers):
        return _product(_opacity(left), _opacity(right))
    test, tested = _ALPHA_TESTS.get((node.operation, constant_of(right))), _opacity(left)
    if not test or tested != Opacity(texture=tested.texture, uses_alpha=True):
        raise _TooComplexError
    return Opacity(texture=tested.texture, test=test)


def _layer(start: Socket | None, strength: object = 1) -> Layer | None:
    """Returns None for black."""
    if strength == 0:
        return None
    reading = Reader().read(start)
    if reading.colour == BLACK:
        return None
    if reading.effects or not (reading.texture or reading.colour) or not isinstance(strength, int | float):
        raise _TooComplexError
    return Layer(reading.texture, tuple(strength * channel for channel in reading.colour or WHITE))


def _principled(node: bpy.types.Node, groups: Groups) -> Appearance:
    glow = _layer(input_of(node, groups, "Emission Color"), constant_of(input_of(node, groups, "Emission Strength")))
    return Appearance(_layer(input_of(node, groups, "Base Color")), glow, _opacity(input_of(node, groups, "Alpha")))


def _emission(node: bpy.types.Node, groups: Groups) -> Appearance:
    colour, strength = input_of(node, groups, "Color"), input_of(node, groups, "Strength")
    return Appearance(glow=_layer(colour, constant_of(strength)))


def _is_clear(start: Socket) -> bool:
    output, groups = source_of(start)
    return output.node.type == "BSDF_TRANSPARENT" and constant_of(input_of(output.node, groups, "Color")) == WHITE


def _light_added(start: Socket) -> Appearance:
    """Reads what is added to the background. An imported alpha test is the strength of that light."""
    output, groups = source_of(start)
    strength = input_of(output.node, groups, "Strength")
    if output.node.type == "EMISSION" and constant_of(strength) is None:
        return Appearance(None, _layer(input_of(output.node, groups, "Color")), _opacity(strength), "add")
    added = _appearance(start)
    if added.lit or added.blend:
        raise _TooComplexError
    return replace(added, blend="add")


def _added(first: Socket, second: Socket) -> Appearance:
    if _is_clear(first) or _is_clear(second):
        return _light_added(second if _is_clear(first) else first)
    one, other = _appearance(first), _appearance(second)
    is_solid = all(each == Appearance(each.lit, each.glow) for each in (one, other))
    if not is_solid or (one.lit and other.lit) or (one.glow and other.glow):
        raise _TooComplexError
    return Appearance(one.lit or other.lit, one.glow or other.glow)


def _mixed(factor: Socket, first: Socket, second: Socket) -> Appearance:
    share = _opacity(factor)
    is_constant = share == Opacity(share.scale)
    if is_constant and share.scale in {0, 1}:
        return _appearance(second if share.scale else first)
    if _is_clear(first):
        shown = _appearance(second)
        return replace(shown, opacity=_product(shown.opacity, share))
    if _is_clear(second) and is_constant:
        shown = _appearance(first)
        return replace(shown, opacity=_product(shown.opacity, Opacity(1 - share.scale)))
    if _appearance(first) != _appearance(second):
        raise _TooComplexError
    return _appearance(first)


def _appearance(start: Socket | None) -> Appearance:
    if start is None or not source_of(start).socket.is_output:
        return Appearance()
    output, groups = source_of(start)
    node = output.node
    inputs = [Socket(socket, groups) for socket in node.inputs]
    if output.type != "SHADER":
        return Appearance(glow=_layer(start))  # Blender draws a bare colour without light.
    if node.type == "BSDF_PRINCIPLED":
        return _principled(node, groups)
    if node.type == "EMISSION":
        return _emission(node, groups)
    if node.type == "ADD_SHADER":
        return _added(*inputs)
    if node.type == "MIX_SHADER":
        return _mixed(*inputs)
    if node.type == "HOLDOUT" or _is_clear(start):
        return Appearance(opacity=Opacity(0))
    layer = _layer(input_of(node, groups, "Base Color", "Color"))
    return Appearance(glow=layer, blend="filter") if node.type == "BSDF_TRANSPARENT" else Appearance(layer)


def _fits_a_shader(appearance: Appearance) -> bool:
    """A shader lays all its images on the mesh in one way, and takes its alpha from the first."""
    ways = {texture[1:] for texture in appearance.textures}
    if len(ways) > 1 or any(texture.placement == Placement.OTHER for texture in appearance.textures):
        return False
    return appearance.opacity.texture in {None, appearance.layers[0].texture}


def appearance_of(material: bpy.types.Material | None) -> Appearance | None:
    """Returns None for a material that must be baked."""
    if material is None:
        return Appearance(Layer(None, NEW_GREY))
    tree = nodes_in_use(material)
    if tree is None:
        *colour, alpha = material.diffuse_color
        return Appearance(Layer(None, tuple(colour)), opacity=Opacity(alpha))
    try:
        appearance = _appearance(surface_input(tree))
    except _TooComplexError:
        return None
    return appearance if _fits_a_shader(appearance) else None


def appearance_text(material: bpy.types.Material) -> str:
    """Returns all that a shader says besides its first image, as text to store and compare."""
    appearance = appearance_of(material)
    if appearance is None:
        return "baked"
    opacity = appearance.opacity
    words = [appearance.blend, material.use_backface_culling, bool(appearance.lit)]
    words += [f"{opacity.scale:.3f}", opacity.uses_alpha, opacity.test, opacity.is_inside]
    words += [f"{channel:.3f}" for layer in appearance.layers for channel in layer.tint]
    words += [word for texture in appearance.textures for word in texture[1:]]
    words += [image_game_path(texture.image) for texture in appearance.textures[1:]]
    return " ".join(map(str, words))
