"""Use Pose as Rest: giving an armature the pose that it shows as its rest pose, so that nothing moves."""

from collections.abc import Mapping, Sequence
from contextlib import ExitStack
from dataclasses import dataclass

import bpy
import numpy as np
from mathutils import Matrix, Vector

from ..ffi.arguments import Floats
from ..ffi.editing import Import
from ..ffi.library import ModelError
from ..stored.rig import axes_of, imported_bones, rests_in_file, rolls_of
from ..stored.source import keep_rest_pose, open_source
from ..stored.turn import TO_ARMATURE, is_turned
from ..transforms import as_matrix, as_transform
from .armature_takes import claim_takes, playing_actions
from .bone_editing import editing_bones
from .curves import digest_of
from .models import model_of
from .offsets import find_offsets, offset_of, was_given_a_length
from .rekeying import BoneChange, Rekeyer, change_pose
from .reposing import ImportedShapes, repose
from .sampling import Run, sampling
from .state import leave_edit_mode, reveal, set_for_now

_SAME_SCALE = 1e-3
_FURTHEST = 1e6  # This is in lengths of a bone. Further out, rounding puts its tail on its head.
_NOTICEABLE = 0.02  # This is in game units.
_FRAMES_COMPARED = 12
_PROBE = 100.0  # A step this long is measured well, even far from the armature's origin.


def _bound_meshes(armature: bpy.types.Object) -> list[bpy.types.Object]:
    def is_bound(item: bpy.types.Object) -> bool:
        by_parenting = item.parent == armature and item.parent_type == "ARMATURE"
        return by_parenting or any(each.type == "ARMATURE" and each.object == armature for each in item.modifiers)

    return list(filter(is_bound, bpy.data.objects))


def _require_changeable(armature: bpy.types.Object, meshes: Sequence[bpy.types.Object]) -> None:
    for item in (armature, *meshes):
        if item.library or item.override_library:
            raise ModelError(f"{item.name} is linked from another .blend; change it in that file, or append it instead")
    for item in meshes:
        if item.type != "MESH":
            raise ModelError(f"{armature.name} deforms {item.name}, which is not a mesh; convert it to one")
    if armature.data.pose_position == "REST":
        raise ModelError(f"{armature.name} shows its rest pose; choose Pose Position in its properties, and pose it")


def _shown_pose(context: bpy.types.Context, armature: bpy.types.Object) -> dict[str, Matrix]:
    bones = armature.evaluated_get(context.evaluated_depsgraph_get()).pose.bones
    for bone in bones:
        if not all(abs(size - 1) < _SAME_SCALE for size in bone.matrix.to_scale()):
            raise ModelError(f'bone "{bone.name}" is scaled, which a rest pose cannot be; clear its scale')
        if not bone.head.length < _FURTHEST * bone.bone.length:
            raise ModelError(f'bone "{bone.name}" is too far from its armature to rest there; check its location')
    return {bone.name: Matrix.LocRotScale(bone.head, bone.matrix.to_quaternion(), None) for bone in bones}


def _sample(
    context: bpy.types.Context, armature: bpy.types.Object, meshes: list[bpy.types.Object]
) -> dict[str, Floats]:
    """Returns points of each bone and each mesh in some frames, under the words that name it."""
    scene = context.scene
    frames = range(scene.frame_start, scene.frame_end + 1)
    points: dict[str, list[Floats]] = {}
    with sampling(context, [armature, *meshes], own_timelines=False) as player:
        for _ in player.step([Run(frames[:: 1 + len(frames) // _FRAMES_COMPARED])]):
            depsgraph = context.evaluated_depsgraph_get()
            for bone in armature.evaluated_get(depsgraph).pose.bones:
                points.setdefault(f'bone "{bone.name}"', []).append(np.array([bone.head, bone.tail], np.float32))
            for item in meshes:
                vertices = item.evaluated_get(depsgraph).data.vertices
                positions = np.empty((len(vertices), 3), np.float32)
                vertices.foreach_get("co", positions.ravel())
                points.setdefault(item.name, []).append(positions)
    return {name: np.concatenate(found) for name, found in points.items()}


def _warn_of_movement(before: Mapping[str, Floats], after: Mapping[str, Floats], warnings: list[str]) -> None:
    distances = {
        name: float(np.linalg.norm(points - after[name], axis=1).max(initial=0))
        for name, points in before.items()
        if points.shape == after[name].shape
    }
    moved = sorted((name for name in distances if distances[name] > _NOTICEABLE), key=lambda name: -distances[name])
    if bone := next((name for name in moved if name.startswith('bone "')), None):
        warnings.append(
            f"{bone} now plays about {distances[bone]:.2f} units from where it did; check the constraints, drivers "
            "and NLA strips that move it, or undo this"
        )
    elif moved:
        warnings.append(
            f"where several bones share a vertex, Blender now blends them from another pose, so {moved[0]} plays about "
            f"{distances[moved[0]]:.2f} units from where it did; imported vertices that you leave alone "
            "export unchanged"
        )


@dataclass(frozen=True)
class _OldBone:
    rest: Matrix
    offset: Vector
    axes: Floats
    roll: float


def _old_bones(data: bpy.types.Armature) -> dict[str, _OldBone]:
    found = zip(data.bones, axes_of(data.bones), rolls_of(data.bones).tolist(), strict=True)
    return {bone.name: _OldBone(bone.matrix_local.copy(), offset_of(bone), axes, roll) for bone, axes, roll in found}


def _move_bones(
    context: bpy.types.Context, armature: bpy.types.Object, pose: Mapping[str, Matrix], old: Mapping[str, _OldBone]
) -> None:
    data = armature.data
    for bone in data.bones:
        if was_given_a_length(bone):
            bone.wolfmodel.has_step = False
    with ExitStack() as undo:
        set_for_now(undo, data, "wolfmodel_keeps_lengths", False)  # The pose does not fit the new rest yet.
        undo.enter_context(editing_bones(context, armature))
        lengths = {bone.name: bone.length for bone in data.edit_bones}
        for bone in data.edit_bones:
            bone.head = pose[bone.name].translation
            bone.tail = pose[bone.name] @ Vector((0, lengths[bone.name], 0))
        for bone in data.edit_bones:
            bone.align_roll(pose[bone.name].col[2].xyz)
    for bone, rest in zip(data.bones, rests_in_file(data.bones), strict=True):
        if bone.wolfmodel.index >= 0:
            bone.wolfmodel.axes = old[bone.name].axes.ravel()
            bone.wolfmodel.rest = rest.ravel()
    find_offsets(data)


def _change_of(bone: bpy.types.Bone, old: Mapping[str, _OldBone]) -> BoneChange:
    """Blender is asked, because a bone has settings for what it takes over from its parent."""
    parent = bone.parent.matrix_local if bone.parent else Matrix()
    old_parent = old[bone.parent.name].rest if bone.parent else Matrix()

    def converted(basis: Matrix) -> Matrix:
        pose = bone.convert_local_to_pose(
            basis, old[bone.name].rest, parent_matrix=parent, parent_matrix_local=old_parent
        )
        return bone.convert_local_to_pose(
            pose, bone.matrix_local, parent_matrix=parent, parent_matrix_local=parent, invert=True
        )

    at_rest = converted(Matrix())
    steps = [converted(Matrix.Translation(step)).translation - at_rest.translation for step in _PROBE * np.eye(3)]
    motion = np.array([at_rest.translation, *(step / _PROBE for step in steps)], np.float32)
    return BoneChange(motion, at_rest.to_quaternion(), old[bone.name].offset, offset_of(bone))


def _count_rolls_anew(action: bpy.types.Action, data: bpy.types.Armature, old: Mapping[str, _OldBone]) -> None:
    """The new rest pose counts as not rolled, so an action's rolls are kept relative to it."""
    angles = {kept.bone: kept.angle for kept in action.wolfmodel.rolls}
    action.wolfmodel.rolls.clear()
    for index, bone in imported_bones(data).items():
        if angle := angles.get(index, 0) - old[bone.name].roll:
            kept = action.wolfmodel.rolls.add()
            kept.bone = index
            kept.angle = angle


def _rekey(scene: bpy.types.Scene, armature: bpy.types.Object, old: Mapping[str, _OldBone], warnings: list[str]) -> int:
    changes = {bone: _change_of(bone.bone, old) for bone in armature.pose.bones}
    takes = claim_takes(armature, warnings)
    playing = playing_actions(armature)
    for take in takes:
        stored = take.action.wolfmodel
        is_unedited_split = stored.split_digest and stored.split_digest == digest_of(take.action)
        rekeyer = Rekeyer(armature, take, take.action in playing, range(scene.frame_start, scene.frame_end + 1))
        for bone, change in changes.items():
            rekeyer.rekey(bone, change)
        _count_rolls_anew(take.action, armature.data, old)
        if is_unedited_split:
            stored.split_digest = digest_of(take.action)
    for bone, change in changes.items():
        change_pose(bone, change)
    return len(takes)


def _own_source(armature: bpy.types.Object, meshes: Sequence[bpy.types.Object]) -> bpy.types.Text:
    """A duplicate of the model has the same source, and keeps the old rest pose."""
    text = armature.wolfmodel.source
    if text.is_editable and not any(
        item.pose and item != armature and item.wolfmodel.source == text for item in bpy.data.objects
    ):
        return text
    copy = text.copy()
    copy.use_fake_user = False
    for holder in filter(None, (armature, *armature.children_recursive, *meshes, model_of([armature]))):
        if holder.wolfmodel.source == text:
            holder.wolfmodel.source = copy
    return copy


def _repose_source(
    armature: bpy.types.Object, meshes: Sequence[bpy.types.Object], source: Import, handles: ExitStack
) -> ImportedShapes:
    """The export compares the scene with the source in this pose from now on."""
    pose = source.pose()
    for index, bone in imported_bones(armature.data).items():
        if index < len(pose):
            pose[index] = as_transform(as_matrix(rests_in_file([bone])[0]) @ as_matrix(axes_of([bone])[0]))
    reposed = handles.enter_context(Import(source.model, armature.wolfmodel.source.wolfmodel.weld, pose))
    keep_rest_pose(_own_source(armature, meshes), pose)
    return ImportedShapes(source, reposed)


def use_pose_as_rest(context: bpy.types.Context, armature: bpy.types.Object, warnings: list[str]) -> int:
    """Returns how many actions were keyed again."""
    meshes = _bound_meshes(armature)
    _require_changeable(armature, meshes)
    with ExitStack() as undo:
        leave_edit_mode(context, undo)
        reveal(context, [armature, *meshes], undo)
        pose = _shown_pose(context, armature)
        source = undo.enter_context(open_source(armature.wolfmodel.source))
        before = _sample(context, armature, meshes)

        if armature.animation_data:
            set_for_now(undo, armature.animation_data, "use_tweak_mode", False)
        for item in (armature, *meshes):
            if item.data.users > 1 + item.data.use_fake_user or not item.data.is_editable:
                item.data = item.data.copy()
        old = _old_bones(armature.data)
        old_rests = rests_in_file(armature.data.bones)
        _move_bones(context, armature, pose, old)
        count = _rekey(context.scene, armature, old, warnings)

        imported = _repose_source(armature, meshes, source, undo) if source and source.model.bone_names else None
        rests = (old_rests, rests_in_file(armature.data.bones))
        to_file = TO_ARMATURE.inverted() if is_turned(armature.data) else Matrix()
        for item in meshes:
            to_armature = armature.matrix_world.inverted_safe() @ item.matrix_world
            is_imported = item.wolfmodel.source == armature.wolfmodel.source
            repose(item, armature, to_file @ to_armature, rests, imported if is_imported else None)
        _warn_of_movement(before, _sample(context, armature, meshes), warnings)
    return count
