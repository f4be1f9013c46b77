"""A rigged figure with actions, as a glTF file would bring it, and a Quake 3 player put together as the game does."""

import math

import bpy
import numpy as np
from mathutils import Euler, Quaternion, Vector

from support import humanoids, judge
from support.materials import new_material
from support.scene import select_only

SIDES = 12
# The trunk is one skin from the hips to the crown. Each ring has a height and a radius, in metres.
TRUNK = {0.86: 0, 0.9: 0.14, 0.98: 0.16, 1.05: 0.15, 1.12: 0.14, 1.25: 0.16, 1.42: 0.17, 1.48: 0.06, 1.54: 0.05}
TRUNK |= {1.6: 0.055, 1.64: 0.1, 1.74: 0.1, 1.8: 0}
LIMBS = {"arm": 0.045, "forearm": 0.04, "hand": 0.03, "thigh": 0.07, "shin": 0.055, "foot": 0.035}


def _tube(rings, across, ahead):
    """Each ring is a centre, a radius and weights. Its first and last vertices coincide, as at a UV seam."""
    turns = [math.tau * (side % SIDES) / SIDES for side in range(SIDES + 1)]
    points = [c + r * (math.cos(t) * across + math.sin(t) * ahead) for c, r, _ in rings for t in turns]
    corners = (row * len(turns) + side for row in range(len(rings) - 1) for side in range(SIDES))
    faces = [(a, a + 1, a + 1 + len(turns), a + len(turns)) for a in corners]
    return points, faces, [weights for _, _, weights in rings for _ in turns]


def _trunk(armature, roles):
    spine = [name for name, role in roles.items() if role in {"hips", "spine", "neck", "head"}]
    joints = [(armature.matrix_world @ armature.data.bones[name].head_local).z for name in spine]

    def weights(height):
        passed = np.clip((height - np.array(joints[1:])) / 0.1 + 0.45, 0, 1)
        return dict(zip(spine, -np.diff([1, *passed, 0]), strict=True))

    rings = [(Vector((0, 0, height)), radius, weights(height)) for height, radius in TRUNK.items()]
    return _tube(rings, Vector((1, 0, 0)), Vector((0, 1, 0)))


def _limb(armature, name, radius):
    bone = armature.data.bones[name]
    head, tail = (armature.matrix_world @ end for end in (bone.head_local, bone.tail_local))
    along = (tail - head).normalized()
    across = along.orthogonal().normalized()
    rings = [(centre, size, {name: 1}) for centre, size in ((head, 0), (head, radius), (tail, radius), (tail, 0))]
    return _tube(rings, across, along.cross(across))


def _add_mesh(armature, name, tubes):
    points, faces, weights = [], [], []
    for own_points, own_faces, own_weights in tubes:
        faces += [[len(points) + corner for corner in face] for face in own_faces]
        points += own_points
        weights += own_weights
    item = bpy.data.objects.new(name, bpy.data.meshes.new(name))
    item.data.from_pydata(points, [], faces)
    item.data.uv_layers.new(do_init=False)
    item.data.shade_smooth()
    item.active_material = new_material()
    for vertex, shares in enumerate(weights):
        for bone, share in shares.items():
            (item.vertex_groups.get(bone) or item.vertex_groups.new(name=bone)).add([vertex], share, "REPLACE")
    item.modifiers.new("Armature", "ARMATURE").object = armature
    bpy.context.scene.collection.objects.link(item)
    item.parent = armature
    item.matrix_parent_inverse = armature.matrix_world.inverted()


class Figure:
    """It is in metres and faces -Y. Its armature is the active object."""

    def __init__(self, style="mixamo"):
        self.armature, roles = humanoids.made_rig(style)
        self.bones = {role: name for name, role in reversed(roles.items())}
        parts = {name: role.rpartition("_")[2] for name, role in roles.items()}
        limbs = [_limb(self.armature, name, LIMBS[part]) for name, part in parts.items() if part in LIMBS]
        _add_mesh(self.armature, "trunk", [_trunk(self.armature, roles)])
        _add_mesh(self.armature, "limbs", limbs)
        select_only(self.armature)

    def add_action(self, name, length, turns, travel=0):
        """`turns` gives some roles their degrees about the world's axes, for a phase from 0 to 1."""
        animation = self.armature.animation_data_create()
        action = animation.action = bpy.data.actions.new(name)
        for frame in range(length + 1):
            for role, degrees in turns(frame / length).items():
                bone = self.armature.pose.bones[self.bones[role]]
                rest = (self.armature.matrix_world @ bone.bone.matrix_local).to_quaternion()
                bone.rotation_quaternion = rest.inverted() @ Euler(np.radians(degrees)).to_quaternion() @ rest
                bone.keyframe_insert("rotation_quaternion", frame=frame)
            if travel:
                hips = self.armature.pose.bones[self.bones["hips"]]
                to_bone = (self.armature.matrix_world @ hips.bone.matrix_local).to_3x3().inverted()
                hips.location = to_bone @ Vector((0, -travel * frame / length, 0))
                hips.keyframe_insert("location", frame=frame)
        animation.action = None
        for bone in self.armature.pose.bones:
            bone.rotation_quaternion, bone.location = Quaternion(), Vector()
        return action

    def add_usual_actions(self):
        """He runs with his hips turned, and aims with them turned the other way."""
        lowered = {"left_arm": (0, 70, 0), "right_arm": (0, -70, 0)}

        def run(phase):
            swing = 40 * math.sin(math.tau * phase)
            legs = {"left_thigh": (swing, 0, 0), "right_thigh": (-swing, 0, 0), "left_shin": (30, 0, 0)}
            return lowered | legs | {"hips": (0, 0, 20), "spine": (10, 0, swing / 4)}

        self.add_action("Armature|Breathing Idle", 2, lambda _: lowered)
        self.add_action("Run_Fwd", 8, run, travel=2)
        aiming = {"hips": (0, 0, -25), "spine": (0, 0, 25), "right_arm": (0, 0, 90), "head": (0, 0, 15)}
        self.add_action("RifleAim", 2, lambda _: lowered | aiming)
        self.add_action("Dying", 4, lambda phase: lowered | {"hips": (-80 * phase, 0, 0), "spine": (-20 * phase, 0, 0)})
        return self


def new_character(engine, name="hero", **options):
    assert bpy.ops.wolfmodel.new_character(engine=engine, name=name, **options) == {"FINISHED"}
    return next(each for each in bpy.data.collections if bpy.context.collection in list(each.children))


class QuakePlayer:
    """The three models of a player's folder as the renderer draws them, and its list as the game reads it."""

    TORSO_ROWS = "DEATH1 DEAD1 DEATH2 DEAD2 DEATH3 DEAD3 GESTURE ATTACK ATTACK2 DROP RAISE STAND STAND2"
    LEGS_ROWS = "WALKCR WALK RUN BACK SWIM JUMP LAND JUMPB LANDB IDLE IDLECR TURN"

    def __init__(self, folder):
        self.lower, self.upper, self.head = (judge.draw(folder / f"{name}.md3") for name in ("lower", "upper", "head"))
        lines = (line.split() for line in (folder / "animation.cfg").read_text().splitlines())
        self.rows = [[float(word) for word in words[:4]] for words in lines if words and words[0].isdigit()]
        self._names = f"{self.TORSO_ROWS} {self.LEGS_ROWS}".split()

    def row(self, name):
        return self.rows[self._names.index(name)]

    def frames(self, name):
        first, count = map(int, self.row(name)[:2])
        if name in self.LEGS_ROWS.split():
            first -= int(self.row("WALKCR")[0] - self.row("GESTURE")[0])
        return range(first, first + count)

    def placed(self, legs_frame, torso_frame, aim=(0, 0), look=(0, 0)):
        """Returns the triangles of each model, and tag_weapon. `aim` and `look` are a pitch and a yaw in degrees."""

        def on(place, drawn, frame, name, turn=(0, 0)):
            tag = drawn.tags[frame, drawn.tag_names.index(name)] @ place[1:]
            return np.vstack([tag[0] + place[0], np.array(Euler((0, *np.radians(turn))).to_matrix()).T @ tag[1:]])

        origin = np.vstack([np.zeros(3), np.identity(3)])
        waist = on(origin, self.lower, legs_frame, "tag_torso", aim)
        neck = on(waist, self.upper, torso_frame, "tag_head", look)
        parts = ((self.lower, legs_frame, origin), (self.upper, torso_frame, waist), (self.head, 0, neck))
        triangles = [drawn.positions[frame][drawn.triangles] @ place[1:] + place[0] for drawn, frame, place in parts]
        return *triangles, on(waist, self.upper, torso_frame, "tag_weapon")
