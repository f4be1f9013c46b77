"""Taking a run's frames from the keys, which is many times faster than making Blender evaluate each of them.

The result must be exactly that of stepping. So this is done only where keys alone move the part, and only after some
frames have been compared with the evaluated scene, number for number. On any doubt, the run is stepped.
"""

from collections.abc import Callable, Generator, Iterator, Sequence
from contextlib import ExitStack

import bpy
import numpy as np
from mathutils import Matrix

from ..ffi.arguments import Floats
from ..scene.keyed_matrices import KeyedMatrices, products
from ..scene.keyed_values import DoubtError, require
from ..scene.sampling import Player, Run
from ..transforms import as_transforms
from .keyed_meshes import KeyedMesh
from .space import Space

SHORTEST_RUN = 12  # With fewer frames, stepping costs no more than reading the keys and checking them.
_LONGEST_RUN = 1 << 15  # Only a still scene may be longer, and all of a run is in memory at once.
_ADDON_NAME = __package__.rpartition(".")[0]


class KeyedRun:
    """Some frames, as the keys give them. All that is asked of it is checked afterwards."""

    def __init__(self, frames: range, space: Space, undo: ExitStack) -> None:
        self.frames = frames
        self.matrices = KeyedMatrices(frames)
        self._space = space
        self._undo = undo
        self._meshes: list[KeyedMesh] = []

    def mesh(self, item: bpy.types.Object) -> KeyedMesh:
        self._meshes.append(KeyedMesh(item, self.frames, self._undo))
        return self._meshes[-1]

    def to_model(self, item: bpy.types.Object) -> list[Matrix]:
        carrier = self._space.measured_against(item)
        carriers = self.matrices.in_world(*carrier) if carrier else [None]
        return [self._space.to_model_given(item, matrix) for matrix in carriers]

    def each_frame(self, matrices: list[Matrix]) -> Floats:
        """Returns a transform for each frame, even if there is a single matrix."""
        return np.repeat(as_transforms(matrices), len(self.frames) // len(matrices), axis=0)

    def in_model(self, placed: Sequence[tuple[bpy.types.Object, str]]) -> Floats:
        """Takes objects, each with the name of a bone or "". Returns an array of shape (frames, objects, 4, 3)."""
        transforms = np.empty((len(self.frames), len(placed), 4, 3), np.float32)
        for index, (item, bone) in enumerate(placed):
            transforms[:, index] = self.each_frame(products(self.to_model(item), self.matrices.in_world(item, bone)))
        return transforms

    def check(self, context: bpy.types.Context) -> None:
        """This ends on the last frame, so the next run finds the scene as stepping would have left it."""
        last = len(self.frames) - 1
        for place in sorted({last // 3, 2 * last // 3, last}):
            context.scene.frame_set(self.frames[place])
            depsgraph = context.evaluated_depsgraph_get()
            self.matrices.check(depsgraph, place)
            for mesh in self._meshes:
                mesh.check(depsgraph, place)


# A reader asks the run for all that it needs at once, and returns an iterator that hands the frames to the library.
KeyReader = Callable[[KeyedRun], Iterator[None]]


def _require_plain_scene(scene: bpy.types.Scene) -> None:
    """The add-on's own handlers move nothing that is exported."""
    handlers = [*bpy.app.handlers.frame_change_pre, *bpy.app.handlers.frame_change_post]
    modules = (str(getattr(handler, "__module__", "")) for handler in handlers)
    require(all(name.startswith(f"{_ADDON_NAME}.") for name in modules), scene, "no script must follow the frame")
    require(scene.render.frame_map_old == scene.render.frame_map_new, scene, "time must not be stretched")


def _from_keys(context: bpy.types.Context, run: KeyedRun, read: KeyReader) -> Iterator[None] | None:
    """Returns None if there is a doubt. Nothing has been handed to the library then."""
    try:
        _require_plain_scene(context.scene)
        hand_over = read(run)
        run.check(context)
    except DoubtError:
        return None
    return hand_over


def go_through(
    context: bpy.types.Context, player: Player, runs: Sequence[Run], space: Space, read: KeyReader
) -> Generator[int | None, None, None]:
    """Yields the number of each frame that was set and is to be sampled, or None for one that came from the keys.

    The first frame of each run is always set.
    """
    for frames in player.play(runs):
        yield from player.set_frames(frames[:1])
        with ExitStack() as undo:
            run = KeyedRun(frames[1:], space, undo)
            hand_over = _from_keys(context, run, read) if SHORTEST_RUN <= len(frames) <= _LONGEST_RUN else None
            yield from hand_over or player.set_frames(run.frames)
