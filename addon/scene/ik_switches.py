"""The influences of the constraints that Add IK makes. Each action says in which of its frames they are on."""

from collections.abc import Iterator

import bpy

from ..compat import Take, curves_for, ensure_curve
from .curves import write_keys

CONSTRAINT = "wolfmodel IK"
_GROUP = "IK Switches"


def switches_of(owner: bpy.types.ID) -> Iterator[bpy.types.Constraint]:
    bones = owner.pose.bones if getattr(owner, "pose", None) else ()
    return filter(None, (bone.constraints.get(CONSTRAINT) for bone in bones))


def is_switch(data_path: str) -> bool:
    return data_path.endswith(f'.constraints["{CONSTRAINT}"].influence')


def paths_of_controls(owner: bpy.types.ID) -> tuple[str, ...]:
    """Returns how the data path of each curve that Add IK makes begins."""
    paths: list[str] = []
    for bone in owner.pose.bones if getattr(owner, "pose", None) else ():
        if (switch := bone.constraints.get(CONSTRAINT)) and switch.type == "IK":
            targets = filter(None, map(owner.pose.bones.get, (switch.subtarget, switch.pole_subtarget)))
            paths += (each.path_from_id() for each in (bone, *targets))
    return (*paths, *(switch.path_from_id() for switch in switches_of(owner)))


def switch_curve(owner: bpy.types.ID, take: Take, switch: bpy.types.Constraint) -> bpy.types.FCurve:
    return ensure_curve(owner, take, switch.path_from_id("influence"), 0, _GROUP)


def switch_off(owner: bpy.types.ID, take: Take, switch: bpy.types.Constraint) -> None:
    first = take.action.curve_frame_range[0]
    curve = switch_curve(owner, take, switch)
    curve.keyframe_points.clear()
    write_keys(curve, [first], [0])


def key_switches(owner: bpy.types.ID, take: Take) -> None:
    """Without a key, a switch would stay as the last action left it. It goes on only if the take moves its control."""
    switches = list(switches_of(owner))
    if not (switches and take.action.is_editable):
        return
    paths = {curve.data_path for curve in curves_for(owner, take)}
    first = take.action.curve_frame_range[0]
    for switch in switches:
        if paths and switch.path_from_id("influence") not in paths:
            control = owner.pose.bones.get(switch.subtarget)
            is_on = control is not None and any(path.startswith(control.path_from_id()) for path in paths)
            write_keys(switch_curve(owner, take, switch), [first], [is_on])
