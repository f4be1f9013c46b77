"""A first-person weapon and a Quake 3 player that are small enough to import and export many times a second."""

import struct

import numpy as np

from support.game_files import write_files
from support.made_md3 import surface_bytes, swaying
from support.materials import BLUE, GREEN, RED, plain_tga

WEAPON = "models/weapons2/gun"
PLAYER = "models/players/pawn"
_TETRAHEDRON = np.array([(0, 1, 2), (0, 3, 1), (1, 3, 2), (2, 3, 0)])


def _surface(name, shader, frame_count):
    positions = swaying(5 * frame_count, 4, 20, seed=sum(name.encode()))[::5] / 4
    data = surface_bytes(0, positions, 0x2040, _TETRAHEDRON)
    for old, new in ((b"part0", name), (b"plain", shader)):
        data = data.replace(old.ljust(64, b"\0"), new.encode().ljust(64, b"\0"))
    return data


def _tag(name, frame):
    """Each tag has a place of its own, and moves and turns in every frame."""
    phase = sum(name.encode()) + 0.3 * frame
    cosine = np.cos(phase)
    sine = np.sin(phase)
    origin = (9 * sine, 7 * cosine, 15 + frame)
    return struct.pack("<64s12f", name.encode(), *origin, cosine, sine, 0, -sine, cosine, 0, 0, 0, 1)


def _md3(frame_count, shaders, tag_names=()):
    """`shaders` has the shader of each surface, by the surface's name."""
    frames = struct.pack("<10f16s", *[-64] * 3, *[64] * 3, 0, 0, 0, 111, b"") * frame_count
    tags = b"".join(_tag(name, frame) for frame in range(frame_count) for name in tag_names)
    body = b"".join(_surface(name, shader, frame_count) for name, shader in shaders.items())
    offsets = np.cumsum([108, len(frames), len(tags), len(body)])
    counts = frame_count, len(tag_names), len(shaders)
    return struct.pack("<4si64s9i", b"IDP3", 15, b"", 0, *counts, 0, *offsets) + frames + tags + body


def write_weapon(game):
    """The barrel is hidden in IDLE1, and has frames only for ATTACK1 and ATTACK2."""
    rows = ["0 2 20 0 0 1 1", "2 2 20 0 0 1 0", "4 3 20 0 1 1 0", "7 3 20 0 1 1 0", *["0 1 20 0 0 0 0"] * 6]
    files = {
        "v_gun_hand.md3": _md3(10, {}, ["tag_weapon", "tag_barrel"]),
        "v_gun.md3": _md3(10, {"stock": f"{WEAPON}/wood.tga", "bolt": f"{WEAPON}/steel.tga"}),
        "v_gun_barrel.md3": _md3(6, {"barrel": f"{WEAPON}/steel.tga"}),
        "weapon.cfg": "\n".join(["newfmt", *rows, ""]),
        "wood.tga": plain_tga(RED),
        "steel.tga": plain_tga(BLUE),
    }
    write_files(game / WEAPON, files)


def write_player(game):
    """Each half has 3 frames for the clips of both, and then two clips of its own."""
    both = ["0 3 0 20", *["2 1 0 20"] * 5]
    torso = ["3 3 0 20", "6 3 0 20", *["3 1 0 20"] * 5]
    legs = ["9 3 3 20", "12 3 3 20", *["9 1 0 20"] * 10]
    files = {
        "lower.md3": _md3(9, {"l_legs": ""}, ["tag_torso"]),
        "upper.md3": _md3(9, {"u_torso": "", "u_arms": ""}, ["tag_head", "tag_weapon"]),
        "head.md3": _md3(1, {"h_head": ""}),
        "animation.cfg": "\n".join(["sex n", *both, *torso, *legs, ""]),
    }
    for skin, colour in (("default", GREEN), ("red", RED)):
        for part, surfaces in (("lower", ["l_legs"]), ("upper", ["u_torso", "u_arms"]), ("head", ["h_head"])):
            files[f"{part}_{skin}.skin"] = "".join(f"{name},{PLAYER}/{name}_{skin}.tga\n" for name in surfaces)
            files |= {f"{name}_{skin}.tga": plain_tga(colour) for name in surfaces}
        files[f"icon_{skin}.tga"] = plain_tga(colour)
    write_files(game / PLAYER, files)
