"""The soldier as a Quake 3 player: legs, a torso on their tag, and a head on the torso's."""

from dataclasses import replace

import numpy as np

from . import body, gear, head
from .maths import Floats, Z
from .mesh import Mesh, smooth_normals
from .motion import Pose, idle, walk
from .packing import tga
from .side_files import skin
from .skeletal_formats import posed
from .skeleton import GROUND, TAGS
from .vertex_formats import Frame, Tag, md3

PLAYER = "models/players/soldier"
SCALE = 56 / 72  # Quake 3's players are smaller.
STEP_COUNT = 8

# He has one pose for all else, and does not even fall down.
BOTH_ROWS = ["DEATH1", "DEAD1", "DEATH2", "DEAD2", "DEATH3", "DEAD3"]
TORSO_ROWS = ["GESTURE", "ATTACK", "ATTACK2", "DROP", "RAISE", "STAND", "STAND2"]
MOVING_ROWS = {"WALKCR": 8, "WALK": 12, "RUN": 20, "BACK": -16, "SWIM": 6}  # These are rates. Below 0 is backwards.
STILL_ROWS = ["JUMP", "LAND", "JUMPB", "LANDB", "IDLE", "IDLECR", "TURN"]


def tag_in(pose: Pose, name: str) -> Tag:
    bone = next(tag for tag in TAGS if tag.name == name)
    return Tag(name, pose.position(bone), pose.axes(bone))


def frame_on(space: Tag, pose: Pose, surfaces: dict[str, Mesh], tags: list[str]) -> Frame:
    def placed(points: Floats) -> Floats:
        return SCALE * (points - space.origin) @ space.axes

    def shaped(mesh: Mesh) -> Mesh:
        positions = placed(posed(mesh, pose))
        return replace(mesh, positions=positions, normals=smooth_normals(positions, mesh.triangles))

    found = [tag_in(pose, name) for name in tags]
    return Frame(
        {name: shaped(mesh) for name, mesh in surfaces.items()},
        [Tag(tag.name, placed(tag.origin), space.axes.T @ tag.axes) for tag in found],
    )


def frames() -> dict[str, list[Frame]]:
    """Each half has the pose of the BOTH_ rows, and then its own frames."""
    torso = body.surfaces()
    legs = {"l_legs": torso.pop("l_legs")}
    standing = idle(0)
    origin = Tag("", GROUND * (1 - 1 / SCALE) * Z, np.eye(3))  # Scaling about this keeps his feet on the ground.
    steps = [standing, *(walk(step / STEP_COUNT) for step in range(STEP_COUNT))]
    upper = frame_on(tag_in(standing, "tag_torso"), standing, torso, ["tag_torso", "tag_head", "tag_weapon"])
    face = head.frames()[0].surfaces | {"helmet": gear.helmet()[0].surfaces["helmet"]}
    smaller = {name: replace(mesh, positions=SCALE * mesh.positions) for name, mesh in face.items()}
    return {
        "lower": [frame_on(origin, pose, legs, ["tag_torso"]) for pose in [*steps, standing]],
        "upper": [upper, upper],
        "head": [Frame(smaller, [Tag("tag_head", np.zeros(3), np.eye(3))])],
    }


def clip_list() -> str:
    """The legs are numbered as if they followed the torso's frame."""
    rows = [(f"BOTH_{name}", 0, 1, 0, 10) for name in BOTH_ROWS]
    rows += [(f"TORSO_{name}", 1, 1, 0, 10) for name in TORSO_ROWS]
    rows += [
        (f"LEGS_{name}", 2, STEP_COUNT * int(np.sign(rate)), STEP_COUNT, abs(rate))
        for name, rate in MOVING_ROWS.items()
    ]
    rows += [(f"LEGS_{name}", 2 + STEP_COUNT, 1, 0, 10) for name in STILL_ROWS]
    lines = ("\t".join(map(str, numbers)) + f"\t// {name}\n" for name, *numbers in rows)
    return "sex m\nfootsteps boot\n\n// first\tlength\tlooping\tfps\n" + "".join(lines)


def files() -> dict[str, bytes | str]:
    face = head.texture(hooded=False)
    made: dict[str, bytes | str] = {
        "animation.cfg": clip_list(),
        "body.tga": tga(body.texture(body.SUMMER)),
        "head.tga": tga(face),
        "helmet.tga": tga(gear.helmet_texture((78, 88, 58))),
        "icon_default.tga": tga(face[::2, ::2]),
    }
    images = {"helmet": "helmet", "h_head": "head", "h_brows": "head"}
    for part, its_frames in frames().items():
        shaders = {name: f"{PLAYER}/{images.get(name, 'body')}.tga" for name in its_frames[0].surfaces}
        made[f"{part}.md3"] = md3(f"{PLAYER}/{part}.md3", its_frames, shaders)
        made[f"{part}_default.skin"] = skin(shaders)
    return {f"{PLAYER}/{name}": content for name, content in made.items()}
