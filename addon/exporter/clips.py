"""Export Clips: a model with the chosen clips, the other files that hold their frames, and the list of them."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path, PurePosixPath

import bpy

from ..ffi.clips import PlanOptions
from ..ffi.library import ModelError
from ..ffi.model import Model, format_of_path
from ..scene.active import has_clips_of_its_own
from ..scene.characters import longest_frames
from ..scene.clip_lists import list_text
from ..scene.migration import recover_lists
from ..stored.game import StoredClip
from .clip_plans import Layout, clips_of, lay_out, level_files, listed_parts, sample
from .file import replaced_mdx_warnings
from .frame_files import FrameFile, further_files, own_file, place_clip, require_timelines
from .left_out import objects_left_out, replaced_actions
from .parts import PartFiles


@dataclass(frozen=True)
class ClipExport:
    """What Export Clips is asked for."""

    part: bpy.types.Collection
    file: Path  # The part is written here, and everything else beside it.
    clips: Sequence[StoredClip]
    engine: str = ""
    list_kind: str = ""  # If this is empty, the engine and the part decide.


def _are_all(character: bpy.types.Collection, chosen: Sequence[StoredClip], of_head: bool) -> bool:
    """True if the chosen clips are the whole list in its own order, and no imported clip has been removed from it."""
    clips = clips_of(character, of_head)
    imported = {clip.record for clip in character.wolfmodel_figure.imported_clips if (clip.group == "head") == of_head}
    has_every_row = bool(imported) and imported <= {clip.record for clip in clips}
    return has_every_row and list(chosen) == [clip for clip in clips if longest_frames(clip, character)]


def _frame_files(export: PartFiles, asked: ClipExport, of_head: bool) -> list[FrameFile]:
    scene = export.context.scene
    stored = export.character.wolfmodel_figure
    is_in_a_game = stored.is_character or stored.clip_lists
    files = [own_file(scene, asked.part, (is_in_a_game and asked.part.wolfmodel_part.path) or asked.file.name)]
    for part in listed_parts(export.character, of_head):
        if part != asked.part:
            files.append(own_file(scene, part, part.wolfmodel_part.path))
    return files


def _has_frame_count(file: Path, count: int) -> bool:
    try:
        with Model.load(file) as model:
            return model.frame_count == count
    except ModelError:
        return False


def _add_levels(export: PartFiles, layout: Layout, file: Path, model: Model) -> None:
    """Levels of detail go only beside a model that keeps its name. Those that still match it are left alone."""
    if file.stem.lower() != PurePosixPath(layout.file.part.wolfmodel_part.path).stem.lower():
        return
    first_level = file.with_stem(f"{file.stem}_1")
    if not (layout.keeps_frames and _has_frame_count(first_level, model.frame_count)):
        for name, data in level_files(export, layout, file.name, model).items():
            export.add(name, data)


def _add_model(export: PartFiles, layout: Layout, folder: Path) -> None:
    part = layout.file.part
    file = folder / layout.planned.path
    if not all(run.takes for run in layout.runs()):
        export.warnings += replaced_actions(part)
    with sample(export, layout, file.name) as model:
        export.warnings += replaced_mdx_warnings(model, file, part)
        export.add_model(file.name, model)
        _add_levels(export, layout, file, model)


def clip_files(context: bpy.types.Context, character: bpy.types.Collection, asked: ClipExport) -> PartFiles:
    """Returns the files by bare name. With every clip, frames stay where they are; otherwise they are back to back."""
    recover_lists(character)
    export = PartFiles(context, character, asked.engine, writes_skins=False)
    of_head = has_clips_of_its_own(character, asked.part)
    chosen = [clip for clip in asked.clips if (clip.group == "head") == of_head]
    file_format = format_of_path(asked.file)
    files = _frame_files(export, asked, of_head)
    further = further_files(asked.part)
    keeps_layout = _are_all(character, chosen, of_head) and (not further or file_format in {"mdm", "mdx"})
    if keeps_layout:
        chosen = clips_of(character, of_head)
        files += further
    require_timelines(files, chosen)
    clips = [placed for clip in chosen if (placed := place_clip(clip, files)) and (keeps_layout or placed.row.count)]
    if not any(file.part == asked.part for clip in clips for file in clip.sources):
        raise ModelError(f"none of the chosen clips moves {asked.part.name}; choose others, or select another part")
    if not file_format:
        raise ModelError("the file name does not say which format to write; end it in .md3, .mdc, .mds, .mdm or .mdx")
    options = PlanOptions(
        format=file_format,
        original=list_text(character, of_head),
        engine=asked.engine,
        kind=asked.list_kind or ("head.anim" if of_head else ""),
        only_clips=not keeps_layout,
        file=asked.file,
    )
    for layout in lay_out(export, files, clips, options, writes_list=True):
        _add_model(export, layout, asked.file.parent)
    export.warnings += objects_left_out(context.scene, character)
    return export
