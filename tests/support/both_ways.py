"""Every export of the Blender tests that takes frames from the keys is made again by stepping, and must be the same.

This costs little: exports that step anyway are not repeated, and nor are long ones, which the keys have made short.
"""

import sys
from dataclasses import dataclass, field, replace

import pytest

from support.blender import PACKAGE, addon

MOST_FRAMES = 300


@dataclass
class Ways:
    """What the exports of a test have done so far."""

    frames_from_keys: int = 0
    doubts: list[str] = field(default_factory=list)
    most_frames: int = MOST_FRAMES  # An export with more frames is not repeated.


def _contents(model):
    if model.format != "mdm":
        return model.write(), model.warnings
    with model.convert("mdx") as skeleton:
        return model.write(), skeleton.write(), model.warnings


def _record(patch, ways):
    shortcut = addon("exporter.shortcut")
    doubt_type = addon("scene.keyed_values").DoubtError
    from_keys = shortcut._from_keys

    def counting(context, run, read):
        hand_over = from_keys(context, run, read)
        ways.frames_from_keys += len(run.frames) if hand_over else 0
        return hand_over

    patch.setattr(shortcut, "_from_keys", counting)
    patch.setattr(doubt_type, "__init__", lambda _, reason: ways.doubts.append(reason))


def watch(patch):
    """`patch` is pytest's monkeypatch. Even runs of two frames then come from the keys."""
    shortcut, sampler = addon("exporter.shortcut"), addon("exporter.sampler")
    exporter, progress = addon("exporter.model"), addon("progress")
    make_model, shade_meshes = exporter.make_model, sampler.shade_meshes
    ways = Ways()
    shadings = []

    def remember_shadings(job, objects):
        shadings[:] = shade_meshes(job, objects)
        return shadings

    def by_stepping(context, job):
        with pytest.MonkeyPatch.context() as stepping:
            stepping.setattr(shortcut, "SHORTEST_RUN", sys.maxsize)
            stepping.setattr(sampler, "shade_meshes", lambda *_: shadings)  # Baking again would be slow.
            stepping.setattr(exporter, "progress", progress.progress)  # A test may be watching the first export's.
            return progress.finish(make_model(context, replace(job, warnings=[])))

    async def both_ways(context, job):
        before = ways.frames_from_keys
        model = await make_model(context, job)
        if before < ways.frames_from_keys <= before + ways.most_frames:
            with by_stepping(context, job) as stepped:
                is_same = _contents(stepped) == _contents(model)
            assert is_same, "the keys gave another model than stepping gives"
        return model

    _record(patch, ways)
    patch.setattr(shortcut, "SHORTEST_RUN", 2)
    patch.setattr(sampler, "shade_meshes", remember_shadings)
    for name, module in list(sys.modules.items()):
        if name.startswith(PACKAGE) and getattr(module, "make_model", None) is make_model:
            patch.setattr(module, "make_model", both_ways)
    return ways
