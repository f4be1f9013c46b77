"""Running the real command, and writing the files that its tests need without the library's help."""

import json
import re
import struct
import subprocess
from dataclasses import dataclass, field

import numpy as np

from support.places import COMMAND, SAMPLES

MDM = SAMPLES / "etmain/models/players/soldier/body.mdm"
MDX = SAMPLES / "etmain/animations/soldier/body.mdx"
TAG = SAMPLES / "etmain/models/rifle.tag"


def wolfmodel(*arguments, status=0, **options):
    """Every run also shows that the output is UTF-8 with no control characters but line ends and JSON's tabs."""
    done = subprocess.run([COMMAND, *map(str, arguments)], capture_output=True, timeout=120, check=False, **options)
    done.stdout, done.stderr = done.stdout.decode(), done.stderr.decode()
    assert not re.search(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]", done.stdout + done.stderr)
    assert status is None or done.returncode == status, done.stdout + done.stderr
    return done


def info(path, *arguments):
    return json.loads(wolfmodel("info", path, "--json", *arguments).stdout)


def differences(*arguments, status=0):
    """Returns the largest of each measure that diff prints."""
    rows = re.findall(r"^([a-zA-Z ]+?) +([\d.]+) +[\d.]+", wolfmodel("diff", *arguments, status=status).stdout, re.M)
    return {name: float(value) for name, value in rows}


@dataclass
class Surface:
    positions: np.ndarray  # The shape is (frames, vertices, 3).
    triangles: np.ndarray
    uvs: np.ndarray
    normals: np.ndarray  # They are packed, and the shape is (frames, vertices).
    name: bytes = b"skin"
    shader: bytes = b"models/skin"

    def piece(self, triangles):
        """Returns these triangles alone, with only the vertices that they use."""
        used, corners = np.unique(triangles, return_inverse=True)
        return Surface(self.positions[:, used], corners.reshape(-1, 3), self.uvs[used], self.normals[:, used])

    def packed(self):
        frames, count = self.positions.shape[:2]
        vertices = np.dstack([np.round(self.positions * 64), self.normals]).astype("<i2")
        blocks = [self.triangles.astype("<i4"), np.frombuffer(self.shader.ljust(68, b"\0"), "u1")]
        blocks += [self.uvs.astype("<f4"), vertices]
        offsets = np.cumsum([108] + [block.nbytes for block in blocks])
        header = struct.pack("<4s64s10i", b"IDP3", self.name, 0, frames, 1, count, len(self.triangles), *offsets)
        return header + b"".join(block.tobytes() for block in blocks)


def sheet(side=4, frames=2, **names):
    """Makes a rippling grid of side x side vertices."""
    x, y = np.mgrid[:side, :side].reshape(2, -1)
    positions = np.array([np.column_stack([x, y, np.sin(x + y + frame)]) for frame in range(frames)])
    corner = np.flatnonzero((x < side - 1) & (y < side - 1))[:, None]
    triangles = np.vstack([np.add(corner, (0, 1, side)), np.add(corner, (1, side + 1, side))])
    return Surface(positions, triangles, np.column_stack([x, y]) / side, np.zeros((frames, side * side)), **names)


@dataclass
class Md3:
    surfaces: list = field(default_factory=lambda: [sheet()])
    tags: dict = field(default_factory=dict)  # Each name has an origin, which axes may follow.
    reach: float = 500
    radius: float = 900

    def save(self, path):
        frames = len(self.surfaces[0].positions) if self.surfaces else 1
        frame = struct.pack("<10f16x", *[-self.reach] * 3, *[self.reach] * 3, 0, 0, 0, self.radius)
        tags = (struct.pack("<64s12f", name, *[*at, *np.eye(3).flat][:12]) for name, at in self.tags.items())
        blocks = [frame * frames, b"".join(tags) * frames, b"".join(surface.packed() for surface in self.surfaces)]
        offsets = np.cumsum([108] + [len(block) for block in blocks])
        counts = frames, len(self.tags), len(self.surfaces)
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(struct.pack("<4si64x9i", b"IDP3", 15, 0, *counts, 0, *offsets) + b"".join(blocks))
        return path
