"""Writes MD3, MDC and TAG."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from .maths import Floats, euler_angles, heading, whole
from .mesh import Mesh
from .packing import bounds, floats, ints, name, offsets

STEPS_PER_UNIT = 64
DELTA_STEP, DELTA_BIAS = 0.05, 127
MDC_ANGLE_STEPS = 32700
MDC_SURFACE_IDENT = 7
BASE_FRAME_EVERY = 8  # sooner than the deltas' range asks, so that a small file has more than one base frame


class Tag(NamedTuple):
    name: str
    origin: Floats
    axes: Floats  # as columns


class Frame(NamedTuple):
    surfaces: dict[str, Mesh]
    tags: list[Tag]


def points_of(frame: Frame) -> Floats:
    """A frame that has no surfaces is measured by its tags."""
    return np.vstack([mesh.positions for mesh in frame.surfaces.values()] or [tag.origin for tag in frame.tags])


def frame_records(frames: Sequence[Frame]) -> bytes:
    return b"".join(bounds(points_of(frame), 0.05) + name(f"frame{index}", 16) for index, frame in enumerate(frames))


def tag_records(tags: Sequence[Tag]) -> bytes:
    return b"".join(name(tag.name) + floats(tag.origin, tag.axes.T) for tag in tags)


def full_vertices(mesh: Mesh) -> bytes:
    pitch, yaw = heading(mesh.normals).T
    normals = whole(256 * (pitch + 0.25)) + 256 * (whole(256 * yaw) % 256)
    return ints(np.column_stack([whole(mesh.positions * STEPS_PER_UNIT), normals]), kind="<i2")


def mdc_normals() -> Floats:
    rings = []
    for ring in [*range(0, -8, -1), *range(1, 8)]:
        around, up = np.linspace(0, 2 * np.pi, 32 - 4 * abs(ring), endpoint=False), ring * np.pi / 16
        rings.append(np.stack([np.cos(up) * np.cos(around), np.cos(up) * np.sin(around), np.sin(up) + 0 * around], 1))
    return np.concatenate(rings)


def delta_vertices(mesh: Mesh, base: Mesh) -> bytes:
    steps = whole((mesh.positions - whole(base.positions * STEPS_PER_UNIT) / STEPS_PER_UNIT) / DELTA_STEP)
    if np.abs(steps).max() > DELTA_BIAS:
        raise ValueError("a vertex moves too far from its base frame")
    normals = whole(mesh.normals @ mdc_normals().T * 1e5).argmax(axis=1)
    return ints(np.column_stack([steps + DELTA_BIAS, normals]), kind="u1")


def topology(mesh: Mesh, shader: str) -> list[bytes]:
    return [ints(mesh.triangles), name(shader) + ints(0), floats(mesh.uvs)]


def md3_surface(label: str, shader: str, meshes: Sequence[Mesh]) -> bytes:
    blocks = [*topology(meshes[0], shader), b"".join(map(full_vertices, meshes))]
    counts = [len(meshes), 1, len(meshes[0].positions), len(meshes[0].triangles)]
    return b"".join([b"IDP3", name(label), ints(0, counts, offsets(108, *blocks)), *blocks])


def mdc_surface(label: str, shader: str, meshes: Sequence[Mesh]) -> bytes:
    bases = meshes[::BASE_FRAME_EVERY]
    base_of, since_base = np.divmod(np.arange(len(meshes)), BASE_FRAME_EVERY)
    deltas = [delta_vertices(mesh, bases[base_of[frame]]) for frame, mesh in enumerate(meshes) if since_base[frame]]
    delta_of = np.where(since_base, np.cumsum(since_base > 0) - 1, -1)
    blocks = [*topology(meshes[0], shader), b"".join(map(full_vertices, bases)), b"".join(deltas)]
    blocks += [ints(base_of, kind="<i2"), ints(delta_of, kind="<i2")]
    counts = [len(deltas), len(bases), 1, len(meshes[0].positions), len(meshes[0].triangles)]
    return b"".join([ints(MDC_SURFACE_IDENT), name(label), ints(0, counts, offsets(124, *blocks)), *blocks])


def animation(frames: Sequence[Frame], surface: str) -> list[Mesh]:
    return [frame.surfaces[surface] for frame in frames]


def md3(path: str, frames: Sequence[Frame], shaders: Mapping[str, str]) -> bytes:
    surfaces = [md3_surface(label, shaders[label], animation(frames, label)) for label in frames[0].surfaces]
    blocks = [frame_records(frames), b"".join(tag_records(frame.tags) for frame in frames), b"".join(surfaces)]
    counts = [len(frames), len(frames[0].tags), len(surfaces), 0]
    return b"".join([b"IDP3", ints(15), name(path), ints(0, counts, offsets(108, *blocks)), *blocks])


def mdc(path: str, frames: Sequence[Frame], shaders: Mapping[str, str]) -> bytes:
    surfaces = [mdc_surface(label, shaders[label], animation(frames, label)) for label in frames[0].surfaces]
    tags = b"".join(
        ints(whole(tag.origin * STEPS_PER_UNIT), whole(euler_angles(tag.axes) * MDC_ANGLE_STEPS), kind="<i2")
        for frame in frames
        for tag in frame.tags
    )
    blocks = [frame_records(frames), b"".join(name(tag.name) for tag in frames[0].tags), tags, b"".join(surfaces)]
    counts = [len(frames), len(frames[0].tags), len(surfaces), 0]
    return b"".join([b"IDPC", ints(2), name(path), ints(0, counts, offsets(112, *blocks)), *blocks])


def tag_file(tags: Sequence[Tag]) -> bytes:
    records = tag_records(tags)
    return b"TAG3" + ints(1, len(tags), 16 + len(records)) + records
