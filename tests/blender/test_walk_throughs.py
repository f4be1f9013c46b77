"""The numbered walk-throughs that open docs/user-guide.md, step by step and into a game."""

import bpy
import pytest
from support import judge
from support.characters import image_on, import_character, meshes_of, notes, parts_of
from support.exported_mods import PIXELS_IN_A_UNIT, PROP_VIEW, export_mod, pictures, share_of
from support.materials import feed, new_material, paint, texture
from support.places import BODY, SAMPLES
from support.scene import add, edit_mode, select_only


def test_a_new_prop(tmp_path):
    crate = add(size=1)
    crate.active_material = new_material()
    image = bpy.data.images.new("Untitled", 64, 64)
    feed(crate.active_material, texture(crate.active_material, image))
    paint(image, (0, 0.8, 0))
    mod = export_mod(tmp_path / "_crate.pk3", name="crate", units="METRES")
    assert notes() == []

    [picture] = pictures(
        "openarena", tmp_path, f"{PROP_VIEW}; testmodel models/mapobjects/crate/crate.md3; shot", [mod]
    )
    assert share_of("green", picture) > 0.95
    assert judge.silhouette(picture).width == pytest.approx(39.37 * PIXELS_IN_A_UNIT * 100 / (100 - 39.37 / 2), abs=3)


def test_a_new_skin(tmp_path):
    body = meshes_of(parts_of(import_character(BODY))["body"])[0]
    select_only(body)
    paint(image_on(body), (0.8, 0, 0))
    mod = export_mod(tmp_path / "_soldier_red.pk3", skin="red")
    assert notes() == []

    mods, commands = [SAMPLES / "main", mod], f"{judge.FRONT_VIEW}; shot"
    [red] = pictures("rtcw", tmp_path / "red", commands, mods, model="soldier/red")
    [usual] = pictures("rtcw", tmp_path / "usual", commands, mods, model="soldier")
    assert share_of("red", red) > 0.7
    assert share_of("red", usual) < 0.05


def test_an_edited_character_under_a_new_name(tmp_path):
    helmet = meshes_of(parts_of(import_character(BODY))["hat"])[0]
    with edit_mode(helmet):
        bpy.ops.transform.resize(value=(2, 2, 2))
    mod = export_mod(tmp_path / "_bighat.pk3", name="bighat")
    assert notes() == []

    def helmet_width(model):
        [picture] = pictures(
            "rtcw", tmp_path / model, f"{judge.FRONT_VIEW}; shot", [SAMPLES / "main", mod], model=model
        )
        shape = judge.silhouette(picture)
        return shape.mask[shape.top : shape.top + shape.height // 9].sum(axis=1).max()

    assert helmet_width("bighat") == pytest.approx(2 * helmet_width("soldier"), rel=0.15)
