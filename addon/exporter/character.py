"""A character's parts, skins and clip list as the files that a game reads."""

from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager, nullcontext
from pathlib import Path, PurePosixPath

import bpy

from ..ffi.game import Clip, clip_list_text, game_path_of
from ..ffi.library import ModelError
from ..ffi.model import Model, format_of_path
from ..scene.characters import all_parts, armature_in, current_parts
from ..scene.models import model_of
from ..scene.playing import frames_of, longest_frames, release_all, replay
from ..scene.state import leave_edit_mode, set_for_now
from ..scene.tracks import active_for_now, edited_splits, owners_in, strip_on, use_track
from ..stored.game import StoredClip
from .job import ExportJob
from .model import make_model
from .skins import edited_skin

Files = dict[str, bytes]

_HALVES = {"legs", "torso"}
_BY_POSITION = {"animation.cfg", "weapon.cfg", "head.anim"}  # lists whose rows have no names


def _has_clips_of_its_own(character: bpy.types.Collection, part: bpy.types.Collection) -> bool:
    """As an Enemy Territory head has."""
    return any(clip.group == "head" and frames_of(clip, part) for clip in character.wolfmodel_figure.clips)


def part_with_clips(character: bpy.types.Collection, active: bpy.types.Collection) -> bpy.types.Collection:
    """The active part if a clip list counts its frames, else the first."""
    is_listed = active.wolfmodel_part.role in _HALVES or _has_clips_of_its_own(character, active)
    return active if is_listed else next(iter(current_parts(character).values()), active)


def _holds(clip: StoredClip, part: bpy.types.Collection) -> bool:
    return any(each.is_held for each in clip.ranges if each.place == part.wolfmodel_part.place)


def _as_listed(clip: StoredClip, count: int) -> Clip:
    columns = ("loop", "fps", "move_speed", "blend", "priority", "animated_mask", "hidden_mask")
    return Clip(clip.name, 0, count, **{name: getattr(clip, name) for name in columns})


def _displaced_action(armature: bpy.types.Object) -> bpy.types.Action | None:
    """The one that it was imported with, if that no longer plays: as the active one, or pushed down in the NLA."""
    own, animation = armature.wolfmodel_own_action, armature.animation_data
    if animation is None:
        return own
    strips = (strip for track in animation.nla_tracks if not track.mute for strip in track.strips)
    playing = [animation.action] if animation.action else [strip.action for strip in strips]
    return None if own in playing else own


@contextmanager
def _alone(context: bpy.types.Context, character: bpy.types.Collection, part: bpy.types.Collection) -> Iterator[None]:
    """Spares Blender animating the other parts in every frame. It still evaluates whatever this one depends on."""
    with ExitStack() as undo:
        leave_edit_mode(context, undo)
        for item in context.view_layer.objects.selected:  # hiding deselects
            undo.callback(item.select_set, True)
        undo.callback(context.view_layer.update)
        for other in all_parts(character):
            if other != part and other.is_editable and not other.users_dupli_group:
                set_for_now(undo, other, "hide_viewport", True)
        yield


class _BackToBack:
    """The frames of some clips. Going through them makes each clip's action active in turn."""

    def __init__(self, part: bpy.types.Collection, clips: Sequence[StoredClip]) -> None:
        self._owners = owners_in(part.objects)
        self._runs = [(clip.track, frames_of(clip, part)) for clip in clips if not _holds(clip, part)]

    def __len__(self) -> int:
        return sum(len(frames) for _, frames in self._runs)

    def __contains__(self, frame: object) -> bool:
        return any(frame in frames for _, frames in self._runs)

    def __iter__(self) -> Iterator[int]:
        for track, frames in self._runs:
            for owner in self._owners:
                use_track(owner, track)
            yield from frames


class CharacterExport:
    """Collects files by path. Use it inside `character_export`."""

    def __init__(self, context: bpy.types.Context, character: bpy.types.Collection, engine: str) -> None:
        self.context, self.character, self.engine = context, character, engine
        self.files: Files = {}
        self.warnings: list[str] = []

    def _make(self, part: bpy.types.Collection, path: str, frames: _BackToBack | None = None) -> Model:
        job = ExportJob(list(part.all_objects), PurePosixPath(path).suffix, "", self.engine, "", frames, model=part)
        try:
            with _alone(self.context, self.character, part):
                model = make_model(self.context, job)
        except ModelError as error:
            raise ModelError(f"{path}: {error}") from error
        self.warnings += (f"{path}: {warning}" for warning in job.warnings)
        return model

    def _add(self, path: str, data: bytes) -> None:
        if self.files.setdefault(path, data) != data:
            raise ModelError(f"two parts that differ would both be written to {path}; give one another game path")

    def _add_model(self, path: str, model: Model, mdx_path: str) -> None:
        self._add(path, model.write())
        if model.format == "mdm":
            with model.convert("mdx") as skeleton:
                self._add(mdx_path or str(PurePosixPath(path).with_suffix(".mdx")), skeleton.write())

    def _add_further_mdx(self, part: bpy.types.Collection) -> None:
        for armature in owners_in(filter(None, [armature_in(part)])):
            for track in [track.name for track in armature.animation_data.nla_tracks]:
                if (strip := strip_on(armature, track)) and (path := strip.action.wolfmodel_game_path):
                    with active_for_now(armature, strip.action), self._make(part, path) as mdx:
                        self._add(path, mdx.write())

    def _warn_of_what_stays(self) -> None:
        parts = set(all_parts(self.character))
        for item in self.context.scene.objects:
            if item.parent and model_of([item.parent]) in parts and parts.isdisjoint(item.users_collection):
                name = (model_of([item]) or item).name
                self.warnings.append(f"{name} is attached but is not one of the parts; export it on its own")

    def _warn_of_actions_left_out(self, part: bpy.types.Collection) -> None:
        tracks = [clip.track for clip in self.character.wolfmodel_figure.clips if clip.is_whole_action]
        for owner in owners_in(part.objects):
            added = [strip.action for track in tracks if (strip := strip_on(owner, track))]
            added = [action for action in added if not action.wolfmodel.split_digest]
            if owner == armature_in(part) and _displaced_action(owner) and owner.animation_data.action:
                added.append(owner.animation_data.action)
            self.warnings += (
                f'the action "{action.name}" belongs to no game path, and was not written; as a clip in the Clips '
                "panel, Export Clips writes it"
                for action in added
                if not action.wolfmodel_game_path
            )
            self.warnings += (
                f'the edits to the split action "{action.name}" were not written; Export Clips writes those'
                for action in edited_splits(owner)
            )

    def _add_part(self, part: bpy.types.Collection) -> None:
        stored, armature = part.wolfmodel_part, armature_in(part)
        if not stored.path:
            raise ModelError(f"{part.name} has no game path; type one in the wolfmodel panel, under Character")
        self._warn_of_actions_left_out(part)
        own = _displaced_action(armature) if armature else None
        active = armature.animation_data.action if armature and armature.animation_data else None
        if active and active.wolfmodel_game_path and not own:
            raise ModelError(
                f'the action of {stored.mdx_path} was deleted, and "{active.name}" is that of '
                f"{active.wolfmodel_game_path}; make the one that is to replace it active"
            )
        with active_for_now(armature, own) if own else nullcontext(), self._make(part, stored.path) as model:
            self._add_model(stored.path, model, stored.mdx_path)
            if stored.skin_path:
                self._add(stored.skin_path, edited_skin(part, model, self.warnings))
        self._add_further_mdx(part)

    def add_parts(self) -> None:
        """Each at its game path, with its skin."""
        if not self.character.wolfmodel_figure.path:
            raise ModelError(f"{self.character.name} was not imported from a game; select a part of a character")
        for part in current_parts(self.character).values():
            if part.all_objects:
                self._add_part(part)
            else:
                self.warnings.append(f"{part.name} has no objects, and was left out; the game will go on using its own")
        if not self.files:
            raise ModelError(f"no part of {self.character.name} has any objects, so there is nothing to write")
        self._warn_of_what_stays()

    def _list_kind(self, file: Path) -> str:
        kind, file_format = self.character.wolfmodel_figure.clip_list_kind, format_of_path(file)
        if file_format in {"mdm", "mdx"}:
            return ".aninc"
        return str(kind) if kind in _BY_POSITION and file_format != "mds" else "wolfanim.cfg"

    def _name_beside(self, part: bpy.types.Collection, file: Path, usual: str) -> str:
        """Unless `file` replaces the part itself, what already has the usual name is another model's, and stays."""
        own_name = PurePosixPath(part.wolfmodel_part.path or part.name).stem
        if file.stem.lower() == own_name.lower() or not (file.parent / usual).exists():
            return usual
        self.warnings.append(f"{usual} is there already, so the new one is {file.stem}.{usual}; rename it to use it")
        return f"{file.stem}.{usual}"

    def _warn_of_other_action(self, part: bpy.types.Collection, clips: Sequence[StoredClip]) -> None:
        armature = armature_in(part)
        if armature and (own := _displaced_action(armature)) and not all(clip.track for clip in clips):
            self.warnings.append(
                f'the action "{own.name}" is not active on {armature.name}, so clips that are ranges of frames were '
                "not taken from it; if they should be, make it active again"
            )

    def add_clips(self, part: bpy.types.Collection, file: Path, clips: Sequence[StoredClip]) -> None:
        """`part` as `file`, beside it the other parts that these clips move, and their list; all by bare name."""
        is_head = _has_clips_of_its_own(self.character, part)
        kind, rows = "head.anim" if is_head else self._list_kind(file), list(self.character.wolfmodel_figure.clips)
        clips = [clip for clip in clips if (clip.group == "head") == is_head]
        clips = sorted(clips, key=rows.index) if kind in _BY_POSITION else clips
        for each in current_parts(self.character).values():
            frames = _BackToBack(each, clips)
            if each == part and not frames:
                raise ModelError(f"none of the chosen clips moves {part.name}; choose others, or select another part")
            if frames and (each.all_objects or each == part):
                self._warn_of_other_action(each, clips)
                usual = PurePosixPath(each.wolfmodel_part.path).name
                name = file.name if each == part else self._name_beside(part, file, usual)
                with self._make(each, name, frames) as model:
                    self._add_model(name, model, "")
        listed = [_as_listed(clip, count) for clip in clips if (count := len(longest_frames(clip, self.character)))]
        list_name = f"{file.stem}.aninc" if kind == ".aninc" else self._name_beside(part, file, kind)
        self._add(list_name, clip_list_text(listed, kind, game_path_of(file) or file.name))


@contextmanager
def character_export(
    context: bpy.types.Context, character: bpy.types.Collection, engine: str
) -> Iterator[CharacterExport]:
    """Whatever was playing plays again afterwards."""
    release_all(character)
    try:
        yield CharacterExport(context, character, engine)
    finally:
        replay(context, character)
        context.scene.frame_set(context.scene.frame_current)
