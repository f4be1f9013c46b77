"""make demo: import the sample soldier, edit him, export MDC and MD3, compare them with the scene, and render."""

import sys
from pathlib import Path

import bpy
import numpy as np
from mathutils.kdtree import KDTree
from studio import GAME, render, soldier_with_rifle
from support.blender import addon

OUT = Path(__file__).resolve().parents[2] / "build/demo"
WALK = range(20, 40)
TOLERANCES = {"compressed.mdc": 0.0251, "plain.md3": 0.008}  # units, along any axis
SPACING = 42


def enlarge_his_boots():
    mesh = bpy.data.objects["l_legs"].data
    positions = np.array([vertex.co for vertex in mesh.vertices])
    height = positions[:, 2] - positions[:, 2].min()
    for side in (positions[:, 1] < 0, positions[:, 1] >= 0):
        ankle = positions[side & (height < 8)].mean(axis=0)
        growth = 0.8 * np.clip(1 - height[side] / 12, 0, 1)[:, None] * (1, 1, 0)
        positions[side] += (positions[side] - ankle) * growth
    mesh.vertices.foreach_set("co", positions.ravel())
    mesh.update()


def positions_in_scene(frame):
    bpy.context.scene.frame_set(frame)
    shown = [item for item in bpy.context.evaluated_depsgraph_get().objects if item.type == "MESH"]
    return np.array([item.matrix_world @ vertex.co for item in shown for vertex in item.data.vertices])


def furthest_from(points, others):
    tree = KDTree(len(others))
    for index, point in enumerate(others):
        tree.insert(point, index)
    tree.balance()
    near = [[index for _, index, _ in tree.find_n(point, 8)] for point in points]
    return np.abs(others[near] - points[:, None]).max(axis=2).min(axis=1).max()


def largest_difference(path, scene):
    with addon("ffi.model").Model.load(path) as model:
        frames = zip(model.vertices()[0], scene, strict=True)
        return max(max(furthest_from(file, shown), furthest_from(shown, file)) for file, shown in frames)


def stand_beside(path, place):
    bpy.ops.import_scene.wolfmodel(filepath=str(path), game_dir=str(GAME))
    for item in bpy.context.collection.objects:
        item.delta_location.y = SPACING * place


def main():
    OUT.mkdir(parents=True, exist_ok=True)
    print(f"Importing body.mds, with its head, gear and rifle, in Blender {bpy.app.version_string}")
    soldier_with_rifle()
    bpy.data.objects.remove(bpy.data.objects["tag_mouth.001"])  # the head's; in one file, the body's is enough
    print("Enlarging his boots")
    enlarge_his_boots()
    scene = [positions_in_scene(frame) for frame in WALK]

    for name, tolerance in TOLERANCES.items():
        path = OUT / name
        bpy.ops.export_scene.wolfmodel(filepath=str(path), scope="VISIBLE", frame_start=WALK[0], frame_end=WALK[-1])
        difference = largest_difference(path, scene)
        print(f"{name} is within {difference:.4f} units of the scene in {len(WALK)} frames; {tolerance} is allowed")
        if difference > tolerance:
            sys.exit(f"{name} differs from the scene")

    for place, name in enumerate(TOLERANCES, 1):
        stand_beside(OUT / name, place)
    bpy.context.scene.frame_set(WALK[-1])  # the files hold their last frame
    render(OUT / "demo.png", centre=(0, SPACING, 11), width=165)
    print(f"Rendered {OUT / 'demo.png'}: the edited scene, then the MDC and the MD3 imported again")


main()
