"""Bringing the data of version 1 up to date.

Version 1 found a character's parts by nesting, a part's tag by parenting, and a clip's actions by the names of NLA
tracks. This reads those once, and stores pointers. Linked data is migrated in memory, each time that it is loaded.
"""

from collections import Counter
from collections.abc import Sequence
from contextlib import suppress

import bpy
from bpy.app.handlers import persistent

from ..compat import AFTER_APPEND, Take, take_in
from ..ffi.game import Clip
from ..ffi.library import ModelError
from ..stored.game import StoredClip
from ..stored.names import is_tag, name_in_file, unnumbered
from ..stored.properties import DATA_VERSION
from .actions import active_take, owners_in, set_timeline, store_take, stored_take, timeline_of, write_take
from .characters import add_part, all_parts, current_parts, further_mdx, objects_of, places_of, range_in, set_tag
from .clip_lists import keep_levels, keep_lists, lacks_lists
from .home import open_home
from .retiming import RETIMING_TRACK, remove_track

_SET_ASIDE_TRACK = "wolfmodel timeline"  # It held the user's action while a clip's action was active.


def _take_on(track: bpy.types.NlaTrack | None) -> Take | None:
    return take_in(track.strips[0]) if track and track.strips else None


def _is_from_a_clip(action: bpy.types.Action) -> bool:
    return bool(action.wolfmodel.split_digest or action.wolfmodel.source)


def _migrate_playing(owner: bpy.types.ID, on_tracks: set[bpy.types.Action]) -> Take | None:
    """Returns the take that the user had made active."""
    stored = owner.wolfmodel_animation
    tracks = owner.animation_data.nla_tracks
    active = active_take(owner)
    if RETIMING_TRACK in tracks:
        retimed = _take_on(tracks[RETIMING_TRACK])
        stored.retimed = retimed.action if retimed else None
        stored.is_retimed = True
    if _SET_ASIDE_TRACK not in tracks:
        return active
    set_aside = _take_on(tracks[_SET_ASIDE_TRACK])
    write_take(stored.set_aside, set_aside)
    stored.shown = active.action if active and active.action in on_tracks else None
    if not owner.override_library:
        remove_track(owner, tracks[_SET_ASIDE_TRACK])
    return set_aside


def _migrate_owner(owner: bpy.types.ID, clip_tracks: set[str]) -> None:
    if owner.wolfmodel_animation.version:
        return
    owner.wolfmodel_animation.version = DATA_VERSION
    for track in owner.animation_data.nla_tracks:
        take = _take_on(track)
        is_ours = track.name in {RETIMING_TRACK, _SET_ASIDE_TRACK}
        is_stored = stored_take(owner, track.name)  # A library override may have saved it already.
        if take and not (is_ours or is_stored) and (track.name in clip_tracks or _is_from_a_clip(take.action)):
            store_take(owner, track.name, take, take.action.wolfmodel_game_path)
    on_tracks = {stored.action for stored in owner.wolfmodel_animation.takes}
    active = _migrate_playing(owner, on_tracks)
    if own := getattr(owner, "wolfmodel_own_action", None):
        set_timeline(owner, active if active and active.action == own else Take(own))
    elif active and not (active.action in on_tracks or _is_from_a_clip(active.action)):
        set_timeline(owner, active)


def _migrate_owners(objects: list[bpy.types.Object], clip_tracks: set[str]) -> None:
    for item in objects:
        if item.wolfmodel_own_action and not (item.animation_data or timeline_of(item)):
            set_timeline(item, Take(item.wolfmodel_own_action))
    for owner in owners_in(objects):
        _migrate_owner(owner, clip_tracks)


def _find_renamed_track(owner: bpy.types.ID, clip: StoredClip) -> None:
    """The action of a split clip is named after the clip, and that of an MDX after its file."""
    for stored in list(owner.wolfmodel_animation.takes):
        if stored.action is None:
            continue
        name = unnumbered(stored.action.name)
        is_split = stored.action.wolfmodel.split_digest and name.partition(" ")[0] == clip.name
        if is_split or stored.game_path.rpartition("/")[2] == clip.track:
            store_take(owner, clip.track, Take(stored.action, stored.slot))
            return


def _mdx_of(clip: StoredClip, owners: Sequence[bpy.types.ID]) -> str:
    return next((stored.game_path for owner in owners if (stored := stored_take(owner, clip.track))), "")


def _migrate_clips(character: bpy.types.Collection, part: bpy.types.Collection) -> None:
    clips = [clip for clip in character.wolfmodel_figure.clips if clip.track]
    objects = objects_of(part)
    _migrate_owners(objects, {clip.track for clip in clips})
    owners = owners_in(objects)
    for clip in clips:
        if found := range_in(clip, part):
            for owner in owners:
                if not stored_take(owner, clip.track):
                    _find_renamed_track(owner, clip)
            found.has_takes = bool(owners)
            clip.mdx = clip.mdx or _mdx_of(clip, owners)


def _find_tag(part: bpy.types.Collection, character: bpy.types.Collection) -> bpy.types.Object | None:
    """Returns the tag that most of the part hangs from, or else the tag that its place names."""
    objects = objects_of(part)
    parents = (item.parent for item in objects if item.parent and item.parent not in objects)
    carriers = Counter(parent for parent in parents if is_tag(parent) or parent.wolfmodel.is_origin)
    if carriers:
        return carriers.most_common(1)[0][0]
    others = (item for other in all_parts(character) if other != part for item in objects_of(other))
    name = part.wolfmodel_part.place.partition(" ")[2].rpartition(" ")[0]
    named = (item for item in others if is_tag(item) and name_in_file(item) == name)
    return next(named, character.wolfmodel_figure.origin)


def _migrate_parts(character: bpy.types.Collection) -> None:
    """Where a part had been duplicated, the first one counted."""
    character.wolfmodel_figure.origin = next((item for item in character.all_objects if item.wolfmodel.is_origin), None)
    parts: dict[tuple[str, str], bpy.types.Collection] = {}
    for child in (*character.children, *character.children_recursive):
        if child.wolfmodel_part.place:
            parts.setdefault((child.wolfmodel_part.place, child.wolfmodel_part.imported_path), child)
    for part in parts.values():
        if part not in all_parts(character):
            add_part(character, part)
    for part in parts.values():
        set_tag(part, _find_tag(part, character))


def migrate() -> None:
    """Migrates whatever needs it. Calling it again changes nothing."""
    for character in bpy.data.collections:
        stored = character.wolfmodel_figure
        if not stored.version and (stored.is_character or stored.clips):
            stored.version = DATA_VERSION
            if stored.is_character:
                _migrate_parts(character)
            for part in all_parts(character):
                _migrate_clips(character, part)
    # These are the objects of models with no clips, and objects that were appended without their collection.
    imported = (item for item in bpy.data.objects if item.wolfmodel.source)
    _migrate_owners([item for item in imported if item.wolfmodel.source.wolfmodel.version == 1], set())


def _matching_clips(character: bpy.types.Collection, listed: Sequence[Clip]) -> list[StoredClip] | None:
    """Returns the stored clip for each of the game's, or None if one is missing or starts at another frame."""
    by_name: dict[str, list[StoredClip]] = {}
    for stored in character.wolfmodel_figure.clips:
        by_name.setdefault(stored.name, []).append(stored)
    matches = []
    for clip in listed:
        if not by_name.get(clip.name):
            return None
        stored = by_name[clip.name].pop(0)
        if clip.parts and not stored.is_whole_action and stored.ranges[0].first != clip.parts[0].first:
            return None
        matches.append(stored)
    return matches


def _link_to_record(stored: StoredClip, clip: Clip, record: int) -> None:
    stored.record = record
    stored.row = clip.row
    stored.mdx = clip.mdx or ""


def recover_lists(character: bpy.types.Collection) -> None:
    """Version 1 kept no clip lists. This takes them from the game, if it is there and its clips still match.

    It runs before an export and not when the .blend opens, because opening a game takes time.
    """
    stored = character.wolfmodel_figure
    if not lacks_lists(character):
        return
    with suppress(ModelError), open_home(character, []) as game:
        assembly = game.assemble(game.opened_path, stored.skin, stored.head_skin, alone=not stored.is_character)
        places = places_of(assembly.parts) if stored.is_character else [""]
        parts = current_parts(character)
        paths = (path for part in parts.values() for path in (part.wolfmodel_part.mdx_path, *further_mdx(part)))
        imported = {"", stored.path.lower(), *map(str.lower, paths)}
        listed = [clip for clip in assembly.clips if (clip.mdx or "").lower() in imported]
        matches = _matching_clips(character, listed)
        if not (matches and assembly.clip_lists):
            return
        keep_lists(character, game, assembly, listed, places)
        for record, (match, clip) in enumerate(zip(matches, listed, strict=True)):
            _link_to_record(match, clip, record)
        for place, found in zip(places, assembly.parts, strict=True):
            if place in parts:
                parts[place].wolfmodel_part.motion = found.motion
                keep_levels(parts[place], game)


_seen_collections: set[int] = set()  # Each is a `session_uid`.


@persistent
def _migrate_new_data(*_: object) -> None:
    """Blender 4.2 calls this after every change, so it does little unless a collection is new."""
    collections = {collection.session_uid for collection in bpy.data.collections}
    if not collections <= _seen_collections:
        _seen_collections.update(collections)
        migrate()


@persistent
def _migrate_file(*_: object) -> None:
    migrate()


_HANDLERS = (
    (bpy.app.handlers.load_post, _migrate_file),
    (bpy.app.handlers.undo_post, _migrate_file),
    (AFTER_APPEND, _migrate_new_data),
)


def register() -> None:
    for handlers, handler in _HANDLERS:
        handlers.append(handler)
    # The open file cannot be read while an add-on is being enabled. A script has no timers, so operators migrate too.
    bpy.app.timers.register(migrate)


def unregister() -> None:
    for handlers, handler in _HANDLERS:
        handlers.remove(handler)
    if bpy.app.timers.is_registered(migrate):
        bpy.app.timers.unregister(migrate)
