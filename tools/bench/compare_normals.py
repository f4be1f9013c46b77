"""Compares the library's custom normals with Blender's, in every frame of every animated model that is at hand.

BLENDER=5.2 tests/in-blender tools/bench/compare_normals.py
"""

import sys
from contextlib import ExitStack

import bpy
import numpy as np
from support.blender import addon, empty_scene
from support.places import SHARED, corpus_models, openarena_models
from support.scene import import_model


def differing_frames(item, shapes):
    keyed = addon("exporter.keyed_meshes")
    evaluated = item.evaluated_get(bpy.context.evaluated_depsgraph_get())
    with ExitStack() as undo:
        ours = keyed._NormalsByLibrary(undo.enter_context(keyed._custom_normals_of(evaluated.data)), shapes)
        blenders = keyed._NormalsByBlender(evaluated, shapes, undo)
        return [place for place in range(len(shapes)) if not np.array_equal(ours.at(place), blenders.at(place))]


def main():
    compared = different = 0
    for path in openarena_models() + (corpus_models(".md3", ".mdc") if SHARED else []):
        with addon("ffi.model").Model.load(path) as model:
            frames = range(model.frame_count)
        if len(frames) == 1:
            continue
        empty_scene()
        for item in import_model(path):
            if item.data.loops:
                found = differing_frames(item, addon("scene.keyed_shapes").keyed_positions(item, frames))
                compared += len(frames)
                different += len(found)
                if found:
                    print(f"{path}: {item.name} differs in {len(found)} frames, from {found[0]} on")
    print(f"{different} of {compared} shapes differ")
    return 1 if different else 0


sys.exit(main())
