"""Skeletons as an editor's arrays, and back. Transforms are (4, 3); wolfmodel.h explains rests and axes."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from .arguments import Floats, Indices, Integers
from .editing import Export, Import
from .library import call
from .model import Model

_CONTROL, _TORSO_PARENT, _EXACT_AXES, _SOLVED, _REHUNG = 1, 2, 4, 8, 16


@dataclass(frozen=True)
class Bone:
    name: str
    parent: int  # A root has -1.
    source: int  # This is its number in the imported file, or -1.
    torso_weight: float
    is_torso_parent: bool
    is_control: bool  # True if it moves no vertex, like the bone of an MDS tag.
    has_exact_axes: bool = False  # True to keep the library from looking for a roll.
    is_solved: bool = False  # True if an IK constraint moves it.
    is_rehung: bool = False  # True to write the parent that it has in the imported file.

    @property
    def flags(self) -> int:
        roles = _CONTROL * self.is_control | _TORSO_PARENT * self.is_torso_parent
        return roles | _EXACT_AXES * self.has_exact_axes | _SOLVED * self.is_solved | _REHUNG * self.is_rehung


@dataclass(frozen=True)
class Weights:
    """The three arrays are parallel, and sorted by vertex."""

    vertices: Indices
    bones: Indices
    weights: Floats


def bones_of(model: Model) -> list[Bone]:
    torso_parent = call("wm_model_torso_parent", model)
    return [
        Bone(
            name,
            parent,
            index,
            call("wm_bone_torso_weight", model, index),
            index == torso_parent,
            bool(call("wm_bone_is_tag", model, index)),
        )
        for index, (name, parent) in enumerate(zip(model.bone_names, model.bone_parents, strict=True))
    ]


def rests_and_lengths(source: Import) -> tuple[Floats, Floats]:
    count = call("wm_model_bone_count", source.model)
    rests, lengths = np.empty((count, 4, 3), np.float32), np.empty(count, np.float32)
    call("wm_import_rests", source, count, rests, lengths)
    return rests, lengths


def editor_parents(source: Import) -> Integers:
    parents = np.empty(call("wm_model_bone_count", source.model), np.int32)
    call("wm_import_parents", source, len(parents), parents)
    return parents


def bone_axes(source: Import, rests: Floats) -> Floats:
    axes = np.empty_like(rests)
    call("wm_import_bone_axes", source, len(rests), rests, axes)
    return axes


def bone_curves(model: Model, parents: Sequence[int], rests: Floats, axes: Floats) -> Floats:
    """Returns an array of shape (bones, 7, frames). The 7 are a location, then a quaternion."""
    curves = np.empty((len(rests), 7, model.frame_count), np.float32)
    call("wm_model_bone_curves", model, len(rests), np.array(parents, np.int32), rests, axes, curves, curves.size)
    return curves


def weights_of(source: Import, surface: int) -> Weights:
    count = call("wm_import_weight_count", source, surface)
    found = Weights(np.empty(count, np.uint32), np.empty(count, np.uint32), np.empty(count, np.float32))
    call("wm_import_weights", source, surface, count, found.vertices, found.bones, found.weights)
    return found


def tag_bones(source: Import) -> tuple[Integers, Floats]:
    count = call("wm_model_tag_count", source.model)
    bones, transforms = np.empty(count, np.int32), np.empty((count, 4, 3), np.float32)
    call("wm_import_tag_bones", source, count, bones, transforms)
    return bones, transforms


def skinning_error(source: Import) -> float:
    distance = np.empty(1, np.float32)
    call("wm_import_skinning_error", source, distance)
    return float(distance[0])


def default_torso_weights(
    names: Sequence[str], parents: Sequence[int], are_controls: Sequence[bool], ends: Floats, chosen: Floats, pivot: int
) -> tuple[Floats, int]:
    """Fills in each weight that is negative in `chosen`, and the torso's parent if `pivot` is -1.

    `ends` is (bones, 2, 3), with each bone's head and tail.
    """
    flags = _CONTROL * np.array(are_controls, np.uint32)
    weights = chosen.copy()
    found = np.array([pivot], np.int32)
    call("wm_default_torso_weights", len(names), names, np.array(parents, np.int32), flags, ends, weights, found)
    return weights, int(found[0])


def set_skeleton(
    export: Export, source: Model | None, transform: Floats, bones: Sequence[Bone], rests: Floats, axes: Floats
) -> None:
    names = [bone.name for bone in bones]
    parents = np.array([bone.parent for bone in bones], np.int32)
    sources = np.array([bone.source for bone in bones], np.int32)
    flags = np.array([bone.flags for bone in bones], np.uint32)
    torso_weights = np.array([bone.torso_weight for bone in bones], np.float32)
    described = (names, parents, sources, flags, torso_weights, rests, axes)
    call("wm_export_set_skeleton", export, source, transform, len(bones), *described)


def set_weights(export: Export, mesh: int, found: Weights) -> None:
    call("wm_export_set_weights", export, mesh, len(found.weights), found.vertices, found.bones, found.weights)


def set_tag_bone(export: Export, tag: int, bone: int) -> None:
    call("wm_export_set_tag_bone", export, tag, bone)


def sample_pose(export: Export, number: int, transform: Floats, poses: Floats, tags: Floats) -> None:
    call("wm_export_sample_pose", export, number, transform, len(poses), poses, len(tags), tags)


def sample_poses(export: Export, numbers: Sequence[int], transforms: Floats, poses: Floats, tags: Floats) -> None:
    """Each array has the frames as its first axis."""
    frames = (len(numbers), np.array(numbers, np.int32), np.ascontiguousarray(transforms))
    call("wm_export_sample_poses", export, *frames, poses.shape[1], poses, tags.shape[1], np.ascontiguousarray(tags))


def measure_mesh(export: Export, mesh: int, transform: Floats, positions: Floats) -> None:
    call("wm_export_measure_mesh", export, mesh, transform, positions.size // 3, positions)
