"""Levels of detail are made at every export, so they must cost little beside the rest of it."""

import numpy as np
from ffi.model import Model
from harness import compare, large, row
from support.copies import level
from support.meshes import write_md3
from support.skeletal_files import ball


@row("Make levels _1 and _2 of large", "read it and write a compact MDC", 8)
def both_levels():
    data = large().read_bytes()

    def compress():
        with Model.read(data) as model, model.convert("mdc", mdc_mode="compact") as mdc:
            mdc.write()

    return compare(lambda: (level(data, 1), level(data, 2)), compress, repeats=5)


def reduction(rows, frame_count):
    positions, uvs, triangles = ball(rows)
    data = write_md3((positions * np.linspace(3, 4, frame_count)[:, None, None], uvs, triangles))
    return lambda: level(data, 2)


@row("Growth: level _2, 10 x triangles", "30 frames of 1,984 triangles", 15)
def more_triangles():
    return compare(reduction(100, 30), reduction(32, 30), repeats=3)


@row("Growth: level _2, 10 x frames", "300 frames of 1,984 triangles", 15)
def more_frames():
    return compare(reduction(32, 3000), reduction(32, 300), repeats=3)
