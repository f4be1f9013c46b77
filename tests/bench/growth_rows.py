"""Ten times the frames, or the vertices, may cost fifteen times the time."""

import numpy as np
from ffi.model import Model
from harness import compare, long, row
from support.made_md3 import md3_bytes, swaying

FRAMES, VERTICES = 300, 300
# A planner works hardest when every frame can reach every other, or when there are many ways to cover them.
REACHES = {"slight": 3, "wide": 30}


def conversion(mode, frame_count, vertex_count, reach):
    codes = np.random.default_rng(0).integers(0, 128, (frame_count, vertex_count, 2), np.uint8).view("<i2")[..., 0]
    data = md3_bytes([swaying(frame_count, vertex_count, reach)], codes)

    def convert():
        with Model.read(data) as model, model.convert("mdc", mdc_mode=mode) as mdc:
            mdc.write()

    return convert


def growth_row(mode, motion, grown):
    size = (10 * FRAMES, VERTICES) if grown == "frames" else (FRAMES, 10 * VERTICES)
    reach = REACHES[motion]
    named = row(f"Growth: {mode} MDC, {motion} motion, 10 x {grown}", f"{FRAMES} frames of {VERTICES} vertices", 15)
    return named(lambda: compare(conversion(mode, *size, reach), conversion(mode, FRAMES, VERTICES, reach)))


standard_slight_frames = growth_row("standard", "slight", "frames")
standard_wide_frames = growth_row("standard", "wide", "frames")
standard_wide_vertices = growth_row("standard", "wide", "vertices")
compact_slight_frames = growth_row("compact", "slight", "frames")
compact_wide_frames = growth_row("compact", "wide", "frames")
compact_wide_vertices = growth_row("compact", "wide", "vertices")


@row("Growth: long to compact MDC, 10 x frames", "every tenth of it, on average", 15)
def bake_long():
    with Model.load(long()) as model:
        tenth = model.frame_count // 10

        def bake(length):
            for first in range(0, 10 * tenth, length):
                model.convert("mdc", mdc_mode="compact", frames=range(first, first + length)).close()

        whole, parts = compare(lambda: bake(10 * tenth), lambda: bake(tenth), repeats=3)
        return whole, parts / 10
