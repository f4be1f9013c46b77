# SPDX-License-Identifier: GPL-3.0-or-later
"""wolfmodel: import and export the models of RTCW, Enemy Territory and Quake 3."""

from . import menus
from .exporter import operator as export_operator
from .importer import operator as import_operator
from .stored import properties
from .stored import rig as stored_rig

_MODULES = (properties, stored_rig, import_operator, export_operator, menus)


def register() -> None:
    for module in _MODULES:
        module.register()


def unregister() -> None:
    for module in reversed(_MODULES):
        module.unregister()
