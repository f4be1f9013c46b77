"""Small game folders for tests, made of the sample models."""

import shutil
import struct
import zipfile

from support.places import SAMPLES

SOLDIER = "models/players/soldier"


def write_files(folder, files):
    for path, data in files.items():
        (folder / path).parent.mkdir(parents=True, exist_ok=True)
        (folder / path).write_bytes(data.encode() if isinstance(data, str) else data)
    return folder


def write_archive(path, files):
    path.parent.mkdir(parents=True, exist_ok=True)
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, data in files.items():
            archive.writestr(name, data)
    return path


def files_in(folder):
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def sample_game(place, name="main", changes=None):
    """Copies one of the sample game folders, and writes over some of its files."""
    return write_files(shutil.copytree(SAMPLES / name, place / name), changes or {})


def tags_only_md3(tags, frame_count=1):
    frames = struct.pack("<10f16s", *[0] * 10, b"") * frame_count
    records = b"".join(struct.pack("<64s12f", tag.encode(), 0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0, 1) for tag in tags)
    end = 108 + len(frames) + len(records) * frame_count
    header = struct.pack(
        "<4si64s9i", b"IDP3", 15, b"", 0, frame_count, len(tags), 0, 0, 108, 108 + len(frames), end, end
    )
    return header + frames + records * frame_count


def has_warning(result, *words):
    return any(all(word in warning for word in words) for warning in result.warnings)
