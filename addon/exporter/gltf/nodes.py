"""The tree of nodes that a glTF file will hold. All of it is in glTF's space: metres, with Y up."""

from dataclasses import dataclass, field

import bpy
import numpy as np
from numpy.typing import NDArray

from ...ffi.arguments import Floats, Integers

Matrices = NDArray[np.float64]  # The shape is (..., 4, 4).


@dataclass(frozen=True)
class Clip:
    name: str
    fps: float
    frame_count: int
    loop: int = 0
    move_speed: float = 0  # This is in metres a second.


@dataclass
class Shapes:
    """The shapes that a mesh takes. The first is the mesh itself, and the others become its morph targets."""

    positions: list[Floats]
    names: list[str]
    shown: Integers  # This has a shape's number for each sample.


@dataclass(eq=False)
class Node:
    """Matrices are relative to the parent. A part is sampled once, and its clips name the samples that they show."""

    name: str
    parent: "Node | None"
    rest: Matrices = field(default_factory=lambda: np.identity(4))
    samples: Matrices | None = None
    clips: dict[int, Integers] = field(default_factory=dict)  # A clip's number gives a sample for each of its keys.
    hidden_in: frozenset[int] = frozenset()
    part: bpy.types.Collection = None
    is_tag: bool = False
    mesh: bpy.types.Mesh | None = None
    shapes: Shapes | None = None
    is_skinned: bool = False  # Its parent is then a skeleton.
    bones: list["Node"] = field(default_factory=list)  # Only a skeleton has these. Parents come first.
    bone_length: float = 0  # Only a bone has one.
