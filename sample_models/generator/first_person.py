"""The rifle as the player sees it. The hand is only tags, about his eye, and each other model rides on one of them."""

import numpy as np

from . import gear
from .body import SUMMER
from .maths import Floats, X, Z, rotation, vector
from .mesh import Loft, Mesh, Panel, join, lengthwise
from .paint import SKIN, Brush, blank
from .vertex_formats import Frame, Tag, mdc

FOLDER = "models/weapons2/mauser"  # RTCW knows its weapons by their paths, so this one takes the Mauser's.
STEM = f"{FOLDER}/v_mauser"
GRIP = vector(13, -5.5, -6.5)
MAGAZINE_PLACE, FOREND = vector(5.2, 0, -1), vector(13, 0, -0.6)
TEXTURE_SIZE = 32

# Each key is a frame, and then how far the rifle is kicked, lowered and tilted, the bolt drawn and the magazine out.
# fmt: off
KEYS = np.array([
    (0, 0, 0, 0, 0, 0),
    (1, 1, 0, 0, 0, 0), (3, 0, 0, 0, 1, 0), (5, 0, 0, 0, 0, 0),
    (6, 0, 0, 0, 0, 0), (10, 0, 1, 0, 0, 0), (14, 0, 0, 0, 0, 0),
    (15, 0, 0, 0, 0, 0), (19, 0, 0, 1, 1, 0), (24, 0, 0, 1, 1, 1), (29, 0, 0, 1, 1, 0), (34, 0, 0, 0, 0, 0),
])
IDLE, FIRE, DROP, RAISE, RELOAD = "0 1 20 1", "1 5 10 0", "6 5 20 0", "10 5 20 0", "15 20 8 0"
ROWS = {
    "IDLE1": IDLE, "IDLE2": IDLE, "ATTACK1": FIRE, "ATTACK2": FIRE, "ATTACK_LASTSHOT": FIRE, "DROP": DROP,
    "RAISE": RAISE, "RELOAD1": RELOAD, "RELOAD2": RELOAD, "RELOAD3": RELOAD, "ALTSWITCHFROM": IDLE,
    "ALTSWITCHTO": IDLE, "DROP2": DROP,
}
ARM = Loft(Panel(0, 0, 32, 24, TEXTURE_SIZE), 6, lengthwise([
    (-20, -2.1, 2.1, 2.1), (-3.4, -1.5, 1.5, 1.5), (-3.2, -0.9, 0.9, 1), (-0.6, -1.3, 1.2, 1.5), (1.6, -0.8, 1, 1.2),
]))
FLASH = Loft(Panel(0, 24, 32, 8, TEXTURE_SIZE), 6, lengthwise([
    (0, -0.3, 0.3, 0.3), (2, -2, 2, 2), (8, -0.1, 0.1, 0.1),
]))
# fmt: on

# ET: Legacy shows part 2 of this weapon only during a reload, so the arm is part 3.
DEFINITION = f"""weaponDef
{{
\tclient {{
\t\tweaponConfig "{FOLDER}/weapon.cfg"
\t\thandsModel "{STEM}_hand.mdc"
\t\tfirstPerson {{
\t\t\tmodel "{STEM}.mdc"
\t\t\tflashModel "{STEM}_flash.mdc"
\t\t\tweaponLink {{
\t\t\t\tpart 0 {{ tag "tag_barrel" model "{STEM}_barrel.mdc" }}
\t\t\t\tpart 1 {{ tag "tag_barrel2" model "{STEM}_barrel2.mdc" }}
\t\t\t\tpart 3 {{ tag "tag_barrel3" model "{STEM}_barrel3.mdc" }}
\t\t\t}}
\t\t}}
\t\tthirdPerson {{
\t\t\tmodel "models/rifle.md3"
\t\t}}
\t}}
}}
"""


def hand_frame(frame: int) -> Frame:
    kick, lowered, tilt, drawn, out = (np.interp(frame, KEYS[:, 0], column) for column in KEYS.T[1:])
    turn = rotation(25 * lowered - 3 * kick - 14 * tilt, 16 * tilt, 35 * tilt)
    grip = GRIP - 1.2 * kick * X + (2 * tilt - 9 * lowered) * Z
    magazine = MAGAZINE_PLACE - 5 * out * Z
    left_hand = FOREND + tilt * (magazine - 1.5 * Z - FOREND)
    places = {"tag_weapon": 0 * X, "tag_barrel": -1.6 * drawn * X, "tag_barrel2": magazine, "tag_barrel3": left_hand}
    return Frame({}, [Tag(name, grip + turn @ place, turn) for name, place in places.items()])


def texture() -> Floats:
    image = blank(TEXTURE_SIZE)
    brush = Brush(image, ARM, SUMMER.jacket)
    brush.fill(-3.3 - brush.x, SKIN)
    Brush(image, FLASH, (255, 214, 110))
    return image


def clip_list() -> str:
    return "newfmt\n" + "".join(f"{numbers} 0 0 0 // {name}\n" for name, numbers in ROWS.items())


def models(rifle_shader: str) -> dict[str, bytes]:
    own = f"{STEM}.tga"
    shaders = {"rifle": rifle_shader, "bolt": rifle_shader, "magazine": rifle_shader, "arm": own, "flash": own}
    gun = join(gear.STOCK.mesh(), gear.BARREL.mesh(), gear.SIGHT.mesh().moved(gear.MUZZLE + vector(-0.9, 0, 0.7)))
    right_arm = ARM.mesh().moved(vector(-1, -0.9, -0.8), rotation(-42, 24))
    surfaces: dict[str, dict[str, Mesh]] = {
        "_barrel": {"bolt": gear.BOLT.mesh()},
        "_barrel2": {"magazine": gear.MAGAZINE.mesh()},
        "_barrel3": {"arm": ARM.mesh().moved(0, rotation(-28, -30))},
        "_flash": {"flash": FLASH.mesh()},
    }
    frames = {suffix: [Frame(meshes, [])] for suffix, meshes in surfaces.items()}
    frames[""] = [Frame({"rifle": gun, "arm": right_arm}, gear.rifle()[0].tags)]
    frames["_hand"] = [hand_frame(frame) for frame in range(KEYS[-1, 0] + 1)]
    return {f"{STEM}{suffix}.mdc": mdc(f"{STEM}{suffix}.mdc", each, shaders) for suffix, each in frames.items()}
