"""A game's images as Blender's."""

import os
import posixpath
import re
from itertools import chain

import bpy

from ..ffi.game import Game
from ..ffi.library import ModelError
from ..scene.game_folders import is_on_disk


def _packed(path: str, data: bytes) -> bpy.types.Image:
    name = posixpath.basename(path)
    for image in chain(filter(None, [bpy.data.images.get(name)]), bpy.data.images):  # The likeliest comes first.
        if image.wolfmodel_game_path == path and image.packed_file and image.packed_file.data == data:
            return image
    image = bpy.data.images.new(name, 1, 1)
    image.filepath_raw = f"//{path}"  # Unpack puts it there.
    if data:
        image.pack(data=data, data_len=len(data))
    image.source = "FILE"
    return image


def _name_on_disk(file: str) -> bytes:
    """The library spells a byte that is not UTF-8 with a backslash, but on Windows that also divides folders.

    Given such a name as text, Blender frees its bytes before it reads them.
    """
    name = os.fsencode(file)
    return name if is_on_disk(file) else re.sub(rb"\\x([0-9a-f]{2})", lambda found: bytes([int(found[1], 16)]), name)


def load_image(game: Game, path: str, file: str | None) -> bpy.types.Image:
    """An image on disk stays there, so that a paint program's changes show. One from an archive is packed."""
    unreadable = ModelError(f"{path} is not an image that Blender can read; save it as TGA or JPEG")
    try:
        if file:
            image = bpy.data.images.load(_name_on_disk(file), check_existing=True)
        else:
            image = _packed(path, game.unpack(path))
    except RuntimeError as error:
        raise unreadable from error
    if not image.wolfmodel_game_path:
        image.wolfmodel_game_path = path
        image.alpha_mode = "CHANNEL_PACKED"  # The game keeps the colour of clear pixels.
    if not image.size[0]:
        if not image.users:
            bpy.data.images.remove(image)
        raise unreadable
    return image
