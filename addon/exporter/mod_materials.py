"""Turning an appearance, or what was baked, into the image files and the look that a mod needs."""

from dataclasses import replace
from pathlib import PurePosixPath

import bpy
import numpy as np

from ..ffi.arguments import Floats
from ..ffi.images import is_usable
from ..ffi.mod import Look
from ..scene.appearance import Appearance, Layer
from ..scene.images import image_bytes, image_game_path, image_identity, is_from_archive, printable
from ..scene.material_reading import WHITE, Placement, Texture
from ..stored.names import unnumbered
from .pixels import as_tga, is_srgb, read_pixels, resized, to_linear, to_srgb, white_pixels
from .textures import ModImage, ModMaterial

_SOLID = 254.5 / 255
_SOFT_SHARE = 0.01  # With more of its area half clear than this, an image is not a cut-out.


def _is_cut_out(alpha: Floats) -> bool:
    """True if the pixels that are half clear lie only along the edges between solid and clear."""
    is_soft = (alpha > 0.05) & (alpha < 0.95)
    is_inner = np.logical_and.reduce([np.roll(is_soft, step, axis) for step in (-2, 0, 2) for axis in (0, 1)])
    return bool(alpha.min() <= 0.05 and is_inner.sum() < _SOFT_SHARE * (alpha > 0.05).sum())


def _with_alpha(look: Look, alpha: Floats, material: bpy.types.Material | None) -> Look:
    """A cut-out is preferred, since the game cannot sort blended faces."""
    if alpha.min() >= _SOLID:
        return look
    is_blended = material and material.surface_render_method == "BLENDED"
    if look.alpha_test == "none" and not is_blended and _is_cut_out(alpha):
        return replace(look, alpha_test="ge128")
    return replace(look, blend="blend")


def _name_of(material: bpy.types.Material | None) -> str:
    return PurePosixPath(unnumbered(material.name)).stem if material else "grey"


def _sides(material: bpy.types.Material | None) -> str:
    return "outside" if material and material.use_backface_culling else "both"


def _was_imported(image: bpy.types.Image) -> bool:
    return bool(image.wolfmodel_game_path) and (
        is_from_archive(image) or image_game_path(image) in {"", image.wolfmodel_game_path}
    )


def _is_new(image: bpy.types.Image) -> bool:
    """True unless the image was imported, and has been neither painted nor saved over since."""
    if image.is_dirty or not _was_imported(image):
        return True
    path = image_game_path(image)
    looks = (material.wolfmodel_look for material in bpy.data.materials)
    identities = {look.image_identity for look in looks if look.image_path == path}
    return bool(identities - {"", image_identity(image)})


def _file_as_it_is(texture: Texture, engine: str) -> bytes | None:
    """Returns the image's own file, if the game shows that as the viewport does."""
    image = texture.image
    is_saved = image.source == "FILE" and not image.is_dirty and is_srgb(image)
    data = image_bytes(image) if is_saved else None
    if not data:
        return None
    if texture.placement == Placement.FLIPPED:
        # Import turns a top-down TGA over to match the game, so the game needs it as it is.
        return data if _was_imported(image) and not is_usable(data, engine) else None
    is_from_unknown_game = not engine and _was_imported(image) and image.file_format != "TARGA"
    return data if is_from_unknown_game or is_usable(data, engine) else None


def _path_of(image: bpy.types.Image) -> str:
    return image_game_path(image) or printable(bpy.path.basename(image.filepath) or image.name)


def _pixels_of(layer: Layer) -> Floats:
    pixels = read_pixels(layer.texture.image) if layer.texture else white_pixels()
    if layer.tint != WHITE:
        pixels[..., :3] = to_srgb(to_linear(pixels[..., :3]) * np.array(layer.tint, np.float32))
    return pixels[::-1] if layer.texture and layer.texture.placement == Placement.FLIPPED else pixels


def _image_of(layer: Layer, name: str, engine: str, alpha: Floats | None) -> ModImage:
    """`alpha` takes the place of the image's own."""
    texture = layer.texture
    if texture and layer.tint == WHITE and alpha is None:
        image = texture.image
        data = _file_as_it_is(texture, engine) or as_tga(_pixels_of(layer), engine)
        return ModImage(_path_of(image), data, _is_new(image))
    pixels = _pixels_of(layer)
    if alpha is not None:
        height, width = np.maximum(alpha.shape, pixels.shape[:2]).tolist()
        pixels = resized(pixels, width, height)
        pixels[..., 3] = resized(np.dstack([alpha] * 4), width, height)[..., 3]
    return ModImage(name, as_tga(pixels, engine))


def _look_of(material: bpy.types.Material | None, appearance: Appearance) -> Look:
    texture = next(iter(appearance.textures), None)
    return Look(
        alpha_test=appearance.opacity.test,
        blend=appearance.blend or "opaque",
        sides="inside" if appearance.opacity.is_inside else _sides(material),
        clamp=bool(texture and texture.extension != "REPEAT"),
        environment=bool(texture and texture.placement == Placement.REFLECTION),
        emissive=appearance.lit is None,
    )


def _tested(alpha: Floats, test: str) -> Floats:
    passes = {"gt0": alpha > 0, "lt128": alpha < 0.5, "ge128": alpha >= 0.5}
    return passes.get(test, np.ones_like(alpha)).astype(np.float32)


def _faded(layer: Layer, blend: str, scale: float) -> Layer:
    """Added light fades to black, and a filter to white."""
    if blend == "filter" and layer.texture is None:
        return Layer(None, tuple(1 - scale + scale * channel for channel in layer.tint))
    return Layer(layer.texture, tuple(scale * channel for channel in layer.tint))


def needs_baking(appearance: Appearance) -> bool:
    """True if an image would have to be faded by its own alpha, for a blend that takes no notice of alpha."""
    opacity = appearance.opacity
    is_faded_filter = appearance.blend == "filter" and appearance.textures and opacity.scale < 1
    return bool(is_faded_filter or (appearance.blend and opacity.uses_alpha))


def plain_material(material: bpy.types.Material | None, appearance: Appearance, engine: str) -> ModMaterial:
    look, opacity, layers = _look_of(material, appearance), appearance.opacity, appearance.layers
    alphas: list[Floats | None] = [None] * len(layers)
    if opacity.scale == 0:
        look = replace(look, blend="invisible")
    elif appearance.blend:
        layers = [_faded(layers[0], appearance.blend, opacity.scale)]
    elif opacity.uses_alpha or opacity.scale < 1:
        own = _pixels_of(layers[0])[..., 3]
        alpha = own if opacity.uses_alpha else np.ones_like(own)
        if opacity.scale < 1:
            alpha = alpha * opacity.scale * _tested(own, opacity.test)
            alphas[0] = alpha
            look = replace(look, alpha_test="none")
        look = _with_alpha(look, alpha, material)
        if look.blend == "blend":
            alphas[1:] = [alpha] * len(layers[1:])
    names = (_name_of(material), f"{_name_of(material)}_glow")
    images = (_image_of(layer, name, engine, alpha) for layer, name, alpha in zip(layers, names, alphas, strict=False))
    return ModMaterial(_name_of(material), look, tuple(images))


def baked_material(material: bpy.types.Material, lit: Floats, glow: Floats, clear: Floats, engine: str) -> ModMaterial:
    """The arrays are linear colours, as `baking.Baked` describes them."""
    look = Look(sides=_sides(material))
    alpha = 1 - clear.mean(axis=2)
    colours = [colour for colour in (lit, glow) if to_srgb(colour).max() > 1 / 255]
    is_unlit = not any(colour is lit for colour in colours)
    if np.ptp(clear, axis=2).max() > 0.01 and not colours:
        look = replace(look, blend="filter")
        colours = [clear]
    elif alpha.max() < 1 / 255 and is_unlit and colours:
        look = replace(look, blend="add")
    else:
        look = _with_alpha(replace(look, emissive=is_unlit), alpha, material)
    if look.blend in {"add", "filter"}:
        alpha = np.ones_like(alpha)
    names = (_name_of(material), f"{_name_of(material)}_glow")
    images = (
        ModImage(name, as_tga(np.dstack([to_srgb(colour), alpha]), engine))
        for colour, name in zip(colours or [lit], names, strict=False)
    )
    return ModMaterial(_name_of(material), look, tuple(images))
