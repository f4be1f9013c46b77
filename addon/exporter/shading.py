"""Deciding, for a mod, how the game is to draw each material of each mesh."""

from collections.abc import Iterable
from contextlib import ExitStack
from dataclasses import dataclass, replace
from functools import cached_property

import bpy
import numpy as np

from ..ffi.arguments import Floats
from ..ffi.editing import Topology
from ..scene.appearance import NEW_GREY, Appearance, Layer, appearance_of
from ..scene.material_reading import Placement, Texture, only_image, read_material
from ..scene.materials import chosen_shader, keeps_imported_look, shader_shown, slot_materials, slot_shaders, wears_skin
from ..scene.sockets import constant_of, input_of
from .baking import bake_mesh, bake_square, is_in_unit_square
from .baking_nodes import dependencies_of
from .closed_meshes import is_closed
from .job import ExportJob
from .meshes import read_array, read_positions, read_topology
from .mod_materials import baked_material, needs_baking, plain_material
from .objects import EvaluatedObject
from .pixels import can_read
from .textures import ModMaterial, Textures

_BAKED_SIDE = 512
_LARGEST_BAKED_SIDE = 2048
_BAKE_BY_HAND = "bake or paint the result into one image, and link that straight to Base Color"


@dataclass(frozen=True)
class Shading:
    """What takes the place of a mesh's own shader names and UVs."""

    shaders: list[str]
    corner_uvs: Floats

    def applied_to(self, topology: Topology) -> Topology:
        return replace(topology, shaders=self.shaders, corner_uvs=self.corner_uvs)


class _Mesh:
    """A copy of an evaluated mesh. Blender may free the evaluated one as soon as anything is baked."""

    def __init__(self, shown: EvaluatedObject, undo: ExitStack) -> None:
        self.original = shown.original
        self.is_instance = shown.owner != shown.original
        self.matrix = shown.matrix.copy()
        self.materials = slot_materials(shown.evaluated) or [None]
        self.topology = read_topology(shown.evaluated, with_marks=False)
        self.data = bpy.data.meshes.new_from_object(shown.evaluated)
        undo.callback(bpy.data.meshes.remove, self.data)
        if shown.original.type == "MESH" and not self.is_instance:  # Generated coordinates ignore modifiers.
            self.data.use_auto_texspace = False
            self.data.texspace_location = shown.original.data.texspace_location
            self.data.texspace_size = shown.original.data.texspace_size
        self.render_maps = {"", *(layer.name for layer in self.data.uv_layers if layer.active_render)}
        own_uvs = self.topology.corner_uvs
        self.uvs = np.zeros((len(self.data.loops), 2), np.float32) if own_uvs is None else own_uvs.reshape(-1, 2).copy()
        slots = read_array(self.data.polygons, "material_index", np.int32).clip(0, len(self.materials) - 1)
        self.corner_slots = np.repeat(slots, read_array(self.data.polygons, "loop_total", np.int32))

    @cached_property
    def is_closed(self) -> bool:
        return is_closed(read_positions(self.data), self.topology.corner_vertices[self.topology.triangle_corners])

    def uses_render_map(self, names: Iterable[str]) -> bool:
        """Blender uses the render map in place of one that the mesh lacks."""
        return all(name in self.render_maps or name not in self.data.uv_layers for name in names)

    def stays_in_one_square(self, slot: int) -> bool:
        return is_in_unit_square(self.uvs[self.corner_slots == slot])


def _is_missing(image: bpy.types.Image) -> bool:
    return not image.size[0]


def _refracts(node: bpy.types.Node) -> bool:
    if node.type == "BSDF_PRINCIPLED":
        is_glass = constant_of(input_of(node, (), "Transmission Weight")) != 0
        is_glass &= constant_of(input_of(node, (), "Alpha")) == 1
    else:
        is_glass = node.type in {"BSDF_GLASS", "BSDF_REFRACTION"}
    return is_glass and node.outputs[0].is_linked


def _baked_size(images: list[bpy.types.Image], is_exact: bool) -> tuple[int, int]:
    """`is_exact` says that each pixel of the result comes from one pixel of the images."""
    sides = np.max([image.size for image in images], axis=0) if images else np.array([8, 8])
    if not is_exact:
        sides = np.maximum(sides, _BAKED_SIDE)
    width, height = sides.clip(8, _LARGEST_BAKED_SIDE).tolist()
    return width, height


class _Shader:
    """Shades the meshes of one model. Work that does not depend on the mesh is done once for each material."""

    def __init__(self, job: ExportJob, textures: Textures) -> None:
        self._job = job
        self._textures = textures
        self._plain: dict[tuple[bpy.types.Material | None, Appearance], ModMaterial] = {}
        self._baked: dict[object, tuple[ModMaterial, Floats | None]] = {}

    def _plain_material(self, material: bpy.types.Material | None, appearance: Appearance) -> ModMaterial:
        if (material, appearance) not in self._plain:
            self._plain[material, appearance] = plain_material(material, appearance, self._textures.engine)
        return self._plain[material, appearance]

    def _unbaked(self, mesh: _Mesh, slot: int) -> ModMaterial | None:
        """Returns None if the game cannot draw the material's own images as the viewport does."""
        material = mesh.materials[slot]
        appearance = appearance_of(material)
        if appearance is None or needs_baking(appearance):
            return None
        for texture in appearance.textures:
            is_like_game = texture.extension in {"REPEAT", "EXTEND"} or mesh.stays_in_one_square(slot)
            if not (is_like_game and mesh.uses_render_map([texture.uv_map]) and can_read(texture.image)):
                return None
        if any(_is_missing(texture.image) for texture in appearance.textures):
            return None
        return self._plain_material(material, appearance)

    def _bake(self, mesh: _Mesh, slot: int, material: bpy.types.Material) -> ModMaterial:
        needs = dependencies_of(material)
        if missing := next(filter(_is_missing, needs.images), None):
            remedy = "use File > External Data > Find Missing Files"
            return self._nearest(material, f"its image {missing.name} has no file", remedy)
        if needs.changing:
            self._job.warn(
                f'{material.name} changes with the view, the light or time through the node "{needs.changing[0]}", but '
                "the game gets one fixed image; mute that node to see what it gets"
            )
        is_of_uvs = not needs.needs_mesh and mesh.uses_render_map(needs.uv_maps)
        is_square = is_of_uvs and (needs.repeats or mesh.stays_in_one_square(slot))
        shape = (mesh.original, slot, read_positions(mesh.data).tobytes(), mesh.uvs.tobytes())
        key = (material, None if is_square else shape)
        if key not in self._baked:
            if is_square:
                baked = bake_square(material, _baked_size(needs.images, needs.repeats))
            else:
                baked = bake_mesh(mesh.data, mesh.matrix, slot, material, max(_baked_size(needs.images, False)))
            made = baked_material(material, baked.lit, baked.glow, baked.clear, self._textures.engine)
            self._baked[key] = made, baked.corner_uvs
        made, uvs = self._baked[key]
        if uvs is not None:
            is_baked = mesh.corner_slots == slot
            mesh.uvs[is_baked] = uvs.reshape(-1, 2)[is_baked]
        return made

    def _nearest(self, material: bpy.types.Material, reason: str, remedy: str) -> ModMaterial:
        """Returns the material's main image, or else grey, for when it cannot be baked."""
        image = read_material(material).image
        if image and not _is_missing(image):
            layer, shown = Layer(Texture(image, Placement.UV, "", "REPEAT")), f"{image.name} plain"
        else:
            layer, shown = Layer(None, NEW_GREY), "it grey"
        self._job.warn(f"{material.name} could not be exported, as {reason}, so the game draws {shown}; {remedy}")
        return self._plain_material(material, Appearance(layer))

    def _warn_of_losses(self, mesh: _Mesh, material: bpy.types.Material) -> None:
        reading = read_material(material)
        if reading.colour and (image := only_image(material)):
            self._job.warn(
                f"{material.name} has the image {image.name}, but it is linked to nothing; link it to Base Color"
            )
        if reading.image and mesh.topology.corner_uvs is None and reading.layers[0][0].placement == Placement.UV:
            self._job.warn(
                f"{mesh.original.name} has no UV map, so the game will draw {reading.image.name} in one colour"
            )
        tree = material.node_tree
        if tree and any(map(_refracts, tree.nodes)):
            self._job.warn(
                f"{material.name} is glass that bends light, but the game draws it solid; lower its Alpha instead"
            )
        if tree and tree.animation_data and (tree.animation_data.action or tree.animation_data.drivers):
            self._job.warn(f"{material.name} is animated, but the game gets its first frame; write a shader script")

    def _stand_in(self, mesh: _Mesh, slot: int) -> str:
        """Returns "" if the game's own shader draws the material."""
        material = mesh.materials[slot]
        made = self._unbaked(mesh, slot)
        if material and (chosen_shader(material) or keeps_imported_look(material)):
            shader = shader_shown(material)
            has_image = made and read_material(material).image
            if not (made and has_image) or (shader and self._textures.keep_name(shader, made)):
                return ""
        if material:
            self._warn_of_losses(mesh, material)
        try:
            made = made or self._bake(mesh, slot, material)
        except RuntimeError as error:
            made = self._nearest(material, str(error).removeprefix("Error: ").strip(), _BAKE_BY_HAND)
        look = made.look
        if look.sides == "both" and (look.blend, look.alpha_test) == ("opaque", "none") and mesh.is_closed:
            made = replace(made, look=replace(look, sides="outside"))
        return self._textures.stand_in(made)

    def shade(self, mesh: _Mesh) -> Shading:
        used = set(np.unique(mesh.corner_slots).tolist())
        stand_ins = [self._stand_in(mesh, slot) if slot in used else "" for slot in range(len(mesh.materials))]
        if not mesh.is_instance:
            self._textures.worn |= {(mesh.original.name_full, slot): name for slot, name in enumerate(stand_ins)}
        has_skin = self._job.writes_skin and wears_skin(self._job.model)
        shaders = slot_shaders(mesh.original, mesh.materials, stand_ins, lacks_skin=not has_skin)
        return Shading(shaders, mesh.uvs.ravel())


def shade_meshes(job: ExportJob, objects: Iterable[EvaluatedObject]) -> list[Shading]:
    """Adds the materials to the job's textures, and returns each mesh's shading. A job without any gets none."""
    if job.textures is None:
        return []
    shader = _Shader(job, job.textures)
    with ExitStack() as undo:
        meshes = [_Mesh(shown, undo) for shown in objects if shown.is_mesh]
        return [shader.shade(mesh) for mesh in meshes]
