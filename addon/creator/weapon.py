"""New Weapon: making a first-person weapon of a rig, which stays one rig."""

from collections.abc import Collection, Iterator, Sequence
from contextlib import ExitStack, suppress
from dataclasses import dataclass
from pathlib import PurePosixPath

import bpy
from mathutils import Matrix

from ..exporter.job import ExportJob
from ..exporter.weapon import SampledRig, lay_out_clips, sampled_rig
from ..ffi.game import Game
from ..ffi.library import ModelError
from ..ffi.players import match_clips
from ..ffi.weapon import BENDS, MOST_PARTS, Weapon, WeaponPlan
from ..importer.rollback import all_or_nothing
from ..importer.tags import new_tag
from ..scene.active import character_holding
from ..scene.characters import add_part, longest_frames, objects_of, require_local, set_tag
from ..scene.clip_table import some_of
from ..scene.game_folders import game_folders
from ..scene.models import activate
from ..scene.origins import add_character
from ..scene.rig_parts import Carrier, is_new_weapon, new_rig_part, rig_of
from ..scene.state import leave_edit_mode, set_for_now
from ..stored.names import is_tag, name_in_file, remember_name, unnumbered
from ..stored.properties import DATA_VERSION
from ..stored.tags import is_tag_triangle, tag_bones
from ..transforms import as_matrix
from .clips import add_clips
from .humanoid import move_into
from .job import CharacterJob
from .stock import chosen_engine


@dataclass(frozen=True)
class WeaponOptions:
    engine: str  # If this is blank, the game folder decides.
    like: str
    game_dir: str
    place: bool


def _open_game(game_dir: str, engine: str) -> Game:
    """The game knows its engine, even if none is named."""
    folders = game_folders(game_dir)
    if not any(folders):
        raise ModelError("a new weapon replaces one of a game's; set the Game Folder")
    return Game.open(*folders, "", chosen_engine(engine, game_dir, ""))


def weapons_in_game(game_dir: str, engine: str) -> Iterator[str]:
    """Yields the game path of each weapon that can be replaced. A game that does not open has none."""
    with suppress(ModelError), _open_game(game_dir, engine) as game:
        entries = [*game.entries(".weap", every_file=True), *game.entries("_hand."), *game.entries("_flash.")]
        paths = set()
        for entry in entries:
            with suppress(ModelError), Weapon.create(game, entry.path, engine) as weapon:
                paths.add(weapon.describe().path)
        yield from sorted(paths)


def _name_of(path: str) -> str:
    return PurePosixPath(path).stem.removeprefix("v_")


def _open_weapon(game: Game, options: WeaponOptions) -> Weapon:
    """If the game has weapons for this engine, the mistake is in the name."""
    like = options.like.strip()
    try:
        return Weapon.create(game, like, options.engine)
    except ModelError as error:
        names = sorted(set(map(_name_of, weapons_in_game(options.game_dir, options.engine))))
        if like and not names:
            raise
        found = f'the game has no weapon "{like}"' if like else "no weapon to replace was chosen"
        remedy = f"set Replaces to one of {some_of(names)}" if names else "check the Game Folder and the Engine"
        raise ModelError(f"{found}; {remedy}") from error


# ---- Finding the rig ----


def _movers_of(item: bpy.types.Object) -> set[bpy.types.Object]:
    bones = item.pose.bones if item.pose else ()
    constraints = [*item.constraints, *(each for bone in bones for each in bone.constraints)]
    movers = {getattr(each, name, None) for each in constraints for name in ("target", "pole_target")}
    movers.update(getattr(each, "object", None) for each in item.modifiers)
    return (movers | {item.parent}) - {None}


def _rig_around(context: bpy.types.Context, active: bpy.types.Object) -> list[bpy.types.Object]:
    """Returns the selected objects, with all that moves them or is moved by them, but not the shapes of bones."""
    links = {item: _movers_of(item) for item in context.scene.objects}
    members = {active, *(item for item in context.selected_objects if item.type not in {"LIGHT", "CAMERA"})}
    count = 0
    while count != len(members):
        count = len(members)
        for item, movers in links.items():
            if item in members or not movers.isdisjoint(members):
                members |= {item, *movers}
    shapes = {bone.custom_shape for item in members if item.pose for bone in item.pose.bones}
    return [item for item in links if item in members - shapes]


def _require_free(objects: Sequence[bpy.types.Object]) -> None:
    for item in objects:
        if not item.is_editable:
            raise ModelError(f"{item.name} is linked from another .blend, so it cannot be changed here; append it")
        character = character_holding(item)
        if character and character.wolfmodel_figure.is_character:
            raise ModelError(f"{item.name} is in {character.name} already; select only a rig of your own")
    if not any(item.type == "MESH" and not is_tag_triangle(item) for item in objects):
        raise ModelError(f"{objects[0].name} moves no mesh; click the rig of the weapon, or select all of its meshes")


# ---- Building the weapon ----


def _new_weapon(context: bpy.types.Context, name: str) -> bpy.types.Collection:
    weapon = add_character(context.scene, name)
    weapon.wolfmodel_figure.version = DATA_VERSION
    rig = bpy.data.collections.new(f"{weapon.name} rig")
    weapon.children.link(rig)
    rig.wolfmodel.version = DATA_VERSION
    rig.wolfmodel_part.role = "hand"
    rig.wolfmodel_part.place = "hand  0"
    set_tag(rig, weapon.wolfmodel_figure.origin)
    add_part(weapon, rig)
    return weapon


def _hang_rig(job: CharacterJob, weapon: bpy.types.Collection, objects: Sequence[bpy.types.Object]) -> bpy.types.Object:
    """Returns the empty that places the rig before the eye. The rig's own transforms and keys do not change."""
    holder = bpy.data.objects.new(f"{weapon.name} placement", None)
    holder.parent = weapon.wolfmodel_figure.origin
    rig_of(weapon).objects.link(holder)
    for item in objects:
        is_carried = any(each.type == "CHILD_OF" and each.target for each in item.constraints)
        if not (item.parent or is_carried):
            job.undo.callback(setattr, item, "matrix_parent_inverse", item.matrix_parent_inverse.copy())
            set_for_now(job.undo, item, "parent", holder)
    move_into(job, objects, rig_of(weapon))
    return holder


async def _survey(
    context: bpy.types.Context, character: bpy.types.Collection, weapon: Weapon, place: bool
) -> tuple[WeaponPlan, SampledRig, int]:
    """The last result is the frame of the sampled rig in which the weapon is at rest."""
    part = rig_of(character)
    runs, clips = lay_out_clips(context.scene, character)
    async with sampled_rig(context, ExportJob(objects_of(part), ".md3", model=part), runs, weapon) as rig:
        for clip in clips:
            weapon.set_clip(clip)
        return weapon.survey(place), rig, clips[0].first if clips else 0


def _add_tag(rig: bpy.types.Collection, name: str, place: Matrix, carrier: Carrier, carrier_place: Matrix) -> None:
    """Both places are in the world, with the weapon at rest."""
    tag = new_tag(name)
    remember_name(tag, name)
    tag.rotation_mode = "XYZ"
    tag.parent = carrier.item
    if carrier.bone:
        tag.parent_type = "BONE"
        tag.parent_bone = carrier.bone
        carrier_place = carrier_place @ Matrix.Translation((0, carrier.item.data.bones[carrier.bone].length, 0))
    tag.matrix_parent_inverse = carrier_place.inverted_safe()
    tag.matrix_basis = place
    rig.objects.link(tag)


def _add_tags(rig: bpy.types.Collection, plan: WeaponPlan, places: dict[Carrier, Matrix]) -> None:
    """A bone with a tag's name gives the tag its place. Its axes follow the bone, which is not what the games want."""
    objects = objects_of(rig)
    taken = {name_in_file(item).lower() for item in objects if is_tag(item) or is_tag_triangle(item)}
    bones = {unnumbered(bone.name).lower(): Carrier(item, bone.name) for item in objects for bone in tag_bones(item)}
    gun = list(places)[plan.gun_carrier]
    for name, usual in plan.tags.items():
        if name in taken:
            continue
        place = Matrix.Translation(places[bones[name]].translation) if name in bones else as_matrix(usual)
        _add_tag(rig, name, place, gun, places[gun])


def _add_parts(weapon: bpy.types.Collection, plan: WeaponPlan, carriers: Sequence[Carrier]) -> None:
    """The export gives a part to any other piece that needs one, so a few numbers are left for Add Part."""
    bending_first = sorted(plan.parts, key=lambda found: found.carrier != BENDS)
    for found in bending_first[: MOST_PARTS * 2 // 3]:
        part = new_rig_part(weapon, found.name, "BENDING" if found.carrier == BENDS else "CARRIED")
        if found.carrier != BENDS:
            part.item, part.bone = carriers[found.carrier]


def _set_loops(weapon: bpy.types.Collection, engine: str, looping: Collection[str]) -> None:
    """`looping` names the clips that the replaced weapon repeats, as an automatic one does while it fires."""
    repeated = {*looping, *(each.name for each in match_clips(engine, "weapon.cfg") if each.loops)}
    for clip in weapon.wolfmodel_figure.clips:
        clip.loop = len(longest_frames(clip, weapon)) if clip.name in repeated else 0


async def _build(job: CharacterJob, active: bpy.types.Object, weapon: Weapon, place: bool) -> bpy.types.Collection:
    objects = _rig_around(job.context, active)
    _require_free(objects)
    character = _new_weapon(job.context, job.name)
    holder = _hang_rig(job, character, objects)
    add_clips(job, character, rig_of(character), "weapon.cfg")
    character.wolfmodel_figure.active_clip = 0
    plan, rig, rest = await _survey(job.context, character, weapon, place)
    holder.matrix_basis = placement = as_matrix(plan.placement)
    places = {each: placement @ as_matrix(at) for each, at in zip(rig.carriers, rig.places[rest], strict=True)}
    _add_tags(rig_of(character), plan, places)
    _add_parts(character, plan, rig.carriers)
    return character


async def _complete(job: CharacterJob, character: bpy.types.Collection, weapon: Weapon) -> None:
    """Another game may have more clips, and Quake 3 has no parts."""
    require_local(character)
    add_clips(job, character, rig_of(character), "weapon.cfg")
    if all(part.kind == "CHOSEN" for part in character.wolfmodel_weapon.parts):
        plan, rig, _ = await _survey(job.context, character, weapon, place=False)
        _add_parts(character, plan, rig.carriers)


def _follow_name(character: bpy.types.Collection, name: str) -> None:
    """What is named after the weapon that was replaced until now takes the new name. The user's own names stay."""
    stored = character.wolfmodel_figure
    old = f"new {_name_of(stored.path)}"
    for item in (character, rig_of(character), stored.origin, *stored.origin.children):
        if old != name and item.name.startswith(old):
            item.name = name + item.name.removeprefix(old)


async def new_weapon(context: bpy.types.Context, options: WeaponOptions, warnings: list[str]) -> bpy.types.Collection:
    """A rig that is a new weapon already keeps its place, its tags and its table."""
    active = context.view_layer.objects.active
    if active is None:
        raise ModelError("nothing is active; click the rig of the weapon")
    with (
        _open_game(options.game_dir, options.engine) as game,
        _open_weapon(game, options) as weapon,
        ExitStack() as mode,
        all_or_nothing(),
        ExitStack() as undo,
    ):
        leave_edit_mode(context, mode)
        stock = weapon.describe()
        warnings += stock.warnings
        name = f"new {_name_of(stock.path)}"
        job = CharacterJob(context, stock.engine, name, stock.path, options.game_dir, warnings, undo)
        character = character_holding(active)
        if character and is_new_weapon(character):
            await _complete(job, character, weapon)
            _follow_name(character, name)
        else:
            character = await _build(job, active, weapon, options.place)
        undo.pop_all()
    _set_loops(character, stock.engine, stock.looping_clips)
    character.wolfmodel_figure.game_dir = bpy.path.abspath(options.game_dir)
    character.wolfmodel_figure.path = rig_of(character).wolfmodel_part.imported_path = stock.path
    character.wolfmodel_weapon.engine = stock.engine
    character.wolfmodel_weapon.has_masks = stock.has_masks
    context.view_layer.update()
    activate(context, rig_of(character))
    context.view_layer.objects.active = active
    return character
