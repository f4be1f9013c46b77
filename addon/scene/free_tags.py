"""Putting the tags that carry nothing out of the way. A body has about twenty, and their arrows hide the model."""

from collections.abc import Iterable, Sequence

import bpy

from ..stored.names import is_tag
from .playing import hide_as_in_game

ARROW_LENGTH = 4  # This is about the length of a hand, in game units.
TAG_BONES = "Tags"  # This bone collection holds the bones of an MDS's tags.
_CROSS_SIZE = 0.5


def _is_on_a_bone(tag: bpy.types.Object) -> bool:
    return bool(tag.parent and tag.parent_type == "BONE")


def _is_small(tag: bpy.types.Object) -> bool:
    return bool(tag.empty_display_type == "PLAIN_AXES" and tag.empty_display_size == _CROSS_SIZE)


def is_put_away(item: bpy.types.Object) -> bool:
    return is_tag(item) and bool(item.wolfmodel_is_concealed or _is_small(item))


def _show_tag_bones(objects: Iterable[bpy.types.Object], shown: bool) -> None:
    for armature in (item.data for item in objects if item.type == "ARMATURE"):
        if bones := armature.collections_all.get(TAG_BONES):
            bones.is_visible = shown


def put_away(context: bpy.types.Context, objects: Sequence[bpy.types.Object]) -> None:
    """Only a tag on a bone is hidden. Any other would be left behind when the model is moved, so it is drawn small."""
    carriers = {item.parent for item in context.scene.objects}
    free = [item for item in objects if is_tag(item) and item not in carriers]
    hide_as_in_game(context, filter(_is_on_a_bone, free), True)
    for tag in free:
        if not _is_on_a_bone(tag):
            tag.empty_display_type = "PLAIN_AXES"
            tag.empty_display_size = _CROSS_SIZE
    _show_tag_bones(objects, False)


def bring_back(context: bpy.types.Context, objects: Sequence[bpy.types.Object]) -> None:
    tags = list(filter(is_put_away, objects))
    hide_as_in_game(context, tags, False)
    for tag in filter(_is_small, tags):
        tag.empty_display_type = "ARROWS"
        tag.empty_display_size = ARROW_LENGTH
    _show_tag_bones(objects, True)


def with_hidden_tags(objects: Sequence[bpy.types.Object]) -> list[bpy.types.Object]:
    """Adds the tags that were put away, which the user could neither see nor select, to their armatures."""
    children = (child for item in objects if item.type == "ARMATURE" for child in item.children)
    hidden = (child for child in children if is_tag(child) and child.wolfmodel_is_concealed)
    return list(dict.fromkeys([*objects, *hidden]))
