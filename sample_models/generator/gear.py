"""What he carries: the helmet about the head's tag_mouth, the backpack about tag_back, the rifle about its grip."""

from dataclasses import replace

import numpy as np

from .maths import Floats, X, length, ramp, rotation, unit, vector
from .mesh import Loft, Panel, block, join, lengthwise
from .paint import BRASS, LEATHER, STEEL, WEBBING, Brush, Colour, band, blank, box, oval
from .vertex_formats import Frame, Tag

HELMET_SIZE, PACK_SIZE, RIFLE_SIZE = 64, 128, 128
MUZZLE = vector(29, 0, 1.75)
SHOT = [(0, 0), (1, 0), (0.4, 0.5), (0.1, 1), (0, 0.5)]  # each frame's recoil, and how far the bolt is drawn

# fmt: off
DOME = [
    (0.2, 0, 5.75, 4.85, 4.25, -10), (0.1, 0, 7.5, 4.55, 4.0, -8), (0, 0, 9.1, 3.5, 3.1, -6),
    (-0.1, 0, 10, 1.9, 1.7, -4), (-0.1, 0, 10.3),
]
HELMET = Loft(Panel(0, 0, 64, 64, HELMET_SIZE), 14, [(0.2, 0, 7), (0.4, 0, 5.1, 5.55, 4.75, -11), *DOME])
PACK = Loft(Panel(0, 0, 128, 72, PACK_SIZE), 12, [
    (-2, 0, -8.4), (-2, 0, -8.2, 1.9, 4.2), (-2.2, 0, -6.8, 2.6, 4.9), (-2.1, 0, 1, 2.6, 4.8), (-1.6, 0, 2.9, 2, 4.2),
    (-1.4, 0, 3.2),
], boxiness=4)
BEDROLL = Loft(Panel(0, 72, 64, 56, PACK_SIZE), 8, lengthwise([
    (-6.6, -1.6, 1.6, 1.6), (-6.1, -2.05, 2.05, 2.05), (-3, -1.8, 1.8, 1.8), (0, -2, 2, 2), (3, -1.8, 1.8, 1.8),
    (6.1, -2.05, 2.05, 2.05), (6.6, -1.6, 1.6, 1.6),
]))
STOCK = Loft(Panel(0, 0, 64, 128, RIFLE_SIZE), 8, lengthwise([
    (-11, -3.5, 0.6, 0.7), (-10.4, -3.5, 0.7, 0.8), (-3.4, -1.5, 0.6, 0.7), (-1.4, -1.2, 0.35, 0.6),
    (1, -0.5, 1.1, 0.65), (3, -0.5, 1.6, 0.85), (11, -0.1, 1.7, 0.8), (22.5, 0.7, 1.9, 0.55),
]), boxiness=3.1)
BARREL = Loft(Panel(64, 0, 16, 64, RIFLE_SIZE), 6, lengthwise([
    (1.6, 1.1, 2.1, 0.5), (2.4, 1.1, 2.5, 0.65), (8, 1.1, 2.45, 0.65), (9, 1.3, 2.25, 0.45),
    (MUZZLE[0], 1.4, 2.1, 0.35),
]))
BOLT = Loft(Panel(80, 0, 16, 32, RIFLE_SIZE), 4, [
    (3.4, 0, 2.2, 0.25, 0.25, 0, 90), (3.4, -1.3, 2, 0.2, 0.2, 0, 100), (3.4, -1.6, 1.9, 0.45, 0.45, 0, 100),
    (3.4, -2.1, 1.8),
])
SLING = Loft(Panel(96, 0, 16, 64, RIFLE_SIZE), 4, [
    (x, 0, z, 0.12, 0.5, 90) for x, z in [(-8, -2.7), (-4, -5), (2, -6.2), (8, -5.8), (14, -3.6), (19, 0.4)]
])
# fmt: on
POCKET = block(Panel(64, 72, 64, 56, PACK_SIZE), 0.9, 2.3, 1.8)
MAGAZINE = block(Panel(64, 64, 32, 32, RIFLE_SIZE), 1.5, 0.5, 1.1)
SIGHT = block(Panel(96, 64, 32, 32, RIFLE_SIZE), 0.4, 0.15, 0.5)


def helmet() -> list[Frame]:
    dome = Loft(HELMET.panel, 14, DOME).mesh()
    # The net is draped from the crown, and repeats its one small texture.
    outward = unit(dome.positions - vector(0, 0, 4))
    drape = outward[:, :2] / (1 + outward[:, 2:])
    net = replace(dome, positions=dome.positions + 0.12 * dome.normals, uvs=4.5 * drape)
    return [Frame({"helmet": HELMET.mesh(), "net": net}, [])]


def helmet_texture(colour: Colour) -> Floats:
    image = blank(HELMET_SIZE)
    brush = Brush(image, HELMET, colour)
    level = brush.z - 0.18 * brush.x
    brush.shade(level - 5.3, 0.7)
    brush.fill(np.maximum(band(level, 5.7, 6.35), 4 - np.hypot(brush.x, brush.y)), LEATHER)
    return image


def net_texture() -> Floats:
    """Knotted cord on a clear ground."""
    across, down = np.meshgrid(*2 * [(np.arange(32) + 0.5) / 32])
    cord = np.minimum(np.abs(across - down), np.abs(across + down - 1))
    image = np.empty((32, 32, 4))
    image[..., :3] = (134, 128, 86)
    image[..., 3] = 255 * ramp(cord, 0.09, 0.04)
    return image


def backpack() -> list[Frame]:
    bedroll = BEDROLL.mesh().moved(vector(-2, 0, 4.6), rotation(yaw=90))
    pocket = POCKET.mesh().moved(vector(-5.1, 0, -5.2), rotation(yaw=180))
    return [Frame({"backpack": join(PACK.mesh(), bedroll, pocket)}, [])]


def backpack_texture() -> Floats:
    image, canvas = blank(PACK_SIZE), (146, 132, 92)
    brush = Brush(image, PACK, canvas)
    out = np.abs(brush.y)
    brush.sew(0.04 * out**2 - 2.2 - brush.z, WEBBING, 0.25)
    brush.sew(band(out, 2.7, 3.5), LEATHER, 0.1)
    brush.sew(box(out, (2.55, 3.65), brush.z, (-3.2, -2.4)), BRASS, 0.1)

    brush = Brush(image, BEDROLL, (98, 104, 100))
    brush.sew(band(np.abs(brush.x), 2.6, 3.5), LEATHER)
    turns = length(np.stack([brush.y, brush.z], -1)) * 9
    brush.shade(np.maximum(6.5 - np.abs(brush.x), np.sin(turns + brush.around) + 0.3), 0.6)

    brush = Brush(image, POCKET, canvas)
    brush.sew(0.2 * np.abs(brush.y) - brush.z, WEBBING)
    brush.fill(oval(brush.y, brush.z - 0.5, 0.3, 0.3), STEEL)
    return image


def rifle() -> list[Frame]:
    fittings = [MAGAZINE.mesh().moved(vector(5.2, 0, -1)), SIGHT.mesh().moved(MUZZLE + vector(-0.9, 0, 0.7))]
    gun = join(STOCK.mesh(), BARREL.mesh(), SLING.mesh(), *fittings)
    frames = []
    for recoil, drawn in SHOT:
        kick, climb = -1.2 * recoil * X, rotation(-3 * recoil)
        bolt = BOLT.mesh().moved(-1.6 * drawn * X)
        tags = [
            Tag("tag_flash", climb @ MUZZLE + kick, climb),
            Tag("tag_brass", climb @ vector(5, -0.7, 2.3) + kick, climb @ rotation(-30, -90)),
        ]
        frames.append(Frame({"rifle": gun.moved(kick, climb), "bolt": bolt.moved(kick, climb)}, tags))
    return frames


def rifle_texture() -> Floats:
    image = blank(RIFLE_SIZE)
    brush = Brush(image, STOCK, (134, 80, 42))
    brush.shade(np.sin(7 * brush.z + 1.3 * np.sin(0.45 * brush.x)) + 0.45, 0.86)
    for start, end in [(-12, -10.5), (14.6, 15.3), (21.2, 23)]:
        brush.fill(band(brush.x, start, end), STEEL)
    for part in (BARREL, MAGAZINE, SIGHT):
        Brush(image, part, STEEL)
    Brush(image, BOLT, (140, 144, 150))
    Brush(image, SLING, LEATHER)
    return image
