"""What the random sequences of test_habits.py have found, each reduced to its few steps."""

import bpy
import pytest
from support import habits
from support.characters import SOLDIER, export_character, import_character, notes
from support.differences import at_steps, differences, in_viewport
from support.materials import new_image, node_of
from support.places import BODY
from support.scene import add_empty, move_to, select_only
from support.sequences import Sequence, write_games


@pytest.fixture(scope="module")
def games(tmp_path_factory):
    return write_games(tmp_path_factory.mktemp("games"))


@pytest.fixture
def start(games, tmp_path):
    """Imports a subject, takes the steps, and returns the sequence."""

    def take(subject, *steps):
        sequence = Sequence(subject, games, tmp_path)
        sequence.take([(step, 0) for step in steps])
        return sequence

    return take


def assert_plays_as_in_the_game(sequence):
    for clips in sequence.subject.poses:
        drawn = sequence.in_game(clips)
        assert not differences(drawn, in_viewport(clips, range(len(drawn[0].corners))))


def assert_warned(tmp_path, words):
    habits.choose_character()
    export_character(tmp_path / "mod")
    assert [note for note in notes() if words in note]


@pytest.mark.parametrize("subject", ["weapon", "quake"])
@pytest.mark.parametrize("bring", [habits.link, habits.override])
def test_a_linked_part_plays_a_clip_whose_frames_have_other_numbers(subject, bring, start):
    assert_plays_as_in_the_game(start(subject, bring))


def test_a_clip_plays_although_another_track_was_solo(start):
    sequence = start("et")
    bpy.data.objects["body"].animation_data.nla_tracks[0].is_solo = True
    assert_plays_as_in_the_game(sequence)


def rename(tag):
    tag.name = "tag_other"


def delete(tag):
    select_only(tag)
    bpy.ops.object.delete()


def move_to_the_part_on_it(tag):
    bpy.data.collections["v_gun_hand"].objects.unlink(tag)
    bpy.data.collections["v_gun"].objects.link(tag)


@pytest.mark.parametrize("lose", [rename, delete, move_to_the_part_on_it])
def test_losing_the_tag_that_a_part_is_on_is_warned_of(lose, start, tmp_path):
    start("weapon")
    lose(bpy.data.objects["tag_weapon"])
    assert_warned(tmp_path, "the game puts v_gun on tag_weapon, but")


@pytest.mark.parametrize(
    ("tag", "words"),
    [("tag_weapon", "the game puts helmet on tag_mouth, but here"), ("tag_mouth", "helmet, net: not parented to")],
)
def test_attaching_a_part_to_a_tag_that_the_game_does_not_use_for_it_is_warned_of(tag, words, start, tmp_path):
    start("soldier")
    select_only(bpy.data.collections["body"].objects[tag], bpy.data.objects["helmet"])
    bpy.ops.wolfmodel.attach_to_tag()
    assert_warned(tmp_path, words)


def test_a_mesh_that_shares_only_its_parent_with_a_moving_tag_is_warned_of(start, tmp_path):
    start("quake")
    bpy.data.objects["u_torso"].parent = bpy.data.objects["tag_torso"].parent
    assert_warned(tmp_path, "u_torso: not parented to tag_torso")


def test_a_mesh_under_an_empty_that_is_off_the_tag_is_warned_of(start, tmp_path):
    start("quake")
    handle = bpy.data.objects["h_head"].parent = add_empty("handle")
    move_to(handle, bpy.data.collections["head"])
    assert_warned(tmp_path, "handle: not parented to tag_head")


def test_a_part_stays_in_place_when_a_copy_replaces_its_tag(start):
    sequence = start("quake")
    tag = bpy.data.objects["tag_torso"]
    select_only(tag)
    bpy.ops.object.duplicate()
    delete(tag)
    sequence.taken.add(habits.delete)
    sequence.export_and_judge(0)
    assert not sequence.excused


def test_a_new_tag_in_the_head_replaces_its_deleted_one_although_the_body_has_that_name_too(start):
    sequence = start("soldier")
    tag = bpy.data.objects["helmet"].parent
    select_only(tag)
    bpy.ops.object.duplicate()
    select_only(bpy.context.object, bpy.data.objects["helmet"], bpy.data.objects["net"])
    bpy.ops.object.parent_set(keep_transform=True)
    delete(tag)
    sequence.export_and_judge(0)
    assert not [line for line in sequence.log if "warning" in line]


def test_an_armature_that_was_moved_out_of_its_part_is_warned_of(start, tmp_path):
    start("et")
    move_to(bpy.data.objects["body"], bpy.data.collections["head"])
    assert_warned(tmp_path, "the armature body is no longer in body")


def test_a_tag_of_the_first_part_that_follows_another_part_is_warned_of(start, tmp_path):
    start("weapon")
    bpy.data.objects["tag_weapon"].parent = bpy.data.objects["barrel"]
    assert_warned(tmp_path, "tag_weapon follows barrel of another part")


def test_export_clips_names_the_deleted_part_that_has_the_clips(tmp_path):
    import_character(BODY)
    body = bpy.data.collections["body"]
    bpy.data.batch_remove([body, *body.objects])
    habits.choose_character()
    with pytest.raises(RuntimeError, match=r"the collection of \S+body.mds was deleted"):
        bpy.ops.export_scene.wolfmodel_clips(filepath=str(tmp_path / "body.mds"))


@pytest.mark.parametrize("bring", [habits.link, habits.override])
def test_a_part_that_linking_left_out_of_the_scene_is_warned_of(bring, start, tmp_path):
    def take_the_head_out(_user):
        head = bpy.data.collections["head"]
        habits.the_character().children.unlink(head)
        bpy.context.scene.collection.children.link(head)

    start("quake", take_the_head_out, bring)
    assert_warned(tmp_path, "h_head is not in the scene, but was exported, since head is still a part")


@pytest.mark.parametrize(("parent", "part"), [("tag_head", "head"), ("h_head", "head"), ("u_torso", "upper")])
def test_a_new_mesh_in_the_wrong_part_is_told_the_right_one(parent, part, start, tmp_path):
    sequence = start("quake")
    bpy.ops.mesh.primitive_cone_add()
    cone = bpy.context.object
    cone.data.materials.append(bpy.data.objects["h_head"].active_material)
    cone.parent = bpy.data.objects[parent]
    assert_warned(tmp_path, f"move it into the collection {part},")
    move_to(cone, bpy.data.collections[part])
    sequence.taken.add(habits.move_to_another_collection)
    sequence.export_and_judge(0)
    assert not sequence.excused


def lengthen_by_keys(_clip):
    bpy.ops.wolfmodel.split_clips(clips="idle")
    bpy.ops.wolfmodel.play_clip(clip="idle")
    bpy.data.objects["body"].pose.bones[0].keyframe_insert("location", frame=29)


def lengthen_by_number(clip):
    clip.length = 30


@pytest.mark.parametrize("lengthen", [lengthen_by_keys, lengthen_by_number])
@pytest.mark.parametrize(("typed", "written"), [(None, "30"), (5, "5"), (0, "0")])
def test_a_clip_that_looped_whole_still_does_when_longer_unless_loop_was_set(lengthen, typed, written, tmp_path):
    clip = import_character(BODY).wolfmodel_figure.clips["idle"]
    lengthen(clip)
    if typed is not None:
        clip.loop = typed
    text = (export_character(tmp_path) / SOLDIER / "wolfanim.cfg").read_text()
    row = next(line.split() for line in text.splitlines() if line.startswith("idle"))
    assert row[2:4] == ["30", written]


def test_a_tag_that_was_deleted_with_the_part_on_it_is_named(start, tmp_path):
    start("weapon")
    barrel = bpy.data.collections["v_gun_barrel"]
    bpy.data.batch_remove([barrel, *barrel.objects, bpy.data.objects["tag_barrel"]])
    assert_warned(tmp_path, "the weapon has no tag_barrel")


def test_a_weighted_mesh_that_was_moved_to_another_part_is_warned_of(start, tmp_path):
    start("et")
    move_to(bpy.data.objects["u_lfthand"], bpy.data.collections["head"])
    assert_warned(tmp_path, "u_lfthand follows body of another part")


@pytest.mark.parametrize(
    ("subject", "action", "owner"), [("quake", "upper u_arms", "u_arms"), ("soldier", "body", "body")]
)
def test_what_stands_still_because_its_action_was_deleted_is_named(subject, action, owner, start, tmp_path):
    start(subject)
    bpy.data.actions.remove(bpy.data.actions[action])
    assert_warned(tmp_path, f"the action of {owner} was deleted, so it now stands still")


def test_a_new_image_in_a_cut_out_is_drawn_by_a_shader_of_the_mod(start, tmp_path):
    sequence = start("et")
    node = node_of(bpy.data.objects["net"].active_material, "TEX_IMAGE")
    node.image = new_image(sequence.game / "textures/lace.tga")
    mod = export_character(tmp_path / "mod")
    shown = in_viewport(["idle"], range(1))
    assert not differences(at_steps(sequence.in_game(["idle"], mod.joinpath), [0]), shown)
    (script,) = mod.glob("scripts/*.shader")
    script.write_text(script.read_text().replace("lace", "other"))
    assert differences(at_steps(sequence.in_game(["idle"], mod.joinpath), [0]), shown)


def test_a_clip_of_a_pushed_down_timeline_plays_although_another_clip_s_track_is_unmuted(start):
    sequence = start("quake")
    animation = bpy.data.objects["u_torso"].data.shape_keys.animation_data
    animation.nla_tracks.new().strips.new("pushed down", 0, animation.action)
    animation.action = None
    bpy.ops.wolfmodel.split_clips(clips="TORSO_ATTACK")
    animation.nla_tracks["TORSO_ATTACK"].mute = False
    assert_plays_as_in_the_game(sequence)
