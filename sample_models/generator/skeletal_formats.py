"""Writes MDS, and Enemy Territory's MDM and MDX."""

from collections.abc import Iterable, Mapping, Sequence

import numpy as np

from .detail import LEAST_SHARE, by_importance
from .maths import Floats, Integers, euler_angles, heading, length, whole
from .mesh import Mesh, join
from .motion import Pose
from .packing import bounds, floats, ints, name, offsets
from .skeleton import BONES, INDEX, TAGS, TORSO_PARENT, Bone

ANGLE_STEPS = 65536
WEIGHT_STEPS = 256
MDS_SURFACE_IDENT, MDM_SURFACE_IDENT = 8, 9
TORSO_TURN_MARGIN = 4
LOD_SCALE_AND_BIAS = (1, 0)


def is_tag(bone: Bone) -> bool:
    return bone.name not in INDEX


def from_parent(bone: Bone) -> Floats:
    return bone.position - BONES[INDEX[bone.parent]].position if bone.parent else np.zeros(3)


def bone_records(bones: Sequence[Bone]) -> bytes:
    return b"".join(
        name(bone.name)
        + ints(INDEX.get(bone.parent, -1))
        + floats(bone.torso_weight, length(from_parent(bone)))
        + ints(is_tag(bone))
        for bone in bones
    )


def references(used: Iterable[int]) -> list[int]:
    """The bones the game must evaluate to pose these: their ancestors too, parents first."""
    needed = set()
    for index in used:
        while index >= 0:
            needed.add(int(index))
            index = INDEX.get(BONES[index].parent, -1)
    return sorted(needed)


def posed(mesh: Mesh, pose: Pose) -> Floats:
    by_bone = [(mesh.positions - bone.position) @ pose.turns[bone.name].T + pose.position(bone) for bone in BONES]
    return np.asarray(np.einsum("vb,bvk->vk", mesh.weights, by_bone))


def frame_record(pose: Pose, bones: Sequence[Bone], mesh: Mesh) -> bytes:
    record = bounds(posed(mesh, pose), TORSO_TURN_MARGIN) + floats(pose.position(bones[0]))
    for bone in bones:
        # A skinning bone stores the inverse of its rotation; a tag does not.
        angles = euler_angles(pose.axes(bone) if is_tag(bone) else pose.axes(bone).T)
        direction = heading(pose.turns[bone.parent] @ from_parent(bone)) if bone.parent else np.zeros(2)
        record += ints(whole(angles * ANGLE_STEPS), 0, whole(direction * ANGLE_STEPS), kind="<i2")
    return record


def frame_records(poses: Sequence[Pose], bones: Sequence[Bone], surfaces: Mapping[str, Mesh]) -> bytes:
    mesh = join(*surfaces.values())
    return b"".join(frame_record(pose, bones, mesh) for pose in poses)


def whole_weights(mesh: Mesh) -> Integers:
    """Rounded so that each vertex's still add up exactly."""
    return np.diff(whole(np.cumsum(mesh.weights, axis=1) * WEIGHT_STEPS), axis=1, prepend=0)


def vertex_records(mesh: Mesh, unused_fields: bytes) -> bytes:
    records = []
    for position, normal, uv, weights in zip(mesh.positions, mesh.normals, mesh.uvs, whole_weights(mesh), strict=True):
        heaviest_first = np.argsort(-weights, kind="stable")[: np.count_nonzero(weights)]
        records += [floats(normal @ BONES[heaviest_first[0]].axes, uv), ints(len(heaviest_first)), unused_fields]
        for index in heaviest_first:
            bone = BONES[index]
            records += [ints(index), floats(weights[index] / WEIGHT_STEPS, (position - bone.position) @ bone.axes)]
    return b"".join(records)


def surface_records(surfaces: Mapping[str, Mesh], shader: str, ident: int, start: int) -> bytes:
    records = b""
    for label, unordered in surfaces.items():
        mesh, collapse_map = by_importance(unordered)
        bones = references(np.flatnonzero(whole_weights(mesh).any(axis=0)).tolist())
        vertices = vertex_records(mesh, ints(0, 0) if ident == MDS_SURFACE_IDENT else b"")
        blocks = [vertices, ints(mesh.triangles), ints(collapse_map), ints(bones)]
        at_vertices, at_triangles, at_map, at_bones, end = offsets(176, *blocks)
        count = len(mesh.positions)
        header = ints(ident) + name(label) + name(shader) + ints(0, int(LEAST_SHARE * count), -start - len(records))
        header += ints(count, at_vertices, len(mesh.triangles), at_triangles, at_map, len(bones), at_bones, end)
        records += header + b"".join(blocks)
    return records


def mds(path: str, surfaces: Mapping[str, Mesh], shader: str, poses: Sequence[Pose]) -> bytes:
    bones = BONES + TAGS
    blocks = [frame_records(poses, bones, surfaces), bone_records(bones)]
    blocks.append(surface_records(surfaces, shader, MDS_SURFACE_IDENT, offsets(120, *blocks)[-1]))
    tags = (name(tag.name) + floats(tag.torso_weight) + ints(index) for index, tag in enumerate(TAGS, len(BONES)))
    blocks.append(b"".join(tags))
    at_frames, at_bones, at_surfaces, at_tags, end = offsets(120, *blocks)
    header = b"MDSW" + ints(4) + name(path) + floats(LOD_SCALE_AND_BIAS)
    header += ints(len(poses), len(bones), at_frames, at_bones, INDEX[TORSO_PARENT])
    return header + ints(len(surfaces), at_surfaces, len(TAGS), at_tags, end) + b"".join(blocks)


def mdm_tag(tag: Bone) -> bytes:
    index = INDEX[tag.parent]
    axes, bones = BONES[index].axes, references([index])
    placement = floats(tag.axes.T @ axes) + ints(index) + floats(from_parent(tag) @ axes)
    return name(tag.name) + placement + ints(len(bones), offsets(128, ints(bones)), bones)


def mdm(path: str, surfaces: Mapping[str, Mesh], shader: str) -> bytes:
    blocks = [surface_records(surfaces, shader, MDM_SURFACE_IDENT, 100), b"".join(map(mdm_tag, TAGS))]
    at_surfaces, at_tags, end = offsets(100, *blocks)
    header = b"MDMW" + ints(3) + name(path) + floats(LOD_SCALE_AND_BIAS)
    return header + ints(len(surfaces), at_surfaces, len(TAGS), at_tags, end) + b"".join(blocks)


def mdx(path: str, surfaces: Mapping[str, Mesh], poses: Sequence[Pose]) -> bytes:
    """`surfaces` only gives the bounds."""
    blocks = [frame_records(poses, BONES, surfaces), bone_records(BONES)]
    at_frames, at_bones, end = offsets(96, *blocks)
    counts = ints(len(poses), len(BONES), at_frames, at_bones, INDEX[TORSO_PARENT], end)
    return b"".join([b"MDXW", ints(2), name(path), counts, *blocks])
