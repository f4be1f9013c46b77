"""The space that a model is written in. A part is written relative to its tag, because the game puts it there.

An object that hangs from the tag is measured against the tag in each frame. Any other object would be measured against
a tag that moves away from it. So it is fixed to the tag where the user sees it when the export begins.
"""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import ExitStack
from typing import NamedTuple

import bpy
from mathutils import Matrix

from ..scene.characters import all_parts, character_of, current_parts, objects_of, tag_of
from ..scene.models import model_of
from ..scene.sampling import Run, sampling
from ..scene.state import reveal
from ..stored.names import is_tag
from ..stored.tags import is_surface, is_tag_triangle, tag_bones
from .job import ExportJob
from .scene_warnings import warn_of_wrong_tag

_CARRYING_CONSTRAINTS = {"CHILD_OF", "COPY_TRANSFORMS"}
_NOTICEABLE_SCALE = 1e-4  # Less than this is rounding, which must not make an untouched part look edited.


class _Carrier(NamedTuple):
    """An object, or a bone of it, that moves another object."""

    item: bpy.types.Object
    bone: str = ""

    def matrix(self, depsgraph: bpy.types.Depsgraph) -> Matrix:
        evaluated = self.item.evaluated_get(depsgraph)
        bone = evaluated.pose.bones.get(self.bone) if self.bone and evaluated.pose else None
        return evaluated.matrix_world @ bone.matrix if bone else evaluated.matrix_world


def _carrier_of(item: bpy.types.Object) -> _Carrier | None:
    for each in item.constraints:
        if each.type in _CARRYING_CONSTRAINTS and each.enabled and each.influence and each.target:
            return _Carrier(each.target, each.subtarget)
    if item.parent:
        return _Carrier(item.parent, item.parent_bone if item.parent_type == "BONE" else "")
    return None


def _carriers_of(item: bpy.types.Object) -> Iterator[_Carrier]:
    """Yields the nearest first. Constraints can form a loop."""
    seen = {item}
    while (carrier := _carrier_of(item)) and carrier.item not in seen:
        yield carrier
        item = carrier.item
        seen.add(item)


def _is_of_another_model(tag: bpy.types.Object, item: bpy.types.Object) -> bool:
    models = {model_of([tag]), model_of([item])}
    if models == {None}:
        return set(tag.users_collection).isdisjoint(item.users_collection)
    return len(models) == 2


def _parent_tag(objects: Sequence[bpy.types.Object]) -> bpy.types.Object | None:
    """Returns the tag of another model that the objects are parented to, if there is just one."""
    inside = set(objects)
    tags = set()
    for item in objects:
        parent = item.parent
        if parent is None or parent in inside:
            continue
        if parent.wolfmodel.is_origin or (is_tag(parent) and _is_of_another_model(parent, item)):
            tags.add(parent)
    return tags.pop() if len(tags) == 1 else None


def _find_tag(objects: Sequence[bpy.types.Object], model: bpy.types.Collection | None) -> bpy.types.Object | None:
    """A part always has its stored tag. A model on its own can be taken off a tag, or put on one, by parenting."""
    tag = tag_of(model) if model else None
    if model is None or tag is None or tag in objects:
        return _parent_tag(objects)
    if character_of(model) != model and set(objects) <= set(objects_of(model)):
        return tag
    is_attached = any(carrier.item == tag for item in objects for carrier in _carriers_of(item))
    return tag if is_attached else _parent_tag(objects)


def _is_tag_carrier(carrier: _Carrier) -> bool:
    if carrier.bone:
        return any(bone.name == carrier.bone for bone in tag_bones(carrier.item))
    return is_tag(carrier.item) or is_tag_triangle(carrier.item)


def _tags_left_out(objects: Sequence[bpy.types.Object]) -> dict[_Carrier, bpy.types.Object]:
    """Returns each tag that is the nearest above a mesh and is not exported, with one such mesh."""
    inside = set(objects)
    nearest = {next(filter(_is_tag_carrier, _carriers_of(item)), None): item for item in filter(is_surface, objects)}
    return {tag: item for tag, item in nearest.items() if tag and tag.item not in inside}


def _choose_tag(job: ExportJob, model: bpy.types.Collection | None) -> bpy.types.Object | None:
    """Release 1.0.0 wrote a mesh on a tag of its own model where it stands, so only an option changes that."""
    found = _find_tag(job.objects, model)
    left_out = {} if job.model else _tags_left_out(job.objects)
    for tag, item in left_out.items():
        can_be_space = len(left_out) == 1 and is_tag(tag.item)
        if can_be_space and (job.in_tag_space or tag.item == found):
            return tag.item
        remedy = "turn on Relative to Tag" if can_be_space else "export it alone, on a tag that is an empty"
        job.warn(
            f"{item.name} is on {tag.bone or tag.item.name}, which is not exported, and was not written in that tag's "
            f"space; if the game is to put it on the tag, {remedy}"
        )
    return found


def _rest_of_character(model: bpy.types.Collection | None) -> set[bpy.types.Object]:
    if model is None:
        return set()
    character = character_of(model)
    others = (item for part in all_parts(character) if part != model for item in objects_of(part))
    # The stored tag may have been deleted and replaced, and Blender then goes on moving the part with it.
    return {*others, character.wolfmodel_figure.origin, model.wolfmodel_part.tag} - {None}


def _is_moved_by(item: bpy.types.Object, others: set[bpy.types.Object]) -> bool:
    """True if another part moves the object in a way that has no one matrix: by deforming it, for example."""
    followers = (each for each in item.constraints if each.enabled and each.type not in _CARRYING_CONSTRAINTS)
    targets = [getattr(constraint, "target", None) for constraint in followers]
    targets += [modifier.object for modifier in item.modifiers if modifier.type == "ARMATURE"]
    targets += [item.parent] if item.parent_type.startswith("VERTEX") else []
    return not others.isdisjoint(filter(None, targets))


def _drifting(loose: Mapping[bpy.types.Object, _Carrier | None], tag: bpy.types.Object) -> Iterator[bpy.types.Object]:
    """Yields the topmost of the loose objects that the tag can move away from. Sharing a bone with the tag is safe."""
    safe = None if tag.animation_data else _carrier_of(tag)
    for item, carrier in loose.items():
        is_written = item.type == "MESH" or is_tag(item) or any(child in loose for child in item.children)
        if is_written and item.parent not in loose and (carrier is None or carrier != safe):
            yield item


def _remedy_for_following(item: bpy.types.Object, carrier: bpy.types.Object) -> str:
    """A new mesh lands in the active collection, but belongs in the part that moves as its parent does."""
    home = model_of([carrier])
    if home is None or is_tag(item) or carrier.wolfmodel.is_origin:
        return "clear its parent"
    on_carrier = (part for part in current_parts(character_of(home)).values() if tag_of(part) == carrier)
    return f"move it into the collection {next(on_carrier, home).name}, or clear its parent"


def _scale_of(tag: bpy.types.Object, depsgraph: bpy.types.Depsgraph) -> Matrix | None:
    """Returns None for a tag of the usual size. The scale of a character's origin is not the tag's own."""
    model = model_of([tag])
    origin = character_of(model).wolfmodel_figure.origin if model else None
    matrix = _Carrier(tag).matrix(depsgraph)
    if origin:
        matrix = _Carrier(origin).matrix(depsgraph).inverted_safe() @ matrix
    scale = [axis.length for axis in matrix.to_3x3().col]
    return Matrix.Diagonal((*scale, 1)) if any(abs(each - 1) > _NOTICEABLE_SCALE for each in scale) else None


def _scale_given_by(tag: bpy.types.Object, context: bpy.types.Context, job: ExportJob) -> Matrix:
    """The game takes the scale out of a tag, so a part that its tag scales must be written with that scale."""
    carriers = [tag, *(each.item for each in _carriers_of(tag))]
    with ExitStack() as undo:
        reveal(context, [tag], undo)
        scale = None if tag.wolfmodel.is_origin else _scale_of(tag, context.evaluated_depsgraph_get())
    if scale:  # It may come from an action that is not written, so it is measured again with those that are.
        now = context.scene.frame_current
        with sampling(context, carriers, job.own_timelines) as player:
            for _ in player.step([Run(range(now, now + 1))]):
                scale = _scale_of(tag, context.evaluated_depsgraph_get())
    return scale or Matrix.Identity(4)


class Space:
    """Make this before sampling begins, while the scene is still as the user sees it."""

    def __init__(self, context: bpy.types.Context, job: ExportJob, model: bpy.types.Collection | None) -> None:
        self._to_game = job.to_game
        self._tag = _choose_tag(job, model)
        warn_of_wrong_tag(job, model)
        # Each object that is off the tag has what carries it instead, and that carrier's matrix in the tag's space.
        self._loose: dict[bpy.types.Object, tuple[_Carrier | None, Matrix]] = {}
        if self._tag:
            self._to_game = job.to_game @ _scale_given_by(self._tag, context, job)
            self._measure_loose_objects(context, job, _Carrier(self._tag), _rest_of_character(model) - {*job.objects})

    def _measure_loose_objects(
        self, context: bpy.types.Context, job: ExportJob, tag: _Carrier, others: set[bpy.types.Object]
    ) -> None:
        loose = {}
        for item in job.objects:
            carriers = (each for each in _carriers_of(item) if each == tag or each.item in others)
            carrier = next(carriers, None)
            if carrier != tag and not _is_moved_by(item, others | {tag.item}):
                loose[item] = carrier
        if not loose:
            return
        with ExitStack() as undo:
            reveal(context, [each.item for each in (tag, *loose.values()) if each], undo)
            depsgraph = context.evaluated_depsgraph_get()
            to_tag = tag.matrix(depsgraph).inverted_safe()
            for item, carrier in loose.items():
                self._loose[item] = (carrier, to_tag @ carrier.matrix(depsgraph) if carrier else to_tag)
        for item, carrier in loose.items():
            if carrier and tag.item.wolfmodel.is_origin and item.parent not in loose:
                job.warn(
                    f"{item.name} follows {carrier.item.name} of another part, which the game cannot do; "
                    f"{_remedy_for_following(item, carrier.item)}"
                )
        names = [item.name for item in _drifting(loose, tag.item)]
        if names and is_tag(tag.item):
            job.warn(
                f"{', '.join(names)}: not parented to {tag.item.name}, but the game will move it with that tag, so it "
                f"was written where it is in frame {context.scene.frame_current}; parent it to the tag to fix its place"
            )

    def is_shared_by(self, objects: Sequence[bpy.types.Object]) -> bool:
        """True if `to_model` gives the same matrix for all of the objects."""
        return all(self._loose.get(item) == self._loose.get(objects[0]) for item in objects)

    def measured_against(self, item: bpy.types.Object) -> _Carrier | None:
        """Returns the one thing whose motion changes the object's `to_model`."""
        if item in self._loose:
            return self._loose[item][0]
        return _Carrier(self._tag) if self._tag else None

    def to_model_given(self, item: bpy.types.Object, carrier: Matrix | None) -> Matrix:
        """`carrier` is the world matrix of what the object is measured against."""
        to_model = self._to_game @ self._loose[item][1] if item in self._loose else self._to_game
        return to_model if carrier is None else to_model @ carrier.inverted_safe()

    def to_model(self, depsgraph: bpy.types.Depsgraph, item: bpy.types.Object) -> Matrix:
        """Returns the matrix that takes the object from the world to the file's space, in the current frame."""
        carrier = self.measured_against(item)
        return self.to_model_given(item, carrier.matrix(depsgraph) if carrier else None)
