"""check, info and convert on mods. tests/judge/test_mod_verdicts.py compares check with the games that can be run."""

import json
import struct
import zipfile

import pytest
from support.command import Md3, info, sheet, wolfmodel
from support.game_files import SOLDIER, files_in, sample_game, write_archive, write_files
from support.mods import RECRUIT, changed, findings, png, recruit, rtcw_base, rules, tga, without
from support.places import BODY, RIFLE, SAMPLES, corpus, openarena, shared

CRATE = "models/mapobjects/crate"
MAIN = SAMPLES / "main"
ETMAIN = SAMPLES / "etmain"


def md3(place, side=8, shader=CRATE, **others):
    return Md3([sheet(side, 1, shader=shader.encode())], **others).save(place / "made.md3").read_bytes()


def crate(place, **others):
    return {f"{CRATE}.md3": md3(place, **others), f"{CRATE}.tga": tga()}


def check(place, files, base, engine, name="_mod.pk3"):
    return findings(write_archive(place / name, files), "--game", base, "--engine", engine)


def brief(found):
    return [(severity, rule, path) for severity, rule, path, _ in found]


# ---- No false errors ----


@pytest.mark.parametrize(
    ("folder", "engine"),
    [(MAIN, "rtcw-sp"), (MAIN, "rtcw-mp"), (MAIN, "realrtcw"), (ETMAIN, "et")],
)
def test_the_samples_are_clean_as_a_game_and_as_a_mod(tmp_path, folder, engine):
    assert findings(folder, "--engine", engine) == []
    assert findings(write_archive(tmp_path / "_mod.pk3", files_in(folder)), "--engine", engine) == []


def test_openarena_has_no_errors():
    found = findings(openarena())
    assert not rules(found, "error")
    assert ("warning", "surface-vertices", "models/map/forklift.md3") in brief(found)


@pytest.mark.parametrize(
    ("folder", "engine"),
    [("rtcw/main", "rtcw-sp"), ("rtcw/main", "rtcw-mp"), ("et/etmain", "et"), ("et/etmain", "etlegacy")],
)
def test_the_stock_files_have_no_errors(folder, engine):
    assert not rules(findings(corpus(folder), "--engine", engine), "error")
    assert not rules(findings(corpus(folder)), "error")


def test_et_legacys_files_have_no_errors():
    mod = shared("cases/etlegacy/etmain")
    assert not rules(findings(mod, "--engine", "etlegacy"), "error")
    assert not rules(findings(mod, "--engine", "etlegacy", "--game", corpus("et/etmain")), "error")


# ---- Who is to blame ----


def test_what_the_base_game_had_wrong_is_not_blamed_on_the_mod(tmp_path):
    broken = changed(without(files_in(MAIN), "helmet.tga"), "wolfanim.script", "both walk", "both limp")
    base = write_archive(tmp_path / "main/pak0.pk3", broken).parent
    assert rules(findings(base, "--engine", "rtcw-sp"), "error") == {"script-clip"}
    assert check(tmp_path, {f"{SOLDIER}/body.tga": tga()}, base, "rtcw-sp") == []
    script = f"{SOLDIER}/wolfanim.script"
    assert brief(check(tmp_path, {script: broken[script]}, base, "rtcw-sp")) == [("error", "script-clip", script)]


@pytest.mark.parametrize(("spoiled", "found"), [([7], []), ([7, 8, 9], [("warning", "bounds", f"{SOLDIER}/body.mds")])])
def test_bounds_are_blamed_on_the_mod_only_if_they_are_worse_than_the_base_games(tmp_path, spoiled, found):
    def body(frames):
        data = bytearray(BODY.read_bytes())
        bone_count, frames_at = struct.unpack_from("<2i", data, 84)
        for frame in frames:
            struct.pack_into("<f", data, frames_at + frame * (52 + 12 * bone_count) + 36, 1)  # This is the radius.
        return {f"{SOLDIER}/body.mds": bytes(data)}

    base = write_archive(tmp_path / "main/pak0.pk3", files_in(MAIN) | body([7, 8])).parent
    assert brief(check(tmp_path, body(spoiled), base, "rtcw-sp")) == found


def test_a_copy_of_stock_files_brings_none_of_their_warnings(tmp_path):
    assert rules(findings(ETMAIN), "warning") == {"clip-columns"}
    assert findings(write_archive(tmp_path / "_mod.pk3", files_in(ETMAIN)), "--game", ETMAIN) == []


def test_an_archive_in_the_game_folder_is_not_part_of_its_own_base(tmp_path):
    base = rtcw_base(tmp_path)
    mod = write_archive(base / "_mod.pk3", without(recruit(), "wolfanim.cfg"))
    expected = [("error", "missing-file", f"{RECRUIT}/wolfanim.cfg")]
    assert brief(findings(mod, "--game", base)) == brief(findings(mod)) == expected


def test_an_earlier_export_of_the_same_name_does_not_fill_in_what_the_mod_lacks(tmp_path):
    base = rtcw_base(tmp_path)
    write_archive(base / "_mod.pk3", recruit())
    assert rules(check(tmp_path, without(recruit(), "wolfanim.cfg"), base, "rtcw-sp"), "error") == {"missing-file"}


def test_an_archive_in_a_mod_folder_wins_whatever_its_name(tmp_path):
    base = write_archive(tmp_path / "main/pak0.pk3", files_in(MAIN)).parent
    repaint = {f"{SOLDIER}/body.tga": tga()}
    assert check(tmp_path, repaint, base, "rtcw-sp", "mine/a.pk3") == []
    assert rules(check(tmp_path, repaint, base, "rtcw-sp", "a.pk3"), "error") == {"archive-order"}
    assert rules(findings(write_archive(tmp_path / "other/zz_a.pk3", repaint).parent), "error") == {"archive-name"}


def test_with_no_base_game_only_a_whole_player_must_have_every_file(tmp_path):
    part = {path: data for path, data in recruit().items() if path.endswith("body.mds")}
    assert not rules(findings(write_archive(tmp_path / "part.pk3", part)), "error")
    whole = without(recruit(), "wolfanim.script")
    assert rules(findings(write_archive(tmp_path / "whole.pk3", whole)), "error") == {"missing-file"}


def test_a_character_with_only_named_skins_is_for_maps_and_passes(tmp_path):
    found = check(tmp_path, without(recruit(), "_default.skin"), MAIN, "rtcw-sp")
    assert {(severity, rule) for severity, rule, _, _ in found} == {("warning", "missing-file")}


def test_with_no_engine_a_fault_of_one_engine_is_a_warning(tmp_path):
    [(severity, rule, _, message)] = findings(write_archive(tmp_path / "mp_mod.pk3", recruit()), "--game", MAIN)
    assert (severity, rule) == ("warning", "archive-name")
    assert message.startswith("only in rtcw-sp, realrtcw: ")


# ---- Models beside the base game's ----


def test_an_edited_model_beside_stock_levels_of_detail_is_named(tmp_path):
    stock = crate(tmp_path) | {f"{CRATE}_1.md3": md3(tmp_path, 6), f"{CRATE}_2.md3": md3(tmp_path, 5)}
    base = write_archive(tmp_path / "baseq3/pak0.pk3", stock).parent
    edited = {f"{CRATE}.md3": md3(tmp_path, 9)}
    for files in (edited, stock | edited):
        [(severity, rule, path, message)] = check(tmp_path, files, base, "q3")
        assert (severity, rule, path) == ("warning", "lod-stale", f"{CRATE}.md3")
        assert "crate_1.md3 and crate_2.md3" in message
    assert check(tmp_path, stock, base, "q3") == []
    assert check(tmp_path, edited, base, "rtcw-mp") == []
    assert check(tmp_path, edited | {f"{CRATE}_{level}.md3": md3(tmp_path, 7) for level in (1, 2)}, base, "q3") == []


def test_an_md3_that_the_stock_mdc_hides_is_an_error(tmp_path):
    found = check(tmp_path, {f"{SOLDIER}/head.md3": RIFLE.read_bytes()}, rtcw_base(tmp_path), "rtcw-sp")
    assert rules(found, "error") == {"hidden"}


@pytest.mark.parametrize(("scale", "word"), [(0.1, "speck"), (70, "giant")])
def test_a_speck_and_a_giant_are_named(tmp_path, scale, word):
    surface = sheet(14, 1, shader=CRATE.encode())
    surface.positions = (surface.positions - [6.5, 6.5, 0]) * scale
    files = crate(tmp_path) | {f"{CRATE}.md3": Md3([surface]).save(tmp_path / "sized.md3").read_bytes()}
    [(_, rule, _, message)] = check(tmp_path, files, MAIN, "rtcw-sp")
    assert rule == "size"
    assert word in message


def test_a_shader_that_the_base_game_defines_too_is_named_once(tmp_path):
    script = (MAIN / "scripts/soldier.shader").read_text().replace("cull", "// cull")
    found = check(tmp_path, {"scripts/mine.shader": script}, rtcw_base(tmp_path), "rtcw-sp")
    assert brief(found) == [("warning", "shader-twice", "scripts/mine.shader")]


# ---- Enemy Territory, by its source: it cannot be run ----


def et_edit(ending, old, new=None):
    return changed(files_in(ETMAIN), ending, old, new)


def no_foot_tag(speed):
    return changed(et_edit("body.mdm", "tag_footleft", "tag_lostleft"), "body.aninc", "\t46", f"\t{speed}")


def long_skin(length):
    name = "s" * (length - len(f"{SOLDIER}/body_.skin"))
    files = et_edit("soldier.char", '"default"', f'"{name}"')
    return files | {f"{SOLDIER}/body_{name}.skin": files[f"{SOLDIER}/body_default.skin"]}


ET_MODS = {
    "no character": (lambda: without(files_in(ETMAIN), ".char"), "missing-file"),
    "no skin": (lambda: without(files_in(ETMAIN), "body_default.skin"), "missing-file"),
    "no script": (lambda: without(files_in(ETMAIN), ".script"), "missing-file"),
    "no MDX": (lambda: without(files_in(ETMAIN), "wave.mdx"), "missing-file"),
    "no included rows": (lambda: without(files_in(ETMAIN), ".aninc"), "script-clip"),
    "unknown key": (lambda: et_edit(".char", "hudheadskin", "headskin"), "character"),
    "unquoted path": (lambda: et_edit(".char", '"animations/soldier.anim"', "animations/soldier.anim"), "character"),
    "missing clip": (lambda: et_edit(".script", "both walk", "both limp"), "script-clip"),
    "movement of its own": (lambda: et_edit(".script", "\twalk", "\tprone"), None),
    "movement of ET: Legacy": (lambda: et_edit(".script", "\twalk", "\tmidair"), "script"),
    "eight columns": (lambda: et_edit("body.aninc", "\t46", "\t46 0"), "clip-columns"),
    "six columns": (lambda: et_edit("body.aninc", "\t46", ""), "clip-list"),
    "group with no keyword": (lambda: et_edit("soldier.anim", "animgroup", ""), "clip-list"),
    "player for RTCW": (recruit, "missing-file"),
    "no foot tag": (lambda: no_foot_tag(46), None),
    "no foot tag and a negative speed": (lambda: no_foot_tag(-1), "missing-tag"),
    "skin path of 63": (lambda: long_skin(63), None),
    "skin path of 64": (lambda: long_skin(64), "path-length"),
    "weapon that is never closed": (lambda: {"weapons/w.weap": "weaponDef { client {"}, "weapon"),
}


@pytest.mark.parametrize("name", ET_MODS)
def test_enemy_territorys_rules(tmp_path, name):
    files, rule = ET_MODS[name]
    base = write_archive(tmp_path / "etmain/pak0.pk3", {"default.cfg": "x"}).parent
    errors = rules(check(tmp_path, files(), base, "et"), "error")
    assert rule in errors if rule else not errors


@pytest.mark.parametrize(
    ("shader", "image", "rule"),
    [
        ("x.png", {"x.png": png()}, "image-type"),
        ("x.jpg", {"x.tga": tga()}, "image-type"),
        ("x", {"x.tga": tga(side=6)}, "image-size"),
    ],
)
def test_images_that_only_et_legacy_shows(tmp_path, shader, image, rule):
    files = {f"{CRATE}.md3": md3(tmp_path, shader=shader)} | image
    assert rules(check(tmp_path, files, ETMAIN, "et"), "warning") == {rule}
    assert check(tmp_path, files, ETMAIN, "etlegacy") == []


def test_a_shared_skeleton_with_smaller_bounds_is_named(tmp_path):
    path = "animations/soldier/wave.mdx"
    mdx = bytearray((ETMAIN / path).read_bytes())
    [frames] = struct.unpack_from("<i", mdx, 80)
    struct.pack_into("<f", mdx, frames + 20, 1)
    assert ("warning", "shared-bounds", path) in brief(check(tmp_path, {path: bytes(mdx)}, ETMAIN, "et"))


@pytest.mark.parametrize(("engine", "errors"), [("rtcw-sp", {"missing-tag"}), ("rtcw-mp", set())])
def test_a_foot_tag_matters_in_multiplayer_only_with_a_negative_speed(tmp_path, engine, errors):
    files = changed(recruit(), "body.mds", "tag_footleft", "tag_lostleft")
    assert rules(check(tmp_path, files, MAIN, engine), "error") == errors
    assert rules(check(tmp_path, changed(files, "wolfanim.cfg", "\t46", "\t-1"), MAIN, engine), "error") == {
        "missing-tag"
    }


# ---- The command ----


def test_a_finding_names_its_file_and_line(tmp_path):
    mod = write_archive(tmp_path / "_mod.pk3", changed(recruit(), "wolfanim.script", "both walk", "both limp"))
    first, last = wolfmodel("check", mod, "--game", MAIN, "--engine", "rtcw-sp", status=1).stdout.splitlines()
    assert first.startswith(f"{mod}/{RECRUIT}/wolfanim.script: error: line 19: the script names limp, which ")
    assert last == "Checked 5 files for rtcw-sp: 1 error, 0 warnings"


def test_a_game_folder_lists_every_model_and_a_folder_inside_it_is_only_models(tmp_path):
    game = sample_game(tmp_path)
    (game / SOLDIER / "wolfanim.script").unlink()
    listed = [file["file"] for file in json.loads(wolfmodel("check", game, "--json", status=1).stdout)["files"]]
    assert set(listed) == {str(path) for path in game.rglob("*.md?")} | {str(game / SOLDIER / "wolfanim.script")}
    assert wolfmodel("check", game / "models").stdout == "Checked 12 files: 0 errors, 0 warnings\n"


def test_an_install_folder_stands_for_its_games(tmp_path):
    write_archive(tmp_path / "main/pak0.pk3", without(files_in(MAIN), "wolfanim.script"))
    assert brief(findings(tmp_path)) == [("error", "missing-file", f"{SOLDIER}/wolfanim.script")]


@pytest.mark.parametrize("command", ["check", "info"])
def test_an_archive_that_is_missing_or_damaged_fails(tmp_path, command):
    write_files(tmp_path, {"bad.pk3": "not an archive"})
    for name in ("none.pk3", "bad.pk3"):
        done = wolfmodel(command, tmp_path / name, status=1)
        assert name in done.stdout + done.stderr


def test_a_tga_that_cannot_be_unpacked_is_an_error(tmp_path):
    mod = write_archive(tmp_path / "_mod.pk3", {f"{CRATE}.md3": md3(tmp_path)})
    with zipfile.ZipFile(mod, "a", zipfile.ZIP_BZIP2) as archive:
        archive.writestr(f"{CRATE}.tga", tga())
    assert rules(findings(mod, "--game", MAIN), "error") == {"image-format"}


def test_info_lists_what_an_archive_holds(tmp_path):
    mod = write_archive(tmp_path / "mod.pk3", files_in(MAIN) | crate(tmp_path) | {f"{CRATE}_1.md3": md3(tmp_path)})
    held = info(mod)
    assert held["players"] == [{"name": "soldier", "path": SOLDIER}]
    assert held["weapons"] == [
        {"name": "v_mauser", "path": "models/weapons2/mauser/v_mauser.md3"},
        {"name": "rifle", "path": "models/weapons2/rifle/rifle.md3"},
    ]
    assert held["props"] == [{"name": "crate", "path": f"{CRATE}.md3"}]
    assert len(held["models"]) == 14
    assert f"soldier  {SOLDIER}\n" in wolfmodel("info", mod).stdout


def test_a_stock_character_is_the_mods_only_if_it_uses_one_of_its_files(tmp_path):
    def players(path):
        return [
            each["name"]
            for each in info(write_archive(tmp_path / "mod.pk3", {path: tga()}), "--game", ETMAIN)["players"]
        ]

    assert players(f"{SOLDIER}/body.tga") == ["soldier"]
    assert players(f"{SOLDIER}/spare.tga") == []


def test_info_gives_the_size_the_skins_textures_and_the_files_needed(tmp_path):
    files = changed(
        without(recruit(), "wolfanim.script"), "body_default.skin", f"l_legs,{RECRUIT}/body", "l_legs,models/none"
    )
    model = f"{write_archive(tmp_path / 'mod.pk3', files)}/{RECRUIT}/body.mds"
    described = info(model)
    textures = {each["surface"]: (each["shader"], each["image"]) for each in described["textures"]}
    assert textures["u_body"] == (f"{RECRUIT}/body.tga",) * 2
    assert textures["l_legs"] == ("models/none.tga", None)
    found = {each["path"]: each["found"] for each in described["files"]}
    assert found[f"{RECRUIT}/head.mdc"]
    assert not found[f"{RECRUIT}/wolfanim.script"]
    text = wolfmodel("info", model).stdout
    assert f"{RECRUIT}/wolfanim.script (not found)\n" in text
    assert "none found for models/none.tga\n" in text

    plain = Md3([sheet(5, 1)]).save(tmp_path / "plain.md3")
    assert info(plain)["size"] == pytest.approx([4, 4, 1.95], abs=0.02)
    assert "Size       4.0 x 4.0 x " in wolfmodel("info", plain).stdout


def test_convert_takes_an_archive_or_one_model_in_it(tmp_path):
    mod = write_archive(tmp_path / "mod.pk3", files_in(MAIN))
    wolfmodel("convert", mod, tmp_path / "out")
    assert files_in(tmp_path / "out") == {path: data for path, data in files_in(MAIN).items() if ".md" in path}
    wolfmodel("convert", f"{mod}/{SOLDIER}/body.mds", tmp_path / "walk.md3", "--clip", "walk")
    wolfmodel("convert", BODY, tmp_path / "loose.md3", "--clip", "walk")
    wolfmodel("diff", tmp_path / "walk.md3", tmp_path / "loose.md3", "--tolerance", "0")
    assert "no such file" in wolfmodel("info", f"{mod}/{CRATE}.md3", status=1).stderr
