"""A character for a mod: every part at its game path, with its skin, MDX files and any list that changed."""

from collections.abc import Iterator, Mapping, Sequence

import bpy

from ..ffi.clips import PlanOptions
from ..ffi.library import ModelError
from ..ffi.model import format_of_path
from ..scene.actions import timeline_of, users_take
from ..scene.characters import all_parts, armature_in, current_parts, further_mdx, objects_of
from ..scene.clip_lists import HEAD_LIST, has_head_rows, lacks_lists, list_text
from ..scene.migration import recover_lists
from ..scene.models import keyed_frames
from ..scene.one_rig import has_own_clips, require_its_engine
from ..scene.sampling import Run
from ..scene.weapon_parts import adopt_weapon_parts, misnamed_parts
from ..stored.source import model_bytes
from .clip_plans import Layout, clips_of, lay_out, level_files, listed_parts, outdated_splits, sample
from .frame_files import FrameFile, PlacedClip, further_files, own_file, place_clip
from .left_out import objects_left_out, replaced_actions
from .own_clips import add_own_files
from .parts import PartFiles
from .sections import cut_for_head
from .shared_skins import SkinFiles
from .textures import Textures

_Layouts = Mapping[tuple[bpy.types.Collection, str], Layout]  # The key is a part, and a further MDX's path or "".


def _require_path(part: bpy.types.Collection) -> None:
    if not part.wolfmodel_part.path:
        raise ModelError(f"{part.name} has no game path; type one in the wolfmodel panel, under File")


def _require_own_animation(part: bpy.types.Collection) -> None:
    """The active action takes the place of a deleted timeline, but the action of another MDX must not."""
    armature = armature_in(part)
    active = users_take(armature) if armature else None
    if active and active.action.wolfmodel_game_path and not timeline_of(armature):
        raise ModelError(
            f'the action of {part.wolfmodel_part.mdx_path} was deleted, and "{active.action.name}" is that of '
            f"{active.action.wolfmodel_game_path}; make the one that is to replace it active"
        )


def _placed_clips(export: PartFiles, files: Sequence[FrameFile], of_head: bool) -> Iterator[PlacedClip]:
    """A clip whose action was deleted is left out, so that its row and its old frames stay."""
    deleted = {path.lower() for file in files for path, take in further_mdx(file.part).items() if take is None}
    for clip in clips_of(export.character, of_head):
        try:
            if clip.mdx.lower() not in deleted and (placed := place_clip(clip, files, prefers_timeline=True)):
                yield placed
        except ModelError as error:
            export.warnings.append(f"a clip was left as the game has it: {error}")


def _has_list(character: bpy.types.Collection, first: FrameFile, of_head: bool) -> bool:
    """A model on its own gets no new list, which might replace another model's. A skeleton cannot do without."""
    stored = character.wolfmodel_figure
    if of_head:
        return not has_head_rows(character)
    return bool(stored.clip_list_kind or stored.is_character or armature_in(first.part))


def _plan_list(export: PartFiles, of_head: bool) -> list[Layout]:
    """Adds the list if it has changed. Returns no layouts if there is nothing to plan."""
    parts = listed_parts(export.character, of_head)
    files = [own_file(export.context.scene, part, part.wolfmodel_part.path) for part in parts]
    files += (file for part in parts for file in further_files(part))
    clips = list(_placed_clips(export, files, of_head))
    export.warnings += outdated_splits(clips, "the timeline was")
    changed = [clip for clip in clips if not clip.is_as_imported]
    original = list_text(export.character, of_head)
    may_need_other_columns = bool(export.engine and original and files and not of_head)
    if not (changed or may_need_other_columns):
        return []
    has_list = _has_list(export.character, files[0], of_head)
    if of_head and not has_list:
        export.warnings += (
            f'the changes to the head\'s clip "{clip.row.name}" were not written; edit the head on the whole timeline'
            for clip in changed
            if clip.has_own_frames or not lacks_lists(export.character)
        )
        return []
    if not has_list and not any(clip.has_own_frames for clip in changed):
        return []
    options = PlanOptions(
        format=format_of_path(parts[0].wolfmodel_part.path),
        original=original,
        engine=export.engine,
        kind=HEAD_LIST if of_head else "",
    )
    return lay_out(export, files, clips, options, writes_list=has_list)


def _plan_lists(export: PartFiles) -> _Layouts:
    layouts = (layout for of_head in (False, True) for layout in _plan_list(export, of_head))
    return {(each.file.part, each.file.path if each.file.take else ""): each for each in layouts}


async def _add_further_mdx(export: PartFiles, part: bpy.types.Collection, layouts: _Layouts) -> None:
    for path, take in further_mdx(part).items():
        if take is None:
            export.warnings.append(f"the action of {path} was deleted, so it was left out; the game will use its own")
            continue
        layout = layouts.get((part, path))
        runs = [Run(keyed_frames(take.action), {armature_in(part): take})]
        with await sample(export, layout, path) if layout else await export.sample(part, path, runs) as mdx:
            export.add(path, mdx.write())


async def _add_part(export: PartFiles, part: bpy.types.Collection, layouts: _Layouts, skins: SkinFiles) -> None:
    stored = part.wolfmodel_part
    export.warnings += replaced_actions(part)
    layout = layouts.get((part, ""))
    with await sample(export, layout, stored.path) if layout else await export.sample(part, stored.path) as model:
        export.add_model(stored.path, model, stored.mdx_path)
        if layout and not layout.keeps_frames:
            for path, data in level_files(export, layout, stored.path, model).items():
                export.add(path, data)
        skins.add(part, model)
    await _add_further_mdx(export, part, layouts)


async def _is_edited(export: PartFiles, part: bpy.types.Collection) -> bool:
    trial = PartFiles(export.context, export.character, "", writes_skins=True)  # Its warnings are not wanted.
    try:
        with await trial.sample(part, part.wolfmodel_part.imported_path) as model:
            return model.write() != model_bytes(part.wolfmodel.source)
    except ModelError:
        return True


async def _warn_of_edited_spares(export: PartFiles) -> None:
    for part in all_parts(export.character):
        if part.wolfmodel_part.is_spare and objects_of(part) and await _is_edited(export, part):
            export.warnings.append(
                f"{part.name} belongs to another skin, so your edits to it were not written; switch to that skin and "
                "export again"
            )


async def _add_parts(export: PartFiles) -> None:
    parts = current_parts(export.character).values()
    for part in filter(objects_of, parts):
        _require_path(part)
        _require_own_animation(part)
    head, cut = cut_for_head(export)
    layouts = _plan_lists(export)
    skins = SkinFiles(export)
    for part in parts:
        if cut and part == head:
            cut.add_other_files()
        elif objects_of(part):
            await _add_part(export, part, layouts, skins)
        else:
            export.warnings.append(f"{part.name} has no objects, and was left out; the game will go on using its own")


def require_character(context: bpy.types.Context, character: bpy.types.Collection) -> None:
    if character.wolfmodel_figure.path:
        return
    active = context.view_layer.objects.active
    if active and active.instance_collection and active.instance_collection.wolfmodel_figure.path:
        raise ModelError(
            f"{active.name} is only an instance of a character; choose Object > Library Override > Make, or select a "
            "part of the character itself"
        )
    raise ModelError(f"{character.name} was not imported from a game; select a part of a character")


async def character_files(
    context: bpy.types.Context, character: bpy.types.Collection, engine: str, textures: Textures | None = None
) -> PartFiles:
    """Returns the files by game path. A clip list is among them only if it has changed."""
    require_character(context, character)
    recover_lists(character)
    adopt_weapon_parts(character)
    export = PartFiles(context, character, engine, writes_skins=True, textures=textures)
    require_its_engine(character, engine)
    await (add_own_files(export) if has_own_clips(character) else _add_parts(export))
    if not export.files:
        raise ModelError(f"no part of {character.name} has any objects, so there is nothing to write")
    await _warn_of_edited_spares(export)
    export.warnings += misnamed_parts(character)
    export.warnings += objects_left_out(context.scene, character)
    return export
