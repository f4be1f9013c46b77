"""The Retarget operator."""

from collections.abc import Iterable
from contextlib import ExitStack, suppress
from dataclasses import replace

import bpy
from bpy.props import BoolProperty, FloatProperty, IntProperty, StringProperty

from ..ffi.library import ModelError
from ..scene import performances
from ..scene.actions import users_take
from ..scene.active import active_character
from ..scene.characters import armature_in
from ..scene.performances import Performance
from ..scene.playing import play
from ..scene.retargeted_clips import add_retargeted_clip, clip_name_for, part_with_armature
from ..scene.state import leave_edit_mode
from .bone_match import draw_table, fill_table
from .cancellable import Cancellable

_DIALOG_WIDTH = 560


def _armature_of(character: bpy.types.Collection) -> bpy.types.Object | None:
    part = part_with_armature(character)
    return armature_in(part) if part else None


def _armature_named(name: str) -> bpy.types.Object | None:
    item = bpy.data.objects.get(name)
    return item if item and item.type == "ARMATURE" else None


def _character(context: bpy.types.Context) -> bpy.types.Collection:
    """A source that was just imported is still active. If the scene has only one character, that one is meant."""
    active = active_character(context)
    if active.wolfmodel_figure.clips or active.wolfmodel_figure.is_character or active.wolfmodel.version:
        return active
    inside = context.scene.collection.children_recursive
    others = [each for each in inside if each.wolfmodel_figure.path and _armature_of(each)]
    if len(others) != 1:
        raise ModelError("no character is active; select the one that is to get the clip")
    return others[0]


def _sources(context: bpy.types.Context) -> list[bpy.types.Object]:
    """The selected armatures come first."""
    target = None
    with suppress(ModelError):
        target = _armature_of(_character(context))
    others = (item for item in context.view_layer.objects if item.type == "ARMATURE" and item != target)
    return sorted(others, key=lambda item: not item.select_get())


def _source_names(_operator: "Retarget", context: bpy.types.Context, _typed: str) -> Iterable[str]:
    return [item.name for item in _sources(context)]


def _action_names(operator: "Retarget", _context: bpy.types.Context, _typed: str) -> Iterable[str]:
    source = _armature_named(operator.source)
    if source is None:
        return []
    actions = [action.name for action in bpy.data.actions if performances.moves_bones(source, action)]
    return list(dict.fromkeys(performances.clip_names(source) + actions))


def _clip_names(_operator: "Retarget", context: bpy.types.Context, _typed: str) -> Iterable[str]:
    with suppress(ModelError):
        return [clip.name for clip in _character(context).wolfmodel_figure.clips if clip.group != "head"]
    return []


def _show_match(operator: "Retarget", context: bpy.types.Context) -> None:
    with suppress(ModelError):
        fill_table(context.window_manager, _armature_named(operator.source), _armature_of(_character(context)))


class Retarget(Cancellable, bpy.types.Operator):
    """Put an action of another human rig on this character, as a new clip or in the place of one"""

    bl_idname = "wolfmodel.retarget"
    bl_label = "Retarget"
    bl_options = {"UNDO"}

    source: StringProperty(
        name="Source",
        description="The armature that the action was made for",
        search=_source_names,
        update=_show_match,
        options={"SKIP_SAVE"},
    )
    action: StringProperty(
        name="Action",
        description="An action, or a clip if the source is a character. If blank, the source's active action is used",
        search=_action_names,
        options={"SKIP_SAVE"},
    )
    clip: StringProperty(
        name="Clip",
        description="A clip of this name is replaced. If blank, the action's name is used",
        search=_clip_names,
        options={"SKIP_SAVE"},
    )
    frame_start: IntProperty(
        name="First Frame", description="With 0, the clip starts where the action does", options={"SKIP_SAVE"}
    )
    frame_end: IntProperty(
        name="Last Frame", description="With 0, the clip ends where the action does", options={"SKIP_SAVE"}
    )
    source_rate: FloatProperty(
        name="Source Rate",
        description="The frames per second of the action. With 0, the scene's rate is used",
        min=0,
        max=10000,
        options={"SKIP_SAVE"},
    )
    replace_t_pose: BoolProperty(
        name="Replace T Pose",
        description="If the action opens with one frame of T pose, lead into the motion instead",
        options={"SKIP_SAVE"},
    )

    def invoke(self, context: bpy.types.Context, _event: bpy.types.Event) -> set[str]:
        if self.attempt(lambda _warnings: _character(context)) == {"CANCELLED"}:
            return {"CANCELLED"}
        self.source = self.source or next(iter(_source_names(self, context, "")), "")
        self.source_rate = self.source_rate or performances.scene_rate(context.scene)
        if not self.properties.is_property_set("replace_t_pose"):
            self.replace_t_pose = True
        _show_match(self, context)
        return set(context.window_manager.invoke_props_dialog(self, width=_DIALOG_WIDTH))

    def draw(self, context: bpy.types.Context) -> None:
        column = self.layout.column()
        column.use_property_split = True
        column.prop(self, "source", icon="ARMATURE_DATA")
        column.prop(self, "action", icon="ACTION", placeholder="Active action")
        column.prop(self, "clip", placeholder="Named after the action")
        for name in ("frame_start", "frame_end", "source_rate", "replace_t_pose"):
            column.prop(self, name)
        draw_table(self.layout, context.window_manager.wolfmodel_match)

    def _source(self, context: bpy.types.Context) -> bpy.types.Object:
        if not self.source:
            others = _sources(context)
            if len(others) == 1:
                return others[0]
            found = ", ".join(sorted(item.name for item in others))
            remedy = f"choose one of {found}" if found else "import the rig that has the action"
            raise ModelError(f"no source is chosen; {remedy}")
        source = _armature_named(self.source)
        if source is None:
            raise ModelError(f'there is no armature named "{self.source}"; import the rig, and choose it as the source')
        return source

    def _performance(self, context: bpy.types.Context) -> Performance:
        source = self._source(context)
        first = self.frame_start or None
        last = self.frame_end or None
        if self.action and (clip := performances.of_clip(source, self.action, first, last)):
            return clip
        active = users_take(source)
        action = bpy.data.actions.get(self.action) if self.action else active and active.action
        if action is None and self.action:
            raise ModelError(f'there is no action named "{self.action}"')
        if action is None:
            raise ModelError(f"{source.name} has no active action; choose one")
        rate = self.source_rate or performances.scene_rate(context.scene)
        return performances.of_action(source, action, rate, first, last)

    async def work(self, context: bpy.types.Context, warnings: list[str]) -> None:
        character = _character(context)
        clip_count = len(character.wolfmodel_figure.clips)
        with ExitStack() as undo:
            leave_edit_mode(context, undo)
            performance = replace(self._performance(context), replaces_t_pose=self.replace_t_pose)
            name = self.clip.strip() or clip_name_for(character, self.action or performance.take.action.name)
            clip = await add_retargeted_clip(context, character, performance, name, warnings)
        done = "Added" if len(character.wolfmodel_figure.clips) > clip_count else "Replaced"
        figures = f"{clip.length} frames at rate {clip.fps:g}, move speed {clip.move_speed}"
        self.report({"INFO"}, f"{done} {clip.name}: {figures}")
        if self.options.is_invoke:
            play(context, character, character.wolfmodel_figure.active_clip)


register, unregister = bpy.utils.register_classes_factory((Retarget,))
