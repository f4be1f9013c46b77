"""The operator for File > Import."""

from pathlib import Path

import bpy
from bpy.props import BoolProperty, CollectionProperty, EnumProperty, StringProperty
from bpy_extras.io_utils import ImportHelper

from ..compat import RELATIVE_PATH
from ..ffi.game import Cache
from ..ffi.library import ModelError
from ..importer.file import import_model
from ..importer.job import ImportOptions
from ..importer.model import present
from ..importer.shape_keys import MOST_RELATIVE_KEYS
from .showing import Showing

EXTENSIONS = (".md3", ".mdc", ".mds", ".mdm", ".mdx", ".tag")

_KEYS = (
    ("AUTO", "Automatic", f"Use relative keys for up to {MOST_RELATIVE_KEYS} frames, and absolute keys for more"),
    ("RELATIVE", "Relative", "An edit to the Basis reaches every frame, and the animation can be exported to glTF"),
    ("ABSOLUTE", "Absolute", "Playback is faster, but an edit reaches only one frame"),
)
_BONE_NAMES = (
    ("FILE", "As in the File", "Keep the names and the axes that the file has"),
    ("BLENDER", "For Mirroring", "End them in .L and .R, so that Blender can mirror. Export writes the file's names"),
)
_RESTS = (
    ("BIND", "Bind Pose", "The pose that the mesh was modelled in. The viewport is nearest to the game"),
    ("T_POSE", "T Pose", "One symmetric pose for all characters, so that they can share actions and meshes"),
)


class ImportSettings:
    game_dir: StringProperty(
        name="Game Folder",
        description="The folder with the textures and skins. If blank, it is found from the file's location",
    )
    skin: StringProperty(name="Skin", description="The skin to show, such as blue. If blank, the default skin is shown")
    weld: BoolProperty(
        name="Weld Seams", description="Join vertices that coincide in every frame, so that edits do not tear the seams"
    )
    keys: EnumProperty(
        name="Shape Keys", description="The kind of shape key that holds the frames of an MD3 or MDC", items=_KEYS
    )
    rest: EnumProperty(name="Rest Pose", description="The rest pose of an MDS, MDM or MDX", items=_RESTS)
    bone_names: EnumProperty(
        name="Bone Names", description="How the bones of an MDS or MDM are named", items=_BONE_NAMES
    )


class ImportModel(Showing, ImportSettings, ImportHelper, bpy.types.Operator):
    """Import an MDS, MDC, MD3, MDM, MDX or TAG file"""

    bl_idname = "import_scene.wolfmodel"
    bl_label = "Import Model"
    bl_options = {"UNDO", "PRESET"}

    filter_glob: StringProperty(default=";".join(f"*{extension}" for extension in EXTENSIONS), options={"HIDDEN"})
    filepath: StringProperty(subtype="FILE_PATH", options={"HIDDEN", "SKIP_SAVE", "SKIP_PRESET", *RELATIVE_PATH})
    directory: StringProperty(subtype="DIR_PATH", options={"HIDDEN", "SKIP_SAVE", "SKIP_PRESET", *RELATIVE_PATH})
    files: CollectionProperty(type=bpy.types.OperatorFileListElement, options={"HIDDEN", "SKIP_SAVE", "SKIP_PRESET"})
    mdx_path: StringProperty(
        name="MDX",
        description="The file with the skeleton of an MDM. If blank, one is searched for",
        options={"SKIP_SAVE"},
    )

    def invoke(self, context: bpy.types.Context, _event: bpy.types.Event) -> set[str]:
        self.show_by_default()
        return set(self.invoke_popup(context))

    def draw(self, _context: bpy.types.Context) -> None:
        self.layout.use_property_split, self.layout.use_property_decorate = True, False
        for name in ("weld", "keys", "rest", "bone_names", "skin", "show", "game_dir", "mdx_path"):
            self.layout.prop(self, name)

    def _paths(self) -> list[str]:
        folder = Path(bpy.path.abspath(self.directory))
        return [str(folder / file.name) for file in self.files if file.name] or [bpy.path.abspath(self.filepath)]

    def execute(self, context: bpy.types.Context) -> set[str]:
        mdx_path, game_dir = bpy.path.abspath(self.mdx_path), bpy.path.abspath(self.game_dir)
        options = ImportOptions(
            mdx_path, game_dir, self.skin, self.weld, self.keys, bone_names=self.bone_names, rest=self.rest
        )
        imported = []
        try:
            cache = Cache()
        except ModelError as error:  # This is the first call, so a missing library shows here.
            self.report({"ERROR"}, str(error))
            return {"CANCELLED"}
        with cache:
            # An MDX plays on the active armature, so it comes after the model that was chosen with it.
            for path in sorted(self._paths(), key=lambda path: path.lower().endswith(".mdx")):
                try:
                    imported.append(import_model(context, path, options, cache))
                except ModelError as error:
                    self.report({"ERROR"}, str(error))
                    continue
                if imported[-1].armature:
                    context.view_layer.objects.active = imported[-1].armature
                for warning in imported[-1].warnings:
                    self.report({"WARNING"}, f"{Path(path).name}: {warning}")
        if not imported:
            return {"CANCELLED"}
        present(context, imported)
        self.show_imported(context, imported)
        return {"FINISHED"}


register, unregister = bpy.utils.register_classes_factory((ImportModel,))
