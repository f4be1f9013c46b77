"""Puts four characters together as their games do, from the files alone. The real renderer draws each part."""

import functools
import re
import struct
import tempfile
from dataclasses import dataclass
from pathlib import Path, PurePosixPath

import numpy as np

from support import judge, skeletal_files
from support.characters import SOLDIER
from support.made_characters import PLAYER, WEAPON
from support.rigs import as_mds

# For each format: where the header has the count and the offset of the surfaces, and where a surface has the count of
# its triangles, the offset of its shaders and its size.
_SURFACE_FIELDS = {b"IDP3": (84, 100, 84, 92, 104), b"IDPC": (84, 104, 88, 96, 120)}
_WEAPON_ROWS = ("IDLE1", "IDLE2", "ATTACK1", "ATTACK2")
_PLAYER_ROWS = {"BOTH_DEATH1": 0, "TORSO_GESTURE": 6, "TORSO_ATTACK": 7, "LEGS_WALKCR": 13, "LEGS_WALK": 14}


class Unplayable(Exception):
    """The files lack a tag, a frame or a clip, which is the first argument."""


@dataclass
class Piece:
    """A surface in the game, or a mesh with one material in the viewport."""

    label: str
    names: set  # A message may call it by any of these.
    texture: str  # The name of the image, without its folder or extension.
    corners: np.ndarray  # (poses, triangles, 3, 3)
    uvs: np.ndarray  # (triangles, 3, 2), from the bottom left


def _text_at(data, at):
    return data[at : at + 64].partition(b"\0")[0].decode()


def _surfaces(data):
    """Yields the name, the shader and the number of triangles of each surface."""
    if data[:4] == b"MDSW":
        at = struct.unpack_from("<i", data, 104)[0]
        for surface in skeletal_files.surfaces(data):
            yield _text_at(data, at + 4), _text_at(data, at + 68), len(surface.triangles)
            at += skeletal_files.SURFACE_HEADER.unpack_from(data, at)[-1]
        return
    count, first, *fields = _SURFACE_FIELDS[data[:4]]
    at = struct.unpack_from("<i", data, first)[0]
    for _ in range(struct.unpack_from("<i", data, count)[0]):
        triangles, shaders, size = (struct.unpack_from("<i", data, at + field)[0] for field in fields)
        yield _text_at(data, at + 4), _text_at(data, at + shaders), triangles
        at += size


@functools.lru_cache(maxsize=200)
def _drawn(model, mdx):
    """Most parts come out unchanged, so the renderer is asked once for any bytes."""
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "model.mdm"
        path.write_bytes(model)
        if mdx:
            path.with_suffix(".mdx").write_bytes(mdx)
            path = as_mds(path, path.with_suffix(".mdx"))
        return judge.draw(path), list(_surfaces(path.read_bytes()))


def _rows(text):
    """Returns the words of each line that ends in a number, once comments are gone."""
    lines = (line.partition("//")[0].split() for line in text.decode().splitlines())
    return [words for words in lines if len(words) >= 4 and re.fullmatch(r"[-\d.]+", words[-1])]


def _skin(text):
    """The game takes the first entry for a name. A name with a space in it must be in quotation marks."""
    entries = re.findall(r'(?m)^("[^"]*"|[^\s,]+), *"?([^"\r\n]+)', text.decode())
    return {name.strip('"').lower(): shader for name, shader in reversed(entries)}


def _first_images(script):
    """Yields the name of each shader in the script, and the first image that it draws."""
    text = re.sub(r"//.*", "", script.decode())
    for name, body in re.findall(r"([^\s{}]+)\s*{((?:[^{}]|{[^{}]*})*)}", text):
        image = re.search(r"(?i)\b(?:map|clampmap|implicit\w+)\s+(\S+)", body)[1]
        yield name.lower(), name if image == "-" else image


def _frames(first, count):
    return list(range(int(first), int(first) + int(count)))


class Assembly:
    """Collects the pieces of a character. `read` gives the bytes at a game path, and `scripts` are game paths."""

    def __init__(self, read, scripts):
        self.read = read
        self.pieces = []
        self._shaders = [shader for path in scripts for shader in _first_images(read(path))]

    def _texture_of(self, shader):
        """A script's shader hides an image of its name. The games differ on which of two scripts wins."""
        name = shader.removesuffix(PurePosixPath(shader).suffix).lower()
        images = {image for each, image in self._shaders if each == name} or {shader}
        assert len(images) == 1, f"the scripts give {shader} several images"
        return PurePosixPath(*images).stem

    def add(self, path, frames, place=None, skin=None, mdx=None):
        """`place` has a transform for each pose. Returns a function that gives the place of one of the model's tags."""
        drawn, surfaces = _drawn(self.read(path), mdx and self.read(mdx))
        if max(frames) >= len(drawn.positions):
            raise Unplayable(path)
        place = np.tile(np.eye(4, 3, -1), (len(frames), 1, 1)) if place is None else place
        positions = drawn.positions[frames] @ place[:, 1:] + place[:, :1]
        entries = _skin(self.read(skin)) if skin else None
        first = 0
        for name, own_shader, count in surfaces:
            triangles = drawn.triangles[first : first + count]
            first += count
            shader = own_shader if entries is None else entries.get(name.lower(), "")
            uvs = drawn.uvs[triangles] * (1, -1) + (0, 1)
            texture = self._texture_of(shader)
            self.pieces.append(Piece(f"{name} in {path}", {path, name}, texture, positions[:, triangles], uvs))

        def place_of(tag_name):
            if tag_name not in drawn.tag_names:
                raise Unplayable(tag_name)
            tag = drawn.tags[frames, drawn.tag_names.index(tag_name)] @ place[:, 1:]
            tag[:, 0] += place[:, 0]
            return tag

        return place_of


def _add_gear(made, body, head_frames, skin):
    still = [0] * len(head_frames)
    head = made.add(f"{SOLDIER}/head.mdc", head_frames, body("tag_head"), f"{SOLDIER}/head_{skin}.skin")
    helmet_skin = f"{SOLDIER}/acc/helmet_winter.skin" if skin == "winter" else None
    made.add(f"{SOLDIER}/acc/helmet.md3", still, head("tag_mouth"), helmet_skin)
    made.add(f"{SOLDIER}/acc/backpack.md3", still, body("tag_back"))


def _named_frames(rows, clip):
    for name, first, count, *_ in rows:
        if name == clip:
            return _frames(first, count)
    return None


def rtcw_soldier(made, clips, skin):
    frames = _named_frames(_rows(made.read(f"{SOLDIER}/wolfanim.cfg")), clips[0])
    if not frames:
        raise Unplayable(clips[0])
    body = made.add(f"{SOLDIER}/body.mds", frames, skin=f"{SOLDIER}/body_{skin}.skin")
    _add_gear(made, body, [0] * len(frames), skin)


def _find_in_group(made, clip):
    group = made.read("animations/soldier.anim")
    for mdx, block in re.findall(rb'animfile\s+"(.*?)"\s*{(.*?)}', group, re.DOTALL):
        rows = _rows(re.sub(rb'#include\s+"(.*?)"', lambda found: made.read(found[1].decode()), block))
        if frames := _named_frames(rows, clip):
            return mdx.decode(), frames
    raise Unplayable(clip)


def et_soldier(made, clips, skin):
    mdx, frames = _find_in_group(made, clips[0])
    body = made.add(f"{SOLDIER}/body.mdm", frames, skin=f"{SOLDIER}/body_{skin}.skin", mdx=mdx)
    head_frames = [0] * len(frames)
    if "HD_IDLE2" in clips:
        head_frames = _frames(*_rows(made.read("animations/soldier/head.anim"))[1][:2])
    _add_gear(made, body, head_frames, skin)


def weapon(made, clips, _skin):
    """A part's model holds only the clips that animate it, back to back. In the others, it shows its first frame."""
    rows = [[int(float(word)) for word in row] for row in _rows(made.read(f"{WEAPON}/weapon.cfg"))]
    number = _WEAPON_ROWS.index(clips[0])
    first, count, *_, hidden_parts = rows[number]

    def part_frames(column):
        start = sum(row[1] for row in rows[:number] if row[column] & 1)
        return _frames(start, count) if rows[number][column] & 1 else [0] * count

    hand = made.add(f"{WEAPON}/v_gun_hand.md3", _frames(first, count))
    made.add(f"{WEAPON}/v_gun.md3", part_frames(5), hand("tag_weapon"))
    if not hidden_parts & 1:
        made.add(f"{WEAPON}/v_gun_barrel.md3", part_frames(4), hand("tag_barrel"))


def quake_player(made, clips, skin):
    """The first clip moves the legs, and the last the torso."""
    rows = _rows(made.read(f"{PLAYER}/animation.cfg"))
    legs_frames = _frames(*rows[_PLAYER_ROWS[clips[0]]][:2])
    if clips[0].startswith("LEGS_"):
        legs_frames = [frame - int(rows[13][0]) + int(rows[6][0]) for frame in legs_frames]
    torso_frames = _frames(*rows[_PLAYER_ROWS[clips[-1]]][:2])
    legs = made.add(f"{PLAYER}/lower.md3", legs_frames, skin=f"{PLAYER}/lower_{skin}.skin")
    torso = made.add(f"{PLAYER}/upper.md3", torso_frames, legs("tag_torso"), f"{PLAYER}/upper_{skin}.skin")
    made.add(f"{PLAYER}/head.md3", [0] * len(legs_frames), torso("tag_head"), f"{PLAYER}/head_{skin}.skin")
