# SPDX-License-Identifier: GPL-3.0-or-later
"""wolfmodel: import and export the models of RTCW, Enemy Territory and Quake 3."""

from . import menus
from .exporter import operator as export_operator
from .exporter import review
from .ffi import library
from .importer import operator as import_operator
from .stored import properties
from .stored import rig as stored_rig
from .ui import carry_edit, panel, tools
from .ui import rig as rig_panel

_MODULES = (properties, review, carry_edit, tools, panel, stored_rig, rig_panel, import_operator, export_operator, menus)


def register() -> None:
    for module in _MODULES:
        module.register()


def unregister() -> None:
    for module in reversed(_MODULES):
        module.unregister()
    library.unload()
