"""Finding every take that poses an armature, so that their keys can be changed."""

from collections.abc import Iterator
from typing import Any

import bpy

from ..compat import Take, curves_for, is_same_take, set_action, take_in
from .actions import read_take


def _players(armature: bpy.types.Object) -> list[bpy.types.AnimData | bpy.types.NlaStrip]:
    animation = armature.animation_data
    if animation is None:
        return []
    return [animation, *(strip for track in animation.nla_tracks for strip in track.strips)]


def _records(armature: bpy.types.Object) -> list[Any]:
    stored = armature.wolfmodel_animation
    return [stored.timeline, stored.set_aside, *stored.takes]


def held_takes(armature: bpy.types.Object) -> list[Take]:
    own = armature.wolfmodel_own_action
    takes = [*map(take_in, _players(armature)), *map(read_take, _records(armature)), own and Take(own)]
    return [take for take in takes if take]


def _poses(armature: bpy.types.Object, take: Take) -> bool:
    """True if most of the bones that the take has keys for are the armature's."""
    paths = (curve.data_path for curve in curves_for(armature, take))
    bones = {
        path.rpartition(".")[0] for path in paths if path.startswith("pose.bones[") and ".constraints[" not in path
    }
    return 2 * len(bones & {bone.path_from_id() for bone in armature.pose.bones}) > len(bones)


def playing_actions(armature: bpy.types.Object) -> set[bpy.types.Action]:
    animation = armature.animation_data
    if animation is None:
        return set()
    tracks = (track for track in animation.nla_tracks if animation.use_nla and not track.mute)
    return {animation.action, *(strip.action for track in tracks for strip in track.strips if not strip.mute)}


def _added_actions(armature: bpy.types.Object) -> Iterator[bpy.types.Action]:
    """These are laid over a pose, and so do not count from the rest."""
    for player in _players(armature):
        if getattr(player, "blend_type", getattr(player, "action_blend_type", "")) != "REPLACE":
            yield player.action


def _replace(armature: bpy.types.Object, old: bpy.types.Action, new: bpy.types.Action) -> None:
    for player in _players(armature):
        if player.action == old:
            set_action(player, new)
    stored = armature.wolfmodel_animation
    pointers = [(stored, "shown"), (stored, "retimed"), (armature, "wolfmodel_own_action")]
    for holder, name in [*pointers, *((record, "action") for record in _records(armature))]:
        if getattr(holder, name) == old:
            setattr(holder, name, new)


def claim_takes(armature: bpy.types.Object, warnings: list[str]) -> list[Take]:
    """Returns the armature's takes, and those that fit it and that no armature holds.

    An action that is linked, or that another armature may need as it is, is replaced with a copy.
    """
    others = [item for item in bpy.data.objects if item.pose and item != armature]
    of_others = [take for item in others for take in held_takes(item)]
    held = held_takes(armature)
    taken = {take.action for take in held + of_others}
    loose = [Take(action) for action in bpy.data.actions if action not in taken and not action.library]
    added = set(_added_actions(armature))
    takes: list[Take] = []
    for take in held + [take for take in loose if _poses(armature, take)]:
        if take.action not in added and not any(is_same_take(take, known) for known in takes):
            takes.append(take)

    copies = {}
    for take in takes:
        is_shared = any(is_same_take(take, other) for other in of_others)
        may_be_shared = take in loose and any(_poses(item, take) for item in others)
        if take.action not in copies and (is_shared or may_be_shared or not take.action.is_editable):
            copy = copies[take.action] = take.action.copy()
            copy.use_fake_user = True
            _replace(armature, take.action, copy)
            warnings.append(
                f'the action "{take.action.name}" is linked or fits another armature too, so it was left as it is; '
                f'{armature.name} has the copy "{copy.name}"'
            )
    return [Take(copies.get(take.action, take.action), take.slot) for take in takes]
