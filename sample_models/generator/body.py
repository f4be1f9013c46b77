"""The body: its shapes, their weights and the uniform painted on them."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from .maths import Floats, ramp, rotation, vector
from .mesh import Loft, Mesh, Panel, block, join, lengthwise
from .paint import BRASS, LEATHER, SKIN, STEEL, WEBBING, Brush, Colour, band, blank, box, oval
from .skeleton import ARM_SWING, GROUND, INDEX, LEG_Y, SHOULDER, SIDES, weigh


class Uniform(NamedTuple):
    jacket: Colour
    trousers: Colour
    hands: Colour


SUMMER = Uniform(jacket=(112, 118, 72), trousers=(108, 92, 62), hands=SKIN)
WINTER = Uniform(jacket=(218, 222, 226), trousers=(168, 176, 184), hands=(92, 88, 72))

SIZE = 256
# fmt: off
JACKET = Loft(Panel(0, 0, 160, 144, SIZE), 12, [
    (0, 0, 9.5), (0, 0, 8.4, 5.2, 7.4), (0, 0, 13, 4.8, 6.8), (0, 0, 16.2, 4.5, 6.1), (0, 0, 18.8, 4.4, 5.9),
    (0.1, 0, 22, 4.7, 6.3), (0.3, 0, 27, 5.1, 6.9), (0.1, 0, 31.5, 4.9, 7.3), (-0.3, 0, 35, 3.8, 7.2),
    (-0.3, 0, 36.7, 2.9, 4.2), (0, 0, 37.4, 1.9, 1.9),
], boxiness=2.5)
COLLAR = Loft(Panel(0, 144, 96, 24, SIZE), 10, [
    (0.2, 0, 35.9, 4.0, 4.0, 14), (0.1, 0, 38.3, 2.9, 2.85, 18), (0.1, 0, 36.8, 2.0, 2.0, 16),
])
SLEEVE = Loft(Panel(160, 0, 96, 112, SIZE), 8, [
    (0, 0, -19.3), (0, 0, -19.6, 1.75, 1.6), (0, 0, -17.6, 2.0, 1.85), (0, 0, -13.5, 2.5, 2.3),
    (-0.2, 0, -11, 2.5, 2.35), (0, 0, -8.5, 2.6, 2.4), (0, 0, -3.8, 2.9, 2.7), (0, -0.2, -0.9, 3.1, 2.8, 0, 12),
    (0, -0.9, 0.9, 2.8, 2.2, 0, 25), (0, -2.2, 2.7),
])
HAND = Loft(Panel(96, 144, 64, 56, SIZE), 8, [
    (0, -2.3, -24.3), (0, -2.1, -24.6, 1.45, 0.45, 0, -110), (0, -0.8, -25.1, 1.7, 0.58, 0, -75),
    (0, 0.35, -24.2, 1.8, 0.75, 0, -25), (0, 0.2, -22, 1.7, 0.9), (0, 0, -20.5, 1.2, 1.0),
    (0, 0, -18.8, 1.25, 1.1),
], boxiness=2.6)
THUMB = Loft(Panel(0, 168, 32, 32, SIZE), 5, [
    (1.8, -2.3, -23.3), (1.8, -2.1, -23, 0.55, 0.5, 0, -35), (1.5, -1.3, -21.9, 0.68, 0.62, 0, -50),
    (0.6, 0, -21, 0.8, 0.8, -20, -40),
])
LEG = Loft(Panel(160, 112, 96, 144, SIZE), 8, [
    (0.4, 0, -21.4, 2.9, 2.15), (0, 0, -19, 2.15, 1.95), (-0.2, 0, -16, 2.25, 2.05), (-0.3, 0, -12.6, 2.55, 2.3),
    (-0.3, 0, -11.6, 3.2, 2.9), (-0.2, 0, -7.8, 3.2, 2.85), (0.2, 0, -5, 3.15, 2.8), (0.2, 0, -2.2, 3.4, 3.0),
    (0.2, 0, 3, 3.9, 3.4), (0, -0.1, 8, 4.1, 3.5), (0, -0.6, 13, 3.0, 2.6),
])
BOOT = Loft(Panel(0, 200, 96, 56, SIZE), 8, lengthwise([
    (-2.7, GROUND, -20.8, 1.5), (-1.2, GROUND - 0.1, -19.8, 2.05), (2.2, GROUND - 0.1, -20.2, 2.1),
    (5, GROUND - 0.1, -21.4, 2.3), (7.2, GROUND, -21.5, 1.95), (8.2, GROUND + 0.2, -22.3, 1.2),
]), boxiness=3.5)
CANTEEN = Loft(Panel(96, 200, 64, 56, SIZE), 6, [
    (0, 0, -2.8), (0, 0, -2.5, 1.3, 1.9), (0, 0, 1.2, 1.4, 2), (0, 0, 2.2, 0.6, 0.65), (0, 0, 3.1, 0.6, 0.65),
    (0, 0, 3.2),
])
# fmt: on
POUCH = block(Panel(32, 168, 64, 32, SIZE), 0.9, 1.25, 1.7)


def trunk() -> Mesh:
    pouches = [
        POUCH.mesh().moved(vector(x, y, 17), rotation(yaw=yaw)).moved(turn=mirror)
        for x, y, yaw in [(4.8, 2.7, 14), (3.6, 5.3, 42)]
        for mirror in SIDES.values()
    ]
    canteen = CANTEEN.mesh().moved(vector(-4.2, -5.8, 14.6), rotation(yaw=-130))
    mesh = join(JACKET.mesh(), COLLAR.mesh(), *pouches, canteen)
    _, y, z = mesh.positions.T
    spine = {"pelvis": (0, 13), "spine": (17, 18), "spine1": (21, 21.5), "spine2": (25, 26), "chest": (30, 36)}
    weights = weigh(z, spine | {"neck": (39, 40)})
    for side, outward in [("left", y), ("right", -y)]:
        hem = 0.6 * ramp(z, 12, 8) * ramp(outward, -3, 3)
        shoulder = 0.25 * ramp(outward, 5, 7.2) * ramp(z, 28, 31)
        weights[:, INDEX[f"{side}_thigh"]] = hem
        weights[:, INDEX["pelvis"]] -= hem
        weights[:, INDEX[f"{side}_upper_arm"]] = shoulder
        weights[:, INDEX["chest"]] -= shoulder
    return replace(mesh, weights=weights)


def arm_part(side: str, mesh: Mesh) -> Mesh:
    arm = {f"{side}_hand": (-30, -21.5), f"{side}_forearm": (-19.7, -14), f"{side}_upper_arm": (-8, -2)}
    weights = weigh(mesh.positions[:, 2], arm | {"chest": (2.5, 6)})
    return replace(mesh, weights=weights).moved(SHOULDER, ARM_SWING).moved(turn=SIDES[side])


def leg(side: str) -> Mesh:
    cloth, boot = LEG.mesh(), BOOT.mesh()
    bones = {f"{side}_foot": (-30, -21), f"{side}_calf": (-17, -8.5), f"{side}_thigh": (-1.5, 5), "pelvis": (15, 16)}
    mesh = join(
        replace(cloth, weights=weigh(cloth.positions[:, 2], bones)),
        replace(boot, weights=weigh(boot.positions[:, 0], {f"{side}_foot": (-3, 3), f"{side}_toe": (7, 9)})),
    )
    return mesh.moved(vector(0, LEG_Y, 0)).moved(turn=SIDES[side])


def surfaces() -> dict[str, Mesh]:
    hand = join(HAND.mesh(), THUMB.mesh())
    return {
        "l_legs": join(*(leg(side) for side in SIDES)),
        "u_body": join(trunk(), *(arm_part(side, SLEEVE.mesh()) for side in SIDES)),
        "u_rthand": arm_part("right", hand),
        "u_lfthand": arm_part("left", hand),
    }


def paint_jacket(image: Floats, cloth: Colour) -> None:
    brush = Brush(image, JACKET, cloth)
    z, out = brush.z, np.abs(brush.y)
    front = out + 20 * ramp(brush.x, 2, -2)
    brush.crease(17, 27, 3)
    brush.sew(box(front, (-1, 0.65), z, (8, 36)), cloth)
    for low, high, inner, outer in [(26.4, 31.4, 1.5, 5.5), (9.8, 14.4, 2.2, 6)]:
        brush.sew(box(front, (inner, outer), z, (low, high)), cloth)
        from_middle = front - (inner + outer) / 2
        flap = box(front, (inner - 0.1, outer + 0.1), z, (high - 1.9, high))
        brush.sew(np.maximum(flap, high - 1.9 + 0.3 * np.abs(from_middle) - z), cloth)
        brush.shade(flap, 1.06)
    for height in (11, 14, 21, 24.4, 27.8, 31.2):
        brush.sew(oval(front, z - height, 0.3, 0.3), BRASS, 0.1)
    strap = out - np.interp(z, [18, 36], [2.9, 4.7])
    brush.sew(box(strap, (-0.65, 0.65), z, (18, 40)), WEBBING)
    brush.sew(box(strap, (-0.75, 0.75), z, (23.2, 23.9)), STEEL, 0.08)
    brush.sew(band(z, 16.2, 18.8), WEBBING, 0.3)
    brush.sew(box(front, (-1, 0.95), z, (16.6, 18.4)), BRASS)
    brush.shade(box(front, (-1, 0.5), z, (17.1, 17.9)), 0.6)
    brush.shade(z - 9, 0.8)

    brush = Brush(image, COLLAR, cloth)
    brush.texels *= 1.08
    brush.sew(np.abs(brush.around) - 0.04 - 0.2 * ramp(brush.z, 35, 37.5), (150, 134, 98), 0.06)
    brush.shade(3.75 - np.hypot(brush.x - 0.2, brush.y), 0.7)

    brush = Brush(image, SLEEVE, cloth)
    brush.crease(-17, -7, 2.4)
    brush.sew(brush.z + 17.8, cloth)
    from_side = 2.8 * np.abs(brush.around - np.pi / 2)
    for height in (-2.4, -3.5, -4.6):
        brush.sew(box(from_side, (-1, 1.6), brush.z + 0.6 * from_side, (height - 0.6, height)), (222, 186, 84), 0.2)


def paint_legs(image: Floats, cloth: Colour) -> None:
    brush = Brush(image, LEG, cloth)
    z = brush.z
    outer = 3.2 * (np.pi / 2 - brush.around)
    brush.crease(-14, 0, 3.1)
    brush.shade(band(outer, -0.1, 0.1), 0.8)
    brush.sew(box(outer, (-2.1, 2.3), z, (-0.6, 5)), cloth)
    brush.sew(box(outer, (-2.2, 2.4), z, (3.6, 5.2)), cloth)
    brush.sew(oval(outer, z - 4.3, 0.3, 0.3), BRASS, 0.1)
    brush.shade(7.4 - z, 0.78)
    brush.sew(z + 12.5, WEBBING, 0.4)
    for height in (-14.2, -16.6, -19):
        brush.shade(band(z, height - 0.12, height + 0.12), 0.8)
        brush.sew(box(outer, (-0.5, 0.5), z, (height - 0.3, height + 0.3)), STEEL, 0.08)

    brush = Brush(image, BOOT, LEATHER)
    brush.shade(band(brush.x, 5.5, 5.75), 0.7)
    brush.shade(5.75 - brush.x, 1.15)
    laces = np.maximum(box(brush.x, (2, 5), brush.y, (-0.8, 0.8)), np.sin(brush.x * 8))
    brush.fill(laces, WEBBING, 0.6)
    brush.fill(box(brush.z, (-30, GROUND + 0.75), brush.x, (-2.68, 8.18)), (36, 30, 28))


def texture(uniform: Uniform) -> Floats:
    image = blank(SIZE)
    paint_jacket(image, uniform.jacket)
    paint_legs(image, uniform.trousers)

    Brush(image, THUMB, uniform.hands)
    brush = Brush(image, HAND, uniform.hands)
    for gap in (-0.85, 0, 0.85):
        brush.shade(box(brush.x, (gap - 0.09, gap + 0.09), brush.z, (-30, -24.1)), 0.68)

    brush = Brush(image, POUCH, WEBBING)
    brush.texels *= 0.88
    brush.sew(0.45 * np.abs(brush.y) - 0.3 - brush.z, WEBBING)
    brush.fill(oval(brush.y, brush.z - 0.25, 0.24, 0.24), STEEL)

    brush = Brush(image, CANTEEN, WEBBING)
    brush.shade(band(brush.z, 0.1, 0.35), 0.7)
    brush.sew(1.7 - brush.z, STEEL)
    return image
