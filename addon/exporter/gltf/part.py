"""Sampling one part of a character as nodes, in the space of its tag."""

from collections.abc import Iterator, Sequence
from contextlib import ExitStack
from itertools import zip_longest

import bpy
import numpy as np
from mathutils import Matrix

from ...compat import assign_take
from ...ffi.arguments import Floats
from ...ffi.library import ModelError
from ...progress import pause, progress
from ...scene.actions import active_take, owners_in
from ...scene.characters import objects_of
from ...scene.sampling import Run, rigs_of, sampling
from ...scene.state import set_for_now
from ...stored.names import has_tag_name, name_in_file, unnumbered
from ..job import ExportJob
from ..meshes import read_array, read_positions
from ..objects import EvaluatedObject, ExportedObjects
from ..space import Space
from .nodes import Matrices, Node, Shapes

_SHORTEST_BONE = 1e-3  # This is in metres. Blender drops a bone that has no length.
_NEVER_FLAT = 1e-12 * np.identity(4)  # With this, a bone that is scaled to nothing still has an inverse.


def _relative(parent: Matrices | None, matrices: Matrices) -> Matrices:
    return matrices if parent is None else np.linalg.inv(parent + _NEVER_FLAT) @ matrices


def _without_scale(matrix: Matrices) -> Matrices:
    location, rotation, _ = Matrix(matrix).decompose()
    return np.array(Matrix.LocRotScale(location, rotation, None), np.float64)


def _skin_modifier(item: bpy.types.Object, armatures: Sequence[bpy.types.Object]) -> bpy.types.Modifier | None:
    """Returns the Armature modifier if glTF's skinning can take its place. Any other becomes morph targets."""
    modifiers = [each for each in item.modifiers if each.type == "ARMATURE" and each.show_viewport and each.object]
    if len(modifiers) != 1:
        return None
    only = modifiers[0]
    is_plain = only.use_vertex_groups and not (only.use_bone_envelopes or only.vertex_group)
    return only if is_plain and only.object in armatures else None


class _Skeleton:
    """Only the bones that deform are kept. Tags get nodes of their own, and controls are of no use to an engine."""

    def __init__(self, armature: bpy.types.Object, weighted: set[str]) -> None:
        self.armature = armature
        deforming = (bone for bone in armature.data.bones if bone.use_deform)
        self.bones = [bone for bone in deforming if bone.name in weighted or not has_tag_name(bone)]
        self._numbers = [armature.pose.bones.find(bone.name) for bone in self.bones]
        self._places: list[Matrix] = []
        self._poses: list[Floats] = []
        self.nodes: dict[str, Node] = {}
        self.in_part: dict[Node, Matrices] = {}  # This has each bone's samples in the space of the part.

    def sample(self, depsgraph: bpy.types.Depsgraph, to_part: Matrix) -> None:
        evaluated = self.armature.evaluated_get(depsgraph)
        self._places.append(to_part @ evaluated.matrix_world)
        self._poses.append(read_array(evaluated.pose.bones, "matrix", np.float32, 16).reshape(-1, 4, 4))

    def carrier(self, bone: bpy.types.Bone | None) -> Node | None:
        """Returns the node of the bone, or of its nearest ancestor that has one."""
        while bone and bone.name not in self.nodes:
            bone = bone.parent
        return self.nodes[bone.name] if bone else None

    def finish(self, parent: Node, to_gltf: Matrices) -> Node:
        skeleton = Node(unnumbered(self.armature.name), parent)
        places = to_gltf @ np.array(self._places, np.float64)
        poses = np.array(self._poses).transpose(0, 1, 3, 2)
        rests: dict[Node | None, Matrices] = {}
        for bone, number in zip(self.bones, self._numbers, strict=True):
            scaled = places[0] @ np.array(bone.matrix_local, np.float64)
            above = self.carrier(bone.parent)
            node = self.nodes[bone.name] = Node(bone.name, above or skeleton)
            node.bone_length = max(bone.length * float(np.linalg.norm(scaled[:3, 1])), _SHORTEST_BONE)
            rests[node] = _without_scale(scaled)
            self.in_part[node] = places @ poses[:, number] @ _relative(scaled, rests[node])
            node.rest = _relative(rests.get(above), rests[node])
            node.samples = _relative(self.in_part[above] if above else None, self.in_part[node])
            skeleton.bones.append(node)
        return skeleton


class _Piece:
    """A mesh or a tag, as it is in each sample."""

    def __init__(self, shown: EvaluatedObject, depsgraph: bpy.types.Depsgraph, skeleton: _Skeleton | None) -> None:
        self.original = shown.original
        self.owner = shown.owner
        self.bone = shown.bone
        self.skeleton = skeleton
        self.name = unnumbered(shown.bone) or name_in_file(shown.original)
        self.places: list[Matrix] = []
        self.mesh = None
        self._numbers: dict[bytes, int] = {}  # This gives the number of the shape that has these positions.
        self._names: list[str] = []
        self._shown: list[int] = []
        self._can_bend = False
        if shown.is_mesh:
            keeps_weights = skeleton is not None
            self.mesh = bpy.data.meshes.new_from_object(
                shown.evaluated, preserve_all_data_layers=keeps_weights, depsgraph=depsgraph
            )
            for number, slot in enumerate(shown.evaluated.material_slots):
                self.mesh.materials[number] = slot.material and slot.material.original
            has_modifiers = any(modifier.show_viewport for modifier in shown.original.modifiers)
            is_instance = shown.owner != shown.original or shown.original.type != "MESH"
            self._can_bend = is_instance or has_modifiers or shown.original.data.shape_keys is not None

    def sample(self, shown: EvaluatedObject, to_part: Matrix, label: str) -> None:
        self.places.append(to_part @ shown.matrix)
        if not (self._can_bend and self.mesh):
            return
        mesh = shown.evaluated.data
        if (len(mesh.vertices), len(mesh.loops)) != (len(self.mesh.vertices), len(self.mesh.loops)):
            raise ModelError(
                f"{self.original.name} has other faces in {label}, and a mesh's faces cannot change; apply or disable "
                "the modifier that changes them"
            )
        number = self._numbers.setdefault(read_positions(mesh).tobytes(), len(self._numbers))
        if number == len(self._names):
            self._names.append(label)
        self._shown.append(number)

    def give_mesh(self, node: Node, matrix: Matrices) -> None:
        """`matrix` takes the mesh from its object's space to its node's."""
        assert self.mesh
        node.mesh = self.mesh
        self.mesh.transform(Matrix(matrix))
        if np.linalg.det(matrix) < 0:
            self.mesh.flip_normals()
        if len(self._numbers) > 1:
            shapes = (np.frombuffer(shape, np.float32).reshape(-1, 3) for shape in self._numbers)
            positions = [(shape @ matrix[:3, :3].T + matrix[:3, 3]).astype(np.float32) for shape in shapes]
            node.shapes = Shapes(positions, self._names, np.array(self._shown, np.int32))


class PartSampler:
    """Call `sample`, then `nodes`. The meshes that it makes are the caller's to remove."""

    def __init__(self, context: bpy.types.Context, job: ExportJob, meshes: Sequence[bpy.types.Object]) -> None:
        """Of the job's objects that have faces, only `meshes` are written."""
        self._context = context
        self._job = job
        self._meshes = set(meshes)
        armatures = [item for item in job.objects if item.type == "ARMATURE"]
        self._modifiers = {item: found for item in meshes if (found := _skin_modifier(item, armatures))}
        weighted = {group.name for item in self._modifiers for group in item.vertex_groups}
        skeletons = (_Skeleton(armature, weighted) for armature in armatures)
        self._skeletons = {skeleton.armature: skeleton for skeleton in skeletons if skeleton.bones}
        self._modifiers = {item: each for item, each in self._modifiers.items() if each.object in self._skeletons}
        self._objects = ExportedObjects(job.objects)
        self._pieces: list[_Piece] | None = None
        self.tags: dict[bpy.types.Object, Node] = {}

    def _show_motion(self, undo: ExitStack) -> None:
        for item in [*self._job.objects, *rigs_of(self._job.objects)]:
            if item.type == "ARMATURE":
                set_for_now(undo, item.data, "pose_position", "POSE")
            set_for_now(undo, item, "show_only_shape_key", False)
        for modifier in self._modifiers.values():
            set_for_now(undo, modifier, "show_viewport", False)

    def _rest_idle_shapes(self, undo: ExitStack) -> None:
        """Blender plays the shape keys of a disabled part too, and a head with 400 costs ten times what a body does."""
        modifiers = (modifier for item in self._job.objects for modifier in item.modifiers)
        if any(modifier.type != "ARMATURE" for modifier in modifiers):
            return  # It may follow the shape of another part.
        own = owners_in(self._job.objects)
        for owner in owners_in(item for part in self._job.idle for item in objects_of(part)):
            if isinstance(owner, bpy.types.Key) and owner not in own and not owner.animation_data.use_tweak_mode:
                undo.callback(assign_take, owner, active_take(owner))
                assign_take(owner, None)

    def _written(self, depsgraph: bpy.types.Depsgraph) -> Iterator[EvaluatedObject]:
        return (each for each in self._objects.evaluate(depsgraph) if not each.is_mesh or each.owner in self._meshes)

    def _new_piece(self, shown: EvaluatedObject, depsgraph: bpy.types.Depsgraph) -> _Piece:
        modifier = self._modifiers.get(shown.owner) if shown.is_mesh and shown.owner == shown.original else None
        return _Piece(shown, depsgraph, self._skeletons[modifier.object] if modifier else None)

    def _sample_frame(self, space: Space, label: str) -> None:
        depsgraph = self._context.evaluated_depsgraph_get()
        if self._pieces is None:
            self._pieces = [self._new_piece(shown, depsgraph) for shown in self._written(depsgraph)]
        for skeleton in self._skeletons.values():
            skeleton.sample(depsgraph, space.to_model(depsgraph, skeleton.armature))
        for piece, shown in zip_longest(self._pieces, self._written(depsgraph)):
            if piece is None or shown is None or piece.owner != shown.owner:
                raise ModelError(
                    f"{(piece or shown).owner.name} has another number of instances in {label}, and their count cannot "
                    "change; scale an instance to nothing instead"
                )
            piece.sample(shown, space.to_model(depsgraph, shown.owner), label)

    async def sample(self, name: str, runs: Sequence[Run], labels: Sequence[str]) -> None:
        """The first frame gives the pose that nodes have when no clip plays. `labels` has a name for each frame."""
        job = self._job
        space = Space(self._context, job, job.model)
        with (
            sampling(self._context, job.objects, job.own_timelines, job.idle) as player,
            ExitStack() as undo,
            progress(self._context, len(labels), f"Exporting {name}") as show,
        ):
            self._show_motion(undo)
            self._rest_idle_shapes(undo)
            for done, (_, label) in enumerate(zip(player.step(runs), labels, strict=True)):
                self._sample_frame(space, label)
                show(done)
                await pause()

    def _carrier(self, piece: _Piece) -> tuple[Node, Matrices] | None:
        """Returns the bone that a piece hangs from, and that bone's samples."""
        item = piece.owner
        bone = piece.bone
        while not bone and item.parent:
            bone = item.parent_bone if item.parent_type == "BONE" else ""
            item = item.parent
        skeleton = self._skeletons.get(item)
        node = skeleton.carrier(item.data.bones.get(bone)) if skeleton else None
        return (node, skeleton.in_part[node]) if skeleton and node else None

    def _loose_node(self, piece: _Piece, parent: Node, to_gltf: Matrices) -> Node:
        places = to_gltf @ np.array(piece.places, np.float64) @ np.linalg.inv(to_gltf)
        if piece.mesh is None:  # The games take the scale out of a tag.
            places[:, :3, :3] /= np.linalg.norm(places[:, :3, :3], axis=1, keepdims=True).clip(min=1e-12)
        parent, carrier = self._carrier(piece) or (parent, None)
        samples = _relative(carrier, places)
        node = Node(piece.name, parent, samples[0], samples, is_tag=piece.mesh is None)
        if piece.mesh:
            piece.give_mesh(node, to_gltf)
        elif not piece.bone:
            self.tags.setdefault(piece.original, node)
        return node

    def nodes(self, parent: Node, to_gltf: Matrices) -> list[Node]:
        """Parents come first. `to_gltf` takes game units to glTF's space."""
        skeletons = {each: each.finish(parent, to_gltf) for each in self._skeletons.values()}
        nodes = [node for skeleton in skeletons.values() for node in (skeleton, *skeleton.bones)]
        for piece in self._pieces or ():
            if piece.mesh and not piece.mesh.polygons:
                continue
            if piece.skeleton:
                nodes.append(Node(piece.name, skeletons[piece.skeleton], is_skinned=True))
                piece.give_mesh(nodes[-1], to_gltf @ np.array(piece.places[0], np.float64))
            else:
                nodes.append(self._loose_node(piece, parent, to_gltf))
        return nodes
