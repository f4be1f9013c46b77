"""The portrait that Export Mod renders for a Quake 3 player that has none."""

import bpy
import numpy as np
import pytest
from support.characters import image_on, import_character, meshes_of, parts_of
from support.exported_mods import export_mod
from support.made_characters import PLAYER, write_player
from support.materials import node_of, paint


@pytest.fixture
def head(tmp_path):
    """The player's skin is green."""
    write_player(tmp_path / "baseq3")
    for icon in (tmp_path / "baseq3" / PLAYER).glob("icon_*"):
        icon.unlink()
    return meshes_of(parts_of(import_character(tmp_path / "baseq3" / PLAYER / "lower.md3"))["head"])[0]


def solid_pixels_of_icon(tmp_path):
    icon = export_mod(tmp_path / "mod", name="mine") / "models/players/mine/icon_default.tga"
    pixels = np.reshape(bpy.data.images.load(str(icon)).pixels[:], (-1, 4))
    return pixels[pixels[:, 3] > 0.99, :3]


@pytest.mark.parametrize("is_packed", [False, True])
def test_paint_that_was_not_saved_is_in_the_icon_and_is_kept(is_packed, head, tmp_path):
    images = [image_on(item) for item in bpy.context.scene.objects if item.type == "MESH"]
    for image in images:
        if is_packed:
            image.pack()
        paint(image, (0, 0, 1))
    _, green, blue = solid_pixels_of_icon(tmp_path).mean(axis=0)
    assert [(image.is_dirty, image.pixels[:3]) for image in images] == [(True, (0, 0, 1))] * len(images)
    assert image_on(head) in images
    assert blue > 2 * green


def test_a_mesh_that_is_disabled_in_renders_is_in_the_icon_as_it_is_in_the_game(head, tmp_path):
    for item in bpy.context.scene.objects:
        item.hide_render = True
    assert len(solid_pixels_of_icon(tmp_path)) > 100
    assert head.hide_render


def test_unsaved_paint_on_tiles_stops_the_export_and_is_kept(head, tmp_path):
    tiles = bpy.data.images.new("tiles", 8, 8, tiled=True)
    node_of(head.active_material, "TEX_IMAGE").image = tiles
    paint(tiles, (0, 0, 1))
    with pytest.raises(RuntimeError, match=r"needs an icon.* paint on tiles, which must be saved"):
        export_mod(tmp_path / "mod", name="mine")
    assert (tiles.is_dirty, tiles.pixels[:3], len(bpy.data.scenes)) == (True, (0, 0, 1), 1)
