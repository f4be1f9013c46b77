"""Skeletal models for the Blender tests: the sample's files, and a figure rigged from nothing."""

import subprocess

import bpy

from support import viewport
from support.places import COMMAND, SAMPLES
from support.scene import add, add_armature, add_empty, key, select_only, set_frames
from support.skeletal_files import skeleton

MDM = SAMPLES / "etmain/models/players/soldier/body.mdm"
MDX = SAMPLES / "etmain/animations/soldier/body.mdx"
WAVE = SAMPLES / "etmain/animations/soldier/wave.mdx"
STOCK_MDM = "et/etmain/models/players/temperate/allied/soldier/body.mdm"
STOCK_MDX = "et/etmain/animations/human/base/body.mdx"

FIGURE = {
    "hips": ((0, 0, 0), (0, 0, 6), None),
    "spine": ((0, 0, 8), (1, 0, 14), "hips"),
    "chest": ((1, 0, 16), (1, 0.1, 16.2), "spine"),
    "arm": ((1, 4, 24), (1, 14, 23), "chest"),
    "hand": ((1, 14, 23), (9, 60, 23), "arm"),
    "leg": ((0, 2, 0), (0, 2, -20), "hips"),
}


def the_armature():
    return next(item for item in bpy.context.scene.objects if item.type == "ARMATURE")


def edit_bones(change):
    select_only(the_armature())
    bpy.ops.object.mode_set(mode="EDIT")
    change(the_armature().data.edit_bones)
    bpy.ops.object.mode_set(mode="OBJECT")


def as_mds(mdm, mdx):
    """The game's renderer reads no MDM."""
    path = mdm.with_suffix(".mds")
    subprocess.run([COMMAND, "convert", mdm, path, "--mdx", mdx], check=True, capture_output=True)
    return path


def bones_in(path):
    """By name, in the file's order."""
    return {bone["name"].decode(): bone for bone in skeleton(path.read_bytes())[0]}


def bind(item, rig, weigh):
    """`weigh` gives the weights of a place in the world, by bone."""
    bpy.context.view_layer.update()
    for index, place in enumerate(viewport.world_positions(item)):
        for name, weight in weigh(place).items():
            (item.vertex_groups.get(name) or item.vertex_groups.new(name=name)).add([index], weight, "REPLACE")
    item.parent = rig
    item.modifiers.new("Armature", "ARMATURE").object = rig
    return item


def hang(item, rig, bone):
    item.parent, item.parent_type, item.parent_bone = rig, "BONE", bone
    return item


def _weigh_body(place):
    """These add up to anything but 1."""
    height = place[2]
    if height < -2:
        return {"leg": 0.6, "hips": 0.3 if height > -10 else 0}
    return {"hips": max(0, 0.9 - height / 14), "spine": 0.7, "chest": max(0, height / 26 - 0.2), "no such bone": 1}


def figure(**more_bones):
    """Its armature and its body, moving over the scene's frames."""
    rig = add_armature("Rig", FIGURE | more_bones)
    body = add("uv_sphere", segments=12, ring_count=14, radius=1, location=(0, 0, 3), scale=(5, 7, 23))
    body.name = "Body"
    bpy.ops.object.shade_smooth()
    bind(body, rig, _weigh_body)
    arm = add("cylinder", vertices=6, radius=1.5, depth=16, location=(1, 12, 23), rotation=(1.57, 0, 0))
    bind(arm, rig, lambda place: {"arm": 0.5, "hand": 0.8 * (place[1] > 12)})
    hang(add_empty("tag_weapon", location=(1, -40, 2), rotation_euler=(0.3, 1, 2)), rig, "hand")
    set_frames(1, 6)
    for turn, name in enumerate(FIGURE, 1):
        key(rig.pose.bones[name], "rotation_euler", {1: (0.1, 0, 0), 6: (0.15 * turn, 0.5, -0.3)})
    key(rig.pose.bones["hips"], "location", {1: (0, 0, 0), 6: (9, 2, -4)})
    return rig, body


def hang_in_place(item, rig, bone):
    bpy.context.view_layer.update()
    place = item.matrix_world.copy()
    hang(item, rig, bone)
    bpy.context.view_layer.update()
    item.matrix_world = place
    return item
