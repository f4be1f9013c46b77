"""Game Preview, the camera at the eye and mouth frames, judged by the renderer and the whole game."""

import math
import shutil
import struct

import bpy
import numpy as np
import pytest
from ffi.model import Model
from judge.pictures import Silhouette
from judge.renderer import Pose
from mathutils import Matrix
from support import judge, scene
from support.characters import (
    SOLDIER,
    assert_unedited,
    export_character,
    import_character,
    meshes_of,
    openarena_player,
    openarena_rows,
    parts_of,
    play,
)
from support.exported_mods import pictures
from support.gltf import Gltf
from support.places import BODY, HEAD, SAMPLES, openarena
from support.players import Drawing, at, gap, previewed
from support.snapshot import changes, snapshot

UNITS = 0.01
HELMET = BODY.parent / "acc/helmet.md3"
MAUSER = SAMPLES / "main/models/weapons2/mauser"


def show(seconds=0, **options):
    sliders = {name: options.pop(name, 0) for name in ("pitch", "yaw", "distance")}
    assert bpy.ops.wolfmodel.show_preview(**options) == {"FINISHED"}
    for name, value in sliders.items():
        setattr(bpy.context.scene, f"wolfmodel_preview_{name}", value)
    go_to(seconds)


def go_to(seconds):
    now = bpy.context.scene
    frame = now.frame_start + seconds * now.render.fps
    now.frame_set(int(frame), subframe=frame % 1)


def soldier(body_path, pose, head_pitch=0):
    body = Drawing(body_path, pose)
    head = Drawing(HEAD, at(0), body.tag("tag_head", head_pitch))
    helmet = Drawing(HELMET, at(0), head.tag("tag_mouth"))
    return body, head, helmet, Drawing(BODY.parent / "acc/backpack.md3", at(0), body.tag("tag_back"))


def test_legs_walk_under_a_torso_that_idles_and_aims():
    """This is the walk-through of docs/previews.md."""
    character = import_character(BODY)
    show(0.375, legs="walk", torso="idle", pitch=0.4, yaw=0.7)
    pose = Pose((27, 28, 0.5), (3, 4, 0.25), pitch=-0.3, yaw=0.7)
    assert gap(previewed(), *soldier(BODY, pose, -0.1)) < UNITS
    go_to(1.975)  # The legs are on their way from their last frame to their first.
    pose = Pose((39, 20, 0.5), (19, 0, 0.25), pitch=-0.3, yaw=0.7)
    assert gap(previewed(), *soldier(BODY, pose, -0.1)) < UNITS

    shown = {item.active_material for part in character.children for item in meshes_of(part)}
    assert set(bpy.context.scene.wolfmodel_preview.item.data.materials) == shown
    assert bpy.ops.wolfmodel.close_preview() == {"FINISHED"}
    assert not any("Preview" in each.name for each in (*bpy.data.objects, *bpy.data.meshes))


def test_a_far_body_loses_the_triangles_that_the_game_leaves_out():
    scene.import_model(BODY)
    data = BODY.read_bytes()
    (middle,) = struct.unpack_from("<f", data, struct.unpack_from("<i", data, 88)[0] + 24)
    show(legs="idle", distance=500 + middle)
    far = Drawing(BODY, Pose((0, 0, 0), (0, 0, 0), distance=500))
    assert len(previewed()) == len(far.corners) < len(Drawing(BODY, at(0)).corners)
    assert gap(previewed(), far) < UNITS


def test_an_enemy_territory_torso_plays_a_clip_of_another_mdx(tmp_path):
    game = SAMPLES / "etmain"
    character = import_character(game / "characters/soldier.char")
    for role, part in parts_of(character).items():
        for item in list(part.objects) if role != "body" else ():
            bpy.data.objects.remove(item)
    scene.select_only(character.wolfmodel_figure.origin)
    show(0.5, legs="walk", torso="wave", yaw=0.5)

    # RTCW's renderer needs both frames in one file. Enemy Territory's table of sines is the difference that is left.
    files = []
    for name, frames in (("body", [30, 30]), ("wave", [6, 6])):
        body = Model.load(game / SOLDIER / "body.mdm")
        body.set_skeleton(Model.load(game / f"animations/soldier/{name}.mdx"))
        files.append(bytearray(body.convert("mds", frames=frames).write()))
    bone_count, first = struct.unpack_from("<2i", files[0], 84)
    second = slice(first + 52 + 12 * bone_count, first + 2 * (52 + 12 * bone_count))
    files[0][second] = files[1][second]
    (tmp_path / "both.mds").write_bytes(files[0])
    assert gap(previewed(), Drawing(tmp_path / "both.mds", Pose((0, 0, 0), (1, 1, 0), yaw=0.5))) < 0.07


@pytest.mark.parametrize(("distance", "ending"), [(0, ""), (5000, "_2")])
def test_a_quake_3_player_aims_on_its_tags_and_has_its_own_levels_of_detail(distance, ending):
    import_character("models/players/kyonshi/lower.md3", game_dir=str(openarena()))
    rows = openarena_rows("kyonshi")
    attack, run = rows[7], rows[15]
    seconds = 0.1
    show(seconds, legs="LEGS_RUN", torso="TORSO_ATTACK", pitch=-0.4, yaw=0.5, distance=distance)

    def pose(first, fps):
        step, fraction = divmod(seconds * fps, 1)
        frames = (first + int(step), first + int(step) + 1, 1 - fraction)
        return Pose(frames, frames)

    folder = openarena_player("kyonshi")
    poses = {"lower": pose(run[0] - rows[13][0] + rows[6][0], run[3]), "upper": pose(attack[0], attack[3])}
    lower = Drawing(folder / "lower.md3", poses["lower"])
    upper = Drawing(folder / "upper.md3", poses["upper"], lower.tag("tag_torso", 0.3, 0.5))
    places = {"lower": None, "upper": upper.place, "head": upper.tag("tag_head", 0.1)}
    drawings = []
    for name, place in places.items():
        levels = [path for path in (folder / f"{name}{ending}.md3", folder / f"{name}.md3") if path.exists()]
        drawings.append(Drawing(levels[0], poses.get(name, at(0)), place))
    assert (folder / f"lower{ending}.md3").exists()
    assert len(previewed()) == sum(len(drawing.corners) for drawing in drawings)
    assert gap(previewed(), *drawings) < UNITS

    with pytest.raises(RuntimeError, match="TORSO_ATTACK has no frames for the legs"):
        bpy.ops.wolfmodel.show_preview(legs="TORSO_ATTACK")


def test_fixed_legs_turn_with_the_torso_and_a_fixed_torso_leaves_the_pitch_to_the_head(tmp_path):
    folder = shutil.copytree(SAMPLES / "baseq3", tmp_path / "baseq3") / "models/players/soldier"
    rows = (folder / "animation.cfg").read_bytes()
    (folder / "animation.cfg").write_bytes(b"fixedlegs\nFixedTorso\n" + rows)
    import_character(folder / "lower.md3")
    show(legs="BOTH_DEATH1", pitch=-0.4, yaw=0.5)
    lower = Drawing(folder / "lower.md3", at(0))
    upper = Drawing(folder / "upper.md3", at(0), lower.tag("tag_torso"))
    head = Drawing(folder / "head.md3", at(0), upper.tag("tag_head", 0.4))
    assert gap(previewed() @ np.array(Matrix.Rotation(0.5, 3, "Z")), lower, upper, head) < UNITS


def test_it_shows_the_users_edits_once_it_is_updated(tmp_path):
    [mesh, *_] = scene.import_model(HELMET)
    show()
    for vertex in mesh.data.vertices:
        vertex.co.z += 5
    bpy.ops.wolfmodel.show_preview(update=True)
    assert gap(previewed(), Drawing(scene.export_model(tmp_path / "helmet.md3"), at(0))) < UNITS
    assert gap(previewed(), Drawing(HELMET, at(0))) > 1


def test_nothing_of_it_changes_the_character_or_reaches_an_export(tmp_path):
    import_character(BODY)
    play("idle")
    bpy.ops.export_scene.wolfmodel_gltf(filepath=str(tmp_path / "before.glb"))
    before = snapshot()
    show(legs="walk", torso="idle", pitch=0.5, yaw=1, distance=2000)
    assert sorted(changes(before, snapshot())) == ["meshes", "objects"]

    assert_unedited(export_character(tmp_path / "mod"))
    bpy.ops.export_scene.wolfmodel_gltf(filepath=str(tmp_path / "after.glb"))
    assert (tmp_path / "after.glb").read_bytes() == (tmp_path / "before.glb").read_bytes()
    bpy.ops.export_scene.gltf(filepath=str(tmp_path / "blender.glb"), export_animations=False)
    assert not any("Preview" in name for name in Gltf(tmp_path / "blender.glb").names)


@pytest.mark.parametrize("scope", ["VISIBLE", "SELECTED", "COLLECTION"])
def test_an_export_of_the_whole_scene_leaves_it_out(tmp_path, scope):
    scene.add(size=8)
    show()
    item = bpy.context.scene.wolfmodel_preview.item
    item.hide_select = False
    item.select_set(True)
    assert len(judge.draw(scene.export_model(tmp_path / "cube.md3", scope=scope)).triangles) == 12


def test_it_goes_on_after_saving_and_the_user_may_delete_it(tmp_path):
    import_character(BODY)
    show(0.3, legs="walk", torso="idle", yaw=0.5)
    before = previewed()
    go_to(0)
    bpy.ops.wm.save_as_mainfile(filepath=str(tmp_path / "saved.blend"))
    bpy.ops.wm.open_mainfile(filepath=str(tmp_path / "saved.blend"))
    go_to(0.3)
    assert np.array_equal(previewed(), before)
    assert_unedited(export_character(tmp_path / "mod"))

    bpy.data.objects.remove(bpy.context.scene.wolfmodel_preview.item)
    go_to(0.5)
    show(0.3, legs="walk", torso="idle", yaw=0.5)
    assert np.array_equal(previewed(), before)


def rendered(path):
    render = bpy.context.scene.render
    render.engine = "CYCLES"
    render.film_transparent = True
    render.filepath = str(path)
    bpy.context.scene.cycles.samples = 1
    bpy.context.scene.cycles.use_denoising = False
    bpy.context.scene.cycles.filter_width = 0.01
    bpy.ops.render.render(write_still=True)
    image = bpy.data.images.load(str(path))
    return Silhouette(np.array(image.pixels[:]).reshape(render.resolution_y, render.resolution_x, 4)[::-1, :, 3] > 0.5)


def test_the_camera_at_the_eye_sees_the_weapon_as_rtcw_does(tmp_path):
    weapon = import_character(MAUSER / "v_mauser.mdc")
    weapon.wolfmodel_figure.origin.location = (30, 40, 50)
    bpy.context.scene.render.resolution_x, bpy.context.scene.render.resolution_y = 640, 360
    for _ in range(2):
        assert bpy.ops.wolfmodel.view_from_eye() == {"FINISHED"}
    assert len(bpy.data.cameras) == 1
    ours = rendered(tmp_path / "eye.png")

    # The weapon sways a little, and passes through its true place every 3.14 seconds.
    shots = "; ".join(["shot"] * 18)
    commands = f"give Mauser Rifle; wait 10; weapon 4; wait 150; {shots}"
    taken = pictures("rtcw", tmp_path, commands, [SAMPLES / "main"], model="soldier", r_customheight=360)
    overlaps = [judge.silhouette(picture).overlap(ours) for picture in taken]
    assert max(overlaps) > 0.95  # No picture need fall on that moment. At the ends of the sway it is 0.76.


def test_the_view_is_as_wide_as_each_engine_makes_it():
    import_character(MAUSER / "v_mauser.mdc")
    bpy.ops.wolfmodel.view_from_eye(engine="ETLEGACY")
    lens = bpy.context.scene.camera.data
    assert (math.degrees(lens.angle), lens.clip_start) == pytest.approx((106.26, 3), abs=0.01)


def test_a_mouth_frame_is_found_by_its_name(tmp_path):
    head = parts_of(import_character(BODY))["head"]
    play("walk")
    assert bpy.ops.wolfmodel.show_mouth_frame(mouth="happy_open_3") == {"FINISHED"}
    face = meshes_of(head)[0]
    assert (face.active_shape_key.name, face.active_shape_key.value) == ("frame 11", 1)
    with pytest.raises(RuntimeError, match="it has neutral_closed, neutral_open_1"):
        bpy.ops.wolfmodel.show_mouth_frame(mouth="sulking")

    scene.import_model(shutil.copy(HEAD, tmp_path / "statue.mdc"))
    with pytest.raises(RuntimeError, match="no head with mouth frames"):
        bpy.ops.wolfmodel.show_mouth_frame(mouth="neutral_closed")
