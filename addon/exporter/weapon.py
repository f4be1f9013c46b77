"""A new weapon for a mod. Its rig is sampled once, and the library cuts that into the game's models."""

from collections.abc import AsyncIterator, Sequence
from contextlib import ExitStack, asynccontextmanager
from typing import NamedTuple

import bpy
import numpy as np
from mathutils import Matrix

from ..ffi.arguments import Floats, Integers
from ..ffi.game import Clip, Game
from ..ffi.library import ModelError
from ..ffi.model import Model, require_frame_count
from ..ffi.weapon import BENDS, CHOSEN, MOST_PARTS, Weapon
from ..progress import pause, progress
from ..scene.characters import frames_of, loop_of, objects_of, takes_of
from ..scene.rig_parts import Carrier, carriers_in, rig_of
from ..scene.sampling import Run, sampling
from ..stored.weapon import CHOSEN_PART
from ..transforms import as_transforms
from .job import ExportJob
from .left_out import objects_left_out
from .material_warnings import warn_of_materials
from .meshes import read_array
from .model import show_animation
from .parts import PartFiles
from .sampler import Sampler
from .scene_warnings import warn_of_objects, warn_of_unkeyed_changes
from .space import Space
from .textures import Textures

_ALL_PARTS = (1 << MOST_PARTS) - 1


class SampledRig(NamedTuple):
    carriers: list[Carrier]
    places: Floats  # This has the shape (frames, carriers, 4, 3), and is in the weapon's space.
    choices: dict[int, Integers]  # A mesh that has chosen faces has the part of each triangle here, or -1.


def _read_choices(sampler: Sampler, frame: int) -> dict[int, Integers]:
    shown = sampler.objects(sampler.context.evaluated_depsgraph_get(), frame)
    choices = {}
    for number, mesh in enumerate(each.evaluated.data for each in shown if each.is_mesh):
        parts = mesh.attributes.get(CHOSEN_PART)
        if parts and (parts.domain, parts.data_type) == ("FACE", "INT"):
            faces = read_array(mesh.loop_triangles, "polygon_index", np.int32)
            choices[number] = read_array(parts.data, "value", np.int32)[faces] - 1
    return choices


@asynccontextmanager
async def sampled_rig(
    context: bpy.types.Context, job: ExportJob, runs: Sequence[Run], weapon: Weapon
) -> AsyncIterator[SampledRig]:
    """Gives the weapon the job's objects as its rig, which lasts until the end of the `async with`."""
    frame_count = sum(len(run.frames) for run in runs)
    require_frame_count(frame_count)
    carriers = carriers_in(job.objects)
    places: list[Matrix] = []
    space = Space(context, job, job.model)
    with Sampler(context, job, space, None, None) as sampler:
        with (
            sampling(context, job.objects, own_timelines=False) as player,
            progress(context, frame_count, "Frames of the weapon") as show,
            ExitStack() as undo,
        ):
            show_animation(job, undo)
            for done, frame in enumerate(player.step(runs)):
                if done == 0:
                    sampler.add_objects()
                    choices = _read_choices(sampler, frame)
                sampler.sample(frame)
                depsgraph = context.evaluated_depsgraph_get()
                places += (space.to_model(depsgraph, each.item) @ each.matrix(depsgraph) for each in carriers)
                show(done)
                await pause()
        warn_of_unkeyed_changes(job, player.unkeyed)
        rig = SampledRig(carriers, as_transforms(places).reshape(frame_count, len(carriers), 4, 3), choices)
        weapon.set_rig(sampler.export, [carrier.name for carrier in carriers], rig.places)
        yield rig


def lay_out_clips(scene: bpy.types.Scene, character: bpy.types.Collection) -> tuple[list[Run], list[Clip]]:
    """Returns the frames to sample, and the clips in them. Clips that play the same frames share them."""
    rig = rig_of(character)
    runs: list[Run] = []
    clips = []
    for clip in character.wolfmodel_figure.clips:
        run = Run(frames_of(clip, rig), takes_of(clip, rig))
        if not run.frames:
            continue
        if run not in runs:
            runs.append(run)
        first = sum(len(earlier.frames) for earlier in runs[: runs.index(run)])
        count = len(run.frames)
        masks = {"animated_mask": _ALL_PARTS & ~clip.held_mask, "hidden_mask": clip.hidden_mask}
        clips.append(Clip(clip.name, first, count, loop_of(clip, count), clip.fps, **masks))
    return runs or [Run(range(scene.frame_current, scene.frame_current + 1))], clips


def _set_parts(job: ExportJob, character: bpy.types.Collection, weapon: Weapon, rig: SampledRig) -> None:
    for part in character.wolfmodel_weapon.parts:
        carrier = Carrier(part.item, part.bone)
        if part.kind != "CARRIED":
            weapon.set_part(part.number, part.name, BENDS if part.kind == "BENDING" else CHOSEN)
        elif carrier in rig.carriers:
            weapon.set_part(part.number, part.name, rig.carriers.index(carrier))
        else:
            job.warn(
                f'what the part "{part.name}" moved with was renamed or deleted, so no clip hides it; remove the part, '
                "and add it again"
            )
    for mesh, parts in rig.choices.items():
        weapon.choose_triangles(mesh, parts)


async def weapon_files(
    context: bpy.types.Context, character: bpy.types.Collection, game: Game | None, engine: str, textures: Textures
) -> PartFiles:
    """Returns the files by game path."""
    if game is None:
        raise ModelError(f"the game that {character.name} is for was not found; set the Game Folder")
    export = PartFiles(context, character, engine, writes_skins=False, textures=textures)
    part = rig_of(character)
    job = ExportJob(objects_of(part), ".md3", engine=engine, model=part, textures=textures)
    if not any(item.type == "MESH" for item in job.objects):
        raise ModelError(f"{part.name} has no meshes, so there is nothing to write")
    warn_of_objects(job)
    runs, clips = lay_out_clips(context.scene, character)
    with Weapon.create(game, character.wolfmodel_figure.path, engine) as weapon:
        async with sampled_rig(context, job, runs, weapon) as rig:
            _set_parts(job, character, weapon, rig)
            for clip in clips:
                weapon.set_clip(clip)
            export.files = weapon.finish()
        export.warnings += weapon.describe().warnings
    for path, data in export.files.items():
        if path.endswith((".md3", ".mdc")):
            with Model.read(data) as model:
                warn_of_materials(job, model)
    export.warnings += job.warnings
    export.warnings += objects_left_out(context.scene, character)
    return export
