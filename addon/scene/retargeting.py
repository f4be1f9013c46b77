"""Making an action for one armature from the performance of another.

motion = await retargeted(context, of_action(source, action, scene_rate(scene)), target)
take = key_motion(target, motion.curves, "walk")
"""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager

import bpy
import numpy as np
from mathutils import Euler, Matrix, Quaternion

from ..compat import NewAction, Take
from ..ffi.arguments import Floats
from ..ffi.editing import Import
from ..ffi.library import ModelError
from ..ffi.retarget import Motion, Retarget
from ..stored.rig import axes_of, imported_bones, remember_rolls, rests_of
from ..stored.source import open_source
from ..stored.turn import into_armature, is_turned
from ..transforms import as_matrix, as_transforms, transformed
from .curves import write_keys
from .humanoids import humanoid_of, skeleton_of
from .ik_switches import CONSTRAINT, key_switches
from .performances import Performance, sample


@contextmanager
def _about(armature: bpy.types.Object) -> Iterator[None]:
    try:
        yield
    except ModelError as error:
        raise ModelError(f'armature "{armature.name}": {error}') from error


def _t_pose_of_file(armature: bpy.types.Object) -> Floats | None:
    """Returns None for an armature that was not imported, or whose file has no T pose."""
    with open_source(armature.wolfmodel.source) as source:
        if source is None or not source.model.bone_names:
            return None
        try:
            with Import(source.model, False, "T_POSE") as standing:
                pose = standing.pose()
        except ModelError:
            return None
    return into_armature(pose) if is_turned(armature.data) else pose


def standing_pose(armature: bpy.types.Object) -> Floats:
    """Returns a transform for each bone, in the armature's space.

    The bind pose of a game's character may crouch, and may not have the file's lengths. Its T pose has neither fault.
    """
    pose = _t_pose_of_file(armature)
    if pose is None:
        return rests_of(armature.data.bones)
    imported = {index: bone for index, bone in imported_bones(armature.data).items() if index < len(pose)}
    matrices = {
        bone.name: as_matrix(pose[index]) @ as_matrix(axes).inverted_safe()
        for (index, bone), axes in zip(imported.items(), axes_of(list(imported.values())), strict=True)
    }
    for bone in armature.data.bones:
        if bone.name not in matrices:
            matrices[bone.name] = bone.matrix_local
            if parent := bone.parent:
                matrices[bone.name] = matrices[parent.name] @ parent.matrix_local.inverted() @ bone.matrix_local
    return as_transforms([matrices[bone.name] for bone in armature.data.bones])


def _constraint_warnings(target: bpy.types.Object) -> Iterator[str]:
    for name in humanoid_of(target).roles:
        for constraint in target.pose.bones[name].constraints:
            if constraint.enabled and constraint.influence and constraint.name != CONSTRAINT:
                yield f'bone "{name}" has the constraint "{constraint.name}", which overrides its keys; turn it off'
                return


async def retargeted(
    context: bpy.types.Context,
    performance: Performance,
    target: bpy.types.Object,
    unit: float = 1,
    idle: Sequence[bpy.types.Collection] = (),
) -> Motion:
    """Changes nothing. `unit` is the number of game units in one unit of the target's own space.

    The `idle` collections are not needed for playing the source, and are disabled meanwhile to save time.
    """
    source = performance.armature
    source_body = humanoid_of(source)
    target_body = humanoid_of(target)
    skeleton = skeleton_of(target)
    with Retarget() as retarget:
        with _about(target):
            rests = rests_of(target.data.bones)
            retarget.set_target(skeleton.names, target_body, standing_pose(target), skeleton.parents, rests, unit)
        placement, poses = await sample(context, performance, idle)
        with _about(source):
            [standing] = transformed(as_transforms([placement]), standing_pose(source))
            retarget.set_source(source.data.bones.keys(), source_body, standing)
            retarget.set_replaces_t_pose(performance.replaces_t_pose)
            motion = retarget.run(poses, performance.fps)
    motion.warnings.extend(_constraint_warnings(target))
    return motion


def _rotation_curves(bone: bpy.types.PoseBone, quaternions: Floats) -> tuple[str, Floats]:
    """Returns the property that the bone is turned by, and its curves."""
    if bone.rotation_mode == "QUATERNION":
        return "rotation_quaternion", quaternions
    turns = [Quaternion(values) for values in quaternions.T]
    if bone.rotation_mode == "AXIS_ANGLE":
        return "rotation_axis_angle", np.array([(turn.angle, *turn.axis) for turn in turns], np.float32).T
    angles = [Euler((0, 0, 0), bone.rotation_mode)]
    for turn in turns:
        angles.append(turn.to_euler(bone.rotation_mode, angles[-1]))
    return "rotation_euler", np.array(angles[1:], np.float32).T


def _keyed_bones(armature: bpy.types.Object) -> set[str]:
    """The animator's own controls are left alone."""
    bones = armature.data.bones
    body = [bones[name] for name in humanoid_of(armature).roles]
    above = (parent for bone in body for parent in bone.parent_recursive)
    others = (bone for bone in bones if bone.use_deform or bone.wolfmodel.index >= 0)
    return {bone.name for bone in (*body, *above, *others)}


def _as_inherited(bones: Sequence[bpy.types.Bone], curves: Floats) -> Floats:
    """The library's curves are for bones that inherit as usual. A hinge needs other values for the same pose."""
    unusual = [bone for bone in bones if not (bone.use_inherit_rotation and bone.use_local_location)]
    numbers = {bone: number for number, bone in enumerate(bones)}
    needed = {each for bone in unusual for each in (bone, *bone.parent_recursive)}
    changed = curves.copy()
    for frame in range(curves.shape[2]):
        poses: dict[bpy.types.Bone | None, Matrix] = {None: Matrix.Identity(4)}
        for bone in sorted(needed, key=numbers.__getitem__):
            values = curves[numbers[bone], :, frame]
            parent_rest = bone.parent.matrix_local if bone.parent else Matrix.Identity(4)
            carried = poses[bone.parent] @ parent_rest.inverted() @ bone.matrix_local
            poses[bone] = carried @ Matrix.LocRotScale(values[:3], Quaternion(values[3:]), None)
            if bone in unusual:
                above = {"parent_matrix": poses[bone.parent], "parent_matrix_local": parent_rest}
                own = bone.convert_local_to_pose(poses[bone], bone.matrix_local, **above, invert=True)
                turn = own.to_quaternion()
                turn.make_compatible(Quaternion(changed[numbers[bone], 3:, max(frame - 1, 0)]))
                changed[numbers[bone], :, frame] = (*own.translation, *turn)
    return changed


def key_motion(armature: bpy.types.Object, curves: Floats, name: str) -> Take:
    """Makes an action that starts at frame 0. It is not assigned."""
    new = NewAction(name, armature)
    frames = np.arange(curves.shape[2], dtype=np.float32)
    keyed = _keyed_bones(armature)
    curves = _as_inherited(list(armature.data.bones), curves)
    for bone_name, values in zip(armature.data.bones.keys(), curves, strict=True):
        bone = armature.pose.bones[bone_name]
        if bone_name not in keyed:
            continue
        for member, channels in (("location", values[:3]), _rotation_curves(bone, values[3:])):
            for index, channel in enumerate(channels):
                write_keys(new.curve(bone.path_from_id(member), index, bone_name), frames, channel)
    remember_rolls(new.action, list(imported_bones(armature.data).values()))
    key_switches(armature, new.take)
    return new.take
