"""Building the nodes in a scratch scene, and having Blender's exporter write that."""

from collections.abc import Sequence
from contextlib import ExitStack
from pathlib import Path

import bpy
from mathutils import Matrix

from ...compat import untie_context
from ...ffi.library import ModelError
from .nodes import Node

_SETTINGS = {
    "export_format": "GLB",
    "use_active_scene": True,
    "export_yup": False,  # The nodes are in glTF's space already.
    "export_animations": False,
    "export_all_influences": True,  # The games allow a vertex more than four bones.
    "export_try_sparse_sk": False,  # Not every loader reads sparse morph targets.
    "export_vertex_color": "NONE",  # The games have no vertex colours on models, and an engine would tint with them.
}


def require_exporter() -> None:
    if "io_scene_gltf2" not in bpy.context.preferences.addons:
        raise ModelError(
            'Blender\'s own glTF exporter is switched off; tick "glTF 2.0 format" in Preferences > Add-ons'
        )


class _Stage:
    def __init__(self, scene: bpy.types.Scene) -> None:
        self._scene = scene
        self.objects: dict[Node, bpy.types.Object] = {}  # A bone has its armature.

    def _add_bones(self, skeleton: Node) -> None:
        armature = self.objects[skeleton]
        bpy.context.view_layer.objects.active = armature
        bpy.ops.object.mode_set(mode="EDIT")
        rests: dict[Node | None, Matrix] = {skeleton: Matrix.Identity(4)}
        for node in skeleton.bones:
            rests[node] = rests[node.parent] @ Matrix(node.rest)
            bone = armature.data.edit_bones.new(node.name)
            bone.tail.y = node.bone_length
            bone.matrix = rests[node]
            if node.parent and node.parent != skeleton:
                bone.parent = armature.data.edit_bones[node.parent.name]
            self.objects[node] = armature
        bpy.ops.object.mode_set(mode="OBJECT")

    def _add_shapes(self, node: Node) -> None:
        item = self.objects[node]
        item.shape_key_clear()
        for name, positions in zip(node.shapes.names, node.shapes.positions, strict=True) if node.shapes else ():
            key = item.shape_key_add(name=name, from_mix=False)
            key.points.foreach_set("co", positions.ravel())
            key.value = 0

    def _hang(self, node: Node, parent: Node) -> None:
        item = self.objects[node]
        item.parent = self.objects[parent]
        if parent.bone_length:
            item.parent_type = "BONE"
            item.parent_bone = parent.name
            item.matrix_parent_inverse = Matrix.Translation((0, -parent.bone_length, 0))  # It hangs from the tail.
        if node.is_skinned:
            item.modifiers.new("Armature", "ARMATURE").object = item.parent

    def add(self, node: Node) -> None:
        name = f"wolfmodel node {len(self.objects)}"
        item = self.objects[node] = bpy.data.objects.new(
            name, bpy.data.armatures.new(name) if node.bones else node.mesh
        )
        self._scene.collection.objects.link(item)
        item.rotation_mode = "QUATERNION"
        item.matrix_basis = Matrix(node.rest)
        if node.parent:
            self._hang(node, node.parent)
        if node.bones:
            self._add_bones(node)
        if node.mesh:
            self._add_shapes(node)


def _enter(context: bpy.types.Context, scene: bpy.types.Scene, undo: ExitStack) -> None:
    """The exporter works on the window's scene."""
    untie_context()
    window = context.window or context.window_manager.windows[0]
    undo.callback(setattr, window, "view_layer", window.view_layer)
    undo.callback(setattr, window, "scene", window.scene)
    window.scene = scene
    undo.enter_context(context.temp_override(window=window, scene=scene, view_layer=scene.view_layers[0]))


def write_nodes(context: bpy.types.Context, nodes: Sequence[Node], file: Path) -> dict[Node, str]:
    """Returns the name that each node has in the file. The data that this makes is the caller's to remove."""
    scene = bpy.data.scenes.new("wolfmodel glTF")
    stage = _Stage(scene)
    with ExitStack() as undo:
        _enter(context, scene, undo)
        for node in nodes:
            if not node.bone_length:
                stage.add(node)
        try:
            bpy.ops.export_scene.gltf(filepath=str(file), **_SETTINGS)
        except RuntimeError as error:
            raise ModelError(f"Blender's glTF exporter failed: {str(error).strip().splitlines()[-1]}") from error
    return {node: node.name if node.bone_length else stage.objects[node].name for node in nodes}
