"""What a user sees and does in a real window, with a real keyboard and mouse."""

import pytest
from support.window import open_window

BODY = "main/models/players/soldier/body.mds"
# A constraint makes the export step through the frames, and the handler makes each one slow.
SLOW_SCENE = """
import time, snapshot
bpy.data.objects["body"].pose.bones["head"].constraints.new("LIMIT_ROTATION")
bpy.context.scene.frame_set(27)
bpy.data.objects["body"].pose.bones["spine"].location.x = 0.5
delay = 0.5
bpy.app.handlers.frame_change_post.append(lambda *_: time.sleep(delay * bool(addon("progress").tasks)))
before = snapshot.snapshot()
"""
IS_WORKING = "bool(addon('progress').tasks)"
IS_IDLE = "not bpy.context.window.modal_operators"
CHANGES = "snapshot.changes(before, snapshot.snapshot())"


@pytest.fixture(scope="module")
def opened(tmp_path_factory):
    with open_window(tmp_path_factory.mktemp("window")) as window:
        yield window


@pytest.fixture
def window(opened):
    """The soldier has been chosen in the file browser."""
    opened.run("bpy.app.timers.register(lambda: bpy.ops.wm.read_homefile(use_empty=True) and None)")
    opened.wait_until("not bpy.data.objects")
    opened.run(f"bpy.ops.import_scene.wolfmodel_character('INVOKE_DEFAULT', filepath='{opened.folder / BODY}')")
    opened.accept_file()
    opened.wait_until("'body' in bpy.data.objects and region('VIEW_3D', 'UI').active_panel_category == 'wolfmodel'")
    yield opened
    assert "Traceback" not in opened.log()


def shown_frames(window):
    first, last = (f"region('DOPESHEET_EDITOR').view2d.region_to_view({x}, 0)[0]" for x in (0, "width"))
    return window.run(f"(lambda width: ({first}, {last}))(region('DOPESHEET_EDITOR').width)")


def test_an_import_is_framed_and_textured_and_the_timeline_follows_a_clip_that_is_searched_for(window):
    window.run("from bpy_extras.view3d_utils import location_3d_to_region_2d as project")
    heights = window.run(
        "[project(bpy.context.region, bpy.context.region_data, (0, 0, z)).y / bpy.context.region.height"
        " for z in (-24, 48)]"
    )
    assert 0 < heights[0] < heights[0] + 0.5 < heights[1] < 1
    assert window.run("bpy.context.space_data.shading.color_type") == "TEXTURE"
    assert window.run("[bpy.data.objects[name].visible_get() for name in ('tag_head', 'tag_weapon')]") == [True, False]
    assert shown_frames(window) == pytest.approx([0, 39], abs=3)

    x, top = window.run("(lambda bar: (bar.x + 100, bar.y + bar.height))(region('VIEW_3D', 'UI'))")
    window.click(x, top - 246)
    window.xdotool("key", "w", "a", "l", "Return")
    window.wait_until("bpy.context.window_manager.wolfmodel_clip_search == 'wal'")
    window.click(x, top - 277)  # This is the list's first row, where "idle" was.
    window.wait_until("bpy.context.scene.use_preview_range")
    window.run("bpy.ops.screen.animation_cancel()")
    assert shown_frames(window) == pytest.approx([20, 39], abs=3)


def cancel(window):
    """The key before Esc would delete the selection, if it got through."""
    window.wait_until(f"{IS_WORKING} and addon('progress').tasks[-1].done > 1")
    window.point_at(500, 500)
    window.xdotool("key", "Delete", "Escape")
    window.wait_until(IS_IDLE)
    assert not window.run(IS_WORKING)
    assert window.run(CHANGES) == []


def test_esc_stops_long_work_and_leaves_the_scene_and_the_files_as_they_were(window):
    model = window.folder / "old.mds"
    model.write_bytes(b"old")
    files = set(window.folder.glob("*.*"))
    window.run("bpy.ops.wolfmodel.play_clip(clip='walk'), bpy.ops.screen.animation_cancel()")
    window.run(SLOW_SCENE)

    window.run(f"bpy.ops.export_scene.wolfmodel('INVOKE_DEFAULT', filepath='{model}')")
    window.run(f"browser().spaces.active.params.directory = b'{window.folder}'")
    window.run("browser().spaces.active.params.filename = 'old.mds'")
    window.accept_file()
    cancel(window)
    for operator in ("wolfmodel.check", "wolfmodel.add_ik", "export_scene.wolfmodel_mod"):
        assert window.run(f"bpy.ops.{operator}('INVOKE_DEFAULT')") == ["RUNNING_MODAL"]
        cancel(window)
    assert window.run("len(bpy.data.objects['body'].data.bones)") == 38
    assert model.read_bytes() == b"old"
    assert set(window.folder.glob("*.*")) == files

    window.run("delay = 0.02")
    window.run("bpy.ops.export_scene.wolfmodel_mod('INVOKE_DEFAULT', name='slow')")
    window.wait_until("bool(browser())")
    window.run(f"browser().spaces.active.params.directory = b'{window.folder}'")
    window.accept_file()
    window.wait_until(f"Path('_slow.pk3').exists() and {IS_IDLE}")
    assert window.run(CHANGES) == []
