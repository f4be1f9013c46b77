"""convert --clip: which list it writes, what it may replace, and frame names."""

import json
import shutil
import struct

import pytest
from ffi.game import Game
from support import judge
from support.command import wolfmodel
from support.game_files import SOLDIER, sample_game, tags_only_md3, write_files
from support.places import BODY, SAMPLES, shared

NAMES = [f"run{number:02}" for number in range(10)] + [f"idle{number:02}" for number in range(5)]


def frame_names(path):
    data = path.read_bytes()
    count, start = struct.unpack_from("<i", data, 76)[0], struct.unpack_from("<i", data, 92)[0]
    return [data[at + 40 : at + 56].split(b"\0")[0].decode() for at in range(start, start + 56 * count, 56)]


def with_frame_names(path, names):
    data = bytearray(tags_only_md3(["tag_a"], len(names)))
    for number, name in enumerate(names):
        struct.pack_into("16s", data, 108 + 56 * number + 40, name.encode())
    path.write_bytes(data)
    return path


@pytest.mark.parametrize("name", ["body.mdc", "walk.mdc", "body2.mds"])
def test_another_models_list_is_never_replaced(tmp_path, name):
    folder = sample_game(tmp_path) / SOLDIER
    for clip in ("walk", "idle"):  # The second time, the model is there already.
        assert "was left as it is" in wolfmodel("convert", folder / "body.mds", folder / name, "--clip", clip).stderr
    assert (folder / "wolfanim.cfg").read_bytes() == (BODY.parent / "wolfanim.cfg").read_bytes()
    assert "idle" in (folder / f"{name[:-4]}.wolfanim.cfg").read_text()


def test_a_list_is_replaced_with_its_model_and_the_game_plays_both(tmp_path):
    game = sample_game(tmp_path)
    body = game / SOLDIER / "body.mds"
    shots = f"{judge.FRONT_VIEW}; shot"
    before = judge.play("rtcw", tmp_path / "before", shots, [game], model="soldier")
    assert wolfmodel("convert", body, body, "--clip", "walk", "--clip", "idle", "--engine", "rtcw-sp").stderr == ""
    assert "idle\t20\t20" in (body.parent / "wolfanim.cfg").read_text()
    after = judge.play("rtcw", tmp_path / "after", shots, [game], model="soldier")
    assert after.error == ""
    assert judge.silhouette(after.pictures[0]).overlap(judge.silhouette(before.pictures[0])) > 0.9


def test_one_half_does_not_take_the_other_halfs_rows_away(tmp_path):
    rows = "".join(f"{row} 1 0 20\n" for row in range(25))
    files = {name: tags_only_md3(["tag_torso"], 18) for name in ("lower.md3", "upper.md3")} | {"animation.cfg": rows}
    folder = write_files(tmp_path / "baseq3/models/players/p", files)
    done = wolfmodel("convert", folder / "lower.md3", folder / "lower.md3", "--clip", "run")
    assert "lower.animation.cfg" in done.stderr
    assert (folder / "animation.cfg").read_text() == rows


def test_a_list_that_leaves_the_game_folder_with_its_model_needs_no_warning(tmp_path):
    assert wolfmodel("convert", BODY, tmp_path / "body.mds", "--clip", "walk").stderr == ""


def test_a_weapon_writes_the_list_that_its_weap_names(tmp_path):
    rows = "".join(f"{row} 1 20 0\n" for row in range(13))
    files = {f"models/w/{name}": tags_only_md3(["tag_weapon"], 13) for name in ("v_hand.md3", "v_hand2.md3")}
    files |= {"models/w/weapon.cfg": f"// one\n{rows}", "models/w/weapon2.cfg": f"// two\n{rows}"}
    for name, number in (("a", ""), ("b", "2")):
        keys = f'handsModel "models/w/v_hand{number}.md3" weaponConfig "models/w/weapon{number}.cfg"'
        files[f"weapons/{name}.weap"] = f"weaponDef {{ client {{ {keys} }} }}"
    folder = write_files(tmp_path / "etmain", files) / "models/w"
    assert wolfmodel("convert", folder / "v_hand2.md3", folder / "v_hand2.md3", "--clip", "raise").stderr == ""
    assert (folder / "weapon.cfg").read_text() == f"// one\n{rows}"
    assert (folder / "weapon2.cfg").read_text() == "// two\n" + "0 1 20 0\n" * 13


def test_et_legacy_gets_thirteen_weapon_rows(tmp_path):
    hand = shared("cases/etlegacy/etmain/models/weapons2/mp34/v_mp34_hand.md3")
    wolfmodel("convert", hand, tmp_path / "hand.md3", "--clip", "IDLE1", "--engine", "etlegacy")
    assert sum(line[:1].isdigit() for line in (tmp_path / "weapon.cfg").read_text().splitlines()) == 13


@pytest.mark.parametrize(("engine", "count"), [("et", 7), ("etlegacy", 8)])
def test_each_enemy_territory_gets_its_number_of_columns(tmp_path, engine, count):
    wolfmodel(
        "convert", SAMPLES / "etmain" / SOLDIER / "body.mdm", tmp_path / "x.mdm", "--clip", "walk", "--engine", engine
    )
    rows = [line.split() for line in (tmp_path / "x.aninc").read_text().splitlines() if not line.startswith("//")]
    assert [(row[0], len(row) - 1) for row in rows] == [("walk", count)]


def test_frame_names_are_shown_and_give_clips(tmp_path):
    model = with_frame_names(tmp_path / "a.md3", NAMES)
    assert "idle00 to idle04" in wolfmodel("info", model).stdout
    assert json.loads(wolfmodel("info", model, "--json").stdout)["frame_names"] == NAMES
    wolfmodel("convert", model, tmp_path / "b.mdc", "--clip", "idle")
    assert frame_names(tmp_path / "b.mdc") == NAMES[10:]
    assert sorted(path.name for path in tmp_path.iterdir()) == ["a.md3", "b.mdc"]


@pytest.mark.parametrize(
    ("names", "expected"),
    [
        (NAMES, [("run", 0, 10), ("idle", 10, 5)]),
        (
            ["attack1_00", "attack1_01", "", "pain101", "pain102", "pain201"],
            [("attack1", 0, 2), ("pain", 3, 2), ("pain", 5, 1)],
        ),
        (["frame_1", "frame_2"], []),
        (["(from ASE)"] * 3, []),
        (["box01"], []),
    ],
)
def test_runs_of_frames_that_are_named_alike_are_clips(tmp_path, names, expected):
    with Game.open(file=with_frame_names(tmp_path / "a.md3", names)) as game:
        for found in (game.clips("a.md3"), game.assemble("a.md3")):
            assert [(clip.name, clip.first, clip.count) for clip in found.clips] == expected


def test_clips_give_frame_names_and_a_long_one_is_cut_with_a_warning(tmp_path):
    listed = (BODY.parent / "wolfanim.cfg").read_text().replace("idle", "standing_at_ease").replace("walk", "walk2")
    write_files(tmp_path, {"wolfanim.cfg": listed})
    clips = ("--clip", "walk2", "--clip", "standing_at_ease")
    done = wolfmodel("convert", shutil.copy(BODY, tmp_path), tmp_path / "x.md3", *clips)
    assert frame_names(tmp_path / "x.md3")[19:21] == ["walk2_19", "standing_at_e00"]
    assert 'are named "standing_at_e"' in done.stderr
