"""The imported file, kept so that export can tell what was edited.

It lives on an empty text block that the model's objects point to, which survives undo, append and purge.
It is not compressed: the fastest zlib saves a seventh, and would more than double the time that importing takes.
"""

from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import PurePath

import bpy
import numpy as np

from ..ffi.arguments import Floats
from ..ffi.editing import Import
from ..ffi.library import ModelError
from ..ffi.model import Model
from .properties import DATA_VERSION

_MODEL, _SKELETON = "wolfmodel_model", "wolfmodel_skeleton"
_REST_POSE = "wolfmodel_rest_pose"


def keep_source(path: str, model: Model, skeleton: Model | None, weld: bool) -> bpy.types.Text:
    text = bpy.data.texts.new(f".{PurePath(path).name}")  # Blender's menus hide names that start with a dot.
    text.use_fake_user = False
    text.wolfmodel.version = DATA_VERSION
    text.wolfmodel.extension = PurePath(path).suffix.lower()
    text.wolfmodel.weld = weld
    text[_MODEL] = model.write()
    if skeleton:
        text[_SKELETON] = skeleton.write()
    return text


def keep_rest_pose(text: bpy.types.Text, pose: Floats) -> None:
    text[_REST_POSE] = pose.ravel().tolist()


def _rest_pose(text: bpy.types.Text) -> str | Floats:
    """Release 1.0 kept no rest pose, so the one that it gave is worked out again."""
    if _REST_POSE not in text:
        return "FIRST_FRAME"
    return np.array(text[_REST_POSE], np.float32).reshape(-1, 4, 3)


def main_source(objects: Iterable[bpy.types.Object]) -> bpy.types.Text | None:
    """Returns the source that most of the objects came from."""
    counts = Counter(item.wolfmodel.source for item in objects if item.wolfmodel.source)
    return counts.most_common(1)[0][0] if counts else None


def model_bytes(text: bpy.types.Text | None) -> bytes | None:
    return text.get(_MODEL) if text else None


def skeleton_bytes(text: bpy.types.Text | None) -> bytes | None:
    """Returns the MDX that an MDM was imported with."""
    return text.get(_SKELETON) if text else None


def _read(text: bpy.types.Text, key: str) -> Model:
    label = f"the copy of {text.name.lstrip('.')} in this .blend"
    if text.wolfmodel.version > DATA_VERSION:
        raise ModelError(f"{label} was stored by a newer wolfmodel; update the add-on")
    if not isinstance(data := text.get(key), bytes):
        raise ModelError(f"{label} is damaged; delete the text block {text.name} to export without it")
    return Model.read(data, label)


@contextmanager
def open_source(text: bpy.types.Text | None) -> Iterator[Import | None]:
    """Opens the model as it was imported."""
    if text is None:
        yield None
        return
    with ExitStack() as handles:
        model = handles.enter_context(_read(text, _MODEL))
        if _SKELETON in text:
            model.set_skeleton(handles.enter_context(_read(text, _SKELETON)))
        yield handles.enter_context(Import(model, text.wolfmodel.weld, _rest_pose(text)))
