"""The files of a one-rig character that has its own skeleton and clips. All of them are made anew on each export."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import replace
from pathlib import PurePosixPath

import bpy

from ..ffi.clips import ModelToPlan, PlanOptions, clip_named, plan_clips
from ..ffi.game import Clip, Game
from ..ffi.library import ModelError
from ..ffi.model import format_of_path
from ..ffi.players import PlayerModel, Section, match_clips, player_files
from ..scene.characters import armature_in, current_parts, loop_of, objects_of
from ..scene.clip_lists import list_text
from ..scene.one_rig import run_of, standing_clip
from ..scene.sampling import Run
from ..stored.game import StoredClip
from .parts import PartFiles
from .sections import Cut, SectionFile

# These count vertices in all frames. The first makes 64 MB, half of what ioquake3 has for a map and its models.
_MOST_WRITTEN = 8_000_000
_MOST_SAMPLED = 15_000_000  # This leaves room below WM_MAX_VERTEX_FRAMES for the ends of the clips.


class _Reel:
    """Runs of frames, back to back. A run that is there already is not added again."""

    def __init__(self, start: int = 0) -> None:
        self.runs: list[Run] = []
        self.end = start
        self._firsts: list[int] = []

    def add(self, run: Run) -> int:
        """Returns the number of the run's first frame."""
        if run not in self.runs:
            self.runs.append(run)
            self._firsts.append(self.end)
            self.end += len(run.frames)
        return self._firsts[self.runs.index(run)]


def _thinned(run: Run, step: int) -> Run:
    return replace(run, frames=run.frames[::step])


def _row(clip: StoredClip, run: Run, reel: _Reel, step: int = 1) -> Clip:
    """Adds every `step`th frame of the clip to the reel."""
    count = len(run.frames[::step])
    loop = min(math.ceil(loop_of(clip, len(run.frames)) / step), count)
    fps = clip.fps * count / len(run.frames)
    return Clip(
        clip.name, reel.add(_thinned(run, step)), count, loop, fps, move_speed=clip.move_speed, blend=clip.blend
    )


def _add_list(export: PartFiles, models: Sequence[ModelToPlan], rows: Sequence[Clip], file_format: str) -> None:
    options = PlanOptions(format=file_format, original=list_text(export.character, of_head=False), engine=export.engine)
    plan = plan_clips(models, rows, options)
    export.warnings += plan.warnings
    for text in plan.files:
        export.add(text.path, text.text)


def _rows_of_quake(export: PartFiles, clips: Sequence[StoredClip]) -> dict[str, list[StoredClip]]:
    """Returns the clips of each group, in the game's order."""
    groups: dict[str, list[StoredClip]] = {"both": [], "torso": [], "legs": []}
    left = list(clips)
    for wanted in match_clips(export.engine, ""):
        index = clip_named([clip.name for clip in left], wanted.name)
        if index is None:
            raise ModelError(f"the game needs the clip {wanted.name}; choose its action in the Clip Table panel")
        groups[wanted.group].append(left.pop(index))
    export.warnings += (
        f'the game has no clip "{clip.name}", so it was left out; choose its action for one in the Clip Table panel'
        for clip in left
    )
    return groups


def _team_gestures(character: bpy.types.Collection, rows: Sequence[Clip], gesture: Clip) -> Iterable[Clip]:
    """The list of the player that this one is like may have more rows. They must not point into its frames."""
    original = list_text(character, of_head=False)
    further = original.read().clips[len(rows) :] if original else ()
    return (replace(gesture, name=clip.name, row=clip.row) for clip in further)


def _frame_step(export: PartFiles, part: bpy.types.Collection, clips: Sequence[StoredClip]) -> int:
    """An MD3 holds every vertex in every frame, and the game loads them all into a memory of a fixed size."""
    reel = _Reel()
    for clip in clips:
        reel.add(run_of(clip, part))
    depsgraph = export.context.evaluated_depsgraph_get()
    meshes = (item.evaluated_get(depsgraph).data for item in objects_of(part) if item.type == "MESH")
    vertex_count = sum(len(mesh.vertices) for mesh in meshes)
    limit = export.character.wolfmodel_figure.triangle_limit
    written_count = min(vertex_count, limit or vertex_count)  # With its seams, a mesh has about a vertex a triangle.
    step = math.ceil(reel.end * max(vertex_count / _MOST_SAMPLED, written_count / _MOST_WRITTEN))
    if step > 1:
        export.warnings.append(
            f"{vertex_count} vertices in {reel.end} frames are too many for the game's memory, so one frame in {step} "
            "was written, and the clips take as long as before; to keep more, use fewer triangles or shorter clips"
        )
    return max(step, 1)


def _lay_out_halves(
    export: PartFiles, part: bpy.types.Collection, models: Sequence[PlayerModel], clips: Sequence[StoredClip]
) -> tuple[Cut, list[Run]]:
    """Each half has the clips that both play, and then its own."""
    groups = _rows_of_quake(export, clips)
    step = _frame_step(export, part, [clip for members in groups.values() for clip in members])
    reels = {"both": _Reel()}
    rows: dict[str, list[Clip]] = {}
    for group, members in groups.items():
        reel = reels.setdefault(group, _Reel(start=reels["both"].end))
        rows[group] = [_row(clip, run_of(clip, part), reel, step) for clip in members]
    sampled = _Reel(start=1)
    stance = sampled.add(_thinned(run_of(standing_clip(export.character), part), step))

    def half(model: PlayerModel, group: str) -> SectionFile:
        runs = [*reels["both"].runs, *reels[group].runs]
        frames = [sampled.add(run) + place for run in runs for place in range(len(run.frames))]
        starts = [stance] * reels["both"].end + [sampled.add(run) for run in reels[group].runs for _ in run.frames]
        return SectionFile(model, frames, starts)

    lower, upper, head = models
    halves = [half(lower, "legs"), half(upper, "torso")]
    listed = [row for group in rows.values() for row in group]
    listed += _team_gestures(export.character, listed, rows["torso"][0])
    _add_list(export, [ModelToPlan(file.model.path, len(file.frames)) for file in halves], listed, "md3")
    return Cut(export, part, [*halves, SectionFile(head, [stance])], stance), sampled.runs


def _lay_out_body(
    export: PartFiles, part: bpy.types.Collection, models: Sequence[PlayerModel], clips: Sequence[StoredClip]
) -> tuple[Cut, list[Run]]:
    reel = _Reel()
    rows = [_row(clip, run_of(clip, part), reel) for clip in clips]
    body = PurePosixPath(models[0].path)
    file_format = format_of_path(body)
    with_frames = body.with_suffix(".mdx") if file_format == "mdm" else body
    _add_list(export, [ModelToPlan(str(with_frames), reel.end)], rows, file_format)
    return Cut(export, part, [SectionFile(model) for model in models]), reel.runs


def _name_of(part: bpy.types.Collection) -> str:
    """The user may have typed another folder in the part's game path."""
    return PurePosixPath(part.wolfmodel_part.path).parent.name


async def add_own_files(export: PartFiles) -> None:
    stored = export.character.wolfmodel_figure
    part = next(filter(armature_in, current_parts(export.character).values()), None)
    if part is None:
        raise ModelError(
            f"the armature of {export.character.name} is gone; undo that, or move it back into its collection"
        )
    clips = [clip for clip in stored.clips if run_of(clip, part).frames]
    if not clips:
        raise ModelError(f"{export.character.name} has no clips; choose their actions in the Clip Table panel")
    files = player_files(export.engine, _name_of(part), [clip.name for clip in clips])
    main = files.models[0]
    lay_out = _lay_out_body if main.section == Section.BODY else _lay_out_halves
    cut, runs = lay_out(export, part, files.models, clips)
    export.cuts[main.path] = cut
    with await export.sample(part, main.path, runs) as model:
        export.add_model(main.path, model)
        cut.add_skin(main, model)
    cut.add_other_files()
    for path, text in files.texts.items():
        export.add(path, text)


def voice_files(game: Game, character: bpy.types.Collection) -> dict[str, bytes]:
    """Returns the sounds of the Quake 3 player that the character is like, at the paths of its own."""
    stored = character.wolfmodel_figure
    if not stored.clip_lists:
        return {}
    folder = PurePosixPath("sound/player", PurePosixPath(stored.clip_lists[0].name).parent.name.lower())
    paths = (PurePosixPath(entry.path) for entry in game.entries(str(folder), every_file=True))
    own = (path for path in paths if str(path.parent).lower() == str(folder))
    name = _name_of(next(iter(current_parts(character).values())))
    return {f"sound/player/{name}/{path.name}": game.read(str(path)) for path in own}
