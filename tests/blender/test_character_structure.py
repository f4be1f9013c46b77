"""A character's files do not depend on how the user has arranged its collections and objects."""

import bpy
import numpy as np
import pytest
from mathutils import Matrix
from support import judge
from support.characters import (
    SOLDIER,
    assert_unedited,
    chained,
    copy_of_game,
    export_character,
    import_character,
    meshes_of,
    notes,
    openarena_player,
    openarena_rows,
    parts_of,
    tag_of,
)
from support.places import BODY, HEAD, RIFLE, openarena
from support.scene import add, export_model, import_model, key, move_to, new_collection, select_only
from support.viewport import world_positions

IN_AN_MDC = 0.06  # An MDC's vertex may be 0.0251 units out on each axis, and an MDS's tag 0.01.


def furthest_from(points, drawn):
    return np.linalg.norm(points[:, None] - drawn, axis=-1).min(axis=1).max()


def drawn_head(folder, frame):
    return chained((folder / SOLDIER / "body.mds", frame, "tag_head"), (folder / SOLDIER / "head.mdc", min(frame, 15)))


def nest_body_in_a_new_collection(character, parts):
    new_collection("group", character).children.link(parts["body"])
    character.children.unlink(parts["body"])


def move_body_out_of_the_character(character, parts):
    bpy.context.scene.collection.children.link(parts["body"])
    character.children.unlink(parts["body"])


def nest_head_in_body(character, parts):
    parts["body"].children.link(parts["head"])
    character.children.unlink(parts["head"])


def link_tag_and_head_elsewhere(_character, parts):
    second = new_collection("favourites")
    for item in (tag_of(parts["body"], "tag_head"), meshes_of(parts["head"])[0]):
        second.objects.link(item)


def link_head_into_body(_character, parts):
    parts["body"].objects.link(meshes_of(parts["head"])[0])


def move_meshes_into_a_subcollection(_character, parts):
    inner = new_collection("inner", parts["body"])
    for item in list(parts["body"].objects):
        move_to(item, inner)


def rename_everything(character, parts):
    for number, collection in enumerate((character, *parts.values())):
        collection.name = f"collection {number}"


@pytest.mark.parametrize(
    "arrange",
    [
        nest_body_in_a_new_collection,
        move_body_out_of_the_character,
        nest_head_in_body,
        link_tag_and_head_elsewhere,
        link_head_into_body,
        move_meshes_into_a_subcollection,
        rename_everything,
    ],
)
def test_arranging_collections_changes_no_file(arrange, tmp_path):
    character = import_character(BODY)
    parts = parts_of(character)
    body_mesh = meshes_of(parts["body"])[0]
    arrange(character, parts)
    select_only(body_mesh)
    assert_unedited(export_character(tmp_path / "mod"))
    assert notes() == []
    assert judge.distance(drawn_head(tmp_path / "mod", 7), chained((BODY, 7, "tag_head"), (HEAD, 7))) == 0
    assert export_model(tmp_path / "head.mdc", collection=parts["head"].name).read_bytes() == HEAD.read_bytes()


@pytest.mark.parametrize("frame", [0, 7])
def test_a_head_whose_parent_was_cleared_stays_on_the_neck(frame, tmp_path):
    head = parts_of(import_character(BODY))["head"]
    bpy.context.scene.frame_set(frame)
    select_only(*meshes_of(head))
    bpy.ops.object.parent_clear(type="CLEAR_KEEP_TRANSFORM")
    mod = export_character(tmp_path / "mod")
    assert judge.distance(drawn_head(mod, 33), chained((BODY, 33, "tag_head"), (HEAD, 15))) <= 0.001
    assert any("not parented to tag_head" in note for note in notes())


@pytest.mark.parametrize("carrier", ["nothing", "bone", "constraint", "other tag"])
def test_a_new_mesh_in_a_part_is_drawn_where_it_was_seen(carrier, tmp_path):
    character = import_character(BODY)
    parts = parts_of(character)
    character.objects[0].location = (30, 10, 0)
    bpy.ops.wolfmodel.play_clip(clip="walk")
    bpy.context.scene.frame_set(27)
    neck = tag_of(parts["body"], "tag_head")
    cube = add(location=(0, 0, 0) if carrier != "nothing" else neck.matrix_world.translation)
    move_to(cube, parts["head"])
    if carrier == "bone":
        cube.parent, cube.parent_type, cube.parent_bone = neck.parent, "BONE", "head"
    elif carrier == "constraint":
        cube.constraints.new("COPY_TRANSFORMS").target = neck
    elif carrier == "other tag":
        cube.parent = tag_of(parts["body"], "tag_weapon")
    seen = world_positions(cube) - (30, 10, 0)
    assert furthest_from(seen, drawn_head(export_character(tmp_path / "mod"), 27)) <= IN_AN_MDC


def test_an_unparented_cube_rides_the_head_of_a_standing_quake_3_player(tmp_path):
    parts = parts_of(import_character("models/players/sarge", game_dir=str(openarena()), stand=True))
    cube = add(location=tag_of(parts["torso"], "tag_head").matrix_world @ Matrix.Translation((0, 0, 9)).translation)
    move_to(cube, parts["head"])
    seen = world_positions(cube)
    head = export_character(tmp_path / "mod") / "models/players/sarge/head.md3"
    rows = openarena_rows("sarge")
    stock = openarena_player("sarge")
    idle = rows[22][0] - rows[13][0] + rows[6][0]
    drawn = chained((stock / "lower.md3", idle, "tag_torso"), (stock / "upper.md3", rows[11][0], "tag_head"), (head, 0))
    assert furthest_from(seen, drawn) <= 0.03


def test_a_new_tag_takes_the_place_of_a_deleted_one(tmp_path):
    parts = parts_of(import_character(BODY))
    old = tag_of(parts["body"], "tag_head")
    new = old.copy()
    parts["body"].objects.link(new)
    new.location.z += 3
    select_only(old)
    bpy.ops.object.delete()
    select_only(*meshes_of(parts["head"]))
    seen = world_positions(meshes_of(parts["head"])[0])
    assert furthest_from(seen, drawn_head(export_character(tmp_path / "mod"), 0)) <= IN_AN_MDC


def test_a_model_that_was_taken_off_a_tag_is_written_in_its_own_space(tmp_path):
    hand = tag_of(parts_of(import_character(BODY))["body"], "tag_weapon")
    meshes = import_model(RIFLE)
    select_only(hand, *meshes)
    bpy.ops.wolfmodel.attach_to_tag()
    second = new_collection("favourites")
    second.objects.link(hand)
    second.objects.link(meshes[0])
    assert export_model(tmp_path / "on.md3").read_bytes() == RIFLE.read_bytes()
    select_only(*bpy.context.collection.objects)
    bpy.ops.object.parent_clear()
    assert export_model(tmp_path / "off.md3").read_bytes() == RIFLE.read_bytes()


def test_a_mesh_added_after_an_export_lands_in_the_active_part(tmp_path):
    body = parts_of(import_character(BODY))["body"]
    selected = bpy.context.selected_objects
    export_character(tmp_path / "mod")
    assert bpy.context.collection == body
    assert bpy.context.selected_objects == selected


@pytest.mark.parametrize("where", ["in the character", "on a tag", "moved out"])
def test_a_mesh_in_no_part_is_named(where, tmp_path):
    character = import_character(BODY)
    parts = parts_of(character)
    stray = meshes_of(parts["body"])[0] if where == "moved out" else add()
    move_to(stray, character if where == "in the character" else bpy.context.scene.collection)
    stray.parent = tag_of(parts["head"], "tag_mouth") if where == "on a tag" else None
    select_only(*meshes_of(parts["head"]))
    export_character(tmp_path / "mod")
    assert f"{stray.name} is in no part, and was left out; move it into the collection of a part" in notes()


def test_exporting_a_whole_character_as_one_model_says_so(tmp_path):
    export_model(tmp_path / "all.md3", collection=import_character(BODY).name)
    assert any("were merged into one model" in note for note in notes())


def test_a_deleted_part_is_named_and_comes_back_with_its_skin(tmp_path):
    hat = parts_of(import_character(BODY))["hat"]
    bpy.data.batch_remove([hat, *hat.objects])
    assert_unedited(export_character(tmp_path / "without"))
    assert any("helmet.md3 was deleted" in note for note in notes())
    bpy.ops.wolfmodel.switch_skin()
    assert_unedited(export_character(tmp_path / "with"))
    assert notes() == []


def test_a_copy_of_a_part_is_named_and_not_written(tmp_path):
    character = import_character(BODY)
    hat = parts_of(character)["hat"]
    copy = hat.copy()
    for item in hat.objects:
        copy.objects.unlink(item)
        copy.objects.link(item.copy())
        copy.objects[-1].parent = None
    character.children.link(copy)
    assert_unedited(export_character(tmp_path / "mod"))
    assert any(note.startswith(f"{copy.name} is not one of the parts") for note in notes())


def test_a_full_copy_of_the_scene_has_a_character_of_its_own(tmp_path):
    import_character(BODY)
    bpy.ops.wolfmodel.split_clips()
    first = bpy.context.scene
    bpy.ops.scene.new(type="FULL_COPY")
    (copy,) = bpy.context.scene.collection.children
    parts = parts_of(copy)
    select_only(*meshes_of(parts["head"]))
    assert_unedited(export_character(tmp_path / "copy"))
    assert notes() == []
    bpy.ops.export_scene.wolfmodel_clips(filepath=str(tmp_path / "walk.mds"), clips="walk")
    assert (
        judge.distance(judge.draw(tmp_path / "walk.mds").positions, judge.draw(BODY, range(20, 40)).positions) < 0.001
    )

    armature = tag_of(parts["body"], "tag_head").parent
    key(armature.pose.bones["head"], "rotation_quaternion", {5: (0.7, 0.7, 0, 0)})
    assert (export_character(tmp_path / "edited") / SOLDIER / "body.mds").read_bytes() != BODY.read_bytes()
    bpy.context.window.scene = first
    assert_unedited(export_character(tmp_path / "first"))


def test_a_duplicated_mesh_plays_the_clips_of_its_original(tmp_path):
    mesh = import_model(HEAD)[0]
    bpy.context.scene.frame_start, bpy.context.scene.frame_end = 4, 9
    bpy.ops.wolfmodel.add_clip()
    bpy.ops.wolfmodel.split_clips()
    select_only(mesh)
    bpy.ops.object.duplicate()
    select_only(mesh)
    bpy.ops.object.delete()
    bpy.ops.export_scene.wolfmodel_clips(filepath=str(tmp_path / "head.md3"))
    drawn = judge.draw(tmp_path / "head.md3").positions
    for written, stock in zip(drawn, judge.draw(HEAD, range(4, 10)).positions, strict=True):
        assert furthest_from(stock, written) <= 0.02
    assert not any("action" in note for note in notes())


def test_an_edited_part_of_another_skin_is_named(tmp_path):
    game = copy_of_game(tmp_path)
    skin = game / SOLDIER / "body_winter.skin"
    skin.write_text(skin.read_text().replace('md3_back, "acc/backpack.md3"', ""))
    backpack = parts_of(import_character(game / SOLDIER / "body.mds"))["back"]
    bpy.ops.wolfmodel.switch_skin(skin="winter")
    export_character(tmp_path / "mod")
    assert notes() == []
    meshes_of(backpack)[0].location.z = 2
    export_character(tmp_path / "mod")
    assert [note for note in notes() if note.startswith("backpack belongs to another skin")]
