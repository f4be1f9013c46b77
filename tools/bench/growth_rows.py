"""Ten times the frames, or the vertices, may cost fifteen times the time."""

import ctypes

import numpy as np
from ffi.model import Model
from harness import compare, long, row
from support.made_md3 import md3_bytes, swaying

FRAMES, VERTICES = 300, 500
# A planner works hardest when every frame can reach every other, or when there are many ways to cover them.
SLIGHT, WIDE = 3, 30


def release_memory():
    """glibc keeps a small job's memory for its next turn, but not a large job's. This makes both start cold."""
    ctypes.CDLL(None).malloc_trim(0)


def converter(*choices):
    def convert(model):
        with model.convert(*choices) as converted:
            converted.write()

    return convert


def job(work, frame_count, vertex_count, reach):
    """Reads a made MD3, and does the work on it."""
    codes = np.random.default_rng(0).integers(0, 128, (frame_count, vertex_count, 2), np.uint8).view("<i2")[..., 0]
    data = md3_bytes([swaying(frame_count, vertex_count, reach)], codes)

    def run():
        with Model.read(data) as model:
            work(model)

    return run


def growth_row(name, work, grown, reach=WIDE):
    size = (10 * FRAMES, VERTICES) if grown == "frames" else (FRAMES, 10 * VERTICES)
    named = row(f"Growth: {name}, 10 x {grown}", f"{FRAMES} frames of {VERTICES} vertices", 15)
    return named(lambda: compare(job(work, *size, reach), job(work, FRAMES, VERTICES, reach), before=release_memory))


standard, compact = converter("mdc", "", "standard"), converter("mdc", "", "compact")
decode_frames = growth_row("read and decode", Model.vertices, "frames")
decode_vertices = growth_row("read and decode", Model.vertices, "vertices")
standard_slight_frames = growth_row("standard MDC, slight motion", standard, "frames", SLIGHT)
standard_wide_frames = growth_row("standard MDC, wide motion", standard, "frames")
standard_wide_vertices = growth_row("standard MDC, wide motion", standard, "vertices")
compact_slight_frames = growth_row("compact MDC, slight motion", compact, "frames", SLIGHT)
compact_wide_frames = growth_row("compact MDC, wide motion", compact, "frames")
compact_wide_vertices = growth_row("compact MDC, wide motion", compact, "vertices")
split_vertices = growth_row("MDC split for Quake 3", converter("mdc", "q3"), "vertices")


@row("Growth: long to compact MDC, 10 x frames", "every tenth of it, on average", 15)
def bake_long():
    with Model.load(long()) as model:
        tenth = model.frame_count // 10

        def bake(length):
            for first in range(0, 10 * tenth, length):
                model.convert("mdc", mdc_mode="compact", frames=range(first, first + length)).close()

        whole, parts = compare(lambda: bake(10 * tenth), lambda: bake(tenth), repeats=3)
        return whole, parts / 10
