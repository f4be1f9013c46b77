"""Exporting a mesh without the tag that it is parented to."""

import pytest
from support import judge
from support.characters import notes
from support.scene import add, add_armature, add_empty, export_model, select_only


def centre_of(path):
    return judge.draw(path).positions[0].mean(axis=0)


def cube_on(parent):
    cube = add(location=(1, 0, 0))
    cube.parent = parent
    return cube


@pytest.mark.parametrize("through_an_empty", [False, True])
def test_a_mesh_on_a_tag_that_is_left_out_is_in_its_space_or_is_named(through_an_empty, tmp_path):
    parent = add_empty("tag_torso", location=(0, 0, 14))
    select_only(cube_on(add_empty("handle", parent=parent) if through_an_empty else parent))
    assert judge.axis_error(centre_of(export_model(tmp_path / "a.md3", scope="SELECTED")), [1, 0, 14]) < 0.01
    assert [note for note in notes() if "not written in that tag's space" in note and "Relative to Tag" in note]

    written = export_model(tmp_path / "b.md3", scope="SELECTED", in_tag_space=True)
    assert judge.axis_error(centre_of(written), [1, 0, 0]) < 0.01
    assert not [note for note in notes() if "tag_torso" in note]


def test_a_tag_that_is_exported_too_changes_nothing(tmp_path):
    tag = add_empty("tag_torso", location=(0, 0, 14))
    select_only(cube_on(tag), tag)
    written = export_model(tmp_path / "a.md3", scope="SELECTED", in_tag_space=True)
    assert judge.axis_error(centre_of(written), [1, 0, 14]) < 0.01
    assert not [note for note in notes() if "tag_torso" in note]


def test_meshes_on_two_tags_and_on_a_tag_bone_are_each_named(tmp_path):
    on_bone = cube_on(add_armature("rig", {"tag_head": ((0, 0, 9), (0, 1, 9), None)}))
    on_bone.parent_type, on_bone.parent_bone = "BONE", "tag_head"
    select_only(on_bone, cube_on(add_empty("tag_torso")))
    export_model(tmp_path / "a.md3", scope="SELECTED", in_tag_space=True)
    assert len([note for note in notes() if "not written in that tag's space" in note]) == 2
