"""What an import from the menu puts out of the way, the shader field, and cancelling."""

import bpy
import pytest
from support.characters import import_character, meshes_of, parts_of
from support.places import BODY, RIFLE
from support.rigs import the_armature
from support.scene import export_model, import_model
from support.snapshot import changes, snapshot


def visible_tags():
    return {item.name for item in bpy.context.scene.objects if item.name.startswith("tag_") and item.visible_get()}


def test_only_the_tags_that_carry_a_part_stay_until_the_others_are_asked_for():
    import_character(BODY)
    every_tag = visible_tags()
    assert "tag_weapon" in every_tag
    bpy.ops.wm.read_homefile(use_empty=True)
    import_character(BODY, show=True)
    assert visible_tags() == {"tag_head", "tag_back", "tag_mouth.001"}
    assert not the_armature().data.collections["Tags"].is_visible
    bpy.ops.wolfmodel.show_tags()
    assert visible_tags() == every_tag


@pytest.mark.parametrize("scope", ["COLLECTION", "SELECTED", "VISIBLE"])
@pytest.mark.parametrize("path", [BODY, RIFLE])
def test_tags_that_were_put_away_are_exported(path, scope, tmp_path):
    import_model(path, show=True)
    tags = [item for item in bpy.context.scene.objects if item.type == "EMPTY"]
    assert tags
    assert all(tag.hide_get() or tag.empty_display_size < 1 for tag in tags)
    assert export_model(tmp_path / path.name, scope=scope).read_bytes() == path.read_bytes()


def test_the_shader_field_shows_the_skin_and_takes_a_typed_shader(tmp_path):
    material = meshes_of(parts_of(import_character(BODY, skin="winter"))["body"])[0].active_material
    winter = material.wolfmodel_shader
    assert winter.startswith("models/players/soldier/body_winter")
    material.wolfmodel_shader = winter
    assert export_model(tmp_path / "body.mds").read_bytes() == BODY.read_bytes()
    material.wolfmodel_shader = "textures/mine"
    assert material.wolfmodel_shader == "textures/mine"
    assert b"textures/mine" in export_model(tmp_path / "body.mds").read_bytes()
    material.wolfmodel_shader = ""
    assert material.wolfmodel_shader == winter
    assert export_model(tmp_path / "body.mds").read_bytes() == BODY.read_bytes()


def test_closing_an_export_at_any_pause_leaves_the_scene_as_it_was(addon):
    character = import_character(BODY)
    the_armature().pose.bones["head"].constraints.new("LIMIT_ROTATION")
    bpy.ops.wolfmodel.play_clip(clip="walk")
    the_armature().pose.bones["spine"].location.x = 0.5
    before = snapshot()

    def start():
        return addon("exporter.character").character_files(bpy.context, character, "")

    pause_count = sum(1 for _ in start().__await__())
    assert pause_count > 40
    for stop in (1, 20, 41, pause_count):
        work = start()
        for _ in range(stop):
            work.send(None)
        assert addon("progress").tasks
        work.close()
        assert not addon("progress").tasks
        assert changes(before, snapshot()) == []
