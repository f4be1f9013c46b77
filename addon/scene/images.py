"""Where an image lies in a game, and what its file holds."""

import re
import zlib
from pathlib import Path

import bpy

from ..ffi.game import game_path_of


def image_file(image: bpy.types.Image) -> str:
    """Returns the image's path on disk, where there may be no file, or "" if it has never had one."""
    return str(bpy.path.abspath(image.filepath, library=image.library))


def is_from_archive(image: bpy.types.Image) -> bool:
    """True for an image that was packed from a .pk3. Save As may have put other folders before its game path."""
    path, game_path = (text.replace("\\", "/") for text in (image.filepath, image.wolfmodel_game_path))
    return bool(image.packed_file and game_path and path.endswith(f"/{game_path}"))


def printable(path: str) -> str:
    """Spells a byte that is not UTF-8 as the library does, so that Blender can store and show the path."""
    return path.encode("utf-8", "surrogateescape").decode("utf-8", "backslashreplace")


def image_game_path(image: bpy.types.Image) -> str:
    """Outside any game folder, this is the part of the path from models/ or textures/ on, or else ""."""
    if is_from_archive(image):
        return str(image.wolfmodel_game_path)
    path = image_file(image).replace("\\", "/")
    found = re.search(r"(?:^|.*/)((?:models|textures)/.+)", path, re.IGNORECASE)
    return printable((path and game_path_of(path)) or (found[1] if found else ""))


def image_bytes(image: bpy.types.Image) -> bytes | None:
    """Returns the image as it was last packed or saved, or None if there is no such file."""
    if image.packed_file:
        return bytes(image.packed_file.data)
    try:
        return Path(image_file(image)).read_bytes()
    except OSError:
        return None


def image_identity(image: bpy.types.Image) -> str:
    """Returns the file's name and checksum, which stay the same when the image is moved, packed or unpacked."""
    name = bpy.path.basename(image.filepath)
    return f"{printable(name)} {zlib.crc32(image_bytes(image) or b''):08x}"
