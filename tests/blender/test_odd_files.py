"""A file with gaps, shared blocks or unusable numbers comes back through Blender with the same bytes."""

import bpy
import numpy as np
import pytest
from support import judge, viewport
from support.blender import empty_scene
from support.odd_files import ORIGINALS, laid_out, odd_file, twin_surfaces
from support.places import shared
from support.scene import edit_mode, export_model, import_model

SEEDS = range(12)


def saved(path, data):
    path.write_bytes(data)
    return path


@pytest.mark.parametrize("file_format", ["md3", "mdc", "mds", "tag"])
def test_seeded_variants_come_back_with_the_same_bytes(file_format, tmp_path):
    changed = []
    for seed in SEEDS:
        empty_scene()
        data, oddities = odd_file(file_format, seed)
        import_model(saved(tmp_path / f"odd.{file_format}", data), weld=seed % 2 == 1)
        if export_model(tmp_path / f"out.{file_format}").read_bytes() != data:
            changed.append((seed, oddities))
    assert not changed


def test_seeded_variants_of_an_mdm_and_its_mdx_come_back_with_the_same_bytes(tmp_path):
    changed = []
    for seed in SEEDS:
        empty_scene()
        files = {suffix: odd_file(suffix, seed) for suffix in ("mdm", "mdx")}
        mdm, mdx = (saved(tmp_path / f"odd.{suffix}", data) for suffix, (data, _) in files.items())
        import_model(mdm, mdx_path=str(mdx))
        export_model(tmp_path / "out.mdm", write_mdx=True)
        for suffix, (data, oddities) in files.items():
            if (tmp_path / f"out.{suffix}").read_bytes() != data:
                changed.append((seed, suffix, oddities))
    assert not changed


@pytest.mark.parametrize("name", ["unused_shader_slot", "bytes_past_the_end", "empty_surface_zero_offsets"])
def test_real_odd_files_come_back_with_the_same_bytes(name, tmp_path):
    path = shared(f"cases/odd/{name}.md3")
    import_model(path)
    bpy.ops.wm.save_as_mainfile(filepath=str(tmp_path / "scene.blend"))
    bpy.ops.wm.open_mainfile(filepath=str(tmp_path / "scene.blend"))
    assert export_model(tmp_path / "out.md3").read_bytes() == path.read_bytes()


def move_uvs(item):
    item.data.uv_layers[0].uv.foreach_set("vector", viewport.read(item.data.uv_layers[0].uv, "vector", 2).ravel() / 2)


def delete_a_face(item):
    with edit_mode(item, faces=[0]):
        bpy.ops.mesh.delete(type="FACE")


@pytest.mark.parametrize("file_format", ["md3", "mdc", "mds"])
def test_an_edit_that_fits_changes_the_same_bytes_as_in_a_packed_file(file_format, tmp_path):
    counts = []
    for data in ORIGINALS[file_format].read_bytes(), laid_out(file_format, ["gaps", "shuffled", "trailing"]):
        empty_scene()
        move_uvs(import_model(saved(tmp_path / f"in.{file_format}", data))[0])
        edited = export_model(tmp_path / f"out.{file_format}").read_bytes()
        counts.append(np.count_nonzero(np.frombuffer(edited, np.uint8) != np.frombuffer(data, np.uint8)))
    assert counts[0] == counts[1] > 0


@pytest.mark.parametrize("edit", [move_uvs, delete_a_face])
@pytest.mark.parametrize("file_format", ["md3", "mdc", "mds"])
def test_an_edit_to_a_shared_block_reaches_only_its_own_surface(file_format, edit, tmp_path):
    drawn = []
    for ways in [], ["gaps", "shuffled", "shared", "trailing"]:
        empty_scene()
        edit(import_model(saved(tmp_path / f"in.{file_format}", laid_out(file_format, ways, [twin_surfaces])))[0])
        drawn.append(judge.draw(export_model(tmp_path / f"out.{file_format}"), [0]))
    packed, odd = drawn
    assert np.array_equal(packed.uvs, odd.uvs)
    assert np.array_equal(packed.triangles, odd.triangles)
    assert np.array_equal(packed.positions, odd.positions)
