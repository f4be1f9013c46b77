"""The talking head, about the body's tag_head."""

from dataclasses import replace

import numpy as np

from .maths import FLIP_Y, Floats, ramp, rotation, vector
from .mesh import Loft, Mesh, Panel, join, smooth_normals
from .paint import LEATHER, SKIN, Brush, band, blank, box, oval
from .vertex_formats import Frame, Tag

HAIR = (84, 58, 38)
MOUTH_Z, EYE_Z = 1.55, 4.45
JAW_OPENINGS = [0, 0.5, 1, 0.6, 0.1, 0.7, 0.9, 0.3, 0.05, 0.4, 0.8, 1, 0.5, 0.7, 0.3, 0.1]  # one a frame

SIZE = 128
# fmt: off
SKULL = Loft(Panel(0, 0, 128, 112, SIZE), 14, [
    (-0.2, 0, -3.2, 2.2, 2.2), (0, 0, -0.6, 2.25, 2.2, 14), (0.9, 0, 0.2, 3.45, 2.65, 13),
    (0.75, 0, 1.05, 3.7, 3.0, 6), (0.65, 0, MOUTH_Z - 0.08, 3.8, 3.1), (0.65, 0, MOUTH_Z + 0.08, 3.85, 3.12),
    (0.45, 0, 3.3, 4.0, 3.4), (0.25, 0, EYE_Z, 3.95, 3.4), (0.3, 0, 5.5, 4.15, 3.45), (0.2, 0, 7.3, 3.6, 3.1),
    (0.1, 0, 8.5, 2.2, 1.9), (0, 0, 8.9),
], boxiness=2.3, front_detail=0.45)
NOSE = Loft(Panel(0, 112, 32, 16, SIZE), 6, [
    (4.3, 0, 2.4), (4.4, 0, 2.75, 0.95, 0.82, -10), (4.3, 0, 3.4, 0.85, 0.58), (4.0, 0, 4.9, 0.4, 0.35),
])
EAR = Loft(Panel(32, 112, 32, 16, SIZE), 6, [
    (0.3, 3.2, 2.6), (0.1, 3.4, 3.1, 0.55, 0.35), (-0.15, 3.6, 4.4, 0.8, 0.42), (-0.1, 3.5, 5.05),
])
BROW = Loft(Panel(64, 112, 16, 16, SIZE), 4, [
    (4.38, 0.45, 5.1), (4.35, 0.75, 5.16, 0.16, 0.2, 0, -90), (4.05, 1.8, 5.3, 0.16, 0.19, 0, -90), (3.5, 2.55, 5.1),
])
# fmt: on


def speak(face: Mesh, opening: float) -> Mesh:
    x, y, z = face.positions.T
    under_lips = np.maximum(ramp(z, MOUTH_Z, MOUTH_Z - 0.05) * ramp(np.abs(y), 2, 0.6), ramp(z, MOUTH_Z - 0.3, 0))
    jaw = under_lips * ramp(x, 1, 3.5) * opening
    positions = face.positions + jaw[:, None] * vector(-0.15, 0, -0.6)
    return replace(face, positions=positions, normals=smooth_normals(positions, face.triangles))


def frames() -> list[Frame]:
    ear, brow = EAR.mesh(), BROW.mesh()
    face = join(SKULL.mesh(), NOSE.mesh(), ear, ear.moved(turn=FLIP_Y))
    brows = join(brow, brow.moved(turn=FLIP_Y))
    result = []
    for opening, phase in zip(JAW_OPENINGS, np.linspace(0, 2 * np.pi, len(JAW_OPENINGS), endpoint=False), strict=True):
        nod = rotation(3 * np.sin(2 * phase), 5 * np.sin(phase))
        surfaces = {"h_head": speak(face, opening), "h_brows": brows.moved(vector(0.03, 0, 0.25) * opening)}
        # The game hangs hats on tag_mouth, which lies at the head's origin whatever its name says.
        tags = [Tag("tag_mouth", np.zeros(3), nod)]
        result.append(Frame({name: mesh.moved(turn=nod) for name, mesh in surfaces.items()}, tags))
    return result


def texture(hooded: bool) -> Floats:
    image = blank(SIZE)
    brush = Brush(image, SKULL, SKIN)
    x, z = brush.x, brush.z
    front = np.abs(brush.y) + 10 * ramp(x, 2, 0)
    brush.fill(
        np.maximum(z - 2.45 + 0.5 * np.sin(np.minimum(front, 3)), 0.8 - x), (150, 124, 108), 0.2 * ramp(x, 0.8, 2.2)
    )
    brush.fill(oval(front - 2.1, z - 3.1, 0.85, 0.55), (222, 128, 104), 0.12)

    across, up = front - 1.42, z - EYE_Z
    eye = oval(across, up, 0.66, 0.31)
    brush.shade(oval(across, up - 0.15, 0.92, 0.58), 0.9)
    brush.fill(oval(across, up - 0.09, 0.76, 0.35), (70, 44, 34))
    brush.fill(eye, (240, 236, 226))
    brush.fill(np.maximum(eye, oval(across + 0.05, up - 0.04, 0.31, 0.33)), (66, 98, 112))
    brush.fill(oval(across + 0.05, up - 0.04, 0.15, 0.16), (20, 20, 24))

    brush.fill(oval(front, z - MOUTH_Z + 0.06, 1.2, 0.34), (196, 124, 104))
    brush.fill(box(front, (-1, 1.3), z - 0.04 * front**2, (MOUTH_Z - 0.08, MOUTH_Z + 0.08)), (72, 30, 30))
    brush.shade(oval(front, z - 0.9, 0.7, 0.1), 0.9)

    brush.fill(np.interp(x, [-3, -0.8, 0.6, 0.9, 1.7, 2, 3.4], [1.8, 2.6, 5, 3.6, 3.6, 5.8, 7]) - z, HAIR)
    if hooded:
        brush.sew(-oval(front, z - 3.5, 3.05, 3.1), (96, 98, 88))
    brush.sew(box(x + 0.3 * z, (2.25, 2.75), z, (-0.9, 7)), LEATHER, 0.06)  # the chin strap

    brush = Brush(image, NOSE, SKIN)
    brush.shade(brush.z - 2.62, 0.8)
    brush = Brush(image, EAR, (96, 98, 88) if hooded else SKIN)
    brush.shade(np.maximum(band(brush.z, 3.3, 4.5), np.abs(brush.x) - 0.3), 0.8)
    Brush(image, BROW, HAIR)
    return image
