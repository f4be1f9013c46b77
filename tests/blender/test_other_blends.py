"""A character that is appended, linked or overridden from another .blend works as a local one does."""

import json

import bpy
import pytest
from support import blender, judge
from support.characters import SOLDIER, export_character, import_character, notes
from support.places import BODY, HEAD, SAMPLES
from support.scene import select_only
from support.stored_data import RELEASED, digest
from support.viewport import world_positions

VERSION_1 = RELEASED / "version-1.blend"


@pytest.fixture(params=["version 1", "current"])
def library(request, tmp_path):
    """A .blend with the RTCW soldier, who has a split clip and a playing one, and the Enemy Territory soldier."""
    if request.param == "version 1":
        return VERSION_1
    import_character(BODY, skin="winter")
    bpy.ops.wolfmodel.split_clips(clips="idle")
    bpy.ops.wolfmodel.play_clip(clip="walk")
    import_character(SAMPLES / "etmain/characters/soldier.char")
    bpy.ops.wm.save_as_mainfile(filepath=str(tmp_path / "library.blend"))
    blender.empty_scene()
    return tmp_path / "library.blend"


def bring(library, name, how, tmp_path):
    """Returns the character's objects, after the file has been saved and opened again."""
    place = {"directory": f"{library}/Collection/", "filename": name, "instance_collections": False}
    if how == "append":
        bpy.ops.wm.append(**place)
    else:
        bpy.ops.wm.link(**place)
    if how == "override":
        (linked,) = bpy.context.scene.collection.children
        linked.override_hierarchy_create(bpy.context.scene, bpy.context.view_layer, do_fully_editable=True)
        if linked in list(bpy.context.scene.collection.children):
            bpy.context.scene.collection.children.unlink(linked)
    for _ in range(2):  # The second time, an override has been saved with what migration added to it.
        bpy.ops.wm.save_as_mainfile(filepath=str(tmp_path / "saved.blend"))
        bpy.ops.wm.open_mainfile(filepath=str(tmp_path / "saved.blend"))
    objects = list(bpy.context.scene.objects)
    select_only(next(item for item in objects if item.type == "ARMATURE"))
    return objects


def assert_as_imported(library, folder, is_et):
    """The samples may be made anew, so the files of a released .blend are compared with those of its own export."""
    written = {path.relative_to(folder): digest(path) for path in folder.rglob("*.*")}
    assert len([path for path in written if path.suffix.startswith(".md")]) == (6 if is_et else 4)
    assert not [note for note in notes() if "action" in note or "part" in note or "parent" in note]
    bpy.ops.wm.open_mainfile(filepath=str(library))
    select_only(bpy.data.objects["body.001" if is_et else "body"])
    local = export_character(folder.with_name("local"))
    assert written == {path.relative_to(local): digest(path) for path in local.rglob("*.*")}


HOW = pytest.mark.parametrize("how", ["append", "link", "override"])


@HOW
def test_every_mdx_is_written(library, how, tmp_path):
    bring(library, "soldier.001", how, tmp_path)
    bpy.ops.wolfmodel.play_clip(clip="wave")
    assert_as_imported(library, export_character(tmp_path / "mod"), is_et=True)


@HOW
def test_split_clips_and_shape_keys_play_and_are_written(library, how, tmp_path):
    objects = bring(library, "soldier", how, tmp_path)
    legs = next(item for item in objects if item.wolfmodel.file_name == "l_legs")
    face = next(item for item in objects if getattr(item.data, "shape_keys", None))
    bpy.ops.export_scene.wolfmodel_clips(filepath=str(tmp_path / "body.mds"), clips="walk,idle")
    drawn = judge.draw(tmp_path / "body.mds").positions
    assert judge.distance(drawn, judge.draw(BODY, [*range(20, 40), *range(20)]).positions) <= 0.001
    bpy.ops.wolfmodel.play_clip(clip="idle")
    bpy.context.scene.frame_set(5)
    shown = world_positions(legs)
    assert judge.distance(shown, drawn[25, : len(shown)]) <= 0.01
    assert face.data.shape_keys.key_blocks["frame 5"].value == 0
    mod = export_character(tmp_path / "mod")
    assert judge.distance(judge.draw(mod / SOLDIER / "head.mdc").positions, judge.draw(HEAD).positions) == 0
    bpy.ops.wolfmodel.stop_clips()
    assert face.data.shape_keys.key_blocks["frame 5"].value == 1
    assert_as_imported(library, mod, is_et=False)


@pytest.mark.parametrize("how", ["link", "override"])
def test_the_panel_can_pick_and_tick_the_clips_of_a_linked_character(how, tmp_path):
    bring(VERSION_1, "soldier", how, tmp_path)
    (character,) = bpy.context.scene.collection.children
    owner, name = (character, "wolfmodel_clip") if how == "link" else (character.wolfmodel_figure, "active_clip")
    assert not owner.is_property_readonly(name)
    assert not character.wolfmodel_figure.clips[0].is_property_readonly("is_chosen")


def test_an_edit_to_an_override_is_written(library, tmp_path):
    objects = bring(library, "soldier", "override", tmp_path)
    for item in objects:
        if item.parent and item.parent.wolfmodel.file_name == "tag_mouth":
            item.location.z = 2
    drawn = judge.draw(export_character(tmp_path / "mod") / SOLDIER / "acc/helmet.md3").positions
    drawn[..., 2] -= 2
    assert judge.distance(drawn, judge.draw(BODY.parent / "acc/helmet.md3").positions) <= 0.001


@pytest.mark.parametrize("how", ["link", "override"])
def test_a_change_that_could_not_be_saved_is_refused(library, how, tmp_path):
    bring(library, "soldier", how, tmp_path)
    for change in ("split_clips", "add_clip", "remove_clip", "switch_skin"):
        with pytest.raises(RuntimeError, match=r"linked from another \.blend"):
            getattr(bpy.ops.wolfmodel, change)()


def test_an_instance_is_refused_with_the_remedy(tmp_path):
    bpy.ops.wm.link(directory=f"{VERSION_1}/Collection/", filename="soldier", instance_collections=True)
    select_only(*bpy.context.scene.objects)
    with pytest.raises(RuntimeError, match="only an instance of a character"):
        export_character(tmp_path / "mod")


def assert_body_is_as_released(tmp_path):
    select_only(bpy.data.objects["body"])
    sources = json.loads(VERSION_1.with_suffix(".json").read_text())["sources"]
    assert digest(export_character(tmp_path / "mod") / SOLDIER / "body.mds") == sources["rtcw.mds"]
    bpy.ops.export_scene.wolfmodel_clips(filepath=str(tmp_path / "idle.mds"), clips="idle")
    assert len(judge.draw(tmp_path / "idle.mds").positions) == 20


def test_old_data_is_migrated_as_soon_as_it_is_appended(tmp_path):
    bpy.ops.wm.append(directory=f"{VERSION_1}/Collection/", filename="soldier", instance_collections=False)
    bpy.context.view_layer.update()
    bpy.data.collections["soldier"].children.unlink(bpy.data.collections["rtcw"])
    bpy.context.scene.collection.children.link(bpy.data.collections["rtcw"])
    tracks = bpy.data.objects["body"].animation_data.nla_tracks
    tracks.remove(tracks["idle"])
    assert_body_is_as_released(tmp_path)


def test_old_data_is_migrated_when_the_add_on_is_enabled_later(tmp_path):
    blender.addon_utils.disable(blender.PACKAGE, default_set=True)
    bpy.ops.wm.open_mainfile(filepath=str(VERSION_1))
    bpy.data.objects["body"].animation_data.nla_tracks["idle"].name = "renamed in version 1"
    blender.enable()
    assert_body_is_as_released(tmp_path)
