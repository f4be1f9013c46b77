"""A .blend saved by any release opens whole, with the files that it was made from long gone."""

import json
import zipfile

import bpy
import pytest
from support.scene import export_model, select_only
from support.stored_data import RELEASED, digest, stored_values


@pytest.fixture(params=sorted(RELEASED.glob("*.blend")), ids=lambda path: path.stem)
def record(request):
    bpy.ops.wm.open_mainfile(filepath=str(request.param))
    return json.loads(request.param.with_suffix(".json").read_text())


def test_the_current_data_version_has_its_file(addon):
    assert (RELEASED / f"version-{addon('stored.properties').DATA_VERSION}.blend").exists()


def test_every_stored_value_is_read_back(record):
    assert {place: value for place, value in stored_values().items() if place in record["values"]} == record["values"]


def test_each_model_exports_as_the_file_it_came_from(record, tmp_path):
    for name, expected in record["sources"].items():
        path = tmp_path / name
        assert digest(export_model(path, collection=path.stem)) == expected, name


@pytest.mark.parametrize(("body", "extension"), [("rtcw", "mds"), ("et", "mdm")])
def test_a_character_plays_its_clips_and_goes_back_to_its_game_paths(record, body, extension, tmp_path):
    select_only(next(item for item in bpy.data.collections[body].objects if item.type == "ARMATURE"))
    bpy.ops.wolfmodel.play_clip(clip="walk")
    assert (bpy.context.scene.frame_preview_start, bpy.context.scene.frame_preview_end) == (20, 39)
    bpy.ops.export_scene.wolfmodel_character(filepath=str(tmp_path / "soldier.pk3"))
    with zipfile.ZipFile(tmp_path / "soldier.pk3") as archive:
        archive.extractall(tmp_path)
    assert digest(tmp_path / f"models/players/soldier/body.{extension}") == record["sources"][f"{body}.{extension}"]
    assert (tmp_path / "models/players/soldier/head.mdc").exists()
