"""A map to test in: one grey, evenly lit room, with a spawn point in the middle that faces +X."""

from dataclasses import dataclass
from pathlib import Path
from struct import pack

Point = tuple[int, int, int]

RADIUS = 512
HEIGHT = 384
FLOOR_THICKNESS = 64
BOUNDS = (-RADIUS, -RADIUS, -FLOOR_THICKNESS, RADIUS, RADIUS, HEIGHT)
FLOOR_COLOUR = (88, 88, 100)
WALL_COLOUR = (136, 136, 148)
BRIGHTENING = 4  # The games multiply the colours of a map by this as they load it.
# A mod can decorate the room by bringing its own scripts/studio.shader, with these two names in it.
SHADERS = ("textures/studio/floor", "textures/studio/wall")
SIDES = 6  # The room has six faces, and so has the floor's brush.
LIGHT_FROM_ZENITH = 40  # This is in 256ths of a turn.
LIGHT_GRID_POINTS = 17 * 17 * 4  # The games put a point every 64 units across the bounds, and every 128 up.


@dataclass
class _Face:
    corners: list[Point]
    normal: Point
    shader: int = 1
    colour: tuple[int, int, int] = WALL_COLOUR


def write(game_folder: Path, *, version: int, ambient: int, directed: int, bearing: int = 110) -> None:
    """Writes the map "studio". `version` is 46 for Quake 3 and 47 for RTCW, and the light levels go up to 255.

    The directed light comes from `bearing`, which counts anticlockwise from +X in 256ths of a turn.
    """
    lumps = _lumps(bytes([ambient] * 3 + [directed] * 3 + [LIGHT_FROM_ZENITH, bearing]))
    header = b"IBSP" + pack("<i", version)
    first_lump = len(header) + 8 * len(lumps)
    body = b""
    for lump in lumps:
        header += pack("<2i", first_lump + len(body), len(lump))
        body += lump + bytes(-len(lump) % 4)
    script = "".join(f"{name}\n{{\ncull none\n{{\nmap $whiteimage\nrgbGen exactVertex\n}}\n}}\n" for name in SHADERS)
    for name, data in (("maps/studio.bsp", header + body), ("scripts/studio.shader", script.encode())):
        (game_folder / name).parent.mkdir(parents=True, exist_ok=True)
        (game_folder / name).write_bytes(data)


def _faces() -> list[_Face]:
    corners = [(RADIUS, RADIUS), (RADIUS, -RADIUS), (-RADIUS, -RADIUS), (-RADIUS, RADIUS)]
    faces = [
        _Face([(*corner, 0) for corner in corners], (0, 0, 1), shader=0, colour=FLOOR_COLOUR),
        _Face([(*corner, HEIGHT) for corner in corners], (0, 0, -1)),
    ]
    for index, normal in enumerate([(-1, 0, 0), (0, 1, 0), (1, 0, 0), (0, -1, 0)]):
        start = corners[index]
        end = corners[(index + 1) % len(corners)]
        faces.append(_Face([(*start, 0), (*start, HEIGHT), (*end, HEIGHT), (*end, 0)], normal))
    return faces


def _vertices(face: _Face) -> bytes:
    """A texture covers each face once."""
    uvs = [(0, 1), (0, 0), (1, 0), (1, 1)]
    colour = [level // BRIGHTENING for level in face.colour]
    return b"".join(
        pack("<10f4B", *corner, *uv, 0, 0, *face.normal, *colour, 255)
        for corner, uv in zip(face.corners, uvs, strict=True)
    )


def _surface(index: int, face: _Face) -> bytes:
    """Each surface is flat, has four vertices and six indices, and is lit by its vertices, with no fog."""
    no_fog, flat, lit_by_vertices = -1, 1, -3
    geometry = pack("<7i", face.shader, no_fog, flat, 4 * index, 4, 0, 6)
    return geometry + pack("<i52x3f8x", lit_by_vertices, *face.normal)


def _entities() -> bytes:
    spawn = b'{\n"classname" "%s"\n"origin" "0 0 25"\n"angle" "0"\n}\n'
    return (
        b'{\n"classname" "worldspawn"\n}\n' + spawn % b"info_player_deathmatch" + spawn % b"info_player_start" + b"\0"
    )


def _planes() -> bytes:
    """The first six enclose the floor's brush. The last lies outside the room, and splits the map's only node."""
    around = [(-1, 0, 0, RADIUS), (1, 0, 0, RADIUS), (0, -1, 0, RADIUS), (0, 1, 0, RADIUS)]
    planes = [*around, (0, 0, -1, FLOOR_THICKNESS), (0, 0, 1, 0), (1, 0, 0, 2 * RADIUS)]
    return b"".join(pack("<4f", *plane) for plane in planes)


def _lumps(light: bytes) -> list[bytes]:
    faces = _faces()
    solid = 1
    lumps = {
        "entities": _entities(),
        "shaders": b"".join(pack("<64s2i", name.encode(), 0, solid) for name in SHADERS),
        "planes": _planes(),
        "nodes": pack("<9i", SIDES, -1, -2, *BOUNDS),
        "leaves": pack("<2i40x", -1, -1) + pack("<12i", 0, 0, *BOUNDS, 0, SIDES, 0, 1),
        "leaf surfaces": pack("<6i", *range(SIDES)),
        "leaf brushes": pack("<i", 0),
        "models": pack("<6f4i", *BOUNDS, 0, SIDES, 0, 1),
        "brushes": pack("<3i", 0, SIDES, 0),
        "brush sides": b"".join(pack("<2i", side, 0) for side in range(SIDES)),
        "vertices": b"".join(_vertices(face) for face in faces),
        "indices": pack("<6i", 0, 1, 2, 0, 2, 3),
        "fogs": b"",
        "surfaces": b"".join(_surface(index, face) for index, face in enumerate(faces)),
        "lightmaps": b"",
        "light grid": light * LIGHT_GRID_POINTS,
        "visibility": b"",
    }
    return list(lumps.values())
