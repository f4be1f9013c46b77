"""An armature and its meshes as MDS, MDM or MDX."""

from collections.abc import Collection

from ..ffi.library import ModelError
from ..ffi.model import Model
from .sampler import Sampler


def make_skeletal_model(sampler: Sampler, file_format: str, frames: Collection[int], one_frame_if_still: bool) -> Model:
    raise ModelError(f"{file_format.upper()} cannot be exported yet")
