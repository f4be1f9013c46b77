"""check fails a mod when the whole game refuses it, and passes it when the game plays it.

Each case names the rule that must report it. An error must go with a refusal by the game, and a warning with none.
"""

from collections.abc import Callable
from dataclasses import dataclass

import pytest
from support import judge
from support.command import Md3, sheet
from support.game_files import SOLDIER, tags_only_md3, write_archive
from support.mods import (
    RECRUIT,
    changed,
    findings,
    moved,
    openarena_files,
    png,
    recruit,
    rtcw_base,
    rules,
    tga,
    without,
)
from support.places import RIFLE, openarena

SMALL_SCREEN = {"r_customwidth": 160, "r_customheight": 120}


@dataclass
class Case:
    files: Callable[[], dict]
    error: str = ""
    warning: str = ""
    archive: str = "_mod.pk3"
    model: str = "recruit"
    commands: str = ""
    is_red: bool = False  # The mod paints a stock player red, so the picture tells whether the game took it.


def shows_red(picture):
    red, green, blue = picture.astype(int).transpose(2, 0, 1)
    return ((red > 40) & (red > 4 * green) & (red > 4 * blue)).sum() > 20


def assert_same_verdict(case, found, is_refused, log):
    assert is_refused == bool(case.error), log[-1500:]
    assert bool(rules(found, "error")) == is_refused, found
    assert not case.error or case.error in rules(found, "error"), found
    assert not case.warning or case.warning in rules(found, "warning"), found


# ---- RTCW ----

MOVEMENTS = "idle idlecr walk walkbk walkcr walkcrbk run runbk swim swimbk straferight strafeleft turnright turnleft"


def edit(ending, old, new=None):
    return lambda: changed(recruit(), ending, old, new)


def lacking(*endings):
    return lambda: without(recruit(), *endings)


def script(old, new):
    return edit("wolfanim.script", old, new)


def clip_list(old, new):
    return edit("wolfanim.cfg", old, new)


def many_clips(count):
    """Clips past the limit land where the game keeps the relaxed state, which every real script fills."""
    added = clip_list("ENDANIMS", "".join(f"clip{n} 0 1 0 10 0\n" for n in range(2, count)) + "ENDANIMS")
    moves = "".join(f"{move} {{ default {{\nboth clip{count - 20}\n}} }}\n" for move in MOVEMENTS.split())
    return lambda: changed(added(), "wolfanim.script", "STATE COMBAT", f"STATE RELAXED {{\n{moves}}}\nSTATE COMBAT")


def jump(choices):
    return script("EVENTS", f"EVENTS\njump\n{{\n{choices}\n}}")


def no_feet(speed):
    return lambda: changed(
        changed(recruit(), "body.mds", "tag_footleft", "tag_lostleft"), "wolfanim.cfg", "\t46", f"\t{speed}"
    )


def weapon(name, rows, last_row=""):
    folder = f"models/weapons2/{name}"
    models = {f"{folder}/{name}.md3": RIFLE.read_bytes(), f"{folder}/v_{name}.md3": RIFLE.read_bytes()}
    files = models | {f"{folder}/v_{name}_hand.md3": tags_only_md3(["tag_weapon"])}
    return lambda: files | ({f"{folder}/weapon.cfg": "0 1 20 0\n" * rows + last_row} if rows else {})


def red_soldier():
    return {f"{SOLDIER}/body.tga": tga()}


ARMED = {"model": "soldier", "commands": "give all; wait 20"}
LONG_NAME = "r" * 31
CHOICE = "default\n{\nboth idle\n}\n"
RTCW = {
    "whole player": Case(recruit),
    "archive named zz_": Case(recruit, "archive-name", archive="zz_mod.pk3"),
    "archive for multiplayer": Case(recruit, "archive-name", archive="mp_mod.pk3"),
    "archive named .zip": Case(recruit, "archive-name", archive="mod.zip"),
    "new player in an archive that loses": Case(recruit, archive="a.pk3"),
    "repaint in an archive that loses": Case(
        red_soldier, "archive-order", archive="zzz.pk3", model="soldier", is_red=True
    ),
    "repaint in an archive that wins": Case(red_soldier, model="soldier", is_red=True),
    "extra folder": Case(lambda: {f"mod/{path}": data for path, data in recruit().items()}, "archive-layout"),
    "no clip list": Case(lacking("wolfanim.cfg"), "missing-file"),
    "no script": Case(lacking("wolfanim.script"), "missing-file"),
    "no body": Case(lacking("body.mds"), "missing-file"),
    "no head": Case(lacking("head.mdc"), "missing-file"),
    "no default body skin": Case(lacking("body_default.skin"), "missing-file"),
    "no default head skin": Case(lacking("head_default.skin"), "missing-file"),
    "no images": Case(lacking(".tga"), warning="missing-texture"),
    "no accessory": Case(lacking("backpack.md3"), warning="side-file"),
    "empty skin": Case(edit("body_default.skin", "// nothing\n"), "skin-empty"),
    "skin path of 64 characters": Case(
        lambda: recruit(f"models/players/{LONG_NAME}"), warning="path-length", model=LONG_NAME
    ),
    "body of another version": Case(edit("body.mds", b"MDSW\4", b"MDSW\5"), "unreadable"),
    "no head tag": Case(edit("body.mds", b"tag_head", b"tag_dead"), warning="missing-tag"),
    "no foot tag, and a clip that moves": Case(no_feet(46), "missing-tag"),
    "no foot tag, and no clip that moves": Case(no_feet(0), warning="missing-tag"),
    "row with no move speed": Case(clip_list("\t46", ""), "clip-list"),
    "row with a priority": Case(clip_list("\t46", "\t46 100 5")),
    "row with a remark": Case(clip_list("\t46", "\t46 100 5 slow"), "clip-list"),
    "unknown word in the header": Case(clip_list("SKELETAL", "SKELETAL\nfixedlegs"), "clip-list"),
    "no version": Case(clip_list("VERSION 2", ""), "clip-list"),
    "no ENDANIMS": Case(clip_list("ENDANIMS", ""), warning="side-file"),
    "byte-order mark": Case(clip_list("VERSION", "\ufeffVERSION")),
    "still clip with a space": Case(clip_list("ENDANIMS", '"my idle" 0 20 20 20 0\nENDANIMS')),
    "moving clip with a space": Case(clip_list("ENDANIMS", '"my walk" 20 20 20 20 46\nENDANIMS'), "clip-name"),
    "256 clips": Case(many_clips(256)),
    "300 clips": Case(many_clips(300), "clip-count"),
    "list that lacks a stock script's clip": Case(
        lambda: moved(changed(recruit(), "wolfanim.cfg", "walk", "limp"), RECRUIT, SOLDIER),
        "script-clip",
        model="soldier",
    ),
    "script that names a missing clip": Case(script("both walk", "both limp"), "script-clip"),
    "script with capitals": Case(script("both walk", "BOTH Walk")),
    "script with an unknown movement": Case(script("\twalk", "\tprone"), "script"),
    "script with an unknown event": Case(script("EVENTS", "EVENTS\nsneeze\n{\n}"), "script"),
    "script that is never closed": Case(script("}\n\nEVENTS", ""), "script"),
    "script with a brace after a command": Case(jump("default { both idle }"), "script"),
    "script with a comment that touches": Case(script("both walk", "both walk//slowly"), "script-clip"),
    "script with halves and conditions": Case(
        jump("weapons mauser rifle AND luger, movetype all MINUS run, crouching\n{\nlegs idle duration 9 torso walk\n}")
    ),
    "script with a define": Case(
        lambda: changed(
            jump("weapons small\n{\nboth idle\n}")(),
            "wolfanim.script",
            "DEFINES",
            "DEFINES\nset weapons small = luger AND colt",
        )
    ),
    "script with an unknown weapon": Case(jump("weapons syringe\n{\nboth idle\n}"), "script"),
    "script with a .wav": Case(jump("default\n{\nboth idle sound a.wav\n}"), "script"),
    "script with 32 choices": Case(jump(CHOICE * 32)),
    "script with 33 choices": Case(jump(CHOICE * 33), "script"),
    "script with 9 commands": Case(jump("default\n{\n" + "both idle\n" * 9 + "}"), "script"),
    "script too long": Case(script("DEFINES", "DEFINES" + " " * 100000), "text-size"),
    "TGA with 16 bits": Case(edit("/body.tga", tga(bits=16)), "image-format"),
    "PNG named .tga": Case(edit("/body.tga", png()), "image-format"),
    "top-down TGA": Case(edit("/body.tga", tga(descriptor=0x20)), warning="image-top-down"),
    "whole weapon": Case(weapon("luger", 12), **ARMED),
    "weapon with 5 rows": Case(weapon("luger", 5), "weapon-rows", **ARMED),
    "weapon with a number missing": Case(weapon("luger", 11, "0 1 20"), "weapon-rows", **ARMED),
    "weapon of two modes with 10 rows": Case(weapon("luger", 10), "weapon-rows", **ARMED),
    "weapon of one mode with 10 rows": Case(weapon("mp40", 10), **ARMED),
    "weapon with no list": Case(weapon("luger", 0), "missing-file", **ARMED),
}


@pytest.mark.parametrize("name", RTCW)
def test_the_verdict_is_that_of_rtcw(tmp_path, name):
    case = RTCW[name]
    base = rtcw_base(tmp_path / "game")
    mod = write_archive(tmp_path / case.archive, case.files())
    commands = f"{judge.FRONT_VIEW}; shot" if case.is_red else case.commands
    played = judge.play("rtcw", tmp_path, commands, [base, mod], model=case.model, **SMALL_SCREEN)
    is_refused = bool(played.error) or (case.is_red and not shows_red(played.pictures[0]))
    assert_same_verdict(case, findings(mod, "--game", base, "--engine", "rtcw-sp"), is_refused, played.log)


# ---- OpenArena ----

MARINE = "models/players/smarine"
PROP = "models/mapobjects/crate/crate"


def rookie():
    return moved(openarena_files(MARINE), MARINE, RECRUIT)


def rookie_with(ending, old, new=None):
    return lambda: changed(rookie(), ending, old, new)


def rookie_lacking(*endings):
    return lambda: without(rookie(), *endings)


def rows(count, rest=""):
    return rookie_with("animation.cfg", "sex m\n" + "0 1 0 15\n" * count + rest)


def gold_skin(*parts):
    stock = openarena_files(MARINE)
    return {
        f"{MARINE}/{part.replace('*', 'gold')}": stock[f"{MARINE}/{part.replace('*', 'default')}"] for part in parts
    }


def red_marine():
    return {path: tga() for path in openarena_files(MARINE) if path.endswith(".tga")}


def prop(image=None, shader="", side=8, name=PROP, **others):
    def files(place):
        model = Md3([sheet(side, 1, shader=PROP.encode())]).save(place / "crate.md3").read_bytes()
        made = {f"{name}.md3": model, f"{PROP}.tga": tga() if image is None else image}
        return made | ({"scripts/crate.shader": shader.replace("NAME", PROP)} if shader else {})

    return Case(files, model="", commands=f"testmodel {name}.md3", **others)


SKINS = "lower_*.skin", "upper_*.skin", "head_*.skin"
PACKET = bytes([0x80 + 31, 0, 0, 255])
OPENARENA = {
    "whole player": Case(rookie),
    "archive named zz_": Case(rookie, archive="zz_mod.pk3"),
    "repaint in an archive that loses": Case(
        red_marine, "archive-order", archive="mod.pk3", model="smarine", is_red=True
    ),
    "repaint in an archive that wins": Case(red_marine, archive="zz_mod.pk3", model="smarine", is_red=True),
    "no icon": Case(rookie_lacking("icon_default.tga"), "missing-file"),
    "icon that is no TGA": Case(
        lambda: without(rookie(), "icon_default.tga") | {f"{RECRUIT}/icon_default.png": png()}, "missing-file"
    ),
    "icon with a palette": Case(rookie_with("icon_default.tga", tga(1, 8, b"\0\0\xff")), "image-format"),
    "skin path of 64 characters": Case(
        lambda: moved(rookie(), RECRUIT, f"models/players/{LONG_NAME[1:]}"), "path-length", model=LONG_NAME[1:]
    ),
    "no clip list": Case(rookie_lacking("animation.cfg"), "missing-file"),
    "no upper half": Case(rookie_lacking("upper.md3"), "missing-file"),
    "no head skin": Case(rookie_lacking("head_default.skin"), "missing-file"),
    "empty skin": Case(rookie_with("lower_default.skin", "tag_torso,\n"), "skin-empty"),
    "24 rows": Case(rows(24), "clip-list"),
    "25 rows": Case(rows(25)),
    "25 rows and a stray word": Case(rows(25, "end\n"), "clip-list"),
    "clip list too long": Case(rows(25, " " * 20000), "text-size"),
    "new skin": Case(lambda: gold_skin(*SKINS, "icon_*.tga"), model="smarine/gold"),
    "new skin with no icon": Case(lambda: gold_skin(*SKINS), "missing-file", model="smarine/gold"),
    "new skin for the legs alone": Case(
        lambda: gold_skin(SKINS[0], "icon_*.tga"), "missing-file", model="smarine/gold"
    ),
    "whole prop": prop(),
    "prop that is a speck": prop(side=2, warning="size"),
    "prop with 1,024 vertices": prop(side=32, error="surface-vertices"),
    "prop with a long path": prop(name="models/" + "p" * 53, error="path-length"),
    "TGA with a palette": prop(tga(1, 8, b"\0\0\xff"), error="image-format"),
    "TGA cut short": prop(tga()[:-1], error="image-format"),
    "grey TGA": prop(tga(3, 8)),
    "compressed TGA": prop(tga(10, pixels=PACKET * 2)),
    "compressed TGA cut short": prop(tga(10, pixels=PACKET), error="image-format"),
    "broken TGA that a shader hides": prop(tga(bits=16), "NAME\n{\n{\nmap $whiteimage\n}\n}", warning="image-format"),
    "broken TGA in a second stage": prop(
        tga(bits=16), "NAME\n{\n{\nmap gfx/2d/bigchars\n}\n{\nmap NAME.tga\n}\n}", error="image-format"
    ),
    "shader with an unknown word": prop(shader="NAME\n{\nimplicitMap -\n}", warning="shader-directive"),
    "shader that is never closed": prop(shader="NAME\n{\n{\nmap NAME\n}\n", warning="shader-braces"),
    "shader with a missing image": prop(shader="NAME\n{\n{\nmap NAME_glow\n}\n}", warning="missing-texture"),
}


@pytest.mark.parametrize("name", OPENARENA)
def test_the_verdict_is_that_of_openarena(tmp_path, name):
    case = OPENARENA[name]
    mod = write_archive(tmp_path / case.archive, case.files() if case.model else case.files(tmp_path))
    commands = f"{judge.FRONT_VIEW}; shot" if case.is_red else case.commands
    player = dict.fromkeys(["model", "headmodel"], case.model or "smarine")
    played = judge.play("openarena", tmp_path, f"{commands}; modellist", [mod], **player, **SMALL_SCREEN)
    falls_back = "models/players/sarge/" in played.log or "Can't register model" in played.log
    is_refused = bool(played.error) or falls_back or (case.is_red and not shows_red(played.pictures[0]))
    assert_same_verdict(case, findings(mod, "--game", openarena(), "--engine", "q3"), is_refused, played.log)
