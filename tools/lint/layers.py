"""Checks that includes and imports point one way: layers.py [REPOSITORY]

A folder may use itself and the layers below it. Folders that share a layer may not use each other.
"""

import ast
import re
import sys
from collections.abc import Iterator, Sequence
from pathlib import Path

Layers = Sequence[Sequence[str]]

C_LAYERS: Layers = (
    ("report",),
    ("game/trial",),
    ("game/clip_plan", "game/mod", "game/weapon"),
    ("game/characters",),
    ("game/text",),
    ("game/files",),
    ("editor",),
    ("editor/export",),
    ("editor/import",),
    ("geometry",),
    ("formats",),
    ("model",),
    ("base",),
)
ADDON_LAYERS: Layers = (
    ("__init__",),
    ("ui",),
    ("creator",),
    ("exporter", "importer"),
    ("scene",),
    ("stored",),
    ("compat", "progress", "transforms"),
    ("ffi",),
)
_BLENDER_MODULES = {"bpy", "bpy_extras", "bmesh", "mathutils"}
_INTERFACE_CLASSES = re.compile(r"bpy\.types\.(Operator|Panel|Menu|UIList|FileHandler|AddonPreferences)")
_INCLUDE = re.compile(r'\s*#\s*include\s*"([^"]+)"')


def _place(path: str, layers: Layers) -> tuple[int, str] | None:
    """Returns the depth and the name of the innermost listed folder that holds the path."""
    folders = [(depth, name) for depth, layer in enumerate(layers) for name in layer]
    holding = [(depth, name) for depth, name in folders if f"{path}/".startswith(f"{name}/")]
    return max(holding, key=lambda folder: len(folder[1]), default=None)


def _direction_fault(user: str, used: str, layers: Layers) -> str:
    """Returns "" if the one may use the other."""
    upper, lower = _place(user, layers), _place(used, layers)
    if upper is None or lower is None:
        return f"{used if upper else user} is in no layer; add its folder to tools/lint/layers.py"
    if upper == lower or upper[0] < lower[0]:
        return ""
    return f"{upper[1]} may not use {lower[1]}; move what both need to a lower layer"


def _includes(file: Path) -> Iterator[tuple[int, str]]:
    for number, line in enumerate(file.read_text().splitlines(), 1):
        if (found := _INCLUDE.match(line)) and found[1] != "wolfmodel.h":
            yield number, found[1]


def c_faults(native: Path) -> Iterator[str]:
    for file in sorted((native / "src").rglob("*.[ch]")):
        for line, header in _includes(file):
            if fault := _direction_fault(file.relative_to(native / "src").as_posix(), header, C_LAYERS):
                yield f"{file}:{line}: {fault}"
    for file in sorted((native / "cli").glob("*.[ch]")):
        for line, header in _includes(file):
            if "/" in header:
                yield f"{file}:{line}: the command may use the library only through wolfmodel.h"


def _is_interface(definition: ast.ClassDef) -> bool:
    return any(_INTERFACE_CLASSES.fullmatch(ast.unparse(base)) for base in definition.bases)


def _node_faults(module: Path, node: ast.AST) -> Iterator[str]:
    """`module` is relative to the add-on, and has no extension."""
    package = module.parts[0]
    if isinstance(node, ast.ImportFrom) and node.level:
        start = module.parts[: -node.level]
        names = [node.module] if node.module else [alias.name for alias in node.names]
        for name in names:
            yield _direction_fault(module.as_posix(), "/".join((*start, *name.split("."))), ADDON_LAYERS)
    elif isinstance(node, ast.Import | ast.ImportFrom):
        names = [node.module or ""] if isinstance(node, ast.ImportFrom) else [alias.name for alias in node.names]
        for name in (name.partition(".")[0] for name in names):
            if package == "ffi" and name in _BLENDER_MODULES:
                yield f"ffi must work without Blender, so it may not import {name}"
            if package != "ffi" and name == "ctypes":
                yield "only ffi may import ctypes"
    elif isinstance(node, ast.ClassDef) and package != "ui" and _is_interface(node):
        yield f"{node.name} is part of the interface; move it to ui"


def addon_faults(addon: Path) -> Iterator[str]:
    for file in sorted(addon.rglob("*.py")):
        for node in ast.walk(ast.parse(file.read_text())):
            for fault in filter(None, _node_faults(file.relative_to(addon).with_suffix(""), node)):
                yield f"{file}:{getattr(node, 'lineno', 0)}: {fault}"


def main(repository: str = ".") -> int:
    faults = [*c_faults(Path(repository, "native")), *addon_faults(Path(repository, "addon"))]
    for fault in faults:
        print(fault)
    return 1 if faults else 0


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
