"""Ten times the clips may cost fifteen times the time."""

import tempfile

import bpy
from harness import cpu_time, row
from support.blender import empty_scene
from support.places import BODY

FEW, MANY = 100, 1000


def soldier_with_clips(count):
    """Imports the sample's body, and gives it this many clips of two frames each."""
    empty_scene()
    bpy.ops.import_scene.wolfmodel(filepath=str(BODY))
    clips = bpy.context.collection.wolfmodel_figure.clips
    clips.clear()
    for number in range(count):
        clip = clips.add()
        clip.name = f"clip{number}"
        frames = clip.ranges.add()
        frames.first = number % 38
        frames.count = 2


def seconds(action):
    start = cpu_time()
    action()
    return cpu_time() - start


def time_to_split(count):
    soldier_with_clips(count)
    return seconds(bpy.ops.wolfmodel.split_clips)


def time_to_export(count):
    time_to_split(count)
    with tempfile.TemporaryDirectory() as folder:
        return seconds(lambda: bpy.ops.export_scene.wolfmodel_clips(filepath=f"{folder}/body.mds"))


def many_and_few(timer):
    return tuple(min(timer(count) for _ in range(2)) for count in (MANY, FEW))


@row("Split 1,000 clips into actions", "100 clips", target=15)
def split_clips():
    return many_and_few(time_to_split)


@row("Export 1,000 split clips", "100 clips", target=15)
def export_clips():
    return many_and_few(time_to_export)
