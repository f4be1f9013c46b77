"""What a character is made of: its parts, each part's objects and tag, and each clip's frames and actions.

Every answer comes from stored pointers. None depends on the selection, on where a collection is nested, on parenting,
or on NLA tracks.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import takewhile

import bpy

from ..compat import Take
from ..ffi.game import Part
from ..ffi.library import ModelError
from ..stored.game import ClipRange, StoredClip
from ..stored.names import is_tag, name_in_file
from ..stored.preview import is_preview
from .actions import name_of, owners_in, read_take, stored_take


def places_of(parts: Sequence[Part]) -> list[str]:
    """Returns the `place` of each part of an assembly."""
    seen = Counter[str]()
    places = []
    for part in parts:
        name = f"{part.role} {part.tag}"
        places.append(f"{name} {seen[name]}")
        seen[name] += 1
    return places


def all_parts(character: bpy.types.Collection) -> list[bpy.types.Collection]:
    """Returns the parts of every skin that has been shown, parents first."""
    if not character.wolfmodel_figure.is_character:
        return [character]
    return [link.collection for link in character.wolfmodel_figure.parts if link.collection]


def current_parts(character: bpy.types.Collection) -> dict[str, bpy.types.Collection]:
    """Returns the parts of the current skin, by place."""
    return {part.wolfmodel_part.place: part for part in all_parts(character) if not part.wolfmodel_part.is_spare}


def deleted_parts(character: bpy.types.Collection) -> list[str]:
    """Returns the game path of each part of the current skin whose collection the user has deleted."""
    return [link.path for link in character.wolfmodel_figure.parts if not (link.collection or link.is_spare)]


def add_part(character: bpy.types.Collection, part: bpy.types.Collection) -> None:
    """A part that is imported again after it was deleted gets its old position in the list."""
    links = character.wolfmodel_figure.parts
    path = part.wolfmodel_part.imported_path or part.wolfmodel_part.path
    link = next((link for link in links if link.path == path and not link.collection), None) or links.add()
    link.collection = part
    link.path = path
    link.is_spare = part.wolfmodel_part.is_spare


def character_of(model: bpy.types.Collection) -> bpy.types.Collection:
    """Returns the character that has the model as a part, or else the model itself."""
    if not model.wolfmodel_part.place:
        return model
    characters = (collection for collection in bpy.data.collections if collection.wolfmodel_figure.is_character)
    return next((character for character in characters if model in all_parts(character)), model)


def require_local(character: bpy.types.Collection) -> None:
    """Refuses a change that Blender would not save."""
    if character.library or character.override_library:
        raise ModelError(
            f"{character.name} is linked from another .blend, so it cannot be changed here; change it in that file, "
            "or append it instead"
        )


def _nested_objects(collection: bpy.types.Collection) -> Iterator[bpy.types.Object]:
    yield from collection.objects
    for child in collection.children:
        if not (child.wolfmodel_part.place or child.wolfmodel_figure.is_character):
            yield from _nested_objects(child)


def _is_guest(item: bpy.types.Object, part: bpy.types.Collection) -> bool:
    """True for an object of another part, or a character's origin, that has been linked into this part as well."""
    source = item.wolfmodel.source
    if item.wolfmodel.is_origin:
        return True
    if source is None or source == part.wolfmodel.source:
        return False
    return any(home.wolfmodel_part.place and home.wolfmodel.source == source for home in item.users_collection)


def objects_of(model: bpy.types.Collection) -> list[bpy.types.Object]:
    """Returns the objects in the collection and in those below it. A part never includes another part's."""
    if not model.wolfmodel_part.place:
        return [item for item in model.all_objects if not is_preview(item)]
    return [item for item in dict.fromkeys(_nested_objects(model)) if not (_is_guest(item, model) or is_preview(item))]


def armature_in(model: bpy.types.Collection) -> bpy.types.Object | None:
    """Returns the imported armature, or else the first."""
    armatures = [item for item in objects_of(model) if item.type == "ARMATURE"]
    imported = (item for item in armatures if item.wolfmodel.source)
    return next(imported, armatures[0] if armatures else None)


def set_tag(part: bpy.types.Collection, tag: bpy.types.Object | None) -> None:
    part.wolfmodel_part.tag = tag
    part.wolfmodel_part.tag_name = name_in_file(tag) if tag and is_tag(tag) else ""


def tag_of(part: bpy.types.Collection) -> bpy.types.Object | None:
    """Returns the object that the part is written relative to. For the first part, that is the character's origin.

    If the tag has been deleted, a new one of the same name takes its place, as it will in the game.
    """
    stored = part.wolfmodel_part
    if stored.tag and stored.tag.users_collection:  # Our pointer keeps a deleted object alive, in no collection.
        return stored.tag
    earlier = list(takewhile(lambda other: other != part, current_parts(character_of(part)).values()))
    for other in reversed(earlier):  # The nearest comes first: a hat goes on the head's tag_mouth, not the body's.
        for item in filter(is_tag, objects_of(other)):
            if stored.tag_name and name_in_file(item) == stored.tag_name:
                return item
    return stored.tag


def range_in(clip: StoredClip, part: bpy.types.Collection) -> ClipRange | None:
    """Returns None for a part that the clip does not move."""
    return next((each for each in clip.ranges if each.place == part.wolfmodel_part.place), None)


def takes_of(clip: StoredClip, part: bpy.types.Collection) -> dict[bpy.types.ID, Take]:
    """Returns the clip's own actions, by owner. Every other owner plays its timeline in this clip."""
    takes = {}
    owners = owners_in(objects_of(part)) if clip.track else []
    for owner in owners:
        stored = stored_take(owner, clip.track)
        if take := read_take(stored):
            takes[owner] = take
        elif stored:
            raise _lost_action(clip, name_of(owner))
    found = range_in(clip, part)
    if owners and not takes and found and found.has_takes:
        raise _lost_action(clip, part.name)
    return takes


def _lost_action(clip: StoredClip, owner_name: str) -> ModelError:
    return ModelError(
        f'the action that the clip "{clip.name}" plays on {owner_name} was deleted; undo that, or remove the clip and '
        "add it again"
    )


def frames_of(clip: StoredClip, part: bpy.types.Collection) -> range:
    """Returns the frames in playing order. There are none for a part that the clip does not move."""
    found = range_in(clip, part)
    if found is None:
        return range(0)
    frames = range(found.first, found.first + found.count)
    if clip.is_whole_action:
        takes = filter(None, (read_take(stored_take(owner, clip.track)) for owner in owners_in(objects_of(part))))
        ends = [round(end) for take in takes for end in take.action.frame_range]
        if ends:
            frames = range(min(ends), max(ends) + 1)
    return frames[::-1] if clip.is_reversed else frames


def loop_of(clip: StoredClip, count: int) -> int:
    """Returns how many of `count` frames repeat. A clip that looped whole goes on doing so, until Loop is changed."""
    if clip.record < 0:
        return count if clip.source and 0 < clip.length <= clip.loop else clip.loop
    imported = clip.id_data.wolfmodel_figure.imported_clips[clip.record]
    has_grown = 0 < imported.length < count
    loops_whole = clip.loop == imported.loop >= imported.length
    return count if has_grown and loops_whole else clip.loop


def longest_frames(clip: StoredClip, character: bpy.types.Collection) -> range:
    """Returns the frames of the first part that goes through the whole clip."""
    parts = current_parts(character)
    moving = (parts[each.place] for each in clip.ranges if each.place in parts and (each.has_takes or not each.is_held))
    return max((frames_of(clip, part) for part in moving), key=len, default=range(0))


def further_mdx(part: bpy.types.Collection) -> dict[str, Take | None]:
    """Returns the armature's take for each MDX besides the part's own, by game path. A deleted one is None."""
    armature = armature_in(part)
    takes = armature.wolfmodel_animation.takes if armature else ()
    played = {clip.mdx for clip in character_of(part).wolfmodel_figure.clips}
    # An MDX that was made for one clip, and not imported, goes when that clip does.
    kept = (each for each in takes if each.game_path in played or not each.action or each.action.wolfmodel.source)
    return {stored.game_path: read_take(stored) for stored in kept if stored.game_path}
