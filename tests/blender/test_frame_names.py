"""A frame's stored name follows the pose that it was imported with."""

import struct

import bpy
import numpy as np
import pytest
from support.command import Md3, sheet
from support.scene import export_model, import_model, reports

NAMES = [f"run{number:02}" for number in range(10)] + [f"idle{number:02}" for number in range(5)]


def named_file(path, with_mesh=True):
    """Its mesh and its tag are somewhere else in each frame."""
    data = bytearray(Md3([sheet(frames=len(NAMES))], {b"tag_a": (0, 0, 0)}).save(path).read_bytes())
    frames_at, tags_at = struct.unpack_from("<2i", data, 92)
    for frame, name in enumerate(NAMES):
        struct.pack_into("16s", data, frames_at + 56 * frame + 40, name.encode())
        struct.pack_into("<f", data, tags_at + 112 * frame + 64, frame * frame)
    struct.pack_into("<i", data, 84, with_mesh)
    path.write_bytes(data)
    return path


def names_in(path):
    data = path.read_bytes()
    (count,), (frames_at,) = struct.unpack_from("<i", data, 76), struct.unpack_from("<i", data, 92)
    return [data[frames_at + 56 * frame + 40 :][:16].rstrip(b"\0").decode() for frame in range(count)]


def curves():
    for action in bpy.data.actions:
        if hasattr(action, "layers"):
            for bag in action.layers[0].strips[0].channelbags:
                yield from bag.fcurves
        else:
            yield from action.fcurves


def retime(new_time):
    for curve in curves():
        for point in curve.keyframe_points:
            point.co.x = new_time(point.co.x)
        curve.update()


def exported_names(path, last):
    return names_in(export_model(path, frames="CUSTOM", frame_start=0, frame_end=last))


def insert_two_frames():
    retime(lambda time: time + 2 * (time >= 5))


@pytest.mark.parametrize("suffix", ["md3", "mdc"])
@pytest.mark.parametrize(("keys", "with_mesh"), [("RELATIVE", True), ("ABSOLUTE", True), ("RELATIVE", False)])
def test_names_move_with_their_frames_when_two_are_inserted(tmp_path, suffix, keys, with_mesh):
    import_model(named_file(tmp_path / "in.md3", with_mesh), keys=keys)
    insert_two_frames()
    assert exported_names(tmp_path / f"out.{suffix}", 16) == [*NAMES[:5], "", "", *NAMES[5:]]


def test_names_follow_frames_that_play_backwards(tmp_path):
    import_model(named_file(tmp_path / "in.md3"))
    retime(lambda time: 14 - time)
    assert exported_names(tmp_path / "out.md3", 14) == NAMES[::-1]


def test_frames_added_at_the_end_have_no_name(tmp_path):
    import_model(named_file(tmp_path / "in.md3"))
    assert exported_names(tmp_path / "out.md3", 16) == [*NAMES, "", ""]


def test_a_frame_that_was_reshaped_keeps_its_name_among_moved_ones(tmp_path):
    (item,) = import_model(named_file(tmp_path / "in.md3"))
    item.data.shape_keys.key_blocks["frame 11"].points.foreach_set("co", np.arange(48, dtype=np.float32))
    insert_two_frames()
    assert exported_names(tmp_path / "out.md3", 16) == [*NAMES[:5], "", "", *NAMES[5:]]


def test_a_model_that_was_scaled_keeps_its_names_until_frames_are_added(tmp_path, capfd):
    (item,) = import_model(named_file(tmp_path / "in.md3"))
    item.scale = 2, 2, 2
    assert exported_names(tmp_path / "out.md3", 14) == NAMES
    insert_two_frames()
    assert not any(exported_names(tmp_path / "out.md3", 16))
    assert "names were left out" in reports(capfd)
