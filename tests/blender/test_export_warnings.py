"""Exports that succeed, but not as the user may think."""

import bpy
import pytest
from support.places import RIFLE
from support.scene import add, export_model, import_model


@pytest.fixture
def notes(tmp_path):
    def of_export():
        export_model(tmp_path / "out.md3")
        return [note.text for note in bpy.context.window_manager.wolfmodel_notes]

    return of_export


def test_an_untouched_import_has_none_in_any_frame(notes):
    import_model(RIFLE)
    bpy.context.scene.frame_current = 3
    assert notes() == []


def test_scaling_keyed_tags_with_their_mesh(notes):
    import_model(RIFLE)
    bpy.ops.transform.resize(value=(2, 2, 2), center_override=(0, 0, 0))
    (note,) = notes()
    assert "tag_flash" in note
    assert "parent it to an empty" in note


def test_swapping_the_image_of_an_imported_material(notes):
    material = import_model(RIFLE)[0].active_material
    next(node for node in material.node_tree.nodes if node.type == "TEX_IMAGE").image = bpy.data.images.new(
        "gold", 4, 4
    )
    (note,) = notes()
    assert "now shows gold" in note
    material.wolfmodel.shader = "models/mine/gold"
    assert notes() == []


def test_a_new_mesh_whose_material_names_no_texture(notes):
    cube = add()
    assert "needs a material" in notes()[0]
    cube.data.materials.append(bpy.data.materials.new("Wood"))
    assert "needs a material" in notes()[0]
    cube.active_material.name = "models/mine/wood"
    assert notes() == []


def test_two_tags_of_one_name(notes):
    import_model(RIFLE)
    bpy.ops.wolfmodel.add_tag(name="tag_flash")
    (note,) = notes()
    assert 'several tags are named "tag_flash"' in note
