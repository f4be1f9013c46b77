"""Whole characters and weapons: where their parts go, and writing them back."""

import re
import shutil

import bpy
import pytest
from support import judge
from support.characters import (
    SOLDIER,
    assert_unedited,
    chained,
    copy_of_game,
    export_character,
    gap,
    image_on,
    import_character,
    meshes_of,
    notes,
    openarena_player,
    openarena_rows,
    parts_of,
    positions_of,
    tag_of,
    unzipped,
    zipped_game,
)
from support.places import BODY, HEAD, RIFLE, SAMPLES, corpus, openarena
from support.rigs import WAVE, the_armature
from support.scene import add, export_model, import_model, key, reports, select_only

HELMET = BODY.parent / "acc/helmet.md3"
BACKPACK = BODY.parent / "acc/backpack.md3"
# An MDS's tag may be 0.01 units and 0.05 degrees out, which is 0.03 units at a rifle's length.
ON_A_TAG = 0.03


def attach(objects, tag):
    select_only(tag, *objects)
    return bpy.ops.wolfmodel.attach_to_tag()


def scaled_soldier(tmp_path):
    game = copy_of_game(tmp_path)
    with (game / SOLDIER / "body_default.skin").open("a") as skin:
        skin.write("playerscale 1.25\n")
    return game


@pytest.mark.parametrize("name", ["body.mds", "head.mdc", "acc/helmet.md3", "body_default.skin"])
def test_any_of_its_files_opens_the_character_as_sibling_collections(name):
    parts = parts_of(import_character(BODY.parent / name))
    assert parts.keys() == {"body", "head", "hat", "back"}
    assert bpy.context.collection == parts["body"]
    assert not any(part.children for part in parts.values())
    assert {item.parent for item in parts["hat"].objects} == {tag_of(parts["head"], "tag_mouth")}
    assert all(image_on(item) for part in parts.values() for item in meshes_of(part))


@pytest.mark.parametrize("scale", [1, 1.25])
def test_parts_are_where_the_games_tags_put_them(tmp_path, scale):
    game = zipped_game(tmp_path) if scale == 1 else scaled_soldier(tmp_path)
    parts = parts_of(import_character(f"{SOLDIER}/body.mds", game_dir=str(game)))
    for frame in (0, 7, 33):
        bpy.context.scene.frame_set(frame)
        neck, face = (BODY, frame, "tag_head"), min(frame, 15)
        assert gap(parts["body"], chained((BODY, frame), scale=scale)) <= 0.01 * scale
        assert gap(parts["head"], chained(neck, (HEAD, face), scale=scale)) <= ON_A_TAG
        assert gap(parts["hat"], chained(neck, (HEAD, face, "tag_mouth"), (HELMET, 0), scale=scale)) <= ON_A_TAG
        assert gap(parts["back"], chained((BODY, frame, "tag_back"), (BACKPACK, 0), scale=scale)) <= ON_A_TAG


def test_a_failed_import_leaves_nothing(tmp_path):
    game = copy_of_game(tmp_path, "etmain")
    shutil.rmtree(game / "animations")
    with pytest.raises(RuntimeError, match=r"body\.mdm"):
        import_character(game / "characters/soldier.char")
    assert not [*bpy.data.collections, *bpy.data.objects, *bpy.data.images, *bpy.data.materials]


def test_a_broken_accessory_is_left_out_with_a_warning(tmp_path, capfd):
    game = copy_of_game(tmp_path)
    (game / SOLDIER / "acc/helmet.md3").write_bytes(HELMET.read_bytes()[:300])
    assert parts_of(import_character(game / SOLDIER / "body.mds")).keys() == {"body", "head", "back"}
    assert "helmet.md3" in reports(capfd)


def test_the_import_is_one_undo_step():
    bpy.ops.ed.undo_push()
    bpy.ops.import_scene.wolfmodel_character("EXEC_DEFAULT", True, filepath=str(BODY))
    bpy.ops.ed.undo()
    assert not bpy.data.objects


def test_another_skin_swaps_accessories_and_keeps_their_edits(tmp_path):
    game = copy_of_game(tmp_path)
    skin = game / SOLDIER / "body_winter.skin"
    skin.write_text(skin.read_text().replace('md3_back, "acc/backpack.md3"', 'md3_belt, "acc/backpack.md3"'))
    character = import_character(game / SOLDIER / "body.mds")
    backpack = parts_of(character)["back"]
    bpy.ops.wolfmodel.switch_skin(skin="winter")
    parts = parts_of(character)
    assert parts.keys() == {"body", "head", "hat", "belt"}
    assert meshes_of(parts["belt"])[0].parent == tag_of(parts["body"], "tag_ubelt")
    assert image_on(meshes_of(parts["hat"])[0]).name == "helmet_winter.tga"
    bpy.ops.wolfmodel.switch_skin(skin="default")
    assert parts_of(character)["back"] == backpack
    assert "belt" not in parts_of(character)


def test_the_head_can_wear_another_skin_than_the_body():
    parts = parts_of(import_character(BODY))
    bpy.ops.wolfmodel.switch_skin(head_skin="winter")
    assert [image_on(meshes_of(parts[role])[0]).name for role in ("body", "head")] == ["body.tga", "head_winter.tga"]


def test_an_attached_weapon_follows_the_tag_and_exports_unchanged(tmp_path):
    body = parts_of(import_character(BODY))["body"]
    meshes = import_model(RIFLE)
    rifle = bpy.context.collection
    assert attach(meshes[:1], tag_of(body, "tag_weapon")) == {"FINISHED"}
    assert export_model(tmp_path / "rifle.md3").read_bytes() == RIFLE.read_bytes()
    bpy.context.scene.frame_set(27)
    assert gap(rifle, chained((BODY, 27, "tag_weapon"), (RIFLE, 4))) <= ON_A_TAG


@pytest.mark.parametrize(("carrier", "tag", "moved"), [("head", "tag_mouth", "body"), ("body", "tag_back", "body")])
def test_attaching_a_model_to_what_it_carries_is_refused(carrier, tag, moved):
    parts = parts_of(import_character(BODY))
    before = {item: item.parent for item in bpy.data.objects}
    with pytest.raises(RuntimeError, match="itself carried"):
        attach(meshes_of(parts[moved]), tag_of(parts[carrier], tag))
    assert {item: item.parent for item in bpy.data.objects} == before


def test_a_whole_character_can_be_attached():
    character = import_character(BODY)
    import_model(RIFLE)
    muzzle = tag_of(bpy.context.collection, "tag_flash")
    attach(meshes_of(parts_of(character)["body"]), muzzle)
    assert character.objects[0].parent == muzzle


@pytest.mark.parametrize(("folder", "start"), [("main", f"{SOLDIER}/body.mds"), ("etmain", "characters/soldier.char")])
def test_an_unedited_character_goes_back_byte_for_byte(tmp_path, folder, start):
    character = import_character(start, game_dir=str(zipped_game(tmp_path, folder)))
    character.objects[0].location, character.objects[0].rotation_euler = (40, -25, 3), (0, 0, 1)
    bpy.ops.wolfmodel.play_clip(clip="walk" if folder == "main" else "wave")
    assert_unedited(export_character(tmp_path / "mod"), folder)


def test_a_scaled_character_goes_into_a_folder_at_its_own_size(tmp_path):
    game = scaled_soldier(tmp_path)
    import_character(game / SOLDIER / "body.mds")
    written = list(export_character(tmp_path / "mod").rglob("*.*"))
    assert tmp_path / "mod" / SOLDIER / "body.mds" in written
    assert all(file.read_bytes() == (game / file.relative_to(tmp_path / "mod")).read_bytes() for file in written)


def test_edits_reach_their_own_part_and_its_skin(tmp_path):
    parts = parts_of(import_character(BODY))
    image = next(
        node for node in meshes_of(parts["body"])[0].active_material.node_tree.nodes if node.type == "TEX_IMAGE"
    )
    image.image = bpy.data.images.load(str(BODY.with_name("body_winter.tga")))
    nose = add()
    nose.name, nose.parent = "h_nose", tag_of(parts["body"], "tag_head")
    nose.active_material = bpy.data.materials.new("textures/red")
    parts["body"].objects.unlink(nose)
    parts["head"].objects.link(nose)
    files = unzipped(export_character(tmp_path / "out.pk3"))
    changed = {name.rpartition("/")[2] for name in files if files[name] != (SAMPLES / "main" / name).read_bytes()}
    assert changed == {"head.mdc", "head_default.skin", "head_winter.skin", "body_default.skin"}
    assert f"l_legs,{SOLDIER}/body_winter.tga".encode() in files[f"{SOLDIER}/body_default.skin"]
    original = BODY.with_name("head_default.skin").read_bytes()
    assert files[f"{SOLDIER}/head_default.skin"].split() == [*original.split(), b"h_nose,textures/red"]


def test_a_part_that_cannot_be_exported_stops_all_writing(tmp_path):
    meshes_of(parts_of(import_character(BODY))["hat"])[0].location.x = 2000
    with pytest.raises(RuntimeError, match=r"helmet\.md3"):
        export_character(tmp_path / "mod")
    assert not (tmp_path / "mod").exists()


def test_export_says_that_an_attached_model_is_not_a_part(tmp_path, capfd):
    body = parts_of(import_character(BODY))["body"]
    attach(import_model(RIFLE), tag_of(body, "tag_weapon"))
    export_character(tmp_path / "out.pk3")
    assert "rifle is attached" in reports(capfd)


@pytest.mark.parametrize("name", ["main", "etmain"])
def test_an_unedited_character_passes_the_check(tmp_path, capfd, name):
    import_character(SAMPLES / name / SOLDIER / "head.mdc")
    reports(capfd)
    export_character(tmp_path / "out.pk3")
    assert "Warning" not in reports(capfd)


def test_both_exports_say_what_will_fail_in_the_game(tmp_path, capfd):
    body = parts_of(import_character(BODY))["body"]
    tag_of(body, "tag_footleft").name = "tag_toe"
    meshes_of(body)[0].active_material = bpy.data.materials.new("textures/nowhere")
    bpy.ops.export_scene.wolfmodel_character(filepath=str(tmp_path / "out.pk3"), engine="RTCW_SP")
    said = reports(capfd)
    assert re.search(r"Will fail in the game: \S*body.mds: .*tag_footleft", said) and "textures/nowhere" in said
    bpy.ops.export_scene.wolfmodel_clips(filepath=str(tmp_path / "body.mds"), engine="RTCW_SP")
    assert 'Will fail in the game: body.mds: there is no tag "tag_footleft"' in reports(capfd)


@pytest.mark.parametrize(("name", "is_hidden"), [("", True), ("aaa.pk3", True), ("zzz.pk3", False)])
def test_export_says_when_the_games_own_archive_hides_an_edit(tmp_path, name, is_hidden):
    game = zipped_game(tmp_path)
    meshes_of(parts_of(import_character(SOLDIER, game_dir=str(game)))["hat"])[0].location.z = 1
    export_character(game / name)
    warnings = [note for note in notes() if "helmet.md3" in note and "pak0.pk3" in note]
    assert len(warnings) == is_hidden


def test_what_is_missing_is_named_with_the_remedy(tmp_path):
    with pytest.raises(RuntimeError, match="select a part of a character"):
        export_character(tmp_path / "out.pk3")
    with pytest.raises(RuntimeError, match="choose any file"):
        import_character("")
    game = copy_of_game(tmp_path)
    import_character(game / SOLDIER / "body.mds")
    shutil.rmtree(game)
    with pytest.raises(RuntimeError, match="set the game folder"):
        bpy.ops.wolfmodel.switch_skin(skin="winter")


# Real files


def test_the_rtcw_multiplayer_soldier_agrees_with_the_game():
    folder = corpus("rtcw/main/models/players/multi")
    body, head = folder / "body.mds", folder / "head.md3"
    character = import_character(body, skin="bluesoldier1")
    parts = parts_of(character)
    character.wolfmodel_clip = 40
    frame = bpy.context.scene.frame_current
    hat = chained((body, frame, "tag_head"), (head, 0, "tag_mouth"), (folder / "acc/helmet_american/sol.md3", 0))
    assert gap(parts["hat"], hat) <= ON_A_TAG
    assert (
        gap(parts["back"], chained((body, frame, "tag_back"), (folder / "acc/backpack/backpack_sol.md3", 0)))
        <= ON_A_TAG
    )


def test_a_split_rtcw_character_agrees_with_the_game_and_goes_back(tmp_path):
    folder = corpus("rtcw/main/models/players/skel")
    parts = parts_of(import_character(folder / "upper.mdc"))
    links = (folder / "lower.mdc", 0, "tag_torso"), (folder / "upper.mdc", 0, "tag_head"), (folder / "head.mdc", 0)
    assert gap(parts["head"], chained(*links)) <= ON_A_TAG
    files = unzipped(export_character(tmp_path / "out.pk3"))
    assert files == {f"models/players/skel/{file.name}": file.read_bytes() for file in folder.glob("*.[ms][dk]*")}


def test_a_first_person_weapon_hangs_from_its_hand():
    folder = corpus("rtcw/main/models/weapons2/mp40")
    character = import_character(folder / "v_mp40.mdc")
    parts = {part.name: part for part in character.children}
    bpy.ops.wolfmodel.play_clip(clip="reload1")
    bpy.context.scene.frame_set(40)
    for name, tag in {"v_mp40": "tag_weapon", "v_mp40_barrel": "tag_barrel", "v_mp40_barrel2": "tag_barrel2"}.items():
        assert gap(parts[name], chained((folder / "v_mp40_hand.mdc", 40, tag), (folder / f"{name}.mdc", 0))) <= ON_A_TAG
    assert not any(item.visible_get() for item in meshes_of(parts["v_mp40_flash"]))


def test_the_et_soldier_plays_clips_from_any_of_his_mdx_files(tmp_path, addon):
    game = corpus("et/etmain")
    character = import_character(game / "characters/temperate/allied/soldier.char")
    parts, model = parts_of(character), addon("ffi.model").Model
    clip = next(clip for clip in character.wolfmodel_figure.clips if clip.track == "swim.mdx")
    bpy.ops.wolfmodel.play_clip(clip=clip.name)
    with model.load(game / parts["body"].wolfmodel_part.path) as body:
        with model.load(game / "animations/human/base/swim.mdx") as swim:
            body.set_skeleton(swim)
        with body.convert("mds", frames=[clip.ranges[0].first]) as converted:
            converted.save(tmp_path / "swim.mds")
    head = chained((tmp_path / "swim.mds", 0, "tag_head"), (game / "models/players/hud/head.md3", 0))
    assert gap(parts["head"], head) <= ON_A_TAG


def test_the_directors_eyelids_are_hidden_and_he_goes_back(tmp_path):
    game = corpus("rtcw/main")
    head = parts_of(import_character(game / "models/players/director/body.mds"))["head"]
    assert [item.name for item in meshes_of(head) if not item.visible_get()] == ["h_blink"]
    files = unzipped(export_character(tmp_path / "out.pk3"))
    assert len(files) == 13 and all(data == (game / name).read_bytes() for name, data in files.items())


def test_a_quake_3_player_can_open_standing():
    parts = parts_of(import_character("models/players/major", game_dir=str(openarena()), stand=True))
    rows, extracted = openarena_rows("major"), openarena_player("major")
    idle, stand = rows[22][0] - rows[13][0] + rows[6][0], rows[11][0]
    links = (extracted / "lower.md3", idle, "tag_torso"), (extracted / "upper.md3", stand)
    assert gap(parts["torso"], chained(*links)) <= ON_A_TAG


def test_a_quake_3_player_is_played_by_clip_and_goes_back(tmp_path):
    character = import_character("models/players/sarge/head.md3", game_dir=str(openarena()))
    parts = parts_of(character)
    files = unzipped(export_character(tmp_path / "still.pk3"))
    folder = openarena_player("sarge")
    assert {f"models/players/sarge/{part}.md3" for part in ("lower", "upper", "head")} <= set(files)
    assert all(
        data == (openarena_player(name.split("/")[2]).parents[2] / name).read_bytes() for name, data in files.items()
    )
    lower, upper, head = (folder / f"{name}.md3" for name in ("lower", "upper", "head"))
    rows = openarena_rows("sarge")
    run, gesture, stand = rows[15][0] - rows[13][0] + rows[6][0], rows[6][0], rows[11][0]

    bpy.ops.wolfmodel.play_clip(clip="run")
    bpy.context.scene.frame_set(bpy.context.scene.frame_preview_start + 3)
    assert gap(parts["legs"], chained((lower, run + 3))) <= 0.001
    assert gap(parts["torso"], chained((lower, run + 3, "tag_torso"), (upper, stand))) <= ON_A_TAG

    bpy.ops.wolfmodel.play_clip(clip="gesture")
    bpy.context.scene.frame_set(gesture + 4)
    legs = run + int(4 * rows[15][3] / rows[6][3])
    assert (
        gap(parts["head"], chained((lower, legs, "tag_torso"), (upper, gesture + 4, "tag_head"), (head, 0))) <= ON_A_TAG
    )
    shown = positions_of(parts["legs"])
    assert unzipped(export_character(tmp_path / "playing.pk3")) == files
    assert judge.distance(positions_of(parts["legs"]), shown) == 0


@pytest.mark.parametrize("other", ["wave", "imported", "new", None])
def test_each_mdx_comes_from_its_own_action_whichever_is_active(other, tmp_path, capfd):
    import_character(SAMPLES / "etmain/characters/soldier.char")
    animation = the_armature().animation_data
    if other == "imported":
        import_model(shutil.copy(WAVE, tmp_path / "imported.mdx"))
    elif other == "new":
        animation.action = None
        key(the_armature().pose.bones["head"], "scale", {0: (2, 2, 2)})
        animation.action.name = other
    else:
        animation.action = other and bpy.data.actions[other]
    bpy.ops.wm.save_as_mainfile(filepath=str(tmp_path / "saved.blend"))
    bpy.ops.wm.open_mainfile(filepath=str(tmp_path / "saved.blend"))
    for path, data in unzipped(export_character(tmp_path / "out.pk3")).items():
        assert data == (SAMPLES / "etmain" / path).read_bytes(), path
    assert (f'"{other}" belongs to no game path' in reports(capfd)) == (other in {"imported", "new"})
    assert the_armature().animation_data.action == bpy.data.actions.get(other or "")


def test_a_part_with_no_objects_is_left_out_by_name(tmp_path, capfd):
    bpy.data.batch_remove(list(parts_of(import_character(BODY))["hat"].objects))
    written = unzipped(export_character(tmp_path / "out.pk3"))
    assert f"{SOLDIER}/body.mds" in written
    assert written[f"{SOLDIER}/acc/helmet.md3"] == (SAMPLES / "main" / SOLDIER / "acc/helmet.md3").read_bytes()
    assert "helmet has no objects, and was left out" in reports(capfd)


def test_keys_past_the_range_are_laid_to_the_armature(tmp_path, capfd):
    import_character(BODY)
    the_armature().pose.bones["head"].keyframe_insert("location", frame=55)
    export_character(tmp_path / "out.pk3")
    assert f"{the_armature().name} has keys after frame 39" in reports(capfd)


def test_other_parts_are_not_animated_while_one_is_exported_and_stay_selected(tmp_path):
    def note_head(_scene, depsgraph):
        if depsgraph.scene.frame_current == 30:  # which only the body has
            evaluated.append(head in {item.original for item in depsgraph.objects})

    head, evaluated = meshes_of(parts_of(import_character(BODY))["head"])[0], []
    select_only(head)
    bpy.app.handlers.frame_change_post.append(note_head)
    export_character(tmp_path / "out.pk3")
    bpy.app.handlers.frame_change_post.remove(note_head)
    assert evaluated == [False]
    assert head.visible_get() and bpy.context.selected_objects == [head]


def test_a_mistake_in_the_clip_list_is_reported_once(tmp_path, capfd):
    game = copy_of_game(tmp_path)
    (game / SOLDIER / "wolfanim.cfg").write_text("version 2\nskeletal\nstartanims\nidle 0 2O 20 10 0\nendanims\n")
    import_character(game / SOLDIER / "body.mds")
    reports(capfd)
    export_character(game)
    assert reports(capfd).count('"2O" is not a number') == 1


def test_a_deleted_action_is_replaced_by_the_active_one_but_not_by_another_mdx(tmp_path):
    import_character(SAMPLES / "etmain/characters/soldier.char")
    bpy.data.actions.remove(bpy.data.actions["body"])
    the_armature().animation_data.action = bpy.data.actions["wave"]
    with pytest.raises(RuntimeError, match="was deleted"):
        export_character(tmp_path / "out.pk3")
    import_model(WAVE)
    assert unzipped(export_character(tmp_path / "out.pk3"))["animations/soldier/body.mdx"] == WAVE.read_bytes()
