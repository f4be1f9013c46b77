"""The operator that exports a character or a model as glTF."""

from pathlib import Path

import bpy
from bpy.props import BoolProperty, FloatProperty, StringProperty

from ..exporter.gltf.export import METRES_A_UNIT, export_gltf
from ..scene.active import active_character, require_first_part
from .character_tools import OnChosenClips
from .exporting import Writing


class ExportGltf(OnChosenClips, Writing, bpy.types.Operator):
    """Write the active character or model for a modern engine, with an animation for each ticked clip"""

    bl_idname = "export_scene.wolfmodel_gltf"
    bl_label = "Export glTF"

    scale: FloatProperty(
        name="Metres a Unit",
        description="The size of one game unit. For a model that you built in metres, enter 1",
        default=METRES_A_UNIT,
        min=1e-5,
        max=1e3,
        precision=4,
    )
    filter_glob: StringProperty(default="*.glb;*.gltf", options={"HIDDEN"})
    check_existing: BoolProperty(default=True, options={"HIDDEN"})

    def draw(self, _context: bpy.types.Context) -> None:
        self.layout.use_property_split = True
        self.layout.prop(self, "scale")
        self.layout.prop(self, "clips")

    def check(self, _context: bpy.types.Context) -> bool:
        """A name that is typed without an extension gets one, so that Blender can warn of replacing that file."""
        lacks_extension = bool(self.filepath) and Path(self.filepath).suffix.lower() not in {".glb", ".gltf"}
        if lacks_extension:
            self.filepath += ".glb"
        return lacks_extension

    def invoke(self, context: bpy.types.Context, _event: bpy.types.Event) -> set[str]:
        return self.browse(context, f"{bpy.path.clean_name(active_character(context).name)}.glb")

    async def work(self, context: bpy.types.Context, _warnings: list[str]) -> None:
        file = self.destination()
        file = file if file.suffix else file.with_suffix(".glb")
        character = active_character(context)
        require_first_part(character)
        clips = self.chosen_clips(character) if self.clips or character.wolfmodel_figure.clips else []
        tree = await export_gltf(context, character, clips, file, self.scale)
        self.tell(context, f"Wrote {file}. Animations: {len(tree.clips)}", tree.warnings, [])


register, unregister = bpy.utils.register_classes_factory((ExportGltf,))
