"""The operator for File > Export, which is also a collection's exporter."""

from collections.abc import Sequence
from pathlib import Path

import bpy
from bpy.props import BoolProperty, StringProperty

from ..exporter.file import export_file
from ..ffi.library import ModelError
from ..ffi.model import format_of_path
from ..scene.game_folders import is_on_disk
from ..stored.export_settings import ENGINES, FORMATS, MDC_MODES, Choice, ExportSettings, command_word, copy_settings
from .cancellable import Cancellable
from .notes import announce


class ExportModel(ExportSettings, Cancellable, bpy.types.Operator):
    """Export what the viewport shows as an MD3, MDC, MDS, MDM, MDX or TAG file"""

    bl_idname = "export_scene.wolfmodel"
    bl_label = "Export Model"
    bl_options = {"PRESET"}

    filter_glob: StringProperty(default="*.md3;*.mdc;*.mds;*.mdm;*.mdx;*.tag", options={"HIDDEN"})
    check_existing: BoolProperty(default=True, options={"HIDDEN", "SKIP_PRESET"})
    collection: StringProperty(description="Export this collection", options={"HIDDEN", "SKIP_SAVE", "SKIP_PRESET"})

    def invoke(self, context: bpy.types.Context, _event: bpy.types.Event) -> set[str]:
        collection = bpy.data.collections.get(self.collection) or context.collection
        stored = collection.wolfmodel
        if stored.last_export.filepath:
            copy_settings(stored.last_export, self)
        else:
            self.format, self.frames, self.engine = "AUTO", "AUTO", stored.last_export.engine
            self.frame_start, self.frame_end = context.scene.frame_start, context.scene.frame_end
            on_disk = Path(stored.path).is_absolute()
            self.filepath = stored.path if on_disk else Path(stored.path).name or f"{collection.name}.md3"
        context.window_manager.fileselect_add(self)
        return {"RUNNING_MODAL"}

    def check(self, _context: bpy.types.Context) -> bool:
        """Keeps the file browser's extension in step with the format."""
        path = Path(self.filepath)
        named = format_of_path(path)
        wanted = command_word(self.format) or named or "md3"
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

    def _draw_mdx_warning(self) -> None:
        mdx = Path(bpy.path.abspath(self.filepath))
        if self.write_mdx and mdx.name and is_on_disk(str(mdx.with_suffix(".mdx"))):
            row = self.layout.row()
            row.alert = True
            row.label(text=f"{mdx.stem}.mdx will be replaced", icon="ERROR", translate=False)

    def draw(self, context: bpy.types.Context) -> None:
        layout = self.layout
        layout.use_property_split, layout.use_property_decorate = True, False
        self._draw_buttons("format", "Format", FORMATS, 3)
        chosen = command_word(self.format) or format_of_path(self.filepath)
        if chosen == "mdc":
            self._draw_buttons("mdc_mode", "Compression", MDC_MODES, 3)
        if chosen == "mdm":
            layout.prop(self, "write_mdx")
            self._draw_mdx_warning()
        self._draw_buttons("engine", "Engine", ENGINES, 2)
        layout.separator()
        if not self.collection and context.area.type == "FILE_BROWSER":  # A collection's exporter has no choice.
            layout.prop(self, "scope")
            layout.prop(self, "in_tag_space")
        layout.prop(self, "frames")
        if self.frames == "CUSTOM":
            column = layout.column(align=True)
            column.prop(self, "frame_start")
            column.prop(self, "frame_end")
        layout.separator()
        for name in ("scale", "axis_forward", "axis_up"):
            layout.prop(self, name)

    def _chosen_collection(self, context: bpy.types.Context) -> bpy.types.Collection | None:
        if not self.collection:
            return context.collection if self.scope == "COLLECTION" else None
        if self.collection not in bpy.data.collections:
            raise ModelError(f'there is no collection named "{self.collection}"')
        self.scope = "COLLECTION"
        return bpy.data.collections[self.collection]

    async def work(self, context: bpy.types.Context, _warnings: list[str]) -> None:
        is_set = self.properties.is_property_set
        if not is_set("frames") and (is_set("frame_start") or is_set("frame_end")):
            self.frames = "CUSTOM"
        summary, notes = await export_file(context, self, self._chosen_collection(context))
        announce(self, context, summary, notes)


register, unregister = bpy.utils.register_classes_factory((ExportModel,))
