"""The steps of a glTF export, in order."""

import tempfile
from collections.abc import Mapping, Sequence
from contextlib import ExitStack
from dataclasses import replace
from itertools import count
from pathlib import Path

import bpy

from ...ffi.library import ModelError
from ...scene.state import leave_edit_mode
from ...scene.unkeyed import UnkeyedValues
from ...stored.game import StoredClip
from .animations import add_animations
from .document import Document
from .nodes import Node
from .stage import require_exporter, write_nodes
from .tree import Tree

METRES_A_UNIT = 0.0254  # A game unit is an inch.
_SCRATCH_KINDS = ("scenes", "objects", "meshes", "armatures")


def _scratch_data() -> set[bpy.types.ID]:
    return {item for kind in _SCRATCH_KINDS for item in getattr(bpy.data, kind)}


def _unique(name: str, taken: set[str]) -> str:
    candidates = (f"{name}_{number}" if number > 1 else name for number in count(1))
    unique = next(candidate for candidate in candidates if candidate not in taken)
    taken.add(unique)
    return unique


def _find_nodes(document: Document, names: Mapping[Node, str]) -> dict[Node, int]:
    """Two skeletons may have bones of one name, so a bone is looked for below its parent."""
    in_file = document.json["nodes"]
    by_name = {node["name"]: number for number, node in enumerate(in_file)}
    numbers: dict[Node, int] = {}
    for node, name in names.items():
        if node.bone_length and node.parent:
            children = in_file[numbers[node.parent]]["children"]
            numbers[node] = next(child for child in children if in_file[child]["name"] == name)
        else:
            numbers[node] = by_name[name]
    return numbers


def _give_names(document: Document, numbers: Mapping[Node, int]) -> None:
    """Many engines find a node by its name, so no two share one. Tags choose first, and then bones."""
    taken: set[str] = set()
    for node in sorted(numbers, key=lambda node: (not node.is_tag, not node.bone_length)):
        in_file = document.json["nodes"][numbers[node]]
        in_file["name"] = _unique(node.name, taken)
        if "mesh" in in_file:
            document.json["meshes"][in_file["mesh"]]["name"] = in_file["name"]
    for skin in document.json.get("skins", ()):
        del skin["name"]  # It is that of a scratch object.
    document.json["scenes"][0]["name"] = next(iter(numbers)).name


def _save(data: bytes, file: Path) -> None:
    """The file is replaced whole, or not at all."""
    try:
        with tempfile.TemporaryDirectory(dir=file.parent) as folder:
            written = Path(folder, file.name)
            written.write_bytes(data)
            written.replace(file)
    except OSError as error:
        raise ModelError(f"{file} cannot be written: {error.strerror}") from error


async def export_gltf(
    context: bpy.types.Context, character: bpy.types.Collection, clips: Sequence[StoredClip], file: Path, metres: float
) -> Tree:
    """Writes a .glb, or a .gltf that holds all its data. `metres` is the size of a game unit."""
    if file.suffix.lower() not in {".glb", ".gltf"}:
        raise ModelError(f"{file.name} is not named as a glTF file; end it in .glb or .gltf")
    if not file.parent.is_dir():
        raise ModelError(f"there is no folder {file.parent}; make it, or choose another")
    require_exporter()
    with ExitStack() as undo:
        leave_edit_mode(context, undo)
        undo.callback(context.view_layer.update)
        undo.callback(UnkeyedValues().restore)  # Coming back from the scratch scene plays the actions again.
        undo.callback(context.view_layer.update)
        before = _scratch_data()
        undo.callback(lambda: bpy.data.batch_remove(_scratch_data() - before))
        tree = Tree(context, character, clips, metres)
        await tree.sample()
        written = Path(undo.enter_context(tempfile.TemporaryDirectory()), "nodes.glb")
        names = write_nodes(context, tree.nodes, written)
        document = Document(written.read_bytes())
    numbers = _find_nodes(document, names)
    _give_names(document, numbers)
    taken: set[str] = set()
    add_animations(document, [replace(clip, name=_unique(clip.name, taken)) for clip in tree.clips], numbers)
    _save(document.as_glb() if file.suffix.lower() == ".glb" else document.as_text(), file)
    return tree
