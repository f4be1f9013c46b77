"""Handing an armature and its meshes to the library, as they stand at rest in the world."""

from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager

import bpy
import numpy as np

from ..exporter.meshes import read_array, read_positions
from ..exporter.objects import EvaluatedObject
from ..exporter.skeletal_weights import read_weights
from ..ffi.arguments import Floats
from ..ffi.body import Body, WeightedMesh
from ..ffi.library import ModelError
from ..scene.humanoids import skeleton_of
from ..scene.state import reveal, set_for_now
from ..transforms import transformed_points


@contextmanager
def at_rest(context: bpy.types.Context, objects: Sequence[bpy.types.Object]) -> Iterator[bpy.types.Depsgraph]:
    """Evaluates the objects, even hidden ones, with the armatures among them in their rest poses."""
    with ExitStack() as undo:
        undo.callback(context.view_layer.update)
        reveal(context, objects, undo)
        for item in objects:
            if item.type == "ARMATURE":
                set_for_now(undo, item.data, "pose_position", "REST")
        yield context.evaluated_depsgraph_get()


def world_positions(evaluated: bpy.types.Object) -> Floats:
    return transformed_points(evaluated.matrix_world, read_positions(evaluated.data).reshape(-1, 3))


def _add_mesh(body: Body, evaluated: bpy.types.Object, armature: bpy.types.Object) -> bool:
    """Returns False if some vertices have no weight."""
    item = evaluated.original
    numbers = {bone.name: number for number, bone in enumerate(armature.data.bones)}
    shown = EvaluatedObject(item, item, evaluated, evaluated.matrix_world, is_mesh=True)
    mesh = WeightedMesh(world_positions(evaluated), read_weights(shown, armature, numbers))
    try:
        body.add_mesh(mesh, read_array(evaluated.data.loop_triangles, "vertices", np.uint32, 3))
    except ModelError as error:
        raise ModelError(f"{item.name}: {error}") from error
    return len(np.unique(mesh.weights.vertices[mesh.weights.weights > 0])) == len(mesh.positions)


def body_of(
    depsgraph: bpy.types.Depsgraph,
    armature: bpy.types.Object,
    meshes: Sequence[bpy.types.Object],
    warnings: list[str] | None = None,
) -> Body:
    """Bones are numbered as in the armature's data."""
    try:
        body = Body.create(skeleton_of(armature))
    except ModelError as error:
        raise ModelError(f'armature "{armature.name}": {error}') from error
    with ExitStack() as on_failure:
        on_failure.enter_context(body)
        for item in meshes:
            if not _add_mesh(body, item.evaluated_get(depsgraph), armature) and warnings is not None:
                warnings.append(f"{item.name} has vertices with no weight, which now go with the nearest bone")
        on_failure.pop_all()
    return body
