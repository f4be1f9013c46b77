"""Frame names give clips, follow the pose that they were imported with, and come from clips and markers."""

import struct

import bpy
import numpy as np
import pytest
from support import judge
from support.characters import export_clips
from support.command import Md3, sheet
from support.scene import add, export_model, import_model, key, reports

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
    item.data.shape_keys.update_tag()  # Blender 4.2 does not notice foreach_set by itself.
    insert_two_frames()
    assert exported_names(tmp_path / "out.md3", 16) == [*NAMES[:5], "", "", *NAMES[5:]]


def test_a_model_that_was_scaled_keeps_its_names_until_frames_are_added(tmp_path, capfd):
    (item,) = import_model(named_file(tmp_path / "in.md3"))
    item.scale = 2, 2, 2
    assert exported_names(tmp_path / "out.md3", 14) == NAMES
    insert_two_frames()
    assert not any(exported_names(tmp_path / "out.md3", 16))
    assert "names were left out" in reports(capfd)


def numbered(name, count):
    return [f"{name}{number:02}" for number in range(count)]


def stored_clips():
    return bpy.context.collection.wolfmodel_figure.clips


@pytest.mark.parametrize("suffix", ["md3", "mdc"])
def test_names_are_imported_as_clips_and_the_file_comes_back(tmp_path, suffix, addon):
    path = tmp_path / f"in.{suffix}"
    with addon("ffi.model").Model.load(named_file(tmp_path / "named.md3")) as model, model.convert(suffix) as converted:
        converted.save(path)
    import_model(path)
    spans = [(clip.name, clip.ranges[0].first, clip.length) for clip in stored_clips()]
    assert spans == [("run", 0, 10), ("idle", 10, 5)]
    bpy.context.scene.timeline_markers.new("something else", frame=3)
    bpy.ops.wolfmodel.split_clips()
    assert export_model(tmp_path / f"out.{suffix}").read_bytes() == path.read_bytes()
    assert export_clips(tmp_path / f"clips.{suffix}").read_bytes() == path.read_bytes()


def test_a_renamed_or_shortened_clip_renames_its_frames(tmp_path):
    import_model(named_file(tmp_path / "in.md3"))
    stored_clips()["idle"].name = "rest"
    stored_clips()["run"].length = 8
    assert names_in(export_model(tmp_path / "out.md3")) == [*NAMES[:8], "", "", *numbered("rest", 5)]
    assert judge.distance(judge.draw(tmp_path / "out.md3").positions, judge.draw(tmp_path / "in.md3").positions) == 0


def test_export_clips_names_the_frames_after_the_clips(tmp_path):
    import_model(named_file(tmp_path / "in.md3"))
    stored_clips()["idle"].name = "rest"
    assert names_in(export_clips(tmp_path / "out.md3", clips="rest,run")) == [*numbered("rest", 5), *NAMES[:10]]


@pytest.mark.parametrize("source", ["clips", "markers"])
def test_a_new_model_gets_names_from_clips_or_markers(tmp_path, source):
    scene = bpy.context.scene
    key(add(), "location", {1: (0, 0, 0), 9: (9, 0, 0)})
    for name, first, last in (("open", 2, 5), ("shut", 6, 9)):
        if source == "markers":
            scene.timeline_markers.new(name, frame=first)
        else:
            scene.frame_start, scene.frame_end = first, last
            bpy.ops.wolfmodel.add_clip(clip=name)
    scene.frame_start = 1
    scene.frame_end = 9
    assert names_in(export_model(tmp_path / "door.md3")) == ["", *numbered("open", 4), *numbered("shut", 4)]
