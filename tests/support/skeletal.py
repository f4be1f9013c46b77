"""MDS, MDM and MDX files taken apart with struct alone, so that tests can tell which stored values changed."""

import struct
from dataclasses import dataclass, field

import numpy as np

# Where the header describes the skeleton, and the surfaces, and the size of a vertex without its weights.
_LAYOUTS = {b"MDSW": (80, 100, 32), b"MDMW": (0, 80, 24), b"MDXW": (72, 0, 0)}


@dataclass
class Bone:
    name: str
    parent: int
    torso_weight: float
    distance: float
    flags: int


@dataclass
class Vertex:
    normal: bytes
    uv: bytes
    weights: list  # (bone, weight, x, y, z)


@dataclass
class Surface:
    name: str
    vertices: list
    triangles: bytes
    collapse_map: bytes
    references: list
    min_lod: int


@dataclass
class Skeletal:
    bones: list = field(default_factory=list)
    torso_parent: int = 0
    bounds: np.ndarray = None  # (frames, 10)
    poses: np.ndarray = None  # (frames, bones, 6)
    surfaces: list = field(default_factory=list)

    @property
    def names(self):
        return [bone.name for bone in self.bones]

    def bone(self, name):
        return self.bones[self.names.index(name)]


def _name(data, at):
    return data[at : at + 64].split(b"\0")[0].decode()


def _surface(data, start, vertex_size):
    min_lod, _, count, at, triangle_count, triangles, collapse, reference_count, references, size = struct.unpack_from(
        "<10i", data, start + 136
    )
    vertices, at = [], start + at
    for _ in range(count):
        (weight_count,) = struct.unpack_from("<i", data, at + 20)
        weights = [struct.unpack_from("<i4f", data, at + vertex_size + 20 * k) for k in range(weight_count)]
        vertices.append(Vertex(data[at : at + 12], data[at + 12 : at + 20], weights))
        at += vertex_size + 20 * weight_count
    surface = Surface(
        _name(data, start + 4),
        vertices,
        data[start + triangles :][: 12 * triangle_count],
        data[start + collapse :][: 4 * count],
        list(struct.unpack_from(f"<{reference_count}i", data, start + references)),
        min_lod,
    )
    return surface, start + size


def take_apart(path):
    data, found = path.read_bytes(), Skeletal()
    skeleton_at, surfaces_at, vertex_size = _LAYOUTS[data[:4]]
    if skeleton_at:
        frame_count, bone_count, frames, bones, found.torso_parent = struct.unpack_from("<5i", data, skeleton_at)
        places = range(bones, bones + 80 * bone_count, 80)
        found.bones = [Bone(_name(data, at), *struct.unpack_from("<iffi", data, at + 64)) for at in places]
        record = np.dtype([("bounds", "<f4", 10), ("root", "<f4", 3), ("poses", "<i2", (bone_count, 6))])
        records = np.frombuffer(data, record, frame_count, frames)
        found.bounds, found.poses = records["bounds"], records["poses"]
    count, at = struct.unpack_from("<2i", data, surfaces_at) if surfaces_at else (0, 0)
    for _ in range(count):
        surface, at = _surface(data, at, vertex_size)
        found.surfaces.append(surface)
    return found


def changed_vertices(before, after, part):
    """(surface, vertex) wherever "normal", "uv" or "weights" differs."""
    return {
        (s, v)
        for s, (old, new) in enumerate(zip(before.surfaces, after.surfaces, strict=True))
        for v, (a, b) in enumerate(zip(old.vertices, new.vertices, strict=True))
        if getattr(a, part) != getattr(b, part)
    }
