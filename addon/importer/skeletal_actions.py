"""Storing a skeleton's frames as an action. Enemy Territory keeps those frames in MDX files."""

from collections.abc import Sequence
from pathlib import PurePath

import bpy
import numpy as np

from ..compat import NewAction, Take, assign_take
from ..ffi import rig
from ..ffi.game import Clip
from ..ffi.keys import thin_bone_curves
from ..ffi.model import Model
from ..progress import progress
from ..scene.curves import write_keys
from ..scene.ik_switches import key_switches
from ..scene.models import model_of
from ..scene.offsets import allow_lengths
from ..stored.rig import axes_of, imported_bones, is_rehung, remember_rolls, rests_in_file
from ..stored.source import keep_source
from .job import ImportedModel
from .rollback import all_or_nothing

_CHANNELS = [("location", index) for index in range(3)] + [("rotation_quaternion", index) for index in range(4)]


def _bones_and_parents(armature: bpy.types.Object) -> tuple[list[bpy.types.Bone], list[int]]:
    """Returns the imported bones in the file's order, and their parents. Bones that the user added are skipped."""
    bones = [bone for _, bone in sorted(imported_bones(armature.data).items())]
    numbers = {bone.name: number for number, bone in enumerate(bones)}
    above = ([numbers[parent.name] for parent in bone.parent_recursive if parent.name in numbers] for bone in bones)
    return bones, [parents[0] if parents else -1 for parents in above]


def fits(armature: bpy.types.Object, model: Model) -> bool:
    """True if the model has the armature's bones. They are paired by their order alone, as in the game."""
    pairs = zip(*_bones_and_parents(armature), strict=True)
    return [bone.wolfmodel.file_parent if is_rehung(bone) else parent for bone, parent in pairs] == model.bone_parents


def _clip_ends(clips: Sequence[Clip]) -> list[int]:
    """Each curve has keys there, so that a key that the user adds in one clip changes no other."""
    spans = [(clip.first, clip.count) for clip in clips]
    spans += ((part.first, part.count) for clip in clips for part in clip.parts)
    return [frame for first, count in spans for frame in (first, first + count - 1)]


def new_take(
    context: bpy.types.Context, armature: bpy.types.Object, model: Model, name: str, clips: Sequence[Clip] = ()
) -> Take:
    """Makes an action with every frame of a model that fits the armature. The action is not assigned."""
    bones, parents = _bones_and_parents(armature)
    curves = rig.bone_curves(model, parents, rests_in_file(bones), axes_of(bones))
    rehung = [bone.wolfmodel.was_rehung for bone in bones]
    exact = curves[rehung]  # The leeway of such a bone would add to that of its parent in the file.
    thin_bone_curves(model, _clip_ends(clips), curves)
    curves[rehung] = exact
    frames = np.arange(model.frame_count, dtype=np.float32)
    new = NewAction(name, armature)
    with progress(context, len(bones)) as show:
        for done, (bone, channels) in enumerate(zip(bones, curves, strict=True)):
            show(done)
            owner = armature.pose.bones[bone.name].path_from_id()
            for (member, index), values in zip(_CHANNELS, channels, strict=True):
                keyed = ~np.isnan(values)
                write_keys(new.curve(f"{owner}.{member}", index, bone.name), frames[keyed], values[keyed])
    remember_rolls(new.action, bones)
    return new.take


def add_animation(
    context: bpy.types.Context, armature: bpy.types.Object, path: str, mdx: Model, clips: Sequence[Clip] = ()
) -> Take:
    """Keeps a further MDX as an action that remembers its file. `path` is used only to name it."""
    take = new_take(context, armature, mdx, PurePath(path).stem, clips)
    key_switches(armature, take)
    allow_lengths(armature.data, mdx)
    take.action.use_fake_user = True
    take.action.wolfmodel.source = keep_source(path, mdx, None, weld=False)
    return take


def _armature_for(context: bpy.types.Context, mdx: Model) -> bpy.types.Object | None:
    """Returns a fitting armature that the user is working on, or else the only fitting one in the scene."""
    fitting = [item for item in context.view_layer.objects if item.type == "ARMATURE" and fits(item, mdx)]
    active = context.view_layer.objects.active
    at_hand = (active, active and active.parent, *context.selected_objects, *context.collection.objects)
    return next((item for item in at_hand if item in fitting), fitting[0] if len(fitting) == 1 else None)


def play_on_armature(context: bpy.types.Context, path: str, mdx: Model) -> ImportedModel | None:
    """Returns None if no armature fits the MDX, which then needs one of its own."""
    if context.mode != "OBJECT":
        bpy.ops.object.mode_set(mode="OBJECT")
    armature = _armature_for(context, mdx)
    if armature is None:
        return None
    with all_or_nothing():
        take = add_animation(context, armature, path, mdx)
    if armature.animation_data and armature.animation_data.action:
        armature.animation_data.action.use_fake_user = True  # Saving would drop it otherwise.
    assign_take(armature, take)
    collection = model_of([armature]) or armature.users_collection[0]
    return ImportedModel(collection, armature=armature, warnings=mdx.warnings)
