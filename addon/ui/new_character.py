"""The operator that makes a playable character from a rig, a mesh or another game's character."""

from collections.abc import Iterator

import bpy
from bpy.props import EnumProperty, IntProperty, StringProperty

from ..compat import RELATIVE_PATH
from ..creator.character import new_character
from ..creator.stock import chosen_engine, chosen_game_dir, chosen_stock, stock_characters
from ..stored.export_settings import ENGINES, command_word
from .reporting import Reporting
from .views import frame_selection


def _search_stock(operator: "NewCharacter", context: bpy.types.Context, _text: str) -> Iterator[str]:
    return stock_characters(chosen_game_dir(context, operator.game_dir), command_word(operator.engine))


class NewCharacter(Reporting, bpy.types.Operator):
    """Make a player from the active armature and its meshes, or port the active character to another game"""

    bl_idname = "wolfmodel.new_character"
    bl_label = "New Character"
    bl_options = {"UNDO"}

    engine: EnumProperty(
        name="Engine", description="The game that it is for. With Any, the game folder decides", items=ENGINES
    )
    name: StringProperty(
        name="Name", description="The name by which the game chooses the player", options={"SKIP_SAVE"}
    )
    like: StringProperty(
        name="Like",
        description="The game path of a character whose skeleton, tags, clips and script it takes. If blank, it keeps "
        "its own skeleton and actions",
        search=_search_stock,
        options={"SKIP_SAVE"},
    )
    game_dir: StringProperty(
        name="Game Folder",
        description="The game that it is for. If blank, the one in the preferences is used",
        subtype="DIR_PATH",
        options=RELATIVE_PATH,
    )
    triangles: IntProperty(
        name="Triangles",
        description="The export reduces the meshes to about this many triangles. With 0, it keeps them all",
        min=0,
        options={"SKIP_SAVE"},
    )

    def invoke(self, context: bpy.types.Context, _event: bpy.types.Event) -> set[str]:
        return set(context.window_manager.invoke_props_dialog(self, width=480))

    def draw(self, _context: bpy.types.Context) -> None:
        self.layout.use_property_split = True
        for name in ("name", "engine", "game_dir", "like", "triangles"):
            self.layout.prop(self, name)

    def run(self, context: bpy.types.Context, warnings: list[str]) -> None:
        like = self.like.strip()
        game_dir = chosen_game_dir(context, self.game_dir) if like else bpy.path.abspath(self.game_dir)
        like = chosen_stock(like, game_dir, command_word(self.engine))
        engine = chosen_engine(command_word(self.engine), game_dir, like)
        character = new_character(context, engine, self.name, like, game_dir, warnings)
        character.wolfmodel_figure.triangle_limit = self.triangles
        if self.options.is_invoke:  # The figure may have grown forty times.
            for item in character.all_objects[:]:
                item.select_set(item.type in {"MESH", "ARMATURE"} and item.visible_get())
            frame_selection(context)


register, unregister = bpy.utils.register_classes_factory((NewCharacter,))
