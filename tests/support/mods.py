"""Whole and broken mods for both games, made from the samples and from OpenArena's own files."""

import functools
import json
import struct
import zipfile

from support.command import wolfmodel
from support.game_files import SOLDIER, files_in, write_archive
from support.places import SAMPLES, openarena

RECRUIT = "models/players/recruit"
RED = (0, 0, 255)  # A TGA holds blue first.


def tga(kind=2, bits=24, palette=b"", descriptor=0, side=8, pixels=None):
    """A square of pure red, unless `pixels` gives other bytes."""
    pixel = bytes([*RED, 255])[: bits // 8]
    header = struct.pack(
        "<3B2HB4H2B",
        0,
        bool(palette),
        kind,
        0,
        len(palette) // 3,
        24 * bool(palette),
        0,
        0,
        side,
        side,
        bits,
        descriptor,
    )
    return header + palette + (pixel * side * side if pixels is None else pixels)


def png():
    """One red pixel."""

    def chunk(name, data):
        return struct.pack(">I", len(data)) + name + data + struct.pack(">I", zipfile.crc32(name + data))

    header = struct.pack(">2I5B", 1, 1, 8, 2, 0, 0, 0)
    pixels = zipfile.zlib.compress(b"\0\xff\0\0")
    return b"\x89PNG\r\n\x1a\n" + chunk(b"IHDR", header) + chunk(b"IDAT", pixels) + chunk(b"IEND", b"")


def moved(files, old, new):
    """Returns the files of one folder under another, with the paths in their skins changed too."""
    return {
        new + path[len(old) :]: data.replace(old.encode(), new.encode()) if path.endswith(".skin") else data
        for path, data in files.items()
        if path.startswith(f"{old}/")
    }


def recruit(folder=RECRUIT):
    """The sample soldier under another name."""
    return moved(files_in(SAMPLES / "main"), SOLDIER, folder)


def rtcw_base(place):
    """Returns a game folder that has the samples in an archive named as RTCW's last one is."""
    return write_archive(place / "main/sp_pak4.pk3", files_in(SAMPLES / "main")).parent


@functools.cache
def openarena_files(folder):
    files = {}
    for path in sorted(openarena().glob("*.pk3")):
        with zipfile.ZipFile(path) as archive:
            files |= {
                name: archive.read(name)
                for name in archive.namelist()
                if name.startswith(f"{folder}/") and name[-1] != "/"
            }
    return files


def without(files, *endings):
    kept = {path: data for path, data in files.items() if not path.endswith(endings)}
    assert len(kept) < len(files)
    return kept


def changed(files, ending, old, new=None):
    """Replaces `old` in the one file with this ending. Without `new`, `old` is the whole new file."""
    [path] = [path for path in files if path.endswith(ending)]
    old, new = (text.encode() if isinstance(text, str) else text for text in (old, new))
    assert new is None or old in files[path]
    return files | {path: old if new is None else files[path].replace(old, new)}


def findings(mod, *arguments):
    """Runs check. Returns (severity, rule, game path, message) for each finding."""
    done = wolfmodel("check", mod, "--json", *arguments, status=None)
    found = [each for file in json.loads(done.stdout)["files"] for each in file["findings"]]
    assert done.returncode == any(each["severity"] == "error" for each in found), done.stderr
    return [(each["severity"], each["rule"], each["path"], each["message"]) for each in found]


def rules(found, severity):
    return {rule for each, rule, _, _ in found if each == severity}
