"""Add IK: giving the hands and feet controls, and keying those so that a clip does not change."""

from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from itertools import groupby, pairwise

import bpy
import numpy as np
from mathutils import Matrix, Vector

from ..compat import Take, ensure_curve, is_same_take
from ..ffi.arguments import Floats
from ..ffi.library import ModelError
from ..ffi.poles import aims, pole_angle, poles
from ..progress import pause, progress
from ..transforms import as_transforms
from .actions import active_take, read_take, timeline_of, users_take
from .armature_takes import held_takes
from .curves import digest_of, start_action
from .humanoids import humanoid_of
from .ik_controls import Controls, Limb, add_controls, controls_of, placed_at
from .ik_switches import CONSTRAINT, key_switches, switch_curve, switch_off, switches_of
from .key_ranges import replace_keys
from .sampling import Run, sampling
from .state import set_for_now

# Each row has a limb's three roles, the words for its control and its pole, and 1 if it bends forwards.
_LIMBS = (("arm", "forearm", "hand", "Hand", "Elbow", -1), ("thigh", "shin", "foot", "Foot", "Knee", 1))
_SIDES = {"left": "L", "right": "R"}

# In each frame that is still to be matched: the upper bone, the lower, the end, and the end's parent.
_Poses = dict[int, list[Matrix]]


def _fault_of(armature: bpy.types.Object, limb: Limb) -> str:
    chain = limb.chain(armature)
    if not chain:
        return f'"{limb.end}" does not hang from "{limb.lower}" and "{limb.upper}"'
    for bone in (armature.pose.bones[limb.end], *chain):
        if any(constraint.name != CONSTRAINT for constraint in bone.constraints):
            return f'"{bone.name}" has a constraint of its own'
    return ""


def _find_limbs(armature: bpy.types.Object, warnings: list[str]) -> list[Limb]:
    body = humanoid_of(armature)
    forward = (armature.matrix_world.inverted_safe().to_3x3() @ Vector(body.space[1])).normalized()
    limbs = []
    faults = []
    for side, letter in _SIDES.items():
        for upper, lower, end, control, pole, way in _LIMBS:
            names = [body.bone(f"{side}_{role}") or "" for role in (upper, lower, end)]
            outward = (way * forward).freeze()
            limb = Limb(names[0], names[1], names[2], f"IK {control}.{letter}", f"IK {pole}.{letter}", outward)
            if fault := _fault_of(armature, limb) if limb.end else "no bone was found for it":
                faults.append(f"the {side} {end} got no control, because {fault}")
            else:
                limbs.append(limb)
    if not limbs:
        raise ModelError(f"{armature.name} has no limb that IK can be added to: {faults[0]}")
    warnings += faults
    return limbs


async def _sample(
    context: bpy.types.Context, armature: bpy.types.Object, limbs: Sequence[Limb], run: Run
) -> dict[Limb, _Poses]:
    """A frame in which a limb follows its control already is the user's work, and is left out."""
    poses: dict[Limb, _Poses] = {limb: {} for limb in limbs}
    controlled = {limb for limb in limbs if controls_of(armature, limb)}
    with (
        sampling(context, [armature], own_timelines=False) as player,
        progress(context, len(run.frames), "Matching the controls") as show,
        ExitStack() as undo,
    ):
        set_for_now(undo, armature.data, "pose_position", "POSE")
        for done, frame in enumerate(player.step([run])):
            bones = armature.evaluated_get(context.evaluated_depsgraph_get()).pose.bones
            for limb in limbs:
                end = bones[limb.end]
                if not (limb in controlled and end.constraints[CONSTRAINT].influence):
                    posed = (bones[limb.upper], bones[limb.lower], end, end.parent)
                    poses[limb][frame] = [bone.matrix.copy() for bone in posed]
            show(done)
            await pause()
    return {limb: found for limb, found in poses.items() if found}


def _for_library(poses: Sequence[Sequence[Matrix]]) -> Floats:
    return as_transforms([matrix for pose in poses for matrix in pose[:3]]).reshape(-1, 3, 4, 3)


def _rotations(matrices: Sequence[Matrix]) -> list[Sequence[float]]:
    rotations = [matrix.to_quaternion() for matrix in matrices]
    for before, rotation in pairwise(rotations):
        if rotation.dot(before) < 0:  # The curve would go the long way round.
            rotation.negate()
    return [rotation[:] for rotation in rotations]


def _tip_locations(tip: bpy.types.Bone, parents: Sequence[Matrix], ends: Sequence[Matrix]) -> list[Sequence[float]]:
    from_parent = tip.matrix_local.inverted() @ tip.parent.matrix_local
    tail = Vector((0, tip.length, 0))
    in_parents = (parent.inverted_safe() @ end.translation for parent, end in zip(parents, ends, strict=True))
    return [(from_parent @ place - tail)[:] for place in in_parents]


def _key_controls(
    armature: bpy.types.Object, take: Take, controls: Controls, frames: range, poses: Sequence[Sequence[Matrix]]
) -> None:
    transforms = _for_library(poses)
    pole_places = map(Vector, poles(transforms, controls.solver.pole_angle))
    end_places = aims(transforms, controls.solver.pole_angle)
    ends = [placed_at(pose[2], place) for pose, place in zip(poses, end_places, strict=True)]
    to_control = controls.control.bone.matrix_local.inverted()
    to_pole = controls.pole.bone.matrix_local.inverted()
    moves = [to_control @ end for end in ends]
    controls.control.rotation_mode = "QUATERNION"
    keyed = (
        (controls.control, "location", [move.translation[:] for move in moves]),
        (controls.control, "rotation_quaternion", _rotations(moves)),
        (controls.pole, "location", [(to_pole @ place)[:] for place in pole_places]),
        (controls.tip, "location", _tip_locations(controls.tip.bone, [pose[3] for pose in poses], ends)),
    )
    for bone, name, values in keyed:
        for index, channel in enumerate(np.array(values, np.float32).T):
            replace_keys(ensure_curve(armature, take, bone.path_from_id(name), index, bone.name), frames, channel)
    for switch in controls.switches:
        replace_keys(switch_curve(armature, take, switch), frames, np.ones(1, np.float32))


def _runs_of(frames: Sequence[int]) -> Iterator[range]:
    for _, numbered in groupby(enumerate(sorted(frames)), lambda pair: pair[1] - pair[0]):
        run = [frame for _, frame in numbered]
        yield range(run[0], run[-1] + 1)


def _known_takes(armature: bpy.types.Object) -> list[Take]:
    of_clips = map(read_take, armature.wolfmodel_animation.takes)
    takes = filter(None, (timeline_of(armature), users_take(armature), active_take(armature), *of_clips))
    return [take for take in takes if take.action.is_editable]


@contextmanager
def _as_no_edit(takes: Sequence[Take]) -> Iterator[None]:
    """A split action that had not been edited still counts as unedited afterwards."""
    splits = [take.action for take in takes if take.action.wolfmodel.split_digest]
    unedited = [action for action in splits if action.wolfmodel.split_digest == digest_of(action)]
    yield
    for action in unedited:
        action.wolfmodel.split_digest = digest_of(action)


def _require_unshared(armature: bpy.types.Object, takes: Sequence[Take]) -> None:
    """All controls have the same names, so new keys for these would replace the other armature's."""
    for other in (item for item in bpy.data.objects if item != armature and any(switches_of(item))):
        for held in held_takes(other):
            if any(is_same_take(take, held) for take in takes):
                raise ModelError(
                    f'the action "{held.action.name}" also moves the controls of {other.name}; '
                    f"give {armature.name} a copy of its own"
                )


async def add_ik(
    context: bpy.types.Context, armature: bpy.types.Object, take: Take | None, frames: range, warnings: list[str]
) -> int:
    """Makes the limbs follow controls in these frames of the take. Returns how many limbs did not do so before."""
    for item in filter(None, (armature, armature.data, take and take.action)):
        if item.library or item.override_library:
            raise ModelError(f"{item.name} is linked from another .blend; add IK in that file, or append it instead")
    limbs = _find_limbs(armature, warnings)
    poses = await _sample(context, armature, limbs, Run(frames, {armature: take} if take else {}))
    pole_angles = {
        limb: pole_angle(_for_library(list(found.values())), limb.outward_angle(armature))
        for limb, found in poses.items()
        if not controls_of(armature, limb)
    }
    if poses:
        rewritten = _known_takes(armature) if pole_angles else []
        _require_unshared(armature, [take, *rewritten] if take else rewritten)
    if pole_angles:
        add_controls(context, armature, pole_angles)
    take = take or start_action(armature, armature.name).take
    takes = [take, *_known_takes(armature)]
    controls = {limb: own for limb in poses if (own := controls_of(armature, limb))}
    with _as_no_edit(takes):
        for each in takes:
            for switch in (switch for limb in pole_angles for switch in controls[limb].switches):
                switch_off(armature, each, switch)
        key_switches(armature, take)
        for limb, found in poses.items():
            for run in _runs_of(list(found)):
                _key_controls(armature, take, controls[limb], run, [found[frame] for frame in run])
    take.action.update_tag()
    context.scene.frame_set(context.scene.frame_current)
    return len(poses)
