"""Images as arrays: rows from the bottom, each pixel red, green, blue and straight alpha, in the game's sRGB."""

from collections.abc import Iterator
from contextlib import contextmanager

import bpy
import numpy as np

from ..ffi.arguments import Floats
from ..ffi.images import nearest_side, tga_bytes

_LINEAR_SPACES = {"Linear Rec.709", "scene_linear"}
_PLAIN_SIDE = 8


def to_srgb(linear: Floats) -> Floats:
    linear = np.clip(np.nan_to_num(linear), 0, 1)
    return np.where(linear <= 0.0031308, linear * 12.92, 1.055 * linear ** (1 / 2.4) - 0.055).astype(np.float32)


def to_linear(srgb: Floats) -> Floats:
    return np.where(srgb <= 0.04045, srgb / 12.92, ((srgb + 0.055) / 1.055) ** 2.4).astype(np.float32)


def is_srgb(image: bpy.types.Image) -> bool:
    return bool(image.colorspace_settings.name == "sRGB")


def can_read(image: bpy.types.Image) -> bool:
    """False for an image whose colours only a renderer can work out, so that it must be baked."""
    space = image.colorspace_settings
    is_known_space = image.is_float or is_srgb(image) or space.is_data or space.name in _LINEAR_SPACES
    return image.source in {"FILE", "GENERATED"} and is_known_space and (image.is_float or image.alpha_mode != "PREMUL")


def stored_pixels(image: bpy.types.Image) -> Floats:
    """Returns the values as Blender holds them, with four to a pixel."""
    width, height = image.size
    flat = np.empty(len(image.pixels), np.float32)
    image.pixels.foreach_get(flat)
    values = flat.reshape(height, width, -1)
    if values.shape[2] == 4:
        return values
    pixels = np.ones((height, width, 4), np.float32)
    pixels[..., :3] = values
    return pixels


def read_pixels(image: bpy.types.Image) -> Floats:
    """Blender holds a float image as linear and premultiplied, and a byte image as its file has it."""
    pixels = stored_pixels(image)
    colour, alpha = pixels[..., :3], pixels[..., 3:]
    is_data = image.colorspace_settings.is_data
    if image.is_float and image.alpha_mode in {"STRAIGHT", "PREMUL"} and not is_data:
        np.divide(colour, alpha, out=colour, where=alpha > 0)
    if image.is_float or not is_srgb(image):
        colour[:] = to_srgb(colour)
    if image.alpha_mode == "NONE":
        alpha[:] = 1
    return pixels


def white_pixels() -> Floats:
    return np.ones((_PLAIN_SIDE, _PLAIN_SIDE, 4), np.float32)


@contextmanager
def scratch_image(pixels: Floats) -> Iterator[bpy.types.Image]:
    """Gives an image that holds exactly these values, and removes it afterwards."""
    height, width, _ = pixels.shape
    image = bpy.data.images.new("wolfmodel export", width, height, alpha=True, float_buffer=True, is_data=True)
    try:
        image.pixels.foreach_set(np.ascontiguousarray(pixels, np.float32).ravel())
        yield image
    finally:
        bpy.data.images.remove(image)


def resized(pixels: Floats, width: int, height: int) -> Floats:
    if pixels.shape[:2] == (height, width):
        return pixels
    with scratch_image(pixels) as image:
        image.scale(width, height)
        return stored_pixels(image)


def as_tga(pixels: Floats, engine: str) -> bytes:
    height, width = (nearest_side(side, engine) for side in pixels.shape[:2])
    return tga_bytes(width, height, resized(pixels, width, height))
