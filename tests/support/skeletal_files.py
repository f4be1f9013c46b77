"""MDS, MDM and MDX files as their bytes give them, read and written without the library."""

import struct
from dataclasses import dataclass

import numpy as np

STEP = 2 * np.pi / 65536
BONE = np.dtype([("name", "S64"), ("parent", "<i4"), ("torso_weight", "<f4"), ("distance", "<f4"), ("flags", "<i4")])
SURFACE_HEADER = struct.Struct("<i64s64s11i")


@dataclass
class Surface:
    ident: int
    vertices: slice  # among those of all the surfaces
    min_lod: int
    triangles: np.ndarray
    collapse_map: np.ndarray
    references: list
    name: str
    records: list  # each vertex's normal, UV and weights, as bytes

    def reduced(self, count):
        """The triangles that the game draws with the first `count` vertices."""
        ends = np.arange(len(self.collapse_map))
        for vertex in range(count, len(ends)):
            ends[vertex] = ends[self.collapse_map[vertex]]
        return proper(ends[self.triangles])


def proper(triangles):
    """Those with three different corners."""
    return triangles[(triangles != np.roll(triangles, 1, axis=1)).all(1)]


def _vertex_records(data, at, count):
    size, records = 32 if data[:4] == b"MDSW" else 24, []
    for _ in range(count):
        end = at + size + 20 * struct.unpack_from("<i", data, at + 20)[0]
        records.append({"normal": data[at : at + 12], "uv": data[at + 12 : at + 20], "weights": data[at + size : end]})
        at = end
    return records


def surfaces(data):
    count, at = struct.unpack_from("<2i", data, 100 if data[:4] == b"MDSW" else 80)
    found, first = [], 0
    for _ in range(count):
        ident, name, _, _, min_lod, back, vertices, vertices_at, triangles, *rest = SURFACE_HEADER.unpack_from(data, at)
        triangles_at, map_at, reference_count, references_at, size = rest
        assert back == -at
        found.append(
            Surface(
                ident,
                slice(first, first + vertices),
                min_lod,
                np.frombuffer(data, "<i4", 3 * triangles, at + triangles_at).reshape(-1, 3),
                np.frombuffer(data, "<i4", vertices, at + map_at),
                np.frombuffer(data, "<i4", reference_count, at + references_at).tolist(),
                name.split(b"\0")[0].decode(),
                _vertex_records(data, at + vertices_at, vertices),
            )
        )
        first, at = first + vertices, at + size
    return found


def skeleton(data):
    """The bone records, the frame records and the torso parent of an MDS or MDX."""
    frame_count, bone_count, frames_at, bones_at, pivot = struct.unpack_from(
        "<5i", data, 80 if data[:4] == b"MDSW" else 72
    )
    vectors = [(name, "<f4", 3) for name in ("mins", "maxs", "centre")]
    frame = np.dtype([*vectors, ("radius", "<f4"), ("root", "<f4", 3), ("poses", "<i2", (bone_count, 6))])
    return np.frombuffer(data, BONE, bone_count, bones_at), np.frombuffer(data, frame, frame_count, frames_at), pivot


def turn(axis, angle):
    matrix, (a, b) = np.eye(3), ((axis + 1) % 3, (axis + 2) % 3)
    matrix[[a, a, b, b], [a, b, a, b]] = np.cos(angle), -np.sin(angle), np.sin(angle), np.cos(angle)
    return matrix


def rotation(angles):
    pitch, yaw, roll = np.multiply(angles, STEP)
    return turn(2, yaw) @ turn(1, pitch) @ turn(0, roll)


def direction(pose):
    return turn(2, pose[5] * STEP) @ turn(1, pose[4] * STEP)[:, 0]


def enemy_territory_tags(mdm, mdx, frame, torso_frame, torso_yaw):
    """(tags, 4, 3), with the legs and torso blended and the torso turned as that game does it."""
    bones, frames, pivot = skeleton(mdx)
    rotations, origins = [], []
    for bone, legs, torso in zip(bones, *frames["poses"][[frame, torso_frame]].astype(int), strict=True):
        share = float(bone["torso_weight"])
        rotations.append(rotation((legs + share * ((torso - legs + 32768) % 65536 - 32768))[:3]).T)
        step = (1 - share) * direction(legs) + share * direction(torso)
        step *= bone["distance"] / np.linalg.norm(step)
        origins.append(frames["root"][frame] if bone["parent"] < 0 else origins[bone["parent"]] + step)

    tags, (count, at) = [], struct.unpack_from("<2i", mdm, 88)
    for _ in range(count):
        *axes, bone, x, y, z, _, _, size = struct.unpack_from("<9fi3f3i", mdm, at + 64)
        twist = np.eye(3) + bones["torso_weight"][bone] * (turn(2, torso_yaw) - np.eye(3))
        origin = origins[pivot] + twist @ (origins[bone] + rotations[bone] @ (x, y, z) - origins[pivot])
        tags.append([origin, *(np.reshape(axes, (3, 3)) @ (twist @ rotations[bone]).T)])
        at += size
    return np.array(tags)


def statue(*meshes, min_lod=0):
    """An MDS of one bone and one frame. Each mesh is positions, UVs and triangles."""
    blocks, at = [], 120 + 64 + 80
    for positions, uvs, triangles in meshes:
        vertices = np.zeros((len(positions), 13), "<f4")
        vertices[:, 2], vertices[:, 3:5], vertices[:, 9], vertices[:, 10:] = 1, uvs, 1, positions
        vertices.view("<i4")[:, 5] = 1
        parts = [vertices.tobytes(), np.asarray(triangles, "<i4").tobytes(), bytes(4 * len(positions)), bytes(4)]
        ends = np.cumsum([176, *map(len, parts)])
        counts = len(positions), ends[0], len(triangles), ends[1], ends[2], 1, ends[3], ends[4]
        blocks += [SURFACE_HEADER.pack(8, b"statue", b"", 0, min_lod, -at, *counts), *parts]
        at += ends[-1]
    radius = max(np.linalg.norm(mesh[0], axis=1).max() for mesh in meshes)
    header = struct.pack("<4si64s2f10i", b"MDSW", 4, b"", 1, 0, 1, 1, 120, 184, 0, len(meshes), 264, 0, at, at)
    frame = struct.pack("<13f12x", *[-radius] * 3, *[radius] * 3, 0, 0, 0, radius, 0, 0, 0)
    return b"".join([header, frame, np.array([(b"root", -1, 0, 0, 0)], BONE).tobytes(), *blocks])


def ball(rows):
    """Lumpy, with a seam down one side and a vertex at each pole for every triangle there."""
    columns = rows
    u, v = np.meshgrid(np.linspace(0, 1, columns + 1), np.linspace(0, 1, rows + 1))
    around, level = 2 * np.pi * (u % 1), np.round(np.sin(np.pi * v), 12)
    radius = 30 + 3 * level * np.sin(3 * around) * np.sin(9 * v)
    positions = radius[..., None] * np.stack([level * np.cos(around), level * np.sin(around), np.cos(np.pi * v)], -1)
    first = (np.arange(rows)[:, None] * (columns + 1) + np.arange(columns)).reshape(-1, 1)
    below = columns + 1
    triangles = np.concatenate(
        [first[columns:] + np.array([0, 1, below]), first[:-columns] + np.array([1, below + 1, below])]
    )
    return positions.reshape(-1, 3), np.stack([u, v], -1).reshape(-1, 2), triangles
