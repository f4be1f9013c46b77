"""The operators that export a whole character, and chosen clips."""

from collections.abc import Iterable
from pathlib import Path, PurePosixPath

import bpy
from bpy.props import BoolProperty, EnumProperty, StringProperty

from ..compat import RELATIVE_PATH
from ..exporter.character import character_files
from ..exporter.checking import check_files, check_package
from ..exporter.clips import clip_files
from ..exporter.parts import PartFiles
from ..exporter.review import Note
from ..ffi.game import save_package
from ..ffi.library import ModelError
from ..scene.active import active_character, active_part, part_with_clips
from ..stored.export_settings import ENGINES, command_word
from .character_tools import OnChosenClips
from .notes import announce
from .reporting import Reporting


class _Export(Reporting):
    filepath: StringProperty(subtype="FILE_PATH", options={"HIDDEN", *RELATIVE_PATH})
    engine: EnumProperty(name="Engine", items=ENGINES)

    def browse(self, context: bpy.types.Context, name: str) -> set[str]:
        self.filepath = str(Path(self.filepath).parent / name) if self.filepath else name
        context.window_manager.fileselect_add(self)
        return {"RUNNING_MODAL"}

    def destination(self) -> Path:
        if not self.filepath:
            raise ModelError("nowhere to write was named; give a file path")
        return Path(bpy.path.abspath(self.filepath))

    def engine_word(self) -> str:
        return "" if self.engine == "ANY" else command_word(self.engine)

    def tell(self, export: PartFiles, destination: Path, findings: Iterable[Note]) -> None:
        summary = f"Wrote {', '.join(PurePosixPath(path).name for path in export.files)} to {destination}"
        announce(self, export.context, summary, list(dict.fromkeys([*map(Note, export.warnings), *findings])))


class ExportCharacter(_Export, bpy.types.Operator):
    """Write every part of the character, with its .skin file, into a .pk3 archive or a folder"""

    bl_idname = "export_scene.wolfmodel_character"
    bl_label = "Export Character"

    filter_glob: StringProperty(default="*.pk3", options={"HIDDEN"})

    def invoke(self, context: bpy.types.Context, _event: bpy.types.Event) -> set[str]:
        # An underscore sorts after every letter, so the game prefers this archive to its own.
        return self.browse(context, f"_{bpy.path.clean_name(active_character(context).name)}.pk3")

    def draw(self, _context: bpy.types.Context) -> None:
        self.layout.prop(self, "engine")
        self.layout.label(text="A name without .pk3 is a folder.")

    def run(self, context: bpy.types.Context, _warnings: list[str]) -> None:
        destination = self.destination()
        character = active_character(context)
        export = character_files(context, character, self.engine_word())
        save_package(export.files, destination)
        self.tell(export, destination, check_package(character, export.files, destination, export.engine))


class ExportClips(OnChosenClips, _Export, bpy.types.Operator):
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
        self.tell(export, file.parent, check_files(character, export.files, file.parent, export.engine))


register, unregister = bpy.utils.register_classes_factory((ExportCharacter, ExportClips))
