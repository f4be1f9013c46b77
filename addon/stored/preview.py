"""What a scene remembers of its Game Preview. Nothing of it is stored on the character."""

import bpy
from bpy.props import BoolProperty, CollectionProperty, FloatProperty, IntProperty, PointerProperty, StringProperty

_MARK = "wolfmodel_is_preview"


def is_preview(item: bpy.types.ID | None) -> bool:
    """True for the preview's object, and for a copy of it. No export takes those."""
    return item is not None and _MARK in item


def mark_as_preview(item: bpy.types.Object) -> None:
    item[_MARK] = True


class PreviewMotion(bpy.types.PropertyGroup):
    """A clip's frames in the model of a preview's part, in playing order."""

    first: IntProperty()
    count: IntProperty(default=1)
    loop: IntProperty()
    fps: FloatProperty(default=1)


class PreviewSurface(bpy.types.PropertyGroup):
    slot: IntProperty()  # The preview's material for the surface, or -1 if the game does not show the surface.


class PreviewFile(bpy.types.PropertyGroup):
    """A model as it would be exported, with only the frames that are previewed. Its bytes are the item "data"."""

    surfaces: CollectionProperty(type=PreviewSurface)


class PreviewPart(bpy.types.PropertyGroup):
    role: StringProperty()
    parent: IntProperty(default=-1)
    tag: IntProperty(default=-1)  # The parent's tag that carries the part. With -1 it sits at the parent's origin.
    levels: CollectionProperty(type=PreviewFile)  # The model itself, and then its levels of detail.
    skeletons: CollectionProperty(type=PreviewFile)  # An MDM has an MDX for the legs, and then one for the torso.
    legs: PointerProperty(type=PreviewMotion)
    torso: PointerProperty(type=PreviewMotion)


class StoredPreview(bpy.types.PropertyGroup):
    item: PointerProperty(type=bpy.types.Object)
    character: PointerProperty(type=bpy.types.Collection)
    parts: CollectionProperty(type=PreviewPart)
    engine: StringProperty()
    legs_clip: StringProperty()
    torso_clip: StringProperty()
    has_torso: BoolProperty()
    fixed_legs: BoolProperty()  # These two are keywords of a Quake 3 player's clip list.
    fixed_torso: BoolProperty()
    pitch: FloatProperty()  # This and the yaw are in radians. A positive pitch looks up.
    yaw: FloatProperty()
    distance: FloatProperty()


_register_groups, _unregister_groups = bpy.utils.register_classes_factory(
    (PreviewMotion, PreviewSurface, PreviewFile, PreviewPart, StoredPreview)
)


def register() -> None:
    _register_groups()
    bpy.types.Scene.wolfmodel_preview = PointerProperty(type=StoredPreview)


def unregister() -> None:
    del bpy.types.Scene.wolfmodel_preview
    _unregister_groups()
