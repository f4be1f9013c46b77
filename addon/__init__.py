# SPDX-License-Identifier: GPL-3.0-or-later
"""wolfmodel: import and export the models of RTCW, Enemy Territory and Quake 3."""

from . import menus
from .exporter import operator as export_operator
from .exporter import review
from .ffi import library
from .game import edit_operators, export_operators, import_operators, panels, preferences
from .importer import operator as import_operator
from .stored import game as stored_game
from .stored import properties
from .stored import rig as stored_rig
from .ui import carry_edit, panel, tools
from .ui import rig as rig_panel

_MODULES = (
    properties,
    stored_rig,
    stored_game,
    preferences,
    review,
    carry_edit,
    tools,
    panel,
    rig_panel,
    panels,
    import_operator,
    export_operator,
    import_operators,
    edit_operators,
    export_operators,
    menus,
)


def register() -> None:
    for module in _MODULES:
        module.register()


def unregister() -> None:
    for module in reversed(_MODULES):
        module.unregister()
    library.unload()
