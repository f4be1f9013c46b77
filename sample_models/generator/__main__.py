"""Lays the soldier out as three game folders: main for RTCW, etmain for Enemy Territory, baseq3 for Quake 3."""

import argparse
from pathlib import Path

from . import body, first_person, gear, head, quake, side_files
from .motion import IDLE, WALK, WAVE, poses
from .packing import tga
from .side_files import skin
from .skeletal_formats import mdm, mds, mdx
from .vertex_formats import md3, mdc, tag_file

Files = dict[str, bytes | str]

PLAYER = "models/players/soldier"
RIFLE = "models/weapons2/rifle"


def body_shaders(image: str) -> dict[str, str]:
    return dict.fromkeys(body.surfaces(), f"{PLAYER}/{image}.tga")


def head_shaders(image: str) -> dict[str, str]:
    return dict.fromkeys(["h_head", "h_brows"], f"{PLAYER}/{image}.tga")


def helmet_shaders(image: str) -> dict[str, str]:
    return {"helmet": f"{PLAYER}/acc/{image}.tga", "net": f"{PLAYER}/acc/net"}


def rifle(path: str, shader: str) -> bytes:
    return md3(path, gear.rifle(), {"rifle": shader, "bolt": shader})


def in_both_games() -> Files:
    pack_shaders = {"backpack": f"{PLAYER}/acc/backpack.tga"}
    return {
        f"{PLAYER}/body.tga": tga(body.texture(body.SUMMER)),
        f"{PLAYER}/head.mdc": mdc(f"{PLAYER}/head.mdc", head.frames(), head_shaders("head")),
        f"{PLAYER}/head.tga": tga(head.texture(hooded=False)),
        f"{PLAYER}/acc/helmet.md3": md3(f"{PLAYER}/acc/helmet.md3", gear.helmet(), helmet_shaders("helmet")),
        f"{PLAYER}/acc/helmet.tga": tga(gear.helmet_texture((78, 88, 58))),
        f"{PLAYER}/acc/net.tga": tga(gear.net_texture()),
        f"{PLAYER}/acc/backpack.md3": md3(f"{PLAYER}/acc/backpack.md3", gear.backpack(), pack_shaders),
        f"{PLAYER}/acc/backpack.tga": tga(gear.backpack_texture()),
        f"{first_person.STEM}.tga": tga(first_person.texture()),
        f"{first_person.FOLDER}/weapon.cfg": first_person.clip_list(),
    }


def rtcw() -> Files:
    # As in the game's own data, the skins ask for head.md3 and the game finds head.mdc.
    return {
        f"{PLAYER}/body.mds": mds(f"{PLAYER}/body.mds", body.surfaces(), f"{PLAYER}/body.tga", poses(IDLE, WALK)),
        f"{PLAYER}/body_default.skin": skin(body_shaders("body"), back="acc/backpack.md3"),
        f"{PLAYER}/head_default.skin": skin(head_shaders("head"), part="head.md3", hat="acc/helmet.md3"),
        f"{PLAYER}/body_winter.skin": skin(body_shaders("body_winter"), back="acc/backpack.md3"),
        f"{PLAYER}/head_winter.skin": skin(head_shaders("head_winter"), part="head.md3", hat="acc/helmet_winter"),
        f"{PLAYER}/acc/helmet_winter.skin": skin(helmet_shaders("helmet_winter"), part="helmet.md3"),
        f"{PLAYER}/body_winter.tga": tga(body.texture(body.WINTER)),
        f"{PLAYER}/head_winter.tga": tga(head.texture(hooded=True)),
        f"{PLAYER}/acc/helmet_winter.tga": tga(gear.helmet_texture(body.WINTER.jacket)),
        f"{PLAYER}/wolfanim.cfg": side_files.wolfanim(IDLE, WALK),
        f"{PLAYER}/wolfanim.script": side_files.SCRIPT,
        f"{RIFLE}/rifle.md3": rifle(f"{RIFLE}/rifle.md3", f"{RIFLE}/wood_and_steel"),
        f"{RIFLE}/rifle.tga": tga(gear.rifle_texture()),
        "scripts/soldier.shader": side_files.RTCW_SHADERS,
        **first_person.models(f"{RIFLE}/wood_and_steel"),
        # RTCW does not load a weapon that has no model for the view from outside.
        f"{first_person.FOLDER}/mauser.md3": rifle(f"{first_person.FOLDER}/mauser.md3", f"{RIFLE}/wood_and_steel"),
    }


def enemy_territory() -> Files:
    surfaces = body.surfaces()
    accessories = {"back": f"{PLAYER}/acc/backpack.md3", "hat": f"{PLAYER}/acc/helmet.md3"}
    return {
        f"{PLAYER}/body.mdm": mdm(f"{PLAYER}/body.mdm", surfaces, f"{PLAYER}/body.tga"),
        f"{PLAYER}/body_default.skin": skin(body_shaders("body"), **accessories),
        f"{PLAYER}/head_default.skin": skin(head_shaders("head")),
        "animations/soldier/body.mdx": mdx("animations/soldier/body.mdx", surfaces, poses(IDLE, WALK)),
        "animations/soldier/wave.mdx": mdx("animations/soldier/wave.mdx", surfaces, poses(WAVE)),
        "animations/soldier/body.aninc": side_files.aninc(IDLE, WALK),
        "animations/soldier/head.anim": side_files.head_clips(),
        "animations/soldier.anim": side_files.animation_group(WAVE),
        "animations/soldier.script": side_files.SCRIPT,
        "characters/soldier.char": side_files.CHARACTER,
        "models/rifle.md3": rifle("models/rifle.md3", "models/rifle.tga"),
        "models/rifle.tag": tag_file(gear.rifle()[0].tags),
        "models/rifle.tga": tga(gear.rifle_texture()),
        "scripts/soldier.shader": side_files.ET_SHADERS,
        **first_person.models("models/rifle.tga"),
        "weapons/kar98.weap": first_person.DEFINITION,
    }


def main() -> None:
    parser = argparse.ArgumentParser(prog="python3 -m sample_models.generator", description=__doc__)
    parser.add_argument("folder", nargs="?", type=Path, default=Path(__file__).parents[1], help="where to write them")
    folder, common = parser.parse_args().folder, in_both_games()
    for game, files in [("main", common | rtcw()), ("etmain", common | enemy_territory()), ("baseq3", quake.files())]:
        for game_path, content in files.items():
            path = folder / game / game_path
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(content.encode("ascii") if isinstance(content, str) else content)


if __name__ == "__main__":
    main()
