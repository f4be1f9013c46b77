"""Import leaves out the keys that say nothing, and editing still works as if they were there."""

import bpy
import numpy as np
from support.blender import addon
from support.characters import import_character
from support.places import BODY, corpus
from support.scene import export_model, import_model


def curves_of(armature):
    return addon("compat").curves_of(armature.animation_data.action)


def is_rotation(curve):
    return curve.data_path.endswith("rotation_quaternion")


def test_every_channel_has_a_curve_and_every_frame_a_rotation():
    """A channel with no curve would keep the value that the last action left in it."""
    import_model(BODY)
    armature = bpy.context.object
    frame_count = bpy.context.scene.frame_end + 1
    curves = curves_of(armature)
    assert len(curves) == 7 * len(armature.pose.bones)
    assert {tuple(curve.range()) for curve in curves} == {(0, frame_count - 1)}
    assert {len(curve.keyframe_points) for curve in curves if is_rotation(curve)} == {frame_count}
    assert min(len(curve.keyframe_points) for curve in curves) < frame_count / 2


def test_a_new_key_changes_no_other_clip():
    character = import_character(BODY)
    curve = min(curves_of(bpy.data.objects["body"]), key=lambda curve: len(curve.keyframe_points))
    frames = range(bpy.context.scene.frame_end + 1)
    ranges = (clip.ranges[0] for clip in character.wolfmodel_figure.clips if clip.group != "head")
    clip = next(range(each.first, each.first + each.count) for each in ranges if each.first > 0 and each.count > 2)
    before = np.array([curve.evaluate(frame) for frame in frames])
    curve.keyframe_points.insert(clip[1], 5)
    changed = set(np.flatnonzero(before != [curve.evaluate(frame) for frame in frames]))
    assert {clip[1]} <= changed <= set(clip)


def test_a_real_body_needs_under_three_quarters_of_the_keys_and_is_still_exact(tmp_path):
    path = corpus("rtcw/main/models/players/multi/body.mds")
    import_model(path)
    counts = [len(curve.keyframe_points) for curve in curves_of(bpy.context.object)]
    assert sum(counts) < 0.75 * len(counts) * 4275
    assert export_model(tmp_path / "body.mds").read_bytes() == path.read_bytes()
