"""What bones, armatures and actions remember, and the torso settings with their defaults."""

import re
from collections.abc import Sequence

import bpy
import numpy as np
from bpy.props import BoolProperty, FloatProperty, FloatVectorProperty, IntProperty, PointerProperty, StringProperty

from ..ffi.arguments import Floats
from ..transforms import as_transforms

_SPINE = re.compile("spine|torso|chest|waist|abdomen", re.IGNORECASE)
_LEG = re.compile("thigh|leg|hip|pelvis|tail", re.IGNORECASE)


class StoredBone(bpy.types.PropertyGroup):
    index: IntProperty(default=-1)  # in the imported file
    file_name: StringProperty()
    imported_as: StringProperty()  # Blender's name for it then, which shows whether it has been renamed
    axes: FloatVectorProperty(size=12)  # the file's bone in this one's space; zero unless imported
    has_torso_weight: BoolProperty()  # else it has the default
    torso_weight: FloatProperty()
    is_torso_parent: BoolProperty()


class StoredAction(bpy.types.PropertyGroup):
    source: PointerProperty(type=bpy.types.Text)  # an MDX that was imported onto an armature already there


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


def axes_of(bones: Sequence[bpy.types.Bone]) -> Floats:
    return np.array([bone.wolfmodel.axes[:] for bone in bones], np.float32).reshape(-1, 4, 3)


def _is_spine(bone: bpy.types.Bone) -> bool:
    return bool(bone.use_deform and _SPINE.search(bone.name))


def torso_parent(armature: bpy.types.Armature) -> bpy.types.Bone | None:
    """The one chosen, else the foot of the spine."""
    chosen = (bone for bone in armature.bones if bone.wolfmodel.is_torso_parent)
    return next(chosen, None) or next(filter(_is_spine, armature.bones), None)


def _spine_weights(armature: bpy.types.Armature) -> dict[str, float]:
    """They rise evenly to 1, from 0 if the legs hang from the spine's first bone."""
    first = torso_parent(armature)
    if first is None:
        return {}
    spine = [first]
    while above := next(filter(_is_spine, spine[-1].children_recursive), None):
        spine.append(above)
    start = 0 if len(spine) > 1 and any(_LEG.search(child.name) for child in first.children) else 1
    return {bone.name: step / (len(spine) - 1 + start) for step, bone in enumerate(spine, start)}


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
    del bpy.types.Bone.wolfmodel, bpy.types.Action.wolfmodel
    bpy.utils.unregister_class(StoredBone)
    bpy.utils.unregister_class(StoredAction)
