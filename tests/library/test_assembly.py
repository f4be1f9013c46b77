"""Whole characters and weapons, as trees of parts."""

import re
from dataclasses import asdict

import pytest
from ffi.game import Game, PartFrames
from ffi.library import ModelError
from support.game_files import SOLDIER, files_in, has_warning, sample_game, tags_only_md3, write_files
from support.judge import draw
from support.places import RIFLE, SAMPLES, corpus, openarena

SOLDIER_TREE = [("body", -1, ""), ("head", 0, "tag_head"), ("back", 0, "tag_back"), ("hat", 1, "tag_mouth")]
HALVES_TREE = [("legs", -1, ""), ("torso", 0, "tag_torso"), ("head", 1, "tag_head")]
SIDE_FILES = [
    (name, path)
    for name in ("main", "etmain")
    for path in sorted(files_in(SAMPLES / name))
    if path.endswith((".skin", ".cfg", ".shader", ".char", ".anim", ".aninc")) and "mauser" not in path
]


def assemble(folder, path=SOLDIER, *skins, **options):
    with Game.open(folder, **options) as game:
        return game.assemble(path, *skins)


def tree(found):
    return [(part.role, part.parent, part.tag) for part in found.parts]


def names(found):
    return [part.path.split("/")[-1] for part in found.parts]


@pytest.mark.parametrize("path", ["", "body.mds", "head.md3", "acc/helmet.md3", "wolfanim.cfg", "head_default.skin"])
def test_any_file_of_an_rtcw_character_gives_all_of_it(path):
    found = assemble(SAMPLES / "main", f"{SOLDIER}/{path}")
    assert (found.kind, found.name, tree(found), found.warnings) == ("rtcw", "soldier", SOLDIER_TREE, ())
    assert names(found) == ["body.mds", "head.mdc", "backpack.md3", "helmet.md3"]
    assert [clip.parts for clip in found.clips] == [(PartFrames(0, 0, 20),), (PartFrames(0, 20, 20),)]


@pytest.mark.parametrize(
    "path",
    [
        "characters/soldier.char",
        f"{SOLDIER}/body.mdm",
        f"{SOLDIER}/head.mdc",
        "animations/soldier.anim",
        "animations/soldier/body.mdx",
    ],
)
def test_any_file_of_an_et_character_gives_all_of_it(path):
    found = assemble(SAMPLES / "etmain", path)
    assert (found.kind, tree(found), found.warnings) == ("et", SOLDIER_TREE, ())
    assert (found.parts[0].mdx, found.parts[0].frame_count) == ("animations/soldier/body.mdx", 40)
    driven = {clip.name: [each.part for each in clip.parts] for clip in found.clips}
    assert (driven["wave"], driven["HD_PAIN"]) == ([0], [1])


def test_a_skin_changes_the_head_and_the_accessories_and_the_head_can_differ():
    winter, mixed = (
        assemble(SAMPLES / "main", SOLDIER, "winter"),
        assemble(SAMPLES / "main", SOLDIER, "winter", "default"),
    )
    images = [[part.surfaces[0].material.image.split("/")[-1] for part in found.parts] for found in (winter, mixed)]
    assert images == [
        ["body_winter.tga", "head_winter.tga", "backpack.tga", "helmet_winter.tga"],
        ["body_winter.tga", "head.tga", "backpack.tga", "helmet.tga"],
    ]
    assert assemble(SAMPLES / "main", f"{SOLDIER}/body_winter.skin").parts == winter.parts


def test_playerscale_keeps_the_feet_on_the_ground_and_every_accessory_has_its_tag(tmp_path):
    keys = {"beltr": "bright", "beltl": "bleft", "belt": "ubelt", "weapon": "weapon", "weapon2": "weapon2"}
    skin = "playerscale 1.25\nl_legs,x\n" + "".join(f"md3_{key},acc/backpack\n" for key in keys)
    found = assemble(sample_game(tmp_path, changes={f"{SOLDIER}/body_default.skin": skin}))
    assert [(part.scale, part.lift) for part in found.parts[:2]] == [(1.25, 6), (1, 0)]
    assert tree(found)[2:-1] == [(key, 0, f"tag_{tag}") for key, tag in keys.items()]


@pytest.mark.parametrize(("engine", "head"), [("", "head.mdc"), ("q3", "head.md3"), ("etlegacy", "head.md3")])
def test_the_engine_chooses_between_mdc_and_md3_unless_the_user_did(tmp_path, engine, head):
    folder = sample_game(tmp_path, changes={f"{SOLDIER}/head.md3": tags_only_md3(["tag_mouth"])})
    assert names(assemble(folder, engine=engine))[1] == head
    assert names(assemble(folder, f"{SOLDIER}/head.md3", engine=engine))[1] == "head.md3"


def test_attachments_cannot_nest_or_loop(tmp_path):
    changes = {
        f"{SOLDIER}/head_default.skin": "h_head,x\nmd3_hat,head.md3\nmd3_hat2,acc/loop",
        f"{SOLDIER}/acc/loop.skin": "helmet,x\nmd3_part,helmet.md3\nmd3_hat,acc/loop",
    }
    found = assemble(sample_game(tmp_path, changes=changes))
    assert [part.role for part in found.parts] == ["body", "head", "back", "hat2"]
    assert has_warning(found, "head_default.skin:2: ", "attached to itself")
    assert has_warning(found, "loop.skin:3: ", "attaches nothing to an accessory")


def test_a_broken_part_is_left_out_with_what_it_carries(tmp_path):
    folder = sample_game(tmp_path, changes={f"{SOLDIER}/head.mdc": b"IDPC"})
    found = assemble(folder)
    assert names(found) == ["body.mds", "backpack.md3"] and has_warning(found, "head.mdc: ")
    with pytest.raises(ModelError, match=r"body\.mds: "):
        assemble(write_files(folder, {f"{SOLDIER}/body.mds": b""}))


def test_a_split_character_carries_belts_on_its_legs_and_the_rest_on_its_torso(tmp_path):
    files = {
        "lower.md3": tags_only_md3(["tag_torso", "tag_bright"], 300),
        "upper2.md3": tags_only_md3(["tag_head", "tag_back"], 300),
        "head.md3": tags_only_md3([]),
        "acc/x.md3": tags_only_md3([]),
        "lower_default.skin": "a,b md3_beltr,acc/x",
        "upper_default.skin": "a,b md3_part,upper2.md3 md3_back,acc/x",
        "wolfanim.cfg": "".join(f"{2 * row} 2 0 15 0\n" for row in range(130)),
    }
    found = assemble(write_files(tmp_path, files), "")
    assert (found.kind, names(found)[1], found.warnings) == ("rtcw-split", "upper2.md3", ())
    assert tree(found) == [*HALVES_TREE, ("beltr", 0, "tag_bright"), ("back", 1, "tag_back")]
    assert [part.rest_frame for part in found.parts[:2]] == [2 * (115 - 58), 2 * 54]


@pytest.mark.parametrize("path", ["weapons/gun.weap", "models/gun/bolt.md3"])
def test_an_et_weapon_is_built_from_its_definition(tmp_path, path):
    weap = """weaponDef { client { weaponConfig "models/gun/w.cfg" handsModel "models/gun/hands.md3"
        thirdPerson { model "models/other.md3" }
        firstPerson { weaponLink { part 1 { tag "tag_bolt" model "models/gun/bolt.md3" } }
            model "models/gun/v.md3" } } }"""
    files = {
        "weapons/gun.weap": weap,
        "models/gun/w.cfg": "newfmt\n0 2 20 0 0 0 2\n2 1 20 0 2 0 0\n3 3 20 0 2 1 0",
        "models/gun/hands.md3": tags_only_md3(["tag_weapon", "tag_bolt"], 6),
        "models/gun/bolt.md3": tags_only_md3([], 4),
        "models/gun/v.md3": RIFLE.read_bytes(),
    }
    found = assemble(write_files(tmp_path, files), path)
    assert tree(found) == [("hand", -1, ""), ("weapon", 0, "tag_weapon"), ("barrel", 0, "tag_bolt")]
    assert [[(each.first, each.count) for each in clip.parts] for clip in found.clips[::2]] == [
        [(0, 2), (0, 1), (0, 1)],
        [(3, 3), (0, 3), (1, 3)],
    ]
    assert [clip.hidden_parts for clip in found.clips] == [(2,), (), ()]


# ---- Side files as people write them ----


def quoted(text):
    return re.sub(r'(?<![\w"/])(models/[\w/.]+)', r'"\1"', text)


VARIANTS = {
    "crlf": lambda text: text.replace("\n", "\r\n"),
    "cr": lambda text: text.replace("\n", "\r"),
    "bom": lambda text: "\ufeff" + text,
    "no final newline": str.rstrip,
    "blank lines": lambda text: "\n \n" + text.replace("\n", " \t\n\n"),
    "line comments": lambda text: '// "é {\n' + text.replace("\n", " // a, } 1\n"),
    "touching comments": lambda text: text.replace("\n", "// note\n"),
    "block comments": lambda text: "/* a,b\n{ */" + text.replace("\n", " /* 1 */\n"),
    "tabs": lambda text: text.replace(" ", "\t").replace(",", ",\t"),
    "spaces": lambda text: text.replace("\t", "   "),
    "no-break spaces": lambda text: text.replace("\t", "\u00a0"),
    "upper case": str.upper,
    "backslashes": lambda text: re.sub(r"(?<=\w)/(?=\w)", r"\\", text),
    "quotes": quoted,
    "no quotes": lambda text: text.replace('"', ""),
    "mixed line ends": lambda text: text.replace("\n", "\r\n", 2),
    "other scripts in comments": lambda text: "// 27 ℃ “солдат” 兵士 🙂\n" + text,
    "end-of-file byte": lambda text: text + "\x1a",
}


def meaning(folder):
    """Both skins of the soldier, without what depends on spelling or place."""
    with Game.open(folder) as game:
        found = [asdict(game.assemble(SOLDIER, skin)) for skin in game.assemble(SOLDIER).skins]
    return re.sub(r"'(shader|file|line)': [^,]+", "", repr(found)).lower()


@pytest.mark.parametrize("variant", VARIANTS)
@pytest.mark.parametrize("name", ["main", "etmain"])
def test_side_files_mean_the_same_however_they_are_typed(tmp_path, name, variant):
    changes = {
        path: VARIANTS[variant]((SAMPLES / game / path).read_text()) for game, path in SIDE_FILES if game == name
    }
    assert meaning(sample_game(tmp_path, name, changes)) == meaning(SAMPLES / name)


@pytest.mark.parametrize("name", ["main", "etmain"])
def test_hyphens_in_paths_are_part_of_the_name(tmp_path, name):
    files = files_in(SAMPLES / name)
    files |= {path: files[path].replace(b"soldier", b"my-man") for game, path in SIDE_FILES if game == name}
    found = assemble(
        write_files(tmp_path, {path.replace("soldier", "my-man"): data for path, data in files.items()}),
        "models/players/my-man",
    )
    assert (tree(found), found.clips[1].name, found.warnings) == (SOLDIER_TREE, "walk", ())


@pytest.mark.parametrize(("name", "path"), SIDE_FILES)
def test_a_broken_side_file_never_blocks_the_model(tmp_path, name, path):
    folder, text = sample_game(tmp_path, name), (SAMPLES / name / path).read_text()
    skin = "winter" if "winter" in path else ""
    for broken in (text.encode("utf-16"), RIFLE.read_bytes(), b"", b'}} "', text[: len(text) // 2].encode()):
        found = assemble(write_files(folder, {path: broken}), SOLDIER, skin)
        assert found.parts[0].frame_count in {40, 16}  # the second MDX stands in for one that has lost its clips
    found = assemble(write_files(folder, {path: text.encode("utf-16")}), SOLDIER, skin)
    assert has_warning(found, f"{path}:1: ", "UTF-16")


def test_an_empty_include_is_noticed(tmp_path):
    found = assemble(sample_game(tmp_path, "etmain", {"animations/soldier/body.aninc": ""}))
    assert has_warning(found, "animations/soldier.anim:", "lists no clips")


def test_a_remark_that_is_no_comment_to_the_game_costs_only_its_line(tmp_path):
    text = "# 2 clips for the soldier\n" + (SAMPLES / "main" / SOLDIER / "wolfanim.cfg").read_text()
    found = assemble(sample_game(tmp_path, changes={f"{SOLDIER}/wolfanim.cfg": text}))
    assert [clip.name for clip in found.clips] == ["idle", "walk"]
    assert len(found.warnings) == 1 and has_warning(found, "wolfanim.cfg:1: ", '"#"')


# ---- Real games ----


@pytest.mark.parametrize(
    ("path", "kind", "expected", "clip_count", "missing_count"),
    [
        (
            "rtcw/main/models/players/multi/body.mds",
            "rtcw",
            ["body.mds", "head.md3", "backpack_eng.md3", "eng.md3"],
            138,
            0,
        ),
        ("rtcw/main/models/players/director/head.mdc", "rtcw", ["body.mds", "head.mdc"], 3, 0),
        ("rtcw/main/models/players/doc/head2.mdc", "rtcw", ["body.mds", "head2.mdc"], 3, 5),
        ("rtcw/main/models/players/skel/upper.mdc", "rtcw-split", ["lower.mdc", "upper.mdc", "head.mdc"], 0, 3),
        (
            "rtcw/main/models/weapons2/mp40/v_mp40.mdc",
            "weapon",
            [f"v_mp40{end}.mdc" for end in ("_hand", "", "_barrel", "_barrel2", "_barrel3", "_flash")],
            12,
            2,
        ),
        (
            "et/etmain/characters/temperate/allied/soldier.char",
            "et",
            ["body.mdm", "head.md3", "backpack.md3", "helmet.md3"],
            250,
            1,
        ),
    ],
)
def test_real_figures_hang_on_the_tags_that_the_renderer_reports(path, kind, expected, clip_count, missing_count):
    with Game.open(file=corpus(path)) as game:
        found, folder = game.assemble(game.opened_path), game.sources[-1]
    assert (found.kind, names(found)) == (kind, expected)
    assert (len(found.clips), len(found.missing_textures)) == (clip_count, missing_count)
    stock_faults = ("not found", "rank", "also defined in")
    assert [warning for warning in found.warnings if not any(fault in warning for fault in stock_faults)] == []
    for part in found.parts[1:]:
        carrier = found.parts[part.parent]
        if not carrier.mdx:  # the renderer is RTCW's
            assert draw(f"{folder}/{carrier.path}", [0]).tag_names[part.tag_index] == part.tag


def test_every_openarena_player_assembles_in_every_skin_as_its_files_say():
    with Game.open(openarena()) as game:
        players = game.entries("models/players/ /lower.md3")
        assert len(players) >= 15
        for player in players:
            found = game.assemble(player.path)
            assert (found.kind, tree(found)) == ("q3", HALVES_TREE)
            assert set(found.missing_textures) <= {"null"} and len(found.warnings) == len(found.missing_textures)

            rows = [int(row) for row in re.findall(rb"^\s*(\d+)\s", game.read(found.clip_list), re.MULTILINE)]
            assert [clip.parts for clip in found.clips[14:15]] == [
                (PartFrames(0, rows[14] - rows[13] + rows[6], found.clips[14].count),)
            ]
            assert [clip.first for clip in found.clips[:13]] == rows[:13]
            for part in (part for skin in found.skins for part in game.assemble(player.path, skin).parts):
                listed = dict(re.findall(r"^(\S+), *(\S+)", game.read(part.skin).decode().lower(), re.MULTILINE))
                for surface in part.surfaces:
                    shader = listed.get(re.sub(r"(?<=.)_.$", "", surface.name.lower()))
                    assert shader in (None, surface.material.shader.lower())
