"""Writes the first inputs of a fuzz target: the samples, and side files of the kinds that the samples lack.

seeds.py TARGET FOLDER
"""

import io
import sys
import zipfile
from pathlib import Path

SAMPLES = Path("sample_models")
SOLDIER = "models/players/soldier"
TEXT_ENDINGS = (".skin", ".shader", ".cfg", ".anim", ".aninc", ".char", ".script")

QUAKE = {
    "models/players/q/animation.cfg": b"sex m\nheadoffset 0 0 1\n" + b"0 1 0 20\n1 -2 1 15 // row\n" * 13,
    "models/players/q/upper_default.skin": b"tag_head,\nsurface0,models/shader0.tga\nplayerscale,1.5\n",
}
WEAPON = {
    "weapons/gun.weap": b"""#define GUN "models/weapons2/gun/v_gun.md3"
weaponDef { client { handsModel "models/weapons2/gun/v_gun_hand.md3" weaponConfig "models/weapons2/gun/weapon.cfg"
firstPerson { model GUN flashModel GUN weaponLink { part 0 { tag "tag_0" model GUN } } } } }
""",
    "models/weapons2/gun/weapon.cfg": b"newfmt\n" + b"0 2 20 1 5 1 2\n" * 13,
}
SCRIPT = {
    "models/players/default.script": b"""DEFINES
set weapons small = luger AND mauser rifle MINUS none
STATECHANGES statechange relaxed alert { default { torso wave } }
EVENTS jump { weapons all NOT small, leaning left, crouching
{ legs idle duration 5 torso walk sound boing showpart 1
} }
"""
}


def side_files(game):
    paths = sorted(path for path in (SAMPLES / game).rglob("*") if path.suffix in TEXT_ENDINGS)
    return {path.relative_to(SAMPLES / game).as_posix(): path.read_bytes() for path in paths}


def archive(files, compression):
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as pk3:
        for name, data in files.items():
            pk3.writestr(zipfile.ZipInfo(name), data, compression)
    return packed.getvalue()


def seeds(target):
    sets = [side_files("main"), side_files("etmain"), QUAKE, WEAPON, SCRIPT]
    if target == "folder":
        return [b"".join(b"\f%s\n%s" % (name.encode(), data) for name, data in files.items()) for files in sets]
    if target == "pk3":
        files = {"models/rifle.tag": (SAMPLES / "etmain/models/rifle.tag").read_bytes(), **QUAKE}
        helmet = {f"{SOLDIER}/helmet.md3": (SAMPLES / "main" / SOLDIER / "acc/helmet.md3").read_bytes()}
        return [archive(files, zipfile.ZIP_STORED), archive(sets[1] | helmet, zipfile.ZIP_DEFLATED)]
    endings = (".cfg", ".anim", ".aninc") if target == "clips" else f".{target}"
    texts = [data for files in sets for name, data in files.items() if name.endswith(endings)]
    return texts or [path.read_bytes() for path in sorted(SAMPLES.rglob(f"*.{target}"))]


if __name__ == "__main__":
    for number, seed in enumerate(seeds(sys.argv[1])):
        Path(sys.argv[2], str(number)).write_bytes(seed)
