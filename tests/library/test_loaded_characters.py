"""The getters of a loaded character give what its JSON does."""

import ctypes
import json

import numpy as np
import pytest
from ffi.game import Game
from ffi.library import call_for_bytes
from support import header
from support.places import BUILD, SAMPLES, corpus, openarena

NUMBERS = {"float": ctypes.c_float, "int32_t": ctypes.c_int32, "void": None, "const char *": ctypes.c_char_p}
FUNCTIONS = header.functions()


def ctype(c_type):
    return NUMBERS.get(c_type, ctypes.c_void_p if "*" in c_type else ctypes.c_uint32)


def wm(name, *arguments):
    """The add-on reads the JSON, so these calls are typed from the header."""
    result, parameters = FUNCTIONS[f"wm_{name}"]
    function = ctypes.CDLL(str(BUILD / "libwolfmodel.so"))[f"wm_{name}"]
    function.restype, function.argtypes = ctype(result), [ctype(parameter) for parameter in parameters]
    found = function(*arguments)
    return found.decode() if isinstance(found, bytes) else found


def made(name, *arguments):
    handle = ctypes.c_void_p()
    assert wm(name, *arguments, ctypes.byref(handle), None) == 0
    return handle


SUBJECTS = {
    "rtcw": lambda: (SAMPLES / "main", "models/players/soldier/body.mds"),
    "et": lambda: (SAMPLES / "etmain", "characters/soldier.char"),
    "prop": lambda: (SAMPLES / "main", "models/weapons2/rifle/rifle.md3"),
    "quake": lambda: (openarena(), "models/players/sarge/lower.md3"),
    "weapon": lambda: (
        corpus("rtcw/main"),
        str(next(corpus("rtcw/main").rglob("*_hand.md?")).relative_to(corpus("rtcw/main"))),
    ),
}


@pytest.fixture(params=SUBJECTS)
def loaded(request):
    folder, path = SUBJECTS[request.param]()
    with Game.open(folder) as game:
        described = json.loads(call_for_bytes("wm_game_assemble", game, path, None, None, 0))
    game = made("game_open", bytes(folder), None, None, 0)
    character = made("game_load_character", game, path.encode(), None, None, 0)
    yield character, described
    wm("character_free", character)
    wm("game_free", game)


def listed(getter, counter, *owner):
    return [wm(getter, *owner, index) for index in range(wm(counter, *owner))]


def test_skins_and_parts(loaded):
    character, described = loaded
    assert (wm("character_kind", character), wm("character_name", character)) == (described["kind"], described["name"])
    assert listed("character_warning", "character_warning_count", character) == described["warnings"]
    for number, key in enumerate(["skin", "head_skin"]):
        assert wm("character_current_skin", character, number) == described[key]
        assert listed("character_skin_name", "character_skin_count", character, number) == described[f"{key}s"]

    fields = {"role": "role", "path": "path", "skin_path": "skin", "parent": "parent", "tag_name": "tag"}
    fields |= {"tag_index": "tag_index", "rest_frame": "rest_frame", "is_hidden": "hidden"}
    assert wm("character_part_count", character) == len(described["parts"])
    for number, part in enumerate(described["parts"]):
        for getter, key in fields.items():
            assert wm(f"part_{getter}", character, number) == ("" if part[key] is None else part[key])
        assert wm("model_frame_count", wm("part_model", character, number)) == part["frame_count"]
        for place, surface in enumerate(part["surfaces"]):
            assert wm("part_surface_material", character, number, place) == surface["material"]
            assert wm("part_surface_is_hidden", character, number, place) == surface["hidden"]
    assert (wm("part_model", character, 99), wm("part_role", character, 99)) == (None, "")


def test_materials(loaded):
    character, described = loaded
    assert wm("character_material_count", character) == len(described["materials"]) > 0
    bits = {"clamp": 1, "environment": 2, "emissive": 4, "misplaced": 16, "upside_down": 32}
    for number, material in enumerate(described["materials"]):
        for key in ("shader", "script", "image", "glow", "missing", "alpha_test", "blend", "sides"):
            assert wm(f"material_{key}", character, number) == (material[key] or "")
        assert wm("material_flags", character, number) == sum(bit for key, bit in bits.items() if material[key])
    assert wm("material_blend", character, 9999) == ""


def frames_at(character, part, clip, seconds):
    first, second, share = ctypes.c_uint32(), ctypes.c_uint32(), ctypes.c_float()
    playing = wm("part_frames_at", character, part, clip, seconds, *map(ctypes.byref, (first, second, share)))
    return playing, first.value, second.value, share.value


def test_clips_and_the_frames_that_each_part_shows(loaded):
    character, described = loaded
    clips = made("character_clips", character)
    fields = {"name": "name", "first_frame": "first", "frame_count": "count", "loop": "loop", "fps": "fps"}
    fields |= {"is_reversed": "reversed", "move_speed": "move_speed", "blend": "blend", "priority": "priority"}
    assert wm("clips_count", clips) == len(described["clips"])
    for number, clip in enumerate(described["clips"]):
        for getter, key in fields.items():
            assert wm(f"clip_{getter}", clips, number) == (pytest.approx(clip[key]) if key == "fps" else clip[key])
        assert wm("character_load_clip", character, number, None) == 0
        driven = {run["part"]: run for run in clip["parts"]}
        for part in range(len(described["parts"])):
            playing, *frames, share = frames_at(character, part, number, 1.25 / clip["fps"])
            assert playing == (part in driven) + (part in clip["hidden_parts"])
            run = driven.get(part, {"count": 0})
            if run["count"] > 2 and run["first"] + run["count"] <= wm(
                "model_frame_count", wm("part_model", character, part)
            ):
                order = np.arange(run["count"])[:: -1 if clip["reversed"] else 1] + run["first"]
                assert (frames, share) == (list(order[1:3]), pytest.approx(0.25, abs=1e-4))
    wm("clips_free", clips)
