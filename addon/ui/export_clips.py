"""The operator that exports chosen clips."""

from pathlib import PurePosixPath

import bpy
from bpy.props import BoolProperty, EnumProperty, StringProperty

from ..exporter.checking import check_files
from ..exporter.clips import clip_files
from ..ffi.game import save_package
from ..scene.active import active_character, active_part, part_with_clips, require_first_part
from .character_tools import OnChosenClips
from .exporting import Exporting

_LISTS = (
    ("AUTO", "Automatic", "The kind of list that the engine and the model need"),
    ("ANIMATION", "animation.cfg", "For a Quake 3 player"),
    ("WOLFANIM", "wolfanim.cfg", "For an RTCW character"),
    ("WEAPON", "weapon.cfg", "For a first-person weapon"),
    ("GROUP", ".anim", "An Enemy Territory animation group"),
    ("INCLUDE", ".aninc", "Rows for an Enemy Territory animation group to include"),
    ("HEAD", "head.anim", "For an Enemy Territory head"),
)
_KINDS = {identifier: kind for identifier, kind, _ in _LISTS[1:]}  # Each label is the library's name for the kind.


class ExportClips(OnChosenClips, Exporting, bpy.types.Operator):
    """Write the model with the ticked clips, and a matching clip list beside it"""

    bl_idname = "export_scene.wolfmodel_clips"
    bl_label = "Export Clips"

    clip_list: EnumProperty(name="Clip List", description="The kind of list to write", items=_LISTS)
    filter_glob: StringProperty(default="*.md3;*.mdc;*.mds;*.mdm;*.mdx", options={"HIDDEN"})
    check_existing: BoolProperty(default=True, options={"HIDDEN"})

    def invoke(self, context: bpy.types.Context, _event: bpy.types.Event) -> set[str]:
        part = part_with_clips(active_character(context), active_part(context))
        return self.browse(context, PurePosixPath(part.wolfmodel_part.path).name or f"{part.name}.mds")

    async def work(self, context: bpy.types.Context, _warnings: list[str]) -> None:
        file = self.destination()
        character = active_character(context)
        require_first_part(character)
        part = part_with_clips(character, active_part(context))
        clips = self.chosen_clips(character)
        kind = _KINDS.get(self.clip_list, "")
        export = await clip_files(context, character, self.engine_word(), part, file, clips, kind)
        save_package(export.files, file.parent)
        findings = check_files(character, export.files, file.parent, export.engine)
        self.tell(context, f"Wrote {', '.join(export.files)} to {file.parent}", export.warnings, findings)


register, unregister = bpy.utils.register_classes_factory((ExportClips,))
