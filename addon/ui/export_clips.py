"""The operator that exports chosen clips."""

from pathlib import PurePosixPath

import bpy
from bpy.props import BoolProperty, StringProperty

from ..exporter.checking import check_files
from ..exporter.clips import clip_files
from ..ffi.game import save_package
from ..scene.active import active_character, active_part, part_with_clips
from .character_tools import OnChosenClips
from .exporting import Exporting


class ExportClips(OnChosenClips, Exporting, bpy.types.Operator):
    """Write the model with only the ticked clips, one after another, and a matching clip list beside it"""

    bl_idname = "export_scene.wolfmodel_clips"
    bl_label = "Export Clips"

    filter_glob: StringProperty(default="*.md3;*.mdc;*.mds;*.mdm;*.mdx", options={"HIDDEN"})
    check_existing: BoolProperty(default=True, options={"HIDDEN"})

    def invoke(self, context: bpy.types.Context, _event: bpy.types.Event) -> set[str]:
        part = part_with_clips(active_character(context), active_part(context))
        return self.browse(context, PurePosixPath(part.wolfmodel_part.path).name or f"{part.name}.mds")

    def run(self, context: bpy.types.Context, _warnings: list[str]) -> None:
        file = self.destination()
        character = active_character(context)
        part = part_with_clips(character, active_part(context))
        export = clip_files(context, character, self.engine_word(), part, file, self.chosen_clips(character))
        save_package(export.files, file.parent)
        findings = check_files(character, export.files, file.parent, export.engine)
        self.tell(context, f"Wrote {', '.join(export.files)} to {file.parent}", export.warnings, findings)


register, unregister = bpy.utils.register_classes_factory((ExportClips,))
