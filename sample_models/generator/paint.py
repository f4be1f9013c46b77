"""Textures, painted on the model: a brush knows where each texel lies on its loft, in game units."""

import numpy as np
from numpy.typing import ArrayLike

from .maths import Floats
from .mesh import PANEL_MARGIN, Loft

Colour = tuple[int, int, int]

BRASS = (196, 164, 84)
LEATHER = (88, 56, 36)
SKIN = (224, 170, 134)
STEEL = (62, 66, 72)
WEBBING = (178, 162, 116)


def blank(size: int) -> Floats:
    return np.full((size, size, 3), 96.0)


def inside(distance: Floats) -> Floats:
    """1 where a shape's signed distance is negative, fading to 0 across one texel."""
    down, across = np.gradient(distance)
    return np.asarray(np.clip(0.5 - distance / (np.hypot(down, across) + 1e-3), 0, 1))


def band(values: Floats, low: float, high: float) -> Floats:
    return np.maximum(low - values, values - high)


def box(a: Floats, a_range: tuple[float, float], b: Floats, b_range: tuple[float, float]) -> Floats:
    return np.maximum(band(a, *a_range), band(b, *b_range))


def oval(a: Floats, b: Floats, a_radius: float, b_radius: float) -> Floats:
    return np.asarray((np.hypot(a / a_radius, b / b_radius) - 1) * min(a_radius, b_radius))


class Brush:
    def __init__(self, image: Floats, loft: Loft, colour: Colour) -> None:
        left, top, width, height, _ = loft.panel
        across, down = ((np.arange(n) + 0.5 - PANEL_MARGIN) / (n - 2 * PANEL_MARGIN) for n in (width, height))

        def blend(at: Floats, stops: Floats) -> Floats:
            return np.array([np.interp(at, stops, share) for share in np.eye(len(stops))])

        rows, columns = blend(1 - down, loft.ring_heights), blend(across, np.linspace(0, 1, loft.grid.shape[1]))
        self.x, self.y, self.z = (rows.T @ loft.grid[..., axis] @ columns for axis in range(3))
        self.around = np.tile(2 * np.pi * (across - 0.5), (height, 1))
        self.texels = image[top : top + height, left : left + width]
        self.texels[:] = colour

    def fill(self, shape: Floats, colour: Colour, opacity: ArrayLike = 1) -> None:
        self.texels += (np.array(colour) - self.texels) * (inside(shape) * np.asarray(opacity))[..., None]

    def shade(self, shape: Floats, brightness: float) -> None:
        self.texels *= 1 + (brightness - 1) * inside(shape)[..., None]

    def sew(self, shape: Floats, colour: Colour, seam: float = 0.17) -> None:
        """A patch of cloth with a shadow around it."""
        self.shade(shape - seam, 0.62)
        self.fill(shape, colour)

    def crease(self, low: float, high: float, spacing: float) -> None:
        """Folds of cloth between two heights."""
        wave = self.z * 2 * np.pi / spacing + 2.2 * np.sin(2 * self.around + 0.7 * self.z)
        fading = ((2 * self.z - low - high) / (high - low)) ** 2 * 0.5 + 0.25 * np.sin(3 * self.around + self.z)
        self.shade(np.sin(wave) + 0.62 + fading, 0.86)
        self.shade(np.sin(wave - 1.7) + 0.75 + fading, 1.08)
