"""Drawing the Game Preview: one mesh, which the library poses as the game would.

It is made from exported copies of the parts, so the character itself never changes. exporter/preview.py makes those.
"""

import math
from collections.abc import Iterator
from contextlib import ExitStack
from typing import NamedTuple

import bpy
import numpy as np
from mathutils import Euler, Matrix

from ..ffi.arguments import Floats, Integers
from ..ffi.clips import playback
from ..ffi.model import Model
from ..ffi.poser import LEGS, TORSO, Poser, torso_pitch
from ..progress import tasks
from ..stored.preview import PreviewFile, PreviewMotion, PreviewPart, StoredPreview
from ..transforms import as_matrix, as_transform
from .clips import played_frames

_SECONDS_HELD = 1  # A clip that does not loop holds its last frame for this long, and starts again.


class _Triangles(NamedTuple):
    """No corner is shared, because Blender cannot hold some of the triangles that real models have."""

    positions: Floats
    normals: Floats
    uvs: Floats
    slots: Integers


def _none() -> _Triangles:
    vectors = np.empty((0, 3), np.float32)
    return _Triangles(vectors, vectors, np.empty((0, 2), np.float32), np.empty(0, np.int32))


def is_open(scene: bpy.types.Scene) -> bool:
    item = scene.wolfmodel_preview.item
    return bool(item and item.users_collection)  # Our pointer keeps a deleted object alive, in no collection.


class _Clock:
    """Time goes on when playback comes round to its first frame, so a short timeline does not cut the clips short."""

    def __init__(self) -> None:
        self._laps = 0
        self._last_frame = 0.0

    def seconds(self, scene: bpy.types.Scene) -> float:
        frames = played_frames(scene)
        frame = scene.frame_current_final
        screen = bpy.context.screen
        if screen is None or screen.is_scrubbing or not screen.is_animation_playing:
            self._laps = 0
        elif frame < self._last_frame or len(frames) == 1:
            self._laps += 1
        self._last_frame = frame
        elapsed = self._laps * len(frames) + max(frame - frames.start, 0)
        return float(elapsed * scene.render.fps_base / scene.render.fps)


_clock = _Clock()


def _frames_at(motion: PreviewMotion, seconds: float) -> tuple[int, int, float]:
    """Returns two frames, and how far the clip has come from one to the other."""
    steps = round(seconds * motion.fps, 4)  # Rounding must not leave a whole frame just short of itself.
    if not motion.loop:
        steps %= motion.count + _SECONDS_HELD * motion.fps
    places = playback(motion.count, motion.loop, 1, 1, int(steps) + 2)
    earlier, later = (motion.first + int(place) for place in places[-2:])
    # Enemy Territory blends roughly, so a whole frame is not asked for as a blend.
    return earlier, later if steps % 1 else earlier, steps % 1


class _Drawing:
    """Poses the parts in order, each on its parent's tag."""

    def __init__(self, preview: StoredPreview, seconds: float, handles: ExitStack) -> None:
        self._preview = preview
        self._seconds = seconds
        self._handles = handles
        self._placed: list[tuple[Matrix, Floats]] = []  # Each part so far has its own place, and its tags.
        self._view_pitch = -math.degrees(preview.pitch)
        self._torso_pitch = torso_pitch(self._view_pitch) if preview.has_torso and not preview.fixed_torso else 0
        self._legs_yaw = preview.yaw if preview.fixed_legs else 0

    def _read(self, file: PreviewFile) -> Model:
        return self._handles.enter_context(Model.read(file.get("data", b""), "the Game Preview"))

    def _poser(self, part: PreviewPart, level: int) -> Poser:
        model = self._read(part.levels[level])
        skeletons = [self._read(file) for file in part.skeletons]
        if skeletons:
            model.set_skeleton(skeletons[0])
        poser = self._handles.enter_context(Poser(model, self._preview.engine))
        poser.set_frames(*_frames_at(part.legs, self._seconds), LEGS)
        poser.set_frames(*_frames_at(part.torso, self._seconds), TORSO, skeletons[-1] if skeletons else None)
        poser.set_torso_angles(self._torso_pitch, math.degrees(self._preview.yaw))
        poser.set_distance(self._preview.distance)
        return poser

    def _turn_on_tag(self, part: PreviewPart) -> Matrix:
        angles = (0.0, 0.0, 0.0)
        if part.role == "torso":
            angles = (0, math.radians(self._torso_pitch), self._preview.yaw - self._legs_yaw)
        elif part.role == "head" and self._preview.has_torso:
            angles = (0, math.radians(self._view_pitch - self._torso_pitch), 0)
        return Euler(angles).to_matrix().to_4x4()

    def _place(self, part: PreviewPart) -> Matrix:
        if part.parent < 0:
            return Matrix.Rotation(self._legs_yaw, 4, "Z")
        parent, tags = self._placed[part.parent]
        tag = as_matrix(tags[part.tag]) if part.tag >= 0 else Matrix.Identity(4)
        return parent @ tag @ self._turn_on_tag(part)

    def triangles(self, part: PreviewPart) -> Iterator[_Triangles]:
        poser = self._poser(part, 0)
        place = self._place(part)
        self._placed.append((place, poser.tags()))  # The game takes tags from the full model at any distance.
        if level := poser.level(len(part.levels)):
            poser = self._poser(part, level)
        transform = as_transform(place)
        positions, normals = (vectors @ transform[1:] for vectors in poser.vertices())
        first = 0
        for number, surface in enumerate(part.levels[level].surfaces):
            uvs = poser.model.uvs(number)
            uvs[:, 1] = 1 - uvs[:, 1]
            corners = poser.triangles(number)[:, ::-1].ravel()
            if surface.slot >= 0:
                slots = np.full(len(corners) // 3, surface.slot, np.int32)
                yield _Triangles(
                    positions[first + corners] + transform[0], normals[first + corners], uvs[corners], slots
                )
            first += len(uvs)


def _fill(mesh: bpy.types.Mesh, triangles: _Triangles) -> None:
    count = len(triangles.positions)
    if len(mesh.vertices) != count:
        mesh.clear_geometry()
        mesh.vertices.add(count)
        mesh.loops.add(count)
        mesh.polygons.add(count // 3)
        mesh.loops.foreach_set("vertex_index", np.arange(count, dtype=np.uint32))
        mesh.polygons.foreach_set("loop_start", np.arange(0, count, 3, dtype=np.uint32))
        mesh.update(calc_edges=True)
    if count:
        mesh.vertices.foreach_set("co", triangles.positions.ravel())
        mesh.polygons.foreach_set("material_index", triangles.slots)
        layer = mesh.uv_layers.active or mesh.uv_layers.new(name="UVMap", do_init=False)
        layer.uv.foreach_set("vector", triangles.uvs.ravel())
        mesh.update()
        mesh.normals_split_custom_set(triangles.normals.tolist())


def draw(scene: bpy.types.Scene) -> None:
    """Gives the preview the pose of the scene's current frame."""
    preview = scene.wolfmodel_preview
    if not is_open(scene) or preview.item.mode != "OBJECT":
        return
    with ExitStack() as handles:
        drawing = _Drawing(preview, _clock.seconds(scene), handles)
        surfaces = [_none(), *(surface for part in preview.parts for surface in drawing.triangles(part))]
    _fill(preview.item.data, _Triangles(*map(np.concatenate, zip(*surfaces, strict=True))))


def close(scene: bpy.types.Scene) -> None:
    preview = scene.wolfmodel_preview
    if preview.item:
        bpy.data.batch_remove([preview.item, preview.item.data])
    preview.parts.clear()
    preview.character = None


@bpy.app.handlers.persistent
def follow_frame(scene: bpy.types.Scene, depsgraph: bpy.types.Depsgraph | None = None) -> None:
    """An export that steps through frames does not wait for the preview, and a render must not have data changed."""
    if not tasks and not (depsgraph and depsgraph.mode == "RENDER"):
        draw(scene)


def register() -> None:
    bpy.app.handlers.frame_change_post.append(follow_frame)


def unregister() -> None:
    bpy.app.handlers.frame_change_post.remove(follow_frame)
