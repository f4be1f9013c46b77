"""Baking while images have unsaved paint. Cycles in Blender 4.2 reads their files, and may discard the paint."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager

import bpy
import numpy as np

from ..ffi.arguments import Floats
from ..scene.game_folders import is_on_disk
from ..scene.images import image_file


def differs_from_file(image: bpy.types.Image) -> bool:
    return bool(image.is_dirty and image.source != "GENERATED" and not image.packed_file)


def _values(image: bpy.types.Image) -> Floats:
    values = np.empty(len(image.pixels), np.float32)
    image.pixels.foreach_get(values)
    return values


def painted_copy(image: bpy.types.Image, undo: ExitStack) -> bpy.types.Image:
    """Returns a copy that has no file, so that Cycles must read its pixels."""
    is_data = image.colorspace_settings.is_data
    copy = bpy.data.images.new(
        "wolfmodel export", *image.size, alpha=True, float_buffer=image.is_float, is_data=is_data
    )
    undo.callback(bpy.data.images.remove, copy)
    if not image.is_float:
        copy.colorspace_settings.name = image.colorspace_settings.name
    copy.alpha_mode = image.alpha_mode
    copy.pixels.foreach_set(_values(image))
    return copy


def _put_back(image: bpy.types.Image, size: tuple[int, int], values: Floats) -> None:
    if image.is_dirty:
        return
    if tuple(image.size) != size:
        image.scale(*size)
    image.pixels.foreach_set(values)


@contextmanager
def keeping_paint() -> Iterator[None]:
    """With no window, Cycles frees every image that has a file, whether the bake uses it or not."""
    at_risk = [image for image in bpy.data.images if bpy.app.background and differs_from_file(image)]
    for image in at_risk:
        if image.source != "FILE" or not is_on_disk(image_file(image)):
            raise RuntimeError(f"baking might lose the paint on {image.name}, which must be saved or packed first")
    with ExitStack() as undo:
        for image in at_risk:
            undo.callback(_put_back, image, tuple(image.size), _values(image))
        yield
