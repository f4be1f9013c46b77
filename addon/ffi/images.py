"""The engines' rules for image files."""

import numpy as np

from .arguments import Floats
from .library import call, call_for_bytes


def is_usable(data: bytes, engine: str) -> bool:
    """True if the engine shows this file as an image editor does. An `engine` of "" asks it of all of them."""
    return bool(call("wm_image_is_usable", call("wm_engine_named", engine), data, len(data)))


def nearest_side(pixels: int, engine: str) -> int:
    """Gives the nearest width or height that the engine accepts."""
    return int(call("wm_image_side", call("wm_engine_named", engine), pixels))


def tga_bytes(width: int, height: int, pixels: Floats) -> bytes:
    """`pixels` are red, green, blue and alpha from 0 to 1, as they are to be stored, with the bottom row first."""
    flat = np.ascontiguousarray(pixels, np.float32).ravel()
    return call_for_bytes("wm_image_write", width, height, flat, flat.size)
