"""What characters, their parts, clips and textures remember of the game they came from.

A character is the collection that holds the skin and the clips: a character's, whose children are its parts, or that of
a model on its own, which is its only part.
"""

import bpy
from bpy.props import BoolProperty, CollectionProperty, FloatProperty, IntProperty, PointerProperty, StringProperty


class StoredName(bpy.types.PropertyGroup):
    """Every group has a name."""


class ClipRange(bpy.types.PropertyGroup):
    place: StringProperty()  # of the part whose frames these are
    first: IntProperty(name="First", description="The clip's first frame in this part")
    count: IntProperty(name="Length", description="The number of frames", default=1, min=0)
    is_held: BoolProperty()  # a weapon's part that has no frames for the clip


class StoredClip(bpy.types.PropertyGroup):
    ranges: CollectionProperty(type=ClipRange)  # one for each part that the clip drives
    track: StringProperty()  # the NLA track with the action that has the frames; empty for the model's own
    is_whole_action: BoolProperty()  # then the action's length counts, and not `ranges`
    hidden_places: CollectionProperty(type=StoredName)
    group: StringProperty(default="both")
    fps: FloatProperty(name="Rate", description="Frames a second", default=20, min=0.01, max=1000)
    loop: IntProperty(name="Loop", description="How many of the last frames the game repeats; 0 holds the last", min=0)
    is_reversed: BoolProperty(name="Reversed", description="Play from the last frame to the first")
    move_speed: IntProperty(name="Move Speed", description="Units a second that the feet cover")
    blend: IntProperty(name="Blend", description="Milliseconds that the game takes to blend into the clip")
    priority: IntProperty()  # these three only go back into the game's list
    animated_mask: IntProperty()
    hidden_mask: IntProperty()
    is_chosen: BoolProperty(name="Chosen", description="Include the clip when splitting or exporting", default=True)
    is_playing: BoolProperty()


class StoredCharacter(bpy.types.PropertyGroup):
    is_character: BoolProperty()
    game_dir: StringProperty()  # as given to the import
    file: StringProperty()  # what was opened, on disk or in the game
    path: StringProperty()  # its game path
    skin: StringProperty()
    skins: CollectionProperty(type=StoredName)
    head_skin: StringProperty()
    head_skins: CollectionProperty(type=StoredName)
    clip_list_kind: StringProperty()
    clips: CollectionProperty(type=StoredClip)
    active_clip: IntProperty(default=-1)


class SkinnedSurface(bpy.types.PropertyGroup):
    shader: StringProperty()


class KeptMaterial(bpy.types.PropertyGroup):
    material: PointerProperty(type=bpy.types.Material)


class StoredPart(bpy.types.PropertyGroup):
    place: StringProperty()  # its role and tag in a character, which another skin may give to another model
    role: StringProperty()
    path: StringProperty(name="Game Path", description="Where Export Character writes this part")
    imported_path: StringProperty()
    is_spare: BoolProperty()  # another skin's
    is_occasional: BoolProperty()  # a muzzle flash or a rank
    rest_frame: IntProperty()
    mdx_path: StringProperty()
    skin_path: StringProperty(name="Skin File", description="Where Export Character writes this part's .skin")
    skin_text: StringProperty()  # the imported file's bytes, in hexadecimal
    surfaces: CollectionProperty(type=SkinnedSurface)  # as the skin had them
    materials: CollectionProperty(type=KeptMaterial)  # of every skin shown so far, so that edits outlast a switch


class StoredRate(bpy.types.PropertyGroup):
    """A scene's own frame rate, while a clip's is in its place."""

    fps: IntProperty()  # 0 at other times
    fps_base: FloatProperty(default=1)


_PROPERTIES = (
    ("Collection", "wolfmodel_figure", lambda: PointerProperty(type=StoredCharacter)),
    ("Collection", "wolfmodel_part", lambda: PointerProperty(type=StoredPart)),
    ("Scene", "wolfmodel_rate", lambda: PointerProperty(type=StoredRate)),
    ("Action", "wolfmodel_game_path", StringProperty),  # of an MDX
    ("Object", "wolfmodel_is_concealed", BoolProperty),  # hidden because the game does not show it just now
)
_register_groups, _unregister_groups = bpy.utils.register_classes_factory(
    (
        StoredName,
        ClipRange,
        StoredClip,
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
