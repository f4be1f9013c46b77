"""What Export Mod writes. test_mods_in_games.py has the games' word on it."""

import os
import sys

import bpy
import pytest
from support import judge
from support.characters import (
    SOLDIER,
    assert_unedited,
    copy_of_game,
    export_character,
    image_on,
    import_character,
    meshes_of,
    notes,
    openarena_player,
    parts_of,
    unzipped,
    zipped_game,
)
from support.exported_mods import export_mod
from support.game_files import write_archive, write_files
from support.materials import paint
from support.places import BODY, RIFLE, SAMPLES, openarena
from support.scene import add, export_model, import_model, move_to, new_collection, select_only


def raise_helmet(character):
    meshes_of(parts_of(character)["hat"])[0].location.z = 4


def new_prop(name="crate", kind="cube", **options):
    collection = new_collection(name)
    bpy.context.view_layer.active_layer_collection = bpy.context.view_layer.layer_collection.children[collection.name]
    return add(kind, **options)


def models_in(archive):
    return sorted(path for path in unzipped(archive) if path.endswith(".md3"))


def test_only_what_differs_from_the_base_game_is_written(tmp_path):
    raise_helmet(import_character(SOLDIER, game_dir=str(zipped_game(tmp_path))))
    assert list(unzipped(export_mod(tmp_path / "_mod.pk3"))) == [f"{SOLDIER}/acc/helmet.md3"]
    assert notes() == []


@pytest.mark.parametrize(("game", "engine"), [("main", "ANY"), ("main", "RTCW_MP"), ("etmain", "ET")])
def test_all_files_are_the_whole_character(tmp_path, game, engine):
    import_character(f"{SOLDIER}/head.mdc", game_dir=str(zipped_game(tmp_path, game)))
    assert_unedited(export_mod(tmp_path / "mod", include="ALL", engine=engine), game)


def test_a_mod_that_would_be_empty_is_refused(tmp_path):
    import_character(BODY)
    with pytest.raises(RuntimeError, match="nothing differs from the base game"):
        export_mod(tmp_path / "_mod.pk3")
    assert not list(tmp_path.iterdir())


def test_the_same_scene_gives_the_same_bytes_even_over_its_own_export(tmp_path):
    game = zipped_game(tmp_path)
    raise_helmet(import_character(SOLDIER, game_dir=str(game)))
    elsewhere = export_mod(tmp_path / "_mine.pk3", name="mine").read_bytes()
    for _ in range(2):
        assert export_mod(game / "_mine.pk3", name="mine").read_bytes() == elsewhere


def test_an_edit_that_was_taken_back_leaves_the_archive(tmp_path):
    character = import_character(SOLDIER, game_dir=str(zipped_game(tmp_path)))
    raise_helmet(character)
    export_mod(tmp_path / "_mod.pk3")
    meshes_of(parts_of(character)["hat"])[0].location.z = 0
    helmet = f"{SOLDIER}/acc/helmet.md3"
    assert unzipped(export_mod(tmp_path / "_mod.pk3"))[helmet] == (SAMPLES / "main" / helmet).read_bytes()


@pytest.mark.parametrize(("game", "engine"), [("main", "ANY"), ("etmain", "ET"), ("etmain", "ETLEGACY")])
def test_a_new_name_replaces_no_file_of_the_game(tmp_path, game, engine):
    raise_helmet(import_character(f"{SOLDIER}/head.mdc", game_dir=str(zipped_game(tmp_path, game))))
    files = unzipped(export_mod(tmp_path / "_mine.pk3", name="Mine", engine=engine))
    assert "models/players/mine/acc/helmet.md3" in files
    assert [path for path in files if (SAMPLES / game / path).exists()] == []
    assert notes() == []


@pytest.mark.parametrize("name", ["../up", "two words", "a;quit", "x" * 25])
def test_a_name_that_is_no_plain_word_is_refused(tmp_path, name):
    import_character(BODY)
    with pytest.raises(RuntimeError, match="cannot be named"):
        export_mod(tmp_path / "_mod.pk3", name=name)


@pytest.mark.parametrize(
    ("start", "options", "cause"),
    [(BODY, {"name": "mine"}, "not both"), (SAMPLES / "etmain/characters/soldier.char", {}, "a new name instead")],
)
def test_a_new_skin_that_the_game_could_not_choose_is_refused(tmp_path, start, options, cause):
    import_character(start)
    with pytest.raises(RuntimeError, match=cause):
        export_mod(tmp_path / "_mod.pk3", skin="desert", **options)


def test_a_new_skin_names_an_edit_that_reaches_every_skin(tmp_path):
    raise_helmet(import_character(BODY))
    files = unzipped(export_mod(tmp_path / "_mod.pk3", skin="desert"))
    assert sorted(files) == [f"{SOLDIER}/{name}" for name in ("acc/helmet.md3", "body_desert.skin", "head_desert.skin")]
    assert ["helmet.md3 has changed too" in note for note in notes()] == [True]


def test_the_name_of_another_player_is_refused(tmp_path):
    import_character("models/players/sarge", game_dir=str(openarena()))
    with pytest.raises(RuntimeError, match="the game already has models/players/major"):
        export_mod(tmp_path / "_mod.pk3", name="major")


@pytest.mark.parametrize("name", ["", "mine"])
def test_a_new_mesh_leaves_the_shared_mdx_files_alone(tmp_path, name):
    body = parts_of(import_character("characters/soldier.char", game_dir=str(zipped_game(tmp_path, "etmain"))))["body"]
    for vertex in meshes_of(body)[0].data.vertices:
        vertex.co.y *= 1.5
    files = unzipped(export_mod(tmp_path / "_mod.pk3", name=name, engine="ET"))
    assert f"models/players/{name or 'soldier'}/body.mdm" in files
    assert [path for path in files if path.startswith("animations/")] == []
    assert not name or b"models/players/mine/body.mdm" in files["characters/mine.char"]


def test_a_player_given_new_game_paths_takes_its_other_files_along(tmp_path):
    for part in parts_of(import_character(BODY)).values():
        stored = part.wolfmodel_part
        stored.path = stored.path.replace("soldier", "moved")
        stored.skin_path = stored.skin_path.replace("soldier", "moved")
    files = unzipped(export_mod(tmp_path / "_moved.pk3"))
    assert {"models/players/moved/wolfanim.cfg", "models/players/moved/wolfanim.script"} <= set(files)
    assert notes() == []


def test_a_character_whose_game_is_gone_is_written_as_far_as_it_can_be(tmp_path):
    game = copy_of_game(tmp_path)
    import_character(game / SOLDIER / "body.mds")
    game.rename(tmp_path / "elsewhere")
    assert unzipped(export_mod(tmp_path / "_mod.pk3"))[f"{SOLDIER}/body.mds"] == BODY.read_bytes()
    assert any("set the Game Folder" in note for note in notes())
    export_mod(tmp_path / "mod", include="ALL", game_dir=str(SAMPLES / "main"))
    assert (tmp_path / "mod" / SOLDIER / "wolfanim.script").exists()


def test_an_archive_that_rtcw_skips_is_named(tmp_path):
    raise_helmet(import_character(SOLDIER, game_dir=str(zipped_game(tmp_path))))
    export_mod(tmp_path / "zz_mine.pk3", engine="RTCW_SP")
    [note] = bpy.context.window_manager.wolfmodel_notes
    assert "zz_" in note.text and note.fails_in_game


def test_the_active_object_chooses_the_character_and_otherwise_the_collection_is_a_prop(tmp_path):
    character = import_character(BODY)
    raise_helmet(character)
    new_prop('My "Crate"', size=32)
    assert models_in(export_mod(tmp_path / "_a.pk3")) == ["models/mapobjects/my_crate/my_crate.md3"]
    assert models_in(export_mod(tmp_path / "_b.pk3", name="box")) == ["models/mapobjects/box/box.md3"]
    bpy.context.view_layer.objects.active = meshes_of(parts_of(character)["head"])[0]
    assert models_in(export_mod(tmp_path / "_c.pk3")) == [f"{SOLDIER}/acc/helmet.md3"]


def test_a_prop_in_no_collection_of_its_own_is_named_after_its_mesh(tmp_path):
    add(size=32).name = "Barrel"
    assert models_in(export_mod(tmp_path / "_a.pk3")) == ["models/mapobjects/barrel/barrel.md3"]


def test_a_character_that_is_written_into_a_prop_is_named(tmp_path):
    import_character(BODY)
    bpy.context.view_layer.active_layer_collection = bpy.context.view_layer.layer_collection
    add(size=32)
    export_mod(tmp_path / "_a.pk3")
    assert any("soldier is inside Scene Collection" in note for note in notes())


@pytest.mark.parametrize("model", [RIFLE, BODY])
def test_a_model_from_outside_any_game_is_a_prop_until_it_has_a_game_path(tmp_path, model):
    import_model(write_files(tmp_path / "loose", {model.name: model.read_bytes()}) / model.name)
    assert list(unzipped(export_mod(tmp_path / "_a.pk3"))) == [f"models/mapobjects/{model.stem}/{model.stem}.md3"]
    assert unzipped(export_character(tmp_path / "_b.pk3")) == {model.name: model.read_bytes()}
    path = f"models/mine/{model.name}"
    bpy.context.collection.wolfmodel_part.path = path
    assert unzipped(export_mod(tmp_path / "_c.pk3")) == {path: model.read_bytes()}
    assert unzipped(export_character(tmp_path / "_d.pk3")) == {path: model.read_bytes()}


@pytest.mark.skipif(sys.platform != "linux", reason="other systems have no such names")
def test_a_folder_whose_name_is_not_utf_8_is_written_and_reported(tmp_path):
    new_prop(size=32)
    assert (export_mod(tmp_path / os.fsdecode(b"m\xf6d")) / "models/mapobjects/crate/crate.md3").exists()


def test_a_new_prop_that_would_replace_one_of_the_game_is_named(tmp_path):
    (tmp_path / "main").mkdir()
    write_archive(tmp_path / "main/pak0.pk3", {"models/mapobjects/crate/crate.md3": RIFLE.read_bytes()})
    new_prop(size=32)
    export_mod(tmp_path / "_crate.pk3", game_dir=str(tmp_path / "main"))
    assert any("the game already has models/mapobjects/crate/crate.md3" in note for note in notes())


@pytest.mark.parametrize(("size", "options", "word"), [(1, {}, "speck"), (1, {"units": "METRES"}, ""), (32, {}, "")])
def test_a_prop_in_metres_is_a_speck_without_the_preset(tmp_path, size, options, word):
    new_prop(size=size)
    mod = export_mod(tmp_path / "mod", **options)
    width = 2 * judge.draw(mod / "models/mapobjects/crate/crate.md3", [0]).positions.max()
    assert width == pytest.approx(39.37 if options else size, abs=0.02)
    assert ["speck" in note for note in notes()] == [True] * bool(word)


def test_a_scaled_character_has_every_model_scaled(tmp_path):
    import_character(BODY)
    mod = export_mod(tmp_path / "mod", name="giant", scale=2)
    for name in ("body.mds", "head.mdc", "acc/helmet.md3"):
        before, after = (judge.draw(folder / name, [0]) for folder in (BODY.parent, mod / "models/players/giant"))
        assert judge.axis_error(after.positions, 2 * before.positions) < 0.06


def test_levels_of_detail_are_made_on_request(tmp_path):
    new_prop("ball", "uv_sphere", radius=16)
    folder = export_mod(tmp_path / "mod", levels_of_detail=True) / "models/mapobjects/ball"
    full, first, second = (len(judge.draw(folder / f"ball{level}.md3", [0]).triangles) for level in ("", "_1", "_2"))
    assert full > first > second > 0.3 * full


def test_one_model_beside_old_levels_says_so_if_it_has_changed(tmp_path):
    write_files(tmp_path, {name: RIFLE.read_bytes() for name in ("rifle.md3", "rifle_1.md3")})
    mesh = import_model(tmp_path / "rifle.md3")[0]
    export_model(tmp_path / "rifle.md3")
    assert not any("rifle_1.md3" in note for note in notes())
    mesh.location.z = 1
    export_model(tmp_path / "rifle.md3")
    assert any("rifle_1.md3 was not made again" in note for note in notes())


def test_an_export_that_renders_an_icon_leaves_the_scene_as_it_was(tmp_path):
    files = {file.name: file.read_bytes() for file in openarena_player("sarge").glob("*.*") if "icon" not in file.name}
    character = import_character(write_files(tmp_path / "baseoa/models/players/sarge", files) / "lower.md3")
    move_to(hat := add(), parts_of(character)["head"])
    select_only(hat)

    def contents():
        kinds = ("scenes", "objects", "cameras", "worlds", "images", "materials")
        return [[item.name for item in getattr(bpy.data, kind)] for kind in kinds], bpy.context.scene.name

    before = contents()
    first = export_mod(tmp_path / "_a.pk3", name="mine").read_bytes()
    assert contents() == before
    assert export_mod(tmp_path / "_b.pk3", name="mine").read_bytes() == first


def test_new_skins_share_no_file_with_each_other_or_with_their_player(tmp_path):
    game = zipped_game(tmp_path)
    paint(image_on(meshes_of(parts_of(import_character(SOLDIER, game_dir=str(game)))["body"])[0]), (0, 1, 0))
    written = [unzipped(export_mod(game / "_mine.pk3", name="mine"))]
    body = meshes_of(parts_of(import_character("models/players/mine", game_dir=str(game)))["body"])[0]
    for skin, colour in (("red", (1, 0, 0)), ("blue", (0, 0, 1))):
        paint(image_on(body), colour)
        written.append(unzipped(export_mod(game / f"_mine_{skin}.pk3", skin=skin)))
        assert sorted(path.rpartition("/")[2] for path in written[-1]) == sorted(
            [f"body_{skin}.skin", f"head_{skin}.skin", f"{skin}_body.tga"]
        )
        assert notes() == []
        assert unzipped(export_mod(tmp_path / "_again.pk3", skin=skin)).items() >= written[-1].items()
    assert len(set().union(*written)) == sum(map(len, written))
