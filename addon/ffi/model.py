"""A model in the library's memory. Formats, engines and MDC modes go by the command's names, in any case."""

import os
from collections.abc import Sequence
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import ArrayLike

from .arguments import Floats, Indices
from .library import Handle, call, call_for_bytes, create

AnyPath = str | os.PathLike[str]


def format_of_path(path: AnyPath) -> str:
    """Gives the format that the extension names, or ""."""
    return str(call("wm_format_name", call("wm_format_of_path", os.fspath(path))))


class Engine(NamedTuple):
    name: str  # The command spells it this way. It is "" for any engine.
    label: str
    description: str


def engines() -> list[Engine]:
    """Lists the engines in the order of their numbers, which never change."""
    getters = ("wm_engine_name", "wm_engine_label", "wm_engine_description")
    return [Engine(*(call(getter, number) for getter in getters)) for number in range(call("wm_engine_count"))]


def require_frame_count(count: int) -> None:
    """Raises ModelError if no model can have this many frames."""
    call("wm_require_frame_count", min(count, 2**32 - 1))


def engine_limits(engine: str) -> tuple[int, int]:
    """Gives the most vertices and triangles that the engine draws in one surface."""
    number = call("wm_engine_named", engine)
    return call("wm_engine_max_vertices", number), call("wm_engine_max_triangles", number)


def engine_reads(engine: str, file_format: str) -> bool:
    return bool(call("wm_engine_reads", call("wm_engine_named", engine), call("wm_format_named", file_format)))


def choices(file_format: str, engine: str, mdc_mode: str) -> tuple[int, int, int]:
    return call("wm_format_named", file_format), call("wm_engine_named", engine), call("wm_mdc_mode_named", mdc_mode)


class Model(Handle):
    free_function = "wm_model_free"

    @classmethod
    def load(cls, path: AnyPath) -> Self:
        return cls(create("wm_model_load", os.fspath(path)))

    @classmethod
    def read(cls, data: bytes, label: str | None = None) -> Self:
        return cls(create("wm_model_read", data, len(data), label))

    def set_skeleton(self, mdx: "Model") -> None:
        call("wm_model_set_skeleton", self, mdx)

    def write(self) -> bytes:
        return call_for_bytes("wm_model_write", self)

    def save(self, path: AnyPath) -> None:
        call("wm_model_save", self, os.fspath(path))

    def save_with_skeleton(self, mdm_path: AnyPath, mdx_path: AnyPath) -> None:
        call("wm_model_save_with_skeleton", self, os.fspath(mdm_path), os.fspath(mdx_path))

    def convert(
        self, file_format: str, engine: str = "", mdc_mode: str = "", frames: Sequence[int] | None = None
    ) -> "Model":
        chosen = None if frames is None else np.array(frames, np.uint32)
        count = 0 if frames is None else len(frames)
        return Model(create("wm_model_convert", self, *choices(file_format, engine, mdc_mode), chosen, count))

    def level_of_detail(self, level: int) -> "Model":
        """Makes the model NAME_1, NAME_2 or NAME_3 of an MD3 or MDC."""
        return Model(create("wm_model_level_of_detail", self, level))

    def transformed(self, transform: ArrayLike) -> "Model":
        """Makes a moved, turned or scaled copy. `transform` has shape (4, 3): the origin, then three axes."""
        return Model(create("wm_model_transform", self, np.array(transform, np.float32, order="C").reshape(4, 3)))

    def set_shader(self, surface: int, shader: str) -> None:
        call("wm_surface_set_shader", self, surface, shader)

    def set_surface_name(self, surface: int, name: str) -> None:
        call("wm_surface_set_name", self, surface, name)

    def set_tag_name(self, tag: int, name: str) -> None:
        call("wm_tag_set_name", self, tag, name)

    def set_frame_name(self, frame: int, name: str) -> None:
        call("wm_frame_set_name", self, frame, name)

    @property
    def format(self) -> str:
        return str(call("wm_format_name", call("wm_model_format", self)))

    @property
    def frame_count(self) -> int:
        return int(call("wm_model_frame_count", self))

    @property
    def vertex_count(self) -> int:
        return int(call("wm_model_vertex_count", self))

    @property
    def encoding_error(self) -> float:
        return float(call("wm_model_encoding_error", self))

    @property
    def size_as_md3(self) -> int:
        return int(call("wm_model_size_as_md3", self))

    def _strings(self, getter: str, counter: str) -> list[str]:
        return [call(getter, self, index) for index in range(call(counter, self))]

    @property
    def warnings(self) -> list[str]:
        return self._strings("wm_model_warning", "wm_model_warning_count")

    @property
    def surface_names(self) -> list[str]:
        return self._strings("wm_surface_name", "wm_model_surface_count")

    @property
    def shaders(self) -> list[str]:
        return self._strings("wm_surface_shader", "wm_model_surface_count")

    @property
    def tag_names(self) -> list[str]:
        return self._strings("wm_tag_name", "wm_model_tag_count")

    @property
    def bone_names(self) -> list[str]:
        return self._strings("wm_bone_name", "wm_model_bone_count")

    @property
    def bone_parents(self) -> list[int]:
        return [call("wm_bone_parent", self, bone) for bone in range(call("wm_model_bone_count", self))]

    def triangles(self, surface: int) -> Indices:
        indices = np.empty((call("wm_surface_triangle_count", self, surface), 3), np.uint32)
        call("wm_surface_triangles", self, surface, indices, indices.size)
        return indices

    def uvs(self, surface: int) -> Floats:
        uvs = np.empty((call("wm_surface_vertex_count", self, surface), 2), np.float32)
        call("wm_surface_uvs", self, surface, uvs, uvs.size)
        return uvs

    def vertices(self, frames: range | None = None) -> tuple[Floats, Floats]:
        """Returns positions and normals, each of shape (frames, vertices, 3)."""
        frames = range(self.frame_count) if frames is None else frames
        positions, normals = np.empty((2, len(frames), call("wm_model_vertex_count", self), 3), np.float32)
        call("wm_model_vertices", self, frames.start, len(frames), positions, normals, positions.size)
        return positions, normals

    def _transforms(self, getter: str, counter: str, frames: range | None) -> Floats:
        frames = range(self.frame_count) if frames is None else frames
        transforms = np.empty((len(frames), call(counter, self), 4, 3), np.float32)
        call(getter, self, frames.start, len(frames), transforms, transforms.size)
        return transforms

    def tags(self, frames: range | None = None) -> Floats:
        """Returns an array of shape (frames, tags, 4, 3). The 4 are the origin, then three axes."""
        return self._transforms("wm_model_tags", "wm_model_tag_count", frames)

    def bones(self, frames: range | None = None) -> Floats:
        return self._transforms("wm_model_bones", "wm_model_bone_count", frames)
