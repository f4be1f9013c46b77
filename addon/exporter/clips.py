"""Export Clips: chosen clips back to back, and the list that matches them."""

from collections.abc import Sequence
from pathlib import Path, PurePosixPath

import bpy

from ..ffi.game import Clip, clip_list_text, game_path_of
from ..ffi.library import ModelError
from ..ffi.model import format_of_path
from ..scene.actions import name_of, owners_in, timeline_of, users_take
from ..scene.active import has_clips_of_its_own
from ..scene.characters import current_parts, frames_of, longest_frames, objects_of, range_in, takes_of
from ..scene.sampling import Run
from ..stored.game import StoredClip
from .file import replaced_mdx_warnings
from .left_out import objects_left_out, replaced_actions
from .parts import PartFiles

_BY_POSITION = {"animation.cfg", "weapon.cfg", "head.anim"}  # The rows of these lists have no names.


def _require_timeline(part: bpy.types.Collection, clip: StoredClip) -> None:
    """A clip that is a range of frames would come out still, or as another clip, if the timeline has been deleted."""
    for owner in owners_in(objects_of(part)):
        stored = owner.wolfmodel_animation
        if not stored.timeline.is_set or timeline_of(owner):
            continue
        active = users_take(owner)
        is_another_clip = active and any(each.action == active.action for each in stored.takes)
        if is_another_clip or (active is None and getattr(owner, "type", "") == "ARMATURE"):
            raise ModelError(
                f'the action that has the frames of the clip "{clip.name}" was deleted from {name_of(owner)}; undo '
                "that, or make the one that is to replace it active"
            )


def runs_of(part: bpy.types.Collection, clips: Sequence[StoredClip]) -> list[Run]:
    """Returns a run for each of the clips that has frames in the part."""
    moving = [clip for clip in clips if (found := range_in(clip, part)) and not found.is_held]
    if on_timeline := next((clip for clip in moving if not clip.track), None):
        _require_timeline(part, on_timeline)
    return [Run(frames, takes_of(clip, part)) for clip in moving if (frames := frames_of(clip, part))]


def _as_listed(clip: StoredClip, count: int) -> Clip:
    columns = ("loop", "fps", "move_speed", "blend", "priority", "animated_mask", "hidden_mask")
    return Clip(clip.name, 0, count, **{name: getattr(clip, name) for name in columns})


def _list_kind(character: bpy.types.Collection, file: Path) -> str:
    kind = character.wolfmodel_figure.clip_list_kind
    file_format = format_of_path(file)
    if file_format in {"mdm", "mdx"}:
        return ".aninc"
    return str(kind) if kind in _BY_POSITION and file_format != "mds" else "wolfanim.cfg"


def _name_beside(export: PartFiles, part: bpy.types.Collection, file: Path, usual: str) -> str:
    """A file that has the usual name is another model's, and is kept, unless `file` replaces the part itself."""
    own_name = PurePosixPath(part.wolfmodel_part.path or part.name).stem
    if file.stem.lower() == own_name.lower() or not (file.parent / usual).exists():
        return usual
    export.warnings.append(f"{usual} is there already, so the new one is {file.stem}.{usual}; rename it to use it")
    return f"{file.stem}.{usual}"


def _add_part(export: PartFiles, part: bpy.types.Collection, file: Path, runs: Sequence[Run]) -> None:
    if not all(run.takes for run in runs):
        export.warnings += replaced_actions(part)
    with export.sample(part, file.name, runs) as model:
        export.warnings += replaced_mdx_warnings(model, file, part)
        export.add_model(file.name, model)


def clip_files(
    context: bpy.types.Context,
    character: bpy.types.Collection,
    engine: str,
    part: bpy.types.Collection,
    file: Path,
    clips: Sequence[StoredClip],
) -> PartFiles:
    """Returns, by bare name, the part as `file`, the other parts that the clips move, and the list of the clips."""
    export = PartFiles(context, character, engine, writes_skins=False)
    is_head = has_clips_of_its_own(character, part)
    kind = "head.anim" if is_head else _list_kind(character, file)
    clips = [clip for clip in clips if (clip.group == "head") == is_head]
    if kind in _BY_POSITION:
        rows = {clip: row for row, clip in enumerate(character.wolfmodel_figure.clips)}
        clips = sorted(clips, key=rows.__getitem__)
    for each in current_parts(character).values():
        runs = runs_of(each, clips)
        if each == part and not runs:
            raise ModelError(f"none of the chosen clips moves {part.name}; choose others, or select another part")
        if each == part:
            _add_part(export, part, file, runs)
        elif runs and objects_of(each):
            usual = PurePosixPath(each.wolfmodel_part.path).name
            _add_part(export, each, file.parent / _name_beside(export, part, file, usual), runs)
    listed = [_as_listed(clip, count) for clip in clips if (count := len(longest_frames(clip, character)))]
    list_name = f"{file.stem}.aninc" if kind == ".aninc" else _name_beside(export, part, file, kind)
    export.add(list_name, clip_list_text(listed, kind, game_path_of(file) or file.name))
    export.warnings += objects_left_out(context.scene, character)
    return export
