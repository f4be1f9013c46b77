"""All that a user could notice of the open file, read without the add-on."""

import bpy
import numpy as np

_KINDS = ("objects", "collections", "meshes", "armatures", "actions", "materials", "images", "texts", "shape_keys")
_ANIMATION = ("action", "use_nla", "use_tweak_mode", "action_influence", "action_blend_type")
_OBJECT = ("parent", "parent_bone", "mode", "hide_viewport", "hide_render", "show_only_shape_key")
_SCENE = ("frame_current", "frame_start", "frame_end", "use_preview_range", "frame_preview_start", "frame_preview_end")


def _fields(owner, names):
    return [repr(getattr(owner, name)) for name in names]


def _animation(owner):
    animation = owner.animation_data
    if animation is None:
        return None
    tracks = [(track.name, track.mute, track.is_solo, len(track.strips)) for track in animation.nla_tracks]
    return _fields(animation, _ANIMATION), tracks


def _object_facts(item):
    yield "settings", _fields(item, _OBJECT)
    yield "state", (item.select_get(), item.hide_get(), item.visible_get())
    yield "collections", sorted(collection.name_full for collection in item.users_collection)
    yield "modifiers", [modifier.show_viewport for modifier in item.modifiers]
    yield "animation", _animation(item)
    yield "transform", np.array(item.matrix_basis)
    if item.pose:
        yield "pose position", item.data.pose_position
        yield "pose", np.array([bone.matrix_basis for bone in item.pose.bones])
    if keys := getattr(item.data, "shape_keys", None):
        yield "shape key animation", _animation(keys)
        yield "shape key values", np.array([block.value for block in keys.key_blocks])


def snapshot():
    context = bpy.context
    context.view_layer.update()
    facts = {kind: sorted(item.name_full for item in getattr(bpy.data, kind)) for kind in _KINDS}
    facts["scene"] = _fields(context.scene, _SCENE), context.scene.render.fps
    facts["active"] = repr(context.view_layer.objects.active), repr(context.collection)
    layers = [context.view_layer.layer_collection]
    for layer in layers:
        layers.extend(layer.children)
    facts["layers"] = [(each.name, each.exclude, each.hide_viewport, each.collection.hide_viewport) for each in layers]
    for item in context.scene.objects:
        facts |= {f"{name} of {item.name_full}": value for name, value in _object_facts(item)}
    return facts


def changes(before, after):
    """Returns the names of the facts that differ."""

    def is_same(one, other):
        return np.allclose(one, other, atol=1e-5) if isinstance(one, np.ndarray) else one == other

    return [name for name in before if name not in after or not is_same(before[name], after[name])]
