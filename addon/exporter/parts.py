"""Making the files of a character's parts. Export Mod and Export Clips both build on this."""

from collections.abc import Callable, Sequence
from pathlib import PurePosixPath

import bpy

from ..ffi.editing import Export
from ..ffi.library import ModelError
from ..ffi.model import Model, format_of_path
from ..scene.characters import all_parts, objects_of
from ..scene.sampling import Run
from .job import ExportJob
from .material_warnings import warn_of_materials
from .model import make_model
from .textures import Textures


class PartFiles:
    """Collects files by path, and the warnings about them. Nothing is written to disk."""

    def __init__(
        self,
        context: bpy.types.Context,
        character: bpy.types.Collection,
        engine: str,
        writes_skins: bool,
        textures: Textures | None = None,
    ) -> None:
        self.context = context
        self.character = character
        self.engine = engine
        self._writes_skins = writes_skins
        self.textures = textures
        self.cuts: dict[str, Callable[[Export], Model]] = {}  # The model at each of these paths is cut from one rig.
        self.files: dict[str, bytes] = {}
        self.warnings: list[str] = []
        self._said: set[tuple[bpy.types.Collection, str]] = set()  # Each MDX of a part would repeat its warnings.

    async def sample(self, part: bpy.types.Collection, path: str, runs: Sequence[Run] | None = None) -> Model:
        """Returns the part as a model in the format that `path` names. Without runs, it has its whole timeline."""
        others = [other for other in all_parts(self.character) if other != part]
        job = ExportJob(
            objects_of(part),
            PurePosixPath(path).suffix,
            engine=self.engine,
            runs=runs,
            model=part,
            own_timelines=True,
            idle=others,
            textures=None if format_of_path(path) == "mdx" else self.textures,  # An MDX needs no baking.
            writes_skin=self._writes_skins,
            cut=self.cuts.get(path),
        )
        try:
            model = await make_model(self.context, job)
        except ModelError as error:
            raise ModelError(f"{path}: {error}") from error
        warn_of_materials(job, model)
        self.warnings += (f"{path}: {warning}" for warning in job.warnings if (part, warning) not in self._said)
        self._said.update((part, warning) for warning in job.warnings)
        return model

    def add(self, path: str, data: bytes) -> None:
        if self.files.setdefault(path, data) != data:
            raise ModelError(f"two parts that differ would both be written to {path}; give one another game path")

    def add_model(self, path: str, model: Model, mdx_path: str = "") -> None:
        """An MDM's skeleton goes to `mdx_path`, or else beside it."""
        self.add(path, model.write())
        if model.format == "mdm":
            with model.convert("mdx") as skeleton:
                self.add(mdx_path or str(PurePosixPath(path).with_suffix(".mdx")), skeleton.write())
