"""Every MD3 and MDC of the corpus and of OpenArena, into Blender and out again."""

import bpy
import numpy as np
import pytest
from support import judge, viewport
from support.blender import empty_scene
from support.places import corpus_models, openarena_models

SETS = {"corpus": lambda: corpus_models(".md3", ".mdc", ".tag"), "openarena": openarena_models}
NOT_GAP_FREE = "gaps_between_blocks.md3"


def imported(path, **options):
    empty_scene()
    assert bpy.ops.import_scene.wolfmodel(filepath=str(path), **options) == {"FINISHED"}
    return [item for item in bpy.context.collection.objects if item.type == "MESH"]


def assert_shown_as_in_game(path, meshes):
    last = bpy.context.scene.frame_end
    frames = sorted({0, last // 3, last // 2, last})
    game = judge.draw(path, frames)
    tags = [item for item in bpy.context.collection.objects if item.type == "EMPTY"]
    for row, frame in enumerate(frames):
        bpy.context.scene.frame_set(frame)
        if len(game.triangles):
            corners = [viewport.read(item.data.loops, "vertex_index", 1, np.int32) for item in meshes]
            positions = np.concatenate(
                [viewport.world_positions(item)[c] for item, c in zip(meshes, corners, strict=True)]
            )
            assert judge.distance(positions, game.positions[row, game.triangles[:, (0, 2, 1)].ravel()]) < 0.001, path
        for name in set(game.tag_names):
            index = game.tag_names.index(name)
            wanted = game.tags[row, index]
            units, degrees = judge.tag_errors(viewport.transform_of(tags[index].matrix_world), wanted)
            is_rotation = judge.angle(np.cross(wanted[[2, 3, 1]], wanted[[3, 1, 2]]), wanted[1:]) < 0.01
            assert units < 0.001, path
            assert degrees < 0.01 or not is_rotation, path


@pytest.mark.parametrize("files", SETS)
def test_models_import_as_the_game_draws_them_and_are_valid_meshes(files):
    for path in SETS[files]():
        meshes = imported(path)
        if path.suffix != ".tag" and all(len(item.data.vertices) < 4000 for item in meshes):
            assert_shown_as_in_game(path, meshes)
        for item in meshes:
            assert not item.data.validate(), path
            item.modifiers.new("Subdivision", "SUBSURF").levels = 1
            assert len(viewport.world_positions(item)) >= len(item.data.vertices)


@pytest.mark.parametrize("options", [{"weld": False, "keys": "RELATIVE"}, {"weld": True, "keys": "ABSOLUTE"}], ids=str)
@pytest.mark.parametrize("files", SETS)
def test_unedited_models_export_to_the_same_bytes(files, options, tmp_path):
    changed = []
    for path in SETS[files]():
        imported(path, **options)
        out = tmp_path / f"out{path.suffix}"
        assert bpy.ops.export_scene.wolfmodel(filepath=str(out)) == {"FINISHED"}
        if out.read_bytes() != path.read_bytes() and path.name != NOT_GAP_FREE:
            changed.append(path)
    assert not changed
