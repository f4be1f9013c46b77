"""What characters, their parts and their clips remember.

A character is the collection that holds the skin and the clips. It points to the collections that are its parts. A
model that was imported on its own is a character too, and is its own only part.
"""

import bpy
from bpy.props import BoolProperty, CollectionProperty, FloatProperty, IntProperty, PointerProperty, StringProperty

from .clip_records import on_rename
from .properties import EXTENDABLE, OVERRIDABLE


class StoredName(bpy.types.PropertyGroup):
    """An entry in a list of names. Blender gives every property group a `name`."""


class ClipRange(bpy.types.PropertyGroup):
    place: StringProperty()  # The place of the part that has these frames.
    first: IntProperty(name="First", description="The first frame of the clip in this part")
    count: IntProperty(name="Length", description="The number of frames in the clip", default=1, min=0)
    is_held: BoolProperty()  # True for a part of a weapon that has no frames for the clip, and stays still.
    has_takes: BoolProperty()  # True if the frames are in the clip's own actions, and not in the part's timeline.
    split_first: IntProperty()  # The frame of the timeline that became frame 0 of the clip's actions.
    split_step: IntProperty()  # It is 1 for a split clip, -1 if that played backwards, and otherwise 0.


def _length(clip: "StoredClip") -> int:
    return max((each.count for each in clip.ranges if not each.is_held), default=0)


def _set_length(clip: "StoredClip", length: int) -> None:
    for each in clip.ranges:
        if not each.is_held:
            each.count = length


class StoredClip(bpy.types.PropertyGroup):
    name: StringProperty(name="Name", update=on_rename)
    length: IntProperty(
        name="Length", description="The number of frames in the clip", min=0, get=_length, set=_set_length
    )
    record: IntProperty(default=-1)  # Its index in the character's `imported_clips`, or -1 for a new clip.
    row: IntProperty(default=-1)  # Its row in the game's list, or -1 if it has none.
    mdx: StringProperty()  # In Enemy Territory, the game path of the MDX that holds its frames.
    added_fps: FloatProperty()  # The rate that Add Clip gave it. It is 0 for a clip that stands for an older one.
    ranges: CollectionProperty(type=ClipRange)  # There is one for each part that the clip moves.
    track: StringProperty()  # The name under which owners store the clip's actions. It is empty for the timeline.
    is_whole_action: BoolProperty()  # True if the clip is as long as its actions, whatever `ranges` says.
    hidden_places: CollectionProperty(type=StoredName)
    group: StringProperty(default="both")
    fps: FloatProperty(name="Rate", description="Frames per second", default=20, min=0.01, max=1000)
    loop: IntProperty(
        name="Loop", description="How many of the last frames the game repeats. With 0, it holds the last frame", min=0
    )
    is_reversed: BoolProperty(name="Reversed", description="Play from the last frame to the first")
    move_speed: IntProperty(name="Move Speed", description="How far the feet carry the character, in units per second")
    blend: IntProperty(name="Blend", description="How long the game takes to blend into the clip, in milliseconds")
    # These three are kept only so that they can be written back to the game's list.
    priority: IntProperty()
    animated_mask: IntProperty()
    hidden_mask: IntProperty()
    held_mask: IntProperty()  # A new weapon has a bit here for each part that is not to bend in this clip.
    source: StringProperty()  # The name of the animation that the clip table gave it.
    is_stand_in: BoolProperty()  # True if that was only the nearest one, or a pose to hold.
    is_chosen: BoolProperty(
        name="Chosen",
        description="Include this clip when splitting or exporting",
        default=True,
        options={"LIBRARY_EDITABLE"},
        override=OVERRIDABLE,
    )
    is_playing: BoolProperty(override=OVERRIDABLE)


class StoredFile(bpy.types.PropertyGroup):
    """Its `name` is its game path."""

    text: StringProperty()  # The file's bytes, in hexadecimal.


class StoredList(bpy.types.PropertyGroup):
    """A clip list as it was imported. Its `name` is its game path."""

    kind: StringProperty()
    files: CollectionProperty(type=StoredFile)  # The list itself, and the files that it includes.


class PartLink(bpy.types.PropertyGroup):
    collection: PointerProperty(type=bpy.types.Collection, override=OVERRIDABLE)  # It is None once deleted.
    path: StringProperty()  # The game path that the part was imported from, by which a deleted part is named.
    is_spare: BoolProperty()  # A copy of the part's own flag, so that deleting a spare part needs no warning.


class StoredCharacter(bpy.types.PropertyGroup):
    version: IntProperty()  # It is 0 until a character from data version 1 has been migrated.
    is_character: BoolProperty()  # False for a model on its own.
    parts: CollectionProperty(type=PartLink, override=EXTENDABLE)  # Parents come first.
    origin: PointerProperty(type=bpy.types.Object, override=OVERRIDABLE)  # The empty that carries the whole.
    game_dir: StringProperty()  # The folder that was given to the import.
    file: StringProperty()  # The file that was opened, on disk or in the game.
    path: StringProperty()  # The game path of that file.
    new_name: StringProperty()  # New Character gave it this name, which a mod takes unless it is given another.
    one_rig_engine: StringProperty()  # The export cuts the first part into the models that this engine wants.
    triangle_limit: IntProperty(
        name="Triangles", description="Reduce the character to about this many on export. With 0, it keeps all", min=0
    )
    skin: StringProperty()
    skins: CollectionProperty(type=StoredName)
    head_skin: StringProperty()
    head_skins: CollectionProperty(type=StoredName)
    clip_list_kind: StringProperty()
    clip_lists: CollectionProperty(type=StoredList)
    imported_clips: CollectionProperty(type=StoredClip)  # These never change, and so show what the user has changed.
    clips: CollectionProperty(type=StoredClip, override=OVERRIDABLE)
    source_clips: CollectionProperty(type=StoredClip)  # A ported character had these, and the clip table offers them.
    active_clip: IntProperty(default=-1, override=OVERRIDABLE)


class SkinnedSurface(bpy.types.PropertyGroup):
    shader: StringProperty()


class KeptMaterial(bpy.types.PropertyGroup):
    material: PointerProperty(type=bpy.types.Material)


class StoredPart(bpy.types.PropertyGroup):
    place: StringProperty()  # Its role and tag in a character. Another skin may give the place to another model.
    role: StringProperty()
    tag: PointerProperty(type=bpy.types.Object, override=OVERRIDABLE)  # The part is written relative to this.
    tag_name: StringProperty()  # The tag's name in the file, by which a replacement for a deleted tag is found.
    path: StringProperty(name="Game Path", description="The path in the game where Export Mod writes this part")
    imported_path: StringProperty()
    is_spare: BoolProperty()  # True if only another skin uses the part.
    is_occasional: BoolProperty()  # True if the game shows the part only at times, as it does a muzzle flash.
    motion: IntProperty()  # What the part is to its clip list, as a wm_motion.
    rest_frame: IntProperty()
    mdx_path: StringProperty()
    skin_path: StringProperty(
        name="Skin File", description="The path in the game where Export Mod writes the .skin file of this part"
    )
    skin_text: StringProperty()  # The bytes of the imported .skin file, in hexadecimal.
    surfaces: CollectionProperty(type=SkinnedSurface)  # The shader that the skin gave to each surface.
    materials: CollectionProperty(type=KeptMaterial)  # Those of every skin shown so far, so that edits are kept.


class StoredRate(bpy.types.PropertyGroup):
    """The scene's own frame rate and preview range, kept while a clip has replaced them."""

    fps: IntProperty()  # It is 0 while no clip plays.
    fps_base: FloatProperty(default=1)
    use_preview_range: BoolProperty()
    preview_start: IntProperty()
    preview_end: IntProperty()


_PROPERTIES = (
    ("Collection", "wolfmodel_figure", lambda: PointerProperty(type=StoredCharacter, override=OVERRIDABLE)),
    ("Collection", "wolfmodel_part", lambda: PointerProperty(type=StoredPart, override=OVERRIDABLE)),
    ("Scene", "wolfmodel_rate", lambda: PointerProperty(type=StoredRate)),
    ("Action", "wolfmodel_game_path", StringProperty),  # Only the action of a further MDX has one.
    ("Object", "wolfmodel_is_concealed", BoolProperty),  # True while hidden because the game would not show it.
)
_register_groups, _unregister_groups = bpy.utils.register_classes_factory(
    (
        StoredName,
        ClipRange,
        StoredClip,
        StoredFile,
        StoredList,
        PartLink,
        StoredCharacter,
        SkinnedSurface,
        KeptMaterial,
        StoredPart,
        StoredRate,
    )
)


def register() -> None:
    _register_groups()
    for owner, name, make in _PROPERTIES:
        setattr(getattr(bpy.types, owner), name, make())


def unregister() -> None:
    for owner, name, _ in _PROPERTIES:
        delattr(getattr(bpy.types, owner), name)
    _unregister_groups()
