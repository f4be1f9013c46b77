"""Ordinary things that people do to a character in Blender. Each is a function of the `User` who does it.

A step finds its objects anew, because undoing or opening a file replaces every object. What it returns is logged.
"""

import random
from dataclasses import dataclass
from pathlib import Path

import bpy
from mathutils import Quaternion, Vector

from support import blender
from support.materials import new_image, node_of
from support.places import RIFLE
from support.scene import import_model, new_collection

ARRANGING = []  # These must change nothing in the game.
EDITS = []  # These may.


class NothingToDo(Exception):
    """The scene has nothing that the step could be done to."""


@dataclass
class User:
    random: random.Random
    folder: Path  # The user's own files go here.
    game: Path
    clips: list  # The names of the clips that are compared.

    def pick(self, choices):
        choices = list(choices)
        if not choices:
            raise NothingToDo
        return self.random.choice(choices)

    def offset(self):
        return Vector([self.random.choice((-1, 1)) * self.random.uniform(1, 3) for _ in range(3)])

    def new_name(self, start):
        return f"{start}{self.random.randrange(10**6)}"


def arranging(step):
    ARRANGING.append(step)
    return step


def edit(step):
    EDITS.append(step)
    return step


def the_character():
    return next(each for each in bpy.context.scene.collection.children_recursive if each.wolfmodel_figure.is_character)


def own_objects():
    """Returns all but the objects of an unrelated model, in an order that is the same in every run."""
    return sorted((item for item in bpy.context.scene.objects if "unrelated" not in item), key=lambda item: item.name)


def objects(*types):
    return [item for item in own_objects() if item.is_editable and (item.type in types or not types)]


def local(items):
    return [item for item in items if not (item.library or item.override_library)]


def visible(items):
    return [item for item in items if item.visible_get()]


def collections():
    return [each for each in bpy.context.scene.collection.children_recursive if "unrelated" not in each]


def parts():
    return local(each for each in collections() if each.wolfmodel_part.place)


def animated():
    owners = (owner for item in objects() for owner in (item, getattr(item.data, "shape_keys", None)))
    return [owner for owner in owners if owner and owner.is_editable and owner.animation_data]


def tracks():
    return [track for owner in local(animated()) for track in owner.animation_data.nla_tracks]


def layer_of(collection):
    layers = [bpy.context.view_layer.layer_collection]
    for layer in layers:
        layers.extend(layer.children)
    return next(layer for layer in layers if layer.collection == collection)


def select(*items):
    for item in bpy.context.view_layer.objects:
        item.select_set(item in items)
    bpy.context.view_layer.objects.active = items[0]


def choose_character():
    """Makes the character active, as a user must before pressing one of its buttons."""
    bpy.context.view_layer.update()
    for item in bpy.context.view_layer.objects:
        item.select_set(False)
    bpy.context.view_layer.active_layer_collection = layer_of(the_character())


# ---- Collections ----


@arranging
def link_to_a_new_collection(user):
    item = user.pick(objects())
    new_collection(user.new_name("extra")).objects.link(item)
    return item.name


@arranging
def link_to_another_part(user):
    item = user.pick(item for item in objects() if item.wolfmodel.source)
    part = user.pick(part for part in parts() if part not in item.users_collection)
    part.objects.link(item)
    return item.name, part.name


def _move(item, collection):
    for old in local(item.users_collection):
        old.objects.unlink(item)
    collection.objects.link(item)
    return item.name, collection.name


@arranging
def move_to_a_sub_collection(user):
    part = user.pick(parts())
    item = user.pick(item for item in part.objects if len(item.users_collection) == 1)
    return _move(item, new_collection(user.new_name("sub"), part))


@edit
def move_to_another_collection(user):
    return _move(user.pick(local(objects())), user.pick([bpy.context.scene.collection, *local(collections())]))


@arranging
def nest_a_part(user):
    part = user.pick(parts())
    outside = [each for each in local(collections()) if each not in (part, *part.children_recursive)]
    parent = user.pick([*outside, None]) or new_collection(user.new_name("shelf"))
    for old in (bpy.context.scene.collection, *collections()):
        if part in list(old.children):
            old.children.unlink(part)
    parent.children.link(part)
    return part.name, parent.name


@arranging
def activate_a_collection(user):
    collection = user.pick(collections())
    bpy.context.view_layer.active_layer_collection = layer_of(collection)
    return collection.name


@edit
def delete_a_part(user):
    part = user.pick(parts())
    name = part.name
    bpy.data.batch_remove([part, *part.objects])
    return name


# ---- Names ----


@arranging
def rename_a_collection(user):
    collection = user.pick(local(collections()))
    collection.name = user.new_name("group")
    return collection.name


@edit
def rename_an_object(user):
    item = user.pick(local(objects()))
    old = item.name
    item.name = user.new_name(user.pick(["thing", "Thing "]))
    return old, item.name


@arranging
def rename_an_action_or_a_material(user):
    item = user.pick(local([*bpy.data.actions, *bpy.data.materials]))
    old = item.name
    item.name = user.new_name("data")
    return old


@arranging
def rename_a_track(user):
    track = user.pick(tracks())
    track.name = user.pick(user.clips)
    return track.name


# ---- Objects ----


@arranging
def place_the_character(user):
    origin = user.pick(item for item in objects("EMPTY") if item.wolfmodel.is_origin)
    origin.location += 10 * user.offset()
    origin.rotation_euler.z += 1


@edit
def move_an_object(user):
    item = user.pick(objects())
    item.location += user.offset()
    return item.name


@edit
def scale_an_object(user):
    item = user.pick(objects())
    item.scale *= 1.25
    return item.name


@edit
def parent(user):
    child = user.pick(visible(objects("MESH", "EMPTY")))
    carrier = user.pick(item for item in visible(objects()) if item not in (child, *child.children_recursive))
    select(carrier, child)
    bpy.ops.object.parent_set(type="OBJECT", keep_transform=True)
    return child.name, carrier.name


@edit
def clear_parent(user):
    item = user.pick(item for item in visible(objects()) if item.parent)
    select(item)
    bpy.ops.object.parent_clear(type=(how := user.pick(["CLEAR", "CLEAR_KEEP_TRANSFORM"])))
    return item.name, how


@edit
def duplicate(user):
    item = user.pick(visible(objects()))
    select(item)
    bpy.ops.object.duplicate(linked=(linked := user.pick([False, True])))
    bpy.context.object.location += user.offset()
    return item.name, f"{linked=}"


@edit
def delete(user):
    item = user.pick(visible(local(objects())))
    name = item.name
    select(item)
    bpy.ops.object.delete()
    return name


@edit
def attach_to_another_tag(user):
    item = user.pick(visible(objects("MESH")))
    tag = user.pick(each for each in visible(objects("EMPTY")) if each.name.startswith("tag_"))
    select(tag, item)
    bpy.ops.wolfmodel.attach_to_tag()
    return item.name, tag.name


@edit
def apply_a_transform(user):
    item = user.pick(item for item in visible(local(objects("MESH"))) if item.data.users == 1)
    item.location += user.offset()
    select(item)
    bpy.ops.object.transform_apply()
    return item.name


@arranging
def hide_an_object(user):
    item = user.pick(visible(objects()))
    if user.pick([False, True]):
        item.hide_set(True)
    else:
        item.hide_viewport = True
    return item.name, f"{item.hide_viewport=}"


@arranging
def hide_a_part(user):
    part = user.pick(parts())
    owner, name = user.pick([(part, "hide_viewport"), (layer_of(part), "hide_viewport"), (layer_of(part), "exclude")])
    setattr(owner, name, True)
    return part.name, type(owner).__name__, name


@arranging
def import_an_unrelated_model(_user):
    import_model(RIFLE)
    for item in (bpy.context.collection, *bpy.context.collection.objects):
        item["unrelated"] = True


# ---- Shapes and materials ----


@edit
def reshape(user):
    item = user.pick(item for item in objects("MESH") if item.data.is_editable)
    vertex = user.random.randrange(len(item.data.vertices))
    offset = user.offset()
    item.data.vertices[vertex].co += offset
    for block in item.data.shape_keys.key_blocks if item.data.shape_keys else ():
        block.data[vertex].co += offset
    item.data.update()
    return item.name


@edit
def add_a_modifier(user):
    item = user.pick(objects("MESH"))
    item.modifiers.new("Displace", "DISPLACE").direction = "Z"
    return item.name


@edit
def add_a_mesh(user):
    sibling = user.pick(visible(local(objects("MESH"))))
    bpy.context.view_layer.active_layer_collection = layer_of(user.pick([*sibling.users_collection, the_character()]))
    bpy.ops.mesh.primitive_cube_add(location=5 * user.offset())
    cube = bpy.context.object
    cube.data.materials.append(sibling.active_material)
    cube.parent = user.pick([sibling.parent, sibling, None])
    return cube.name, cube.users_collection[0].name, cube.parent and cube.parent.name


@edit
def assign_another_material(user):
    item = user.pick(item for item in local(objects("MESH")) if item.data.is_editable)
    item.active_material = user.pick(other.active_material for other in objects("MESH"))
    return item.name, item.active_material.name


@edit
def change_an_image(user):
    material = user.pick(local(item.active_material for item in objects("MESH")))
    node_of(material, "TEX_IMAGE").image = new_image(user.game / "textures" / f"{user.new_name('paint')}.tga")
    return material.name


@arranging
def switch_skin(user):
    choose_character()
    skin = user.pick(skin.name for skin in the_character().wolfmodel_figure.skins)
    bpy.ops.wolfmodel.switch_skin(skin=skin)
    return skin


# ---- Animation ----


@arranging
def change_frame(user):
    bpy.context.scene.frame_set(user.random.randrange(12))
    return bpy.context.scene.frame_current


@arranging
def change_the_frame_range(user):
    bpy.context.scene.frame_end = user.random.randrange(1, 60)


@arranging
def play_a_clip(user):
    choose_character()
    bpy.ops.wolfmodel.play_clip(clip=(clip := user.pick(user.clips)))
    return clip


@arranging
def show_the_whole_timeline(_user):
    choose_character()
    bpy.ops.wolfmodel.stop_clips()


@arranging
def split_clips(user):
    choose_character()
    clips = ",".join(user.random.sample(user.clips, 2))
    bpy.ops.wolfmodel.split_clips(clips=clips)
    return clips


@arranging
def solo_a_track(user):
    track = user.pick(tracks())
    track.is_solo = True
    return track.id_data.name, track.name


@arranging
def mute_or_unmute_a_track(user):
    track = user.pick(tracks())
    track.mute = not track.mute
    return track.id_data.name, track.name, f"{track.mute=}"


@arranging
def delete_a_track(user):
    track = user.pick(track for track in tracks() if not track.is_solo)
    words = track.id_data.name, track.name
    track.id_data.animation_data.nla_tracks.remove(track)
    return words


@arranging
def unlink_an_action(user):
    owner = user.pick(animated())
    owner.animation_data.action = None
    return owner.name


@arranging
def push_down_an_action(user):
    owner = user.pick(owner for owner in local(animated()) if owner.animation_data.action)
    animation = owner.animation_data
    action = animation.action
    animation.nla_tracks.new().strips.new(action.name, int(action.frame_range[0]), action)
    animation.action = None
    return owner.name, action.name


@edit
def delete_an_action(user):
    action = user.pick(local(bpy.data.actions))
    name = action.name
    bpy.data.actions.remove(action)
    return name


@edit
def bake(user):
    item = user.pick(item for item in visible(local(objects("ARMATURE", "EMPTY"))) if item.animation_data)
    select(item)
    kind = "POSE" if item.pose else "OBJECT"
    bpy.ops.nla.bake(frame_start=0, frame_end=5, only_selected=False, visual_keying=True, bake_types={kind})
    return item.name


def _turn(user):
    """Turns a bone or a moving tag."""
    item = user.pick(item for item in objects("ARMATURE", "EMPTY") if item.animation_data)
    target = item.pose.bones[user.pick(["head", "pelvis"])] if item.pose else item
    target.rotation_quaternion = target.rotation_quaternion @ Quaternion(user.offset(), 0.4)
    return target


@edit
def pose_without_a_key(user):
    return _turn(user).name


@edit
def key_a_pose(user):
    target = _turn(user)
    return target.name, target.keyframe_insert("rotation_quaternion")


@edit
def play_a_clip_and_key_a_pose(user):
    return play_a_clip(user), key_a_pose(user)


# ---- Files ----


def _save(user):
    path = user.folder / f"{user.new_name('scene')}.blend"
    bpy.ops.wm.save_as_mainfile(filepath=str(path), compress=False)
    return path


@arranging
def save_and_open(user):
    bpy.ops.wm.open_mainfile(filepath=str(_save(user)), load_ui=False)


def _bring_into_a_new_file(user, operator):
    name = user.pick(local([the_character()])).name
    place = {"directory": f"{_save(user)}/Collection/", "filename": name, "instance_collections": False}
    blender.empty_scene()
    operator(**place)


@arranging
def append(user):
    _bring_into_a_new_file(user, bpy.ops.wm.append)


@arranging
def link(user):
    _bring_into_a_new_file(user, bpy.ops.wm.link)


@arranging
def override(user):
    link(user)
    scene = bpy.context.scene
    linked = the_character()
    linked.override_hierarchy_create(scene, bpy.context.view_layer, do_fully_editable=True)
    if linked in list(scene.collection.children):
        scene.collection.children.unlink(linked)


@arranging
def undo(_user):
    if not bpy.ops.ed.undo.poll():
        raise NothingToDo
    bpy.ops.ed.undo()
