"""What bones, armatures and actions remember, and the torso settings."""

from collections.abc import Sequence
from typing import NamedTuple

import bpy
import numpy as np
from bpy.props import (
    BoolProperty,
    CollectionProperty,
    FloatProperty,
    FloatVectorProperty,
    IntProperty,
    PointerProperty,
    StringProperty,
)

from ..ffi.arguments import Floats
from ..ffi.rig import default_torso_weights
from ..transforms import as_transforms
from .turn import into_file, is_turned

_SAME_DIRECTION = 1e-4
_LEAST_ROLL = 0.002  # This is in radians. Entering and leaving Edit Mode changes a roll by less.


class StoredLength(bpy.types.PropertyGroup):
    length: FloatProperty()


class StoredBone(bpy.types.PropertyGroup):
    index: IntProperty(default=-1)  # This is the bone's index in the imported file.
    file_name: StringProperty()
    imported_as: StringProperty()  # The bone's name after the import, which shows whether it has been renamed.
    axes: FloatVectorProperty(size=12)  # The file's bone in this bone's space. It is zero unless imported.
    rest: FloatVectorProperty(size=12)  # Its rest at the import, in the file's space. It shows a later roll.
    has_torso_weight: BoolProperty()  # False if the bone has the default weight.
    torso_weight: FloatProperty()
    is_torso_parent: BoolProperty()
    was_rehung: BoolProperty()  # True if the import gave it another parent than the file does.
    file_parent: IntProperty()  # These are then the indices of the two parents, or -1.
    given_parent: IntProperty()
    # The rest are for scene/offsets.py.
    has_step: BoolProperty()
    step: FloatVectorProperty()  # Where the file usually has the bone, in the axes that it gives the parent.
    other_lengths: CollectionProperty(type=StoredLength)  # Further MDX files have it at these distances.
    needs_offset: BoolProperty()  # True if the rest pose has it at another distance.
    rest_distance: FloatProperty()  # That distance, which shows whether the bone was moved in Edit Mode.


class StoredRoll(bpy.types.PropertyGroup):
    bone: IntProperty()  # This is the bone's index in the imported file.
    angle: FloatProperty()


class StoredAction(bpy.types.PropertyGroup):
    source: PointerProperty(type=bpy.types.Text)  # Only the action of a further MDX has one.
    rolls: CollectionProperty(type=StoredRoll)  # These bones had been rolled when the action was imported.
    split_digest: StringProperty()  # The digest of its keys when it was split from the timeline.


def bone_name_in_file(bone: bpy.types.Bone) -> str:
    return str(bone.wolfmodel.file_name if bone.name == bone.wolfmodel.imported_as else bone.name)


def imported_bones(armature: bpy.types.Armature) -> dict[int, bpy.types.Bone]:
    """Returns the bones by their index in the file. A copy has its original's index, and does not count."""
    found: dict[int, bpy.types.Bone] = {}
    for bone in armature.bones:
        stored = bone.wolfmodel
        if stored.index >= 0 and (stored.index not in found or bone.name == stored.imported_as):
            found[stored.index] = bone
    return found


def imported_parent(bone: bpy.types.Bone) -> bpy.types.Bone | None:
    """Bones that the user added are skipped."""
    return next((above for above in bone.parent_recursive if above.wolfmodel.index >= 0), None)


def is_rehung(bone: bpy.types.Bone) -> bool:
    """True if the file gives the bone another parent than Blender does. A parent that the user chose is meant."""
    if not bone.wolfmodel.was_rehung:
        return False
    parent = imported_parent(bone)
    return bool(bone.wolfmodel.given_parent == (parent.wolfmodel.index if parent else -1))


def parent_in_file(bone: bpy.types.Bone) -> bpy.types.Bone | None:
    if not is_rehung(bone):
        return bone.parent
    index = bone.wolfmodel.file_parent
    return next((other for other in bone.id_data.bones if 0 <= index == other.wolfmodel.index), None)


def rests_of(bones: Sequence[bpy.types.Bone]) -> Floats:
    return as_transforms([bone.matrix_local for bone in bones])


def rests_in_file(bones: Sequence[bpy.types.Bone]) -> Floats:
    """Returns the rests in the space of the file's frames, which is not the armature's if that is turned."""
    rests = rests_of(bones)
    return into_file(rests) if len(bones) and is_turned(bones[0].id_data) else rests


def rolls_of(bones: Sequence[bpy.types.Bone]) -> Floats:
    """Returns how far each bone was rolled since its import, or 0 if it points elsewhere or was not imported."""
    then = np.array([bone.wolfmodel.rest[:] for bone in bones], np.float32).reshape(-1, 4, 3)
    now = rests_in_file(bones)
    angles = np.arctan2((now[:, 3] * then[:, 1]).sum(axis=1), (now[:, 1] * then[:, 1]).sum(axis=1))
    points_as_then = np.abs(now[:, 2] - then[:, 2]).max(axis=1) < _SAME_DIRECTION
    return np.where(points_as_then & (np.abs(angles) > _LEAST_ROLL), angles, 0).astype(np.float32)


def axes_of(bones: Sequence[bpy.types.Bone]) -> Floats:
    """A roll moves no vertex, so the file's bone stays where it was."""
    axes = np.array([bone.wolfmodel.axes[:] for bone in bones], np.float32).reshape(-1, 4, 3)
    rolls = rolls_of(bones)[:, None]
    x = axes[..., 0].copy()
    z = axes[..., 2].copy()
    axes[..., 0] = x * np.cos(rolls) - z * np.sin(rolls)
    axes[..., 2] = x * np.sin(rolls) + z * np.cos(rolls)
    return axes


def remember_rolls(action: bpy.types.Action, bones: Sequence[bpy.types.Bone]) -> None:
    for bone, angle in zip(bones, rolls_of(bones), strict=True):
        if angle:
            kept = action.wolfmodel.rolls.add()
            kept.bone = bone.wolfmodel.index
            kept.angle = angle


def rolled_since(action: bpy.types.Action, armature: bpy.types.Armature) -> list[bpy.types.Bone]:
    """Returns the bones whose roll is not the one that an imported action was keyed for."""
    then = {kept.bone: kept.angle for kept in action.wolfmodel.rolls}
    bones = list(imported_bones(armature).values())
    return [
        bone
        for bone, angle in zip(bones, rolls_of(bones), strict=True)
        if abs(angle - then.get(bone.wolfmodel.index, 0)) > _LEAST_ROLL
    ]


class Torso(NamedTuple):
    weights: dict[str, float]  # The keys are the names of the bones.
    parent: str  # The bone that the torso turns about, or "" if there is none.


def torso_of(armature: bpy.types.Armature) -> Torso:
    """Returns what the user has set, and the library's defaults for the rest."""
    bones = list(armature.bones)  # Parents come first.
    numbers = {bone.name: number for number, bone in enumerate(bones)}
    chosen = [bone.wolfmodel.torso_weight if bone.wolfmodel.has_torso_weight else -1 for bone in bones]
    weights, pivot = default_torso_weights(
        names=list(numbers),
        parents=[numbers[bone.parent.name] if bone.parent else -1 for bone in bones],
        are_controls=[not bone.use_deform for bone in bones],
        ends=np.array([(bone.head_local[:], bone.tail_local[:]) for bone in bones], np.float32),
        chosen=np.array(chosen, np.float32),
        pivot=next((number for number, bone in enumerate(bones) if bone.wolfmodel.is_torso_parent), -1),
    )
    return Torso(dict(zip(numbers, weights.tolist(), strict=True)), bones[pivot].name if pivot >= 0 else "")


def _set_torso_weight(bone: bpy.types.Bone, weight: float) -> None:
    bone.wolfmodel.has_torso_weight = True
    bone.wolfmodel.torso_weight = weight


def _set_torso_parent(armature: bpy.types.Armature, name: str) -> None:
    for bone in armature.bones:
        bone.wolfmodel.is_torso_parent = bone.name == name


def register() -> None:
    bpy.utils.register_class(StoredRoll)
    bpy.utils.register_class(StoredLength)
    # This is the action that an armature was imported with.
    bpy.types.Object.wolfmodel_own_action = PointerProperty(type=bpy.types.Action)
    bpy.types.Armature.wolfmodel_has_offsets = BoolProperty()  # True if any of its bones needs one.
    bpy.types.Armature.wolfmodel_keeps_lengths = BoolProperty(
        name="Keep Lengths",
        description="Show each imported bone at the file's distance from its parent, as the game will play it",
        options=set(),
    )
    for owner, group in ((bpy.types.Bone, StoredBone), (bpy.types.Action, StoredAction)):
        bpy.utils.register_class(group)
        owner.wolfmodel = PointerProperty(type=group)
    bpy.types.Bone.wolfmodel_torso_weight = FloatProperty(
        name="Torso Weight",
        description="With 0 the bone follows the legs. With 1 it follows the animation and the aim of the torso",
        min=0,
        max=1,
        subtype="FACTOR",
        options=set(),
        get=lambda bone: torso_of(bone.id_data).weights[bone.name],
        set=_set_torso_weight,
    )
    bpy.types.Armature.wolfmodel_torso_parent = StringProperty(
        name="Torso Parent",
        description="The bone that the game turns the torso around",
        get=lambda armature: torso_of(armature).parent,
        set=_set_torso_parent,
    )


def unregister() -> None:
    del bpy.types.Bone.wolfmodel_torso_weight, bpy.types.Armature.wolfmodel_torso_parent
    del bpy.types.Bone.wolfmodel, bpy.types.Action.wolfmodel, bpy.types.Object.wolfmodel_own_action
    del bpy.types.Armature.wolfmodel_has_offsets, bpy.types.Armature.wolfmodel_keeps_lengths
    bpy.utils.unregister_class(StoredBone)
    bpy.utils.unregister_class(StoredAction)
    bpy.utils.unregister_class(StoredRoll)
    bpy.utils.unregister_class(StoredLength)
