"""Export Clips: a model with the chosen clips, the other files that hold their frames, and the list of them."""

from collections.abc import Sequence
from pathlib import Path, PurePosixPath

import bpy

from ..ffi.clips import PlanOptions, level_paths
from ..ffi.library import ModelError
from ..ffi.model import Model, format_of_path
from ..scene.active import has_clips_of_its_own
from ..scene.characters import longest_frames
from ..scene.clip_lists import HEAD_LIST, has_head_rows, list_text
from ..scene.migration import recover_lists
from ..stored.game import StoredClip
from .clip_plans import Layout, clips_of, lay_out, level_files, listed_parts, outdated_splits, sample
from .file import replaced_mdx_warnings
from .frame_files import FrameFile, further_files, own_file, place_clip, require_timelines
from .left_out import objects_left_out, replaced_actions
from .parts import PartFiles


def _are_all(character: bpy.types.Collection, chosen: Sequence[StoredClip], of_head: bool) -> bool:
    """True if the chosen clips are the whole list in its own order, and no imported clip has been removed from it."""
    clips = clips_of(character, of_head)
    imported = {clip.record for clip in character.wolfmodel_figure.imported_clips if (clip.group == "head") == of_head}
    has_every_row = bool(imported) and imported <= {clip.record for clip in clips}
    return has_every_row and list(chosen) == [clip for clip in clips if longest_frames(clip, character)]


def _frame_files(export: PartFiles, part: bpy.types.Collection, file: Path, of_head: bool) -> list[FrameFile]:
    """The part comes first. A model that had no list goes by its new name."""
    scene = export.context.scene
    stored = export.character.wolfmodel_figure
    path = part.wolfmodel_part.path if stored.is_character or stored.clip_lists else ""
    others = (other for other in listed_parts(export.character, of_head) if other != part)
    files = [own_file(scene, other, other.wolfmodel_part.path) for other in others]
    return [own_file(scene, part, path or file.name), *files]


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
    first_level = file.with_name(level_paths(file.name)[1])
    if not (layout.keeps_frames and _has_frame_count(first_level, model.frame_count)):
        for name, data in level_files(export, layout, file.name, model).items():
            export.add(name, data)


async def _add_model(export: PartFiles, layout: Layout, folder: Path) -> None:
    part = layout.file.part
    file = folder / layout.planned.path
    if not all(run.takes for run in layout.runs()):
        export.warnings += replaced_actions(part)
    with await sample(export, layout, file.name) as model:
        export.warnings += replaced_mdx_warnings(model, file, part)
        export.add_model(file.name, model)
        _add_levels(export, layout, file, model)


async def clip_files(
    context: bpy.types.Context,
    character: bpy.types.Collection,
    engine: str,
    part: bpy.types.Collection,
    file: Path,
    chosen: Sequence[StoredClip],
    list_kind: str = "",
) -> PartFiles:
    """Returns the part as `file`, and what goes beside it, by bare name.

    If every clip is chosen, frames stay where they are. Otherwise the clips are written back to back.
    """
    file_format = format_of_path(file)
    if not file_format:
        raise ModelError("the file name does not say which format to write; end it in .md3, .mdc, .mds, .mdm or .mdx")
    recover_lists(character)
    export = PartFiles(context, character, engine, writes_skins=False)
    of_head = has_clips_of_its_own(character, part)
    chosen = [clip for clip in chosen if (clip.group == "head") == of_head]
    files = _frame_files(export, part, file, of_head)
    further = further_files(part)
    keeps_layout = _are_all(character, chosen, of_head) and (not further or file_format in {"mdm", "mdx"})
    if keeps_layout:
        chosen = clips_of(character, of_head)
        files += further
    require_timelines(files, chosen)
    placed = (place_clip(clip, files, prefers_timeline=False) for clip in chosen)
    clips = [clip for clip in placed if clip and (keeps_layout or clip.row.count)]
    export.warnings += outdated_splits(clips, "the actions were")
    if not any(each.part == part for clip in clips for each in clip.sources):
        raise ModelError(f"none of the chosen clips moves {part.name}; choose others, or select another part")
    writes_list = not (of_head and has_head_rows(character))
    options = PlanOptions(
        format=file_format,
        original=list_text(character, of_head),
        engine=engine,
        kind=list_kind or (HEAD_LIST if of_head and writes_list else ""),
        only_clips=not keeps_layout,
        file=file,
    )
    for layout in lay_out(export, files, clips, options, writes_list):
        await _add_model(export, layout, file.parent)
        if not (writes_list or (layout.keeps_frames and all(clip.is_as_imported for clip in clips))):
            export.warnings.append(
                f"the clips of {file.name} have changed; edit the HEADFRAMES rows of wolfanim.cfg by hand to match"
            )
    export.warnings += objects_left_out(context.scene, character)
    return export
