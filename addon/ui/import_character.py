"""Importing a whole character, and finding a model in the game's archives."""

from collections.abc import Iterable

import bpy
from bpy.props import BoolProperty, EnumProperty, StringProperty
from bpy_extras.io_utils import ImportHelper

from ..compat import RELATIVE_PATH
from ..ffi.library import ModelError
from ..importer.character import import_character
from ..importer.file import import_model
from ..importer.job import ImportOptions
from ..importer.model import present
from ..scene.active import active_character
from ..scene.game_folders import game_folders, open_game
from ..scene.playing import stand
from .import_model import ImportSettings
from .reporting import Reporting
from .showing import Showing


class ImportCharacter(Reporting, Showing, ImportSettings, ImportHelper, bpy.types.Operator):
    """Import a whole character or first-person weapon from any one of its files, with its textures and clips"""

    bl_idname = "import_scene.wolfmodel_character"
    bl_label = "Import Character"
    bl_options = {"UNDO", "PRESET"}

    filter_glob: StringProperty(default="*.mds;*.mdc;*.md3;*.mdm;*.char;*.weap;*.skin", options={"HIDDEN"})
    filepath: StringProperty(subtype="FILE_PATH", options={"HIDDEN", "SKIP_SAVE", "SKIP_PRESET", *RELATIVE_PATH})
    head_skin: StringProperty(
        name="Head Skin", description="The skin of the head. If blank, it is the same as the body's"
    )
    stand: BoolProperty(
        name="Stand", description="Play the idle clip of a character in two halves, whose frame 0 is a death pose"
    )

    def invoke(self, context: bpy.types.Context, event: bpy.types.Event) -> set[str]:
        self.stand = self.stand or not self.properties.is_property_set("stand")  # In a script, it stays off.
        self.show_by_default()
        return set(super().invoke(context, event))

    def draw(self, _context: bpy.types.Context) -> None:
        self.layout.use_property_split, self.layout.use_property_decorate = True, False
        for name in ("weld", "keys", "rest", "bone_names", "skin", "head_skin", "stand", "show", "game_dir"):
            self.layout.prop(self, name)

    def run(self, context: bpy.types.Context, warnings: list[str]) -> None:
        options = ImportOptions(
            "",
            bpy.path.abspath(self.game_dir),
            self.skin,
            self.weld,
            self.keys,
            bone_names=self.bone_names,
            rest=self.rest,
        )
        parts = import_character(context, bpy.path.abspath(self.filepath), options, self.head_skin, warnings)
        present(context, parts[::-1])  # The first part becomes the active one.
        if self.stand:
            stand(context, active_character(context))
        self.show_imported(context, parts)


_found: list[tuple[str, str, str]] = []  # Blender keeps no copy of a menu's strings.


def _found_models(_operator: bpy.types.Operator, _context: bpy.types.Context) -> Iterable[tuple[str, str, str]]:
    return _found


def list_models(warnings: list[str]) -> list[tuple[str, str, str]]:
    """Fills the search box."""
    if not any(game_folders()):
        raise ModelError("no game folder is set; choose one in the wolfmodel panel or the add-on's preferences")
    with open_game("", "", warnings) as game:
        _found[:] = [(entry.path, entry.path.removeprefix("models/"), entry.source) for entry in game.entries()]
    if not _found:
        raise ModelError(f"there are no models in {' or '.join(filter(None, game_folders()))}; check the game folder")
    return _found


class FindModel(Reporting, Showing, bpy.types.Operator):
    """Search for a model in the game's folders and archives, and import it"""

    bl_idname = "import_scene.wolfmodel_search"
    bl_label = "Find in Game"
    bl_options = {"UNDO"}
    bl_property = "path"

    path: EnumProperty(name="Model", items=_found_models, options={"SKIP_SAVE"})
    whole: BoolProperty(
        name="Whole Character",
        description="Import the whole character that the model belongs to",
        options={"SKIP_SAVE"},
    )

    def invoke(self, context: bpy.types.Context, _event: bpy.types.Event) -> set[str]:
        result = self.attempt(list_models)
        if "FINISHED" not in result:
            return result
        self.show_by_default()
        context.window_manager.invoke_search_popup(self)
        return {"INTERFACE"}

    def run(self, context: bpy.types.Context, warnings: list[str]) -> None:
        if self.whole:
            imported = import_character(context, self.path, ImportOptions(), "", warnings)[::-1]
        else:
            imported = [import_model(context, self.path, ImportOptions())]
            warnings += imported[0].warnings
        present(context, imported)
        if self.whole:
            stand(context, active_character(context))
        self.show_imported(context, imported)


register, unregister = bpy.utils.register_classes_factory((ImportCharacter, FindModel))
