"""What bones, armatures and actions remember, and the torso settings with their defaults."""

import re
from collections.abc import Sequence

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
from ..transforms import as_transforms

_SPINE = re.compile("spine|torso|chest|waist|abdomen", re.IGNORECASE)
_LEG = re.compile("thigh|leg|hip|pelvis|tail", re.IGNORECASE)
_ARM = re.compile("shoulder|clavicle|arm", re.IGNORECASE)
_SAME_DIRECTION = 1e-4
_LEAST_ROLL = 0.002  # radians; Edit Mode alone changes a roll by less


class StoredBone(bpy.types.PropertyGroup):
    index: IntProperty(default=-1)  # in the imported file
    file_name: StringProperty()
    imported_as: StringProperty()  # Blender's name for it then, which shows whether it has been renamed
    axes: FloatVectorProperty(size=12)  # the file's bone in this one's space; zero unless imported
    rest: FloatVectorProperty(size=12)  # as imported, which shows whether it has been rolled
    has_torso_weight: BoolProperty()  # else it has the default
    torso_weight: FloatProperty()
    is_torso_parent: BoolProperty()


class StoredRoll(bpy.types.PropertyGroup):
    bone: IntProperty()  # in the imported file
    angle: FloatProperty()


class StoredAction(bpy.types.PropertyGroup):
    source: PointerProperty(type=bpy.types.Text)  # an MDX that was imported onto an armature already there
    rolls: CollectionProperty(type=StoredRoll)  # of the bones that had been rolled by then
    split_digest: StringProperty()  # of its keys when it was split from the timeline


def bone_name_in_file(bone: bpy.types.Bone) -> str:
    return str(bone.wolfmodel.file_name if bone.name == bone.wolfmodel.imported_as else bone.name)


def imported_bones(armature: bpy.types.Armature) -> dict[int, bpy.types.Bone]:
    """By their index in the file. A copy has its original's index, and does not count."""
    found: dict[int, bpy.types.Bone] = {}
    for bone in armature.bones:
        stored = bone.wolfmodel
        if stored.index >= 0 and (stored.index not in found or bone.name == stored.imported_as):
            found[stored.index] = bone
    return found


def rests_of(bones: Sequence[bpy.types.Bone]) -> Floats:
    return as_transforms([bone.matrix_local for bone in bones])


def rolls_of(bones: Sequence[bpy.types.Bone]) -> Floats:
    """How far each has been rolled since its import; 0 if it points elsewhere, or was not imported."""
    then = np.array([bone.wolfmodel.rest[:] for bone in bones], np.float32).reshape(-1, 4, 3)
    now = rests_of(bones)
    angles = np.arctan2((now[:, 3] * then[:, 1]).sum(axis=1), (now[:, 1] * then[:, 1]).sum(axis=1))
    points_as_then = np.abs(now[:, 2] - then[:, 2]).max(axis=1) < _SAME_DIRECTION
    return np.where(points_as_then & (np.abs(angles) > _LEAST_ROLL), angles, 0).astype(np.float32)


def axes_of(bones: Sequence[bpy.types.Bone]) -> Floats:
    """A roll moves no vertex, so the file's bone stays where it was."""
    axes = np.array([bone.wolfmodel.axes[:] for bone in bones], np.float32).reshape(-1, 4, 3)
    rolls = rolls_of(bones)[:, None]
    x, z, cosines, sines = axes[..., 0], axes[..., 2], np.cos(rolls), np.sin(rolls)
    axes[..., 0], axes[..., 2] = x * cosines - z * sines, x * sines + z * cosines
    return axes


def remember_rolls(action: bpy.types.Action, bones: Sequence[bpy.types.Bone]) -> None:
    for bone, angle in zip(bones, rolls_of(bones), strict=True):
        if angle:
            kept = action.wolfmodel.rolls.add()
            kept.bone, kept.angle = bone.wolfmodel.index, angle


def rolled_since(action: bpy.types.Action, armature: bpy.types.Armature) -> list[bpy.types.Bone]:
    """The bones whose roll is not the one that an imported action was keyed for."""
    then = {kept.bone: kept.angle for kept in action.wolfmodel.rolls}
    bones = list(imported_bones(armature).values())
    return [
        bone
        for bone, angle in zip(bones, rolls_of(bones), strict=True)
        if abs(angle - then.get(bone.wolfmodel.index, 0)) > _LEAST_ROLL
    ]


def _is_spine(bone: bpy.types.Bone) -> bool:
    return bool(bone.use_deform and _SPINE.search(bone.name))


def torso_parent(armature: bpy.types.Armature) -> bpy.types.Bone | None:
    """The one chosen, else the foot of the spine."""
    chosen = (bone for bone in armature.bones if bone.wolfmodel.is_torso_parent)
    return next(chosen, None) or next(filter(_is_spine, armature.bones), None)


def _gap(a: bpy.types.Bone, b: bpy.types.Bone) -> float:
    return float((a.head_local - b.head_local).length + (a.tail_local - b.tail_local).length)


def _twins(bone: bpy.types.Bone) -> list[bpy.types.Bone]:
    """It and the controls in the very same place. In rigs such as Rigify's, the limbs hang from one of those."""
    return [
        other
        for other in bone.id_data.bones
        if other == bone or (not other.use_deform and _gap(bone, other) < bone.length / 100)
    ]


def _carries(twins: Sequence[bpy.types.Bone], limb: re.Pattern[str]) -> bool:
    return any(limb.search(child.name) for bone in twins for child in bone.children)


def _spine_weights(armature: bpy.types.Armature) -> dict[str, float]:
    """They rise evenly to 1 where the arms hang, from 0 if the legs hang from the spine's first bone."""
    spine, bone = [], torso_parent(armature)
    while bone:
        spine.append(_twins(bone))
        bone = next(filter(_is_spine, bone.children_recursive), None)
    start = 0 if len(spine) > 1 and _carries(spine[0], _LEG) else 1
    steps = list(enumerate(spine, start))
    top = next((step for step, twins in steps if step and _carries(twins, _ARM)), len(spine) - 1 + start)
    return {twin.name: min(step / top, 1) for step, twins in steps for twin in twins}


def torso_weights(armature: bpy.types.Armature) -> dict[str, float]:
    """By default the spine takes over from the legs gradually, and any other bone follows its parent."""
    spine, weights = _spine_weights(armature), dict[str, float]()
    for bone in armature.bones:  # parents come first
        if bone.wolfmodel.has_torso_weight:
            weights[bone.name] = bone.wolfmodel.torso_weight
        elif bone.name in spine:
            weights[bone.name] = spine[bone.name]
        elif bone.parent and not (bone.parent.name in spine and _LEG.search(bone.name)):
            weights[bone.name] = weights[bone.parent.name]
        else:
            weights[bone.name] = 0
    return weights


def _set_torso_weight(bone: bpy.types.Bone, weight: float) -> None:
    bone.wolfmodel.has_torso_weight, bone.wolfmodel.torso_weight = True, weight


def _get_torso_parent(armature: bpy.types.Armature) -> str:
    bone = torso_parent(armature)
    return bone.name if bone else ""


def _set_torso_parent(armature: bpy.types.Armature, name: str) -> None:
    for bone in armature.bones:
        bone.wolfmodel.is_torso_parent = bone.name == name


def register() -> None:
    bpy.utils.register_class(StoredRoll)
    bpy.types.Object.wolfmodel_own_action = PointerProperty(type=bpy.types.Action)  # an armature's, as imported
    for owner, group in ((bpy.types.Bone, StoredBone), (bpy.types.Action, StoredAction)):
        bpy.utils.register_class(group)
        owner.wolfmodel = PointerProperty(type=group)
    bpy.types.Bone.wolfmodel_torso_weight = FloatProperty(
        name="Torso Weight",
        description="How far the bone follows the torso's animation and aim (1) rather than the legs' (0)",
        min=0,
        max=1,
        subtype="FACTOR",
        options=set(),
        get=lambda bone: torso_weights(bone.id_data)[bone.name],
        set=_set_torso_weight,
    )
    bpy.types.Armature.wolfmodel_torso_parent = StringProperty(
        name="Torso Parent",
        description="The bone about which the game turns the torso",
        get=_get_torso_parent,
        set=_set_torso_parent,
    )


def unregister() -> None:
    del bpy.types.Bone.wolfmodel_torso_weight, bpy.types.Armature.wolfmodel_torso_parent
    del bpy.types.Bone.wolfmodel, bpy.types.Action.wolfmodel, bpy.types.Object.wolfmodel_own_action
    bpy.utils.unregister_class(StoredBone)
    bpy.utils.unregister_class(StoredAction)
    bpy.utils.unregister_class(StoredRoll)
