"""Exporting an armature and its meshes as MDS, MDM or MDX."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack
from itertools import compress, repeat

import bpy
import numpy as np
from mathutils import Matrix

from ..ffi import rig
from ..ffi.arguments import Floats
from ..ffi.library import ModelError
from ..ffi.model import Model
from ..progress import pause
from ..scene.actions import active_take
from ..scene.state import reveal, set_for_now
from ..stored.names import is_tag
from ..stored.rig import axes_of, bone_name_in_file, imported_bones, is_rehung, rests_of, torso_of
from ..stored.source import open_source
from ..stored.turn import is_turned
from ..transforms import as_transform, as_transforms, transformed, unpack_matrices
from .keyed_meshes import KeyedMesh
from .meshes import read_array, read_positions
from .objects import EvaluatedObject
from .sampler import Sampler
from .scene_warnings import warn_of_rolls
from .shortcut import KeyedRun
from .skeletal_weights import armature_modifiers, carrying_bone, only_bones_move, read_weights


def _find_armature(objects: Sequence[bpy.types.Object], file_format: str) -> bpy.types.Object:
    """Prefers the armature that deforms the meshes, chosen or not, to one that is only chosen or a parent."""
    deforming = {modifier.object for item in objects for modifier in armature_modifiers(item)}
    chosen = {item for item in objects if item.type == "ARMATURE"}
    parents = {item.parent for item in objects if item.parent and item.parent.type == "ARMATURE"}
    found = sorted(deforming or chosen & parents or chosen or parents, key=lambda item: item.name)
    if not found:
        raise ModelError(f"{file_format.upper()} needs an armature, and there is none; add one, or export MD3 or MDC")
    if len(found) > 1:
        raise ModelError(
            f"{found[0].name} and {found[1].name} are both armatures, and a model has one skeleton; "
            "join them, or export each with its own meshes"
        )
    if not found[0].data.bones:
        raise ModelError(f"{found[0].name} has no bones; add one in Edit Mode")
    return found[0]


def _idle_targets(armature: bpy.types.Object) -> set[str]:
    """Returns the bones that only constraints use. They are controls even if Deform was left on."""
    targets = set()
    for constraint in (constraint for bone in armature.pose.bones for constraint in bone.constraints):
        for target, name in (("target", "subtarget"), ("pole_target", "pole_subtarget")):
            if getattr(constraint, target, None) == armature:
                targets.add(getattr(constraint, name, ""))
    return {name for name in targets if name in armature.data.bones and not armature.data.bones[name].children}


def _solved_bones(armature: bpy.types.Object) -> set[str]:
    """Returns the bones in the chain of an IK constraint, and all that hang from those."""
    solved = set[str]()
    for bone in armature.pose.bones:
        for solver in (each for each in bone.constraints if each.type == "IK"):
            chain = [bone, *bone.parent_recursive][not solver.use_tail :][: solver.chain_count or None]
            solved.update(each.name for top in chain[-1:] for each in (top, *top.children_recursive))
    return solved


def _describe_bones(armature: bpy.types.Object, numbers: dict[str, int]) -> list[rig.Bone]:
    sources = {bone.name: index for index, bone in imported_bones(armature.data).items()}
    torso = torso_of(armature.data)
    targets = _idle_targets(armature)
    solved = _solved_bones(armature)
    has_exact_axes = is_turned(armature.data)  # An upright bone would look as if it had been rolled by the turn.
    return [
        rig.Bone(
            name=bone_name_in_file(bone),
            parent=numbers[bone.parent.name] if bone.parent else -1,
            source=sources.get(bone.name, -1),
            torso_weight=torso.weights[bone.name],
            is_torso_parent=bone.name == torso.parent,
            is_control=not bone.use_deform or bone.name in targets,
            has_exact_axes=has_exact_axes,
            is_solved=bone.name in solved,
            is_rehung=is_rehung(bone),
        )
        for bone in armature.data.bones
    ]


def _read_matrices(items: bpy.types.bpy_prop_collection, name: str) -> Floats:
    return read_array(items, name, np.float32, 16)


class _RigSampler:
    """Call `sample_rest` once, then `prepare`, then `sample_pose` for each frame, then `flush`."""

    def __init__(self, sampler: Sampler, armature: bpy.types.Object) -> None:
        self._sampler = sampler
        self._export = sampler.export
        self._armature = armature
        self._numbers = {bone.name: number for number, bone in enumerate(armature.data.bones)}
        self._pose_order = np.array([armature.pose.bones.find(name) for name in self._numbers])
        self._is_measured: list[bool] = []  # It says for each mesh whether its vertices must be read.
        self._has_instances = False
        self._placed: bpy.types.Collection | None = None  # It holds the armature and the tags, if they are enough.
        self._waiting: list[tuple[int, Matrix, Floats, Floats]] = []  # These frames wait for `flush`.

    def _armature_matrix(self, depsgraph: bpy.types.Depsgraph) -> Matrix:
        to_model = self._sampler.space.to_model(depsgraph, self._armature)
        return to_model @ self._armature.evaluated_get(depsgraph).matrix_world

    def _add_weights(self, shown: EvaluatedObject) -> None:
        weights = read_weights(shown, self._armature, self._numbers)
        rig.set_weights(self._export, len(self._is_measured), weights)
        self._is_measured.append(not only_bones_move(shown, self._armature))

    def sample_rest(self, frame: int, source: Model | None) -> None:
        with ExitStack() as undo:
            set_for_now(undo, self._armature.data, "pose_position", "REST")
            self._sample_skeleton(frame, source)

    def _sample_skeleton(self, frame: int, source: Model | None) -> None:
        sampler = self._sampler
        armature = self._armature
        bones = armature.data.bones
        sampler.add_objects()
        sampler.sample(frame)
        depsgraph = sampler.context.evaluated_depsgraph_get()
        transform = as_transform(self._armature_matrix(depsgraph))
        described = _describe_bones(armature, self._numbers)
        rig.set_skeleton(self._export, source, transform, described, rests_of(bones), axes_of(bones))
        for shown in sampler.objects(depsgraph, frame):
            self._has_instances |= shown.owner != shown.original
            if shown.is_mesh:
                self._add_weights(shown)
        for index, tag in enumerate(sampler.tags):
            if (bone := tag.bone or carrying_bone(tag.original, armature)) in self._numbers:
                rig.set_tag_bone(self._export, index, self._numbers[bone])

    def _stop_skinning(self, undo: ExitStack) -> None:
        """Spares Blender deforming, in every frame, the meshes that are not read and that no other object follows."""
        originals = [mesh.original for mesh in self._sampler.meshes]
        unread = set(originals).difference(compress(originals, self._is_measured))
        for item, users in bpy.data.user_map(subset=unread).items():
            if item.is_editable and all(isinstance(user, bpy.types.Collection | bpy.types.Scene) for user in users):
                set_for_now(undo, item.modifiers[0], "show_viewport", False)

    def prepare(self, undo: ExitStack) -> None:
        """Makes each frame cheap to sample."""
        self._sampler.read_keys = self._read_keys
        self._stop_skinning(undo)
        tags = [tag.original for tag in self._sampler.tags]
        placed = [self._armature, *tags]
        matrices_are_enough = all(map(is_tag, tags)) and not (self._has_instances or any(self._is_measured))
        if matrices_are_enough and self._sampler.space.is_shared_by(placed):
            self._placed = bpy.data.collections.new("wolfmodel export")  # One call reads a collection's matrices.
            undo.callback(bpy.data.collections.remove, self._placed)
            for item in placed:
                self._placed.objects.link(item)

    def _hand_over(self, frames: Sequence[int], placed: Floats, poses: Floats) -> None:
        """Each frame of `placed` has the armature's transform, then the tags'."""
        rig.sample_poses(self._export, frames, placed[:, 0], poses, placed[:, 1:])

    def _in_order(self, bone_matrices: Floats) -> Floats:
        return unpack_matrices(bone_matrices).reshape(-1, len(self._numbers), 4, 3).take(self._pose_order, axis=1)

    def _sample_each_object(self, depsgraph: bpy.types.Depsgraph, frame: int, bone_matrices: Floats) -> None:
        matrices = [self._armature_matrix(depsgraph)]
        measured = []
        mesh_count = 0
        for shown in self._sampler.objects(depsgraph, frame):
            to_model = self._sampler.space.to_model(depsgraph, shown.owner)
            if not shown.is_mesh:
                matrices.append(to_model @ shown.matrix)
                continue
            if self._is_measured[mesh_count]:
                measured.append(
                    (mesh_count, as_transform(to_model @ shown.matrix), read_positions(shown.evaluated.data))
                )
            mesh_count += 1
        self._hand_over([frame], as_transforms(matrices)[None], self._in_order(bone_matrices))
        for mesh, transform, positions in measured:
            rig.measure_mesh(self._export, mesh, transform, positions)

    def sample_pose(self, frame: int) -> None:
        depsgraph = self._sampler.context.evaluated_depsgraph_get()
        bone_matrices = _read_matrices(self._armature.evaluated_get(depsgraph).pose.bones, "matrix")
        if self._placed:
            matrices = _read_matrices(self._placed.objects, "matrix_world")
            to_model = self._sampler.space.to_model(depsgraph, self._armature)
            self._waiting.append((frame, to_model, matrices, bone_matrices))
        else:
            self._sample_each_object(depsgraph, frame, bone_matrices)

    def flush(self) -> None:
        """Hands over the waiting frames. Doing so between frames is slower, as Blender leaves the caches cold."""
        if self._waiting:
            frames, to_model, matrices, bone_matrices = zip(*self._waiting, strict=True)
            placed = transformed(as_transforms(to_model), unpack_matrices(np.array(matrices)))
            self._hand_over(frames, placed, self._in_order(np.array(bone_matrices)))
        self._waiting.clear()

    def _hand_over_run(self, frames: range, placed: Floats, poses: Floats) -> Iterator[None]:
        self.flush()
        self._hand_over(frames, placed, poses)
        yield from repeat(None, len(frames))

    def _hand_over_measured(
        self, frames: range, placed: Floats, poses: Floats, meshes: dict[int, tuple[KeyedMesh, Floats]]
    ) -> Iterator[None]:
        """Each mesh that is to be measured comes with its transforms."""
        for place, frame in enumerate(frames):
            self._hand_over([frame], placed[place, None], poses[place, None])
            for index, (mesh, transforms) in meshes.items():
                rig.measure_mesh(self._export, index, transforms[place], mesh.at(place)[0])
            yield

    def _read_keys(self, run: KeyedRun) -> Iterator[None]:
        """This places the armature and the tags by the same sums as `sample_pose`, so that they round alike."""
        armature = self._armature
        measured = {index: mesh.original for index, mesh in enumerate(self._sampler.meshes) if self._is_measured[index]}
        chosen = [(armature, ""), *self._sampler.placed_tags()]
        meshes = {index: (run.mesh(item), run.in_model([(item, "")])) for index, item in measured.items()}
        poses = np.empty((len(run.frames), len(self._numbers), 4, 3), np.float32)
        for name, number in self._numbers.items():
            poses[:, number] = unpack_matrices(run.matrices.pose(armature, name))
        if self._placed:
            worlds = np.stack([run.matrices.world(item) for item, _ in chosen], axis=1)
            placed = transformed(run.each_frame(run.to_model(armature)), unpack_matrices(worlds))
        else:
            placed = run.in_model(chosen)
        if meshes:
            return self._hand_over_measured(run.frames, placed, poses, meshes)
        return self._hand_over_run(run.frames, placed, poses)


def _open_motion_source(sampler: Sampler, armature: bpy.types.Object, handles: ExitStack) -> Model | None:
    """Returns the file that the armature's motion was imported from. That of another skeleton does not count."""

    def model_in(text: bpy.types.Text | None) -> Model | None:
        source = sampler.source if text == sampler.text else handles.enter_context(open_source(text))
        return source.model if source else None

    own = model_in(armature.wolfmodel.source)
    take = active_take(armature)
    played = model_in(take.action.wolfmodel.source) if take and take.action.wolfmodel.source else None
    return played if played and (own is None or played.bone_parents == own.bone_parents) else own


def sample_weights(sampler: Sampler, frame: int) -> None:
    """Adds the objects at rest, with their skeleton, as a first frame. Vertex frames can then be cut by bone."""
    _RigSampler(sampler, _find_armature(sampler.job.objects, "md3")).sample_rest(frame, None)


async def make_skeletal_model(
    sampler: Sampler, file_format: str, frames: Iterable[int | None], one_frame_if_still: bool
) -> Model:
    """`frames` is what `shortcut.go_through` gives."""
    job = sampler.job
    armature = _find_armature(job.objects, file_format)
    # The stored normals of vertex frames are of no use on a skeleton.
    sampler.compares_normals = sampler.source is not None and bool(sampler.source.model.bone_names)
    with ExitStack() as undo:
        reveal(sampler.context, [armature], undo)
        set_for_now(undo, armature.data, "pose_position", "POSE")
        rig_sampler = _RigSampler(sampler, armature)
        for done, frame in enumerate(frames):
            if frame is None:
                continue
            if done == 0:
                warn_of_rolls(job, armature)
                source = _open_motion_source(sampler, armature, undo)
                rig_sampler.sample_rest(frame, source)
                if file_format != "mdx" and not (sampler.meshes or sampler.tags):
                    raise ModelError("there is no mesh or tag to export; for a skeleton alone, export MDX")
                rig_sampler.prepare(undo)
            rig_sampler.sample_pose(frame)
            await pause()
        rig_sampler.flush()
        if job.cut:
            return job.cut(sampler.export)
        return sampler.export.finish(file_format, job.engine, job.mdc_mode, one_frame_if_still)
