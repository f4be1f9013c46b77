"""The table that says which action each of the game's clips plays, and the settings of a one-rig character."""

from collections.abc import Iterator
from contextlib import suppress

import bpy
from bpy.props import StringProperty

from ..ffi.library import ModelError
from ..scene.active import active_character
from ..scene.characters import armature_in, current_parts, longest_frames
from ..scene.clip_sources import sources_of
from ..scene.clip_table import missing_clips, set_clip_source
from ..scene.playing import replay
from .model_panels import SubPanel
from .reporting import Reporting


def _rig_of(character: bpy.types.Collection) -> bpy.types.Collection:
    return next(iter(current_parts(character).values()), character)


def _has_table(character: bpy.types.Collection) -> bool:
    return any(clip.source for clip in character.wolfmodel_figure.clips)


def _source_names(_operator: object, context: bpy.types.Context, _text: str) -> Iterator[str]:
    character = active_character(context)
    with suppress(ModelError):
        yield from (source.name for source in sources_of(context.scene, character, _rig_of(character)))


class SetClipSource(Reporting, bpy.types.Operator):
    """Choose the action that the game plays for this clip"""

    bl_idname = "wolfmodel.set_clip_source"
    bl_label = "Choose Action"
    bl_options = {"UNDO"}
    bl_property = "source"

    clip: StringProperty(name="Clip", description="The game's name for the clip", options={"HIDDEN"})
    source: StringProperty(
        name="Action",
        description="An action of the rig, or a clip that a ported character had",
        search=_source_names,
        options={"SKIP_SAVE"},
    )

    def invoke(self, context: bpy.types.Context, _event: bpy.types.Event) -> set[str]:
        return set(context.window_manager.invoke_props_dialog(self, title=self.clip))

    def run(self, context: bpy.types.Context, warnings: list[str]) -> None:
        character = active_character(context)
        if not _has_table(character):
            raise ModelError(f"{character.name} has no clip table; to give it another action, use Add Clip")
        set_clip_source(context.scene, character, _rig_of(character), self.clip, self.source, warnings)
        replay(context, character)


class _OneRigPanel(SubPanel):
    bl_options = {"DEFAULT_CLOSED"}


class ClipTablePanel(_OneRigPanel, bpy.types.Panel):
    bl_idname = "WOLFMODEL_PT_clip_table"
    bl_label = "Clip Table"

    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:
        return _has_table(active_character(context))

    def draw(self, context: bpy.types.Context) -> None:
        character = active_character(context)
        column = self.layout.column(align=True)

        def draw_row(name: str, source: str, icon: str) -> None:
            row = column.split(factor=0.5, align=True)
            row.label(text=name, translate=False)
            row.operator(SetClipSource.bl_idname, text=source, icon=icon, translate=False).clip = name

        for clip in character.wolfmodel_figure.clips:
            stand_in = "PAUSE" if len(longest_frames(clip, character)) == 1 else "QUESTION"
            draw_row(clip.name, clip.source or clip.track, stand_in if clip.is_stand_in else "NONE")
        for wanted in missing_clips(character):
            draw_row(wanted.name, "None", "NONE" if wanted.optional else "ERROR")


class OneRigPanel(_OneRigPanel, bpy.types.Panel):
    bl_idname = "WOLFMODEL_PT_one_rig"
    bl_label = "Cut on Export"

    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:
        return bool(active_character(context).wolfmodel_figure.one_rig_engine)

    def draw(self, context: bpy.types.Context) -> None:
        layout = self.layout
        layout.use_property_split = True
        layout.use_property_decorate = False
        character = active_character(context)
        layout.prop(character.wolfmodel_figure, "triangle_limit")
        armature = armature_in(_rig_of(character))
        if armature and armature.mode != "EDIT" and (bone := armature.data.bones.active):
            layout.label(text=bone.name, icon="BONE_DATA", translate=False)
            layout.prop(bone, "wolfmodel_section")
        else:
            layout.label(text="Select a bone to move a cut")


register, unregister = bpy.utils.register_classes_factory((SetClipSource, ClipTablePanel, OneRigPanel))
