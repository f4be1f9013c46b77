"""libwolfmodel for Python. Nothing in this package imports bpy, and nothing else in the add-on imports ctypes.

The add-on knows this package as `ffi`, and pip installs it as `wolfmodel`.
"""

from .game import Game
from .library import ModelError
from .model import Model

__all__ = ["Game", "Model", "ModelError"]
