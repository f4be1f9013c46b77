"""A skeleton as an armature."""

import bpy

from ..ffi.editing import Import
from ..ffi.library import ModelError
from ..ffi.model import Model
from .job import ImportedModel, ImportOptions


def load_skeleton(path: str, mdm: Model, options: ImportOptions) -> tuple[Model, list[str]]:
    """The MDX that poses `mdm`, and warnings."""
    if not options.mdx_path:
        raise ModelError(f"{path}: an MDM needs an MDX for its skeleton; name one in the import options")
    return Model.load(options.mdx_path), []


def build_rig(context: bpy.types.Context, source: Import, made: ImportedModel) -> None:
    """Gives `made` its armature, and binds its surfaces and tags to it."""
    made.warnings.append("the skeleton was not imported")
