"""Making the user's own objects a new part of a weapon."""

from collections.abc import Iterator, Sequence
from pathlib import PurePosixPath

import bpy

from ..ffi.clips import file_suffix, motion_on_tag
from ..ffi.library import ModelError
from ..ffi.weapon import Weapon
from ..stored.names import is_tag, name_in_file, remember_name
from ..stored.properties import DATA_VERSION
from .attaching import hang
from .characters import add_part, character_of, current_parts, objects_of, require_local, set_tag, tag_of
from .home import open_home
from .models import model_of


def _suffix_for(tag_name: str) -> str:
    """The game finds the part for a tag by the end of its file's name."""
    return file_suffix(motion_on_tag(tag_name) or 0)


def _with_role(character: bpy.types.Collection, role: str) -> bpy.types.Collection | None:
    return next((part for part in current_parts(character).values() if part.wolfmodel_part.role == role), None)


def weapon_with_free_tag(tag: bpy.types.Object) -> bpy.types.Collection | None:
    """Returns the weapon that this is a barrel tag of, unless a part is on the tag already."""
    model = model_of([tag]) if is_tag(tag) and motion_on_tag(name_in_file(tag)) else None
    if model is None or model.wolfmodel_part.role not in {"hand", "weapon"}:
        return None
    weapon = character_of(model)
    is_free = all(tag_of(part) != tag for part in current_parts(weapon).values())
    return weapon if is_free and _with_role(weapon, "weapon") else None


def _proposed_path(weapon: bpy.types.Collection, tag: bpy.types.Object) -> PurePosixPath:
    parts = (part.wolfmodel_part for part in current_parts(weapon).values())
    gun = PurePosixPath(next(stored.path or stored.imported_path for stored in parts if stored.role == "weapon"))
    return gun.with_name(f"{gun.stem}{_suffix_for(name_in_file(tag))}.md3")


def _share_hand_skin(weapon: bpy.types.Collection, part: bpy.types.Collection) -> None:
    """RealRTCW puts the skin that is named after the hand on every part, so it must list the new surfaces too."""
    hand = _with_role(weapon, "hand")
    gun = _with_role(weapon, "weapon")
    if hand is None or gun is None:
        return
    if PurePosixPath(gun.wolfmodel_part.skin_path).name.startswith(PurePosixPath(hand.wolfmodel_part.path).stem):
        part.wolfmodel_part.skin_path = gun.wolfmodel_part.skin_path
        part.wolfmodel_part.skin_text = gun.wolfmodel_part.skin_text


def _make_part(weapon: bpy.types.Collection, part: bpy.types.Collection, tag: bpy.types.Object) -> None:
    """The part has one frame, since no clip animates it. It moves with its tag."""
    stored = part.wolfmodel_part
    stored.role = "barrel"
    stored.place = f"barrel {name_in_file(tag)} 0"
    if stored.path == stored.imported_path:
        stored.path = str(_proposed_path(weapon, tag))
    stored.imported_path = ""
    stored.motion = motion_on_tag(name_in_file(tag))
    part.wolfmodel.version = DATA_VERSION
    part.wolfmodel.use_frame_range = True
    part.wolfmodel.frame_start = 0
    part.wolfmodel.frame_end = 0
    set_tag(part, tag)
    _share_hand_skin(weapon, part)
    add_part(weapon, part)


def add_weapon_part(
    weapon: bpy.types.Collection, tag: bpy.types.Object, objects: Sequence[bpy.types.Object]
) -> bpy.types.Collection:
    """Objects that have a collection of their own in the weapon keep it. Others are moved into a new one."""
    require_local(weapon)
    own = (each for each in weapon.children_recursive if set(objects) <= set(each.objects))
    part = next((each for each in own if not each.wolfmodel_part.place), None)
    if part is None:
        part = bpy.data.collections.new(_proposed_path(weapon, tag).stem)
        weapon.children.link(part)
        for item in objects:
            for collection in item.users_collection:
                collection.objects.unlink(item)
            part.objects.link(item)
    hang(objects_of(part), tag)
    _make_part(weapon, part, tag)
    return part


def _free_tag_name(weapon: bpy.types.Collection, warnings: list[str]) -> str:
    stored = weapon.wolfmodel_figure
    likely_engine = "et" if stored.path.lower().endswith(".weap") else "rtcw-sp" if stored.clip_list_kind else "q3"
    with open_home(weapon, warnings) as game, Weapon.create(game, stored.path, game.engine or likely_engine) as found:
        names = found.describe().part_tags
    parts = [part.wolfmodel_part for part in current_parts(weapon).values()]
    taken = {part.tag_name.lower() for part in parts}
    motions = {part.motion for part in parts}
    for name in names:
        if name not in taken and motion_on_tag(name) not in motions:
            return name
    raise ModelError(f"{weapon.name} has all the parts that its game draws; put the mesh into one of them")


def _free_tag(weapon: bpy.types.Collection, warnings: list[str]) -> bpy.types.Object:
    """A new tag moves with the gun. In a weapon with clips it belongs to the hand, and otherwise to the gun."""
    gun = _with_role(weapon, "weapon")
    owner = _with_role(weapon, "hand") if weapon.wolfmodel_figure.clip_list_kind == "weapon.cfg" else gun
    if gun is None or owner is None:
        raise ModelError(f"the hand or the gun of {weapon.name} was deleted; undo that")
    name = _free_tag_name(weapon, warnings)
    tag = next((item for item in objects_of(owner) if is_tag(item) and name_in_file(item) == name), None)
    if tag is None:
        tag = bpy.data.objects.new(name, None)
        remember_name(tag, name)
        tag.empty_display_type = "ARROWS"
        tag.parent = tag_of(gun)
        owner.objects.link(tag)
    return tag


def add_part_on_new_tag(
    context: bpy.types.Context, weapon: bpy.types.Collection, name: str, warnings: list[str]
) -> bpy.types.Collection:
    """Makes a part of the user's selected meshes, which stay where they are."""
    require_local(weapon)
    objects = [item for item in context.selected_objects if item.type == "MESH" and is_new_to(weapon, item)]
    if not objects:
        raise ModelError(f"no mesh of your own is selected; select those that are to be a part of {weapon.name}")
    tag = _free_tag(weapon, warnings)
    context.view_layer.update()
    to_tag = tag.matrix_world.inverted_safe()
    above = {item: to_tag @ item.matrix_world @ item.matrix_basis.inverted_safe() for item in objects}
    part = add_weapon_part(weapon, tag, objects)
    for item in objects:
        if item.parent == tag:
            item.matrix_parent_inverse = above[item]
    part.name = name or part.name
    return part


def is_new_to(weapon: bpy.types.Collection, item: bpy.types.Object) -> bool:
    """True for an object that the user made, wherever Blender put it, and for one that is in no model.

    Tags stay in their own part, and so does whatever carries one.
    """
    if any(map(is_tag, (item, *item.children_recursive))):
        return False
    model = model_of([item])
    return model is None or (character_of(model) == weapon and not item.wolfmodel.source)


def adopt_weapon_parts(weapon: bpy.types.Collection) -> None:
    """Makes a part of each new collection in the weapon whose objects the user has parented to a free barrel tag."""
    if weapon.library or weapon.override_library:
        return
    for collection in weapon.children_recursive:
        objects = set(objects_of(collection))
        parents = {item.parent for item in objects} - objects
        tag = parents.pop() if len(parents) == 1 else None
        if tag and not collection.wolfmodel_part.place and weapon_with_free_tag(tag) == weapon:
            _make_part(weapon, collection, tag)


def misnamed_parts(weapon: bpy.types.Collection) -> Iterator[str]:
    """Yields a warning for each new part whose game path does not go with its tag."""
    for part in current_parts(weapon).values():
        stored = part.wolfmodel_part
        ending = _suffix_for(stored.tag_name)
        if stored.place and not (stored.imported_path or PurePosixPath(stored.path).stem.lower().endswith(ending)):
            yield (
                f"the game puts a part on {stored.tag_name} only if the name of its file ends in {ending}; change the "
                f"game path of {part.name}"
            )
