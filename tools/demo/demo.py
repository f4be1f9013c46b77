"""make demo: edits the sample soldier in Blender, exports him, and shows him in Return to Castle Wolfenstein.

docs/images/soldier.png is a copy of the picture that this makes.
"""

import re
import shutil
import sys
from pathlib import Path

import bpy
import numpy as np
import studio
from judge.renderer import draw
from mathutils.kdtree import KDTree

ROOT = Path(__file__).resolve().parents[2]
OUT = ROOT / "build/demo"
GAME = OUT / "main"
SOLDIER = GAME / "models/players/soldier"
WALK = range(20, 40)
TOLERANCES = {"compressed.mdc": 0.0251, "plain.md3": 0.008}  # These are in units, along any axis.
LEAST_OVERLAP = 0.97


def copy_the_samples():
    shutil.copytree(ROOT / "sample_models/main", GAME)

    # The game has no weapons without its retail data, so the skin puts the rifle in his hands.
    shutil.copy(GAME / "models/weapons2/rifle/rifle.md3", SOLDIER / "acc")
    skin = SOLDIER / "body_default.skin"
    skin.write_text('md3_weapon, "acc/rifle.md3"\n' + skin.read_text())

    # An idle clip of one frame keeps him still, so that both pictures show the same moment.
    clips = SOLDIER / "wolfanim.cfg"
    clips.write_text(re.sub(r"idle\s+0\s+20\s+20", "idle 0 1 1", clips.read_text()))


def enlarge_his_boots():
    mesh = bpy.data.objects["l_legs"].data
    positions = np.array([vertex.co for vertex in mesh.vertices])
    height = positions[:, 2] - positions[:, 2].min()
    for side in (positions[:, 1] < 0, positions[:, 1] >= 0):
        ankle = positions[side & (height < 8)].mean(axis=0)
        growth = 0.5 * np.clip(1 - height[side] / 12, 0, 1)[:, None] * (1, 1, 0)
        positions[side] += (positions[side] - ankle) * growth
    mesh.vertices.foreach_set("co", positions.ravel())
    mesh.update()


def positions_in_scene(collection, frame):
    bpy.context.scene.frame_set(frame)
    depsgraph = bpy.context.evaluated_depsgraph_get()
    shown = [item.evaluated_get(depsgraph) for item in collection.objects if item.type == "MESH"]
    return np.array([item.matrix_world @ vertex.co for item in shown for vertex in item.data.vertices])


def furthest_from(points, others):
    """Returns how far any of the points is, along an axis, from the nearest of the others."""
    tree = KDTree(len(others))
    for index, point in enumerate(others):
        tree.insert(point, index)
    tree.balance()
    near = [[index for _, index, _ in tree.find_n(point, 8)] for point in points]
    return np.abs(others[near] - points[:, None]).max(axis=2).min(axis=1).max()


def export_and_judge_his_walk():
    """Bakes his body to the vertex formats, and compares what the game's renderer draws with the viewport."""
    body = bpy.data.collections["body"]
    scene = [positions_in_scene(body, frame) for frame in WALK]
    for name, tolerance in TOLERANCES.items():
        path = OUT / name
        bpy.ops.export_scene.wolfmodel(
            filepath=str(path), collection=body.name, frame_start=WALK[0], frame_end=WALK[-1]
        )
        frames = zip(draw(path).positions, scene, strict=True)
        difference = max(max(furthest_from(drawn, shown), furthest_from(shown, drawn)) for drawn, shown in frames)
        print(f"The game draws {name} within {difference:.4f} units of the scene; {tolerance} is allowed")
        if difference > tolerance:
            sys.exit(f"{name} differs from the scene")


def show_him_in_blender_and_in_the_game():
    room = OUT / "room"
    studio.write_room(room)
    print("Starting Return to Castle Wolfenstein")
    in_game, game_mask = studio.picture_in_game(OUT / "game", [GAME, room, OUT / "mod"])
    print("Rendering him in Blender, from the same camera")
    bpy.context.scene.frame_set(0)
    in_blender, blender_mask = studio.picture_in_blender(OUT, room)

    gap = np.ones((len(in_game), 8, 3))
    studio.save_picture(OUT / "demo.png", np.hstack([in_blender, gap, in_game]))
    overlap = (game_mask & blender_mask).sum() / (game_mask | blender_mask).sum()
    print(f"His outlines in the two pictures overlap by {overlap:.1%}")
    print(f"See {OUT / 'demo.png'}: Blender is on the left, and the game is on the right")
    if overlap < LEAST_OVERLAP:
        sys.exit("The game does not show what Blender does")


def main():
    sys.stdout.reconfigure(line_buffering=True)
    shutil.rmtree(OUT, ignore_errors=True)
    copy_the_samples()
    print(f"Importing the soldier, with his head, gear and rifle, in Blender {bpy.app.version_string}")
    bpy.ops.import_scene.wolfmodel_character(filepath=str(SOLDIER / "body.mds"))
    print("Enlarging his boots")
    enlarge_his_boots()
    bpy.ops.export_scene.wolfmodel_character(filepath=str(OUT / "mod"))
    export_and_judge_his_walk()
    show_him_in_blender_and_in_the_game()


main()
