"""Export Character: every part at its game path, with its skin and its further MDX files."""

import bpy

from ..ffi.library import ModelError
from ..scene.actions import timeline_of, users_take
from ..scene.characters import all_parts, armature_in, current_parts, further_mdx, objects_of
from ..scene.models import keyed_frames
from ..scene.sampling import Run
from ..stored.source import model_bytes
from .left_out import clips_left_out, objects_left_out, replaced_actions
from .parts import PartFiles
from .skins import edited_skin


def _require_own_animation(part: bpy.types.Collection) -> None:
    """The active action takes the place of a deleted timeline, but the action of another MDX must not."""
    armature = armature_in(part)
    active = users_take(armature) if armature else None
    if active and active.action.wolfmodel_game_path and not timeline_of(armature):
        raise ModelError(
            f'the action of {part.wolfmodel_part.mdx_path} was deleted, and "{active.action.name}" is that of '
            f"{active.action.wolfmodel_game_path}; make the one that is to replace it active"
        )


def _add_further_mdx(export: PartFiles, part: bpy.types.Collection) -> None:
    for path, take in further_mdx(part).items():
        if take is None:
            export.warnings.append(f"the action of {path} was deleted, so it was left out; the game will use its own")
            continue
        with export.sample(part, path, [Run(keyed_frames(take.action), {armature_in(part): take})]) as mdx:
            export.add(path, mdx.write())


def _add_part(export: PartFiles, part: bpy.types.Collection) -> None:
    stored = part.wolfmodel_part
    if not stored.path:
        raise ModelError(f"{part.name} has no game path; type one in the wolfmodel panel, under Character")
    _require_own_animation(part)
    export.warnings += replaced_actions(part)
    export.warnings += clips_left_out(export.character, part)
    with export.sample(part, stored.path) as model:
        export.add_model(stored.path, model, stored.mdx_path)
        if stored.skin_path:
            export.add(stored.skin_path, edited_skin(part, model, export.warnings))
    _add_further_mdx(export, part)


def _is_edited(export: PartFiles, part: bpy.types.Collection) -> bool:
    trial = PartFiles(export.context, export.character, "", writes_skins=True)  # Its warnings are not wanted.
    try:
        with trial.sample(part, part.wolfmodel_part.imported_path) as model:
            return model.write() != model_bytes(part.wolfmodel.source)
    except ModelError:
        return True


def _warn_of_edited_spares(export: PartFiles) -> None:
    for part in all_parts(export.character):
        if part.wolfmodel_part.is_spare and objects_of(part) and _is_edited(export, part):
            export.warnings.append(
                f"{part.name} belongs to another skin, so your edits to it were not written; switch to that skin and "
                "export again"
            )


def _require_character(context: bpy.types.Context, character: bpy.types.Collection) -> None:
    if character.wolfmodel_figure.path:
        return
    active = context.view_layer.objects.active
    if active and active.instance_collection and active.instance_collection.wolfmodel_figure.path:
        raise ModelError(
            f"{active.name} is only an instance of a character; choose Object > Library Override > Make, or select a "
            "part of the character itself"
        )
    raise ModelError(f"{character.name} was not imported from a game; select a part of a character")


def character_files(context: bpy.types.Context, character: bpy.types.Collection, engine: str) -> PartFiles:
    """Returns the files by game path."""
    _require_character(context, character)
    export = PartFiles(context, character, engine, writes_skins=True)
    for part in current_parts(character).values():
        if objects_of(part):
            _add_part(export, part)
        else:
            export.warnings.append(f"{part.name} has no objects, and was left out; the game will go on using its own")
    if not export.files:
        raise ModelError(f"no part of {character.name} has any objects, so there is nothing to write")
    _warn_of_edited_spares(export)
    export.warnings += objects_left_out(context.scene, character)
    return export
