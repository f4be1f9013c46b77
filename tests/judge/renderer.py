"""Asks RTCW's unmodified renderer what it draws for an MD3, MDC or MDS file. It needs no screen and no game data.

The renderer does not cull here, so it says nothing about bounds.
"""

import fcntl
import functools
import hashlib
import os
import struct
import subprocess
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from judge.debian import unpacked

HOST_SOURCES = Path(__file__).resolve().parent / "host"
HOST_FLAGS = ["-std=c11", "-D_XOPEN_SOURCE=700", "-O1", "-Wall", "-Wextra", "-Werror", "-rdynamic"]
PUSH = 64  # The host's second pass moves each vertex this far along its normal.
END_OF_PASS = -1


class Refused(Exception):
    """The renderer would not load the model, or crashed on it."""


@dataclass
class Drawn:
    """All surfaces joined in file order, in model space."""

    positions: np.ndarray  # (frames, vertices, 3)
    normals: np.ndarray  # (frames, vertices, 3), good to about 0.003
    uvs: np.ndarray  # (vertices, 2), from the top left
    triangles: np.ndarray  # (triangles, 3), clockwise
    tag_names: list[str]
    tags: np.ndarray  # (frames, tags, 4, 3): the origin, then the forward, left and up axes


@dataclass
class Pose:
    """Each half has an old frame, a new frame, and the old one's share."""

    legs: tuple[int, int, float]
    torso: tuple[int, int, float]
    pitch: float = 0  # These turn the torso, in radians.
    yaw: float = 0
    roll: float = 0
    distance: float = 0  # The camera is this far behind the origin. With 0, an MDS has its full detail.

    def line(self) -> str:
        sp, sy, sr = np.sin([self.pitch, self.yaw, self.roll])
        cp, cy, cr = np.cos([self.pitch, self.yaw, self.roll])
        forward = (cp * cy, cp * sy, -sp)
        up = (cr * sp * cy + sr * sy, cr * sp * sy - sr * cy, cr * cp)
        numbers = (*self.legs, *self.torso, *forward, *np.cross(up, forward), *up, self.distance)
        return " ".join(map(str, numbers)) + "\n"


@dataclass
class _Header:
    """The byte offsets of the few fields that the host must be told about, and the size of a tag."""

    suffix: str
    frame_count: int
    tag_count: int
    first_tag: int
    tag_size: int


_HEADERS = {
    b"IDP3": _Header("md3", frame_count=76, tag_count=80, first_tag=96, tag_size=112),
    b"IDPC": _Header("mdc", frame_count=76, tag_count=80, first_tag=96, tag_size=64),
    b"MDSW": _Header("mds", frame_count=80, tag_count=108, first_tag=112, tag_size=72),
}


class _Recording:
    """The host's output, which is read from front to back in words of four bytes."""

    def __init__(self, data: bytes) -> None:
        self.words = np.frombuffer(data, "<i4")

    def integers(self, count: int) -> np.ndarray:
        taken = self.words[:count]
        self.words = self.words[count:]
        return taken

    def floats(self, *shape: int) -> np.ndarray:
        return self.integers(int(np.prod(shape))).view("<f4").reshape(shape)

    def one_pass(self) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """Returns the positions, UVs and triangles of the pass's draw calls, joined."""
        positions = [np.zeros((0, 3), "f4")]
        uvs = [np.zeros((0, 2), "f4")]
        triangles = [np.zeros((0, 3), "i4")]
        first_vertex = 0
        while (vertex_count := int(self.integers(1)[0])) != END_OF_PASS:
            index_count = int(self.integers(1)[0])
            positions.append(self.floats(vertex_count, 4)[:, :3])
            uvs.append(self.floats(vertex_count, 2))
            triangles.append(self.integers(index_count).reshape(-1, 3) + first_vertex)
            first_vertex += vertex_count
        return np.concatenate(positions), np.concatenate(uvs), np.concatenate(triangles)


def draw(
    path: str | Path,
    frames: Iterable[int] | None = None,
    *,
    torso_frame: int | None = None,
    torso_yaw: float = 0.0,
    distance: float = 0.0,
) -> Drawn:
    """Draws these frames, or all of them. Of tags that share a name, the renderer finds only the first.

    `torso_yaw` is in radians. A `distance` turns on an MDS's level of detail; draw one frame at a time with it.
    """
    poses = []
    for frame in range(_read_header(Path(path).read_bytes())[1]) if frames is None else frames:
        torso = frame if torso_frame is None else torso_frame
        poses.append(Pose((frame, frame, 0), (torso, torso, 0), yaw=torso_yaw, distance=distance))
    return draw_poses(path, poses)


def draw_poses(path: str | Path, poses: Sequence[Pose]) -> Drawn:
    """The poses must all have one level of detail. Files named as `path` and then _1 or _2 are an MD3's levels."""
    suffix, _, tag_names = _read_header(Path(path).read_bytes())
    recording = _run_host([str(path), f"probe.{suffix}", *tag_names], "".join(pose.line() for pose in poses))
    positions, normals, tags = [], [], []
    for _ in poses:
        plain, uvs, triangles = recording.one_pass()
        pushed, _, _ = recording.one_pass()
        positions.append(plain)
        normals.append((pushed - plain) / PUSH)
        tags.append(recording.floats(len(tag_names), 4, 3))
    return Drawn(np.array(positions), np.array(normals), uvs, triangles, tag_names, np.array(tags))


def _read_header(data: bytes) -> tuple[str, int, list[str]]:
    """Returns the file's usual suffix, its number of frames and the names of its tags."""
    header = _HEADERS.get(data[:4])
    if header is None or len(data) < header.first_tag + 4:
        raise Refused("not an MD3, MDC or MDS file")

    def field(offset: int) -> int:
        return int(struct.unpack_from("<i", data, offset)[0])

    starts = [field(header.first_tag) + tag * header.tag_size for tag in range(field(header.tag_count))]
    names = [os.fsdecode(data[start : start + 64].partition(b"\0")[0]) for start in starts]
    return header.suffix, field(header.frame_count), names


def _run_host(arguments: list[str], poses: str) -> _Recording:
    library = unpacked("rtcw") / "usr/lib/rtcw/renderer_sp_opengl1_x86_64.so"
    done = subprocess.run([_host(), library, *arguments], input=poses.encode(), capture_output=True)
    message = done.stderr.decode(errors="replace").strip()
    if done.returncode == os.EX_UNAVAILABLE:
        raise RuntimeError(f"The renderer cannot start: {message}. Run: tools/setup/packages renderer")
    if done.returncode < 0:
        raise Refused(f"the engine crashed (signal {-done.returncode})")
    if done.returncode:
        raise Refused(message)
    return _Recording(done.stdout)


@functools.cache
def _host() -> Path:
    """Compiles the host once for each version of its source, beside the renderer that it loads."""
    source = b"".join(path.read_bytes() for path in sorted(HOST_SOURCES.iterdir()))
    host = unpacked("rtcw") / f"host-{hashlib.sha256(source).hexdigest()[:12]}"
    with host.with_suffix(".lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        if not host.exists():
            partial = host.with_suffix(".partial")
            subprocess.run(["cc", *HOST_FLAGS, *HOST_SOURCES.glob("*.c"), "-o", partial, "-ldl", "-lm"], check=True)
            partial.rename(host)
    return host
