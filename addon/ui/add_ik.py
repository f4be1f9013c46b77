"""The operator that gives hands and feet controls."""

from contextlib import ExitStack

import bpy
from bpy.props import StringProperty

from ..compat import Take, curves_for
from ..ffi.library import ModelError
from ..scene.actions import active_take, timeline_of, users_take
from ..scene.active import active_armature, character_holding
from ..scene.characters import frames_of, takes_of
from ..scene.ik import add_ik
from ..scene.models import keyed_frames, model_of
from ..scene.playing import find_clip
from ..scene.state import leave_edit_mode
from .cancellable import Cancellable


class AddIK(Cancellable, bpy.types.Operator):
    """Give the hands and feet controls, keyed to match the clip that is playing. Controls are never exported"""

    bl_idname = "wolfmodel.add_ik"
    bl_label = "Add IK"
    bl_options = {"UNDO"}

    clip: StringProperty(
        name="Clip",
        description="If blank, the clip that is playing is matched, or else the whole of the active action",
        options={"SKIP_SAVE"},
    )

    def _of_clip(self, armature: bpy.types.Object) -> tuple[Take | None, range] | None:
        part = model_of([armature])
        character = character_holding(armature)
        if not (part and character):
            if self.clip:
                raise ModelError(f"{armature.name} belongs to no character, so it has no clips; leave Clip blank")
            return None
        clips = character.wolfmodel_figure.clips
        playing = (clip for clip in clips if clip.is_playing and frames_of(clip, part))
        clip = clips[find_clip(character, self.clip)] if self.clip else next(playing, None)
        if clip is None:
            return None
        if not frames_of(clip, part):
            raise ModelError(f'the clip "{clip.name}" does not move {armature.name}; choose another')
        take = takes_of(clip, part).get(armature) or timeline_of(armature) or users_take(armature)
        return take, frames_of(clip, part)

    async def work(self, context: bpy.types.Context, warnings: list[str]) -> None:
        armature = active_armature(context)
        if armature is None:
            raise ModelError("there is no armature to add IK to; select a character that has a skeleton")
        take, frames = self._of_clip(armature) or _of_action(context.scene, armature)
        with ExitStack() as undo:
            leave_edit_mode(context, undo)
            count = await add_ik(context, armature, take, frames, warnings)
        if count:
            self.report({"INFO"}, f"The hands and feet follow their controls in frames {min(frames)} to {max(frames)}")
        else:
            self.report({"INFO"}, "The hands and feet follow their controls here already")


def _of_action(scene: bpy.types.Scene, armature: bpy.types.Object) -> tuple[Take | None, range]:
    take = active_take(armature)
    if take is None or not curves_for(armature, take):
        return take, range(scene.frame_current, scene.frame_current + 1)
    return take, keyed_frames(take.action)


register, unregister = bpy.utils.register_classes_factory((AddIK,))
