"""File > Export, and a collection's exporter."""

from collections.abc import Sequence
from pathlib import Path

import bpy
from bpy.props import BoolProperty, StringProperty
from mathutils import Matrix, Vector

from ..ffi.library import ModelError
from ..ffi.model import Model, format_of_path
from ..stored.export_settings import ENGINES, FORMATS, MDC_MODES, Choice, ExportSettings, command_word, copy_settings
from ..stored.models import is_model, model_of
from ..stored.properties import DATA_VERSION
from .job import ExportJob
from .model import make_model


def _direction(axis: str) -> Vector:
    return Vector([(-1 if axis[0] == "-" else 1) * (axis[-1] == name) for name in "XYZ"])


def _to_game(settings: ExportSettings) -> Matrix:
    forward, up = _direction(settings.axis_forward), _direction(settings.axis_up)
    if forward.dot(up):
        raise ModelError("Forward and Up lie on one axis; choose two different ones")
    return (Matrix((forward, up.cross(forward), up)) * settings.scale).to_4x4()


def _word(identifier: str) -> str:
    return "" if identifier in {"AUTO", "ANY"} else command_word(identifier)


class ExportModel(ExportSettings, bpy.types.Operator):
    """Export what the viewport shows as an MD3, MDC, MDS, MDM, MDX or TAG file"""

    bl_idname = "export_scene.wolfmodel"
    bl_label = "Export Model"
    bl_options = {"PRESET"}

    filepath: StringProperty(subtype="FILE_PATH", options={"HIDDEN", "SKIP_PRESET"})
    filter_glob: StringProperty(default="*.md3;*.mdc;*.mds;*.mdm;*.mdx;*.tag", options={"HIDDEN"})
    check_existing: BoolProperty(default=True, options={"HIDDEN", "SKIP_PRESET"})
    collection: StringProperty(description="Export this collection", options={"HIDDEN", "SKIP_SAVE", "SKIP_PRESET"})

    def invoke(self, context: bpy.types.Context, _event: bpy.types.Event) -> set[str]:
        stored = context.collection.wolfmodel
        if stored.last_export.filepath:
            copy_settings(stored.last_export, self)
            self.filepath = stored.last_export.filepath
        else:
            self.format, self.frames = "AUTO", "AUTO"
            self.frame_start, self.frame_end = context.scene.frame_start, context.scene.frame_end
            on_disk = Path(stored.path).is_absolute()
            self.filepath = stored.path if on_disk else Path(stored.path).name or f"{context.collection.name}.md3"
        context.window_manager.fileselect_add(self)
        return {"RUNNING_MODAL"}

    def check(self, _context: bpy.types.Context) -> bool:
        """Keeps the file browser's extension in step with the format."""
        path = Path(self.filepath)
        named = format_of_path(path)
        wanted = _word(self.format) or named or "md3"
        if not path.name or path.is_dir() or named == wanted:
            return False
        self.filepath = f"{path.with_suffix('') if named else path}.{wanted}"
        return True

    def _draw_buttons(self, name: str, title: str, choices: Sequence[Choice], columns: int) -> None:
        # A menu would list both spellings of each choice.
        column = self.layout.column(align=True)
        column.use_property_split = False
        column.label(text=title)
        column.prop_enum(self, name, choices[0][0])
        grid = column.grid_flow(row_major=True, columns=columns, even_columns=True, align=True)
        for identifier, *_ in choices[1:]:
            grid.prop_enum(self, name, identifier)

    def draw(self, context: bpy.types.Context) -> None:
        layout = self.layout
        layout.use_property_split, layout.use_property_decorate = True, False
        self._draw_buttons("format", "Format", FORMATS, 3)
        chosen = _word(self.format) or format_of_path(self.filepath)
        if chosen == "mdc":
            self._draw_buttons("mdc_mode", "Compression", MDC_MODES, 3)
        if chosen == "mdm":
            layout.prop(self, "write_mdx")
        self._draw_buttons("engine", "Engine", ENGINES, 2)
        layout.separator()
        if context.space_data and context.space_data.type == "FILE_BROWSER":  # a collection's exporter has its scope
            layout.prop(self, "scope")
        layout.prop(self, "frames")
        if self.frames == "CUSTOM":
            column = layout.column(align=True)
            column.prop(self, "frame_start")
            column.prop(self, "frame_end")
        layout.separator()
        for name in ("scale", "axis_forward", "axis_up"):
            layout.prop(self, name)

    def _collection(self, context: bpy.types.Context) -> bpy.types.Collection | None:
        if not self.collection:
            return context.collection if self.scope == "COLLECTION" else None
        if self.collection not in bpy.data.collections:
            raise ModelError(f'there is no collection named "{self.collection}"')
        return bpy.data.collections[self.collection]

    def _objects(self, context: bpy.types.Context) -> list[bpy.types.Object]:
        if collection := self._collection(context):
            return list(collection.all_objects)
        layer = context.view_layer
        return [
            item for item in layer.objects if (item.select_get() if self.scope == "SELECTED" else item.visible_get())
        ]

    def _frames(self, scene: bpy.types.Scene) -> range | None:
        is_set = self.properties.is_property_set
        if not is_set("frames") and (is_set("frame_start") or is_set("frame_end")):
            self.frames = "CUSTOM"
        if self.frames == "AUTO":
            return None
        first = self.frame_start if self.frames == "CUSTOM" else scene.frame_start
        last = self.frame_end if self.frames == "CUSTOM" else scene.frame_end
        return range(first, last + 1)

    def _save(self, model: Model, path: Path) -> None:
        if model.format == "mdm" and self.write_mdx:
            model.save_with_skeleton(path, path.with_suffix(".mdx"))
        else:
            model.save(path)

    def _remember(self, context: bpy.types.Context, job: ExportJob, model: Model) -> None:
        collection = self._collection(context) or model_of(job.objects)
        if collection and not collection.library:
            stored = collection.wolfmodel
            stored.version, stored.format = stored.version or DATA_VERSION, stored.format or model.format
            copy_settings(self, stored.last_export)
            stored.last_export.filepath = bpy.path.abspath(self.filepath)

    def execute(self, context: bpy.types.Context) -> set[str]:
        path = Path(bpy.path.abspath(self.filepath))
        try:
            choices = (_word(self.format), _word(self.engine), _word(self.mdc_mode))
            job = ExportJob(self._objects(context), path.suffix, *choices, self._frames(context.scene), _to_game(self))
            if (collection := self._collection(context)) and is_model(collection):
                job.model = collection
            with make_model(context, job) as model:
                self._save(model, path)
                self._remember(context, job, model)
                self.report({"INFO"}, f"Wrote {path.name}: {path.stat().st_size:,} bytes")
        except ModelError as error:
            self.report({"ERROR"}, str(error))
            return {"CANCELLED"}
        for warning in job.warnings:
            self.report({"WARNING"}, warning)
        return {"FINISHED"}


register, unregister = bpy.utils.register_classes_factory((ExportModel,))
