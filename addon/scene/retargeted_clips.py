"""Giving a character a retargeted motion, as a new clip or in the place of one."""

import re
from collections.abc import Iterator
from itertools import count
from pathlib import PurePosixPath

import bpy

from ..ffi.clips import clip_named
from ..ffi.library import ModelError
from ..stored.game import StoredClip
from .actions import stored_take
from .characters import all_parts, armature_in, current_parts, further_mdx, objects_of, require_local, tag_of
from .clips import add_clip
from .performances import Performance
from .playing import play, stop
from .retargeting import key_motion, retargeted

_LONGEST_PATH = 63  # The games cut a path after this many bytes.
_GROUP = ".anim"


def part_with_armature(character: bpy.types.Collection) -> bpy.types.Collection | None:
    return next(filter(armature_in, current_parts(character).values()), None)


def _as_word(name: str) -> str:
    """A clip list needs a single word, and an importer names an action such as "Armature|Take 001|BaseLayer"."""
    return re.sub(r"\W+", "_", name, flags=re.ASCII).strip("_")[:_LONGEST_PATH] or "clip"


def _namesake(character: bpy.types.Collection, name: str) -> StoredClip | None:
    clips = character.wolfmodel_figure.clips
    index = clip_named([clip.name if clip.group != "head" else "" for clip in clips], name)
    return None if index is None else clips[index]


def clip_name_for(character: bpy.types.Collection, action_name: str) -> str:
    """Two names in another alphabet can give one word, and the second must not replace the first clip."""
    word = _as_word(action_name)
    names = (f"{word}_{number}" if number > 1 else word for number in count(1))
    return next(name for name in names if action_name.isascii() or _namesake(character, name) is None)


def _new_mdx_path(part: bpy.types.Collection, clip_name: str) -> str:
    """The file lies beside the part's own MDX, and is named for the clip."""
    own = PurePosixPath(part.wolfmodel_part.mdx_path)
    taken = {path.lower() for path in (str(own), *further_mdx(part))}
    room = max(_LONGEST_PATH - len(f"{own.parent}/_99.mdx".encode()), 1)
    stem = _as_word(clip_name).lower()[:room]
    paths = (own.with_name(f"{stem}_{number}.mdx" if number > 1 else f"{stem}.mdx") for number in count(1))
    return next(str(path) for path in paths if str(path).lower() not in taken)


def _needs_own_mdx(character: bpy.types.Collection, part: bpy.types.Collection, clip: StoredClip) -> bool:
    """The only clip of an imported MDX stays in it, or else the list would name a file that nothing plays."""
    stored = character.wolfmodel_figure
    is_imported = any(each.mdx == clip.mdx for each in stored.imported_clips)
    is_alone = sum(each.mdx == clip.mdx for each in stored.clips) == 1
    return bool(part.wolfmodel_part.mdx_path and stored.clip_list_kind == _GROUP and not (is_imported and is_alone))


def _give_own_mdx(part: bpy.types.Collection, armature: bpy.types.Object, clip: StoredClip) -> None:
    """Enemy Territory's characters share one large MDX. A clip in a file of its own leaves that one as it is."""
    clip.mdx = ""  # This frees the path of an earlier try.
    clip.mdx = _new_mdx_path(part, clip.name)
    for earlier in armature.wolfmodel_animation.takes:
        if earlier.game_path == clip.mdx:
            earlier.game_path = earlier.action.wolfmodel_game_path = ""
    if stored := stored_take(armature, clip.track):
        stored.game_path = stored.action.wolfmodel_game_path = clip.mdx


def _unit_of(part: bpy.types.Collection, armature: bpy.types.Object) -> float:
    origin = tag_of(part)
    placed = origin.matrix_world.inverted_safe() @ armature.matrix_world if origin else armature.matrix_world
    return float(placed.median_scale)


def _move_out(scene: bpy.types.Scene, character: bpy.types.Collection, source: bpy.types.Object) -> Iterator[str]:
    """Blender's importers use the active collection, and whatever is in a part is exported with it."""
    members = {item for part in all_parts(character) for item in objects_of(part)}
    root = source
    while root.parent and root.parent.type == "EMPTY" and not root.parent.wolfmodel.source:
        root = root.parent
    if source not in members or root.wolfmodel.is_origin:
        return
    inside = {character, *character.children_recursive, *all_parts(character)}
    for item in members.intersection((root, *root.children_recursive)):
        if inside.issuperset(item.users_collection):  # An object that is in no collection for a moment is deselected.
            scene.collection.objects.link(item)
        for collection in inside.intersection(item.users_collection):
            collection.objects.unlink(item)
    yield f"{source.name} was in a collection of {character.name}, and was moved out so that it is not exported"


async def add_retargeted_clip(
    context: bpy.types.Context,
    character: bpy.types.Collection,
    performance: Performance,
    name: str,
    warnings: list[str],
) -> StoredClip:
    """A clip of this name is replaced. The new one loops if that did, and keeps its row in the game's list."""
    require_local(character)
    part = part_with_armature(character)
    armature = armature_in(part) if part else None
    if part is None or armature is None:
        raise ModelError(f"{character.name} has no armature; select an MDS or MDM character, or one made from a rig")
    if armature == performance.armature:
        raise ModelError(f"{armature.name} is the source; select the character that is to get the clip")
    idle = [each for each in all_parts(character) if performance.armature not in objects_of(each)]
    motion = await retargeted(context, performance, armature, _unit_of(part, armature), idle)

    old = _namesake(character, name)
    loops = old.loop > 0 if old else motion.is_cycle
    was_playing = bool(old and old.is_playing)
    if was_playing:
        stop(context, character)
    curves = motion.curves[:, :, :-1] if loops and motion.is_cycle else motion.curves
    take = key_motion(armature, curves, old.name if old else name)
    clip = add_clip(context.scene, character, part, take.action, name)
    clip.fps = motion.fps
    clip.loop = curves.shape[2] if loops else 0
    clip.move_speed = motion.move_speed
    if character.wolfmodel_figure.one_rig_engine:
        clip.source = take.action.name
    if _needs_own_mdx(character, part, clip):
        _give_own_mdx(part, armature, clip)
    if was_playing:
        play(context, character, character.wolfmodel_figure.active_clip)
    warnings += motion.warnings
    warnings += _move_out(context.scene, character, performance.armature)
    return clip
