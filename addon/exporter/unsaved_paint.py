"""Using Cycles while images have unsaved paint. In Blender 4.2 it reads their files, and may discard the paint."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager

import bpy
import numpy as np

from ..ffi.arguments import Floats
from ..scene.game_folders import is_on_disk
from ..scene.images import image_file
from ..scene.state import set_for_now


def differs_from_file(image: bpy.types.Image) -> bool:
    return bool(image.is_dirty and image.source != "GENERATED" and not image.packed_file)


def _unsaved(image: bpy.types.Image) -> RuntimeError:
    return RuntimeError(f"Cycles might lose the paint on {image.name}, which must be saved or packed first")


def _values(image: bpy.types.Image) -> Floats:
    values = np.empty(len(image.pixels), np.float32)
    image.pixels.foreach_get(values)
    return values


def painted_copy(image: bpy.types.Image, undo: ExitStack) -> bpy.types.Image:
    """Returns a copy that has no file, so that Cycles must read its pixels."""
    if image.source != "FILE":  # Python gets the pixels of only one tile or frame.
        raise _unsaved(image)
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


def show_paint(tree: bpy.types.NodeTree, undo: ExitStack) -> None:
    """Puts copies in the place of the painted images, in the tree and its groups, until `undo` is closed."""
    for node in tree.nodes:
        if node.type == "GROUP" and node.node_tree:
            show_paint(node.node_tree, undo)
        elif node.type == "TEX_IMAGE" and node.image and differs_from_file(node.image):
            set_for_now(undo, node, "image", painted_copy(node.image, undo))


def _put_back(image: bpy.types.Image, size: tuple[int, int], values: Floats) -> None:
    if image.is_dirty:
        return
    if tuple(image.size) != size:
        image.scale(*size)
    image.pixels.foreach_set(values)


@contextmanager
def keeping_paint() -> Iterator[None]:
    """With no window, Cycles frees every image that has a file, even one that it does not use."""
    at_risk = [image for image in bpy.data.images if bpy.app.background and differs_from_file(image)]
    for image in at_risk:
        if image.source != "FILE" or not is_on_disk(image_file(image)):
            raise _unsaved(image)
    with ExitStack() as undo:
        for image in at_risk:
            undo.callback(_put_back, image, tuple(image.size), _values(image))
        yield
