"""Cutting one rig, once it has been sampled, into the models that the game wants."""

from collections.abc import Sequence
from dataclasses import dataclass, field

import bpy

from ..ffi.editing import Export
from ..ffi.game import skin_text
from ..ffi.library import ModelError
from ..ffi.model import Model, format_of_path
from ..ffi.players import PlayerModel, Section, Sections, player_files
from ..scene.characters import armature_in, current_parts, objects_of
from ..scene.clip_lists import list_text
from ..scene.one_rig import sections_of
from .parts import PartFiles
from .skins import skin_changes

# The games take a skin that names no surface for a missing one.
_NO_SURFACES = {"nothing": "white"}


@dataclass(frozen=True)
class SectionFile:
    """The frames count the sampled ones, of which the first is the rig at rest."""

    model: PlayerModel
    frames: Sequence[int] = (0,)
    starts: Sequence[int] = ()


@dataclass
class Cut:
    """An export job calls this in place of finishing. It gives back the first model, and writes the others."""

    export: PartFiles
    part: bpy.types.Collection
    files: Sequence[SectionFile]
    stance: int = 0
    _others: dict[PlayerModel, bytes] = field(default_factory=dict)

    def _finish(self, sections: Sections, file: SectionFile) -> Model:
        with sections.export(file.model.section, file.frames, file.starts) as section:
            return section.finish(format_of_path(file.model.path), self.export.engine)

    def __call__(self, whole: Export) -> Model:
        armature = armature_in(self.part)
        if armature is None:
            raise ModelError(f"the armature is no longer in {self.part.name}; move it back into that collection")
        limit = self.export.character.wolfmodel_figure.triangle_limit
        with Sections.create(whole, sections_of(armature), self.stance, limit) as sections:
            for file in self.files[1:]:
                with self._finish(sections, file) as model:
                    self._others[file.model] = model.write()
                    self.export.warnings += (f"{file.model.path}: {warning}" for warning in model.warnings)
            return self._finish(sections, self.files[0])

    def add_skin(self, file: PlayerModel, model: Model) -> None:
        entries = skin_changes(self.part, model, self.export.warnings, self.export.textures)
        if file.section == Section.HEAD and not model.surface_names:
            self.export.warnings.append(
                f"{file.path} is empty, as no face is weighted to the head's bone; set a bone's Section to Head"
            )
        self.export.add(file.skin, skin_text(entries or _NO_SURFACES, model.format))

    def add_other_files(self) -> None:
        """Call this after the job, when the scene is as the user has it again."""
        for file, data in self._others.items():
            self.export.add(file.path, data)
            with Model.read(data) as model:
                self.add_skin(file, model)


def cut_for_head(export: PartFiles) -> tuple[bpy.types.Collection | None, Cut | None]:
    """One rig on a stock skeleton has an empty part for its head. Returns that part, and the cut that will fill it."""
    parts = list(current_parts(export.character).values())
    head = next((part for part in parts if part.wolfmodel_part.role == "head" and not objects_of(part)), None)
    if head is None or not export.character.wolfmodel_figure.one_rig_engine:
        return None, None
    models = [
        PlayerModel(section, part.wolfmodel_part.path, part.wolfmodel_part.skin_path)
        for section, part in ((Section.BODY, parts[0]), (Section.HEAD, head))
    ]
    cut = Cut(export, parts[0], [SectionFile(model) for model in models])
    export.cuts[models[0].path] = cut
    if head_list := list_text(export.character, of_head=True):  # The stock list counts frames that this head lacks.
        texts = player_files(export.engine, "still").texts
        export.add(head_list.path, next(text for path, text in texts.items() if path.endswith(head_list.kind)))
    return head, cut
