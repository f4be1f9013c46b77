"""A game's images as Blender's."""

from pathlib import PurePosixPath

import bpy

from ..ffi.game import Game
from ..ffi.library import ModelError


def _packed(path: str, data: bytes) -> bpy.types.Image:
    for image in bpy.data.images:
        if image.wolfmodel_game_path == path and image.packed_file and image.packed_file.data == data:
            return image
    image = bpy.data.images.new(PurePosixPath(path).name, 1, 1)
    image.filepath_raw = f"//{path}"  # where Unpack puts it
    if data:
        image.pack(data=data, data_len=len(data))
    image.source = "FILE"
    return image


def load_image(game: Game, path: str, file: str | None) -> bpy.types.Image:
    """One on disk stays there, so that a paint program's changes show; one from an archive is packed."""
    unreadable = ModelError(f"{path} is not an image that Blender can read; save it as TGA or JPEG")
    try:
        image = bpy.data.images.load(file, check_existing=True) if file else _packed(path, game.read(path))
    except RuntimeError as error:
        raise unreadable from error
    if not image.wolfmodel_game_path:
        image.wolfmodel_game_path = path
        image.alpha_mode = "CHANNEL_PACKED"  # the game keeps the colour of clear pixels
    if not image.size[0]:
        if not image.users:
            bpy.data.images.remove(image)
        raise unreadable
    return image
