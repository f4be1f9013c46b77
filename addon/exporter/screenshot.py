"""Saving a game's screenshot in the format that the user's file name asks for."""

import shutil
from pathlib import Path

import bpy

from ..ffi.library import ModelError

_FORMATS = {
    ".png": "PNG",
    ".jpg": "JPEG",
    ".jpeg": "JPEG",
    ".tga": "TARGA_RAW",
    ".bmp": "BMP",
    ".tif": "TIFF",
    ".tiff": "TIFF",
    ".webp": "WEBP",
}


def screenshot_path(name: str) -> Path:
    """Refuses a bad name before the game is started for it."""
    path = Path(bpy.path.abspath(name))
    if path.suffix.lower() not in _FORMATS:
        raise ModelError(f"{path}: a screenshot's name must end in one of {', '.join(_FORMATS)}")
    return path


def save_screenshot(tga: Path, destination: Path) -> None:
    if not tga.is_file():
        raise ModelError(f"{destination} was not written, because the game took no screenshot")
    converted = tga.with_name(f"converted{destination.suffix}")
    image = bpy.data.images.load(str(tga))
    try:
        image.update()  # Loading the pixels sets the format, so it must come first.
        image.file_format = _FORMATS[destination.suffix.lower()]
        image.save(filepath=str(converted))
        destination.parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(converted, destination)
    except (OSError, RuntimeError) as error:
        raise ModelError(f"the screenshot cannot be written to {destination}: {error}") from error
    finally:
        bpy.data.images.remove(image)
