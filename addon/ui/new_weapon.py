"""The operator that makes a first-person weapon from a rig."""

from collections.abc import Iterable

import bpy
from bpy.props import BoolProperty, EnumProperty, StringProperty

from ..compat import RELATIVE_PATH
from ..creator.weapon import WeaponOptions, new_weapon, weapons_in_game
from ..stored.export_settings import ENGINES, command_word
from .cancellable import Cancellable


def _weapon_names(operator: "NewWeapon", _context: bpy.types.Context, _typed: str) -> Iterable[str]:
    return weapons_in_game(operator.game_dir, command_word(operator.engine))


class NewWeapon(Cancellable, bpy.types.Operator):
    """Make a first-person weapon of the active rig, with its arms, gun pieces and actions"""

    bl_idname = "wolfmodel.new_weapon"
    bl_label = "New Weapon"
    bl_options = {"UNDO"}

    engine: EnumProperty(name="Engine", description="With Any, the game folder decides", items=ENGINES)
    game_dir: StringProperty(
        name="Game Folder",
        description="The game that the weapon is for. If it is empty, that of the preferences is used",
        subtype="DIR_PATH",
        options=RELATIVE_PATH,
    )
    like: StringProperty(name="Replaces", description="The game's weapon that this one replaces", search=_weapon_names)
    place: BoolProperty(
        name="Place in View",
        description="Scale, turn and move the rig so that the player holds it. A rig that is in view already stays",
        default=True,
    )

    def invoke(self, context: bpy.types.Context, _event: bpy.types.Event) -> set[str]:
        return set(context.window_manager.invoke_props_dialog(self, width=420))

    def draw(self, _context: bpy.types.Context) -> None:
        self.layout.use_property_split = True
        for name in ("engine", "game_dir", "like", "place"):
            self.layout.prop(self, name)

    async def work(self, context: bpy.types.Context, warnings: list[str]) -> None:
        options = WeaponOptions(command_word(self.engine), self.like, self.game_dir, self.place)
        weapon = await new_weapon(context, options, warnings)
        self.report({"INFO"}, f"{weapon.name} replaces {weapon.wolfmodel_figure.path}")


register, unregister = bpy.utils.register_classes_factory((NewWeapon,))
