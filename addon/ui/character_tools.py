"""The operators for the skins, tags and clips of the active character."""

from collections.abc import Iterable

import bpy
from bpy.props import BoolProperty, IntProperty, StringProperty

from ..ffi.library import ModelError
from ..importer.character import switch_skin
from ..scene.active import active_character, active_part, part_with_clips
from ..scene.attaching import attach, selected_tag
from ..scene.characters import longest_frames, require_local
from ..scene.clips import add_clip, split_into_actions
from ..scene.migration import migrate
from ..scene.performances import moves_bones
from ..scene.playing import can_play, find_clip, play, replay, show_frames, stop
from ..scene.weapon_parts import add_weapon_part, is_new_to, weapon_with_free_tag
from ..stored.game import StoredClip
from .reporting import Reporting
from .views import frame_timelines


class _Edit(Reporting):
    bl_options = {"UNDO"}


class SwitchSkin(_Edit, bpy.types.Operator):
    """Show this skin, with the head and accessories that belong to it"""

    bl_idname = "wolfmodel.switch_skin"
    bl_label = "Switch Skin"

    skin: StringProperty(name="Skin", description="If blank, the current skin is kept", options={"SKIP_SAVE"})
    head_skin: StringProperty(
        name="Head Skin", description="If blank, the head follows a new skin", options={"SKIP_SAVE"}
    )

    def run(self, context: bpy.types.Context, warnings: list[str]) -> None:
        character = active_character(context)
        stored = character.wolfmodel_figure
        head_skin = self.head_skin or ("" if self.skin else stored.head_skin)
        switch_skin(context, character, self.skin or stored.skin, head_skin, warnings)


class AttachToTag(_Edit, bpy.types.Operator):
    """Attach the selected models to the tag that you selected last. On a free barrel tag, they become a weapon part"""

    bl_idname = "wolfmodel.attach_to_tag"
    bl_label = "Attach to Tag"

    def run(self, context: bpy.types.Context, _warnings: list[str]) -> None:
        tag = selected_tag(context)
        chosen = [item for item in context.selected_objects if item != tag]
        weapon = weapon_with_free_tag(tag)
        if weapon and chosen and all(is_new_to(weapon, item) for item in chosen):
            part = add_weapon_part(weapon, tag, chosen)
            self.report({"INFO"}, f"{part.name} is now a part of the weapon, as {part.wolfmodel_part.path}")
        else:
            attach(tag, chosen)


class PlayClip(_Edit, bpy.types.Operator):
    """Play the clip on all the parts that it moves, at its own frame rate"""

    bl_idname = "wolfmodel.play_clip"
    bl_label = "Play Clip"

    clip: StringProperty(name="Clip", description="If blank, the active clip is played", options={"SKIP_SAVE"})

    def run(self, context: bpy.types.Context, _warnings: list[str]) -> None:
        character = active_character(context)
        play(context, character, find_clip(character, self.clip) if self.clip else _active_index(character))
        frame_timelines(context)
        _set_playback(context, True)


class StopClips(_Edit, bpy.types.Operator):
    """Stop the clips and show the whole timeline, where frame numbers are the same as in the files"""

    bl_idname = "wolfmodel.stop_clips"
    bl_label = "Whole Timeline"

    def run(self, context: bpy.types.Context, _warnings: list[str]) -> None:
        _set_playback(context, False)
        stop(context, active_character(context))
        frame_timelines(context)


def _action_names(_operator: bpy.types.Operator, _context: bpy.types.Context, _typed: str) -> Iterable[str]:
    return [action.name for action in bpy.data.actions]


def _clip_names(_operator: bpy.types.Operator, context: bpy.types.Context, _typed: str) -> Iterable[str]:
    stored = active_character(context).wolfmodel_figure
    return list(dict.fromkeys(clip.name for clip in (*stored.clips, *stored.imported_clips)))


class AddClip(_Edit, bpy.types.Operator):
    """Add a clip to the list. It can be an action of the armature, or the frame range of the timeline"""

    bl_idname = "wolfmodel.add_clip"
    bl_label = "Add Clip"

    action: StringProperty(
        name="Action",
        description="If blank, the frame range of the timeline is added",
        search=_action_names,
        options={"SKIP_SAVE"},
    )
    clip: StringProperty(
        name="Name",
        description="A clip of this name is replaced, and keeps its rate and loop. If blank, the action's name is used",
        search=_clip_names,
        options={"SKIP_SAVE"},
    )

    def invoke(self, context: bpy.types.Context, _event: bpy.types.Event) -> set[str]:
        return set(context.window_manager.invoke_props_dialog(self))

    def run(self, context: bpy.types.Context, warnings: list[str]) -> None:
        if self.action and self.action not in bpy.data.actions:
            raise ModelError(f'there is no action named "{self.action}"')
        character = active_character(context)
        part = part_with_clips(character, active_part(context))
        action = bpy.data.actions.get(self.action)
        add_clip(context.scene, character, part, action, self.clip)
        if action and not any(item.pose and moves_bones(item, action) for item in character.all_objects):
            warnings.append(
                f"{action.name} moves no bone of {character.name}; if it is another rig's action, use Retarget"
            )


class RemoveClip(_Edit, bpy.types.Operator):
    """Remove the active clip from the list. Its frames and actions are kept"""

    bl_idname = "wolfmodel.remove_clip"
    bl_label = "Remove Clip"

    def run(self, context: bpy.types.Context, _warnings: list[str]) -> None:
        character = active_character(context)
        require_local(character)
        stored = character.wolfmodel_figure
        index = _active_index(character)
        if stored.clips[index].is_playing:
            stop(context, character)
        stored.clips.remove(index)
        stored.active_clip = min(index, len(stored.clips) - 1)


class ChooseClips(_Edit, bpy.types.Operator):
    """Tick all the clips, or clear all the ticks"""

    bl_idname = "wolfmodel.choose_clips"
    bl_label = "Choose Clips"

    chosen: BoolProperty(name="Chosen", default=True)

    def run(self, context: bpy.types.Context, _warnings: list[str]) -> None:
        for clip in active_character(context).wolfmodel_figure.clips:
            clip.is_chosen = self.chosen


class OnChosenClips(Reporting):
    clips: StringProperty(
        name="Clips",
        description="Clip names, separated by commas. If blank, the ticked clips are used",
        options={"SKIP_SAVE"},
    )

    def chosen_clips(self, character: bpy.types.Collection) -> list[StoredClip]:
        rows = character.wolfmodel_figure.clips
        names = filter(None, map(str.strip, self.clips.split(",")))
        named = list(dict.fromkeys(rows[find_clip(character, name)] for name in names))
        clips = [clip for clip in named or rows if (named or clip.is_chosen) and longest_frames(clip, character)]
        if not clips:
            raise ModelError(f"no clip of {character.name} with any frames is chosen; tick some in the Clips panel")
        return clips


class SplitClips(OnChosenClips, bpy.types.Operator):
    """Copy each ticked clip into actions of its own, which start at frame 0"""

    bl_idname = "wolfmodel.split_clips"
    bl_label = "Split into Actions"
    bl_options = {"UNDO"}

    def run(self, context: bpy.types.Context, _warnings: list[str]) -> None:
        character = active_character(context)
        count = split_into_actions(context, character, self.chosen_clips(character))
        _refresh(context, character)
        self.report({"INFO"}, f"Clips split into actions: {count}")


def _active_index(character: bpy.types.Collection) -> int:
    stored = character.wolfmodel_figure
    if not 0 <= stored.active_clip < len(stored.clips):
        raise ModelError(f"no clip of {character.name} is active; pick one in the Clips panel")
    return int(stored.active_clip)


def _refresh(context: bpy.types.Context, character: bpy.types.Collection) -> None:
    if timeline := replay(context, character):
        show_frames(context.scene, timeline)
        frame_timelines(context)


def _set_playback(context: bpy.types.Context, playing: bool) -> None:
    if not bpy.app.background and context.screen and context.screen.is_animation_playing != playing:
        bpy.ops.screen.animation_play()


def _pick(character: bpy.types.Collection, index: int) -> None:
    migrate()
    stored = character.wolfmodel_figure
    stored.active_clip = index
    if 0 <= index < len(stored.clips) and can_play(stored.clips[index], character):
        play(bpy.context, character, index)
        frame_timelines(bpy.context)
        _set_playback(bpy.context, True)


_register_operators, _unregister_operators = bpy.utils.register_classes_factory(
    (SwitchSkin, AttachToTag, PlayClip, StopClips, AddClip, RemoveClip, ChooseClips, SplitClips)
)


def register() -> None:
    _register_operators()
    bpy.types.Collection.wolfmodel_clip = IntProperty(
        name="Clip",
        description="Pick a clip to play it",
        options={"LIBRARY_EDITABLE"},  # A linked character can be played too.
        get=lambda character: character.wolfmodel_figure.active_clip,
        set=_pick,
    )


def unregister() -> None:
    del bpy.types.Collection.wolfmodel_clip
    _unregister_operators()
