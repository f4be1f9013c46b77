"""The operators and the panel that show a model as the game does: Game Preview, the eye's camera and mouth frames."""

import math
from collections.abc import Callable
from contextlib import suppress
from typing import Any

import bpy
from bpy.props import BoolProperty, EnumProperty, FloatProperty, StringProperty

from ..exporter.preview import clips_for, open_preview, usual_clips
from ..ffi.library import ModelError
from ..importer.shape_keys import key_name
from ..scene import preview
from ..scene.active import active_character
from ..scene.characters import all_parts, objects_of
from ..scene.eye import add_eye_camera
from ..scene.mouths import mouth_frames, talking_head
from ..scene.playing import stop
from ..stored.export_settings import ENGINES, command_word
from ..stored.preview import is_preview
from .cancellable import Cancellable
from .model_panels import ModelPanel, SidebarPanel
from .reporting import Reporting

_AIM = {"subtype": "ANGLE", "min": -math.pi / 2, "max": math.pi / 2}
_SLIDERS: dict[str, dict[str, Any]] = {
    "pitch": {"name": "Aim Up", "description": "How far the player looks up", **_AIM},
    "yaw": {"name": "Aim Left", "description": "How far the torso is turned from the legs", **_AIM},
    "distance": {
        "name": "Distance",
        "description": "Show the detail that the game draws from this many units away. With 0, show all of it",
        "min": 0,
        "soft_max": 3000,
        "step": 1000,
        "precision": 0,
    },
}


def _previewed(context: bpy.types.Context, keeps_character: bool) -> bpy.types.Collection:
    character = context.scene.wolfmodel_preview.character if keeps_character else None
    return character or active_character(context)


def _clip_names(half: str) -> Callable[..., list[str]]:
    def search(operator: Any, context: bpy.types.Context, _typed: str) -> list[str]:
        with suppress(ModelError):
            return [clip.name for clip in clips_for(_previewed(context, operator.update), half)]
        return []

    return search


class ShowPreview(Cancellable, bpy.types.Operator):
    """Show a copy beside the model that moves as it will in the game. It is never exported"""

    bl_idname = "wolfmodel.show_preview"
    bl_label = "Game Preview"
    bl_options = {"UNDO"}

    legs: StringProperty(
        name="Legs", description="The clip for the legs, or for a whole model", search=_clip_names("legs")
    )
    torso: StringProperty(
        name="Torso", description="If blank, the torso plays the clip of the legs", search=_clip_names("torso")
    )
    engine: EnumProperty(name="Engine", description="The game whose levels of detail are shown", items=ENGINES)
    update: BoolProperty(
        name="Update",
        description="Keep to the model that is previewed, whichever is active",
        options={"HIDDEN", "SKIP_SAVE"},
    )

    def invoke(self, context: bpy.types.Context, _event: bpy.types.Event) -> set[str]:
        stored = context.scene.wolfmodel_preview
        self.legs = stored.legs_clip if self.update else ""
        self.torso = stored.torso_clip if self.update else ""
        if self.update:
            return set(context.window_manager.invoke_props_dialog(self))
        return self.execute(context)

    def after_work(self, context: bpy.types.Context) -> set[str]:
        if self.options.is_invoke and context.screen and not context.screen.is_animation_playing:
            bpy.ops.screen.animation_play()
        return {"FINISHED"}

    async def work(self, context: bpy.types.Context, _warnings: list[str]) -> None:
        character = _previewed(context, self.update)
        usual_legs, usual_torso = usual_clips(character)
        torso = self.torso or ("" if self.legs else usual_torso)
        await open_preview(context, character, self.legs or usual_legs, torso, command_word(self.engine))


class ClosePreview(Reporting, bpy.types.Operator):
    """Remove the Game Preview"""

    bl_idname = "wolfmodel.close_preview"
    bl_label = "Close Preview"
    bl_options = {"UNDO"}

    def run(self, context: bpy.types.Context, _warnings: list[str]) -> None:
        preview.close(context.scene)


class ViewFromEye(Reporting, bpy.types.Operator):
    """Look through a camera at the player's eye, which sees the weapon as the game does"""

    bl_idname = "wolfmodel.view_from_eye"
    bl_label = "View from the Eye"
    bl_options = {"REGISTER", "UNDO"}

    engine: EnumProperty(name="Engine", description="ET: Legacy widens the view on a wide screen", items=ENGINES)

    def run(self, context: bpy.types.Context, _warnings: list[str]) -> None:
        weapon = active_character(context)
        if weapon == context.scene.collection:
            raise ModelError("no weapon is active; select one of its objects")
        add_eye_camera(context, weapon, command_word(self.engine))
        if context.space_data and context.space_data.type == "VIEW_3D":
            context.space_data.region_3d.view_perspective = "CAMERA"


class ShowMouthFrame(Reporting, bpy.types.Operator):
    """Show this frame of the head, and make its shape key the one that you edit"""

    bl_idname = "wolfmodel.show_mouth_frame"
    bl_label = "Show Mouth Frame"
    bl_options = {"UNDO"}

    mouth: StringProperty(name="Mouth", description="The name of the frame, such as neutral_closed or happy_open_7")

    def run(self, context: bpy.types.Context, _warnings: list[str]) -> None:
        character = active_character(context)
        head = talking_head(character)
        if head is None:
            raise ModelError(f"{character.name} has no head with mouth frames; only RTCW's talking heads have them")
        names = mouth_frames(head)
        if self.mouth.lower() not in names:
            raise ModelError(f'{head.name} has no mouth frame named "{self.mouth}"; it has {", ".join(names)}')
        frame = names.index(self.mouth.lower())
        stop(context, character)
        context.scene.frame_set(frame)
        for item in objects_of(head):
            keys = getattr(item.data, "shape_keys", None)
            if keys and key_name(frame) in keys.key_blocks:
                item.active_shape_key_index = keys.key_blocks.find(key_name(frame))


def _is_weapon(character: bpy.types.Collection) -> bool:
    return any(part.wolfmodel_part.role in {"hand", "weapon"} for part in all_parts(character))


class PreviewPanel(SidebarPanel, bpy.types.Panel):
    bl_idname = "WOLFMODEL_PT_preview"
    bl_label = "Game Preview"
    bl_parent_id = ModelPanel.bl_idname
    bl_options = {"DEFAULT_CLOSED"}

    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:
        return preview.is_open(context.scene) or any(map(objects_of, all_parts(active_character(context))))

    def _draw_settings(self, scene: bpy.types.Scene) -> None:
        layout = self.layout
        stored = scene.wolfmodel_preview
        clips = " + ".join(filter(None, (stored.legs_clip, stored.torso_clip)))
        row = layout.row(align=True)
        row.operator(ShowPreview.bl_idname, text=clips or "Update", icon="FILE_REFRESH", translate=False).update = True
        row.operator(ClosePreview.bl_idname, text="", icon="X")
        column = layout.column(align=True)
        for name in _SLIDERS if stored.has_torso else ["distance"]:
            column.prop(scene, f"wolfmodel_preview_{name}")
        layout.label(text=f"Triangles drawn: {len(stored.item.data.polygons):,}")

    def draw(self, context: bpy.types.Context) -> None:
        if preview.is_open(context.scene):
            self._draw_settings(context.scene)
        else:
            self.layout.operator(ShowPreview.bl_idname, text="Show", icon="HIDE_OFF")
        if _is_weapon(active_character(context)):
            self.layout.operator(ViewFromEye.bl_idname, icon="VIEW_CAMERA")


class MouthPanel(SidebarPanel, bpy.types.Panel):
    bl_idname = "WOLFMODEL_PT_mouth"
    bl_label = "Mouth Frames"
    bl_parent_id = ModelPanel.bl_idname
    bl_options = {"DEFAULT_CLOSED"}

    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:
        return talking_head(active_character(context)) is not None

    def draw(self, context: bpy.types.Context) -> None:
        head = talking_head(active_character(context))
        grid = self.layout.grid_flow(columns=2, even_columns=True, align=True)
        for frame, name in enumerate(mouth_frames(head)):
            is_shown = frame == context.scene.frame_current
            text = name.replace("_", " ")
            grid.operator(ShowMouthFrame.bl_idname, text=text, depress=is_shown, translate=False).mouth = name


class PreviewFilter:
    """Blender's own glTF exporter finds this class in the add-on, and so leaves the preview out."""

    def gather_tree_filter_tag_hook(self, tree: Any, _settings: Any) -> None:
        for node in tree.nodes.values():
            if is_preview(node.blender_object):
                node.keep_tag = False


def _slider(name: str) -> Any:
    def set_and_draw(scene: bpy.types.Scene, value: float) -> None:
        setattr(scene.wolfmodel_preview, name, value)
        preview.draw(scene)

    return FloatProperty(get=lambda scene: getattr(scene.wolfmodel_preview, name), set=set_and_draw, **_SLIDERS[name])


_register_classes, _unregister_classes = bpy.utils.register_classes_factory(
    (ShowPreview, ClosePreview, ViewFromEye, ShowMouthFrame, PreviewPanel, MouthPanel)
)


def register() -> None:
    _register_classes()
    for name in _SLIDERS:
        setattr(bpy.types.Scene, f"wolfmodel_preview_{name}", _slider(name))


def unregister() -> None:
    for name in _SLIDERS:
        delattr(bpy.types.Scene, f"wolfmodel_preview_{name}")
    _unregister_classes()
