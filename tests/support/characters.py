"""Importing characters, and where the game's renderer puts their parts."""

import shutil
import zipfile

import bpy
import numpy as np

from support import judge, viewport
from support.places import SAMPLES, made_once, openarena

SOLDIER = "models/players/soldier"


def import_character(path, **options):
    """Returns the character's collection."""
    assert bpy.ops.import_scene.wolfmodel_character(filepath=str(path), **options) == {"FINISHED"}
    return next(each for each in bpy.data.collections if bpy.context.collection in list(each.children))


def export_character(path):
    assert bpy.ops.export_scene.wolfmodel_character(filepath=str(path)) == {"FINISHED"}
    return path


def play(name):
    """Returns the scene frames that the clip takes."""
    assert bpy.ops.wolfmodel.play_clip(clip=name) == {"FINISHED"}
    return range(bpy.context.scene.frame_preview_start, bpy.context.scene.frame_preview_end + 1)


def shown(part, frames):
    positions = []
    for frame in frames:
        bpy.context.scene.frame_set(frame)
        positions.append(positions_of(part))
    return np.array(positions)


def export_clips(path, **options):
    assert bpy.ops.export_scene.wolfmodel_clips(filepath=str(path), **options) == {"FINISHED"}
    return path


def assert_unedited(folder, game="main"):
    """Asserts that the folder holds every file of the sample soldier, byte for byte."""
    files = (SAMPLES / game).rglob("*.*")
    wanted = [path for path in files if not (path.stem == "rifle" or {"mauser", "weapons"} & set(path.parts[-2:]))]
    written = {path.relative_to(folder): path.read_bytes() for path in folder.rglob("*.*")}
    assert sorted(written) == sorted(path.relative_to(SAMPLES / game) for path in wanted)
    assert [path for path, data in written.items() if data != (SAMPLES / game / path).read_bytes()] == []


def notes():
    """Returns the warnings of the last export or check."""
    return [note.text for note in bpy.context.window_manager.wolfmodel_notes]


def parts_of(character):
    """Returns the parts that are shown, by role."""
    return {part.wolfmodel_part.role: part for part in character.children if not part.hide_viewport}


def meshes_of(part):
    return [item for item in part.objects if item.type == "MESH"]


def tag_of(part, name):
    return next(item for item in part.objects if item.wolfmodel.file_name == name)


def positions_of(part):
    return np.concatenate([viewport.world_positions(item) for item in meshes_of(part)])


def image_on(item):
    nodes = item.active_material.node_tree.nodes if item.active_material.node_tree else ()
    return next((node.image for node in nodes if node.type == "TEX_IMAGE"), None)


def copy_of_game(tmp_path, name="main"):
    return shutil.copytree(SAMPLES / name, tmp_path / "game" / name)


def zipped_game(tmp_path, name="main"):
    folder = tmp_path / "zipped" / name
    folder.mkdir(parents=True)
    with zipfile.ZipFile(folder / "pak0.pk3", "w") as archive:
        for file in (SAMPLES / name).rglob("*.*"):
            archive.write(file, file.relative_to(SAMPLES / name))
    return folder


def unzipped(archive_path):
    with zipfile.ZipFile(archive_path) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def clip_rows(text):
    """Returns the numbers in each row of an animation.cfg."""
    return [
        [int(word) for word in line.split()[:4]] for line in text.decode().splitlines() if line.strip()[:1].isdigit()
    ]


def openarena_player(player):
    """Returns a folder with the player's files, as Python's own unzip finds them in the game's order."""

    def fill(folder):
        for path in sorted(openarena().glob("*.pk3")):
            with zipfile.ZipFile(path) as archive:
                archive.extractall(folder, [name for name in archive.namelist() if f"models/players/{player}/" in name])

    return made_once(f"openarena-player-{player}", fill) / "models/players" / player


def openarena_rows(player):
    return clip_rows((openarena_player(player) / "animation.cfg").read_bytes())


def chained(*links, scale=1):
    """Returns the last model's corners in the world. A link is a file, its frame and the tag of the next link."""
    axes, origin = np.eye(3) * scale, np.array([0, 0, 24 * (scale - 1)])
    for path, frame, tag_name in links[:-1]:
        game = judge.draw(path, [frame])
        tag = game.tags[0, list(game.tag_names).index(tag_name)]
        axes, origin = tag[1:] @ axes, tag[0] @ axes + origin
    path, frame = links[-1]
    game = judge.draw(path, [frame])
    return game.positions[0][game.triangles[:, [0, 2, 1]].ravel()] @ axes + origin


def gap(part, expected):
    """Returns how far a corner is from the game's, at most. Vertices would not pair off, as import adds some."""
    corners = [
        viewport.world_positions(item)[viewport.read(item.data.loops, "vertex_index", 1, np.int32)]
        for item in meshes_of(part)
    ]
    return judge.distance(np.concatenate(corners), expected)
