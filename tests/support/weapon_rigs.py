"""A first-person rig as an artist might make it, and what the games draw of a weapon."""

import re

import bmesh
import bpy
import numpy as np
from mathutils import Matrix, Vector

from support import judge
from support.blender import empty_scene
from support.materials import new_material, node_of
from support.scene import add_armature, select_only

ROWS = ["IDLE1", "IDLE2", "ATTACK1", "ATTACK2", "ATTACK_LASTSHOT", "DROP", "RAISE", "RELOAD1", "RELOAD2", "RELOAD3"]
SHOULDER, WRIST = Vector((5, 5, -13)), Vector((23, -5, -7.5))
# Each piece has its bone, its colour, and boxes of a centre and a size.
PIECES = {
    "Gun": ("gun", (0.3, 0.3, 0.35), [((21, -5, -5), (24, 1.6, 2.4)), ((12, -5, -8), (2, 1.4, 4))]),
    "Magazine": ("magazine", (0.8, 0.1, 0.1), [((18, -5, -8.5), (2, 1.2, 5))]),
    "Bolt": ("bolt", (0.9, 0.8, 0.2), [((17, -3.7, -4.5), (1, 1.5, 0.6))]),
}
HELD_OUT = {"gun": ((1, 2, 2), (0.5, -0.2, 0.3)), "magazine": ((0, 3, -3), (0, 0, 0)), "hand": ((-5, 3, -2), (0, 0, 0))}
# Each key is a pose, with the location and rotation of each bone that is not at rest.
ACTIONS = {
    "Idle": {1: {}, 2: {}},
    "Fire": {1: {}, 2: {"gun": ((-1, 0, 0), (0, -0.05, 0)), "bolt": ((-2, 0, 0), (0, 0, 0))}, 4: {}},
    "Holster": {1: {}, 5: {"gun": ((0, 0, -9), (0, 0.5, 0))}},
    "Reload": {1: {}, 4: HELD_OUT, 17: HELD_OUT, 20: {}},
}
HELD_OUT_FRAME = 10
RATE = 10


def _mesh_object(name, made, colour):
    item = bpy.data.objects.new(name, bpy.data.meshes.new(name))
    made.loops.layers.uv.new()
    made.to_mesh(item.data)
    made.free()
    item.active_material = new_material(name)
    node_of(item.active_material, "BSDF_PRINCIPLED").inputs["Base Color"].default_value = (*colour, 1)
    bpy.context.scene.collection.objects.link(item)
    return item


def boxes(name, places, colour=(0.5, 0.5, 0.5)):
    made = bmesh.new()
    for centre, size in places:
        bmesh.ops.create_cube(made, size=1, matrix=Matrix.LocRotScale(centre, None, size))
    return _mesh_object(name, made, colour)


def deform(item, rig, weights):
    """`weights` has one for each vertex, or one for all of them, by bone."""
    for bone, shares in weights.items():
        group = item.vertex_groups.new(name=bone)
        for vertex, share in enumerate(np.broadcast_to(shares, len(item.data.vertices))):
            group.add([vertex], float(share), "REPLACE")
    item.modifiers.new("Armature", "ARMATURE").object = rig
    item.parent = rig


def _arm(rig):
    made = bmesh.new()
    reach = WRIST - SHOULDER
    along = Matrix.LocRotScale((SHOULDER + WRIST) / 2, reach.to_track_quat("Z", "Y"), None)
    bmesh.ops.create_cone(made, cap_ends=True, segments=6, radius1=2.2, radius2=1.3, depth=reach.length, matrix=along)
    bmesh.ops.subdivide_edges(made, edges=[edge for edge in made.edges if edge.calc_length() > 10], cuts=4)
    arm = _mesh_object("Arm", made, (0.1, 0.6, 0.1))
    travelled = np.array([(vertex.co - SHOULDER).dot(reach) / reach.length_squared for vertex in arm.data.vertices])
    held = travelled.clip(0, 1) ** 2
    deform(arm, rig, {"hand": held, "root": 1 - held})
    return arm


def put_on_bone(item, rig, bone):
    bpy.context.view_layer.update()
    place = item.matrix_world.copy()
    item.parent, item.parent_type, item.parent_bone = rig, "BONE", bone
    bpy.context.view_layer.update()
    item.matrix_world = place


def _key_actions(rig, actions):
    for name, keys in actions.items():
        rig.animation_data_create().action = None
        for frame, pose in keys.items():
            for bone in rig.pose.bones:
                bone.location, bone.rotation_euler = pose.get(bone.name, ((0, 0, 0), (0, 0, 0)))
                bone.keyframe_insert("location", frame=frame)
                bone.keyframe_insert("rotation_euler", frame=frame)
        rig.animation_data.action.name = name
        rig.animation_data.action.use_fake_user = True


def weapon_rig(form="objects", arms=True, actions=ACTIONS):
    """The eye is at the origin, looking along +X. The pieces are "objects" on bones, "weighted", or "one mesh"."""
    bpy.context.scene.render.fps = RATE
    heads = {"root": SHOULDER, "gun": (12, -5, -7), "magazine": (18, -5, -7), "bolt": (17, -4, -4.5), "hand": WRIST}
    parents = {"root": None, "gun": "root"}
    bones = {name: (head, Vector(head) + Vector((0, 2, 0)), parents.get(name, "gun")) for name, head in heads.items()}
    rig = add_armature("Rig", bones)
    bpy.ops.object.mode_set(mode="EDIT")
    for bone in rig.data.edit_bones:
        bone.roll = 0  # The keys are then along the world's axes.
    bpy.ops.object.mode_set(mode="OBJECT")
    meshes = [_arm(rig)] if arms else []
    for name, (bone, colour, places) in PIECES.items():
        meshes.append(boxes(name, places, colour))
        if form == "objects":
            put_on_bone(meshes[-1], rig, bone)
        else:
            deform(meshes[-1], rig, {bone: 1})
    if form == "one mesh":
        select_only(*meshes)
        bpy.ops.object.join()
        bpy.context.object.name = "Model"
    _key_actions(rig, actions)
    bpy.context.scene.frame_set(1)
    select_only(rig)
    return rig


def through_file(rig, path):
    """Brings the rig back from glTF or FBX, in metres and facing -Y, as such files usually have it."""
    rig.matrix_world = Matrix.Rotation(-np.pi / 2, 4, "Z") @ Matrix.Scale(1 / 39.37, 4)
    is_gltf = path.suffix == ".glb"
    if is_gltf:
        bpy.ops.export_scene.gltf(filepath=str(path))
    else:
        bpy.ops.export_scene.fbx(filepath=str(path), add_leaf_bones=False)
    empty_scene()
    bpy.context.scene.render.fps = RATE
    (bpy.ops.import_scene.gltf if is_gltf else bpy.ops.import_scene.fbx)(filepath=str(path))
    select_only(next(item for item in bpy.context.scene.objects if item.type == "ARMATURE"))
    return bpy.context.object


class DrawnWeapon:
    """Puts a weapon's files together as RTCW and Enemy Territory do. The game's own renderer reads the models."""

    def __init__(self, folder):
        [hand] = folder.rglob("*_hand.md?")
        base = hand.stem.removesuffix("_hand")
        self.models = {path.stem.removeprefix(base): judge.draw(path) for path in hand.parent.glob(f"{base}*.md?")}
        text = re.sub("//.*", "", (hand.parent / "weapon.cfg").read_text()).replace("newfmt", "")
        self.rows = np.array(text.split(), float).reshape(-1, 7).astype(int)

    @property
    def parts(self):
        """Gives each part that has any faces, by its number."""
        names = {number: f"_barrel{number + 1 if number else ''}" for number in range(12)}
        found = {number: self.models[name] for number, name in names.items() if name in self.models}
        return {number: model for number, model in found.items() if model.positions.size}

    def _on_tag(self, points, tag, frame):
        hand = self.models["_hand"]
        place = hand.tags[frame, list(hand.tag_names).index(tag)]
        return points @ place[1:] + place[0]

    def points(self, clip, step, miscounting=False):
        """With `miscounting`, a part's frames are counted over all the rows, as RTCW does every other time."""
        row = ROWS.index(clip)
        first, _, _, _, animated, _, hidden = self.rows[row]
        drawn = [self._on_tag(self.models[""].positions[0], "tag_weapon", first + step)]
        frame = 0  # The games do not reset this between parts.
        for number, model in self.parts.items():
            if hidden >> number & 1:
                continue
            if animated >> number & 1:
                counted = self.rows if miscounting else self.rows[:row]
                frame = step + sum(each[1] for each in counted if each[4] >> number & 1)
            points = model.positions[frame if frame < len(model.positions) else 0]
            drawn.append(self._on_tag(points, f"tag_barrel{number + 1 if number else ''}", first + step))
        return np.concatenate(drawn)


def farthest_apart(a, b):
    """Returns how far any point of either set is from the other set, along the worst axis."""
    gaps = np.abs(a[:, None] - b).max(axis=-1)
    return float(max(gaps.min(axis=0).max(), gaps.min(axis=1).max()))
