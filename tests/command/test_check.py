"""Each rule of check, with a file that breaks it."""

import json
import re
import shutil
import struct
import zipfile

import numpy as np
import pytest
from ffi import reports
from ffi.game import Game
from ffi.model import Model
from support import judge
from support.command import MDM, MDX, TAG, Md3, sheet, wolfmodel
from support.game_files import sample_game, write_archive, write_files
from support.places import BODY, HEAD, RIFLE, ROOT, SAMPLES, corpus, openarena

ENGINES = ["q3", "rtcw-sp", "rtcw-mp", "et", "etlegacy"]
IDENT, NAME, MIN_LOD, HEADER_OFFSET, COLLAPSE_MAP, REFERENCE_COUNT, REFERENCES = 0, 4, 136, 140, 160, 164, 168


def findings(path, engine, *options):
    """Also shows that the status follows the errors, and that every rule is in the manual."""
    done = wolfmodel("check", path, "--json", *(["--engine", engine] if engine else []), *options, status=None)
    report = json.loads(done.stdout)
    found = [finding for file in report["files"] for finding in file["findings"]]
    assert report["errors"] == sum(finding["severity"] == "error" for finding in found)
    assert report["warnings"] == len(found) - report["errors"]
    assert done.returncode == (1 if report["errors"] else 0)
    assert {finding["rule"] for finding in found} <= set(re.findall("`(.*?)`", (ROOT / "docs/checks.md").read_text()))
    return found


def rules(path, engine, *options):
    return {finding["rule"]: finding["severity"] for finding in findings(path, engine, *options)}


def engines_where(path, rule):
    return [engine for engine in ENGINES if rule in rules(path, engine)]


class Skeletal:
    """Holds the bytes of a sample MDS or MDM, for a test to damage."""

    def __init__(self, source=BODY):
        self.source, self.data = source, bytearray(source.read_bytes())
        self.surface = self.get(104 if source == BODY else 84)

    def get(self, offset):
        return struct.unpack_from("<i", self.data, offset)[0]

    def put(self, offset, value):
        packed = value if isinstance(value, bytes) else struct.pack("<i", value)
        self.data[offset : offset + len(packed)] = packed
        return self

    def put_field(self, field, value):
        return self.put(self.surface + field, value)

    def block(self, field):
        return self.surface + self.get(self.surface + field)

    def save(self, folder):
        (folder / self.source.name).write_bytes(self.data)
        return folder / self.source.name


@pytest.fixture
def soldier(tmp_path):
    return shutil.copytree(SAMPLES / "main", tmp_path / "main") / "models/players/soldier"


@pytest.mark.parametrize(
    ("game", "engine"),
    [("main", "rtcw-sp"), ("main", "rtcw-mp"), ("etmain", "et"), ("main", "")],
)
def test_the_samples_have_no_findings(game, engine):
    assert findings(SAMPLES / game, engine, "--game", SAMPLES / game) == []


def test_the_samples_rows_are_enemy_territorys_and_nothing_else_is_wrong_in_et_legacy():
    assert rules(SAMPLES / "etmain", "etlegacy", "--game", SAMPLES / "etmain") == {"clip-columns": "warning"}


@pytest.mark.parametrize(("game", "engine"), [("rtcw/main", "rtcw-sp"), ("rtcw/main", "rtcw-mp"), ("et/etmain", "et")])
def test_stock_models_have_no_errors(game, engine):
    for named in (engine, ""):
        assert "error" not in [finding["severity"] for finding in findings(corpus(game), named, "--game", corpus(game))]


def test_openarenas_models_have_no_errors_but_for_two_map_objects_that_are_too_large():
    errors = set()
    with Game.open(openarena(), engine="q3") as game:
        paths = [entry.path for entry in game.entries(".md3")]
        assert len(paths) > 150
        for path in paths:
            with game.load_model(path) as model:
                errors |= {
                    (path, each.rule) for each in reports.check(model, path, "q3", game) if each.severity == "error"
                }
    assert errors == {
        ("models/map/forklift.md3", "surface-vertices"),  # 1,210
        ("models/mapobjects/gargoyle/gargoyle.md3", "surface-vertices"),  # 1,599
        ("models/mapobjects/gargoyle/gargoyle.md3", "surface-triangles"),
    }


def test_the_text_says_file_severity_why_remedy_and_rule_and_carries_on_past_a_bad_file(tmp_path):
    Md3([sheet(32, name=b"arm_l")]).save(tmp_path / "a.md3")
    done = wolfmodel("check", "none.md3", "a.md3", "--engine", "q3", status=1, cwd=tmp_path)
    error, warning, summary = done.stdout.splitlines()
    assert re.fullmatch(r'a.md3: error: surface "arm_l" has 1024 vertices, .*999.*; .* \[surface-vertices\]', error)
    assert re.fullmatch(r'a.md3: warning: .*"arm_l" to "arm"; .* \[name-shortened\]', warning)
    assert summary == "Checked 2 files for q3: 2 errors, 1 warning"
    assert rules(tmp_path / "none.md3", "q3") == {"unreadable": "error"}


def test_without_an_engine_only_what_fails_in_all_of_them_is_an_error(tmp_path):
    [finding] = findings(Md3([sheet(32)]).save(tmp_path / "a.md3"), "")
    assert finding["severity"] == "warning"
    assert finding["message"].startswith("only in q3, rtcw-mp: ")
    assert rules(Md3([sheet(101)]).save(tmp_path / "b.md3"), "")["surface-vertices"] == "error"


@pytest.mark.parametrize(
    ("path", "engines"),
    [(RIFLE, []), (HEAD, ["q3"]), (BODY, ["q3"]), *((path, ENGINES[:3]) for path in (MDM, MDX, TAG))],
)
def test_a_format_that_the_engine_lacks(path, engines):
    assert engines_where(path, "format") == engines


def test_a_name_that_the_game_cannot_use(tmp_path):
    assert rules(shutil.copy(BODY, tmp_path / "a.md3"), "rtcw-mp") == {"extension": "error"}
    assert rules(shutil.copy(BODY, tmp_path / "b.MDS"), "rtcw-mp") == {"extension": "warning"}
    assert engines_where(shutil.copy(RIFLE, tmp_path / "c.mdc"), "extension") == ["q3"]
    assert rules(shutil.copy(RIFLE, tmp_path / "d.v2.md3"), "et") == {"path-dot": "warning"}
    assert rules(Md3().save(tmp_path / "etmain/models" / f"{'e' * 52}.md3"), "et") == {}
    assert rules(Md3().save(tmp_path / "etmain/models" / f"{'e' * 53}.md3"), "et") == {"path-length": "error"}


@pytest.mark.parametrize(("engine", "limit"), list(zip(ENGINES, [999, 3999, 999, 1024, 9999], strict=True)))
def test_surfaces_pass_at_the_limit_and_fail_one_past_it(engine, limit, tmp_path):
    def surface_of(vertices, triangles):
        whole = sheet(101, 1)
        whole.positions, whole.normals = whole.positions[:, :vertices], whole.normals[:, :vertices]
        whole.uvs, whole.triangles = whole.uvs[:vertices], np.tile([0, 1, 2], (triangles, 1))
        return Md3([whole]).save(tmp_path / "a.md3")

    assert rules(surface_of(limit, 2 * limit + 1), engine) == {}
    assert rules(surface_of(limit + 1, 1), engine) == {"surface-vertices": "error"}
    assert rules(surface_of(3, 2 * limit + 2), engine) == {"surface-triangles": "error"}
    wolfmodel("convert", tmp_path / "a.md3", tmp_path / "a.md3", "--engine", engine)
    assert rules(tmp_path / "a.md3", engine) == {}


@pytest.mark.parametrize(("count", "expected"), [(128, {}), (129, {"bone-count": "error"})])
def test_too_many_bones(count, expected, tmp_path):
    frame = bytes(52 + 12 * count)
    bones = b"".join(struct.pack("<64siffi", b"bone", bone - 1, 0, 1, 0) for bone in range(count))
    header = struct.pack("<4si64x6i", b"MDXW", 2, 1, count, 96, 96 + len(frame), 0, 96 + len(frame) + len(bones))
    (tmp_path / "a.mdx").write_bytes(header + frame + bones)
    assert rules(tmp_path / "a.mdx", "et") == expected


def test_too_many_tags_for_the_server(tmp_path):
    tags = {b"tag_%d" % number: (0, 0, 0) for number in range(256)}
    wolfmodel("convert", Md3([], tags).save(tmp_path / "a.md3"), tmp_path / "a.tag")
    assert rules(tmp_path / "a.tag", "et") == {"tag-count": "error"}


def reversed_references(model):
    start, count = model.block(REFERENCES), model.get(model.surface + REFERENCE_COUNT)
    return model.put(start, np.frombuffer(model.data, "<i4", count, start)[::-1].tobytes())


def torso_bone_twice(model):
    model.surface += model.get(model.surface + 172)
    last = model.block(REFERENCES) + 4 * (model.get(model.surface + REFERENCE_COUNT) - 1)
    return model.put(last, model.get(last - 4))


DAMAGE = {
    "surface-ident": lambda model: model.put_field(IDENT, b"MDSW"),
    "header-offset": lambda model: model.put_field(HEADER_OFFSET, 0),
    "bone-references: too few": lambda model: model.put_field(REFERENCE_COUNT, 1),
    "bone-references: children first": reversed_references,
    "bone-references: twice": torso_bone_twice,
    "collapse-map": lambda model: model.put_field(MIN_LOD, 10).put(model.block(COLLAPSE_MAP) + 4 * 300, 300),
    "lod-scale": lambda model: model.put_field(MIN_LOD, 0).put(72, 0).put(76, 0),
}


@pytest.mark.parametrize("damage", DAMAGE)
def test_a_field_that_the_game_trusts_and_the_remedy(damage, tmp_path):
    path = DAMAGE[damage](Skeletal()).save(tmp_path)
    for engine in ("rtcw-sp", ""):
        [error] = [finding for finding in findings(path, engine) if finding["severity"] == "error"]
        assert error["rule"] == damage.split(":")[0]
    if "convert to MDM and back" in error["message"]:
        wolfmodel("convert", path, tmp_path / "between.mdm")
        wolfmodel("convert", tmp_path / "between.mdm", path)
        assert rules(path, "rtcw-sp") == {}


@pytest.mark.parametrize("damage", ["surface-ident", "header-offset", "bone-references: too few"])
def test_the_real_renderer_fails_on_what_is_called_an_error(damage, tmp_path):
    expected = judge.draw(BODY, [25]).positions
    try:
        drawn = judge.draw(DAMAGE[damage](Skeletal()).save(tmp_path), [25]).positions
    except judge.Refused:
        return
    assert drawn.shape != expected.shape or not np.allclose(drawn, expected, atol=1)


def test_enemy_territory_mends_a_surfaces_ident(tmp_path):
    assert engines_where(DAMAGE["surface-ident"](Skeletal()).save(tmp_path), "surface-ident") == ["rtcw-sp", "rtcw-mp"]


def test_an_mdm_tags_bone_references(tmp_path):
    model = Skeletal(MDM)
    path = model.put(model.get(92) + 116, 0).save(tmp_path)
    assert rules(path, "et", "--mdx", MDX)["bone-references"] == "error"
    assert rules(path, "et")["no-skeleton"] == "warning"


@pytest.mark.parametrize("bounds", [{"reach": 1}, {"radius": 2}])
def test_a_box_or_a_sphere_that_misses_vertices(bounds, tmp_path):
    assert rules(Md3(**bounds).save(tmp_path / "a.md3"), "q3") == {"bounds": "warning"}
    wolfmodel("convert", tmp_path / "a.md3", tmp_path / "b.mdc")
    assert rules(tmp_path / "b.mdc", "et") == {}


def test_skeletal_bounds_that_miss_vertices_in_one_frame(tmp_path):
    model = Skeletal()
    [finding] = findings(model.put(model.get(88) + 7 * (52 + 12 * model.get(84)), bytes(40)).save(tmp_path), "rtcw-mp")
    assert re.match(r"the bounds miss vertices in 1 of 40 frames, by up to [\d.]+ units in frame 7", finding["message"])


def test_what_loading_found_odd(tmp_path):
    assert rules(Md3(radius=float("nan")).save(tmp_path / "a.md3"), "q3") == {"oddity": "warning"}


def test_names_that_the_game_shortens_or_cannot_skin(tmp_path):
    def named(name):
        return Md3([sheet(name=name)]).save(tmp_path / "a.md3")

    assert rules(named(b"arm_l"), "q3") == {"name-shortened": "warning"}
    assert rules(named(b"Arm_10"), "q3") == {}
    assert engines_where(named(b"dogtag_a1"), "name-unskinnable") == ["q3", "rtcw-sp", "rtcw-mp", "etlegacy"]
    assert rules(named(b""), "q3") == {"name-unskinnable": "warning"}
    assert rules(Skeletal().put_field(NAME, b"L").save(tmp_path), "rtcw-mp") == {"name-unskinnable": "error"}
    assert rules(Skeletal().put_field(NAME, b"leg_l\0").save(tmp_path), "rtcw-mp") == {}


@pytest.mark.parametrize("tag", ["tag_head", "tag_footleft", "tag_footright"])
def test_a_body_without_its_head_or_foot_tag(tag, tmp_path):
    (tmp_path / "a.mds").write_bytes(BODY.read_bytes().replace(tag.encode(), tag.upper().encode()))
    [finding] = findings(tmp_path / "a.mds", "rtcw-sp")
    assert (finding["severity"], finding["rule"]) == ("error", "missing-tag")
    assert tag in finding["message"]


def test_a_half_of_a_character_without_its_tags(tmp_path):
    assert engines_where(Md3(tags={b"tag_torso": (0, 0, 0)}).save(tmp_path / "lower.md3"), "missing-tag") == ENGINES[1:]
    assert "tag_head" in findings(Md3().save(tmp_path / "upper.md3"), "q3")[0]["message"]


def test_levels_of_detail_that_do_not_agree(tmp_path):
    full, lesser = Md3().save(tmp_path / "a.md3"), Md3([sheet(3, 5)]).save(tmp_path / "a_1.md3")
    assert rules(full, "q3") == rules(lesser, "q3") == {"lod-frames": "error"}
    assert rules(full, "rtcw-mp") == {}
    wolfmodel("convert", full, lesser, "--format", "mdc")
    assert rules(full, "et") == {"lod-format": "error"}
    lesser.write_text("broken")
    assert rules(full, "et") == {"unreadable": "error"}
    lesser.unlink()
    Md3().save(tmp_path / "a_3.md3")
    assert engines_where(full, "lod-gap") == ["et", "etlegacy"]


def test_a_twin_that_hides_the_file(tmp_path):
    md3, mdc = Md3().save(tmp_path / "a.md3"), tmp_path / "a.mdc"
    wolfmodel("convert", md3, mdc)
    assert engines_where(md3, "hidden") == ["rtcw-sp", "rtcw-mp", "et"]
    assert engines_where(mdc, "hidden") == ["etlegacy"]
    assert rules(md3, "et") == {"hidden": "warning"}
    assert rules(Md3([sheet(5)]).save(md3), "et") == {"hidden": "error"}


def test_a_stock_mdc_in_an_archive_hides_a_mods_new_md3(tmp_path):
    (tmp_path / "main").mkdir()
    with zipfile.ZipFile(tmp_path / "main/pak0.pk3", "w") as archive:
        archive.write(HEAD, "models/head.mdc")
    [finding] = [
        each
        for each in findings(Md3().save(tmp_path / "mod/models/head.md3"), "rtcw-mp", "--game", tmp_path / "main")
        if each["severity"] == "error"
    ]
    assert finding["rule"] == "hidden"
    assert "pak0.pk3" in finding["message"]


def test_a_clip_past_the_last_frame(soldier):
    wolfmodel("convert", BODY, soldier / "body.mds", "--frames", "0:38")
    [finding] = findings(soldier / "body.mds", "rtcw-mp")
    assert (finding["severity"], finding["rule"]) == ("error", "clip-range")
    assert "is 38, but the clip list runs to frame 39 (walk)" in finding["message"]


def test_a_clip_past_the_last_frame_of_any_of_a_characters_mdx_files(tmp_path):
    game = shutil.copytree(SAMPLES / "etmain", tmp_path / "etmain")
    wave = game / "animations/soldier/wave.mdx"
    wolfmodel("convert", wave, wave, "--frames", "0:14")
    assert rules(game / "models/players/soldier/body.mdm", "et") == rules(wave, "et") == {"clip-range": "error"}


@pytest.mark.parametrize(
    ("line", "count", "rule", "engines"),
    [
        ("extra{},a", 28, "skin-entries", []),
        ("extra{},a", 29, "skin-entries", ["rtcw-sp", "rtcw-mp", "et"]),
        ("md3_extra{},a", 4, "skin-models", []),
        ("md3_extra{},a", 5, "skin-models", ["rtcw-sp", "rtcw-mp", "et"]),
    ],
)
def test_a_skin_with_too_many_entries(soldier, line, count, rule, engines):
    with (soldier / "body_default.skin").open("a") as skin:
        skin.writelines(f"{line.format(number)}\n" for number in range(count))
    assert engines_where(soldier / "body.mds", rule) == engines


def test_a_skin_that_leaves_a_surface_out(soldier):
    (soldier / "body_bare.skin").write_text("l_legs,a\nu_body,a\nu_rthand,a\n")
    [finding] = findings(soldier / "body.mds", "rtcw-mp")
    assert finding["rule"] == "skin-incomplete"
    assert "body_bare.skin has no entry for u_lfthand" in finding["message"]


def test_a_mistake_in_a_side_file(soldier):
    (soldier / "wolfanim.cfg").write_text("VERSION 2\nSKELETAL\nSTARTANIMS\nidle 0 2O 20 10 0\nENDANIMS\n")
    [finding] = findings(soldier / "body.mds", "rtcw-mp")
    assert finding["rule"] == "side-file"
    assert "wolfanim.cfg:4: " in finding["message"]


def test_textures_are_missed_only_when_the_game_is_named(soldier, tmp_path):
    (soldier / "body_winter.tga").unlink()
    assert rules(soldier / "body.mds", "rtcw-mp") == {}
    [finding] = findings("models/players/soldier/body.mds", "rtcw-mp", "--game", tmp_path / "main")
    assert finding["rule"] == "missing-texture"
    assert "body_winter.tga" in finding["message"]
    bare = Md3([sheet(shader=b"")]).save(tmp_path / "main/models/bare.md3")
    assert rules(bare, "rtcw-mp", "--game", tmp_path / "main") == {"missing-texture": "warning"}


def as_json(found):
    return [{"severity": each.severity, "rule": each.rule, "message": each.message} for each in found]


def test_the_add_on_gets_what_the_command_gets(soldier, tmp_path):
    path = soldier / "body.mds"
    (soldier / "body_winter.tga").unlink()
    wolfmodel("convert", BODY, path, "--frames", "0:9")
    with Model.load(path) as model, Game.open(tmp_path / "main", file=path) as game:
        assert reports.describe(model).items() <= json.loads(wolfmodel("info", path, "--json").stdout).items()
        assert reports.check(model, None, "") == []
        assert as_json(reports.check(model, path, "RTCW-MP")) == findings(path, "rtcw-mp")
        expected = findings(path, "", "--game", tmp_path / "main")
        assert len(expected) == 2
        for name in (path, game.opened_path):
            assert as_json(reports.check(model, name, "", game)) == expected


def test_two_tags_of_one_name(tmp_path):
    path = tmp_path / "rifle.md3"
    path.write_bytes(RIFLE.read_bytes().replace(b"tag_brass", b"tag_flash"))
    assert rules(path, "q3") == {"repeated-tag": "warning"}


def test_a_level_of_detail_with_fewer_frames_is_an_error_only_if_a_clip_plays_one_it_lacks(soldier):
    wolfmodel("convert", BODY, soldier / "body.mdc", "--clip", "idle", "--clip", "walk", "--clip", "idle")
    for last, severity in ((39, "warning"), (38, "error")):  # The folder's own list ends at frame 39.
        wolfmodel("convert", BODY, soldier / "body_1.mdc", "--frames", f"0:{last}")
        assert rules(soldier / "body.mdc", "rtcw-sp")["lod-frames"] == severity


def test_an_mdx_of_another_skeleton_is_named_as_the_cause(tmp_path):
    data = bytearray(MDX.read_bytes())
    bone_count, _, bones_at = struct.unpack_from("<3i", data, 76)
    for at in range(bones_at + 72, bones_at + 80 * bone_count, 80):
        struct.pack_into("<f", data, at, 3 * struct.unpack_from("<f", data, at)[0])
    (giant := tmp_path / "giant.mdx").write_bytes(data)
    assert [each["message"][:29] for each in findings(MDM, "et", "--mdx", giant)] == ["this MDX does not fit the MDM"]
    assert "does not fit" in wolfmodel("convert", MDM, tmp_path / "out.mds", "--mdx", giant).stderr
    with Model.load(MDM) as mdm, Model.load(giant) as other, Model.load(MDX) as own:
        mdm.set_skeleton(other)
        assert len(mdm.warnings) == 1
        mdm.set_skeleton(own)
        assert not mdm.warnings


@pytest.mark.parametrize(("folder", "needs_feet"), [("main", True), ("baseq3", False)])
def test_legs_in_a_quake_3_game_need_no_foot_tags(tmp_path, folder, needs_feet):
    legs = tmp_path / folder / "models/players/one/lower.md3"
    legs.parent.mkdir(parents=True)
    shutil.copy(RIFLE.with_suffix(".md3"), legs)
    assert ("tag_footleft" in str(findings(legs, ""))) == needs_feet
    assert "tag_footleft" in str(findings(legs, "rtcw-sp"))


@pytest.mark.parametrize(
    ("speed", "multiplayer", "single_player"),
    [(0, "warning", "warning"), (40, "warning", "error"), (-1, "error", "error")],
)
def test_a_foot_tag_is_needed_only_for_a_clip_that_the_game_measures(soldier, speed, multiplayer, single_player):
    (soldier / "body.mds").write_bytes(BODY.read_bytes().replace(b"tag_footleft", b"tag_heelleft"))
    write_clips(soldier, [f"walk 0 20 20 20 {speed}"])
    assert rules(soldier / "body.mds", "rtcw-mp") == {"missing-tag": multiplayer}
    assert rules(soldier / "body.mds", "rtcw-sp") == {"missing-tag": single_player}


def write_clips(folder, rows):
    (folder / "wolfanim.cfg").write_text("\n".join(["VERSION 2", "SKELETAL", "STARTANIMS", *rows, "ENDANIMS"]))


@pytest.mark.parametrize(("count", "engines"), [(256, []), (257, ["rtcw-sp"]), (513, ENGINES[1:])])
def test_more_clips_than_the_engine_holds(soldier, count, engines):
    write_clips(soldier, [f"clip{number} 0 1 0 20 0" for number in range(count)])
    assert engines_where(soldier / "body.mds", "clip-count") == engines


def test_only_single_player_takes_a_priority(soldier):
    write_clips(soldier, ["idle 0 20 20 10 0 0", "walk 20 20 20 20 0 0 5"])
    assert engines_where(soldier / "body.mds", "clip-columns") == ["rtcw-mp"]
    assert "wolfanim.cfg:5:" in findings(soldier / "body.mds", "rtcw-mp")[0]["message"]
    assert not findings(soldier / "body.mds", "")


@pytest.mark.parametrize(("numbers", "engine"), [("0 20 20 10 0 0 0", "etlegacy"), ("0 20 20 10 0 0 0 0", "et")])
def test_each_enemy_territory_refuses_the_others_rows(tmp_path, numbers, engine):
    group = f'animgroup {{ animfile "models/a.mdx" {{\nidle {numbers}\n}} }}'
    write_files(tmp_path, {"models/a.mdm": MDM.read_bytes(), "models/a.mdx": MDX.read_bytes(), "models/a.anim": group})
    assert engines_where(tmp_path / "models/a.mdm", "clip-columns") == [engine]
    assert not findings(tmp_path / "models/a.mdm", "")


@pytest.mark.parametrize(
    ("count", "expected"),
    [
        (9, {"rtcw-sp": "error", "rtcw-mp": "warning", "etlegacy": "error"}),
        (10, {"etlegacy": "error"}),
        (11, {"rtcw-sp": "error", "rtcw-mp": "warning", "etlegacy": "error"}),
        (12, {"etlegacy": "error"}),
        (13, {}),
    ],
)
def test_a_weapon_list_with_too_few_rows(tmp_path, count, expected):
    hand = Md3().save(write_files(tmp_path, {"weapon.cfg": "0 1 20 0\n" * count}) / "v_gun_hand.md3")
    found = {engine: rules(hand, engine).get("weapon-rows") for engine in [*ENGINES, "realrtcw", ""]}
    assert {engine: severity for engine, severity in found.items() if severity} == expected


@pytest.mark.parametrize("names_game", [False, True])
def test_a_folder_gives_the_findings_that_each_file_gives_alone(tmp_path, names_game):
    """The command checks through a cache. The add-on opens a plain game for each file."""
    game = sample_game(tmp_path)
    surfaces = [sheet(name=b"Hull"), sheet(name=b"door_1")]
    for path in [
        "m/a.md3",
        "m/a_1.md3",
        "m/A.mdc",
        "m/ab.md3",
        "m/b_2.md3",
        "m/c.md3",
        "M/d.md3",
        "m/m/a.md3",
        "é/é.md3",
    ]:
        Md3(surfaces).save(game / "models" / path)
    Md3(surfaces).save(tmp_path / "elsewhere/c.md3")
    skins = {
        "models/m/A_red.SKIN": "hull,t/red",
        "models/m/ab_blue.skin": "hull t/blue\ndoor,",
        "models/m/loose.skin": "HULL,t/loose\nhull,t/again",
        "models/m/other.skin": "wheel,t/other",
        "models/m/empty.skin": "",
        "models/M/c_.skin": "hull,t/case",
        "models/m\\m/a.skin": "door,t/backslash",
        "models/é/é_x.skin": "hull,t/accent",
        "scripts/a.shader": "t/loose\n{\n{\nmap t/absent.tga\n}\n}",
    }
    write_files(game, skins)
    write_files(tmp_path / "elsewhere", {"loose.skin": "door,t/elsewhere", "red.skin": "hull,t/loose"})
    write_archive(game / "pak0.pk3", {"models/m/loose.skin": "hull,t/packed", "models/m/b_x.skin": "door,t/packed"})

    options = ["--game", game] if names_game else []
    report = json.loads(wolfmodel("check", tmp_path, "--json", *options, status=None).stdout)
    assert report["warnings"] > 20
    for entry in report["files"]:
        with Game.open(game, file=entry["file"]) as alone, Model.load(entry["file"]) as model:
            expected = reports.check(model, entry["file"], "", alone if names_game else None)
        assert [each["message"] for each in entry["findings"]] == [each.message for each in expected]
