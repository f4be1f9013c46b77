"""Building a skeleton as an armature, with the surfaces and tags bound to it."""

from collections.abc import Sequence

import bpy
import numpy as np
from mathutils import Matrix

from ..compat import assign_take
from ..ffi import mirroring, rig
from ..ffi.arguments import Floats
from ..ffi.editing import Import
from ..ffi.game import Clip
from ..scene.actions import set_timeline
from ..scene.bone_editing import editing_bones
from ..scene.free_tags import TAG_BONES
from ..stored.rig import rests_in_file
from ..stored.turn import TO_ARMATURE, into_armature, turn_armature
from ..transforms import as_matrix
from .job import ImportedModel
from .skeletal_actions import new_take
from .tags import move_tag

_CLOSE_TO_THE_GAME = 0.01  # This is in game units.


def _add_bones(
    context: bpy.types.Context, armature: bpy.types.Object, source: Import, stored: Sequence[rig.Bone], can_mirror: bool
) -> list[bpy.types.Bone]:
    """Returns the new bones in the file's order."""
    names = mirroring.sided_names(source) if can_mirror else [bone.name for bone in stored]
    rests, lengths = rig.rests_and_lengths(source)
    parents = rig.editor_parents(source).tolist()
    if can_mirror:
        rests = into_armature(mirroring.with_mirrored_rolls(source, rests))
        turn_armature(armature)
    with editing_bones(context, armature):
        made = [armature.data.edit_bones.new(name or "bone") for name in names]
        for bone, wanted, parent, rest, length in zip(made, stored, parents, rests, lengths, strict=True):
            bone.head, bone.tail = rest[0], rest[0] + length * rest[2]
            bone.align_roll(rest[3])
            bone.parent = made[parent] if parent >= 0 else None
            bone.use_deform = not wanted.is_control
        names = [bone.name for bone in made]
    return [armature.data.bones[name] for name in names]


def _remember(bone: bpy.types.Bone, original: rig.Bone, axes: Floats, rest: Floats) -> None:
    stored = bone.wolfmodel
    stored.index, stored.file_name, stored.imported_as = original.source, original.name, bone.name
    stored.axes, stored.rest = axes.ravel(), rest.ravel()
    stored.has_torso_weight, stored.torso_weight = True, original.torso_weight
    stored.is_torso_parent = original.is_torso_parent


def _remember_parents(bones: Sequence[bpy.types.Bone], originals: Sequence[rig.Bone]) -> None:
    for bone, original in zip(bones, originals, strict=True):
        stored = bone.wolfmodel
        given = bone.parent.wolfmodel.index if bone.parent else -1
        if given != original.parent:
            stored.was_rehung = True
            stored.file_parent = original.parent
            stored.given_parent = given


def _sort_into_collections(armature: bpy.types.Armature) -> None:
    for name, deforms in (("Bones", True), (TAG_BONES, False)):
        if members := [bone for bone in armature.bones if bone.use_deform == deforms]:
            collection = armature.collections.new(name)
            for bone in members:
                collection.assign(bone)


def bind_surface(
    item: bpy.types.Object, armature: bpy.types.Object, bones: Sequence[bpy.types.Bone], found: rig.Weights
) -> None:
    groups = [item.vertex_groups.new(name=bone.name) if bone.use_deform else None for bone in bones]
    # A group takes many vertices at once only if they have the same weight.
    order = np.lexsort((found.weights, found.bones))
    changes = np.flatnonzero((np.diff(found.bones[order]) != 0) | (np.diff(found.weights[order]) != 0))
    for run in np.split(order, changes + 1):
        if len(run) and (group := groups[found.bones[run[0]]]):
            group.add(found.vertices[run].tolist(), found.weights[run[0]], "REPLACE")
    item.parent = armature
    item.modifiers.new("Armature", "ARMATURE").object = armature


def _hang_tags(source: Import, made: ImportedModel, bones: Sequence[bpy.types.Bone], axes: Floats) -> None:
    carriers, transforms = rig.tag_bones(source)
    curves = source.tag_curves() if (carriers < 0).any() else None
    for index, (empty, carrier) in enumerate(zip(made.tags, carriers, strict=True)):
        empty.parent = made.armature
        if curves is not None and carrier < 0:
            move_tag(empty, curves[index], f"{made.collection.name} {empty.name}")
            continue
        bone = bones[carrier]
        empty.parent_type, empty.parent_bone = "BONE", bone.name
        from_tail = Matrix.Translation((0, -bone.length, 0))  # Blender hangs a bone's children from its tail.
        empty.matrix_parent_inverse = from_tail @ as_matrix(axes[carrier])
        empty.location, empty.rotation_quaternion, _ = as_matrix(transforms[index]).decompose()


def _turn_with_armature(made: ImportedModel) -> None:
    """The meshes are turned as the bones are, so that they too can be edited and painted with X-Mirror."""
    for item in made.surfaces:
        item.data.transform(TO_ARMATURE)
    for empty in made.tags:
        if empty.parent_type == "OBJECT":
            empty.matrix_parent_inverse = TO_ARMATURE


def build_rig(
    context: bpy.types.Context,
    source: Import,
    made: ImportedModel,
    can_mirror: bool = False,
    clips: Sequence[Clip] = (),
) -> None:
    """Gives `made` its armature, and binds its surfaces and tags to it."""
    name, stored = made.collection.name, rig.bones_of(source.model)
    armature = made.armature = bpy.data.objects.new(name, bpy.data.armatures.new(name))
    made.collection.objects.link(armature)
    armature.show_in_front, armature.data.display_type = True, "STICK"
    bones = _add_bones(context, armature, source, stored, can_mirror)
    rests = rests_in_file(bones)
    axes = rig.bone_axes(source, rests)
    for bone, original, own_axes, rest in zip(bones, stored, axes, rests, strict=True):
        _remember(bone, original, own_axes, rest)
    _remember_parents(bones, stored)
    _sort_into_collections(armature.data)
    for index, item in enumerate(made.surfaces):
        bind_surface(item, armature, bones, rig.weights_of(source, index))
    _hang_tags(source, made, bones, axes)
    if can_mirror:
        _turn_with_armature(made)
    take = new_take(context, armature, source.model, name, clips)
    armature.wolfmodel_own_action = take.action
    assign_take(armature, take)
    set_timeline(armature, take)


def skinning_warnings(source: Import, is_t_pose: bool) -> list[str]:
    error = rig.skinning_error(source)
    if error <= _CLOSE_TO_THE_GAME:
        return []
    cause = "this mesh was not modelled in the T pose" if is_t_pose else "no one bind pose fits this mesh exactly"
    return [
        f"{cause}, so the viewport is up to {error:.3f} units from the game; "
        "vertices that you leave alone export unchanged"
    ]
