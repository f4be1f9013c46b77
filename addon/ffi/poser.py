"""A model as the game draws it while it runs: between frames, in two halves, and at a distance."""

import numpy as np

from .arguments import Floats, Indices
from .library import Handle, call, create
from .model import Model

LEGS, TORSO, WHOLE = 1, 2, 3
FIELD_OF_VIEW = 73.74  # From top to bottom, in degrees. It is what the games' default of 90 gives on a 4:3 screen.


def torso_pitch(view_pitch: float) -> float:
    """Gives the part of the view's pitch that a player's torso takes. The head takes the rest."""
    return float(call("wm_torso_pitch", view_pitch))


def field_of_view(engine: str, aspect: float) -> float:
    """Gives the degrees from side to side that the player sees on a screen of this shape."""
    return float(call("wm_field_of_view", call("wm_engine_named", engine), aspect))


def near_plane(engine: str) -> float:
    return float(call("wm_near_plane", call("wm_engine_named", engine)))


def mouth_frame_name(frame: int) -> str:
    return str(call("wm_mouth_frame_name", frame))


def transform_keys(transforms: Floats) -> Floats:
    """Returns a row for each transform: a location, a quaternion w, x, y, z, and a scale."""
    keys = np.empty((len(transforms), 10), np.float32)
    call("wm_transform_keys", len(transforms), transforms, keys, keys.size)
    return keys


class Poser(Handle):
    """The model, and any MDX that frames are taken from, must stay open for as long as this does."""

    free_function = "wm_poser_free"

    def __init__(self, model: Model, engine: str = "") -> None:
        super().__init__(create("wm_poser_create", model, call("wm_engine_named", engine)))
        self.model = model

    def set_frames(self, start: int, end: int, fraction: float, halves: int = WHOLE, mdx: Model | None = None) -> None:
        call("wm_poser_set_mdx_frames", self, halves, mdx, start, mdx, end, fraction)

    def set_torso_angles(self, pitch: float, yaw: float, roll: float = 0) -> None:
        """The angles are in degrees. A positive pitch looks down, and a positive yaw looks left."""
        call("wm_poser_set_torso_angles", self, pitch, yaw, roll)

    def set_distance(self, distance: float, field_of_view: float = FIELD_OF_VIEW) -> None:
        call("wm_poser_set_distance", self, distance, field_of_view)

    def vertices(self) -> tuple[Floats, Floats]:
        """Returns positions and normals, each of shape (vertices, 3), with the surfaces joined in order."""
        positions, normals = np.empty((2, self.model.vertex_count, 3), np.float32)
        call("wm_poser_vertices", self, positions, normals, positions.size)
        return positions, normals

    def _transforms(self, getter: str, counter: str) -> Floats:
        transforms = np.empty((call(counter, self.model), 4, 3), np.float32)
        call(getter, self, transforms, transforms.size)
        return transforms

    def tags(self) -> Floats:
        return self._transforms("wm_poser_tags", "wm_model_tag_count")

    def bones(self) -> Floats:
        return self._transforms("wm_poser_bones", "wm_model_bone_count")

    def vertex_count(self, surface: int) -> int:
        """The triangles use only the first so many of the surface's vertices."""
        return int(call("wm_poser_vertex_count", self, surface))

    def triangles(self, surface: int) -> Indices:
        indices = np.empty((call("wm_surface_triangle_count", self.model, surface), 3), np.uint32)
        count = np.zeros(1, np.uint32)
        call("wm_poser_triangles", self, surface, indices, indices.size, count)
        return indices[: count[0]]

    def level(self, level_count: int) -> int:
        """Returns which file of an MD3 or MDC is drawn. The model itself is level 0, and counts as one."""
        return int(call("wm_poser_level", self, level_count))
